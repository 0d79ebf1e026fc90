-- Worldbit for Lua 5.4 and LuaJIT: every public name.

-- The module checks the ABI version itself, but it never runs if the library lacks one of its functions.
local loaded, native = pcall(require, "worldbit.native")
if not loaded then
    if native:find "undefined symbol: wb_" or native:find "not found.*_wb_" or native:find "procedure could not be" then
        native = "the Worldbit library that was loaded has another ABI version than this Lua module, or is an older "
            .. "release: install the module and the library from the same release\n"
            .. native
    end
    error(native, 0)
end

local apps = require "worldbit.app"
local errors = require "worldbit.errors"
local methods = require "worldbit.methods"
local snapshots = require "worldbit.snapshot"
local systems = require "worldbit.systems"
local terms = require "worldbit.terms"
local types = require "worldbit.types"
local values = require "worldbit.values"
local worlds = require "worldbit.world"

-- These only add methods to worlds and apps.
require "worldbit.checkpoint"
require "worldbit.clusters"
require "worldbit.loading"
require "worldbit.plugins"
require "worldbit.saving"
require "worldbit.travel"

local C = native.abi

---@class worldbit
local wb = {
    ---@type string
    version = C.wb_version(),

    component = types.component,
    list_component = types.list_component,
    tag = types.tag,
    kind = types.kind,
    struct = types.struct,
    enum = types.enum,
    event = types.event,
    relation = types.relation,
    resource = types.resource,
    describe_type = types.describe,
    type_of = values.type_of,
    copy = values.copy,
    buffer = methods.buffer,
    override = require("worldbit.opaque").override,

    DefaultKind = types.DefaultKind,
    Disabled = types.Disabled,
    Abstract = types.Abstract,
    ChildOf = types.ChildOf,
    Time = types.Time,

    world = worlds.new,
    create_world = worlds.create,
    open_world = snapshots.open_world,
    borrow_world = worlds.borrow,
    open_snapshot = snapshots.open,
    open_snapshot_file = snapshots.open_file,

    mut = terms.mut,
    optional = terms.optional,
    with = terms.with,
    without = terms.without,
    any_of = terms.any_of,
    added = terms.added,
    changed = terms.changed,
    removed = terms.removed,
    created = terms.created,
    with_disabled = terms.with_disabled,
    only_disabled = terms.only_disabled,

    OnAdd = "add",
    OnSet = "set",
    OnRemove = "remove",
    OnRelationSet = "relation_set",
    OnRelationRemove = "relation_remove",

    app = apps.new,
    borrow_app = apps.borrow,
    engine = require "worldbit.engine",
    script = require "worldbit.script",

    Startup = C.WB_STARTUP,
    First = C.WB_FIRST,
    FixedPreUpdate = C.WB_FIXED_PRE_UPDATE,
    FixedUpdate = C.WB_FIXED_UPDATE,
    FixedPostUpdate = C.WB_FIXED_POST_UPDATE,
    PreUpdate = C.WB_PRE_UPDATE,
    Update = C.WB_UPDATE,
    PostUpdate = C.WB_POST_UPDATE,
    Last = C.WB_LAST,

    query = systems.query,
    res = systems.res,
    res_mut = systems.res_mut,
    object = systems.object,
    reader = systems.reader,
    writer = systems.writer,
    Commands = systems.Commands,
    World = systems.World,
    App = systems.App,

    error_status = errors.status,
    traceback = errors.traceback,
}

for name, object in pairs(require "worldbit.standard") do
    wb[name] = object
end

---Runs the collector, and frees at once what belonged to the worlds, queries and loops that it found unused. Otherwise
---they are freed when the next one is made, or at the end of a frame.
function wb.collect()
    collectgarbage()
    native.sweep()
end

return wb
