-- Fields as users write them, and the layout and default value that follow from them.
local native = require "worldbit.native"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local values = require "worldbit.values"

local C, about_of = native.abi, values.about

local fields = {}

---The most recent declaration of each name, by which a field's text finds its type.
---@type table<string, worldbit.Type>
fields.declared = {}

---@type table<string|integer, worldbit.Type> by name and by id
fields.scalars = {}
for name, size in ("bool1 i81 u81 i162 u162 i324 u324 i648 u648 f324 f648 entity8 string8"):gmatch "(%w+)(%d)" do
    local id = C["WB_" .. name:upper()]
    size = tonumber(size)
    local about = { name = name, category = C.WB_CATEGORY_SCALAR, scalar = id, size = size, align = size, fields = {} }
    fields.scalars[name] = values.new_type(about)
    fields.scalars[id] = fields.scalars[name]
end

---A field: `"x:f32"`, `"points:f32=100"`, `"slots:i16[3]"`, `"stops:Vec2[]"`; or a table that starts with such a text,
---or with a name and a type.
---@alias worldbit.Field string|worldbit.FieldTable

---@class worldbit.FieldTable
---@field [1] string
---@field [2]? worldbit.TypeName
---@field default? any
---@field was? string|string[] names under which snapshots may hold the field
---@field list? boolean
---@field count? integer the length of a fixed array

local function parse_default(text, about)
    if about.scalar == C.WB_STRING then return text:match '^"(.*)"$' or text:match "^'(.*)'$" or text end
    if text == "true" or text == "false" then return text == "true" end
    return tonumber(text) or text
end

-- Reads "type[4][]" and a default.
local function parse_type(field, text, owner)
    local name, suffix, rest = text:match "^%s*([^%s%[=]+)%s*([%[%]%d]*)%s*(.-)%s*$"
    local count, list = (suffix or ""):match "%[(%d+)%]", (suffix or ""):find "%[%]" ~= nil
    local wanted = (list and "[]" or "") .. (count and "[" .. count .. "]" or "")
    if not name or suffix ~= wanted or tonumber(count) == 0 or rest:find "^[^=]" then
        fail("DESCRIPTOR", "%s.%s: cannot read the type '%s': write f32, f32[3] or f32[]", owner, field.name, text)
    end
    field.type = fields.scalars[name]
        or fields.declared[name]
        or fields.declared["wb." .. name]
        or fail(
            "TYPE",
            "%s.%s: there is no type %s: use bool, i8 to u64, f32, f64, entity, string, or declare it first",
            owner,
            field.name,
            name
        )
    field.count, field.list = tonumber(count) or field.count, list or field.list
    if rest ~= "" then field.default = parse_default(rest:match "^=%s*(.*)$", about_of(field.type)) end
end

local check_field = options.checker("a field", "default was list count")

---@param given worldbit.Field
---@param owner string
---@param check? fun(given: table): table for more options than a field has
---@return table
function fields.parse(given, owner, check)
    if type(given) == "string" then given = { given } end
    if type(given) ~= "table" or type(given[1]) ~= "string" then
        fail("DESCRIPTOR", '%s: write a field as "x:f32" or { "position", Vec2 }', owner)
    end
    given = (check or check_field)(given)
    local name, written = given[1], given[2]
    if written == nil then
        name, written = name:match "^%s*([^:]-)%s*:(.*)$"
    end
    if not name then fail("DESCRIPTOR", '%s.%s has no type: write "%s:f32"', owner, given[1], given[1]) end
    local field = { name = name, count = given.count or 0, list = given.list or false, default = given.default }
    field.former = type(given.was) == "string" and { given.was } or given.was
    if type(field.count) ~= "number" or field.count < 0 or field.count % 1 ~= 0 then
        fail("DESCRIPTOR", "%s.%s: count must be a whole number", owner, name)
    end
    if type(written) == "string" then
        parse_type(field, written, owner)
    else
        field.type = about_of(written) and written or fail("TYPE", "%s.%s: expected a type", owner, name)
    end
    return field
end

local write_default

local function write_items(bytes, offset, field, items, path)
    if type(items) ~= "table" or #items ~= field.count then
        fail("DESCRIPTOR", "the default of %s must be a list of %d items", path, field.count)
    end
    for i, item in ipairs(items) do
        write_default(bytes, offset + (i - 1) * about_of(field.type).size, field.type, item, path)
    end
end

local function write_field(bytes, offset, field, value, path)
    if field.list then
        if type(value) == "table" and next(value) == nil then return end
        fail("DESCRIPTOR", "%s is a list, which always starts empty", path)
    end
    if field.count > 0 then return write_items(bytes, offset, field, value, path) end
    write_default(bytes, offset, field.type, value, path)
end

function write_default(bytes, offset, of, value, path)
    local about = about_of(of)
    if about.scalar == C.WB_STRING then fail("DESCRIPTOR", "%s: give a string its default in its own struct", path) end
    if about.scalar then
        if about.enumerators and type(value) == "string" then value = of[value] end
        local done, failure = pcall(native.poke, bytes, about.scalar, value, offset)
        return done or fail("DESCRIPTOR", "the default of %s: %s", path, failure:match "(expected .*) %[" or failure)
    end
    if type(value) ~= "table" then fail("DESCRIPTOR", "the default of %s must be a table", path) end
    value = getmetatable(value) and value or of(value)
    for _, field in ipairs(about.fields) do
        local item = rawget(value, field.name)
        if item ~= nil then write_field(bytes, offset + field.offset, field, item, path .. "." .. field.name) end
    end
end

local function element_size(field)
    return field.list and 8 or about_of(field.type).size
end

---The alignment that C would give a struct of these fields.
function fields.alignment(list)
    local align = 1
    for _, field in ipairs(list) do
        align = math.max(align, field.list and 8 or about_of(field.type).align)
    end
    return align
end

local function round_up(size, align)
    return size + -size % align
end

---The bytes of a default value. Strings' defaults become their fields' `text`.
---@return string
function fields.default_bytes(list, size, owner)
    local bytes = native.buffer(size)
    for _, field in ipairs(list) do
        local about, path = about_of(field.type), owner .. "." .. field.name
        for i = 0, not field.list and about.default and math.max(field.count, 1) - 1 or -1 do
            native.copy(bytes, about.default, about.size, field.offset + i * about.size)
        end
        if field.default ~= nil and about.scalar == C.WB_STRING and not field.list then
            field.text = type(field.default) == "string" and field.default
                or fail("DESCRIPTOR", "the default of %s must be a string", path)
        elseif field.default ~= nil then
            write_field(bytes, field.offset, field, field.default, path)
        end
    end
    return native.text(bytes, size)
end

---Gives a type its fields, laid out as C would, so that a C struct with the same fields is the same type.
---@param about table
---@param given worldbit.Field[]
function fields.lay_out(about, given)
    local size = 0
    for i, one in ipairs(given) do
        local field = fields.parse(one, about.name)
        field.offset = round_up(size, fields.alignment { field })
        size = field.offset + element_size(field) * math.max(field.count, 1)
        about.fields[i] = field
    end
    if size > C.WB_MAX_TYPE_SIZE then fail("DESCRIPTOR", "%s is over WB_MAX_TYPE_SIZE: use a list", about.name) end
    about.align = fields.alignment(about.fields)
    about.size = round_up(size, about.align)
    about.default = fields.default_bytes(about.fields, about.size, about.name)
end

return fields
