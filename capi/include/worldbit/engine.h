/// Engines: the apps of a process, side by side, as an editor and the games that it plays.
#ifndef WORLDBIT_ENGINE_H
#define WORLDBIT_ENGINE_H

#include "app.h"

WB_BEGIN_DECLS

typedef uint64_t wb_engine;

/// Creates an engine without apps. Destroying `guest` destroys it.
WB_API wb_status wb_engine_create(wb_guest guest, wb_engine *engine);

/// Destroys the engine and its apps, newest first. Refused while one of them is in a call.
WB_API wb_status wb_engine_destroy(wb_engine engine);

/// Lists an app in the engine. An app is in one engine at most, and leaves it when it is destroyed.
WB_API wb_status wb_engine_add(wb_engine engine, wb_app app);

/// Takes an app out of the engine, and leaves it alive.
WB_API wb_status wb_engine_remove(wb_engine engine, wb_app app);

/// Lists the apps in the order that they were added.
WB_API wb_status wb_engine_list(wb_engine engine, wb_app *out, uint32_t capacity, uint32_t *count);

/// Runs a frame of each app, in that order. One that fails does not stop the others; the status is then positive.
WB_API wb_status wb_engine_update(wb_engine engine, double delta);

WB_END_DECLS

#endif
