// The order of a schedule's systems.
#ifndef WBI_APP_ORDER_H
#define WBI_APP_ORDER_H

#include "app/schedule.h"
#include "app/system.h"

// Fails if adding a system or a set, in place of `replaced` unless that is NULL, would close a cycle.
wb_status wbi_order_try(wbi_app *app, wbi_system *candidate, const wbi_part *replaced);

// Brings a schedule's order up to date, unless it is running.
wb_status wbi_order_refresh(wbi_app *app, wbi_schedule *schedule);

// Fails if a `before` or an `after` names something that the app has never had.
wb_status wbi_order_check_names(wbi_app *app);

#endif
