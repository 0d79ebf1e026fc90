// Each loop is written once, and compiled for the baseline and for AVX2.
#include "plugins/particles/spark/kernels.h"

#include "base/cpu.h"

WBI_INLINE void accumulate(float *restrict to, const float *restrict from, float factor, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] += from[i] * factor;
}

// All seven columns in one loop, so that their cache misses overlap.
WBI_INLINE void move(float *restrict x, float *restrict y, float *restrict z, float *restrict age,
                     const float *restrict velocity, size_t stride, float seconds, size_t count) {
    for (size_t i = 0; i < count; i++) {
        x[i] += velocity[i] * seconds;
        y[i] += velocity[stride + i] * seconds;
        z[i] += velocity[2 * stride + i] * seconds;
        age[i] += seconds;
    }
}

WBI_INLINE void add(float *to, float amount, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] += amount;
}

WBI_INLINE void multiply(float *to, float factor, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] *= factor;
}

WBI_INLINE void divide(float *restrict out, const float *dividend, const float *divisor, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = dividend[i] / divisor[i];
}

WBI_INLINE bool any_reached(const float *age, const float *life, size_t count) {
    int32_t reached = 0;
    for (size_t i = 0; i < count; i++) reached |= age[i] >= life[i];
    return reached != 0;
}

WBI_INLINE uint32_t weight_of(float ratio) {
    return (uint32_t)(int32_t)(wbi_saturate(ratio) * 256);
}

// Two channels at a time, in the halves of a word. A difference may borrow, and the sum repays it.
WBI_INLINE uint32_t mix_colors(uint32_t from, uint32_t to, uint32_t weight) {
    const uint32_t mask = 0x00FF00FF;
    uint32_t low = (from & mask) * 256 + ((to & mask) - (from & mask)) * weight;
    uint32_t high = (from & ~mask) + ((to >> 8 & mask) - (from >> 8 & mask)) * weight;
    return (low >> 8 & mask) | (high & ~mask);
}

// One pass a segment: each overwrites the particles that have reached it.
WBI_INLINE void float_graph(float *restrict out, const float *at, const float *ratio, const wbi_spark_key *keys,
                            int32_t key_count, size_t count) {
    for (int32_t k = 0; k == 0 || k + 1 < key_count; k++) {
        const wbi_spark_key left = keys[k], right = keys[WBI_MIN(k + 1, key_count - 1)];
        float slope = right.at > left.at ? 1 / (right.at - left.at) : 0, start = k ? left.at : -INFINITY;
        for (size_t i = 0; i < count; i++) {
            float pick = ratio ? ratio[i] : 0;
            float value =
                wbi_between(wbi_between(left.value[0], left.value[1], pick),
                            wbi_between(right.value[0], right.value[1], pick), wbi_saturate((at[i] - left.at) * slope));
            uint32_t fresh, kept, reached = 0u - (uint32_t)(at[i] >= start);
            memcpy(&fresh, &value, sizeof fresh);
            memcpy(&kept, out + i, sizeof kept);
            kept = (fresh & reached) | (kept & ~reached);
            memcpy(out + i, &kept, sizeof kept);
        }
    }
}

WBI_INLINE void color_segment(uint32_t *restrict out, const float *at, const float *ratio, wbi_spark_key left,
                              wbi_spark_key right, bool first, size_t count) {
    float slope = right.at > left.at ? 1 / (right.at - left.at) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t from = (uint32_t)left.color[0], to = (uint32_t)right.color[0];
        if (ratio) {
            from = mix_colors(from, (uint32_t)left.color[1], weight_of(ratio[i]));
            to = mix_colors(to, (uint32_t)right.color[1], weight_of(ratio[i]));
        }
        uint32_t color = mix_colors(from, to, weight_of((at[i] - left.at) * slope));
        uint32_t reached = 0u - (uint32_t)(at[i] >= left.at);
        out[i] = first ? color : (color & reached) | (out[i] & ~reached);
    }
}

WBI_INLINE void color_graph(uint32_t *restrict out, const float *at, const float *ratio, const wbi_spark_key *keys,
                            int32_t key_count, size_t count) {
    wbi_spark_key second = keys[WBI_MIN(1, key_count - 1)];
    if (ratio) {
        color_segment(out, at, ratio, keys[0], second, true, count);
        for (int32_t k = 1; k + 1 < key_count; k++) color_segment(out, at, ratio, keys[k], keys[k + 1], false, count);
    } else {
        color_segment(out, at, NULL, keys[0], second, true, count);
        for (int32_t k = 1; k + 1 < key_count; k++) color_segment(out, at, NULL, keys[k], keys[k + 1], false, count);
    }
}

WBI_INLINE void float_blend(float *restrict out, const float *at, const float *from, const float *to, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = wbi_between(from[i], to[i], at[i]);
}

WBI_INLINE void color_blend(uint32_t *restrict out, const float *at, const uint32_t *from, const uint32_t *to,
                            size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = mix_colors(from[i], to[i], weight_of(at[i]));
}

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute.
#define DEFINE_KERNELS(set, target)                                                                                    \
    target static void set##_accumulate(float *to, const float *from, float factor, size_t count) {                    \
        accumulate(to, from, factor, count);                                                                           \
    }                                                                                                                  \
    target static void set##_move(float *x, float *age, const float *velocity, size_t stride, float seconds,           \
                                  size_t count) {                                                                      \
        move(x, x + stride, x + 2 * stride, age, velocity, stride, seconds, count);                                    \
    }                                                                                                                  \
    target static void set##_add(float *to, float amount, size_t count) {                                              \
        add(to, amount, count);                                                                                        \
    }                                                                                                                  \
    target static void set##_multiply(float *to, float factor, size_t count) {                                         \
        multiply(to, factor, count);                                                                                   \
    }                                                                                                                  \
    target static void set##_divide(float *out, const float *dividend, const float *divisor, size_t count) {           \
        divide(out, dividend, divisor, count);                                                                         \
    }                                                                                                                  \
    target static bool set##_any_reached(const float *age, const float *life, size_t count) {                          \
        return any_reached(age, life, count);                                                                          \
    }                                                                                                                  \
    target static void set##_float_graph(float *out, const float *at, const float *ratio, const wbi_spark_key *keys,   \
                                         int32_t key_count, size_t count) {                                            \
        float_graph(out, at, ratio, keys, key_count, count);                                                           \
    }                                                                                                                  \
    target static void set##_color_graph(uint32_t *out, const float *at, const float *ratio,                           \
                                         const wbi_spark_key *keys, int32_t key_count, size_t count) {                 \
        color_graph(out, at, ratio, keys, key_count, count);                                                           \
    }                                                                                                                  \
    target static void set##_float_blend(float *out, const float *at, const float *from, const float *to,              \
                                         size_t count) {                                                               \
        float_blend(out, at, from, to, count);                                                                         \
    }                                                                                                                  \
    target static void set##_color_blend(uint32_t *out, const float *at, const uint32_t *from, const uint32_t *to,     \
                                         size_t count) {                                                               \
        color_blend(out, at, from, to, count);                                                                         \
    }                                                                                                                  \
    static const wbi_spark_kernels set = {set##_move,        set##_accumulate,  set##_add,         set##_multiply,     \
                                          set##_divide,      set##_any_reached, set##_float_graph, set##_color_graph,  \
                                          set##_float_blend, set##_color_blend};
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_KERNELS(baseline, )
#ifdef WBI_X86_64
DEFINE_KERNELS(avx2, WBI_TARGET_AVX2)
#endif

const wbi_spark_kernels *wbi_spark_best_kernels(void) {
#ifdef WBI_X86_64
    if (wbi_cpu_has_avx2()) return &avx2;
#endif
    return &baseline;
}
