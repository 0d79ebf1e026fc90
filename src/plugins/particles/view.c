// What a host reads of a particle system: its state, points, bounds, sprite frame and mesh.
#include "base/descriptor.h"
#include "plugins/particles/stage.h"

enum { FRAME_MARGIN = 2, LARGEST_FRAME = 1 << 24 }; // In pixels.

static const wbi_bounds *baked_bounds(const wbi_particle_system *system) {
    return wbi_document_rows(system->run.effect, wbi_bounds, WBI_BOUNDS);
}

wb_status wb_particle_system_describe(wb_particle_system system, wb_particle_system_info *info) {
    const wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    wb_particle_system_info facts = {
        .struct_size = sizeof facts,
        .count = self->run.count,
        .capacity = self->run.capacity,
        .playing = self->run.playing,
        .draw_in_scene = wbi_document_rows(self->run.effect, wbi_playback, WBI_PLAYBACK)->draw_in_scene,
        .scale = self->setup.scale == 0 ? 1 : self->setup.scale,
        .seed = self->seed,
        .time = self->time,
    };
    return wbi_descriptor_write(wb_particle_system_info, info, &facts);
}

wb_status wb_particle_system_effect(wb_particle_system system, wb_particle_effect_info *info) {
    const wbi_particle_system *self = wbi_particle_system_get(system);
    return self ? wbi_effect_describe(self->effect, info) : WB_ERROR_HANDLE;
}

static wb_status list(wbi_particle_system *system) {
    if (system->listed) return WB_OK;
    size_t count = system->run.count;
    WBI_TRY(wbi_array_reserve(&system->stage->allocator, &system->points, 4 * count + 1));
    wbi_points points = {system->points.items, system->points.items + 3 * count};
    system->effect->backend->list(&system->run, points);
    system->visible = false;
    const wbi_run_space space = system->space;
    for (float *at = points.positions; at < points.radii; at += 3)
        wbi_vec_store(at, wbi_run_to_world(space, wbi_vec_at(at)));
    for (size_t i = 0; i < count; i++) {
        system->visible |= !signbit(points.radii[i]);
        points.radii[i] = signbit(points.radii[i]) ? 0 : points.radii[i] * space.scale;
    }
    system->listed = true;
    return WB_OK;
}

wb_status wb_particle_system_points(wb_particle_system system, wb_particle_points *points) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(list(self));
    uint32_t count = self->run.count;
    wb_particle_points listed = {sizeof listed, count, self->points.items, self->points.items + 3 * (size_t)count};
    return wbi_descriptor_write(wb_particle_points, points, &listed);
}

// The box around the baked box under `pose`, as seen from outside its space.
static void bound(const wbi_bounds *baked, const wbi_pose *pose, wbi_run_space space, float *min, float *max) {
    for (int corner = 0; corner < 8; corner++) {
        wbi_vec from = {corner & 1 ? baked->max.x : baked->min.x, corner & 2 ? baked->max.y : baked->min.y,
                        corner & 4 ? baked->max.z : baked->min.z};
        float at[3];
        wbi_vec_store(at, wbi_run_to_world(space, wbi_pose_point(pose, from)));
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = corner ? fminf(min[axis], at[axis]) : at[axis];
            max[axis] = corner ? fmaxf(max[axis], at[axis]) : at[axis];
        }
    }
}

wb_status wb_particle_system_live_bounds(wb_particle_system system, wb_particle_bounds *bounds) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(list(self));
    wb_particle_bounds live = {.struct_size = sizeof live, .visible = self->visible};
    if (live.visible) {
        bound(baked_bounds(self), &self->run.placement, self->space, live.min, live.max);
        live.radius = baked_bounds(self)->radius * self->space.scale;
    }
    return wbi_descriptor_write(wb_particle_bounds, bounds, &live);
}

wb_status wb_particle_system_sprite_frame(wb_particle_system system, float pixels_per_unit, float tilt,
                                          wb_particle_sprite_frame *frame) {
    const wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    if (!isfinite(tilt) || !(pixels_per_unit > 0) || !isfinite(pixels_per_unit)) {
        return wbi_fail(WB_ERROR_ARGUMENT, "a sprite frame needs a finite tilt, and pixels_per_unit above 0");
    }
    wbi_pose turn = wbi_pose_from_angles((wbi_vec){0, self->setup.look_angle, 0});
    wbi_pose view = wbi_pose_from_angles((wbi_vec){tilt, 0, 0});
    view = wbi_pose_chain(&view, &turn);
    float min[3], max[3], pixels = pixels_per_unit * (self->setup.scale == 0 ? 1 : self->setup.scale);
    bound(baked_bounds(self), &view, (wbi_run_space){.scale = pixels}, min, max);
    float margin = baked_bounds(self)->radius * pixels + FRAME_MARGIN;
    float left = floorf(min[0] - margin), right = ceilf(max[0] + margin);
    float bottom = floorf(min[1] - margin), top = ceilf(max[1] + margin);
    if (!(fabsf(left) + fabsf(right) + fabsf(bottom) + fabsf(top) < LARGEST_FRAME)) {
        return wbi_fail(WB_ERROR_RANGE, "the sprite frame of %s is absurdly large: lower pixels_per_unit",
                        self->effect->path);
    }
    wb_particle_sprite_frame made = {
        .struct_size = sizeof made,
        .width = (uint32_t)(right - left),
        .height = (uint32_t)(top - bottom),
        .origin_x = (int32_t)-left,
        .origin_y = (int32_t)top,
        .view_width = (right - left) / pixels_per_unit,
        .view_height = (top - bottom) / pixels_per_unit,
        .transform = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
    };
    wbi_phasor lean = wbi_phasor_of(tilt);
    wbi_vec corner = {-left, -bottom * lean.cosine, bottom * lean.sine};
    wbi_vec_store(made.transform + 12, wbi_times(corner, 1 / pixels_per_unit));
    return wbi_descriptor_write(wb_particle_sprite_frame, frame, &made);
}

wb_status wb_particle_system_draw(wb_particle_system system, const wb_particle_camera *camera,
                                  wb_particle_buffers buffers, wb_particle_mesh *mesh) {
    wbi_particle_system *self = wbi_particle_system_get(system);
    if (!self) return WB_ERROR_HANDLE;
    wbi_mesh *target = wbi_mesh_of(buffers, &self->stage->mesh);
    if (!target) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_mesh_begin(target, camera));
    wbi_effect_draw(target, self->effect, &self, 1);
    return wbi_mesh_end(target, mesh);
}
