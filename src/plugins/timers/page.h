// Where timers are kept: in pages, each an entity in its timers' cluster with a clock and a list.
//
// A timer holds a time on its page's clock, so a frame moves one number for a whole page and writes no timer. A
// checkpoint shares the list until a timer in it changes. The clock goes wherever the page goes, and nothing is cached,
// so no restore, load or unload needs any care here.
#ifndef WBI_PLUGINS_TIMERS_PAGE_H
#define WBI_PLUGINS_TIMERS_PAGE_H

#include "base/map.h"
#include "plugins/timing.h"

// "wb.Timer".
typedef struct wbi_timer {
    double start;    // On the page's clock. While paused, relative to that clock, so that it stands still.
    double interval; // Firing n is due at `start + n * interval`, so no error adds up.
    uint64_t fired;
    uint64_t tag;
    wb_entity entity;
    wb_string event;
    uint32_t count;  // Firings in all; 0 for no end.
    uint32_t serial; // Rises along the list.
    uint8_t paused;
    uint8_t tied; // A load as new may have made `entity` null.
} wbi_timer;

// "wb.TimerPage".
typedef struct wbi_timer_page {
    double now;
    double excess;   // What rounding has added to `now`, and the next addition takes off again.
    double next_due; // No timer is due before it.
    wb_list timers;
    uint32_t room; // For further timers.
    uint32_t next_serial;
    uint32_t ticks;
} wbi_timer_page;

// "wb.TimerFired".
typedef struct wbi_timer_fired {
    uint64_t timer;
    wb_entity entity;
    uint64_t tag;
    uint64_t number;
    double late;
    uint8_t last;
} wbi_timer_fired;

// A firing that a tick has found to be due.
typedef struct wbi_firing {
    double lateness; // In whole units of WBI_TIME_SLACK, so that rounding does not decide the order.
    uint64_t order;  // Among equals.
    uint64_t timer;
} wbi_firing;

typedef WBI_ARRAY(wbi_firing) wbi_firings;

enum {
    WBI_TIMERS_RESOURCE,
    WBI_TIMERS_SETTINGS,
    WBI_TIMERS_EVENTS,
    WBI_TIMERS_FIRED,
    WBI_TIMERS_TIMER,
    WBI_TIMERS_PAGE,
    WBI_TIMERS_KIND,
    WBI_TIMERS_TYPE_COUNT
};

// The first two have a query for each clock.
enum { WBI_PAGES_RUNNING = 0, WBI_PAGES_SHARED = 2, WBI_PAGES_ALL = 4, WBI_PAGE_QUERY_COUNT };

typedef struct wbi_timers {
    wbi_service service;
    wb_type types[WBI_TIMERS_TYPE_COUNT];
    wb_type on_fixed_clock;
    wb_query queries[WBI_PAGE_QUERY_COUNT];
    // A page that is spawned in an observer gets its component later. Until then its value is here, by entity.
    wbi_map unborn;
    wb_entity newest_unborn;
    wbi_firings firings; // These three are scratch.
    WBI_ARRAY(wb_entity) touched;
    WBI_ARRAY(uint64_t) listed;
} wbi_timers;

// A timer that was found. The pointers are good until the page's list is edited.
typedef struct wbi_timer_place {
    wbi_timer_page *page;
    const wbi_timer *timer;
    uint32_t index;
} wbi_timer_place;

// Call it first, in every method and system.
void wbi_timers_sync(wbi_timers *self);
void wbi_timers_close(void *object);

wb_status wbi_pages_query(wbi_timers *self, uint32_t which, wb_query *query);

// The observer of a page's component being added.
wb_status wbi_page_born(void *user, const wb_notice *notice);

// Puts a timer in a page, whose clock gives its `start`. With `follows` it gets a page of its own, a child of the
// owner.
wb_status wbi_timer_add(wbi_timers *self, wbi_timer timer, const wbi_owner *owner, uint32_t clock, bool follows,
                        uint64_t *id);

uint64_t wbi_timer_id(wb_entity page, uint32_t serial);
bool wbi_timer_is_orphan(wb_world world, const wbi_timer *timer);

// False if the timer has ended, by its entity's death too, or is not loaded.
bool wbi_timer_find(wbi_timers *self, uint64_t id, wbi_timer_place *place);

// Overwrites a timer with an edited copy of itself.
wb_status wbi_timer_replace(const wbi_timers *self, const wbi_timer_place *place, const wbi_timer *edited);
wb_status wbi_timer_erase(const wbi_timers *self, wbi_timer_page *page, uint32_t index);

// Lists in `listed` the timers that are tied to an entity.
wb_status wbi_timers_list(wbi_timers *self, wb_entity entity);

// When the firing after `fired` earlier ones is due, counted as `start` is.
WBI_INLINE double wbi_timer_due(const wbi_timer *timer, uint64_t fired) {
    return timer->start + ((double)fired + 1) * timer->interval;
}

// Moves one clock on, and fires what is due.
wb_status wbi_timers_tick(wbi_timers *self, uint32_t clock);

#endif
