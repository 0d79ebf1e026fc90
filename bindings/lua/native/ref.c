// Refs: live views of a component, a resource or a part of one. A ref holds a path and no pointer, so it is safe to
// keep: each use finds the place again, and fails in plain words if the place is gone.
#include "native.h"

#include <stddef.h>

static size_t size_of(const wblua_ref *ref) {
    return offsetof(wblua_ref, hops) + ref->hop_count * sizeof(wblua_hop);
}

void wblua_ref_init(wblua_ref *ref, const wblua_port *port, int source, uint64_t holder, wb_type type, int access) {
    ref->port = *port;
    ref->holder = holder;
    ref->root = type;
    ref->root_desc = wb_type_describe(port->world, type);
    ref->source = (uint8_t)source;
    ref->access = (uint8_t)access;
    ref->hop_count = 0;
    ref->offset = 0;
    ref->shape = ref->root_desc ? wblua_type_shape(ref->root_desc, type) : (wblua_shape){type, 0, false};
}

void wblua_push_ref(lua_State *L, const wblua_ref *ref) {
    memcpy(lua_newuserdata(L, size_of(ref)), ref, size_of(ref));
    wblua_push_anchor(L, 1);
    wblua_set_anchor(L, -2);
    wblua_push_item(L, ref->port.runtime, WBLUA_REF_METATABLE);
    lua_setmetatable(L, -2);
}

bool wblua_to_ref(lua_State *L, const wblua_runtime *runtime, int index, wblua_ref *ref) {
    const wblua_ref *found = wblua_test_object(L, runtime, index, WBLUA_REF_METATABLE);
    if (found) memcpy(ref, found, wblua_length(L, index));
    return found || wblua_row_to_ref(L, runtime, index, ref);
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

static char *follow(const wblua_ref *ref, const wblua_hop *hop, char *place, bool writing) {
    wb_world world = ref->port.world;
    wb_list list;
    uint32_t count = 0;
    memcpy(&list, place, sizeof list);
    char *items =
        writing ? wb_list_mut(world, &list, hop->item, &count) : (char *)wb_list_items(world, list, hop->item, &count);
    if (writing) memcpy(place, &list, sizeof list);
    if (!items && wb_last_status() != WB_OK) return NULL;
    if (!items || hop->index >= count) {
        wblua_refuse(WB_ERROR_RANGE, "a list in %s has no item %u: its length is %u", ref->root_desc->name,
                     hop->index + 1, count);
        return NULL;
    }
    return items + (size_t)hop->index * wblua_element_size(world, (wblua_shape){hop->item, 0, false}) + hop->offset;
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
    char *place = find_root(ref, writing);
    if (place) place += ref->offset;
    for (uint32_t i = 0; place && i < ref->hop_count; i++) place = follow(ref, &ref->hops[i], place, writing);
    return place;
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

static void move_by(wblua_ref *ref, uint32_t offset) {
    *(ref->hop_count ? &ref->hops[ref->hop_count - 1].offset : &ref->offset) += offset;
}

static bool is_sequence(const wblua_ref *ref) {
    return ref->shape.count || ref->shape.is_list;
}

// Makes `part` the field that `key` names. Returns its name.
static const char *enter_field(lua_State *L, const wblua_ref *ref, int key, wblua_ref *part) {
    const wb_type_desc *desc = wb_type_describe(ref->port.world, ref->shape.type);
    const wb_field_desc *field = desc ? wblua_field_named(L, key, desc) : NULL;
    if (!field) {
        wblua_raise(L, ref->port.runtime);
        return NULL;
    }
    memcpy(part, ref, size_of(ref));
    move_by(part, field->offset);
    part->shape = wblua_field_shape(field);
    return field->name;
}

// Makes `part` the item at `key`. False if there is none.
static bool enter_item(lua_State *L, const wblua_ref *ref, int key, wblua_ref *part) {
    uint32_t position = 0;
    if (!wblua_to_scalar(L, key, WB_U32, &position) || position - 1 >= wblua_ref_length(L, ref)) return false;
    memcpy(part, ref, size_of(ref));
    if (ref->shape.count) {
        move_by(part, (position - 1) * wblua_element_size(ref->port.world, ref->shape));
        part->shape.count = 0;
    } else {
        part->hops[part->hop_count++] = (wblua_hop){ref->shape.type, position - 1, 0};
        part->shape.is_list = false;
    }
    return true;
}

// A frame's events come out as copies, since a live one that was kept would show a later frame's.
static bool is_event(const wblua_ref *part) {
    if (part->source != WBLUA_APP_RESOURCE || !part->hop_count) return false;
    const wb_resource_desc *definition = wb_app_resource_describe(part->holder, part->root);
    return definition && definition->flags & WB_RESOURCE_EVENTS;
}

static int push_part(lua_State *L, const wblua_ref *part) {
    const void *place = check_place(L, part, false);
    wb_type type = part->shape.type;
    const wb_type_desc *desc = type > WB_STRING ? wb_type_describe(part->port.world, type) : NULL;
    if (is_sequence(part) || (desc && desc->category != WB_CATEGORY_ENUM && !is_event(part))) {
        wblua_push_ref(L, part);
    } else {
        wblua_decode(L, &part->port, part->shape, place);
    }
    return 1;
}

int wblua_ref_get(lua_State *L, const wblua_ref *ref, int key) {
    wblua_ref part;
    if (!is_sequence(ref)) {
        enter_field(L, ref, key, &part);
    } else if (lua_type(L, key) == LUA_TSTRING) {
        return wblua_push_list_method(L, ref, key);
    } else if (!enter_item(L, ref, key, &part)) {
        return 0;
    }
    return push_part(L, &part);
}

// The new value is built aside, so a failure leaves the old one whole.
void wblua_ref_assign(lua_State *L, const wblua_ref *ref, int value, const char *label) {
    wb_world world = ref->port.world;
    wblua_shape shape = ref->shape;
    uint64_t small[8] = {0};
    size_t size = wblua_shape_size(world, shape);
    char *fresh = size <= sizeof small ? (char *)small : wblua_push_buffer(L, size);
    bool is_scalar = !is_sequence(ref) && shape.type < WB_STRING;
    if (!is_scalar) check_place(L, ref, false);
    bool done = is_scalar || wblua_shape_copy(world, shape, fresh, NULL);
    done = done && (wblua_encode(L, &ref->port, value, shape, fresh) || wblua_refuse_at(label));
    void *place = done ? wblua_ref_find(ref, true) : NULL;
    if (!place) {
        wblua_push_failure(L, ref->port.runtime, wb_last_status());
        wblua_shape_release(world, shape, fresh);
        lua_error(L);
        return;
    }
    wblua_shape_release(world, shape, place);
    memcpy(place, fresh, size);
}

int wblua_ref_set(lua_State *L, const wblua_ref *ref, int key, int value) {
    wblua_ref part;
    if (!is_sequence(ref)) {
        const char *name = enter_field(L, ref, key, &part);
        wblua_ref_assign(L, &part, value, name);
        return 0;
    }
    if (enter_item(L, ref, key, &part)) {
        wblua_ref_assign(L, &part, value, "the item");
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
    if (wblua_test_object(L, runtime, 1, WBLUA_REF_METATABLE)) enter_ref(L);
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
    bool is_list_component = !ref.hop_count && ref.shape.is_list && ref.root_desc->category == WB_CATEGORY_LIST;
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

// resource_ref(port, id, writable[, app])
static int resource_ref(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    bool of_app = !lua_isnoneornil(L, 4);
    wblua_ref ref;
    wblua_ref_init(&ref, port, of_app ? WBLUA_APP_RESOURCE : WBLUA_WORLD_RESOURCE,
                   of_app ? wblua_check_integer(L, 4, WB_U64) : 0, (wb_type)lua_tointeger(L, 2),
                   lua_toboolean(L, 3) ? WBLUA_WRITABLE : WBLUA_READ_ONLY);
    check_place(L, &ref, false);
    wblua_push_ref(L, &ref);
    return 1;
}

void wblua_open_refs(lua_State *L, const wblua_runtime *runtime) {
    static const luaL_Reg metamethods[] = {{"__index", index_ref}, {"__newindex", assign_part}, {"__len", measure},
                                           {"__tostring", show},   {"__pairs", iterate},        {NULL, NULL}};
    static const luaL_Reg functions[] = {{"read", read_ref}, {"resource_ref", resource_ref}, {NULL, NULL}};
    wblua_define_metatable(L, runtime, WBLUA_REF_METATABLE, "worldbit reference", metamethods);
    luaL_setfuncs(L, functions, 0);
}
