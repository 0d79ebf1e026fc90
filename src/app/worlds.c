// The worlds of an app.
#include "app/worlds.h"

#include "app/app.h"
#include "reflect/value.h"
#include "snapshot/redefine.h"
#include "world/world.h"

#include <worldbit/checkpoint.h>

static wbi_world *world_of(wb_world handle) {
    wbi_world *world = wbi_handle_peek(handle, WBI_HANDLE_WORLD);
    WBI_ASSUME(world);
    return world;
}

// App-scoped resources and the lists of entities to carry hold ids of the current world.
static wb_status remap_app(wbi_world *world, wbi_entity_map_fn map, void *user) {
    wbi_app *app = wbi_handle_peek(world->app, WBI_HANDLE_APP);
    if (!app || app->world != world->handle) return WB_OK;
    wbi_travel_remap(app, map, user);
    wbi_world *home = world_of(app->resources.home);
    for (uint32_t i = 0; i < home->resources.by_type.capacity; i++) {
        wbi_resource *resource = home->resources.by_type.entries[i].value;
        if (!resource || !resource->type->holds_entities) continue;
        if (!wbi_value_would_change(&home->heap, resource->type, resource->value, map, user)) continue;
        WBI_TRY(wbi_value_map_entities(&home->heap, resource->type, wbi_resource_rewrite(resource), map, user));
    }
    return WB_OK;
}

static void adopt(const wbi_app *app, wbi_world *world) {
    world->app = app ? app->handle : 0;
    world->remap = remap_app;
    world->holds++;
}

wb_status wbi_worlds_create(const wbi_app *app, const wb_world_config *config, wb_world *world) {
    wbi_world *made;
    WBI_TRY(wbi_world_create(config, &made));
    wb_status status = wbi_world_initialize(made, 0);
    if (status != WB_OK) {
        wbi_world_destroy(made);
        return status;
    }
    adopt(app, made);
    *world = made->handle;
    return WB_OK;
}

wb_status wbi_worlds_clone(const wbi_app *app, wb_world original, wb_world *world) {
    WBI_TRY(wb_world_clone(original, &app->world_config, world));
    adopt(app, world_of(*world));
    return wbi_worlds_share_hooks(*world, original);
}

void wbi_worlds_destroy(wb_world world) {
    if (!world) return;
    wbi_error outer;
    outer.status = WB_OK;
    wbi_error_keep(&outer);
    wbi_world *self = world_of(world);
    self->app = 0;
    self->holds--;
    self->gate &= ~(uint32_t)WBI_FROZEN; // A level's function may have left it so.
    wbi_world_destroy(self);
    wbi_error_raise(&outer);
}

wb_app wbi_worlds_owner(wb_world world) {
    const wbi_world *self = wbi_world_get(world);
    if (self) wbi_error_clear();
    return self ? self->app : 0;
}

bool wbi_worlds_idle(wb_world world) {
    return !world_of(world)->gate && world_of(world)->holds == 1;
}

bool wbi_worlds_frozen(wb_world world) {
    return world_of(world)->gate & WBI_FROZEN;
}

uint32_t wbi_worlds_redirect(wb_world world, uint32_t cluster) {
    uint32_t before = world_of(world)->default_cluster;
    world_of(world)->default_cluster = cluster;
    return before;
}

const wbi_registry *wbi_worlds_registry(wb_world world) {
    return &world_of(world)->registry;
}

static wb_status check_ids(const wbi_registry *to, const wbi_registry *from) {
    for (wb_type id = WB_FIRST_USER_TYPE; id < WBI_MIN(to->types.count, from->types.count); id++) {
        const wb_type_desc *theirs = &from->types.items[id]->desc;
        const char *ours = to->types.items[id]->desc.name;
        bool is_same = strcmp(ours, theirs->name) == 0;
        for (uint32_t i = 0; i < theirs->former_name_count; i++) is_same |= strcmp(ours, theirs->former_names[i]) == 0;
        if (is_same) continue;
        return wbi_fail(WB_ERROR_MISMATCH,
                        "%s and %s were registered in two worlds of one app and got the same id: register types in the "
                        "app's current world",
                        ours, theirs->name);
    }
    return WB_OK;
}

uint64_t wbi_worlds_rewrites(wb_world world, wb_type type) {
    const wbi_resource *resource = wbi_map_get(&world_of(world)->resources.by_type, type);
    return resource ? resource->rewrites : 0;
}

bool wbi_worlds_hold_any(wb_world world, const wb_type *types, uint32_t count) {
    const wbi_storage *storage = &world_of(world)->storage;
    for (uint32_t i = 0; i < count; i++) {
        const wbi_store *store = types[i] < storage->stores.count ? storage->stores.items[types[i]] : NULL;
        for (uint32_t word = 0; store && word * 64 < storage->chunks.count; word++) {
            if (wbi_bitset_word(&store->chunks, word)) return true;
        }
    }
    return false;
}

static wb_status accept_by_name(void *user, const wb_migration *migration) {
    (void)user;
    (void)migration;
    return WB_OK;
}

// The home follows whatever does not fit, since its values have had their say; see redefine.c.
static wb_status redefine_in(wbi_world *target, const wb_type_desc *descs, uint32_t count) {
    const wbi_map *resources = &target->resources.by_type;
    wb_migration_desc *hooks = wbi_alloc(&target->allocator, resources->count * sizeof *hooks);
    if (!hooks) return WB_ERROR_MEMORY;
    uint32_t hook_count = 0;
    for (uint32_t i = 0; !target->app && i < resources->capacity; i++) {
        const wbi_resource *resource = resources->entries[i].value;
        if (resource && resource->present)
            hooks[hook_count++] = (wb_migration_desc){sizeof *hooks, resource->type->id, accept_by_name};
    }
    wb_status status = wbi_redefine(target, descs, count, hooks, hook_count, NULL);
    wbi_free(&target->allocator, hooks);
    return status;
}

wb_status wbi_worlds_mirror_types(wb_world to, wb_world from) {
    const wbi_registry *source = wbi_worlds_registry(from);
    wbi_world *target = world_of(to);
    WBI_TRY(check_ids(&target->registry, source));
    uint32_t count = source->types.count - WB_FIRST_USER_TYPE;
    wb_type_desc *descs = wbi_alloc(&target->allocator, count * sizeof *descs);
    if (!descs) return WB_ERROR_MEMORY;
    bool renamed = false;
    for (uint32_t i = 0; i < count; i++) {
        descs[i] = source->types.items[WB_FIRST_USER_TYPE + i]->desc;
        const wbi_type *known = wbi_registry_peek(&target->registry, WB_FIRST_USER_TYPE + i);
        renamed |= known && strcmp(known->desc.name, descs[i].name) != 0;
    }
    wb_status status = renamed ? WB_ERROR_EXISTS : wbi_world_register(target, descs, count, NULL, true);
    if (status == WB_ERROR_EXISTS) status = redefine_in(target, descs, count);
    wbi_free(&target->allocator, descs);
    return status;
}

// Stands in for the release function of hooks that several worlds have.
typedef struct shared_release {
    uint32_t worlds;
    wbi_release own;
    wb_allocator allocator;
} shared_release;

static void release_share(void *user) {
    shared_release *shared = user;
    if (wbi_atomic_add32(&shared->worlds, UINT32_MAX) != 1) return;
    shared_release last = *shared;
    wbi_free(&last.allocator, shared);
    last.own.run(last.own.user);
}

static wb_status share_hooks(wbi_world *to, const wbi_observer *hooks, wb_type type) {
    wbi_release *release = hooks->release;
    if (release->run && release->run != release_share) {
        shared_release *shared = wbi_alloc(&to->allocator, sizeof *shared);
        if (!shared) return WB_ERROR_MEMORY;
        *shared = (shared_release){1, *release, to->allocator};
        *release = (wbi_release){.run = release_share, .user = shared};
    }
    const wb_hooks_desc desc = {sizeof desc,
                                hooks->flags,
                                hooks->callbacks[WBI_ON_ADD],
                                hooks->callbacks[WBI_ON_SET],
                                hooks->callbacks[WBI_ON_REMOVE],
                                hooks->user,
                                NULL,
                                hooks->guest};
    WBI_TRY(wbi_hooks_install(to, type, &desc));
    if (release->run) {
        wbi_atomic_add32(&((shared_release *)release->user)->worlds, 1);
        *wbi_hooks_of(to, type)->release = *release;
    }
    return wbi_cascade_settle(to);
}

wb_status wbi_worlds_share_hooks(wb_world to, wb_world from) {
    const wbi_world *source = world_of(from);
    for (wb_type type = WB_BOOL; type < source->registry.types.count; type++) {
        const wbi_observer *hooks = wbi_hooks_of(source, type);
        if (hooks && !wbi_hooks_of(world_of(to), type)) WBI_TRY(share_hooks(world_of(to), hooks, type));
    }
    return WB_OK;
}

void wbi_worlds_swap_observers(wb_observer *a, wb_observer *b) {
    wbi_observer *first = wbi_handle_peek(*a, WBI_HANDLE_OBSERVER);
    wbi_observer *second = wbi_handle_peek(*b, WBI_HANDLE_OBSERVER);
    if (!first || !second) return;
    wbi_handle_repoint(*a, second);
    wbi_handle_repoint(*b, first);
    first->handle = *b;
    second->handle = *a;
    *a = first->handle;
    *b = second->handle;
}

wb_status wbi_worlds_import(wb_world to, wb_world from, wb_type type, void *value, const void *source) {
    wbi_world *target = world_of(to);
    const wbi_world *origin = world_of(from);
    const wbi_type *ours = wbi_registry_peek(&target->registry, type);
    memcpy(value, source, ours->size);
    return wbi_value_import(&target->heap, ours, value, &origin->heap, wbi_registry_peek(&origin->registry, type));
}

static wb_status hand_over(wb_world to, wb_world from, wb_type type, const void *source, bool is_event) {
    wbi_world *target = world_of(to);
    const wbi_type *ours = wbi_registry_peek(&target->registry, type);
    void *value = wbi_alloc_zero(&target->allocator, ours->size);
    if (!value) return WB_ERROR_MEMORY;
    wb_status status = wbi_worlds_import(to, from, type, value, source);
    if (status == WB_OK) {
        status = is_event ? wb_event_send(to, type, value, 1) : wb_resource_set(to, type, value);
        wbi_values_release(&target->heap, ours, value, 1);
    }
    wbi_free(&target->allocator, value);
    return status;
}

wb_status wbi_worlds_copy_resource(wb_world to, wb_world from, wb_type type) {
    return hand_over(to, from, type, wbi_resource_of(world_of(from), type)->value, false);
}

wb_status wbi_worlds_forward_events(wb_world to, wb_world from, wb_type event, const void *events, uint32_t begin,
                                    uint32_t end) {
    size_t size = wb_type_describe(from, event)->size;
    for (uint32_t i = begin; i < end; i++)
        WBI_TRY(hand_over(to, from, event, (const uint8_t *)events + i * size, true));
    return WB_OK;
}

wb_status wbi_worlds_move_objects(wb_world from, const wb_entity *sources, wb_world to, const wb_entity *targets,
                                  uint64_t count) {
    wbi_world *origin = world_of(from);
    for (uint64_t i = 0; origin->objects.count && i < count; i++) {
        if (wb_entity_status(to, targets[i]) == WB_ENTITY_LOADED)
            WBI_TRY(wbi_objects_hand_over(origin, sources[i], world_of(to), targets[i]));
    }
    return WB_OK;
}
