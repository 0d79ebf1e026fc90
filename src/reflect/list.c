// Editing lists, in place when there is one holder and enough room, and else by building a new one.
#include "reflect/list.h"

#include "reflect/value.h"

static bool is_shared(const wbi_heap_entry *entry) {
    return wbi_atomic_load32(&entry->references) > 1;
}

static bool points_into(const wbi_heap_entry *entry, const void *items) {
    return (uintptr_t)items - (uintptr_t)entry->data < (size_t)entry->capacity * entry->item->size;
}

static wb_status rebuild(wbi_heap *heap, wb_list *list, const wbi_type *item, uint32_t index, uint32_t erase_count,
                         const void *items, uint32_t insert_count) {
    uint32_t old_count;
    const uint8_t *old = wbi_list_items(heap, *list, item, &old_count);
    size_t size = item->size;
    uint64_t count = (uint64_t)old_count - erase_count + insert_count;
    uint64_t doubled = WBI_MIN((uint64_t)old_count * 2, WB_MAX_VALUE_BYTES / size);
    wb_list fresh = 0;
    if (count > 0) {
        wbi_heap_entry *entry =
            wbi_heap_create(heap, item, count > old_count ? WBI_MAX(count, doubled) : count, &fresh);
        if (!entry) return wbi_error_status();
        entry->count = (uint32_t)count;
        wbi_values_copy(heap, item, entry->data + index * size, items, size, insert_count);
        if (old) {
            size_t rest = (size_t)index + erase_count;
            wbi_values_copy(heap, item, entry->data, old, size, index);
            wbi_values_copy(heap, item, entry->data + ((size_t)index + insert_count) * size, old + rest * size, size,
                            old_count - rest);
        }
    }
    wbi_heap_release(heap, *list, item);
    *list = fresh;
    return WB_OK;
}

wb_status wbi_list_unshare(wbi_heap *heap, wb_list *list, const wbi_type *item) {
    const wbi_heap_entry *entry = wbi_heap_find(heap, *list, item);
    return entry && is_shared(entry) ? rebuild(heap, list, item, 0, 0, NULL, 0) : WB_OK;
}

wb_status wbi_list_splice(wbi_heap *heap, wb_list *list, const wbi_type *item, uint32_t index, uint32_t erase_count,
                          const void *items, uint32_t insert_count) {
    wbi_heap_entry *entry = wbi_heap_find(heap, *list, item);
    uint64_t count = (uint64_t)(entry ? entry->count : 0) - erase_count + insert_count;
    // Erased items may own what is being inserted, so a replacement of owning items is built beside them.
    bool replaces_owners = erase_count && insert_count && item->token_count;
    if (!entry || count == 0 || count > entry->capacity || is_shared(entry) || points_into(entry, items) ||
        replaces_owners) {
        return rebuild(heap, list, item, index, erase_count, items, insert_count);
    }
    size_t size = item->size;
    uint8_t *at = entry->data + index * size;
    wbi_values_release(heap, item, at, erase_count);
    memmove(at + insert_count * size, at + erase_count * size, (entry->count - index - erase_count) * size);
    wbi_values_copy(heap, item, at, items, size, insert_count);
    entry->count = (uint32_t)count;
    return WB_OK;
}
