// Describing a type again for a registry in which the types that it nests may be other than it knew them.
#ifndef WBI_SNAPSHOT_RELAYOUT_H
#define WBI_SNAPSHOT_RELAYOUT_H

#include "reflect/registry.h"

// Fills `desc` with the descriptor of `type`, in which each field has the type at its index in `nested`. Fields keep
// their offsets unless one has changed its size; then all are laid out in order, as a C compiler would. What `desc`
// points to lies in `arena` or in the types.
wb_status wbi_type_relayout(const wb_allocator *allocator, wbi_arena *arena, const wbi_type *type,
                            const wbi_type *const *nested, wb_type_desc *desc);

#endif
