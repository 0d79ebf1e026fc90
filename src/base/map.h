// A hash map from 64-bit keys to pointers. Values are never NULL.
#ifndef WBI_BASE_MAP_H
#define WBI_BASE_MAP_H

#include "base/memory.h"

typedef struct wbi_map_entry {
    uint64_t key;
    void *value; // NULL in an unused entry.
} wbi_map_entry;

// All zeros is an empty map. To visit all, go through `capacity` entries and skip the unused ones.
typedef struct wbi_map {
    wbi_map_entry *entries;
    uint32_t count, capacity;
} wbi_map;

WBI_INLINE uint32_t wbi_map_home(const wbi_map *map, uint64_t key) {
    return (uint32_t)wbi_mix(key) & (map->capacity - 1);
}

WBI_INLINE void *wbi_map_get(const wbi_map *map, uint64_t key) {
    if (map->count == 0) return NULL;
    for (uint32_t at = wbi_map_home(map, key);; at = (at + 1) & (map->capacity - 1)) {
        const wbi_map_entry *entry = &map->entries[at];
        if (!entry->value || entry->key == key) return entry->value;
    }
}

// Makes room for `extra` more keys.
wb_status wbi_map_expect(wbi_map *map, const wb_allocator *allocator, uint32_t extra);

// Adds or replaces. A new key needs the room to be there.
void wbi_map_put(wbi_map *map, uint64_t key, void *value);

// Removes a key and returns its value, or NULL. Later entries may move back into its place.
void *wbi_map_take(wbi_map *map, uint64_t key);

void wbi_map_free(wbi_map *map, const wb_allocator *allocator);

#endif
