// Drives colour, scale, mass and the other parameters over a particle's life.
//
// After the column of its value, a blend with ranges keeps each particle's birth and death values. A graph keeps the
// particle's ratio if it has ranges, then its offset and scale if it has variations.
#include "plugins/particles/spark/run.h"

enum { STRETCH = 512 };

static bool varies(const wbi_spark_interpolator *graph) {
    return graph->offset_variation != 0 || graph->scale_variation != 0;
}

uint32_t wbi_spark_interpolator_width(const wbi_spark_interpolator *interpolator) {
    if (interpolator->kind == WBI_SPARK_GRAPH) return (uint32_t)interpolator->ranged + (varies(interpolator) ? 2 : 0);
    return interpolator->kind == WBI_SPARK_BLEND && interpolator->ranged ? 2 : 0;
}

// Where each particle of the span stands on the interpolator's axis.
static void locate(const wbi_spark_span *span, const wbi_spark_interpolator *graph, uint32_t column, float *at) {
    const wbi_spark_pool *pool = span->pool;
    uint32_t first = span->first, count = span->end - first;
    const float *age = wbi_spark_column(pool, WBI_SPARK_AGE) + first;
    if (graph->over == WBI_SPARK_OVER_LIFE) {
        pool->kernels->divide(at, age, wbi_spark_column(pool, WBI_SPARK_LIFE) + first, count);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            wbi_vec velocity = wbi_spark_get(pool, WBI_SPARK_VELOCITY, first + i);
            at[i] = graph->over == WBI_SPARK_OVER_AGE     ? age[i]
                    : graph->over == WBI_SPARK_OVER_SPEED ? wbi_dot(velocity, velocity)
                                                          : wbi_spark_parameter(pool, graph->parameter, first + i);
        }
    }
    if (graph->kind != WBI_SPARK_GRAPH) return;
    if (varies(graph)) {
        const float *offset = wbi_spark_column(pool, column + 1 + (uint32_t)graph->ranged) + first;
        for (uint32_t i = 0; i < count; i++) at[i] = (at[i] + offset[i]) * offset[pool->stride + i];
    }
    const wbi_spark_key *keys = wbi_spark_row(span->run->effect, key, KEYS, graph->keys.first);
    float start = keys[0].at, length = keys[graph->keys.count - 1].at - start;
    if (graph->loop && length > 0) {
        for (uint32_t i = 0; i < count; i++) at[i] -= length * floorf((at[i] - start) / length);
    }
}

static void evaluate(const wbi_spark_span *span, const wbi_spark_interpolator *interpolator, int32_t parameter) {
    const wbi_spark_pool *pool = span->pool;
    const wbi_spark_key *keys = wbi_spark_row(span->run->effect, key, KEYS, interpolator->keys.first);
    uint32_t column = pool->parameters[parameter], count = span->end - span->first;
    float at[STRETCH];
    locate(span, interpolator, column, at);
    float *values = wbi_spark_column(pool, column) + span->first;
    uint32_t *colors = wbi_spark_words(pool, column) + span->first;
    size_t stride = pool->stride;
    const float *ratio = interpolator->ranged ? values + stride : NULL;
    bool own_ends = interpolator->kind == WBI_SPARK_BLEND && interpolator->ranged;
    if (parameter == WBI_SPARK_COLOR && own_ends) {
        pool->kernels->color_blend(colors, at, colors + stride, colors + 2 * stride, count);
    } else if (parameter == WBI_SPARK_COLOR) {
        pool->kernels->color_graph(colors, at, ratio, keys, interpolator->keys.count, count);
    } else if (own_ends) {
        pool->kernels->float_blend(values, at, values + stride, values + 2 * stride, count);
    } else {
        pool->kernels->float_graph(values, at, ratio, keys, interpolator->keys.count, count);
    }
    span->run->work += (uint64_t)count * (uint32_t)(interpolator->keys.count / 8);
}

void wbi_spark_interpolate(const wbi_spark_span *span) {
    for (int32_t parameter = 0; parameter < WBI_SPARK_PARAMETERS; parameter++) {
        const wbi_spark_interpolator *interpolator = span->pool->interpolators[parameter];
        if (!interpolator || interpolator->kind == WBI_SPARK_INITIALIZER) continue;
        for (wbi_spark_span part = *span; part.first < span->end; part.first += STRETCH) {
            part.end = WBI_MIN(part.first + STRETCH, span->end);
            evaluate(&part, interpolator, parameter);
        }
    }
}

// Stores a value from the key's range. Each channel of a colour is drawn by itself.
static void draw_from(uint64_t *stream, const wbi_spark_key *key, bool of_color, float *to) {
    if (!of_color) {
        *to = wbi_chance_between(stream, key->value[0], key->value[1]);
        return;
    }
    uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float low = (float)((uint32_t)key->color[0] >> shift & 255),
              high = (float)((uint32_t)key->color[1] >> shift & 255);
        color |= (uint32_t)wbi_chance_between(stream, low, high) << shift;
    }
    memcpy(to, &color, sizeof color);
}

void wbi_spark_interpolate_newborn(wbi_effect_run *run, wbi_spark_pool *pool, uint32_t index) {
    for (int32_t parameter = 0; parameter < WBI_SPARK_PARAMETERS; parameter++) {
        const wbi_spark_interpolator *interpolator = pool->interpolators[parameter];
        if (!interpolator) continue;
        const wbi_spark_key *keys = wbi_spark_row(run->effect, key, KEYS, interpolator->keys.first);
        bool of_color = parameter == WBI_SPARK_COLOR;
        float *own = wbi_spark_column(pool, pool->parameters[parameter]) + index;
        size_t stride = pool->stride;
        if (interpolator->kind != WBI_SPARK_GRAPH) {
            draw_from(&run->stream, keys, of_color, own);
            if (wbi_spark_interpolator_width(interpolator) == 0) continue;
            memcpy(own + stride, own, sizeof *own);
            draw_from(&run->stream, keys + 1, of_color, own + 2 * stride);
            continue;
        }
        if (interpolator->ranged) {
            own += stride;
            *own = wbi_chance(&run->stream);
        }
        if (varies(interpolator)) {
            own[stride] = wbi_chance_between(&run->stream, -1, 1) * interpolator->offset_variation;
            own[2 * stride] = 1 + wbi_chance_between(&run->stream, -1, 1) * interpolator->scale_variation;
        }
        evaluate(&(wbi_spark_span){run, pool, index, index + 1, 0}, interpolator, parameter);
    }
}
