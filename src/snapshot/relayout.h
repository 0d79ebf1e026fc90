// Describing a type again for a registry in which the types that it nests may be other than it knew them.
#ifndef WBI_SNAPSHOT_RELAYOUT_H
#define WBI_SNAPSHOT_RELAYOUT_H

#include "reflect/registry.h"

// Fills `desc` with the descriptor of `type`, whose nested types are all in `registry` by name. Fields keep their
// offsets unless one has changed its size; then all are laid out in order, as a C compiler would. What `desc` points to
// lies in `arena` or in `type`.
wb_status wbi_type_relayout(const wbi_registry *registry, wbi_arena *arena, const wbi_type *type, wb_type_desc *desc);

// The registered type that has this name, or else had it; NULL if there is none.
const wbi_type *wbi_type_successor(const wbi_registry *registry, const char *name);

#endif
