-- Observers, events, relations, and fields that hold strings and lists.
local wb = require "worldbit"

local Unit = wb.component("Unit", { "name:string", "health:i32=10", "scars:string[]" })
local Damaged = wb.event("Damaged", { "amount:i32", "cause:string" })

local world = wb.world { Unit, Damaged }

world:observe(Damaged, wb.mut(Unit), function(notice, unit)
    unit.health = unit.health - notice.value.amount
    unit.scars:insert(notice.value.cause)
    if unit.health <= 0 then world:destroy(notice.entity) end
end)
world:observe(wb.OnRemove, Unit, function(notice)
    print(("%s is gone, with %d scars"):format(notice.value.name, #notice.value.scars))
end)

local knight, horse = world:spawn(Unit { name = "the knight" }), world:spawn(Unit { name = "the horse" })
world:link(horse, wb.ChildOf, knight)
world:trigger(knight, Damaged(4, "arrow"))
world:trigger(knight, Damaged(6, "lance"))

-- Output:
-- the knight is gone, with 2 scars
-- the horse is gone, with 0 scars
