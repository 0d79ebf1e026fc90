// Moving all tweens of one clock on, and then ending and announcing those that are done.
//
// Motions that are well inside a leg are gathered in runs of one field and easing, so that each step of the work is a
// short loop without choices. Everything else goes through seek.c, which gives the same bits.
#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

enum { RUN_LENGTH = 128 };
enum { TIMINGS, OWNERS, MOTIONS }; // The columns.

// Adjacent items of a batch.
typedef struct run {
    uint32_t count;
    double shares[RUN_LENGTH];
    double times[RUN_LENGTH];
    wb_entity owners[RUN_LENGTH];
    void *components[RUN_LENGTH];
} run;

static wb_status query_for(wbi_tweens *self, uint32_t which, wb_query *query) {
    if (!self->queries[which]) {
        const wb_type *types = self->types;
        const bool is_fixed = which % WBI_CLOCK_COUNT == WBI_CLOCK_FIXED;
        const wb_term terms[] = {
            WB_WRITE(types[WBI_TWEEN_TIMING]),
            which < WBI_TWEENS_OTHERS ? (wb_term)WB_READ(WB_CHILD_OF) : (wb_term)WB_WITH(types[WBI_TWEEN_TIMING]),
            WB_TERM(types[WBI_TWEEN_MOTION], which < WBI_TWEENS_OTHERS ? WB_TERM_WRITE : WB_TERM_WITHOUT),
            WB_TERM(self->on_fixed_clock, is_fixed ? WB_TERM_WITH : WB_TERM_WITHOUT),
            WB_WITHOUT(types[WBI_TWEEN_IN_GROUP]),
            WB_WITHOUT(types[WBI_TWEEN_PAUSED])};
        const wb_term strays[] = {WB_WITH(types[WBI_TWEEN_MOTION]), WB_WITHOUT(WB_CHILD_OF)};
        const wb_query_desc desc = {sizeof desc, which == WBI_TWEENS_STRAYS ? strays : terms,
                                    which == WBI_TWEENS_STRAYS ? WB_COUNT(strays)
                                    : which == WBI_TWEENS_ALL  ? 1
                                                               : WB_COUNT(terms)};
        WBI_TRY(wb_query_create(self->service.world, &desc, &self->queries[which]));
    }
    *query = self->queries[which];
    return WB_OK;
}

// False unless the time is inside a leg, and not at either value.
WBI_INLINE bool share_inside(const wbi_tween_timing *timing, double time, double *share) {
    if (WBI_LIKELY(wbi_tween_is_early(timing, time))) {
        *share = (time - timing->delay) / timing->duration;
        return true;
    }
    *share = wbi_tween_position_at(timing, time).share;
    return *share > 0 && *share < 1;
}

// Gathers the items from `first` on that can take the quick way, as that one does.
WBI_INLINE void gather(run *r, const wb_batch *batch, const uint16_t *rows, uint32_t first, double delta) {
    const wbi_tween_timing *timings = batch->columns[TIMINGS];
    const wb_entity *owners = batch->columns[OWNERS];
    const wbi_tween_motion *motions = batch->columns[MOTIONS];
    const wbi_tween_motion model = motions[rows ? rows[first] : first];
    const uint32_t most = WBI_MIN(batch->count - first, RUN_LENGTH);
    uint32_t count = 0;
    for (; count < most; count++) {
        const size_t row = rows ? rows[first + count] : first + count;
        const wbi_tween_motion *motion = &motions[row];
        if (motion->key != model.key || motion->easing != model.easing || motion->mode != WBI_FROM_TO) break;
        r->times[count] = timings[row].elapsed + delta;
        if (timings[row].elapsed < 0 || !share_inside(&timings[row], r->times[count], &r->shares[count])) break;
        r->owners[count] = owners[row];
    }
    r->count = count;
}

static wb_status advance_slowly(wbi_tweens *self, const wb_batch *batch, uint32_t index, double delta) {
    const size_t row = batch->rows ? batch->rows[index] : index;
    const wbi_tween_node node = {batch->entities[index], ((const wb_entity *)batch->columns[OWNERS])[row],
                                 (wbi_tween_timing *)batch->columns[TIMINGS] + row,
                                 (wbi_tween_motion *)batch->columns[MOTIONS] + row};
    return wbi_tween_advance(self, &node, delta);
}

WBI_INLINE wb_status play(wbi_tweens *self, run *r, const wb_batch *batch, const uint16_t *rows, uint32_t first,
                          const wbi_numeric_field field, double delta) {
    wbi_tween_timing *timings = batch->columns[TIMINGS];
    const wbi_tween_motion *motions = batch->columns[MOTIONS];
    const uint32_t count = r->count;
    wbi_ease_many(motions[rows ? rows[first] : first].easing, r->shares, count);
    WBI_TRY(wb_mut_many(self->service.world, r->owners, count, field.component, r->components));
    for (uint32_t i = 0; i < count; i++) {
        const size_t row = rows ? rows[first + i] : first + i;
        uint8_t *component = r->components[i];
        if (WBI_UNLIKELY(!component)) {
            WBI_TRY(advance_slowly(self, batch, first + i, delta));
            continue;
        }
        timings[row].elapsed = r->times[i];
        const double value = wbi_tween_value(&motions[row], r->shares[i]);
        if (WBI_LIKELY(field.scalar == WB_F32)) {
            wbi_f32_write(component + field.offset, value);
        } else {
            const wbi_numeric_field other = field;
            wbi_numeric_field_write(&other, component, value);
        }
    }
    return WB_OK;
}

WBI_INLINE wb_status advance_rows(wbi_tweens *self, const wb_batch *batch, const uint16_t *rows, double delta) {
    const wbi_tween_motion *motions = batch->columns[MOTIONS];
    run r;
    for (uint32_t first = 0; first < batch->count; first += WBI_MAX(r.count, 1)) {
        const wbi_numeric_field *field = wbi_map_get(&self->fields, motions[rows ? rows[first] : first].key);
        r.count = 0;
        if (field) gather(&r, batch, rows, first, delta);
        WBI_TRY(r.count ? play(self, &r, batch, rows, first, *field, delta)
                        : advance_slowly(self, batch, first, delta));
    }
    return WB_OK;
}

static wb_status advance_motions(wbi_tweens *self, const wb_batch *batch, double delta) {
    return batch->rows ? advance_rows(self, batch, batch->rows, delta) : advance_rows(self, batch, NULL, delta);
}

static wb_status advance_others(wbi_tweens *self, const wb_batch *batch, double delta) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const wbi_tween_node node = {batch->entities[i],
                                     wb_target(self->service.world, batch->entities[i], WB_CHILD_OF),
                                     (wbi_tween_timing *)batch->columns[TIMINGS] + (batch->rows ? batch->rows[i] : i)};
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
    wb_query all;
    uint64_t count;
    WBI_TRY(query_for(self, WBI_TWEENS_ALL, &all));
    WBI_TRY(wb_query_count(all, &count));
    if (count == 0) return WB_OK;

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
