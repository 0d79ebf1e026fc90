// Travel: requests, and the hops from world to world that carry them out.
#ifndef WBI_APP_TRAVEL_H
#define WBI_APP_TRAVEL_H

#include "app/part.h"
#include "reflect/value.h"

#include <worldbit/travel.h>

// One travel, from its request on.
typedef struct wbi_trip wbi_trip;

typedef struct wbi_travel {
    wbi_trip *requested;
    wbi_trip *active;
    wbi_trip *last, *last_remote; // They may be the same one.
    char *default_level;
    bool is_advancing;
    bool is_filling; // Callbacks are working on a world that is not the current one yet.
} wbi_travel;

wb_status wbi_travel_init(wbi_app *app, const char *default_level);
void wbi_travel_free(wbi_app *app);

// `desc` has been through wbi_descriptor_read.
wb_status wbi_travel_request(wbi_app *app, const wb_travel_desc *desc);
wb_status wbi_travel_reconnect(wbi_app *app);

// Ends the travel that was loading if it is ready, and begins the one that is requested.
void wbi_travel_advance(wbi_app *app, wbi_error *failure);

void wbi_travel_wait(wbi_app *app);
wb_entity wbi_travel_carried(const wbi_app *app, wb_entity original);
const wb_url *wbi_travel_url(const wbi_app *app, uint32_t which);

// Of a travel that is under way: no world is parked, or no call is inside the one that is.
bool wbi_travel_origin_is_idle(const wbi_app *app);

// Gives the entities that are waiting to be carried their new ids.
void wbi_travel_remap(const wbi_app *app, wbi_entity_map_fn map, void *user);

// Makes the editor's last URL that of a play-in-editor app.
wb_status wbi_travel_share(const wbi_app *editor, wbi_app *play);

// For a transaction. What was set aside comes back if `undo` is set, or if no other request was made meanwhile.
wbi_trip *wbi_travel_set_aside(wbi_app *app);
void wbi_travel_put_back(wbi_app *app, wbi_trip *aside, bool undo);

#endif
