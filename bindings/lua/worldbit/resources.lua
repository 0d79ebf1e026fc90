-- An app's resources: their values, the objects inserted with them, and their methods.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local apps = require "worldbit.app"
local fail = require("worldbit.errors").fail
local methods = require "worldbit.methods"
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local signatures = require "worldbit.signatures"
local values = require "worldbit.values"
local worlds = require "worldbit.world"

local C, check, answer, callbacks = native.abi, native.check, native.answer, native.callbacks

---@class worldbit.App
local App = apps.App

local resources = {}

local function id_of(app, of)
    local port, catalog = app.world._port, app.world._catalog
    local id = native.type_id(port, type(of) == "userdata" and native.read(of) or of)
    local is_other = type(of) == "string" and catalog:layout(id).category ~= C.WB_CATEGORY_RESOURCE
    return is_other and catalog:has("wb." .. of) and native.type_id(port, "wb." .. of) or id
end

-- The world that a resource's strings and lists belong to.
local function home_of(app, id)
    local handle = answer(C.wb_app_resource_world(app.handle, id))
    return handle == app.world.handle and app.world or apps.world(app, handle, "_resource_world")
end

function resources.reference(app, id, writable)
    return native.resource_ref(worlds.port(home_of(app, id), app), id, writable, app.handle)
end

function native.face.resource(handle, id, writable)
    return resources.reference(apps.borrow(handle), id, writable)
end

---A live reference to a resource, with its fields and its methods: `app:resource("Tween"):cancel(id)`.
---@generic T
---@param of T
---@return T
---@overload fun(self: worldbit.App, of: string): worldbit.Value
function App:resource(of, surplus)
    mistakes.type(surplus, "resource takes one type; to write a value, use app:set_resource(value)")
    return resources.reference(self, id_of(self, of), true)
end

---Replaces a resource's value; by its default, if given the type.
---@param value worldbit.Value|worldbit.TypeName
function App:set_resource(value, surplus)
    mistakes.value(value, surplus, "app:set_resource(%s)")
    local home = home_of(self, id_of(self, value))
    worlds.with_value(home, value, function(id, bytes)
        native.overwrite_resource(home._port, id, value, self.handle)
        return C.wb_app_resource_set(self.handle, id, bytes)
    end)
end

-- True for a value of the resource, or a plain table of nothing but its fields.
local function is_value(app, id, object)
    local layout = app.world._catalog:layout(id)
    if type(object) ~= "table" or getmetatable(object) then
        local about = values.about(values.type_of(object))
        return about ~= nil and about.name == layout.name
    end
    local fields = {}
    for _, field in ipairs(layout.fields) do
        fields[values.fold(field.name)] = true
    end
    for key in pairs(object) do
        if type(key) ~= "string" or not fields[values.fold(key)] then return false end
    end
    return next(object) ~= nil
end

---Inserts a resource, perhaps with a Lua object, which its methods get as `self`. Given a type, the value stays.
---@param value worldbit.Value|worldbit.TypeName
---@param object? any
function App:insert_resource(value, object)
    local id = id_of(self, value)
    local function insert(_, bytes)
        if object == nil then return C.wb_app_resource_insert(self.handle, id, bytes, nil, nil, native.guest()) end
        abi.hand_over(self._owner, { object = object }, function(user)
            return C.wb_app_resource_insert(self.handle, id, bytes, user, callbacks.release, native.guest())
        end)
        return C.WB_OK
    end
    if mistakes.is_bare(value) then
        if is_value(self, id, object) then
            mistakes.value(value, object, "app:insert_resource(%s), and any Lua object after it")
        end
        return check(insert())
    end
    local home = home_of(self, id)
    worlds.with_value(home, value, function(_, bytes)
        native.overwrite_resource(home._port, id, value, self.handle)
        return insert(id, bytes)
    end)
end

---Undoes an insertion, and resets the value to its default.
---@param of worldbit.TypeName
function App:remove_resource(of, surplus)
    mistakes.type(surplus, "remove_resource takes one type: call it for each")
    local id = id_of(self, of)
    if self:resource_inserted(of) then native.overwrite_resource(home_of(self, id)._port, id, nil, self.handle) end
    check(C.wb_app_resource_remove(self.handle, id))
end

---True if the resource was inserted. A value that was made from the default does not count.
---@param of worldbit.TypeName
---@return boolean
function App:resource_inserted(of)
    return answer(C.wb_app_resource_is_inserted(self.handle, id_of(self, of))) == 1
end

---The Lua object that was inserted with a resource, or nil.
---@param of worldbit.TypeName
---@return any
function App:resource_object(of)
    local user = answer(C.wb_app_resource_object(self.handle, id_of(self, of), nil))
    return (user and native.functions(user) or {}).object
end

---How often a resource was changed. Compare it with an earlier answer.
---@param of worldbit.TypeName
---@return integer
function App:resource_changes(of)
    return answer(C.wb_app_resource_changes(self.handle, id_of(self, of)))
end

local function describe(app, id)
    local desc = C.view("wb_resource_desc", answer(C.wb_app_resource_describe(app.handle, id)))
    local info = { doc = desc.doc, methods = {} }
    info.required, info.events =
        options.has(desc.flags, C.WB_RESOURCE_REQUIRED), options.has(desc.flags, C.WB_RESOURCE_EVENTS)
    for i, method in abi.items("wb_method_desc", desc.methods, desc.method_count) do
        info.methods[i] = signatures.read(app.world, method)
    end
    return info
end

---What `define_resource`, or a plugin, has said of a resource.
---@param of worldbit.TypeName
---@return { doc: string, required: boolean, events: boolean, methods: worldbit.MethodInfo[] }
function App:describe_resource(of)
    return describe(self, id_of(self, of))
end

-- Counts the definitions that Lua has made or lost, since a new one may lie at an old one's address.
local generation = 0

local function bind(app, id, signature)
    local resource = tostring(app.world._catalog:type(id))
    return function(self, ...)
        if type(self) ~= "userdata" then
            fail("ARGUMENT", "call a method with a colon, as in app:resource(%s):%s(...)", resource, signature.name)
        end
        return methods.call(app, id, signature, ...)
    end
end

local function find_method(app, id, name)
    local desc = answer(C.wb_app_resource_describe(app.handle, id))
    local list = C.view("wb_resource_desc", desc).methods
    local known = app._methods[id]
    if not known or known.desc ~= desc or known.list ~= list or known.generation ~= generation then
        known = { desc = desc, list = list, generation = generation, by_name = {}, names = {} }
        for i, signature in ipairs(describe(app, id).methods) do
            local entry = { signature = signature, bound = bind(app, id, signature) }
            known.by_name[signature.name], known.by_name[values.fold(signature.name)] = entry, entry
            known.names[i] = signature.name
        end
        app._methods[id] = known
    end
    return known.by_name[name]
        or type(name) == "string" and known.by_name[values.fold(name)]
        or fail(
            "MISSING",
            "%s has no field or method %s%s",
            tostring(app.world._catalog:type(id)),
            tostring(name),
            known.names[1] and ": its methods are " .. table.concat(known.names, ", ") or ""
        )
end

function native.face.resource_method(handle, id, name)
    return find_method(apps.borrow(handle), id, name).bound
end

---Calls a method by name. It reaches one that a field of the same name hides.
---@param of worldbit.TypeName
---@param name string
---@param ... any
---@return any ...
function App:call(of, name, ...)
    local id = id_of(self, of)
    return methods.call(self, id, find_method(self, id, name).signature, ...)
end

---@class worldbit.ResourceDefinition
---@field methods? table<string, worldbit.Method> callable from every language
---@field required? boolean reading it is an error until it is inserted
---@field events? boolean its only field, a list of an event, shows this frame's events
---@field doc? string

local check_definition = options.checker("a resource's definition", "methods required events doc")

local function prepare_methods(app, id, given)
    local prepared = {}
    for name, method in pairs(given or {}) do
        if type(name) ~= "string" then fail("DESCRIPTOR", "give methods by name, as in methods = { add = { ... } }") end
        local signature, members = signatures.write(app.world, name, method)
        local answer_call, release = methods.implement(
            signature,
            options.callable(method.call, "the call of " .. name),
            function(handle)
                local caller = apps.borrow(handle)
                return caller:resource_object(id) or resources.reference(caller, id, not signature.read_only), caller
            end
        )
        prepared[#prepared + 1] = { members = members, functions = { method = answer_call, release = release } }
    end
    table.sort(prepared, function(a, b)
        return a.members.name < b.members.name
    end)
    return prepared
end

---Says more of a resource than its fields do, in place of what was said before.
---@param of worldbit.TypeName
---@param given worldbit.ResourceDefinition
function App:define_resource(of, given)
    given = check_definition(given)
    local id, list = id_of(self, of), {}
    for i, method in ipairs(prepare_methods(self, id, given.methods)) do
        list[i] = method.members
        list[i].callback, list[i].user = callbacks.method, native.user(self._owner, method.functions)
    end
    local function release()
        generation = generation + 1
    end
    local members = { type = id, doc = given.doc }
    members.flags = options.flags(given, { required = C.WB_RESOURCE_REQUIRED, events = C.WB_RESOURCE_EVENTS })
    abi.hand_over(self._owner, { release = release }, function(user)
        for _, method in ipairs(list) do
            native.release_with(user, method.user)
        end
        members.methods, members.method_count = abi.array("wb_method_desc", list)
        return C.wb_app_resource_define(self.handle, abi.owned("wb_resource_desc", members, user))
    end)
    generation = generation + 1
end

return resources
