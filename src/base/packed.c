// Walks MessagePack without building anything.
#include "base/packed.h"

// What follows a MessagePack marker from 0xC0 to 0xDF: a length of `width` bytes and `extra` other bytes. The length
// counts bytes if `items` is 0, and otherwise that many items each.
typedef struct marker {
    uint8_t width, extra, items;
} marker;

static const marker markers[32] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},  {1, 0, 0}, {2, 0, 0}, {4, 0, 0},
                                   {1, 1, 0}, {2, 1, 0}, {4, 1, 0}, {0, 4, 0},  {0, 8, 0}, {0, 1, 0}, {0, 2, 0},
                                   {0, 4, 0}, {0, 8, 0}, {0, 1, 0}, {0, 2, 0},  {0, 4, 0}, {0, 8, 0}, {0, 2, 0},
                                   {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, {1, 0, 0}, {2, 0, 0}, {4, 0, 0},
                                   {2, 0, 1}, {4, 0, 1}, {2, 0, 2}, {4, 0, 2}};

bool wbi_is_one_packed_object(const uint8_t *data, uint64_t size) {
    uint64_t at = 0;
    for (uint64_t pending = 1; pending; pending--) {
        if (at > size || pending > size - at) return false;
        uint8_t first = data[at++];
        if (first < 0x80 || first >= 0xE0) continue;
        marker shape = {0, 0, first < 0x90 ? 2 : first < 0xA0};
        uint64_t length = first & (first < 0xA0 ? 0x0F : 0x1F);
        if (first >= 0xC0) {
            shape = markers[first - 0xC0];
            if (shape.width > size - at) return false;
            length = 0;
        }
        for (uint32_t i = 0; i < shape.width; i++) length = length << 8 | data[at++];
        at += shape.extra + (shape.items ? 0 : length);
        pending += shape.items * length;
    }
    return at == size;
}
