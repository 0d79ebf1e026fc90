// Saving a world, or a part of it.
#ifndef WBI_SNAPSHOT_SAVE_H
#define WBI_SNAPSHOT_SAVE_H

#include "snapshot/bytes.h"
#include "world/world.h"

// `desc` is the caller's in all three. `bytes` need not be initialized, and is the caller's to free after a success.
wb_status wbi_save(wbi_world *world, const wb_save_desc *desc, wbi_bytes *bytes);
wb_status wbi_save_file(wbi_world *world, const wb_save_desc *desc, const char *path);

// A failure of `write` is passed on as it is, so it must be negative and have set the last error.
wb_status wbi_save_stream(wbi_world *world, const wb_save_desc *desc, wb_write_fn write, void *user);

#endif
