local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails, holds = suite.test, suite.equal, suite.fails, suite.holds
local Position, Health, Unit = sample.Position, sample.Health, sample.Unit

local function family()
    local world = wb.world { sample, seed = 3 }
    local parent = world:spawn(Position(1, 2), Unit { name = "parent", notes = { "a" } })
    local child = world:spawn(Unit { name = "child", rival = parent }, Health(7))
    world:link(child, wb.ChildOf, parent)
    return world, parent, child
end

test("a world comes back from a string, a file and a stream", function()
    local world, path = family(), suite.file()
    local hash, bytes = world:hash(), world:save()
    assert(hash:find "^%x+$" and #hash == 16)
    local function check(load)
        local copy = wb.world { sample }
        equal({ load(copy).loaded_count, copy:hash(), copy:compare(world) }, { 2, hash })
    end
    check(function(copy) return copy:load(bytes) end)
    world:save_file(path, { compress = true })
    check(function(copy) return copy:load_file(path) end)
    local file = assert(io.open(path, "w+b"))
    world:save_stream(file)
    file:write "after"
    file:seek "set"
    check(function(copy) return copy:load_stream(file) end)
    equal(file:read "*a", "after")
    file:close()
    local pieces = {}
    world:save_stream(function(piece) pieces[#pieces + 1] = piece end)
    equal(table.concat(pieces), bytes)
end)

test("bad input to a load is an error, and changes nothing", function()
    local world = family()
    local hash, bytes, thrown = world:hash(), world:save(), {}
    fails(function() world:load(bytes:sub(1, -5)) end, "WB_ERROR_CORRUPT")
    fails(function() world:load "slot1.wb" end, "use load_file")
    fails(function() world:save "slot1.wb" end, "use save_file")
    fails(function() world:load_file(suite.file() .. ".absent") end, ".absent", "WB_ERROR_IO")
    fails(function() world:load_file "a\0b" end, "zero byte")
    fails(function() world:load(nil) end, "got nil")
    fails(function() world:save { cluster = 0, chunk = 0 } end, "only one of")
    fails(function()
        world:load_stream(function(size) return ("x"):rep(size + 1) end)
    end, "at most")
    assert(fails(function()
        world:load_stream(function() error(thrown) end)
    end) == thrown)
    assert(fails(function()
        world:save_stream(function() error(thrown) end)
    end) == thrown)
    local read_only = assert(io.open(suite.file(), "rb"))
    fails(function() world:save_stream(read_only) end, "cannot write")
    read_only:close()
    equal(world:hash(), hash)
end)

test("entities load as new, with their references rewritten", function()
    local world, parent, child = family()
    world:register_cluster(2)
    local ids = world:load(world:save { entities = { parent }, children = true }, { as_new = true, cluster = 2 }).ids
    equal(
        { world:count(), world:target(ids[child], wb.ChildOf), world:get(ids[child], Unit).rival },
        { 4, ids[parent], ids[parent] }
    )
    local zone = world:save { cluster = 2 }
    world:unload_cluster(2)
    world:load(zone)
    equal(world:get(ids[parent], Unit).name, "parent")
end)

test("a snapshot is opened once, described, and loaded with the types that it holds", function()
    local world, _, child = family()
    local snapshot, path = wb.open_snapshot(world:save()), suite.file()
    equal({ snapshot:info().scope, snapshot:info().loaded_count }, { "world", 2 })
    local counts = {}
    for _, stored in ipairs(snapshot:types()) do
        counts[tostring(stored.type)] = stored.count
    end
    equal({ counts.Unit, counts.Health }, { 2, 1 })
    local bare = wb.world { Position }
    fails(function() bare:load(snapshot) end, "WB_ERROR_TYPE")
    holds(table.concat(bare:load(snapshot, { unknown = "skip" }).dropped, " "), "Health")
    snapshot:close()
    snapshot:close()
    world:save_file(path)
    local opened = wb.open_world(path)
    equal({ opened:hash(), opened:get(child, "Unit").name }, { world:hash(), "child" })
end)

test("values migrate by name, and a hook covers the rest", function()
    local Old = wb.component("Armor", { "hp:i32", "label:string", "rust:f32" })
    local New = wb.component("Armor", { { "points:f32", was = "hp" }, "title:string", "grade:i32=5" }, { version = 2 })
    local old = wb.world { Old }
    local e = old:spawn(Old(30, "mail", 0.5))
    local world = wb.world { New }
    local report = world:load(old:save(), {
        migrations = {
            [New] = function(value, stored, info)
                value.title = ("%s v%d"):format(stored.label, info.stored_version)
                equal(info.entity, e)
            end,
        },
    })
    equal(world:get(e, New), New(30, "mail v0", 5))
    holds(table.concat(report.dropped, " "), "Armor.rust")
    holds(table.concat(report.defaulted, " "), "Armor.grade")
    fails(function()
        world:load(old:save(), { migrations = { Armor = function() error "refused" end } })
    end, "refused")
    world:validate()
end)

test("a redefinition migrates live values, and queries follow", function()
    local Old = wb.component("Shield", { "hp:i32" })
    local world = wb.world { Old }
    local e = world:spawn(Old(30))
    local query, reference = world:query(wb.mut(Old)), world:mut(e, Old)
    for _, shield in query:each() do
        shield.hp = shield.hp + 1
    end
    local New = wb.component("Shield", { "name:string", "extra:f64=2", "hp:f32" })
    world:redefine(New, { migrations = { [New] = function(value, stored) value.name = "was " .. stored.hp end } })
    fails(function() return reference.hp end, "redefined")
    for _, shield in query:each() do
        shield.hp = shield.hp + shield.extra
    end
    equal(world:get(e, New), New("was 31", 2, 33))
    world:validate()
end)

test("a restore puts everything back, and ends open loops", function()
    local world, parent, child = family()
    local mark, hash, log = world:checkpoint(), world:hash(), {}
    local roll, newborn = world:random(), world:spawn()
    world:mut(child, Unit).name = "changed"
    world:destroy(parent)
    world:observe(wb.OnAdd, Health, function(notice) log[#log + 1] = notice.reason end)
    world:restore(mark, { report = true })
    equal({ world:hash(), world:random(), world:spawn(), log }, { hash, roll, newborn, { "restore" } })
    fails(function()
        for _ in world:query(Unit):each() do
            world:restore(mark)
        end
    end, "ended early")
    world:spawn()
    mark:update()
    world:clear()
    world:restore(mark)
    equal(world:count(), 3)
    mark:close()
    fails(function() world:restore(mark) end, "WB_ERROR_HANDLE")
    fails(function() world:restore(world:save()) end, "expected a checkpoint")
end)

test("a clone is independent, and compare says where it has gone astray", function()
    local world, _, child = family()
    local clone = world:clone()
    equal(clone:hash(), world:hash())
    clone:mut(child, Health).points = 8
    local difference = world:compare(clone)
    equal(
        { difference.what, difference.entity, difference.type_name, difference.field },
        { "value", child, "Health", "points" }
    )
    equal(clone:hash { types = { Unit } }, world:hash { types = { "Unit" } })
    fails(function() world:hash { clusters = {} } end, "empty list")
    fails(function() world:clone(child) end, "clone_entity")
end)

test("a delta turns a replica into the present state, once", function()
    local world, parent = family()
    local replica, base = world:clone(), world:checkpoint()
    world:mut(parent, Unit).notes:insert "b"
    world:spawn(Position(5))
    local delta = world:diff(base, { compress = true })
    replica:apply(delta)
    equal(replica:hash(), world:hash())
    fails(function() replica:apply(delta) end, "WB_ERROR_MISMATCH")
end)

test("a transfer moves a family to another cluster, with its attached objects", function()
    local world, parent, child = family()
    world:register_cluster(4)
    world:attach(child, "sprite")
    local ids = world:transfer({ parent }, 4).ids
    equal({ world:alive(parent), world:describe_entity(ids[child]).cluster }, { false, 4 })
    equal({ world:get(ids[child], Unit).rival, world:attached(ids[child]) }, { ids[parent], "sprite" })
end)
