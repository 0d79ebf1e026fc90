// What a tween is made of. Each is an entity, a child of the entity that it belongs to and in the same cluster, so it
// dies, sleeps, unloads, moves and is copied with that, and its id is remapped like any other.
//
// All have a timing and names. One that drives a field has a motion too; a group has a list of members instead, each
// of which links to it; a wait has neither. Frames move on only those that are in no group.
#ifndef WBI_PLUGINS_TWEEN_TWEENS_H
#define WBI_PLUGINS_TWEEN_TWEENS_H

#include "plugins/tween/field.h"

#include <math.h>

// Levels of groups inside one another.
enum { WBI_MAX_GROUP_DEPTH = 16 };

// The `elapsed` of a tween that has not begun.
#define WBI_UNBEGUN (-(double)INFINITY)

// "wb.TweenTiming". After the delay come legs of `duration` each; with `yoyo` every second one runs backwards.
typedef struct wbi_tween_timing {
    double elapsed;
    double delay;
    double duration;
    uint32_t legs; // 0 for no end.
    uint8_t yoyo;
    uint8_t depth; // Levels of groups, from this one down.
} wbi_tween_timing;

// What a motion has yet to take from the field when its delay is over; after that it is under way.
enum { WBI_FROM_TO, WBI_TO, WBI_BY, WBI_UNDER_WAY };

// "wb.TweenMotion".
typedef struct wbi_tween_motion {
    double start;
    double end;
    uint32_t key_low; // See wbi_field_key. These four fill one word, which a tick compares at once.
    uint16_t key_high;
    uint8_t easing;
    uint8_t mode;
} wbi_tween_motion;

// "wb.TweenMember". A group's component, "wb.TweenGroup", is a list of these.
typedef struct wbi_tween_member {
    wb_entity tween;
    double start; // Seconds into the group's leg.
} wbi_tween_member;

// "wb.TweenCompleted".
typedef struct wbi_tween_completed {
    wb_entity tween;
    wb_entity entity;
} wbi_tween_completed;

// What a group needs to know of a tween.
typedef struct wbi_tween_facts {
    wb_entity tween;
    wbi_tween_timing timing;
    wbi_owner owner; // The cluster, and whether it is abstract, are the tween's own.
    wbi_numeric_field field;
    uint32_t clock;
} wbi_tween_facts;

enum {
    WBI_TWEEN_RESOURCE,
    WBI_TWEEN_EVENTS,
    WBI_TWEEN_COMPLETED,
    WBI_TWEEN_EASING,
    WBI_TWEEN_TIMING,
    WBI_TWEEN_NAMES,
    WBI_TWEEN_MOTION,
    WBI_TWEEN_MEMBER,
    WBI_TWEEN_GROUP,
    WBI_TWEEN_IN_GROUP,
    WBI_TWEEN_PAUSED,
    WBI_TWEEN_KIND,
    WBI_TWEEN_TYPE_COUNT
};

// The first two have a query for each clock.
enum { WBI_TWEENS_MOTIONS = 0, WBI_TWEENS_OTHERS = 2, WBI_TWEENS_STRAYS = 4, WBI_TWEEN_QUERY_COUNT };

typedef WBI_ARRAY(wb_entity) wbi_tween_ids;

typedef struct wbi_tweens {
    wbi_service service;
    wb_type types[WBI_TWEEN_TYPE_COUNT];
    wb_type on_fixed_clock;
    wb_query queries[WBI_TWEEN_QUERY_COUNT];
    wbi_map fields; // A cache, by key.
    // A tween that is started in an observer gets its components later. Until then this stands in for them.
    WBI_ARRAY(wbi_tween_facts) unborn;
    WBI_ARRAY(wbi_tween_completed) completed; // These three are scratch for a tick.
    WBI_ARRAY(wb_type) triggers;
    wbi_tween_ids ended;
    wbi_tween_ids listed; // The last result that was a buffer.
    uint32_t next_member; // Where in its group the next tween to join one probably is.
} wbi_tweens;

// The optional arguments of the methods that start a tween.
typedef struct wbi_tween_options {
    double delay;
    int32_t repeat;
    uint8_t yoyo;
    int32_t clock;
    wb_type event;
} wbi_tween_options;

// Tweens to start, one for each entity. Without a `component` they are waits.
typedef struct wbi_tween_order {
    const wb_entity *entities;
    uint64_t count;
    wb_type component;
    const char *field;
    uint8_t mode;
    wb_argument starts; // These two have one f64 for each entity, or one for all.
    wb_argument ends;
    double duration;
    int32_t easing;
    double stagger;
    wbi_tween_options options;
} wbi_tween_order;

// The seconds that a tween takes in all, with its delay.
WBI_INLINE double wbi_tween_length(const wbi_tween_timing *timing) {
    return timing->legs ? timing->delay + timing->duration * timing->legs : (double)INFINITY;
}

// How far through its first leg a tween is at some time, not clamped.
WBI_INLINE double wbi_first_leg_share(const wbi_tween_timing *timing, double time) {
    return (time - timing->delay) / timing->duration;
}

// The commonest case, which is decided before any other: that share is above 0 and below 1023/1024. Positive doubles
// are ordered as their bits are, so one comparison does it.
WBI_INLINE bool wbi_share_is_early(double share) {
    return wbi_load64(&share) - 1 < 0x3FEFF80000000000u - 1;
}

WBI_INLINE uint64_t wbi_motion_key(const wbi_tween_motion *motion) {
    return (uint64_t)motion->key_high << 32 | motion->key_low;
}

WBI_INLINE double wbi_tween_value(const wbi_tween_motion *motion, double eased) {
    return motion->start + (motion->end - motion->start) * eased;
}

// methods.c.
wb_resource_desc wbi_tween_resource(wb_type type);

// start.c. The ids of a start are in `listed`.
wb_status wbi_tweens_start(wbi_tweens *self, const wbi_tween_order *order);
wb_status wbi_tween_timing_make(double duration, const wbi_tween_options *options, wbi_tween_timing *timing);

// Spawns `count` tweens that are alike in clock and cluster, as `facts` says. `detail` is their third component, or 0.
wb_status wbi_tweens_spawn(wbi_tweens *self, const wbi_tween_facts *facts, uint32_t count, const wbi_tween_names *names,
                           wb_type detail, const void *details, wb_entity *ids);

// group.c.
wb_status wbi_tween_group(wbi_tweens *self, const wb_argument *members, bool in_sequence,
                          const wbi_tween_options *options, wb_entity *group);

// The observer of a link to a group. A copy of a member has one that no group knows of, and loses it.
wb_status wbi_tween_joined(void *user, const wb_notice *notice);

// lookup.c. Every method and system begins with wbi_tweens_sync.
void wbi_tweens_sync(wbi_tweens *self);
void wbi_tweens_close(void *object);

// WB_ERROR_HANDLE unless the id is that of a tween.
wb_status wbi_tween_inspect(wbi_tweens *self, wb_entity tween, wbi_tween_facts *facts);

// Lists in `listed` the tweens that belong to an entity; with `component`, and `field`, only those that drive it.
wb_status wbi_tweens_list(wbi_tweens *self, wb_entity entity, wb_type component, const char *field);

// The field that a tween's motion drives, or NULL if there is none any more.
wb_status wbi_tween_field(wbi_tweens *self, wb_entity tween, uint64_t key, const wbi_numeric_field **field);

// seek.c.
typedef struct wbi_tween_node {
    wb_entity tween;
    wb_entity owner;
    wbi_tween_timing *timing;
    wbi_tween_motion *motion; // Or NULL.
} wbi_tween_node;

// Where a tween is at some time.
typedef struct wbi_tween_position {
    double leg;   // A whole number; -1 until the delay is over.
    double share; // From 0 at the start value to 1 at the end value.
} wbi_tween_position;

wbi_tween_position wbi_tween_position_at(const wbi_tween_timing *timing, double time);

// Moves on a tween that is in no group, and notes what has completed and ended.
wb_status wbi_tween_advance(wbi_tweens *self, const wbi_tween_node *node, double delta);

// Notes that a tween is to be destroyed at the end of the tick.
wb_status wbi_tween_end(wbi_tweens *self, wb_entity tween);

// tick.c.
wb_status wbi_tweens_tick(wbi_tweens *self, uint32_t clock);

#endif
