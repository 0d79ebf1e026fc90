// Collisions between the particles of one group. A hashed grid finds, for each particle, the earlier ones near it.
#include "plugins/particles/spark/run.h"

#define NOBODY UINT32_MAX

// A power of two.
static uint32_t bucket_count(uint32_t particles) {
    return 4u << wbi_highest_bit(particles | 1);
}

// The first particle of each bucket; then, for each particle, the next one of its bucket and its cell.
uint64_t wbi_spark_grid_words(uint32_t capacity) {
    return bucket_count(capacity) + 2 * (uint64_t)capacity;
}

static void collide_pair(const wbi_spark_pool *pool, uint32_t a, uint32_t b, float elasticity) {
    float reach = wbi_spark_radius(pool, a) + wbi_spark_radius(pool, b);
    wbi_vec apart = wbi_minus(wbi_spark_get(pool, WBI_SPARK_POSITION, a), wbi_spark_get(pool, WBI_SPARK_POSITION, b));
    if (!(wbi_dot(apart, apart) < reach * reach)) return;
    wbi_vec first = wbi_spark_get(pool, WBI_SPARK_VELOCITY, a), second = wbi_spark_get(pool, WBI_SPARK_VELOCITY, b);
    wbi_vec closing = wbi_minus(first, second);
    if (wbi_dot(apart, closing) >= 0) return;

    wbi_vec before = wbi_minus(wbi_spark_get(pool, pool->previous, a), wbi_spark_get(pool, pool->previous, b));
    if (wbi_dot(before, before) > wbi_dot(apart, apart)) {
        wbi_spark_set(pool, WBI_SPARK_POSITION, a, wbi_spark_get(pool, pool->previous, a));
        wbi_spark_set(pool, WBI_SPARK_POSITION, b, wbi_spark_get(pool, pool->previous, b));
        apart = before;
        if (wbi_dot(apart, closing) >= 0) return;
    }
    wbi_vec normal = wbi_unit(apart, (wbi_vec){0, 0, 0});
    float speed_a = wbi_dot(normal, first), speed_b = wbi_dot(normal, second), gain_a, gain_b;
    if (wbi_dot(before, before) < reach * reach) {
        // They overlapped already: each hands over the speed that takes it deeper.
        gain_a = fmaxf(speed_b, 0) - fminf(speed_a, 0);
        gain_b = -gain_a;
    } else {
        // SPARK weighs the second particle's speed with the first one's mass, and effects are tuned to that.
        float mass_a = wbi_spark_parameter(pool, WBI_SPARK_MASS, a),
              mass_b = wbi_spark_parameter(pool, WBI_SPARK_MASS, b);
        float total = mass_a + mass_b;
        gain_a = (speed_b * (elasticity * mass_b + mass_a) - speed_a * (1 + elasticity) * mass_b) / total;
        gain_b = (speed_a - speed_b) * (1 + elasticity) * mass_a / total;
    }
    wbi_spark_set(pool, WBI_SPARK_VELOCITY, a, wbi_along(first, normal, gain_a));
    wbi_spark_set(pool, WBI_SPARK_VELOCITY, b, wbi_along(second, normal, gain_b));
}

static uint32_t cell_at(const int32_t *xyz) {
    return (uint32_t)xyz[0] * 0x8DA6B343u + (uint32_t)xyz[1] * 0xD8163841u + (uint32_t)xyz[2] * 0xCB1AB31Fu;
}

void wbi_spark_collide(const wbi_spark_span *span, float elasticity) {
    const wbi_spark_pool *pool = span->pool;
    float largest = 0;
    for (uint32_t i = 0; i < pool->count; i++) largest = fmaxf(largest, fabsf(wbi_spark_radius(pool, i)));
    if (largest == 0) return;
    uint32_t buckets = bucket_count(pool->count), shift = 32 - wbi_highest_bit(buckets);
    uint32_t *heads = pool->grid, *next = heads + buckets, *cells = next + pool->count;
    memset(heads, 0xFF, buckets * sizeof *heads);
    for (uint32_t i = 0; i < pool->count; i++) {
        // A cell is twice as wide as any reach, so a particle's partners lie in the eight cells around its nearest
        // corner.
        int32_t own[3], corner[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            float at = wbi_within(wbi_spark_column(pool, WBI_SPARK_POSITION + axis)[i] / (4 * largest), -1e9f, 1e9f);
            own[axis] = (int32_t)floorf(at);
            corner[axis] = (int32_t)floorf(at - 0.5f);
        }
        for (int32_t around = 0; around < 8; around++) {
            uint32_t cell = cell_at(
                (int32_t[3]){corner[0] + (around & 1), corner[1] + (around >> 1 & 1), corner[2] + (around >> 2)});
            for (uint32_t other = heads[cell >> shift]; other != NOBODY; other = next[other]) {
                if (cells[other] == cell) collide_pair(pool, i, other, elasticity);
                span->run->work++;
            }
        }
        cells[i] = cell_at(own);
        next[i] = heads[cells[i] >> shift];
        heads[cells[i] >> shift] = i;
    }
}
