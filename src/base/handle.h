// The process-wide handle table. Its pages never move, so a look-up takes no lock.
//
// A handle is, from the lowest bit: a 22-bit index, a 6-bit sort and a 25-bit generation.
#ifndef WBI_BASE_HANDLE_H
#define WBI_BASE_HANDLE_H

#include "base/error.h"

// Each sort with its noun for messages.
#define WBI_HANDLE_SORTS(SORT)                                                                                         \
    SORT(WORLD, "world")                                                                                               \
    SORT(GUEST, "guest")                                                                                               \
    SORT(QUERY, "query")                                                                                               \
    SORT(LOOP, "loop")                                                                                                 \
    SORT(PIN, "pin")                                                                                                   \
    SORT(OBSERVER, "observer")                                                                                         \
    SORT(CHECKPOINT, "checkpoint")                                                                                     \
    SORT(APP, "app")                                                                                                   \
    SORT(APP_HOOK, "hook")                                                                                             \
    SORT(ENGINE, "engine")                                                                                             \
    SORT(READER, "reader")                                                                                             \
    SORT(BYTES, "byte buffer")                                                                                         \
    SORT(SNAPSHOT, "snapshot")                                                                                         \
    SORT(REPORT, "report")                                                                                             \
    SORT(PARTICLE_STAGE, "particle stage")                                                                             \
    SORT(PARTICLE_BUFFERS, "set of particle buffers")                                                                  \
    SORT(PARTICLE_SYSTEM, "particle system")                                                                           \
    SORT(ASSET, "asset")                                                                                               \
    SORT(COMMANDS, "command buffer")

typedef enum wbi_handle_sort {
    WBI_HANDLE_NONE,
#define SORT(name, noun) WBI_HANDLE_##name,
    WBI_HANDLE_SORTS(SORT)
#undef SORT
        WBI_HANDLE_SORT_COUNT
} wbi_handle_sort;

enum { WBI_HANDLE_INDEX_BITS = 22, WBI_HANDLE_PAGE = 1024, WBI_HANDLE_PAGES = 4096 };

typedef struct wbi_handle_entry {
    uint64_t handle; // While unused: the next handle to issue here, without a sort.
    union {
        void *object;
        uint32_t next_unused;
    } as;
} wbi_handle_entry;

extern WBI_HIDDEN wbi_handle_entry *wbi_handle_pages[WBI_HANDLE_PAGES];

extern WBI_HIDDEN wbi_handle_entry wbi_first_handle_page[WBI_HANDLE_PAGE];

// Every call by id looks a world up, so a world also takes the shortcut at its handle's lowest byte, if that is free.
// A free one holds a number that does not lead to it, so one comparison checks the sort and the generation.
enum { WBI_SHORTCUTS = 256 };

typedef struct wbi_shortcuts {
    uint64_t handles[WBI_SHORTCUTS];
    void *worlds[WBI_SHORTCUTS];
} wbi_shortcuts;

extern WBI_HIDDEN wbi_shortcuts wbi_world_shortcuts;

// The object, or NULL. It leaves the last error alone.
WBI_INLINE void *wbi_handle_peek(uint64_t handle, wbi_handle_sort sort) {
    if (sort == WBI_HANDLE_WORLD &&
        WBI_LIKELY(wbi_atomic_load64(&wbi_world_shortcuts.handles[handle % WBI_SHORTCUTS]) == handle)) {
        void *world = wbi_world_shortcuts.worlds[handle % WBI_SHORTCUTS];
        WBI_ASSUME(world);
        return world;
    }
    if (WBI_UNLIKELY(((uint32_t)handle - ((uint32_t)sort << WBI_HANDLE_INDEX_BITS)) & 63u << WBI_HANDLE_INDEX_BITS))
        return NULL;
    // Most programs never leave the first page, and an entry's handle includes its index, so that page is tried blind.
    const wbi_handle_entry *entry = &wbi_first_handle_page[handle % WBI_HANDLE_PAGE];
    if (WBI_UNLIKELY(wbi_atomic_load64(&entry->handle) != handle)) {
        entry = wbi_atomic_load_pointer(&wbi_handle_pages[handle / WBI_HANDLE_PAGE % WBI_HANDLE_PAGES]);
        if (!entry) return NULL;
        entry += handle % WBI_HANDLE_PAGE;
        if (wbi_atomic_load64(&entry->handle) != handle) return NULL;
    }
    WBI_ASSUME(entry->as.object);
    return entry->as.object;
}

// Sets the last error to say why `handle` is not a live one of this sort.
WBI_COLD void wbi_handle_explain(uint64_t handle, wbi_handle_sort sort);

// The object; or NULL, with WB_ERROR_HANDLE as the last error.
WBI_INLINE void *wbi_handle_get(uint64_t handle, wbi_handle_sort sort) {
    void *object = wbi_handle_peek(handle, sort);
    if (WBI_UNLIKELY(!object)) wbi_handle_explain(handle, sort);
    return object;
}

wb_status wbi_handle_create(wbi_handle_sort sort, void *object, uint64_t *handle);

// Makes a live handle stale. 0 is ignored.
void wbi_handle_destroy(uint64_t handle);

// Destroys a handle and returns its object, as one step, so that two threads cannot both get it. Else as
// wbi_handle_get.
void *wbi_handle_take(uint64_t handle, wbi_handle_sort sort);

// Makes a live handle name another object of its sort.
void wbi_handle_repoint(uint64_t handle, void *object);

// Makes `*handle` stale and replaces it by a new one for the same object, almost always without the lock. It becomes 0
// if the table is full. Not for a world.
void wbi_handle_renew(uint64_t *handle);

#endif
