// What keeps an event resource filled: two readers of the event's channel, one for frames and one for fixed steps.
//
// The unread events and the readers' positions are the world's, so a rollback takes them along.
#ifndef WBI_APP_FEED_H
#define WBI_APP_FEED_H

#include "app/part.h"

#include <worldbit/event.h>
#include <worldbit/value.h>

typedef struct wbi_feed_readers {
    wb_world world;
    wb_reader frame, step;
} wbi_feed_readers;

// All zeros is a closed one.
typedef struct wbi_feed {
    wbi_node node;
    wbi_app *app;
    wb_type resource, event;
    wbi_feed_readers current, next;
    const void *fit;      // The resource's type in the current world, once that was found fit to show the events.
    wb_list frame_events; // Set aside during a fixed step.
    bool in_step;
} wbi_feed;

wb_status wbi_feed_open(wbi_feed *feed, wbi_app *app, wb_type resource);
void wbi_feed_close(wbi_feed *feed);

// As for a part. Following takes the unread events along, unless they name entities.
wb_status wbi_feed_prepare(wbi_feed *feed, wb_world next);
wb_status wbi_feed_follow(wbi_feed *feed);

// During a frame and outside its fixed steps, adds what was sent since the last call.
wb_status wbi_feed_catch_up(wbi_feed *feed);

wb_status wbi_feed_begin_frame(wbi_feed *feed);
wb_status wbi_feed_begin_step(wbi_feed *feed);
wb_status wbi_feed_end_step(wbi_feed *feed);

// For a context that never steps: drops what no step has seen.
wb_status wbi_feed_skip_steps(wbi_feed *feed);

#endif
