// Poses along ChildOf.
#include "plugins/physics/pose.h"

#include "base/trig.h"

#define FULL_TURN 6.283185307179586

static const wb_local_transform unmoved = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

// The scale comes last, because it counts only for ancestors.
static const wbi_bounds transform_bounds[] = {
    WBI_SIGNED(wb_local_transform, position, 2),
    WBI_SIGNED(wb_local_transform, rotation, 4),
    WBI_SIGNED(wb_local_transform, scale, 2),
};

cpVect wbi_turn(double angle) {
    cpVect turn;
    wbi_sin_cos(angle, &turn.y, &turn.x);
    return turn;
}

double wbi_angle(cpVect spin, double near) {
    double angle = 2 * wbi_atan2(spin.y, spin.x);
    return angle + FULL_TURN * floor((near - angle) / FULL_TURN + 0.5);
}

static wbi_pose own_pose(const wb_local_transform *local) {
    cpVect spin = cpv(local->rotation[3], local->rotation[2]);
    double square = cpvlengthsq(spin);
    if (square != 1) spin = square > 0 ? cpvmult(spin, 1 / sqrt(square)) : cpv(1, 0);
    return (wbi_pose){wbi_vector(local->position), spin};
}

static cpVect reflect(cpVect spin, bool mirrored) {
    return cpv(spin.x, mirrored ? -spin.y : spin.y);
}

static void enclose(wbi_frame *frame, const wb_local_transform *outer) {
    wbi_pose pose = own_pose(outer);
    cpTransform matrix = cpTransformMult(wbi_pose_matrix(pose), cpTransformScale(outer->scale[0], outer->scale[1]));
    bool mirrored = (outer->scale[0] < 0) != (outer->scale[1] < 0);
    frame->matrix = cpTransformMult(matrix, frame->matrix);
    frame->spin = cpvrotate(pose.spin, reflect(frame->spin, mirrored));
    frame->mirrored ^= mirrored;
    frame->depth++;
}

wb_status wbi_frame_of(wb_world world, const wb_type *ids, wb_entity entity, wbi_frame *frame) {
    *frame = (wbi_frame){entity, cpTransformIdentity, {1, 0}};
    for (wb_entity at = entity; at; at = wb_target(world, at, WB_CHILD_OF)) {
        frame->unloaded = wb_entity_status(world, at) != WB_ENTITY_LOADED;
        if (frame->unloaded) break;
        bool is_body = wb_is_enabled(world, at, ids[WBI_BODY]);
        bool placed = wb_has(world, at, ids[WBI_LOCAL_TRANSFORM]);
        if (!placed && !is_body) break; // As for the plugin "Transform", what hangs from it is relative to the world.
        const wb_local_transform *local = placed ? wb_get(world, at, ids[WBI_LOCAL_TRANSFORM]) : &unmoved;
        WBI_TRY(wbi_bounds_check(at, "LocalTransform", local, transform_bounds, WB_COUNT(transform_bounds)));
        enclose(frame, local);
        if (is_body && !frame->body) frame->body = at;
    }
    return WB_OK;
}

wb_status wbi_pose_read(const wbi_frame *frame, wb_entity entity, const wb_local_transform *local, wbi_pose *pose) {
    if (!local) local = &unmoved;
    WBI_TRY(wbi_bounds_check(entity, "LocalTransform", local, transform_bounds, WB_COUNT(transform_bounds) - 1));
    *pose = own_pose(local);
    if (!frame->depth) return WB_OK;
    pose->position = cpTransformPoint(frame->matrix, pose->position);
    pose->spin = cpvrotate(frame->spin, reflect(pose->spin, frame->mirrored));
    if (wbi_is_bounded(pose->position)) return WB_OK;
    return wbi_refuse(entity, "its ancestors put LocalTransform.position beyond %g: bring them nearer", WBI_LARGEST);
}

wb_status wbi_pose_write(wb_world world, const wb_type *ids, const wbi_frame *frame, wb_entity entity,
                         const wb_local_transform *local, wbi_pose pose) {
    if (frame->depth) {
        pose.position = cpTransformPoint(cpTransformInverse(frame->matrix), pose.position);
        pose.spin = reflect(cpvunrotate(pose.spin, frame->spin), frame->mirrored);
    }
    if (!wbi_is_bounded(pose.position))
        return wbi_refuse(entity, "it cannot move, as an ancestor's LocalTransform.scale is 0 or nearly: enlarge that");
    const float x = (float)pose.position.x;
    const float y = (float)pose.position.y;
    const float z = (float)pose.spin.y;
    const float w = (float)pose.spin.x;
    if (x == local->position[0] && y == local->position[1] && z == local->rotation[2] && w == local->rotation[3])
        return WB_OK;
    wb_local_transform *written = wb_mut(world, entity, ids[WBI_LOCAL_TRANSFORM]);
    if (!written) return wb_last_status();
    written->position[0] = x;
    written->position[1] = y;
    memcpy(written->rotation, (const float[]){0, 0, z, w}, sizeof written->rotation);
    return WB_OK;
}
