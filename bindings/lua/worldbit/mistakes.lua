-- Refusing arguments that Lua would let pass, and that show the caller meant something else.
--
-- A function with a last parameter `surplus` hands it to one of these, with the right form as advice. The spare results
-- of `next`, `gsub`, `assert` or `require` land there too, so each refuses only what looks meant for the call.
local fail = require("worldbit.errors").fail
local values = require "worldbit.values"

local mistakes = {}

local function refuse(advice)
    fail("ARGUMENT", "too many arguments: %s", advice)
end

-- Only a provisional id has no generation.
local function is_id(value)
    return type(value) == "number" and value >= 2 ^ 32 and value < 2 ^ 53 and value % 1 == 0
end

---True for a type or its name, which stands for the default value.
function mistakes.is_bare(value)
    return type(value) == "string" or values.about(value) ~= nil
end

-- Not the message of an `assert`, or the path from a `require`.
local function is_name(value)
    return type(value) == "string" and value:find "^[%a_][%w_.]*$" and not value:find "%.lua$"
end

local function is_typed(value)
    return is_name(value) or type(value) == "table" or type(value) == "userdata"
end

---Refuses anything, where a call takes nothing more and nothing is likely to be spare.
function mistakes.any(surplus, advice)
    if surplus ~= nil then refuse(advice) end
end

---Refuses a value of that Lua type.
function mistakes.another(sort, surplus, advice)
    if type(surplus) == sort then refuse(advice) end
end

---Refuses a second name.
function mistakes.name(surplus, advice)
    if is_name(surplus) then refuse(advice) end
end

---Refuses a second entity, which may be a provisional id up to `newest`.
function mistakes.entity(surplus, advice, newest)
    local is_provisional = newest and type(surplus) == "number" and surplus >= 1 and surplus <= newest
    if is_id(surplus) or is_provisional then refuse(advice) end
end

---Refuses a second type or a value, and an entity, which would be a link's target.
function mistakes.type(surplus, advice)
    if is_typed(surplus) or is_id(surplus) then refuse(advice) end
end

---Refuses whatever follows a bare type, which would write the default, and a second value. `form` has a %s for the
---value.
function mistakes.value(given, surplus, form)
    if surplus == nil then return end
    if mistakes.is_bare(given) then
        refuse(("a value knows its type, so write " .. form):format(tostring(given) .. " { ... }"))
    elseif is_typed(surplus) then
        refuse(("give one value to each call, as in " .. form):format "value")
    end
end

---The target among a call's last arguments, or nil if it was left out. No entity in its place is refused, since leaving
---it out means every target.
function mistakes.target(call, newest, ...)
    local target, surplus = ...
    if select("#", ...) > 0 and (target == nil or target == false or target == 0) then
        fail("ARGUMENT", "the target of %s is %s: give an entity, or leave it out to mean all", call, tostring(target))
    end
    if surplus ~= nil then mistakes.entity(surplus, call .. " takes one target: repeat it for each", newest) end
    return target
end

return mistakes
