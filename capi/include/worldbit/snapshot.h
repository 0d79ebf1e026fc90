/// Snapshots: saving a world or a part of it, loading it again, and migrating values to types that have changed.
///
/// A load is all or nothing. Saving, loading and redefining need an initialized world, and are refused inside observers
/// and hooks. Bytes and reports outlive the world that they came from, and use its allocator. The callbacks here run
/// before the call that received them returns, so they have no `release`.
#ifndef WORLDBIT_SNAPSHOT_H
#define WORLDBIT_SNAPSHOT_H

#include "type.h"

WB_BEGIN_DECLS

/// The format that this library writes. It reads this one and every earlier one.
#define WB_SNAPSHOT_FORMAT 1

/// Bytes that the library made, such as a snapshot or a delta.
typedef uint64_t wb_bytes;
/// A snapshot that was read and checked, ready to be loaded any number of times.
typedef uint64_t wb_snapshot;
/// What a load or a redefinition did.
typedef uint64_t wb_report;

/// The bytes, valid until wb_bytes_destroy. `size` may be NULL.
WB_API const void *wb_bytes_data(wb_bytes bytes, uint64_t *size);

/// Frees the bytes.
WB_API wb_status wb_bytes_destroy(wb_bytes bytes);

/// Takes all `size` bytes, or fails. It may read the world that is being saved, but not change it.
typedef wb_status (*wb_write_fn)(void *user, const void *data, uint64_t size);
/// Gives at most `capacity` bytes and sets `size` to how many; 0 at the end. It is never asked for bytes past the end
/// of the snapshot, so other data may follow.
typedef wb_status (*wb_read_fn)(void *user, void *data, uint64_t capacity, uint64_t *size);

/// What a snapshot covers.
enum {
    WB_SNAPSHOT_WORLD = 0,   ///< Everything: ids, clusters, values, links, resources and random streams.
    WB_SNAPSHOT_IDS = 1,     ///< The id store: ids, kinds, chunks and clusters. Every entity loads as unloaded.
    WB_SNAPSHOT_CLUSTER = 2, ///< The entities of one cluster.
    WB_SNAPSHOT_CHUNK = 3,   ///< The entities of one chunk.
    WB_SNAPSHOT_ENTITIES = 4 ///< Chosen entities, which must be loaded.
};

enum {
    WB_SAVE_COMPRESS = 1, ///< With LZ4.
    WB_SAVE_CHILDREN = 2  ///< WB_SNAPSHOT_ENTITIES: add their loaded descendants by ChildOf.
};

/// NULL means the whole world, uncompressed.
typedef struct wb_save_desc {
    uint32_t struct_size;
    uint32_t scope;            ///< WB_SNAPSHOT_*.
    uint32_t flags;            ///< WB_SAVE_*.
    uint32_t cluster;          ///< For WB_SNAPSHOT_CLUSTER.
    uint32_t chunk;            ///< For WB_SNAPSHOT_CHUNK.
    uint32_t entity_count;     ///< For WB_SNAPSHOT_ENTITIES.
    const wb_entity *entities; ///< In any order. One that is listed twice is saved once.
} wb_save_desc;

/// Saves to memory. Equal worlds with the same types give equal uncompressed bytes.
WB_API wb_status wb_save(wb_world world, const wb_save_desc *desc, wb_bytes *bytes);

/// Saves to a file, which is replaced only once the new one is whole and on the disk.
WB_API wb_status wb_save_file(wb_world world, const wb_save_desc *desc, const char *path);

/// Saves to a stream of yours, a piece at a time.
WB_API wb_status wb_save_stream(wb_world world, const wb_save_desc *desc, wb_write_fn write, void *user);

/// One value on its way from a stored type to the registered one. Its pointers are borrowed for the callback.
typedef struct wb_migration {
    uint32_t struct_size;
    wb_type type; ///< The registered type.
    wb_world world;
    wb_entity entity; ///< The id under which it was stored; 0 for a resource.
    /// The new value, as far as it was migrated by name. Edit it in place. Entities in it are stored ids, which a load
    /// as new maps afterwards.
    void *value;
    /// NULL, or why a field could not be migrated and has its default. Returning WB_OK says that you have seen to it.
    const char *problem;
    /// An empty world in which the stored types are registered. Use it to describe them, and to read the strings and
    /// lists of `stored_value`.
    wb_world stored_world;
    const void *stored_value;
    wb_type stored_type; ///< In `stored_world`.
    uint32_t stored_version;
} wb_migration;

/// It may read the world by id, and make strings and lists. During a load the world is still as before; during a
/// redefinition it has the new types, with values migrated by name. A failure undoes either.
typedef wb_status (*wb_migrate_fn)(void *user, const wb_migration *migration);

/// A migration hook. It runs for each value of a type whose version or fields, at any depth, differ from those stored.
typedef struct wb_migration_desc {
    uint32_t struct_size;
    wb_type type; ///< A registered component, list component or resource.
    wb_migrate_fn callback;
    void *user;
} wb_migration_desc;

enum {
    /// Adds the snapshot's loaded entities under new ids, and rewrites the links and entity fields among them. A
    /// reference to any other entity becomes null. Resources and random streams are left alone.
    WB_LOAD_AS_NEW = 1,
    WB_LOAD_KEEP_OUTSIDERS = 2, ///< As new: keep those other references. For a snapshot of this very world.
    WB_LOAD_IN_CLUSTER = 4,     ///< As new: put all in `cluster`, not in the clusters that they were saved in.
    WB_LOAD_SKIP_UNKNOWN = 8,   ///< Drop the values of types that are not registered. By default they are refused.
    WB_LOAD_ADOPT_UNKNOWN = 16  ///< Register those types as the snapshot describes them.
};

/// NULL means in place, with every type known.
///
/// In place, a snapshot of a world or an id store replaces every entity and cluster, ends open loops and drops unread
/// events. Any other gives its entities their saved values under their saved ids, leaves out those that were destroyed
/// since, and leaves other entities alone.
typedef struct wb_load_desc {
    uint32_t struct_size;
    uint32_t flags;   ///< WB_LOAD_*.
    uint32_t cluster; ///< For WB_LOAD_IN_CLUSTER. It must be registered.
    uint32_t migration_count;
    const wb_migration_desc *migrations;
} wb_load_desc;

/// Loads from memory. `report` may be NULL; it is set unless the status is negative.
WB_API wb_status wb_load(wb_world world, const void *data, uint64_t size, const wb_load_desc *desc, wb_report *report);

/// As wb_load, from a file.
WB_API wb_status wb_load_file(wb_world world, const char *path, const wb_load_desc *desc, wb_report *report);

/// As wb_load, from a stream of yours.
WB_API wb_status wb_load_stream(wb_world world, wb_read_fn read, void *user, const wb_load_desc *desc,
                                wb_report *report);

/// The slow half of a load: reads, decompresses and checks a snapshot. It needs no world, so any thread may call it.
/// `allocator` may be NULL.
WB_API wb_status wb_snapshot_open(const void *data, uint64_t size, const wb_allocator *allocator,
                                  wb_snapshot *snapshot);

/// As wb_snapshot_open, from a file.
WB_API wb_status wb_snapshot_open_file(const char *path, const wb_allocator *allocator, wb_snapshot *snapshot);

/// As wb_snapshot_open, from a stream of yours.
WB_API wb_status wb_snapshot_open_stream(wb_read_fn read, void *user, const wb_allocator *allocator,
                                         wb_snapshot *snapshot);

/// The quick half. It only reads the snapshot, so several threads may load one into their own worlds at once.
WB_API wb_status wb_load_snapshot(wb_world world, wb_snapshot snapshot, const wb_load_desc *desc, wb_report *report);

/// Frees an open snapshot. Refused while it is being loaded.
WB_API wb_status wb_snapshot_close(wb_snapshot snapshot);

typedef struct wb_snapshot_info {
    uint32_t struct_size;
    uint32_t format;       ///< The version of the format that it is in.
    uint32_t scope;        ///< WB_SNAPSHOT_*.
    uint32_t flags;        ///< WB_SAVE_COMPRESS if any part of it is compressed.
    uint32_t cluster;      ///< For WB_SNAPSHOT_CLUSTER.
    uint32_t chunk;        ///< For WB_SNAPSHOT_CHUNK.
    uint32_t chunk_count;  ///< Chunks that it tells of.
    uint32_t type_count;   ///< For wb_snapshot_describe_type.
    uint32_t world_flags;  ///< WB_WORLD_DEPENDENT if the saved world was so.
    uint64_t seed;         ///< For WB_SNAPSHOT_WORLD.
    uint64_t entity_count; ///< Loaded and unloaded.
    uint64_t loaded_count;
    uint64_t size; ///< In bytes, as stored.
} wb_snapshot_info;

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_snapshot_describe(wb_snapshot snapshot, wb_snapshot_info *info);

typedef struct wb_stored_type_info {
    uint32_t struct_size;
    const wb_type_desc *desc; ///< As by wb_type_describe; go by its fields' `type_name`. Valid while the snapshot is.
    uint64_t count;           ///< Entities that have it, or are of this kind; 1 for a resource; 0 if only nested.
    uint64_t size;            ///< Bytes of its values, uncompressed.
} wb_stored_type_info;

/// Fills `info`, whose `struct_size` the caller has set, for the stored type at `index`.
WB_API wb_status wb_snapshot_describe_type(wb_snapshot snapshot, uint32_t index, wb_stored_type_info *info);

/// Replaces registered types, found by name or former name, all or none, and migrates their live values as a load
/// would. Types that nest them follow. Ids, queries, observers and hooks stay; pointers into the changed types'
/// columns expire. A type that is not registered yet is added. Refused while a loop is open. `report` may be NULL.
WB_API wb_status wb_redefine(wb_world world, const wb_type_desc *types, uint32_t count,
                             const wb_migration_desc *migrations, uint32_t migration_count, wb_report *report);

enum {
    WB_NOTE_DROPPED = 1,   ///< A stored type or field has no place in the world.
    WB_NOTE_DEFAULTED = 2, ///< A field was not stored, and got its default.
    WB_NOTE_ADOPTED = 3    ///< A type was registered from the snapshot.
};

typedef struct wb_note {
    uint32_t struct_size;
    uint32_t what;    ///< WB_NOTE_*.
    const char *name; ///< A type, such as "Health", or a field of one, such as "Health.armor".
} wb_note;

/// Its pointers are valid until wb_report_destroy.
typedef struct wb_report_info {
    uint32_t struct_size;
    uint32_t note_count;
    const wb_note *notes;     ///< Step through them by their `struct_size`.
    uint64_t loaded_count;    ///< Entities that got their values.
    uint64_t destroyed_count; ///< Entities that were left out, because they were destroyed since the save.
    uint64_t id_count;        ///< As new: the length of the next two. Otherwise 0.
    const wb_entity *old_ids; ///< In slot order.
    const wb_entity *new_ids; ///< What each of those became.
} wb_report_info;

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_report_describe(wb_report report, wb_report_info *info);

/// What a stored id became in a load as new; 0 if it was not loaded.
WB_API wb_entity wb_report_new_id(wb_report report, wb_entity old_id);

/// Frees a report.
WB_API wb_status wb_report_destroy(wb_report report);

WB_END_DECLS

#endif
