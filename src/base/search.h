// Binary search.
#ifndef WBI_BASE_SEARCH_H
#define WBI_BASE_SEARCH_H

#include "base/compiler.h"

// Gives the key of an array's item.
typedef uint64_t (*wbi_key_fn)(const void *items, uint32_t index);

// The index of the first item whose key is `wanted` or more, among items with ascending keys; or `count`. It is
// inlined, and `key_at` with it.
WBI_INLINE uint32_t wbi_lower_bound(const void *items, uint32_t count, wbi_key_fn key_at, uint64_t wanted) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (key_at(items, middle) < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

#endif
