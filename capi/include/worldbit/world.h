/// Worlds: their life, their counts, their resources and their random streams.
#ifndef WORLDBIT_WORLD_H
#define WORLDBIT_WORLD_H

#include "base.h"

WB_BEGIN_DECLS

/// For `thread_count`: as many threads as the machine has cores.
#define WB_ALL_CORES 0xFFFFFFFFu
#define WB_MAX_THREADS 1024

enum {
    WB_WORLD_DEPENDENT = 1,    ///< Creates entities only in chunks that it was given; see cluster.h.
    WB_WORLD_OPEN_TYPES = 2,   ///< Types may register after wb_world_initialize.
    WB_WORLD_TRACK_CREATED = 4 ///< Allows WB_TERM_CREATED in queries.
};

typedef struct wb_world_config {
    uint32_t struct_size;
    uint32_t flags;            ///< WB_WORLD_*.
    uint64_t seed;             ///< Seeds the random streams.
    uint32_t type_capacity;    ///< Types to make room for at once. Default 64; it grows as needed.
    uint32_t cluster_capacity; ///< Cluster ids to make room for at once. Default and minimum 16; it grows as needed.
    uint32_t thread_count;     ///< Threads in a parallel run, the caller's included. 0 or 1: none is ever started.
    uint32_t spin_count;       ///< How often an idle worker polls before it sleeps. Default 256.
    /// Stops runaway observers. One call may set off this many further changes, plus one per entity in the world, plus
    /// eight per change that its own observers made directly. Default 100,000.
    uint32_t cascade_limit;
    const wb_allocator *allocator; ///< Default: malloc and free.
    wb_guest guest;                ///< Destroying this guest destroys the world.
} wb_world_config;

enum {
    WB_WORLD_NOT_CREATED = 0, ///< Destroyed, or never a world.
    WB_WORLD_CREATED = 1,     ///< Types and clusters can be registered.
    WB_WORLD_INITIALIZED = 2  ///< Entities can be used.
};

typedef struct wb_world_info {
    uint32_t struct_size;
    uint32_t flags; ///< WB_WORLD_* from the config.
    uint64_t seed;
    uint64_t entity_count; ///< Loaded and unloaded.
    uint64_t loaded_count;
    uint64_t capacity;        ///< Slots that have memory for their ids.
    uint32_t thread_count;    ///< Threads in a parallel run; at least 1.
    uint32_t frozen;          ///< 1 between wb_world_freeze and wb_world_thaw.
    uint32_t in_callback;     ///< 1 inside an observer or hook, where changes are queued.
    uint32_t default_cluster; ///< Where entities that are meant for cluster 0 go: 0, except during wb_level_merge.
} wb_world_info;

/// Creates a world in the state WB_WORLD_CREATED. `config` may be NULL.
WB_API wb_status wb_world_create(const wb_world_config *config, wb_world *world);

/// Ends registration and makes room for the ids of `entity_capacity` entities, which may be 0.
WB_API wb_status wb_world_initialize(wb_world world, uint32_t entity_capacity);

/// Frees the world and all that was made from it, and runs the release functions. No observer or hook fires.
/// Refused inside the world's own callbacks and while it is frozen.
WB_API wb_status wb_world_destroy(wb_world world);

/// WB_WORLD_NOT_CREATED, WB_WORLD_CREATED or WB_WORLD_INITIALIZED. Any number is a valid argument.
WB_API uint32_t wb_world_state(wb_world world);

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_world_describe(wb_world world, wb_world_info *info);

/// A number for caches to compare. It grows whenever values are replaced without the usual notice, or pointers expire:
/// at a restore, a delta, a load in place, an unload, a transfer, a redefinition and a trim. It is never 0, and is
/// neither saved nor rolled back.
WB_API uint64_t wb_world_epoch(wb_world world);

/// Destroys every loaded entity, as wb_destroy_many would.
WB_API wb_status wb_world_clear(wb_world world);

/// Frees columns that hold no value, and caches. Pointers into the world expire. Refused while a loop is open.
WB_API wb_status wb_world_trim(wb_world world);

/// Checks every internal invariant, in time proportional to the world. WB_ERROR_CORRUPT names the first that is broken.
WB_API wb_status wb_world_validate(wb_world world);

/// Lets any thread read by id and work on batches that were handed out, until wb_world_thaw. Meanwhile every call that
/// changes the world is refused with WB_ERROR_BUSY, and only the freezing thread may use queries and loops.
WB_API wb_status wb_world_freeze(wb_world world);

/// Ends wb_world_freeze. The other threads must have finished.
WB_API wb_status wb_world_thaw(wb_world world);

/// The live value of a world's resource: its default until it is first changed. The pointer is valid until the type is
/// redefined or the world destroyed.
WB_API const void *wb_resource_get(wb_world world, wb_type type);

/// The same, writable. It counts as a change.
WB_API void *wb_resource_mut(wb_world world, wb_type type);

/// Replaces a resource's value by a copy of `value`, or by the default if that is NULL.
WB_API wb_status wb_resource_set(wb_world world, wb_type type, const void *value);

/// Draws `count` uniform 64-bit numbers from a stream, which advances. Any number names a stream; each is independent
/// of the others, follows from the world's seed, and is saved and restored with the world.
WB_API wb_status wb_random(wb_world world, uint32_t stream, uint64_t *numbers, uint32_t count);

/// Draws one number per entity without advancing the stream, so parallel and frozen code may call it. A number depends
/// on the stream's position, the entity and `draw`. Call wb_random once per frame to get new ones.
WB_API wb_status wb_random_by_entity(wb_world world, uint32_t stream, uint32_t draw, const wb_entity *entities,
                                     uint32_t count, uint64_t *numbers);

WB_END_DECLS

#endif
