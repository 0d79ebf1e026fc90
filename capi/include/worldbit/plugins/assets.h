/// The plugin Assets; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_ASSETS_H
#define WORLDBIT_PLUGINS_ASSETS_H

#include <worldbit/wrapper.h>

/// The enum "wb.AssetStatus". Whether an asset can be used.
typedef int32_t wb_asset_status;
enum {
    WB_ASSET_STATUS_LOADING = 0,
    WB_ASSET_STATUS_READY = 1, ///< It stays so during a reload, and after one that failed.
    WB_ASSET_STATUS_FAILED = 2,
};

/// The resource "wb.Assets". Files under root folders, loaded once and shared by counted handles.

typedef struct wb_assets_add_root_options {
    bool first; ///< Search it before the others, as for a mod.
} wb_assets_add_root_options;

/// Adds a folder to search, after those that are there.
static inline wb_status wb_assets_add_root(wb_app app, const char *folder, const wb_assets_add_root_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_assets_add_root_options usual;
    if (!options) options = (wb_assets_add_root_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, folder), wb_wrapper_value(WB_BOOL, &options->first)};
    return wb_wrapper_call(&call, "wb.Assets", "add_root", args, 2);
}

/// Stops searching a folder. What was loaded stays.
static inline wb_status wb_assets_remove_root(wb_app app, const char *folder) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, folder)};
    return wb_wrapper_call(&call, "wb.Assets", "remove_root", args, 1);
}

/// How many roots there are.
static inline wb_status wb_assets_root_count(wb_app app, uint32_t *count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U32, count)};
    return wb_wrapper_call(&call, "wb.Assets", "root_count", args, 1);
}

/// The absolute path of a root, counting from 0 in the order of searching.
static inline wb_status wb_assets_root(wb_app app, uint32_t index, const char **folder) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U32, &index), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Assets", "root", args, 2) < WB_OK) return call.status;
    if (folder) *folder = (const char *)args[1].data;
    return call.status;
}

/// Whether a root has a file at this path.
/// - `path`: Relative to a root, with `/` between names.
static inline wb_status wb_assets_exists(wb_app app, const char *path, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, path), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Assets", "exists", args, 2);
}

/// The absolute path of the file, for a library that opens files itself.
/// - `path`: Relative to a root, with `/` between names.
static inline wb_status wb_assets_locate(wb_app app, const char *path, const char **file) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, path), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Assets", "locate", args, 2) < WB_OK) return call.status;
    if (file) *file = (const char *)args[1].data;
    return call.status;
}

/// Makes objects of the files with an extension, from their next load on.
/// - `extension`: Such as ".png" or ".tar.gz", in any case.
/// - `loader`: Gets the path and the file's bytes, and gives any object. Its `args` are `path`, `data`, `value`.
static inline wb_status wb_assets_add_loader(wb_app app, const char *extension, const wb_callback *loader) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, extension), wb_wrapper_value(WB_OPAQUE, loader)};
    return wb_wrapper_call(&call, "wb.Assets", "add_loader", args, 2);
}

/// Converts the bytes of the files with an extension.
/// - `extension`: Such as ".png" or ".tar.gz", in any case.
/// - `loader`: Gets the path and the file's bytes, and gives other bytes. Its `args` are `path`, `data`, `converted`.
static inline wb_status wb_assets_add_bytes_loader(wb_app app, const char *extension, const wb_callback *loader) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, extension), wb_wrapper_value(WB_OPAQUE, loader)};
    return wb_wrapper_call(&call, "wb.Assets", "add_bytes_loader", args, 2);
}

/// Refuses the files with an extension unless they are UTF-8.
/// - `extension`: Such as ".png" or ".tar.gz", in any case.
static inline wb_status wb_assets_add_text_loader(wb_app app, const char *extension) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, extension)};
    return wb_wrapper_call(&call, "wb.Assets", "add_text_loader", args, 1);
}

/// Leaves the files with an extension as bytes.
/// - `extension`: Such as ".png" or ".tar.gz", in any case.
static inline wb_status wb_assets_remove_loader(wb_app app, const char *extension) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, extension)};
    return wb_wrapper_call(&call, "wb.Assets", "remove_loader", args, 1);
}

/// Loads a file now, unless it is loaded, and takes a reference to its asset.
/// - `path`: Relative to a root, with `/` between names.
static inline wb_status wb_assets_load(wb_app app, const char *path, uint64_t *asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, path), wb_wrapper_value(WB_U64, asset)};
    return wb_wrapper_call(&call, "wb.Assets", "load", args, 2);
}

/// Takes a reference to an asset that becomes ready when a later frame begins.
/// - `path`: Relative to a root, with `/` between names.
static inline wb_status wb_assets_load_in_background(wb_app app, const char *path, uint64_t *asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, path), wb_wrapper_value(WB_U64, asset)};
    return wb_wrapper_call(&call, "wb.Assets", "load_in_background", args, 2);
}

/// The asset of a file, or 0. It takes no reference.
/// - `path`: Relative to a root, with `/` between names.
static inline wb_status wb_assets_find(wb_app app, const char *path, uint64_t *asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, path), wb_wrapper_value(WB_U64, asset)};
    return wb_wrapper_call(&call, "wb.Assets", "find", args, 2);
}

/// Takes another reference.
static inline wb_status wb_assets_retain(wb_app app, uint64_t asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset)};
    return wb_wrapper_call(&call, "wb.Assets", "retain", args, 1);
}

/// Gives a reference back. With the last, the asset goes and its handle is stale.
static inline wb_status wb_assets_release(wb_app app, uint64_t asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset)};
    return wb_wrapper_call(&call, "wb.Assets", "release", args, 1);
}

/// Finishes an asset's load now, and fails if that did.
static inline wb_status wb_assets_wait(wb_app app, uint64_t asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset)};
    return wb_wrapper_call(&call, "wb.Assets", "wait", args, 1);
}

/// Finishes every load now, and reports the first failure.
static inline wb_status wb_assets_wait_all(wb_app app) {
    wb_wrapper call = {app, WB_OK};
    return wb_wrapper_call(&call, "wb.Assets", "wait_all", NULL, 0);
}

/// Loads an asset again now. After a failure it keeps what it had.
static inline wb_status wb_assets_reload(wb_app app, uint64_t asset) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset)};
    return wb_wrapper_call(&call, "wb.Assets", "reload", args, 1);
}

typedef struct wb_assets_invalidate_options {
    const char *path; ///< By default, every asset.
} wb_assets_invalidate_options;

/// Says that a file has changed. Its asset, if any, is loaded again in the background.
static inline wb_status wb_assets_invalidate(wb_app app, const wb_assets_invalidate_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_assets_invalidate_options usual;
    if (!options) options = (wb_assets_invalidate_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->path)};
    return wb_wrapper_call(&call, "wb.Assets", "invalidate", args, 1);
}

/// How many loads are under way.
static inline wb_status wb_assets_pending(wb_app app, uint32_t *count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U32, count)};
    return wb_wrapper_call(&call, "wb.Assets", "pending", args, 1);
}

/// The finished share, from 0 to 1, of the loads since none was under way.
static inline wb_status wb_assets_progress(wb_app app, double *share) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_F64, share)};
    return wb_wrapper_call(&call, "wb.Assets", "progress", args, 1);
}

/// Whether an asset can be used.
static inline wb_status wb_assets_status(wb_app app, uint64_t asset, wb_asset_status *status) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_value(WB_I32, status)};
    return wb_wrapper_call(&call, "wb.Assets", "status", args, 2);
}

/// How often an asset was loaded with success.
static inline wb_status wb_assets_version(wb_app app, uint64_t asset, uint64_t *number) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_value(WB_U64, number)};
    return wb_wrapper_call(&call, "wb.Assets", "version", args, 2);
}

/// How many references an asset has.
static inline wb_status wb_assets_references(wb_app app, uint64_t asset, uint64_t *number) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_value(WB_U64, number)};
    return wb_wrapper_call(&call, "wb.Assets", "references", args, 2);
}

/// The path by which an asset was first asked for.
static inline wb_status wb_assets_path_of(wb_app app, uint64_t asset, const char **text) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Assets", "path_of", args, 2) < WB_OK) return call.status;
    if (text) *text = (const char *)args[1].data;
    return call.status;
}

/// Why an asset's last load failed, or an empty text.
static inline wb_status wb_assets_error_of(wb_app app, uint64_t asset, const char **text) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Assets", "error_of", args, 2) < WB_OK) return call.status;
    if (text) *text = (const char *)args[1].data;
    return call.status;
}

/// An asset's bytes. In C they are valid until it is loaded again or goes.
static inline wb_status wb_assets_get_bytes(wb_app app, uint64_t asset, const uint8_t **data, uint64_t *data_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_result(WB_U8)};
    if (wb_wrapper_call(&call, "wb.Assets", "get_bytes", args, 2) < WB_OK) return call.status;
    if (data) *data = (const uint8_t *)args[1].data;
    if (data_count) *data_count = args[1].count;
    return call.status;
}

/// An asset's bytes as UTF-8 text, without a byte order mark.
static inline wb_status wb_assets_get_text(wb_app app, uint64_t asset, const char **text) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Assets", "get_text", args, 2) < WB_OK) return call.status;
    if (text) *text = (const char *)args[1].data;
    return call.status;
}

/// The object that an asset's loader made.
/// - `value`: Set its `struct_size` first.
static inline wb_status wb_assets_get_object(wb_app app, uint64_t asset, wb_object *value) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &asset), wb_wrapper_value(WB_OPAQUE, value)};
    return wb_wrapper_call(&call, "wb.Assets", "get_object", args, 2);
}

/// The event "wb.AssetEvent". A load has ended.
typedef struct wb_asset_event {
    uint64_t asset;
    uint64_t version; ///< Above 1 after a reload.
    wb_string path;
    wb_string error; ///< Why it failed; empty if it did not.
} wb_asset_event;

/// The resource "wb.AssetsEvents". The loads in the background, and the reloads, that ended for this frame.
typedef struct wb_assets_events {
    wb_list events; ///< Of wb_asset_event.
} wb_assets_events;

#endif
// NOLINTEND
