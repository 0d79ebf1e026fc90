// Growable bytes, and the handle that gives them to a caller.
#include "snapshot/bytes.h"

#include "base/handle.h"

wb_status wbi_bytes_grow(wbi_bytes *bytes, uint64_t extra) {
    uint64_t capacity = WBI_MAX(bytes->size + extra, (uint64_t)bytes->capacity * 2);
    uint8_t *data = wbi_alloc(&bytes->allocator, capacity);
    if (!data) return WB_ERROR_MEMORY;
    if (bytes->size) memcpy(data, bytes->data, bytes->size);
    wbi_free(&bytes->allocator, bytes->data);
    bytes->data = data;
    bytes->capacity = (size_t)capacity;
    return WB_OK;
}

void wbi_bytes_free(wbi_bytes *bytes) {
    wbi_free(&bytes->allocator, bytes->data);
    *bytes = (wbi_bytes){.allocator = bytes->allocator};
}

wb_status wbi_bytes_publish(wbi_bytes *bytes, wb_bytes *handle) {
    wbi_bytes *published = wbi_alloc(&bytes->allocator, sizeof *published);
    if (!published) return WB_ERROR_MEMORY;
    *published = *bytes;
    wb_status status = wbi_handle_create(WBI_HANDLE_BYTES, published, handle);
    if (status == WB_OK) {
        *bytes = (wbi_bytes){.allocator = bytes->allocator};
    } else {
        wbi_free(&bytes->allocator, published);
    }
    return status;
}

void wbi_bytes_destroy(wbi_bytes *published) {
    wb_allocator allocator = published->allocator;
    wbi_bytes_free(published);
    wbi_free(&allocator, published);
}
