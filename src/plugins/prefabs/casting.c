// Making instances: finds the members, and has them cloned as a group.
#include "plugins/prefabs/plugin.h"

#include "base/descriptor.h"

void wbi_casting_free(wbi_casting *casting, const wb_allocator *allocator) {
    wbi_array_free(allocator, &casting->members);
    wbi_array_free(allocator, &casting->copies);
    wbi_array_free(allocator, &casting->overrides);
}

// `group` has its members and overrides.
static wb_status clone(const wbi_prefabs *self, const wbi_cast_order *order, wb_group_desc group,
                       wbi_casting *casting) {
    wb_world world = self->service.world;
    const wb_type omitted[] = {self->name_type, WB_ABSTRACT};
    wb_entity_info parent = {sizeof parent};
    if (order->parent) WBI_TRY(wb_entity_describe(world, order->parent, &parent));
    bool joins_template = order->parent && wb_has(world, order->parent, WB_ABSTRACT);
    group.struct_size = sizeof group;
    group.cluster = order->cluster < 0 ? parent.cluster : (uint32_t)order->cluster;
    group.parent = order->parent;
    group.omitted = omitted;
    group.omitted_count = joins_template ? 1 : 2;
    uint64_t total = (uint64_t)group.member_count * order->count;
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &casting->copies, total));
    casting->count = order->count;
    return wb_clone_group(world, &group, casting->copies.items, order->count);
}

static wb_status cast_tree(const wbi_prefabs *self, const wbi_cast_order *order, wb_entity root, wbi_casting *casting) {
    WBI_TRY(wbi_tree_list(&self->service.allocator, self->service.world, root, &casting->members));
    const wb_group_desc group = {.members = casting->members.items,
                                 .member_count = casting->members.count,
                                 .overrides = order->overrides->data,
                                 .override_count = (uint32_t)order->overrides->count};
    return clone(self, order, group, casting);
}

// Users name a member by its stored id.
static wb_status read_overrides(const wbi_prefabs *self, const wbi_stored_prefab *prefab, const wb_argument *given,
                                wbi_casting *casting) {
    const wbi_mold *mold = &prefab->mold;
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &casting->overrides, given->count));
    for (uint32_t i = 0; i < given->count; i++) {
        wb_override *one = &casting->overrides.items[i];
        WBI_TRY(wbi_descriptor_read_at(wb_override, one, given->data, i));
        one->struct_size = sizeof *one;
        if (!one->member) continue;
        uint32_t m = 0;
        while (m < mold->stored_ids.count && mold->stored_ids.items[m] != one->member) m++;
        if (m == mold->stored_ids.count)
            return wbi_fail(WB_ERROR_MISSING,
                            "entity %" PRIu64 " is no member of the prefab '%s': give the id that it was saved with",
                            one->member, prefab->name);
        one->member = mold->members.items[m];
    }
    return WB_OK;
}

static wb_status cast_mold(wbi_prefabs *self, const wbi_cast_order *order, wbi_stored_prefab *prefab, bool remake,
                           wbi_casting *casting) {
    const wbi_mold *mold = &prefab->mold;
    WBI_TRY(wbi_stored_prefab_prepare(self, prefab, remake));
    WBI_TRY(read_overrides(self, prefab, order->overrides, casting));
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &casting->members, mold->members.count));
    casting->members.count = mold->members.count;
    memcpy(casting->members.items, mold->stored_ids.items, mold->members.count * sizeof(wb_entity));
    const wb_group_desc group = {.members = mold->members.items,
                                 .member_count = mold->members.count,
                                 .source = mold->world,
                                 .overrides = casting->overrides.items,
                                 .override_count = (uint32_t)order->overrides->count};
    return clone(self, order, group, casting);
}

static wb_status cast(wbi_prefabs *self, const wbi_cast_order *order, wbi_casting *casting) {
    wb_entity root = order->root;
    if (order->name) WBI_TRY(wbi_template_find(self, order->name, &root));
    if (root || !order->name) return cast_tree(self, order, root, casting);
    wbi_stored_prefab *prefab = wbi_stored_prefab_find(self, order->name);
    if (!prefab) return wbi_prefab_unknown(order->name);
    wb_status status = cast_mold(self, order, prefab, false, casting);
    // A type was redefined since the mold was made.
    return status == WB_ERROR_MISMATCH ? cast_mold(self, order, prefab, true, casting) : status;
}

wb_status wbi_prefabs_cast(wbi_prefabs *self, const wbi_cast_order *order) {
    wbi_prefabs_sync(self);
    wbi_casting casting = self->last;
    self->last = (wbi_casting){0};
    wb_status status = cast(self, order, &casting);
    if (status < WB_OK) casting.members.count = 0;
    if (self->last.members.items || self->last.overrides.items) wbi_casting_free(&self->last, &self->service.allocator);
    self->last = casting;
    return status;
}

wb_status wbi_prefab_unknown(const char *name) {
    return wbi_fail(WB_ERROR_MISSING, "there is no prefab '%s': define it in this world, or add its snapshot or file",
                    name);
}
