// Turning a descriptor into a type: every check of a descriptor is here.
#ifndef WBI_REFLECT_BUILD_H
#define WBI_REFLECT_BUILD_H

#include "reflect/registry.h"

// `what` says whose name it is, such as "a type".
wb_status wbi_name_check(const char *name, const char *what);

// `desc` has been through wbi_descriptor_read; its arrays have not. The types that its fields name must be registered.
wb_status wbi_type_build(const wbi_registry *registry, const wb_type_desc *desc, wb_type id, const wbi_type **built);
void wbi_type_destroy(wbi_heap *heap, const wbi_type *type);

// NULL if the two types of one registry are identical; else what differs, such as "its fields".
const char *wbi_type_difference(const wbi_type *a, const wbi_type *b);

#endif
