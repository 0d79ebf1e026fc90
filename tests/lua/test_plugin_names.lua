local wb = require "worldbit"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails

test("own types do not meet the plugins' of the same names", function()
    local Transform = wb.component("Transform", { "x:f32" })
    local Input = wb.resource("Input", { "jump:bool=true" })
    local app = wb.app {}
    local world = app.world
    fails(function() app:resource(Input) end, "Input is not registered")
    equal(tostring(world:find_type "Input"), "wb.Input")
    app:resource "Input"

    world:register_all(Transform, Input, wb.tag "Timers", wb.tag "Tween", wb.LocalTransform)
    local entity = world:spawn(Transform(1), "Timers", "Tween", wb.LocalTransform { position = { 1, 2, 3 } })
    app:update(0)
    equal(app:resource("Input").jump, true)
    equal(world:get(entity, "Transform"), Transform(1))
    equal({ app:resource("Transform"):position(entity) }, { 1, 2, 3 })
    equal({ app:resource(wb.Transform):position(entity) }, { 1, 2, 3 })
    equal(wb.type_of(world:get(entity, "WorldTransform")), wb.WorldTransform)
    fails(function() app:insert_resource(wb.Transform, {}) end, "belongs to the plugin 'Transform'")
end)

test("a plugin's type needs its plugin, or a world of its own", function()
    local app = wb.app { standard_plugins = false }
    fails(function() app:resource(wb.Transform) end, "add or load the plugin")
    local world = wb.world { wb.LocalTransform }
    equal(world:get(world:spawn(wb.LocalTransform), wb.LocalTransform).scale, { 1, 1, 1 })
end)
