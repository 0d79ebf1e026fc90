// Raw memory for the Lua half: buffers, and arrays of scalars and pointers in them.
#include "native.h"

// In place of a scalar type: an address.
enum { POINTER = 0 };

void *wblua_check_address(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TSTRING) return (void *)lua_tostring(L, index);
    if (type > LUA_TNIL && !lua_isuserdata(L, index)) luaL_argerror(L, index, "expected a pointer");
    return lua_touserdata(L, index);
}

const char *wblua_check_text(lua_State *L, int index) {
    if (lua_isnil(L, index)) return NULL;
    size_t length = 0;
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    if (text && strlen(text) == length) return text;
    if (text) {
        wblua_refuse(WB_ERROR_ARGUMENT, "this text cannot hold a zero byte, and one follows '%.60s'", text);
    } else {
        wblua_refuse_scalar(L, index, WB_STRING);
    }
    wblua_raise(L, wblua_runtime_of(L));
    return NULL;
}

void wblua_push_address(lua_State *L, const void *address) {
    if (address) {
        lua_pushlightuserdata(L, (void *)address);
    } else {
        lua_pushnil(L);
    }
}

void *wblua_push_buffer(lua_State *L, uint64_t size) {
    if (size > SIZE_MAX / 2) luaL_error(L, "not enough memory");
    return memset(lua_newuserdata(L, (size_t)size), 0, (size_t)size);
}

static size_t item_size(wb_type scalar) {
    return scalar == POINTER ? sizeof(void *) : wblua_scalar_size(scalar);
}

static void push_item(lua_State *L, wb_type scalar, const char *at) {
    if (scalar != POINTER) {
        wblua_push_scalar(L, scalar, at);
        return;
    }
    void *address;
    memcpy((void *)&address, at, sizeof address);
    wblua_push_address(L, address);
}

static void write_item(lua_State *L, int index, wb_type scalar, char *at) {
    if (scalar == POINTER) {
        void *address = wblua_check_address(L, index);
        memcpy(at, (void *)&address, sizeof address);
    } else if (!wblua_to_scalar(L, index, scalar, at)) {
        wblua_refuse_scalar(L, index, scalar);
        wblua_raise(L, wblua_runtime_of(L));
    }
}

// buffer(size[, kept]): zeroed memory that keeps a table alive.
static int buffer(lua_State *L) {
    lua_settop(L, 2);
    wblua_push_buffer(L, wblua_check_integer(L, 1, WB_U64));
    if (!lua_istable(L, 2)) return 1;
    lua_pushvalue(L, 2);
    wblua_set_anchor(L, 3);
    return 1;
}

// peek(pointer, scalar[, byte offset])
static int peek(lua_State *L) {
    wb_type scalar = (wb_type)lua_tointeger(L, 2);
    push_item(L, scalar, (char *)wblua_check_address(L, 1) + luaL_optinteger(L, 3, 0));
    return 1;
}

// poke(pointer, scalar, value[, byte offset])
static int poke(lua_State *L) {
    write_item(L, 3, (wb_type)lua_tointeger(L, 2), (char *)wblua_check_address(L, 1) + luaL_optinteger(L, 4, 0));
    return 0;
}

// pack(scalar, list) -> buffer, count. The buffer keeps the list alive.
static int pack(lua_State *L) {
    wb_type scalar = (wb_type)lua_tointeger(L, 1);
    if (!lua_istable(L, 2)) {
        wblua_refuse(WB_ERROR_ARGUMENT, "expected a list, got %s", luaL_typename(L, 2));
        return wblua_raise(L, wblua_runtime_of(L));
    }
    size_t count = wblua_length(L, 2);
    char *items = wblua_push_buffer(L, (uint64_t)count * item_size(scalar));
    lua_pushvalue(L, 2);
    wblua_set_anchor(L, -2);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (int)i + 1);
        write_item(L, lua_gettop(L), scalar, items + i * item_size(scalar));
        lua_pop(L, 1);
    }
    lua_pushinteger(L, (lua_Integer)count);
    return 2;
}

// unpack(pointer, scalar, count) -> list
static int unpack(lua_State *L) {
    const char *items = wblua_check_address(L, 1);
    wb_type scalar = (wb_type)lua_tointeger(L, 2);
    int count = (int)wblua_check_integer(L, 3, WB_I32);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_item(L, scalar, items + i * item_size(scalar));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// text(pointer[, length])
static int text(lua_State *L) {
    const char *bytes = wblua_check_address(L, 1);
    if (!bytes) bytes = "";
    lua_pushlstring(L, bytes, lua_isnoneornil(L, 2) ? strlen(bytes) : (size_t)wblua_check_integer(L, 2, WB_U64));
    return 1;
}

// copy(pointer, source, size[, byte offset])
static int copy(lua_State *L) {
    size_t size = (size_t)wblua_check_integer(L, 3, WB_U64);
    if (size) memcpy((char *)wblua_check_address(L, 1) + luaL_optinteger(L, 4, 0), wblua_check_address(L, 2), size);
    return 0;
}

// check_text(value): raises an error unless it is a string that C can read to its end.
static int check_text(lua_State *L) {
    wblua_check_text(L, 1);
    return 0;
}

void wblua_open_memory(lua_State *L) {
    static const luaL_Reg functions[] = {{"buffer", buffer}, {"peek", peek}, {"poke", poke}, {"pack", pack},
                                         {"unpack", unpack}, {"text", text}, {"copy", copy}, {"check_text", check_text},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    lua_pushinteger(L, POINTER);
    lua_setfield(L, -2, "POINTER");
    lua_pushinteger(L, sizeof(void *));
    lua_setfield(L, -2, "POINTER_SIZE");
}
