// Savepoints.
#include "app/savepoint.h"

#include "app/app.h"

wb_status wbi_savepoint_take(const wbi_app *app, wbi_savepoint *savepoint) {
    WBI_TRY(wb_checkpoint_create(app->world, NULL, &savepoint->world));
    wb_status status = wb_checkpoint_create(app->resources.home, NULL, &savepoint->home);
    if (status != WB_OK) wb_checkpoint_destroy(savepoint->world);
    return status;
}

wb_status wbi_savepoint_restore(const wbi_app *app, const wbi_savepoint *savepoint) {
    // Observers heard of the changes, so they hear of their undoing.
    wb_status status = wb_restore(app->world, savepoint->world, WB_RESTORE_REPORT);
    WBI_TRY(wb_restore(app->resources.home, savepoint->home, 0));
    return status < WB_OK ? status : WB_OK;
}

void wbi_savepoint_free(const wbi_savepoint *savepoint) {
    wb_checkpoint_destroy(savepoint->world);
    wb_checkpoint_destroy(savepoint->home);
}
