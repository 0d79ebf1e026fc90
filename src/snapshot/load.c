// A load from start to end: its options, the binding of stored types to registered ones, and its undoing.
#include "snapshot/load.h"

#include "base/descriptor.h"
#include "snapshot/relayout.h"
#include "storage/chunk.h"
#include "world/notify.h"

static wb_status read_desc(const wbi_world *world, wb_load_desc *desc, const wb_load_desc *given) {
    const uint32_t as_new_only = WB_LOAD_KEEP_OUTSIDERS | WB_LOAD_IN_CLUSTER;
    const uint32_t policies = WB_LOAD_SKIP_UNKNOWN | WB_LOAD_ADOPT_UNKNOWN;
    WBI_TRY(wbi_descriptor_read(wb_load_desc, desc, given));
    if (desc->flags & ~(WB_LOAD_AS_NEW | as_new_only | policies))
        return wbi_fail(WB_ERROR_ARGUMENT, "the load has unknown flags, 0x%x", desc->flags);
    if (desc->flags & as_new_only && !(desc->flags & WB_LOAD_AS_NEW))
        return wbi_fail(WB_ERROR_ARGUMENT, "only a load as new can keep outsiders or choose a cluster");
    if ((desc->flags & policies) == policies)
        return wbi_fail(WB_ERROR_ARGUMENT, "a load cannot both skip and adopt unknown types: choose one");
    if (desc->flags & WB_LOAD_IN_CLUSTER)
        return wbi_cluster_get(&world->storage, desc->cluster) ? WB_OK : WB_ERROR_MISSING;
    return desc->cluster ? wbi_fail(WB_ERROR_ARGUMENT, "the load names a cluster without WB_LOAD_IN_CLUSTER") : WB_OK;
}

// Whether the load has a use for the type itself, and not only inside others.
static bool is_used(const wbi_load *load, const wbi_stored_type *stored) {
    if (stored->resource) return !(load->desc.flags & WB_LOAD_AS_NEW);
    return stored->count || stored->type->desc.category == WB_CATEGORY_KIND;
}

// The registered type that has a stored type's name, or else had it; or NULL. One whose own name is stored too is
// another type, whatever it was once called.
static const wbi_type *find_successor(const wbi_load *load, const char *name) {
    const wbi_registry *registry = &load->world->registry;
    const wbi_type *same = wbi_registry_find(registry, name);
    for (wb_type id = WB_FIRST_USER_TYPE; !same && id < registry->types.count; id++) {
        const wbi_type *type = registry->types.items[id];
        for (uint32_t i = 0; type && i < type->desc.former_name_count; i++) {
            if (strcmp(type->desc.former_names[i], name) != 0) continue;
            if (!wbi_registry_find(&load->snapshot->registry, type->desc.name)) same = type;
        }
    }
    return same;
}

// A former name does not take a type that another former name has taken.
static const wbi_type *find_registered(const wbi_load *load, uint32_t index) {
    const char *name = load->snapshot->types.items[index].type->desc.name;
    const wbi_type *type = find_successor(load, name);
    if (!type || strcmp(type->desc.name, name) == 0) return type;
    for (uint32_t i = 0; i < index; i++) {
        if (load->bindings[i].type == type) return NULL;
    }
    return type;
}

static wb_status adopt(wbi_load *load, const wbi_type *type) {
    if (wbi_registry_find(&load->world->registry, type->desc.name)) return WB_OK;
    const wbi_type **nested = (const wbi_type **)wbi_load_alloc(load, type->field_count * sizeof(wbi_type *));
    if (!nested) return WB_ERROR_MEMORY;
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_type *stored = type->fields[f].type;
        if (!find_successor(load, stored->desc.name)) WBI_TRY(adopt(load, stored));
        nested[f] = find_successor(load, stored->desc.name);
    }
    wb_type_desc desc;
    WBI_TRY(wbi_type_relayout(&load->world->allocator, &load->memory, type, nested, &desc));
    WBI_TRY(wbi_world_register(load->world, &desc, 1, NULL, true));
    return wbi_report_note(load->report, WB_NOTE_ADOPTED, type->desc.name, NULL);
}

static wb_status bind_type(wbi_load *load, const wbi_stored_type *stored, wbi_binding *binding) {
    const char *name = stored->type->desc.name;
    if (!binding->type && load->desc.flags & WB_LOAD_ADOPT_UNKNOWN) {
        WBI_TRY(adopt(load, stored->type));
        binding->type = wbi_registry_find(&load->world->registry, name);
    }
    if (!binding->type && stored->count && !(load->desc.flags & WB_LOAD_SKIP_UNKNOWN)) {
        return wbi_fail(WB_ERROR_TYPE,
                        "the snapshot holds %s, which is not registered in this world: register it, or choose to skip "
                        "or adopt unknown types",
                        name);
    }
    if (!binding->type || wbi_type_has(binding->type, WB_TYPE_TRANSIENT)) {
        binding->type = NULL;
        return wbi_report_note(load->report, WB_NOTE_DROPPED, name, NULL);
    }
    WBI_TRY(wbi_route_find(&load->migrator, stored->packing, binding->type, &binding->route));
    bool is_remapped = load->desc.flags & WB_LOAD_AS_NEW && binding->type->holds_entities;
    binding->is_direct = binding->route.plan->is_exact && !binding->route.hook && !is_remapped;
    return WB_OK;
}

// Fills `bindings`, and adopts types if the caller asked for that.
static wb_status bind_types(wbi_load *load) {
    const wbi_snapshot *snapshot = load->snapshot;
    load->bindings = wbi_load_alloc(load, snapshot->types.count * sizeof *load->bindings);
    load->staged = (uint8_t **)wbi_load_alloc(load, snapshot->columns.count * sizeof *load->staged);
    if (!load->bindings || !load->staged) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < snapshot->types.count; i++) {
        if (is_used(load, &snapshot->types.items[i])) load->bindings[i].type = find_registered(load, i);
    }
    for (uint32_t i = 0; i < snapshot->types.count; i++) {
        if (is_used(load, &snapshot->types.items[i]))
            WBI_TRY(bind_type(load, &snapshot->types.items[i], &load->bindings[i]));
    }
    return WB_OK;
}

bool wbi_load_is_heard(const wbi_world *world) {
    for (wbi_node *node = world->observers.live.first; node; node = node->next) {
        if (WBI_CONTAINER(node, wbi_observer, node)->flags & WB_OBSERVE_STREAMING) return true;
    }
    return false;
}

void wbi_load_notify(wbi_world *world, wbi_chunk *chunk, const uint64_t *rows, wbi_moment moment) {
    uint32_t reason = moment == WBI_ON_ADD ? WB_REASON_LOAD : WB_REASON_UNLOAD;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        for (uint64_t left = rows[block]; left;)
            wbi_notify_entity(world, chunk, block * 64 + wbi_take_bit(&left), moment, reason);
    }
}

static wb_status run(wbi_load *load) {
    WBI_TRY(wbi_migrator_init(&load->migrator, load->world, load->report, load->desc.migrations,
                              load->desc.migration_count));
    WBI_TRY(bind_types(load));
    if (load->desc.flags & WB_LOAD_AS_NEW) return wbi_load_as_new(load);
    if (!wbi_scope_is_whole(load->snapshot->info.scope)) return wbi_load_part(load);
    if (!load->world->default_cluster) return wbi_load_whole(load);
    return wbi_fail(WB_ERROR_BUSY, "cannot replace the world while a level is being built into it: load as new, or "
                                   "outside the level's function");
}

wb_status wbi_load_snapshot(wbi_world *world, const wbi_snapshot *snapshot, const wb_load_desc *desc,
                            wb_report *report) {
    wbi_load load = {.world = world, .snapshot = snapshot};
    WBI_TRY(wbi_world_check_idle(world, "load"));
    WBI_TRY(read_desc(world, &load.desc, desc));
    WBI_TRY(wbi_report_create(&world->allocator, report != NULL, &load.report));
    uint32_t known_types = world->registry.types.count;
    wb_status status = run(&load);
    wbi_load_unstage(&load);
    wbi_migrator_free(&load.migrator);
    wbi_arena_free(&load.memory, &world->allocator);
    if (status < WB_OK) wbi_world_unregister(world, known_types, load.desc.migration_count > 0);
    wbi_report_finish(load.report, status, report);
    return status;
}
