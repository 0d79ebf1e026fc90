// Putting a tween at a time, forwards or backwards, with all that it holds. This is what every tween means; tick.c has
// a quicker way for the commonest case.
#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

// Members that one tween may visit in a tick. Only lists that were tampered with come near it.
enum { MOST_VISITS = 1 << 24 };

typedef struct journey {
    wbi_tweens *tweens;
    uint32_t depth;
    uint32_t visits;
} journey;

// The whole part of a number that is 0 or more, without a call to the maths library.
static double whole(double number) {
    return fabs(number) < 0x1p52 ? (double)(int64_t)number : number;
}

static bool runs_backwards(const wbi_tween_timing *timing, double leg) {
    return timing->yoyo && leg != 2 * whole(leg / 2);
}

static bool is_over(const wbi_tween_timing *timing, double time) {
    return time >= 0 && !wbi_share_is_early(wbi_first_leg_share(timing, time)) &&
           !(time < wbi_tween_length(timing) - WBI_TIME_SLACK);
}

wbi_tween_position wbi_tween_position_at(const wbi_tween_timing *timing, double time) {
    const double first = wbi_first_leg_share(timing, time);
    if (wbi_share_is_early(first)) return (wbi_tween_position){0, first};
    if (is_over(timing, time)) return (wbi_tween_position){(double)timing->legs - 1, timing->yoyo ? 0 : 1};
    if (!(time >= 0) || time < timing->delay - WBI_TIME_SLACK) return (wbi_tween_position){-1, 0};
    const double played = WBI_MAX(time - timing->delay, 0);
    const double leg = whole((played + WBI_TIME_SLACK) / timing->duration);
    const double share = WBI_MIN(WBI_MAX(played / timing->duration - leg, 0), 1);
    return (wbi_tween_position){leg, runs_backwards(timing, leg) ? 1 - share : share};
}

wb_status wbi_tween_end(wbi_tweens *self, wb_entity tween) {
    WBI_TRY(wbi_array_expect(&self->service.allocator, &self->ended, 1));
    wbi_array_push(&self->ended, tween);
    return WB_OK;
}

static wb_status note_completion(wbi_tweens *self, const wbi_tween_node *node) {
    WBI_TRY(wbi_array_expect(&self->service.allocator, &self->completed, 1));
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->triggers, self->completed.capacity));
    const wbi_tween_names *names = wb_get(self->service.world, node->tween, self->types[WBI_TWEEN_NAMES]);
    self->triggers.items[self->completed.count] =
        names ? wbi_type_by_stored_name(self->service.world, names->event, WB_CATEGORY_EVENT) : 0;
    wbi_array_push(&self->completed, ((wbi_tween_completed){node->tween, node->owner}));
    return WB_OK;
}

// How a step went.
typedef enum outcome { ARRIVED, HELD_UP, ENDED } outcome;

static wb_status move(wbi_tweens *self, const wbi_tween_node *node, wbi_tween_position from, wbi_tween_position to,
                      outcome *result) {
    wb_world world = self->service.world;
    wbi_tween_motion *motion = node->motion;
    const wbi_numeric_field *field;
    WBI_TRY(wbi_tween_field(self, node->tween, wbi_motion_key(motion), &field));
    if (!field || !wb_has(world, node->owner, field->component)) {
        *result = field && wb_entity_status(world, node->owner) == WB_ENTITY_UNLOADED ? HELD_UP : ENDED;
        return WB_OK;
    }
    if (from.leg < 0 && to.leg < 0) return WB_OK;
    void *component = wb_mut(world, node->owner, field->component);
    if (!component) return wb_last_status();
    if (motion->mode == WBI_TO || motion->mode == WBI_BY) motion->start = wbi_numeric_field_read(field, component);
    if (motion->mode == WBI_BY) motion->end += motion->start;
    motion->mode = WBI_UNDER_WAY;
    double value = to.share > 0 ? motion->end : motion->start;
    if (to.share > 0 && to.share < 1) value = wbi_tween_value(motion, wbi_ease(motion->easing, to.share));
    wbi_numeric_field_write(field, component, value);
    return WB_OK;
}

static wb_status seek(journey *j, const wbi_tween_node *node, double time, bool quiet, outcome *result);

// Queries skip a tween whose cluster is inactive, but a group finds its members by id.
static bool is_asleep(wb_world world, wb_entity tween) {
    wb_entity_info info = {.struct_size = sizeof info};
    return wb_entity_describe(world, tween, &info) == WB_OK &&
           wb_cluster_state(world, info.cluster) == WB_CLUSTER_INACTIVE;
}

static wb_status seek_member(journey *j, const wbi_tween_member *member, double time, bool quiet, outcome *result) {
    const wbi_tweens *self = j->tweens;
    wb_world world = self->service.world;
    wbi_tween_node node = {member->tween, .timing = wb_mut(world, member->tween, self->types[WBI_TWEEN_TIMING])};
    if (!node.timing) return WB_OK;
    double own = time < 0 || time - member->start < -WBI_TIME_SLACK ? WBI_UNBEGUN : WBI_MAX(time - member->start, 0);
    if (is_over(node.timing, own)) own = wbi_tween_length(node.timing);
    if (own == node.timing->elapsed || is_asleep(world, node.tween)) return WB_OK;
    node.owner = wb_target(world, node.tween, WB_CHILD_OF);
    if (wb_has(world, node.tween, self->types[WBI_TWEEN_MOTION]))
        node.motion = wb_mut(world, node.tween, self->types[WBI_TWEEN_MOTION]);
    return seek(j, &node, own, quiet, result);
}

// The members of a group, and the time within a leg that they were last put at.
typedef struct troupe {
    wb_entity group;
    const wbi_tween_member *members;
    uint32_t count;
    double time;
    bool has_any; // That have not ended.
} troupe;

// Going backwards the last member comes first, so that the earliest one to drive a field has the last word.
static wb_status sweep(journey *j, troupe *t, double time, bool quiet) {
    wb_world world = j->tweens->service.world;
    const bool backwards = time < t->time;
    t->time = time;
    for (uint32_t i = 0; i < t->count && j->visits < MOST_VISITS; i++, j->visits++) {
        const wbi_tween_member *member = &t->members[backwards ? t->count - 1 - i : i];
        if (wb_target(world, member->tween, j->tweens->types[WBI_TWEEN_IN_GROUP]) != t->group) {
            t->has_any |= wb_entity_status(world, member->tween) == WB_ENTITY_UNLOADED;
            continue;
        }
        outcome result = ARRIVED;
        WBI_TRY(seek_member(j, member, time, quiet || backwards, &result));
        t->has_any |= result != ENDED;
    }
    return WB_OK;
}

// Back at its very start, a group undoes even the members that take no time.
static double time_within(const wbi_tween_timing *timing, wbi_tween_position at) {
    return at.leg < 0 || (at.share == 0 && runs_backwards(timing, at.leg)) ? WBI_UNBEGUN : at.share * timing->duration;
}

// Between two legs it leaves the old one by its far edge, and enters the new one by its near edge.
static wb_status play_members(journey *j, troupe *t, const wbi_tween_timing *timing, wbi_tween_position from,
                              wbi_tween_position to, bool quiet) {
    t->time = time_within(timing, from);
    const double old_leg = WBI_MAX(from.leg, 0);
    const double new_leg = WBI_MAX(to.leg, 0);
    if (old_leg != new_leg) {
        const bool onwards = new_leg > old_leg;
        const bool leaves_at_end = onwards != runs_backwards(timing, old_leg);
        const bool enters_at_end = onwards == runs_backwards(timing, new_leg);
        WBI_TRY(sweep(j, t, leaves_at_end ? timing->duration : WBI_UNBEGUN, quiet));
        if (enters_at_end != leaves_at_end) WBI_TRY(sweep(j, t, enters_at_end ? timing->duration : WBI_UNBEGUN, quiet));
    }
    return sweep(j, t, time_within(timing, to), quiet);
}

static wb_status play_group(journey *j, const wbi_tween_node *node, wbi_tween_position from, wbi_tween_position to,
                            bool quiet, outcome *result) {
    const wbi_tweens *self = j->tweens;
    wb_world world = self->service.world;
    if (!wb_has(world, node->tween, self->types[WBI_TWEEN_GROUP])) {
        if (!node->owner) *result = ENDED; // A wait whose entity died before the two were linked.
        return WB_OK;
    }
    const wb_list *list = wb_get(world, node->tween, self->types[WBI_TWEEN_GROUP]);
    troupe t = {node->tween};
    t.members = wb_list_items(world, *list, self->types[WBI_TWEEN_MEMBER], &t.count);
    wb_status status = WB_OK;
    if (++j->depth <= WBI_MAX_GROUP_DEPTH && t.members) status = play_members(j, &t, node->timing, from, to, quiet);
    j->depth--;
    if (!t.has_any) *result = ENDED;
    return status;
}

// `quiet` keeps back completions, while a group runs backwards or is rewound.
static wb_status seek(journey *j, const wbi_tween_node *node, double time, bool quiet, outcome *result) {
    wbi_tween_timing *timing = node->timing;
    const wbi_tween_position from = wbi_tween_position_at(timing, timing->elapsed);
    const wbi_tween_position to = wbi_tween_position_at(timing, time);
    if (node->motion) {
        WBI_TRY(move(j->tweens, node, from, to, result));
    } else {
        WBI_TRY(play_group(j, node, from, to, quiet || time < timing->elapsed, result));
    }
    if (*result == ENDED) return wbi_tween_end(j->tweens, node->tween);
    if (*result == HELD_UP) return WB_OK;
    if (!quiet && is_over(timing, time) && !is_over(timing, timing->elapsed)) WBI_TRY(note_completion(j->tweens, node));
    timing->elapsed = time;
    return WB_OK;
}

wb_status wbi_tween_advance(wbi_tweens *self, const wbi_tween_node *node, double delta) {
    const double time = node->timing->elapsed > WBI_UNBEGUN ? node->timing->elapsed + delta : delta;
    outcome result = ARRIVED;
    WBI_TRY(seek(&(journey){self}, node, time, false, &result));
    return result == ARRIVED && is_over(node->timing, time) ? wbi_tween_end(self, node->tween) : WB_OK;
}
