-- A loop's plan: what each of a query's columns holds in a world, and the compiled code that iterates over them.
local native = require "worldbit.native"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C = native.abi

local plans = {}

-- Generated code keeps each of these in a local, and a Lua function has at most 200.
local MAX_NUMBERS, MAX_COLUMNS = 48, 24

local function numbers_of(column, layout, meta, room)
    local numbers = {}
    for i, field in ipairs(layout.fields) do
        local scalar = values.about(field.type).scalar
        if scalar and scalar ~= C.WB_STRING and not field.list and field.count == 0 and #numbers < room then
            numbers[#numbers + 1] = { name = meta[i], offset = field.offset, scalar = scalar, column = column }
        end
    end
    return numbers
end

---@param world worldbit.World
---@param terms table[] the members of the read and write terms
---@return table plan `columns`, and `specs` as native.open takes them
function plans.new(world, terms)
    local catalog, room = world._catalog, MAX_NUMBERS
    local plan = { columns = {}, specs = {}, slots = {}, catalog = catalog }
    for i, term in ipairs(terms) do
        local desc, layout = catalog:describe(term.type), catalog:layout(term.type)
        local column = { index = i - 1, layout = layout, meta = catalog.metatables[desc], numbers = {} }
        column.writable = term.op == C.WB_TERM_WRITE
        column.optional = options.has(term.flags, C.WB_TERM_OPTIONAL)
        column.has_fields = layout.category == C.WB_CATEGORY_COMPONENT
        if column.has_fields and not column.optional and i <= MAX_COLUMNS then
            column.numbers = numbers_of(column, layout, column.meta, room)
            room = room - #column.numbers
        end
        plan.columns[i], plan.has_optional = column, plan.has_optional or column.optional
        for j, item in ipairs { term.type, term.flags, column.writable and 1 or 0, desc } do
            plan.specs[4 * (i - 1) + j] = item
        end
    end
    return plan
end

local function show(row)
    return native.face.show(native.read(row))
end

local function iterate(row)
    return pairs(native.read(row))
end

---Makes the table that stands for a column's value in the current row.
---@param cursor userdata
---@param column table
---@param index? table|function by default, each field is looked up in the world
---@param newindex? function
---@return table
function plans.row(cursor, column, index, newindex)
    local place = column.index
    return setmetatable({}, {
        [values.TYPE] = column.meta[values.TYPE],
        [values.CURSOR] = cursor,
        [values.COLUMN] = place,
        __index = index or function(_, key)
            return (native.row_get(cursor, place, key))
        end,
        __newindex = newindex or function(_, key, value)
            native.row_set(cursor, place, key, value)
        end,
        __tostring = show,
        __pairs = iterate,
    })
end

---The code that makes each column's row, and the code of what a step yields after the entity.
---@param plan table
---@param declare fun(column: table, name: string): string code that declares the row of a column with numbers
---@return string declarations
---@return string yielded
function plans.rows_code(plan, declare)
    local declarations, yielded = { "local others = {}" }, {}
    for i, column in ipairs(plan.columns) do
        local name = #column.numbers > 0 and "row" .. i or ("others[%d]"):format(i)
        if #column.numbers > 0 then
            declarations[#declarations + 1] = declare(column, name)
        elseif column.has_fields then
            declarations[#declarations + 1] = ("%s = new_row(cursor, columns[%d])"):format(name, i)
        end
        if column.optional or not column.has_fields and column.layout.category ~= C.WB_CATEGORY_TAG then
            name = ("(cell(cursor, %d, %s))"):format(column.index, name)
        elseif not column.has_fields then
            name = "true"
        end
        yielded[i] = ", " .. name
    end
    return table.concat(declarations, "\n"), table.concat(yielded)
end

local compiled = {}

---Compiles a template whose `$names` stand for pieces of code. Equal code is compiled once.
---@param template string
---@param pieces table<string, string>
---@return function
function plans.compile(template, pieces)
    local code = template:gsub("%$([%w_]+)", pieces)
    compiled[code] = compiled[code] or assert(load(code, "=worldbit", "t"))
    return compiled[code]
end

return plans
