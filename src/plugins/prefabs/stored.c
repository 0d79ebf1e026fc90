// Prefabs from snapshots, and their molds.
#include "plugins/prefabs/plugin.h"

#include "base/map.h"

static void free_mold(wbi_mold *mold, const wb_allocator *allocator) {
    if (mold->world) wb_world_destroy(mold->world);
    wbi_array_free(allocator, &mold->members);
    wbi_array_free(allocator, &mold->stored_ids);
    mold->world = 0;
}

// The same types get the same ids, and a load migrates the stored values to them.
static wb_status copy_types(const wbi_prefabs *self, wb_world to) {
    const wb_allocator *allocator = &self->service.allocator;
    WBI_ARRAY(wb_type_desc) descs = {0};
    wb_status status = WB_OK;
    while (status == WB_OK) {
        const wb_type_desc *desc = wb_type_describe(self->service.world, WB_FIRST_USER_TYPE + descs.count);
        if (!desc) break;
        status = wbi_array_expect(allocator, &descs, 1);
        if (status == WB_OK) wbi_array_push(&descs, *desc);
    }
    if (status == WB_OK) status = wb_register_all(to, descs.items, descs.count, NULL);
    wbi_array_free(allocator, &descs);
    return status;
}

// Several entities without a parent get one in common.
static wb_status find_root(wb_world world, const wb_report_info *loaded, wb_entity *root) {
    uint64_t top_count = 0;
    for (uint64_t i = 0; i < loaded->id_count; i++) {
        if (wb_has(world, loaded->new_ids[i], WB_CHILD_OF)) continue;
        *root = loaded->new_ids[i];
        top_count++;
    }
    if (top_count == 0) return wbi_fail(WB_ERROR_ARGUMENT, "the snapshot holds no entity to be the root");
    if (top_count == 1) return WB_OK;
    WBI_TRY(wb_spawn(world, NULL, NULL, NULL, 0, root));
    for (uint64_t i = 0; i < loaded->id_count; i++) {
        if (!wb_has(world, loaded->new_ids[i], WB_CHILD_OF))
            WBI_TRY(wb_link(world, loaded->new_ids[i], WB_CHILD_OF, *root));
    }
    return WB_OK;
}

static wb_status list_members(const wb_allocator *allocator, wbi_mold *mold, wb_report report) {
    wb_report_info loaded = {sizeof loaded};
    wb_entity root = 0;
    WBI_TRY(wb_report_describe(report, &loaded));
    WBI_TRY(find_root(mold->world, &loaded, &root));
    WBI_TRY(wbi_tree_list(allocator, mold->world, root, &mold->members));
    WBI_TRY(wb_add_many(mold->world, mold->members.items, mold->members.count, WB_ABSTRACT, NULL, 0));
    wbi_map stored_ids = {0};
    WBI_TRY(wbi_array_reserve(allocator, &mold->stored_ids, mold->members.count));
    WBI_TRY(wbi_map_expect(&stored_ids, allocator, (uint32_t)loaded.id_count));
    for (uint64_t i = 0; i < loaded.id_count; i++)
        wbi_map_put(&stored_ids, loaded.new_ids[i], (void *)&loaded.old_ids[i]);
    for (uint32_t m = 0; m < mold->members.count; m++) {
        const wb_entity *stored = wbi_map_get(&stored_ids, mold->members.items[m]);
        wbi_array_push(&mold->stored_ids, stored ? *stored : 0);
    }
    wbi_map_free(&stored_ids, allocator);
    return WB_OK;
}

static wb_status fill_mold(const wbi_prefabs *self, wbi_mold *mold, const wb_argument *snapshot) {
    const wb_allocator *allocator = &self->service.allocator;
    const wb_load_desc as_new = {sizeof as_new, WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER};
    WBI_TRY(wb_world_create(&(wb_world_config){sizeof(wb_world_config), .allocator = allocator}, &mold->world));
    WBI_TRY(copy_types(self, mold->world));
    WBI_TRY(wb_world_initialize(mold->world, 0));
    wb_report report;
    WBI_TRY(wb_load(mold->world, snapshot->count ? snapshot->data : "", snapshot->count, &as_new, &report));
    wb_status status = list_members(allocator, mold, report);
    wb_report_destroy(report);
    return status;
}

// Calls a method of Assets that takes the prefab's asset, and gives one result or none.
static wb_status ask_assets(const wbi_prefabs *self, const char *method, uint64_t asset, wb_argument *result) {
    wb_argument args[2] = {WB_ARGUMENT(WB_U64, &asset)};
    if (result) args[1] = *result;
    WBI_TRY(wb_method_call(self->service.app, self->assets, method, args, result ? 2 : 1));
    if (result) *result = args[1];
    return WB_OK;
}

static wb_status prepare(wbi_prefabs *self, wbi_stored_prefab *prefab, bool remake) {
    wb_argument snapshot = WB_BUFFER(WB_U8, prefab->data, prefab->size);
    uint64_t version = 0;
    if (prefab->path && !prefab->asset) {
        wb_argument args[] = {WB_ARGUMENT(WB_STRING, prefab->path), WB_ARGUMENT(WB_U64, &prefab->asset)};
        WBI_TRY(wb_method_call(self->service.app, self->assets, "load", args, WB_COUNT(args)));
    }
    if (prefab->path) WBI_TRY(ask_assets(self, "version", prefab->asset, &(wb_argument)WB_ARGUMENT(WB_U64, &version)));
    if (prefab->mold.world && prefab->version == version && !remake) return WB_OK;
    if (prefab->path) WBI_TRY(ask_assets(self, "get_bytes", prefab->asset, &snapshot));
    wbi_mold mold = {0};
    wb_status status = fill_mold(self, &mold, &snapshot);
    free_mold(status == WB_OK ? &prefab->mold : &mold, &self->service.allocator);
    if (status != WB_OK) return status;
    prefab->mold = mold;
    prefab->version = version;
    return WB_OK;
}

wb_status wbi_stored_prefab_prepare(wbi_prefabs *self, wbi_stored_prefab *prefab, bool remake) {
    wbi_prefabs_sync(self);
    prefab->preparing++;
    wb_status status = prepare(self, prefab, remake);
    prefab->preparing--;
    return status == WB_OK ? WB_OK : wbi_fail(status, "the prefab '%s': %s", prefab->name, wbi_error_message());
}

static void destroy(wbi_prefabs *self, wbi_stored_prefab *prefab, bool release) {
    wbi_error outer = {0};
    wbi_error_keep(&outer);
    if (prefab->asset && release) ask_assets(self, "release", prefab->asset, NULL);
    free_mold(&prefab->mold, &self->service.allocator);
    wbi_free(&self->service.allocator, prefab);
    wbi_error_raise(&outer);
}

wbi_stored_prefab *wbi_stored_prefab_find(const wbi_prefabs *self, const char *name) {
    for (uint32_t i = 0; i < self->stored.count; i++) {
        if (strcmp(self->stored.items[i]->name, name) == 0) return self->stored.items[i];
    }
    return NULL;
}

wb_status wbi_stored_prefab_remove(wbi_prefabs *self, wbi_stored_prefab *prefab) {
    if (prefab->preparing)
        return wbi_fail(WB_ERROR_BUSY, "the prefab '%s' cannot go while its file is being loaded", prefab->name);
    uint32_t index = 0;
    while (self->stored.items[index] != prefab) index++;
    wbi_array_erase(&self->stored, index);
    destroy(self, prefab, true);
    return WB_OK;
}

static const void *append(uint8_t **next, const void *data, size_t size) {
    if (!data) return NULL;
    *next += size;
    return memcpy(*next - size, data, size);
}

wb_status wbi_stored_prefab_add(wbi_prefabs *self, wbi_stored_prefab wanted, bool lazy) {
    if (!*wanted.name) return wbi_fail(WB_ERROR_ARGUMENT, "`name` is empty: a prefab from a snapshot needs one");
    size_t name_size = strlen(wanted.name) + 1;
    size_t path_size = wanted.path ? strlen(wanted.path) + 1 : 0;
    wbi_stored_prefab *prefab =
        wbi_alloc_zero(&self->service.allocator, sizeof *prefab + name_size + path_size + wanted.size);
    if (!prefab) return WB_ERROR_MEMORY;
    uint8_t *next = (uint8_t *)(prefab + 1);
    prefab->name = append(&next, wanted.name, name_size);
    prefab->path = append(&next, wanted.path, path_size);
    prefab->data = append(&next, wanted.data, (size_t)wanted.size);
    prefab->size = wanted.size;
    wb_status status = lazy ? WB_OK : wbi_stored_prefab_prepare(self, prefab, false);
    if (status == WB_OK) status = wbi_array_expect(&self->service.allocator, &self->stored, 1);
    wbi_stored_prefab *former = wbi_stored_prefab_find(self, prefab->name);
    if (status == WB_OK && former) status = wbi_stored_prefab_remove(self, former);
    if (status == WB_OK) wbi_array_push(&self->stored, prefab);
    if (status != WB_OK) destroy(self, prefab, true);
    return status;
}

void wbi_stored_prefabs_free(wbi_prefabs *self, bool release) {
    while (self->stored.count) destroy(self, self->stored.items[--self->stored.count], release);
    wbi_array_free(&self->service.allocator, &self->stored);
}
