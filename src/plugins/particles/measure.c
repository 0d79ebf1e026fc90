// Turns a compiled source into a baked file: orders its layers, and measures its bounds by playing it.
#include "plugins/particles/source.h"

#include <float.h>
#include <stdlib.h>

// One run's extremes depend on its luck, so each figure is the median of several runs.
enum { RUNS = 5, FIGURES = 7 };

// In particle updates: beyond the first a run is the last, and beyond the second the effect is refused.
#define LONG_RUN 20000000u
#define ABSURD_RUN 400000000u

typedef struct measurement {
    wbi_source *source;
    const wbi_backend *backend;
    wbi_measuring rules;
    wbi_effect_run run;
    wbi_points points;
    float figures[FIGURES][RUNS]; // The box's minimum and maximum, then the radius.
    uint32_t runs;                // That showed a particle.
} measurement;

static bool commutes(const wbi_layer *layer) {
    return layer->blend == WB_PARTICLE_BLEND_ADD &&
           !(layer->flags & (WB_PARTICLE_DEPTH_WRITE | WB_PARTICLE_DISTORTION));
}

// Light adds up in any order, so an additive layer moves back past others to share a batch with its like.
static void group_layers(wbi_document *effect) {
    wbi_layer *layers = wbi_document_rows(effect, wbi_layer, WBI_LAYERS);
    for (int32_t i = 1; i < wbi_document_count(effect, WBI_LAYERS); i++) {
        wbi_layer layer = layers[i];
        for (int32_t at = i; at > 0 && commutes(&layer) && commutes(&layers[at - 1]); at--) {
            if (!wbi_layers_match(&layers[at - 1], &layer)) continue;
            memmove(layers + at + 1, layers + at, (size_t)(i - at) * sizeof layer);
            layers[at] = layer;
            break;
        }
    }
}

// False if a particle is not finite.
static bool widen(float *figures, wbi_points points, uint32_t count) {
    float zero = 0;
    for (size_t i = 0; i < count; i++) {
        if (signbit(points.radii[i])) continue;
        for (size_t axis = 0; axis < 3; axis++) {
            float at = points.positions[3 * i + axis];
            figures[axis] = WBI_MIN(figures[axis], at);
            figures[axis + 3] = WBI_MAX(figures[axis + 3], at);
            zero += at * 0;
        }
        figures[6] = WBI_MAX(figures[6], points.radii[i]);
        zero += points.radii[i] * 0;
    }
    return zero == 0;
}

static void measure_run(measurement *self, uint64_t seed) {
    wbi_source *source = self->source;
    float figures[FIGURES] = {FLT_MAX, FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX, 0};
    wbi_effect_run_restart(&self->run, self->backend, seed);
    for (uint32_t step = 0; step < self->rules.steps && self->run.playing && wbi_source_ok(source); step++) {
        self->backend->step(&self->run, self->rules.step);
        self->backend->list(&self->run, self->points);
        if (!widen(figures, self->points, self->run.count)) {
            wbi_source_fail(source, source->line,
                            "particles fly off to infinity: look for a mass of 0 or a huge number");
        } else if (self->run.work > ABSURD_RUN) {
            wbi_source_fail(source, source->line, "the effect is too heavy to play: lower its capacities or lives");
        }
    }
    if (figures[0] > figures[3]) return;
    for (int i = 0; i < FIGURES; i++) self->figures[i][self->runs] = figures[i];
    self->runs++;
}

static int ascending(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static wbi_bounds measure(wbi_source *source, const wbi_backend *backend, const wbi_document *effect) {
    measurement self = {.source = source, .backend = backend, .rules = backend->measuring(effect)};
    self.run = (wbi_effect_run){
        .effect = effect, .capacity = self.rules.capacity, .placement = WBI_POSE_IDENTITY, .world = WBI_POSE_IDENTITY};
    self.points.positions = wbi_source_scratch(source, 3 * sizeof(float) * self.rules.capacity);
    self.points.radii = wbi_source_scratch(source, sizeof(float) * self.rules.capacity);
    if (wbi_source_ok(source)) wbi_source_check(source, wbi_effect_run_allocate(&self.run, backend, source->allocator));
    for (uint64_t seed = 0; seed < RUNS && wbi_source_ok(source) && self.run.work < LONG_RUN; seed++) {
        measure_run(&self, seed);
    }
    wbi_free(source->allocator, self.run.state);

    if (self.runs == 0 && self.rules.must_show) {
        wbi_source_fail(source, source->line,
                        "the system never shows a visible particle: check its emitters' tank and "
                        "flow, and the alpha of its colours");
    } else if (self.runs == 0) {
        wbi_source_warn(source, source->line, "the effect draws nothing while it is measured, so its bounds are 0");
    }
    float median[FIGURES] = {0};
    for (int i = 0; i < FIGURES && self.runs > 0; i++) {
        qsort(self.figures[i], self.runs, sizeof(float), ascending);
        median[i] = self.figures[i][(i < 3 ? self.runs - 1 : self.runs) / 2];
    }
    return (wbi_bounds){wbi_vec_at(median), wbi_vec_at(median + 3), median[6]};
}

void wbi_source_bake(wbi_source *source, const wbi_backend *backend, wbi_packed *out) {
    source->effect = (wbi_document){.format = &backend->format, .allocator = source->allocator};
    backend->compile(source);
    wbi_source_enter(source, NULL, NULL);
    wbi_source_add(source, WBI_BOUNDS, &(wbi_bounds){0});
    if (!wbi_source_ok(source)) return;
    group_layers(&source->effect);

    // What is measured is what the runtime will load, having passed the same checks.
    wbi_document effect;
    uint32_t start = out->count;
    if (!wbi_source_check(source, wbi_document_pack(&source->effect, out))) return;
    wb_status status = wbi_effect_unpack(backend, source->allocator, "the baked effect", out->items + start,
                                         out->count - start, &effect);
    out->count = start;
    if (!wbi_source_check(source, status)) return;
    *wbi_document_rows(&effect, wbi_bounds, WBI_BOUNDS) = measure(source, backend, &effect);
    if (wbi_source_ok(source)) wbi_source_check(source, wbi_document_pack(&effect, out));
    wbi_document_free(&effect);
}
