// Random streams. A number is a pure function of the seed, the stream and a position, so their whole state is a count
// per stream. Snapshots store those counts: the function must never change.
#ifndef WBI_WORLD_RANDOM_H
#define WBI_WORLD_RANDOM_H

#include "base/memory.h"

typedef struct wbi_stream {
    uint32_t id;
    uint64_t position; // Numbers drawn; never 0.
} wbi_stream;

typedef struct wbi_random {
    uint64_t seed;
    WBI_ARRAY(wbi_stream) streams; // Those that were drawn from, in order of id.
} wbi_random;

wb_status wbi_random_draw(wbi_random *random, const wb_allocator *allocator, uint32_t stream, uint64_t *numbers,
                          uint32_t count);
void wbi_random_by_entity(const wbi_random *random, uint32_t stream, uint32_t draw, const wb_entity *entities,
                          uint64_t *numbers, uint32_t count);

#endif
