// Writing Lua values into memory. Tables are read raw and nothing is allocated, so no Lua error can leak a token.
#include "native.h"

#include <stdio.h>

// Puts the place in front of the recorded failure, so that it ends up reading "Route.stops[2].x: expected a number".
static bool refuse_within(const char *separator, const char *name) {
    const char *message = wb_last_error();
    bool has_path = *message == '.' || *message == '[';
    return wblua_refuse(wb_last_status(), "%s%s%s%s", separator, name, has_path ? "" : ": ", message);
}

static bool refuse_item(size_t index) {
    char position[32];
    snprintf(position, sizeof position, "%zu]", index + 1);
    return refuse_within("[", position);
}

static bool encode_string(lua_State *L, wb_world world, int index, void *value) {
    if (lua_type(L, index) != LUA_TSTRING) return wblua_refuse_scalar(L, index, WB_STRING);
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (length > WB_MAX_VALUE_BYTES) return wblua_refuse(WB_ERROR_RANGE, "the string is over WB_MAX_VALUE_BYTES long");
    wb_string string;
    memcpy(&string, value, sizeof string);
    if (wb_string_assign(world, &string, text, (uint32_t)length) != WB_OK) return false;
    memcpy(value, &string, sizeof string);
    return true;
}

static bool encode_enum(lua_State *L, int index, const wb_type_desc *desc, void *value) {
    if (lua_type(L, index) != LUA_TSTRING)
        return wblua_to_scalar(L, index, desc->underlying, value) || wblua_refuse_scalar(L, index, desc->underlying);
    const char *name = lua_tostring(L, index);
    const char *next = (const char *)desc->enumerators;
    for (uint32_t i = 0; i < desc->enumerator_count; i++, next += desc->enumerators->struct_size) {
        const wb_enumerator_desc *one = (const wb_enumerator_desc *)next;
        if (!wblua_names_match(one->name, name)) continue;
        memcpy(value, &one->value, desc->size); // Every supported processor is little-endian.
        return true;
    }
    return wblua_refuse(WB_ERROR_MISSING, "%s has no value %s", desc->name, name);
}

// The name of the type that a table was made by, or NULL.
static const char *name_of_type(lua_State *L, int index) {
    if (!lua_getmetatable(L, index)) return NULL;
    lua_rawgeti(L, -1, WBLUA_META_NAME);
    const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    lua_pop(L, 2);
    return name;
}

static bool encode_fields(lua_State *L, const wblua_port *port, int index, const wb_type_desc *desc, char *value) {
    if (!lua_istable(L, index))
        return wblua_refuse(WB_ERROR_ARGUMENT, "expected a table for %s, got %s", desc->name, luaL_typename(L, index));
    const char *name = name_of_type(L, index);
    if (name && strcmp(name, desc->name) != 0)
        return wblua_refuse(WB_ERROR_TYPE, "expected %s, got %s", desc->name, name);
    int top = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        uint32_t place = 0;
        bool positional = lua_type(L, top + 1) == LUA_TNUMBER && wblua_to_scalar(L, top + 1, WB_U32, &place);
        const wb_field_desc *field = positional && place - 1 < desc->field_count ? wblua_field_at(desc, place - 1)
                                                                                 : wblua_field_named(L, top + 1, desc);
        if (field && wblua_encode(L, port, top + 2, wblua_field_shape(field), value + field->offset)) continue;
        lua_settop(L, top);
        return field ? refuse_within(".", field->name) : false;
    }
    return true;
}

static bool check_sequence(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return wblua_refuse(WB_ERROR_ARGUMENT, "expected a list, got %s", luaL_typename(L, index));
    if (wblua_length(L, index) > 0) return true;
    lua_pushnil(L);
    if (!lua_next(L, index)) return true;
    lua_pop(L, 2);
    return wblua_refuse(WB_ERROR_ARGUMENT, "expected a list, got a table with named items");
}

static bool encode_items(lua_State *L, const wblua_port *port, int index, wblua_shape item, char *items, size_t count) {
    size_t size = wblua_element_size(port->world, item);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (int)i + 1);
        bool done = wblua_encode(L, port, lua_gettop(L), item, items + i * size);
        lua_pop(L, 1);
        if (!done) return refuse_item(i);
    }
    return true;
}

static bool encode_list(lua_State *L, const wblua_port *port, int index, wb_type item, void *value) {
    if (!check_sequence(L, index)) return false;
    uint32_t count = (uint32_t)wblua_length(L, index);
    wb_list list;
    memcpy(&list, value, sizeof list);
    if (wb_list_assign(port->world, &list, item, NULL, count) != WB_OK) return false;
    char *items = count ? wb_list_mut(port->world, &list, item, &count) : NULL;
    memcpy(value, &list, sizeof list);
    return count == 0 || (items && encode_items(L, port, index, (wblua_shape){item, 0, false}, items, count));
}

static bool encode_array(lua_State *L, const wblua_port *port, int index, wblua_shape shape, void *value) {
    if (!check_sequence(L, index)) return false;
    size_t count = wblua_length(L, index);
    if (count != shape.count) return wblua_refuse(WB_ERROR_RANGE, "expected %u items, got %zu", shape.count, count);
    return encode_items(L, port, index, (wblua_shape){shape.type, 0, shape.is_list}, value, count);
}

static bool encode_ref(const wblua_port *port, const wblua_ref *ref, wblua_shape shape, char *value) {
    if (ref->port.world != port->world)
        return wblua_refuse(WB_ERROR_ARGUMENT, "this reference leads into another world: pass wb.copy of it");
    const char *source = wblua_ref_find(ref, false);
    if (!source) return false;
    if (ref->shape.type != shape.type || ref->shape.count != shape.count || ref->shape.is_list != shape.is_list)
        return wblua_refuse(WB_ERROR_TYPE, "this reference leads to a value of another type");
    wblua_shape_release(port->world, shape, value);
    return wblua_shape_copy(port->world, shape, value, source);
}

bool wblua_encode(lua_State *L, const wblua_port *port, int index, wblua_shape shape, void *value) {
    bool single = !shape.count && !shape.is_list;
    if (single && shape.type < WB_STRING)
        return wblua_to_scalar(L, index, shape.type, value) || wblua_refuse_scalar(L, index, shape.type);
    if (single && shape.type == WB_STRING) return encode_string(L, port->world, index, value);
    if (!lua_checkstack(L, 8)) return wblua_refuse(WB_ERROR_MEMORY, "the Lua stack is full");
    wblua_ref ref;
    if (wblua_to_ref(L, port->runtime, index, &ref)) return encode_ref(port, &ref, shape, value);
    if (shape.count) return encode_array(L, port, index, shape, value);
    if (shape.is_list) return encode_list(L, port, index, shape.type, value);
    const wb_type_desc *desc = wb_type_describe(port->world, shape.type);
    if (!desc) return false;
    return desc->category == WB_CATEGORY_ENUM ? encode_enum(L, index, desc, value)
                                              : encode_fields(L, port, index, desc, value);
}

bool wblua_refuse_at(const char *label) {
    return refuse_within("", label);
}

bool wblua_encode_new(lua_State *L, const wblua_port *port, int index, wb_type type, void *value) {
    const wb_type_desc *desc = wb_type_describe(port->world, type);
    if (!desc) return false;
    if (desc->category == WB_CATEGORY_RELATION)
        return wblua_refuse(WB_ERROR_TYPE, "%s is a relation and has no value: use link", desc->name);
    if (desc->size && wb_value_copy(port->world, type, value, NULL) != WB_OK) return false;
    if (wblua_is_type(L, index) || wblua_encode(L, port, index, wblua_type_shape(desc, type), value)) return true;
    wblua_refuse_at(desc->name);
    if (desc->size) wb_value_release(port->world, type, value);
    return false;
}
