// Engines: lists of apps.
#ifndef WBI_APP_ENGINE_H
#define WBI_APP_ENGINE_H

#include "app/part.h"

#include <worldbit/engine.h>

typedef struct wbi_engine {
    wb_engine handle;
    wbi_possession possession;
    WBI_ARRAY(wbi_app *) apps;
    uint32_t next; // While it is updating: the index of the app whose turn comes next.
    bool busy;
} wbi_engine;

wb_status wbi_engine_create(wb_guest guest, wb_engine *handle);
wb_status wbi_engine_destroy(wbi_engine *engine);
wb_status wbi_engine_add(wbi_engine *engine, wbi_app *app);
wb_status wbi_engine_update(wbi_engine *engine, double delta);

// Takes an app out of its engine, if it is in one.
void wbi_engine_forget(wbi_app *app);

#endif
