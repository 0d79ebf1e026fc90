// Builds the plugin "Prefabs": its types, its resource and its observers.
#include "plugins/prefabs/plugin.h"

static void close_prefabs(void *object) {
    wbi_prefabs *self = object;
    const wb_allocator *allocator = &self->service.allocator;
    if (self->named) wb_query_destroy(self->named);
    wbi_stored_prefabs_free(self, false);
    wbi_casting_free(&self->last, allocator);
    wbi_array_free(allocator, &self->scratch);
    wbi_array_free(allocator, &self->listed);
}

// Assets can still be called here, and may outlast this plugin.
static wb_status cleanup(void *user, wb_app app) {
    (void)user;
    wbi_prefabs *self = wb_app_resource_object(app, wb_type_find(wb_app_world(app), "wb.Prefabs"), NULL);
    if (self) wbi_stored_prefabs_free(self, true);
    return WB_OK;
}

// A game that is played in an editor has the editor's snapshots.
static wb_status inherit(wbi_prefabs *self) {
    const wbi_prefabs *editor = wbi_service_of_editor(&self->service);
    for (uint32_t i = 0; editor && i < editor->stored.count; i++)
        WBI_TRY(wbi_stored_prefab_add(self, *editor->stored.items[i], true));
    return WB_OK;
}

enum { NAME, RESOURCE, TYPE_COUNT };

static wb_status build(void *user, wb_app app) {
    (void)user;
    static const wb_field_desc fields[] = {{sizeof(wb_field_desc), "name", .type = WB_STRING}};
    static const wb_type_desc types[TYPE_COUNT] = {
        [NAME] = {WBI_DATA(Prefab, COMPONENT, 0, wb_string, fields),
                  .doc = "Names the root of a template. Instances do not get it."},
        [RESOURCE] = {WBI_TYPE(Prefabs, RESOURCE, 0)},
    };
    wb_type ids[TYPE_COUNT];
    WBI_TRY(wb_register_all(wb_app_world(app), types, TYPE_COUNT, ids));
    const wb_resource_desc resource = wbi_prefabs_describe(ids[RESOURCE]);
    wbi_prefabs *self = wbi_service_publish(app, &resource, sizeof *self, close_prefabs);
    if (!self) return wb_last_status();
    self->name_type = ids[NAME];
    self->assets = wb_type_find(wb_app_world(app), "wb.Assets");
    WBI_TRY(inherit(self));
    return wbi_templates_observe(self);
}

const wb_plugin_desc *wbi_prefabs_plugin(void) {
    static const char *const dependencies[] = {"Assets"};
    static const wb_plugin_desc plugin = {sizeof plugin,
                                          "Prefabs",
                                          build,
                                          .cleanup = cleanup,
                                          .dependencies = dependencies,
                                          .dependency_count = WB_COUNT(dependencies)};
    return &plugin;
}
