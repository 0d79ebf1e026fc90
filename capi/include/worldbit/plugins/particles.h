/// The plugin Particles; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_PARTICLES_H
#define WORLDBIT_PLUGINS_PARTICLES_H

#include <worldbit/wrapper.h>

/// The component "wb.ParticleEmitter". Plays the baked effect at a path, where the entity's WorldTransform is.
/// worldbit.h declares wb_particle_emitter.

/// The struct "wb.ParticleSetup". Where a system's emitter stands, and how large it is. worldbit.h declares
/// wb_particle_setup.

/// The struct "wb.ParticleSystemInfo". A system's counts, time and seed. worldbit.h declares wb_particle_system_info.

/// The struct "wb.ParticleBounds". Where particles' centres go, and how far a particle reaches from its centre.
/// worldbit.h declares wb_particle_bounds.

/// The struct "wb.ParticleSpriteFrame". The atlas rectangle that holds an effect under an orthographic camera.
/// worldbit.h declares wb_particle_sprite_frame.

/// The struct "wb.ParticleCamera". What billboards face, and depth is measured from. worldbit.h declares
/// wb_particle_camera.

/// The struct "wb.ParticleVertex". One corner of a drawn triangle. worldbit.h declares wb_particle_vertex.

/// The struct "wb.ParticleBatch". One draw call: a run of indices that share a texture and a draw state. worldbit.h
/// declares wb_particle_batch.

/// The resource "wb.Particles". Bakes and plays particle effects, and builds their meshes.

/// Bakes what is new or changed in a folder of sources, and says how many that was.
static inline wb_status wb_particles_bake(wb_app app, const char *source, const char *output, uint32_t *baked) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, source), wb_wrapper_value(WB_STRING, output), wb_wrapper_value(WB_U32, baked)};
    return wb_wrapper_call(&call, "wb.Particles", "bake", args, 3);
}

/// The wb_particle_stage that the app updates.
static inline wb_status wb_particles_stage(wb_app app, uint64_t *stage) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, stage)};
    return wb_wrapper_call(&call, "wb.Particles", "stage", args, 1);
}

typedef struct wb_particles_set_budget_options {
    uint32_t max_systems;
    uint32_t max_particles;
} wb_particles_set_budget_options;

/// Caps the systems to come, and their capacities together. 0 means the default.
static inline wb_status wb_particles_set_budget(wb_app app, const wb_particles_set_budget_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_set_budget_options usual;
    if (!options) options = (wb_particles_set_budget_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_U32, &options->max_systems), wb_wrapper_value(WB_U32, &options->max_particles)};
    return wb_wrapper_call(&call, "wb.Particles", "set_budget", args, 2);
}

typedef struct wb_particles_invalidate_options {
    const char *path;
} wb_particles_invalidate_options;

/// Forgets a cached effect, or all. A system keeps its effect until it respawns.
static inline wb_status wb_particles_invalidate(wb_app app, const wb_particles_invalidate_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_invalidate_options usual;
    if (!options) options = (wb_particles_invalidate_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->path)};
    return wb_wrapper_call(&call, "wb.Particles", "invalidate", args, 1);
}

typedef struct wb_particles_play_options {
    uint64_t seed;
    uint32_t max_particles;
} wb_particles_play_options;

/// Starts a system that runs with the app until it is destroyed.
static inline wb_status wb_particles_play(
    wb_app app, const char *path, const wb_particles_play_options *options, uint64_t *system) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_play_options usual;
    if (!options) options = (wb_particles_play_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, path), wb_wrapper_value(WB_U64, &options->seed),
        wb_wrapper_value(WB_U32, &options->max_particles), wb_wrapper_value(WB_U64, system)};
    return wb_wrapper_call(&call, "wb.Particles", "play", args, 4);
}

/// The system of an entity's ParticleEmitter, or 0.
static inline wb_status wb_particles_system_of(wb_app app, wb_entity entity, uint64_t *system) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U64, system)};
    return wb_wrapper_call(&call, "wb.Particles", "system_of", args, 2);
}

/// Places a system.
static inline wb_status wb_particles_setup(wb_app app, uint64_t system, const wb_particle_setup *setup) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_U64, &system), wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleSetup", 100), setup)};
    return wb_wrapper_call(&call, "wb.Particles", "setup", args, 2);
}

typedef struct wb_particles_respawn_options {
    uint64_t seed;
} wb_particles_respawn_options;

/// Starts a system again.
static inline wb_status wb_particles_respawn(wb_app app, uint64_t system, const wb_particles_respawn_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_respawn_options usual;
    if (!options) options = (wb_particles_respawn_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system), wb_wrapper_value(WB_U64, &options->seed)};
    return wb_wrapper_call(&call, "wb.Particles", "respawn", args, 2);
}

typedef struct wb_particles_prewarm_options {
    float seconds;
} wb_particles_prewarm_options;

/// Advances a system in steps of 1/60 s; by default, for as long as its effect takes to get going.
static inline wb_status wb_particles_prewarm(wb_app app, uint64_t system, const wb_particles_prewarm_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_prewarm_options usual;
    if (!options) options = (wb_particles_prewarm_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system), wb_wrapper_value(WB_F32, &options->seconds)};
    return wb_wrapper_call(&call, "wb.Particles", "prewarm", args, 2);
}

/// Scales a system about its emitter.
static inline wb_status wb_particles_set_scale(wb_app app, uint64_t system, float scale) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system), wb_wrapper_value(WB_F32, &scale)};
    return wb_wrapper_call(&call, "wb.Particles", "set_scale", args, 2);
}

/// Advances one system, besides what the app's frames do.
static inline wb_status wb_particles_update(wb_app app, uint64_t system, float seconds) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system), wb_wrapper_value(WB_F32, &seconds)};
    return wb_wrapper_call(&call, "wb.Particles", "update", args, 2);
}

/// Ends a system's emission.
static inline wb_status wb_particles_stop(wb_app app, uint64_t system) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system)};
    return wb_wrapper_call(&call, "wb.Particles", "stop", args, 1);
}

/// Removes a system.
static inline wb_status wb_particles_destroy(wb_app app, uint64_t system) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system)};
    return wb_wrapper_call(&call, "wb.Particles", "destroy", args, 1);
}

/// A system's count, state and time.
static inline wb_status wb_particles_describe(wb_app app, uint64_t system, wb_particle_system_info *info) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_U64, &system), wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleSystemInfo", 40), info)};
    return wb_wrapper_call(&call, "wb.Particles", "describe", args, 2);
}

/// Where a system's particles are in the world.
/// - `positions`: Rows of 3; the count is of items.
static inline wb_status wb_particles_positions(
    wb_app app, uint64_t system, const float **positions, uint64_t *positions_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &system), wb_wrapper_result(WB_F32)};
    if (wb_wrapper_call(&call, "wb.Particles", "positions", args, 2) < WB_OK) return call.status;
    if (positions) *positions = (const float *)args[1].data;
    if (positions_count) *positions_count = args[1].count;
    return call.status;
}

/// The baked bounds of a system's effect.
static inline wb_status wb_particles_bounds(wb_app app, uint64_t system, wb_particle_bounds *bounds) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_U64, &system), wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleBounds", 36), bounds)};
    return wb_wrapper_call(&call, "wb.Particles", "bounds", args, 2);
}

/// The baked bounds in the world, while a particle is visible.
static inline wb_status wb_particles_live_bounds(wb_app app, uint64_t system, wb_particle_bounds *bounds) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_U64, &system), wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleBounds", 36), bounds)};
    return wb_wrapper_call(&call, "wb.Particles", "live_bounds", args, 2);
}

typedef struct wb_particles_sprite_frame_options {
    float tilt;
} wb_particles_sprite_frame_options;

/// The atlas rectangle that holds a system.
static inline wb_status wb_particles_sprite_frame(
    wb_app app, uint64_t system, float pixels_per_unit, const wb_particles_sprite_frame_options *options,
    wb_particle_sprite_frame *frame) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_sprite_frame_options usual;
    if (!options) options = (wb_particles_sprite_frame_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_U64, &system), wb_wrapper_value(WB_F32, &pixels_per_unit),
        wb_wrapper_value(WB_F32, &options->tilt),
        wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleSpriteFrame", 92), frame)};
    return wb_wrapper_call(&call, "wb.Particles", "sprite_frame", args, 4);
}

typedef struct wb_particles_draw_options {
    const wb_particle_camera *camera;
    uint64_t system;
} wb_particles_draw_options;

/// Builds the mesh of one system, or of all.
static inline wb_status wb_particles_draw(
    wb_app app, const wb_particles_draw_options *options, const wb_particle_vertex **vertices, uint64_t *vertices_count,
    const uint32_t **indices, uint64_t *indices_count, uint32_t *batch_count) {
    wb_wrapper call = {app, WB_OK};
    wb_particles_draw_options usual;
    if (!options) options = (wb_particles_draw_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleCamera", 40), options->camera),
        wb_wrapper_value(WB_U64, &options->system), wb_wrapper_result(wb_wrapper_type(&call, "wb.ParticleVertex", 24)),
        wb_wrapper_result(WB_U32), wb_wrapper_value(WB_U32, batch_count)};
    if (wb_wrapper_call(&call, "wb.Particles", "draw", args, 5) < WB_OK) return call.status;
    if (vertices) *vertices = (const wb_particle_vertex *)args[2].data;
    if (vertices_count) *vertices_count = args[2].count;
    if (indices) *indices = (const uint32_t *)args[3].data;
    if (indices_count) *indices_count = args[3].count;
    return call.status;
}

/// One draw call of the last mesh, counting from 0.
static inline wb_status wb_particles_batch(
    wb_app app, uint32_t index, wb_particle_batch *batch, const char **texture, const char **shader) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_U32, &index), wb_wrapper_value(wb_wrapper_type(&call, "wb.ParticleBatch", 40), batch),
        wb_wrapper_result(WB_STRING), wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Particles", "batch", args, 4) < WB_OK) return call.status;
    if (texture) *texture = (const char *)args[2].data;
    if (shader) *shader = (const char *)args[3].data;
    return call.status;
}

#endif
// NOLINTEND
