// Where an entity is in the plane, from its LocalTransform and its ancestors'. No maths library has a say in it.
#ifndef WBI_PHYSICS_POSE_H
#define WBI_PHYSICS_POSE_H

#include "plugins/physics/fault.h"
#include "plugins/physics/types.h"
#include "plugins/service.h"

#include <chipmunk/chipmunk_private.h>
#include <float.h>

typedef struct wbi_pose {
    cpVect position;
    cpVect spin; // The cosine and sine of half its angle: the w and z of its quaternion.
} wbi_pose;

// The space that an entity gives its children.
typedef struct wbi_frame {
    wb_entity entity; // 0 for the world.
    cpTransform matrix;
    cpVect spin;
    bool mirrored;
    bool unloaded;  // An ancestor is, so that the rest is unknown.
    uint32_t depth; // How many transforms it is made of.
    wb_entity body; // The nearest entity from here up that has a Body, or 0.
} wbi_frame;

// Fails if one of the transforms holds a bad number.
wb_status wbi_frame_of(wb_world world, const wb_type *ids, wb_entity entity, wbi_frame *frame);

// The pose in the world of an entity in `frame`. `local` may be NULL, for the default.
wb_status wbi_pose_read(const wbi_frame *frame, wb_entity entity, const wb_local_transform *local, wbi_pose *pose);

// Moves an entity in `frame` to a pose in the world. It writes only if that changes something.
wb_status wbi_pose_write(wb_world world, const wb_type *ids, const wbi_frame *frame, wb_entity entity,
                         const wb_local_transform *local, wbi_pose pose);

// The cosine and sine of a finite angle.
cpVect wbi_turn(double angle);

// The angle of a spin: of all that differ by whole turns, the nearest to `near`.
double wbi_angle(cpVect spin, double near);

WBI_INLINE cpVect wbi_vector(const float *numbers) {
    return cpv(numbers[0], numbers[1]);
}

// The nearest finite float.
WBI_INLINE float wbi_narrow(double number) {
    return (float)cpfclamp(number, -FLT_MAX, FLT_MAX);
}

WBI_INLINE void wbi_vector_store(float *numbers, cpVect vector) {
    numbers[0] = wbi_narrow(vector.x);
    numbers[1] = wbi_narrow(vector.y);
}

// False for NaN too.
WBI_INLINE bool wbi_is_bounded(cpVect vector) {
    return fabs(vector.x) <= WBI_LARGEST && fabs(vector.y) <= WBI_LARGEST;
}

// The cosine and sine of its whole angle.
WBI_INLINE cpVect wbi_pose_rotation(wbi_pose pose) {
    return cpvrotate(pose.spin, pose.spin);
}

WBI_INLINE cpTransform wbi_pose_matrix(wbi_pose pose) {
    cpVect rotation = wbi_pose_rotation(pose);
    return cpTransformNew(rotation.x, rotation.y, -rotation.y, rotation.x, pose.position.x, pose.position.y);
}

// Ascends with the slot, which is the order of loops.
WBI_INLINE uint64_t wbi_rank(wb_entity entity) {
    return entity << 32 | entity >> 32;
}

#endif
