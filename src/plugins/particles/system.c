// A particle system's life: the one facade that starts, places and advances a run of any backend.
#include "base/descriptor.h"
#include "plugins/particles/stage.h"

// The whole map from the effect's space to the world.
static wb_status pose_of(const wb_particle_setup *setup, wbi_pose *pose) {
    const float *matrix = setup->transform;
    bool given = false;
    for (int i = 0; i < 16; i++) given |= matrix[i] != 0;
    if (given && (matrix[3] != 0 || matrix[7] != 0 || matrix[11] != 0 || !(fabsf(matrix[15] - 1) < 1e-4f))) {
        return wbi_fail(WB_ERROR_ARGUMENT, "a particle system's transform must be affine and column-major, with its "
                                           "translation at 12, 13 and 14");
    }
    wbi_pose outer = given ? wbi_pose_from_matrix(matrix) : WBI_POSE_IDENTITY;
    wbi_pose inner = wbi_pose_from_angles((wbi_vec){0, setup->look_angle, 0});
    float scale = setup->scale == 0 ? 1 : setup->scale;
    wbi_pose_stretch(&inner, (wbi_vec){scale, scale, scale});
    inner.origin = wbi_vec_at(setup->offset);
    *pose = wbi_pose_chain(&outer, &inner);
    if (!wbi_vec_finite(wbi_pose_scale(pose)) || !wbi_vec_finite(pose->origin) || !isfinite(setup->look_angle) ||
        !wbi_vec_finite(wbi_vec_at(setup->target))) {
        return wbi_fail(WB_ERROR_ARGUMENT,
                        "a particle system's transform, offset, angle, scale and target must be finite");
    }
    float largest = wbi_pose_largest_scale(pose);
    if (scale < 0 || largest < WBI_PARTICLE_SMALLEST_SCALE || largest > WBI_PARTICLE_LARGEST_SCALE) {
        return wbi_fail(WB_ERROR_RANGE, "a particle system's scale, with its transform's, must be from 1e-6 to 1e6");
    }
    return WB_OK;
}

// Centres the run's space on the emitter.
static void centre(wbi_particle_system *system) {
    system->space.base = system->position;
    system->run.placement.origin = (wbi_vec){0, 0, 0};
    system->run.world = WBI_POSE_IDENTITY;
    system->run.world.origin = wbi_run_from_world(system->space, (wbi_vec){0, 0, 0});
    system->listed = false;
}

static wb_status apply_setup(wbi_particle_system *system, const wb_particle_setup *setup) {
    wbi_pose pose;
    WBI_TRY(pose_of(setup, &pose));
    wbi_effect_run *run = &system->run;
    const wbi_vec was_in_world = system->position, was_in_run = run->placement.origin;
    system->position = pose.origin;
    float scale = wbi_pose_largest_scale(&pose);
    // A turning transform's scale wavers in its last digits, and that is not worth moving every particle for. A setup
    // before the first update gives the same digits as one that the system was started with.
    if (system->time == 0 || fabsf(scale / system->space.scale - 1) > 1e-5f) {
        system->space.scale = scale;
        centre(system);
        if (run->state)
            system->effect->backend->shift(run, wbi_minus(wbi_run_from_world(system->space, was_in_world), was_in_run));
    }
    for (int i = 0; i < 3; i++) run->placement.axis[i] = wbi_times(pose.axis[i], 1 / system->space.scale);
    run->placement.origin = wbi_run_from_world(system->space, pose.origin);
    run->target = wbi_vec_at(setup->target);
    system->setup = *setup;
    return WB_OK;
}

static void leave_effect(wbi_particle_system *system) {
    wbi_effect *effect = system->effect;
    if (!effect) return;
    uint32_t at = effect->systems.count - 1;
    while (effect->systems.items[at] != system) at--;
    wbi_array_erase(&effect->systems, at);
    system->stage->reserved -= system->run.capacity;
    wbi_free(&system->stage->allocator, system->run.state);
    wbi_stage_let_go(system->stage, effect);
}

// Gives the system room for an effect, in place of what it had.
static wb_status join_effect(wbi_particle_system *system, wbi_effect *effect) {
    wbi_particle_stage *stage = system->stage;
    wbi_effect_run run = system->run;
    run.effect = &effect->document;
    run.capacity = (uint32_t)wbi_document_rows(run.effect, wbi_playback, WBI_PLAYBACK)->capacity;
    if (system->max_particles) run.capacity = WBI_MIN(run.capacity, system->max_particles);
    uint32_t others = stage->reserved - system->run.capacity;
    if ((uint64_t)others + run.capacity > stage->max_particles) {
        return wbi_fail(WB_ERROR_FULL,
                        "%s needs room for %u particles, and other systems hold %u of the budget of %u: destroy some, "
                        "raise the budget or give this one a lower max_particles",
                        effect->path, run.capacity, others, stage->max_particles);
    }
    WBI_TRY(wbi_array_expect(&stage->allocator, &effect->systems, 1));
    WBI_TRY(wbi_effect_run_allocate(&run, effect->backend, &stage->allocator));
    leave_effect(system);
    wbi_array_push(&effect->systems, system);
    stage->reserved += run.capacity;
    system->effect = effect;
    system->run = run;
    return WB_OK;
}

static wb_status respawn(wbi_particle_system *system, const char *path, uint64_t seed) {
    wbi_effect *effect;
    WBI_TRY(wbi_stage_find(system->stage, path, &effect));
    if (effect != system->effect) WBI_TRY(join_effect(system, effect));
    WBI_ASSUME(effect);
    centre(system);
    wbi_effect_run_restart(&system->run, effect->backend, seed);
    system->seed = seed;
    system->time = 0;
    return WB_OK;
}

void wbi_particle_system_free(wbi_particle_system *system) {
    wbi_particle_stage *stage = system->stage;
    leave_effect(system);
    stage->systems--;
    wbi_handle_destroy(system->handle);
    wbi_array_free(&stage->allocator, &system->points);
    wbi_free(&stage->allocator, system);
}

wb_status wb_particle_stage_play(wb_particle_stage stage, const char *path, const wb_particle_play_desc *desc,
                                 wb_particle_system *system) {
    wbi_particle_stage *owner = wbi_stage_get(stage);
    if (!owner) return WB_ERROR_HANDLE;
    WBI_REQUIRE(path);
    WBI_REQUIRE(system);
    wb_particle_play_desc wanted;
    wb_particle_setup setup;
    WBI_TRY(wbi_descriptor_read(wb_particle_play_desc, &wanted, desc));
    WBI_TRY(wbi_descriptor_read(wb_particle_setup, &setup, wanted.setup));
    if (owner->systems >= owner->max_systems) {
        return wbi_fail(WB_ERROR_FULL, "%s would be over the budget of %u systems: destroy some, or raise the budget",
                        path, owner->max_systems);
    }
    wbi_particle_system *made = wbi_alloc(&owner->allocator, sizeof *made);
    if (!made) return WB_ERROR_MEMORY;
    *made = (wbi_particle_system){.stage = owner, .space.scale = 1, .max_particles = wanted.max_particles};
    owner->systems++;
    wb_status status = apply_setup(made, &setup);
    if (status == WB_OK) status = respawn(made, path, wanted.seed);
    if (status == WB_OK) status = wbi_handle_create(WBI_HANDLE_PARTICLE_SYSTEM, made, &made->handle);
    if (status == WB_OK) {
        *system = made->handle;
    } else {
        wbi_particle_system_free(made);
    }
    return status;
}

wb_status wb_particle_system_destroy(wb_particle_system system) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    wbi_particle_system_free(self);
    return WB_OK;
}

wb_status wb_particle_system_setup(wb_particle_system system, const wb_particle_setup *setup) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    wb_particle_setup wanted;
    WBI_TRY(wbi_descriptor_read(wb_particle_setup, &wanted, setup));
    return apply_setup(self, &wanted);
}

wb_status wb_particle_system_set_scale(wb_particle_system system, float scale) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    if (scale == 0) return wbi_fail(WB_ERROR_RANGE, "a particle system's scale must be above 0");
    wb_particle_setup setup = self->setup;
    setup.scale = scale;
    return apply_setup(self, &setup);
}

wb_status wb_particle_system_respawn(wb_particle_system system, uint64_t seed) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    return self ? respawn(self, self->effect->path, seed) : WB_ERROR_HANDLE;
}

wb_status wbi_particle_check_seconds(float seconds) {
    if (seconds >= 0 && seconds <= WB_PARTICLE_MAX_SECONDS) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "particles advance by 0 to %d seconds at a time", WB_PARTICLE_MAX_SECONDS);
}

// A time within a thousandth of a whole number of the longest steps is taken to be that.
void wbi_particle_system_advance(wbi_particle_system *system, float seconds) {
    const wbi_backend *backend = system->effect->backend;
    double longest = backend->longest_step, left = seconds;
    while (left > 0 && system->run.playing) {
        bool whole = left > longest * 0.999;
        backend->step(&system->run, whole ? backend->longest_step : (float)left);
        left = left > longest * 1.001 ? left - longest : 0;
        system->listed = false;
    }
    system->time += seconds;
}

wb_status wb_particle_system_update(wb_particle_system system, float seconds) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_particle_check_seconds(seconds));
    wbi_particle_system_advance(self, seconds);
    return WB_OK;
}

wb_status wb_particle_system_prewarm(wb_particle_system system, float seconds) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_particle_check_seconds(seconds));
    if (seconds == 0) seconds = wbi_document_rows(self->run.effect, wbi_playback, WBI_PLAYBACK)->prewarm;
    for (int32_t steps = (int32_t)ceil(seconds * 60.0 - 0.01); steps > 0; steps--)
        wbi_particle_system_advance(self, 1.0f / 60);
    return WB_OK;
}

wb_status wb_particle_system_stop(wb_particle_system system) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    self->run.stopped = true;
    return WB_OK;
}
