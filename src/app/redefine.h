// Redefining types in an app's current world, and so in its app-scoped resources too.
#ifndef WBI_APP_REDEFINE_H
#define WBI_APP_REDEFINE_H

#include "world/world.h"

#include <worldbit/snapshot.h>

// As wbi_redefine, which is all that it does for a world that is no app's current one.
wb_status wbi_app_redefine(wbi_world *world, const wb_type_desc *types, uint32_t count, const wb_migration_desc *hooks,
                           uint32_t hook_count, wb_report *report);

#endif
