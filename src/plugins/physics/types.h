// The components, events and resources of the plugin "Physics". Together they are the whole state of a simulation.
#ifndef WBI_PHYSICS_TYPES_H
#define WBI_PHYSICS_TYPES_H

#include <worldbit/worldbit.h>

typedef struct wbi_physics_settings {
    float gravity[2];
    float slop;
    uint32_t iterations;
    uint32_t substeps;
} wbi_physics_settings;

enum { WBI_DYNAMIC, WBI_KINEMATIC, WBI_STATIC, WBI_BODY_KINDS };

typedef struct wbi_body {
    int32_t kind;
    float mass, moment;
    float velocity[2], angular_velocity;
    float force[2], torque;
    float damping, angular_damping, gravity_scale;
    uint8_t fixed_rotation;
} wbi_body;

enum { WBI_BOX, WBI_CIRCLE, WBI_SEGMENT, WBI_POLYGON, WBI_SHAPE_KINDS };

typedef struct wbi_shape {
    int32_t kind;
    float size[2], radius, offset[2];
    wb_list points;
    float friction, elasticity, surface_velocity[2], one_way[2];
    uint32_t category, mask, group;
    uint8_t sensor;
} wbi_shape;

enum {
    WBI_PIVOT,
    WBI_PIN,
    WBI_SLIDE,
    WBI_GROOVE,
    WBI_SPRING,
    WBI_ROTARY_SPRING, // From here on they act on angles alone.
    WBI_ROTARY_LIMIT,
    WBI_RATCHET,
    WBI_GEAR,
    WBI_MOTOR,
    WBI_JOINT_KINDS
};

typedef struct wbi_joint {
    int32_t kind;
    wb_entity a, b;
    float anchor_a[2], anchor_b[2], groove_end[2];
    float length, angle, min, max, stiffness, damping, rate, ratio, pitch, max_force, break_force;
    uint8_t collide, broken;
    float force;
} wbi_joint;

// What a joint carries from one step to the next.
typedef struct wbi_joint_memory {
    wb_entity joint, a, b;
    double angles[2]; // Of the bodies, whole turns included.
    double tooth;     // Where a ratchet has caught.
    float forces[2];
    int32_t kind;
} wbi_joint_memory;

enum { WBI_BEGIN, WBI_END };

typedef struct wbi_contact {
    wb_entity a, b, body_a, body_b;
    int32_t phase;
    float point[2], normal[2], impulse;
    uint8_t sensor;
} wbi_contact;

// What a pair of touching shapes carries from one step to the next.
typedef struct wbi_contact_memory {
    wbi_contact contact;
    float normal_forces[2], tangent_forces[2];
    uint16_t features[2];
    uint8_t passing; // It goes through a one-way shape.
} wbi_contact_memory;

typedef struct wbi_physics_memory {
    wb_list contacts, joints;
} wbi_physics_memory;

typedef struct wbi_ray_hit {
    wb_entity entity, body;
    float point[2], normal[2], fraction;
} wbi_ray_hit;

typedef struct wbi_movement {
    float moved[2];
    uint8_t on_ground, on_wall, on_ceiling;
    wb_entity ground;
    float ground_normal[2];
} wbi_movement;

// Indexes into the ids that wbi_physics_register gives.
enum {
    WBI_BODY_KIND,
    WBI_SHAPE_KIND,
    WBI_JOINT_KIND,
    WBI_CONTACT_PHASE,
    WBI_BODY,
    WBI_SHAPE,
    WBI_JOINT,
    WBI_CONTACT,
    WBI_RAY_HIT,
    WBI_MOVEMENT,
    WBI_CONTACT_MEMORY,
    WBI_JOINT_MEMORY,
    WBI_PHYSICS_MEMORY,
    WBI_PHYSICS_EVENTS,
    WBI_PHYSICS,
    WBI_LOCAL_TRANSFORM, // The plugin "Transform" registers it.
    WBI_PHYSICS_TYPES
};

wb_status wbi_physics_register(wb_world world, wb_type *ids);

#endif
