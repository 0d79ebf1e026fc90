// Lays out a SPARK run and steps it: move, interpolate, modify, remove the dead, add the newborn; group by group.
#include "plugins/particles/spark/run.h"

// The passes take this many particles at a time, so that their columns stay in the first cache.
enum { TILE = 512 };

static int32_t group_count(const wbi_effect_run *run) {
    return wbi_document_count(run->effect, WBI_SPARK_GROUPS);
}

static void find_targets(const wbi_document *effect, bool *targets) {
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_SPARK_MODIFIERS); i++) {
        const wbi_spark_modifier *modifier = wbi_spark_row(effect, modifier, MODIFIERS, i);
        if (modifier->kind == WBI_SPARK_ATTACHER) targets[modifier->target] = true;
    }
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_SPARK_ACTIONS); i++) {
        targets[wbi_spark_row(effect, action, ACTIONS, i)->target] = true;
    }
}

static wbi_spark_pool lay_out(const wbi_effect_run *run, const wbi_spark_group *group, bool is_target,
                              wbi_carver *carver) {
    wbi_spark_pool pool = {
        .group = group, .kernels = wbi_spark_best_kernels(), .column_count = WBI_SPARK_FIXED_COLUMNS};
    pool.capacity = WBI_MIN((uint32_t)group->capacity, run->capacity);
    pool.stride = (pool.capacity + 15) & ~15u;
    for (int i = 0; i < WBI_SPARK_PARAMETERS; i++) {
        if (group->interpolators[i] == WBI_NO_ROW) continue;
        pool.parameters[i] = pool.column_count;
        pool.interpolators[i] = wbi_spark_row(run->effect, interpolator, INTERPOLATORS, group->interpolators[i]);
        pool.column_count += 1 + wbi_spark_interpolator_width(pool.interpolators[i]);
    }
    pool.modifier_columns = pool.column_count;
    if (group->modifiers.count)
        pool.modifiers = wbi_spark_row(run->effect, modifier, MODIFIERS, group->modifiers.first);
    bool collides = false, looks_back = false;
    for (int32_t i = 0; i < group->modifiers.count; i++) {
        int32_t kind = pool.modifiers[i].kind;
        pool.column_count += wbi_spark_modifier_width(&pool.modifiers[i]);
        collides |= kind == WBI_SPARK_COLLIDER;
        looks_back |= kind >= WBI_SPARK_OBSTACLE && kind <= WBI_SPARK_COLLIDER;
        pool.indivisible |= kind == WBI_SPARK_COLLIDER || kind == WBI_SPARK_VORTEX;
    }
    if (looks_back) {
        pool.previous = pool.column_count;
        pool.column_count += 3;
    }
    // Each column starts a cache line, so that no vector straddles two.
    pool.columns = wbi_carve(carver, (uint64_t)pool.column_count * pool.stride + 16, sizeof(float));
    if (pool.columns) pool.columns += (0 - (uintptr_t)pool.columns) % 64 / 4;
    pool.orders = wbi_carve(carver, is_target ? pool.capacity : 0, sizeof(wbi_spark_order));
    pool.grid = wbi_carve(carver, collides ? wbi_spark_grid_words(pool.capacity) : 0, sizeof(uint32_t));
    return pool;
}

void wbi_spark_start(wbi_effect_run *run, wbi_carver *carver) {
    int32_t emitters = wbi_document_count(run->effect, WBI_SPARK_EMITTERS);
    wbi_spark_state *state = wbi_carve(carver, 1, sizeof *state);
    wbi_spark_pool *pools = wbi_carve(carver, group_count(run), sizeof *pools);
    wbi_spark_tank *tanks = wbi_carve(carver, emitters, sizeof *tanks);
    bool targets[WBI_SPARK_MAX_GROUPS] = {0};
    find_targets(run->effect, targets);
    for (int32_t i = 0; i < group_count(run); i++) {
        wbi_spark_pool pool = lay_out(run, wbi_spark_row(run->effect, group, GROUPS, i), targets[i], carver);
        if (pools) pools[i] = pool;
    }
    if (!state || !tanks) return;
    *state = (wbi_spark_state){pools, tanks};
    for (int32_t i = 0; i < emitters; i++) {
        tanks[i] = wbi_spark_fill(wbi_spark_row(run->effect, emitter, EMITTERS, i), &run->stream);
    }
}

// True if some particle of the span has died.
static bool advance(const wbi_spark_span *span) {
    const wbi_spark_pool *pool = span->pool;
    uint32_t count = span->end - span->first;
    float *age = wbi_spark_column(pool, WBI_SPARK_AGE) + span->first;
    float *position = wbi_spark_column(pool, WBI_SPARK_POSITION) + span->first;
    for (uint32_t axis = 0; axis < 3 && pool->previous; axis++) {
        memcpy(wbi_spark_column(pool, pool->previous + axis) + span->first, position + (size_t)axis * pool->stride,
               count * sizeof *position);
    }
    if (pool->group->still) {
        pool->kernels->add(age, span->seconds, count);
    } else {
        const float *velocity = wbi_spark_column(pool, WBI_SPARK_VELOCITY) + span->first;
        pool->kernels->move(position, age, velocity, pool->stride, span->seconds, count);
    }
    wbi_spark_interpolate(span);
    wbi_spark_modify(span);
    return pool->kernels->any_reached(age, wbi_spark_column(pool, WBI_SPARK_LIFE) + span->first, count);
}

// Each dead particle's place goes to the last one.
static void remove_dead(wbi_effect_run *run, wbi_spark_pool *pool, uint32_t index) {
    const float *age = wbi_spark_column(pool, WBI_SPARK_AGE), *life = wbi_spark_column(pool, WBI_SPARK_LIFE);
    while (index < pool->count) {
        if (!(age[index] >= life[index])) {
            index++;
            continue;
        }
        wbi_spark_act(run, pool->group->death_actions, wbi_spark_get(pool, WBI_SPARK_POSITION, index));
        pool->count--;
        run->count--;
        for (uint32_t column = 0; column < pool->column_count; column++) {
            memmove(wbi_spark_column(pool, column) + index, wbi_spark_column(pool, column) + pool->count,
                    sizeof(float));
        }
    }
}

// True if an emitter of the group has more to give.
static bool step_group(wbi_effect_run *run, wbi_spark_pool *pool, float seconds) {
    const wbi_spark_group *group = pool->group;
    // Only what was ordered before this step is born in it. SPARK loses a group's orders to itself.
    uint32_t orders = run->stopped ? 0 : pool->order_count;
    if (run->stopped && group->immortal) {
        run->count -= pool->count;
        pool->count = 0;
    }
    uint32_t tile = pool->indivisible ? pool->count : TILE, first_dead = pool->count;
    for (uint32_t first = 0; first < pool->count; first += tile) {
        wbi_spark_span span = {run, pool, first, WBI_MIN(first + tile, pool->count), seconds};
        if (advance(&span)) first_dead = WBI_MIN(first_dead, first);
    }
    run->work += pool->count;
    remove_dead(run, pool, first_dead);

    for (uint32_t i = 0; i < orders; i++) wbi_spark_give_birth(run, pool, &pool->orders[i]);
    bool feeding = false;
    for (int32_t i = 0; i < group->feeds.count && !run->stopped; i++) {
        int32_t row = wbi_spark_row(run->effect, feed, FEEDS, group->feeds.first + i)->emitter;
        const wbi_spark_emitter *emitter = wbi_spark_row(run->effect, emitter, EMITTERS, row);
        wbi_spark_tank *tank = &((wbi_spark_state *)run->state)->tanks[row];
        wbi_spark_give_birth(run, pool,
                             &(wbi_spark_order){run->placement, row, wbi_spark_drain(emitter, tank, seconds)});
        feeding |= tank->left != 0 && emitter->flow > 0;
    }
    pool->order_count = pool->ordered = 0;
    return feeding;
}

void wbi_spark_step(wbi_effect_run *run, float seconds) {
    wbi_spark_pool *pools = ((wbi_spark_state *)run->state)->pools;
    bool more = false;
    for (int32_t i = 0; i < group_count(run); i++) more |= step_group(run, &pools[i], seconds);
    for (int32_t i = 0; i < group_count(run); i++) more |= pools[i].order_count > 0;
    run->playing = more || run->count > 0;
}

void wbi_spark_shift(wbi_effect_run *run, wbi_vec by) {
    for (int32_t group = 0; group < group_count(run); group++) {
        wbi_spark_pool *pool = &((wbi_spark_state *)run->state)->pools[group];
        for (uint32_t i = 0; i < pool->count; i++) {
            wbi_vec at = wbi_plus(wbi_spark_get(pool, WBI_SPARK_POSITION, i), by);
            wbi_spark_set(pool, WBI_SPARK_POSITION, i, at);
            if (pool->previous) wbi_spark_set(pool, pool->previous, i, at);
        }
        for (uint32_t i = 0; i < pool->order_count; i++) {
            pool->orders[i].place.origin = wbi_plus(pool->orders[i].place.origin, by);
        }
    }
}

void wbi_spark_list(const wbi_effect_run *run, wbi_points points) {
    for (int32_t group = 0; group < group_count(run); group++) {
        const wbi_spark_pool *pool = &((const wbi_spark_state *)run->state)->pools[group];
        float reach = wbi_length((wbi_vec){pool->group->quad[0], pool->group->quad[1], 0});
        for (uint32_t i = 0; i < pool->count; i++, points.positions += 3) {
            wbi_vec_store(points.positions, wbi_spark_get(pool, WBI_SPARK_POSITION, i));
            float radius = reach * fabsf(wbi_spark_parameter(pool, WBI_SPARK_SCALE, i));
            *points.radii++ = wbi_spark_color(pool, i) & 255 ? radius : -radius;
        }
    }
}
