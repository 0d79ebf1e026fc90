/// The plugin Prefabs; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_PREFABS_H
#define WORLDBIT_PLUGINS_PREFABS_H

#include <worldbit/wrapper.h>

/// The component "wb.Prefab". Names the root of a template. Instances do not get it.
typedef struct wb_prefab {
    wb_string name;
} wb_prefab;

/// The resource "wb.Prefabs". Trees of entities, or snapshots of them, that are copied with overrides.

typedef struct wb_prefabs_define_options {
    const char *name; ///< Taken from any template that has it.
} wb_prefabs_define_options;

/// Makes a tree a template: Abstract, and perhaps named.
/// - `root`: The top of a tree by ChildOf.
static inline wb_status wb_prefabs_define(wb_app app, wb_entity root, const wb_prefabs_define_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_prefabs_define_options usual;
    if (!options) options = (wb_prefabs_define_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &root), wb_wrapper_value(WB_STRING, options->name)};
    return wb_wrapper_call(&call, "wb.Prefabs", "define", args, 2);
}

/// Adds a prefab from a snapshot's bytes, in place of any with that name.
static inline wb_status wb_prefabs_add_snapshot(
    wb_app app, const char *name, const uint8_t *data, uint64_t data_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_buffer(WB_U8, data, data_count)};
    return wb_wrapper_call(&call, "wb.Prefabs", "add_snapshot", args, 2);
}

/// Adds a prefab from a snapshot file. It follows the asset's reloads.
/// - `path`: Under a root of Assets.
static inline wb_status wb_prefabs_add_file(wb_app app, const char *name, const char *path) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_value(WB_STRING, path)};
    return wb_wrapper_call(&call, "wb.Prefabs", "add_file", args, 2);
}

/// Takes the name from a template, or else removes a snapshot's prefab.
static inline wb_status wb_prefabs_remove(wb_app app, const char *name) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name)};
    return wb_wrapper_call(&call, "wb.Prefabs", "remove", args, 1);
}

/// Whether a template or a snapshot's prefab has this name.
static inline wb_status wb_prefabs_has(wb_app app, const char *name, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Prefabs", "has", args, 2);
}

/// The root of the template with this name, or 0.
static inline wb_status wb_prefabs_find(wb_app app, const char *name, wb_entity *root) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_value(WB_ENTITY, root)};
    return wb_wrapper_call(&call, "wb.Prefabs", "find", args, 2);
}

/// A prefab's entities, parents first. A snapshot's have the ids that they were saved with.
static inline wb_status wb_prefabs_members(
    wb_app app, const char *name, const wb_entity **members, uint64_t *members_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, name), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Prefabs", "members", args, 2) < WB_OK) return call.status;
    if (members) *members = (const wb_entity *)args[1].data;
    if (members_count) *members_count = args[1].count;
    return call.status;
}

typedef struct wb_prefabs_instantiate_options {
    const wb_override *overrides; ///< Components, tags or fields, for the root or for a member.
    uint64_t overrides_count;
    wb_entity parent;
    const int32_t *cluster; ///< By default the parent's, or else 0. NULL means -1.
} wb_prefabs_instantiate_options;

/// Copies a tree, and gives the copy's root.
/// - `root`: The top of a tree by ChildOf.
static inline wb_status wb_prefabs_instantiate(
    wb_app app, wb_entity root, const wb_prefabs_instantiate_options *options, wb_entity *instance) {
    wb_wrapper call = {app, WB_OK};
    wb_prefabs_instantiate_options usual;
    if (!options) options = (wb_prefabs_instantiate_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &root), wb_wrapper_buffer(WB_OPAQUE, options->overrides, options->overrides_count),
        wb_wrapper_value(WB_ENTITY, &options->parent), wb_wrapper_value(WB_I32, options->cluster),
        wb_wrapper_value(WB_ENTITY, instance)};
    return wb_wrapper_call(&call, "wb.Prefabs", "instantiate", args, 5);
}

typedef struct wb_prefabs_instantiate_many_options {
    const wb_override *overrides; ///< Components, tags or fields, for the root or for a member.
    uint64_t overrides_count;
    wb_entity parent;
    const int32_t *cluster; ///< By default the parent's, or else 0. NULL means -1.
} wb_prefabs_instantiate_many_options;

/// Makes copies of a tree, all or none. An override may have a value for each.
/// - `root`: The top of a tree by ChildOf.
static inline wb_status wb_prefabs_instantiate_many(
    wb_app app, wb_entity root, uint32_t count, const wb_prefabs_instantiate_many_options *options,
    const wb_entity **instances, uint64_t *instances_count) {
    wb_wrapper call = {app, WB_OK};
    wb_prefabs_instantiate_many_options usual;
    if (!options) options = (wb_prefabs_instantiate_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &root), wb_wrapper_value(WB_U32, &count),
        wb_wrapper_buffer(WB_OPAQUE, options->overrides, options->overrides_count),
        wb_wrapper_value(WB_ENTITY, &options->parent), wb_wrapper_value(WB_I32, options->cluster),
        wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Prefabs", "instantiate_many", args, 6) < WB_OK) return call.status;
    if (instances) *instances = (const wb_entity *)args[5].data;
    if (instances_count) *instances_count = args[5].count;
    return call.status;
}

typedef struct wb_prefabs_spawn_options {
    const wb_override *overrides; ///< Components, tags or fields, for the root or for a member.
    uint64_t overrides_count;
    wb_entity parent;
    const int32_t *cluster; ///< By default the parent's, or else 0. NULL means -1.
} wb_prefabs_spawn_options;

/// Instantiates the prefab with this name.
static inline wb_status wb_prefabs_spawn(
    wb_app app, const char *name, const wb_prefabs_spawn_options *options, wb_entity *instance) {
    wb_wrapper call = {app, WB_OK};
    wb_prefabs_spawn_options usual;
    if (!options) options = (wb_prefabs_spawn_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, name), wb_wrapper_buffer(WB_OPAQUE, options->overrides, options->overrides_count),
        wb_wrapper_value(WB_ENTITY, &options->parent), wb_wrapper_value(WB_I32, options->cluster),
        wb_wrapper_value(WB_ENTITY, instance)};
    return wb_wrapper_call(&call, "wb.Prefabs", "spawn", args, 5);
}

typedef struct wb_prefabs_spawn_many_options {
    const wb_override *overrides; ///< Components, tags or fields, for the root or for a member.
    uint64_t overrides_count;
    wb_entity parent;
    const int32_t *cluster; ///< By default the parent's, or else 0. NULL means -1.
} wb_prefabs_spawn_many_options;

/// Instantiates the prefab with this name many times.
static inline wb_status wb_prefabs_spawn_many(
    wb_app app, const char *name, uint32_t count, const wb_prefabs_spawn_many_options *options,
    const wb_entity **instances, uint64_t *instances_count) {
    wb_wrapper call = {app, WB_OK};
    wb_prefabs_spawn_many_options usual;
    if (!options) options = (wb_prefabs_spawn_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, name), wb_wrapper_value(WB_U32, &count),
        wb_wrapper_buffer(WB_OPAQUE, options->overrides, options->overrides_count),
        wb_wrapper_value(WB_ENTITY, &options->parent), wb_wrapper_value(WB_I32, options->cluster),
        wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Prefabs", "spawn_many", args, 6) < WB_OK) return call.status;
    if (instances) *instances = (const wb_entity *)args[5].data;
    if (instances_count) *instances_count = args[5].count;
    return call.status;
}

/// What a member became in each of the instances that the last call made.
static inline wb_status wb_prefabs_copies_of(
    wb_app app, wb_entity member, const wb_entity **copies, uint64_t *copies_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &member), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Prefabs", "copies_of", args, 2) < WB_OK) return call.status;
    if (copies) *copies = (const wb_entity *)args[1].data;
    if (copies_count) *copies_count = args[1].count;
    return call.status;
}

#endif
// NOLINTEND
