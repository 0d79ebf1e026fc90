// What Timers and Tween share: the two clocks, and the entities in which they keep their state.
#ifndef WBI_PLUGINS_TIMING_H
#define WBI_PLUGINS_TIMING_H

#include "plugins/service.h"

// Deltas that add up to a duration on paper may fall this many seconds short of it in floating point.
#define WBI_TIME_SLACK 1e-6

// The `event_capacity` of firings and completions, so that none of a frame's is dropped.
#define WBI_TIMED_EVENTS (1u << 24)

// The enum "wb.Clock".
enum { WBI_CLOCK_FRAME, WBI_CLOCK_FIXED, WBI_CLOCK_COUNT };

// The parameters `clock` and `event`, as both plugins take them.
// clang-format off
#define WBI_CLOCK_ARG \
    WB_ARG("clock", 0, WB_ARG_OPTIONAL, .type_name = "wb.Clock", .doc = "Whether frames or fixed steps move it on.")
#define WBI_EVENT_ARG(text) WB_ARG("event", WB_U32, WB_ARG_TYPE | WB_ARG_OPTIONAL, .doc = (text))
// clang-format on

// Registers the enum, and gives the tag of the entities that the fixed clock moves.
wb_status wbi_clocks_register(wb_world world, wb_type *on_fixed_clock);

// Adds "<plugin>.update" and "<plugin>.fixed_update", which run first in a frame and in a fixed step. `ticks` has a
// callback for each clock, whose only argument is the service, and `needs` the type without which it has nothing to do.
wb_status wbi_clocks_attach(const wbi_service *service, const char *plugin, const wb_system_fn *ticks,
                            const wb_type *needs);

// The seconds in the frame or the fixed step that is running: finite, and 0 or more.
double wbi_clock_delta(wb_world world);

// Destroys those of the queries that exist, and zeroes them all.
void wbi_queries_drop(wb_query *queries, uint32_t count);

// The entity that a timer or a tween belongs to.
typedef struct wbi_owner {
    wb_entity entity;
    uint32_t cluster;
    bool is_abstract;
} wbi_owner;

// Fails unless the entity is loaded.
wb_status wbi_owner_find(wb_world world, wb_entity entity, wbi_owner *owner);

// Destroys entities that a failing call has spawned, and returns that failure, which is the last error. Their ids are
// used up, so if there are any the status is positive.
wb_status wbi_abandon(wb_world world, const wb_entity *entities, uint32_t count);

// Makes entities that were just spawned, with the status `spawned`, the children of as many parents. If that fails, it
// destroys them.
wb_status wbi_adopt(wb_world world, const wb_entity *children, uint32_t count, const wb_entity *parents,
                    wb_status spawned);

// Whether this is inside an observer, where changes wait for their turn.
bool wbi_is_queueing(wb_world world);

// Whether an entity that was just spawned with a component has yet to get it, because that was in an observer.
bool wbi_is_unborn(wb_world world, wb_entity entity, wb_type component);

// Stores the name of an event type, or nothing for 0. Stored names outlast the ids of one app.
wb_status wbi_event_name_store(wb_world world, wb_type event, wb_string *name);

// The type of this category that has, or formerly had, a stored name; else 0.
wb_type wbi_type_by_stored_name(wb_world world, wb_string name, uint32_t category);

// Keeps the first failure of a series that goes on regardless, as WB_PARTIAL_CALLBACK.
void wbi_series_note(wbi_error *first, wb_status status);

#endif
