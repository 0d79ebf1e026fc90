// A transaction over an app: all that a failed wb_plugin_add undoes.
#ifndef WBI_APP_TRANSACTION_H
#define WBI_APP_TRANSACTION_H

#include "app/app.h"
#include "app/savepoint.h"

// Whether a system, or else an observer, was enabled.
typedef struct wbi_switch {
    struct wbi_system *system;
    wb_observer observer;
    bool enabled;
} wbi_switch;

typedef struct wbi_transaction {
    wbi_app *app;
    wbi_savepoint savepoint;
    uint64_t mark;          // The parts' clock.
    uint64_t last_observer; // Its serial.
    wb_world shelf;         // An empty world that shares the types' hooks; 0 if they have none.
    WBI_ARRAY(wbi_switch) switches;
    wbi_trip *requested;
    uint32_t context;
    bool paused;
} wbi_transaction;

// Call both inside the app. The end undoes all since the beginning unless `status`, which it yields, is WB_OK.
wb_status wbi_transaction_begin(wbi_transaction *transaction, wbi_app *app);
wb_status wbi_transaction_end(wbi_transaction *transaction, wb_status status);

#endif
