-- Every sort of callback, against all that a careless one does: raise, yield and close things.
local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Position, Unit, Enemy, Score = sample.Position, sample.Unit, sample.Enemy, sample.Score

-- An app, and one of all that can be made from it. Its `callback` does the deed once.
local function new_scene(deed)
    local app = wb.app { sample }
    local world = app.world
    local scene = { app = app, world = world, engine = wb.engine(app), ids = world:spawn_many(3, { Position, Unit }) }
    scene.query, scene.commands = world:query(wb.mut(Position), { include_inactive = true }), world:commands()
    scene.checkpoint, scene.snapshot = world:checkpoint(), wb.open_snapshot(world:save())
    scene.closable = { scene.query, scene.commands, scene.checkpoint, scene.snapshot, world:reader(sample.Damaged) }
    function scene.callback()
        if scene.done then return end
        scene.done = true
        deed(scene)
    end
    app:add_level("next", {})
    return scene
end

local function plugin_step(step)
    return function(scene)
        scene.app:add_plugin { name = "own", build = type, [step] = scene.callback }
        scene.app:update(0)
        scene.app:remove_plugin "own"
    end
end

local CALLBACKS = {
    observer = function(scene)
        table.insert(scene.closable, scene.world:observe(wb.OnAdd, Enemy, scene.callback))
        scene.commands:add(scene.ids[1], Enemy)
        scene.commands:spawn(Unit { name = "second" })
        scene.commands:apply()
    end,
    hook = function(scene)
        scene.world:set_hooks(Unit, { on_remove = scene.callback })
        for entity, p in scene.query:each() do
            p.x = 1
            scene.world:destroy(entity)
        end
    end,
    restore = function(scene)
        scene.world:destroy_many(scene.ids)
        scene.world:observe(wb.OnAdd, Unit, scene.callback)
        scene.world:restore(scene.checkpoint, { report = true })
    end,
    migration = function(scene)
        scene.world:redefine(wb.component("Position", { "x:f32", "y:f32" }, { version = 2 }))
        scene.world:load(scene.snapshot, { migrations = { Position = scene.callback } })
    end,
    redefinition = function(scene)
        local Newer = wb.component("Position", { "x:f32", "y:f32" }, { version = 2 })
        scene.world:redefine(Newer, { migrations = { Position = scene.callback } })
    end,
    writing = function(scene) scene.world:save_stream(scene.callback) end,
    reading = function(scene)
        local bytes, at = scene.world:save(), 1
        scene.world:load_stream(function(size)
            scene.callback()
            at = at + size
            return bytes:sub(at - size, at - 1)
        end)
    end,
    system = function(scene)
        scene.app:add_system(wb.Update, "own", { wb.query(wb.mut(Position)), wb.Commands }, function(query, commands)
            table.insert(scene.closable, query)
            table.insert(scene.closable, commands)
            for _, p in query:each() do
                p.x = 1
                scene.callback()
            end
        end)
        scene.engine:update(0)
    end,
    condition = function(scene)
        scene.app:add_system(wb.Update, "own", { run_if = scene.callback }, print)
        scene.app:update(0)
    end,
    method = function(scene)
        local function ring() return scene.callback() or "rung" end
        scene.app:define_resource(Score, { methods = { ring = { returns = "note:string", call = ring } } })
        scene.app:resource(Score):ring()
    end,
    loader = function(scene)
        local folder, name = suite.file():match "^(.*)/(.*)$"
        local assets = scene.app:resource(wb.Assets)
        suite.write(folder .. "/" .. name .. ".map", "map")
        assets:add_root(folder)
        assets:add_loader(".map", function()
            os.remove(folder .. "/" .. name .. ".map")
            return scene.callback() or {}
        end)
        assets:wait(assets:load_in_background(name .. ".map"))
    end,
    level = function(scene)
        scene.app:add_level("own", scene.callback)
        scene.app:travel "own"
        scene.app:update(0)
    end,
    travel = function(scene)
        table.insert(scene.closable, scene.app:add_hook("world_changed", scene.callback))
        scene.app:travel "next"
        scene.app:update(0)
    end,
    shutdown = function(scene)
        scene.app:add_hook("shutdown", scene.callback)
        scene.app:update(0)
        scene.app:close()
    end,
    build = plugin_step "build",
    finish = plugin_step "finish",
    cleanup = plugin_step "cleanup",
}

-- Returns what the outer call raised. Afterwards the app must be whole, unless it was closed.
local function play(callback, deed)
    local scene = new_scene(deed)
    local _, failure = pcall(callback, scene)
    assert(scene.done, failure)
    if #scene.engine:apps() > 0 then
        scene.app:update(0)
        scene.app.world:validate()
    end
    scene.engine:close()
    return failure
end

local RASH = {
    function(scene)
        for _, each in ipairs(scene.closable) do
            pcall(each.close, each)
        end
    end,
    function(scene)
        for _, remove in ipairs { "remove_system", "remove_level", "remove_plugin" } do
            pcall(scene.app[remove], scene.app, "own")
        end
        pcall(scene.app.remove_plugin, scene.app, "Assets")
        pcall(scene.app.define_resource, scene.app, Score, {})
        pcall(scene.world.set_hooks, scene.world, Unit)
    end,
    function(scene)
        pcall(scene.world.clear, scene.world)
        pcall(scene.world.load, scene.world, scene.snapshot)
        pcall(scene.world.restore, scene.world, scene.checkpoint)
        pcall(scene.app.update, scene.app, 0)
    end,
    function(scene)
        coroutine.wrap(function()
            for _, p in scene.app.world:query(wb.mut(Position)):each() do
                p.y = 1
                coroutine.yield()
            end
        end)()
    end,
}

for name, callback in pairs(CALLBACKS) do
    test(("in a callback (%s) an error comes out, a yield is one, and the app stays open"):format(name), function()
        local planted = {}
        assert(rawequal(play(callback, function() error(planted) end), planted))
        suite.holds(coroutine.wrap(play)(callback, function() coroutine.yield() end), "yield")
        equal(
            play(callback, function(scene)
                fails(function() scene.app:close() end, "WB_ERROR_BUSY")
                fails(function() scene.engine:close() end, "WB_ERROR_BUSY")
            end),
            nil
        )
    end)

    test(("in a callback (%s) rash calls work or raise, and leave the app whole"):format(name), function()
        for _, deed in ipairs(RASH) do
            local failure = play(callback, deed)
            assert(failure == nil or wb.error_status(failure), failure)
        end
    end)
end

test("all that was made from an app raises after it", function()
    local scene = new_scene()
    local app, world = scene.app, scene.world
    local timers, stops, next_row = app:resource(wb.Timers), world:mut(scene.ids[1], Unit).stops, scene.query:each()
    local delay, _, row = timers.delay, next_row()
    app:close()
    for _, use in ipairs {
        function() return timers:delay(1) end,
        function() return delay(timers, 1) end,
        function() return stops:insert { x = 1 } end,
        function() return row.x end,
        next_row,
        function() return scene.checkpoint:update() end,
        function() return scene.commands:spawn() end,
        function() return app.world end,
    } do
        fails(use, "WB_ERROR_HANDLE")
    end
    for _, each in ipairs(scene.closable) do
        each:close()
    end
end)
