// The resources of an app: where their values are, their definitions and their insertions.
#include "app/app.h"

#include "app/method.h"
#include "app/worlds.h"

wb_status wbi_app_resources_init(wbi_app *app) {
    const wb_world_config config = {sizeof config, WB_WORLD_OPEN_TYPES, .allocator = &app->allocator};
    return wbi_worlds_create(NULL, &config, &app->resources.home);
}

void wbi_app_resources_free(wbi_app *app) {
    wbi_app_resources *all = &app->resources;
    for (uint32_t type = 0; type < all->by_type.capacity; type++) wbi_free(&app->allocator, all->by_type.items[type]);
    wbi_array_free(&app->allocator, &all->by_type);
    wbi_worlds_destroy(all->home);
}

void wbi_app_resources_follow(wbi_app *app, wb_world previous) {
    for (uint32_t type = 0; type < app->resources.by_type.capacity; type++) {
        wbi_app_resource *resource = app->resources.by_type.items[type];
        if (!resource) continue;
        const wbi_type *former = wbi_registry_peek(wbi_worlds_registry(previous), type);
        resource->desc = NULL;
        resource->changes += wbi_worlds_rewrites(previous, type) +
                             (former && (wbi_type_has(former, WB_TYPE_WORLD_SCOPE) || former->holds_entities));
    }
}

uint64_t wbi_app_resource_changes(const wbi_app *app, const wbi_app_resource *resource) {
    return resource->changes + wbi_worlds_rewrites(app->world, resource->type) +
           wbi_worlds_rewrites(app->resources.home, resource->type);
}

static WBI_NOINLINE wbi_app_resource *refresh(wbi_app *app, wb_type type) {
    wbi_app_resources *all = &app->resources;
    const wbi_type *known = wbi_registry_get(wbi_worlds_registry(app->world), type, WBI_CATEGORY(RESOURCE));
    if (!known || wbi_array_reserve(&app->allocator, &all->by_type, type + 1) != WB_OK) return NULL;
    if (!wbi_type_has(known, WB_TYPE_WORLD_SCOPE) && wbi_worlds_mirror_types(all->home, app->world) != WB_OK)
        return NULL;
    wbi_app_resource **place = &all->by_type.items[type];
    if (!*place) *place = wbi_alloc_zero(&app->allocator, sizeof **place);
    if (!*place) return NULL;
    (*place)->type = type;
    (*place)->desc = &known->desc;
    (*place)->undefined = (wb_resource_desc){sizeof(wb_resource_desc), type, .doc = ""};
    return *place;
}

wbi_app_resource *wbi_app_resource_find(wbi_app *app, wb_type type) {
    wbi_app_resource *resource = type < app->resources.by_type.capacity ? app->resources.by_type.items[type] : NULL;
    if (WBI_LIKELY(resource && resource->desc && resource->desc == wb_type_describe(app->world, type))) return resource;
    return refresh(app, type);
}

wb_world wbi_app_resource_world(const wbi_app *app, const wbi_app_resource *resource) {
    return resource->desc->flags & WB_TYPE_WORLD_SCOPE ? app->world : app->resources.home;
}

const wb_resource_desc *wbi_app_resource_describe(const wbi_app_resource *resource) {
    if (!resource->definition) return &resource->undefined;
    return &((const wbi_method_table *)resource->definition->part.spec->kept)->desc;
}

static wb_status check_present(const wbi_app_resource *resource) {
    if (resource->insertion || !(wbi_app_resource_describe(resource)->flags & WB_RESOURCE_REQUIRED)) return WB_OK;
    return wbi_fail(WB_ERROR_MISSING,
                    "the resource %s has no default and was not inserted: insert it, or add its plugin",
                    resource->desc->name);
}

// The value is the current world's, which is about to go, and must be as it was if the travel fails.
static wb_status check_writable(const wbi_app *app, const wbi_app_resource *resource) {
    if (WBI_LIKELY(!app->travel.is_filling) || !(resource->desc->flags & WB_TYPE_WORLD_SCOPE)) return WB_OK;
    return wbi_fail(WB_ERROR_BUSY,
                    "the app's %s is the current world's, and a travel is still building the next: change it after the "
                    "travel, or in the world that the level is given",
                    resource->desc->name);
}

void *wbi_app_resource_value(wbi_app *app, wbi_app_resource *resource, bool writable) {
    if (resource->definition) {
        if (check_present(resource) != WB_OK) return NULL;
        if (resource->definition->feed.app && wbi_feed_catch_up(&resource->definition->feed) != WB_OK) return NULL;
    }
    wb_world world = wbi_app_resource_world(app, resource);
    if (!writable) return (void *)wb_resource_get(world, resource->type);
    void *value = check_writable(app, resource) == WB_OK ? wb_resource_mut(world, resource->type) : NULL;
    resource->changes += value != NULL;
    return value;
}

wb_status wbi_app_resource_set(wbi_app *app, wbi_app_resource *resource, const void *value) {
    WBI_TRY(check_present(resource));
    WBI_TRY(check_writable(app, resource));
    WBI_TRY(wb_resource_set(wbi_app_resource_world(app, resource), resource->type, value));
    resource->changes++;
    return WB_OK;
}

// The specs of definitions and of insertions both start with a wb_resource_desc.
static wbi_app_resource *resource_of(const wbi_part *part) {
    return part->app->resources.by_type.items[((const wb_resource_desc *)part->spec->kept)->type];
}

static void show_definition(wbi_part *part, bool shown) {
    wbi_definition *definition = (wbi_definition *)part;
    resource_of(part)->definition = shown ? definition : NULL;
    if (!definition->feed.app) return;
    if (shown) wbi_chain_append(&part->app->resources.feeds, &definition->feed.node);
    if (!shown) wbi_chain_remove(&part->app->resources.feeds, &definition->feed.node);
}

static wb_status prepare_definition(wbi_part *part, wb_world next) {
    wbi_feed *feed = &((wbi_definition *)part)->feed;
    return feed->app ? wbi_feed_prepare(feed, next) : WB_OK;
}

static wb_status move_definition(wbi_part *part) {
    wbi_feed *feed = &((wbi_definition *)part)->feed;
    return feed->app ? wbi_feed_follow(feed) : WB_OK;
}

static void close_definition(wbi_part *part) {
    wbi_feed_close(&((wbi_definition *)part)->feed);
}

static wb_status share_definition(const wbi_part *part, wbi_app *play);

static const wbi_part_sort definition_sort = {share_definition, show_definition, prepare_definition, move_definition,
                                              close_definition};

static wb_status install_definition(wbi_app *app, wbi_spec *spec) {
    const wb_resource_desc *desc = spec->kept;
    wbi_app_resource *resource = wbi_app_resource_find(app, desc->type);
    if (!resource) return wbi_error_status();
    wbi_definition *made = wbi_part_create(app, &definition_sort, sizeof *made, spec);
    if (!made) return WB_ERROR_MEMORY;
    wb_status status = desc->flags & WB_RESOURCE_EVENTS ? wbi_feed_open(&made->feed, app, desc->type) : WB_OK;
    if (status == WB_OK) wbi_part_add(&made->part, resource->definition ? &resource->definition->part : NULL);
    if (status != WB_OK) wbi_part_discard(&made->part);
    return status;
}

static wb_status share_definition(const wbi_part *part, wbi_app *play) {
    return install_definition(play, part->spec);
}

// The methods and systems of a sealed resource take its object for their own, so only its plugin may exchange either.
static wb_status check_owner(const wbi_app *app, const wbi_app_resource *resource) {
    const wbi_part *held = resource->insertion;
    if (!(resource->desc->flags & WB_TYPE_SEALED) || !held || !held->plugin || held->plugin == app->parts.plugin)
        return WB_OK;
    return wbi_fail(WB_ERROR_STATE,
                    "the resource %s belongs to the plugin '%s': remove that, or use a type of your own",
                    resource->desc->name, held->plugin->spec->name);
}

wb_status wbi_app_resource_define(wbi_app *app, const wb_resource_desc *desc) {
    const wbi_app_resource *resource = wbi_app_resource_find(app, desc->type);
    if (!resource) return wbi_error_status();
    WBI_TRY(check_owner(app, resource));
    if (desc->flags & ~(uint32_t)(WB_RESOURCE_REQUIRED | WB_RESOURCE_EVENTS))
        return wbi_fail(WB_ERROR_DESCRIPTOR, "%s: the flags %u are not WB_RESOURCE_*", resource->desc->name,
                        desc->flags);
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, NULL, desc->user, desc->guest, sizeof(wbi_method_table), &spec));
    wb_status status = wbi_method_table_build(spec, wbi_worlds_registry(app->world), desc);
    if (status == WB_OK) status = install_definition(app, spec);
    if (status == WB_OK) spec->release = desc->release;
    wbi_spec_drop(spec);
    return status;
}

static void show_insertion(wbi_part *part, bool shown) {
    resource_of(part)->insertion = shown ? part : NULL;
    resource_of(part)->changes++;
}

// A live object is never shared: each app gets its own from a plugin or an init hook.
static wb_status share_insertion(const wbi_part *part, wbi_app *play) {
    if (part->spec->user) return WB_OK;
    wb_type type = resource_of(part)->type;
    const wbi_app_resource *original = wbi_app_resource_find(part->app, type);
    wbi_app_resource *resource = original ? wbi_app_resource_find(play, type) : NULL;
    if (!resource) return wbi_error_status();
    wb_world from = wbi_app_resource_world(part->app, original);
    WBI_TRY(wbi_worlds_copy_resource(wbi_app_resource_world(play, resource), from, type));
    return wbi_app_resource_insert(play, resource, NULL, NULL, NULL, part->spec->guest);
}

static const wbi_part_sort insertion_sort = {.share = share_insertion, .show = show_insertion};

wb_status wbi_app_resource_insert(wbi_app *app, wbi_app_resource *resource, const void *value, void *object,
                                  wb_release_fn release, wb_guest guest) {
    WBI_TRY(check_owner(app, resource));
    if (value) WBI_TRY(check_writable(app, resource));
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, NULL, object, guest, sizeof(wb_resource_desc), &spec));
    ((wb_resource_desc *)spec->kept)->type = resource->type;
    wbi_part *made = wbi_part_create(app, &insertion_sort, sizeof *made, spec);
    wbi_spec_drop(spec);
    if (!made) return WB_ERROR_MEMORY;
    wb_status status = value ? wb_resource_set(wbi_app_resource_world(app, resource), resource->type, value) : WB_OK;
    if (status != WB_OK) {
        wbi_part_discard(made);
        return status;
    }
    made->spec->release = release;
    wbi_part_add(made, resource->insertion);
    return WB_OK;
}

wb_status wbi_app_resource_remove(wbi_app *app, wbi_app_resource *resource) {
    if (!resource->insertion)
        return wbi_fail(WB_ERROR_MISSING, "the resource %s cannot be removed: it was not inserted",
                        resource->desc->name);
    WBI_TRY(check_owner(app, resource));
    WBI_TRY(check_writable(app, resource));
    WBI_TRY(wb_resource_set(wbi_app_resource_world(app, resource), resource->type, NULL));
    wbi_part_remove(resource->insertion);
    return WB_OK;
}
