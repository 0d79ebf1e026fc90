// The runtime of a Lua state: its guest, its table, and the handles that collected objects leave behind.
#include "native.h"

#include <stdlib.h>

static const char runtime_key;

wblua_runtime *wblua_runtime_of(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&runtime_key);
    lua_rawget(L, LUA_REGISTRYINDEX);
    wblua_runtime *runtime = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return runtime;
}

wblua_runtime *wblua_enter(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    wblua_prepare(L, runtime);
    return runtime;
}

void wblua_push_item(lua_State *L, const wblua_runtime *runtime, int item) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, runtime->table);
    lua_rawgeti(L, -1, item);
    lua_replace(L, -2);
}

void wblua_push_face(lua_State *L, const wblua_runtime *runtime, const char *name) {
    wblua_push_item(L, runtime, WBLUA_FACE);
    lua_getfield(L, -1, name);
    lua_replace(L, -2);
}

void wblua_define_metatable(lua_State *L, const wblua_runtime *runtime, int item, const char *name,
                            const luaL_Reg *metamethods) {
    wblua_push_item(L, runtime, item);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    // A script cannot then call a metamethod with another object.
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}

void *wblua_test_object(lua_State *L, const wblua_runtime *runtime, int index, int item) {
    void *object = lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL;
    if (!object || !lua_getmetatable(L, index)) return NULL;
    wblua_push_item(L, runtime, item);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same ? object : NULL;
}

void wblua_detach(lua_State *L, wblua_runtime *runtime) {
    runtime->attached = NULL;
    lua_rawgeti(L, LUA_REGISTRYINDEX, runtime->table);
    lua_rawgeti(L, -1, WBLUA_DETACH);
    lua_pushboolean(L, false);
    lua_rawseti(L, -3, WBLUA_DETACH);
    lua_call(L, 0, 0);
    lua_pop(L, 1);
}

wblua_orphan *wblua_orphan_create(lua_State *L, wblua_destroy_fn destroy) {
    wblua_orphan *orphan = calloc(1, sizeof *orphan);
    if (orphan) {
        orphan->destroy = destroy;
    } else {
        luaL_error(L, "not enough memory");
    }
    return orphan;
}

void wblua_orphan_queue(wblua_runtime *runtime, wblua_orphan **orphan) {
    if (!*orphan) return;
    if (runtime->closed) {
        free(*orphan);
    } else {
        (*orphan)->next = runtime->orphans;
        runtime->orphans = *orphan;
    }
    *orphan = NULL;
}

// What the library refuses to destroy just now stays in the queue.
void wblua_orphans_destroy(wblua_runtime *runtime) {
    if (runtime->reading) return;
    wblua_parts_sweep(runtime);
    wblua_orphan *next = runtime->orphans;
    runtime->orphans = NULL;
    while (next) {
        wblua_orphan *orphan = next;
        next = orphan->next;
        if (orphan->destroy == wb_query_destroy) wblua_cursors_end(runtime, orphan->handle);
        if (orphan->destroy(orphan->handle) == WB_ERROR_BUSY) wblua_orphan_queue(runtime, &orphan);
        free(orphan);
    }
    runtime->failed[runtime->depth] = false;
}

// Lua frees no object until every finalizer has run, so those that run after this one still find the runtime.
static int close_runtime(lua_State *L) {
    wblua_runtime *runtime = lua_touserdata(L, 1);
    if (runtime->attached) {
        wblua_push_item(L, runtime, WBLUA_DETACH);
        runtime->attached = NULL;
        lua_pcall(L, 0, 0, 0);
    }
    wblua_push_face(L, runtime, "close_scripts");
    lua_pcall(L, 0, 0, 0);
    wblua_orphans_destroy(runtime);
    wb_guest_destroy(runtime->own_guest);
    wblua_orphans_destroy(runtime);
    runtime->closed = true;
    wblua_parts_destroy(runtime);
    while (runtime->orphans) {
        wblua_orphan *orphan = runtime->orphans;
        runtime->orphans = orphan->next;
        free(orphan);
    }
    wblua_users_disown(runtime);
    return 0;
}

static void create_table(lua_State *L, wblua_runtime *runtime) {
    lua_createtable(L, WBLUA_ITEM_COUNT, 0);
    for (int item = 1; item <= WBLUA_ITEM_COUNT; item++) {
        lua_newtable(L);
        lua_rawseti(L, -2, item);
    }
    lua_pushcfunction(L, wblua_run_decode);
    lua_rawseti(L, -2, WBLUA_DECODER);
    runtime->table = luaL_ref(L, LUA_REGISTRYINDEX);

    wblua_push_item(L, runtime, WBLUA_OWNERS);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
    wblua_reserve_thread(L, runtime);
}

wblua_runtime *wblua_runtime_open(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    if (runtime) return runtime;
    lua_pushlightuserdata(L, (void *)&runtime_key);
    runtime = wblua_push_buffer(L, sizeof *runtime);
    create_table(L, runtime);
    lua_newtable(L);
    lua_pushcfunction(L, close_runtime);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    if (wb_guest_create(&runtime->own_guest) != WB_OK) luaL_error(L, "%s", wb_last_error());
    runtime->guest = runtime->own_guest;
    lua_rawset(L, LUA_REGISTRYINDEX);
    return runtime;
}

// A ticket queues a handle for destruction when it is collected.
typedef struct ticket {
    wblua_runtime *runtime;
    wblua_orphan *orphan;
} ticket;

static int collect_ticket(lua_State *L) {
    ticket *self = lua_touserdata(L, 1);
    wblua_orphan_queue(self->runtime, &self->orphan);
    return 0;
}

// ticket(sort, handle[, owner])
static int create_ticket(lua_State *L) {
    static const char *const sorts[] = {"world",      "query", "commands", "reader",   "snapshot",
                                        "checkpoint", "app",   "engine",   "observer", NULL};
    static const wblua_destroy_fn destroy[] = {wb_world_destroy,  wb_query_destroy,  wb_commands_destroy,
                                               wb_reader_destroy, wb_snapshot_close, wb_checkpoint_destroy,
                                               wb_app_destroy,    wb_engine_destroy, wb_observer_destroy};
    int sort = luaL_checkoption(L, 1, NULL, sorts);
    uint64_t handle = wblua_check_integer(L, 2, WB_U64);
    lua_settop(L, 3);
    ticket *self = wblua_push_buffer(L, sizeof *self);
    if (lua_istable(L, 3)) {
        lua_pushvalue(L, 3);
        wblua_set_anchor(L, -2);
    }
    self->runtime = wblua_runtime_of(L);
    wblua_push_item(L, self->runtime, WBLUA_TICKET_METATABLE);
    lua_setmetatable(L, -2);
    self->orphan = wblua_orphan_create(L, destroy[sort]);
    self->orphan->handle = handle;
    return 1;
}

// owner(ticket). A cache holds tickets, not their owners: LuaJIT's weak tables drop a finalized userdata, but keep a
// table that it leads to.
static int owner(lua_State *L) {
    wblua_push_anchor(L, 1);
    return 1;
}

// postpone(ticket): true if a conversion is under way below this finalizer, and the handle was queued instead.
static int postpone(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    ticket *self = wblua_test_object(L, runtime, 1, WBLUA_TICKET_METATABLE);
    if (self && runtime->reading) wblua_orphan_queue(runtime, &self->orphan);
    lua_pushboolean(L, self && runtime->reading);
    return 1;
}

// steady(function, ...) -> its result. What a finalizer closes meanwhile is postponed, so the function may hold
// pointers into it.
static int steady(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    runtime->reading++;
    int outcome = lua_pcall(L, lua_gettop(L) - 1, 1, 0);
    runtime->reading--;
    return outcome == 0 ? 1 : lua_error(L);
}

static int sweep(lua_State *L) {
    wblua_orphans_destroy(wblua_enter(L));
    return 0;
}

// guest([next]): the guest that owns what is made now, before `next` takes over.
static int swap_guest(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    wb_guest previous = runtime->guest;
    if (!lua_isnoneornil(L, 1)) runtime->guest = wblua_check_integer(L, 1, WB_U64);
    wblua_push_id(L, previous);
    return 1;
}

void wblua_open_runtime(lua_State *L, wblua_runtime *runtime) {
    static const luaL_Reg metamethods[] = {{"__gc", collect_ticket}, {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"ticket", create_ticket}, {"owner", owner}, {"postpone", postpone}, {"steady", steady}, {"sweep", sweep},
        {"guest", swap_guest},     {NULL, NULL}};
    wblua_define_metatable(L, runtime, WBLUA_TICKET_METATABLE, "worldbit ticket", metamethods);
    luaL_setfuncs(L, functions, 0);
    wblua_push_item(L, runtime, WBLUA_FACE);
    lua_setfield(L, -2, "face");
    wblua_push_id(L, runtime->own_guest);
    lua_setfield(L, -2, "own_guest");
}
