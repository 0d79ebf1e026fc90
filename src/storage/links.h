// Links in both directions.
//
// Forward, a relation is a column like any other: its value is the target, or a list of distinct targets in slot order.
// It is never 0 or empty. The reverse index is a cache over those columns. Updating it cannot fail: if memory runs out
// it is dropped, and whoever reads it calls wbi_links_ensure first.
#ifndef WBI_STORAGE_LINKS_H
#define WBI_STORAGE_LINKS_H

#include "storage/sources.h"

// Orders ids by slot, and then by generation.
WBI_INLINE uint64_t wbi_slot_order(wb_entity entity) {
    return entity << 32 | entity >> 32;
}

void wbi_sort_by_slot(wb_entity *entities, uint32_t count);

// The place that an entity has, or would take, among entities that are sorted so.
uint32_t wbi_sorted_place(const wb_entity *sorted, uint32_t count, wb_entity entity);

// Sorts a list of targets again and drops its nulls. A list of nothing else becomes 0.
wb_status wbi_targets_tidy(wbi_heap *heap, wb_list *list);

// A present row's targets.
const wb_entity *wbi_targets_of(const wbi_storage *storage, const wbi_column *column, uint32_t row, uint32_t *count);

// Whether a present row links to `target`; `*index` gets its place among the targets, or the place that it would take.
bool wbi_targets_find(const wbi_storage *storage, const wbi_column *column, uint32_t row, wb_entity target,
                      uint32_t *index);

// Makes the link, in place of the old one if the relation has one target. The column is reserved for the row, and the
// link is not there yet. Only a relation with many targets can fail.
wb_status wbi_link_insert(wbi_storage *storage, wbi_column *column, uint32_t row, wb_entity target);

// After this, wbi_link_erase cannot fail for the present row until its value is copied.
wb_status wbi_link_prepare_erase(wbi_storage *storage, wbi_column *column, uint32_t row);

// Removes a link that is there; with the last one, the row loses the relation.
void wbi_link_erase(wbi_storage *storage, wbi_column *column, uint32_t row, wb_entity target);

// Removes every link to a dead entity, and cannot fail. A row whose list is shared and cannot be copied loses all of
// it.
void wbi_links_cut_dead(wbi_storage *storage);

// Tell the index of all links of a present row. wbi_column_insert and wbi_column_erase do so themselves.
void wbi_links_add_row(wbi_storage *storage, const wbi_column *column, uint32_t row);
void wbi_links_remove_row(wbi_storage *storage, const wbi_column *column, uint32_t row);

// Frees the index, so that it is built again when it is next needed.
void wbi_links_drop(wbi_storage *storage);

wb_status wbi_links_build(wbi_storage *storage);
WBI_INLINE wb_status wbi_links_ensure(wbi_storage *storage) {
    return storage->links.stale ? wbi_links_build(storage) : WB_OK;
}

// Whether a present row has targets, in order, none of them null or dead. Only a write to borrowed memory breaks that.
bool wbi_targets_are_sound(const wbi_storage *storage, const wbi_column *column, uint32_t row);

#endif
