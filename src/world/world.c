// The life of a world.
#include "world/world.h"

#include "base/descriptor.h"
#include "storage/chunk.h"
#include "storage/links.h"

enum { DEFAULT_TYPES = 64, DEFAULT_CLUSTERS = 16, DEFAULT_SPINS = 256, DEFAULT_CASCADE_LIMIT = 100000 };

static wb_status read_config(wb_world_config *config, wb_allocator *allocator, const wb_world_config *given) {
    WBI_TRY(wbi_descriptor_read(wb_world_config, config, given));
    WBI_TRY(wbi_allocator_read(allocator, config->allocator));
    if (config->flags & ~(uint32_t)(WB_WORLD_DEPENDENT | WB_WORLD_OPEN_TYPES | WB_WORLD_TRACK_CREATED)) {
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the world's config has unknown flags, 0x%x", config->flags);
    }
    if (config->thread_count == WB_ALL_CORES) config->thread_count = WBI_MIN(wbi_core_count(), WB_MAX_THREADS);
    if (config->thread_count > WB_MAX_THREADS)
        return wbi_fail(WB_ERROR_RANGE, "thread_count, %u, is over WB_MAX_THREADS", config->thread_count);
    config->struct_size = sizeof *config;
    config->thread_count = WBI_MAX(config->thread_count, 1);
    config->type_capacity = config->type_capacity ? WBI_MIN(config->type_capacity, WB_MAX_TYPES) : DEFAULT_TYPES;
    config->cluster_capacity = WBI_MIN(WBI_MAX(config->cluster_capacity, DEFAULT_CLUSTERS), WB_MAX_CLUSTER + 1);
    if (!config->spin_count) config->spin_count = DEFAULT_SPINS;
    if (!config->cascade_limit) config->cascade_limit = DEFAULT_CASCADE_LIMIT;
    return wbi_guest_check(config->guest);
}

static void free_scratch(wbi_world *world) {
    wbi_reservation_free(&world->storage, &world->scratch.reservation);
    wbi_array_free(&world->allocator, &world->scratch.types);
    wbi_array_free(&world->allocator, &world->scratch.values);
    wbi_array_free(&world->allocator, &world->scratch.previous);
}

// Every handle goes before any release function runs, so those find nothing of this world to call.
static void dismantle(wbi_world *world) {
    wbi_handle_destroy(world->handle);
    wbi_guest_disown(&world->possession);
    wbi_workers_stop(&world->workers);
    while (world->dependents.last) {
        wbi_dependent *dependent = WBI_CONTAINER(world->dependents.last, wbi_dependent, node);
        dependent->destroy(dependent);
    }
    wbi_queries_free(&world->queries);
    wbi_command_buffers_free(world);
    wbi_channels_free(world);
    wbi_objects_free(world);
    wbi_observers_free(world);
    wbi_cascade_free(world);
    wbi_resources_free(world);
    wbi_array_free(&world->allocator, &world->random.streams);
    free_scratch(world);
    wbi_storage_free(&world->storage);
    wbi_registry_free(&world->registry);
    wbi_heap_free(&world->heap);
    wb_allocator allocator = world->allocator;
    wbi_free(&allocator, world);
}

static wb_status evict(wbi_possession *possession) {
    return wbi_world_destroy(WBI_CONTAINER(possession, wbi_world, possession));
}

wb_status wbi_world_create(const wb_world_config *given, wbi_world **created) {
    wb_world_config config;
    wb_allocator allocator;
    WBI_TRY(read_config(&config, &allocator, given));
    wbi_world *world = wbi_alloc_zero(&allocator, sizeof *world);
    if (!world) return WB_ERROR_MEMORY;
    world->gate = WBI_UNINITIALIZED;
    world->allocator = allocator;
    world->config = config;
    world->config.allocator = &world->allocator;
    world->random.seed = config.seed;
    world->workers = (wbi_workers){&world->allocator, config.thread_count, config.spin_count, NULL};
    world->queries = (wbi_queries){.storage = &world->storage, .kernels = wbi_kernels_best()};
    wb_status status = wbi_handle_create(WBI_HANDLE_WORLD, world, &world->handle);
    wbi_heap_init(&world->heap, &world->allocator, world->handle);
    world->registry.heap = &world->heap;
    world->storage.allocator = &world->allocator;
    if (status == WB_OK) status = wbi_registry_init(&world->registry, &world->heap, config.type_capacity);
    if (status == WB_OK)
        status =
            wbi_storage_init(&world->storage, &world->heap, config.flags & WB_WORLD_DEPENDENT, config.cluster_capacity);
    if (status != WB_OK) {
        dismantle(world);
        return status;
    }
    wbi_guest_own(config.guest, &world->possession, evict);
    *created = world;
    return WB_OK;
}

wb_status wbi_world_initialize(wbi_world *world, uint32_t entity_capacity) {
    if (!(world->gate & WBI_UNINITIALIZED)) return wbi_fail(WB_ERROR_STATE, "the world is already initialized");
    for (uint32_t index = 0; (uint64_t)index * WBI_ROWS < entity_capacity; index++) {
        if (!wbi_chunk_ensure(&world->storage, index)) return WB_ERROR_MEMORY;
    }
    world->gate &= ~(uint32_t)WBI_UNINITIALIZED;
    return WB_OK;
}

wb_status wbi_world_destroy(wbi_world *world) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN | WBI_IN_CALLBACK, "destroy the world"));
    if (world->holds) {
        return wbi_fail(
            WB_ERROR_BUSY,
            world->app ? "the world belongs to an app: destroy the app, or travel to another"
                       : "cannot destroy the world while a call, or an app, is using it: wait until the call returns");
    }
    dismantle(world);
    return WB_OK;
}

wb_status wbi_world_trim(wbi_world *world) {
    WBI_TRY(wbi_world_check_idle(world, "trim the world"));
    if (world->queries.open_loops.first)
        return wbi_fail(WB_ERROR_BUSY, "cannot trim the world while a loop is open: close it first");
    wbi_queries_trim(&world->queries);
    free_scratch(world);
    wbi_storage_trim(&world->storage);
    world->epoch++;
    wbi_cascade_free(world);
    return WB_OK;
}

wb_status wbi_world_freeze(wbi_world *world) {
    WBI_TRY(wbi_world_check_idle(world, "freeze the world"));
    WBI_TRY(wbi_links_ensure(&world->storage)); // Readers on other threads must find nothing to build.
    world->gate |= WBI_FROZEN;
    world->freezer = wbi_thread_id();
    return WB_OK;
}

wb_status wbi_world_thaw(wbi_world *world) {
    if (!(world->gate & WBI_FROZEN)) return wbi_fail(WB_ERROR_STATE, "the world is not frozen");
    if (!world->freezer) return wbi_fail(WB_ERROR_BUSY, "cannot thaw the world during a parallel run");
    world->gate &= ~(uint32_t)WBI_FROZEN;
    return wbi_cascade_settle(world);
}

wb_status wbi_world_refuse(uint32_t gate, const char *action) {
    if (gate & WBI_UNINITIALIZED) return wbi_fail(WB_ERROR_STATE, "cannot %s before wb_world_initialize", action);
    if (gate & WBI_FROZEN) {
        return wbi_fail(WB_ERROR_BUSY,
                        "cannot %s while the world is frozen or in a parallel run: thaw it, or record commands",
                        action);
    }
    return wbi_fail(WB_ERROR_BUSY, "cannot %s inside an observer or hook: do it after the outer call returns", action);
}

void wbi_entity_explain(const wbi_world *world, wb_entity entity) {
    const wbi_chunk *chunk = wbi_chunk_at(&world->storage, wbi_chunk_index_of(entity));
    uint64_t generation = entity >> 32;
    if (world->gate & WBI_UNINITIALIZED) {
        wbi_world_refuse(WBI_UNINITIALIZED, "use entities");
    } else if (wbi_chunk_if(&world->storage, entity, WBI_UNLOADED)) {
        wbi_error_format(WB_ERROR_UNLOADED, "entity %" PRIu64 " is unloaded: load its snapshot first", entity);
    } else if (entity == 0) {
        wbi_error_format(WB_ERROR_DEAD, "entity 0 is the null entity, which is always dead");
    } else if (generation == 0) {
        wbi_error_format(WB_ERROR_DEAD,
                         "entity %" PRIu64
                         " is dead here: an id that small is provisional, and good only in its own command buffer",
                         entity);
    } else {
        bool issued = chunk && chunk->stamps[wbi_row_of(entity)] >> 2 >= generation;
        wbi_error_format(WB_ERROR_DEAD, "entity %" PRIu64 " is dead: %s", entity,
                         issued ? "it was destroyed" : "this world never issued it");
    }
}

wb_status wbi_entities_check(const wbi_world *world, const wb_entity *entities, uint32_t count, bool unloaded_too) {
    if (count && !entities) return wbi_fail(WB_ERROR_ARGUMENT, "the array of %u entities is null", count);
    for (uint32_t i = 0; i < count; i++) {
        if (WBI_LIKELY(unloaded_too ? wbi_alive_chunk(world, entities[i]) : wbi_loaded_chunk(world, entities[i])))
            continue;
        wb_status status = wbi_error_status();
        return count == 1 ? status : wbi_fail(status, "item %u of the array: %s", i, wbi_error_message());
    }
    return WB_OK;
}
