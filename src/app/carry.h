// What a hop takes from the current world into the next: chosen entities, and the references to them.
#ifndef WBI_APP_CARRY_H
#define WBI_APP_CARRY_H

#include "app/part.h"
#include "reflect/type.h"

#include <worldbit/snapshot.h>

// An app-scoped resource as it was before its references were rewritten.
typedef struct wbi_earlier_value {
    const wbi_type *type;
    void *value;
} wbi_earlier_value;

// All zeros is an empty one.
typedef struct wbi_cargo {
    wb_report report; // Has the old and new ids; 0 if no entity went along.
    WBI_ARRAY(wbi_earlier_value) earlier;
} wbi_cargo;

// Copies the live ones of `entities` and their children into `next`, and rewrites the entities in app-scoped resources.
wb_status wbi_cargo_carry(wbi_app *app, wbi_cargo *cargo, const wb_entity *entities, uint32_t count, wb_world next);

// Puts the entities in app-scoped resources back as they were. Their other fields keep what has happened since.
void wbi_cargo_undo(wbi_app *app, const wbi_cargo *cargo);

// Frees what undoing needs, and keeps the ids.
void wbi_cargo_settle(wbi_app *app, wbi_cargo *cargo);
void wbi_cargo_free(wbi_app *app, wbi_cargo *cargo);

// Both give 0 for an entity that was not carried.
wb_entity wbi_cargo_new_id(const wbi_cargo *cargo, wb_entity old_id);
wb_entity wbi_cargo_old_id(const wbi_cargo *cargo, wb_entity new_id);

// Moves the objects that are attached to the carried entities; from the new ids to the old ones if `backwards`.
wb_status wbi_cargo_move_objects(const wbi_cargo *cargo, wb_world from, wb_world to, bool backwards);

#endif
