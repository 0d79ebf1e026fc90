// The contents of an app's world and its resources, kept so that a failed plugin can be undone.
#ifndef WBI_APP_SAVEPOINT_H
#define WBI_APP_SAVEPOINT_H

#include "app/part.h"

#include <worldbit/checkpoint.h>

typedef struct wbi_savepoint {
    wb_checkpoint world, home;
} wbi_savepoint;

wb_status wbi_savepoint_take(const wbi_app *app, wbi_savepoint *savepoint);
wb_status wbi_savepoint_restore(const wbi_app *app, const wbi_savepoint *savepoint);
void wbi_savepoint_free(const wbi_savepoint *savepoint);

#endif
