-- The script that host.c runs. Edit the speed while the host is running.
local wb = require "worldbit"
local app = ...

local SPEED = 10

app:add_system(wb.Update, "fly", { wb.query(wb.mut "Ship"), wb.res(wb.Time) }, function(ships, time)
    for _, ship in ships:each() do
        ship.x = ship.x + SPEED * time.delta
    end
end)
