/// Entities, their components and tags, and host objects attached to them.
///
/// Inside an observer or hook these calls check their arguments and are queued; they take effect, in order, before the
/// outer call returns. There a new entity gets its id at once and its components when its turn comes, and a queued
/// change to an entity that has died meanwhile is dropped.
#ifndef WORLDBIT_ENTITY_H
#define WORLDBIT_ENTITY_H

#include "base.h"

WB_BEGIN_DECLS

enum {
    WB_PLACE_IN_CHUNK = 1,  ///< Use `chunk`, which this world must own, and ignore `cluster`.
    WB_PLACE_IN_CLUSTER = 2 ///< Use `cluster` even if it is 0 and wb_level_merge is sending new entities elsewhere.
};

/// Where a new entity goes. NULL means the default kind in cluster 0.
typedef struct wb_place {
    uint32_t struct_size;
    wb_type kind;
    uint32_t cluster;
    uint32_t flags; ///< WB_PLACE_*.
    uint32_t chunk;
    /// Creates exactly this id, as issued by another world. Its chunk must be WB_OWNER_OTHER, or unregistered: then it
    /// is registered so, in `cluster`, which is registered too if need be. The slot must be free, and the id newer than
    /// any that the slot has held. Not for wb_spawn_many.
    wb_entity entity;
} wb_place;

enum { WB_ENTITY_DEAD = 0, WB_ENTITY_LOADED = 1, WB_ENTITY_UNLOADED = 2 };

typedef struct wb_entity_info {
    uint32_t struct_size;
    wb_type kind;
    uint32_t cluster;
    uint32_t chunk;
} wb_entity_info;

/// Creates an entity with `count` components and tags. `values`, or any of its items, may be NULL for the default.
/// All values are in place before the kind's hook and the add observers fire. `entity` may be NULL.
WB_API wb_status wb_spawn(wb_world world, const wb_place *place, const wb_type *types, const void *const *values,
                          uint32_t count, wb_entity *entity);

/// Creates `entity_count` entities, all or none. Entity i gets the value at `values[t] + i * strides[t]`, so a stride
/// of 0 gives all the same one. NULL `strides` means that the arrays are tightly packed. `entities` may be NULL.
WB_API wb_status wb_spawn_many(wb_world world, const wb_place *place, const wb_type *types, const void *const *values,
                               const uint32_t *strides, uint32_t count, wb_entity *entities, uint32_t entity_count);

/// Creates a copy of an entity: its components, tags and outgoing links, but not its children or attached objects.
/// NULL `place` means the original's kind and cluster; a `kind` of 0 in it means the original's.
WB_API wb_status wb_clone(wb_world world, wb_entity original, const wb_place *place, wb_entity *entity);

/// A component or tag that copies get in place of the original's, or besides.
typedef struct wb_override {
    uint32_t struct_size;
    wb_type type;
    const void *values; ///< Whole values of `type`; NULL for its default. Entities in them are taken as they are.
    uint32_t stride;    ///< The bytes from one copy's value to the next. 0 gives all the same one.
    uint32_t count;     ///< With a stride: how many values there are, which must be one per copy.
    const char *field;  ///< Take only the field at this path (see wb_field_find), and keep the rest.
    wb_entity member;   ///< Which original it is for. Default: the first.
} wb_override;

typedef struct wb_group_desc {
    uint32_t struct_size;
    const wb_entity *members; ///< The originals: loaded, and each listed once.
    uint32_t member_count;
    uint32_t cluster; ///< Where the copies go.
    wb_entity parent; ///< A copy is ChildOf this, or of nothing, unless its original's parent is a member.
    /// The world of the originals, if it is another. References to outsiders then become null. The types concerned
    /// must be the same in both, ids included: else WB_ERROR_MISMATCH.
    wb_world source;
    const wb_override *overrides; ///< Applied in order.
    uint32_t override_count;
    uint32_t omitted_count;
    const wb_type *omitted; ///< Types that are not copied.
} wb_group_desc;

/// Makes `count` copies of a group of entities, all or none. In each, links and entity fields that name a member name
/// its copy; others stay. All is in place before an observer fires. Copy i of member m goes to `copies[m * count + i]`.
WB_API wb_status wb_clone_group(wb_world world, const wb_group_desc *desc, wb_entity *copies, uint32_t count);

/// Destroys an entity, loaded or not, and whatever dies with it. Observers see all of them still whole.
WB_API wb_status wb_destroy(wb_world world, wb_entity entity);

/// Frees an entity's data and keeps its id reserved, so that a snapshot can bring it back. Links to it stay.
WB_API wb_status wb_unload(wb_world world, wb_entity entity);

/// WB_ENTITY_DEAD, WB_ENTITY_LOADED or WB_ENTITY_UNLOADED. Any number is a valid entity.
WB_API uint32_t wb_entity_status(wb_world world, wb_entity entity);

/// The loaded or unloaded entity in a slot, which is the low 32 bits of an id; 0 if the slot is free.
WB_API wb_entity wb_entity_in_slot(wb_world world, uint32_t slot);

/// Fills `info`, whose `struct_size` the caller has set, for a loaded or unloaded entity.
WB_API wb_status wb_entity_describe(wb_world world, wb_entity entity, wb_entity_info *info);

/// Lists the components, tags and relations that an entity has, in order of type id.
WB_API wb_status wb_entity_types(wb_world world, wb_entity entity, wb_type *out, uint32_t capacity, uint32_t *count);

/// Adds a component or tag, with `value` or else the default. Does nothing if the entity has it already.
WB_API wb_status wb_add(wb_world world, wb_entity entity, wb_type type, const void *value);

/// Writes a component, adding it if need be, and fires the set event. NULL writes the default.
WB_API wb_status wb_set(wb_world world, wb_entity entity, wb_type type, const void *value);

/// Removes a component, a tag, or all links of a relation. Does nothing if the entity lacks it.
WB_API wb_status wb_remove(wb_world world, wb_entity entity, wb_type type);

/// 1 if the entity has the component, tag or relation, enabled or not; else 0.
WB_API uint32_t wb_has(wb_world world, wb_entity entity, wb_type type);

/// The component's value in place; NULL and WB_ERROR_MISSING if the entity lacks it. The address stays the same until a
/// trim, an unload, a redefinition or the world's end; or, if a packed batch holds the value, until its loop advances.
WB_API const void *wb_get(wb_world world, wb_entity entity, wb_type type);

/// The same, writable. It marks the component changed, and fires no observer.
WB_API void *wb_mut(wb_world world, wb_entity entity, wb_type type);

/// Disables or enables one component or tag of an entity. A disabled one keeps its value, and queries treat it as
/// absent unless they ask. To disable a whole entity, add WB_DISABLED.
WB_API wb_status wb_set_enabled(wb_world world, wb_entity entity, wb_type type, uint32_t enabled);

/// 1 if the entity has the component or tag and it is enabled; else 0.
WB_API uint32_t wb_is_enabled(wb_world world, wb_entity entity, wb_type type);

/// Reads the field at `path` (see wb_field_find), converted to the scalar type `as`. Numbers convert if the value fits;
/// a string is a borrowed token.
WB_API wb_status wb_field_get(wb_world world, wb_entity entity, wb_type type, const char *path, wb_type as,
                              void *value);

/// Writes one field of a component that the entity has, from a scalar of type `as`, and fires the set event.
WB_API wb_status wb_field_set(wb_world world, wb_entity entity, wb_type type, const char *path, wb_type as,
                              const void *value);

// The bulk calls check every id first and change all or none. They then do what the single call would, in order.
// `stride` is the distance in bytes between values; 0 gives every entity the same one.

/// wb_add for each entity. NULL `values` gives all the default.
WB_API wb_status wb_add_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type,
                             const void *values, uint32_t stride);

/// wb_set for each entity. NULL `values` gives all the default.
WB_API wb_status wb_set_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type,
                             const void *values, uint32_t stride);

/// wb_remove for each entity.
WB_API wb_status wb_remove_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type);

/// wb_destroy for each entity. One that is listed twice, or dies with another one listed, is destroyed once.
WB_API wb_status wb_destroy_many(wb_world world, const wb_entity *entities, uint32_t count);

/// wb_unload for each entity.
WB_API wb_status wb_unload_many(wb_world world, const wb_entity *entities, uint32_t count);

/// Copies each entity's value into a tightly packed array. Strings and lists in it are borrowed.
WB_API wb_status wb_get_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type, void *values);

/// Fills `addresses` with what wb_mut gives for each entity. One that is not loaded, or lacks the component, gets NULL
/// and is no error.
WB_API wb_status wb_mut_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type, void **addresses);

/// Attaches a host object to an entity, one per guest, in place of the previous one. NULL detaches. It is never saved
/// or cloned. `release` runs when it is replaced, or when the entity, the world or the guest goes by any route.
WB_API wb_status wb_attach(wb_world world, wb_entity entity, wb_guest guest, void *object, wb_release_fn release);

/// The guest's object on this entity, or NULL.
WB_API void *wb_attached(wb_world world, wb_entity entity, wb_guest guest);

WB_END_DECLS

#endif
