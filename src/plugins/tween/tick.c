// Moving all tweens of one clock on, and then ending and announcing those that are done.
//
// Motions that are well inside a leg are gathered in runs, so that each step of the work is a
// short loop with few choices. Everything else goes through seek.c, which gives the same bits.
#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

enum { RUN_LENGTH = 128 };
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
    double delta;
    uint32_t count, stretch_count;
    stretch stretches[RUN_LENGTH];
    double shares[RUN_LENGTH];
    double before[RUN_LENGTH]; // What `elapsed` was.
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

// Takes items up to `most` while they are like the first and early in their first leg, and moves their time on.
WBI_NOINLINE static void take_early(run *restrict r, size_t most) {
    const uint16_t *rows = r->rows;
    wbi_tween_timing *restrict timings = r->timings;
    const wbi_tween_motion *motions = r->motions;
    const uint64_t manner = wbi_load64(&motions[row_at(rows, r->count)].key_low);
    const double delta = r->delta;
    size_t i = r->count;
    for (; i < most && wbi_load64(&motions[row_at(rows, i)].key_low) == manner; i++) {
        wbi_tween_timing *timing = &timings[row_at(rows, i)];
        const double share = wbi_first_leg_share(timing, timing->elapsed + delta);
        if (WBI_UNLIKELY(!wbi_share_is_early(share))) break;
        r->shares[i] = share;
        r->before[i] = timing->elapsed;
        timing->elapsed += delta;
    }
    r->count = (uint32_t)i;
}

// The same for one item that is inside any leg. False if it is not.
static bool take_late(run *r) {
    wbi_tween_timing *timing = &r->timings[row_at(r->rows, r->count)];
    const double share = wbi_tween_position_at(timing, timing->elapsed + r->delta).share;
    if (!(share > 0 && share < 1)) return false;
    r->shares[r->count] = share;
    r->before[r->count++] = timing->elapsed;
    timing->elapsed += r->delta;
    return true;
}

// A run ends before a motion that is not inside a leg, or has yet to find its field or its start.
static void gather(const wbi_tweens *self, run *r) {
    const uint32_t most = WBI_MIN(r->batch->count - r->first, RUN_LENGTH);
    r->count = r->stretch_count = 0;
    for (stretch *last = NULL; r->count < most;) {
        const uint32_t begin = r->count;
        const wbi_tween_motion *motion = &r->motions[row_at(r->rows, begin)];
        const wbi_numeric_field *field = wbi_map_get(&self->fields, wbi_motion_key(motion));
        if (!field || motion->mode != WBI_FROM_TO) return;
        take_early(r, most);
        if (r->count == begin && !take_late(r)) return;
        if (!last || last->field != field || last->easing != motion->easing) last = &r->stretches[r->stretch_count++];
        *last = (stretch){field, motion->easing, r->count};
    }
}

// Eases the shares and finds the components, each for as many stretches at once as agree.
static wb_status prepare(wb_world world, run *r) {
    const wb_entity *owners = (const wb_entity *)r->batch->columns[OWNERS] + (r->rows ? 0 : r->first);
    wb_entity packed[RUN_LENGTH];
    for (uint32_t i = 0; r->rows && i < r->count; i++) packed[i] = owners[r->rows[i]];
    if (r->rows) owners = packed;
    uint32_t eased = 0;
    uint32_t found = 0;
    for (const stretch *s = r->stretches, *last = s + r->stretch_count - 1; s <= last; s++) {
        if (s == last || s[1].easing != s->easing) {
            wbi_ease_many(s->easing, r->shares + eased, s->end - eased);
            eased = s->end;
        }
        if (s < last && s[1].field->component == s->field->component) continue;
        WBI_TRY(wb_mut_many(world, owners + found, s->end - found, s->field->component, r->components + found));
        found = s->end;
    }
    return WB_OK;
}

// Writes an f32 field from item `i` on, until the stretch ends or a component is missing, and says where that was.
WBI_NOINLINE static uint32_t write_floats(const run *restrict r, const stretch *s, size_t i) {
    const uint16_t *rows = r->rows;
    const wbi_tween_motion *restrict motions = r->motions;
    const size_t offset = s->field->offset;
    // The processor's own prefetching stops at each page, and between the steps.
    const size_t ahead = !rows && r->first + 2 * RUN_LENGTH <= r->batch->count ? RUN_LENGTH : 0;
    const wbi_tween_timing *next_timings = r->timings + ahead;
    const wb_entity *next_owners = (const wb_entity *)r->batch->columns[OWNERS] + (rows ? 0 : r->first) + ahead;
    for (const size_t end = s->end; i < end && r->components[i]; i++) {
        WBI_PREFETCH(next_timings + i);
        WBI_PREFETCH(next_owners + i);
        WBI_PREFETCH(motions + ahead + i);
        wbi_f32_write((uint8_t *)r->components[i] + offset, wbi_tween_value(&motions[row_at(rows, i)], r->shares[i]));
    }
    return (uint32_t)i;
}

static wb_status advance_slowly(wbi_tweens *self, const wb_batch *batch, size_t index, double delta) {
    const size_t row = row_at(batch->rows, index);
    const wbi_tween_node node = {batch->entities[index], ((const wb_entity *)batch->columns[OWNERS])[row],
                                 (wbi_tween_timing *)batch->columns[TIMINGS] + row,
                                 (wbi_tween_motion *)batch->columns[MOTIONS] + row};
    return wbi_tween_advance(self, &node, delta);
}

static wb_status play(wbi_tweens *self, run *r) {
    WBI_TRY(prepare(self->service.world, r));
    uint32_t i = 0;
    for (const stretch *s = r->stretches; s < r->stretches + r->stretch_count; s++) {
        while (i < s->end) {
            if (s->field->scalar == WB_F32) i = write_floats(r, s, i);
            if (i == s->end) break;
            const size_t row = row_at(r->rows, i);
            if (r->components[i]) {
                wbi_numeric_field_write(s->field, r->components[i], wbi_tween_value(&r->motions[row], r->shares[i]));
            } else {
                r->timings[row].elapsed = r->before[i];
                WBI_TRY(advance_slowly(self, r->batch, r->first + i, r->delta));
            }
            i++;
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
        gather(self, &r);
        WBI_TRY(r.count ? play(self, &r) : advance_slowly(self, batch, r.first, delta));
    }
    return WB_OK;
}

static wb_status advance_others(wbi_tweens *self, const wb_batch *batch, double delta) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const wbi_tween_node node = {batch->entities[i],
                                     wb_target(self->service.world, batch->entities[i], WB_CHILD_OF),
                                     (wbi_tween_timing *)batch->columns[TIMINGS] + row_at(batch->rows, i)};
        WBI_TRY(wbi_tween_advance(self, &node, delta));
    }
    return WB_OK;
}

// Motions that were taken from their entities, or loaded without them, have nothing to drive.
static wb_status end_strays(wbi_tweens *self, const wb_batch *batch, double delta) {
    (void)delta;
    for (uint32_t i = 0; i < batch->count; i++) WBI_TRY(wbi_tween_end(self, batch->entities[i]));
    return WB_OK;
}

typedef wb_status (*batch_fn)(wbi_tweens *self, const wb_batch *batch, double delta);

static wb_status for_each_batch(wbi_tweens *self, uint32_t which, batch_fn visit, double delta) {
    wb_query query;
    wb_loop loop;
    WBI_TRY(query_for(self, which, &query));
    WBI_TRY(wb_loop_open(query, WB_LOOP_ENTITIES, &loop));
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
