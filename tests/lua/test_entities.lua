local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Position, Velocity, Health, Enemy = sample.Position, sample.Velocity, sample.Health, sample.Enemy
local Unit, Vec2, Targets, Knows = sample.Unit, sample.Vec2, sample.Targets, sample.Knows

test("components are added, read, written and removed", function()
    local world = wb.world { sample }
    local e = world:spawn(Position { x = 1 }, Enemy)
    world:add(e, Position(9, 9), Health)
    equal({ world:get(e, Position).x, world:get(e, Health).points, world:get(e, Velocity) }, { 1, 100 })
    world:set(e, Position(3, 4), Velocity(5, 6))
    world:remove(e, Enemy, Health)
    equal({ world:get(e, Position).y, world:has(e, Velocity), world:has(e, Enemy) }, { 4, true, false })
    equal(#world:types_of(e), 2)
    world:set_enabled(e, Velocity, false)
    equal({ world:is_enabled(e, Velocity), world:query(Velocity):count() }, { false, 0 })
    equal(world:query(wb.only_disabled(Velocity)):count(), 1)
    equal(world:get(world:clone_entity(e), Position), Position(3, 4))
end)

test("a dead id stays dead, and using it is an error with a status", function()
    local world = wb.world { sample }
    local e = world:spawn(Position)
    world:destroy(e)
    local successor = world:spawn(Position)
    equal({ world:alive(e), world:status(e), world:alive(successor), world:alive(nil) }, { false, "dead", true, false })
    equal(wb.error_status(fails(function() world:get(e, Position) end, "test_entities.lua:")), "WB_ERROR_DEAD")
    equal(wb.error_status "something else", nil)
    fails(function() world:destroy(1.5) end, "got 1.5")
    fails(function() world:get(nil, Position) end, "expected an entity id, got nil")
    equal(({ [successor] = "key" })[world:query(Position):entities()[1]], "key")
end)

test("get gives a copy and mut a live reference", function()
    local world = wb.world { sample }
    local e = world:spawn(Position(1, 2))
    local copy, live = world:get(e, Position), world:mut(e, Position)
    copy.x = 10
    live.y = 20
    equal(world:get(e, Position), Position(1, 20))
    world:set(e, copy)
    equal(
        { live.x, tostring(live):match "^Position { x = 10", wb.copy(live) },
        { 10, "Position { x = 10", Position(10, 2) }
    )
    fails(function() live.z = 1 end, "Position has no field z")
    fails(function() live.x = "far" end, "x: expected a number")
end)

test("a reference that outlives its component, entity or world is an error", function()
    local world = wb.world { sample }
    local e = world:spawn(Unit { stops = { { 1, 2 } } })
    local unit = world:mut(e, Unit)
    local stop = unit.stops[1]
    unit.stops:clear()
    fails(function() stop.x = 1 end, "overwritten or removed")
    world:remove(e, Unit)
    fails(function() return unit.name end, "WB_ERROR_MISSING")
    world:destroy(e)
    world:spawn(Unit)
    fails(function() unit.name = "stranger" end, "WB_ERROR_DEAD")
    world:close()
    fails(function() return unit.name end, "WB_ERROR_HANDLE")
    fails(function() return #stop end, "WB_ERROR_HANDLE")
    fails(function() world:spawn() end, "WB_ERROR_HANDLE")
end)

test("strings, structs, arrays and lists are edited in place", function()
    local world = wb.world { sample }
    local e = world:spawn(Unit)
    local twin = world:clone_entity(e)
    local unit = world:mut(e, Unit)
    unit.name, unit.home.x, unit.slots[2], unit.mood = "Ada", 3, 7, "Afraid"
    unit.notes = { "b", "d" }
    unit.notes:insert(1, "a")
    unit.notes[#unit.notes + 1] = "e"
    equal({ unit.notes:remove(2), unit.notes:swap_remove(1), unit.notes[9] }, { "b", "a" })
    unit.stops:insert(unit.home)
    unit.stops[1].y = 8
    local got = world:get(e, Unit)
    equal(
        { got.name, got.home.y, got.slots, got.mood, got.notes, got.stops[1] },
        { "Ada", 0, { 0, 7, 0 }, 5, { "e", "d" }, Vec2(3, 8) }
    )
    equal(world:get(twin, Unit), Unit())
    fails(function() unit.notes = { "x", 5 } end, "notes[2]")
    fails(function() unit.notes[9] = "x" end, "from 1 to 3")
    fails(function() unit.slots[4] = 1 end, "from 1 to 3")
    fails(function() unit.notes:remove(0) end, "from 1 to 2")
    fails(function() unit.notes.insert("x") end, "with a colon")
    fails(function() unit.home = unit.slots end, "another type")
    equal(wb.copy(unit.notes), { "e", "d" })
    fails(function() wb.world({ sample }):spawn(unit) end, "another world")
    world:validate()
end)

test("bulk calls take one value or one each", function()
    local world = wb.world { sample }
    local ids = world:spawn_many(3, { { Position(1), Position(2), Position(3) }, Unit { name = "same" }, Enemy })
    equal({ world:get(ids[3], Position).x, world:get(ids[2], Unit).name, world:count() }, { 3, "same", 3 })
    world:set_many(ids, { Health(1), Health(2), Health(3) })
    world:add_many(ids, Velocity(7))
    equal({ world:get_many(ids, Health)[2].points, world:get(ids[1], Velocity).x }, { 2, 7 })
    world:remove_many(ids, Health)
    fails(function() world:get_many(ids, Health) end, "Health")
    fails(function() world:set_many(ids, { Health(1) }) end, "a list of 3")
    fails(function() world:spawn_many(2, { { Unit { name = "x" }, Position() } }) end, "expected Unit, got Position")
    world:unload_many { ids[1] }
    equal(world:status(ids[1]), "unloaded")
    world:destroy_many(ids)
    equal({ world:count(), world:spawn_many(0, { {} }) }, { 0, {} })
    world:validate()
end)

test("an entity may have many and large components", function()
    local types = { wb.component("Large", { "cells:f64[500]", "label:string" }) }
    for i = 2, 40 do
        types[i] = wb.component("Part" .. i, { "n:i32" })
    end
    local world, given = wb.world(types), { types[1] { label = "big" } }
    for i = 2, 40 do
        given[i] = types[i](i)
    end
    local e = world:spawn((table.unpack or unpack)(given))
    world:mut(e, types[1]).cells[500] = 2
    equal(
        { world:get(e, types[1]).cells[500], world:get(e, types[1]).label, world:get(e, types[40]).n },
        { 2, "big", 40 }
    )
    local row = { world:query((table.unpack or unpack)(types)):each()() }
    equal({ row[1], row[2].label, row[41].n }, { e, "big", 40 })
end)

test("links are followed both ways, and children die with their parent", function()
    local world = wb.world { sample }
    local a, b, c = world:spawn(), world:spawn(), world:spawn()
    world:link(a, Targets, b)
    world:link_many({ a, a }, Knows, { b, c })
    world:link_many({ b, c }, wb.ChildOf, a)
    equal(
        { world:target(a, Targets), world:targets(a, Knows), world:sources(wb.ChildOf, a) },
        { b, { b, c }, { b, c } }
    )
    equal(world:query(wb.with(Targets, b)):entities(), { a })
    for _, target, known in world:query(Targets, Knows):each() do
        equal({ target, known }, { b, { b, c } })
    end
    fails(function() world:link(a, wb.ChildOf, b) end, "WB_ERROR_CYCLE")
    fails(function() world:set(a, Targets()) end, "use link")
    world:unlink(a, Targets)
    equal(world:target(a, Targets), nil)
    world:destroy(a)
    equal(world:count(), 0)
end)

test("clusters and chunks place entities", function()
    local world = wb.world { sample }
    world:register_cluster(3)
    local e = world:spawn_in({ cluster = 3, kind = sample.Scout }, Position)
    local info = world:describe_entity(e)
    equal(
        { info.cluster, info.kind, world:clusters(), world:loaded_chunks(3) },
        { 3, sample.Scout, { 0, 3 }, { info.chunk } }
    )
    world:set_cluster_active(3, false)
    equal({ world:cluster_state(3), world:query(Position):count() }, { "inactive", 0 })
    equal(world:query(Position, { include_inactive = true }):count(), 1)
    equal(world:query({ clusters = { 3 } }):count(), 1)
    world:unload_cluster(3)
    equal({ world:status(e), world:describe_chunk(info.chunk).entity_count }, { "unloaded", 1 })
    world:set_chunk_cluster(info.chunk, 0)
    equal(world:chunks(0), { info.chunk })
    world:clear_chunk(info.chunk)
    world:free_chunk(info.chunk)
    world:clear_cluster(3)
    world:free_cluster(3)
    equal({ world:status(e), world:cluster_state(3) }, { "dead", "unregistered" })
    fails(function() world:spawn_in(Position()) end, "a place first")
end)

test("a client creates entities only in chunks that it was given", function()
    local server, client = wb.world { sample }, wb.world { sample, dependent = true }
    equal({ client:find_free_chunk(), client:info().dependent }, { nil, true })
    local chunk = server:find_free_chunk { unused = true }
    server:register_chunk(chunk, 0, "other")
    client:register_chunk(chunk)
    local e = client:spawn(Position(1, 2))
    equal(server:spawn_in({ entity = e }, client:get(e, Position)), e)
    server:set_chunk_owner(chunk, "self")
    equal(server:describe_chunk(chunk).owner, "self")
    fails(function() server:set_chunk_owner(chunk, "mine") end, "other, self")
end)

test("an attached object is released once, by whatever route", function()
    local world, released = wb.world { sample }, {}
    local function note(object) released[#released + 1] = object.name end
    local a, b, c = world:spawn(), world:spawn(), world:spawn()
    local sprite = { name = "first" }
    world:attach(a, sprite, note)
    assert(world:attached(a) == sprite)
    world:attach(a, { name = "second" }, note)
    world:attach(b, { name = "third" }, note)
    world:attach(c, { name = "fourth" }, note)
    world:attach(b, nil)
    world:destroy(a)
    fails(function() world:attach(a, { name = "never" }, note) end, "WB_ERROR_DEAD")
    equal(world:attached(b), nil)
    world:close()
    equal(released, { "first", "third", "second", "fourth" })
end)

test("resources and random streams belong to the world", function()
    local world, twin = wb.world { sample, seed = 7 }, wb.world { sample, seed = 7 }
    world:resource(sample.Score).holder = "Ada"
    equal(world:resource("Score").holder, "Ada")
    world:set_resource(sample.Score(3))
    equal(wb.copy(world:resource(sample.Score)), sample.Score(3, ""))
    local seen = {}
    for _ = 1, 200 do
        local roll = world:random(1, 6)
        equal(roll, twin:random(6, nil, 0))
        seen[roll] = true
    end
    equal(seen, { true, true, true, true, true, true })
    local e = world:spawn()
    equal(world:random_by_entity(e), world:random_by_entity(e))
    assert(world:random_by_entity(e, nil, nil, 0, 1) ~= world:random_by_entity(e) and world:random() < 1)
    equal(world:random_by_entity(e, 4, 4), 4)
    twin:random()
    twin:random(1, 6, 3)
    fails(function() world:random(5, 1) end, "the lower first")
    fails(function() world:random(nil, 6) end, "whole bounds")
    equal(world:random(), twin:random())
    assert(world:random(nil, nil, 3) ~= twin:random(nil, nil, 3))
end)

test("a frozen world refuses changes", function()
    local world = wb.world { sample }
    local e = world:spawn(Position(1))
    world:freeze()
    fails(function() world:destroy(e) end, "WB_ERROR_BUSY")
    equal({ world:get(e, Position).x, world:info().frozen }, { 1, true })
    world:thaw()
    world:clear()
    equal(world:count(), 0)
end)

test("commands apply later, with provisional ids", function()
    local world = wb.world { sample }
    local old, commands, reader = world:spawn(Position, Enemy), world:commands(), world:reader(sample.Damaged)
    local parent = commands:spawn(Position(1))
    local child = commands:spawn_in({ kind = sample.Scout }, Unit { name = "heir", rival = parent })
    commands:link(child, wb.ChildOf, parent)
    commands:set(parent, Health(5))
    commands:add(parent, Enemy)
    commands:set_enabled(parent, Enemy, false)
    commands:remove(old, Enemy)
    commands:send(sample.Damaged(2))
    equal(world:count(), 1)
    local ids = commands:apply()
    equal({ world:target(ids[child], wb.ChildOf), world:get(ids[child], Unit).rival }, { ids[parent], ids[parent] })
    equal({ world:get(ids[parent], Health).points, world:query(wb.with(Enemy)):count(), reader:pending() }, { 5, 0, 1 })
    commands:unlink(ids[child], wb.ChildOf)
    commands:destroy(old)
    commands:set(old, Health)
    fails(function() commands:apply() end, "WB_PARTIAL_COMMANDS")
    commands:spawn()
    commands:clear()
    equal({ commands:apply(), world:target(ids[child], wb.ChildOf) }, { {} })
    commands:close()
    fails(function() commands:spawn() end, "WB_ERROR_HANDLE")
end)

test("each reader gets each event once, and is told what it missed", function()
    local Tick = wb.event("Tick", nil, { capacity = 2 })
    local world = wb.world { sample, Tick }
    local first, second, ticks = world:reader(sample.Damaged), world:reader "Damaged", world:reader(Tick)
    world:send(sample.Damaged(1, "fire"), sample.Damaged(2))
    equal({ first:read() }, { { sample.Damaged(1, "fire"), sample.Damaged(2) }, 0 })
    equal({ first:pending(), second:pending() }, { 0, 2 })
    world:send(Tick, Tick, Tick)
    equal({ ticks:read() }, { { Tick(), Tick() }, 1 })
    second:close()
    second:close()
    fails(function() second:read() end, "WB_ERROR_HANDLE")
end)
