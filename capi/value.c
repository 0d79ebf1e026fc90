// value.h: strings, lists, and values that hold them. A token's place may be unaligned, so it is copied in and out.
#include "boundary.h"

#include "reflect/list.h"
#include "reflect/value.h"

wb_status wb_value_copy(wb_world world, wb_type type, void *value, const void *source) {
    WBI_WORLD(w, world);
    const wbi_type *held = wbi_registry_get(&w->registry, type, WBI_NESTABLE);
    if (!held) return WB_ERROR_TYPE;
    if (held->size) WBI_REQUIRE(value);
    wbi_values_copy(&w->heap, held, value, source, 0, 1);
    return WB_OK;
}

wb_status wb_value_release(wb_world world, wb_type type, void *value) {
    WBI_WORLD(w, world);
    const wbi_type *held = wbi_registry_get(&w->registry, type, WBI_NESTABLE);
    if (!held) return WB_ERROR_TYPE;
    if (held->size) WBI_REQUIRE(value);
    wbi_values_release(&w->heap, held, value, 1);
    for (uint32_t i = 0; i < held->token_count; i++) wbi_store64((uint8_t *)value + held->tokens[i].offset, 0);
    return WB_OK;
}

wb_status wb_string_assign(wb_world world, wb_string *string, const char *text, uint32_t length) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(string);
    if (length) WBI_REQUIRE(text);
    wb_string fresh;
    WBI_TRY(wbi_string_create(&w->heap, text, length == WB_TERMINATED ? strlen(text) : length, &fresh));
    wbi_heap_release(&w->heap, wbi_load64(string), NULL);
    wbi_store64(string, fresh);
    return WB_OK;
}

static wb_status stale(const char *what) {
    return wbi_fail(
        WB_ERROR_HANDLE,
        "the %s token is stale, of another world or no %s: copy values with wb_value_copy, not by assignment", what,
        what);
}

const char *wb_string_text(wb_world world, wb_string string, uint32_t *length) {
    uint32_t unwanted;
    if (!length) length = &unwanted;
    *length = 0;
    WBI_WORLD_OR_0(w, world);
    const char *text = wbi_string_text(&w->heap, string, length);
    if (!string || *length) return text;
    stale("string");
    return NULL;
}

// Finds the type and count of a list's items. `*item` is the caller's id, or 0 to take whatever the list holds.
static wb_status inspect(const wbi_world *w, wb_list list, wb_type id, const wbi_type **item, uint32_t *count) {
    const wbi_heap_entry *entry = list ? wbi_heap_entry_of(&w->heap, list) : NULL;
    *count = 0;
    if (list && (!entry || !entry->item)) return stale("list");
    *item = entry ? entry->item : NULL;
    if (entry && id && id != entry->item->id) {
        return wbi_fail(WB_ERROR_TYPE, "the list holds %s, not type %u", entry->item->desc.name, id);
    }
    if (entry) *count = entry->count;
    return WB_OK;
}

static wb_status item_type(const wbi_world *w, wb_type id, const wbi_type **item) {
    *item = wbi_registry_get(&w->registry, id, WBI_NESTABLE);
    if (!*item) return WB_ERROR_TYPE;
    return (*item)->size ? WB_OK
                         : wbi_fail(WB_ERROR_TYPE, "a list cannot hold %s, which has no data", (*item)->desc.name);
}

// The same for a call that names the item type, which must be the list's own.
static wb_status inspect_as(const wbi_world *w, wb_list list, wb_type id, const wbi_type **item, uint32_t *count) {
    const wbi_type *held;
    WBI_TRY(item_type(w, id, item));
    WBI_TRY(inspect(w, list, id, &held, count));
    if (!held || held == *item) return WB_OK;
    *count = 0;
    return wbi_fail(WB_ERROR_MISMATCH, "%s was redefined after this list was copied: read the value again",
                    held->desc.name);
}

static wb_status splice(wbi_world *w, wb_list *list, const wbi_type *item, uint32_t index, uint32_t erase_count,
                        const void *items, uint32_t insert_count) {
    wb_list token = wbi_load64(list);
    WBI_TRY(wbi_list_splice(&w->heap, &token, item, index, erase_count, items, insert_count));
    wbi_store64(list, token);
    return WB_OK;
}

static wb_status check_range(uint32_t index, uint32_t count, uint32_t length) {
    if ((uint64_t)index + count <= length) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "index %u, with a count of %u, is out of range for a list of %u items", index,
                    count, length);
}

wb_status wb_list_assign(wb_world world, wb_list *list, wb_type item, const void *items, uint32_t count) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(list);
    const wbi_type *held;
    WBI_TRY(item_type(w, item, &held));
    wb_list fresh = 0;
    WBI_TRY(wbi_list_splice(&w->heap, &fresh, held, 0, 0, items, count));
    const wbi_heap_entry *old = wbi_heap_entry_of(&w->heap, wbi_load64(list));
    if (old && old->item) wbi_heap_release(&w->heap, wbi_load64(list), old->item);
    wbi_store64(list, fresh);
    return WB_OK;
}

wb_status wb_list_insert(wb_world world, wb_list *list, wb_type item, uint32_t index, const void *items,
                         uint32_t count) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(list);
    const wbi_type *held;
    uint32_t length;
    WBI_TRY(inspect_as(w, wbi_load64(list), item, &held, &length));
    if (index == WB_LIST_END) index = length;
    WBI_TRY(check_range(index, 0, length));
    return splice(w, list, held, index, 0, items, count);
}

wb_status wb_list_remove(wb_world world, wb_list *list, uint32_t index, uint32_t count) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(list);
    const wbi_type *held;
    uint32_t length;
    WBI_TRY(inspect(w, wbi_load64(list), 0, &held, &length));
    WBI_TRY(check_range(index, count, length));
    return count ? splice(w, list, held, index, count, NULL, 0) : WB_OK;
}

static wb_status unshare(wbi_world *w, wb_list *list, const wbi_type *item) {
    wb_list token = wbi_load64(list);
    WBI_TRY(wbi_list_unshare(&w->heap, &token, item));
    wbi_store64(list, token);
    return WB_OK;
}

wb_status wb_list_swap_remove(wb_world world, wb_list *list, uint32_t index) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(list);
    const wbi_type *held;
    uint32_t length;
    WBI_TRY(inspect(w, wbi_load64(list), 0, &held, &length));
    WBI_TRY(check_range(index, 1, length));
    WBI_TRY(unshare(w, list, held));
    uint8_t *items = wbi_list_items(&w->heap, wbi_load64(list), held, &length);
    wbi_value_assign(&w->heap, held, items + (size_t)index * held->size, items + (size_t)(length - 1) * held->size);
    return splice(w, list, held, length - 1, 1, NULL, 0);
}

static wb_status find_items(wb_world world, wb_list *list, wb_type item, bool writable, uint32_t *count, void **items) {
    WBI_REQUIRE(count);
    *count = 0;
    WBI_WORLD(w, world);
    WBI_REQUIRE(list);
    const wbi_type *held;
    uint32_t length;
    WBI_TRY(inspect_as(w, wbi_load64(list), item, &held, &length));
    if (writable) WBI_TRY(unshare(w, list, held));
    *items = wbi_list_items(&w->heap, wbi_load64(list), held, count);
    wbi_answer(*count);
    return WB_OK;
}

const void *wb_list_items(wb_world world, wb_list list, wb_type item, uint32_t *count) {
    void *items = NULL;
    find_items(world, &list, item, false, count, &items);
    return items;
}

void *wb_list_mut(wb_world world, wb_list *list, wb_type item, uint32_t *count) {
    void *items = NULL;
    find_items(world, list, item, true, count, &items);
    return items;
}
