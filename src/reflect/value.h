// Whole values: copying, releasing, and rewriting the entities in them.
#ifndef WBI_REFLECT_VALUE_H
#define WBI_REFLECT_VALUE_H

#include "reflect/heap.h"

// Take or drop one reference to every string and list in `count` adjacent values. Neither changes the values.
void wbi_values_retain(const wbi_heap *heap, const wbi_type *type, const void *values, size_t count);
void wbi_values_release(wbi_heap *heap, const wbi_type *type, const void *values, size_t count);

// Fills uninitialized memory with `count` copies from `from`, `stride` bytes apart; with defaults if that is NULL.
void wbi_values_copy(const wbi_heap *heap, const wbi_type *type, void *to, const void *from, size_t stride,
                     size_t count);

// Overwrites a value. The two may be the same.
void wbi_value_assign(wbi_heap *heap, const wbi_type *type, void *to, const void *from);

// Gives a value whose bytes were copied from another world its own strings and lists in `heap`. The two types are the
// same type as each world holds it. On failure the value holds no references.
wb_status wbi_value_import(wbi_heap *heap, const wbi_type *type, void *value, const wbi_heap *from_heap,
                           const wbi_type *from_type);

// Returns what an entity in a value should become.
typedef wb_entity (*wbi_entity_map_fn)(void *user, wb_entity entity);

// Whether mapping would change any entity in the value.
bool wbi_value_would_change(const wbi_heap *heap, const wbi_type *type, const void *value, wbi_entity_map_fn map,
                            void *user);

// Maps every entity that is not 0. A shared list is copied before it is changed, which can fail; the value is then
// valid but only partly mapped.
wb_status wbi_value_map_entities(wbi_heap *heap, const wbi_type *type, void *value, wbi_entity_map_fn map, void *user);

#endif
