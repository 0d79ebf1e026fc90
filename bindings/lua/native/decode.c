// Reading values from memory into Lua tables.
//
// Making a table may run a finalizer, which may change the world. So the value is copied first, and the copy's
// references keep its strings and lists in place.
#include "native.h"

#include <stdlib.h>

enum { SMALL_VALUE = 256 };

typedef struct job {
    const wblua_port *port;
    wblua_shape shape;
    const void *value;
} job;

static void push(lua_State *L, const wblua_port *port, wblua_shape shape, const char *value);

static void push_string(lua_State *L, const wblua_port *port, const void *value) {
    wb_string string;
    uint32_t length = 0;
    memcpy(&string, value, sizeof string);
    const char *text = string ? wb_string_text(port->world, string, &length) : "";
    if (!text) wblua_raise(L, port->runtime);
    lua_pushlstring(L, text, length);
}

static void push_items(lua_State *L, const wblua_port *port, wblua_shape item, const char *items, uint32_t count) {
    size_t size = wblua_element_size(port->world, item);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push(L, port, item, items + i * size);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

static void push_list(lua_State *L, const wblua_port *port, wb_type item, const void *value) {
    wb_list list;
    uint32_t count = 0;
    memcpy(&list, value, sizeof list);
    const char *items = list ? wb_list_items(port->world, list, item, &count) : NULL;
    if (list && !items) wblua_check(L, port->runtime, wb_last_status());
    push_items(L, port, (wblua_shape){item, 0, false}, items, items ? count : 0);
}

static void push_fields(lua_State *L, const wblua_port *port, const wb_type_desc *desc, const char *value) {
    wblua_push_anchor(L, 1);
    lua_rawgeti(L, -1, WBLUA_VALUE_METATABLES);
    lua_pushlightuserdata(L, (void *)desc);
    lua_gettable(L, -2);
    bool is_list = desc->category == WB_CATEGORY_LIST;
    if (is_list) {
        push_list(L, port, desc->fields->type, value);
    } else {
        lua_createtable(L, 0, (int)desc->field_count);
    }
    for (uint32_t i = 0; !is_list && i < desc->field_count; i++) {
        const wb_field_desc *field = wblua_field_at(desc, i);
        lua_rawgeti(L, -2, (int)i + 1);
        push(L, port, wblua_field_shape(field), value + field->offset);
        lua_rawset(L, -3);
    }
    lua_replace(L, -4);
    lua_setmetatable(L, -3);
    lua_pop(L, 1);
}

static void push(lua_State *L, const wblua_port *port, wblua_shape shape, const char *value) {
    if (!shape.count && !shape.is_list && shape.type < WB_STRING) {
        wblua_push_scalar(L, shape.type, value);
        return;
    }
    luaL_checkstack(L, 12, "a value nests too deeply");
    if (shape.count) {
        push_items(L, port, (wblua_shape){shape.type, 0, shape.is_list}, value, shape.count);
    } else if (shape.is_list) {
        push_list(L, port, shape.type, value);
    } else if (shape.type == WB_STRING) {
        push_string(L, port, value);
    } else {
        const wb_type_desc *desc = wb_type_describe(port->world, shape.type);
        if (!desc) {
            wblua_raise(L, port->runtime);
        } else if (desc->category == WB_CATEGORY_ENUM) {
            wblua_push_scalar(L, desc->underlying, value);
        } else {
            push_fields(L, port, desc, value);
        }
    }
}

int wblua_run_decode(lua_State *L) {
    const job *work = lua_touserdata(L, 2);
    push(L, work->port, work->shape, work->value);
    return 1;
}

void wblua_decode(lua_State *L, const wblua_port *port, wblua_shape shape, const void *value) {
    if (!shape.count && !shape.is_list && shape.type < WB_STRING) {
        wblua_push_scalar(L, shape.type, value);
        return;
    }
    uint64_t small[SMALL_VALUE / sizeof(uint64_t)];
    size_t size = wblua_shape_size(port->world, shape);
    void *copy = size <= sizeof small ? small : malloc(size);
    bool copied =
        copy ? wblua_shape_copy(port->world, shape, copy, value) : wblua_refuse(WB_ERROR_MEMORY, "out of memory");
    int outcome = 0;
    if (copied) {
        wblua_push_item(L, port->runtime, WBLUA_DECODER);
        lua_pushvalue(L, 1);
        job work = {port, shape, copy};
        lua_pushlightuserdata(L, &work);
        port->runtime->reading++;
        outcome = lua_pcall(L, 2, 1, 0);
        port->runtime->reading--;
        wblua_shape_release(port->world, shape, copy);
    }
    if (copy != small) free(copy);
    if (!copied) wblua_raise(L, port->runtime);
    if (outcome != 0) lua_error(L);
}
