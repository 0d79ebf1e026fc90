-- Declaring types. A declaration belongs to no world; each world finds it by its name.
local native = require "worldbit.native"
local fail = require("worldbit.errors").fail
local fields = require "worldbit.fields"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C = native.abi

local types = {}

---@class worldbit.TypeOptions
---@field version? integer for migration hooks
---@field was? string|string[] names under which snapshots may hold the type
---@field tracked? boolean allows wb.added, wb.changed and wb.removed
---@field transient? boolean never saved or hashed

local FLAGS = { transient = C.WB_TYPE_TRANSIENT, tracked = C.WB_TYPE_TRACKED, many = C.WB_TYPE_MANY_TARGETS }

local function begin(name, category, given)
    if type(name) ~= "string" then fail("DESCRIPTOR", "expected the type's name first, got %s", type(name)) end
    return {
        name = name,
        category = category,
        flags = options.flags(given, FLAGS),
        version = given.version or 0,
        former = type(given.was) == "string" and { given.was } or given.was,
        fields = {},
        size = 0,
        align = 1,
    }
end

local function finish(about)
    local object = values.new_type(about)
    fields.declared[about.name] = object
    return object
end

local function with_fields(about, list)
    if type(list) ~= "table" then fail("DESCRIPTOR", '%s needs its fields, as in { "x:f32", "y:f32" }', about.name) end
    for key in pairs(list) do
        if type(key) ~= "number" then
            fail(
                "DESCRIPTOR",
                '%s: fields are ordered, so write { "%s:f32" }; options go in a table after them',
                about.name,
                tostring(key)
            )
        end
    end
    fields.lay_out(about, list)
    return finish(about)
end

local check_component = options.checker("a component", "version was tracked transient")

---Declares a component: `wb.component("Position", { "x:f32", "y:f32" })`.
---@param name string
---@param list worldbit.Field[]
---@param given? worldbit.TypeOptions
---@return worldbit.Type
function types.component(name, list, given)
    return with_fields(begin(name, C.WB_CATEGORY_COMPONENT, check_component(given)), list)
end

---Declares a component that is one list: `wb.list_component("Path", Vec2)`.
---@param name string
---@param item worldbit.TypeName
---@param given? worldbit.TypeOptions
---@return worldbit.Type
function types.list_component(name, item, given)
    return with_fields(begin(name, C.WB_CATEGORY_LIST, check_component(given)), { { "items", item, list = true } })
end

---Declares a component without data.
---@param name string
---@param given? worldbit.TypeOptions
---@return worldbit.Type
function types.tag(name, given)
    return finish(begin(name, C.WB_CATEGORY_TAG, check_component(given)))
end

local check_plain = options.checker("this type", "version was")

---Declares an entity kind. Entities of one kind lie together in memory.
---@param name string
---@param given? { was?: string|string[] }
---@return worldbit.Type
function types.kind(name, given)
    return finish(begin(name, C.WB_CATEGORY_KIND, check_plain(given)))
end

---Declares a struct, for use in fields.
---@param name string
---@param list worldbit.Field[]
---@param given? { version?: integer, was?: string|string[] }
---@return worldbit.Type
function types.struct(name, list, given)
    return with_fields(begin(name, C.WB_CATEGORY_STRUCT, check_plain(given)), list)
end

local check_event = options.checker("an event", "version was capacity")

---Declares an event, for `world:trigger` and `world:send`. `capacity` is how many unread ones a channel keeps.
---@param name string
---@param list? worldbit.Field[]
---@param given? { version?: integer, was?: string|string[], capacity?: integer }
---@return worldbit.Type
function types.event(name, list, given)
    given = check_event(given)
    local about = begin(name, C.WB_CATEGORY_EVENT, given)
    about.capacity = given.capacity
    return with_fields(about, list or {})
end

local check_resource = options.checker("a resource", "version was transient scope")
local scope_flag = options.words("a scope", { app = 0, world = C.WB_TYPE_WORLD_SCOPE })

---Declares a resource. With `scope = "world"` it is saved and rolled back; by default it survives an app's travel.
---@param name string
---@param list? worldbit.Field[]
---@param given? { version?: integer, was?: string|string[], transient?: boolean, scope?: "app"|"world" }
---@return worldbit.Type
function types.resource(name, list, given)
    given = check_resource(given)
    local about = begin(name, C.WB_CATEGORY_RESOURCE, given)
    about.flags = about.flags + scope_flag(given.scope, "app")
    return with_fields(about, list or {})
end

local check_relation = options.checker("a relation", "version was tracked transient many on_target_destroyed")
local death_flag = options.words("a policy", { unlink = 0, destroy = C.WB_TYPE_DESTROY_WITH_TARGET })

---@class worldbit.RelationOptions: worldbit.TypeOptions
---@field many? boolean a source may have any number of targets
---@field on_target_destroyed? "unlink"|"destroy"

---Declares a relation.
---@param name string
---@param given? worldbit.RelationOptions
---@return worldbit.Type
function types.relation(name, given)
    given = check_relation(given)
    local about = begin(name, C.WB_CATEGORY_RELATION, given)
    about.flags = about.flags + death_flag(given.on_target_destroyed, "unlink")
    return finish(about)
end

local function enumerators_of(name, members)
    local list = {}
    for key, member in pairs(type(members) == "table" and members or { true }) do
        local positional = type(key) == "number" and type(member) == "string"
        if not positional and (type(key) ~= "string" or type(member) == "string") then
            fail("DESCRIPTOR", '%s: write an enum as { "Calm", "Angry" } or { Calm = 0, Angry = 5 }', name)
        end
        list[#list + 1] = positional and { name = member, value = key - 1 } or { name = key, value = member }
    end
    table.sort(list, function(a, b)
        return a.value < b.value or a.value == b.value and a.name < b.name
    end)
    return list
end

local check_enum = options.checker("an enum", "version was underlying")

---Declares an enum, for use in fields: `{ "Calm", "Angry" }` counts from 0, and `{ Calm = 0, Angry = 5 }` says itself.
---@param name string
---@param members string[]|table<string, integer>
---@param given? { underlying?: string, version?: integer, was?: string|string[] }
---@return worldbit.Type
function types.enum(name, members, given)
    given = check_enum(given)
    local about = begin(name, C.WB_CATEGORY_ENUM, given)
    local underlying = values.about(fields.scalars[given.underlying or "i32"])
    if not underlying or underlying.scalar < C.WB_I8 or underlying.scalar > C.WB_U64 then
        fail("DESCRIPTOR", "%s: the underlying type of an enum is one of i8 to u64", name)
    end
    about.scalar, about.size, about.align = underlying.scalar, underlying.size, underlying.size
    about.enumerators = enumerators_of(name, members)
    return finish(about)
end

local function built_in(about)
    about.built_in = true
    return finish(about)
end

types.DefaultKind = built_in(begin("Default", C.WB_CATEGORY_KIND, {}))
types.Disabled = built_in(begin("Disabled", C.WB_CATEGORY_TAG, { tracked = true }))
types.Abstract = built_in(begin("Abstract", C.WB_CATEGORY_TAG, { tracked = true }))
types.ChildOf = built_in(begin("ChildOf", C.WB_CATEGORY_RELATION, { tracked = true }))
types.Time = types.resource("Time", {
    "delta:f64",
    "elapsed:f64",
    "fixed_delta:f64",
    "scale:f64",
    "accumulator:f64",
    "alpha:f64",
    "frame:u64",
    "step:u64",
    "max_steps:u64",
}, { scope = "world" })
values.about(types.Time).built_in = true

local _, CATEGORIES = options.words("a category", {
    component = C.WB_CATEGORY_COMPONENT,
    tag = C.WB_CATEGORY_TAG,
    event = C.WB_CATEGORY_EVENT,
    relation = C.WB_CATEGORY_RELATION,
    list_component = C.WB_CATEGORY_LIST,
    kind = C.WB_CATEGORY_KIND,
    resource = C.WB_CATEGORY_RESOURCE,
    struct = C.WB_CATEGORY_STRUCT,
    enum = C.WB_CATEGORY_ENUM,
    scalar = C.WB_CATEGORY_SCALAR,
})

---@class worldbit.TypeInfo
---@field name string
---@field category string the function that declares it, such as "component"; or "scalar"
---@field size integer
---@field version integer
---@field tracked boolean
---@field transient boolean
---@field many boolean
---@field fields { name: string, type: worldbit.Type, offset: integer, count: integer, list: boolean }[]

---What a type is made of.
---@param object worldbit.Type
---@return worldbit.TypeInfo
function types.describe(object)
    local about = values.about(object) or fail("TYPE", "expected a type, got %s", type(object))
    local info = { name = about.name, category = CATEGORIES[about.category], size = about.size, fields = {} }
    info.version = about.version or 0
    for name, flag in pairs(FLAGS) do
        info[name] = options.has(about.flags or 0, flag)
    end
    for i, field in ipairs(about.fields) do
        info.fields[i] =
            { name = field.name, type = field.type, offset = field.offset, count = field.count, list = field.list }
    end
    return info
end

return types
