/// The plugin Physics; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_PHYSICS_H
#define WORLDBIT_PLUGINS_PHYSICS_H

#include <worldbit/wrapper.h>

/// The enum "wb.BodyKind". What moves a body.
typedef int32_t wb_body_kind;
enum {
    WB_BODY_KIND_DYNAMIC = 0, ///< Moved by gravity, forces, contacts and joints.
    WB_BODY_KIND_KINEMATIC = 1, ///< Moved by its velocity alone. It pushes dynamic bodies.
    WB_BODY_KIND_STATIC = 2, ///< Never moved by the simulation.
};

/// The enum "wb.ShapeKind". The outline of a shape.
typedef int32_t wb_shape_kind;
enum {
    WB_SHAPE_KIND_BOX = 0, ///< A rectangle of `size`, with corners rounded by `radius`.
    WB_SHAPE_KIND_CIRCLE = 1, ///< A disc of `radius`.
    WB_SHAPE_KIND_SEGMENT = 2, ///< The line between two `points`, thickened by `radius` into a capsule.
    WB_SHAPE_KIND_POLYGON = 3, ///< A convex polygon of 3 to 64 `points`, grown by `radius`.
};

/// The enum "wb.JointKind". What a joint does, and which of its fields count.
typedef int32_t wb_joint_kind;
enum {
    WB_JOINT_KIND_PIVOT = 0, ///< A hinge: keeps the anchors together.
    WB_JOINT_KIND_PIN = 1, ///< A rod: keeps the anchors `length` apart.
    WB_JOINT_KIND_SLIDE = 2, ///< A rope: keeps the anchors between `min` and `max` apart.
    WB_JOINT_KIND_GROOVE = 3, ///< Keeps `anchor_a` on the line from `anchor_b` to `groove_end`.
    WB_JOINT_KIND_SPRING = 4, ///< Pulls the anchors to `length` apart, with `stiffness` and `damping`.
    WB_JOINT_KIND_ROTARY_SPRING = 5, ///< Turns `a` to `angle` from `b`, with `stiffness` and `damping`.
    WB_JOINT_KIND_ROTARY_LIMIT = 6, ///< Keeps the angle of `a` from `b` between `min` and `max`.
    WB_JOINT_KIND_RATCHET = 7, ///< Lets `a` turn one way from `b`, with a tooth every `pitch` from `angle`.
    WB_JOINT_KIND_GEAR = 8, ///< Keeps the angle of `a` at `ratio` times that of `b`, plus `angle`.
    WB_JOINT_KIND_MOTOR = 9, ///< Turns `a` at `rate` from `b`.
};

/// The enum "wb.ContactPhase". What happened to a contact.
typedef int32_t wb_contact_phase;
enum {
    WB_CONTACT_PHASE_BEGIN = 0, ///< The shapes have come to touch.
    WB_CONTACT_PHASE_END = 1, ///< They have parted, or one has left the simulation.
};

/// The component "wb.Body". A rigid body, which moves its entity's LocalTransform.
typedef struct wb_body {
    wb_body_kind kind;
    float mass; ///< Spread evenly over its solid shapes.
    float moment; ///< Of inertia. 0 takes it from the mass and the shapes.
    float velocity[2]; ///< Of its centre of mass, in the world.
    float angular_velocity; ///< In radians per second, from x towards y.
    float force[2]; ///< Acts during the next fixed step, which clears it.
    float torque; ///< Acts during the next fixed step, which clears it.
    float damping; ///< The rate per second at which it loses velocity.
    float angular_damping; ///< The rate per second at which it loses angular velocity.
    float gravity_scale; ///< Multiplies gravity.
    uint8_t fixed_rotation; ///< A bool. It never turns.
} wb_body;

/// The default wb_body, with empty strings.
static inline wb_body wb_body_default(void) {
    const wb_body value = {
        WB_BODY_KIND_DYNAMIC, 1.0f, 0.0f, {0.0f, 0.0f}, 0.0f, {0.0f, 0.0f}, 0.0f, 0.0f, 0.0f, 1.0f, 0};
    return value;
}

/// The component "wb.Shape". A shape of the Body on its entity or its nearest ancestor. Without one it is static.
typedef struct wb_shape {
    wb_shape_kind kind;
    float size[2]; ///< A box's width and height.
    float radius; ///< A circle's radius, or the rounding of another kind.
    float offset[2]; ///< Moves it away from its entity's origin.
    wb_list points; ///< Of float. x, y, x, y and so on: a segment's ends, or a polygon's corners in either direction.
    float friction; ///< A contact has the geometric mean of its shapes'.
    float elasticity; ///< 0 does not bounce, and 1 loses no speed. A contact has the greater of its shapes'.
    float surface_velocity[2]; ///< Makes it a conveyor belt. It turns with the shape.
    float one_way[2]; ///< If not zero, only the side that faces this way is solid. It turns with the shape.
    uint32_t category; ///< The bits that it is.
    uint32_t mask; ///< Two shapes touch only if the mask of each has a bit of the other's category.
    uint32_t group; ///< Shapes of one group other than 0 never touch.
    uint8_t sensor; ///< A bool. It reports contacts, and stops nothing.
} wb_shape;

/// The default wb_shape, with empty strings.
static inline wb_shape wb_shape_default(void) {
    const wb_shape value = {
        WB_SHAPE_KIND_BOX, {1.0f, 1.0f}, 0.0f, {0.0f, 0.0f}, 0, 0.6f, 0.0f, {0.0f, 0.0f}, {0.0f, 0.0f}, 1, 4294967295u,
        0, 0};
    return value;
}

/// The component "wb.Joint". Ties a body to another, or to the world.
typedef struct wb_joint {
    wb_joint_kind kind;
    wb_entity a; ///< A body. None means the joint's own entity.
    wb_entity b; ///< Another body. None means the world.
    float anchor_a[2]; ///< A point relative to `a`.
    float anchor_b[2]; ///< A point relative to `b`.
    float groove_end[2]; ///< A point relative to `b`.
    float length; ///< A spring's at rest, or a pin's. A pin of length 0 takes the anchors' distance.
    float angle; ///< In radians.
    float min; ///< The least distance or angle.
    float max; ///< The greatest distance or angle.
    float stiffness; ///< Force per unit of distance, or torque per radian.
    float damping; ///< Force or torque per unit of speed.
    float rate; ///< In radians per second.
    float ratio; ///< Turns of `a` per turn of `b`.
    float pitch; ///< Radians between teeth. Its sign is the free direction.
    float max_force; ///< The most force or torque that it uses. Springs have no limit.
    float break_force; ///< It breaks when `force` exceeds this.
    uint8_t collide; ///< A bool. The two bodies still touch each other.
    uint8_t broken; ///< A bool. It does nothing. Set by `break_force`, and by the death of a body.
    float force; ///< The force or torque that it used in the last step.
} wb_joint;

/// The default wb_joint, with empty strings.
static inline wb_joint wb_joint_default(void) {
    const wb_joint value = {
        WB_JOINT_KIND_PIVOT, 0, 0, {0.0f, 0.0f}, {0.0f, 0.0f}, {0.0f, 0.0f}, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f,
        1.0f, 0.0f, 3.4028235e+38f, 3.4028235e+38f, 0, 0, 0.0f};
    return value;
}

/// The event "wb.Contact". Two shapes that touch.
typedef struct wb_contact {
    wb_entity a; ///< The entity of one shape.
    wb_entity b; ///< The entity of the other.
    wb_entity body_a; ///< The body of `a`, or `a` itself if it has none.
    wb_entity body_b; ///< The body of `b`, or `b` itself if it has none.
    wb_contact_phase phase;
    float point[2]; ///< The middle of where they touch, or last touched.
    float normal[2]; ///< The unit vector from `a` towards `b`.
    float impulse; ///< What pushed them apart in the step. 0 at the end.
    uint8_t sensor; ///< A bool. One of the shapes is a sensor.
} wb_contact;

/// The struct "wb.RayHit". Where a ray meets a shape.
typedef struct wb_ray_hit {
    wb_entity entity; ///< The entity of the shape, or none for a miss.
    wb_entity body; ///< Its body, or the same entity if it has none.
    float point[2]; ///< On the shape's surface. For a miss, the ray's end.
    float normal[2]; ///< The unit vector out of the surface.
    float fraction; ///< How far along the ray, from 0 to 1.
} wb_ray_hit;

/// The struct "wb.Movement". What a character met.
typedef struct wb_movement {
    float moved[2]; ///< How far it went.
    uint8_t on_ground; ///< A bool. It ended on something that it can stand on.
    uint8_t on_wall; ///< A bool. It met something too steep to stand on.
    uint8_t on_ceiling; ///< A bool. It met something overhead.
    wb_entity ground; ///< The shape that it stands on, if any.
    float ground_normal[2]; ///< The unit vector out of that shape.
} wb_movement;

/// The resource "wb.PhysicsEvents". The contacts that began or ended in this frame.
typedef struct wb_physics_events {
    wb_list contacts; ///< Of wb_contact. Oldest first.
} wb_physics_events;

/// The resource "wb.Physics". Rigid bodies in two dimensions. The settings of a world's simulation.
typedef struct wb_physics {
    float gravity[2]; ///< In units per second squared.
    float slop; ///< How far resting shapes may overlap, which keeps their contact steady.
    uint32_t iterations; ///< Solver passes in a step, 1 to 1000. More make stacks stiffer.
    uint32_t substeps; ///< Steps in one fixed step, 1 to 64. More catch faster bodies.
} wb_physics;

/// The default wb_physics, with empty strings.
static inline wb_physics wb_physics_default(void) {
    const wb_physics value = {{0.0f, -9.81f}, 0.01f, 10, 1};
    return value;
}

/// Sets the current world's gravity.
static inline wb_status wb_physics_set_gravity(wb_app app, double x, double y) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y)};
    return wb_wrapper_call(&call, "wb.Physics", "set_gravity", args, 2);
}

/// Sets a body's velocity.
static inline wb_status wb_physics_set_velocity(wb_app app, wb_entity entity, double x, double y) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y)};
    return wb_wrapper_call(&call, "wb.Physics", "set_velocity", args, 3);
}

/// Sets a body's angular velocity, in radians per second.
static inline wb_status wb_physics_set_angular_velocity(wb_app app, wb_entity entity, double rate) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &rate)};
    return wb_wrapper_call(&call, "wb.Physics", "set_angular_velocity", args, 2);
}

/// Pushes a dynamic body at its centre of mass during the next fixed step.
static inline wb_status wb_physics_apply_force(wb_app app, wb_entity entity, double x, double y) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y)};
    return wb_wrapper_call(&call, "wb.Physics", "apply_force", args, 3);
}

/// Pushes a dynamic body at a point of the world during the next fixed step.
static inline wb_status wb_physics_apply_force_at(
    wb_app app, wb_entity entity, double x, double y, double at_x, double at_y) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y),
        wb_wrapper_value(WB_F64, &at_x), wb_wrapper_value(WB_F64, &at_y)};
    return wb_wrapper_call(&call, "wb.Physics", "apply_force_at", args, 5);
}

/// Twists a dynamic body during the next fixed step.
static inline wb_status wb_physics_apply_torque(wb_app app, wb_entity entity, double torque) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &torque)};
    return wb_wrapper_call(&call, "wb.Physics", "apply_torque", args, 2);
}

/// Kicks a dynamic body at its centre of mass, now.
static inline wb_status wb_physics_apply_impulse(wb_app app, wb_entity entity, double x, double y) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y)};
    return wb_wrapper_call(&call, "wb.Physics", "apply_impulse", args, 3);
}

/// Kicks a dynamic body at a point of the world, now.
static inline wb_status wb_physics_apply_impulse_at(
    wb_app app, wb_entity entity, double x, double y, double at_x, double at_y) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y),
        wb_wrapper_value(WB_F64, &at_x), wb_wrapper_value(WB_F64, &at_y)};
    return wb_wrapper_call(&call, "wb.Physics", "apply_impulse_at", args, 5);
}

/// Sets a dynamic body spinning, now.
static inline wb_status wb_physics_apply_angular_impulse(wb_app app, wb_entity entity, double impulse) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &impulse)};
    return wb_wrapper_call(&call, "wb.Physics", "apply_angular_impulse", args, 2);
}

typedef struct wb_physics_raycast_options {
    double radius; ///< Casts a circle in place of a point.
    const uint32_t *mask; ///< Finds only shapes with one of these bits in their category. NULL means 4294967295u.
    bool sensors; ///< Finds sensors too.
} wb_physics_raycast_options;

/// Every shape that a ray enters, nearest first. Those that it starts in do not count.
static inline wb_status wb_physics_raycast(
    wb_app app, double x, double y, double to_x, double to_y, const wb_physics_raycast_options *options,
    const wb_ray_hit **hits, uint64_t *hits_count) {
    wb_wrapper call = {app, WB_OK};
    wb_physics_raycast_options usual;
    if (!options) options = (wb_physics_raycast_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y), wb_wrapper_value(WB_F64, &to_x),
        wb_wrapper_value(WB_F64, &to_y), wb_wrapper_value(WB_F64, &options->radius),
        wb_wrapper_value(WB_U32, options->mask), wb_wrapper_value(WB_BOOL, &options->sensors),
        wb_wrapper_result(wb_wrapper_type(&call, "wb.RayHit", 40))};
    if (wb_wrapper_call(&call, "wb.Physics", "raycast", args, 8) < WB_OK) return call.status;
    if (hits) *hits = (const wb_ray_hit *)args[7].data;
    if (hits_count) *hits_count = args[7].count;
    return call.status;
}

typedef struct wb_physics_raycast_many_options {
    double radius; ///< Casts a circle in place of a point.
    const uint32_t *mask; ///< Finds only shapes with one of these bits in their category. NULL means 4294967295u.
    bool sensors; ///< Finds sensors too.
} wb_physics_raycast_many_options;

/// The nearest hit of each ray. That of a miss has no entity.
/// - `rays`: Rows of x, y, to_x, to_y. Rows of 4; the count is of items.
static inline wb_status wb_physics_raycast_many(
    wb_app app, const float *rays, uint64_t rays_count, const wb_physics_raycast_many_options *options,
    const wb_ray_hit **hits, uint64_t *hits_count) {
    wb_wrapper call = {app, WB_OK};
    wb_physics_raycast_many_options usual;
    if (!options) options = (wb_physics_raycast_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_F32, rays, rays_count), wb_wrapper_value(WB_F64, &options->radius),
        wb_wrapper_value(WB_U32, options->mask), wb_wrapper_value(WB_BOOL, &options->sensors),
        wb_wrapper_result(wb_wrapper_type(&call, "wb.RayHit", 40))};
    if (wb_wrapper_call(&call, "wb.Physics", "raycast_many", args, 5) < WB_OK) return call.status;
    if (hits) *hits = (const wb_ray_hit *)args[4].data;
    if (hits_count) *hits_count = args[4].count;
    return call.status;
}

typedef struct wb_physics_overlap_point_options {
    const uint32_t *mask; ///< Finds only shapes with one of these bits in their category. NULL means 4294967295u.
    const bool *sensors; ///< Finds sensors too. NULL means 1.
} wb_physics_overlap_point_options;

/// The entities of the shapes that hold a point, in slot order.
static inline wb_status wb_physics_overlap_point(
    wb_app app, double x, double y, const wb_physics_overlap_point_options *options, const wb_entity **entities,
    uint64_t *entities_count) {
    wb_wrapper call = {app, WB_OK};
    wb_physics_overlap_point_options usual;
    if (!options) options = (wb_physics_overlap_point_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y), wb_wrapper_value(WB_U32, options->mask),
        wb_wrapper_value(WB_BOOL, options->sensors), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Physics", "overlap_point", args, 5) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[4].data;
    if (entities_count) *entities_count = args[4].count;
    return call.status;
}

typedef struct wb_physics_overlap_circle_options {
    const uint32_t *mask; ///< Finds only shapes with one of these bits in their category. NULL means 4294967295u.
    const bool *sensors; ///< Finds sensors too. NULL means 1.
} wb_physics_overlap_circle_options;

/// The entities of the shapes that touch a circle, in slot order.
static inline wb_status wb_physics_overlap_circle(
    wb_app app, double x, double y, double radius, const wb_physics_overlap_circle_options *options,
    const wb_entity **entities, uint64_t *entities_count) {
    wb_wrapper call = {app, WB_OK};
    wb_physics_overlap_circle_options usual;
    if (!options) options = (wb_physics_overlap_circle_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y), wb_wrapper_value(WB_F64, &radius),
        wb_wrapper_value(WB_U32, options->mask), wb_wrapper_value(WB_BOOL, options->sensors),
        wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Physics", "overlap_circle", args, 6) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[5].data;
    if (entities_count) *entities_count = args[5].count;
    return call.status;
}

typedef struct wb_physics_overlap_box_options {
    double angle; ///< In radians.
    const uint32_t *mask; ///< Finds only shapes with one of these bits in their category. NULL means 4294967295u.
    const bool *sensors; ///< Finds sensors too. NULL means 1.
} wb_physics_overlap_box_options;

/// The entities of the shapes that touch a box around x, y, in slot order.
static inline wb_status wb_physics_overlap_box(
    wb_app app, double x, double y, double width, double height, const wb_physics_overlap_box_options *options,
    const wb_entity **entities, uint64_t *entities_count) {
    wb_wrapper call = {app, WB_OK};
    wb_physics_overlap_box_options usual;
    if (!options) options = (wb_physics_overlap_box_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y), wb_wrapper_value(WB_F64, &width),
        wb_wrapper_value(WB_F64, &height), wb_wrapper_value(WB_F64, &options->angle),
        wb_wrapper_value(WB_U32, options->mask), wb_wrapper_value(WB_BOOL, options->sensors),
        wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Physics", "overlap_box", args, 8) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[7].data;
    if (entities_count) *entities_count = args[7].count;
    return call.status;
}

/// What a body or a shape touched in the last step, with itself as `a`.
static inline wb_status wb_physics_contacts(
    wb_app app, wb_entity entity, const wb_contact **contacts, uint64_t *contacts_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_result(wb_wrapper_type(&call, "wb.Contact", 64))};
    if (wb_wrapper_call(&call, "wb.Physics", "contacts", args, 2) < WB_OK) return call.status;
    if (contacts) *contacts = (const wb_contact *)args[1].data;
    if (contacts_count) *contacts_count = args[1].count;
    return call.status;
}

typedef struct wb_physics_move_and_slide_options {
    const double *max_slope; ///< The steepest ground, in radians against gravity. NULL means 0.8.
} wb_physics_move_and_slide_options;

/// Moves a character by x, y now, sliding along the solid shapes in its way.
static inline wb_status wb_physics_move_and_slide(
    wb_app app, wb_entity entity, double x, double y, const wb_physics_move_and_slide_options *options,
    wb_movement *movement) {
    wb_wrapper call = {app, WB_OK};
    wb_physics_move_and_slide_options usual;
    if (!options) options = (wb_physics_move_and_slide_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &x), wb_wrapper_value(WB_F64, &y),
        wb_wrapper_value(WB_F64, options->max_slope),
        wb_wrapper_value(wb_wrapper_type(&call, "wb.Movement", 32), movement)};
    return wb_wrapper_call(&call, "wb.Physics", "move_and_slide", args, 5);
}

#endif
// NOLINTEND
