// The types of one world, by id and by name.
#ifndef WBI_REFLECT_REGISTRY_H
#define WBI_REFLECT_REGISTRY_H

#include "base/map.h"
#include "reflect/heap.h"

typedef struct wbi_registry {
    wbi_heap *heap;
    WBI_ARRAY(const wbi_type *) types;    // By id. NULL at 0 and at the ids kept for future built-in types.
    wbi_map names;                        // From a name's hash, plus one for each collision, to the type.
    WBI_ARRAY(const wbi_type *) replaced; // Old values may still point at them.
    const wbi_type *withdrawn; // Likewise: a chain of those that were unregistered after user code had seen them.
} wbi_registry;

wb_status wbi_registry_init(wbi_registry *registry, wbi_heap *heap, uint32_t capacity);
void wbi_registry_free(wbi_registry *registry);

// Both give NULL for an unknown type, and leave the last error alone.
WBI_INLINE const wbi_type *wbi_registry_peek(const wbi_registry *registry, wb_type id) {
    return id < registry->types.count ? registry->types.items[id] : NULL;
}
const wbi_type *wbi_registry_find(const wbi_registry *registry, const char *name);

// The same for a name that a user typed, who may leave out the "wb." of a standard plugin's type.
const wbi_type *wbi_registry_resolve(const wbi_registry *registry, const char *name);

WBI_COLD void wbi_registry_explain(const wbi_registry *registry, wb_type id, uint32_t categories);

// The type if its category is among `categories`; else NULL, with WB_ERROR_TYPE as the last error.
WBI_INLINE const wbi_type *wbi_registry_get(const wbi_registry *registry, wb_type id, uint32_t categories) {
    const wbi_type *type = wbi_registry_peek(registry, id);
    if (WBI_LIKELY(type && wbi_type_in(type, categories))) return type;
    wbi_registry_explain(registry, id, categories);
    return NULL;
}

// Registers a caller's table, all or none, and fills `ids`. New types get consecutive ids in the table's order.
wb_status wbi_registry_add(wbi_registry *registry, const wb_type_desc *descs, uint32_t count, wb_type *ids);

// Unregisters the types with ids from `limit` up. Nothing may refer to them, unless they were `seen` by user code.
void wbi_registry_truncate(wbi_registry *registry, uint32_t limit, bool seen);

// Puts `type` in the place of the one with its id, and returns that one. The caller then owns it: it can swap it
// back, or push it on `replaced`.
const wbi_type *wbi_registry_swap(wbi_registry *registry, const wbi_type *type);

#endif
