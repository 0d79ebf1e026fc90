/// Relations: links from a source entity to targets, with look-up in both directions.
#ifndef WORLDBIT_RELATION_H
#define WORLDBIT_RELATION_H

#include "base.h"

WB_BEGIN_DECLS

/// Links a loaded source to a loaded or unloaded target. With one target allowed, it replaces the previous link.
/// A link that exists already is left alone, silently.
WB_API wb_status wb_link(wb_world world, wb_entity source, wb_type relation, wb_entity target);

/// Removes the link to `target`, or all of the relation's links if that is 0. Does nothing if there is none.
WB_API wb_status wb_unlink(wb_world world, wb_entity source, wb_type relation, wb_entity target);

/// Links source i to target i, or all to the same one if `target_count` is 1. It makes all of the links or none.
WB_API wb_status wb_link_many(wb_world world, const wb_entity *sources, uint32_t count, wb_type relation,
                              const wb_entity *targets, uint32_t target_count);

/// The source's target, the first in slot order if it has many; 0 if it has none.
WB_API wb_entity wb_target(wb_world world, wb_entity source, wb_type relation);

/// Lists the source's targets in slot order.
WB_API wb_status wb_targets(wb_world world, wb_entity source, wb_type relation, wb_entity *out, uint32_t capacity,
                            uint32_t *count);

/// Lists the loaded entities that link to `target`, in slot order. A dead target has none.
WB_API wb_status wb_sources(wb_world world, wb_type relation, wb_entity target, wb_entity *out, uint32_t capacity,
                            uint32_t *count);

WB_END_DECLS

#endif
