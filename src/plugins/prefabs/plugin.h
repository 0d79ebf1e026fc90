// The plugin "Prefabs": trees of entities that are copied. A template lies in the app's world; a snapshot prefab is
// loaded into a small world of its own, its mold, so that it outlives travel and puts nothing in the game's.
#ifndef WBI_PLUGINS_PREFABS_PLUGIN_H
#define WBI_PLUGINS_PREFABS_PLUGIN_H

#include "plugins/service.h"

const wb_plugin_desc *wbi_prefabs_plugin(void);

typedef WBI_ARRAY(wb_entity) wbi_entity_array;

typedef struct wbi_mold {
    wb_world world; // 0 until it is first needed.
    wbi_entity_array members;
    wbi_entity_array stored_ids; // What the snapshot calls each member; 0 for a root that was made up.
} wbi_mold;

typedef struct wbi_stored_prefab {
    const char *name;
    const char *path; // Of an asset; or NULL, and then `data` is the snapshot.
    const void *data;
    uint64_t size;
    uint64_t asset, version; // The version is the one that the mold was made from.
    uint32_t preparing;      // A loader of the user's may be running.
    wbi_mold mold;
} wbi_stored_prefab;

// One instantiation. An observer may start another meanwhile, so each has its own.
typedef struct wbi_casting {
    wbi_entity_array members; // As users know them.
    wbi_entity_array copies;  // As wb_clone_group gives them.
    WBI_ARRAY(wb_override) overrides;
    uint32_t count;
} wbi_casting;

typedef struct wbi_prefabs {
    wbi_service service;
    wb_type name_type, assets;
    wb_query named;
    WBI_ARRAY(wbi_stored_prefab *) stored;
    wbi_entity_array scratch; // No callback runs while it is in use.
    wbi_entity_array listed;  // A method's result.
    wbi_casting last;
} wbi_prefabs;

// templates.c

// Lists a loaded entity and its loaded descendants, parents first.
wb_status wbi_tree_list(const wb_allocator *allocator, wb_world world, wb_entity root, wbi_entity_array *tree);

// Points the service at the current world.
void wbi_prefabs_sync(wbi_prefabs *self);
wb_status wbi_templates_observe(wbi_prefabs *self);
wb_status wbi_template_define(wbi_prefabs *self, wb_entity root, const char *name);

// `*root` becomes 0 if there is none.
wb_status wbi_template_find(wbi_prefabs *self, const char *name, wb_entity *root);

// stored.c

// Gives `wanted` its own copy of all that it points at, and a mold unless it is `lazy`.
wb_status wbi_stored_prefab_add(wbi_prefabs *self, wbi_stored_prefab wanted, bool lazy);
wbi_stored_prefab *wbi_stored_prefab_find(const wbi_prefabs *self, const char *name);
wb_status wbi_stored_prefab_remove(wbi_prefabs *self, wbi_stored_prefab *prefab);

// Makes the mold if there is none, if its file was reloaded, or if told to `remake` it.
wb_status wbi_stored_prefab_prepare(wbi_prefabs *self, wbi_stored_prefab *prefab, bool remake);

// Frees the prefabs of a plugin that is going. Their assets are released only if `release` is set.
void wbi_stored_prefabs_free(wbi_prefabs *self, bool release);

// casting.c

typedef struct wbi_cast_order {
    wb_entity root;   // Of a tree in the current world; or 0, with
    const char *name; // the name of a prefab.
    uint32_t count;
    const wb_argument *overrides;
    wb_entity parent;
    int32_t cluster; // Negative: the parent's.
} wbi_cast_order;

// Unless the status is negative, `last` then holds the instances.
wb_status wbi_prefabs_cast(wbi_prefabs *self, const wbi_cast_order *order);
void wbi_casting_free(wbi_casting *casting, const wb_allocator *allocator);

// Fails, with the way out.
wb_status wbi_prefab_unknown(const char *name);

// methods.c

wb_resource_desc wbi_prefabs_describe(wb_type resource);

#endif
