-- The signatures of reflected methods: read from a resource's definition, or written as one.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local fields = require "worldbit.fields"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C, about_of = native.abi, values.about

local signatures = {}

local FLAGS = {
    result = C.WB_ARG_RESULT,
    buffer = C.WB_ARG_BUFFER,
    writable = C.WB_ARG_WRITABLE,
    optional = C.WB_ARG_OPTIONAL,
    is_type = C.WB_ARG_TYPE,
    is_overrides = C.WB_ARG_OVERRIDES,
    is_object = C.WB_ARG_OBJECT,
}

---@class worldbit.ParamInfo
---@field name string
---@field doc string
---@field type? worldbit.Type nil for a buffer whose caller chooses
---@field width integer a buffer's items come in rows of this many
---@field buffer boolean
---@field writable boolean
---@field optional boolean
---@field is_type boolean the argument is a type
---@field is_overrides boolean the argument is a list of components
---@field is_object boolean the result is any Lua value
---@field signature? worldbit.MethodInfo the argument is such a function

---@class worldbit.MethodInfo
---@field name string
---@field doc string
---@field read_only boolean
---@field params worldbit.ParamInfo[]
---@field results worldbit.ParamInfo[]

---@param world worldbit.World
---@param method userdata the proxy of a wb_method_desc
---@return worldbit.MethodInfo
function signatures.read(world, method)
    local signature = { name = method.name, doc = method.doc, params = {}, results = {} }
    signature.read_only = options.has(method.flags, C.WB_METHOD_READ_ONLY)
    for _, desc in abi.items("wb_method_param_desc", method.params, method.param_count) do
        local one = { name = desc.name, doc = desc.doc, id = desc.type, width = desc.width }
        one.type = one.id ~= 0 and world._catalog:type(one.id) or nil
        for name, flag in pairs(FLAGS) do
            one[name] = options.has(desc.flags, flag)
        end
        if options.has(desc.flags, C.WB_ARG_FUNCTION) then
            one.signature = signatures.read(world, C.view("wb_method_desc", desc.signature))
            one.signature.name = one.name
        end
        table.insert(one.result and signature.results or signature.params, one)
    end
    return signature
end

local check_param = options.checker("a parameter", "default list optional writable width doc")

-- A parameter is written as a field is: a list is a buffer, a default makes it optional, and "name:type" is a type.
local function parse(world, given, label, is_result)
    given = type(given) == "string" and { given } or given
    local type_name = type(given) == "table" and type(given[1]) == "string" and given[1]:match "^(.-)%s*:%s*type$"
    local field = fields.parse(type_name and { type_name, "u32" } or given, label, check_param)
    if field.count > 0 then
        fail("DESCRIPTOR", "%s.%s cannot be a fixed array: make it a list, with []", label, field.name)
    end
    world:register_all(field.type)
    local one = { name = field.name, doc = given.doc, width = given.width or 1, type = field.type, result = is_result }
    one.id, one.buffer, one.writable, one.is_type =
        world._catalog.ids[field.type], field.list, given.writable, type_name
    one.optional = given.optional or field.default ~= nil
    local members =
        { name = one.name, type = one.id, flags = options.flags(one, FLAGS), width = given.width, doc = one.doc }
    if field.default ~= nil then
        field.offset = 0
        members.default_value = fields.default_bytes({ field }, about_of(field.type).size, label)
        if field.text then
            members.default_value, members.default_text = nil, field.text
        end
    end
    return one, members
end

---A method that Lua implements.
---@class worldbit.Method
---@field [integer] worldbit.Field its parameters, which may also have `optional`, `writable`, `width` and `doc`
---@field returns? worldbit.Field|worldbit.Field[]
---@field call function gets the inserted object, or else the resource, then the arguments
---@field read_only? boolean
---@field doc? string

local check_method = options.checker("a method", "returns call read_only doc")

---@param world worldbit.World
---@param name string
---@param given worldbit.Method
---@return worldbit.MethodInfo
---@return table members of its wb_method_desc
function signatures.write(world, name, given)
    given = check_method(given)
    local signature, list = { name = name, params = {}, results = {}, read_only = given.read_only }, {}
    local results = given.returns or {}
    if type(results) == "string" or type(results[1]) == "string" and not results[1]:find ":" then
        results = { results }
    end
    for i, one in ipairs(given) do
        signature.params[i], list[#list + 1] = parse(world, one, name, false)
    end
    for i, one in ipairs(results) do
        signature.results[i], list[#list + 1] = parse(world, one, name, true)
    end
    local members = { name = name, doc = given.doc, flags = given.read_only and C.WB_METHOD_READ_ONLY or 0 }
    members.params, members.param_count = abi.array("wb_method_param_desc", list)
    return signature, members
end

return signatures
