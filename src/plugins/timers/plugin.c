// The standard plugin "Timers": its types, its systems and its reflected methods.
#include "plugins/timers/plugin.h"

#include "plugins/timers/page.h"

#include <math.h>

static wb_status start(wbi_timers *self, wbi_timer timer, wb_type event, int32_t clock, bool follows, uint64_t *id) {
    wbi_timers_sync(self);
    wb_world world = self->service.world;
    wb_world_info info = {.struct_size = sizeof info};
    WBI_TRY(wb_world_describe(world, &info));
    wbi_owner owner = {.cluster = (uint32_t)info.default_cluster};
    timer.tied = timer.entity != 0;
    if (timer.tied) WBI_TRY(wbi_owner_find(world, timer.entity, &owner));
    if (!timer.tied && (event || follows))
        return wbi_fail(WB_ERROR_ARGUMENT, "`%s` needs an `entity`: give one", event ? "event" : "follow");
    WBI_TRY(wbi_event_name_store(world, event, &timer.event));
    wb_status status = wbi_timer_add(self, timer, &owner, (uint32_t)clock, follows || owner.is_abstract, id);
    wb_string_assign(world, &timer.event, "", 0);
    return status;
}

static wb_status delay(wbi_timers *self, double duration, wb_entity entity, wb_type event, uint64_t tag, int32_t clock,
                       uint8_t follow, uint64_t *id) {
    WBI_TRY(wbi_seconds_check("duration", duration));
    return start(self, (wbi_timer){.interval = duration, .count = 1, .entity = entity, .tag = tag}, event, clock,
                 follow, id);
}

static wb_status interval(wbi_timers *self, double seconds, uint32_t count, wb_entity entity, wb_type event,
                          uint64_t tag, int32_t clock, uint8_t follow, uint64_t *id) {
    WBI_TRY(wbi_seconds_check("interval", seconds));
    if (seconds == 0 && count == 0)
        return wbi_fail(WB_ERROR_ARGUMENT, "`interval` is 0, so it would never stop firing: give more, or a `count`");
    return start(self, (wbi_timer){.interval = seconds, .count = count, .entity = entity, .tag = tag}, event, clock,
                 follow, id);
}

static wb_status find(wbi_timers *self, uint64_t id, wbi_timer_place *place) {
    wbi_timers_sync(self);
    if (wbi_timer_find(self, id, place)) return WB_OK;
    return wbi_fail(WB_ERROR_HANDLE, "timer %" PRIu64 " has ended, is not loaded or never existed: ask `active` first",
                    id);
}

static wb_status set_paused(wbi_timers *self, uint64_t id, bool paused) {
    wbi_timer_place place;
    WBI_TRY(find(self, id, &place));
    wbi_timer timer = *place.timer;
    if ((timer.paused != 0) == paused) return WB_OK;
    timer.paused = paused;
    timer.start += paused ? -place.page->now : place.page->now;
    return wbi_timer_replace(self, &place, &timer);
}

static wb_status pause_timer(wbi_timers *self, uint64_t id) {
    return set_paused(self, id, true);
}

static wb_status resume(wbi_timers *self, uint64_t id) {
    return set_paused(self, id, false);
}

static wb_status reset(wbi_timers *self, uint64_t id) {
    wbi_timer_place place;
    WBI_TRY(find(self, id, &place));
    wbi_timer timer = *place.timer;
    timer.start = timer.paused ? 0 : place.page->now;
    timer.fired = 0;
    return wbi_timer_replace(self, &place, &timer);
}

static wb_status cancel(wbi_timers *self, uint64_t id) {
    wbi_timer_place place;
    WBI_TRY(find(self, id, &place));
    return wbi_timer_erase(self, place.page, place.index);
}

static wb_status of_entity(wbi_timers *self, wb_entity entity, wb_argument *timers) {
    wbi_timers_sync(self);
    wbi_owner owner;
    WBI_TRY(wbi_owner_find(self->service.world, entity, &owner));
    WBI_TRY(wbi_timers_list(self, entity));
    timers->data = self->listed.items;
    timers->count = self->listed.count;
    return WB_OK;
}

static wb_status cancel_entity(wbi_timers *self, wb_entity entity, uint32_t *count) {
    wb_argument ids;
    WBI_TRY(of_entity(self, entity, &ids));
    wbi_timer_place place;
    for (uint32_t i = 0; i < self->listed.count; i++) { // Only unsharing a list can fail, so that comes first.
        if (!wbi_timer_find(self, self->listed.items[i], &place)) continue;
        const wbi_timer same = *place.timer;
        WBI_TRY(wbi_timer_replace(self, &place, &same));
    }
    for (uint32_t i = 0; i < self->listed.count; i++) *count += cancel(self, self->listed.items[i]) == WB_OK;
    return WB_OK;
}

static wb_status active(wbi_timers *self, uint64_t id, uint8_t *answer) {
    wbi_timers_sync(self);
    wbi_timer_place place;
    *answer = wbi_timer_find(self, id, &place);
    return WB_OK;
}

static wb_status paused(wbi_timers *self, uint64_t id, uint8_t *answer) {
    wbi_timer_place place;
    WBI_TRY(find(self, id, &place));
    *answer = place.timer->paused != 0;
    return WB_OK;
}

static wb_status remaining(wbi_timers *self, uint64_t id, double *seconds) {
    wbi_timer_place place;
    WBI_TRY(find(self, id, &place));
    double left = wbi_timer_due(place.timer, place.timer->fired) - (place.timer->paused ? 0 : place.page->now);
    *seconds = left > 0 ? left : 0;
    return WB_OK;
}

static wb_status set_time_scale(wbi_timers *self, double scale) {
    if (!(scale >= 0) || !isfinite(scale))
        return wbi_fail(WB_ERROR_ARGUMENT, "`scale` is %g: give a finite number, 0 or more", scale);
    return wb_app_resource_set(self->service.app, self->types[WBI_TIMERS_SETTINGS], &scale);
}

static wb_status time_scale(wbi_timers *self, double *scale) {
    const double *current = wb_app_resource_get(self->service.app, self->types[WBI_TIMERS_SETTINGS]);
    if (!current) return wb_last_status();
    *scale = *current;
    return WB_OK;
}

static wb_status tick_frame(void *user, void *const *args) {
    (void)user;
    return wbi_timers_tick(args[0], WBI_CLOCK_FRAME);
}

static wb_status tick_fixed(void *user, void *const *args) {
    (void)user;
    return wbi_timers_tick(args[0], WBI_CLOCK_FIXED);
}

static const wb_field_desc timer_fields[] = {
    WB_FIELD(wbi_timer, start, WB_F64), WB_FIELD(wbi_timer, interval, WB_F64),  WB_FIELD(wbi_timer, fired, WB_U64),
    WB_FIELD(wbi_timer, tag, WB_U64),   WB_FIELD(wbi_timer, entity, WB_ENTITY), WB_FIELD(wbi_timer, event, WB_STRING),
    WB_FIELD(wbi_timer, count, WB_U32), WB_FIELD(wbi_timer, serial, WB_U32),    WB_FIELD(wbi_timer, paused, WB_BOOL),
    WB_FIELD(wbi_timer, tied, WB_BOOL),
};
static const wb_field_desc page_fields[] = {
    WB_FIELD(wbi_timer_page, now, WB_F64),
    WB_FIELD(wbi_timer_page, excess, WB_F64),
    WB_FIELD(wbi_timer_page, next_due, WB_F64),
    {WB_FIELD_AT(wbi_timer_page, timers), .type_name = "wb.Timer", .flags = WB_FIELD_LIST},
    WB_FIELD(wbi_timer_page, room, WB_U32),
    WB_FIELD(wbi_timer_page, next_serial, WB_U32),
    WB_FIELD(wbi_timer_page, ticks, WB_U32),
};
static const wb_field_desc fired_fields[] = {
    WB_FIELD(wbi_timer_fired, timer, WB_U64),
    {WB_FIELD_AT(wbi_timer_fired, entity), .type = WB_ENTITY, .doc = "The one that it is tied to, or null."},
    {WB_FIELD_AT(wbi_timer_fired, tag), .type = WB_U64, .doc = "As given when it was started."},
    {WB_FIELD_AT(wbi_timer_fired, number), .type = WB_U64, .doc = "Which of its firings this is, from 1."},
    {WB_FIELD_AT(wbi_timer_fired, late), .type = WB_F64, .doc = "Seconds since it was due."},
    {WB_FIELD_AT(wbi_timer_fired, last), .type = WB_BOOL, .doc = "The timer has ended with it."},
};
static const wb_field_desc events_fields[] = {
    {sizeof(wb_field_desc), "events", .type_name = "wb.TimerFired", .flags = WB_FIELD_LIST}};
static const wb_field_desc settings_fields[] = {{sizeof(wb_field_desc), "time_scale", .type = WB_F64}};
static const double unscaled = 1;

static const wb_type_desc types[WBI_TIMERS_TYPE_COUNT] = {
    [WBI_TIMERS_RESOURCE] = {WBI_TYPE(Timers, RESOURCE, 0)},
    [WBI_TIMERS_SETTINGS] = {WBI_DATA(TimerSettings, RESOURCE, WB_TYPE_WORLD_SCOPE, double, settings_fields),
                             .default_value = &unscaled},
    [WBI_TIMERS_EVENTS] = {WBI_DATA(TimersEvents, RESOURCE, WB_TYPE_WORLD_SCOPE | WB_TYPE_TRANSIENT, wb_list,
                                    events_fields),
                           .doc = "This frame's firings, the earliest first."},
    [WBI_TIMERS_FIRED] = {WBI_DATA(TimerFired, EVENT, 0, wbi_timer_fired, fired_fields),
                          .event_capacity = WBI_TIMED_EVENTS, .doc = "One firing of a timer."},
    [WBI_TIMERS_TIMER] = {WBI_DATA(Timer, STRUCT, 0, wbi_timer, timer_fields)},
    [WBI_TIMERS_PAGE] = {WBI_DATA(TimerPage, COMPONENT, 0, wbi_timer_page, page_fields)},
    [WBI_TIMERS_KIND] = {WBI_TYPE(TimerKind, KIND, 0)},
};

// clang-format off
#define START_OPTIONS \
    WB_ARG("entity", WB_ENTITY, WB_ARG_OPTIONAL, .doc = "The timer ends when this entity dies."), \
    WBI_EVENT_ARG("An event type to trigger on the entity at each firing, with its default value."), \
    WB_ARG("tag", WB_U64, WB_ARG_OPTIONAL, .doc = "A number of yours, which each firing carries."), \
    WBI_CLOCK_ARG, \
    WB_ARG("follow", WB_BOOL, WB_ARG_OPTIONAL, \
           .doc = "Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that."), \
    WB_ARG("timer", WB_U64, WB_ARG_RESULT)
// clang-format on
#define TIMER WB_ARG("timer", WB_U64, 0)

static const wb_method_param_desc delay_params[] = {WB_ARG("duration", WB_F64, 0, .doc = "In seconds."), START_OPTIONS};
static const wb_method_param_desc interval_params[] = {
    WB_ARG("interval", WB_F64, 0, .doc = "Seconds until the first firing, and between firings."),
    WB_ARG("count", WB_U32, WB_ARG_OPTIONAL, .doc = "How often it fires in all; 0 for no end."), START_OPTIONS};
static const wb_method_param_desc timer_params[] = {TIMER};
static const wb_method_param_desc active_params[] = {TIMER, WB_ARG("active", WB_BOOL, WB_ARG_RESULT)};
static const wb_method_param_desc paused_params[] = {TIMER, WB_ARG("paused", WB_BOOL, WB_ARG_RESULT)};
static const wb_method_param_desc remaining_params[] = {TIMER, WB_ARG("seconds", WB_F64, WB_ARG_RESULT)};
static const wb_method_param_desc of_entity_params[] = {WB_ARG("entity", WB_ENTITY, 0),
                                                        WB_ARG("timers", WB_U64, WB_ARG_BUFFER | WB_ARG_RESULT)};
static const wb_method_param_desc cancel_entity_params[] = {WB_ARG("entity", WB_ENTITY, 0),
                                                            WB_ARG("count", WB_U32, WB_ARG_RESULT)};
static const wb_method_param_desc set_scale_params[] = {WB_ARG("scale", WB_F64, 0, .doc = "0 stops them all.")};
static const wb_method_param_desc scale_params[] = {WB_ARG("scale", WB_F64, WB_ARG_RESULT)};

static const wb_method_desc methods[] = {
    WB_METHOD("delay", delay, delay_params, "Starts a timer that fires once."),
    WB_METHOD("interval", interval, interval_params, "Starts a timer that fires again and again."),
    WB_METHOD("pause", pause_timer, timer_params, "Stops a timer's time until it is resumed."),
    WB_METHOD("resume", resume, timer_params, "Lets a paused timer go on."),
    WB_METHOD("reset", reset, timer_params, "Starts a timer's time and its count anew. A paused one stays paused."),
    WB_METHOD("cancel", cancel, timer_params, "Ends a timer without firing it."),
    WB_METHOD("cancel_entity", cancel_entity, cancel_entity_params,
              "Cancels the timers that are tied to an entity, and counts them. It looks at every timer."),
    WB_METHOD("of_entity", of_entity, of_entity_params,
              "The timers that are tied to an entity. It looks at every timer.", .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("active", active, active_params, "Whether a timer is waiting or paused. Any number may be asked about.",
              .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("paused", paused, paused_params, "Whether a timer is paused.", .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("remaining", remaining, remaining_params, "Seconds until a timer next fires, at a time scale of 1.",
              .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("set_time_scale", set_time_scale, set_scale_params,
              "Sets how fast all timers of this world run, on top of Time.scale."),
    WB_METHOD("time_scale", time_scale, scale_params, "How fast the timers run.", .flags = WB_METHOD_READ_ONLY),
};

static wb_status observe_births(wb_app app, wb_type page) {
    const wb_term term = WB_WRITE(page);
    const wb_query_desc any = {sizeof any, &term, 1, WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE};
    wb_observer observer;
    return wb_app_observe(app, &(wb_observer_desc){sizeof(wb_observer_desc), WB_ON_ADD, page, 0, &any, wbi_page_born},
                          &observer);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[WBI_TIMERS_TYPE_COUNT];
    wb_type on_fixed_clock;
    WBI_TRY(wbi_clocks_register(wb_app_world(app), &on_fixed_clock));
    WBI_TRY(wb_register_all(wb_app_world(app), types, WBI_TIMERS_TYPE_COUNT, ids));
    WBI_TRY(wb_app_resource_define(app, &(wb_resource_desc){sizeof(wb_resource_desc), ids[WBI_TIMERS_EVENTS],
                                                            WB_RESOURCE_EVENTS, .doc = types[WBI_TIMERS_EVENTS].doc}));
    const wb_resource_desc resource = {
        sizeof resource, ids[WBI_TIMERS_RESOURCE], WB_RESOURCE_REQUIRED,
        methods,         WB_COUNT(methods),        .doc = "Delays and intervals, which are saved and rolled back."};
    wbi_timers *self = wbi_service_publish(app, &resource, sizeof *self, wbi_timers_close);
    if (!self) return wb_last_status();
    memcpy(self->types, ids, sizeof ids);
    self->on_fixed_clock = on_fixed_clock;
    WBI_TRY(observe_births(app, ids[WBI_TIMERS_PAGE]));
    static const wb_system_fn ticks[WBI_CLOCK_COUNT] = {tick_frame, tick_fixed};
    return wbi_clocks_attach(&self->service, "Timers", ticks, (wb_type[]){ids[WBI_TIMERS_PAGE], on_fixed_clock});
}

const wb_plugin_desc *wbi_timers_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Timers", build};
    return &plugin;
}
