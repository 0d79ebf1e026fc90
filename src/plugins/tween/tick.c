// Moving all tweens of one clock on, and then ending and announcing those that are done.
//
// Motions that are under way are gathered in runs, whose components are found in one call, and each stretch of one
// field and easing is then a short loop. Everything else goes through seek.c, which gives the same bits.
#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

enum { RUN_LENGTH = 256 };
enum { TIMINGS, MOTIONS, OWNERS }; // The columns.

// Items of a run, up to `end`, that have the same field and easing.
typedef struct stretch {
    const wbi_numeric_field *field;
    uint32_t easing;
    uint32_t end;
} stretch;

// Consecutive items of a batch, from `first` on. Item i is in row `rows ? rows[i] : i` of `timings` and `motions`.
typedef struct run {
    const wb_batch *batch;
    uint32_t first;
    const uint16_t *rows;
    wbi_tween_timing *timings;
    const wbi_tween_motion *motions;
    size_t ahead; // How far to prefetch: the processor's own prefetching stops at each page.
    double delta;
    uint32_t count, stretch_count;
    stretch stretches[RUN_LENGTH];
    void *components[RUN_LENGTH];
} run;

static wb_status query_for(wbi_tweens *self, uint32_t which, wb_query *query) {
    if (!self->queries[which]) {
        const wb_type *types = self->types;
        const bool moves = which < WBI_TWEENS_OTHERS;
        const bool is_fixed = which % WBI_CLOCK_COUNT == WBI_CLOCK_FIXED;
        const wb_term terms[] = {WB_WRITE(types[WBI_TWEEN_TIMING]),
                                 WB_TERM(types[WBI_TWEEN_MOTION], moves ? WB_TERM_WRITE : WB_TERM_WITHOUT),
                                 WB_TERM(self->on_fixed_clock, is_fixed ? WB_TERM_WITH : WB_TERM_WITHOUT),
                                 WB_WITHOUT(types[WBI_TWEEN_IN_GROUP]),
                                 WB_WITHOUT(types[WBI_TWEEN_PAUSED]),
                                 WB_READ(WB_CHILD_OF)};
        const wb_term strays[] = {WB_WITH(types[WBI_TWEEN_MOTION]), WB_WITHOUT(WB_CHILD_OF)};
        wb_query_desc desc = {sizeof desc, terms, WB_COUNT(terms) - !moves};
        if (which == WBI_TWEENS_STRAYS) desc = (wb_query_desc){sizeof desc, strays, WB_COUNT(strays)};
        WBI_TRY(wb_query_create(self->service.world, &desc, &self->queries[which]));
    }
    *query = self->queries[which];
    return WB_OK;
}

WBI_INLINE size_t row_at(const uint16_t *rows, size_t index) {
    return rows ? rows[index] : index;
}

// Few tweens of a frame need their ids, so a dense batch does not list them.
static wb_entity tween_at(const wbi_tweens *self, const wb_batch *batch, size_t index) {
    return batch->rows ? batch->entities[index]
                       : wb_entity_in_slot(self->service.world, (uint32_t)(batch->first_entity + index));
}

WBI_INLINE uint64_t manner_at(const run *r, const uint16_t *rows, size_t index) {
    return wbi_load64(&r->motions[row_at(rows, index)].key_low);
}

// Where the items that are like the one at `i` end.
WBI_INLINE size_t stretch_end(const run *r, const uint16_t *rows, size_t i, size_t most) {
    const uint64_t manner = manner_at(r, rows, i++);
    while (i + 4 <= most && manner_at(r, rows, i) == manner && manner_at(r, rows, i + 1) == manner &&
           manner_at(r, rows, i + 2) == manner && manner_at(r, rows, i + 3) == manner)
        i += 4;
    while (i < most && manner_at(r, rows, i) == manner) i++;
    return i;
}

// A run ends before a motion that is not under way, or whose field has not been looked up.
static void gather(const wbi_tweens *self, run *r) {
    const uint32_t most = WBI_MIN(r->batch->count - r->first, RUN_LENGTH);
    for (r->count = r->stretch_count = 0; r->count < most;) {
        const wbi_tween_motion *motion = &r->motions[row_at(r->rows, r->count)];
        const wbi_numeric_field *field = wbi_map_get(&self->fields, wbi_motion_key(motion));
        if (!field || motion->mode != WBI_UNDER_WAY) return;
        r->count = (uint32_t)(r->rows ? stretch_end(r, r->rows, r->count, most) : stretch_end(r, NULL, r->count, most));
        r->stretches[r->stretch_count++] = (stretch){field, motion->easing, r->count};
    }
}

static wb_status find_components(wb_world world, run *r) {
    const wb_entity *owners = (const wb_entity *)r->batch->columns[OWNERS] + (r->rows ? 0 : r->first);
    wb_entity packed[RUN_LENGTH];
    for (uint32_t i = 0; r->rows && i < r->count; i++) packed[i] = owners[r->rows[i]];
    if (r->rows) owners = packed;
    for (size_t i = 0; r->ahead && i < r->count; i += 8) WBI_PREFETCH(&owners[i + r->ahead]);
    for (uint32_t i = 0, found = 0; i < r->stretch_count; i++) {
        const stretch *s = &r->stretches[i];
        if (i + 1 < r->stretch_count && s[1].field->component == s->field->component) continue;
        WBI_TRY(wb_mut_many(world, owners + found, s->end - found, s->field->component, r->components + found));
        found = s->end;
    }
    return WB_OK;
}

// Moves a stretch on from item `i`, and says where it stopped: at its end, or at an item that has no component or does
// not come to lie inside a leg.
WBI_INLINE size_t play_as(const run *r, const stretch *s, size_t i, const uint16_t *rows, uint32_t easing,
                          bool is_f32) {
    wbi_tween_timing *timings = r->timings;
    const wbi_tween_motion *motions = r->motions;
    const size_t offset = s->field->offset;
    const double least = s->field->least;
    const double most = s->field->most;
    const double delta = r->delta;
    const size_t ahead = r->ahead;
    for (const size_t end = s->end; i < end && r->components[i]; i++) {
        wbi_tween_timing *timing = &timings[row_at(rows, i)];
        WBI_PREFETCH(&timings[i + ahead]);
        WBI_PREFETCH(&motions[i + ahead]);
        const double time = timing->elapsed + delta;
        double share = wbi_first_leg_share(timing, time);
        if (WBI_UNLIKELY(!wbi_share_is_early(share))) {
            share = wbi_tween_position_at(timing, time).share;
            if (!(share > 0 && share < 1)) break;
        }
        timing->elapsed = time;
        const double value = wbi_tween_value(&motions[row_at(rows, i)], wbi_ease_inside(easing, share));
        if (is_f32) {
            wbi_f32_write((uint8_t *)r->components[i] + offset, value, least, most);
        } else {
            wbi_numeric_field_write(s->field, r->components[i], value);
        }
    }
    return i;
}

// The cheapest easings get loops of their own, since choosing would cost as much as they do.
WBI_NOINLINE static size_t play_stretch(const run *r, const stretch *s, size_t i) {
    const bool is_f32 = s->field->scalar == WB_F32;
#define OWN_LOOP(easing)                                                                                               \
    case easing:                                                                                                       \
        return play_as(r, s, i, NULL, easing, true)
    switch (is_f32 && !r->rows ? s->easing : WBI_EASING_COUNT) {
        OWN_LOOP(0);
        OWN_LOOP(WBI_EASING(WBI_QUAD, WBI_EASE_IN));
        OWN_LOOP(WBI_EASING(WBI_QUAD, WBI_EASE_OUT));
        OWN_LOOP(WBI_EASING(WBI_QUAD, WBI_EASE_IN_OUT));
        OWN_LOOP(WBI_EASING(WBI_CUBIC, WBI_EASE_IN));
        OWN_LOOP(WBI_EASING(WBI_CUBIC, WBI_EASE_OUT));
        OWN_LOOP(WBI_EASING(WBI_CUBIC, WBI_EASE_IN_OUT));
    default:
        return play_as(r, s, i, r->rows, s->easing, is_f32);
    }
#undef OWN_LOOP
}

static wb_status advance_slowly(wbi_tweens *self, const wb_batch *batch, size_t index, double delta) {
    const size_t row = row_at(batch->rows, index);
    const wbi_tween_node node = {tween_at(self, batch, index), ((const wb_entity *)batch->columns[OWNERS])[row],
                                 (wbi_tween_timing *)batch->columns[TIMINGS] + row,
                                 (wbi_tween_motion *)batch->columns[MOTIONS] + row};
    return wbi_tween_advance(self, &node, delta);
}

static wb_status play(wbi_tweens *self, run *r) {
    WBI_TRY(find_components(self->service.world, r));
    size_t i = 0;
    for (const stretch *s = r->stretches; s < r->stretches + r->stretch_count; s++) {
        while (i < s->end) {
            i = play_stretch(r, s, i);
            if (i < s->end) WBI_TRY(advance_slowly(self, r->batch, r->first + i++, r->delta));
        }
    }
    return WB_OK;
}

static wb_status advance_motions(wbi_tweens *self, const wb_batch *batch, double delta) {
    run r; // Its arrays are large, and each item is written before it is read.
    r.batch = batch;
    r.delta = delta;
    for (r.first = 0; r.first < batch->count; r.first += WBI_MAX(r.count, 1)) {
        r.rows = batch->rows ? batch->rows + r.first : NULL;
        r.timings = (wbi_tween_timing *)batch->columns[TIMINGS] + (batch->rows ? 0 : r.first);
        r.motions = (const wbi_tween_motion *)batch->columns[MOTIONS] + (batch->rows ? 0 : r.first);
        r.ahead = !batch->rows && r.first + 2 * RUN_LENGTH <= batch->count ? RUN_LENGTH : 0;
        gather(self, &r);
        WBI_TRY(r.count ? play(self, &r) : advance_slowly(self, batch, r.first, delta));
    }
    return WB_OK;
}

static wb_status advance_others(wbi_tweens *self, const wb_batch *batch, double delta) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const wb_entity tween = tween_at(self, batch, i);
        const wbi_tween_node node = {tween, wb_target(self->service.world, tween, WB_CHILD_OF),
                                     (wbi_tween_timing *)batch->columns[TIMINGS] + row_at(batch->rows, i)};
        WBI_TRY(wbi_tween_advance(self, &node, delta));
    }
    return WB_OK;
}

// Motions that were taken from their entities, or loaded without them, have nothing to drive.
static wb_status end_strays(wbi_tweens *self, const wb_batch *batch, double delta) {
    (void)delta;
    for (uint32_t i = 0; i < batch->count; i++) WBI_TRY(wbi_tween_end(self, tween_at(self, batch, i)));
    return WB_OK;
}

typedef wb_status (*batch_fn)(wbi_tweens *self, const wb_batch *batch, double delta);

static wb_status for_each_batch(wbi_tweens *self, uint32_t which, batch_fn visit, double delta) {
    wb_query query;
    wb_loop loop;
    WBI_TRY(query_for(self, which, &query));
    WBI_TRY(wb_loop_open(query, WB_LOOP_SPARSE_ENTITIES, &loop));
    wb_status status = WB_OK;
    for (const wb_batch *batch; status == WB_OK && (batch = wb_loop_next(loop)) != NULL;)
        status = visit(self, batch, delta);
    wb_status closed = wb_loop_close(loop);
    return status == WB_OK ? closed : status;
}

// Observers come last, and find the tweens gone.
static void conclude(wbi_tweens *self, wbi_error *failure) {
    wb_world world = self->service.world;
    if (self->completed.count) {
        wbi_series_note(failure, wb_event_send(world, self->types[WBI_TWEEN_COMPLETED], self->completed.items,
                                               self->completed.count));
    }
    if (self->ended.count) wbi_series_note(failure, wb_destroy_many(world, self->ended.items, self->ended.count));
    for (uint32_t i = 0; i < self->completed.count; i++) {
        const wb_entity entity = self->completed.items[i].entity;
        if (self->triggers.items[i] && wb_entity_status(world, entity) == WB_ENTITY_LOADED)
            wbi_series_note(failure, wb_trigger(world, entity, self->triggers.items[i], NULL));
    }
}

wb_status wbi_tweens_tick(wbi_tweens *self, uint32_t clock) {
    wbi_tweens_sync(self);
    self->unborn.count = 0;
    const double delta = wbi_clock_delta(self->service.world);
    wbi_error failure;
    failure.status = WB_OK;
    self->completed.count = self->ended.count = 0;
    wbi_series_note(&failure, for_each_batch(self, WBI_TWEENS_MOTIONS + clock, advance_motions, delta));
    wbi_series_note(&failure, for_each_batch(self, WBI_TWEENS_OTHERS + clock, advance_others, delta));
    wbi_series_note(&failure, for_each_batch(self, WBI_TWEENS_STRAYS, end_strays, delta));
    conclude(self, &failure);
    return wbi_error_raise(&failure);
}
