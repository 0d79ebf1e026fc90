// The worlds of an app: making and destroying them, and moving things from one to another with the same type ids.
//
// Every handle here must be that of a live world, except where it says otherwise.
#ifndef WBI_APP_WORLDS_H
#define WBI_APP_WORLDS_H

#include "app/part.h"
#include "reflect/registry.h"

#include <worldbit/app.h>

// Each makes an initialized world that only wbi_worlds_destroy can destroy. `app` is NULL for the home of resources.
wb_status wbi_worlds_create(const wbi_app *app, const wb_world_config *config, wb_world *world);
wb_status wbi_worlds_clone(const wbi_app *app, wb_world original, wb_world *world);

// 0 is ignored. It leaves the last error alone.
void wbi_worlds_destroy(wb_world world);

// Any number is a valid world.
wb_app wbi_worlds_owner(wb_world world);

// No call is inside the world, and it is not frozen.
bool wbi_worlds_idle(wb_world world);
bool wbi_worlds_frozen(wb_world world);

const wbi_registry *wbi_worlds_registry(wb_world world);

// How often a load, a restore or the like has rewritten the resource; 0 if the world lacks it.
uint64_t wbi_worlds_rewrites(wb_world world, wb_type type);

// Whether a loaded entity has one of these types.
bool wbi_worlds_hold_any(wb_world world, const wb_type *types, uint32_t count);

// Registers or redefines types in `to`, until it has each type of `from` under the same id.
wb_status wbi_worlds_mirror_types(wb_world to, wb_world from);

// Gives the types of `to` that have no hooks those of `from`. A release function runs when its last world lets go.
wb_status wbi_worlds_share_hooks(wb_world to, wb_world from);

// Makes each of two handles name the other's observer, and swaps the two variables to match.
void wbi_worlds_swap_observers(wb_observer *a, wb_observer *b);

// Fills uninitialized memory with a copy of a value of `from` that has its own strings and lists in `to`.
wb_status wbi_worlds_import(wb_world to, wb_world from, wb_type type, void *value, const void *source);

wb_status wbi_worlds_copy_resource(wb_world to, wb_world from, wb_type type);

// Sends the items from `begin` up to `end` of an array of events.
wb_status wbi_worlds_forward_events(wb_world to, wb_world from, wb_type event, const void *events, uint32_t begin,
                                    uint32_t end);

// Moves each entity's attached objects to its counterpart, if that is loaded.
wb_status wbi_worlds_move_objects(wb_world from, const wb_entity *sources, wb_world to, const wb_entity *targets,
                                  uint64_t count);

// Sends the new entities that are meant for cluster 0 to `cluster`. Returns where they went before.
uint32_t wbi_worlds_redirect(wb_world world, uint32_t cluster);

#endif
