// Growable bytes, and the handle that gives them to a caller.
#ifndef WBI_SNAPSHOT_BYTES_H
#define WBI_SNAPSHOT_BYTES_H

#include "base/memory.h"

#include <worldbit/snapshot.h>

// Empty if all but the allocator is zero.
typedef struct wbi_bytes {
    wb_allocator allocator;
    uint8_t *data;
    size_t size, capacity;
} wbi_bytes;

wb_status wbi_bytes_grow(wbi_bytes *bytes, uint64_t extra);

// Makes room for `extra` more bytes.
WBI_INLINE wb_status wbi_bytes_expect(wbi_bytes *bytes, uint64_t extra) {
    return WBI_LIKELY(extra <= bytes->capacity - bytes->size) ? WB_OK : wbi_bytes_grow(bytes, extra);
}

void wbi_bytes_free(wbi_bytes *bytes);

// Moves the bytes behind a new handle. If that fails they stay the caller's.
wb_status wbi_bytes_publish(wbi_bytes *bytes, wb_bytes *handle);

// Frees what was behind a handle.
void wbi_bytes_destroy(wbi_bytes *published);

#endif
