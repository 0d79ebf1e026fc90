/// Apps: a current world, the systems that run on it frame by frame, and all that outlives a level.
///
/// A frame is: plugins that are not finished yet; init hooks that have not run; travel; Startup systems that have not
/// run; First; any number of fixed steps, each FixedPreUpdate, FixedUpdate and FixedPostUpdate; PreUpdate; Update;
/// PostUpdate; Last. One thread at a time uses an app and its world.
///
/// What is added to an app belongs to the guest in its descriptor, and to the plugin that is being built or finished,
/// if any. It goes when either does.
#ifndef WORLDBIT_APP_H
#define WORLDBIT_APP_H

#include "observer.h"
#include "type.h"
#include "world.h"

WB_BEGIN_DECLS

typedef uint64_t wb_app;
typedef uint64_t wb_app_hook;

/// What an app is for.
enum {
    WB_CONTEXT_GAME = 0,
    /// Runs only WB_SYSTEM_IN_EDITOR systems. Its time stands still, so a frame alone never changes its world's hash.
    WB_CONTEXT_EDITOR = 1,
    WB_CONTEXT_PLAY_IN_EDITOR = 2, ///< Runs as a game does.
    WB_CONTEXT_EDITOR_PREVIEW = 3, ///< Runs as an editor does.
    WB_CONTEXT_GAME_PREVIEW = 4,   ///< Runs as a game does.
    WB_CONTEXT_INACTIVE = 5        ///< Its frames do nothing.
};

/// The world-scoped resource "Time", the first type of every app. It holds all that decides the fixed steps, so a
/// restored world takes the same ones again. `scale`, `fixed_delta` and `max_steps` may be changed at any time. Where
/// `fixed_delta` is 0, as after loading a file without Time, the next frame resets those three to the app's config.
typedef struct wb_time {
    double delta;       ///< Scaled seconds in this frame; in a fixed step, `fixed_delta`. 0 while paused.
    double elapsed;     ///< The sum of the frames' deltas in this world.
    double fixed_delta; ///< Seconds in a fixed step.
    double scale;       ///< Multiplies what wb_app_update is given.
    double accumulator; ///< Seconds that no fixed step has used yet.
    double alpha;       ///< `accumulator / fixed_delta` after the frame's steps: from 0 to below 1, for interpolation.
    uint64_t frame;     ///< Frames begun in this world; 1 in the first.
    uint64_t step;      ///< Fixed steps begun in this world; 1 in the first.
    uint64_t max_steps; ///< The most fixed steps in one frame. Whole steps beyond that are dropped.
} wb_time;

/// The type id of wb_time in an app's worlds.
#define WB_TIME 32

typedef struct wb_app_config {
    uint32_t struct_size;
    uint32_t context;             ///< WB_CONTEXT_*.
    const wb_world_config *world; ///< For each world of the app. The app uses its allocator. Its `guest` is ignored.
    double fixed_delta;           ///< Default 1/60.
    uint32_t max_steps;           ///< Default 8.
    const char *default_level;    ///< Where a URL without a level leads.
    wb_guest guest;               ///< Destroying this guest destroys the app.
} wb_app_config;

typedef struct wb_app_info {
    uint32_t struct_size;
    uint32_t context;
    uint32_t paused;
    uint32_t in_fixed_step; ///< 1 during a fixed step.
    uint32_t travel;        ///< WB_TRAVEL_IDLE, WB_TRAVEL_REQUESTED or WB_TRAVEL_LOADING.
    uint64_t engine;        ///< The wb_engine that lists it, or 0.
    wb_app editor;          ///< The app that wb_app_play_in_editor made it from, or 0.
    /// The app's own, valid while the app is. Plugins take their memory from it.
    const wb_allocator *allocator;
    uint32_t in_frame; ///< 1 during a frame, its travel included.
} wb_app_info;

/// Creates an app without plugins, on an empty, initialized world with WB_WORLD_OPEN_TYPES. `config` may be NULL.
/// Register types in that world: the app's later worlds get the same types, ids and hooks.
WB_API wb_status wb_app_create(const wb_app_config *config, wb_app *app);

/// Runs the shutdown hooks, then the plugins' cleanups, newest first, and frees the app and its world. A failing
/// callback gives WB_PARTIAL_CALLBACK. Refused inside the callbacks of the app and of its world.
WB_API wb_status wb_app_destroy(wb_app app);

/// The current world. The app owns it, and destroys it when it travels.
WB_API wb_world wb_app_world(wb_app app);

/// The app that a world belongs to, or 0.
WB_API wb_app wb_world_app(wb_world world);

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_app_describe(wb_app app, wb_app_info *info);

/// Changes what the app is for, to a WB_CONTEXT_*.
WB_API wb_status wb_app_set_context(wb_app app, uint32_t context);

/// Runs one frame of `delta` seconds. No clock has a say in it, so the same deltas give the same run. Whatever fails in
/// it, the frame goes on; the status is then positive, and the message is that of the first failure.
WB_API wb_status wb_app_update(wb_app app, double delta);

/// Runs `count` frames of exactly one fixed step each, paused or not, whatever the scale. It stops after a frame in
/// which something failed.
WB_API wb_status wb_app_step(wb_app app, uint32_t count);

/// While paused, time stands still and only Startup, Last and WB_SYSTEM_WHILE_PAUSED systems run. It takes effect at
/// the next frame.
WB_API wb_status wb_app_set_paused(wb_app app, uint32_t paused);

/// Creates a WB_CONTEXT_PLAY_IN_EDITOR app over a clone of the editor's world, in the editor's engine. It builds the
/// editor's plugins anew, and shares the systems, sets, schedules, levels, hooks, observer callbacks and resource
/// definitions that no plugin added. Its app-scoped resources start from their defaults, or as copies of those that the
/// host inserted without an object. A Startup system that has run in the editor does not run again. To stop playing,
/// destroy it.
WB_API wb_status wb_app_play_in_editor(wb_app editor, wb_app *play);

/// As wb_observer_create, but the observer follows the app from world to world, under the same handle.
WB_API wb_status wb_app_observe(wb_app app, const wb_observer_desc *desc, wb_observer *observer);

/// When a hook runs.
enum {
    WB_APP_INIT = 1,          ///< Once, before the next frame's travel and Startup.
    WB_APP_SHUTDOWN = 2,      ///< When an app that has run a frame is destroyed, while it is still whole.
    WB_APP_BEFORE_TRAVEL = 3, ///< The old world is still current. A failure calls the travel off.
    /// Another world has become current: the destination, a transition level, or the origin again after a failure
    /// behind one. The world before it is gone, or parked. Plugins make their queries and caches anew here.
    WB_APP_WORLD_CHANGED = 4,
    WB_APP_AFTER_TRAVEL = 5,  ///< The destination is current.
    WB_APP_TRAVEL_FAILED = 6, ///< The world that the travel began in is current.
    /// The URL names a host. Connect to it, and fill `world`, which becomes current unless this fails.
    WB_APP_CONNECT = 7
};

/// Its pointers are borrowed for the callback.
typedef struct wb_app_notice {
    uint32_t struct_size;
    uint32_t on; ///< WB_APP_*.
    wb_app app;
    wb_world world;           ///< The current one, except for WB_APP_CONNECT.
    const struct wb_url *url; ///< The destination; NULL for init and shutdown.
    wb_status status;         ///< Why the travel failed.
    const char *message;      ///< Likewise. Never NULL.
} wb_app_notice;

typedef wb_status (*wb_app_notice_fn)(void *user, const wb_app_notice *notice);

typedef struct wb_app_hook_desc {
    uint32_t struct_size;
    uint32_t on; ///< WB_APP_*.
    wb_app_notice_fn callback;
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_app_hook_desc;

/// Adds a hook. Hooks run in the order that they were added. `hook` may be NULL.
WB_API wb_status wb_app_hook_add(wb_app app, const wb_app_hook_desc *desc, wb_app_hook *hook);

/// Removes a hook, from its own callback too, and runs its release.
WB_API wb_status wb_app_hook_remove(wb_app_hook hook);

WB_END_DECLS

#endif
