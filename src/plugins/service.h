// What every standard plugin is built from: sealed types under "wb.", and a service, the object behind its resource.
#ifndef WBI_PLUGINS_SERVICE_H
#define WBI_PLUGINS_SERVICE_H

#include "base/memory.h"

#include <worldbit/worldbit.h>

// The start of a type's initializer, as in `{WBI_DATA(Timer, COMPONENT, WB_TYPE_TRACKED, timer, timer_fields)}`.
// clang-format off
#define WBI_TYPE(Name, of, type_flags) \
    .struct_size = sizeof(wb_type_desc), .name = "wb." #Name, .category = WB_CATEGORY_##of, \
    .flags = WB_TYPE_SEALED | (type_flags)
#define WBI_DATA(Name, of, type_flags, Struct, array) \
    WBI_TYPE(Name, of, type_flags), .size = sizeof(Struct), .fields = (array), .field_count = WB_COUNT(array)

// For method tables: an array of parameters, and a method whose C function has its name.
#define WBI_PARAMS(name, ...) static const wb_method_param_desc name[] = {__VA_ARGS__}
#define WBI_METHOD(name, params, doc) WB_METHOD(#name, name, params, doc)
#define WBI_READER(name, params, doc) WB_METHOD(#name, name, params, doc, .flags = WB_METHOD_READ_ONLY)
// clang-format on

// The first member of a plugin's own struct, which its methods get as `self` and its systems by WB_PARAM_OBJECT.
typedef struct wbi_service {
    wb_app app;
    wb_allocator allocator;
    wb_type resource;
    wb_world world; // These two are as of the last wbi_service_sync.
    uint64_t epoch;
    wb_release_fn close;
} wbi_service;

// Defines a resource and inserts a zeroed service of `size` bytes with it; or gives NULL. `close`, which may be NULL,
// frees what the service holds. It also runs if the plugin's build fails later, so the build need not clean up.
void *wbi_service_publish(wb_app app, const wb_resource_desc *resource, size_t size, wb_release_fn close);

// The same plugin's service in the editor that this app plays in; or NULL.
const void *wbi_service_of_editor(const wbi_service *service);

typedef enum wbi_sync {
    WBI_SYNC_SAME,
    WBI_SYNC_REPLACED, // The world's epoch has moved: what was derived from its values is void, and so are pointers.
    WBI_SYNC_NEW_WORLD // The first call, or the app has travelled: queries and readers are void too.
} wbi_sync;

// Points `world` at the app's current one, and says what happened since the last call.
wbi_sync wbi_service_sync(wbi_service *service);

// Fails unless the argument called `name` is a finite number of seconds, 0 or more.
wb_status wbi_seconds_check(const char *name, double seconds);

#endif
