// The hand-written half of worldbit.native: what its files share.
//
// A Lua error is a longjmp, so nothing here raises one while a library frame is below it: callbacks run protected, and
// failures travel as statuses until the library has returned. Any allocation in Lua may run a finalizer, and so a
// pointer into a world is fetched after the last allocation that precedes its use.
#ifndef WBLUA_NATIVE_H
#define WBLUA_NATIVE_H

#include "compat.h"

#include <worldbit/worldbit.h>

#include <stdbool.h>
#include <string.h>

#ifdef _WIN32
#define WBLUA_EXPORT __declspec(dllexport)
#else
#define WBLUA_EXPORT __attribute__((visibility("default")))
#endif

// The runtime: one per Lua state.

enum { WBLUA_MAX_DEPTH = 64 }; // Callbacks inside one another.

// The items of the runtime's table.
enum {
    WBLUA_OWNERS = 1, // User pointer -> the table that holds its functions. Weak.
    WBLUA_THREADS,    // Depth + 1 -> the Lua thread that callbacks run on at that depth.
    WBLUA_FAILURES,   // Depth + 1 -> the error of the first callback that failed in the current call.
    WBLUA_DETACH,     // The function that writes back the row which is out as plain tables.
    WBLUA_FACE,       // The functions that the Lua half lends to this one.
    WBLUA_DECODER,
    WBLUA_REF_METATABLE,
    WBLUA_PART_METATABLE, // Of refs to parts, which alone need a finalizer.
    WBLUA_CURSOR_METATABLE,
    WBLUA_TICKET_METATABLE,
    WBLUA_ITEM_COUNT = WBLUA_TICKET_METATABLE
};

typedef wb_status (*wblua_destroy_fn)(uint64_t handle);

// A handle whose Lua object was collected.
typedef struct wblua_orphan {
    struct wblua_orphan *next;
    wblua_destroy_fn destroy;
    uint64_t handle;
} wblua_orphan;

// The nodes of the parts that refs lead to; see part.h.
typedef struct wblua_parts {
    struct wblua_part **buckets; // Those without a parent.
    size_t bucket_count, count;
    struct wblua_part *spent; // Copies that wait to be released.
    size_t debt;              // Bytes that only a collection can free, and that the collector has not been told of.
} wblua_parts;

typedef struct wblua_runtime {
    const void *attached; // The cursor whose row is out as plain tables, or NULL.
    wb_guest guest;       // Owns what is made now: a script's guest while its code runs, else `own_guest`.
    wb_guest own_guest;
    uint32_t depth;   // Callbacks that are running.
    uint32_t reading; // Conversions under way that rely on their world staying open.
    uint32_t open_loops;
    struct wblua_cursor *cursors; // The open ones.
    bool closed;                  // The Lua state is being freed.
    struct wblua_user *users;     // The user pointers that the library has.
    wblua_orphan *orphans;
    wblua_parts parts;
    int table; // In the registry.
    bool failed[WBLUA_MAX_DEPTH + 1];
    lua_State *threads[WBLUA_MAX_DEPTH + 1];
} wblua_runtime;

// Creates the state's runtime unless it has one.
wblua_runtime *wblua_runtime_open(lua_State *L);
wblua_runtime *wblua_runtime_of(lua_State *L);
void wblua_push_item(lua_State *L, const wblua_runtime *runtime, int item);
void wblua_push_face(lua_State *L, const wblua_runtime *runtime, const char *name);
// Makes the metatable that is `item` of the runtime's table.
void wblua_define_metatable(lua_State *L, const wblua_runtime *runtime, int item, const char *name,
                            const luaL_Reg *metamethods);
// The userdata at `index` if it has that metatable; else NULL.
void *wblua_test_object(lua_State *L, const wblua_runtime *runtime, int index, int item);

void wblua_detach(lua_State *L, wblua_runtime *runtime);

// Precedes every call into the library, so that it sees what a loop has written and reports only its own failures.
static inline void wblua_prepare(lua_State *L, wblua_runtime *runtime) {
    if (runtime->attached) wblua_detach(L, runtime);
    runtime->failed[runtime->depth] = false;
}

// The same, for a caller that does not have the runtime.
wblua_runtime *wblua_enter(lua_State *L);

// A finalizer may run in the middle of anything, so it only queues its handle. NULL `*orphan` does nothing.
void wblua_orphan_queue(wblua_runtime *runtime, wblua_orphan **orphan);
wblua_orphan *wblua_orphan_create(lua_State *L, wblua_destroy_fn destroy);
void wblua_orphans_destroy(wblua_runtime *runtime);
// Releases the copies whose refs were collected.
void wblua_parts_sweep(wblua_runtime *runtime);
void wblua_parts_destroy(wblua_runtime *runtime);

// Callbacks.

// Makes sure that a callback can start at the current depth without allocating.
void wblua_reserve_thread(lua_State *L, wblua_runtime *runtime);
// Cuts off the callbacks that outlive the Lua state: from now on they do nothing.
void wblua_users_disown(wblua_runtime *runtime);

// Errors.

enum { WBLUA_MESSAGE_SIZE = 2048 };

// Pushes what a failed call must raise: the error of the callback that made it fail, or else the library's message.
void wblua_push_failure(lua_State *L, wblua_runtime *runtime, wb_status status);
void wblua_check(lua_State *L, wblua_runtime *runtime, wb_status status);
// As wb_fail, with a format. Returns false.
bool wblua_refuse(wb_status status, const char *format, ...);
// Raises the failure that wblua_refuse or the library has just recorded.
_Noreturn int wblua_raise(lua_State *L, wblua_runtime *runtime);

// Scalars and addresses.

uint32_t wblua_scalar_size(wb_type scalar);
// False if the value is not of that sort or does not fit. It raises no error and records none.
bool wblua_to_scalar(lua_State *L, int index, wb_type scalar, void *out);
// Records why wblua_to_scalar failed. Returns false.
bool wblua_refuse_scalar(lua_State *L, int index, wb_type scalar);
void wblua_push_scalar(lua_State *L, wb_type scalar, const void *value);
uint64_t wblua_check_integer(lua_State *L, int index, wb_type scalar);

void *wblua_check_address(lua_State *L, int index);
const char *wblua_check_text(lua_State *L, int index);
void wblua_push_address(lua_State *L, const void *address);
void *wblua_push_buffer(lua_State *L, uint64_t size);

static inline void wblua_push_id(lua_State *L, uint64_t id) {
#if WBLUA_JIT
    lua_pushnumber(L, (lua_Number)(int64_t)id);
#else
    lua_pushinteger(L, (lua_Integer)id);
#endif
}

// Ports: a world as this module sees it. Ports, refs and cursors share their world's anchor, whose items are these.

enum {
    WBLUA_TYPE_IDS = 1,    // Type or name -> id. It finds what it lacks.
    WBLUA_VALUE_METATABLES // Descriptor -> the metatable of its values. Likewise.
};

// The items of a value's metatable. Those from 1 on are its field names as Lua spells them.
enum { WBLUA_META_TYPE = 0, WBLUA_META_CURSOR = -1, WBLUA_META_COLUMN = -2, WBLUA_META_NAME = -3 };
enum { WBLUA_META_IS_TYPE = -4 }; // True in the metatable of a type itself.

typedef struct wblua_port {
    wblua_runtime *runtime;
    wb_world world;
} wblua_port;

// The port that is argument 1, prepared for a call. Only the Lua half passes ports, so it is not checked.
static inline const wblua_port *wblua_enter_port(lua_State *L) {
    const wblua_port *port = lua_touserdata(L, 1);
    if (!port) {
        wblua_refuse(WB_ERROR_ARGUMENT, "call this method with a colon, as in world:get(entity, Position)");
        wblua_raise(L, wblua_runtime_of(L));
    }
    wblua_prepare(L, port->runtime);
    return port;
}

// Values. Wherever the world's anchor is needed, argument 1 is a port, a ref or a cursor.

// What a place holds: one value or one list of them, or a fixed array of either.
typedef struct wblua_shape {
    wb_type type;
    uint32_t count;
    bool is_list;
} wblua_shape;

static inline wblua_shape wblua_field_shape(const wb_field_desc *field) {
    return (wblua_shape){field->type, field->count, (field->flags & WB_FIELD_LIST) != 0};
}

static inline const wb_field_desc *wblua_field_at(const wb_type_desc *desc, uint32_t index) {
    return (const wb_field_desc *)((const char *)desc->fields + (size_t)index * desc->fields->struct_size);
}

// Ignoring ASCII case and underscores.
bool wblua_names_match(const char *a, const char *b);
// NULL if there is none, and the failure is recorded.
const wb_field_desc *wblua_field_named(lua_State *L, int key, const wb_type_desc *desc);
// A list component stands for its list; any other type for itself.
wblua_shape wblua_type_shape(const wb_type_desc *desc, wb_type type);
// The bytes of one element: of the whole shape, unless that is a fixed array.
uint32_t wblua_element_size(wb_world world, wblua_shape shape);
uint32_t wblua_shape_size(wb_world world, wblua_shape shape);
// Fills uninitialized memory with a copy, or with the default if `source` is NULL. It can be released even after false.
bool wblua_shape_copy(wb_world world, wblua_shape shape, void *value, const void *source);
void wblua_shape_release(wb_world world, wblua_shape shape, void *value);

// The id of the type that the value at `index` is, names or belongs to.
wb_type wblua_check_type(lua_State *L, int index);
bool wblua_is_type(lua_State *L, int index);

// Overwrites a valid value in private memory. It raises no error: after false the failure is recorded, and the value
// must still be released.
bool wblua_encode(lua_State *L, const wblua_port *port, int index, wblua_shape shape, void *value);
// The same into uninitialized memory, starting from the type's default. After false there is nothing to release.
bool wblua_encode_new(lua_State *L, const wblua_port *port, int index, wb_type type, void *value);
// Puts `label` in front of the path in an encoding's failure. Returns false.
bool wblua_refuse_at(const char *label);
// Pushes a copy.
void wblua_decode(lua_State *L, const wblua_port *port, wblua_shape shape, const void *value);

// The protected part of that, which the runtime's table holds.
int wblua_run_decode(lua_State *L);

// Refs: live places, found anew at each use.

enum { WBLUA_COMPONENT, WBLUA_WORLD_RESOURCE, WBLUA_APP_RESOURCE };
enum { WBLUA_READ_ONLY, WBLUA_WRITABLE, WBLUA_MARKED }; // The last is writable, and its loop has marked the change.

// From a struct to a field, or from an array or a list to an item.
typedef struct wblua_step {
    wblua_shape shape; // Of what it leads to.
    uint32_t position; // From 0.
    uint32_t offset;   // Unless it starts from a list.
} wblua_step;

typedef struct wblua_ref {
    wblua_port port;
    uint64_t holder; // The entity, or the app.
    const wb_type_desc *root_desc;
    wb_type root;
    uint8_t source, access;
    wblua_shape shape;
    struct wblua_part *part; // NULL for the whole value.
} wblua_ref;

void wblua_ref_init(wblua_ref *ref, const wblua_port *port, int source, uint64_t holder, wb_type type, int access);
void wblua_push_ref(lua_State *L, const wblua_ref *ref);
// NULL if the place is gone, and the failure is recorded.
void *wblua_ref_find(const wblua_ref *ref, bool writing);
// Likewise, one step on from `place`, which holds a value of shape `from` somewhere in the ref's root.
char *wblua_follow(const wblua_ref *ref, wblua_shape from, const wblua_step *step, char *place, bool writing);
// The ref at `index`, or NULL.
const wblua_ref *wblua_test_ref(lua_State *L, const wblua_runtime *runtime, int index);
// True if the value at `index` is a ref or a loop's row.
bool wblua_to_ref(lua_State *L, const wblua_runtime *runtime, int index, wblua_ref *ref);
bool wblua_row_to_ref(lua_State *L, const wblua_runtime *runtime, int index, wblua_ref *ref);
uint32_t wblua_ref_length(lua_State *L, const wblua_ref *ref);
int wblua_ref_get(lua_State *L, const wblua_ref *ref, int key);
int wblua_ref_set(lua_State *L, const wblua_ref *ref, int key, int value);
// Precedes setting a whole component or resource to the value at index `value`: refs to its parts become copies.
// After false the failure is recorded.
bool wblua_ref_overwrite(lua_State *L, const wblua_ref *ref, int value);
// Lets the collector work off what parts hold outside Lua. Like an allocation, it may run finalizers.
void wblua_pace_collector(lua_State *L, wblua_runtime *runtime);
int wblua_list_insert(lua_State *L, const wblua_ref *ref, uint32_t index, int value);
// Pushes the method of lists with the name at `key`.
int wblua_push_list_method(lua_State *L, const wblua_ref *ref, int key);

// Ends the cursors of a query that is about to be destroyed. Only a finalizer can have kept one.
void wblua_cursors_end(wblua_runtime *runtime, wb_query query);

// Each file's functions, added to the module on top of the stack.
void wblua_open_runtime(lua_State *L, wblua_runtime *runtime);
void wblua_open_errors(lua_State *L);
void wblua_open_memory(lua_State *L);
void wblua_open_callbacks(lua_State *L);
void wblua_open_values(lua_State *L);
void wblua_open_refs(lua_State *L, const wblua_runtime *runtime);
void wblua_open_entities(lua_State *L);
void wblua_open_cursors(lua_State *L, const wblua_runtime *runtime);
void wblua_open_rows(lua_State *L);

#endif
