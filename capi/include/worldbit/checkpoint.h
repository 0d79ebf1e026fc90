/// A world as a value: hashing, comparing, cloning, rolling back, and replicating by deltas.
///
/// These calls need an initialized world. Those that change it are refused inside observers and hooks.
#ifndef WORLDBIT_CHECKPOINT_H
#define WORLDBIT_CHECKPOINT_H

#include "snapshot.h"
#include "world.h"

WB_BEGIN_DECLS

/// A world's state in memory. It lives until it or its world is destroyed.
typedef uint64_t wb_checkpoint;

enum {
    WB_SCOPE_RESOURCES = 1, ///< Also every resource.
    WB_SCOPE_RANDOM = 2     ///< Also the seed and the random streams.
};

/// A part of a world. NULL, or one that lists nothing, is all of it. One that lists anything leaves out resources,
/// events and random streams, except as its `types` and `flags` say.
typedef struct wb_scope {
    uint32_t struct_size;
    uint32_t flags;           ///< WB_SCOPE_*.
    const uint32_t *clusters; ///< If any are listed, only their chunks and entities. They need not be registered.
    uint32_t cluster_count;
    uint32_t type_count;
    /// If any are listed, only these components, tags, relations, resources and events. Ids and kinds always count.
    const wb_type *types;
} wb_scope;

/// Hashes ids, kinds, clusters, links, values, resources and random streams. The result is the same on every platform,
/// in every language and in every release. It ignores registration order, case and underscores in names, unused and
/// transient types, padding, NaN payloads, pending events, change marks and who owns a chunk. A resource counts from
/// when it is first set or handed out writable, even if it still has its default.
WB_API wb_status wb_world_hash(wb_world world, const wb_scope *scope, uint64_t *hash);

enum {
    WB_DIFFERS_NOWHERE = 0,
    WB_DIFFERS_IN_CLUSTER = 1,  ///< A cluster's state.
    WB_DIFFERS_IN_CHUNK = 2,    ///< A chunk's cluster, or the kind of a block without entities.
    WB_DIFFERS_IN_ENTITY = 3,   ///< A slot's generation, status or kind.
    WB_DIFFERS_IN_PRESENCE = 4, ///< Only one has the type, or has it enabled.
    WB_DIFFERS_IN_VALUE = 5,    ///< A field of a component or a resource, or a link.
    WB_DIFFERS_IN_RANDOM = 6    ///< The seed, or the position of a stream.
};

typedef struct wb_difference {
    uint32_t struct_size;
    uint32_t what;       ///< WB_DIFFERS_*.
    wb_entity entity;    ///< 0 if the difference is not in an entity.
    char type_name[256]; ///< Empty if it is not in a type.
    char field[256];     ///< A path such as "slots[2].count"; empty if it is not in a field.
    char text[1024];     ///< A sentence that says it all, with both values.
} wb_difference;

/// Finds the first place, in slot order, where two worlds differ in what wb_world_hash covers. Types are matched by
/// name; those of `scope` are ids of `world`. Fills `difference`, whose `struct_size` the caller has set.
WB_API wb_status wb_world_compare(wb_world world, wb_world other, const wb_scope *scope, wb_difference *difference);

/// Creates an initialized world with the same types under the same ids, the same state, transient values included, and
/// the same next ids. Queries, observers, readers and attached objects are not copied; for hooks see observer.h.
/// NULL `config` takes the original's. The seed is always the original's.
WB_API wb_status wb_world_clone(wb_world world, const wb_world_config *config, wb_world *clone);

/// Records all that a system can observe within the scope: ids, values, links, resources, random streams, pending
/// events, readers' positions and queries' change marks.
WB_API wb_status wb_checkpoint_create(wb_world world, const wb_scope *scope, wb_checkpoint *checkpoint);

/// Records the same scope again into an earlier checkpoint, reusing its memory.
WB_API wb_status wb_checkpoint_update(wb_checkpoint checkpoint);

/// Frees a checkpoint. The world stays as it is.
WB_API wb_status wb_checkpoint_destroy(wb_checkpoint checkpoint);

enum {
    /// Tell observers and hooks the net difference, with WB_REASON_RESTORE: removals before the change, then additions
    /// and sets. They cannot create entities while they hear of removals.
    WB_RESTORE_REPORT = 1
};

/// Puts the checkpoint's scope back as it was, any number of times, and ends open loops. Ids that were issued since
/// will be issued again. Columns keep their addresses. A query made since sees everything as new, and a reader made
/// since sees nothing. A link from outside the scope to an entity that the restore takes away is treated as at a death.
/// WB_ERROR_MISMATCH if the checkpoint is of another world, if one of its types was redefined, or if a chunk has
/// crossed the border of its clusters. WB_ERROR_CYCLE if its links and those outside would close a cycle of ChildOf.
WB_API wb_status wb_restore(wb_world world, wb_checkpoint checkpoint, uint32_t flags);

/// Makes a delta that turns the state in `base` into the world's present one, within the checkpoint's scope. It covers
/// what the hash covers. `flags` may be WB_SAVE_COMPRESS.
WB_API wb_status wb_delta_create(wb_world world, wb_checkpoint base, uint32_t flags, wb_bytes *delta);

/// Applies a delta, all or nothing, and ends open loops. WB_ERROR_MISMATCH unless the hash of the world, within the
/// delta's scope, is that of its base. A chunk that it adds to a dependent world is WB_OWNER_OTHER. `flags` may be
/// WB_RESTORE_REPORT.
WB_API wb_status wb_delta_apply(wb_world world, const void *data, uint64_t size, uint32_t flags);

/// Moves loaded entities, with their loaded descendants by ChildOf, to another cluster, where they get new ids. Links,
/// entity fields, resources, pending events and attached objects follow; that takes a pass over every value with an
/// entity field. An unloaded entity's references cannot follow, and see a death. To observers it is an unload and a
/// load. The report, which may be NULL, maps old ids to new; an entity that is there already keeps its id.
WB_API wb_status wb_transfer(wb_world world, const wb_entity *entities, uint32_t count, uint32_t cluster,
                             wb_report *report);

WB_END_DECLS

#endif
