// Templates: Abstract trees in the app's world, and their names.
#include "plugins/prefabs/plugin.h"

static wb_status append_children(const wb_allocator *allocator, wb_world world, wb_entity parent,
                                 wbi_entity_array *to) {
    uint32_t count = 0;
    do {
        WBI_TRY(wbi_array_expect(allocator, to, WBI_MAX(count, 1)));
        WBI_TRY(wb_sources(world, WB_CHILD_OF, parent, to->items + to->count, to->capacity - to->count, &count));
    } while (count > to->capacity - to->count);
    to->count += count;
    return WB_OK;
}

wb_status wbi_tree_list(const wb_allocator *allocator, wb_world world, wb_entity root, wbi_entity_array *tree) {
    uint32_t type_count;
    if (wb_entity_status(world, root) != WB_ENTITY_LOADED) return wb_entity_types(world, root, NULL, 0, &type_count);
    tree->count = 0;
    WBI_TRY(wbi_array_expect(allocator, tree, 1));
    wbi_array_push(tree, root);
    for (uint32_t i = 0; i < tree->count; i++) {
        // Zones that were loaded apart can close a cycle, and then it leads through the root.
        if (i && tree->items[i] == root)
            return wbi_fail(WB_ERROR_CYCLE, "entity %" PRIu64 " is its own ancestor: unlink it", root);
        WBI_TRY(append_children(allocator, world, tree->items[i], tree));
    }
    return WB_OK;
}

void wbi_prefabs_sync(wbi_prefabs *self) {
    if (wbi_service_sync(&self->service) != WBI_SYNC_NEW_WORLD || !self->named) return;
    wb_query_destroy(self->named); // Its world may be parked, not gone.
    self->named = 0;
}

static wb_status hide_children(void *user, const wb_notice *notice) {
    wbi_prefabs *self = user;
    if (notice->reason != WB_REASON_CHANGE) return WB_OK;
    self->scratch.count = 0;
    WBI_TRY(append_children(&self->service.allocator, notice->world, notice->entity, &self->scratch));
    return wb_add_many(notice->world, self->scratch.items, self->scratch.count, WB_ABSTRACT, NULL, 0);
}

static wb_status hide_new_child(void *user, const wb_notice *notice) {
    (void)user;
    wb_world world = notice->world;
    bool joins_template = notice->reason == WB_REASON_CHANGE &&
                          wb_entity_status(world, notice->new_target) == WB_ENTITY_LOADED &&
                          wb_has(world, notice->new_target, WB_ABSTRACT);
    return joins_template ? wb_add(world, notice->entity, WB_ABSTRACT, NULL) : WB_OK;
}

wb_status wbi_templates_observe(wbi_prefabs *self) {
    const wb_query_desc all = {sizeof all, .flags = WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE};
    const wb_observer_desc descs[] = {
        {sizeof(wb_observer_desc), WB_ON_ADD, WB_ABSTRACT, .query = &all, .callback = hide_children, .user = self},
        {sizeof(wb_observer_desc), WB_ON_RELATION_SET, WB_CHILD_OF, .query = &all, .callback = hide_new_child}};
    wb_observer observer;
    for (uint32_t i = 0; i < WB_COUNT(descs); i++) WBI_TRY(wb_app_observe(self->service.app, &descs[i], &observer));
    return WB_OK;
}

wb_status wbi_template_find(wbi_prefabs *self, const char *name, wb_entity *root) {
    wbi_prefabs_sync(self);
    wb_world world = self->service.world;
    const wb_term term = WB_WITH(self->name_type);
    const wb_query_desc desc = {sizeof desc, &term, 1, WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE};
    if (!self->named) WBI_TRY(wb_query_create(world, &desc, &self->named));
    wbi_entity_array *found = &self->scratch;
    uint32_t count = 0;
    do {
        WBI_TRY(wbi_array_reserve(&self->service.allocator, found, count));
        WBI_TRY(wb_query_entities(self->named, found->items, found->capacity, &count));
    } while (count > found->capacity);
    *root = 0;
    for (uint32_t i = 0; i < count && !*root; i++) {
        const wb_string *its = wb_get(world, found->items[i], self->name_type);
        const char *text = its ? wb_string_text(world, *its, NULL) : NULL;
        if (text && strcmp(text, name) == 0) *root = found->items[i];
    }
    return WB_OK;
}

static wb_status give_name(const wbi_prefabs *self, wb_entity root, const char *name) {
    wb_world world = self->service.world;
    wb_string text = 0;
    WBI_TRY(wb_string_assign(world, &text, name, WB_TERMINATED));
    wb_status status = wb_set(world, root, self->name_type, &text);
    wb_value_release(world, self->name_type, &text);
    return status;
}

static wb_status define(wbi_prefabs *self, wb_entity root, const char *name, wbi_entity_array *tree) {
    wb_world world = self->service.world;
    wb_entity former = 0;
    if (*name) WBI_TRY(wbi_template_find(self, name, &former));
    WBI_TRY(wbi_tree_list(&self->service.allocator, world, root, tree));
    wb_status hidden = wb_add_many(world, tree->items, tree->count, WB_ABSTRACT, NULL, 0);
    if (hidden < WB_OK || !*name || former == root) return hidden;
    wbi_error heard = {0};
    if (hidden != WB_OK) wbi_error_keep(&heard);
    wb_status status = give_name(self, root, name);
    if (status > WB_OK) wbi_error_keep(&heard);
    if (status >= WB_OK && former) status = wb_remove(world, former, self->name_type);
    if (status > WB_OK) wbi_error_keep(&heard);
    if (status >= WB_OK) return wbi_error_raise(&heard);
    return wbi_fail(WB_PARTIAL_CASCADE, "entity %" PRIu64 " is a template now, but not called '%s': %s", root, name,
                    wbi_error_message());
}

wb_status wbi_template_define(wbi_prefabs *self, wb_entity root, const char *name) {
    wbi_prefabs_sync(self);
    wbi_entity_array tree = {0};
    wb_status status = define(self, root, name, &tree);
    wbi_array_free(&self->service.allocator, &tree);
    return status;
}
