// The standard plugin "Tween": its types and its systems.
#include "plugins/tween/plugin.h"

#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

// clang-format off
#define EASING(name, curve, way) {sizeof(wb_enumerator_desc), name, WBI_EASING(WBI_##curve, WBI_EASE_##way)}
#define EASINGS(name, curve) \
    EASING("in_" name, curve, IN), EASING("out_" name, curve, OUT), EASING("in_out_" name, curve, IN_OUT)
// clang-format on

static const wb_enumerator_desc easings[WBI_EASING_COUNT] = {
    {sizeof(wb_enumerator_desc), "linear", 0},
    EASINGS("sine", SINE),
    EASINGS("quad", QUAD),
    EASINGS("cubic", CUBIC),
    EASINGS("quart", QUART),
    EASINGS("quint", QUINT),
    EASINGS("expo", EXPO),
    EASINGS("circ", CIRC),
    EASINGS("back", BACK),
    EASINGS("elastic", ELASTIC),
    EASINGS("bounce", BOUNCE),
};

static const wb_field_desc events_fields[] = {
    {sizeof(wb_field_desc), "events", .type_name = "wb.TweenCompleted", .flags = WB_FIELD_LIST}};
static const wb_field_desc completed_fields[] = {
    WB_FIELD(wbi_tween_completed, tween, WB_ENTITY),
    {WB_FIELD_AT(wbi_tween_completed, entity), .type = WB_ENTITY,
     .doc = "The one that it belongs to; null for a group of unrelated entities."},
};
static const wb_field_desc timing_fields[] = {
    WB_FIELD(wbi_tween_timing, elapsed, WB_F64),  WB_FIELD(wbi_tween_timing, delay, WB_F64),
    WB_FIELD(wbi_tween_timing, duration, WB_F64), WB_FIELD(wbi_tween_timing, legs, WB_U32),
    WB_FIELD(wbi_tween_timing, yoyo, WB_BOOL),    WB_FIELD(wbi_tween_timing, depth, WB_U8),
};
static const wb_field_desc names_fields[] = {WB_FIELD(wbi_tween_names, component, WB_STRING),
                                             WB_FIELD(wbi_tween_names, field, WB_STRING),
                                             WB_FIELD(wbi_tween_names, event, WB_STRING)};
static const wb_field_desc motion_fields[] = {
    WB_FIELD(wbi_tween_motion, start, WB_F64),   WB_FIELD(wbi_tween_motion, end, WB_F64),
    WB_FIELD(wbi_tween_motion, key_low, WB_U32), WB_FIELD(wbi_tween_motion, key_high, WB_U16),
    WB_FIELD(wbi_tween_motion, easing, WB_U8),   WB_FIELD(wbi_tween_motion, mode, WB_U8),
};
static const wb_field_desc member_fields[] = {WB_FIELD(wbi_tween_member, tween, WB_ENTITY),
                                              WB_FIELD(wbi_tween_member, start, WB_F64)};
static const wb_field_desc group_fields[] = {
    {sizeof(wb_field_desc), "members", .type_name = "wb.TweenMember", .flags = WB_FIELD_LIST}};

static const wb_type_desc types[WBI_TWEEN_TYPE_COUNT] = {
    [WBI_TWEEN_RESOURCE] = {WBI_TYPE(Tween, RESOURCE, 0)},
    [WBI_TWEEN_EVENTS] = {WBI_DATA(TweenEvents, RESOURCE, WB_TYPE_WORLD_SCOPE | WB_TYPE_TRANSIENT, wb_list,
                                   events_fields),
                          .doc = "The tweens that completed in this frame."},
    [WBI_TWEEN_COMPLETED] = {WBI_DATA(TweenCompleted, EVENT, 0, wbi_tween_completed, completed_fields),
                             .event_capacity = WBI_TIMED_EVENTS, .doc = "A tween has played to its end."},
    [WBI_TWEEN_EASING] = {WBI_TYPE(Easing, ENUM, 0), .enumerators = easings, .enumerator_count = WB_COUNT(easings),
                          .doc = "How a tween's speed changes: in starts gently, and out ends gently."},
    [WBI_TWEEN_TIMING] = {WBI_DATA(TweenTiming, COMPONENT, 0, wbi_tween_timing, timing_fields)},
    [WBI_TWEEN_NAMES] = {WBI_DATA(TweenNames, COMPONENT, 0, wbi_tween_names, names_fields)},
    [WBI_TWEEN_MOTION] = {WBI_DATA(TweenMotion, COMPONENT, 0, wbi_tween_motion, motion_fields)},
    [WBI_TWEEN_MEMBER] = {WBI_DATA(TweenMember, STRUCT, 0, wbi_tween_member, member_fields)},
    [WBI_TWEEN_GROUP] = {WBI_DATA(TweenGroup, LIST, 0, wb_list, group_fields)},
    [WBI_TWEEN_IN_GROUP] = {WBI_TYPE(TweenInGroup, RELATION, WB_TYPE_DESTROY_WITH_TARGET)},
    [WBI_TWEEN_PAUSED] = {WBI_TYPE(TweenPaused, TAG, 0)},
    [WBI_TWEEN_KIND] = {WBI_TYPE(TweenKind, KIND, 0)},
};

static wb_status tick_frame(void *user, void *const *args) {
    (void)user;
    return wbi_tweens_tick(args[0], WBI_CLOCK_FRAME);
}

static wb_status tick_fixed(void *user, void *const *args) {
    (void)user;
    return wbi_tweens_tick(args[0], WBI_CLOCK_FIXED);
}

static wb_status observe_joining(wb_app app, wb_type in_group) {
    const wb_query_desc any = {sizeof any, .flags = WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE};
    const wb_observer_desc desc = {sizeof desc, WB_ON_RELATION_SET, in_group, .query = &any,
                                   .callback = wbi_tween_joined};
    wb_observer observer;
    return wb_app_observe(app, &desc, &observer);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[WBI_TWEEN_TYPE_COUNT];
    wb_type on_fixed_clock;
    WBI_TRY(wbi_clocks_register(wb_app_world(app), &on_fixed_clock));
    WBI_TRY(wb_register_all(wb_app_world(app), types, WBI_TWEEN_TYPE_COUNT, ids));
    WBI_TRY(wb_app_resource_define(app, &(wb_resource_desc){sizeof(wb_resource_desc), ids[WBI_TWEEN_EVENTS],
                                                            WB_RESOURCE_EVENTS, .doc = types[WBI_TWEEN_EVENTS].doc}));
    const wb_resource_desc resource = wbi_tween_resource(ids[WBI_TWEEN_RESOURCE]);
    wbi_tweens *self = wbi_service_publish(app, &resource, sizeof *self, wbi_tweens_close);
    if (!self) return wb_last_status();
    memcpy(self->types, ids, sizeof ids);
    self->on_fixed_clock = on_fixed_clock;
    WBI_TRY(observe_joining(app, ids[WBI_TWEEN_IN_GROUP]));
    static const wb_system_fn ticks[WBI_CLOCK_COUNT] = {tick_frame, tick_fixed};
    return wbi_clocks_attach(&self->service, "Tween", ticks, (wb_type[]){ids[WBI_TWEEN_TIMING], on_fixed_clock});
}

const wb_plugin_desc *wbi_tween_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Tween", build};
    return &plugin;
}
