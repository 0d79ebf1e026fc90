// The tables of a baked Effekseer effect. Time is in frames of 1/60 s, and angles are in radians.
#ifndef WBI_PARTICLES_EFFEKSEER_MODEL_H
#define WBI_PARTICLES_EFFEKSEER_MODEL_H

#include "plugins/particles/effect.h"

enum {
    WBI_EFK_NODES = WBI_BACKEND_TABLES,
    WBI_EFK_VALUES,
    WBI_EFK_CURVES,
    WBI_EFK_SAMPLES,
    WBI_EFK_FORCES,
    WBI_EFK_MODELS,
    WBI_EFK_VERTICES,
    WBI_EFK_CORNERS
};

enum {
    WBI_EFK_MAX_NODES = 1024,
    WBI_EFK_MAX_INSTANCES = 20000,
    WBI_EFK_MAX_FORCES = 4,
    WBI_EFK_MAX_SEGMENTS = 1024,
    WBI_EFK_MAX_SHEET = 4096,
    WBI_EFK_MAX_EASE = 62
};

// What a value's three terms are. Each instance draws its own terms, once, from their ranges.
enum {
    WBI_EFK_CONSTANT, // The value.
    WBI_EFK_PVA,      // Start, velocity and acceleration.
    WBI_EFK_EASING,   // Start, end and, if it has one, middle.
    WBI_EFK_CURVE     // What is added to the curves.
};

// Up to four numbers that change over an instance's life. Colours run from 0 to 255.
typedef struct wbi_efk_value {
    int32_t kind, channels;
    float low[3][4], high[3][4];
    int32_t draws[4]; // Channels with the same number here draw alike.
    int32_t hsv[2];   // The first or second term is a colour in HSV.
    int32_t ease[4];  // As Effekseer numbers them; 0 is the cubic with these slopes at its ends.
    float slopes[2];
    int32_t has_middle;
    int32_t curves[4];
    int32_t percent; // Curves run over the percentage of life, and not over frames.
} wbi_efk_value;

enum { WBI_EFK_HOLD, WBI_EFK_LOOP, WBI_EFK_REVERSE };

// Samples `step` apart from `start`, and a last one at `start + length`.
typedef struct wbi_efk_curve {
    float start, length, step;
    int32_t before, after;
    wbi_slice samples;
} wbi_efk_curve;

typedef struct wbi_efk_sample {
    float value;
} wbi_efk_sample;

typedef struct wbi_efk_force {
    int32_t attracts; // Else it is gravity.
    wbi_vec gravity;
    float power, control, range[2];
} wbi_efk_force;

typedef struct wbi_efk_model {
    wbi_slice vertices, corners;
    float reach;
} wbi_efk_model;

typedef struct wbi_efk_vertex {
    wbi_vec position;
    float uv[2];
    int32_t color; // 0xRRGGBBAA.
} wbi_efk_vertex;

// Three make a triangle.
typedef struct wbi_efk_corner {
    int32_t vertex; // Within its model.
} wbi_efk_corner;

enum { WBI_EFK_NEVER, WBI_EFK_AT_BIRTH, WBI_EFK_ALWAYS, WBI_EFK_FROM_ROOT };
enum { WBI_EFK_AT_POINT, WBI_EFK_ON_SPHERE, WBI_EFK_ON_CIRCLE = 3, WBI_EFK_ON_LINE };
enum { WBI_EFK_ANY_ORDER, WBI_EFK_ASCENDING, WBI_EFK_DESCENDING };
enum { WBI_EFK_NOTHING, WBI_EFK_SPRITE = 2, WBI_EFK_RIBBON, WBI_EFK_RING, WBI_EFK_MODEL, WBI_EFK_TRACK };
enum { WBI_EFK_BILLBOARD, WBI_EFK_UPRIGHT, WBI_EFK_FIXED, WBI_EFK_ROLLING, WBI_EFK_DIRECTED };
enum { WBI_EFK_NO_FADE, WBI_EFK_FADE_IN_LIFE, WBI_EFK_FADE_AFTER_REMOVAL };
enum { WBI_EFK_OUTER, WBI_EFK_INNER, WBI_EFK_CENTER_RATIO, WBI_EFK_ARC_START, WBI_EFK_ARC_END, WBI_EFK_RING_VALUES };

// A parent comes before its children. Members that name a value hold its row, or WBI_NO_ROW for the default.
typedef struct wbi_efk_node {
    int32_t parent, max_count;
    float life[2], interval[2], delay[2];
    int32_t inherits[3]; // Location, rotation and scale.
    int32_t dies_of_age, dies_with_parent, dies_with_children;
    int32_t location, rotation, rotation_axis, scale;
    // Point: location. Sphere: radius, turn about X, about Y. Circle: radius, first angle, last angle, noise.
    // Line: start, end, noise.
    int32_t birthplace, birth_values[4];
    int32_t division, order, circle_axis, birth_turns;
    wbi_slice forces;

    int32_t shape, drawn, billboard, newest_first;
    // The first is the whole shape's or its centre's. Ring: then outer, inner. Track: then left, right, and all three
    // again for the middle of the track.
    int32_t colors[6], inherits_color;
    float outline[8]; // Sprite: x and y of each corner. Ribbon: both edges. Track: first, middle and last width.
    int32_t tints[4]; // Of those corners or edges, as 0xRRGGBBAA.
    int32_t ring[WBI_EFK_RING_VALUES], segments;
    float arc_fades[2];
    int32_t model;
    int32_t fade_out_kind;
    float fade_in[3], fade_out[3]; // Frames, and the easing's two slopes.
    int32_t uv_start, uv_size;
    int32_t sheet[2], sheet_edge; // A flipbook's columns and rows.
    float cell_frames, first_cell[2], flip_chance;
    int32_t strip_time; // A strip's texture runs on its parent's age, and not on its first instance's.
} wbi_efk_node;

#define wbi_efk_row(effect, name, TABLE, row) (wbi_document_rows(effect, wbi_efk_##name, WBI_EFK_##TABLE) + (row))

void wbi_efk_compile(struct wbi_source *source);

#endif
