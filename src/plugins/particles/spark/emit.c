// Births: emitters' tanks, orders between groups, and a new particle's first values.
#include "plugins/particles/spark/run.h"

// In [low, high), or `low` if they are equal.
static int32_t whole_between(uint64_t *stream, int32_t low, int32_t high) {
    return low + (int32_t)((double)wbi_chance(stream) * (high - low));
}

wbi_spark_tank wbi_spark_fill(const wbi_spark_emitter *emitter, uint64_t *stream) {
    wbi_spark_tank tank;
    tank.fraction = wbi_chance(stream);
    tank.left = whole_between(stream, emitter->tank[0], emitter->tank[1]);
    return tank;
}

uint32_t wbi_spark_drain(const wbi_spark_emitter *emitter, wbi_spark_tank *tank, float seconds) {
    int32_t births = WBI_MAX(tank->left, 0);
    if (emitter->flow >= 0) {
        tank->fraction += emitter->flow * seconds;
        float whole = floorf(tank->fraction);
        tank->fraction -= whole;
        births = (int32_t)wbi_within(whole, 0, (float)WBI_SPARK_MAX_TANK);
        if (tank->left >= 0) births = WBI_MIN(births, tank->left);
    }
    if (tank->left >= 0) tank->left -= births;
    return (uint32_t)births;
}

void wbi_spark_order_births(wbi_effect_run *run, int32_t target, wbi_spark_order order) {
    wbi_spark_pool *pool = &((wbi_spark_state *)run->state)->pools[target];
    order.count = WBI_MIN(order.count, pool->capacity - pool->ordered);
    if (order.count == 0 || run->stopped) return;
    pool->orders[pool->order_count++] = order;
    pool->ordered += order.count;
}

void wbi_spark_act(wbi_effect_run *run, wbi_slice actions, wbi_vec at) {
    run->work += (uint32_t)actions.count;
    for (int32_t i = 0; i < actions.count; i++) {
        const wbi_spark_action *action = wbi_spark_row(run->effect, action, ACTIONS, actions.first + i);
        int32_t count = whole_between(&run->stream, action->count[0], action->count[1] + 1);
        int32_t tank =
            wbi_spark_fill(wbi_spark_row(run->effect, emitter, EMITTERS, action->emitter), &run->stream).left;
        wbi_spark_order order = {run->placement, action->emitter, (uint32_t)(tank < 0 ? count : WBI_MIN(count, tank))};
        order.place.origin = at;
        wbi_spark_order_births(run, action->target, order);
    }
}

static wbi_vec heading(wbi_effect_run *run, const wbi_spark_emitter *emitter, wbi_vec at) {
    switch (emitter->kind) {
    case WBI_SPARK_RANDOM:
        return wbi_spark_any_direction(&run->stream);
    case WBI_SPARK_STRAIGHT:
        return emitter->direction;
    case WBI_SPARK_SPHERIC: {
        float cosine = wbi_chance_between(&run->stream, emitter->cosines[0], emitter->cosines[1]);
        float sine = sqrtf(fmaxf(1 - cosine * cosine, 0)), turn = wbi_chance(&run->stream) * WBI_TURN;
        wbi_vec side = wbi_across(emitter->direction);
        wbi_phasor around = wbi_phasor_of(turn);
        wbi_vec rim = wbi_along(wbi_times(side, around.cosine), wbi_cross(emitter->direction, side), around.sine);
        return wbi_along(wbi_times(emitter->direction, cosine), rim, sine);
    }
    case WBI_SPARK_NORMAL:
        return wbi_spark_zone_normal(wbi_spark_row(run->effect, zone, ZONES, emitter->normal_zone), at, &run->stream);
    default:
        return (wbi_vec){0, 0, 0};
    }
}

// False if a modifier killed it at once.
static bool make_particle(wbi_effect_run *run, wbi_spark_pool *pool, const wbi_spark_order *order) {
    const wbi_spark_group *group = pool->group;
    const wbi_spark_emitter *emitter = wbi_spark_row(run->effect, emitter, EMITTERS, order->emitter);
    uint32_t index = pool->count;
    for (uint32_t column = 0; column < pool->column_count; column++) wbi_spark_column(pool, column)[index] = 0;
    float *life = wbi_spark_column(pool, WBI_SPARK_LIFE) + index;
    *life = group->immortal ? INFINITY : wbi_chance_between(&run->stream, group->life[0], group->life[1]);
    wbi_spark_interpolate_newborn(run, pool, index);

    const wbi_spark_zone *zone = wbi_spark_row(run->effect, zone, ZONES, emitter->zone);
    wbi_vec at = wbi_spark_zone_sample(zone, emitter->full, wbi_spark_radius(pool, index), &run->stream);
    wbi_spark_set(pool, WBI_SPARK_POSITION, index, wbi_pose_point(&order->place, at));
    if (pool->previous) wbi_spark_set(pool, pool->previous, index, wbi_pose_point(&order->place, at));
    if (emitter->kind != WBI_SPARK_STATIC) {
        float force = wbi_chance_between(&run->stream, emitter->force[0], emitter->force[1]);
        wbi_vec velocity =
            wbi_times(heading(run, emitter, at), force / wbi_spark_parameter(pool, WBI_SPARK_MASS, index));
        wbi_spark_set(pool, WBI_SPARK_VELOCITY, index, wbi_pose_direction(&order->place, velocity));
    }
    wbi_spark_modify_newborn(run, pool, index);
    return *life > 0;
}

void wbi_spark_give_birth(wbi_effect_run *run, wbi_spark_pool *pool, const wbi_spark_order *order) {
    // Stillbirths leave the room free, so the tries need a limit of their own.
    uint32_t tries = WBI_MIN(order->count, 16 * pool->capacity);
    for (; tries > 0 && pool->count < pool->capacity && run->count < run->capacity; tries--) {
        run->work += 8 + (uint32_t)pool->group->modifiers.count;
        if (!make_particle(run, pool, order)) continue;
        wbi_spark_act(run, pool->group->birth_actions, wbi_spark_get(pool, WBI_SPARK_POSITION, pool->count));
        pool->count++;
        run->count++;
    }
}
