-- Types, entities and the two ways to loop over a query.
local wb = require "worldbit"

local Position = wb.component("Position", { "x:f32", "y:f32" })
local Velocity = wb.component("Velocity", { "x:f32", "y:f32" })
local Frozen = wb.tag "Frozen"

local world = wb.world { Position, Velocity, Frozen }
local ball = world:spawn(Position { x = 1 }, Velocity { x = 2, y = 4 })
world:spawn_many(1000, { Position, Velocity(1, 0), Frozen })

local dt = 0.5
local moving = world:query(wb.mut(Position), Velocity, wb.without(Frozen))

for _, p, v in moving:each() do
    p.x = p.x + v.x * dt
end

-- On LuaJIT these are FFI pointers into the world.
for count, p, v in moving:batches() do
    for i = 0, count - 1 do
        p[i].y = p[i].y + v[i].y * dt
    end
end

local p = assert(world:get(ball, Position))
print(("%d of %d moved; the ball is at %.1f, %.1f"):format(moving:count(), world:count(), p.x, p.y))

-- Output:
-- 1 of 1001 moved; the ball is at 2.0, 2.0
