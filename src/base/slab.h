// Slabs: counted blocks aligned to a cache line. A pin is one more count, so a slab can outlive its world.
#ifndef WBI_BASE_SLAB_H
#define WBI_BASE_SLAB_H

#include "base/memory.h"

// Uninitialized memory with a count of one.
uint8_t *wbi_slab_create(const wb_allocator *allocator, uint64_t size);

// Both are thread-safe. Release accepts NULL.
void wbi_slab_retain(uint8_t *slab);
void wbi_slab_release(uint8_t *slab);

#endif
