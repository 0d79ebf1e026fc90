local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Position, Velocity, Health, Enemy, Unit =
    sample.Position, sample.Velocity, sample.Health, sample.Enemy, sample.Unit

-- Entity i is at x = i. Those for which `moves(i)` holds have a velocity of 1.
local function populate(count, moves)
    local world = wb.world { sample }
    local ids = world:spawn_many(count, { Position })
    for i, e in ipairs(ids) do
        world:mut(e, Position).x = i
        if not moves or moves(i) then world:add(e, Velocity(1, 2)) end
    end
    return world, ids
end

local MANY = suite.stressed and 100 or 9000
local function scattered(i) return i % 7 < 3 or i > 5000 end

local function check_moved(world, ids, steps)
    for i, e in ipairs(ids) do
        equal(world:get(e, Position).x, i + (scattered(i) and steps or 0))
    end
end

test("each visits every match once, across chunks and gaps", function()
    local world, ids = populate(MANY, scattered)
    for _ = 1, 3 do
        local previous = 0
        for e, p, v in world:query(wb.mut(Position), Velocity):each() do
            assert(e > previous)
            p.x, previous = p.x + v.x, e
        end
    end
    check_moved(world, ids, 3)
end)

test("batches are runs of adjacent matches, with their ids", function()
    local world, ids = populate(MANY, scattered)
    local query, seen = world:query(wb.mut(Position), Velocity), {}
    for count, p, v, entities in query:batches { entities = true } do
        for i = 0, count - 1 do
            p[i].x = p[i].x + v[i].x
            seen[#seen + 1] = tonumber(entities[i])
        end
    end
    equal(seen, query:entities())
    check_moved(world, ids, 1)
end)

test("on LuaJIT a batch is FFI memory, with nested structs and arrays in place", function()
    local world = wb.world { sample }
    local ids = world:spawn_many(50, { Unit { name = "kept", home = { 1, 2 } }, Position })
    for count, unit, p in world:query(wb.mut(Unit), Position):batches() do
        equal({ type(unit), count }, jit and { "cdata", 50 } or { "table", 1 })
        for i = 0, count - 1 do
            unit[i].home.y, unit[i].leader, unit[i].coins, unit[i].mood = 9, true, 12, sample.Mood.Afraid
        end
        fails(function() p[0].x = 1 end, jit and "constant" or "read-only")
    end
    equal(
        world:get(ids[50], Unit),
        Unit { name = "kept", home = sample.Vec2(1, 9), leader = true, coins = 12, mood = 5 }
    )
end)

test("an optional term is nil where it is absent", function()
    local world = populate(100, scattered)
    local query, rows, batched = world:query(Position, wb.optional(wb.mut(Velocity)), wb.optional(Enemy)), 0, 0
    for _, p, v, enemy in query:each() do
        equal({ v ~= nil, enemy }, { scattered(p.x) })
        if v then
            rows, v.x = rows + 1, 5
        end
    end
    for count, p, v in query:batches() do
        for i = 0, count - 1 do
            equal(v and v[i].x, scattered(p[i].x) and 5 or nil)
            batched = batched + (v and 1 or 0)
        end
    end
    equal({ rows, batched }, { world:query(Velocity):count(), rows })
end)

test("terms select by presence, kind and state", function()
    local world = wb.world { sample, track_created = true }
    local plain, enemy = world:spawn(Position), world:spawn(Position, Enemy)
    local scout = world:spawn_in({ kind = sample.Scout }, Velocity)
    local off = world:spawn(Position, wb.Disabled)
    equal(world:query(Position, wb.without(Enemy)):entities(), { plain })
    equal(world:query(wb.any_of(Enemy, Velocity)):entities(), { enemy, scout })
    equal(world:query(wb.any_of(Enemy, Velocity), wb.any_of(Position)):entities(), { enemy })
    equal(world:query(wb.with(sample.Scout)):entities(), { scout })
    equal(
        { world:query(Position):matches(off), world:query(Position, { include_disabled = true }):matches(off) },
        { false, true }
    )
    equal({ world:query(Enemy):each()() }, { enemy, true })
    equal(world:query(wb.created()):count(), 3)
    fails(function() world:query(Position, nil) end, "got nil")
    fails(function() world:query(Position(1)) end, "a value of one")
    fails(function() world:query { Position } end, "one by one")
    fails(function() world:query(Position, { without = { Enemy } }) end, "no option without")
end)

test("change terms report each change once, and not the query's own writes", function()
    local world = wb.world { sample }
    local ids = world:spawn_many(10, { Health })
    local changed, removed = world:query(wb.mut(Health), wb.changed(Health)), world:query(wb.removed(Health))
    local function visit(query, limit)
        local seen = {}
        for e, health in query:each() do
            world:alive(e)
            if health then health.points = health.points - 1 end
            seen[#seen + 1] = e
            if #seen == limit then break end
        end
        return seen
    end
    equal({ #visit(changed, 4), #visit(changed), #visit(changed) }, { 4, 6, 0 })
    world:mut(ids[2], Health).points = 1
    world:remove(ids[7], Health)
    equal({ visit(changed), visit(removed), visit(removed) }, { { ids[2] }, { ids[7] }, {} })
    equal({ world:get(ids[4], Health).points, world:query(wb.added(Health)):count() }, { 99, 9 })
end)

test("a row and calls by id agree at every moment", function()
    local world = populate(5)
    for e, p, v in world:query(wb.mut(Position), Velocity):each() do
        p.x = 50
        equal(world:get(e, Position).x, 50)
        world:set(e, Position(60, 1), Velocity(7))
        equal({ p.x, v.x }, { 60, 7 })
        p.y = 70
    end
    for e, p in world:query(wb.mut(Position)):each() do
        equal(wb.copy(p), Position(60, 70))
        world:set(e, Velocity(p.x))
        world:set(world:spawn(), p)
    end
    equal(world:query(Position):count(), 10)
end)

test("a row reaches strings, lists and nested fields", function()
    local world = wb.world { sample }
    local ids = world:spawn_many(3, { Unit })
    for _, unit in world:query(wb.mut(Unit)):each() do
        unit.coins, unit.mood = unit.coins + 1, "Angry"
        unit.name, unit.home.x = unit.name .. "!", 4
        unit.notes:insert "seen"
        unit.leader = true
    end
    equal(
        world:get(ids[3], Unit),
        Unit { name = "nobody!", mood = 1, leader = true, home = sample.Vec2(4), notes = { "seen" }, coins = 1 }
    )
end)

test("misusing a row is an error", function()
    local world = wb.world { sample }
    world:spawn_many(3, { Position, Health })
    local function each(body)
        return function()
            for _, p, health in world:query(Position, wb.mut(Health)):each() do
                body(p, health)
            end
        end
    end
    fails(each(function(p) p.x = 1 end), "Position is read-only here: ask for wb.mut(Position)", "test_queries.lua:")
    fails(each(function(p) return p.z end), "Position has no field z")
    fails(each(function(_, health) health.hp = 1 end), "Health has no field hp")
    fails(each(function(_, health) health.points = 0.5 end), "points", "0.5")
    fails(each(function(_, health) health.points = nil end), "points", "got nil")
    local kept
    each(function(p) kept = p end)()
    fails(function() return kept.x end, "is over")
    equal(world:get(world:query():entities()[1], Health).points, 100)
end)

test("the world may change in a loop", function()
    for _, form in ipairs { "each", "batches" } do
        local world, ids = populate(20, function(i) return i % 2 == 1 end)
        local query, visits = world:query(Position, Velocity), 0
        for _ in query[form](query) do
            visits = visits + 1
            if visits == 1 then
                world:destroy(ids[3])
                world:remove(ids[5], Velocity)
            end
            world:spawn(Position, Velocity)
        end
        equal(visits, 8)
    end
    local world = populate(3)
    for e, p in world:query(wb.mut(Position)):each() do
        p.x = 5
        world:destroy(e)
        fails(function() return p.x end, "WB_ERROR_DEAD")
        world:spawn(Position(-1))
    end
    for _, p in world:query(Position):each() do
        equal(p.x, -1)
    end
end)

test("loops nest and interleave over one query", function()
    local world, ids = populate(4)
    local query = world:query(wb.mut(Position))
    for _, a in query:each() do
        for _, b in query:each() do
            a.y = a.y + 1
            b.y = b.y + 10
        end
    end
    local first, second = query:each(), query:each()
    for _ = 1, 4 do
        local _, a = first()
        a.y = a.y + 100
        local _, b = second()
        b.y = b.y + 1000
    end
    equal({ first(), world:get(ids[1], Position).y, world:get(ids[4], Position).y }, { nil, 1144, 1144 })
end)

test("all matches are changed at once", function()
    local world = populate(6, function(i) return i <= 4 end)
    local moving = world:query(wb.with(Velocity))
    moving:add(Enemy)
    moving:set(Unit { name = "all" })
    equal(world:get(moving:entities()[4], Unit).name, "all")
    world:query(wb.without(Enemy)):unload()
    moving:remove(Enemy)
    equal({ world:count(), world:query(Enemy):count() }, { 4, 0 })
    moving:destroy()
    equal(world:count(), 0)
end)

test("closing a query ends its loops and leaves an equal one alone", function()
    local world = populate(5)
    local query, equal_query = world:query(Position), world:query(Position)
    fails(function()
        for _ in query:each() do
            query:close()
        end
    end, "query was closed")
    fails(function() query:count() end, "it was closed")
    equal(equal_query:count(), 5)
end)
