// Allocation through a wb_allocator, and growable arrays. Every failure here sets the last error.
#ifndef WBI_BASE_MEMORY_H
#define WBI_BASE_MEMORY_H

#include "base/error.h"

#include <string.h>

// malloc and free.
const wb_allocator *wbi_default_allocator(void);

// Has the default allocator give its free pages back to the system, where it would keep them. Others are left alone.
void wbi_allocator_trim(const wb_allocator *allocator);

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

// Copies from `part` to twice as many bytes, as a head and a tail that may overlap. `part` is a constant, at most 8.
WBI_INLINE void wbi_copy_ends(void *to, const void *from, size_t size, size_t part) {
    uint64_t head = 0;
    uint64_t tail = 0;
    memcpy(&head, from, part);
    memcpy(&tail, (const uint8_t *)from + size - part, part);
    memcpy(to, &head, part);
    memcpy((uint8_t *)to + size - part, &tail, part);
}

// Copies from 17 to 64 bytes, as four parts that may overlap.
WBI_INLINE void wbi_copy_quarters(uint8_t *to, const uint8_t *from, size_t size) {
    size_t inset = size > 32 ? 16 : 0;
    uint8_t first[16], second[16], third[16], last[16];
    memcpy(first, from, 16);
    memcpy(second, from + inset, 16);
    memcpy(third, from + size - 16 - inset, 16);
    memcpy(last, from + size - 16, 16);
    memcpy(to, first, 16);
    memcpy(to + inset, second, 16);
    memcpy(to + size - 16 - inset, third, 16);
    memcpy(to + size - 16, last, 16);
}

// memmove for at most 64 bytes. It makes no call, so its caller need save no registers.
WBI_INLINE void wbi_copy_small(void *to, const void *from, size_t size) {
    if (WBI_LIKELY(size - 8 <= 8)) {
        wbi_copy_ends(to, from, size, 8);
    } else if (size > 16) {
        wbi_copy_quarters(to, from, size);
    } else if (size >= 4) {
        wbi_copy_ends(to, from, size, 4);
    } else if (size >= 2) {
        wbi_copy_ends(to, from, size, 2);
    } else if (size) {
        wbi_copy_ends(to, from, size, 1);
    }
}

// memmove, without the call for the sizes that most components have.
WBI_INLINE void wbi_copy(void *to, const void *from, uint32_t size) {
    if (WBI_LIKELY(size - 8 <= 8)) {
        wbi_copy_ends(to, from, size, 8);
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
