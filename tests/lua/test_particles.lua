local wb = require "worldbit"
local suite = require "suite"
local test, equal, fails = suite.test, suite.equal, suite.fails

local here = debug.getinfo(1, "S").source:match "^@(.*)[/\\]" or "."
local portal = here .. "/../core/particles/golden/portal.wbefk"

test("an effect plays with the app, and its mesh is read", function()
    local app = wb.app {}
    local particles = app:resource "Particles"
    local system = particles:play(portal, 1)
    app:step(60)
    equal({ particles:describe(system).count, #particles:positions(system) }, { 124, 124 })
    local vertices, indices, batch_count = particles:draw()
    local batch, texture = particles:batch(batch_count - 1)
    equal({ batch.first_index + batch.index_count, texture }, { #indices, "glow.png" })
    equal(indices[#indices], #vertices - 1)
    particles:destroy(system)
    fails(function() particles:stop(system) end, "particle system")
end)
