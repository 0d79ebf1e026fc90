local wb = require "worldbit"
local sample = require "sample"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails
local Position, Health, Unit, Mood, Vec2 = sample.Position, sample.Health, sample.Unit, sample.Mood, sample.Vec2

test("a value is made by name or by position, and shows its defaults", function()
    equal(Position { x = 1, y = 2 }, Position(1, 2))
    equal(Position { 1, 2 }, Position(1, 2))
    equal(Position(1, 2) == Position(1, 3), false)
    equal(Position(1, 2) == sample.Velocity(1, 2), false)
    equal({ Health().points, Unit().name, Unit().home.x, Unit().slots }, { 100, "nobody", 0, { 0, 0, 0 } })
    equal(tostring(Health { points = 3 }), "Health { points = 3, max = 100 }")
    equal(wb.type_of(Health()), Health)
end)

test("a misspelt field is an error that names it and the line", function()
    fails(function() local _ = Position { z = 1 } end, "Position has no field z", "test_types.lua:")
    fails(function() local _ = Position(1, 2).z end, "Position has no field z")
    fails(function() Position(1, 2).z = 1 end, "Position has no field z")
    fails(function() local _ = Position(1, 2, 3) end, "only 2 fields")
    fails(function() local _ = Mood.Sleepy end, "Mood has no value Sleepy")
end)

test("one table can make two values", function()
    local world, given = wb.world { sample }, { x = 4 }
    local e = world:spawn(Position(given), sample.Velocity(given))
    equal({ world:get(e, Position).x, world:get(e, sample.Velocity).x, getmetatable(given) }, { 4, 4 })
end)

test("fields are laid out as C would", function()
    local info = wb.describe_type(wb.component("Mixed", { "a:u8", "b:f64", "c:i16[3]", "d:Vec2", "e:bool" }))
    local offsets = {}
    for i, field in ipairs(info.fields) do
        offsets[i] = field.offset
    end
    equal({ offsets, info.size, info.category }, { { 0, 8, 16, 24, 32 }, 40, "component" })
end)

test("every sort of field goes in and comes out", function()
    local world = wb.world { sample }
    local other = world:spawn()
    local unit = Unit {
        name = "Zoë\0!",
        mood = "angry",
        leader = true,
        home = { 1, 2 },
        slots = { -1, 0, 32767 },
        stops = { Vec2(3, 4), { x = 5 } },
        notes = { "a", "" },
        rival = other,
        coins = 2 ^ 53,
    }
    equal(
        world:get(world:spawn(unit), Unit),
        Unit {
            name = "Zoë\0!",
            mood = Mood.Angry,
            leader = true,
            home = Vec2(1, 2),
            slots = { -1, 0, 32767 },
            stops = { Vec2(3, 4), Vec2(5, 0) },
            notes = { "a", "" },
            rival = other,
            coins = 2 ^ 53,
        }
    )
    equal(world:get(world:spawn(Unit), Unit).name, "nobody")
    world:validate()
end)

test("64-bit integers keep every bit", function()
    local Wide = wb.component("Wide", { "signed:i64", "unsigned:u64" })
    local world = wb.world { Wide }
    local lowest, highest =
        load(jit and "return -0x7fffffffffffffffLL, 0xffffffffffffffffULL" or "return -0x7fffffffffffffff, -1")()
    local e = world:spawn(Wide(lowest, highest))
    equal({ world:get(e, Wide).signed, world:mut(e, Wide).unsigned }, { lowest, highest })
    for _, row in world:query(wb.mut(Wide)):each() do
        row.signed = row.signed + 1
    end
    equal(world:get(e, Wide).signed, lowest + 1)
end)

test("a value that does not fit is refused with its path, and nothing changes", function()
    local world = wb.world { sample }
    local e = world:spawn(Unit { name = "kept" })
    fails(
        function() world:set(e, Unit { name = "lost", slots = { 1, 2, 40000 } }) end,
        "Unit.slots[3]",
        "32767",
        "40000"
    )
    fails(function() world:set(e, Unit { stops = { {}, { x = "far" } } }) end, "Unit.stops[2].x: expected a number")
    fails(function() world:set(e, Unit { slots = { 1 } }) end, "expected 3 items, got 1")
    fails(function() world:set(e, Unit { mood = "Sleepy" }) end, "Mood has no value Sleepy")
    fails(function() world:set(e, Unit { leader = 1 }) end, "Unit.leader: expected true or false")
    fails(function() world:set(e, Unit { name = 5 }) end, "Unit.name: expected a string")
    fails(function() world:set(e, Unit { name = "\255" }) end, "UTF-8")
    fails(function() world:set(e, Unit { home = Position(1, 2) }) end, "expected Vec2, got Position")
    fails(function() world:set(e, Unit { stops = { x = 1 } }) end, "expected a list")
    fails(function() world:spawn(Position(), Health { points = 1.5 }) end, "Health.points", "1.5")
    fails(function() world:spawn { x = 1 } end, "without a type")
    fails(function() world:spawn(Position(), nil) end, "got nil")
    equal({ world:get(e, Unit).name, world:count() }, { "kept", 1 })
    world:validate()
end)

test("defaults reach nested structs, arrays and enums", function()
    local Inner = wb.struct("Inner", { "a:i32=7", "label:string='a b'" })
    local Outer = wb.component("Outer", {
        { "one", Inner },
        { "two", Inner, default = { a = 9 } },
        { "triple:u8[3]", default = { 1, 2, 3 } },
        "mood:Mood=Afraid",
        "on:bool=true",
    })
    local world = wb.world { Outer }
    local value = world:get(world:spawn(Outer), Outer)
    equal(
        { value.one.a, value.one.label, value.two.a, value.triple, value.mood, value.on },
        { 7, "a b", 9, { 1, 2, 3 }, 5, true }
    )
    equal(value, Outer())
end)

test("a faulty declaration says how to write it", function()
    fails(function() wb.component("Bad", { "x" }) end, 'write "x:f32"')
    fails(function() wb.component("Bad", { "x:float" }) end, "there is no type float")
    fails(function() wb.component("Bad", { "x:f32[a]" }) end, "cannot read the type")
    fails(function() wb.component("Bad", { x = "f32" }) end, "fields are ordered")
    fails(function() wb.component("Bad", { "x:u8=300" }) end, "the default of Bad.x", "255")
    fails(function() wb.component("Bad", { "x:f32" }, { traked = true }) end, "no option traked", "tracked")
    fails(function() wb.component({ "x:f32" }) end, "name first")
    fails(function() wb.enum("Bad", { "A" }, { underlying = "f32" }) end, "i8 to u64")
    fails(function() wb.world { wb.component("Bad", { "x:f32", "X:f32" }) } end, "same name")
    fails(function() wb.world { Position, nil, Health } end, "item 2")
    fails(function() wb.world(Position) end, "wb.world { Position }")
end)

test("types are found by name, whichever declaration is used", function()
    local world = wb.world { Position }
    local e = world:spawn(Position(1, 2))
    local Again = wb.component("Position", { "X:f32", "Y:f32" })
    world:register_all(Again)
    equal({ world:get(e, Again).X, world:get(e, "Position").y }, { 1, 2 })
    fails(function() world:register_all(wb.component("Position", { "x:f64" })) end, "Position")
    fails(function() world:get(e, Health) end, "Health", "WB_ERROR_TYPE")
    equal(world:find_type "Nothing", nil)
    require("worldbit.fields").declared.Position = Position
end)

test("a world can be set up step by step", function()
    local world = wb.create_world()
    equal(world:state(), "created")
    fails(function() world:spawn() end, "WB_ERROR_STATE")
    world:register_all(Position):initialize(100)
    fails(function() world:register_all(Health) end, "Health")
    equal(world:find_type "Position", Position)
    equal(world:types()[#world:types()], Position)
    world:close()
    world:close()
    equal(world:state(), "closed")
end)

test("a list component is its list", function()
    local world, Path = wb.world { sample }, sample.Path
    local e = world:spawn(Path { { 1, 2 }, Vec2(3, 4) })
    world:mut(e, Path):insert(Vec2(5, 6))
    local copy = world:get(e, Path)
    equal({ #copy, copy[3].x, wb.type_of(copy) }, { 3, 5, Path })
    equal(world:get(world:spawn(copy), Path), copy)
    equal(world:get(world:spawn(world:mut(e, Path)), Path), copy)
    for _, path in world:query(wb.mut(Path)):each() do
        path[1].x = 9
    end
    equal(world:get(e, Path)[1].x, 9)
end)
