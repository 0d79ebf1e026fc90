/// Clusters and chunks: where entities live, and which world may issue which ids.
///
/// A chunk is 4096 consecutive slots, and belongs to one cluster. An independent world takes unregistered chunks as it
/// needs them. A dependent one uses only chunks that were registered in it as WB_OWNER_SELF. Calls here that change
/// anything but entities are refused inside observers and hooks.
#ifndef WORLDBIT_CLUSTER_H
#define WORLDBIT_CLUSTER_H

#include "base.h"

WB_BEGIN_DECLS

#define WB_MAX_CLUSTER 65535
#define WB_CHUNK_SLOTS 4096
#define WB_MAX_CHUNK 1048575

enum {
    WB_OWNER_SELF = 0, ///< This world issues the chunk's ids.
    WB_OWNER_OTHER = 1 ///< Another does; entities are created here only at given ids.
};

enum { WB_CLUSTER_UNREGISTERED = 0, WB_CLUSTER_ACTIVE = 1, WB_CLUSTER_INACTIVE = 2 };

/// Registers a cluster, before or after wb_world_initialize. Cluster 0 always exists. WB_ERROR_EXISTS the second time.
WB_API wb_status wb_cluster_register(wb_world world, uint32_t cluster);

/// WB_CLUSTER_UNREGISTERED, WB_CLUSTER_ACTIVE or WB_CLUSTER_INACTIVE.
WB_API uint32_t wb_cluster_state(wb_world world, uint32_t cluster);

/// Queries skip an inactive cluster unless they ask for it. Observers and calls by id are not affected.
WB_API wb_status wb_cluster_set_active(wb_world world, uint32_t cluster, uint32_t active);

/// Destroys all entities in the cluster, unloaded ones included, active or not.
WB_API wb_status wb_cluster_clear(wb_world world, uint32_t cluster);

/// Unloads all entities in the cluster, active or not, and frees its columns.
WB_API wb_status wb_cluster_unload(wb_world world, uint32_t cluster);

/// Clears the cluster, frees its chunks and unregisters it. Cluster 0 stays registered.
WB_API wb_status wb_cluster_free(wb_world world, uint32_t cluster);

/// Lists the registered clusters in order.
WB_API wb_status wb_cluster_list(wb_world world, uint32_t *out, uint32_t capacity, uint32_t *count);

/// Lists the cluster's chunks in order, empty ones included.
WB_API wb_status wb_cluster_chunks(wb_world world, uint32_t cluster, uint32_t *out, uint32_t capacity, uint32_t *count);

/// Lists those of the cluster's chunks that hold a loaded entity.
WB_API wb_status wb_cluster_loaded_chunks(wb_world world, uint32_t cluster, uint32_t *out, uint32_t capacity,
                                          uint32_t *count);

typedef struct wb_chunk_info {
    uint32_t struct_size;
    uint32_t registered; ///< If 0, `cluster` and the counts are 0 too.
    uint32_t cluster;
    uint32_t owner;        ///< WB_OWNER_*.
    uint32_t first_slot;   ///< The chunk's index times WB_CHUNK_SLOTS.
    uint32_t entity_count; ///< Loaded and unloaded.
    uint32_t loaded_count;
} wb_chunk_info;

enum {
    /// Only a chunk that never held an entity. Use it for a chunk that another world will own: that world does not
    /// know which ids a used chunk has issued.
    WB_FIND_UNUSED = 1
};

/// The lowest unregistered chunk that this world may use. In a dependent world that is one which it owned and freed;
/// WB_ERROR_FULL if there is none.
WB_API wb_status wb_chunk_find_free(wb_world world, uint32_t flags, uint32_t *chunk);

/// Registers a chunk in a cluster. WB_ERROR_EXISTS if it is registered.
WB_API wb_status wb_chunk_register(wb_world world, uint32_t chunk, uint32_t cluster, uint32_t owner);

/// Fills `info`, whose `struct_size` the caller has set. The chunk need not be registered.
WB_API wb_status wb_chunk_describe(wb_world world, uint32_t chunk, wb_chunk_info *info);

/// Moves a chunk and its entities to another cluster. Ids, links and pointers stay valid.
WB_API wb_status wb_chunk_set_cluster(wb_world world, uint32_t chunk, uint32_t cluster);

/// Changes who issues the chunk's ids: WB_OWNER_SELF or WB_OWNER_OTHER.
WB_API wb_status wb_chunk_set_owner(wb_world world, uint32_t chunk, uint32_t owner);

/// Destroys all entities in the chunk, unloaded ones included.
WB_API wb_status wb_chunk_clear(wb_world world, uint32_t chunk);

/// Unloads all entities in the chunk and frees its columns.
WB_API wb_status wb_chunk_unload(wb_world world, uint32_t chunk);

/// Clears and unregisters the chunk. Its old ids stay dead when it is used again.
WB_API wb_status wb_chunk_free(wb_world world, uint32_t chunk);

WB_END_DECLS

#endif
