// Memory that is handed out piece by piece and freed together. Pieces never move, and are aligned to 16 bytes.
#ifndef WBI_BASE_ARENA_H
#define WBI_BASE_ARENA_H

#include "base/memory.h"

// All zeros is an empty arena.
typedef struct wbi_arena {
    struct wbi_arena_page *pages; // The newest first.
    uint8_t *next;
    size_t room;
} wbi_arena;

void *wbi_arena_grow(wbi_arena *arena, const wb_allocator *allocator, uint64_t size);

WBI_INLINE void *wbi_arena_alloc(wbi_arena *arena, const wb_allocator *allocator, uint64_t size) {
    size = size ? (size + 15) & ~(uint64_t)15 : 16;
    if (WBI_UNLIKELY(size > arena->room)) return wbi_arena_grow(arena, allocator, size);
    void *piece = arena->next;
    arena->next += size;
    arena->room -= (size_t)size;
    return piece;
}

// A copy of `size` bytes, or zeros if `from` is NULL.
void *wbi_arena_copy(wbi_arena *arena, const wb_allocator *allocator, const void *from, uint64_t size);
char *wbi_arena_text(wbi_arena *arena, const wb_allocator *allocator, const char *text);

// Frees every piece, and keeps the newest page for the next ones.
void wbi_arena_reset(wbi_arena *arena, const wb_allocator *allocator);
void wbi_arena_free(wbi_arena *arena, const wb_allocator *allocator);

// Makes `arena` the owner of the pieces of `other`, which becomes empty.
void wbi_arena_absorb(wbi_arena *arena, wbi_arena *other);

#endif
