// observer.h: observers, triggers and hooks.
#include "boundary.h"

#include "world/notify.h"

#define OBSERVER(name, handle, action)                                                                                 \
    WBI_RESOLVE(wbi_observer, name, handle, OBSERVER, WB_ERROR_HANDLE);                                                \
    WBI_TRY(wbi_world_check((name)->world, WBI_FROZEN, action))

wb_status wb_observer_create(wb_world world, const wb_observer_desc *desc, wb_observer *observer) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(desc);
    WBI_REQUIRE(observer);
    wbi_observer *created;
    WBI_TRY(wbi_observer_create(w, desc, &created));
    *observer = created->handle;
    return WB_OK;
}

wb_status wb_observer_destroy(wb_observer observer) {
    OBSERVER(o, observer, "destroy an observer");
    wbi_observer_retire(o);
    return wbi_cascade_settle(o->world);
}

wb_status wb_observer_set_enabled(wb_observer observer, uint32_t enabled) {
    OBSERVER(o, observer, "enable or disable an observer");
    o->enabled = enabled != 0;
    return WB_OK;
}

uint32_t wb_observer_is_enabled(wb_observer observer) {
    WBI_RESOLVE(wbi_observer, o, observer, OBSERVER, 0);
    return (uint32_t)wbi_answer(o->enabled);
}

wb_status wb_observer_drain(wb_observer observer, const wb_notice **notices, uint32_t *count) {
    OBSERVER(o, observer, "drain an observer");
    WBI_REQUIRE(notices);
    WBI_REQUIRE(count);
    if (o->callbacks[WBI_ON_ADD] || o->callbacks[WBI_ON_SET] || o->callbacks[WBI_ON_REMOVE]) {
        return wbi_fail(WB_ERROR_STATE, "the observer has a callback, so it queues nothing: create it without one");
    }
    wbi_notices_clear(o->world, &o->drained);
    wbi_notices emptied = o->drained;
    o->drained = o->queued;
    o->queued = emptied;
    *notices = o->drained.notices.items;
    *count = o->drained.notices.count;
    return WB_OK;
}

wb_status wb_trigger(wb_world world, wb_entity entity, wb_type event, const void *value) {
    WBI_WORLD(w, world);
    return wbi_trigger(w, entity, event, value);
}

wb_status wb_type_set_hooks(wb_world world, wb_type type, const wb_hooks_desc *hooks) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_world_check(w, WBI_FROZEN | WBI_IN_CALLBACK, "set hooks"));
    WBI_TRY(wbi_hooks_install(w, type, hooks));
    return wbi_cascade_settle(w);
}
