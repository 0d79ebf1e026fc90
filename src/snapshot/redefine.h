// Redefining types in a live world: first the types themselves, then every value that the world holds of them.
#ifndef WBI_SNAPSHOT_REDEFINE_H
#define WBI_SNAPSHOT_REDEFINE_H

#include "snapshot/migrate.h"

// `types` and `hooks` are the caller's, and `report` may be NULL.
wb_status wbi_redefine(wbi_world *world, const wb_type_desc *types, uint32_t count, const wb_migration_desc *hooks,
                       uint32_t hook_count, wb_report *report);

// Migrates the live values of types that the registry has replaced, all or none. `former` is indexed by id, up to
// `count`, and holds what each such type was before; NULL for the others.
wb_status wbi_revalue(wbi_migrator *migrator, const wbi_type *const *former, uint32_t count);

#endif
