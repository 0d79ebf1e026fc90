-- Loops on Lua 5.4. A row's numbers stand in plain tables while nothing else uses the library; see native/rows.c.
local native = require "worldbit.native"
local plans = require "worldbit.plan"

local rows = {}

local EACH = [[
local native, new_row, columns = ...
local stepper, attach, write_back, cell = native.stepper, native.attach, native.write_back, native.cell
local rawget, rawset = rawget, rawset
return function(cursor)
    local step, attached = stepper(cursor), false
    $declarations
    local function detach()
        attached = false
        local _ $written_locals = nil $raw_written
        $clear
        write_back(cursor $written_locals)
    end
    local function resume()
        local entity $locals = attach(cursor, detach)
        if not entity then return nil end
        $raw_fill
        attached = true
        return entity $yielded
    end
    return function()
        if attached then
            local entity $locals = step($written)
            if entity then
                $fill
                return entity $yielded
            end
        end
        return resume()
    end
end
]]

local WRITABLE_ROW = "local $name = new_row(cursor, columns[$position])"

-- A read-only row is an empty table in front of its numbers, so that a write reaches its metatable and is refused.
local READ_ONLY_ROW = [[
local numbers$position = new_row(cursor, columns[$position])
local $name = new_row(cursor, columns[$position], numbers$position)
]]

local function declare(column, name)
    local code = column.writable and WRITABLE_ROW or READ_ONLY_ROW
    return (code:gsub("%$(%w+)", { name = name, position = column.index + 1 }))
end

local function joined(numbers, format, separator)
    local parts = {}
    for i, number in ipairs(numbers) do
        local holder = number.column.writable and "row" or "numbers"
        parts[i] = format:gsub(
            "%u+",
            { TABLE = holder .. number.column.index + 1, KEY = ("%q"):format(number.name), LOCAL = "n" .. i }
        )
    end
    return table.concat(parts, separator)
end

local function numbers_of(plan, writable, list)
    for _, column in ipairs(plan.columns) do
        if column.writable == writable then table.move(column.numbers, 1, #column.numbers, #list + 1, list) end
    end
    return list
end

---@param plan table
---@return fun(cursor: userdata): function iterator
function rows.each(plan)
    local written = numbers_of(plan, true, {})
    local all = numbers_of(plan, false, numbers_of(plan, true, {}))
    for i, number in ipairs(all) do
        table.move({ number.column.index, number.offset, number.scalar }, 1, 3, 3 * i - 2, plan.slots)
    end
    local declarations, yielded = plans.rows_code(plan, declare)
    return plans.compile(EACH, {
        declarations = declarations,
        yielded = yielded,
        locals = joined(all, ", LOCAL"),
        written = joined(written, "TABLE[KEY]", ", "),
        written_locals = joined(written, ", LOCAL"),
        raw_written = joined(written, ", rawget(TABLE, KEY)"),
        fill = joined(all, "TABLE[KEY] = LOCAL", "; "),
        raw_fill = joined(all, "rawset(TABLE, KEY, LOCAL)", "; "),
        clear = joined(all, "rawset(TABLE, KEY, nil)", "; "),
    })(native, plans.row, plan.columns)
end

---Without an FFI, a batch is one row.
---@param plan table
---@return fun(cursor: userdata, with_ids: boolean?): function iterator
function rows.batches(plan)
    local each, count = rows.each(plan), #plan.columns
    local function batch(holders, entity, ...)
        if not entity then return nil end
        local yielded = { ... }
        for i, column in ipairs(plan.columns) do
            if yielded[i] ~= nil and column.layout.size > 0 then
                holders[i][0], yielded[i] = yielded[i], holders[i]
            end
        end
        if holders.entities then
            holders.entities[0], yielded[count + 1] = entity, holders.entities
        end
        return 1, table.unpack(yielded, 1, count + 1)
    end
    return function(cursor, with_ids)
        local next_row, holders = each(cursor), { entities = with_ids and {} }
        for i = 1, count do
            holders[i] = {}
        end
        return function()
            return batch(holders, next_row())
        end
    end
end

return rows
