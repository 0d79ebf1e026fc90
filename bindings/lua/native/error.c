// Turning statuses into Lua errors.
#include "native.h"

#include <stdarg.h>
#include <stdio.h>

bool wblua_refuse(wb_status status, const char *format, ...) {
    char message[WBLUA_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wb_fail(status, message);
    return false;
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

void wblua_push_failure(lua_State *L, wblua_runtime *runtime, wb_status status) {
    if (runtime->failed[runtime->depth]) {
        runtime->failed[runtime->depth] = false;
        wblua_push_item(L, runtime, WBLUA_FAILURES);
        lua_rawgeti(L, -1, (int)runtime->depth + 1);
        lua_pushnil(L);
        lua_rawseti(L, -3, (int)runtime->depth + 1);
        lua_replace(L, -2);
        // Older LuaJITs take the callback's thread for the running one until this one makes a call or returns.
        // Raising the error now would leave it so, and compiled code would crash later.
        lua_pushcfunction(L, do_nothing);
        lua_call(L, 0, 0);
        return;
    }
    // A finalizer could replace the library's message.
    char message[WBLUA_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", wb_last_error());
    wblua_push_face(L, runtime, "describe_failure");
    lua_pushstring(L, message);
    lua_pushstring(L, wb_status_name(status));
    lua_call(L, 2, 1);
}

void wblua_check(lua_State *L, wblua_runtime *runtime, wb_status status) {
    if (status == WB_OK) return;
    wblua_push_failure(L, runtime, status);
    lua_error(L);
}

int wblua_raise(lua_State *L, wblua_runtime *runtime) {
    wblua_push_failure(L, runtime, wb_last_status());
    for (;;) lua_error(L); // Its declaration does not say that it never returns.
}

// check(status)
static int check(lua_State *L) {
    wb_status status = (wb_status)lua_tointeger(L, 1);
    if (status != WB_OK) wblua_check(L, wblua_runtime_of(L), status);
    return 0;
}

// answer(value): what a getter returned, unless that is 0 or nil because it failed.
static int answer(lua_State *L) {
    bool is_null = lua_isnil(L, 1) || (lua_type(L, 1) == LUA_TNUMBER && lua_tonumber(L, 1) == 0);
    if (is_null) wblua_check(L, wblua_runtime_of(L), wb_last_status());
    return 1;
}

void wblua_open_errors(lua_State *L) {
    static const luaL_Reg functions[] = {{"check", check}, {"answer", answer}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
