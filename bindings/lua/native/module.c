// The entry point of worldbit.native: the version check, the generated layer as `abi`, and the hand-written functions.
#include "native.h"

int luaopen_worldbit_abi(lua_State *L);
WBLUA_EXPORT int luaopen_worldbit_native(lua_State *L);

// SWIG sets two globals of its own, which may be a host's too. They are put back as they were.
static void push_generated_layer(lua_State *L) {
    static const char *const names[] = {"swig_type", "swig_equals"};
    wblua_push_globals(L);
    int globals = lua_gettop(L);
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        lua_pushstring(L, names[i]);
        lua_pushvalue(L, -1);
        lua_rawget(L, globals);
    }
    lua_pushcfunction(L, luaopen_worldbit_abi);
    lua_call(L, 0, 1);
    lua_insert(L, globals);
    for (size_t i = 0; i < WB_COUNT(names); i++) lua_rawset(L, globals + 1);
    lua_pop(L, 1);
}

int luaopen_worldbit_native(lua_State *L) {
    if (wb_abi_version() != WB_ABI_VERSION) {
        return luaL_error(L,
                          "this Lua module was built for version %d of Worldbit's ABI, but the library that was loaded "
                          "(%s) has version %d: install the module and the library from the same release",
                          WB_ABI_VERSION, wb_version(), (int)wb_abi_version());
    }
    wblua_runtime *runtime = wblua_runtime_open(L);
    lua_newtable(L);
    push_generated_layer(L);
    lua_setfield(L, -2, "abi");
    lua_pushboolean(L, WBLUA_JIT);
    lua_setfield(L, -2, "jit");
    wblua_open_runtime(L, runtime);
    wblua_open_errors(L);
    wblua_open_memory(L);
    wblua_open_callbacks(L);
    wblua_open_values(L);
    wblua_open_refs(L, runtime);
    wblua_open_entities(L);
    wblua_open_cursors(L, runtime);
    wblua_open_rows(L);
    return 1;
}
