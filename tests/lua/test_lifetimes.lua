local wb = require "worldbit"
local C = require("worldbit.native").abi
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Position, Health, Unit = sample.Position, sample.Health, sample.Unit

local function populated(count)
    local world = wb.world { sample }
    return world, world:spawn_many(count or 10, { Position, Unit { name = "one", notes = { "a", "b" } } })
end

local function collect()
    if jit then jit.flush() end
    for _ = 1, 3 do
        wb.collect()
    end
end

-- The library refuses to trim while a loop is open.
local function has_open_loop(world) return C.wb_world_trim(world.handle) == C.WB_ERROR_BUSY end

local function finalizer(body)
    if not jit then return setmetatable({}, { __gc = body }) end
    local proxy = newproxy(true)
    getmetatable(proxy).__gc = body
    return proxy
end

test("break and errors keep the row's writes and leave no loop open", function()
    local world, ids = populated()
    local function leave_early()
        for _, p in world:query(wb.mut(Position)):each() do
            p.x = 1
            if p.x == 1 then break end
        end
        pcall(function()
            for _, p in world:query(wb.mut(Position)):each() do
                p.y = 2
                error "out"
            end
        end)
    end
    leave_early()
    if jit then collect() end
    equal(
        { has_open_loop(world), world:get(ids[1], Position), world:get(ids[2], Position) },
        { false, Position(1, 2), Position() }
    )
end)

test("trim is not held up by loops that nothing can resume", function()
    local world = populated()
    coroutine.wrap(function()
        for _ in world:query(Position):batches() do
            coroutine.yield()
        end
    end)()
    world:trim()
    for _ in world:query(Position):each() do
        fails(function() world:trim() end, "WB_ERROR_BUSY")
    end
end)

test("a loop goes on after a yield, whatever happened meanwhile", function()
    local world, ids = populated(4)
    local step = coroutine.wrap(function()
        for e, p in world:query(wb.mut(Position)):each() do
            p.x = 1
            coroutine.yield(e)
            if world:alive(e) then p.x = p.x + 1 end
        end
    end)
    equal({ step(), world:get(ids[1], Position).x }, { ids[1], 1 })
    world:mut(ids[1], Position).x = 10
    world:destroy(ids[2])
    equal(step(), ids[3])
    world:destroy(ids[3])
    equal({ step(), step(), world:get(ids[1], Position).x, world:get(ids[4], Position).x }, { ids[4], nil, 11, 2 })
end)

test("a world that is closed under a loop ends it with an error", function()
    for _, form in ipairs { "each", "batches" } do
        local world = populated(200)
        world:query(Position):add(Health)
        world:remove(world:query():entities()[100], Health)
        local query = world:query(wb.mut(Position), wb.with(Health))
        fails(function()
            for _ in query[form](query) do
                world:close()
            end
        end, "closed in the middle of this loop")
    end
    local world = populated()
    local next_row = world:query(wb.mut(Position)):each()
    local _, p = next_row()
    p.x = 1
    world:close()
    fails(function() p.x = 2 end, "WB_ERROR_HANDLE")
    fails(next_row, "closed")
    equal(next_row(), nil)
end)

test("a world is collected with its callbacks, though they refer to it", function()
    local handle
    (function()
        local world, ids = populated()
        world:observe(wb.OnAdd, Health, function() world:count() end)
        world:attach(ids[1], { world = world })
        world:query(Position):each()()
        handle = world.handle
    end)()
    collect()
    equal(C.wb_world_state(handle), C.WB_WORLD_NOT_CREATED)
end)

test("whatever was made from a world keeps it alive", function()
    local kept = {
        function(world, e)
            local unit = world:mut(e, Unit).notes
            return function() return #unit end
        end,
        function(world)
            local query = world:query(Position)
            return function() return query:count() end
        end,
        function(world) return (world:query(Position):each()) end,
        function(world)
            local _, p = world:query(Position):each()()
            return function() return p.x end
        end,
        function(world)
            local commands = world:commands()
            return function() return commands:spawn() end
        end,
        function(world)
            local reader = world:reader(sample.Damaged)
            return function() return reader:pending() end
        end,
        function(world)
            local watch = world:observe(wb.OnAdd, Health)
            return function() return watch.enabled end
        end,
    }
    for i, keep in ipairs(kept) do
        local world, ids = populated()
        kept[i] = keep(world, ids[1])
    end
    collect()
    for _, use in ipairs(kept) do
        assert(use())
    end
end)

test("objects may be closed and collected in any order", function()
    math.randomseed(1)
    local handles = {}
    local function round()
        local world, ids = populated()
        local query = world:query(wb.mut(Unit), wb.changed(Health))
        local objects =
            { world, query, world:commands(), world:reader(sample.Damaged), world:observe(wb.OnAdd, Health, print) }
        local uses = { world:query(wb.mut(Unit)):each(), world:query(Position):batches(), (query:each()) }
        objects[3]:spawn(Unit { name = "pending" })
        local unit = world:mut(ids[1], Unit)
        uses[4] = function() unit.name = "edited" end
        handles[#handles + 1] = world.handle
        return objects, uses
    end
    local function play(objects, uses)
        while #objects > 0 do
            local object = table.remove(objects, math.random(#objects))
            if math.random(2) == 1 then object:close() end
            if math.random(3) == 1 then wb.collect() end
            local done, failure = pcall(uses[math.random(#uses)])
            assert(done or wb.error_status(failure), failure)
        end
    end
    for _ = 1, suite.stressed and 5 or 60 do
        play(round())
    end
    collect()
    for _, handle in ipairs(handles) do
        equal(C.wb_world_state(handle), C.WB_WORLD_NOT_CREATED)
    end
end)

test("a finalizer may change or close the world while a value is read", function()
    for _, act in ipairs { "destroy", "close" } do
        local world = wb.world { sample }
        local notes = {}
        for i = 1, 3000 do
            notes[i] = ("note %d"):format(i):rep(9)
        end
        local e, ran = world:spawn(Unit { notes = notes }), false
        collectgarbage()
        finalizer(function()
            ran = true
            world[act](world, e)
        end)
        while not ran do
            local done, unit = pcall(world.get, world, e, Unit)
            assert(
                done and #unit.notes == 3000 and unit.notes[3000]:find "note 3000" or ran and wb.error_status(unit),
                unit
            )
        end
        wb.collect()
        equal(act == "close" and world:state() or world:status(e), act == "close" and "closed" or "dead")
    end
end)

test("a finalizer may close a reader, an observer or their world while they are read", function()
    for victim = 1, 3 do
        local world, ran = wb.world { sample }, false
        local objects = { world, world:reader(sample.Damaged), world:observe(wb.OnAdd, Unit) }
        local function fill()
            for _ = 1, 200 do
                world:spawn(Unit { name = "queued" })
                world:send(sample.Damaged(1, "fire"))
            end
        end
        local function take()
            fill()
            collectgarbage()
            finalizer(function()
                ran = true
                objects[victim]:close()
            end)
            equal({ objects[3]:drain()[200].value.name, objects[2]:read()[200].cause }, { "queued", "fire" })
        end
        while not ran do
            local done, failure = pcall(take)
            assert(done or ran and wb.error_status(failure), failure)
            collectgarbage()
        end
    end
end)

test("an object that a finalizer brings back is dead, not dangerous", function()
    local back
    (function()
        local world = populated()
        local next_row = world:query(wb.mut(Position)):each()
        local _, p = next_row()
        world:validate()
        finalizer(function() back = { world = world, next_row = next_row, p = p } end)
    end)()
    collect()
    fails(function() back.world:spawn() end, "WB_ERROR_HANDLE")
    fails(function() back.p.x = 1 end, "WB_ERROR_HANDLE")
    equal(back.next_row(), nil)
end)

test("a loop that a finalizer opens on a collected query ends with an error", function()
    local world, kept = populated(), {}
    for i = 1, 20 do
        local holder = {}
        holder.older = finalizer(function() kept[i] = select(2, pcall(holder.query.each, holder.query)) end)
        holder.query = world:query(wb.mut(Position), { include_inactive = true })
        if i % 2 == 0 then
            holder.newer = finalizer(function() kept[-i] = select(2, pcall(holder.query.each, holder.query)) end)
        end
    end
    collect()
    -- A compiled trace may keep a query for one more cycle, and then its loop simply works.
    local ended = 0
    for _, outcome in pairs(kept) do
        if type(outcome) == "function" then outcome = select(2, pcall(outcome)) end
        assert(wb.error_status(outcome) or world:alive(outcome))
        ended = ended + (wb.error_status(outcome) and 1 or 0)
    end
    assert(ended > 20)
end)

test(
    "the module sets no global",
    function() equal({ rawget(_G, "worldbit_abi"), rawget(_G, "swig_type"), rawget(_G, "swig_equals") }, {}) end
)
