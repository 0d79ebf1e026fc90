/// The components of the standard plugin "Transform", which places entities in space along ChildOf.
///
/// Find their ids with wb_type_find. The system "Transform.update", in PostUpdate, gives each entity that has a
/// LocalTransform its WorldTransform. It recomputes only what changed, and what hangs from that.
#ifndef WORLDBIT_TRANSFORM_H
#define WORLDBIT_TRANSFORM_H

#include "base.h"

WB_BEGIN_DECLS

/// The component "LocalTransform": scale, then rotate, then move. It is relative to the parent if that has a
/// LocalTransform too, and otherwise to the world.
typedef struct wb_local_transform {
    float position[3];
    float rotation[4]; ///< A quaternion x, y, z, w, of any length. Default 0, 0, 0, 1; all zeros is no rotation either.
    float scale[3];    ///< Default 1, 1, 1.
} wb_local_transform;

/// The component "WorldTransform", which the plugin writes.
typedef struct wb_world_transform {
    float matrix[16]; ///< Column-major, so the position is at 12, 13 and 14.
} wb_world_transform;

WB_END_DECLS

#endif
