// Keeping a world unchanged while a stream or a migration hook, which may read it, is called in the middle of a job.
#ifndef WBI_SNAPSHOT_STILLNESS_H
#define WBI_SNAPSHOT_STILLNESS_H

#include "world/world.h"

// The world is idle. It is frozen as in a parallel run, so the callback cannot thaw it.
WBI_INLINE void wbi_stillness_begin(wbi_world *world) {
    world->gate |= WBI_FROZEN;
    world->freezer = 0;
}

WBI_INLINE void wbi_stillness_end(wbi_world *world) {
    world->gate &= ~(uint32_t)WBI_FROZEN;
}

#endif
