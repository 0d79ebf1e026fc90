// Callbacks from the library into Lua.
//
// Each runs protected, on a Lua thread of the runtime's, so that neither an error nor a yield can leave through the
// library, whichever coroutine or host made the outer call. A user pointer leads to a table of functions by role, which
// its owner (a world or an app) keeps alive.
#include "native.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct wblua_user {
    wblua_runtime *runtime; // NULL once the Lua state is gone.
    wb_guest guest;
    struct wblua_user *previous, *next;
    struct wblua_user *follower; // Released after this one.
} wblua_user;

typedef struct call {
    wblua_user *user;
    const char *role;
    const char *layout; // A letter per argument: 'n' for the next number, 'p' for the next pointer.
    uint64_t numbers[2];
    const void *pointers[2];
} call;

void wblua_reserve_thread(lua_State *L, wblua_runtime *runtime) {
    if (runtime->threads[runtime->depth]) return;
    wblua_push_item(L, runtime, WBLUA_THREADS);
    lua_State *thread = lua_newthread(L);
    lua_rawseti(L, -2, (int)runtime->depth + 1);
    lua_pop(L, 1);
    runtime->threads[runtime->depth] = thread;
}

// Pushes the user's table of functions, or nil if its owner was collected. A release also lets go of it.
static void push_functions(lua_State *L, wblua_user *user, bool releasing) {
    wblua_push_item(L, user->runtime, WBLUA_OWNERS);
    lua_pushlightuserdata(L, user);
    lua_rawget(L, -2);
    if (lua_isnil(L, -1)) return;
    lua_pushlightuserdata(L, user);
    lua_rawget(L, -2);
    for (int top = lua_gettop(L), table = top - 2; releasing && table < top; table++) {
        lua_pushlightuserdata(L, user);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
}

static const char release_role[] = "release";

static int invoke(lua_State *L) {
    const call *request = lua_touserdata(L, 1);
    wblua_runtime *runtime = request->user->runtime;
    push_functions(L, request->user, request->role == release_role);
    if (lua_isnil(L, -1)) return 0;
    lua_getfield(L, -1, request->role);
    if (lua_isnil(L, -1)) return 0;
    wblua_reserve_thread(L, runtime);
    const uint64_t *number = request->numbers;
    const void *const *pointer = request->pointers;
    for (const char *letter = request->layout; *letter; letter++) {
        if (*letter == 'n') wblua_push_id(L, *number++);
        if (*letter == 'p') wblua_push_address(L, *pointer++);
    }
    lua_call(L, (int)strlen(request->layout), 0);
    wblua_prepare(L, runtime);
    return 0;
}

// Gives {error to raise again, its text}.
static int trace(lua_State *L) {
    wblua_push_face(L, wblua_runtime_of(L), "trace_failure");
    lua_insert(L, 1);
    luaL_traceback(L, L, NULL, 1);
    lua_call(L, 2, 1);
    return 1;
}

static int detach(lua_State *L) {
    wblua_enter(L);
    return 0;
}

// Runs a call, and on failure keeps the first error for the outer call and gives the text of this one.
static int supervise(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    lua_pushcfunction(L, trace);
    lua_pushcfunction(L, invoke);
    lua_pushvalue(L, 1);
    int outcome = lua_pcall(L, 1, 0, 2);
    if (outcome == 0) return 0;
    int failure = lua_gettop(L);
    // Lua's own failures, such as a lack of memory, come without the handler's table.
    if (!lua_istable(L, failure)) return lua_error(L);
    lua_pushcfunction(L, detach);
    lua_pcall(L, 0, 0, 0);
    if (!runtime->failed[runtime->depth - 1]) {
        wblua_push_item(L, runtime, WBLUA_FAILURES);
        lua_rawgeti(L, failure, 1);
        lua_rawseti(L, -2, (int)runtime->depth);
        runtime->failed[runtime->depth - 1] = true;
    }
    lua_rawgeti(L, failure, 2);
    return lua_error(L);
}

static int call_protected(lua_State *L, call *request) {
#if WBLUA_JIT
    return lua_cpcall(L, supervise, request); // LuaJIT allocates to push a function.
#else
    lua_pushcfunction(L, supervise);
    lua_pushlightuserdata(L, request);
    return lua_pcall(L, 1, 0, 0);
#endif
}

static wb_status dispatch(call *request) {
    wblua_runtime *runtime = request->user->runtime;
    if (!runtime) return WB_OK;
    lua_State *L = runtime->depth < WBLUA_MAX_DEPTH ? runtime->threads[runtime->depth] : NULL;
    if (!L)
        return wb_fail(WB_ERROR_CALLBACK, "Lua callbacks are nested too deeply: one of them calls itself without end");
    wb_guest outer_guest = runtime->guest;
    runtime->guest = request->user->guest;
    runtime->depth++;
    wb_status status = WB_OK;
    if (call_protected(L, request) != 0) {
        status = wb_fail(WB_ERROR_CALLBACK, lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "a Lua error");
        lua_settop(L, 0);
    }
    runtime->depth--;
    runtime->guest = outer_guest;
    return status;
}

static void release(void *pointer) {
    wblua_user *user = pointer;
    dispatch(&(call){user, release_role, ""});
    if (user->runtime) *(user->previous ? &user->previous->next : &user->runtime->users) = user->next;
    if (user->runtime && user->next) user->next->previous = user->previous;
    wblua_user *follower = user->follower;
    free(user);
    if (follower) release(follower);
}

void wblua_users_disown(wblua_runtime *runtime) {
    for (wblua_user *user = runtime->users; user; user = user->next) user->runtime = NULL;
    runtime->users = NULL;
}

#define NOTICE(role)                                                                                                   \
    static wb_status on_##role(void *user, const wb_notice *notice) {                                                  \
        return dispatch(&(call){user, #role, "p", .pointers = {notice}});                                              \
    }
NOTICE(notice)
NOTICE(add)
NOTICE(set)
NOTICE(remove)

#define PLUGIN_STEP(role)                                                                                              \
    static wb_status on_##role(void *user, wb_app app) {                                                               \
        return dispatch(&(call){user, #role, "n", {app}});                                                             \
    }
PLUGIN_STEP(build)
PLUGIN_STEP(finish)
PLUGIN_STEP(cleanup)

static wb_status on_system(void *user, void *const *args) {
    wb_status status = dispatch(&(call){user, "system", "p", .pointers = {(const void *)args}});
    if (status == WB_OK) return WB_OK;
    char message[WBLUA_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", wb_last_error());
    dispatch(&(call){user, "unwind", ""});
    return wb_fail(status, message);
}

static wb_status on_condition(void *user, wb_app app, uint32_t *run) {
    return dispatch(&(call){user, "condition", "np", {app}, {run}});
}

static wb_status on_method(void *user, wb_app app, void *self, void *const *args) {
    (void)self;
    return dispatch(&(call){user, "method", "np", {app}, {(const void *)args}});
}

static wb_status on_app_notice(void *user, const wb_app_notice *notice) {
    return dispatch(&(call){user, "app_notice", "p", .pointers = {notice}});
}

static wb_status on_level(void *user, wb_app app, wb_world world, const wb_url *url) {
    return dispatch(&(call){user, "level", "nnp", {app, world}, {url}});
}

static wb_status on_migrate(void *user, const wb_migration *migration) {
    return dispatch(&(call){user, "migrate", "p", .pointers = {migration}});
}

static wb_status on_write(void *user, const void *data, uint64_t size) {
    return dispatch(&(call){user, "write", "pn", {size}, {data}});
}

static wb_status on_read(void *user, void *data, uint64_t capacity, uint64_t *size) {
    return dispatch(&(call){user, "read", "pnp", {capacity}, {data, size}});
}

// user(owner, functions): a user pointer, to be released by the library or by `release`.
static int create_user(lua_State *L) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    if (runtime->closed) return luaL_error(L, "the Lua state is closing");
    wblua_user *user = malloc(sizeof *user);
    if (!user) return luaL_error(L, "not enough memory");
    *user = (wblua_user){runtime, runtime->guest, NULL, runtime->users};
    if (user->next) user->next->previous = user;
    runtime->users = user;
    lua_pushlightuserdata(L, user);
    lua_pushvalue(L, 2);
    lua_rawset(L, 1);
    wblua_push_item(L, runtime, WBLUA_OWNERS);
    lua_pushlightuserdata(L, user);
    lua_pushvalue(L, 1);
    lua_rawset(L, -3);
    lua_pushlightuserdata(L, user);
    return 1;
}

static int release_user(lua_State *L) {
    release(lua_touserdata(L, 1));
    return 0;
}

// release_with(user, follower): for a user pointer that has no release function of its own.
static int release_with(lua_State *L) {
    wblua_user *user = lua_touserdata(L, 1);
    wblua_user *follower = lua_touserdata(L, 2);
    follower->follower = user->follower;
    user->follower = follower;
    return 0;
}

// run(user) -> status: runs its function `run` as a callback is run.
static int run(lua_State *L) {
    wblua_enter(L);
    lua_pushinteger(L, dispatch(&(call){lua_touserdata(L, 1), "run", ""}));
    return 1;
}

// notice(pointer[, index]) -> its members in order. One call, where the generated getters would take ten.
static int read_notice(lua_State *L) {
    const wb_notice *first = lua_touserdata(L, 1);
    const wb_notice *notice = (const wb_notice *)((const char *)first + luaL_optinteger(L, 2, 0) * first->struct_size);
    lua_pushinteger(L, notice->on);
    wblua_push_id(L, notice->world);
    wblua_push_id(L, notice->entity);
    lua_pushinteger(L, notice->type);
    lua_pushinteger(L, notice->reason);
    wblua_push_address(L, notice->value);
    wblua_push_address(L, notice->previous);
    wblua_push_id(L, notice->old_target);
    wblua_push_id(L, notice->new_target);
    wblua_push_address(L, (const void *)notice->columns);
    return 10;
}

// functions(user): its table, or nil if the pointer is not one of this state's.
static int find_functions(lua_State *L) {
    wblua_push_item(L, wblua_runtime_of(L), WBLUA_OWNERS);
    lua_pushvalue(L, 1);
    lua_rawget(L, -2);
    if (lua_isnil(L, -1)) return 1;
    lua_pushvalue(L, 1);
    lua_rawget(L, -2);
    return 1;
}

void wblua_open_callbacks(lua_State *L) {
    static const luaL_Reg functions[] = {{"user", create_user},
                                         {"release", release_user},
                                         {"functions", find_functions},
                                         {"release_with", release_with},
                                         {"run", run},
                                         {"notice", read_notice},
                                         {NULL, NULL}};
#define ROLE(role)                                                                                                     \
    {                                                                                                                  \
        #role, WB_FUNCTION(on_##role)                                                                                  \
    }
    static const struct {
        const char *role;
        wb_function function;
    } callbacks[] = {ROLE(notice),     ROLE(add),    ROLE(set),     ROLE(remove),
                     ROLE(build),      ROLE(finish), ROLE(cleanup), ROLE(system),
                     ROLE(condition),  ROLE(method), ROLE(level),   ROLE(migrate),
                     ROLE(app_notice), ROLE(write),  ROLE(read),    {"release", WB_FUNCTION(release)}};
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    for (size_t i = 0; i < WB_COUNT(callbacks); i++) {
        lua_pushlightuserdata(L, (void *)(uintptr_t)callbacks[i].function);
        lua_setfield(L, -2, callbacks[i].role);
    }
    lua_setfield(L, -2, "callbacks");
}
