// A host that opens the library with RTLD_LOCAL, embeds Lua, and hands its own world and app to hosted.lua.
// Usage: host LIBRARY SCRIPT
#include <worldbit/loader.h>

#include <lauxlib.h>
#include <lualib.h>

#include <stdlib.h>

typedef struct Ship {
    float MaxSpeed;
    int32_t HP;
    wb_string Name;
} Ship;

typedef struct Score {
    int32_t value;
} Score;

static const wb_field_desc ship_fields[] = {WB_FIELD(Ship, MaxSpeed, WB_F32), WB_FIELD(Ship, HP, WB_I32),
                                            WB_FIELD(Ship, Name, WB_STRING)};
static const wb_field_desc score_fields[] = {WB_FIELD(Score, value, WB_I32)};
static const wb_type_desc types[] = {WB_COMPONENT(Ship, ship_fields), WB_RESOURCE(Score, score_fields)};

static wb_library wb;
static wb_app app;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", what, wb.last_error ? wb.last_error() : wb.error);
    exit(EXIT_FAILURE);
}

static wb_world world_argument(lua_State *L) {
    return (wb_world)luaL_checkinteger(L, 1);
}

static int push_outcome(lua_State *L, wb_status status) {
    lua_pushstring(L, wb.status_name(status));
    lua_pushstring(L, status == WB_OK ? "" : wb.last_error());
    return 2;
}

static int create_world(lua_State *L) {
    wb_world world;
    require(wb.world_create(NULL, &world) == WB_OK && wb.register_all(world, types, WB_COUNT(types), NULL) == WB_OK &&
                wb.world_initialize(world, 0) == WB_OK,
            "creating a world");
    lua_pushinteger(L, (lua_Integer)world);
    return 1;
}

static int destroy_world(lua_State *L) {
    return push_outcome(L, wb.world_destroy(world_argument(L)));
}

static wb_status spawn_ship(wb_world world) {
    wb_type type = wb.type_find(world, "Ship");
    const void *value = &(Ship){2.5f, 10};
    return wb.spawn(world, NULL, &type, &value, 1, NULL);
}

static int spawn(lua_State *L) {
    return push_outcome(L, spawn_ship(world_argument(L)));
}

static int read_hp(lua_State *L) {
    wb_world world = world_argument(L);
    const Ship *ship = wb.get(world, (wb_entity)luaL_checkinteger(L, 2), wb.type_find(world, "Ship"));
    lua_pushinteger(L, ship ? ship->HP : -1);
    return 1;
}

static int update(lua_State *L) {
    return push_outcome(L, wb.app_update(app, 0.1));
}

// Calls Score.describe(points: i32, name: string) -> text, which the script defines.
static wb_status call_describe(const char **text) {
    int32_t points = 7;
    wb_argument args[] = {WB_ARGUMENT(WB_I32, &points), WB_ARGUMENT(WB_STRING, "Ada"), WB_ARGUMENT(WB_STRING, NULL)};
    wb_status status = wb.method_call(app, wb.type_find(wb.app_world(app), "Score"), "describe", args, WB_COUNT(args));
    *text = status == WB_OK ? args[2].data : wb.last_error();
    return status;
}

static int describe(lua_State *L) {
    const char *text;
    call_describe(&text);
    lua_pushstring(L, text);
    return 1;
}

static struct {
    lua_Alloc allocate;
    void *user;
    lua_Integer left;
} ration;

static void *allocate_rationed(void *user, void *memory, size_t old_size, size_t size) {
    (void)user;
    if (size > (memory ? old_size : 0) && ration.left-- <= 0) return NULL;
    return ration.allocate(ration.user, memory, old_size, size);
}

// starve(count, function) -> whether it ran to its end, though Lua was refused memory after so many allocations.
static int starve(lua_State *L) {
    ration.left = luaL_checkinteger(L, 1);
    ration.allocate = lua_getallocf(L, &ration.user);
    lua_setallocf(L, allocate_rationed, NULL);
    int outcome = lua_pcall(L, 0, 0, 0);
    lua_setallocf(L, ration.allocate, ration.user);
    lua_pushboolean(L, outcome == 0);
    return 1;
}

static void run_state(const char *script) {
    static const luaL_Reg functions[] = {{"create_world", create_world},
                                         {"destroy_world", destroy_world},
                                         {"spawn", spawn},
                                         {"read_hp", read_hp},
                                         {"update", update},
                                         {"describe", describe},
                                         {"starve", starve},
                                         {NULL, NULL}};
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    require(luaL_loadfile(L, script) == 0, script);
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_pushinteger(L, (lua_Integer)app);
    lua_setfield(L, -2, "app");
    if (lua_pcall(L, 1, 0, 0) != 0) require(0, lua_tostring(L, -1));
    lua_close(L);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: host LIBRARY SCRIPT");
    require(wb_library_open(&wb, argv[1]) == WB_OK, "opening the library");
    require(dlsym(dlopen(NULL, RTLD_NOW), "wb_spawn") == NULL, "the library's symbols must be local");
    require(wb.app_create(NULL, &app) == WB_OK, "creating an app");
    require(wb.register_all(wb.app_world(app), types, WB_COUNT(types), NULL) == WB_OK, "registering");
    for (int round = 0; round < 3; round++) {
        run_state(argv[2]);
        uint32_t systems = 1;
        const char *text;
        require(wb.system_list(app, NULL, NULL, 0, &systems) == WB_OK && systems == 0,
                "a closed state's systems must go");
        require(call_describe(&text) == WB_ERROR_MISSING, "a closed state's methods must go");
        require(spawn_ship(wb.app_world(app)) == WB_OK, "a closed state's observers must go");
        require(wb.app_update(app, 0.1) == WB_OK, "the app must go on");
    }
    require(wb.app_destroy(app) == WB_OK, "destroying the app");
    wb_library_close(&wb);
    return EXIT_SUCCESS;
}
