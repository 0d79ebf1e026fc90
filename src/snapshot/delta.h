// Deltas: the records that turn the state in an image into that of a world, within the image's scope.
//
// A row whose stamp or kind a delta changes is replaced: it loses all its values, and the delta tells those that it has
// afterwards. In other rows a delta tells only the values that were added, changed or removed.
#ifndef WBI_SNAPSHOT_DELTA_H
#define WBI_SNAPSHOT_DELTA_H

#include "snapshot/image.h"
#include "snapshot/migrate.h"
#include "snapshot/snapshot.h"

// `bytes` need not be initialized, and is the caller's to free after a success.
wb_status wbi_delta_create(const wbi_image *base, uint32_t flags, wbi_bytes *bytes);

// It patches an image of the world, checks that, and restores it. So a delta changes a world exactly as a restore does.
wb_status wbi_delta_apply(wbi_world *world, const uint8_t *data, size_t size, uint32_t flags);

// A delta on its way into an image.
typedef struct wbi_patching {
    const wbi_snapshot *delta;
    wbi_image image;
    wbi_migrator migrator;
    wbi_arena memory; // For the parts of the image that outgrow its block.
} wbi_patching;

// After a failure the image is only good for freeing.
wb_status wbi_image_patch(wbi_patching *patching);

#endif
