/// The plugin SceneManager; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_SCENE_MANAGER_H
#define WORLDBIT_PLUGINS_SCENE_MANAGER_H

#include <worldbit/wrapper.h>

/// The enum "wb.SceneStatus". Whether a scene is loaded, and awake.
typedef int32_t wb_scene_status;
enum {
    WB_SCENE_STATUS_UNLOADED = 0,
    WB_SCENE_STATUS_AWAKE = 1,
    WB_SCENE_STATUS_ASLEEP = 2,
};

/// The struct "wb.SceneInfo". A loaded scene.
typedef struct wb_scene_info {
    wb_string name;
    wb_string url; ///< The name with the options that it was loaded with.
    uint32_t cluster;
    uint8_t active; ///< A bool.
    uint8_t padding[3];
    uint8_t asleep; ///< A bool.
} wb_scene_info;

/// The resource "wb.SceneManager". Loads the app's levels into its world as scenes. A change that is asked for during a
/// frame happens when the next begins.

/// Adds a level from a snapshot's bytes. Every level of the app is a scene.
static inline wb_status wb_scene_manager_add_snapshot(
    wb_app app, const char *name, const uint8_t *data, uint64_t data_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_buffer(WB_U8, data, data_count)};
    return wb_wrapper_call(&call, "wb.SceneManager", "add_snapshot", args, 2);
}

/// Adds a level from a snapshot file, which is read at each load.
/// - `path`: Under a root of Assets.
static inline wb_status wb_scene_manager_add_file(wb_app app, const char *name, const char *path) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_value(WB_STRING, path)};
    return wb_wrapper_call(&call, "wb.SceneManager", "add_file", args, 2);
}

/// Builds a scene anew as the active one, and unloads all others.
/// - `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
static inline wb_status wb_scene_manager_load(wb_app app, const char *scene) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "load", args, 1);
}

/// Loads a scene beside the others, or wakes it.
/// - `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
static inline wb_status wb_scene_manager_load_additive(wb_app app, const char *scene) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "load_additive", args, 1);
}

typedef struct wb_scene_manager_switch_to_options {
    bool keep; ///< Put the scene that was active to sleep, and do not unload it.
} wb_scene_manager_switch_to_options;

/// Loads or wakes a scene in place of the active one. Other scenes stay.
/// - `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
static inline wb_status wb_scene_manager_switch_to(
    wb_app app, const char *scene, const wb_scene_manager_switch_to_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_switch_to_options usual;
    if (!options) options = (wb_scene_manager_switch_to_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, scene), wb_wrapper_value(WB_BOOL, &options->keep)};
    return wb_wrapper_call(&call, "wb.SceneManager", "switch_to", args, 2);
}

typedef struct wb_scene_manager_reload_options {
    const char *scene; ///< By default, the active one.
} wb_scene_manager_reload_options;

/// Builds a loaded scene anew.
static inline wb_status wb_scene_manager_reload(wb_app app, const wb_scene_manager_reload_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_reload_options usual;
    if (!options) options = (wb_scene_manager_reload_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "reload", args, 1);
}

typedef struct wb_scene_manager_unload_options {
    const char *scene; ///< By default, the active one.
} wb_scene_manager_unload_options;

/// Destroys a scene's entities, if it is loaded.
static inline wb_status wb_scene_manager_unload(wb_app app, const wb_scene_manager_unload_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_unload_options usual;
    if (!options) options = (wb_scene_manager_unload_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "unload", args, 1);
}

typedef struct wb_scene_manager_sleep_options {
    const char *scene; ///< By default, the active one.
} wb_scene_manager_sleep_options;

/// Hides a scene's entities from queries, and keeps them as they are.
static inline wb_status wb_scene_manager_sleep(wb_app app, const wb_scene_manager_sleep_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_sleep_options usual;
    if (!options) options = (wb_scene_manager_sleep_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "sleep", args, 1);
}

typedef struct wb_scene_manager_wake_options {
    const char *scene; ///< By default, the active one.
} wb_scene_manager_wake_options;

/// Ends a scene's sleep.
static inline wb_status wb_scene_manager_wake(wb_app app, const wb_scene_manager_wake_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_wake_options usual;
    if (!options) options = (wb_scene_manager_wake_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "wake", args, 1);
}

/// Makes a loaded scene the active one.
static inline wb_status wb_scene_manager_set_active(wb_app app, const char *scene) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, scene)};
    return wb_wrapper_call(&call, "wb.SceneManager", "set_active", args, 1);
}

typedef struct wb_scene_manager_travel_options {
    bool seamless; ///< Read its snapshot on another thread, while frames go on.
} wb_scene_manager_travel_options;

/// Travels to a new world, whose one scene is this.
/// - `scene`: A level's name, perhaps with options, as in "arena?mode=ctf#north".
static inline wb_status wb_scene_manager_travel(
    wb_app app, const char *scene, const wb_scene_manager_travel_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_travel_options usual;
    if (!options) options = (wb_scene_manager_travel_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, scene), wb_wrapper_value(WB_BOOL, &options->seamless)};
    return wb_wrapper_call(&call, "wb.SceneManager", "travel", args, 2);
}

/// Whether a scene is loaded, and awake.
static inline wb_status wb_scene_manager_status(wb_app app, const char *scene, wb_scene_status *status) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, scene), wb_wrapper_value(WB_I32, status)};
    return wb_wrapper_call(&call, "wb.SceneManager", "status", args, 2);
}

/// The name of the active scene, or an empty text.
static inline wb_status wb_scene_manager_active(wb_app app, const char **scene) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.SceneManager", "active", args, 1) < WB_OK) return call.status;
    if (scene) *scene = (const char *)args[0].data;
    return call.status;
}

/// The loaded scenes, oldest first.
static inline wb_status wb_scene_manager_loaded(wb_app app, const wb_scene_info **scenes, uint64_t *scenes_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_result(wb_wrapper_type(&call, "wb.SceneInfo", 32))};
    if (wb_wrapper_call(&call, "wb.SceneManager", "loaded", args, 1) < WB_OK) return call.status;
    if (scenes) *scenes = (const wb_scene_info *)args[0].data;
    if (scenes_count) *scenes_count = args[0].count;
    return call.status;
}

/// How many requests wait for the next frame.
static inline wb_status wb_scene_manager_pending(wb_app app, uint32_t *count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U32, count)};
    return wb_wrapper_call(&call, "wb.SceneManager", "pending", args, 1);
}

typedef struct wb_scene_manager_cluster_options {
    const char *scene; ///< By default, the active one.
} wb_scene_manager_cluster_options;

/// The cluster of a loaded scene. What is spawned in it belongs to the scene.
static inline wb_status wb_scene_manager_cluster(
    wb_app app, const wb_scene_manager_cluster_options *options, uint32_t *cluster) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_cluster_options usual;
    if (!options) options = (wb_scene_manager_cluster_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->scene), wb_wrapper_value(WB_U32, cluster)};
    return wb_wrapper_call(&call, "wb.SceneManager", "cluster", args, 2);
}

/// The name of an entity's scene, or an empty text.
static inline wb_status wb_scene_manager_scene_of(wb_app app, wb_entity entity, const char **scene) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.SceneManager", "scene_of", args, 2) < WB_OK) return call.status;
    if (scene) *scene = (const char *)args[1].data;
    return call.status;
}

typedef struct wb_scene_manager_spawn_options {
    const char *scene; ///< By default, the active one.
} wb_scene_manager_spawn_options;

/// Creates an entity in a scene.
static inline wb_status wb_scene_manager_spawn(
    wb_app app, const wb_override *components, uint64_t components_count, const wb_scene_manager_spawn_options *options,
    wb_entity *entity) {
    wb_wrapper call = {app, WB_OK};
    wb_scene_manager_spawn_options usual;
    if (!options) options = (wb_scene_manager_spawn_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_OPAQUE, components, components_count), wb_wrapper_value(WB_STRING, options->scene),
        wb_wrapper_value(WB_ENTITY, entity)};
    return wb_wrapper_call(&call, "wb.SceneManager", "spawn", args, 3);
}

/// The enum "wb.SceneChange". What can happen to a scene.
typedef int32_t wb_scene_change;
enum {
    WB_SCENE_CHANGE_LOADED = 0,
    WB_SCENE_CHANGE_UNLOADED = 1,
    WB_SCENE_CHANGE_SLEPT = 2,
    WB_SCENE_CHANGE_WOKE = 3,
    WB_SCENE_CHANGE_ACTIVATED = 4, ///< It became the active scene.
    WB_SCENE_CHANGE_FAILED = 5, ///< A request that had waited, or a travel, changed nothing.
};

/// The event "wb.SceneEvent". Something happened to a scene.
typedef struct wb_scene_event {
    wb_scene_change change;
    wb_string scene;
    wb_string message; ///< Why it failed.
} wb_scene_event;

/// The resource "wb.SceneManagerEvents". What happened to scenes for this frame.
typedef struct wb_scene_manager_events {
    wb_list events; ///< Of wb_scene_event.
} wb_scene_manager_events;

#endif
// NOLINTEND
