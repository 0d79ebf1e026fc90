// Linear probing, at most half full, with backward shifts in place of tombstones.
#include "base/map.h"

static uint32_t position(const wbi_map *map, uint64_t key) {
    uint32_t at = wbi_map_home(map, key);
    while (map->entries[at].value && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
    return at;
}

wb_status wbi_map_expect(wbi_map *map, const wb_allocator *allocator, uint32_t extra) {
    uint64_t needed = ((uint64_t)map->count + extra) * 2;
    if (needed <= map->capacity) return WB_OK;
    if (needed > (uint64_t)1 << 31) return wbi_fail(WB_ERROR_MEMORY, "out of memory: a map of over 2^30 keys");
    wbi_map grown = {.capacity = 8};
    while (grown.capacity < needed) grown.capacity *= 2;
    grown.entries = wbi_alloc_zero(allocator, (uint64_t)grown.capacity * sizeof *grown.entries);
    if (!grown.entries) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value) wbi_map_put(&grown, map->entries[i].key, map->entries[i].value);
    }
    wbi_free(allocator, map->entries);
    *map = grown;
    return WB_OK;
}

void wbi_map_put(wbi_map *map, uint64_t key, void *value) {
    wbi_map_entry *entry = &map->entries[position(map, key)];
    map->count += !entry->value;
    *entry = (wbi_map_entry){key, value};
}

void *wbi_map_take(wbi_map *map, uint64_t key) {
    if (map->count == 0) return NULL;
    uint32_t mask = map->capacity - 1;
    uint32_t hole = position(map, key);
    void *value = map->entries[hole].value;
    if (!value) return NULL;
    for (uint32_t at = (hole + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        uint32_t home = wbi_map_home(map, map->entries[at].key);
        if (((at - home) & mask) < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole].value = NULL;
    map->count--;
    return value;
}

void wbi_map_free(wbi_map *map, const wb_allocator *allocator) {
    wbi_free(allocator, map->entries);
    *map = (wbi_map){0};
}
