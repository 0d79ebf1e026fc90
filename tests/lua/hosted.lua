-- What host.c runs: tests of a world and an app that Lua does not own.
local host = ...
local wb = require "worldbit"
local suite = require "suite"
local test, equal, fails, holds = suite.test, suite.equal, suite.fails, suite.holds

test("the host's types are found by name, and its memory is shared", function()
    local handle = host.create_world()
    local world = wb.borrow_world(handle)
    local Ship = world:find_type "Ship"
    host.spawn(handle)
    world:spawn(Ship { max_speed = 1, hp = 3, name = "Lua" })
    for _, ship in world:query(wb.mut(Ship)):each() do
        ship.hp = ship.HP + ship.max_speed * 2
    end
    local ids = world:query("Ship"):entities()
    equal({ host.read_hp(handle, ids[1]), host.read_hp(handle, ids[2]) }, { 15, 5 })
    equal(tostring(world:get(ids[1], Ship)), 'Ship { max_speed = 2.5, hp = 15, name = "" }')
    world:register_all(wb.component("Ship", { "max_speed:f32", "hp:i32", "name:string" }))
    fails(function() world:close() end, "belongs to the host")
    fails(function() wb.borrow_world(handle + 1) end, "not a live world")
    host.destroy_world(handle)
end)

test("an observer outlives the world's Lua object, and its error reaches the host as text", function()
    local handle = host.create_world()
    wb.borrow_world(handle):observe(wb.OnAdd, "Ship", function() error "no more ships" end)
    wb.collect()
    local status, message = host.spawn(handle)
    equal(status, "WB_PARTIAL_CALLBACK")
    holds(message, "no more ships")
    holds(message, "hosted.lua")
    equal(wb.error_status(fails(function() wb.borrow_world(handle):destroy(0) end)), "WB_ERROR_DEAD")
    host.destroy_world(handle)
end)

test("the host may destroy its world under a loop and a reference", function()
    local handle = host.create_world()
    local world = wb.borrow_world(handle)
    local ids = world:spawn_many(5, { "Ship" })
    local reference, next_row = world:mut(ids[1], "Ship"), world:query(wb.mut "Ship"):each()
    local _, ship = next_row()
    ship.hp = 1
    equal(host.destroy_world(handle), "WB_OK")
    fails(next_row, "closed in the middle")
    fails(function() return ship.hp end, "WB_ERROR_HANDLE")
    fails(function() return reference.hp end, "WB_ERROR_HANDLE")
end)

test("wherever Lua runs out of memory, the library is left in order", function()
    -- LuaJIT itself can crash when a compiled trace is refused memory, and jit.off alone leaves the traces running.
    if jit then
        jit.off()
        jit.flush()
    end
    local allowed, finished = 0, false
    while not finished do
        local world = wb.borrow_world(host.create_world())
        local Ship = world:find_type "Ship"
        world:observe(wb.OnAdd, wb.mut(Ship), function(notice, ship) ship.name = notice.value.name .. "!" end)
        finished = host.starve(allowed, function()
            local e = world:spawn(Ship { name = "first" })
            for _, ship in world:query(wb.mut(Ship)):each() do
                ship.hp = #ship.name
            end
            assert(world:get(e, Ship).hp == 6)
        end)
        world:validate()
        equal(
            { world:get(world:spawn(Ship { name = "next" }), Ship).name, host.destroy_world(world.handle) },
            { "next!", "WB_OK", "" }
        )
        allowed = allowed + 1
        assert(allowed < 5000)
    end
    assert(allowed > 20)
    if jit then jit.on() end
end)

local GAME = [[
    local wb = require "worldbit"
    local app = ...
    app:add_system(wb.Update, "score", { wb.res_mut "Score" }, function(score) score.value = STEP end)
    app:observe(wb.OnAdd, "Ship", function() error "this observer must not outlive its state" end)
    app:define_resource("Score", { methods = { describe = {
        "points:i32", "name:string", returns = "text:string",
        call = function(score, points, name) return ("%s has %d"):format(name, score.value + points) end,
    } } })
]]

test("a script on the host's app is reloaded, and the host calls its methods", function()
    local script = wb.script({ source = GAME:gsub("STEP", "1") }, wb.borrow_app(host.app))
    for step = 2, 30 do
        script:reload((GAME:gsub("STEP", step)))
        wb.collect()
        equal({ (host.update()), host.describe() }, { "WB_OK", "Ada has " .. step + 7 })
    end
    wb.borrow_app(host.app):add_system(wb.Last, "unscripted", print)
    fails(function() wb.borrow_app(host.app):close() end, "belongs to the host")
end)

local ran, failed = suite.run()
assert(ran > 0 and failed == 0, "some tests failed")
