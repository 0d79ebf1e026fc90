// Travel URLs: parsing them, and resolving them against the last one.
#ifndef WBI_APP_URL_H
#define WBI_APP_URL_H

#include "base/arena.h"

#include <worldbit/travel.h>

typedef struct wbi_url_request {
    const char *text;
    const wb_url *base; // NULL before the first travel.
    uint32_t mode;      // WB_TRAVEL_ABSOLUTE, WB_TRAVEL_PARTIAL or WB_TRAVEL_RELATIVE.
    const char *default_level;
    // A known level's name is never read as a host, whatever dots and slashes it has.
    bool (*is_level)(const void *user, const char *name);
    const void *user;
} wbi_url_request;

// All that `url` points at is in `arena`.
wb_status wbi_url_resolve(const wbi_url_request *request, wbi_arena *arena, const wb_allocator *allocator, wb_url *url);

const char *wbi_url_find(const wb_url *url, const char *key);

#endif
