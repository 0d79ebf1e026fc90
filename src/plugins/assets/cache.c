// The assets, and the keys by which two spellings of a file find the same one.
#include "plugins/assets/plugin.h"

#include "base/rooted.h"
#include "base/text.h"

wbi_asset *wbi_asset_get(const wbi_assets *self, uint64_t handle) {
    wbi_asset *asset = wbi_handle_get(handle, WBI_HANDLE_ASSET);
    if (!asset || asset->owner == self) return asset;
    wbi_error_format(WB_ERROR_HANDLE, "the asset %" PRIu64 " belongs to another app: load it in this one", handle);
    return NULL;
}

// One file is two assets if its names call for different loaders.
static wbi_asset *look_up(const wbi_assets *self, uint32_t which, const char *text, const char *path) {
    for (const wbi_asset_key *key = wbi_map_get(&self->keys[which], wbi_text_hash(text)); key; key = key->next) {
        if (strcmp(key->text, text) != 0) continue;
        if (which == WBI_BY_PATH ||
            wbi_assets_loader_of(self, wbi_asset_path(key->asset)) == wbi_assets_loader_of(self, path))
            return key->asset;
    }
    return NULL;
}

wb_status wbi_asset_find(const wbi_assets *self, const char *written, wbi_job *job, wbi_asset **asset) {
    char path[WBI_MAX_ROOTED_PATH + 2];
    *asset = NULL;
    WBI_TRY(wbi_assets_normalize(written, path));
    *asset = look_up(self, WBI_BY_PATH, path, path);
    if (*asset) return WB_OK;
    WBI_TRY(wbi_assets_locate(self, &job->texts, path, &job->file));
    *asset = look_up(self, WBI_BY_FILE, job->file, path);
    job->path = wbi_arena_text(&job->texts, &self->service.allocator, path);
    return job->path ? WB_OK : WB_ERROR_MEMORY;
}

static void drop_key(wbi_assets *self, wbi_asset *asset, uint32_t which) {
    wbi_asset_key *key = &asset->keys[which];
    if (!key->text) return;
    uint64_t hash = wbi_text_hash(key->text);
    wbi_asset_key *first = wbi_map_take(&self->keys[which], hash);
    wbi_asset_key **link = &first;
    while (*link != key) link = &(*link)->next;
    *link = key->next;
    if (first) wbi_map_put(&self->keys[which], hash, first);
    wbi_free(&self->service.allocator, key->text);
    key->text = NULL;
}

wb_status wbi_asset_set_key(wbi_assets *self, wbi_asset *asset, uint32_t which, const char *text) {
    wbi_map *map = &self->keys[which];
    if (asset->keys[which].text && strcmp(asset->keys[which].text, text) == 0) return WB_OK;
    WBI_TRY(wbi_map_expect(map, &self->service.allocator, 1));
    char *copy = wbi_assets_copy_text(self, text);
    if (!copy) return WB_ERROR_MEMORY;
    drop_key(self, asset, which);
    asset->keys[which] = (wbi_asset_key){wbi_map_get(map, wbi_text_hash(text)), asset, copy};
    wbi_map_put(map, wbi_text_hash(text), &asset->keys[which]);
    return WB_OK;
}

wb_status wbi_asset_create(wbi_assets *self, const wbi_job *job, wbi_asset **created) {
    wbi_asset *asset = wbi_alloc_zero(&self->service.allocator, sizeof *asset);
    if (!asset) return WB_ERROR_MEMORY;
    asset->owner = self;
    wbi_chain_append(&self->all, &asset->node);
    wb_status status = wbi_asset_set_key(self, asset, WBI_BY_PATH, job->path);
    if (status == WB_OK) status = wbi_asset_set_key(self, asset, WBI_BY_FILE, job->file);
    if (status == WB_OK) status = wbi_handle_create(WBI_HANDLE_ASSET, asset, &asset->handle);
    if (status == WB_OK) *created = asset;
    if (status != WB_OK) wbi_asset_destroy(self, asset);
    return status;
}

void wbi_asset_destroy(wbi_assets *self, wbi_asset *asset) {
    const wb_allocator *allocator = &self->service.allocator;
    wbi_content *content = asset->content;
    wbi_handle_destroy(asset->handle);
    for (uint32_t which = 0; which < WBI_KEY_COUNT; which++) drop_key(self, asset, which);
    wbi_chain_remove(&self->all, &asset->node);
    wbi_free(allocator, asset->message);
    wbi_free(allocator, asset);
    wbi_content_destroy(content, allocator); // Last, for its release function may call back.
}
