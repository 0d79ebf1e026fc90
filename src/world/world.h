// A world: its parts, and the checks of whether a call is allowed now.
#ifndef WBI_WORLD_WORLD_H
#define WBI_WORLD_WORLD_H

#include "base/workers.h"
#include "query/query.h"
#include "reflect/value.h"
#include "storage/slots.h"
#include "world/cascade.h"
#include "world/channel.h"
#include "world/objects.h"
#include "world/observer.h"
#include "world/random.h"
#include "world/resource.h"

#include <worldbit/world.h>

// While any of these is set in `gate`, no change is made at once.
enum { WBI_UNINITIALIZED = 1, WBI_FROZEN = 2, WBI_IN_CALLBACK = 4 };

// Scratch that changes reuse. No callback runs while one needs it, or else the callback cannot get to it.
typedef struct wbi_scratch {
    wbi_reservation reservation;
    WBI_ARRAY(wb_type) types;
    WBI_ARRAY(const void *) values;
    WBI_ARRAY(uint8_t) previous; // A value before it was set.
} wbi_scratch;

// Something of a higher floor that goes with the world. It calls no user code, and takes itself out of the chain.
typedef struct wbi_dependent {
    wbi_node node;
    void (*destroy)(struct wbi_dependent *dependent);
} wbi_dependent;

// Rewrites the ids of a world that are kept outside it. It calls no user code.
typedef wb_status (*wbi_remap_fn)(wbi_world *world, wbi_entity_map_fn map, void *user);

struct wbi_world {
    uint32_t gate;
    uint32_t holds; // Calls under way, and owners, that forbid destroying the world.
    wbi_storage storage;
    wbi_queries queries;
    wbi_objects objects;
    wbi_observers observers;
    wbi_registry registry;
    wbi_heap heap;
    wbi_channels channels;
    wbi_resources resources;
    wbi_random random;
    wbi_chain command_buffers;
    wbi_scratch scratch;
    wbi_workers workers;
    wbi_chain dependents;
    bool replacing;           // Observers are hearing of what is about to be replaced; see replace.h.
    uint64_t epoch;           // Counts what wb_world_epoch reports.
    uint32_t default_cluster; // Takes the new entities that are meant for cluster 0; see wb_level_merge.
    wb_world handle;
    uint64_t app;           // The handle of the app that owns it, or 0.
    wbi_remap_fn remap;     // Lets that app follow a transfer; NULL without one.
    uintptr_t freezer;      // The thread that may use queries while frozen; none during a parallel run.
    wb_world_config config; // With defaults filled in.
    wb_allocator allocator;
    wbi_possession possession;
    wbi_cascade cascade;
};

// `given` is the caller's config, and may be NULL.
wb_status wbi_world_create(const wb_world_config *given, wbi_world **created);
wb_status wbi_world_initialize(wbi_world *world, uint32_t entity_capacity);
wb_status wbi_world_destroy(wbi_world *world);
wb_status wbi_world_trim(wbi_world *world);
wb_status wbi_world_freeze(wbi_world *world);
wb_status wbi_world_thaw(wbi_world *world);

// Registers a caller's table with its stores, resources and hooks, all or none. `ids` may be NULL. Whether the world's
// state allows new types is checked unless `anytime` is set.
wb_status wbi_world_register(wbi_world *world, const wb_type_desc *descs, uint32_t count, wb_type *ids, bool anytime);

// Undoes registrations: removes the types with ids from `limit` up. No entity may have them. If they were `seen` by a
// callback, which may have recorded a command or made a list of one, their memory stays.
void wbi_world_unregister(wbi_world *world, uint32_t limit, bool seen);

WBI_COLD wb_status wbi_world_refuse(uint32_t gate, const char *action);

// Fails if any of these gates is closed. `action` completes "cannot ...", as in "save the world".
WBI_INLINE wb_status wbi_world_check(const wbi_world *world, uint32_t gates, const char *action) {
    return WBI_LIKELY(!(world->gate & gates)) ? WB_OK : wbi_world_refuse(world->gate & gates, action);
}

// Initialized, not frozen, and outside every observer and hook.
WBI_INLINE wb_status wbi_world_check_idle(const wbi_world *world, const char *action) {
    return wbi_world_check(world, UINT32_MAX, action);
}

// A change may be made, or queued.
WBI_INLINE wb_status wbi_world_check_changeable(const wbi_world *world) {
    return wbi_world_check(world, WBI_UNINITIALIZED | WBI_FROZEN, "change entities");
}

WBI_INLINE bool wbi_world_defers(const wbi_world *world) {
    return world->gate & WBI_IN_CALLBACK;
}

// This thread may open and advance loops.
WBI_INLINE wb_status wbi_world_check_querying(const wbi_world *world) {
    if (world->gate & WBI_FROZEN && world->freezer == wbi_thread_id()) return WB_OK;
    return wbi_world_check(world, WBI_UNINITIALIZED | WBI_FROZEN, "run a query on this thread");
}

// Where an entity that is meant for `cluster` is created.
WBI_INLINE uint32_t wbi_world_place(const wbi_world *world, uint32_t cluster) {
    return cluster ? cluster : world->default_cluster;
}

WBI_COLD void wbi_entity_explain(const wbi_world *world, wb_entity entity);

// A loaded entity's chunk; else NULL, with the reason as the last error.
WBI_INLINE wbi_chunk *wbi_loaded_chunk(const wbi_world *world, wb_entity entity) {
    wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    if (WBI_UNLIKELY(!chunk)) wbi_entity_explain(world, entity);
    return chunk;
}

// The same for an entity that may also be unloaded.
WBI_INLINE wbi_chunk *wbi_alive_chunk(const wbi_world *world, wb_entity entity) {
    wbi_chunk *chunk = wbi_chunk_if_alive(&world->storage, entity);
    if (WBI_UNLIKELY(!chunk)) wbi_entity_explain(world, entity);
    return chunk;
}

// Checks each of the ids with one of the two above.
wb_status wbi_entities_check(const wbi_world *world, const wb_entity *entities, uint32_t count, bool unloaded_too);

// The world of a handle; else NULL, with the reason as the last error.
WBI_INLINE wbi_world *wbi_world_get(wb_world handle) {
    return wbi_handle_get(handle, WBI_HANDLE_WORLD);
}

WBI_INLINE wbi_world *wbi_world_of_query(const wbi_query *query) {
    return WBI_CONTAINER(query->queries, wbi_world, queries);
}

// Code that may call observers, hooks or release functions lies between these two, and cannot fail there. What the
// callbacks change is queued until the end, which applies it and returns WB_OK or a positive status.
WBI_INLINE void wbi_change_begin(wbi_world *world) {
    world->gate |= WBI_IN_CALLBACK;
}
WBI_INLINE wb_status wbi_change_end(wbi_world *world) {
    world->gate &= ~(uint32_t)WBI_IN_CALLBACK;
    return WBI_LIKELY(!world->cascade.pending) ? WB_OK : wbi_cascade_settle(world);
}

#endif
