// The strings and lists of one world. A token is an entry's number in the low 32 bits and its generation above.
#include "reflect/heap.h"

#include "base/text.h"
#include "reflect/value.h"

enum { FIRST_PAGE_BITS = 5, FIRST_PAGE = 1 << FIRST_PAGE_BITS, GENERATION_MASK = (1 << 21) - 1 };

void wbi_heap_init(wbi_heap *heap, const wb_allocator *allocator, uint64_t salt) {
    *heap = (wbi_heap){.allocator = allocator, .first_generation = (uint32_t)wbi_mix(salt) & GENERATION_MASK};
}

static uint32_t page_of(uint32_t number) {
    return wbi_highest_bit((uint64_t)number - 1 + FIRST_PAGE) - FIRST_PAGE_BITS;
}

static wbi_heap_entry *entry_at(const wbi_heap *heap, uint32_t number) {
    uint32_t page = page_of(number);
    return &heap->pages[page][number - 1 + FIRST_PAGE - ((uint32_t)FIRST_PAGE << page)];
}

void wbi_heap_free(wbi_heap *heap) {
    for (uint32_t number = 1; number <= heap->issued; number++) wbi_free(heap->allocator, entry_at(heap, number)->data);
    for (size_t i = 0; i < sizeof heap->pages / sizeof(wbi_heap_entry *); i++)
        wbi_free(heap->allocator, heap->pages[i]);
    wbi_heap_init(heap, heap->allocator, 0);
}

wbi_heap_entry *wbi_heap_entry_of(const wbi_heap *heap, uint64_t token) {
    uint32_t number = (uint32_t)token;
    if (number - 1 >= wbi_atomic_load32(&heap->issued)) return NULL;
    wbi_heap_entry *entry = entry_at(heap, number);
    return entry->generation == token >> 32 && wbi_atomic_load32(&entry->references) ? entry : NULL;
}

// The number of an unused entry, or 0. The lock is held.
static uint32_t claim(wbi_heap *heap) {
    uint32_t number = heap->first_unused;
    if (number) {
        heap->first_unused = entry_at(heap, number)->count;
        return number;
    }
    if (heap->issued == INT32_MAX) {
        wbi_error_format(WB_ERROR_FULL, "the world holds 2^31 strings and lists");
        return 0;
    }
    number = heap->issued + 1;
    uint32_t page = page_of(number);
    if (!heap->pages[page]) {
        heap->pages[page] = wbi_alloc(heap->allocator, ((uint64_t)FIRST_PAGE << page) * sizeof(wbi_heap_entry));
        if (!heap->pages[page]) return 0;
    }
    *entry_at(heap, number) = (wbi_heap_entry){.generation = heap->first_generation};
    wbi_atomic_store32(&heap->issued, number);
    return number;
}

wbi_heap_entry *wbi_heap_create(wbi_heap *heap, const wbi_type *item, uint64_t count, uint64_t *token) {
    uint64_t item_size = item ? item->size : 1;
    if (count > WB_MAX_VALUE_BYTES / item_size) {
        wbi_error_format(WB_ERROR_FULL, "a %s of %" PRIu64 " items is over WB_MAX_VALUE_BYTES",
                         item ? "list" : "string", count);
        return NULL;
    }
    uint8_t *data = wbi_alloc(heap->allocator, count * item_size + !item);
    if (!data) return NULL;
    if (!item) data[count] = 0;
    wbi_spinlock_acquire(&heap->lock);
    uint32_t number = claim(heap);
    heap->live += number != 0;
    wbi_spinlock_release(&heap->lock);
    if (!number) {
        wbi_free(heap->allocator, data);
        return NULL;
    }
    wbi_heap_entry *entry = entry_at(heap, number);
    *entry = (wbi_heap_entry){data, item, (uint32_t)count, (uint32_t)count, 1, entry->generation};
    *token = (uint64_t)entry->generation << 32 | number;
    return entry;
}

void wbi_heap_release(wbi_heap *heap, uint64_t token, const wbi_type *item) {
    wbi_heap_entry *entry = wbi_heap_find(heap, token, item);
    if (!entry || wbi_atomic_add32(&entry->references, UINT32_MAX) != 1) return;
    if (item) wbi_values_release(heap, item, entry->data, entry->count);
    wbi_free(heap->allocator, entry->data);
    entry->data = NULL;
    entry->generation = (entry->generation + 1) & GENERATION_MASK;
    wbi_spinlock_acquire(&heap->lock);
    entry->count = heap->first_unused;
    heap->first_unused = (uint32_t)token;
    heap->live--;
    wbi_spinlock_release(&heap->lock);
}

wb_status wbi_string_create(wbi_heap *heap, const char *text, uint64_t length, wb_string *string) {
    *string = 0;
    if (length == 0) return WB_OK;
    if (length > WB_MAX_VALUE_BYTES)
        return wbi_fail(WB_ERROR_FULL, "a string of %" PRIu64 " bytes is over WB_MAX_VALUE_BYTES", length);
    size_t good = wbi_utf8_prefix(text, (size_t)length);
    if (good != length)
        return wbi_fail(WB_ERROR_ARGUMENT, "the text is not UTF-8 at byte %zu: convert it, or use a list of u8", good);
    wbi_heap_entry *entry = wbi_heap_create(heap, NULL, length, string);
    if (!entry) return wbi_error_status();
    memcpy(entry->data, text, (size_t)length);
    return WB_OK;
}

const char *wbi_string_text(const wbi_heap *heap, wb_string string, uint32_t *length) {
    const wbi_heap_entry *entry = wbi_heap_find(heap, string, NULL);
    *length = entry ? entry->count : 0;
    return entry ? (const char *)entry->data : "";
}
