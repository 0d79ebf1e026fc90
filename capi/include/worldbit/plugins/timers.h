/// The plugin Timers; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_TIMERS_H
#define WORLDBIT_PLUGINS_TIMERS_H

#include <worldbit/wrapper.h>

/// The enum "wb.Clock". What moves a timer or a tween on.
typedef int32_t wb_clock;
enum {
    WB_CLOCK_FRAME = 0, ///< Moves once in each frame, by the frame's delta.
    WB_CLOCK_FIXED = 1, ///< Moves once in each fixed step.
};

/// The resource "wb.Timers". Delays and intervals, which are saved and rolled back.

typedef struct wb_timers_delay_options {
    wb_entity entity; ///< The timer ends when this entity dies.
    wb_type event; ///< An event type to trigger on the entity at each firing, with its default value.
    uint64_t tag; ///< A number of yours, which each firing carries.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    bool follow; ///< Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that.
} wb_timers_delay_options;

/// Starts a timer that fires once.
/// - `duration`: In seconds.
static inline wb_status wb_timers_delay(
    wb_app app, double duration, const wb_timers_delay_options *options, uint64_t *timer) {
    wb_wrapper call = {app, WB_OK};
    wb_timers_delay_options usual;
    if (!options) options = (wb_timers_delay_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F64, &duration), wb_wrapper_value(WB_ENTITY, &options->entity),
        wb_wrapper_value(WB_U32, &options->event), wb_wrapper_value(WB_U64, &options->tag),
        wb_wrapper_value(WB_I32, &options->clock), wb_wrapper_value(WB_BOOL, &options->follow),
        wb_wrapper_value(WB_U64, timer)};
    return wb_wrapper_call(&call, "wb.Timers", "delay", args, 7);
}

typedef struct wb_timers_interval_options {
    uint32_t count; ///< How often it fires in all; 0 for no end.
    wb_entity entity; ///< The timer ends when this entity dies.
    wb_type event; ///< An event type to trigger on the entity at each firing, with its default value.
    uint64_t tag; ///< A number of yours, which each firing carries.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    bool follow; ///< Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that.
} wb_timers_interval_options;

/// Starts a timer that fires again and again.
/// - `interval`: Seconds until the first firing, and between firings.
static inline wb_status wb_timers_interval(
    wb_app app, double interval, const wb_timers_interval_options *options, uint64_t *timer) {
    wb_wrapper call = {app, WB_OK};
    wb_timers_interval_options usual;
    if (!options) options = (wb_timers_interval_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F64, &interval), wb_wrapper_value(WB_U32, &options->count),
        wb_wrapper_value(WB_ENTITY, &options->entity), wb_wrapper_value(WB_U32, &options->event),
        wb_wrapper_value(WB_U64, &options->tag), wb_wrapper_value(WB_I32, &options->clock),
        wb_wrapper_value(WB_BOOL, &options->follow), wb_wrapper_value(WB_U64, timer)};
    return wb_wrapper_call(&call, "wb.Timers", "interval", args, 8);
}

/// Stops a timer's time until it is resumed.
static inline wb_status wb_timers_pause(wb_app app, uint64_t timer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer)};
    return wb_wrapper_call(&call, "wb.Timers", "pause", args, 1);
}

/// Lets a paused timer go on.
static inline wb_status wb_timers_resume(wb_app app, uint64_t timer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer)};
    return wb_wrapper_call(&call, "wb.Timers", "resume", args, 1);
}

/// Starts a timer's time and its count anew. A paused one stays paused.
static inline wb_status wb_timers_reset(wb_app app, uint64_t timer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer)};
    return wb_wrapper_call(&call, "wb.Timers", "reset", args, 1);
}

/// Ends a timer without firing it.
static inline wb_status wb_timers_cancel(wb_app app, uint64_t timer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer)};
    return wb_wrapper_call(&call, "wb.Timers", "cancel", args, 1);
}

/// Cancels the timers that are tied to an entity, and counts them. It looks at every timer.
static inline wb_status wb_timers_cancel_entity(wb_app app, wb_entity entity, uint32_t *count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U32, count)};
    return wb_wrapper_call(&call, "wb.Timers", "cancel_entity", args, 2);
}

/// The timers that are tied to an entity. It looks at every timer.
static inline wb_status wb_timers_of_entity(
    wb_app app, wb_entity entity, const uint64_t **timers, uint64_t *timers_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_result(WB_U64)};
    if (wb_wrapper_call(&call, "wb.Timers", "of_entity", args, 2) < WB_OK) return call.status;
    if (timers) *timers = (const uint64_t *)args[1].data;
    if (timers_count) *timers_count = args[1].count;
    return call.status;
}

/// Whether a timer is waiting or paused. Any number may be asked about.
static inline wb_status wb_timers_active(wb_app app, uint64_t timer, bool *active) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer), wb_wrapper_value(WB_BOOL, active)};
    return wb_wrapper_call(&call, "wb.Timers", "active", args, 2);
}

/// Whether a timer is paused.
static inline wb_status wb_timers_paused(wb_app app, uint64_t timer, bool *paused) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer), wb_wrapper_value(WB_BOOL, paused)};
    return wb_wrapper_call(&call, "wb.Timers", "paused", args, 2);
}

/// Seconds until a timer next fires, at a time scale of 1.
static inline wb_status wb_timers_remaining(wb_app app, uint64_t timer, double *seconds) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_U64, &timer), wb_wrapper_value(WB_F64, seconds)};
    return wb_wrapper_call(&call, "wb.Timers", "remaining", args, 2);
}

/// Sets how fast all timers of this world run, on top of Time.scale.
/// - `scale`: 0 stops them all.
static inline wb_status wb_timers_set_time_scale(wb_app app, double scale) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_F64, &scale)};
    return wb_wrapper_call(&call, "wb.Timers", "set_time_scale", args, 1);
}

/// How fast the timers run.
static inline wb_status wb_timers_time_scale(wb_app app, double *scale) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_F64, scale)};
    return wb_wrapper_call(&call, "wb.Timers", "time_scale", args, 1);
}

/// The event "wb.TimerFired". One firing of a timer.
typedef struct wb_timer_fired {
    uint64_t timer;
    wb_entity entity; ///< The one that it is tied to, or null.
    uint64_t tag; ///< As given when it was started.
    uint64_t number; ///< Which of its firings this is, from 1.
    double late; ///< Seconds since it was due.
    uint8_t last; ///< A bool. The timer has ended with it.
} wb_timer_fired;

/// The resource "wb.TimersEvents". This frame's firings, the earliest first.
typedef struct wb_timers_events {
    wb_list events; ///< Of wb_timer_fired.
} wb_timers_events;

#endif
// NOLINTEND
