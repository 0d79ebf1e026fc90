// The plugin "Assets": files under root folders, each loaded once and shared. None of it is in the world.
#ifndef WBI_PLUGINS_ASSETS_PLUGIN_H
#define WBI_PLUGINS_ASSETS_PLUGIN_H

#include "base/map.h"
#include "plugins/assets/porter.h"
#include "plugins/service.h"

const wb_plugin_desc *wbi_assets_plugin(void);

enum { WBI_ASSET_LOADING, WBI_ASSET_READY, WBI_ASSET_FAILED };

typedef struct wbi_asset_event {
    uint64_t asset, version;
    wb_string path, error;
} wbi_asset_event;

// An asset is found by its path, and by its file. Each way is a map from a hash to a list through these.
typedef struct wbi_asset_key {
    struct wbi_asset_key *next;
    struct wbi_asset *asset;
    char *text;
} wbi_asset_key;

enum { WBI_BY_PATH, WBI_BY_FILE, WBI_KEY_COUNT };

typedef struct wbi_asset {
    const struct wbi_assets *owner;
    uint64_t handle;
    wbi_node node;
    wbi_asset_key keys[WBI_KEY_COUNT];
    uint64_t references, version;
    wbi_content *content; // Of the last load that succeeded; or NULL.
    wbi_job *job;         // Of the load that is under way; or NULL.
    bool finishing;       // Its loader is running on this thread.
    wb_status failure;    // Of the last load.
    char *message;        // May be NULL even so.
} wbi_asset;

typedef struct wbi_assets {
    wbi_service service;
    wb_type event;
    WBI_ARRAY(char *) roots;
    WBI_ARRAY(wbi_loader *) loaders;
    wbi_chain all;
    wbi_map keys[WBI_KEY_COUNT];
    wbi_chain jobs;          // Those in the background, in the order of their asking.
    uint32_t asked, waiting; // Such jobs since none was waiting, and those of them that are still wanted.
    wbi_porter porter;
    wbi_arena result; // A method's text.
} wbi_assets;

// sources.c: where files are found, and who loads them.

// A copy to free; or NULL.
char *wbi_assets_copy_text(const wbi_assets *self, const char *text);
wb_status wbi_assets_add_root(wbi_assets *self, const char *folder, uint8_t first);
wb_status wbi_assets_remove_root(wbi_assets *self, const char *folder);

// Checks a path, and spells it without `.`, `..` and doubled slashes. `path` has room for WBI_MAX_ROOTED_PATH + 2.
wb_status wbi_assets_normalize(const char *written, char *path);

// The identity of the file that a normal path means. WB_ERROR_MISSING names the roots.
wb_status wbi_assets_locate(const wbi_assets *self, wbi_arena *arena, const char *path, const char **file);

// `callback` is NULL for text.
wb_status wbi_assets_add_loader(wbi_assets *self, const char *extension, wbi_yield yield, const wb_callback *callback);
wb_status wbi_assets_remove_loader(wbi_assets *self, const char *extension);

// The loader with the longest extension that suits; NULL for plain bytes.
wbi_loader *wbi_assets_loader_of(const wbi_assets *self, const char *path);

// cache.c: the assets, and their keys.

// NULL, with the last error set, unless it is a live asset of this app.
wbi_asset *wbi_asset_get(const wbi_assets *self, uint64_t handle);
WBI_INLINE const char *wbi_asset_path(const wbi_asset *asset) {
    return asset->keys[WBI_BY_PATH].text;
}

// Finds the asset that a path means. If there is none, `*asset` becomes NULL and `job` gets the path and the file.
wb_status wbi_asset_find(const wbi_assets *self, const char *written, wbi_job *job, wbi_asset **asset);

// It has no reference yet.
wb_status wbi_asset_create(wbi_assets *self, const wbi_job *job, wbi_asset **created);
wb_status wbi_asset_set_key(wbi_assets *self, wbi_asset *asset, uint32_t which, const char *text);

// It has no job.
void wbi_asset_destroy(wbi_assets *self, wbi_asset *asset);

// loading.c: loads from their asking to their delivery.

wb_status wbi_assets_load(wbi_assets *self, const char *path, bool in_background, uint64_t *handle);
wb_status wbi_asset_reload(wbi_assets *self, wbi_asset *asset, bool in_background);
wb_status wbi_asset_release(wbi_assets *self, wbi_asset *asset);

// Finishes its load, if one is under way, and fails as the last one did.
wb_status wbi_asset_wait(wbi_assets *self, wbi_asset *asset);

// Fails as its last load did.
wb_status wbi_asset_outcome(const wbi_asset *asset);

// Delivers the jobs that are done, in order; or all, waiting for each.
wb_status wbi_assets_deliver(wbi_assets *self, bool all);
void wbi_assets_clear(wbi_assets *self);

// methods.c

wb_resource_desc wbi_assets_describe(wb_type resource);

#endif
