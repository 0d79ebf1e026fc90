// The world's resources. Each has its memory from registration on, so reading one changes nothing and cannot fail.
#ifndef WBI_WORLD_RESOURCE_H
#define WBI_WORLD_RESOURCE_H

#include "base/map.h"
#include "world/commands.h"

typedef struct wbi_resource {
    const wbi_type *type;
    void *value;
    bool present; // It was set or handed out writable. Until then it is its default, and is neither saved nor hashed.
    uint64_t version; // Grows with each change.
} wbi_resource;

typedef struct wbi_resources {
    wbi_map by_type;
} wbi_resources;

wb_status wbi_resource_create(wbi_world *world, const wbi_type *type);

// Does nothing for a type that has no resource.
void wbi_resource_destroy(wbi_world *world, wb_type type);
void wbi_resources_free(wbi_world *world);

// NULL, with WB_ERROR_TYPE as the last error, if the type is no resource.
wbi_resource *wbi_resource_of(const wbi_world *world, wb_type type);

// Counts a change, and returns the value to write.
WBI_INLINE void *wbi_resource_touch(wbi_resource *resource) {
    resource->present = true;
    resource->version++;
    return resource->value;
}

// Copies a value in; the default if that is NULL.
void wbi_resource_assign(wbi_world *world, wbi_resource *resource, const void *value);

#endif
