// Structs that start with their own size.
#include "base/descriptor.h"

#include "base/memory.h"

#include <string.h>

enum { SMALLEST = 8, LARGEST = 4096 };

static wb_status read_size(const char *name, const void *from, uint32_t *size) {
    memcpy(size, from, sizeof *size);
    if (*size >= SMALLEST && *size <= LARGEST && *size % 4 == 0) return WB_OK;
    return wbi_fail(WB_ERROR_DESCRIPTOR, "%s has a struct_size of %u: set it to sizeof(%s)", name, *size, name);
}

wb_status wbi_descriptor_read_bytes(const char *name, void *to, size_t size, const void *array, uint32_t index) {
    memset(to, 0, size);
    if (!array) return WB_OK;
    uint32_t stride;
    uint32_t own;
    WBI_TRY(read_size(name, array, &stride));
    const uint8_t *from = (const uint8_t *)array + (size_t)index * stride;
    memcpy(&own, from, sizeof own);
    if (own != stride) {
        return wbi_fail(WB_ERROR_DESCRIPTOR, "%s number %u has a struct_size of %u, but the first in its array has %u",
                        name, index, own, stride);
    }
    for (size_t at = size; at < stride; at++) {
        if (from[at] == 0) continue;
        return wbi_fail(WB_ERROR_VERSION,
                        "%s sets a member at byte %zu that this library does not know: use a newer one", name, at);
    }
    memcpy(to, from, WBI_MIN(size, stride));
    return WB_OK;
}

wb_status wbi_descriptor_write_bytes(const char *name, void *to, const void *from, size_t size) {
    if (!to) return wbi_fail(WB_ERROR_ARGUMENT, "the pointer to the %s to fill is null", name);
    uint32_t room;
    WBI_TRY(read_size(name, to, &room));
    memset(to, 0, room);
    memcpy(to, from, WBI_MIN(size, room));
    memcpy(to, &room, sizeof room);
    return WB_OK;
}

wb_status wbi_listing_begin(const void *out, uint32_t capacity, uint32_t *count) {
    if (!count) return wbi_fail(WB_ERROR_ARGUMENT, "`count` is null: a listing call needs somewhere to put its count");
    if (!out && capacity)
        return wbi_fail(WB_ERROR_ARGUMENT, "`out` is null but `capacity` is %u: pass 0 to only count", capacity);
    *count = 0;
    return WB_OK;
}

wb_status wbi_allocator_read(wb_allocator *allocator, const wb_allocator *given) {
    WBI_TRY(wbi_descriptor_read(wb_allocator, allocator, given ? given : wbi_default_allocator()));
    allocator->struct_size = sizeof *allocator;
    if (allocator->allocate && allocator->free) return WB_OK;
    return wbi_fail(WB_ERROR_DESCRIPTOR, "a wb_allocator needs both `allocate` and `free`");
}
