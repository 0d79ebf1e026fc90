local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Position, Velocity, Health, Damaged = sample.Position, sample.Velocity, sample.Health, sample.Damaged
local Knows, Score, Weather = sample.Knows, sample.Score, sample.Weather

local function refused(advice, call, ...)
    local done, failure = pcall(call, ...)
    if done then error("expected an error that holds " .. advice, 2) end
    suite.holds(failure, advice)
    equal(wb.error_status(failure), "WB_ERROR_ARGUMENT")
end

test("a type before its value is refused, and nothing is written", function()
    local app = wb.app { sample }
    local world = app.world
    local e, commands, query = world:spawn(Position(1, 2), Health(3)), world:commands(), world:query(Position)
    local reader = world:reader(Damaged)
    world:set_resource(Weather(1))
    local hash = world:hash()
    refused("world:set_many(ids, Position { ... })", world.set_many, world, { e }, Position, { Position(5) })
    refused("world:add_many(ids, Velocity { ... })", world.add_many, world, { e }, "Velocity", Velocity(5))
    refused("one value to each call", world.set_many, world, { e }, Position(5), Velocity(5))
    refused("query:set(Position { ... })", query.set, query, Position, Position(5))
    refused("query:add(Velocity { ... })", query.add, query, Velocity, Velocity(5))
    refused("world:set_resource(Weather { ... })", world.set_resource, world, Weather, { rain = 7 })
    refused("app:set_resource(Weather { ... })", app.set_resource, app, Weather, 7)
    refused("app:insert_resource(Score { ... })", app.insert_resource, app, Score, Score(7))
    refused("app:insert_resource(Score { ... })", app.insert_resource, app, Score, { value = 7 })
    for _, target in ipairs { world, commands } do
        refused("Velocity { ... } alone", target.add, target, e, Velocity, Velocity(5))
        refused("Position { ... } alone", target.set, target, e, Position, { x = 5 })
        refused("Health { ... } alone", target.set, target, e, Health, 5)
        refused("Position { ... } alone", target.spawn, target, Position, Health, Position(5))
        refused("trigger(entity, Damaged { ... })", target.trigger, target, e, Damaged, Damaged(5))
        refused("send(Damaged { ... })", target.send, target, Damaged, Damaged(5))
        refused("send(Damaged { ... })", target.send, target, Damaged, { amount = 5 })
    end
    commands:apply()
    equal({ world:hash(), reader:pending(), app:resource_inserted(Score) }, { hash, 0, false })
    world:send(Damaged, Damaged)
    app:insert_resource(Score, { value = 7, texture = "mine" })
    equal({ reader:pending(), app:resource_object(Score).texture }, { 2, "mine" })
end)

test("a second entity or type is refused", function()
    local world = wb.world { sample }
    local a, b, commands = world:spawn(Position), world:spawn(), world:commands()
    world:link(a, Knows, b)
    world:register_cluster(1)
    local hash, query, other = world:hash(), world:query(Position), wb.world { sample }
    refused("destroy_many { a, b }", world.destroy, world, a, b)
    refused("unload_many { a, b }", world.unload, world, a, b)
    refused("one entity", world.alive, world, a, b)
    refused("one entity", commands.destroy, commands, commands:spawn(), commands:spawn())
    refused("one list", world.destroy_many, world, { a }, { b })
    for _, target in ipairs { world, commands } do
        refused("one target", target.link, target, a, Knows, a, b)
        refused("one target", target.unlink, target, a, Knows, b, a)
        refused("unlink(source, Relation, target)", target.remove, target, a, Knows, b)
        refused("one type", target.set_enabled, target, a, Position, Velocity, false)
    end
    for _, name in ipairs { "has", "get", "mut", "is_enabled" } do
        refused("one type", world[name], world, a, Position, Velocity)
    end
    refused("targets", world.has, world, a, Knows, b)
    refused("one type", world.remove_many, world, { a }, Position, Velocity)
    refused("one type", query.remove, query, Knows, b)
    refused("world:query(Position):count()", world.count, world, Position)
    refused("every loaded entity", world.clear, world, 1)
    refused("every match", query.destroy, query, a)
    refused("takes no function", query.each, query, print)
    refused("one cluster", world.clear_cluster, world, 0, 1)
    refused("only named options", world.spawn_many, world, 1, { Position }, { Velocity })
    refused("one table", wb.world, { sample }, { seed = 7 })
    refused("one term for each", wb.mut, Position, Velocity)
    refused("one parameter for each", wb.res, Score, Weather)
    local app = wb.app()
    refused("one name", app.remove_system, app, "move", "draw")
    refused("is a list", sample.Path, { 1, 2 }, { 3, 4 })
    local path = other:mut(other:spawn(sample.Path { { 1 }, { 2 } }), sample.Path)
    refused("list:insert(position, item)", path.insert, path, 1, { 3 }, { 4 })
    refused("one item at a time", path.remove, path, 1, 2)
    refused("list:remove(position)", path.clear, path, 1)
    equal({ world:hash(), #path }, { hash, 2 })
end)

test("the spare results of another call are let through", function()
    local world = wb.world({ sample }, "the path that require also returns")
    local a, b, c = world:spawn(Position), world:spawn(), world:spawn()
    assert(world:has(a, ("Pos_ition"):gsub("_", "")) and world:has(a, next { [Position] = true }))
    assert(world:get(a, assert(Position, "no such type")))
    world:set_many({ a }, next { [Position(5)] = 1 })
    world:destroy(next { [b] = 3 })
    world:destroy(next { [c] = { name = "mine" } })
    equal({ world:count(), world:get(a, Position).x }, { 1, 5 })
    world:clear_cluster(next { [0] = 9 })
end)

test("a target that is nil or 0 does not mean all targets", function()
    local world = wb.world { sample }
    local a, b, commands = world:spawn(), world:spawn(), world:commands()
    for _, target in ipairs { world, commands } do
        world:link(a, Knows, b)
        fails(function() target:unlink(a, Knows, world:target(b, Knows)) end, "is nil", "leave it out")
        fails(function() target:unlink(a, Knows, 0) end, "is 0")
        commands:apply()
        equal(world:targets(a, Knows), { b })
        target:unlink(a, Knows)
        commands:apply()
        equal(world:targets(a, Knows), {})
    end
    refused("the target of wb.with is nil", wb.with, Knows, nil)
    refused("the target of wb.without is 0", wb.without, Knows, 0)
end)

test("with and without take one type", function()
    refused("wb.with is a link's target: write one term for each type", wb.with, Position, Velocity)
    refused("wb.without is a link's target", wb.without, "Position", "Velocity")
end)

test("a call that takes a path says so when it gets a snapshot's bytes", function()
    local app = wb.app { sample }
    local world, advice = app.world, "takes a path, not a snapshot's bytes"
    local bytes = world:save()
    refused("wb.open_world " .. advice, wb.open_world, bytes)
    refused("wb.open_snapshot_file " .. advice, wb.open_snapshot_file, bytes)
    refused("load_file " .. advice, world.load_file, world, bytes)
    refused("save_file " .. advice, world.save_file, world, bytes)
    refused("{ bytes = ... }", app.add_level, app, "arena", bytes)
    refused("takes a path, got table", wb.open_world, wb.open_snapshot(bytes))
    fails(function() wb.open_snapshot "arena.wb" end, "use wb.open_snapshot_file")
end)
