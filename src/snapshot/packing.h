// Values in their stored form: fields in order, without padding, with one form of NaN and of true.
#ifndef WBI_SNAPSHOT_PACKING_H
#define WBI_SNAPSHOT_PACKING_H

#include "base/map.h"
#include "reflect/heap.h"
#include "snapshot/writer.h"

// How a type packs.
typedef struct wbi_packing {
    const wbi_type *type;
    const struct wbi_packing **fields; // Of each field's elements or items.
    uint32_t size;                     // Of one packed value whose strings and lists are empty.
    bool is_fixed;                     // It has no string or list.
    bool is_plain;                     // And it packs to the very bytes that it has in memory.
    bool needs_tidying;                // It has a float or a bool.
    wb_type only_scalar;               // The one scalar that it is made of; else 0.
} wbi_packing;

// Packings by type. Empty if all but the allocator is zero.
typedef struct wbi_packings {
    const wb_allocator *allocator;
    wbi_arena memory;
    wbi_map known;
} wbi_packings;

// NULL if memory ran out.
const wbi_packing *wbi_packing_of(wbi_packings *packings, const wbi_type *type);
void wbi_packings_free(wbi_packings *packings);

// Adds `count` adjacent values to the writer's data.
void wbi_values_pack(wbi_writer *writer, wbi_heap *heap, const wbi_packing *packing, const void *values, size_t count);

// Unpacks the fields of `count` values of a fixed packing, and leaves their padding alone.
void wbi_values_unpack(const wbi_packing *packing, void *values, const uint8_t *packed, size_t count);

// Checks `count` packed values, and moves `*packed` past them. NULL if they are well-formed; else what is wrong.
const char *wbi_packed_check(const wbi_packing *packing, const uint8_t **packed, const uint8_t *end, size_t count);

// The end of `count` checked values, or of `count` checked lists of them.
const uint8_t *wbi_packed_skip(const wbi_packing *packing, bool lists, const uint8_t *packed, size_t count);

// Reads the length of a string or list.
WBI_INLINE uint32_t wbi_packed_length(const uint8_t **packed) {
    uint32_t length;
    memcpy(&length, *packed, sizeof length);
    *packed += sizeof length;
    return length;
}

#endif
