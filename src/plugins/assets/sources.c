// Where files are found, and who loads them.
#include "plugins/assets/plugin.h"

#include "base/folder.h"
#include "base/rooted.h"

#include <stdio.h>

char *wbi_assets_copy_text(const wbi_assets *self, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = wbi_alloc(&self->service.allocator, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

// `*index` becomes the count if it is no root. A folder that is gone goes by the spelling that it is listed in.
static wb_status find_root(wbi_assets *self, const char **folder, wbi_path_kind *kind, uint32_t *index) {
    wbi_arena_reset(&self->result, &self->service.allocator);
    WBI_TRY(wbi_path_probe(*folder, kind));
    if (*kind == WBI_PATH_FOLDER) *folder = wbi_path_identity(&self->result, &self->service.allocator, *folder);
    if (!*folder) return wbi_error_status();
    for (*index = 0; *index < self->roots.count && strcmp(self->roots.items[*index], *folder) != 0;) ++*index;
    return WB_OK;
}

wb_status wbi_assets_add_root(wbi_assets *self, const char *folder, uint8_t first) {
    wbi_path_kind kind;
    uint32_t index = 0;
    WBI_TRY(find_root(self, &folder, &kind, &index));
    if (kind != WBI_PATH_FOLDER)
        return wbi_fail(WB_ERROR_MISSING, "\"%s\" is no folder, so it cannot be a root", folder);
    WBI_TRY(wbi_array_expect(&self->service.allocator, &self->roots, 1));
    char *root = index < self->roots.count ? self->roots.items[index] : wbi_assets_copy_text(self, folder);
    if (!root) return WB_ERROR_MEMORY;
    if (index < self->roots.count) wbi_array_erase(&self->roots, index);
    if (first) index = 0;
    wbi_array_insert(&self->roots, index, root);
    return WB_OK;
}

wb_status wbi_assets_remove_root(wbi_assets *self, const char *folder) {
    wbi_path_kind kind;
    uint32_t index = 0;
    WBI_TRY(find_root(self, &folder, &kind, &index));
    if (index == self->roots.count) return wbi_fail(WB_ERROR_MISSING, "\"%s\" is not a root", folder);
    wbi_free(&self->service.allocator, self->roots.items[index]);
    wbi_array_erase(&self->roots, index);
    return WB_OK;
}

wb_status wbi_assets_normalize(const char *written, char *path) {
    const char *fault = wbi_rooted_fault(written);
    // It separates names on Windows alone, so a game that used it would break elsewhere.
    if (!fault && strchr(written, '\\')) fault = "holds a backslash";
    *path = 0;
    if (!fault && !wbi_rooted_append(path, written)) fault = "leaves its root";
    if (!fault && !*path) fault = "names no file";
    if (!fault) return WB_OK;
    char shown[200];
    snprintf(shown, sizeof shown, "%.199s", written);
    for (char *at = shown; *at; at++) *at = (uint8_t)*at < ' ' || *at == 127 ? '?' : *at;
    return wbi_fail(WB_ERROR_ARGUMENT,
                    "the path \"%s\" %s: give one that is relative to a root, with `/` between names", shown, fault);
}

wb_status wbi_assets_locate(const wbi_assets *self, wbi_arena *arena, const char *path, const char **file) {
    for (uint32_t i = 0; i < self->roots.count; i++) {
        WBI_TRY(wbi_rooted_find(arena, &self->service.allocator, self->roots.items[i], "its root", path, file));
        if (*file) return WB_OK;
    }
    if (!self->roots.count)
        return wbi_fail(WB_ERROR_MISSING, "the asset \"%s\" is missing, for there is no root: call add_root", path);
    char tried[WBI_MESSAGE_SIZE];
    size_t used = 0;
    for (uint32_t i = 0; i < self->roots.count && used < sizeof tried; i++)
        used += (size_t)snprintf(tried + used, sizeof tried - used, "%s\"%s\"", i ? ", " : "", self->roots.items[i]);
    return wbi_fail(WB_ERROR_MISSING, "the asset \"%.300s\" is in none of the roots: %s", path, tried);
}

// Gives the extension its dot if it has none. `dotted` has room for WB_MAX_NAME + 2.
static wb_status find_loader(const wbi_assets *self, const char *extension, char *dotted, uint32_t *index) {
    const char *bare = extension + (*extension == '.');
    if (!*bare || strlen(bare) > WB_MAX_NAME || strpbrk(bare, "/\\*"))
        return wbi_fail(WB_ERROR_ARGUMENT, "\"%.80s\" is no extension: give one such as \".png\"", extension);
    snprintf(dotted, WB_MAX_NAME + 2, ".%s", bare);
    for (*index = 0; *index < self->loaders.count; ++*index) {
        const wbi_loader *loader = self->loaders.items[*index];
        if (strlen(loader->extension) == strlen(dotted) && wbi_loader_suits(loader, dotted)) break;
    }
    return WB_OK;
}

wb_status wbi_assets_add_loader(wbi_assets *self, const char *extension, wbi_yield yield, const wb_callback *callback) {
    char dotted[WB_MAX_NAME + 2];
    uint32_t index = 0;
    WBI_TRY(find_loader(self, extension, dotted, &index));
    WBI_TRY(wbi_array_expect(&self->service.allocator, &self->loaders, 1));
    wbi_loader *loader = wbi_loader_create(&self->service.allocator, dotted, yield);
    if (!loader) return WB_ERROR_MEMORY;
    if (callback) wbi_loader_own(loader, callback);
    wbi_loader *former = index < self->loaders.count ? self->loaders.items[index] : NULL;
    self->loaders.items[index] = loader;
    self->loaders.count += !former;
    wbi_loader_release(former);
    return WB_OK;
}

wb_status wbi_assets_remove_loader(wbi_assets *self, const char *extension) {
    char dotted[WB_MAX_NAME + 2];
    uint32_t index = 0;
    WBI_TRY(find_loader(self, extension, dotted, &index));
    if (index == self->loaders.count) return wbi_fail(WB_ERROR_MISSING, "there is no loader for \"%s\"", dotted);
    wbi_loader *loader = self->loaders.items[index];
    wbi_array_erase(&self->loaders, index);
    wbi_loader_release(loader);
    return WB_OK;
}

wbi_loader *wbi_assets_loader_of(const wbi_assets *self, const char *path) {
    wbi_loader *best = NULL;
    for (uint32_t i = 0; i < self->loaders.count; i++) {
        wbi_loader *loader = self->loaders.items[i];
        if (!wbi_loader_suits(loader, path) || wbi_loader_is_evicted(loader)) continue;
        if (!best || strlen(loader->extension) > strlen(best->extension)) best = loader;
    }
    return best;
}
