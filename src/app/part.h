// Parts: whatever is added to an app, such as a system, a level or a plugin. All are owned and removed in one way.
//
// Removing a part only marks it. It lets go of its spec once none of its callbacks is running and no transaction could
// bring it back, and its memory goes once no call is inside the app. So any callback may remove any part.
#ifndef WBI_APP_PART_H
#define WBI_APP_PART_H

#include "app/spec.h"
#include "base/guest.h"

typedef struct wbi_app wbi_app;
typedef struct wbi_part wbi_part;

// A sort of part. Any of its functions may be NULL.
typedef struct wbi_part_sort {
    // Adds a part like the editor's to a play-in-editor app.
    wb_status (*share)(const wbi_part *part, wbi_app *play);
    // The part begins, or ceases, to count: it was added, removed or brought back.
    void (*show)(wbi_part *part, bool shown);
    // Makes what the part needs in a world that may become current.
    wb_status (*prepare)(wbi_part *part, wb_world next);
    // The app's world has changed, perhaps to one that the part is not prepared for. The old one is still alive.
    wb_status (*follow)(wbi_part *part);
    // Frees what the part holds. Its spec is still there.
    void (*close)(wbi_part *part);
} wbi_part_sort;

// The first member of each sort's struct.
struct wbi_part {
    wbi_node node;
    wbi_possession possession;
    const wbi_part_sort *sort;
    wbi_app *app;
    wbi_spec *spec;   // NULL once it is closed.
    wbi_part *plugin; // The plugin that added it, or NULL.
    uint64_t added_at;
    uint64_t removed_at; // 0 while it counts.
    uint32_t running;    // Calls that are using its callbacks or its object.
    bool irrevocable;    // No transaction brings it back.
};

typedef struct wbi_parts {
    wbi_chain chain;       // In the order of adding; a replacement stands where the replaced one did.
    wbi_part *plugin;      // Owns what is added now.
    uint64_t clock;        // Counts additions and removals.
    uint32_t transactions; // Open ones.
    uint32_t depth;        // Calls that are inside the app.
    bool untidy;           // A removed part is still in the chain.
} wbi_parts;

// A zeroed struct of `size` bytes that holds `spec` and is not added yet. NULL on failure.
void *wbi_part_create(wbi_app *app, const wbi_part_sort *sort, size_t size, wbi_spec *spec);

// Frees a part that was never added.
void wbi_part_discard(wbi_part *part);

// `replaced`, which may be NULL, is removed.
void wbi_part_add(wbi_part *part, wbi_part *replaced);

// Gives the part to its spec's guest anew, so that the guest's end takes it before all that the guest has by now.
void wbi_part_own(wbi_part *part, wb_status (*evict)(wbi_possession *possession));

// Call it inside the app. It does nothing for a part that is removed.
void wbi_part_remove(wbi_part *part);

// The next part that counts, after `part` or from the start; of one sort unless that is NULL.
wbi_part *wbi_part_next(const wbi_app *app, const wbi_part_sort *sort, const wbi_part *part);
#define WBI_EACH_PART(part, app, sort) for (wbi_part * (part) = NULL; ((part) = wbi_part_next(app, sort, part));)

wbi_part *wbi_part_find(const wbi_app *app, const wbi_part_sort *sort, const char *name);

// The same; or NULL, with WB_ERROR_MISSING and a message that lists the names there are.
wbi_part *wbi_part_get(const wbi_app *app, const wbi_part_sort *sort, const char *name, const char *noun);

wb_status wbi_part_list(const wbi_app *app, const wbi_part_sort *sort, const char **out, uint32_t capacity,
                        uint32_t *count);

// Bracket whatever runs a callback or removes a part. Leaving yields `status`.
void wbi_app_enter(wbi_app *app);
wb_status wbi_app_leave(wbi_app *app, wb_status status);

// Closes the removed parts that nothing needs any more.
void wbi_parts_settle(wbi_app *app);

// Removes what was added after the clock showed `mark`, and brings back what was removed.
void wbi_parts_roll_back(wbi_app *app, uint64_t mark);

// Removes and frees every part.
void wbi_parts_clear(wbi_app *app);

#endif
