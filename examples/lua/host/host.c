// A host that loads Worldbit at run time, owns an app, and lets a Lua script drive it. The script is reloaded whenever
// its file changes. Usage: host LIBRARY SCRIPT FRAMES, with Worldbit's Lua package on LUA_PATH and LUA_CPATH.
#include <worldbit/loader.h>

#include <lauxlib.h>
#include <lualib.h>

#include <stdlib.h>

typedef struct Ship {
    float x;
} Ship;

static const wb_field_desc ship_fields[] = {WB_FIELD(Ship, x, WB_F32)};
static const wb_type_desc ship_type = WB_COMPONENT(Ship, ship_fields);

// Takes the script's path and the app's handle, and gives the function that looks for a new version.
static const char start[] = "local wb, path, handle = require 'worldbit', ...\n"
                            "local script = wb.script(path, wb.borrow_app(handle))\n"
                            "return function() script:refresh() end";

static wb_library wb;

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
}

static int play(lua_State *L, wb_app app, const char *script, long frames) {
    luaL_loadstring(L, start);
    lua_pushstring(L, script);
    lua_pushinteger(L, (lua_Integer)app);
    if (lua_pcall(L, 2, 1, 0) != 0) return fail(lua_tostring(L, -1));
    for (long frame = 0; frame < frames; frame++) {
        // A faulty script is reported, and the game goes on.
        lua_pushvalue(L, 1);
        if (lua_pcall(L, 0, 0, 0) != 0) fail(lua_tostring(L, -1));
        lua_settop(L, 1);
        if (wb.app_update(app, 1.0 / 60) != WB_OK) fail(wb.last_error());
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc != 4) return fail("usage: host LIBRARY SCRIPT FRAMES");
    if (wb_library_open(&wb, argv[1]) != WB_OK) return fail(wb.error);
    wb_app app;
    wb_type type;
    wb_entity ship;
    if (wb.app_create(NULL, &app) != WB_OK || wb.register_all(wb.app_world(app), &ship_type, 1, &type) != WB_OK ||
        wb.spawn(wb.app_world(app), NULL, &type, NULL, 1, &ship) != WB_OK) {
        return fail(wb.last_error());
    }

    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    long frames = strtol(argv[3], NULL, 10);
    int outcome = play(L, app, argv[2], frames);
    lua_close(L); // This removes the script's systems from the app.

    const Ship *value = wb.get(wb.app_world(app), ship, type);
    if (value) printf("after %ld frames the ship is at %.1f\n", frames, value->x);
    wb.app_destroy(app);
    wb_library_close(&wb);
    return outcome;
}
