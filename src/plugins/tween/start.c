// Starting tweens: checking the arguments, and spawning the entities.
#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

wb_status wbi_tween_timing_make(double duration, const wbi_tween_options *options, wbi_tween_timing *timing) {
    WBI_TRY(wbi_seconds_check("duration", duration));
    WBI_TRY(wbi_seconds_check("delay", options->delay));
    if (options->repeat < -1 || options->repeat == INT32_MAX) {
        return wbi_fail(WB_ERROR_ARGUMENT, "`repeat` is %d: give how often to play it again, or -1 for no end",
                        options->repeat);
    }
    if (options->repeat == -1 && duration == 0)
        return wbi_fail(WB_ERROR_ARGUMENT, "`repeat` is -1, but the duration is 0: only what takes time can go on");
    const uint32_t legs = (uint32_t)(options->repeat + 1) * (options->yoyo ? 2 : 1);
    *timing = (wbi_tween_timing){WBI_UNBEGUN, options->delay, duration, legs, options->yoyo != 0};
    if (!legs || isfinite(wbi_tween_length(timing))) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "a `duration` of %g seconds is too long to add up", duration);
}

static wb_status spawn_unlinked(const wbi_tweens *self, const wbi_tween_facts *facts, uint32_t count,
                                const wbi_tween_names *names, wb_type detail, const void *details, wb_entity *ids) {
    wb_type types[5] = {self->types[WBI_TWEEN_TIMING], self->types[WBI_TWEEN_NAMES], detail};
    const void *values[5] = {&facts->timing, names, details};
    const uint32_t strides[5] = {sizeof *facts, 0, sizeof(wbi_tween_motion)}; // Groups come one at a time.
    uint32_t type_count = detail ? 3 : 2;
    if (facts->clock == WBI_CLOCK_FIXED) types[type_count++] = self->on_fixed_clock;
    if (facts->owner.is_abstract) types[type_count++] = WB_ABSTRACT;
    const wb_place place = {sizeof place, self->types[WBI_TWEEN_KIND], facts->owner.cluster, WB_PLACE_IN_CLUSTER};
    return wb_spawn_many(self->service.world, &place, types, values, strides, type_count, ids, count);
}

// Births are in order, so the last one tells whether all are over.
static void forget_the_born(wbi_tweens *self) {
    const wbi_tween_facts *last = self->unborn.count ? &self->unborn.items[self->unborn.count - 1] : NULL;
    if (last && !wbi_is_unborn(self->service.world, last->tween, self->types[WBI_TWEEN_TIMING])) self->unborn.count = 0;
}

wb_status wbi_tweens_spawn(wbi_tweens *self, const wbi_tween_facts *facts, uint32_t count, const wbi_tween_names *names,
                           wb_type detail, const void *details, wb_entity *ids) {
    wb_world world = self->service.world;
    if (!wbi_is_queueing(world)) return spawn_unlinked(self, facts, count, names, detail, details, ids);
    forget_the_born(self);
    WBI_TRY(wbi_array_expect(&self->service.allocator, &self->unborn, count));
    WBI_TRY(spawn_unlinked(self, facts, count, names, detail, details, ids));
    for (uint32_t i = 0; i < count; i++) {
        wbi_array_push(&self->unborn, facts[i]);
        self->unborn.items[self->unborn.count - 1].tween = ids[i];
    }
    return WB_OK;
}

// A start in the making. Its arrays, of `count` items each, are one allocation.
typedef struct draft {
    const wbi_tween_order *order;
    uint32_t count;
    wbi_tween_names names;
    wbi_tween_facts *facts;
    wbi_tween_motion *motions;
    wb_entity *owners;
    wb_entity *ids;
} draft;

static wb_status read_value(const wb_argument *values, const char *name, const draft *d, uint32_t index,
                            double *value) {
    if (values->count != 1 && values->count != d->count) {
        return wbi_fail(WB_ERROR_ARGUMENT, "%u entities need as many `%ss`, or one, but there are %" PRIu64, d->count,
                        name, values->count);
    }
    memcpy(value, (const double *)values->data + (values->count == 1 ? 0 : index), sizeof *value);
    return isfinite(*value) ? WB_OK : wbi_fail(WB_ERROR_ARGUMENT, "`%s` is %g: give a finite number", name, *value);
}

static wb_status fill_item(const wbi_tweens *self, const draft *d, uint32_t index) {
    static const char *const end_names[] = {[WBI_FROM_TO] = "end", [WBI_TO] = "value", [WBI_BY] = "amount"};
    const wbi_tween_order *order = d->order;
    wb_world world = self->service.world;
    wb_entity entity = d->owners[index] = wbi_load64(order->entities + index);
    WBI_TRY(wbi_owner_find(world, entity, &d->facts[index].owner));
    d->facts[index].timing.delay += order->stagger * index;
    WBI_TRY(wbi_seconds_check("delay", d->facts[index].timing.delay));
    if (!order->component) return WB_OK;
    // In an observer the component may be on its way, so there its absence only ends the tween.
    if (!wb_has(world, entity, order->component) && !wbi_is_queueing(world)) {
        return wbi_fail(WB_ERROR_MISSING, "entity %" PRIu64 " has no %s: add it first", entity,
                        wb_type_describe(world, order->component)->name);
    }
    if (order->mode == WBI_FROM_TO) WBI_TRY(read_value(&order->starts, "start", d, index, &d->motions[index].start));
    return read_value(&order->ends, end_names[order->mode], d, index, &d->motions[index].end);
}

static wb_status fill(const wbi_tweens *self, draft *d) {
    const wbi_tween_order *order = d->order;
    wb_world world = self->service.world;
    wbi_tween_facts facts = {.clock = (uint32_t)order->options.clock};
    wbi_tween_motion motion = {.easing = (uint8_t)order->easing, .mode = order->mode};
    WBI_TRY(wbi_tween_timing_make(order->duration, &order->options, &facts.timing));
    WBI_TRY(wbi_seconds_check("stagger", order->stagger));
    WBI_TRY(wbi_easing_check(order->easing));
    WBI_TRY(wbi_event_name_store(world, order->options.event, &d->names.event));
    if (order->component) {
        WBI_TRY(wbi_numeric_field_find(world, order->component, order->field, &facts.field));
        const char *component = wb_type_describe(world, order->component)->name;
        WBI_TRY(wb_string_assign(world, &d->names.component, component, WB_TERMINATED));
        WBI_TRY(wb_string_assign(world, &d->names.field, order->field, WB_TERMINATED));
        const uint64_t key = wbi_field_key(component, order->field);
        motion.key_low = (uint32_t)key;
        motion.key_high = (uint16_t)(key >> 32);
    }
    for (uint32_t i = 0; i < d->count; i++) {
        d->facts[i] = facts;
        d->motions[i] = motion;
        wb_status status = fill_item(self, d, i);
        if (status == WB_OK) continue;
        return d->count == 1 ? status : wbi_fail(status, "item %u: %s", i, wb_last_error());
    }
    return WB_OK;
}

static bool are_alike(const wbi_owner *a, const wbi_owner *b) {
    return a->cluster == b->cluster && a->is_abstract == b->is_abstract;
}

static wb_status spawn_all(wbi_tweens *self, const draft *d) {
    wb_type detail = d->order->component ? self->types[WBI_TWEEN_MOTION] : 0;
    wb_status outcome = WB_OK;
    for (uint32_t first = 0, end = 0; first < d->count; first = end) {
        while (end < d->count && are_alike(&d->facts[first].owner, &d->facts[end].owner)) end++;
        wb_status status = wbi_tweens_spawn(self, d->facts + first, end - first, &d->names, detail,
                                            detail ? d->motions + first : NULL, d->ids + first);
        if (status < WB_OK) {
            memset(d->ids + first, 0, (d->count - first) * sizeof *d->ids);
            return wbi_abandon(self->service.world, d->ids, first);
        }
        if (status != WB_OK) outcome = status;
    }
    return wbi_adopt(self->service.world, d->ids, d->count, d->owners, outcome);
}

wb_status wbi_tweens_start(wbi_tweens *self, const wbi_tween_order *order) {
    wbi_tweens_sync(self);
    if (order->count > INT32_MAX)
        return wbi_fail(WB_ERROR_FULL, "%" PRIu64 " entities are too many for one call", order->count);
    draft d = {order, (uint32_t)order->count};
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->listed, d.count));
    const size_t item_size = sizeof *d.facts + sizeof *d.motions + 2 * sizeof(wb_entity);
    d.facts = wbi_alloc(&self->service.allocator, (order->count + 1) * item_size);
    if (!d.facts) return WB_ERROR_MEMORY;
    d.motions = (void *)(d.facts + d.count);
    d.owners = (void *)(d.motions + d.count);
    d.ids = d.owners + d.count;
    wb_status status = fill(self, &d);
    if (status == WB_OK) status = spawn_all(self, &d);
    // Only now, since an observer of the spawn may have used `listed` too.
    self->listed.count = status >= WB_OK ? d.count : 0;
    if (self->listed.count) memcpy(self->listed.items, d.ids, d.count * sizeof *d.ids);
    wb_value_release(self->service.world, self->types[WBI_TWEEN_NAMES], &d.names);
    wbi_free(&self->service.allocator, d.facts);
    return status;
}
