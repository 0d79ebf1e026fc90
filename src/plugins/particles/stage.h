// A stage, its effects and their systems.
#ifndef WBI_PARTICLES_STAGE_H
#define WBI_PARTICLES_STAGE_H

#include "base/guest.h"
#include "plugins/particles/mesh.h"

#define WBI_PARTICLE_SMALLEST_SCALE 1e-6f
#define WBI_PARTICLE_LARGEST_SCALE 1e6f

// It lives while it is in the cache or a system plays it.
typedef struct wbi_effect {
    const wbi_backend *backend;
    wbi_document document;
    WBI_ARRAY(struct wbi_particle_system *) systems; // Oldest first.
    bool cached;
    uint64_t path_hash;
    char path[];
} wbi_effect;

typedef struct wbi_particle_stage {
    wb_particle_stage handle;
    wb_allocator allocator;
    wbi_possession possession;
    WBI_ARRAY(wbi_effect *) effects; // Oldest first.
    uint32_t systems, max_systems, reserved, max_particles;
    wbi_mesh mesh;
} wbi_particle_stage;

typedef struct wbi_particle_system {
    wb_particle_system handle;
    wbi_particle_stage *stage;
    wbi_effect *effect;
    wbi_effect_run run;
    wb_particle_setup setup;
    wbi_vec position; // The emitter's, in the world.
    wbi_run_space space;
    uint32_t max_particles; // As it was asked for.
    uint64_t seed;
    double time;
    WBI_ARRAY(float) points; // Positions, then radii.
    bool listed, visible;    // `points` and `visible` are up to date if it is listed.
} wbi_particle_system;

#define wbi_stage_get(handle) ((wbi_particle_stage *)wbi_handle_get(handle, WBI_HANDLE_PARTICLE_STAGE))
#define wbi_particle_system_get(handle) ((wbi_particle_system *)wbi_handle_get(handle, WBI_HANDLE_PARTICLE_SYSTEM))

// The cached effect, which is loaded if need be.
wb_status wbi_stage_find(wbi_particle_stage *stage, const char *path, wbi_effect **effect);

// Frees the effect if nothing holds it any more.
void wbi_stage_let_go(wbi_particle_stage *stage, wbi_effect *effect);

wb_status wbi_effect_describe(const wbi_effect *effect, wb_particle_effect_info *info);

// Draws some systems of one effect.
void wbi_effect_draw(wbi_mesh *mesh, const wbi_effect *effect, wbi_particle_system *const *systems, uint32_t count);

wb_status wbi_particle_check_seconds(float seconds);
void wbi_particle_system_advance(wbi_particle_system *system, float seconds);
void wbi_particle_system_free(wbi_particle_system *system);

#endif
