// Refs: live views of a component, a resource or a part of one. A ref holds a path and no pointer, so it is safe to
// keep: each use finds the place again, and fails in plain words if the place is gone. The path to a part is its node,
// which follows it through edits; see part.h.
#include "part.h"

enum { COLLECTOR_STEP = 64 * 1024 };

// The part of every ref that was finalized, which another finalizer may still hold.
static const wblua_part lost = {.is_detached = true};

void wblua_ref_init(wblua_ref *ref, const wblua_port *port, int source, uint64_t holder, wb_type type, int access) {
    ref->port = *port;
    ref->holder = holder;
    ref->root = type;
    ref->root_desc = wb_type_describe(port->world, type);
    ref->source = (uint8_t)source;
    ref->access = (uint8_t)access;
    ref->part = NULL;
    ref->shape = ref->root_desc ? wblua_type_shape(ref->root_desc, type) : (wblua_shape){type, 0, false};
}

void wblua_pace_collector(lua_State *L, wblua_runtime *runtime) {
    if (runtime->parts.debt < COLLECTOR_STEP) return;
    int kilobytes = (int)((runtime->parts.debt < INT32_MAX ? runtime->parts.debt : INT32_MAX) / 1024);
    runtime->parts.debt = 0;
    if (lua_gc(L, LUA_GCISRUNNING, 0) == 1) lua_gc(L, LUA_GCSTEP, kilobytes);
    wblua_parts_sweep(runtime);
}

static wblua_ref *push_like(lua_State *L, const wblua_ref *ref) {
    wblua_ref *made = memcpy(lua_newuserdata(L, sizeof *ref), ref, sizeof *ref);
    wblua_push_anchor(L, 1);
    wblua_set_anchor(L, -2);
    return made;
}

void wblua_push_ref(lua_State *L, const wblua_ref *ref) {
    push_like(L, ref);
    wblua_push_item(L, ref->port.runtime, WBLUA_REF_METATABLE);
    lua_setmetatable(L, -2);
}

static void push_part_ref(lua_State *L, const wblua_ref *ref, const wblua_step *step) {
    wblua_runtime *runtime = ref->port.runtime;
    // No finalizer would run for a ref made now.
    if (runtime->closed) luaL_error(L, "the Lua state is closing");
    wblua_ref *made = push_like(L, ref);
    made->shape = step->shape;
    made->part = wblua_part_acquire(ref, step);
    if (!made->part) wblua_raise(L, runtime);
    wblua_push_item(L, runtime, WBLUA_PART_METATABLE);
    lua_setmetatable(L, -2);
    wblua_pace_collector(L, runtime);
}

static int collect(lua_State *L) {
    wblua_ref *ref = lua_touserdata(L, 1);
    if (ref->part != &lost) wblua_part_release(ref->port.runtime, ref->part);
    ref->part = (wblua_part *)&lost;
    return 0;
}

const wblua_ref *wblua_test_ref(lua_State *L, const wblua_runtime *runtime, int index) {
    const wblua_ref *ref = wblua_test_object(L, runtime, index, WBLUA_REF_METATABLE);
    return ref ? ref : wblua_test_object(L, runtime, index, WBLUA_PART_METATABLE);
}

bool wblua_to_ref(lua_State *L, const wblua_runtime *runtime, int index, wblua_ref *ref) {
    if (lua_type(L, index) != LUA_TUSERDATA) return wblua_row_to_ref(L, runtime, index, ref);
    const wblua_ref *found = wblua_test_ref(L, runtime, index);
    if (found) *ref = *found;
    return found != NULL;
}

static char *find_root(const wblua_ref *ref, bool writing) {
    wb_world world = ref->port.world;
    bool marks = writing && ref->access == WBLUA_WRITABLE;
    if (ref->source == WBLUA_COMPONENT)
        return marks ? wb_mut(world, ref->holder, ref->root) : (char *)wb_get(world, ref->holder, ref->root);
    if (ref->source == WBLUA_WORLD_RESOURCE)
        return marks ? wb_resource_mut(world, ref->root) : (char *)wb_resource_get(world, ref->root);
    return marks ? wb_app_resource_mut(ref->holder, ref->root) : (char *)wb_app_resource_get(ref->holder, ref->root);
}

char *wblua_follow(const wblua_ref *ref, wblua_shape from, const wblua_step *step, char *place, bool writing) {
    if (from.count || !from.is_list) return place + step->offset;
    wb_world world = ref->port.world;
    wb_list list;
    uint32_t count = 0;
    memcpy(&list, place, sizeof list);
    char *items =
        writing ? wb_list_mut(world, &list, from.type, &count) : (char *)wb_list_items(world, list, from.type, &count);
    if (writing) memcpy(place, &list, sizeof list);
    if (!items && wb_last_status() != WB_OK) return NULL;
    if (!items || step->position >= count) {
        wblua_refuse(WB_ERROR_RANGE, "a list in %s has no item %u: its length is %u", ref->root_desc->name,
                     step->position + 1, count);
        return NULL;
    }
    return items + (size_t)step->position * wblua_element_size(world, step->shape);
}

static char *find_copy(const wblua_ref *ref, const wblua_part *part, bool writing) {
    if (!part->copy) {
        wblua_refuse(WB_ERROR_STATE, "this reference to a part of %s leads nowhere any more: get a new one",
                     ref->root_desc->name);
    } else if (writing) {
        wblua_refuse(WB_ERROR_STATE,
                     "this part of %s was overwritten or removed, so the reference is a read-only copy of its old "
                     "value: get a new one, or edit wb.copy of it",
                     ref->root_desc->name);
    }
    return writing ? NULL : part->copy;
}

static char *find_part(const wblua_ref *ref, wblua_part *part, bool writing) {
    if (part && ref->port.runtime->closed) return find_copy(ref, &lost, writing);
    if (part && part->is_detached) return find_copy(ref, part, writing);
    if (!part || !part->parent) return find_root(ref, writing);
    char *place = find_part(ref, part->parent, writing);
    return place ? wblua_follow(ref, part->parent->step.shape, wblua_part_step(part), place, writing) : NULL;
}

void *wblua_ref_find(const wblua_ref *ref, bool writing) {
    const wb_type_desc *desc = wb_type_describe(ref->port.world, ref->root);
    if (!desc) return NULL;
    if (desc != ref->root_desc) {
        wblua_refuse(WB_ERROR_STATE, "%s was redefined after this reference was made: get a new one", desc->name);
        return NULL;
    }
    if (writing && ref->access == WBLUA_READ_ONLY) {
        const char *way = ref->source == WBLUA_COMPONENT ? "wb.mut" : "wb.res_mut";
        wblua_refuse(WB_ERROR_STATE, "%s is read-only here: ask for %s(%s)", desc->name, way, desc->name);
        return NULL;
    }
    if (ref->source == WBLUA_COMPONENT && !ref->holder) {
        wblua_refuse(WB_ERROR_STATE, "the loop that gave this %s is over: keep wb.copy of it, or the entity",
                     desc->name);
        return NULL;
    }
    return find_part(ref, ref->part, writing);
}

static void *check_place(lua_State *L, const wblua_ref *ref, bool writing) {
    void *place = wblua_ref_find(ref, writing);
    if (!place) wblua_raise(L, ref->port.runtime);
    return place;
}

uint32_t wblua_ref_length(lua_State *L, const wblua_ref *ref) {
    const void *place = check_place(L, ref, false);
    if (ref->shape.count || !ref->shape.is_list) return ref->shape.count;
    wb_list list;
    uint32_t count = 0;
    memcpy(&list, place, sizeof list);
    if (!wb_list_items(ref->port.world, list, ref->shape.type, &count))
        wblua_check(L, ref->port.runtime, wb_last_status());
    return count;
}

static bool is_sequence(const wblua_ref *ref) {
    return ref->shape.count || ref->shape.is_list;
}

// Makes the step to the field that `key` names. Returns its name.
static const char *enter_field(lua_State *L, const wblua_ref *ref, int key, wblua_step *step) {
    const wb_type_desc *desc = wb_type_describe(ref->port.world, ref->shape.type);
    const wb_field_desc *field = desc ? wblua_field_named(L, key, desc) : NULL;
    if (!field) {
        wblua_raise(L, ref->port.runtime);
        return NULL;
    }
    uint32_t position = (uint32_t)((const char *)field - (const char *)desc->fields) / desc->fields->struct_size;
    *step = (wblua_step){wblua_field_shape(field), position, field->offset};
    return field->name;
}

// Makes the step to the item at `key`. False if there is none.
static bool enter_item(lua_State *L, const wblua_ref *ref, int key, wblua_step *step) {
    uint32_t position = 0;
    if (!wblua_to_scalar(L, key, WB_U32, &position) || position - 1 >= wblua_ref_length(L, ref)) return false;
    *step = (wblua_step){{ref->shape.type, 0, ref->shape.count && ref->shape.is_list}, position - 1, 0};
    if (ref->shape.count) step->offset = step->position * wblua_element_size(ref->port.world, ref->shape);
    return true;
}

// A frame's events come out as copies, since a live one that was kept would show a later frame's.
static bool holds_events(const wblua_ref *ref) {
    if (ref->source != WBLUA_APP_RESOURCE || !ref->shape.is_list) return false;
    const wb_resource_desc *definition = wb_app_resource_describe(ref->holder, ref->root);
    return definition && definition->flags & WB_RESOURCE_EVENTS;
}

int wblua_ref_get(lua_State *L, const wblua_ref *ref, int key) {
    wblua_step step;
    if (!is_sequence(ref)) {
        enter_field(L, ref, key, &step);
    } else if (lua_type(L, key) == LUA_TSTRING) {
        return wblua_push_list_method(L, ref, key);
    } else if (!enter_item(L, ref, key, &step)) {
        return 0;
    }
    const void *place = wblua_follow(ref, ref->shape, &step, check_place(L, ref, false), false);
    if (!place) return wblua_raise(L, ref->port.runtime);
    wblua_shape shape = step.shape;
    const wb_type_desc *desc = shape.type > WB_STRING ? wb_type_describe(ref->port.world, shape.type) : NULL;
    if (shape.count || shape.is_list || (desc && desc->category != WB_CATEGORY_ENUM && !holds_events(ref))) {
        push_part_ref(L, ref, &step);
    } else {
        wblua_decode(L, &ref->port, shape, place);
    }
    return 1;
}

static bool is_own_ref(lua_State *L, const wblua_ref *ref, const wblua_step *step, int value) {
    const wblua_ref *given = wblua_test_object(L, ref->port.runtime, value, WBLUA_PART_METATABLE);
    return given && given->part == wblua_part_child(wblua_part_of(ref), step->position);
}

// The new value is built aside, so a failure leaves the old one whole.
static void assign(lua_State *L, const wblua_ref *ref, const wblua_step *step, int value, const char *label) {
    wb_world world = ref->port.world;
    wblua_shape shape = step->shape;
    uint64_t small[8] = {0};
    size_t size = wblua_shape_size(world, shape);
    char *fresh = size <= sizeof small ? (char *)small : wblua_push_buffer(L, size);
    bool is_scalar = !shape.count && !shape.is_list && shape.type < WB_STRING;
    if (!is_scalar) check_place(L, ref, false);
    bool done = is_scalar || wblua_shape_copy(world, shape, fresh, NULL);
    done = done && (wblua_encode(L, &ref->port, value, shape, fresh) || wblua_refuse_at(label));
    char *holder = done ? wblua_ref_find(ref, true) : NULL;
    char *place = holder ? wblua_follow(ref, ref->shape, step, holder, true) : NULL;
    if (!place || !(is_scalar || is_own_ref(L, ref, step, value) ||
                    wblua_parts_detach(ref, holder, step->position, step->position + 1))) {
        wblua_push_failure(L, ref->port.runtime, wb_last_status());
        wblua_shape_release(world, shape, fresh);
        lua_error(L);
        return;
    }
    wblua_shape_release(world, shape, place);
    memcpy(place, fresh, size);
    if (!is_scalar) wblua_pace_collector(L, ref->port.runtime);
}

bool wblua_ref_overwrite(lua_State *L, const wblua_ref *ref, int value) {
    const wblua_part *root = wblua_part_of(ref);
    wblua_ref given;
    if (!root || (wblua_to_ref(L, ref->port.runtime, value, &given) && wblua_part_of(&given) == root)) return true;
    char *place = wblua_ref_find(ref, true);
    // The call that follows fails for the same reason, and says so in its own words.
    if (!place && wb_last_status() != WB_ERROR_MISSING) return true;
    return wblua_parts_detach(ref, place, 0, UINT32_MAX);
}

int wblua_ref_set(lua_State *L, const wblua_ref *ref, int key, int value) {
    wblua_step step;
    if (!is_sequence(ref)) {
        const char *name = enter_field(L, ref, key, &step);
        assign(L, ref, &step, value, name);
        return 0;
    }
    if (enter_item(L, ref, key, &step)) {
        assign(L, ref, &step, value, "the item");
        return 0;
    }
    uint32_t length = wblua_ref_length(L, ref);
    if (!ref->shape.count && lua_tonumber(L, key) == (lua_Number)length + 1)
        return wblua_list_insert(L, ref, length, value);
    wblua_refuse(WB_ERROR_RANGE, "expected a position from 1 to %u in %s", length + !ref->shape.count,
                 ref->root_desc->name);
    return wblua_raise(L, ref->port.runtime);
}

static bool is_app_resource(const wblua_ref *ref) {
    return ref->source == WBLUA_APP_RESOURCE && ref->shape.type == ref->root && !is_sequence(ref);
}

// Replaces the value at `index` by what a function of the Lua half makes of the resource and that value.
static void ask_of_resource(lua_State *L, const wblua_ref *ref, const char *name, int index) {
    wblua_push_face(L, ref->port.runtime, name);
    wblua_push_id(L, ref->holder);
    lua_pushinteger(L, ref->root);
    lua_pushvalue(L, index);
    lua_call(L, 3, 1);
    lua_replace(L, index);
}

// An app's resource follows it from world to world.
static const wblua_ref *enter_ref(lua_State *L) {
    const wblua_ref *ref = lua_touserdata(L, 1);
    wblua_prepare(L, ref->port.runtime);
    if (!is_app_resource(ref) || wb_type_describe(ref->port.world, ref->root) == ref->root_desc) return ref;
    lua_pushboolean(L, ref->access != WBLUA_READ_ONLY);
    ask_of_resource(L, ref, "resource", lua_gettop(L));
    lua_replace(L, 1);
    return lua_touserdata(L, 1);
}

static int index_ref(lua_State *L) {
    const wblua_ref *ref = enter_ref(L);
    if (!is_app_resource(ref) || wblua_field_named(L, 2, ref->root_desc)) return wblua_ref_get(L, ref, 2);
    ask_of_resource(L, ref, "resource_method", 2);
    return 1;
}

static int assign_part(lua_State *L) {
    return wblua_ref_set(L, enter_ref(L), 2, 3);
}

static int measure(lua_State *L) {
    lua_pushinteger(L, wblua_ref_length(L, enter_ref(L)));
    return 1;
}

// Leaves argument 1 something that has the world's anchor. False if it is neither a ref nor a row.
static bool take_ref(lua_State *L, wblua_ref *ref) {
    wblua_runtime *runtime = wblua_enter(L);
    if (wblua_test_ref(L, runtime, 1)) enter_ref(L);
    if (!wblua_to_ref(L, runtime, 1, ref)) return false;
    if (lua_istable(L, 1)) {
        lua_getmetatable(L, 1);
        lua_rawgeti(L, -1, WBLUA_META_CURSOR);
        lua_replace(L, 1);
    }
    return true;
}

// read(value): a copy of what a ref or a row leads to; nil for anything else.
static int read_ref(lua_State *L) {
    wblua_ref ref;
    if (!take_ref(L, &ref)) return 0;
    const void *place = check_place(L, &ref, false);
    bool is_list_component = !ref.part && ref.shape.is_list && ref.root_desc->category == WB_CATEGORY_LIST;
    wblua_decode(L, &ref.port, is_list_component ? (wblua_shape){ref.root, 0, false} : ref.shape, place);
    return 1;
}

// Hands the copy to a function of the Lua half, which gives the metamethod's results.
static int with_copy(lua_State *L, const char *name, int results) {
    read_ref(L);
    wblua_push_face(L, wblua_runtime_of(L), name);
    lua_insert(L, -2);
    lua_call(L, 1, results);
    return results;
}

static int show(lua_State *L) {
    return with_copy(L, "show", 1);
}

static int iterate(lua_State *L) {
    return with_copy(L, "pairs", 3);
}

// From the type's id in argument 2, and the app, if any, in argument 4.
static void init_resource_ref(lua_State *L, const wblua_port *port, int access, wblua_ref *ref) {
    bool of_app = !lua_isnoneornil(L, 4);
    wblua_ref_init(ref, port, of_app ? WBLUA_APP_RESOURCE : WBLUA_WORLD_RESOURCE,
                   of_app ? wblua_check_integer(L, 4, WB_U64) : 0, (wb_type)lua_tointeger(L, 2), access);
}

// resource_ref(port, id, writable[, app])
static int resource_ref(lua_State *L) {
    wblua_ref ref;
    init_resource_ref(L, wblua_enter_port(L), lua_toboolean(L, 3) ? WBLUA_WRITABLE : WBLUA_READ_ONLY, &ref);
    check_place(L, &ref, false);
    wblua_push_ref(L, &ref);
    return 1;
}

// overwrite_resource(port, id, value[, app]): precedes setting it.
static int overwrite_resource(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wblua_ref ref;
    init_resource_ref(L, port, WBLUA_WRITABLE, &ref);
    return wblua_ref_overwrite(L, &ref, 3) ? 0 : wblua_raise(L, port->runtime);
}

// has_parts(port): false if no ref leads to a part of anything.
static int has_parts(lua_State *L) {
    lua_pushboolean(L, wblua_enter_port(L)->runtime->parts.count > 0);
    return 1;
}

void wblua_open_refs(lua_State *L, const wblua_runtime *runtime) {
    static const luaL_Reg metamethods[] = {{"__index", index_ref}, {"__newindex", assign_part}, {"__len", measure},
                                           {"__tostring", show},   {"__pairs", iterate},        {NULL, NULL}};
    static const luaL_Reg functions[] = {{"read", read_ref},
                                         {"resource_ref", resource_ref},
                                         {"overwrite_resource", overwrite_resource},
                                         {"has_parts", has_parts},
                                         {NULL, NULL}};
    wblua_define_metatable(L, runtime, WBLUA_REF_METATABLE, "worldbit reference", metamethods);
    static const luaL_Reg finalizer[] = {{"__gc", collect}, {NULL, NULL}};
    wblua_define_metatable(L, runtime, WBLUA_PART_METATABLE, "worldbit reference", metamethods);
    wblua_define_metatable(L, runtime, WBLUA_PART_METATABLE, "worldbit reference", finalizer);
    luaL_setfuncs(L, functions, 0);
}
