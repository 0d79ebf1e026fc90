-- The types that the tests share.
local wb = require "worldbit"

local sample = {}

sample.Position = wb.component("Position", { "x:f32", "y:f32" })
sample.Velocity = wb.component("Velocity", { "x:f32", "y:f32" })
sample.Health = wb.component("Health", { "points:i32=100", "max:i32=100" }, { tracked = true })
sample.Enemy = wb.tag "Enemy"
sample.Scout = wb.kind "Scout"
sample.Mood = wb.enum("Mood", { Calm = 0, Angry = 1, Afraid = 5 }, { underlying = "u8" })
sample.Vec2 = wb.struct("Vec2", { "x:f32", "y:f32" })
sample.Unit = wb.component("Unit", {
    "name:string=nobody",
    "mood:Mood",
    "leader:bool",
    "home:Vec2",
    "slots:i16[3]",
    "stops:Vec2[]",
    "notes:string[]",
    "rival:entity",
    "coins:i64",
})
sample.Path = wb.list_component("Path", sample.Vec2)
sample.Targets = wb.relation "Targets"
sample.Knows = wb.relation("Knows", { many = true })
sample.Damaged = wb.event("Damaged", { "amount:f32", "cause:string" })
sample.Score = wb.resource("Score", { "value:i32", "holder:string" })
sample.Weather = wb.resource("Weather", { "rain:f32" }, { scope = "world" })

return sample
