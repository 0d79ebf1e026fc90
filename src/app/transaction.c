// Noting the state of an app, and putting it back.
#include "app/transaction.h"

#include "app/plugin.h"
#include "app/system.h"
#include "app/worlds.h"
#include "world/world.h"

static wb_status note_switch(wbi_transaction *t, wbi_switch one) {
    WBI_TRY(wbi_array_expect(&t->app->allocator, &t->switches, 1));
    wbi_array_push(&t->switches, one);
    return WB_OK;
}

static wb_status shelve_hooks(wbi_transaction *t) {
    const wb_world_config config = {sizeof config, WB_WORLD_OPEN_TYPES, .allocator = &t->app->allocator};
    WBI_TRY(wbi_worlds_create(NULL, &config, &t->shelf));
    WBI_TRY(wbi_worlds_mirror_types(t->shelf, t->app->world));
    return wbi_worlds_share_hooks(t->shelf, t->app->world);
}

static wb_status take_notes(wbi_transaction *t, const wbi_world *world) {
    WBI_EACH_PART(part, t->app, &wbi_system_sort) {
        wbi_system *system = (wbi_system *)part;
        WBI_TRY(note_switch(t, (wbi_switch){system, 0, !system->disabled}));
    }
    bool has_hooks = false;
    for (wbi_node *node = world->observers.live.first; node; node = node->next) {
        const wbi_observer *observer = WBI_CONTAINER(node, wbi_observer, node);
        has_hooks |= observer->is_hook;
        if (!observer->is_hook) WBI_TRY(note_switch(t, (wbi_switch){NULL, observer->handle, observer->enabled}));
    }
    return has_hooks ? shelve_hooks(t) : WB_OK;
}

static void free_notes(wbi_transaction *t) {
    wbi_savepoint_free(&t->savepoint);
    wbi_array_free(&t->app->allocator, &t->switches);
    wbi_worlds_destroy(t->shelf);
}

wb_status wbi_transaction_begin(wbi_transaction *transaction, wbi_app *app) {
    const wbi_world *world = wbi_world_get(app->world);
    *transaction = (wbi_transaction){app, .mark = app->parts.clock, .last_observer = world->observers.serial,
                                     .context = app->context, .paused = app->paused};
    WBI_TRY(wbi_savepoint_take(app, &transaction->savepoint));
    wb_status status = take_notes(transaction, world);
    if (status != WB_OK) {
        free_notes(transaction);
        return status;
    }
    transaction->requested = wbi_travel_set_aside(app);
    app->parts.transactions++;
    return WB_OK;
}

static void reset_switches(const wbi_transaction *t) {
    for (uint32_t i = 0; i < t->switches.count; i++) {
        const wbi_switch *one = &t->switches.items[i];
        wbi_observer *observer = wbi_handle_peek(one->observer, WBI_HANDLE_OBSERVER);
        if (observer) observer->enabled = one->enabled;
        if (one->system) one->system->disabled = !one->enabled;
    }
}

// Hooks and observers that were out of action come back last, so they do not hear the undoing of what they missed.
static wb_status undo(wbi_transaction *t, wbi_error *failure) {
    wbi_app *app = t->app;
    wbi_world *world = wbi_world_get(app->world);
    wbi_plugins_close(app, t->mark, failure);
    wbi_parts_roll_back(app, t->mark);
    wbi_parts_settle(app);
    wbi_observers_retire_since(world, t->last_observer);
    wbi_cascade_settle(world);
    wb_status restored = wbi_savepoint_restore(app, &t->savepoint);
    app->paused = t->paused;
    app->context = t->context;
    reset_switches(t);
    if (t->shelf) WBI_TRY(wbi_worlds_share_hooks(app->world, t->shelf));
    return restored;
}

wb_status wbi_transaction_end(wbi_transaction *transaction, wb_status status) {
    wbi_error failure;
    failure.status = WB_OK;
    wbi_note_failure(&failure, status, status);
    if (status != WB_OK && undo(transaction, &failure) != WB_OK) {
        wbi_error_format(status, "%s; and its changes to the world could not be undone: %s", failure.message,
                         wbi_error_message());
        failure.status = WB_OK;
        wbi_error_keep(&failure);
    }
    transaction->app->parts.transactions--;
    wbi_travel_put_back(transaction->app, transaction->requested, status != WB_OK);
    free_notes(transaction);
    return wbi_error_raise(&failure);
}
