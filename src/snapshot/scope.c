// The part of a world that a hash, a checkpoint or a delta covers.
#include "snapshot/scope.h"

#include "base/descriptor.h"

static wb_status add(wbi_bitset *set, const wb_allocator *allocator, uint32_t number) {
    WBI_TRY(wbi_bitset_reserve(set, allocator, number + 1));
    wbi_bitset_add(set, number);
    return WB_OK;
}

wb_status wbi_scope_read(wbi_scope *scope, const wbi_world *world, const wb_scope *given) {
    *scope = (wbi_scope){0};
    wb_scope own;
    WBI_TRY(wbi_descriptor_read(wb_scope, &own, given));
    if (own.flags & ~(uint32_t)(WB_SCOPE_RESOURCES | WB_SCOPE_RANDOM))
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the scope has unknown flags, 0x%x", own.flags);
    if ((own.cluster_count && !own.clusters) || (own.type_count && !own.types)) {
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the scope counts clusters or types, but their list is null");
    }
    scope->some_clusters = own.cluster_count > 0;
    scope->some_types = own.type_count > 0;
    scope->events = !scope->some_clusters && !scope->some_types;
    scope->resources = scope->events || own.flags & WB_SCOPE_RESOURCES;
    scope->random = scope->events || own.flags & WB_SCOPE_RANDOM;
    for (uint32_t i = 0; i < own.cluster_count; i++) {
        if (own.clusters[i] > WB_MAX_CLUSTER)
            return wbi_fail(WB_ERROR_RANGE, "cluster %u is out of range: clusters are 0 to 65535", own.clusters[i]);
        WBI_TRY(add(&scope->clusters, &world->allocator, own.clusters[i]));
    }
    for (uint32_t i = 0; i < own.type_count; i++) {
        if (!wbi_registry_get(&world->registry, own.types[i],
                              WBI_STORED | WBI_CATEGORY(RESOURCE) | WBI_CATEGORY(EVENT)))
            return WB_ERROR_TYPE;
        WBI_TRY(add(&scope->types, &world->allocator, own.types[i]));
    }
    return WB_OK;
}

void wbi_scope_free(wbi_scope *scope, const wb_allocator *allocator) {
    wbi_bitset_free(&scope->clusters, allocator);
    wbi_bitset_free(&scope->types, allocator);
}

bool wbi_scope_has_type(const wbi_scope *scope, const wbi_type *type) {
    if (wbi_bitset_has(&scope->types, type->id)) return true;
    if (type->desc.category == WB_CATEGORY_RESOURCE) return scope->resources;
    return type->desc.category == WB_CATEGORY_EVENT ? scope->events : !scope->some_types;
}

wb_status wbi_world_prepare_reading(wbi_world *world, const char *action) {
    // Writing copies back would race with the threads that a frozen world's batches were handed to.
    WBI_TRY(wbi_world_check(world, WBI_UNINITIALIZED | (world->storage.loan_count ? WBI_FROZEN : 0), action));
    wbi_storage_flush(&world->storage);
    return WB_OK;
}
