// Change marks: one bitmap per watcher in each column of the watched type.
#include "storage/marks.h"

wb_status wbi_marks_allocate(wbi_storage *storage, wbi_column *column) {
    const wbi_store *store = column->store;
    if (store->watchers.count == 0) return WB_OK;
    for (uint32_t i = 0; i < store->watchers.count; i++) {
        WBI_TRY(wbi_bitset_reserve(&store->watchers.items[i]->chunks, storage->allocator, column->chunk->index + 1));
    }
    column->marks = wbi_alloc_zero(storage->allocator, store->watchers.count * sizeof *column->marks);
    return column->marks ? WB_OK : WB_ERROR_MEMORY;
}

// Gives each column one more bitmap, filled for the new watcher. After a failure the extra ones are merely unused.
static wb_status extend_columns(wbi_storage *storage, wbi_watcher *watcher) {
    WBI_TRY(wbi_bitset_reserve(&watcher->chunks, storage->allocator, storage->chunks.count));
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        wbi_column *column = wbi_column_of_store(storage->chunks.items[index], watcher->store);
        if (!column) continue;
        wbi_bitmap *marks = wbi_alloc(storage->allocator, (watcher->index + 1) * sizeof *marks);
        if (!marks) return WB_ERROR_MEMORY;
        if (watcher->index) memcpy(marks, column->marks, watcher->index * sizeof *marks);
        marks[watcher->index] = watcher->change == WBI_REMOVED ? (wbi_bitmap){0} : column->present;
        if (marks[watcher->index].blocks) wbi_bitset_add(&watcher->chunks, index);
        wbi_free(storage->allocator, column->marks);
        column->marks = marks;
    }
    return WB_OK;
}

static void free_watcher(wbi_storage *storage, wbi_watcher *watcher) {
    wbi_bitset_free(&watcher->chunks, storage->allocator);
    wbi_free(storage->allocator, watcher);
}

wb_status wbi_watcher_create(wbi_storage *storage, wbi_store *store, uint32_t change, wbi_watcher **created) {
    WBI_TRY(wbi_array_expect(storage->allocator, &store->watchers, 1));
    wbi_watcher *watcher = wbi_alloc(storage->allocator, sizeof *watcher);
    if (!watcher) return WB_ERROR_MEMORY;
    *watcher = (wbi_watcher){store, ++storage->watcher_serial, store->watchers.count, change, {0}};
    if (extend_columns(storage, watcher) != WB_OK) {
        free_watcher(storage, watcher);
        return WB_ERROR_MEMORY;
    }
    wbi_array_push(&store->watchers, watcher);
    wbi_store_set_flags(storage, store, WBI_WATCHED, WBI_WATCHED);
    *created = watcher;
    return WB_OK;
}

void wbi_watcher_destroy(wbi_storage *storage, wbi_watcher *watcher) {
    wbi_store *store = watcher->store;
    wbi_watcher *last = store->watchers.items[--store->watchers.count];
    for (uint32_t index = 0; last != watcher && index < storage->chunks.count; index++) {
        wbi_column *column = wbi_column_of_store(storage->chunks.items[index], store);
        if (column) column->marks[watcher->index] = column->marks[last->index];
    }
    last->index = watcher->index;
    store->watchers.items[last->index] = last;
    if (store->watchers.count == 0) wbi_store_set_flags(storage, store, WBI_WATCHED, 0);
    free_watcher(storage, watcher);
}

bool wbi_marks_any(const wbi_column *column) {
    for (uint32_t i = 0; i < column->store->watchers.count; i++) {
        if (column->marks[i].blocks) return true;
    }
    return false;
}

void wbi_marks_update(wbi_column *column, uint32_t changes, uint32_t block, uint64_t rows, bool marked) {
    const wbi_store *store = column->store;
    for (uint32_t i = 0; i < store->watchers.count; i++) {
        wbi_watcher *watcher = store->watchers.items[i];
        if (!(watcher->change & changes)) continue;
        if (marked) {
            wbi_bitmap_add(&column->marks[i], block, rows, &watcher->chunks, column->chunk->index);
        } else {
            wbi_bitmap_remove(&column->marks[i], block, rows, &watcher->chunks, column->chunk->index);
        }
    }
}
