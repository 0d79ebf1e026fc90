-- Each of the library's plugins, through its generated types.
local wb = require "worldbit"
local physics = require "worldbit.physics"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails

test("input feeds an action", function()
    local app = wb.app {}
    local input = app:resource(wb.Input)
    input:bind("left", "a", -1)
    input:press "a"
    input:move_pointer(3, 4)
    app:step(1)
    equal({ input:pressed "a", input:action_value "left", input:pointer() }, { true, -1, 3, 4 })
    equal(wb.type_of(input:record()[1]), wb.InputState)
end)

test("a spatial index finds what is near", function()
    local app = wb.app {}
    local spatial, ids = app:resource(wb.Spatial), {}
    for i, x in ipairs { 0, 1, 50 } do
        ids[i] = app.world:spawn(wb.LocalTransform { position = { x, 0, 0 } })
    end
    spatial:add_index("all", wb.LocalTransform, "position")
    equal(spatial:radius("all", { 0, 0, 0 }, 2), { ids[1], ids[2] })
    equal({ spatial:nearest("all", { 47, 4, 0 }) }, { { ids[3] }, { 5 } })
    equal({ spatial:pairs("all", 2) }, { { ids[1] }, { ids[2] } })
end)

test("a timer fires into its event resource, whose items may be kept", function()
    local app, kept = wb.app {}, {}
    local timers = app:resource(wb.Timers)
    local timer = timers:delay(1, nil, nil, 7, wb.Clock.frame)
    app:add_system(wb.Update, "listen", { wb.res(wb.TimersEvents) }, function(fired)
        for i = 1, #fired.events do
            kept[#kept + 1] = fired.events[i]
        end
    end)
    app:update(0.75)
    equal(timers:remaining(timer), 0.25)
    app:update(0.25)
    timers:delay(0.5, nil, nil, 8, wb.Clock.frame)
    app:update(1)
    equal({ #kept, kept[1].tag, kept[2].tag }, { 2, 7, 8 })
    fails(function() timers:delay(-1) end, "duration")
end)

test("a tween moves a transform", function()
    local app = wb.app {}
    local tween, coin = app:resource(wb.Tween), app.world:spawn(wb.LocalTransform { position = { 5, 0, 0 } })
    tween:sequence {
        tween:by(coin, wb.LocalTransform, "position[1]", 4, 1, "out_quad"),
        tween:to(coin, wb.LocalTransform, "position[0]", 0, 1, wb.Easing.in_quad),
    }
    app:update(1.5)
    equal({ app:resource(wb.Transform):position(coin) }, { 3.75, 4, 0 })
    fails(function() tween:to(coin, wb.LocalTransform, "size", 0, 1) end, "size")
    fails(function() tween:ease("bouncy", 1) end, "no value bouncy")
end)

test("a body falls onto a shape", function()
    local app = wb.app { physics }
    app:load_plugin "physics"
    local floor = app.world:spawn(wb.LocalTransform, physics.Shape { size = { 10, 1 } })
    local ball = app.world:spawn(
        wb.LocalTransform { position = { 0, 2, 0 } },
        physics.Body { mass = 2 },
        physics.Shape { kind = "circle", radius = 0.5 }
    )
    app:resource(physics.Physics).gravity = { 0, -20 }
    app:step(60)
    equal(app:resource(physics.Physics):contacts(ball)[1].b, floor)
    equal(app:resource(physics.Physics):raycast(0, 5, 0, -5)[1].entity, ball)
end)

test("a prefab takes overrides into a scene", function()
    local Spot, Boss = wb.component("Spot", { "x:f32", "y:f32" }), wb.tag "Boss"
    local app = wb.app { Spot, Boss }
    local world, prefabs, scenes = app.world, app:resource(wb.Prefabs), app:resource(wb.SceneManager)
    local ship, gun = world:spawn(Spot {}), world:spawn(Spot { x = 1 })
    world:link(gun, wb.ChildOf, ship)
    prefabs:define(ship, "ship")
    local fleet
    app:add_level(
        "space",
        function()
            fleet = prefabs:spawn_many("ship", 2, {
                Boss,
                wb.override(Spot, { each = { { x = 3 }, { x = 4 } } }),
                wb.override(Spot { x = 7, y = 8 }, { field = "y", member = gun }),
            })
        end
    )
    scenes:load "space"
    local its_gun = world:get(prefabs:copies_of(gun)[2], Spot)
    equal({ world:get(fleet[2], Spot).x, world:has(fleet[1], Boss), its_gun.x, its_gun.y }, { 4, true, 1, 8 })
    equal({ scenes:scene_of(fleet[1]), scenes:loaded()[1].name }, { "space", "space" })
    equal(world:get(scenes:spawn(Spot { y = 2 }), Spot).y, 2)
    fails(function() prefabs:spawn("ship", { x = 1 }) end, "list of values")
end)

test("an asset is made by a Lua function", function()
    local app, path = wb.app {}, suite.file()
    local assets = app:resource(wb.Assets)
    suite.write(path .. ".words", "one\0two")
    local folder, name = path:match "^(.*)/(.*)$"
    assets:add_root(folder)
    assets:add_loader(".words", function(_, data) return { data = data } end)
    local asset = assets:load_in_background(name .. ".words")
    assets:wait(asset)
    equal(assets:get_object(asset), { data = "one\0two" })
    assets:add_bytes_loader(".words", function(_, data) return data:upper() end)
    assets:reload(asset)
    equal(assets:get_bytes(asset), "ONE\0TWO")
    assets:add_loader(".words", function() error "unreadable" end)
    fails(function() assets:reload(asset) end, "unreadable")
    fails(function() assets:add_loader("", print) end, "no extension")
    os.remove(path .. ".words")
end)
