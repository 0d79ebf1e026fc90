// What differs between the C APIs of Lua 5.4 and LuaJIT.
#ifndef WBLUA_COMPAT_H
#define WBLUA_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM >= 504

#define WBLUA_JIT 0

static inline size_t wblua_length(lua_State *L, int index) {
    return (size_t)lua_rawlen(L, index);
}

// A userdata's anchor is a table that lives at least as long as it does.
static inline void wblua_push_anchor(lua_State *L, int index) {
    lua_getiuservalue(L, index, 1);
}

static inline void wblua_set_anchor(lua_State *L, int index) {
    lua_setiuservalue(L, index, 1);
}

static inline void wblua_push_globals(lua_State *L) {
    lua_pushglobaltable(L);
}

#elif LUA_VERSION_NUM == 501

#define WBLUA_JIT 1
#define WBLUA_TCDATA 10 // What lua_type says of an FFI object.

static inline size_t wblua_length(lua_State *L, int index) {
    return lua_objlen(L, index);
}

static inline void wblua_push_anchor(lua_State *L, int index) {
    lua_getfenv(L, index);
}

static inline void wblua_set_anchor(lua_State *L, int index) {
    lua_setfenv(L, index);
}

static inline void wblua_push_globals(lua_State *L) {
    lua_pushvalue(L, LUA_GLOBALSINDEX);
}

#else
#error "Worldbit needs Lua 5.4 or LuaJIT 2.1."
#endif

#endif
