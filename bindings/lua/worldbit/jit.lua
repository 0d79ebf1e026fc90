-- Loops on LuaJIT: code that reads and writes columns through the FFI, so that whole loops compile.
local ffi = require "ffi"
local native = require "worldbit.native"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local plans = require "worldbit.plan"
local values = require "worldbit.values"

local C = native.abi

local loops = {}

-- wblua_position, of native/cursor.h.
local Position = ffi.typeof [[struct {
    const int64_t *version;
    int64_t version_seen, world, entity;
    char *const *columns;
    const uint16_t *rows;
    const int64_t *entities;
    const uint8_t *const *present;
    int32_t index, count, row;
} *]]

local SCALARS = {
    [C.WB_BOOL] = { "bool" },
    [C.WB_I8] = { "int8_t", -2 ^ 7, 2 ^ 7 - 1 },
    [C.WB_U8] = { "uint8_t", 0, 2 ^ 8 - 1 },
    [C.WB_I16] = { "int16_t", -2 ^ 15, 2 ^ 15 - 1 },
    [C.WB_U16] = { "uint16_t", 0, 2 ^ 16 - 1 },
    [C.WB_I32] = { "int32_t", -2 ^ 31, 2 ^ 31 - 1 },
    [C.WB_U32] = { "uint32_t", 0, 2 ^ 32 - 1 },
    [C.WB_I64] = { "int64_t", -2 ^ 53, 2 ^ 53 },
    [C.WB_U64] = { "uint64_t", 0, 2 ^ 53 },
    [C.WB_F32] = { "float" },
    [C.WB_F64] = { "double" },
    [C.WB_ENTITY] = { "int64_t", 0, 2 ^ 53 },
}

local shared = { cast = ffi.cast, Position = Position, pointers = {} }
shared.world_state = ffi.cast("uint32_t (*)(int64_t)", native.world_state)
for scalar, known in pairs(SCALARS) do
    shared.pointers[scalar] = ffi.typeof(known[1] .. " *")
end

function native.face.box_integer(address, signed)
    return ffi.cast(shared.pointers[signed and C.WB_I64 or C.WB_U64], address)[0]
end

function native.face.is_boxed_integer(value)
    return ffi.istype("int64_t", value) or ffi.istype("uint64_t", value)
end

local PRELUDE = [[
local native, new_row, columns, shared, ctypes = ...
local advance, cell, row_get, row_set = native.advance, native.cell, native.row_get, native.row_set
local cast, Position, world_state = shared.cast, shared.Position, shared.world_state
local type, tonumber, floor = type, tonumber, math.floor
local function is_fresh(at) return world_state(at.world) ~= 0 and at.version[0] == at.version_seen end
]]

local EACH = PRELUDE
    .. [[
$pointers
return function(cursor)
    local at = cast(Position, cursor)
    $declarations
    return function()
        local index, entity = at.index + 1, nil
        if index < at.count and is_fresh(at) then
            local id, rows = at.entities[index], at.rows
            at.index, at.entity, at.row = index, id, rows == nil and index or rows[index]
            entity = tonumber(id)
        else
            entity = advance(cursor)
            if not entity then return nil end
        end
        return entity $yielded
    end
end
]]

local ROW = [[
local $name = new_row(cursor, columns[$position], function(_, key)
    if is_fresh(at) then
        local base = at.columns[$index] + at.row * $size
        $reads
    end
    return (row_get(cursor, $index, key))
end, function(_, key, value)
    if is_fresh(at) then
        local base = at.columns[$index] + at.row * $size
        $writes
    end
    row_set(cursor, $index, key, value)
end)
]]

-- What the fast path cannot do exactly falls through to the C half, which also words the errors.
local function access_code(number)
    local known, key = SCALARS[number.scalar], ("key == %q"):format(number.name)
    local place = ("cast(pointer%d, base + %d)[0]"):format(number.scalar, number.offset)
    local read, fits = ("if %s then return %s end"):format(key, place), 'type(value) == "number"'
    if number.scalar == C.WB_BOOL then
        read = ("if %s then return cast(pointer%d, base + %d)[0] ~= 0 end"):format(key, C.WB_U8, number.offset)
        fits = 'type(value) == "boolean"'
    elseif known[2] then
        fits = ("%s and value >= %.0f and value <= %.0f and floor(value) == value"):format(fits, known[2], known[3])
        read = ("if %s then local n = tonumber(%s); if n > -2^53 and n < 2^53 then return n end end"):format(key, place)
    end
    return read, ("if %s and %s then %s = value; return end"):format(key, fits, place)
end

local function declare(column, name)
    local reads, writes = {}, {}
    for i, number in ipairs(column.numbers) do
        reads[i], writes[i] = access_code(number)
    end
    return (
        ROW:gsub("%$(%w+)", {
            name = name,
            position = column.index + 1,
            index = column.index,
            size = column.layout.size,
            reads = table.concat(reads, "\n"),
            writes = column.writable and table.concat(writes, "\n") or "",
        })
    )
end

---@param plan table
---@return fun(cursor: userdata): function iterator
function loops.each(plan)
    local pointers = {}
    for scalar = C.WB_BOOL, C.WB_ENTITY do
        pointers[scalar] = ("local pointer%d = shared.pointers[%d]"):format(scalar, scalar)
    end
    local declarations, yielded = plans.rows_code(plan, declare)
    local pieces = { pointers = table.concat(pointers, "\n"), declarations = declarations, yielded = yielded }
    return plans.compile(EACH, pieces)(native, plans.row, plan.columns, shared)
end

-- LuaJIT never frees a C type, so equal structs share one.
local structs = {}

-- Strings and lists are left as padding: their tokens are not for FFI code to touch.
local function struct_of(catalog, layout, meta)
    local ordered = {}
    for i, field in ipairs(layout.fields) do
        if not field.list and values.about(field.type).scalar ~= C.WB_STRING then
            ordered[#ordered + 1] = { name = meta[i], field = field }
        end
    end
    table.sort(ordered, function(a, b)
        return a.field.offset < b.field.offset
    end)
    local members, parameters, key, at = {}, {}, {}, 0
    local function pad(offset)
        if offset > at then members[#members + 1] = ("uint8_t __padding%d[%d];"):format(at, offset - at) end
    end
    for i, item in ipairs(ordered) do
        local field, id = item.field, catalog.ids[tostring(item.field.type)]
        local inner = catalog:layout(id)
        local ctype = inner.scalar and ffi.typeof(SCALARS[inner.scalar][1])
            or struct_of(catalog, inner, catalog.metatables[catalog:describe(id)])
        pad(field.offset)
        members[#members + 1] = field.count > 0 and ("$ $[%d];"):format(field.count) or "$ $;"
        parameters[2 * i - 1], parameters[2 * i], key[i] = ctype, item.name, tostring(ctype) .. item.name
        at = field.offset + inner.size * math.max(field.count, 1)
    end
    pad(layout.size)
    local declaration = "struct __attribute__((packed)) { " .. table.concat(members, " ") .. " }"
    key = declaration .. table.concat(key, " ")
    structs[key] = structs[key] or ffi.typeof(declaration, unpack(parameters))
    return structs[key]
end

local function pointer_to(plan, column)
    local layout = column.layout
    if layout.category == C.WB_CATEGORY_RELATION and not options.has(layout.flags, C.WB_TYPE_MANY_TARGETS) then
        return ffi.typeof "const int64_t *"
    end
    if layout.category == C.WB_CATEGORY_TAG then return false end
    if not column.has_fields then fail("TYPE", "%s is a list, which batches cannot show: use each()", layout.name) end
    return ffi.typeof(column.writable and "$ *" or "const $ *", struct_of(plan.catalog, layout, column.meta))
end

-- A batch of the library's is handed out as its runs: adjacent rows that have the same optional values.
local BATCHES = PRELUDE
    .. [[
local function find(cursor, index, ctype)
    if not ctype then return cell(cursor, index) end
    local address = native.cell_address(cursor, index)
    return address and cast(ctype, address)
end
return function(cursor, with_ids)
    local at = cast(Position, cursor)
    return function()
        local first = at.index + 1
        if not (first < at.count and is_fresh(at)) then
            if not advance(cursor) then return nil end
            first = at.index
            if not is_fresh(at) then return 1 $found, with_ids and at.entities + first or nil end
        end
        local rows, row, last = at.rows, first, at.count - 1
        if rows ~= nil or $has_optional then
            local limit = last
            last, row = first, rows ~= nil and rows[first] or first
            while last < limit and (rows == nil or rows[last + 1] == rows[last] + 1) $same_presence do
                last = last + 1
            end
        end
        at.index = last
        return last - first + 1 $columns, with_ids and at.entities + first or nil
    end
end
]]

---@param plan table
---@return fun(cursor: userdata, with_ids: boolean?): function iterator
function loops.batches(plan)
    local ctypes, found, columns, same = {}, {}, {}, {}
    for i, column in ipairs(plan.columns) do
        ctypes[i] = pointer_to(plan, column)
        found[i] = (", (find(cursor, %d, ctypes[%d]))"):format(i - 1, i)
        local code = ctypes[i] and ("cast(ctypes[%d], at.columns[%d]) + row"):format(i, i - 1) or "true"
        if column.optional then
            code = ("at.present[%d][first] ~= 0 and %s or nil"):format(i - 1, code)
            same[#same + 1] = (" and at.present[%d][last + 1] == at.present[%d][first]"):format(i - 1, i - 1)
        end
        columns[i] = ", " .. code
    end
    return plans.compile(BATCHES, {
        found = table.concat(found),
        columns = table.concat(columns),
        same_presence = table.concat(same),
        has_optional = tostring(plan.has_optional),
    })(native, plans.row, plan.columns, shared, ctypes)
end

return loops
