// The reverse index of links. A set, unlike a sorted array, keeps a parent of a million children cheap to change.
#include "storage/links.h"

enum { SMALLEST_SET = 4 };

static uint32_t home(const wbi_sources *set, uint64_t key) {
    return (uint32_t)wbi_mix(key) & (set->capacity - 1);
}

static uint32_t position(const wbi_sources *set, uint64_t key) {
    uint32_t at = home(set, key);
    while (set->slots[at] && set->slots[at] != key) at = (at + 1) & (set->capacity - 1);
    return at;
}

bool wbi_sources_have(const wbi_sources *sources, uint32_t slot) {
    return sources->slots[position(sources, (uint64_t)slot + 1)] != 0;
}

// A set that stands in for `old`, which may be NULL, with room for one more.
static wbi_sources *with_room(const wb_allocator *allocator, wbi_sources *old, wb_type relation, wbi_sources *next) {
    if (old && old->count < old->capacity / 4 * 3) return old;
    uint32_t capacity = old ? old->capacity * 2 : SMALLEST_SET;
    wbi_sources *set = wbi_alloc_zero(allocator, sizeof *set + (uint64_t)capacity * sizeof(uint64_t));
    if (!set) return NULL;
    set->next = old ? old->next : next;
    set->relation = relation;
    set->count = old ? old->count : 0;
    set->capacity = capacity;
    for (uint32_t i = 0; old && i < old->capacity; i++) {
        if (old->slots[i]) set->slots[position(set, old->slots[i])] = old->slots[i];
    }
    wbi_free(allocator, old);
    return set;
}

static wbi_sources **place_of(wbi_sources **link, wb_type relation) {
    while (*link && (*link)->relation < relation) link = &(*link)->next;
    return link;
}

void wbi_sources_add(wbi_storage *storage, wb_entity target, wb_type relation, uint32_t slot) {
    if (storage->links.stale) return;
    wbi_sources *first = wbi_sources_first(storage, target);
    wbi_sources **link = place_of(&first, relation);
    wbi_sources *set = NULL;
    if (first || wbi_map_expect(&storage->links.targets, storage->allocator, 1) == WB_OK) {
        set = with_room(storage->allocator, *link && (*link)->relation == relation ? *link : NULL, relation, *link);
    }
    if (!set) {
        wbi_links_drop(storage);
        return;
    }
    uint64_t *entry = &set->slots[position(set, (uint64_t)slot + 1)];
    set->count += !*entry;
    *entry = (uint64_t)slot + 1;
    *link = set;
    wbi_map_put(&storage->links.targets, target, first);
}

void wbi_sources_remove(wbi_storage *storage, wb_entity target, wb_type relation, uint32_t slot) {
    wbi_sources *first = wbi_sources_first(storage, target);
    wbi_sources **link = place_of(&first, relation);
    wbi_sources *set = *link;
    if (!set || set->relation != relation) return;
    uint32_t mask = set->capacity - 1;
    uint32_t hole = position(set, (uint64_t)slot + 1);
    if (!set->slots[hole]) return;
    for (uint32_t at = (hole + 1) & mask; set->slots[at]; at = (at + 1) & mask) {
        if (((at - home(set, set->slots[at])) & mask) < ((at - hole) & mask)) continue;
        set->slots[hole] = set->slots[at];
        hole = at;
    }
    set->slots[hole] = 0;
    if (--set->count) return;
    *link = set->next;
    wbi_free(storage->allocator, set);
    if (first) {
        wbi_map_put(&storage->links.targets, target, first);
    } else {
        wbi_map_take(&storage->links.targets, target);
    }
}

void wbi_links_drop(wbi_storage *storage) {
    wbi_map *targets = &storage->links.targets;
    for (uint32_t i = 0; i < targets->capacity; i++) {
        for (wbi_sources *set = targets->entries[i].value, *next; set; set = next) {
            next = set->next;
            wbi_free(storage->allocator, set);
        }
    }
    wbi_map_free(targets, storage->allocator);
    storage->links.stale = true;
}

const wbi_sources *wbi_sources_of(const wbi_storage *storage, wb_entity target, wb_type relation) {
    wbi_sources *first = wbi_sources_first(storage, target);
    const wbi_sources *set = *place_of(&first, relation);
    return set && set->relation == relation ? set : NULL;
}

// Restores the order of a max-heap whose item `at` may be too small.
static void sift(uint64_t *heap, size_t count, size_t at) {
    uint64_t item = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= item) break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

// A heap sort in the caller's array: it needs no memory, and a short array costs little.
void wbi_sources_list(const wbi_storage *storage, const wbi_sources *sources, wb_entity *out, uint32_t capacity) {
    uint32_t count = WBI_MIN(capacity, sources->count);
    if (count == 0) return;
    uint32_t at = 0;
    for (uint32_t filled = 0; filled < count; at++) {
        if (sources->slots[at]) out[filled++] = sources->slots[at];
    }
    for (uint32_t i = count / 2; i-- > 0;) sift(out, count, i);
    for (; count < sources->count && at < sources->capacity; at++) {
        if (!sources->slots[at] || sources->slots[at] > out[0]) continue;
        out[0] = sources->slots[at];
        sift(out, count, 0);
    }
    while (count-- > 0) {
        wb_entity slot = out[0] - 1;
        out[0] = out[count];
        sift(out, count, 0);
        out[count] = wbi_entity_at(storage->chunks.items[wbi_chunk_index_of(slot)], wbi_row_of(slot));
    }
}
