// Loading an open snapshot into a world.
//
// Every load binds the stored types to registered ones, stages the values that need more than a copy, and allocates.
// Only then does it change the world, which cannot fail. The three ways of doing that have a file each.
#ifndef WBI_SNAPSHOT_LOAD_H
#define WBI_SNAPSHOT_LOAD_H

#include "snapshot/migrate.h"
#include "snapshot/snapshot.h"

typedef struct wbi_binding {
    const wbi_type *type; // NULL if the stored type's values are dropped.
    wbi_route route;
    bool is_direct; // Values go from the snapshot straight into columns.
    void *resource; // The staged value of a stored resource.
} wbi_binding;

typedef struct wbi_load {
    wbi_world *world;
    const wbi_snapshot *snapshot;
    wb_load_desc desc;
    wbi_report *report;
    wbi_migrator migrator;
    wbi_arena memory;
    wbi_binding *bindings; // By stored type.
    uint8_t **staged;      // By stored column: a value for each of its rows, or NULL.
} wbi_load;

// `desc` is the caller's, and `report` may be NULL.
wb_status wbi_load_snapshot(wbi_world *world, const wbi_snapshot *snapshot, const wb_load_desc *desc,
                            wb_report *report);

// Between the parts of a load.

// Zeroed memory that lasts as long as the load.
WBI_INLINE void *wbi_load_alloc(wbi_load *load, uint64_t size) {
    return wbi_arena_copy(&load->memory, &load->world->allocator, NULL, size);
}

// The registered kind of a stored block; 0 if it is unclaimed.
WBI_INLINE wb_type wbi_load_kind(const wbi_load *load, const wbi_stored_chunk *chunk, uint32_t block) {
    if (!chunk->kinds[block]) return 0;
    const wbi_type *kind = load->bindings[chunk->kinds[block] - 1].type;
    return kind ? kind->id : WB_DEFAULT_KIND;
}

// Stages the values of these rows of a chunk.
wb_status wbi_load_stage(wbi_load *load, const wbi_stored_chunk *chunk, const uint64_t *rows);
wb_status wbi_load_stage_resources(wbi_load *load);

// Drops the references that the staged values hold.
void wbi_load_unstage(wbi_load *load);

// Copies `count` values of a stored column, from its value number `rank` on, to memory that holds none.
void wbi_load_copy(const wbi_load *load, uint32_t column, uint32_t rank, uint32_t count, void *to);

// Allocates all that wbi_load_put needs for these rows, the chunk included.
wb_status wbi_load_reserve(const wbi_load *load, const wbi_stored_chunk *chunk, const uint64_t *rows);

// Gives these rows, which are loaded and lack the stored types, their stored values.
void wbi_load_put(const wbi_load *load, const wbi_stored_chunk *chunk, const uint64_t *rows);

// Tells the observers that ask of these rows of a chunk.
void wbi_load_notify(wbi_world *world, wbi_chunk *chunk, const uint64_t *rows, wbi_moment moment);

// Whether any observer or hook asks to hear of loads.
bool wbi_load_is_heard(const wbi_world *world);

// Lists, and allocates, the chunks of the unseen ids that a part links to. They are ceded once its news is entered.
typedef WBI_ARRAY(wbi_chunk *) wbi_chunk_list;
wb_status wbi_load_find_unseen(const wbi_load *load, wbi_chunk_list *ceded);
void wbi_load_cede(const wbi_load *load, const wbi_chunk_list *ceded);

wb_status wbi_load_whole(wbi_load *load);
wb_status wbi_load_part(wbi_load *load);
wb_status wbi_load_as_new(wbi_load *load);

#endif
