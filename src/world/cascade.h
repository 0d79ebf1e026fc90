// What a change leaves to do before its call returns: release functions to run, the changes that its observers queued,
// and a failure to report.
#ifndef WBI_WORLD_CASCADE_H
#define WBI_WORLD_CASCADE_H

#include "world/commands.h"

#include <worldbit/base.h>

// A release function that is due. It is allocated in advance, and freed once it has run.
typedef struct wbi_release {
    wbi_node node;
    wb_release_fn run; // May be NULL.
    void *user;
} wbi_release;

WBI_INLINE wbi_release *wbi_release_create(const wb_allocator *allocator, wb_release_fn run, void *user) {
    wbi_release *release = wbi_alloc(allocator, sizeof *release);
    if (release) *release = (wbi_release){.run = run, .user = user};
    return release;
}

typedef struct wbi_cascade {
    bool pending; // There may be something to do.
    bool settling;
    bool owes_unlinks; // Links to dead entities stand until the queue has run.
    wbi_chain releases;
    wbi_command_list queue, round;
    wbi_error failure; // The first.
} wbi_cascade;

// The list into which a callback's changes go.
WBI_INLINE wbi_command_list *wbi_cascade_queue(wbi_cascade *cascade) {
    cascade->pending = true;
    return &cascade->queue;
}

WBI_INLINE void wbi_cascade_release(wbi_cascade *cascade, wbi_release *release) {
    cascade->pending = true;
    wbi_chain_append(&cascade->releases, &release->node);
}

// Keeps the last error, whose status is positive, for the outer call to return.
WBI_INLINE void wbi_cascade_fail(wbi_cascade *cascade) {
    cascade->pending = true;
    wbi_error_keep(&cascade->failure);
}

// Does all that is pending, unless a call further out will: inside a callback, while settling, or while frozen.
wb_status wbi_cascade_settle(wbi_world *world);

// Runs the releases that are due, and frees the lists.
void wbi_cascade_free(wbi_world *world);

#endif
