// A playing SPARK effect. Each group's particles are a pool: equally long columns of 4-byte values, packed at the
// front.
#ifndef WBI_PARTICLES_SPARK_RUN_H
#define WBI_PARTICLES_SPARK_RUN_H

#include "plugins/particles/spark/kernels.h"

// Columns that every pool has. A particle is dead once its age reaches its life.
enum { WBI_SPARK_POSITION = 0, WBI_SPARK_VELOCITY = 3, WBI_SPARK_AGE = 6, WBI_SPARK_LIFE, WBI_SPARK_FIXED_COLUMNS };

// An emitter's own state.
typedef struct wbi_spark_tank {
    float fraction;
    int32_t left; // Negative is endless.
} wbi_spark_tank;

// Births that another group asked for.
typedef struct wbi_spark_order {
    wbi_pose place;
    int32_t emitter;
    uint32_t count;
} wbi_spark_order;

typedef struct wbi_spark_pool {
    const wbi_spark_group *group;
    const wbi_spark_modifier *modifiers;
    const wbi_spark_interpolator *interpolators[WBI_SPARK_PARAMETERS];
    const wbi_spark_kernels *kernels;
    uint32_t count, capacity, stride, column_count;
    float *columns;
    // Where the optional columns start; 0 if they are absent.
    uint32_t previous;                         // The position before this step.
    uint32_t parameters[WBI_SPARK_PARAMETERS]; // The value, then what its interpolator drew for the particle.
    uint32_t modifier_columns;                 // Each modifier's own, in turn.
    bool indivisible;                          // A modifier must see all particles at once.
    wbi_spark_order *orders;
    uint32_t order_count, ordered;
    uint32_t *grid; // A collider's.
} wbi_spark_pool;

typedef struct wbi_spark_state {
    wbi_spark_pool *pools;
    wbi_spark_tank *tanks; // By emitter.
} wbi_spark_state;

// Some particles of a pool, during a step.
typedef struct wbi_spark_span {
    wbi_effect_run *run;
    wbi_spark_pool *pool;
    uint32_t first, end;
    float seconds;
} wbi_spark_span;

WBI_INLINE float *wbi_spark_column(const wbi_spark_pool *pool, uint32_t column) {
    return pool->columns + (size_t)column * pool->stride;
}
WBI_INLINE uint32_t *wbi_spark_words(const wbi_spark_pool *pool, uint32_t column) {
    return (uint32_t *)(void *)wbi_spark_column(pool, column);
}
WBI_INLINE wbi_vec wbi_spark_get(const wbi_spark_pool *pool, uint32_t column, uint32_t index) {
    const float *x = wbi_spark_column(pool, column) + index;
    return (wbi_vec){x[0], x[pool->stride], x[2 * (size_t)pool->stride]};
}
WBI_INLINE void wbi_spark_set(const wbi_spark_pool *pool, uint32_t column, uint32_t index, wbi_vec value) {
    float *x = wbi_spark_column(pool, column) + index;
    x[0] = value.x;
    x[pool->stride] = value.y;
    x[2 * (size_t)pool->stride] = value.z;
}
WBI_INLINE float wbi_spark_parameter(const wbi_spark_pool *pool, int32_t parameter, uint32_t index) {
    if (pool->parameters[parameter]) return wbi_spark_column(pool, pool->parameters[parameter])[index];
    return parameter == WBI_SPARK_SCALE || parameter == WBI_SPARK_MASS ? 1.0f : 0.0f;
}
WBI_INLINE uint32_t wbi_spark_color(const wbi_spark_pool *pool, uint32_t index) {
    uint32_t column = pool->parameters[WBI_SPARK_COLOR];
    return column ? wbi_spark_words(pool, column)[index] : UINT32_MAX;
}
WBI_INLINE float wbi_spark_radius(const wbi_spark_pool *pool, uint32_t index) {
    return pool->group->physical_radius * wbi_spark_parameter(pool, WBI_SPARK_SCALE, index);
}
WBI_INLINE void wbi_spark_kill(const wbi_spark_pool *pool, uint32_t index) {
    wbi_spark_column(pool, WBI_SPARK_LIFE)[index] = 0;
}

// The backend's entry points.
void wbi_spark_start(wbi_effect_run *run, wbi_carver *carver);
void wbi_spark_step(wbi_effect_run *run, float seconds);
void wbi_spark_shift(wbi_effect_run *run, wbi_vec by);
void wbi_spark_list(const wbi_effect_run *run, wbi_points points);
void wbi_spark_draw(const wbi_effect_run *run, int32_t part, struct wbi_mesh *mesh);

// Zones. `radius` is the particle's.
wbi_vec wbi_spark_any_direction(uint64_t *stream);
wbi_vec wbi_spark_zone_sample(const wbi_spark_zone *zone, bool full, float radius, uint64_t *stream);
wbi_vec wbi_spark_zone_normal(const wbi_spark_zone *zone, wbi_vec point, uint64_t *stream);

// A test of crossing that passes sets `normal`, to point to the side that the particle came from.
bool wbi_spark_zone_test(const wbi_spark_zone *zone, int32_t test, wbi_vec from, wbi_vec to, float radius,
                         wbi_vec *normal);

// Emitters.
wbi_spark_tank wbi_spark_fill(const wbi_spark_emitter *emitter, uint64_t *stream);
uint32_t wbi_spark_drain(const wbi_spark_emitter *emitter, wbi_spark_tank *tank, float seconds);
void wbi_spark_order_births(wbi_effect_run *run, int32_t target, wbi_spark_order order);
void wbi_spark_act(wbi_effect_run *run, wbi_slice actions, wbi_vec at);

// Adds as many of the particles as there is room for.
void wbi_spark_give_birth(wbi_effect_run *run, wbi_spark_pool *pool, const wbi_spark_order *order);

// Interpolators. The width is how many columns one needs besides its value's.
uint32_t wbi_spark_interpolator_width(const wbi_spark_interpolator *interpolator);
void wbi_spark_interpolate_newborn(wbi_effect_run *run, wbi_spark_pool *pool, uint32_t index);
void wbi_spark_interpolate(const wbi_spark_span *span);

// Modifiers.
uint32_t wbi_spark_modifier_width(const wbi_spark_modifier *modifier);
void wbi_spark_modify_newborn(wbi_effect_run *run, wbi_spark_pool *pool, uint32_t index);
void wbi_spark_modify(const wbi_spark_span *span);
uint64_t wbi_spark_grid_words(uint32_t capacity);
void wbi_spark_collide(const wbi_spark_span *span, float elasticity);

#endif
