// App-scoped values lie in the home, and leave their resources in the current world unused. For a redefinition a copy
// of each lodges there, so it meets the same hooks as the world's own values, and is migrated or refused with them.
#include "app/redefine.h"

#include "app/app.h"
#include "app/worlds.h"
#include "reflect/value.h"
#include "snapshot/redefine.h"

typedef struct lodging {
    wbi_world *world, *home;
    WBI_ARRAY(const wbi_type *) lodgers; // As the home had them at the start.
} lodging;

static wb_status move_in(lodging *l) {
    WBI_TRY(wbi_worlds_mirror_types(l->home->handle, l->world->handle));
    for (wb_type id = WB_FIRST_USER_TYPE; id < l->home->registry.types.count; id++) {
        const wbi_resource *own = wbi_map_get(&l->home->resources.by_type, id);
        wbi_resource *room = wbi_map_get(&l->world->resources.by_type, id);
        if (!own || !own->present || !room || room->present || wbi_type_has(own->type, WB_TYPE_WORLD_SCOPE)) continue;
        WBI_TRY(wbi_array_expect(&l->world->allocator, &l->lodgers, 1));
        wbi_array_push(&l->lodgers, own->type);
        wbi_values_release(&l->world->heap, room->type, room->value, 1);
        room->present = true;
        WBI_TRY(wbi_worlds_import(l->world->handle, l->home->handle, id, room->value, own->value));
    }
    return WB_OK;
}

// A hook that reads an app's resource makes the home follow early, so a failed redefinition needs this too.
static wb_status send_home(const lodging *l) {
    WBI_TRY(wbi_worlds_mirror_types(l->home->handle, l->world->handle));
    for (uint32_t i = 0; i < l->lodgers.count; i++) {
        wb_type id = l->lodgers.items[i]->id;
        if (l->home->registry.types.items[id] == l->lodgers.items[i]) continue;
        WBI_TRY(wbi_worlds_copy_resource(l->home->handle, l->world->handle, id));
    }
    return WB_OK;
}

static void move_out(lodging *l) {
    for (uint32_t i = 0; i < l->lodgers.count; i++) {
        wbi_resource *room = wbi_resource_of(l->world, l->lodgers.items[i]->id);
        wbi_value_assign(&l->world->heap, room->type, room->value, room->type->initial);
        room->present = false;
    }
    wbi_array_free(&l->world->allocator, &l->lodgers);
}

wb_status wbi_app_redefine(wbi_world *world, const wb_type_desc *types, uint32_t count, const wb_migration_desc *hooks,
                           uint32_t hook_count, wb_report *report) {
    const wbi_app *app = wbi_handle_peek(world->app, WBI_HANDLE_APP);
    if (!app || app->world != world->handle) return wbi_redefine(world, types, count, hooks, hook_count, report);
    WBI_TRY(wbi_world_check_idle(world, "redefine types"));
    lodging l = {world, wbi_world_get(app->resources.home)};
    wbi_error failure = {0};
    wb_status status = move_in(&l);
    if (status == WB_OK) {
        status = wbi_redefine(world, types, count, hooks, hook_count, report);
        wbi_note_failure(&failure, status, status);
        status = send_home(&l);
        if (status != WB_OK) {
            wbi_error_format(WB_PARTIAL_CASCADE,
                             "the types were redefined, but app-scoped resources follow by name alone: %s",
                             wbi_error_message());
            status = WB_PARTIAL_CASCADE;
        }
    }
    wbi_note_failure(&failure, status, status);
    move_out(&l);
    return wbi_error_raise(&failure);
}
