// Making sequences and parallel groups out of tweens that have not begun.
#include "plugins/tween/tweens.h"

static uint64_t depth_of(wb_world world, wb_entity entity) {
    uint64_t depth = 0;
    for (; entity; entity = wb_target(world, entity, WB_CHILD_OF)) depth++;
    return depth;
}

// The nearest entity that is, or is an ancestor of, both; or 0.
static wb_entity common_ancestor(wb_world world, wb_entity a, wb_entity b) {
    if (a == b) return a;
    if (!a || !b) return 0;
    uint64_t depth_a = depth_of(world, a);
    uint64_t depth_b = depth_of(world, b);
    while (a != b) {
        if (depth_a >= depth_b) {
            a = wb_target(world, a, WB_CHILD_OF);
            depth_a--;
        } else {
            b = wb_target(world, b, WB_CHILD_OF);
            depth_b--;
        }
    }
    return a;
}

static wb_status check_member(const wbi_tweens *self, const wbi_tween_facts *member, const wbi_tween_facts *group,
                              const wbi_map *earlier) {
    const char *fault = NULL;
    if (member->timing.depth >= WBI_MAX_GROUP_DEPTH) fault = "holds 16 levels of groups, which is the limit";
    if (member->clock != group->clock) fault = "runs on another clock than the first: give them all the same";
    if (member->owner.is_abstract != group->owner.is_abstract)
        fault = "and the first are not both of Abstract entities: group a template's tweens apart";
    if (!member->timing.legs) fault = "has no end: repeat the group instead";
    if (member->timing.elapsed >= 0) fault = "has begun: group tweens in the frame that starts them";
    if (wb_has(self->service.world, member->tween, self->types[WBI_TWEEN_PAUSED]))
        fault = "is paused: resume it, and pause the group";
    if (wb_target(self->service.world, member->tween, self->types[WBI_TWEEN_IN_GROUP]))
        fault = "is in a group already: start another like it";
    if (wbi_map_get(earlier, member->tween)) fault = "is listed twice: start another like it";
    return fault ? wbi_fail(WB_ERROR_STATE, "tween %" PRIu64 " %s", member->tween, fault) : WB_OK;
}

// A group in the making.
typedef struct roster {
    uint32_t count;
    wb_entity *ids;
    wbi_map seen;
    wb_list members;
    wbi_tween_names names;
    wbi_tween_facts facts;
} roster;

// Lays the members out in time, and leaves the length of them all in the timing's `duration`.
static wb_status lay_out(wbi_tweens *self, roster *r, bool in_sequence) {
    wb_world world = self->service.world;
    WBI_TRY(wbi_map_expect(&r->seen, &self->service.allocator, r->count));
    WBI_TRY(wb_list_assign(world, &r->members, self->types[WBI_TWEEN_MEMBER], NULL, r->count));
    wbi_tween_member *members = wb_list_mut(world, &r->members, self->types[WBI_TWEEN_MEMBER], &r->count);
    if (!members) return wb_last_status();
    wbi_tween_timing *timing = &r->facts.timing;
    for (uint32_t i = 0; i < r->count; i++) {
        wbi_tween_facts member;
        WBI_TRY(wbi_tween_inspect(self, r->ids[i], &member));
        if (i == 0) r->facts = (wbi_tween_facts){.owner = member.owner, .clock = member.clock};
        WBI_TRY(check_member(self, &member, &r->facts, &r->seen));
        wbi_map_put(&r->seen, member.tween, r);
        members[i] = (wbi_tween_member){member.tween, in_sequence ? timing->duration : 0};
        timing->duration = WBI_MAX(timing->duration, members[i].start + wbi_tween_length(&member.timing));
        timing->depth = (uint8_t)WBI_MAX(timing->depth, member.timing.depth + 1);
        // So that unloading one member's cluster does not end the others.
        if (member.owner.cluster != r->facts.owner.cluster) r->facts.owner.cluster = 0;
        r->facts.owner.entity = common_ancestor(world, r->facts.owner.entity, member.owner.entity);
    }
    return WB_OK;
}

static wb_status form(wbi_tweens *self, roster *r, bool in_sequence, const wbi_tween_options *options,
                      wb_entity *group) {
    wb_world world = self->service.world;
    WBI_TRY(lay_out(self, r, in_sequence));
    const wbi_tween_timing laid_out = r->facts.timing;
    WBI_TRY(wbi_tween_timing_make(laid_out.duration, options, &r->facts.timing));
    r->facts.timing.depth = laid_out.depth;
    wbi_owner *owner = &r->facts.owner;
    wb_entity_info info = {.struct_size = sizeof info};
    if (owner->entity && wb_entity_describe(world, owner->entity, &info) == WB_OK) owner->cluster = info.cluster;
    if (options->event && !owner->entity) {
        return wbi_fail(WB_ERROR_ARGUMENT, "`event` has no entity to be triggered on, since the members' entities have "
                                           "no ancestor in common: give it to a member, or read wb.TweenEvents");
    }
    WBI_TRY(wbi_event_name_store(world, options->event, &r->names.event));
    wb_status status =
        wbi_tweens_spawn(self, &r->facts, 1, &r->names, self->types[WBI_TWEEN_GROUP], &r->members, group);
    if (status >= WB_OK && owner->entity) status = wbi_adopt(world, group, 1, &owner->entity, status);
    if (status < WB_OK || wb_entity_status(world, *group) == WB_ENTITY_DEAD) return status;
    wb_status linked = wb_link_many(world, r->ids, r->count, self->types[WBI_TWEEN_IN_GROUP], group, 1);
    if (linked < WB_OK) return wbi_abandon(world, group, 1);
    return linked == WB_OK ? status : linked;
}

wb_status wbi_tween_group(wbi_tweens *self, const wb_argument *members, bool in_sequence,
                          const wbi_tween_options *options, wb_entity *group) {
    wbi_tweens_sync(self);
    if (members->count == 0 || members->count > INT32_MAX / sizeof(wbi_tween_member))
        return wbi_fail(WB_ERROR_ARGUMENT, "`tweens` has %" PRIu64 " items: give a group one or more", members->count);
    // A copy, since they may be the result of an earlier call, which an observer could replace.
    roster r = {(uint32_t)members->count, wbi_alloc(&self->service.allocator, members->count * sizeof(wb_entity))};
    if (!r.ids) return WB_ERROR_MEMORY;
    memcpy(r.ids, members->data, r.count * sizeof(wb_entity));
    wb_status status = form(self, &r, in_sequence, options, group);
    wb_value_release(self->service.world, self->types[WBI_TWEEN_GROUP], &r.members);
    wb_value_release(self->service.world, self->types[WBI_TWEEN_NAMES], &r.names);
    wbi_map_free(&r.seen, &self->service.allocator);
    wbi_free(&self->service.allocator, r.ids);
    return status;
}

wb_status wbi_tween_joined(void *user, const wb_notice *notice) {
    (void)user;
    wb_world world = notice->world;
    wbi_tweens *self = wb_app_resource_object(wb_world_app(world), wb_type_find(world, "wb.Tween"), NULL);
    if (!self || notice->reason != WB_REASON_CHANGE) return WB_OK;
    const wb_list *list = wb_get(world, notice->new_target, self->types[WBI_TWEEN_GROUP]);
    uint32_t count = 0;
    const wbi_tween_member *members = list ? wb_list_items(world, *list, self->types[WBI_TWEEN_MEMBER], &count) : NULL;
    for (uint32_t i = 0; members && i < count; i++) {
        const uint32_t at = (self->next_member + i) % count;
        if (members[at].tween != notice->entity) continue;
        self->next_member = at + 1;
        return WB_OK;
    }
    return wb_unlink(world, notice->entity, notice->type, notice->new_target);
}
