// The reflected methods of the resource "wb.Prefabs".
#include "plugins/prefabs/plugin.h"

static wb_status add_snapshot(wbi_prefabs *self, const char *name, const wb_argument *data) {
    return wbi_stored_prefab_add(self, (wbi_stored_prefab){name, .data = data->data, .size = data->count}, false);
}

static wb_status add_file(wbi_prefabs *self, const char *name, const char *path) {
    return wbi_stored_prefab_add(self, (wbi_stored_prefab){name, path}, false);
}

static wb_status forget(wbi_prefabs *self, const char *name) {
    wb_entity root;
    WBI_TRY(wbi_template_find(self, name, &root));
    if (root) return wb_remove(self->service.world, root, self->name_type);
    wbi_stored_prefab *prefab = wbi_stored_prefab_find(self, name);
    return prefab ? wbi_stored_prefab_remove(self, prefab) : wbi_prefab_unknown(name);
}

static wb_status has(wbi_prefabs *self, const char *name, uint8_t *answer) {
    wb_entity root;
    WBI_TRY(wbi_template_find(self, name, &root));
    *answer = root || wbi_stored_prefab_find(self, name);
    return WB_OK;
}

static wb_status members(wbi_prefabs *self, const char *name, wb_argument *result) {
    wb_entity root;
    WBI_TRY(wbi_template_find(self, name, &root));
    wbi_stored_prefab *prefab = root ? NULL : wbi_stored_prefab_find(self, name);
    if (!root && !prefab) return wbi_prefab_unknown(name);
    WBI_TRY(root ? wbi_tree_list(&self->service.allocator, self->service.world, root, &self->listed)
                 : wbi_stored_prefab_prepare(self, prefab, false));
    const wbi_entity_array *found = root ? &self->listed : &prefab->mold.stored_ids;
    result->data = found->items;
    result->count = found->count;
    return WB_OK;
}

// A game calls `instantiate` and `spawn` most, so they are callbacks, which spares them libffi.
static wb_status cast_one(wbi_prefabs *self, wb_entity root, const char *name, void *const *args) {
    const wbi_cast_order order = {root, name, 1, args[1], *(const wb_entity *)args[2], *(const int32_t *)args[3]};
    wb_status status = wbi_prefabs_cast(self, &order);
    if (status >= WB_OK) *(wb_entity *)args[4] = self->last.copies.items[0];
    return status;
}

static wb_status instantiate(void *user, wb_app app, void *self, void *const *args) {
    (void)user;
    (void)app;
    return cast_one(self, *(const wb_entity *)args[0], NULL, args);
}

static wb_status spawn(void *user, wb_app app, void *self, void *const *args) {
    (void)user;
    (void)app;
    return cast_one(self, 0, args[0], args);
}

static wb_status cast_many(wbi_prefabs *self, wbi_cast_order order, wb_argument *instances) {
    wb_status status = wbi_prefabs_cast(self, &order);
    instances->data = self->last.copies.items;
    instances->count = order.count;
    return status;
}

static wb_status instantiate_many(wbi_prefabs *self, wb_entity root, uint32_t count, const wb_argument *overrides,
                                  wb_entity parent, int32_t cluster, wb_argument *instances) {
    return cast_many(self, (wbi_cast_order){root, NULL, count, overrides, parent, cluster}, instances);
}

static wb_status spawn_many(wbi_prefabs *self, const char *name, uint32_t count, const wb_argument *overrides,
                            wb_entity parent, int32_t cluster, wb_argument *instances) {
    return cast_many(self, (wbi_cast_order){0, name, count, overrides, parent, cluster}, instances);
}

static wb_status copies_of(const wbi_prefabs *self, wb_entity member, wb_argument *copies) {
    const wbi_casting *last = &self->last;
    for (size_t m = 0; m < last->members.count; m++) {
        if (last->members.items[m] != member) continue;
        copies->data = last->count ? last->copies.items + m * last->count : NULL;
        copies->count = last->count;
        return WB_OK;
    }
    return wbi_fail(WB_ERROR_MISSING, "entity %" PRIu64 " is no member of the prefab that was instantiated last",
                    member);
}

static const int32_t as_parent = -1;

#define NAME WB_ARG("name", WB_STRING, 0)
#define ROOT WB_ARG("root", WB_ENTITY, 0, .doc = "The top of a tree by ChildOf.")
#define DIRECT(name, params, doc) {sizeof(wb_method_desc), #name, NULL, name, params, WB_COUNT(params), 0, doc}
#define COUNT WB_ARG("count", WB_U32, 0)
#define ENTITIES(name) WB_ARG(name, WB_ENTITY, WB_ARG_RESULT | WB_ARG_BUFFER)
#define OPTIONS                                                                                                        \
    WB_ARG("overrides", 0, WB_ARG_OVERRIDES | WB_ARG_OPTIONAL,                                                         \
           .doc = "Components, tags or fields, for the root or for a member."),                                        \
        WB_ARG("parent", WB_ENTITY, WB_ARG_OPTIONAL),                                                                  \
        WB_ARG("cluster", WB_I32, WB_ARG_OPTIONAL, .default_value = &as_parent,                                        \
               .doc = "By default the parent's, or else 0.")

WBI_PARAMS(definition, ROOT, WB_ARG("name", WB_STRING, WB_ARG_OPTIONAL, .doc = "Taken from any template that has it."));
WBI_PARAMS(snapshot, NAME, WB_ARG("data", WB_U8, WB_ARG_BUFFER));
WBI_PARAMS(file, NAME, WB_ARG("path", WB_STRING, 0, .doc = "Under a root of Assets."));
WBI_PARAMS(one_name, NAME);
WBI_PARAMS(question, NAME, WB_ARG("answer", WB_BOOL, WB_ARG_RESULT));
WBI_PARAMS(search, NAME, WB_ARG("root", WB_ENTITY, WB_ARG_RESULT));
WBI_PARAMS(listing, NAME, ENTITIES("members"));
WBI_PARAMS(one_by_root, ROOT, OPTIONS, WB_ARG("instance", WB_ENTITY, WB_ARG_RESULT));
WBI_PARAMS(many_by_root, ROOT, COUNT, OPTIONS, ENTITIES("instances"));
WBI_PARAMS(one_by_name, NAME, OPTIONS, WB_ARG("instance", WB_ENTITY, WB_ARG_RESULT));
WBI_PARAMS(many_by_name, NAME, COUNT, OPTIONS, ENTITIES("instances"));
WBI_PARAMS(member_copies, WB_ARG("member", WB_ENTITY, 0), ENTITIES("copies"));

static const wb_method_desc methods[] = {
    WB_METHOD("define", wbi_template_define, definition, "Makes a tree a template: Abstract, and perhaps named."),
    WBI_METHOD(add_snapshot, snapshot, "Adds a prefab from a snapshot's bytes, in place of any with that name."),
    WBI_METHOD(add_file, file, "Adds a prefab from a snapshot file. It follows the asset's reloads."),
    WB_METHOD("remove", forget, one_name, "Takes the name from a template, or else removes a snapshot's prefab."),
    WBI_READER(has, question, "Whether a template or a snapshot's prefab has this name."),
    WB_METHOD("find", wbi_template_find, search, "The root of the template with this name, or 0.",
              .flags = WB_METHOD_READ_ONLY),
    WBI_READER(members, listing,
               "A prefab's entities, parents first. A snapshot's have the ids that they were saved with."),
    DIRECT(instantiate, one_by_root, "Copies a tree, and gives the copy's root."),
    WBI_METHOD(instantiate_many, many_by_root,
               "Makes copies of a tree, all or none. An override may have a value for each."),
    DIRECT(spawn, one_by_name, "Instantiates the prefab with this name."),
    WBI_METHOD(spawn_many, many_by_name, "Instantiates the prefab with this name many times."),
    WBI_READER(copies_of, member_copies, "What a member became in each of the instances that the last call made."),
};

wb_resource_desc wbi_prefabs_describe(wb_type resource) {
    return (wb_resource_desc){sizeof(wb_resource_desc), resource, .methods = methods, .method_count = WB_COUNT(methods),
                              .doc = "Trees of entities, or snapshots of them, that are copied with overrides."};
}
