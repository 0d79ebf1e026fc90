// Migrating values: by name, and then through the hooks of the caller. Loads and redefinitions share it.
#ifndef WBI_SNAPSHOT_MIGRATE_H
#define WBI_SNAPSHOT_MIGRATE_H

#include "snapshot/plan.h"
#include "world/world.h"

typedef struct wbi_migrator {
    wbi_world *world;
    wbi_planner planner;
    wb_migration_desc *hooks;
    uint32_t hook_count;
    wbi_world *stored_world; // Made for the first hook that has work.
    wbi_planner replayer;    // Plans from stored types to their copies in `stored_world`.
    wbi_report unreported;
} wbi_migrator;

// How the values of one stored type get to a registered one.
typedef struct wbi_route {
    const wbi_plan *plan;
    const wb_migration_desc *hook; // NULL if none is to run, and then so are the next two.
    const wbi_plan *replay;
    void *stored_value;
} wbi_route;

// `hooks` is the caller's array. Free the migrator after a failure too.
wb_status wbi_migrator_init(wbi_migrator *migrator, wbi_world *world, wbi_report *report,
                            const wb_migration_desc *hooks, uint32_t hook_count);
void wbi_migrator_free(wbi_migrator *migrator);

wb_status wbi_route_find(wbi_migrator *migrator, const wbi_packing *from, const wbi_type *to, wbi_route *route);

// Migrates the packed value at `*packed` into `value`, which holds the default, and moves `*packed` past it. `value`
// stays valid if this fails.
wb_status wbi_migrate(wbi_migrator *migrator, const wbi_route *route, const uint8_t **packed, void *value,
                      wb_entity entity);

#endif
