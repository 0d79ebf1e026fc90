// Telling hooks and observers.
#include "world/notify.h"

#include "reflect/value.h"
#include "storage/links.h"

static wb_status keep_value(wbi_world *world, wbi_notices *queue, const wbi_type *type, const void **value) {
    if (!*value) return WB_OK;
    *value = wbi_arena_copy(&queue->values, &world->allocator, *value, type->size);
    return *value ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status enqueue(wbi_world *world, wbi_notices *queue, const wb_notice *notice) {
    const wbi_type *type = world->registry.types.items[notice->type];
    wb_notice kept = *notice;
    WBI_TRY(wbi_array_expect(&world->allocator, &queue->notices, 1));
    WBI_TRY(wbi_array_expect(&world->allocator, &queue->types, 1));
    WBI_TRY(keep_value(world, queue, type, &kept.value));
    WBI_TRY(keep_value(world, queue, type, &kept.previous));
    if (kept.value) wbi_values_retain(&world->heap, type, kept.value, 1);
    if (kept.previous) wbi_values_retain(&world->heap, type, kept.previous, 1);
    wbi_array_push(&queue->notices, kept);
    wbi_array_push(&queue->types, type);
    return WB_OK;
}

WBI_INLINE void *const *fill_columns(const wbi_observer *observer, const wbi_chunk *chunk, uint32_t row) {
    for (uint32_t i = 0; i < observer->filter.output_count; i++) {
        const wbi_output *output = &observer->filter.outputs[i];
        wbi_column *column = wbi_column_of(chunk, output->store->id);
        if (!(wbi_visible_rows(column, output->flags, row / 64) & wbi_bit(row))) {
            observer->columns[i] = NULL;
        } else {
            observer->columns[i] =
                output->writable ? wbi_column_edit(column, row) : (void *)wbi_column_read(column, row);
        }
    }
    return observer->columns;
}

WBI_INLINE bool wants_all(const wbi_observer *observer, const wbi_chunk *chunk) {
    return (observer->implied && !(chunk->flags & (WBI_HIDES | WBI_HAS_DISABLED))) || observer->is_hook;
}

WBI_INLINE bool wants(const wbi_world *world, const wbi_observer *observer, wbi_chunk *chunk, uint32_t row,
                      uint32_t reason) {
    bool streaming = reason == WB_REASON_LOAD || reason == WB_REASON_UNLOAD;
    if (!observer->enabled || (streaming && !(observer->flags & WB_OBSERVE_STREAMING))) return false;
    return wants_all(observer, chunk) || wbi_filter_matches(&observer->filter, &world->storage, chunk, row, false);
}

WBI_COLD static void report(wbi_world *world, const wbi_observer *observer, const wb_notice *notice, wb_status status) {
    wbi_error_format(WB_PARTIAL_CALLBACK, "%s of %s failed for entity %" PRIu64 ", but the change stands: %s",
                     observer->is_hook ? "the hook" : "an observer",
                     world->registry.types.items[notice->type]->desc.name, notice->entity, wbi_error_cause(status));
    wbi_cascade_fail(&world->cascade);
}

// With a `column`, the notice's value is its row. A callback may create observers and close loops, so the list and the
// value are looked up again for each.
WBI_INLINE void dispatch(wbi_world *world, wbi_moment moment, wb_notice *notice, wbi_chunk *chunk, uint32_t row,
                         const wbi_column *column) {
    wb_type type = notice->type;
    notice->struct_size = sizeof *notice;
    notice->world = world->handle;
    notice->entity = wbi_entity_at(chunk, row);
    for (uint32_t i = 0, count = world->observers.by_type.items[type].at[moment].count; i < count; i++) {
        wbi_observer *observer = world->observers.by_type.items[type].at[moment].items[i];
        if (!wants(world, observer, chunk, row, notice->reason)) continue;
        wb_notice_fn callback = observer->callbacks[moment];
        notice->columns = callback ? fill_columns(observer, chunk, row) : NULL;
        if (column) notice->value = wbi_column_read(column, row);
        wb_status status = callback ? callback(observer->user, notice) : enqueue(world, &observer->queued, notice);
        if (WBI_UNLIKELY(status != WB_OK)) report(world, observer, notice, status);
    }
}

static void dispatch_any(wbi_world *world, wbi_moment moment, wb_notice notice, wbi_chunk *chunk, uint32_t row,
                         const wbi_column *column) {
    dispatch(world, moment, &notice, chunk, row, column);
}

static bool hears(uint32_t flags, wbi_moment moment) {
    return flags & (uint32_t)WBI_HEARS_ADD << moment;
}

void wbi_notify_set(wbi_world *world, wbi_column *column, uint32_t row, const void *previous, uint32_t reason) {
    if (!(column->flags & WBI_HEARS_SET)) return;
    wb_notice notice = {.on = WB_ON_SET, .type = column->store->id, .reason = reason, .previous = previous};
    dispatch(world, WBI_ON_SET, &notice, column->chunk, row, column);
}

// The type's listener to sets, if there is just one, and it is a callback that wants every row here and has no columns.
WBI_INLINE const wbi_observer *only_listener(const wbi_world *world, const wbi_chunk *chunk, wb_type type) {
    const wbi_listeners *listeners = &world->observers.by_type.items[type];
    if (listeners->at[WBI_ON_SET].count != 1) return NULL;
    const wbi_observer *observer = listeners->at[WBI_ON_SET].items[0];
    return observer->enabled && wants_all(observer, chunk) && observer->callbacks[WBI_ON_SET] &&
                   observer->filter.output_count == 0
               ? observer
               : NULL;
}

WBI_NOINLINE static void dispatch_set(wbi_world *world, wb_notice *notice, const wbi_column *column) {
    dispatch(world, WBI_ON_SET, notice, column->chunk, wbi_row_of(notice->entity), column);
}

wb_status wbi_set_heard(wbi_world *world, wb_entity entity, wbi_column *column, const void *value) {
    _Alignas(16) uint8_t previous[WBI_WHOLE_COLUMN_SIZE];
    size_t size = column->size;
    uint8_t *cell = column->data + wbi_row_of(entity) * size;
    wbi_copy_small(previous, cell, size);
    wbi_copy_small(cell, WBI_LIKELY(value) ? value : column->store->type->initial, size);
    wb_notice notice = {sizeof notice,     WB_ON_SET,        world->handle, entity,
                        column->store->id, WB_REASON_CHANGE, cell,          previous};
    wbi_change_begin(world);
    const wbi_observer *observer = only_listener(world, column->chunk, notice.type);
    if (WBI_LIKELY(observer)) {
        notice.columns = observer->columns;
        wb_status status = observer->callbacks[WBI_ON_SET](observer->user, &notice);
        if (WBI_UNLIKELY(status != WB_OK)) report(world, observer, &notice, status);
    } else {
        dispatch_set(world, &notice, column);
    }
    return wbi_change_end(world);
}

void wbi_notify_link(wbi_world *world, wbi_column *column, uint32_t row, wb_entity old_target, wb_entity new_target,
                     uint32_t reason) {
    wbi_moment moment = new_target ? WBI_ON_SET : WBI_ON_REMOVE;
    if (!hears(column->flags, moment)) return;
    wb_notice notice = {.on = new_target ? WB_ON_RELATION_SET : WB_ON_RELATION_REMOVE,
                        .type = column->store->id,
                        .reason = reason,
                        .old_target = old_target,
                        .new_target = new_target};
    dispatch_any(world, moment, notice, column->chunk, row, NULL);
}

void wbi_notify_value(wbi_world *world, wbi_column *column, uint32_t row, wbi_moment moment, uint32_t reason) {
    bool added = moment == WBI_ON_ADD;
    if (column->flags & WBI_LINKS) {
        uint32_t count;
        const wb_entity *targets = wbi_targets_of(&world->storage, column, row, &count);
        for (uint32_t i = 0; i < count; i++)
            wbi_notify_link(world, column, row, added ? 0 : targets[i], added ? targets[i] : 0, reason);
    } else if (hears(column->flags, moment)) {
        wb_notice notice = {.on = added ? WB_ON_ADD : WB_ON_REMOVE, .type = column->store->id, .reason = reason};
        dispatch_any(world, moment, notice, column->chunk, row, column);
    }
}

void wbi_notify_kind(wbi_world *world, wbi_chunk *chunk, uint32_t row, wbi_moment moment, uint32_t reason) {
    wb_type kind = chunk->kinds[row / 64];
    if (!hears(world->storage.stores.items[kind]->flags, moment)) return;
    dispatch_any(world, moment,
                 (wb_notice){.on = moment == WBI_ON_ADD ? WB_ON_ADD : WB_ON_REMOVE, .type = kind, .reason = reason},
                 chunk, row, NULL);
}

void wbi_notify_entity(wbi_world *world, wbi_chunk *chunk, uint32_t row, wbi_moment moment, uint32_t reason) {
    wbi_notify_kind(world, chunk, row, moment, reason);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        if (wbi_row_in(column->present.words, row)) wbi_notify_value(world, column, row, moment, reason);
    }
}

wb_status wbi_trigger(wbi_world *world, wb_entity entity, wb_type event, const void *value) {
    WBI_TRY(wbi_world_check_changeable(world));
    const wbi_type *type = wbi_registry_get(&world->registry, event, WBI_CATEGORY(EVENT));
    wbi_chunk *chunk = type ? wbi_loaded_chunk(world, entity) : NULL;
    if (!chunk) return wbi_error_status();
    if (wbi_world_defers(world))
        return wbi_record_each(world, wbi_cascade_queue(&world->cascade), WB_COMMAND_TRIGGER, &entity, 1, event, value,
                               0);
    if (event >= world->observers.by_type.capacity) return WB_OK;
    if (!value) value = type->initial;
    wbi_change_begin(world);
    dispatch_any(world, WBI_ON_ADD, (wb_notice){.on = WB_ON_TRIGGER, .type = event, .value = type->size ? value : NULL},
                 chunk, wbi_row_of(entity), NULL);
    return wbi_change_end(world);
}
