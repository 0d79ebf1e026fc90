// The boundary of resource.h.
#include "app/app.h"
#include "base/descriptor.h"

// NULL, with the last error set, unless both are found.
static wbi_app_resource *find(wb_app app, wb_type type, wbi_app **self) {
    *self = wbi_app_get(app);
    wbi_app_resource *resource = *self ? wbi_app_resource_find(*self, type) : NULL;
    if (resource) wbi_error_clear();
    return resource;
}

wb_status wb_app_resource_define(wb_app app, const wb_resource_desc *desc) {
    WBI_REQUIRE(desc);
    wb_resource_desc read;
    WBI_TRY(wbi_descriptor_read(wb_resource_desc, &read, desc));
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_app_resource_define(self, &read)) : wbi_error_status();
}

const wb_resource_desc *wb_app_resource_describe(wb_app app, wb_type type) {
    wbi_app *self;
    const wbi_app_resource *resource = find(app, type, &self);
    return resource ? wbi_app_resource_describe(resource) : NULL;
}

wb_status wb_app_resource_insert(wb_app app, wb_type type, const void *value, void *object, wb_release_fn release,
                                 wb_guest guest) {
    wbi_app *self;
    wbi_app_resource *resource = find(app, type, &self);
    if (!resource || !wbi_app_open(app)) return wbi_error_status();
    return wbi_app_leave(self, wbi_app_resource_insert(self, resource, value, object, release, guest));
}

wb_status wb_app_resource_remove(wb_app app, wb_type type) {
    wbi_app *self;
    wbi_app_resource *resource = find(app, type, &self);
    if (!resource || !wbi_app_open(app)) return wbi_error_status();
    return wbi_app_leave(self, wbi_app_resource_remove(self, resource));
}

uint32_t wb_app_resource_is_inserted(wb_app app, wb_type type) {
    wbi_app *self;
    const wbi_app_resource *resource = find(app, type, &self);
    return resource && resource->insertion;
}

const void *wb_app_resource_get(wb_app app, wb_type type) {
    wbi_app *self;
    wbi_app_resource *resource = find(app, type, &self);
    return resource ? wbi_app_resource_value(self, resource, false) : NULL;
}

void *wb_app_resource_mut(wb_app app, wb_type type) {
    wbi_app *self;
    wbi_app_resource *resource = find(app, type, &self);
    return resource ? wbi_app_resource_value(self, resource, true) : NULL;
}

wb_status wb_app_resource_set(wb_app app, wb_type type, const void *value) {
    wbi_app *self;
    wbi_app_resource *resource = find(app, type, &self);
    return resource ? wbi_app_resource_set(self, resource, value) : wbi_error_status();
}

void *wb_app_resource_object(wb_app app, wb_type type, wb_guest *guest) {
    wbi_app *self;
    const wbi_app_resource *resource = find(app, type, &self);
    if (guest) *guest = resource && resource->insertion ? resource->insertion->spec->guest : 0;
    return resource ? wbi_app_resource_object(resource) : NULL;
}

uint64_t wb_app_resource_changes(wb_app app, wb_type type) {
    wbi_app *self;
    const wbi_app_resource *resource = find(app, type, &self);
    return resource ? wbi_app_resource_changes(self, resource) : 0;
}

wb_world wb_app_resource_world(wb_app app, wb_type type) {
    wbi_app *self;
    const wbi_app_resource *resource = find(app, type, &self);
    return resource ? wbi_app_resource_world(self, resource) : 0;
}
