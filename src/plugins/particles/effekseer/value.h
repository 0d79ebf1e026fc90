// An Effekseer value for one instance: the terms that it draws from its seed and the value's row, and their reading.
#ifndef WBI_PARTICLES_EFFEKSEER_VALUE_H
#define WBI_PARTICLES_EFFEKSEER_VALUE_H

#include "plugins/particles/effekseer/model.h"

// Who is asking for a value, and when.
typedef struct wbi_efk_moment {
    uint64_t seed;
    float age, life;
} wbi_efk_moment;

typedef struct wbi_efk_reading {
    float at[4];
} wbi_efk_reading;

typedef struct wbi_efk_terms {
    wbi_efk_reading term[3];
} wbi_efk_terms;

// Channels that the value lacks repeat its first. WBI_NO_ROW gives `fallback` in all.
wbi_efk_terms wbi_efk_draw_terms(const wbi_document *effect, int32_t row, uint64_t seed, float fallback);

wbi_efk_reading wbi_efk_read(const wbi_document *effect, int32_t row, const wbi_efk_terms *terms, float age,
                             float life);

// Draws and reads.
wbi_efk_reading wbi_efk_evaluate(const wbi_document *effect, int32_t row, wbi_efk_moment moment, float fallback);

WBI_INLINE wbi_vec wbi_efk_vector(const wbi_document *effect, int32_t row, wbi_efk_moment moment, float fallback) {
    wbi_efk_reading reading = wbi_efk_evaluate(effect, row, moment, fallback);
    return wbi_vec_at(reading.at);
}

// From 0 to 1, with these slopes at its ends.
WBI_INLINE float wbi_efk_cubic(const float *slopes, float t) {
    return (((slopes[0] + slopes[1] - 2) * t + 3 - 2 * slopes[0] - slopes[1]) * t + slopes[0]) * t;
}

#endif
