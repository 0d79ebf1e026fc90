// Memory that is handed out piece by piece and freed together.
#include "base/arena.h"

enum { FIRST_PAGE = 512, LARGEST_STEP = 1 << 22 };

typedef struct wbi_arena_page {
    struct wbi_arena_page *older;
    size_t size;
} page;

static uint8_t *page_start(page *at) {
    uint8_t *start = (uint8_t *)(at + 1);
    return start + (-(uintptr_t)start & 15);
}

void *wbi_arena_grow(wbi_arena *arena, const wb_allocator *allocator, uint64_t size) {
    uint64_t step = arena->pages ? WBI_MIN((uint64_t)arena->pages->size * 2, LARGEST_STEP) : FIRST_PAGE;
    uint64_t page_size = WBI_MAX(size, step);
    page *fresh = wbi_alloc(allocator, sizeof(page) + 15 + page_size);
    if (!fresh) return NULL;
    *fresh = (page){arena->pages, (size_t)page_size};
    *arena = (wbi_arena){fresh, page_start(fresh) + size, (size_t)(page_size - size)};
    return page_start(fresh);
}

void *wbi_arena_copy(wbi_arena *arena, const wb_allocator *allocator, const void *from, uint64_t size) {
    void *piece = wbi_arena_alloc(arena, allocator, size);
    if (!piece) return NULL;
    return from ? memcpy(piece, from, (size_t)size) : memset(piece, 0, (size_t)size);
}

char *wbi_arena_text(wbi_arena *arena, const wb_allocator *allocator, const char *text) {
    return wbi_arena_copy(arena, allocator, text, strlen(text) + 1);
}

static void free_pages(page *at, const wb_allocator *allocator) {
    while (at) {
        page *older = at->older;
        wbi_free(allocator, at);
        at = older;
    }
}

void wbi_arena_reset(wbi_arena *arena, const wb_allocator *allocator) {
    page *kept = arena->pages;
    if (!kept) return;
    free_pages(kept->older, allocator);
    kept->older = NULL;
    *arena = (wbi_arena){kept, page_start(kept), kept->size};
}

void wbi_arena_free(wbi_arena *arena, const wb_allocator *allocator) {
    free_pages(arena->pages, allocator);
    *arena = (wbi_arena){0};
}

void wbi_arena_absorb(wbi_arena *arena, wbi_arena *other) {
    if (!other->pages) return;
    page *oldest = other->pages;
    while (oldest->older) oldest = oldest->older;
    oldest->older = arena->pages;
    *arena = *other;
    *other = (wbi_arena){0};
}
