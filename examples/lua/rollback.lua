-- A world is a value: it is rolled back, replicated by a delta, and saved.
local wb = require "worldbit"

local Dice = wb.component("Dice", { "total:i32" })
local world = wb.world { Dice, seed = 7 }
world:spawn_many(100, { Dice })

local function play(frames)
    for _ = 1, frames do
        for _, dice in world:query(wb.mut(Dice)):each() do
            dice.total = dice.total + world:random(6)
        end
    end
    return world:hash()
end

local replica, start = world:clone(), world:checkpoint()
local first = play(10)
world:restore(start)
print("the replay agrees:", play(10) == first)

replica:apply(world:diff(start))
print("the replica agrees:", replica:hash() == first)

local loaded = wb.world { Dice }
loaded:load(world:save { compress = true })
print("the loaded world agrees:", loaded:hash() == first)

-- Output:
-- the replay agrees: true
-- the replica agrees: true
-- the loaded world agrees: true
