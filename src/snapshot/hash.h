// A world's hash. Deltas name their base by it, so it must never change; docs/rollback.md defines it.
#ifndef WBI_SNAPSHOT_HASH_H
#define WBI_SNAPSHOT_HASH_H

#include "snapshot/image.h"

// The world has been through wbi_world_prepare_reading.
wb_status wbi_world_hash(wbi_world *world, const wbi_scope *scope, uint64_t *hash);

// The hash that its world had, within its scope.
wb_status wbi_image_hash(const wbi_image *image, uint64_t *hash);

#endif
