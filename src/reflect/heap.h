// The strings and lists of one world, behind checked tokens.
//
// They are counted and copied on write, so copying a value within a world cannot fail. Entries never move, counts are
// atomic and the free list is locked: parallel runs may make and copy values. A token that is stale, or holds another
// item type than its place says, reads as empty.
#ifndef WBI_REFLECT_HEAP_H
#define WBI_REFLECT_HEAP_H

#include "base/thread.h"
#include "reflect/type.h"

#include <worldbit/value.h>

typedef struct wbi_heap_entry {
    uint8_t *data;        // A string has a zero byte after its text.
    const wbi_type *item; // NULL for a string.
    uint32_t count;       // Items, or bytes of text; never 0. While unused: the next unused entry.
    uint32_t capacity;
    uint32_t references; // 0 while unused.
    uint32_t generation;
} wbi_heap_entry;

typedef struct wbi_heap {
    const wb_allocator *allocator;
    wbi_heap_entry *pages[27]; // Each twice as large as the one before.
    uint32_t issued;           // Entries are numbered from 1 to this.
    uint32_t first_unused;
    uint32_t live;
    uint32_t first_generation; // Differs between worlds, which makes another world's token stale here.
    wbi_spinlock lock;
} wbi_heap;

void wbi_heap_init(wbi_heap *heap, const wb_allocator *allocator, uint64_t salt);
void wbi_heap_free(wbi_heap *heap);

// The live entry of a token, whatever it holds; or NULL.
wbi_heap_entry *wbi_heap_entry_of(const wbi_heap *heap, uint64_t token);

// The same if it holds `item`, or text when that is NULL.
WBI_INLINE wbi_heap_entry *wbi_heap_find(const wbi_heap *heap, uint64_t token, const wbi_type *item) {
    wbi_heap_entry *entry = token ? wbi_heap_entry_of(heap, token) : NULL;
    return entry && entry->item == item ? entry : NULL;
}

// A new entry with one reference and `count` uninitialized items, or bytes of text. The count must not be 0.
// Fill it before anything can release it. NULL on failure, which sets the last error.
wbi_heap_entry *wbi_heap_create(wbi_heap *heap, const wbi_type *item, uint64_t count, uint64_t *token);

// Drops one reference.
void wbi_heap_release(wbi_heap *heap, uint64_t token, const wbi_type *item);

// A new string with one reference, or 0 for no text. The text must be UTF-8.
wb_status wbi_string_create(wbi_heap *heap, const char *text, uint64_t length, wb_string *string);

// Never NULL.
const char *wbi_string_text(const wbi_heap *heap, wb_string string, uint32_t *length);

#endif
