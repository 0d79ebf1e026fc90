// Routes files to backends by extension, checks baked effects and starts runs.
#include "plugins/particles/effect.h"

#include "base/descriptor.h"

#include <stdio.h>

const wbi_member wbi_bounds_members[] = {WBI_FLOATS(wbi_bounds, min), WBI_FLOATS(wbi_bounds, max),
                                         WBI_FLOATS(wbi_bounds, radius)};

const wbi_member wbi_playback_members[] = {WBI_INTS(wbi_playback, capacity, 1, WB_PARTICLE_MAX_CAPACITY),
                                           WBI_FLAG(wbi_playback, draw_in_scene), WBI_FLOATS(wbi_playback, prewarm)};

const wbi_member wbi_layer_members[] = {
    WBI_ROW(wbi_layer, part, WBI_BACKEND_TABLES),
    WBI_ROW_OR_NONE(wbi_layer, texture, WBI_TEXTS),
    WBI_ROW_OR_NONE(wbi_layer, shader, WBI_TEXTS),
    WBI_INTS(wbi_layer, blend, 0, WB_PARTICLE_BLEND_MULTIPLY),
    WBI_INTS(wbi_layer, filter, 0, WB_PARTICLE_FILTER_LINEAR),
    WBI_INTS(wbi_layer, wrap, 0, WB_PARTICLE_WRAP_MIRROR),
    WBI_INTS(wbi_layer, cull, 0, WB_PARTICLE_CULL_COUNTERCLOCKWISE),
    WBI_INTS(wbi_layer, flags, 0, 2 * WB_PARTICLE_LIT - 1),
    WBI_INTS(wbi_layer, sort, 0, WBI_NEAR_FIRST),
    WBI_FLOATS(wbi_layer, intensity),
    WBI_FLOATS(wbi_layer, alpha_cutoff),
};

bool wbi_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    if (length < wanted) return false;
    for (const char *at = path + length - wanted; *at; at++, extension++) {
        if ((*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *extension) return false;
    }
    return true;
}

const wbi_backend *wbi_backend_of_baked(const char *path) {
    char known[128] = "";
    for (uint32_t i = 0; wbi_backend_at(i); i++) {
        const wb_particle_backend *info = &wbi_backend_at(i)->info;
        if (wbi_has_extension(path, info->baked_extension)) return wbi_backend_at(i);
        if (wbi_has_extension(path, info->source_extension)) {
            wbi_error_format(WB_ERROR_ARGUMENT, "%s is a source: bake it (`worldbit bake`) and load the %s file", path,
                             info->baked_extension);
            return NULL;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? " and " : "", info->baked_extension);
    }
    wbi_error_format(WB_ERROR_ARGUMENT, "%s is no effect that this build plays: it plays %s", path,
                     known[0] ? known : "none, so build it with WB_SPARK or WB_EFFEKSEER");
    return NULL;
}

static const char *fault_of(const wbi_backend *backend, const wbi_document *effect) {
    if (wbi_document_count(effect, WBI_BOUNDS) != 1) return "it has no bounds";
    const wbi_bounds *bounds = wbi_document_rows(effect, wbi_bounds, WBI_BOUNDS);
    wbi_vec size = wbi_minus(bounds->max, bounds->min);
    if (size.x < 0 || size.y < 0 || size.z < 0 || bounds->radius < 0) return "its bounds are inside out";
    if (wbi_document_count(effect, WBI_PLAYBACK) != 1) return "it has no playback row";
    float prewarm = wbi_document_rows(effect, wbi_playback, WBI_PLAYBACK)->prewarm;
    if (prewarm < 0 || prewarm > WB_PARTICLE_MAX_SECONDS) return "its prewarm is out of range";
    return backend->fault(effect);
}

wb_status wbi_effect_unpack(const wbi_backend *backend, const wb_allocator *allocator, const char *name,
                            const void *data, uint64_t size, wbi_document *effect) {
    *effect = (wbi_document){.format = &backend->format, .allocator = allocator};
    wb_status status = wbi_document_unpack(effect, name, data, size);
    const char *fault = status == WB_OK ? fault_of(backend, effect) : NULL;
    if (fault) status = wbi_fail(WB_ERROR_CORRUPT, "%s is damaged (%s): bake it again", name, fault);
    if (status != WB_OK) wbi_document_free(effect);
    return status;
}

bool wbi_layers_match(const wbi_layer *a, const wbi_layer *b) {
    return a->texture == b->texture && a->shader == b->shader && a->blend == b->blend && a->filter == b->filter &&
           a->wrap == b->wrap && a->cull == b->cull && a->flags == b->flags && a->intensity == b->intensity &&
           a->alpha_cutoff == b->alpha_cutoff;
}

wb_status wbi_effect_run_allocate(wbi_effect_run *run, const wbi_backend *backend, const wb_allocator *allocator) {
    wbi_carver sizes = {0};
    backend->start(run, &sizes);
    run->state = wbi_alloc(allocator, sizes.size);
    return run->state ? WB_OK : WB_ERROR_MEMORY;
}

void wbi_effect_run_restart(wbi_effect_run *run, const wbi_backend *backend, uint64_t seed) {
    run->stream = wbi_mix(seed);
    run->stopped = false;
    run->playing = true;
    run->count = 0;
    run->work = 0;
    backend->start(run, &(wbi_carver){run->state, 0});
}
