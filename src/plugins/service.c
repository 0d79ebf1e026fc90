// The life of a service, and the checks that the standard plugins share.
#include "plugins/service.h"

#include <math.h>

static void release(void *object) {
    wbi_service *service = object;
    wb_allocator allocator = service->allocator;
    if (service->close) service->close(object);
    wbi_free(&allocator, object);
}

void *wbi_service_publish(wb_app app, const wb_resource_desc *resource, size_t size, wb_release_fn close) {
    wb_app_info info = {.struct_size = sizeof info};
    if (wb_app_describe(app, &info) != WB_OK || wb_app_resource_define(app, resource) != WB_OK) return NULL;
    wbi_service *service = wbi_alloc_zero(info.allocator, size);
    if (!service) return NULL;
    *service = (wbi_service){.app = app, .allocator = *info.allocator, .resource = resource->type, .close = close};
    if (wb_app_resource_insert(app, resource->type, NULL, service, release, 0) == WB_OK) return service;
    wbi_free(info.allocator, service);
    return NULL;
}

const void *wbi_service_of_editor(const wbi_service *service) {
    wb_app_info info = {.struct_size = sizeof info};
    if (wb_app_describe(service->app, &info) != WB_OK || !info.editor) return NULL;
    return wb_app_resource_object(info.editor, service->resource, NULL);
}

wbi_sync wbi_service_sync(wbi_service *service) {
    wb_world world = wb_app_world(service->app);
    uint64_t epoch = wb_world_epoch(world);
    wbi_sync found = WBI_SYNC_SAME;
    if (epoch != service->epoch) found = WBI_SYNC_REPLACED;
    if (world != service->world) found = WBI_SYNC_NEW_WORLD;
    service->world = world;
    service->epoch = epoch;
    return found;
}

wb_status wbi_seconds_check(const char *name, double seconds) {
    if (isfinite(seconds) && seconds >= 0) return WB_OK;
    return wbi_fail(WB_ERROR_ARGUMENT, "`%s` is %g: give a finite number of seconds, 0 or more", name, seconds);
}
