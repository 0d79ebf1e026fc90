// The shapes of values, the types that Lua objects stand for, and the Lua half's access to whole values.
#include "native.h"

static char folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

bool wblua_names_match(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a == '_') a++;
        while (*b == '_') b++;
        if (folded(*a) != folded(*b)) return false;
        if (!*a) return true;
    }
}

const wb_field_desc *wblua_field_named(lua_State *L, int key, const wb_type_desc *desc) {
    if (lua_type(L, key) != LUA_TSTRING) {
        wblua_refuse(WB_ERROR_MISSING, "the fields of %s go by name, not by %s", desc->name, luaL_typename(L, key));
        return NULL;
    }
    const char *name = lua_tostring(L, key);
    for (uint32_t i = 0; i < desc->field_count; i++) {
        if (wblua_names_match(wblua_field_at(desc, i)->name, name)) return wblua_field_at(desc, i);
    }
    wblua_refuse(WB_ERROR_MISSING, "%s has no field %s", desc->name, name);
    return NULL;
}

wblua_shape wblua_type_shape(const wb_type_desc *desc, wb_type type) {
    return desc->category == WB_CATEGORY_LIST ? wblua_field_shape(desc->fields) : (wblua_shape){type, 0, false};
}

uint32_t wblua_element_size(wb_world world, wblua_shape shape) {
    if (shape.is_list) return sizeof(wb_list);
    if (shape.type <= WB_STRING) return wblua_scalar_size(shape.type);
    const wb_type_desc *desc = wb_type_describe(world, shape.type);
    return desc ? desc->size : 0;
}

uint32_t wblua_shape_size(wb_world world, wblua_shape shape) {
    return wblua_element_size(world, shape) * (shape.count ? shape.count : 1);
}

// The library copies a list by its items, or as a part of a type's value; a list alone has no type.
static bool copy_list(wb_world world, wb_type item, void *value, const void *source) {
    wb_list from, to = 0;
    uint32_t count = 0;
    memcpy(&from, source, sizeof from);
    const void *items = wb_list_items(world, from, item, &count);
    if (items ? wb_list_assign(world, &to, item, items, count) != WB_OK : wb_last_status() != WB_OK) return false;
    memcpy(value, &to, sizeof to);
    return true;
}

bool wblua_shape_copy(wb_world world, wblua_shape shape, void *value, const void *source) {
    size_t size = wblua_element_size(world, shape);
    uint32_t count = shape.count ? shape.count : 1;
    memset(value, 0, size * count);
    for (uint32_t i = 0; size && i < count; i++) {
        char *to = (char *)value + i * size;
        const char *from = source ? (const char *)source + i * size : NULL;
        bool done = shape.is_list ? !from || copy_list(world, shape.type, to, from)
                                  : wb_value_copy(world, shape.type, to, from) == WB_OK;
        if (!done) return false;
    }
    return true;
}

void wblua_shape_release(wb_world world, wblua_shape shape, void *value) {
    if (!shape.is_list && shape.type < WB_STRING) return;
    size_t size = wblua_element_size(world, shape);
    for (uint32_t i = 0; i < shape.count || i == 0; i++) {
        char *element = (char *)value + i * size;
        if (shape.is_list) {
            wb_list list;
            memcpy(&list, element, sizeof list);
            wb_list_assign(world, &list, shape.type, NULL, 0);
        } else {
            wb_value_release(world, shape.type, element);
        }
    }
}

// Pushes the type that a value was made by or read as, if it has one.
static bool push_type_of(lua_State *L, int index) {
    if (!lua_istable(L, index) || !lua_getmetatable(L, index)) return false;
    lua_rawgeti(L, -1, WBLUA_META_TYPE);
    lua_replace(L, -2);
    if (!lua_isnil(L, -1)) return true;
    lua_pop(L, 1);
    return false;
}

bool wblua_is_type(lua_State *L, int index) {
    if (!lua_istable(L, index) || !lua_getmetatable(L, index)) return false;
    lua_rawgeti(L, -1, WBLUA_META_IS_TYPE);
    bool is_type = lua_toboolean(L, -1);
    lua_pop(L, 2);
    return is_type;
}

wb_type wblua_check_type(lua_State *L, int index) {
    wblua_push_anchor(L, 1);
    lua_rawgeti(L, -1, WBLUA_TYPE_IDS);
    if (!push_type_of(L, index)) lua_pushvalue(L, index);
    lua_gettable(L, -2);
    wb_type type = (wb_type)lua_tointeger(L, -1);
    lua_pop(L, 3);
    return type;
}

static const wb_type_desc *check_description(lua_State *L, const wblua_port *port, wb_type type) {
    const wb_type_desc *desc = wb_type_describe(port->world, type);
    if (!desc) wblua_raise(L, port->runtime);
    return desc;
}

// port(world, anchor)
static int create_port(lua_State *L) {
    wblua_port *port = wblua_push_buffer(L, sizeof *port);
    *port = (wblua_port){wblua_runtime_of(L), wblua_check_integer(L, 1, WB_U64)};
    lua_pushvalue(L, 2);
    wblua_set_anchor(L, -2);
    return 1;
}

// type_id(port, type or name or value)
static int type_id(lua_State *L) {
    lua_settop(L, 2);
    wblua_enter_port(L);
    lua_pushinteger(L, wblua_check_type(L, 2));
    return 1;
}

// encode(port, id, values, count) -> buffer, stride. Pass the buffer to `discard` afterwards.
static int encode(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_type type = (wb_type)lua_tointeger(L, 2);
    uint32_t count = (uint32_t)wblua_check_integer(L, 4, WB_U32);
    size_t size = check_description(L, port, type)->size;
    char *values = wblua_push_buffer(L, (uint64_t)size * count);
    if (check_description(L, port, type)->size != size) return luaL_error(L, "a finalizer redefined a type in use");
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, 3, (int)i + 1);
        if (!wblua_encode_new(L, port, lua_gettop(L), type, values + i * size)) {
            wblua_push_failure(L, port->runtime, wb_last_status());
            while (i--) wb_value_release(port->world, type, values + i * size);
            return lua_error(L);
        }
        lua_pop(L, 1);
    }
    lua_pushinteger(L, (lua_Integer)size);
    return 2;
}

// discard(port, id, buffer, count)
static int discard(lua_State *L) {
    const wblua_port *port = lua_touserdata(L, 1);
    wb_type type = (wb_type)lua_tointeger(L, 2);
    wblua_shape shape = {type, (uint32_t)lua_tointeger(L, 4), false};
    size_t size = (size_t)wblua_element_size(port->world, shape) * shape.count;
    if (size && size == wblua_length(L, 3)) wblua_shape_release(port->world, shape, lua_touserdata(L, 3));
    return 0;
}

// decode(port, id, pointer[, index]), counting from 0. A null pointer gives nil.
static int decode(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_type type = (wb_type)lua_tointeger(L, 2);
    const char *values = wblua_check_address(L, 3);
    const wb_type_desc *desc = check_description(L, port, type);
    if (values) {
        wblua_decode(L, port, (wblua_shape){type, 0, false}, values + luaL_optinteger(L, 4, 0) * desc->size);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

void wblua_open_values(lua_State *L) {
    static const luaL_Reg functions[] = {{"port", create_port}, {"type_id", type_id}, {"encode", encode},
                                         {"discard", discard},  {"decode", decode},   {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
