// Allocation through a wb_allocator, and growable arrays. Every failure here sets the last error.
#ifndef WBI_BASE_MEMORY_H
#define WBI_BASE_MEMORY_H

#include "base/error.h"

#include <string.h>

// malloc and free.
const wb_allocator *wbi_default_allocator(void);

void *wbi_alloc(const wb_allocator *allocator, uint64_t size);
void *wbi_alloc_zero(const wb_allocator *allocator, uint64_t size);
void wbi_free(const wb_allocator *allocator, const void *memory);

// A growable array. All zeros is an empty one.
#define WBI_ARRAY(Item)                                                                                                \
    struct {                                                                                                           \
        Item *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

// Makes room for `needed` items in all. The room that it adds is zeroed.
#define wbi_array_reserve(allocator, array, needed)                                                                    \
    (WBI_LIKELY((uint64_t)(needed) <= (array)->capacity)                                                               \
         ? WB_OK                                                                                                       \
         : wbi_grow(allocator, (void *)&(array)->items, &(array)->capacity, needed, sizeof *(array)->items))

// Makes room for `extra` more items.
#define wbi_array_expect(allocator, array, extra)                                                                      \
    wbi_array_reserve(allocator, array, (uint64_t)(array)->count + (extra))

// These three need the room to be there.
#define wbi_array_push(array, item) ((void)((array)->items[(array)->count++] = (item)))
#define wbi_array_insert(array, index, item)                                                                           \
    (memmove((void *)((array)->items + (index) + 1), (const void *)((array)->items + (index)),                         \
             ((array)->count++ - (index)) * sizeof *(array)->items),                                                   \
     (void)((array)->items[index] = (item)))
#define wbi_array_erase(array, index)                                                                                  \
    ((void)memmove((void *)((array)->items + (index)), (const void *)((array)->items + (index) + 1),                   \
                   (--(array)->count - (index)) * sizeof *(array)->items))

#define wbi_array_free(allocator, array)                                                                               \
    (wbi_free(allocator, (const void *)(array)->items), (array)->items = NULL,                                         \
     (void)((array)->count = (array)->capacity = 0))

// `items` is the address of the array's pointer.
wb_status wbi_grow(const wb_allocator *allocator, void *items, uint32_t *capacity, uint64_t needed, size_t item_size);

// memmove, without the call for the sizes that most components have.
WBI_INLINE void wbi_copy(void *to, const void *from, uint32_t size) {
    if (WBI_LIKELY(size - 8 <= 8)) {
        uint64_t head;
        uint64_t tail;
        memcpy(&head, from, 8);
        memcpy(&tail, (const uint8_t *)from + size - 8, 8);
        memcpy(to, &head, 8);
        memcpy((uint8_t *)to + size - 8, &tail, 8);
    } else if (size == 4) {
        memmove(to, from, 4);
    } else if (size != 0) {
        memmove(to, from, size);
    }
}

// Users' structs may be packed, so tokens and ids in them are read and written through these.
WBI_INLINE uint64_t wbi_load64(const void *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}
WBI_INLINE void wbi_store64(void *to, uint64_t word) {
    memcpy(to, &word, sizeof word);
}

// Sorts ascending.
void wbi_sort32(uint32_t *numbers, size_t count);

#endif
