-- What the Lua samples of particles.md take for granted: an app, and baked effects.
local wb = require "worldbit"
local app = wb.app {}
app:resource(wb.Particles):bake("examples/effects", "baked")
