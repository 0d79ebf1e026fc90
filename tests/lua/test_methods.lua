local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Score, Vec2, Unit = sample.Score, sample.Vec2, sample.Unit

local function with_abacus()
    local app = wb.app { standard_plugins = false }
    app:load_plugin(assert(os.getenv "WB_ABACUS", "WB_ABACUS must name the side module of tests/languages"))
    return app, app:resource "Abacus"
end

test("a C plugin's methods are ordinary methods", function()
    local app, abacus = with_abacus()
    abacus:add(40)
    equal({ abacus:add(2), abacus.total, abacus:greet "wörld" }, { 42, 42, "hello, wörld" })
    equal({ abacus:scale { 1.5, -2 }, abacus:scale(Vec2(1, 1), 3) }, { Vec2(3, -4), Vec2(3, 3) })
    equal(
        { abacus:sum { 1, 2, 3.5 }, abacus:sum {}, abacus:squares(4), app:call("Abacus", "Divide", 9, 2) },
        { 6.5, 0, { 0, 1, 4, 9 }, 4 }
    )
    local scale = app:describe_resource("Abacus").methods[3]
    equal(
        { scale.name, scale.params[2].name, scale.params[2].optional, scale.results[1].type },
        { "scale", "factor", true, Vec2 }
    )
end)

test("a wrong call names the method and the argument", function()
    local app, abacus = with_abacus()
    fails(function() abacus:divide(1, 0) end, "divide", "cannot divide by zero", "test_methods.lua:")
    fails(function() abacus:add "many" end, "add: points", "got string", "test_methods.lua:")
    fails(function() abacus:add() end, "add", "points")
    fails(function() abacus:add(1, 2) end, "takes 1 arguments")
    fails(function() abacus:sum { 1, "x" } end, "sum: numbers")
    fails(function() abacus:greet(5) end, "greet: name")
    fails(function() abacus.add(1) end, "with a colon")
    fails(function() abacus:subtract(1) end, "no field or method subtract", "add, greet")
    fails(function() app:load_plugin(suite.file "not a library") end, "WB_ERROR_")
end)

test("Lua's own methods go through the library, with every sort of argument", function()
    local app = wb.app { sample, standard_plugins = false }
    app:define_resource(Score, {
        methods = {
            add = {
                "points:i32=1",
                "holder:string=nobody",
                returns = { "total:i32", "message:string" },
                call = function(score, points, holder)
                    score.value, score.holder = score.value + points, holder
                    return score.value, holder .. " scores"
                end,
            },
            promote = {
                "unit:Unit",
                "mood:Mood",
                returns = "promoted:Unit",
                call = function(_, unit, mood)
                    return Unit { name = "Sir " .. unit.name, notes = unit.notes, mood = mood }
                end,
            },
            mirror = {
                { "points:f32[]", width = 2, writable = true },
                returns = { { "firsts:f32[]" } },
                call = function(_, points)
                    local firsts = {}
                    for i, point in ipairs(points) do
                        firsts[i], points[i] = point[1], { point[2], point[1] }
                    end
                    return firsts
                end,
            },
            find = {
                "of:type",
                returns = { "first:entity", "same:type" },
                read_only = true,
                call = function(_, of) return app.world:query(of):entities()[1], of end,
            },
            count = { "bytes:u8[]", returns = "count:u32", call = function(_, bytes) return #bytes end },
        },
    })
    local score = app:resource(Score)
    score:add()
    equal({ score:add(4, "Ada") }, { 5, "Ada scores" })
    equal(
        score:promote({ name = "Kay", notes = { "a" } }, "Angry"),
        Unit { name = "Sir Kay", notes = { "a" }, mood = 1 }
    )
    local points = { { 1, 2 }, { 3, 4 } }
    equal({ score:mirror(points), points, score:count "abc" }, { { 1, 3 }, { { 2, 1 }, { 4, 3 } }, 3 })
    equal({ score:find(Unit) }, { nil, Unit })
    local e = app.world:spawn(Unit)
    equal(score:find "Unit", e)
    app:define_resource(Score, {})
    fails(function() score:add() end, "no field or method add")
    app.world:validate()
end)

test("a method gets the inserted object, and its errors come out as they are", function()
    local app, object, thrown = wb.app { sample, standard_plugins = false }, { volume = 3 }, {}
    app:define_resource(Score, {
        methods = {
            volume = { returns = "volume:f32", call = function(self) return self.volume end },
            fail = { call = function() error(thrown) end },
            forget = { returns = "answer:i32", call = function() end },
        },
    })
    app:insert_resource(Score, object)
    equal(app:resource(Score):volume(), 3)
    assert(fails(function() app:resource(Score):fail() end) == thrown)
    fails(function() app:resource(Score):forget() end, "forget: answer", "returned nothing")
    fails(function() app:define_resource(Score, { methods = { idle = {} } }) end, "the call of idle")
end)

test("a list of rows tells a method how long they are", function()
    local app = wb.app {}
    local entity = app.world:spawn(wb.LocalTransform { position = { 1, 2, 3 } })
    local spatial = app:resource(wb.Spatial)
    spatial:add_index("all", wb.LocalTransform)
    equal({ spatial:radius_many("all", { { 0, 0, 0 }, { 1, 2, 3 } }, 1) }, { { entity }, { 0, 0, 1 } })
    fails(function() spatial:radius_many("all", { { 0, 0 }, { 1, 2 }, { 3, 4 } }, 1) end, "2 numbers in a row")
end)
