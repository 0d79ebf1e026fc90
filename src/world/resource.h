// The world's resources. Each has its memory from registration on, so reading one changes nothing and cannot fail.
#ifndef WBI_WORLD_RESOURCE_H
#define WBI_WORLD_RESOURCE_H

#include "base/map.h"
#include "world/commands.h"

typedef struct wbi_resource {
    const wbi_type *type;
    void *value;
    bool present; // It was set or handed out writable. Until then it is its default, and is neither saved nor hashed.
    uint64_t rewrites; // By a load, a restore, a transfer or a redefinition, which its users do not see happen.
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

// Returns the value to write.
WBI_INLINE void *wbi_resource_touch(wbi_resource *resource) {
    resource->present = true;
    return resource->value;
}

// The same, for one of its `rewrites`.
WBI_INLINE void *wbi_resource_rewrite(wbi_resource *resource) {
    resource->rewrites++;
    return wbi_resource_touch(resource);
}

// Copies a value in; the default if that is NULL.
void wbi_resource_assign(wbi_world *world, wbi_resource *resource, const void *value);

// Rewrites it to be as if it had never been changed.
void wbi_resource_reset(wbi_world *world, wbi_resource *resource);

#endif
