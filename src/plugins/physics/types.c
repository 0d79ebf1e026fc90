// The descriptors of the types in types.h.
#include "plugins/physics/types.h"

#include "plugins/service.h"

#include <float.h>

// clang-format off
#define FIELD(Struct, member, scalar, text) {WB_FIELD_AT(Struct, member), .type = (scalar), .doc = (text)}
#define NUMBER(Struct, member, text) FIELD(Struct, member, WB_F32, text)
#define VECTOR(Struct, member, text) {WB_FIELD_AT(Struct, member), .type = WB_F32, .count = 2, .doc = (text)}
#define NAMED(Struct, member, Type) {WB_FIELD_AT(Struct, member), .type_name = "wb." #Type}
#define CASE(name, value, text) {sizeof(wb_enumerator_desc), (name), (value), (text)}
#define ENUM(Name, array, text) \
    {WBI_TYPE(Name, ENUM, 0), .enumerators = (array), .enumerator_count = WB_COUNT(array), .doc = (text)}
// clang-format on

static const wb_enumerator_desc body_kinds[] = {
    CASE("dynamic", WBI_DYNAMIC, "Moved by gravity, forces, contacts and joints."),
    CASE("kinematic", WBI_KINEMATIC, "Moved by its velocity alone. It pushes dynamic bodies."),
    CASE("static", WBI_STATIC, "Never moved by the simulation."),
};

static const wb_enumerator_desc shape_kinds[] = {
    CASE("box", WBI_BOX, "A rectangle of `size`, with corners rounded by `radius`."),
    CASE("circle", WBI_CIRCLE, "A disc of `radius`."),
    CASE("segment", WBI_SEGMENT, "The line between two `points`, thickened by `radius` into a capsule."),
    CASE("polygon", WBI_POLYGON, "A convex polygon of 3 to 64 `points`, grown by `radius`."),
};

static const wb_enumerator_desc joint_kinds[] = {
    CASE("pivot", WBI_PIVOT, "A hinge: keeps the anchors together."),
    CASE("pin", WBI_PIN, "A rod: keeps the anchors `length` apart."),
    CASE("slide", WBI_SLIDE, "A rope: keeps the anchors between `min` and `max` apart."),
    CASE("groove", WBI_GROOVE, "Keeps `anchor_a` on the line from `anchor_b` to `groove_end`."),
    CASE("spring", WBI_SPRING, "Pulls the anchors to `length` apart, with `stiffness` and `damping`."),
    CASE("rotary_spring", WBI_ROTARY_SPRING, "Turns `a` to `angle` from `b`, with `stiffness` and `damping`."),
    CASE("rotary_limit", WBI_ROTARY_LIMIT, "Keeps the angle of `a` from `b` between `min` and `max`."),
    CASE("ratchet", WBI_RATCHET, "Lets `a` turn one way from `b`, with a tooth every `pitch` from `angle`."),
    CASE("gear", WBI_GEAR, "Keeps the angle of `a` at `ratio` times that of `b`, plus `angle`."),
    CASE("motor", WBI_MOTOR, "Turns `a` at `rate` from `b`."),
};

static const wb_enumerator_desc contact_phases[] = {
    CASE("begin", WBI_BEGIN, "The shapes have come to touch."),
    CASE("end", WBI_END, "They have parted, or one has left the simulation."),
};

static const wb_field_desc settings_fields[] = {
    VECTOR(wbi_physics_settings, gravity, "In units per second squared."),
    NUMBER(wbi_physics_settings, slop, "How far resting shapes may overlap, which keeps their contact steady."),
    FIELD(wbi_physics_settings, iterations, WB_U32, "Solver passes in a step, 1 to 1000. More make stacks stiffer."),
    FIELD(wbi_physics_settings, substeps, WB_U32, "Steps in one fixed step, 1 to 64. More catch faster bodies."),
};

static const wb_field_desc body_fields[] = {
    NAMED(wbi_body, kind, BodyKind),
    NUMBER(wbi_body, mass, "Spread evenly over its solid shapes."),
    NUMBER(wbi_body, moment, "Of inertia. 0 takes it from the mass and the shapes."),
    VECTOR(wbi_body, velocity, "Of its centre of mass, in the world."),
    NUMBER(wbi_body, angular_velocity, "In radians per second, from x towards y."),
    VECTOR(wbi_body, force, "Acts during the next fixed step, which clears it."),
    NUMBER(wbi_body, torque, "Acts during the next fixed step, which clears it."),
    NUMBER(wbi_body, damping, "The rate per second at which it loses velocity."),
    NUMBER(wbi_body, angular_damping, "The rate per second at which it loses angular velocity."),
    NUMBER(wbi_body, gravity_scale, "Multiplies gravity."),
    FIELD(wbi_body, fixed_rotation, WB_BOOL, "It never turns."),
};

static const wb_field_desc shape_fields[] = {
    NAMED(wbi_shape, kind, ShapeKind),
    VECTOR(wbi_shape, size, "A box's width and height."),
    NUMBER(wbi_shape, radius, "A circle's radius, or the rounding of another kind."),
    VECTOR(wbi_shape, offset, "Moves it away from its entity's origin."),
    {WB_FIELD_AT(wbi_shape, points), .type = WB_F32, .flags = WB_FIELD_LIST,
     .doc = "x, y, x, y and so on: a segment's ends, or a polygon's corners in either direction."},
    NUMBER(wbi_shape, friction, "A contact has the geometric mean of its shapes'."),
    NUMBER(wbi_shape, elasticity, "0 does not bounce, and 1 loses no speed. A contact has the greater of its shapes'."),
    VECTOR(wbi_shape, surface_velocity, "Makes it a conveyor belt. It turns with the shape."),
    VECTOR(wbi_shape, one_way, "If not zero, only the side that faces this way is solid. It turns with the shape."),
    FIELD(wbi_shape, category, WB_U32, "The bits that it is."),
    FIELD(wbi_shape, mask, WB_U32, "Two shapes touch only if the mask of each has a bit of the other's category."),
    FIELD(wbi_shape, group, WB_U32, "Shapes of one group other than 0 never touch."),
    FIELD(wbi_shape, sensor, WB_BOOL, "It reports contacts, and stops nothing."),
};

static const wb_field_desc joint_fields[] = {
    NAMED(wbi_joint, kind, JointKind),
    FIELD(wbi_joint, a, WB_ENTITY, "A body. None means the joint's own entity."),
    FIELD(wbi_joint, b, WB_ENTITY, "Another body. None means the world."),
    VECTOR(wbi_joint, anchor_a, "A point relative to `a`."),
    VECTOR(wbi_joint, anchor_b, "A point relative to `b`."),
    VECTOR(wbi_joint, groove_end, "A point relative to `b`."),
    NUMBER(wbi_joint, length, "A spring's at rest, or a pin's. A pin of length 0 takes the anchors' distance."),
    NUMBER(wbi_joint, angle, "In radians."),
    NUMBER(wbi_joint, min, "The least distance or angle."),
    NUMBER(wbi_joint, max, "The greatest distance or angle."),
    NUMBER(wbi_joint, stiffness, "Force per unit of distance, or torque per radian."),
    NUMBER(wbi_joint, damping, "Force or torque per unit of speed."),
    NUMBER(wbi_joint, rate, "In radians per second."),
    NUMBER(wbi_joint, ratio, "Turns of `a` per turn of `b`."),
    NUMBER(wbi_joint, pitch, "Radians between teeth. Its sign is the free direction."),
    NUMBER(wbi_joint, max_force, "The most force or torque that it uses. Springs have no limit."),
    NUMBER(wbi_joint, break_force, "It breaks when `force` exceeds this."),
    FIELD(wbi_joint, collide, WB_BOOL, "The two bodies still touch each other."),
    FIELD(wbi_joint, broken, WB_BOOL, "It does nothing. Set by `break_force`, and by the death of a body."),
    NUMBER(wbi_joint, force, "The force or torque that it used in the last step."),
};

static const wb_field_desc contact_fields[] = {
    FIELD(wbi_contact, a, WB_ENTITY, "The entity of one shape."),
    FIELD(wbi_contact, b, WB_ENTITY, "The entity of the other."),
    FIELD(wbi_contact, body_a, WB_ENTITY, "The body of `a`, or `a` itself if it has none."),
    FIELD(wbi_contact, body_b, WB_ENTITY, "The body of `b`, or `b` itself if it has none."),
    NAMED(wbi_contact, phase, ContactPhase),
    VECTOR(wbi_contact, point, "The middle of where they touch, or last touched."),
    VECTOR(wbi_contact, normal, "The unit vector from `a` towards `b`."),
    NUMBER(wbi_contact, impulse, "What pushed them apart in the step. 0 at the end."),
    FIELD(wbi_contact, sensor, WB_BOOL, "One of the shapes is a sensor."),
};

static const wb_field_desc ray_hit_fields[] = {
    FIELD(wbi_ray_hit, entity, WB_ENTITY, "The entity of the shape, or none for a miss."),
    FIELD(wbi_ray_hit, body, WB_ENTITY, "Its body, or the same entity if it has none."),
    VECTOR(wbi_ray_hit, point, "On the shape's surface. For a miss, the ray's end."),
    VECTOR(wbi_ray_hit, normal, "The unit vector out of the surface."),
    NUMBER(wbi_ray_hit, fraction, "How far along the ray, from 0 to 1."),
};

static const wb_field_desc movement_fields[] = {
    VECTOR(wbi_movement, moved, "How far it went."),
    FIELD(wbi_movement, on_ground, WB_BOOL, "It ended on something that it can stand on."),
    FIELD(wbi_movement, on_wall, WB_BOOL, "It met something too steep to stand on."),
    FIELD(wbi_movement, on_ceiling, WB_BOOL, "It met something overhead."),
    FIELD(wbi_movement, ground, WB_ENTITY, "The shape that it stands on, if any."),
    VECTOR(wbi_movement, ground_normal, "The unit vector out of that shape."),
};

static const wb_field_desc contact_memory_fields[] = {
    NAMED(wbi_contact_memory, contact, Contact),
    WB_ARRAY_FIELD(wbi_contact_memory, normal_forces, WB_F32),
    WB_ARRAY_FIELD(wbi_contact_memory, tangent_forces, WB_F32),
    WB_ARRAY_FIELD(wbi_contact_memory, features, WB_U16),
    WB_FIELD(wbi_contact_memory, passing, WB_BOOL),
};

static const wb_field_desc joint_memory_fields[] = {
    WB_FIELD(wbi_joint_memory, joint, WB_ENTITY), WB_FIELD(wbi_joint_memory, a, WB_ENTITY),
    WB_FIELD(wbi_joint_memory, b, WB_ENTITY),     WB_ARRAY_FIELD(wbi_joint_memory, angles, WB_F64),
    WB_FIELD(wbi_joint_memory, tooth, WB_F64),    WB_ARRAY_FIELD(wbi_joint_memory, forces, WB_F32),
    NAMED(wbi_joint_memory, kind, JointKind),
};

static const wb_field_desc memory_fields[] = {
    {WB_FIELD_AT(wbi_physics_memory, contacts), .type_name = "wb.ContactMemory", .flags = WB_FIELD_LIST},
    {WB_FIELD_AT(wbi_physics_memory, joints), .type_name = "wb.JointMemory", .flags = WB_FIELD_LIST},
};

static const wb_field_desc events_fields[] = {
    {sizeof(wb_field_desc), "contacts", .type_name = "wb.Contact", .flags = WB_FIELD_LIST, .doc = "Oldest first."},
};

static const wbi_physics_settings default_settings = {{0, -9.81F}, .slop = 0.01F, .iterations = 10, .substeps = 1};
static const wbi_body default_body = {.mass = 1, .gravity_scale = 1};
static const wbi_shape default_shape = {.size = {1, 1}, .friction = 0.6F, .category = 1, .mask = UINT32_MAX};
static const wbi_joint default_joint = {.ratio = 1, .max_force = FLT_MAX, .break_force = FLT_MAX};

static const wb_type_desc types[WBI_LOCAL_TRANSFORM] = {
    [WBI_BODY_KIND] = ENUM(BodyKind, body_kinds, "What moves a body."),
    [WBI_SHAPE_KIND] = ENUM(ShapeKind, shape_kinds, "The outline of a shape."),
    [WBI_JOINT_KIND] = ENUM(JointKind, joint_kinds, "What a joint does, and which of its fields count."),
    [WBI_CONTACT_PHASE] = ENUM(ContactPhase, contact_phases, "What happened to a contact."),
    [WBI_BODY] = {WBI_DATA(Body, COMPONENT, WB_TYPE_TRACKED, wbi_body, body_fields), .default_value = &default_body,
                  .doc = "A rigid body, which moves its entity's LocalTransform."},
    [WBI_SHAPE] = {WBI_DATA(Shape, COMPONENT, WB_TYPE_TRACKED, wbi_shape, shape_fields),
                   .default_value = &default_shape,
                   .doc = "A shape of the Body on its entity or its nearest ancestor. Without one it is static."},
    [WBI_JOINT] = {WBI_DATA(Joint, COMPONENT, WB_TYPE_TRACKED, wbi_joint, joint_fields),
                   .default_value = &default_joint, .doc = "Ties a body to another, or to the world."},
    [WBI_CONTACT] = {WBI_DATA(Contact, EVENT, 0, wbi_contact, contact_fields), .doc = "Two shapes that touch."},
    [WBI_RAY_HIT] = {WBI_DATA(RayHit, STRUCT, 0, wbi_ray_hit, ray_hit_fields), .doc = "Where a ray meets a shape."},
    [WBI_MOVEMENT] = {WBI_DATA(Movement, STRUCT, 0, wbi_movement, movement_fields), .doc = "What a character met."},
    [WBI_CONTACT_MEMORY] = {WBI_DATA(ContactMemory, STRUCT, 0, wbi_contact_memory, contact_memory_fields)},
    [WBI_JOINT_MEMORY] = {WBI_DATA(JointMemory, STRUCT, 0, wbi_joint_memory, joint_memory_fields)},
    [WBI_PHYSICS_MEMORY] = {WBI_DATA(PhysicsMemory, RESOURCE, WB_TYPE_WORLD_SCOPE, wbi_physics_memory, memory_fields)},
    [WBI_PHYSICS_EVENTS] = {WBI_DATA(PhysicsEvents, RESOURCE, WB_TYPE_WORLD_SCOPE | WB_TYPE_TRANSIENT, wb_list,
                                     events_fields),
                            .doc = "The contacts that began or ended in this frame."},
    [WBI_PHYSICS] = {WBI_DATA(Physics, RESOURCE, WB_TYPE_WORLD_SCOPE, wbi_physics_settings, settings_fields),
                     .default_value = &default_settings, .doc = "The settings of a world's simulation."},
};

wb_status wbi_physics_register(wb_world world, wb_type *ids) {
    ids[WBI_LOCAL_TRANSFORM] = wb_type_find(world, "wb.LocalTransform");
    if (!ids[WBI_LOCAL_TRANSFORM]) return wb_last_status();
    return wb_register_all(world, types, WB_COUNT(types), ids);
}
