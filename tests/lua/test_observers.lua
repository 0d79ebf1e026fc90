local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails, holds = suite.test, suite.equal, suite.fails, suite.holds
local Position, Health, Enemy, Damaged = sample.Position, sample.Health, sample.Enemy, sample.Damaged

test("observers hear adds, sets and removals, with their values", function()
    local world, log = wb.world { sample }, {}
    for _, on in ipairs { wb.OnAdd, wb.OnSet, wb.OnRemove } do
        world:observe(on, Health, function(notice)
            assert(notice.world == world and notice.type == Health)
            log[#log + 1] =
                { notice.on, notice.value.points, notice.previous and notice.previous.points, notice.reason }
        end)
    end
    local e = world:spawn(Health(1))
    world:set(e, Health(2), Position)
    world:destroy(e)
    equal(log, { { "add", 1, nil, "change" }, { "set", 2, 1, "change" }, { "remove", 2, nil, "destroy" } })
end)

test("an observer gets its terms and may write the writable ones", function()
    local world = wb.world { sample }
    local watch = world:observe(
        Damaged,
        wb.mut(Health),
        Position,
        wb.optional(Enemy),
        function(notice, health, p, enemy)
            health.points = health.points - notice.value.amount * (enemy and 2 or 1)
            fails(function() p.x = 1 end, "read-only")
        end
    )
    local friend, foe = world:spawn(Health, Position), world:spawn(Health, Position, Enemy)
    world:trigger(friend, Damaged(5))
    world:trigger(foe, Damaged(5))
    watch.enabled = false
    world:trigger(foe, Damaged(5))
    equal({ world:get(friend, Health).points, world:get(foe, Health).points, watch.enabled }, { 95, 90, false })
    watch:close()
    watch:close()
    fails(function() world:observe("added", Health, print) end, "added")
    fails(function() world:observe(nil, Health, print) end, "got nil")
end)

test("relation observers get both targets", function()
    local world, log = wb.world { sample }, {}
    local function note(notice) log[#log + 1] = { notice.on, notice.old_target, notice.new_target } end
    world:observe(wb.OnRelationSet, sample.Targets, note)
    world:observe(wb.OnRelationRemove, { type = sample.Targets }, note)
    local a, b, c = world:spawn(), world:spawn(), world:spawn()
    world:link(a, sample.Targets, b)
    world:link(a, sample.Targets, c)
    world:destroy(c)
    equal(log, { { "relation_set", nil, b }, { "relation_set", b, c }, { "relation_remove", c } })
end)

test("an observer without a function queues its notices", function()
    local world = wb.world { sample }
    local queue = world:observe(wb.OnAdd, sample.Unit)
    local e = world:spawn(sample.Unit { name = "gone" })
    world:destroy(e)
    world:spawn(sample.Unit)
    local notices = queue:drain()
    equal(
        { #notices, notices[1].entity, notices[1].value.name, notices[2].value.name, queue:drain() },
        { 2, e, "gone", "nobody", {} }
    )
end)

test("hooks run before observers, and changes made in them are queued", function()
    local world, log = wb.world { sample }, {}
    world:observe(wb.OnAdd, Health, function() log[#log + 1] = "observer" end)
    world:set_hooks(Health, {
        on_add = function(notice)
            world:add(notice.entity, Enemy)
            log[#log + 1] = world:has(notice.entity, Enemy)
        end,
    })
    equal({ world:has(world:spawn(Health), Enemy), log }, { true, { false, "observer" } })
    world:set_hooks(Health, nil)
    equal(world:has(world:spawn(Health), Enemy), false)
end)

local function raise_deep_down(value) error(value) end

test("a callback's error object comes out of the outer call, with its traceback", function()
    local world, thrown, later = wb.world { sample }, { code = 7 }, 0
    world:observe(wb.OnAdd, Health, function() raise_deep_down(thrown) end)
    world:observe(wb.OnAdd, Health, function()
        later = later + 1
        fails(function() world:get(0, Health) end, "WB_ERROR_DEAD")
        error "second"
    end)
    assert(fails(function() world:spawn(Health) end) == thrown)
    local _, text = xpcall(function() world:spawn(Health) end, wb.traceback)
    holds(text, "raise_deep_down")
    equal({ world:count(), later }, { 2, 2 })
    fails(function() world:destroy(0) end, "WB_ERROR_DEAD")
end)

test("a callback's message gains its traceback, and a bare value stays as it is", function()
    local world, thrown = wb.world { sample }, nil
    world:observe(wb.OnAdd, Health, function() error(thrown, 0) end)
    world:observe(wb.OnAdd, Position, function() raise_deep_down "boom" end)
    world:observe(wb.OnAdd, Enemy, function() world:get(0, Health) end)
    fails(function() world:spawn(Position) end, "test_observers.lua:", ": boom", "raise_deep_down")
    equal(wb.error_status(fails(function() world:spawn(Enemy) end)), "WB_ERROR_DEAD")
    for _, value in ipairs { "code", 42, false } do
        thrown = value
        equal({ pcall(world.spawn, world, Health) }, { false, value })
    end
    thrown = nil
    equal({ pcall(world.spawn, world, Health) }, { false })
    world:validate()
end)

test("compiled code runs safely right after a callback's error was caught", function()
    local world, sum = wb.world { sample }, 0
    world:observe(wb.OnAdd, Health, function() error(world) end)
    for _ = 1, suite.stressed and 5 or 300 do
        pcall(world.spawn, world, Health)
        for i = 1, 100 do
            sum = sum + i
        end
    end
    equal(sum, world:count() * 5050)
end)

test("a yield in a callback is an error, and does not leave through the library", function()
    local world = wb.world { sample }
    world:observe(wb.OnAdd, Health, function() coroutine.yield() end)
    fails(coroutine.wrap(function() world:spawn(Health) end), "yield")
    equal(world:count(), 1)
    world:close()
end)

test("a callback may run coroutines that call the library and fail", function()
    local outer, inner = wb.world { sample }, wb.world { sample }
    inner:observe(wb.OnAdd, Health, function() error { "inner" } end)
    outer:observe(wb.OnAdd, Health, function()
        local run = coroutine.wrap(function()
            coroutine.yield(inner:spawn(Position))
            inner:spawn(Health)
        end)
        run()
        run()
    end)
    equal(fails(coroutine.wrap(function() outer:spawn(Health) end)), { "inner" })
    equal(inner:count(), 2)
end)

test("callbacks that never stop are an error", function()
    local function descend()
        local world = wb.world { Health }
        world:observe(wb.OnAdd, Health, descend)
        world:spawn(Health)
    end
    fails(descend, "nested too deeply")
    local world = wb.world { Health, cascade_limit = 50 }
    world:observe(wb.OnAdd, Health, function() world:spawn(Health) end)
    fails(function() world:spawn(Health) end, "WB_PARTIAL_CASCADE")
end)

test("an observer may close itself but not its world", function()
    local world, calls = wb.world { sample }, 0
    local watch
    watch = world:observe(wb.OnAdd, Health, function()
        calls = calls + 1
        watch:close()
        fails(function() world:close() end, "WB_ERROR_BUSY")
    end)
    world:spawn_many(3, { Health })
    equal(calls, 1)
end)
