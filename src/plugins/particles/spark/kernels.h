// The loops over columns that most of a step is spent in, written so that compilers vectorise them.
#ifndef WBI_PARTICLES_SPARK_KERNELS_H
#define WBI_PARTICLES_SPARK_KERNELS_H

#include "plugins/particles/spark/model.h"

typedef struct wbi_spark_kernels {
    // Positions and velocities are three columns each, `stride` apart.
    void (*move)(float *x, float *age, const float *velocity, size_t stride, float seconds, size_t count);
    // to += from * factor; to += amount; to *= factor.
    void (*accumulate)(float *to, const float *from, float factor, size_t count);
    void (*add)(float *to, float amount, size_t count);
    void (*multiply)(float *to, float factor, size_t count);
    void (*divide)(float *out, const float *dividend, const float *divisor, size_t count);
    bool (*any_reached)(const float *age, const float *life, size_t count);
    // The line through `keys` at each of `at`, level beyond its ends. `ratio` picks in each key's range; NULL means 0.
    void (*float_graph)(float *out, const float *at, const float *ratio, const wbi_spark_key *keys, int32_t key_count,
                        size_t count);
    void (*color_graph)(uint32_t *out, const float *at, const float *ratio, const wbi_spark_key *keys,
                        int32_t key_count, size_t count);
    // From each particle's own `from` to its own `to`.
    void (*float_blend)(float *out, const float *at, const float *from, const float *to, size_t count);
    void (*color_blend)(uint32_t *out, const float *at, const uint32_t *from, const uint32_t *to, size_t count);
} wbi_spark_kernels;

// The fastest set for this processor. All sets give the same bits.
const wbi_spark_kernels *wbi_spark_best_kernels(void);

#endif
