// Adding a level to the current world.
#ifndef WBI_APP_MERGE_H
#define WBI_APP_MERGE_H

#include "app/part.h"

wb_status wbi_level_merge(wbi_app *app, const char *url, uint32_t cluster);

#endif
