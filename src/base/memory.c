// Allocation through a wb_allocator, and growable arrays.
#include "base/memory.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

static void *allocate_default(void *user, uint64_t size) {
    (void)user;
    return malloc((size_t)size);
}

static void free_default(void *user, void *memory) {
    (void)user;
    free(memory);
}

const wb_allocator *wbi_default_allocator(void) {
    static const wb_allocator allocator = {sizeof allocator, allocate_default, free_default, NULL};
    return &allocator;
}

// By itself, glibc returns only the top of its heap, and a world's chunks lie between the columns that it frees.
void wbi_allocator_trim(const wb_allocator *allocator) {
#ifdef __GLIBC__
    if (allocator->free == free_default) malloc_trim(0);
#else
    (void)allocator;
#endif
}

void *wbi_alloc(const wb_allocator *allocator, uint64_t size) {
    void *memory = size <= SIZE_MAX / 2 ? allocator->allocate(allocator->user, size ? size : 1) : NULL;
    if (!memory) wbi_error_format(WB_ERROR_MEMORY, "out of memory: could not allocate %" PRIu64 " bytes", size);
    return memory;
}

void *wbi_alloc_zero(const wb_allocator *allocator, uint64_t size) {
    void *memory = wbi_alloc(allocator, size);
    if (memory) memset(memory, 0, (size_t)size);
    return memory;
}

void wbi_free(const wb_allocator *allocator, const void *memory) {
    if (memory) allocator->free(allocator->user, (void *)memory);
}

wb_status wbi_grow(const wb_allocator *allocator, void *items, uint32_t *capacity, uint64_t needed, size_t item_size) {
    if (needed > UINT32_MAX) return wbi_fail(WB_ERROR_MEMORY, "out of memory: an array of %" PRIu64 " items", needed);
    uint64_t doubled = WBI_MIN((uint64_t)*capacity * 2, UINT32_MAX);
    uint64_t wanted = WBI_MAX(WBI_MAX(needed, doubled), 4);
    uint8_t *grown = wbi_alloc(allocator, wanted * item_size);
    if (!grown) return WB_ERROR_MEMORY;
    void *old;
    memcpy((void *)&old, items, sizeof old);
    size_t kept = *capacity * item_size;
    if (kept) memcpy(grown, old, kept);
    memset(grown + kept, 0, (size_t)wanted * item_size - kept);
    wbi_free(allocator, old);
    memcpy(items, (const void *)&grown, sizeof grown);
    *capacity = (uint32_t)wanted;
    return WB_OK;
}

static int compare32(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void wbi_sort32(uint32_t *numbers, size_t count) {
    if (count > 1) qsort(numbers, count, sizeof *numbers, compare32);
}
