// Guests, and the things that they own. A guest's things may lie in worlds on different threads.
#ifndef WBI_BASE_GUEST_H
#define WBI_BASE_GUEST_H

#include "base/chain.h"
#include "base/handle.h"

// Embedded in whatever a guest can own. All zeros belongs to the host.
typedef struct wbi_possession {
    wbi_node node;
    struct wbi_guest *guest;
    // Destroys the thing, which has already left its guest. A failure means that it stays alive.
    wb_status (*evict)(struct wbi_possession *possession);
} wbi_possession;

wb_status wbi_guest_create(wb_guest *handle);
wb_status wbi_guest_destroy(wb_guest handle);

// Accepts 0, the host.
wb_status wbi_guest_check(wb_guest handle);

// The guest must have passed wbi_guest_check.
void wbi_guest_own(wb_guest handle, wbi_possession *possession, wb_status (*evict)(wbi_possession *possession));

// Call it when the thing is destroyed by another route. It does nothing for a thing without a guest.
void wbi_guest_disown(wbi_possession *possession);

#endif
