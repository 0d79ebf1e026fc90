// Editing lists. Each edit may replace the token, and leaves it alone if it fails. The empty list is always 0.
#ifndef WBI_REFLECT_LIST_H
#define WBI_REFLECT_LIST_H

#include "reflect/heap.h"

// NULL if the list is empty.
WBI_INLINE void *wbi_list_items(const wbi_heap *heap, wb_list list, const wbi_type *item, uint32_t *count) {
    const wbi_heap_entry *entry = wbi_heap_find(heap, list, item);
    *count = entry ? entry->count : 0;
    return entry ? entry->data : NULL;
}

// Makes `*list` the only holder of its items. After it, erasing cannot fail until the list is copied again.
wb_status wbi_list_unshare(wbi_heap *heap, wb_list *list, const wbi_type *item);

// Replaces `erase_count` items at `index` by copies of `insert_count` items, or defaults if `items` is NULL. The range
// must lie inside the list. `items` may point into it.
wb_status wbi_list_splice(wbi_heap *heap, wb_list *list, const wbi_type *item, uint32_t index, uint32_t erase_count,
                          const void *items, uint32_t insert_count);

#endif
