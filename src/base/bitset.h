// A growable set of small numbers.
#ifndef WBI_BASE_BITSET_H
#define WBI_BASE_BITSET_H

#include "base/memory.h"

// All zeros is an empty set. Words beyond the capacity read as 0.
typedef struct wbi_bitset {
    uint64_t *items;
    uint32_t capacity;
} wbi_bitset;

// Makes room for the numbers below `limit`.
WBI_INLINE wb_status wbi_bitset_reserve(wbi_bitset *set, const wb_allocator *allocator, uint32_t limit) {
    return wbi_array_reserve(allocator, set, ((uint64_t)limit + 63) / 64);
}

WBI_INLINE uint64_t wbi_bitset_word(const wbi_bitset *set, uint32_t word) {
    return word < set->capacity ? set->items[word] : 0;
}
WBI_INLINE bool wbi_bitset_has(const wbi_bitset *set, uint32_t number) {
    return (wbi_bitset_word(set, number / 64) & wbi_bit(number)) != 0;
}

// Both need the room to be there.
WBI_INLINE void wbi_bitset_add(wbi_bitset *set, uint32_t number) {
    WBI_ASSUME(set->items);
    set->items[number / 64] |= wbi_bit(number);
}
WBI_INLINE void wbi_bitset_remove(wbi_bitset *set, uint32_t number) {
    set->items[number / 64] &= ~wbi_bit(number);
}

WBI_INLINE void wbi_bitset_clear(wbi_bitset *set) {
    if (set->items) memset(set->items, 0, set->capacity * sizeof *set->items);
}
WBI_INLINE void wbi_bitset_free(wbi_bitset *set, const wb_allocator *allocator) {
    wbi_free(allocator, set->items);
    *set = (wbi_bitset){0};
}

#endif
