// Moving the pages' clocks, and firing what is due.
//
// A tick first lists the firings and sorts them. It then makes them one at a time, so that an observer which cancels,
// pauses or resets a timer is obeyed at once. A firing that is not made stays due, and the next tick finds it again.
#include "plugins/timers/page.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_FIRINGS = 4096, // Of one timer in one tick.
    SWEEP_TICKS = 1024   // How often a page looks for timers whose entities have died. Pages take turns.
};

static bool is_due(const wbi_timer_page *page, double time) {
    return time <= page->now + WBI_TIME_SLACK;
}

static wb_status list_firings(wbi_timers *self, wb_entity holder, const wbi_timer_page *page, const wbi_timer *timer) {
    uint64_t most = MOST_FIRINGS;
    if (timer->count) most = WBI_MIN(most, timer->fired < timer->count ? timer->count - timer->fired : 1);
    for (uint64_t i = 0; i < most && is_due(page, wbi_timer_due(timer, timer->fired + i)); i++) {
        double lateness = floor((page->now - wbi_timer_due(timer, timer->fired + i)) / WBI_TIME_SLACK + 0.5);
        WBI_TRY(wbi_array_expect(&self->service.allocator, &self->firings, 1));
        const wbi_firing firing = {lateness > 0 ? lateness : 0, self->firings.count,
                                   wbi_timer_id(holder, timer->serial)};
        wbi_array_push(&self->firings, firing);
    }
    return WB_OK;
}

static wb_status scan(wbi_timers *self, wb_entity holder, wbi_timer_page *page) {
    uint32_t count = 0;
    const wbi_timer *timers = wb_list_items(self->service.world, page->timers, self->types[WBI_TIMERS_TIMER], &count);
    double next_due = INFINITY;
    for (uint32_t i = 0; timers && i < count; i++) {
        if (timers[i].paused) continue;
        double due = wbi_timer_due(&timers[i], timers[i].fired);
        if (due < next_due) next_due = due;
        if (is_due(page, due)) WBI_TRY(list_firings(self, holder, page, &timers[i]));
    }
    page->next_due = next_due;
    return WB_OK;
}

// Removes the timers whose entities have died; only those that are due, unless `all`.
static wb_status sweep(const wbi_timers *self, wbi_timer_page *page, bool all) {
    wb_world world = self->service.world;
    uint32_t count = 0;
    const wbi_timer *timers = wb_list_items(world, page->timers, self->types[WBI_TIMERS_TIMER], &count);
    for (uint32_t i = count; timers && i-- > 0;) {
        if (!timers[i].tied || !(all || is_due(page, wbi_timer_due(&timers[i], timers[i].fired)))) continue;
        if (!wbi_timer_is_orphan(world, &timers[i])) continue;
        WBI_TRY(wbi_timer_erase(self, page, i));
        timers = wb_list_items(world, page->timers, self->types[WBI_TIMERS_TIMER], &count);
    }
    return WB_OK;
}

static wb_status advance(wbi_timers *self, const wb_batch *batch, double delta) {
    wbi_timer_page *pages = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        wbi_timer_page *page = &pages[batch->rows ? batch->rows[i] : i];
        double step = delta - page->excess;
        double now = page->now + step;
        page->excess = (now - page->now) - step;
        page->now = now;
        bool has_due = is_due(page, page->next_due);
        bool has_turn = (++page->ticks + batch->entities[i]) % SWEEP_TICKS == 0;
        if (WBI_LIKELY(!has_due && !has_turn && page->timers)) continue;
        WBI_TRY(sweep(self, page, has_turn));
        if (has_due) WBI_TRY(scan(self, batch->entities[i], page));
        if (!has_due && page->timers) continue;
        WBI_TRY(wbi_array_expect(&self->service.allocator, &self->touched, 1));
        wbi_array_push(&self->touched, batch->entities[i]);
    }
    return WB_OK;
}

static wb_status fire(wbi_timers *self, uint64_t id) {
    wb_world world = self->service.world;
    wbi_timer_place place;
    if (!wbi_timer_find(self, id, &place)) return WB_OK;
    wbi_timer timer = *place.timer;
    double late = place.page->now - wbi_timer_due(&timer, timer.fired);
    if (timer.paused || !is_due(place.page, wbi_timer_due(&timer, timer.fired))) return WB_OK;
    if (timer.tied && wb_entity_status(world, timer.entity) == WB_ENTITY_UNLOADED) {
        timer.start += late; // It stays just due until its entity is back.
        return wbi_timer_replace(self, &place, &timer);
    }
    wb_type event = timer.tied ? wbi_type_by_stored_name(world, timer.event, WB_CATEGORY_EVENT) : 0;
    bool last = timer.count && timer.fired >= timer.count - 1;
    const wbi_timer_fired fired = {id, timer.entity, timer.tag, timer.fired + 1, late > 0 ? late : 0, last};
    WBI_TRY(wbi_timer_replace(self, &place, &timer)); // With the list unshared, nothing can fail after the sending.
    WBI_TRY(wb_event_send(world, self->types[WBI_TIMERS_FIRED], &fired, 1));
    timer.fired++;
    WBI_TRY(last ? wbi_timer_erase(self, place.page, place.index) : wbi_timer_replace(self, &place, &timer));
    return event ? wb_trigger(world, timer.entity, event, NULL) : WB_OK;
}

static int compare_firings(const void *left, const void *right) {
    const wbi_firing *a = left;
    const wbi_firing *b = right;
    if (a->lateness != b->lateness) return a->lateness > b->lateness ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static wb_status deliver(wbi_timers *self) {
    wb_world world = self->service.world;
    wbi_error failure;
    failure.status = WB_OK;
    if (self->firings.count) qsort(self->firings.items, self->firings.count, sizeof(wbi_firing), compare_firings);
    for (uint32_t i = 0; i < self->firings.count; i++)
        wbi_series_note(&failure, fire(self, self->firings.items[i].timer));
    for (uint32_t i = 0; i < self->touched.count; i++) {
        const wbi_timer_page *page = wb_get(world, self->touched.items[i], self->types[WBI_TIMERS_PAGE]);
        if (page && !page->timers) wbi_series_note(&failure, wb_destroy(world, self->touched.items[i]));
    }
    return failure.status == WB_OK ? WB_OK : wbi_error_raise(&failure);
}

wb_status wbi_timers_tick(wbi_timers *self, uint32_t clock) {
    wbi_timers_sync(self);
    wb_query query;
    wb_loop loop;
    WBI_TRY(wbi_pages_query(self, WBI_PAGES_RUNNING + clock, &query));
    WBI_TRY(wb_loop_open(query, WB_LOOP_ENTITIES, &loop));
    const wb_batch *batch = wb_loop_next(loop);
    if (!batch) return wb_loop_close(loop);

    const double *scale = wb_resource_get(self->service.world, self->types[WBI_TIMERS_SETTINGS]);
    double delta = wbi_clock_delta(self->service.world) * *scale;
    wb_status status = WB_OK;
    if (!(delta >= 0) || !isfinite(delta))
        status = wbi_fail(WB_ERROR_RANGE, "the timers' time scale is %g: set a moderate one, from 0 up", *scale);
    self->firings.count = self->touched.count = 0;
    while (status == WB_OK && batch) {
        status = advance(self, batch, delta);
        if (status == WB_OK) batch = wb_loop_next(loop);
    }
    wb_status closed = wb_loop_close(loop);
    WBI_TRY(status == WB_OK ? closed : status);
    return deliver(self);
}
