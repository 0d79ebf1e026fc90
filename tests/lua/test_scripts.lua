local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Score = sample.Score

local function adding(points, more)
    return ([[
        local wb = require "worldbit"
        local app, state = ...
        state.versions = (state.versions or 0) + 1
        app:add_system(wb.Update, "score", { wb.res_mut "Score" }, function(score) score.value = score.value + %d end)
        %s
    ]]):format(points, more or "")
end

local function frame(app)
    app:set_resource(Score)
    app:update(0)
    return app:resource(Score).value
end

test("a reload replaces the script's systems and leaves the others", function()
    local app, path =
        wb.app { sample, standard_plugins = false }, suite.file("\239\187\191#!/usr/bin/lua\r\n" .. adding(1))
    app:add_system(wb.Last, "host", { wb.res_mut(Score) }, function(score) score.value = score.value + 100 end)
    local script = wb.script(path, app)
    equal({ frame(app), script:refresh() }, { 101, false })
    suite.write(path, adding(2))
    equal({ script:refresh(), frame(app), script.state.versions }, { true, 102, 2 })
    script:close()
    script:close()
    equal(frame(app), 100)
    fails(function() script:reload() end, "is closed")
    fails(function() wb.script(path .. ".absent", app) end, "cannot read the script", "WB_ERROR_IO")
end)

test("a faulty version leaves the old one running", function()
    local app, path = wb.app { sample, standard_plugins = false }, suite.file(adding(1))
    local script = wb.script(path, app)
    suite.write(path, "this is not Lua")
    fails(function() script:refresh() end, ":1:")
    equal({ frame(app), script:refresh() }, { 1, false })
    fails(function() script:reload(adding(2, "error 'half way'")) end, "half way")
    equal(frame(app), 1)
    fails(coroutine.wrap(function() script:reload(adding(3, "coroutine.yield()")) end), "yield")
    equal(frame(app), 1)
    script:close()
end)

test("what a script's callbacks and exports add is the script's too", function()
    local world = wb.world { sample }
    local script = wb.script({
        source = [[
            local wb = require "worldbit"
            local world, state = ...
            state.heard = 0
            local function listen() world:observe(wb.OnAdd, "Enemy", function() state.heard = state.heard + 1 end) end
            world:observe(wb.OnAdd, "Health", listen)
            return { listen = function(a, b) listen() return b, a end }
        ]],
    }, world)
    world:spawn(sample.Health)
    equal({ script:call("listen", 1, 2) }, { 2, 1 })
    world:spawn(sample.Enemy)
    equal(script.state.heard, 2)
    script:reload()
    world:spawn(sample.Enemy)
    equal(script.state.heard, 0)
    fails(function() script:call "absent" end, "no function absent")
    script:close()
end)

test("a script may reload itself from one of its own callbacks", function()
    local app = wb.app { sample, standard_plugins = false }
    local script =
        wb.script({ source = adding(1, 'app:add_system(wb.First, "swap", function() state.swap() end)') }, app)
    function script.state.swap() script:reload(adding(5)) end
    frame(app)
    equal({ frame(app), app:systems() }, { 5, { "score" } })
    script:close()
end)

test("a reloaded script may change its own types", function()
    local source = 'local wb, world = require "worldbit", ...; world:redefine(wb.component("Mana", { %s }))'
    local world = wb.world()
    local script = wb.script({ source = source:format '"points:i32=9"' }, world)
    local e = world:spawn "Mana"
    script:reload(source:format '"regen:f32=0.5", "points:f64"')
    equal({ world:get(e, "Mana").points, world:get(e, "Mana").regen }, { 9, 0.5 })
    script:close()
end)
