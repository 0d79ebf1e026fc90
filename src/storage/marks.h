// Change marks. Their bitmaps are allocated with a column or a watcher, so marking never allocates.
#ifndef WBI_STORAGE_MARKS_H
#define WBI_STORAGE_MARKS_H

#include "storage/storage.h"

// Starts watching a store. Every present row is marked, unless the watcher is of removals.
wb_status wbi_watcher_create(wbi_storage *storage, wbi_store *store, uint32_t change, wbi_watcher **created);
void wbi_watcher_destroy(wbi_storage *storage, wbi_watcher *watcher);

// Gives a new column one empty bitmap for each watcher of its store.
wb_status wbi_marks_allocate(wbi_storage *storage, wbi_column *column);

bool wbi_marks_any(const wbi_column *column);

// The column of a store in a chunk, the entity store's included; or NULL.
WBI_INLINE wbi_column *wbi_column_of_store(wbi_chunk *chunk, const wbi_store *store) {
    if (!chunk) return NULL;
    return store->id == WBI_ENTITY_STORE ? &chunk->loaded : wbi_column_of(chunk, store->id);
}

void wbi_marks_update(wbi_column *column, uint32_t changes, uint32_t block, uint64_t rows, bool marked);

// Mark and unmark rows of a block for the watchers of any of these changes.
WBI_INLINE void wbi_marks_add(wbi_column *column, uint32_t changes, uint32_t block, uint64_t rows) {
    if (WBI_UNLIKELY(column->flags & WBI_WATCHED) && rows) wbi_marks_update(column, changes, block, rows, true);
}
WBI_INLINE void wbi_marks_remove(wbi_column *column, uint32_t changes, uint32_t block, uint64_t rows) {
    if (WBI_UNLIKELY(column->flags & WBI_WATCHED)) wbi_marks_update(column, changes, block, rows, false);
}

// Unmarks rows for one watcher, whose query has handed them out.
WBI_INLINE void wbi_watcher_consume(wbi_watcher *watcher, wbi_chunk *chunk, uint32_t block, uint64_t rows) {
    wbi_column *column = wbi_column_of_store(chunk, watcher->store);
    if (column) wbi_bitmap_remove(&column->marks[watcher->index], block, rows, &watcher->chunks, chunk->index);
}

#endif
