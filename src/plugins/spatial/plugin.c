// Builds the plugin "Spatial", and keeps its indexes.
#include "plugins/spatial/plugin.h"

uint32_t wbi_spatial_find(const wbi_spatial *self, const char *name) {
    uint32_t at = 0;
    while (at < self->indexes.count && strcmp(self->indexes.items[at]->desc.name, name) != 0) at++;
    return at;
}

wb_status wbi_spatial_add(wbi_spatial *self, const wbi_index_desc *desc) {
    WBI_TRY(wbi_array_expect(&self->service.allocator, &self->indexes, 1));
    wbi_index *index = wbi_index_create(&self->service.allocator, wb_app_world(self->service.app), desc);
    if (!index) return wb_last_status();
    uint32_t at = wbi_spatial_find(self, desc->name);
    if (at < self->indexes.count) {
        wbi_index_destroy(self->indexes.items[at]);
    } else {
        self->indexes.count++;
    }
    self->indexes.items[at] = index;
    return WB_OK;
}

static void close_spatial(void *object) {
    wbi_spatial *self = object;
    for (uint32_t i = 0; i < self->indexes.count; i++) wbi_index_destroy(self->indexes.items[i]);
    wbi_array_free(&self->service.allocator, &self->indexes);
    wbi_answers_free(&self->answers);
}

// A game that is played in an editor has the editor's indexes.
static wb_status inherit_indexes(wbi_spatial *self) {
    wb_app_info info = {.struct_size = sizeof info};
    WBI_TRY(wb_app_describe(self->service.app, &info));
    const wbi_spatial *editor = info.editor ? wb_app_resource_object(info.editor, self->service.resource, NULL) : NULL;
    for (uint32_t i = 0; editor && i < editor->indexes.count; i++)
        WBI_TRY(wbi_spatial_add(self, &editor->indexes.items[i]->desc));
    return WB_OK;
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    static const wb_type_desc type = {WBI_TYPE(Spatial, RESOURCE, 0)};
    wb_type id;
    WBI_TRY(wb_register_all(wb_app_world(app), &type, 1, &id));
    const wb_resource_desc resource = wbi_spatial_describe(id);
    wbi_spatial *self = wbi_service_publish(app, &resource, sizeof *self, close_spatial);
    if (!self) return wb_last_status();
    self->answers.allocator = &self->service.allocator;
    return inherit_indexes(self);
}

const wb_plugin_desc *wbi_spatial_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Spatial", build};
    return &plugin;
}
