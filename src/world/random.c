// Random streams: splitmix64, started for each stream from its own key.
#include "world/random.h"

#include "base/search.h"

#define GAMMA 0x9E3779B97F4A7C15u

static uint64_t number_at(const wbi_random *random, uint32_t stream, uint64_t position) {
    uint64_t key = wbi_mix(wbi_mix(random->seed + GAMMA) + ((uint64_t)stream + 1) * GAMMA);
    return wbi_mix(key + (position + 1) * GAMMA);
}

static uint64_t stream_at(const void *items, uint32_t index) {
    return ((const wbi_stream *)items)[index].id;
}

// Whether the stream is there; `*index` gets its place, or the place that it would take.
static bool find(const wbi_random *random, uint32_t stream, uint32_t *index) {
    *index = wbi_lower_bound(random->streams.items, random->streams.count, stream_at, stream);
    return *index < random->streams.count && random->streams.items[*index].id == stream;
}

wb_status wbi_random_draw(wbi_random *random, const wb_allocator *allocator, uint32_t stream, uint64_t *numbers,
                          uint32_t count) {
    if (count == 0) return WB_OK;
    uint32_t index;
    if (!find(random, stream, &index)) {
        WBI_TRY(wbi_array_expect(allocator, &random->streams, 1));
        wbi_array_insert(&random->streams, index, ((wbi_stream){stream, 0}));
    }
    const wbi_random seeded = {.seed =
                                   random->seed}; // A copy that `numbers` cannot alias, so the key is worked out once.
    uint64_t position = random->streams.items[index].position;
    for (uint32_t i = 0; i < count; i++) numbers[i] = number_at(&seeded, stream, position + i);
    random->streams.items[index].position += count;
    return WB_OK;
}

void wbi_random_by_entity(const wbi_random *random, uint32_t stream, uint32_t draw, const wb_entity *entities,
                          uint64_t *numbers, uint32_t count) {
    uint32_t index;
    uint64_t position = find(random, stream, &index) ? random->streams.items[index].position : 0;
    uint64_t key = wbi_mix(number_at(random, stream, position) + ((uint64_t)draw + 1) * GAMMA);
    for (uint32_t i = 0; i < count; i++) numbers[i] = wbi_mix(key + wbi_mix(entities[i]));
}
