// The tables of a baked SPARK effect. Objects' own transforms are already folded into their numbers.
#ifndef WBI_PARTICLES_SPARK_MODEL_H
#define WBI_PARTICLES_SPARK_MODEL_H

#include "plugins/particles/effect.h"

enum {
    WBI_SPARK_GROUPS = WBI_BACKEND_TABLES,
    WBI_SPARK_INTERPOLATORS,
    WBI_SPARK_KEYS,
    WBI_SPARK_ZONES,
    WBI_SPARK_EMITTERS,
    WBI_SPARK_FEEDS,
    WBI_SPARK_MODIFIERS,
    WBI_SPARK_ACTIONS
};

enum {
    WBI_SPARK_MAX_GROUPS = 256,
    WBI_SPARK_MAX_LIST = 256, // Emitters, modifiers or actions of a group; keys of a graph.
    WBI_SPARK_MAX_COLLIDING = 20000,
    WBI_SPARK_MAX_TANK = 1000000000,
    WBI_SPARK_MAX_ATLAS = 4096
};

// What interpolators drive, in the order in which they run.
enum {
    WBI_SPARK_COLOR,
    WBI_SPARK_SCALE,
    WBI_SPARK_MASS,
    WBI_SPARK_ANGLE,
    WBI_SPARK_TEXTURE_INDEX,
    WBI_SPARK_ROTATION_SPEED,
    WBI_SPARK_PARAMETERS
};

enum { WBI_SPARK_LOOK_CAMERA_PLANE, WBI_SPARK_LOOK_CAMERA_POINT, WBI_SPARK_LOOK_AXIS, WBI_SPARK_LOOK_POINT };
enum { WBI_SPARK_UP_CAMERA, WBI_SPARK_UP_DIRECTION, WBI_SPARK_UP_AXIS, WBI_SPARK_UP_POINT };

typedef struct wbi_spark_group {
    int32_t capacity, immortal, still;
    float life[2];
    float physical_radius;
    int32_t interpolators[WBI_SPARK_PARAMETERS];
    wbi_slice feeds, modifiers, birth_actions, death_actions;
    float quad[2]; // Half the width and height at scale 1; 0 if it is not drawn.
    int32_t atlas[2];
    int32_t look, up, lock_up;
    wbi_vec look_vector, up_vector;
} wbi_spark_group;

// An initializer has one key and a blend two, for birth and death; a particle draws its own value from each key's
// range. In a graph it draws one ratio for all keys.
enum { WBI_SPARK_INITIALIZER, WBI_SPARK_BLEND, WBI_SPARK_GRAPH };
enum { WBI_SPARK_OVER_LIFE, WBI_SPARK_OVER_AGE, WBI_SPARK_OVER_PARAMETER, WBI_SPARK_OVER_SPEED };

typedef struct wbi_spark_interpolator {
    int32_t kind;
    wbi_slice keys;
    int32_t ranged; // Some key's two values differ.
    int32_t over, parameter, loop;
    float offset_variation, scale_variation;
} wbi_spark_interpolator;

typedef struct wbi_spark_key {
    float at;
    float value[2];
    int32_t color[2]; // 0xRRGGBBAA.
} wbi_spark_key;

enum { WBI_SPARK_POINT, WBI_SPARK_SPHERE, WBI_SPARK_PLANE, WBI_SPARK_BOX, WBI_SPARK_RING, WBI_SPARK_CYLINDER };

typedef struct wbi_spark_zone {
    int32_t kind;
    wbi_pose pose; // Its Y axis is a plane's or ring's normal, and a cylinder's axis.
    float size[3]; // Sphere: radius. Box: half sizes. Ring: both radii. Cylinder: radius, half height.
} wbi_spark_zone;

enum { WBI_SPARK_STATIC, WBI_SPARK_RANDOM, WBI_SPARK_STRAIGHT, WBI_SPARK_SPHERIC, WBI_SPARK_NORMAL };

typedef struct wbi_spark_emitter {
    int32_t kind, zone, normal_zone, full;
    int32_t tank[2]; // -1 is endless.
    float flow, force[2];
    wbi_vec direction;
    float cosines[2];
} wbi_spark_emitter;

// A group's use of an emitter. Groups that share an emitter share its tank.
typedef struct wbi_spark_feed {
    int32_t emitter;
} wbi_spark_feed;

enum {
    WBI_SPARK_ROTATOR,
    WBI_SPARK_VORTEX,
    WBI_SPARK_GRAVITY,
    WBI_SPARK_POINT_MASS,
    WBI_SPARK_LINEAR_FORCE,
    WBI_SPARK_RANDOM_FORCE,
    WBI_SPARK_OBSTACLE,
    WBI_SPARK_DESTROYER,
    WBI_SPARK_COLLIDER,
    WBI_SPARK_FRICTION,
    WBI_SPARK_ATTACHER
};

enum { WBI_SPARK_INSIDE, WBI_SPARK_OUTSIDE, WBI_SPARK_INTERSECT, WBI_SPARK_ENTER, WBI_SPARK_LEAVE, WBI_SPARK_ALWAYS };

typedef struct wbi_spark_modifier {
    int32_t kind;
    int32_t local; // It moves with the system.
    int32_t zone, test;
    wbi_vec position, vector, vector_max;
    float amount;     // Rotation speed, mass, coefficient, bouncing ratio, elasticity or friction.
    float second;     // A vortex's attraction speed, a point mass's offset, an obstacle's friction.
    float eye_radius; // Vortex, with the next line.
    int32_t angular, linear, kills;
    int32_t relative, squared, parameter, power; // Linear force.
    float period[2];                             // Random force.
    int32_t emitter, target, oriented, rotated;  // Attacher.
} wbi_spark_modifier;

typedef struct wbi_spark_action {
    int32_t count[2];
    int32_t emitter, target;
} wbi_spark_action;

#define wbi_spark_row(effect, name, TABLE, row) (wbi_document_rows(effect, wbi_spark_##name, WBI_SPARK_##TABLE) + (row))

void wbi_spark_compile(struct wbi_source *source);

#endif
