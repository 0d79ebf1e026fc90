// Evaluates an Effekseer value for one instance at one age.
#include "plugins/particles/effekseer/value.h"

// Effekseer's hue goes round in 252 steps, and its saturation and value reach 255.
static void hsv_to_rgb(float *color) {
    float hue = wbi_within(color[0], 0, 255) / 42, chroma = color[2] * color[1] / 255, value = color[2];
    for (int i = 0; i < 3; i++) {
        float sector = fmodf(hue + (float)(5 - 2 * i), 6);
        color[i] = value - chroma * wbi_within(fminf(sector, 4 - sector), 0, 1);
    }
}

WBI_INLINE wbi_efk_reading draw_term(const wbi_efk_value *value, int32_t row, uint64_t seed, int term) {
    wbi_efk_reading drawn;
    memcpy(drawn.at, value->low[term], sizeof drawn.at);
    for (int32_t i = 0; i < value->channels; i++) {
        if (value->high[term][i] == drawn.at[i]) continue;
        float chance = wbi_chance_at(seed, 16 * (uint64_t)(row + 1) + (uint64_t)(4 * term + value->draws[i]));
        drawn.at[i] = wbi_between(drawn.at[i], value->high[term][i], chance);
    }
    if (term < 2 && value->hsv[term]) hsv_to_rgb(drawn.at);
    for (int32_t i = value->channels; i < 4; i++) drawn.at[i] = drawn.at[0];
    return drawn;
}

wbi_efk_terms wbi_efk_draw_terms(const wbi_document *effect, int32_t row, uint64_t seed, float fallback) {
    wbi_efk_terms terms = {{{{fallback, fallback, fallback, fallback}}}};
    if (row == WBI_NO_ROW) return terms;
    const wbi_efk_value *value = wbi_efk_row(effect, value, VALUES, row);
    terms.term[0] = draw_term(value, row, seed, 0);
    if (value->kind == WBI_EFK_PVA || value->kind == WBI_EFK_EASING) terms.term[1] = draw_term(value, row, seed, 1);
    if (value->kind == WBI_EFK_PVA || value->has_middle) terms.term[2] = draw_term(value, row, seed, 2);
    return terms;
}

// A fall, then three bounces that last four, two and one elevenths.
static float bounce(float t) {
    float x = 11 * t;
    if (x < 4) return x * x / 16;
    float half = x < 8 ? 2 : x < 10 ? 1 : 0.5f, from_peak = x - (12 - 3 * half);
    return 1 + (from_peak * from_peak - half * half) * 8 / 121;
}

// Families 1 to 4 are the powers 2 to 5.
static float ease_in(int32_t family, float t) {
    if (family == 6) return 1 - bounce(1 - t);
    if (family == 5) return t * t * (2.8f * t - 1.8f);
    float power = t;
    for (int32_t i = 0; i < family; i++) power *= t;
    return power;
}

// The tens name the family, and the units say in, out or both.
static float ease(int32_t kind, const float *slopes, float t) {
    if (kind < 10) return kind == 0 ? wbi_efk_cubic(slopes, t) : t;
    if (kind % 10 == 0) return ease_in(kind / 10, t);
    if (kind % 10 == 1) return 1 - ease_in(kind / 10, 1 - t);
    return t <= 0.5f ? ease_in(kind / 10, 2 * t) / 2 : 1 - ease_in(kind / 10, 2 - 2 * t) / 2;
}

// A natural spline through three points, which passes the middle one at `share` of the way.
static float through(float start, float middle, float end, float share, float t) {
    bool late = t > share;
    float from_end = wbi_within(late ? (1 - t) / fmaxf(1 - share, 1e-6f) : t / fmaxf(share, 1e-6f), 0, 1);
    float bend = (start - 2 * middle + end) / 4;
    return wbi_between(late ? end : start, middle, from_end) + bend * from_end * (from_end * from_end - 1);
}

static void apply_easing(const wbi_efk_value *value, const wbi_efk_terms *terms, float t, float *out) {
    wbi_efk_reading end = terms->term[1];
    if (!value->has_middle) {
        for (int32_t i = 0; i < value->channels; i++)
            out[i] = wbi_between(out[i], end.at[i], ease(value->ease[i], value->slopes, t));
        return;
    }
    wbi_efk_reading middle = terms->term[2];
    float before = wbi_length(wbi_minus(wbi_vec_at(middle.at), wbi_vec_at(out)));
    float whole = before + wbi_length(wbi_minus(wbi_vec_at(end.at), wbi_vec_at(middle.at)));
    for (int32_t i = 0; i < value->channels; i++) {
        out[i] = through(out[i], middle.at[i], end.at[i], whole > 1e-6f ? before / whole : 0,
                         ease(value->ease[i], value->slopes, t));
    }
}

// Beyond an end, a reversing curve runs backward over and over; it does not swing to and fro.
static float follow(const wbi_document *effect, const wbi_efk_curve *curve, float time) {
    const wbi_efk_sample *samples = wbi_efk_row(effect, sample, SAMPLES, curve->samples.first);
    if (curve->samples.count == 1) return samples->value;
    time -= curve->start;
    int32_t edge = time < 0 ? curve->before : time > curve->length ? curve->after : WBI_EFK_HOLD;
    if (edge != WBI_EFK_HOLD) {
        float beyond = fmodf(time < 0 ? -time : time - curve->length, curve->length);
        time = (time < 0) == (edge == WBI_EFK_LOOP) ? curve->length - beyond : beyond;
    }
    time = wbi_within(time, 0, curve->length);
    int32_t at = (int32_t)wbi_within(time / curve->step, 0, (float)(curve->samples.count - 2));
    float left = (float)at * curve->step;
    return wbi_between(samples[at].value, samples[at + 1].value,
                       (time - left) / fminf(curve->step, curve->length - left));
}

wbi_efk_reading wbi_efk_read(const wbi_document *effect, int32_t row, const wbi_efk_terms *terms, float age,
                             float life) {
    wbi_efk_reading out = terms->term[0];
    if (row == WBI_NO_ROW) return out;
    const wbi_efk_value *value = wbi_efk_row(effect, value, VALUES, row);
    if (value->kind == WBI_EFK_PVA) {
        for (int i = 0; i < 4; i++) out.at[i] += (terms->term[1].at[i] + terms->term[2].at[i] * (age / 2)) * age;
    } else if (value->kind == WBI_EFK_EASING) {
        apply_easing(value, terms, wbi_saturate(age / life), out.at);
    } else if (value->kind == WBI_EFK_CURVE) {
        float time = value->percent ? age / life * 100 : age;
        for (int32_t i = 0; i < value->channels; i++) {
            if (value->curves[i] != WBI_NO_ROW)
                out.at[i] += follow(effect, wbi_efk_row(effect, curve, CURVES, value->curves[i]), time);
        }
    }
    for (int32_t i = value->channels; i < 4; i++) out.at[i] = out.at[0];
    return out;
}

wbi_efk_reading wbi_efk_evaluate(const wbi_document *effect, int32_t row, wbi_efk_moment moment, float fallback) {
    if (row == WBI_NO_ROW) return (wbi_efk_reading){{fallback, fallback, fallback, fallback}};
    wbi_efk_terms terms = wbi_efk_draw_terms(effect, row, moment.seed, fallback);
    return wbi_efk_read(effect, row, &terms, moment.age, moment.life);
}
