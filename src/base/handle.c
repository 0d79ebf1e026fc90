// The process-wide handle table.
#include "base/handle.h"

#include "base/thread.h"

#include <stdlib.h>

#define INDEX_MASK (((uint64_t)1 << WBI_HANDLE_INDEX_BITS) - 1)
#define SORT_MASK ((uint64_t)63 << WBI_HANDLE_INDEX_BITS)
#define ONE_GENERATION ((uint64_t)64 << WBI_HANDLE_INDEX_BITS)
#define HANDLE_LIMIT ((uint64_t)1 << 53)

_Static_assert(WBI_HANDLE_SORT_COUNT <= 64, "a handle has six bits for its sort");

wbi_handle_entry wbi_first_handle_page[WBI_HANDLE_PAGE];
wbi_handle_entry *wbi_handle_pages[WBI_HANDLE_PAGES] = {wbi_first_handle_page};
wbi_shortcuts wbi_world_shortcuts = {{1}};

static wbi_spinlock lock;
static uint32_t issued;       // Entries below this index have been used.
static uint32_t first_unused; // An index plus one, or 0.

static wbi_handle_entry *entry_of(uint64_t handle) {
    return &wbi_handle_pages[(handle & INDEX_MASK) / WBI_HANDLE_PAGE][handle % WBI_HANDLE_PAGE];
}

static uint64_t *shortcut_of(uint64_t handle) {
    return &wbi_world_shortcuts.handles[handle % WBI_SHORTCUTS];
}

static uint64_t free_shortcut(uint64_t handle) {
    return handle % WBI_SHORTCUTS == 0;
}

void wbi_handle_explain(uint64_t handle, wbi_handle_sort sort) {
    static const char *const nouns[] = {"",
#define SORT(name, noun) noun,
                                        WBI_HANDLE_SORTS(SORT)
#undef SORT
    };
    uint64_t actual = (handle & SORT_MASK) >> WBI_HANDLE_INDEX_BITS;
    if (handle == 0) {
        wbi_error_format(WB_ERROR_HANDLE, "the %s handle is null", nouns[sort]);
    } else if (handle >= HANDLE_LIMIT || handle < ONE_GENERATION || actual == 0 || actual >= WBI_HANDLE_SORT_COUNT) {
        wbi_error_format(WB_ERROR_HANDLE, "%" PRIu64 " is no %s handle: the library never issued it", handle,
                         nouns[sort]);
    } else if (actual != (uint64_t)sort) {
        wbi_error_format(WB_ERROR_HANDLE, "got a handle of the sort '%s' where one of the sort '%s' is needed",
                         nouns[actual], nouns[sort]);
    } else {
        wbi_error_format(WB_ERROR_HANDLE, "the %s handle is stale: it, or what owned it, was destroyed", nouns[sort]);
    }
}

// The next handle to issue, without a sort.
static wb_status claim(uint64_t *handle) {
    if (first_unused) {
        const wbi_handle_entry *entry = entry_of(first_unused - 1);
        first_unused = entry->as.next_unused;
        *handle = entry->handle;
        return WB_OK;
    }
    if (issued > INDEX_MASK) {
        return wbi_fail(WB_ERROR_FULL, "the process has 4,194,304 live handles: destroy what is no longer used");
    }
    if (!wbi_handle_pages[issued / WBI_HANDLE_PAGE]) {
        wbi_handle_entry *page = calloc(WBI_HANDLE_PAGE, sizeof *page);
        if (!page) return wbi_fail(WB_ERROR_MEMORY, "out of memory: could not grow the handle table");
        wbi_atomic_store_pointer(&wbi_handle_pages[issued / WBI_HANDLE_PAGE], page);
    }
    *handle = ONE_GENERATION | issued++;
    return WB_OK;
}

wb_status wbi_handle_create(wbi_handle_sort sort, void *object, uint64_t *handle) {
    uint64_t claimed = 0;
    wbi_spinlock_acquire(&lock);
    wb_status status = claim(&claimed);
    if (status == WB_OK) {
        *handle = claimed | (uint64_t)sort << WBI_HANDLE_INDEX_BITS;
        entry_of(claimed)->as.object = object;
        wbi_atomic_store64(&entry_of(claimed)->handle, *handle);
    }
    if (status == WB_OK && sort == WBI_HANDLE_WORLD && *shortcut_of(claimed) == free_shortcut(claimed)) {
        wbi_world_shortcuts.worlds[claimed % WBI_SHORTCUTS] = object;
        wbi_atomic_store64(shortcut_of(claimed), *handle);
    }
    wbi_spinlock_release(&lock);
    return status;
}

// An entry whose generations have run out is never used again.
static void vacate(uint64_t handle) {
    wbi_handle_entry *entry = entry_of(handle);
    uint64_t next = (handle & ~SORT_MASK) + ONE_GENERATION;
    if (*shortcut_of(handle) == handle) wbi_atomic_store64(shortcut_of(handle), free_shortcut(handle));
    wbi_atomic_store64(&entry->handle, next);
    entry->as.object = NULL;
    if (next >= HANDLE_LIMIT) return;
    entry->as.next_unused = first_unused;
    first_unused = (uint32_t)(handle & INDEX_MASK) + 1;
}

void wbi_handle_destroy(uint64_t handle) {
    if (handle == 0) return;
    wbi_spinlock_acquire(&lock);
    vacate(handle);
    wbi_spinlock_release(&lock);
}

void *wbi_handle_take(uint64_t handle, wbi_handle_sort sort) {
    wbi_spinlock_acquire(&lock);
    void *object = wbi_handle_get(handle, sort);
    if (object) vacate(handle);
    wbi_spinlock_release(&lock);
    return object;
}

void wbi_handle_repoint(uint64_t handle, void *object) {
    entry_of(handle)->as.object = object;
    if (wbi_atomic_load64(shortcut_of(handle)) == handle) wbi_world_shortcuts.worlds[handle % WBI_SHORTCUTS] = object;
}

void wbi_handle_renew(uint64_t *handle) {
    wbi_handle_entry *entry = entry_of(*handle);
    if (*handle + ONE_GENERATION < HANDLE_LIMIT) {
        *handle += ONE_GENERATION;
        wbi_atomic_store64(&entry->handle, *handle);
        return;
    }
    void *object = entry->as.object;
    wbi_handle_sort sort = (wbi_handle_sort)((*handle & SORT_MASK) >> WBI_HANDLE_INDEX_BITS);
    wbi_handle_destroy(*handle);
    if (wbi_handle_create(sort, object, handle) != WB_OK) *handle = 0;
}
