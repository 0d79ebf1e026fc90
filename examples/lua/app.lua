-- An app with a plugin, systems, a resource with a method, and travel between levels.
local wb = require "worldbit"

local Coin = wb.component("Coin", { "worth:i32" })
local Score = wb.resource("Score", { "value:i32" })

local scoring = {
    name = "scoring",
    build = function(app)
        app:register_all(Coin, Score)
        app:define_resource(Score, {
            methods = {
                rank = {
                    "goal:i32=100",
                    returns = "rank:string",
                    call = function(score, goal)
                        return score.value >= goal and "champion" or "novice"
                    end,
                },
            },
        })
        local params = { wb.query(Coin), wb.res_mut(Score), wb.Commands }
        app:add_system(wb.FixedUpdate, "collect", params, function(coins, score, commands)
            for entity, coin in coins:each() do
                score.value = score.value + coin.worth
                commands:destroy(entity)
            end
        end)
    end,
}

local app = wb.app()
app:add_plugin(scoring)
app:add_level("vault", function(world, url)
    world:spawn_many(tonumber(url.options.coins, 10), { Coin(10) })
end)

for _, url in ipairs { "vault?coins=3", "vault?coins=8" } do
    app:travel(url)
    app:step()
    local score = app:resource(Score)
    print(("%s: %d points, %s"):format(url, score.value, score:rank()))
end
app:close()

-- Output:
-- vault?coins=3: 30 points, novice
-- vault?coins=8: 110 points, champion
