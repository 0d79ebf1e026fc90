// The hooks of an app: calls at its start, at its end and at each stage of a travel.
#ifndef WBI_APP_HOOK_H
#define WBI_APP_HOOK_H

#include "app/part.h"

#include <worldbit/app.h>

// `desc` has been through wbi_descriptor_read.
wb_status wbi_hook_add(wbi_app *app, const wb_app_hook_desc *desc, wb_app_hook *handle);
wb_status wbi_hook_remove(wb_app_hook handle);

bool wbi_hooks_exist(const wbi_app *app, uint32_t on);

// Calls the hooks for `notice.on`, with the rest of the notice filled in, and returns the first failure. The others
// still run after it, unless it calls a travel off.
wb_status wbi_hooks_call(wbi_app *app, wb_app_notice notice);

#endif
