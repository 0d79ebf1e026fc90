// Cloning a group of entities, with the references among them.
#ifndef WBI_WORLD_GROUP_H
#define WBI_WORLD_GROUP_H

#include "world/world.h"

#include <worldbit/entity.h>

// `desc` has been through wbi_descriptor_read. `source` may be `world`.
wb_status wbi_group_clone(wbi_world *world, const wbi_world *source, const wb_group_desc *desc, wb_entity *copies,
                          uint32_t count);

// Between the parts of a cloning.

// One type of one member, with its values for all copies.
typedef struct wbi_trait {
    struct wbi_trait *next;
    const wbi_type *type;
    const uint8_t *values; // NULL for a tag.
    size_t stride;         // 0 if all copies get the same value.
    uint32_t owned;        // How many of the values are staged, and hold references of their own.
    bool disabled;
} wbi_trait;

typedef struct wbi_member {
    wb_type kind;
    bool placed;
    wbi_trait *traits;
} wbi_member;

typedef struct wbi_group {
    wbi_world *world;
    const wbi_world *source;
    const wb_group_desc *desc;
    wb_entity *copies;
    uint32_t count;
    wbi_member *members;
    wbi_map index; // From an original to its member; empty for a group that is small enough to search.
    wbi_arena memory;
} wbi_group;

// The place of an original among the members; their count if it is none.
WBI_INLINE uint32_t wbi_group_find(const wbi_group *group, wb_entity original) {
    if (group->index.count) {
        const wbi_member *member = wbi_map_get(&group->index, original);
        return member ? (uint32_t)(member - group->members) : group->desc->member_count;
    }
    uint32_t m = 0;
    while (m < group->desc->member_count && group->desc->members[m] != original) m++;
    return m;
}

// Gives each member its traits. The ids of the copies are known. Whatever the outcome, wbi_traits_release follows.
wb_status wbi_traits_stage(wbi_group *group);
void wbi_traits_release(const wbi_group *group);

// The same type in the world that gets the copies; or NULL, with WB_ERROR_MISMATCH as the last error.
const wbi_type *wbi_group_type(const wbi_group *group, const wbi_type *original);

#endif
