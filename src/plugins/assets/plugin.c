// Builds the plugin "Assets": its types, its resources and the system that delivers what was loaded in the background.
#include "plugins/assets/plugin.h"

enum { RESOURCE, EVENTS, EVENT, STATUS, TYPE_COUNT };

static const wb_enumerator_desc statuses[] = {
    {sizeof(wb_enumerator_desc), "loading", WBI_ASSET_LOADING},
    {sizeof(wb_enumerator_desc), "ready", WBI_ASSET_READY, "It stays so during a reload, and after one that failed."},
    {sizeof(wb_enumerator_desc), "failed", WBI_ASSET_FAILED}};
static const wb_field_desc event_fields[] = {
    WB_FIELD(wbi_asset_event, asset, WB_U64),
    {WB_FIELD_AT(wbi_asset_event, version), .type = WB_U64, .doc = "Above 1 after a reload."},
    WB_FIELD(wbi_asset_event, path, WB_STRING),
    {WB_FIELD_AT(wbi_asset_event, error), .type = WB_STRING, .doc = "Why it failed; empty if it did not."}};
static const wb_field_desc events_fields[] = {
    {sizeof(wb_field_desc), "events", .type_name = "wb.AssetEvent", .flags = WB_FIELD_LIST}};

static const wb_type_desc types[TYPE_COUNT] = {
    [RESOURCE] = {WBI_TYPE(Assets, RESOURCE, 0)},
    [EVENTS] = {WBI_DATA(AssetsEvents, RESOURCE, WB_TYPE_WORLD_SCOPE | WB_TYPE_TRANSIENT, wb_list, events_fields),
                .doc = "The loads in the background, and the reloads, that ended for this frame."},
    [EVENT] = {WBI_DATA(AssetEvent, EVENT, 0, wbi_asset_event, event_fields), .doc = "A load has ended."},
    [STATUS] = {WBI_TYPE(AssetStatus, ENUM, 0), .enumerators = statuses, .enumerator_count = WB_COUNT(statuses),
                .doc = "Whether an asset can be used."},
};

static wb_status update(void *user, void *const *args) {
    (void)user;
    wbi_assets *self = args[0];
    return self->jobs.first ? wbi_assets_deliver(self, false) : WB_OK;
}

static void close_assets(void *object) {
    wbi_assets *self = object;
    const wb_allocator *allocator = &self->service.allocator;
    wbi_assets_clear(self);
    for (uint32_t i = 0; i < self->loaders.count; i++) wbi_loader_release(self->loaders.items[i]);
    for (uint32_t i = 0; i < self->roots.count; i++) wbi_free(allocator, self->roots.items[i]);
    for (uint32_t i = 0; i < WBI_KEY_COUNT; i++) wbi_map_free(&self->keys[i], allocator);
    wbi_array_free(allocator, &self->loaders);
    wbi_array_free(allocator, &self->roots);
    wbi_arena_free(&self->result, allocator);
}

// A game that is played in an editor has the editor's roots and loaders.
static wb_status inherit(wbi_assets *self, const wbi_assets *editor) {
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->loaders, editor->loaders.count));
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->roots, editor->roots.count));
    for (uint32_t i = 0; i < editor->loaders.count; i++)
        wbi_array_push(&self->loaders, wbi_loader_retain(editor->loaders.items[i]));
    for (uint32_t i = 0; i < editor->roots.count; i++) {
        char *root = wbi_assets_copy_text(self, editor->roots.items[i]);
        if (!root) return WB_ERROR_MEMORY;
        wbi_array_push(&self->roots, root);
    }
    return WB_OK;
}

static wb_status furnish(wbi_assets *self) {
    static const char *const texts[] = {".txt", ".json", ".csv"};
    const wbi_assets *editor = wbi_service_of_editor(&self->service);
    if (editor) return inherit(self, editor);
    for (uint32_t i = 0; i < WB_COUNT(texts); i++)
        WBI_TRY(wbi_assets_add_loader(self, texts[i], WBI_YIELDS_TEXT, NULL));
    return WB_OK;
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[TYPE_COUNT];
    WBI_TRY(wb_register_all(wb_app_world(app), types, TYPE_COUNT, ids));
    const wb_resource_desc resource = wbi_assets_describe(ids[RESOURCE]);
    wbi_assets *self = wbi_service_publish(app, &resource, sizeof *self, close_assets);
    if (!self) return wb_last_status();
    self->event = ids[EVENT];
    self->porter.allocator = &self->service.allocator;
    WBI_TRY(furnish(self));
    WBI_TRY(
        wb_app_resource_define(app, &(wb_resource_desc){sizeof(wb_resource_desc), ids[EVENTS], WB_RESOURCE_EVENTS}));
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[RESOURCE]);
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Assets.update", WB_FIRST, .callback = update,
                                                .params = &object, .param_count = 1,
                                                .flags = WB_SYSTEM_IN_EDITOR | WB_SYSTEM_WHILE_PAUSED});
}

const wb_plugin_desc *wbi_assets_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Assets", build};
    return &plugin;
}
