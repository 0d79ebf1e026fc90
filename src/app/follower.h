// Observers that follow an app from world to world.
#ifndef WBI_APP_FOLLOWER_H
#define WBI_APP_FOLLOWER_H

#include "app/part.h"

#include <worldbit/observer.h>

// `desc` has been through wbi_descriptor_read.
wb_status wbi_follower_add(wbi_app *app, const wb_observer_desc *desc, wb_observer *observer);

#endif
