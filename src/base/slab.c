// Counted, aligned blocks. The header lies just before the aligned start.
#include "base/slab.h"

enum { ALIGNMENT = 64 };

typedef struct header {
    wb_allocator allocator;
    void *allocation;
    uint32_t references;
} header;

static header *header_of(uint8_t *slab) {
    return (header *)(void *)slab - 1;
}

uint8_t *wbi_slab_create(const wb_allocator *allocator, uint64_t size) {
    uint8_t *allocation = wbi_alloc(allocator, sizeof(header) + ALIGNMENT - 1 + size);
    if (!allocation) return NULL;
    uint8_t *slab = allocation + sizeof(header);
    slab += -(uintptr_t)slab & (ALIGNMENT - 1);
    *header_of(slab) = (header){*allocator, allocation, 1};
    return slab;
}

void wbi_slab_retain(uint8_t *slab) {
    wbi_atomic_add32(&header_of(slab)->references, 1);
}

void wbi_slab_release(uint8_t *slab) {
    if (!slab || wbi_atomic_add32(&header_of(slab)->references, UINT32_MAX) != 1) return;
    header last = *header_of(slab);
    wbi_free(&last.allocator, last.allocation);
}
