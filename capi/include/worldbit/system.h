/// Systems: functions that an app runs in schedules, with the parameters that they list.
///
/// Systems run one after another, in the order of their adding unless `before` and `after` say otherwise. Each one's
/// commands are applied when it returns, or dropped if it fails. They may be added, replaced and removed at any time; a
/// schedule that is running skips the removed ones, and gets the new ones the next time.
#ifndef WORLDBIT_SYSTEM_H
#define WORLDBIT_SYSTEM_H

#include "app.h"
#include "loop.h"

WB_BEGIN_DECLS

#define WB_STARTUP "Startup"
#define WB_FIRST "First"
#define WB_FIXED_PRE_UPDATE "FixedPreUpdate"
#define WB_FIXED_UPDATE "FixedUpdate"
#define WB_FIXED_POST_UPDATE "FixedPostUpdate"
#define WB_PRE_UPDATE "PreUpdate"
#define WB_UPDATE "Update"
#define WB_POST_UPDATE "PostUpdate"
#define WB_LAST "Last"

/// The most parameters of a system or a method. Each column of WB_PARAM_COLUMNS counts as one more.
#define WB_MAX_PARAMS 64

/// What a system asks for, and what its plain C function receives. Handles change when the app travels.
enum {
    WB_PARAM_QUERY = 1, ///< `wb_query`, of `query`.
    /// `uint32_t count`, then a pointer to `count` adjacent values per read or write term of `query`. The system is
    /// called once per packed batch. It can have one such parameter, or one WB_PARAM_BATCH.
    WB_PARAM_COLUMNS = 2,
    WB_PARAM_BATCH = 3,    ///< `const wb_batch *`, of `query` in `mode`. The system is called once per batch.
    WB_PARAM_RES = 4,      ///< `const T *`: the live value of the resource `type`.
    WB_PARAM_RES_MUT = 5,  ///< `T *`: the same, writable. It counts as a change.
    WB_PARAM_OBJECT = 6,   ///< `void *`: the object that was inserted with the resource `type`.
    WB_PARAM_READER = 7,   ///< `wb_reader`: the system's own, of the event `type`.
    WB_PARAM_WRITER = 8,   ///< `wb_world`: where to wb_event_send the event `type`.
    WB_PARAM_COMMANDS = 9, ///< `wb_commands`.
    WB_PARAM_WORLD = 10,   ///< `wb_world`.
    WB_PARAM_APP = 11,     ///< `wb_app`.
    WB_PARAM_USER = 12     ///< `void *`: the descriptor's `user`.
};

typedef struct wb_param_desc {
    uint32_t struct_size;
    uint32_t op; ///< WB_PARAM_*.
    wb_type type;
    const wb_query_desc *query;
    uint32_t mode; ///< For WB_PARAM_BATCH, as for wb_loop_open.
} wb_param_desc;

/// A plain C function of any parameters that returns wb_status. Cast to this with WB_FUNCTION.
typedef void (*wb_function)(void); // NOLINT(modernize-redundant-void-arg): C needs it.

/// The one signature that suits every system. `args` has an item per parameter: the address of the handle where the
/// plain function would get a handle, a `const wb_batch *` for WB_PARAM_COLUMNS, and otherwise the same pointer.
typedef wb_status (*wb_system_fn)(void *user, void *const *args);

/// Sets `*run`, which starts as 1, to 0 to skip a system. It is asked just before each system that it governs.
typedef wb_status (*wb_condition_fn)(void *user, wb_app app, uint32_t *run);

enum {
    /// It is thread-safe: run its batches on the world's threads, as WB_RUN_PARALLEL does. It cannot have query,
    /// reader, writer, app or writable resource parameters.
    WB_SYSTEM_PARALLEL = 1,
    WB_SYSTEM_IN_EDITOR = 2,    ///< Also run in an editor's contexts.
    WB_SYSTEM_WHILE_PAUSED = 4, ///< Also run while paused. There are no fixed steps then.
    WB_SYSTEM_NO_STATUS = 8     ///< `function` returns void.
};

typedef struct wb_system_desc {
    uint32_t struct_size;
    const char *name;      ///< Unique among the app's systems and sets.
    const char *schedule;  ///< Default WB_UPDATE.
    wb_function function;  ///< Called through libffi. Give this or `callback`.
    wb_system_fn callback; ///< Called directly.
    const wb_param_desc *params;
    uint32_t param_count;
    uint32_t flags;            ///< WB_SYSTEM_*.
    const char *const *before; ///< Systems and sets. Each must exist by the next frame; it may go later.
    uint32_t before_count;
    const char *const *after; ///< Likewise.
    uint32_t after_count;
    const char *const *sets; ///< The sets that it is in. Naming a set is enough to make it exist.
    uint32_t set_count;
    wb_condition_fn condition;
    void *user;
    wb_release_fn release;
    wb_guest guest;
    /// If any are listed, it is skipped at almost no cost unless a loaded entity has one of these components, tags or
    /// relations.
    const wb_type *only_with;
    uint32_t only_with_count;
} wb_system_desc;

/// Adds a system. One that would close an ordering cycle is refused with WB_ERROR_CYCLE.
WB_API wb_status wb_system_add(wb_app app, const wb_system_desc *desc);

/// Puts a system in the place of the one with its name. If it gives no `schedule`, it keeps that one's; likewise if it
/// gives none of `before`, `after` and `sets`.
WB_API wb_status wb_system_replace(wb_app app, const wb_system_desc *desc);

/// Removes a system, or what wb_system_set_add said of a set.
WB_API wb_status wb_system_remove(wb_app app, const char *name);

/// A disabled system is skipped. Its queries and readers report what happened meanwhile when it runs again.
WB_API wb_status wb_system_set_enabled(wb_app app, const char *name, uint32_t enabled);

/// Lists the systems of a schedule, or of all if that is NULL, in running order. A name is valid while its system is.
WB_API wb_status wb_system_list(wb_app app, const char *schedule, const char **out, uint32_t capacity, uint32_t *count);

typedef struct wb_system_info {
    uint32_t struct_size;
    uint32_t enabled;
    const char *schedule;
    uint64_t runs;
    uint64_t failures;
    double last_seconds; ///< Wall time of its last run, with its conditions and commands.
    double total_seconds;
} wb_system_info;

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_system_describe(wb_app app, const char *name, wb_system_info *info);

/// The order and condition that all systems in a set share.
typedef struct wb_system_set_desc {
    uint32_t struct_size;
    const char *name;
    const char *const *before;
    uint32_t before_count;
    const char *const *after;
    uint32_t after_count;
    wb_condition_fn condition;
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_system_set_desc;

/// Gives a set its order and condition. Systems join it by naming it, before or after this call.
WB_API wb_status wb_system_set_add(wb_app app, const wb_system_set_desc *desc);

/// Adds a schedule that runs right behind the schedule `after`, and as often; or only by wb_schedule_run, if that is
/// NULL. Adding the same one again does nothing.
WB_API wb_status wb_schedule_add(wb_app app, const char *name, const char *after);

/// Runs one schedule now, between frames or from a system of another schedule. Failures are as for wb_app_update.
WB_API wb_status wb_schedule_run(wb_app app, const char *name);

#ifndef SWIG
// Conveniences for system tables.
// clang-format off
#define WB_FUNCTION(function) ((wb_function)(function))
#define WB_PARAM(op, type) {sizeof(wb_param_desc), (op), (type), NULL, 0}
#define WB_RES(type) WB_PARAM(WB_PARAM_RES, type)
#define WB_RES_MUT(type) WB_PARAM(WB_PARAM_RES_MUT, type)
/// In C, `WB_COLUMNS(WB_WRITE(position), WB_READ(velocity))`; WB_QUERY and WB_BATCH take terms likewise.
#define WB_TERMS(...) \
    &(wb_query_desc){sizeof(wb_query_desc), (wb_term[]){__VA_ARGS__}, WB_COUNT(((wb_term[]){__VA_ARGS__})), 0, 0, 0, 0, 0}
#define WB_QUERY(...) {sizeof(wb_param_desc), WB_PARAM_QUERY, 0, WB_TERMS(__VA_ARGS__), 0}
#define WB_COLUMNS(...) {sizeof(wb_param_desc), WB_PARAM_COLUMNS, 0, WB_TERMS(__VA_ARGS__), 0}
#define WB_BATCH(...) {sizeof(wb_param_desc), WB_PARAM_BATCH, 0, WB_TERMS(__VA_ARGS__), 0}
// clang-format on
#endif

WB_END_DECLS

#endif
