-- Uses the generated module of ../oddity.c. Usage: use.lua MODULE
local wb = require "worldbit"
local oddity = require "oddity"

local Temper = wb.component("Temper", { { "mood", oddity.Mood } })
local app = wb.app { Temper, oddity } -- A type that is registered ahead of its plugin is the plugin's own.
app:load_plugin(arg[1])
local odd = app:resource(oddity.Oddity)
assert(odd["return"](odd, 1, 2, 3, 4, 5) == 12345)
local mood, text, endless, y = odd:defaults()
assert(mood == oddity.Mood.very_calm and text == 'a "b" \\ é' and endless and y == 4)
assert(odd:defaults "none" == oddity.Mood.None)
assert(odd:float(oddity.Crate { mood = "5" }) == 116.5)
assert(oddity.Crate({}).label == '"fragile"' and oddity.Crate({}).corners[2].y == 0.5)
assert(odd:unskew(oddity.SkewedOne { number = 77 }) == 77)
local path, moods = odd:trace(7)
assert(path[2] == oddity.Point(7, 2) and moods[2] == 5)
assert(odd:echo(oddity.Point(1, 2))[1].y == 2 and odd:echo(0.25)[1] == 0.25)
assert(odd:type "Crate" == oddity.Crate)
assert(odd:depth(wb.LocalTransform { position = { 0, 0, 2 } }) == 2)
assert(oddity.Secret == nil)
print "ok"
