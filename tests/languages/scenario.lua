-- The scenario of README.md, in Lua.
local wb = require "worldbit"

local Mood = wb.enum("Mood", { Calm = 0, Angry = 1, Afraid = 5 }, { underlying = "u8" })
local Vec2 = wb.struct("Vec2", { "x:f32", "y:f32" })
local Body = wb.component("Body", { "position:Vec2", "velocity:Vec2" })
local Unit = wb.component("Unit", {
    "name:string",
    "mood:Mood",
    "leader:bool",
    "level:i32",
    "coins:i64",
    "rival:entity",
    "slots:i16[3]",
})
local Route = wb.component("Route", { "stops:Vec2[]", "notes:string[]" })
local Enemy, Scout = wb.tag "Enemy", wb.kind "Scout"
local Targets, Knows = wb.relation "Targets", wb.relation("Knows", { many = true })
local Tally = wb.resource("Tally", { "total:i64", "last:string" }, { scope = "world" })

local world = wb.world { Tally, Knows, Targets, Scout, Enemy, Route, Unit, Body, seed = 42 }

local function draw(bound)
    return world:random(0, 0xffffffff, 7) % bound
end

local function populate()
    world:register_cluster(1)
    world:register_cluster(2)
    local e, moods = {}, { [0] = Mood.Calm, Mood.Angry, Mood.Afraid }
    for i = 0, 199 do
        local x = draw(100)
        local y = draw(100)
        local unit = Unit("unité " .. i, moods[i % 3], i % 10 == 0, i, i * 1e12, e[i - 1], { i, -i, 7 })
        local place = { cluster = i % 3, kind = i % 5 == 0 and Scout or nil }
        e[i] = world:spawn_in(place, Body(Vec2(x, y), Vec2(i % 7 - 3, 0.5)), unit)
        if i % 2 == 1 then world:add(e[i], Enemy) end
        if i % 4 == 0 then world:set(e[i], Route({ { x, y }, { y, x } }, { "start", "道 " .. i })) end
        for _, relation in ipairs(i > 0 and { Targets, Knows, Knows } or {}) do
            world:link(e[i], relation, e[draw(i)])
        end
        if i % 8 == 7 then world:link(e[i], wb.ChildOf, e[i - 1]) end
    end
end

local function play_round()
    for _, body in world:query(wb.mut(Body)):each() do
        local position, velocity = body.position, body.velocity
        position.x, position.y = position.x + velocity.x * 0.25, position.y + velocity.y * 0.25
    end
    local all = world:query(Unit):entities()
    local function pick()
        return all[draw(#all) + 1]
    end

    local a = pick()
    local unit = world:mut(a, Unit)
    unit.level, unit.name, unit.mood = unit.level + 1, unit.name .. "+", Mood.Afraid

    local b = pick()
    world:add(b, Route)
    world:mut(b, Route).stops:insert(world:get(b, Body).position)

    local c = pick()
    if world:has(c, Enemy) then
        world:remove(c, Enemy)
    else
        world:add(c, Enemy)
    end

    local tally = world:resource(Tally)
    for _, enemy in world:query(Unit, wb.with(Enemy)):each() do
        tally.total = tally.total + enemy.level
    end
    tally.last = unit.name

    world:destroy(pick())
    world:spawn_in({ cluster = draw(3) }, Body, Unit { name = "recruit", rival = a })
end

local commands = {}

function commands.run(path)
    populate()
    for _ = 1, 20 do
        play_round()
    end
    world:save_file(path)
    print(world:hash())
end

function commands.load(path)
    world:load_file(path)
    print(world:hash())
    for _ = 1, 5 do
        play_round()
    end
    print(world:hash())
end

function commands.plugin(module)
    local app = wb.app { standard_plugins = false }
    app:load_plugin(module)
    local abacus = app:resource "Abacus"
    abacus:add(40)
    local scaled = abacus:scale(Vec2(1.5, -2))
    print(("add %d"):format(abacus:add(2)))
    print("greet " .. abacus:greet "wörld")
    print(("scale %.1f %.1f"):format(scaled.x, scaled.y))
    print(("sum %.1f"):format(abacus:sum { 1, 2, 3.5 }))
    print("squares " .. table.concat(abacus:squares(4), " "))
    print("divide failed: " .. select(2, pcall(abacus.divide, abacus, 1, 0)))
end

assert(#arg == 2 and commands[arg[1]], "usage: scenario.lua run FILE | load FILE | plugin MODULE")(arg[2])
