// The resources of an app. App-scoped values lie in a hidden world, the home, whose types mirror the current one's.
#ifndef WBI_APP_RESOURCE_H
#define WBI_APP_RESOURCE_H

#include "app/feed.h"
#include "app/part.h"

#include <worldbit/resource.h>

// A part: what wb_app_resource_define said. Its spec keeps a wbi_method_table.
typedef struct wbi_definition {
    wbi_part part;
    wbi_feed feed; // With WB_RESOURCE_EVENTS.
} wbi_definition;

typedef struct wbi_app_resource {
    wb_type type;
    const wb_type_desc *desc; // The current world's, as of the last time that the home was brought up to date.
    wbi_definition *definition;
    wbi_part *insertion;        // Its spec's `user` is the object.
    uint64_t changes;           // Made through the app, or by travel. The world and the home count their own rewrites.
    wb_resource_desc undefined; // Describes it while it has no definition.
} wbi_app_resource;

typedef struct wbi_app_resources {
    wb_world home;
    WBI_ARRAY(wbi_app_resource *) by_type; // NULL until a type is first used.
    wbi_chain feeds;
} wbi_app_resources;

wb_status wbi_app_resources_init(wbi_app *app);
void wbi_app_resources_free(wbi_app *app);

// Call it when the app's world has changed.
void wbi_app_resources_follow(wbi_app *app, wb_world previous);

// It grows with whatever may have changed the resource.
uint64_t wbi_app_resource_changes(const wbi_app *app, const wbi_app_resource *resource);

// The resource of a type, which stays where it is; or NULL, with the last error set.
wbi_app_resource *wbi_app_resource_find(wbi_app *app, wb_type type);

// The world that holds its value.
wb_world wbi_app_resource_world(const wbi_app *app, const wbi_app_resource *resource);

// The live value; or NULL, with the last error set.
void *wbi_app_resource_value(wbi_app *app, wbi_app_resource *resource, bool writable);

// The inserted object, or NULL.
WBI_INLINE void *wbi_app_resource_object(const wbi_app_resource *resource) {
    return resource->insertion ? resource->insertion->spec->user : NULL;
}

// `desc` has been through wbi_descriptor_read.
wb_status wbi_app_resource_define(wbi_app *app, const wb_resource_desc *desc);
const wb_resource_desc *wbi_app_resource_describe(const wbi_app_resource *resource);

wb_status wbi_app_resource_set(wbi_app *app, wbi_app_resource *resource, const void *value);
wb_status wbi_app_resource_insert(wbi_app *app, wbi_app_resource *resource, const void *value, void *object,
                                  wb_release_fn release, wb_guest guest);
wb_status wbi_app_resource_remove(wbi_app *app, wbi_app_resource *resource);

#endif
