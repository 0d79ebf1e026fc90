// SPARK's modifiers, but for the collider.
#include "plugins/particles/spark/run.h"

// A modifier at work: its zone and vectors placed with the system, and where its own columns start.
typedef struct placed {
    const wbi_spark_modifier *modifier;
    const wbi_pose *pose;
    wbi_spark_zone zone;
    uint32_t column;
} placed;

// A random force keeps each particle's force and the time left of it. An attacher keeps its tank.
uint32_t wbi_spark_modifier_width(const wbi_spark_modifier *modifier) {
    return modifier->kind == WBI_SPARK_RANDOM_FORCE ? 4 : modifier->kind == WBI_SPARK_ATTACHER ? 2 : 0;
}

static void place(const wbi_effect_run *run, const wbi_spark_modifier *modifier, placed *self) {
    self->modifier = modifier;
    self->pose = modifier->local ? &run->placement : &run->world;
}

static void place_zone(const wbi_effect_run *run, placed *self) {
    self->zone = *wbi_spark_row(run->effect, zone, ZONES, self->modifier->zone);
    wbi_pose pose = wbi_pose_chain(self->pose, &self->zone.pose);
    self->zone.pose = wbi_pose_unscaled(&pose);
}

WBI_INLINE bool in_zone(const placed *self, const wbi_spark_pool *pool, uint32_t index, wbi_vec *normal) {
    return wbi_spark_zone_test(&self->zone, self->modifier->test, wbi_spark_get(pool, pool->previous, index),
                               wbi_spark_get(pool, WBI_SPARK_POSITION, index), wbi_spark_radius(pool, index), normal);
}

WBI_INLINE void push(const wbi_spark_pool *pool, uint32_t index, wbi_vec direction, float amount) {
    wbi_vec velocity = wbi_spark_get(pool, WBI_SPARK_VELOCITY, index);
    wbi_spark_set(pool, WBI_SPARK_VELOCITY, index, wbi_along(velocity, direction, amount));
}

static void rotate(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_pool *pool = span->pool;
    uint32_t angle = pool->parameters[WBI_SPARK_ANGLE], speed = pool->parameters[WBI_SPARK_ROTATION_SPEED];
    (void)self;
    if (!angle || !speed) return;
    pool->kernels->accumulate(wbi_spark_column(pool, angle) + span->first, wbi_spark_column(pool, speed) + span->first,
                              span->seconds, span->end - span->first);
}

// As in SPARK, a particle in the eye ends the pass for those after it.
static void swirl(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_modifier *vortex = self->modifier;
    wbi_vec centre = wbi_pose_point(self->pose, vortex->position);
    wbi_vec axis = wbi_unit(wbi_pose_direction(self->pose, vortex->vector), (wbi_vec){0, 1, 0});
    for (uint32_t i = span->first; i < span->end; i++) {
        wbi_vec at = wbi_spark_get(span->pool, WBI_SPARK_POSITION, i);
        wbi_vec foot = wbi_along(centre, axis, wbi_dot(axis, wbi_minus(at, centre))), arm = wbi_minus(at, foot);
        float distance = wbi_length(arm);
        float wanted = distance - vortex->second * span->seconds * (vortex->linear ? distance : 1);
        if (vortex->kills && WBI_MIN(distance, wanted) <= vortex->eye_radius) wbi_spark_kill(span->pool, i);
        if (distance <= vortex->eye_radius) return;
        float angle = vortex->amount * span->seconds / (vortex->angular ? 1 : distance);
        wbi_phasor turn = wbi_phasor_of(angle);
        arm = wbi_along(wbi_times(arm, turn.cosine), wbi_cross(axis, arm), turn.sine);
        at = wbi_along(foot, arm, WBI_MAX(wanted, vortex->eye_radius) / distance);
        wbi_spark_set(span->pool, WBI_SPARK_POSITION, i, at);
    }
}

static void fall(const wbi_spark_span *span, const placed *self) {
    float gain[3];
    wbi_vec_store(gain, wbi_times(wbi_pose_direction(self->pose, self->modifier->vector), span->seconds));
    for (uint32_t axis = 0; axis < 3; axis++) {
        float *velocity = wbi_spark_column(span->pool, WBI_SPARK_VELOCITY + axis) + span->first;
        if (gain[axis] != 0) span->pool->kernels->add(velocity, gain[axis], span->end - span->first);
    }
}

static void attract(const wbi_spark_span *span, const placed *self) {
    wbi_vec centre = wbi_pose_point(self->pose, self->modifier->position);
    float pull = self->modifier->amount * span->seconds, softening = self->modifier->second * self->modifier->second;
    for (uint32_t i = span->first; i < span->end; i++) {
        wbi_vec toward = wbi_minus(centre, wbi_spark_get(span->pool, WBI_SPARK_POSITION, i));
        push(span->pool, i, toward, pull / (wbi_dot(toward, toward) + softening));
    }
}

// What a linear force is multiplied by: a power of one parameter, over the mass.
static float response(const wbi_spark_modifier *force, const wbi_spark_pool *pool, uint32_t index) {
    if (force->parameter == WBI_SPARK_MASS && force->power == 1) return 1;
    float base = pool->parameters[force->parameter] ? wbi_spark_parameter(pool, force->parameter, index) : 1;
    if (force->parameter == WBI_SPARK_SCALE) base *= pool->group->physical_radius;
    float factor = 1;
    for (int32_t i = 0; i < force->power; i++) factor *= base;
    return factor / wbi_spark_parameter(pool, WBI_SPARK_MASS, index);
}

static void blow(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_modifier *force = self->modifier;
    wbi_vec value = wbi_pose_direction(self->pose, force->vector), unused;
    for (uint32_t i = span->first; i < span->end; i++) {
        if (!in_zone(self, span->pool, i, &unused)) continue;
        float amount = force->amount * span->seconds * response(force, span->pool, i);
        wbi_vec gap = force->relative ? wbi_minus(value, wbi_spark_get(span->pool, WBI_SPARK_VELOCITY, i)) : value;
        if (force->squared) {
            amount = fminf(amount, 1 / fmaxf(fabsf(gap.x), fmaxf(fabsf(gap.y), fabsf(gap.z))));
            gap = (wbi_vec){gap.x * gap.x, gap.y * gap.y, gap.z * gap.z};
        } else if (force->relative) {
            amount = fminf(amount, 1);
        }
        push(span->pool, i, gap, amount);
    }
}

static void pick_force(wbi_effect_run *run, const wbi_spark_pool *pool, const placed *self, uint32_t index) {
    const wbi_spark_modifier *force = self->modifier;
    wbi_vec value;
    value.x = wbi_chance_between(&run->stream, force->vector.x, force->vector_max.x);
    value.y = wbi_chance_between(&run->stream, force->vector.y, force->vector_max.y);
    value.z = wbi_chance_between(&run->stream, force->vector.z, force->vector_max.z);
    wbi_spark_set(pool, self->column, index, wbi_pose_direction(self->pose, value));
    wbi_spark_column(pool, self->column + 3)[index] =
        wbi_chance_between(&run->stream, force->period[0], force->period[1]);
}

static void jostle(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_pool *pool = span->pool;
    float *left = wbi_spark_column(pool, self->column + 3);
    for (uint32_t i = span->first; i < span->end; i++) {
        if (left[i] <= 0) {
            pick_force(span->run, pool, self, i);
        } else {
            left[i] -= span->seconds;
        }
        push(pool, i, wbi_spark_get(pool, self->column, i),
             span->seconds / wbi_spark_parameter(pool, WBI_SPARK_MASS, i));
    }
}

static void bounce(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_pool *pool = span->pool;
    for (uint32_t i = span->first; i < span->end; i++) {
        wbi_vec normal = {0, 0, 0};
        if (!in_zone(self, pool, i, &normal)) continue;
        wbi_spark_set(pool, WBI_SPARK_POSITION, i, wbi_spark_get(pool, pool->previous, i));
        wbi_vec velocity = wbi_spark_get(pool, WBI_SPARK_VELOCITY, i);
        // SPARK's thousandth lifts a resting particle off the surface.
        float outward = wbi_dot(velocity, normal), taken = outward - 0.001f;
        wbi_vec sliding = wbi_times(wbi_along(velocity, normal, -taken), self->modifier->second);
        float rebound = (outward > 0 ? taken : -taken) * self->modifier->amount;
        wbi_spark_set(pool, WBI_SPARK_VELOCITY, i, wbi_along(sliding, normal, rebound));
    }
}

static void destroy(const wbi_spark_span *span, const placed *self) {
    for (uint32_t i = span->first; i < span->end; i++) {
        wbi_vec unused;
        if (in_zone(self, span->pool, i, &unused)) wbi_spark_kill(span->pool, i);
    }
}

static void collide(const wbi_spark_span *span, const placed *self) {
    wbi_spark_collide(span, self->modifier->amount);
}

static void slow(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_pool *pool = span->pool;
    float loss = self->modifier->amount * span->seconds;
    const float *mass = wbi_spark_column(pool, pool->parameters[WBI_SPARK_MASS]);
    for (uint32_t axis = 0; axis < 3; axis++) {
        float *velocity = wbi_spark_column(pool, WBI_SPARK_VELOCITY + axis);
        if (!pool->parameters[WBI_SPARK_MASS]) {
            pool->kernels->multiply(velocity + span->first, 1 - WBI_MIN(loss, 1), span->end - span->first);
            continue;
        }
        for (size_t i = span->first, end = span->end; i < end; i++) velocity[i] *= 1 - WBI_MIN(loss / mass[i], 1);
    }
}

// Z runs along the velocity.
static void orient(wbi_pose *pose, wbi_vec velocity, float roll) {
    wbi_vec front = wbi_unit(velocity, (wbi_vec){0, -1, 0});
    wbi_vec side = wbi_unit(wbi_cross(front, (wbi_vec){0, 1, 0}), (wbi_vec){-1, 0, 0}), up = wbi_cross(side, front);
    wbi_phasor turn = wbi_phasor_of(roll);
    pose->axis[0] = wbi_along(wbi_times(side, turn.cosine), up, -turn.sine);
    pose->axis[1] = wbi_cross(pose->axis[0], front);
    pose->axis[2] = front;
}

static void store_tank(const wbi_spark_pool *pool, const placed *self, uint32_t index, wbi_spark_tank tank) {
    wbi_spark_column(pool, self->column)[index] = tank.fraction;
    wbi_spark_words(pool, self->column + 1)[index] = (uint32_t)tank.left;
}

static void trail(const wbi_spark_span *span, const placed *self) {
    const wbi_spark_pool *pool = span->pool;
    const wbi_spark_modifier *attacher = self->modifier;
    const wbi_spark_emitter *emitter = wbi_spark_row(span->run->effect, emitter, EMITTERS, attacher->emitter);
    for (uint32_t i = span->first; i < span->end; i++) {
        wbi_spark_tank tank = {wbi_spark_column(pool, self->column)[i],
                               (int32_t)wbi_spark_words(pool, self->column + 1)[i]};
        wbi_spark_order order = {*self->pose, attacher->emitter, wbi_spark_drain(emitter, &tank, span->seconds)};
        store_tank(pool, self, i, tank);
        if (order.count == 0) continue;
        order.place.origin = wbi_spark_get(pool, WBI_SPARK_POSITION, i);
        if (attacher->oriented) {
            float roll = attacher->rotated ? wbi_spark_parameter(pool, WBI_SPARK_ANGLE, i) : 0;
            orient(&order.place, wbi_spark_get(pool, WBI_SPARK_VELOCITY, i), roll);
        }
        wbi_spark_order_births(span->run, attacher->target, order);
    }
}

void wbi_spark_modify(const wbi_spark_span *span) {
    static void (*const passes[])(const wbi_spark_span *, const placed *) = {
        rotate, swirl, fall, attract, blow, jostle, bounce, destroy, collide, slow, trail};
    placed self = {.column = span->pool->modifier_columns};
    for (int32_t i = 0; i < span->pool->group->modifiers.count; i++) {
        const wbi_spark_modifier *modifier = &span->pool->modifiers[i];
        place(span->run, modifier, &self);
        bool cheap = modifier->kind == WBI_SPARK_GRAVITY || modifier->kind == WBI_SPARK_FRICTION;
        if (!cheap) place_zone(span->run, &self);
        passes[modifier->kind](span, &self);
        self.column += wbi_spark_modifier_width(modifier);
        span->run->work += (span->end - span->first) / (cheap ? 8 : 1);
    }
}

void wbi_spark_modify_newborn(wbi_effect_run *run, wbi_spark_pool *pool, uint32_t index) {
    placed self = {.column = pool->modifier_columns};
    for (int32_t i = 0; i < pool->group->modifiers.count; i++) {
        const wbi_spark_modifier *modifier = &pool->modifiers[i];
        place(run, modifier, &self);
        if (modifier->kind == WBI_SPARK_RANDOM_FORCE) {
            pick_force(run, pool, &self, index);
        } else if (modifier->kind == WBI_SPARK_ATTACHER) {
            const wbi_spark_emitter *emitter = wbi_spark_row(run->effect, emitter, EMITTERS, modifier->emitter);
            store_tank(pool, &self, index, wbi_spark_fill(emitter, &run->stream));
        } else if ((modifier->kind == WBI_SPARK_OBSTACLE || modifier->kind == WBI_SPARK_DESTROYER) &&
                   modifier->test <= WBI_SPARK_OUTSIDE) {
            place_zone(run, &self);
            destroy(&(wbi_spark_span){run, pool, index, index + 1, 0}, &self);
        }
        self.column += wbi_spark_modifier_width(modifier);
    }
}
