// Structs that start with their own size, going in and out of the ABI; and lists that a caller's array receives.
#ifndef WBI_BASE_DESCRIPTOR_H
#define WBI_BASE_DESCRIPTOR_H

#include "base/error.h"

// Copies the caller's descriptor into `*to`, of the type that this library knows. Members that an older caller lacks
// become zero, and members that a newer one has must be zero. NULL gives all zeros.
#define wbi_descriptor_read(Struct, to, from) wbi_descriptor_read_at(Struct, to, from, 0)

// The same for item `index` of an array, whose stride is the size of its first item.
#define wbi_descriptor_read_at(Struct, to, array, index)                                                               \
    wbi_descriptor_read_bytes(#Struct, 1 ? (to) : (Struct *)0, sizeof(Struct), array, index)

// Copies as much of `*from` as the caller's struct has room for, and zeroes any more that it has.
#define wbi_descriptor_write(Struct, to, from) wbi_descriptor_write_bytes(#Struct, to, from, sizeof(Struct))

wb_status wbi_descriptor_read_bytes(const char *name, void *to, size_t size, const void *array, uint32_t index);
wb_status wbi_descriptor_write_bytes(const char *name, void *to, const void *from, size_t size);

// Reads and checks a caller's allocator. NULL gives the default one.
wb_status wbi_allocator_read(wb_allocator *allocator, const wb_allocator *given);

// Checks the `out`, `capacity` and `count` of a listing call, and sets the count to 0.
wb_status wbi_listing_begin(const void *out, uint32_t capacity, uint32_t *count);

// Counts an item, and stores it if there is room.
#define wbi_listing_add(out, capacity, count, item)                                                                    \
    ((void)(*(count) < (capacity) ? (out)[*(count)] = (item) : 0), (void)++*(count))

#endif
