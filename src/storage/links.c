// The forward side of links: a row's targets.
#include "storage/links.h"

#include "base/search.h"
#include "reflect/list.h"
#include "storage/column.h"
#include "storage/marks.h"

#include <stdlib.h>

static int by_slot(const void *left, const void *right) {
    uint64_t a = wbi_slot_order(wbi_load64(left));
    uint64_t b = wbi_slot_order(wbi_load64(right));
    return (a > b) - (a < b);
}

void wbi_sort_by_slot(wb_entity *entities, uint32_t count) {
    qsort(entities, count, sizeof *entities, by_slot);
}

static uint64_t slot_order_at(const void *items, uint32_t index) {
    return wbi_slot_order(((const wb_entity *)items)[index]);
}

uint32_t wbi_sorted_place(const wb_entity *sorted, uint32_t count, wb_entity entity) {
    return wbi_lower_bound(sorted, count, slot_order_at, wbi_slot_order(entity));
}

static bool has_many(const wbi_column *column) {
    return column->flags & WBI_OWNS;
}

static wb_list *list_of(const wbi_column *column, uint32_t row) {
    return (wb_list *)(void *)wbi_column_cell(column, row);
}

static uint32_t slot_of(const wbi_column *column, uint32_t row) {
    return column->chunk->index * WBI_ROWS + row;
}

const wb_entity *wbi_targets_of(const wbi_storage *storage, const wbi_column *column, uint32_t row, uint32_t *count) {
    *count = 1;
    if (!has_many(column)) return list_of(column, row);
    return wbi_list_items(storage->heap, *list_of(column, row), wbi_builtin_type(WB_ENTITY), count);
}

bool wbi_targets_find(const wbi_storage *storage, const wbi_column *column, uint32_t row, wb_entity target,
                      uint32_t *index) {
    uint32_t count;
    const wb_entity *targets = wbi_targets_of(storage, column, row, &count);
    *index = wbi_sorted_place(targets, count, target);
    return *index < count && targets[*index] == target;
}

// A row keeps the relation but has other targets now.
static void note_change(wbi_column *column, uint32_t row) {
    if (column->loans) wbi_loans_update(column, row);
    wbi_marks_add(column, WBI_CHANGED, row / 64, wbi_bit(row));
    column->chunk->version++;
}

wb_status wbi_link_insert(wbi_storage *storage, wbi_column *column, uint32_t row, wb_entity target) {
    const wbi_type *item = wbi_builtin_type(WB_ENTITY);
    if (!wbi_row_in(column->present.words, row)) {
        uint64_t value = has_many(column) ? 0 : target;
        if (has_many(column)) WBI_TRY(wbi_list_splice(storage->heap, &value, item, 0, 0, &target, 1));
        wbi_column_insert(storage, column, row / 64, wbi_bit(row), &value, 0);
        if (has_many(column)) wbi_heap_release(storage->heap, value, item);
        return WB_OK;
    }
    if (has_many(column)) {
        uint32_t index;
        wbi_targets_find(storage, column, row, target, &index);
        WBI_TRY(wbi_list_splice(storage->heap, list_of(column, row), item, index, 0, &target, 1));
    } else {
        wbi_links_remove_row(storage, column, row);
        *list_of(column, row) = target;
    }
    wbi_sources_add(storage, target, column->store->id, slot_of(column, row));
    note_change(column, row);
    return WB_OK;
}

wb_status wbi_link_prepare_erase(wbi_storage *storage, wbi_column *column, uint32_t row) {
    if (!has_many(column)) return WB_OK;
    WBI_TRY(wbi_list_unshare(storage->heap, list_of(column, row), wbi_builtin_type(WB_ENTITY)));
    if (column->loans) wbi_loans_update(column, row);
    return WB_OK;
}

void wbi_link_erase(wbi_storage *storage, wbi_column *column, uint32_t row, wb_entity target) {
    uint32_t count;
    wbi_targets_of(storage, column, row, &count);
    if (count == 1) {
        wbi_column_erase(storage, column, row);
        return;
    }
    // An observer may have copied the list since it was prepared. There is no way to fail here, so without the memory
    // to part from that copy, the target goes from both.
    uint32_t index;
    if (!wbi_targets_find(storage, column, row, target, &index)) return;
    (void)wbi_link_prepare_erase(storage, column, row);
    wbi_heap_entry *entry = wbi_heap_entry_of(storage->heap, *list_of(column, row));
    uint8_t *at = entry->data + (size_t)index * sizeof target;
    memmove(at, at + sizeof target, (--entry->count - index) * sizeof target);
    wbi_sources_remove(storage, target, column->store->id, slot_of(column, row));
    note_change(column, row);
}

static void cut_dead_of(wbi_storage *storage, wbi_column *column, uint32_t row) {
    uint32_t count;
    wbi_targets_of(storage, column, row, &count);
    for (uint32_t i = count; i-- > 0;) {
        wb_entity target = wbi_targets_of(storage, column, row, &count)[i];
        if (!wbi_entity_has_died(storage, target)) continue;
        if (count == 1 || wbi_link_prepare_erase(storage, column, row) != WB_OK) {
            wbi_column_erase(storage, column, row);
            return;
        }
        wbi_link_erase(storage, column, row, target);
    }
}

void wbi_links_cut_dead(wbi_storage *storage) {
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        for (uint32_t i = 0; chunk && i < chunk->columns.count; i++) {
            wbi_column *column = chunk->columns.items[i];
            if (!(column->flags & WBI_LINKS)) continue;
            WBI_EACH_ROW(row, &column->present) cut_dead_of(storage, column, row);
        }
    }
}

void wbi_links_add_row(wbi_storage *storage, const wbi_column *column, uint32_t row) {
    uint32_t count;
    const wb_entity *targets = wbi_targets_of(storage, column, row, &count);
    for (uint32_t i = 0; i < count; i++) wbi_sources_add(storage, targets[i], column->store->id, slot_of(column, row));
}

void wbi_links_remove_row(wbi_storage *storage, const wbi_column *column, uint32_t row) {
    uint32_t count;
    const wb_entity *targets = wbi_targets_of(storage, column, row, &count);
    for (uint32_t i = 0; i < count; i++)
        wbi_sources_remove(storage, targets[i], column->store->id, slot_of(column, row));
}

wb_status wbi_links_build(wbi_storage *storage) {
    storage->links.stale = false;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        for (uint32_t i = 0; chunk && chunk->flags & WBI_LINKS && i < chunk->columns.count; i++) {
            const wbi_column *column = chunk->columns.items[i];
            if (!(column->flags & WBI_LINKS)) continue;
            WBI_EACH_ROW(row, &column->present) wbi_links_add_row(storage, column, row);
        }
    }
    return storage->links.stale ? WB_ERROR_MEMORY : WB_OK;
}

wb_status wbi_targets_tidy(wbi_heap *heap, wb_list *list) {
    const wbi_type *item = wbi_builtin_type(WB_ENTITY);
    uint32_t count;
    wb_entity *targets = wbi_list_items(heap, *list, item, &count);
    if (!targets) return WB_OK;
    wbi_sort_by_slot(targets, count);
    uint32_t nulls = 0;
    while (nulls < count && !targets[nulls]) nulls++;
    return nulls ? wbi_list_splice(heap, list, item, 0, nulls, NULL, 0) : WB_OK;
}

bool wbi_targets_are_sound(const wbi_storage *storage, const wbi_column *column, uint32_t row) {
    uint32_t count;
    const wb_entity *targets = wbi_targets_of(storage, column, row, &count);
    for (uint32_t i = 0; i < count; i++) {
        if ((targets[i] >> 32) - 1 >= WBI_LAST_GENERATION || wbi_entity_has_died(storage, targets[i])) return false;
        if (i && wbi_slot_order(targets[i - 1]) >= wbi_slot_order(targets[i])) return false;
    }
    return count > 0;
}
