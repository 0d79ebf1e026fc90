// The life of observers and hooks.
#include "world/observer.h"

#include "base/descriptor.h"
#include "reflect/value.h"
#include "world/world.h"

#define MALFORMED(...) wbi_fail(WB_ERROR_DESCRIPTOR, __VA_ARGS__)

// Tells the type's columns whether anyone listens, which is all that the fast paths look at.
static void publish(wbi_world *world, wb_type type) {
    const wbi_listeners *listeners = &world->observers.by_type.items[type];
    wbi_store *store = world->storage.stores.items[type];
    if (!store) return;
    uint32_t flags = 0;
    for (uint32_t moment = 0; moment < WBI_MOMENTS; moment++)
        flags |= listeners->at[moment].count ? WBI_HEARS_ADD << moment : 0;
    if (store->type->desc.category == WB_CATEGORY_KIND) {
        world->observers.destroy_hooks +=
            (uint32_t)((flags & WBI_HEARS_REMOVE) != 0) - ((store->flags & WBI_HEARS_REMOVE) != 0);
    }
    wbi_store_set_flags(&world->storage, store, WBI_HEARS_ADD | WBI_HEARS_SET | WBI_HEARS_REMOVE, flags);
}

static wb_status subscribe(wbi_observer *observer, wb_type type, wbi_moment moment) {
    wbi_world *world = observer->world;
    WBI_TRY(wbi_array_reserve(&world->allocator, &world->observers.by_type, type + 1));
    wbi_listeners *listeners = &world->observers.by_type.items[type];
    uint32_t count = listeners->at[moment].count;
    if (count && listeners->at[moment].items[count - 1] == observer) return WB_OK; // Two terms name the type.
    WBI_TRY(wbi_array_expect(&world->allocator, &listeners->at[moment], 1));
    WBI_TRY(wbi_array_expect(&world->allocator, &observer->types, 1));
    wbi_array_insert(&listeners->at[moment], observer->is_hook ? 0 : count, observer);
    wbi_array_push(&observer->types, type);
    publish(world, type);
    return WB_OK;
}

static void stop_listening(const wbi_observer *observer, wb_type type) {
    wbi_listeners *listeners = &observer->world->observers.by_type.items[type];
    for (uint32_t moment = 0; moment < WBI_MOMENTS; moment++) {
        for (uint32_t i = listeners->at[moment].count; i-- > 0;) {
            if (listeners->at[moment].items[i] == observer) wbi_array_erase(&listeners->at[moment], i);
        }
    }
    publish(observer->world, type);
}

void wbi_notices_clear(wbi_world *world, wbi_notices *queue) {
    for (uint32_t i = 0; i < queue->notices.count; i++) {
        const wb_notice *notice = &queue->notices.items[i];
        if (notice->value) wbi_values_release(&world->heap, queue->types.items[i], notice->value, 1);
        if (notice->previous) wbi_values_release(&world->heap, queue->types.items[i], notice->previous, 1);
    }
    queue->notices.count = queue->types.count = 0;
    wbi_arena_reset(&queue->values, &world->allocator);
}

static void free_notices(wbi_world *world, wbi_notices *queue) {
    wbi_notices_clear(world, queue);
    wbi_array_free(&world->allocator, &queue->notices);
    wbi_array_free(&world->allocator, &queue->types);
    wbi_arena_free(&queue->values, &world->allocator);
}

// It is in no chain. A release that it still has never runs.
static void free_observer(wbi_observer *observer) {
    wbi_world *world = observer->world;
    for (uint32_t i = 0; i < observer->types.count; i++) stop_listening(observer, observer->types.items[i]);
    free_notices(world, &observer->queued);
    free_notices(world, &observer->drained);
    wbi_filter_free(&observer->filter, &world->allocator);
    wbi_array_free(&world->allocator, &observer->types);
    wbi_free(&world->allocator, observer->release);
    wbi_free(&world->allocator, observer);
}

static wb_status allocate(wbi_world *world, uint32_t flags, void *user, wb_release_fn release, wb_guest guest,
                          wbi_observer **created) {
    if (flags & ~(uint32_t)WB_OBSERVE_STREAMING)
        return MALFORMED("the observer or hook has unknown flags, 0x%x", flags);
    WBI_TRY(wbi_guest_check(guest));
    wbi_observer *observer = wbi_alloc(&world->allocator, sizeof *observer);
    if (!observer) return WB_ERROR_MEMORY;
    *observer = (wbi_observer){.enabled = true, .flags = flags, .user = user, .world = world, .guest = guest};
    observer->release = wbi_release_create(&world->allocator, release, user);
    if (!observer->release) {
        free_observer(observer);
        return WB_ERROR_MEMORY;
    }
    *created = observer;
    return WB_OK;
}

static wb_status evict(wbi_possession *possession) {
    wbi_observer *observer = WBI_CONTAINER(possession, wbi_observer, possession);
    wbi_world *world = observer->world;
    wbi_observer_retire(observer);
    wbi_cascade_settle(world);
    return WB_OK;
}

// Makes a prepared observer live, or frees it if preparing failed.
static wb_status enlist(wbi_observer *observer, wb_guest guest, wb_status status) {
    if (status == WB_OK) {
        observer->serial = ++observer->world->observers.serial;
        wbi_chain_append(&observer->world->observers.live, &observer->node);
        wbi_guest_own(guest, &observer->possession, evict);
    } else {
        free_observer(observer);
    }
    return status;
}

static wb_status listen_to_terms(wbi_observer *observer, wbi_moment moment, uint32_t categories) {
    const wbi_filter *filter = &observer->filter;
    for (uint32_t i = 0; i < filter->explicit_count + filter->output_count; i++) {
        bool is_test = i < filter->explicit_count;
        const wbi_store *store = is_test ? filter->tests[i].store : filter->outputs[i - filter->explicit_count].store;
        if (is_test && filter->tests[i].sense == WBI_FORBID) continue;
        if (wbi_type_in(store->type, categories)) WBI_TRY(subscribe(observer, store->id, moment));
    }
    if (observer->types.count) return WB_OK;
    return MALFORMED("the observer could never fire: give it a `type` or a term that is %s",
                     wbi_category_noun(wbi_lowest_bit(categories)));
}

static wb_status prepare(wbi_observer *observer, const wb_observer_desc *desc) {
    static const struct {
        wbi_moment moment;
        uint32_t categories;
    } events[] = {
        [WB_ON_ADD] = {WBI_ON_ADD, WBI_ADDABLE},
        [WB_ON_SET] = {WBI_ON_SET, WBI_VALUED},
        [WB_ON_REMOVE] = {WBI_ON_REMOVE, WBI_ADDABLE},
        [WB_ON_RELATION_SET] = {WBI_ON_SET, WBI_CATEGORY(RELATION)},
        [WB_ON_RELATION_REMOVE] = {WBI_ON_REMOVE, WBI_CATEGORY(RELATION)},
        [WB_ON_TRIGGER] = {WBI_ON_ADD, WBI_CATEGORY(EVENT)},
    };
    wbi_world *world = observer->world;
    wbi_filter *filter = &observer->filter;
    if (desc->on < WB_ON_ADD || desc->on > WB_ON_TRIGGER) return MALFORMED("%u is not a WB_ON_* event", desc->on);
    wbi_moment moment = events[desc->on].moment;
    observer->callbacks[moment] = desc->callback;
    WBI_TRY(wbi_filter_compile(filter, &world->registry, &world->storage, desc->query));
    if (filter->has_changes) return MALFORMED("an observer's query cannot have change terms: the event is the change");
    filter->includes_inactive = true;
    observer->columns =
        (void **)wbi_arena_alloc(&filter->memory, &world->allocator, filter->output_count * sizeof(void *));
    if (!observer->columns) return WB_ERROR_MEMORY;
    if (desc->type || desc->on == WB_ON_TRIGGER) {
        if (!wbi_registry_get(&world->registry, desc->type, events[desc->on].categories)) return WB_ERROR_TYPE;
        WBI_TRY(subscribe(observer, desc->type, moment));
        wbi_filter_reveal(filter, desc->type);
    } else {
        WBI_TRY(listen_to_terms(observer, moment, events[desc->on].categories));
    }
    const wbi_test *only = filter->explicit_count == 1 && observer->types.count == 1 ? filter->tests : NULL;
    bool only_own =
        only && only->type == observer->types.items[0] && only->sense == WBI_NEED && !only->flags && !only->target;
    observer->implied = !filter->has_lists && (filter->explicit_count == 0 || only_own);
    return wbi_handle_create(WBI_HANDLE_OBSERVER, observer, &observer->handle);
}

wb_status wbi_observer_create(wbi_world *world, const wb_observer_desc *given, wbi_observer **created) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN, "create an observer"));
    wb_observer_desc desc;
    WBI_TRY(wbi_descriptor_read(wb_observer_desc, &desc, given));
    WBI_TRY(allocate(world, desc.flags, desc.user, desc.release, desc.guest, created));
    return enlist(*created, desc.guest, prepare(*created, &desc));
}

static void withdraw(wbi_observer *observer) {
    wbi_observers *all = &observer->world->observers;
    observer->enabled = false;
    if (observer->is_hook) all->by_type.items[observer->types.items[0]].hooks = NULL;
    wbi_handle_destroy(observer->handle);
    wbi_guest_disown(&observer->possession);
    wbi_chain_remove(&all->live, &observer->node);
}

void wbi_observer_retire(wbi_observer *observer) {
    withdraw(observer);
    wbi_chain_append(&observer->world->observers.retired, &observer->node);
    wbi_cascade_release(&observer->world->cascade, observer->release);
    observer->release = NULL;
}

void wbi_observers_retire_since(wbi_world *world, uint64_t serial) {
    const wbi_chain *live = &world->observers.live;
    while (live->last && WBI_CONTAINER(live->last, wbi_observer, node)->serial > serial)
        wbi_observer_retire(WBI_CONTAINER(live->last, wbi_observer, node));
}

void wbi_observers_sweep(wbi_world *world) {
    wbi_chain *retired = &world->observers.retired;
    while (retired->last) {
        wbi_observer *observer = WBI_CONTAINER(retired->last, wbi_observer, node);
        wbi_chain_remove(retired, &observer->node);
        free_observer(observer);
    }
}

void wbi_observers_free(wbi_world *world) {
    wbi_observers *all = &world->observers;
    while (all->live.first) wbi_observer_retire(WBI_CONTAINER(all->live.first, wbi_observer, node));
    wbi_observers_sweep(world);
    for (uint32_t type = 0; type < all->by_type.capacity; type++) {
        for (uint32_t moment = 0; moment < WBI_MOMENTS; moment++)
            wbi_array_free(&world->allocator, &all->by_type.items[type].at[moment]);
    }
    wbi_array_free(&world->allocator, &all->by_type);
}

static wbi_observer *hooks_of(const wbi_world *world, wb_type type) {
    return type < world->observers.by_type.capacity ? world->observers.by_type.items[type].hooks : NULL;
}

const wbi_observer *wbi_hooks_of(const wbi_world *world, wb_type type) {
    return hooks_of(world, type);
}

static wb_status create_hooks(wbi_world *world, const wbi_type *type, const wb_hooks_desc *given,
                              wbi_observer **created) {
    wb_hooks_desc desc;
    WBI_TRY(wbi_descriptor_read(wb_hooks_desc, &desc, given));
    const char *name = type->desc.name;
    if (!desc.on_add && !desc.on_set && !desc.on_remove)
        return MALFORMED("the hooks of %s have no function: pass NULL for none", name);
    if ((desc.on_add && wbi_type_is_relation(type)) || (desc.on_set && type->size == 0)) {
        return MALFORMED("%s is %s, so its %s hook could never run", name, wbi_category_noun(type->desc.category),
                         type->size ? "on_add" : "on_set");
    }
    WBI_TRY(allocate(world, desc.flags, desc.user, desc.release, desc.guest, created));
    wbi_observer *hooks = *created;
    hooks->is_hook = true;
    hooks->callbacks[WBI_ON_ADD] = desc.on_add;
    hooks->callbacks[WBI_ON_SET] = desc.on_set;
    hooks->callbacks[WBI_ON_REMOVE] = desc.on_remove;
    wb_status status = WB_OK;
    for (wbi_moment moment = WBI_ON_ADD; moment < WBI_MOMENTS && status == WB_OK; moment++) {
        if (hooks->callbacks[moment]) status = subscribe(hooks, type->id, moment);
    }
    return enlist(hooks, desc.guest, status);
}

wb_status wbi_hooks_install(wbi_world *world, wb_type id, const wb_hooks_desc *desc) {
    const wbi_type *type = wbi_registry_get(&world->registry, id, WBI_STORED | WBI_CATEGORY(KIND));
    if (!type) return WB_ERROR_TYPE;
    wbi_observer *hooks = NULL;
    if (desc) WBI_TRY(create_hooks(world, type, desc, &hooks));
    if (hooks_of(world, id)) wbi_observer_retire(hooks_of(world, id));
    if (hooks) world->observers.by_type.items[id].hooks = hooks;
    return WB_OK;
}

void wbi_hooks_abandon(wbi_world *world, wb_type type) {
    wbi_observer *hooks = hooks_of(world, type);
    if (!hooks) return;
    withdraw(hooks);
    free_observer(hooks);
}
