// The reverse index of links: for each target and relation, the slots that link to it. See links.h.
#ifndef WBI_STORAGE_SOURCES_H
#define WBI_STORAGE_SOURCES_H

#include "storage/storage.h"

// The slots that link to one target by one relation: a hash set.
typedef struct wbi_sources {
    struct wbi_sources *next; // The same target's next relation, in order of type id.
    wb_type relation;
    uint32_t count, capacity;
    uint64_t slots[]; // Each plus one; 0 is unused.
} wbi_sources;

// Both do nothing while the index is stale.
void wbi_sources_add(wbi_storage *storage, wb_entity target, wb_type relation, uint32_t slot);
void wbi_sources_remove(wbi_storage *storage, wb_entity target, wb_type relation, uint32_t slot);

// The target's sources by its first relation, or NULL.
WBI_INLINE wbi_sources *wbi_sources_first(const wbi_storage *storage, wb_entity target) {
    return wbi_map_get(&storage->links.targets, target);
}
const wbi_sources *wbi_sources_of(const wbi_storage *storage, wb_entity target, wb_type relation);

bool wbi_sources_have(const wbi_sources *sources, uint32_t slot);

// Writes the ids of the lowest `capacity` sources, in slot order.
void wbi_sources_list(const wbi_storage *storage, const wbi_sources *sources, wb_entity *out, uint32_t capacity);

#endif
