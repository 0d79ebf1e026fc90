// Moving entities to another cluster under new ids.
#ifndef WBI_SNAPSHOT_TRANSFER_H
#define WBI_SNAPSHOT_TRANSFER_H

#include "snapshot/report.h"
#include "world/world.h"

// Fills the report's ids.
wb_status wbi_transfer(wbi_world *world, const wb_entity *entities, uint32_t count, uint32_t cluster,
                       wbi_report *report);

#endif
