/// Observers and hooks: code that runs when something happens to an entity.
///
/// A type's hook runs first, then its observers in the order of their creation. A callback may read the world and write
/// its writable terms in place. Its other changes are queued (see entity.h). Loading, restoring, saving, registering
/// types, setting hooks and destroying the world are refused there. A failing callback does not undo the change or stop
/// other callbacks; the outer call returns WB_PARTIAL_CALLBACK.
#ifndef WORLDBIT_OBSERVER_H
#define WORLDBIT_OBSERVER_H

#include "query.h"

WB_BEGIN_DECLS

typedef uint64_t wb_observer;

enum {
    WB_ON_ADD = 1,             ///< After the value is in place. Spawning and cloning fire it too.
    WB_ON_SET = 2,             ///< After wb_set or its like wrote the value. A first set fires add, then set.
    WB_ON_REMOVE = 3,          ///< Before the value goes, by removal or with its entity.
    WB_ON_RELATION_SET = 4,    ///< After a link was made or retargeted.
    WB_ON_RELATION_REMOVE = 5, ///< Before a link goes: unlinked, or with its source or its target.
    WB_ON_TRIGGER = 6          ///< At wb_trigger.
};

/// Why it happened.
enum {
    WB_REASON_CHANGE = 0,
    WB_REASON_DESTROY = 1, ///< The entity is being destroyed.
    WB_REASON_LOAD = 2,    ///< Reported only with WB_OBSERVE_STREAMING.
    WB_REASON_UNLOAD = 3,  ///< Likewise.
    WB_REASON_RESTORE = 4  ///< The net difference of a restore or a delta, when its caller asks for a report.
};

enum {
    WB_OBSERVE_STREAMING = 1 ///< Also report what is loaded and unloaded, as additions and removals.
};

/// What happened. Its pointers are borrowed for the callback.
typedef struct wb_notice {
    uint32_t struct_size;
    uint32_t on; ///< WB_ON_*.
    wb_world world;
    wb_entity entity;
    wb_type type;         ///< The component, tag, relation, event or entity kind.
    uint32_t reason;      ///< WB_REASON_*.
    const void *value;    ///< The component's value or the event's payload; NULL if the type has no data.
    const void *previous; ///< For set: the value before; NULL on a first set.
    wb_entity old_target; ///< For relations; 0 when a link is added.
    wb_entity new_target; ///< For relations; 0 when a link is removed.
    /// The entity's value for each read or write term, in order; NULL where there is none. NULL in hooks and queues.
    void *const *columns;
} wb_notice;

typedef wb_status (*wb_notice_fn)(void *user, const wb_notice *notice);

typedef struct wb_observer_desc {
    uint32_t struct_size;
    uint32_t on; ///< WB_ON_*.
    /// For WB_ON_TRIGGER, the event. Otherwise the one type to observe, which need not be a term; by default, every
    /// type that a read, write, with or any term names.
    wb_type type;
    uint32_t flags;             ///< WB_OBSERVE_*.
    const wb_query_desc *query; ///< The entity must match it. It cannot have change terms. NULL has no terms.
    wb_notice_fn callback;      ///< NULL queues the notices for wb_observer_drain.
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_observer_desc;

/// Creates an enabled observer, which lives until it, its guest or its world is destroyed. Nothing is replayed.
WB_API wb_status wb_observer_create(wb_world world, const wb_observer_desc *desc, wb_observer *observer);

/// Destroys an observer, from its own callback too.
WB_API wb_status wb_observer_destroy(wb_observer observer);

/// A disabled observer misses what happens meanwhile.
WB_API wb_status wb_observer_set_enabled(wb_observer observer, uint32_t enabled);

/// 1 if the observer is enabled; else 0.
WB_API uint32_t wb_observer_is_enabled(wb_observer observer);

/// Takes a queued observer's notices, oldest first, with copies of their values. They are valid until the next drain.
/// Step through them by their `struct_size`.
WB_API wb_status wb_observer_drain(wb_observer observer, const wb_notice **notices, uint32_t *count);

/// Fires the observers of an event type for one entity. NULL `value` is the event's default.
WB_API wb_status wb_trigger(wb_world world, wb_entity entity, wb_type event, const void *value);

/// Hooks are a type's own observers, and see every entity, disabled or not. For an entity kind, `on_add` is the create
/// hook and `on_remove` the destroy hook; both run before the components' hooks. For a relation, `on_set` and
/// `on_remove` get its two events. A world's clone keeps hooks that have neither `release` nor `guest`.
typedef struct wb_hooks_desc {
    uint32_t struct_size;
    uint32_t flags; ///< WB_OBSERVE_*.
    wb_notice_fn on_add;
    wb_notice_fn on_set;
    wb_notice_fn on_remove;
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_hooks_desc;

/// Replaces a type's hooks. NULL removes them. Refused inside observers and hooks, and while the world is frozen.
WB_API wb_status wb_type_set_hooks(wb_world world, wb_type type, const wb_hooks_desc *hooks);

WB_END_DECLS

#endif
