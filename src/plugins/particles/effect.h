// A baked effect in memory, and what a backend must supply to bake and play one.
#ifndef WBI_PARTICLES_EFFECT_H
#define WBI_PARTICLES_EFFECT_H

#include "plugins/particles/document.h"
#include "plugins/particles/space.h"

#include <worldbit/particles.h>

// Every effect starts with these tables, and its backend's follow. Bounds and playback have one row each.
enum { WBI_BOUNDS = 1, WBI_PLAYBACK, WBI_LAYERS, WBI_BACKEND_TABLES };

typedef struct wbi_bounds {
    wbi_vec min, max;
    float radius;
} wbi_bounds;

typedef struct wbi_playback {
    int32_t capacity, draw_in_scene;
    float prewarm;
} wbi_playback;

enum { WBI_UNSORTED, WBI_FAR_FIRST, WBI_NEAR_FIRST };

// One group or node as the renderer sees it. Layers are stored in drawing order.
typedef struct wbi_layer {
    int32_t part; // The backend's group or node.
    int32_t texture, shader;
    int32_t blend, filter, wrap, cull, flags, sort;
    float intensity, alpha_cutoff;
} wbi_layer;

extern const wbi_member wbi_bounds_members[3], wbi_playback_members[3], wbi_layer_members[11];

#define WBI_EFFECT_TABLES                                                                                              \
    WBI_TEXT_TABLE, WBI_TABLE("bounds", wbi_bounds, wbi_bounds_members),                                               \
        WBI_TABLE("playback", wbi_playback, wbi_playback_members), WBI_TABLE("layers", wbi_layer, wbi_layer_members)

// A point of a run is `base + point * scale` in the world. So backends know nothing of scaling, and a small effect far
// from the world's origin keeps its digits.
typedef struct wbi_run_space {
    wbi_vec base;
    float scale;
} wbi_run_space;

WBI_INLINE wbi_vec wbi_run_to_world(wbi_run_space space, wbi_vec point) {
    return wbi_along(space.base, point, space.scale);
}

WBI_INLINE wbi_vec wbi_run_from_world(wbi_run_space space, wbi_vec point) {
    return wbi_times(wbi_minus(point, space.base), 1 / space.scale);
}

// One simulation.
typedef struct wbi_effect_run {
    const wbi_document *effect;
    void *state; // The backend's, in one block.
    uint32_t capacity;
    uint64_t stream;
    wbi_pose placement; // Of the emitter.
    wbi_pose world;     // Of what stays where it is, however the emitter moves.
    wbi_vec target;     // In the effect's own space.
    bool stopped;
    // The backend keeps these up to date.
    bool playing;
    uint32_t count;
    uint64_t work; // Roughly, particle updates so far.
} wbi_effect_run;

// Room for `count` particles. A negative radius marks one that is fully transparent.
typedef struct wbi_points {
    float *positions, *radii;
} wbi_points;

// Cuts a block into arrays. Without a block it only adds up the sizes.
typedef struct wbi_carver {
    uint8_t *block;
    uint64_t size;
} wbi_carver;

WBI_INLINE void *wbi_carve(wbi_carver *carver, uint64_t count, uint64_t item_size) {
    void *piece = carver->block ? carver->block + carver->size : NULL;
    carver->size += (count * item_size + 63) & ~(uint64_t)63;
    return piece;
}

// How the baker measures bounds.
typedef struct wbi_measuring {
    float step;
    uint32_t steps, capacity;
    bool must_show;
} wbi_measuring;

struct wbi_source;
struct wbi_mesh;

typedef struct wbi_backend {
    wb_particle_backend info;
    const char *const *refused_extensions; // What its own tools make of a source. Ends with NULL.
    wbi_format format;
    float longest_step;
    // Fills every table but the bounds.
    void (*compile)(struct wbi_source *source);
    wbi_measuring (*measuring)(const wbi_document *effect);
    // What is wrong with an effect whose members are each in range, or NULL.
    const char *(*fault)(const wbi_document *effect);
    // Lays out the state of a run that has its effect and capacity, and starts it if the carver has a block.
    void (*start)(wbi_effect_run *run, wbi_carver *carver);
    void (*step)(wbi_effect_run *run, float seconds);
    // Moves all that is alive.
    void (*shift)(wbi_effect_run *run, wbi_vec by);
    void (*list)(const wbi_effect_run *run, wbi_points points);
    void (*draw)(const wbi_effect_run *run, int32_t part, struct wbi_mesh *mesh);
} wbi_backend;

// The backends of this build; NULL after the last.
const wbi_backend *wbi_backend_at(uint32_t index);

// Whether `path` ends in `extension`, in any case.
bool wbi_has_extension(const char *path, const char *extension);

// The backend that plays a file of this name. Else NULL, and the last error says why.
const wbi_backend *wbi_backend_of_baked(const char *path);

// Fills and checks `effect`, which is freed on failure.
wb_status wbi_effect_unpack(const wbi_backend *backend, const wb_allocator *allocator, const char *name,
                            const void *data, uint64_t size, wbi_document *effect);

// Whether two layers can be drawn in one call.
bool wbi_layers_match(const wbi_layer *a, const wbi_layer *b);

// Allocates the state of a run that has its effect and capacity.
wb_status wbi_effect_run_allocate(wbi_effect_run *run, const wbi_backend *backend, const wb_allocator *allocator);
void wbi_effect_run_restart(wbi_effect_run *run, const wbi_backend *backend, uint64_t seed);

#endif
