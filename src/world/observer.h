// The life of observers and hooks, and who listens to what. A hook is an observer without a filter, first in its lists.
#ifndef WBI_WORLD_OBSERVER_H
#define WBI_WORLD_OBSERVER_H

#include "base/guest.h"
#include "query/filter.h"
#include "world/cascade.h"

#include <worldbit/observer.h>

// A type has three lists of listeners. A relation uses the last two, and an event the first.
typedef enum wbi_moment { WBI_ON_ADD, WBI_ON_SET, WBI_ON_REMOVE, WBI_MOMENTS } wbi_moment;

// Notices kept for wb_observer_drain, with copies of their values.
typedef struct wbi_notices {
    WBI_ARRAY(wb_notice) notices;
    WBI_ARRAY(const wbi_type *) types; // Of each notice's values, as they were then.
    wbi_arena values;
} wbi_notices;

typedef struct wbi_observer {
    bool enabled, is_hook;
    bool implied; // Having the observed type is all that its filter asks, Disabled and Abstract apart.
    uint32_t flags;
    wb_notice_fn callbacks[WBI_MOMENTS];
    void *user;
    void **columns;
    wbi_filter filter;
    wbi_world *world;
    wb_observer handle;
    uint64_t serial; // Rises in the order of creation.
    wb_guest guest;
    WBI_ARRAY(wb_type) types; // Those that it listens to.
    wbi_release *release;
    wbi_notices queued, drained;
    wbi_possession possession;
    wbi_node node;
} wbi_observer;

typedef struct wbi_listeners {
    WBI_ARRAY(wbi_observer *) at[WBI_MOMENTS];
    wbi_observer *hooks;
} wbi_listeners;

typedef struct wbi_observers {
    uint32_t destroy_hooks;           // Entity kinds that have one.
    WBI_ARRAY(wbi_listeners) by_type; // Up to `capacity`; `count` is unused.
    uint64_t serial;                  // The newest one's.
    wbi_chain live;
    wbi_chain retired; // Disabled, but left in their lists until no dispatch is under way.
} wbi_observers;

// `given` is the caller's descriptor.
wb_status wbi_observer_create(wbi_world *world, const wb_observer_desc *given, wbi_observer **created);

// Ends it now. Its release function runs when the world next settles.
void wbi_observer_retire(wbi_observer *observer);

// The same for every observer and hook with a later serial.
void wbi_observers_retire_since(wbi_world *world, uint64_t serial);

// Frees the retired ones.
void wbi_observers_sweep(wbi_world *world);
void wbi_observers_free(wbi_world *world);

// Empties the queue's notices.
void wbi_notices_clear(wbi_world *world, wbi_notices *queue);

// Replaces a type's hooks by the caller's, or by none if that is NULL. Settle the world afterwards.
wb_status wbi_hooks_install(wbi_world *world, wb_type id, const wb_hooks_desc *desc);

// Removes the hooks of a type whose registration failed, without running their release.
void wbi_hooks_abandon(wbi_world *world, wb_type type);

const wbi_observer *wbi_hooks_of(const wbi_world *world, wb_type type);

#endif
