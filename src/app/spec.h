// What the library keeps of a descriptor: a deep copy, and the duty to run its release function.
//
// A spec does not change once its part is added, so an editor and its play-in-editor apps share it.
#ifndef WBI_APP_SPEC_H
#define WBI_APP_SPEC_H

#include "base/arena.h"

#include <worldbit/query.h>

typedef struct wbi_spec {
    uint32_t holders; // Those who may call its callbacks. The last one runs `release`.
    uint32_t readers; // Those who need its memory, the holders among them.
    wb_allocator allocator;
    wbi_arena memory;
    const char *name; // Empty for a sort of part that has none.
    void *user;
    wb_release_fn release; // Set only once the call that brought it can no longer fail.
    wb_guest guest;
    void *kept; // What its sort of part keeps; zeroed at first.
} wbi_spec;

// A spec with one holder. It checks the guest.
wb_status wbi_spec_create(const wb_allocator *allocator, const char *name, void *user, wb_guest guest, size_t kept_size,
                          wbi_spec **created);

wbi_spec *wbi_spec_hold(wbi_spec *spec);
void wbi_spec_drop(wbi_spec *spec);

// Keeps the memory alone, so that `release` need not wait for the reader.
wbi_spec *wbi_spec_borrow(wbi_spec *spec);
void wbi_spec_return(wbi_spec *spec);

// A copy of `size` bytes, or zeros if `from` is NULL.
void *wbi_spec_copy(wbi_spec *spec, const void *from, uint64_t size);

// Each replaces the caller's pointer by one to a copy. `what` is as for wbi_name_check.
wb_status wbi_spec_keep_text(wbi_spec *spec, const char **text); // NULL becomes empty.
wb_status wbi_spec_keep_names(wbi_spec *spec, const char *const **names, uint32_t count, const char *what);
wb_status wbi_spec_keep_query(wbi_spec *spec, const wb_query_desc **query); // NULL stays so.

#endif
