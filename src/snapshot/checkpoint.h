// Checkpoints, which are images with a handle, and clones, which are images restored into a new world.
#ifndef WBI_SNAPSHOT_CHECKPOINT_H
#define WBI_SNAPSHOT_CHECKPOINT_H

#include "snapshot/image.h"

typedef struct wbi_checkpoint {
    wbi_image image;
    wbi_scope scope;
    wb_checkpoint handle;
    wbi_dependent dependent;
    bool restoring; // So its observers may not change or destroy it.
} wbi_checkpoint;

// `scope` is the caller's.
wb_status wbi_checkpoint_create(wbi_world *world, const wb_scope *scope, wbi_checkpoint **created);
wb_status wbi_checkpoint_update(wbi_checkpoint *checkpoint);
void wbi_checkpoint_destroy(wbi_checkpoint *checkpoint);

// The checkpoint of a handle if it is of this world; else NULL, with the reason as the last error.
wbi_checkpoint *wbi_checkpoint_get(const wbi_world *world, wb_checkpoint handle);

// `config` is the caller's.
wb_status wbi_world_clone(wbi_world *world, const wb_world_config *config, wbi_world **clone);

#endif
