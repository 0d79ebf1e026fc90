/// Levels, URLs and travel: how an app goes from one world to the next.
///
/// A URL is `[protocol://][host[:port]/]level?key=value?flag#portal`. Travel is requested at any time and happens when
/// the next frame begins. The next world is built before the old one goes, so a failed travel leaves the game running;
/// that frame gives WB_PARTIAL_TRAVEL. The hooks of app.h report each stage.
#ifndef WORLDBIT_TRAVEL_H
#define WORLDBIT_TRAVEL_H

#include "app.h"

WB_BEGIN_DECLS

#define WB_MAX_URL 65535 ///< Bytes in a URL.

/// It never grows.
typedef struct wb_url_option {
    const char *key;
    const char *value; ///< Empty for a flag.
} wb_url_option;

/// A resolved URL. No text in it is NULL; a part that is absent is empty.
typedef struct wb_url {
    uint32_t struct_size;
    uint32_t port;    ///< 0 if there is none.
    const char *text; ///< All of it.
    const char *protocol;
    const char *host;
    const char *level;
    const char *portal; ///< Where in the level to arrive. Its meaning is the game's.
    const wb_url_option *options;
    uint32_t option_count;
} wb_url;

/// The value of an option, whose key is matched ignoring ASCII case; or NULL.
WB_API const char *wb_url_find(const wb_url *url, const char *key);

/// Fills a new world, which has the app's types and observers but is not current yet. Meanwhile the app refuses, with
/// WB_ERROR_BUSY, to change a world-scoped resource: use wb_resource_set on the new world.
typedef wb_status (*wb_level_fn)(void *user, wb_app app, wb_world world, const wb_url *url);

/// A level is a world snapshot, in a file or in memory; or a function; or a snapshot and then a function.
typedef struct wb_level_desc {
    uint32_t struct_size;
    const char *name;
    const char *path; ///< Read at each travel.
    const void *data;
    uint64_t size;
    wb_level_fn build;
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_level_desc;

/// Adds a level, in place of any with that name.
WB_API wb_status wb_level_add(wb_app app, const wb_level_desc *desc);

/// Removes a level and runs its release.
WB_API wb_status wb_level_remove(wb_app app, const char *name);

/// Lists the levels in the order that they were added. A name is valid while its level is.
WB_API wb_status wb_level_list(wb_app app, const char **out, uint32_t capacity, uint32_t *count);

/// Adds the level that `url` names to the current world, all or nothing. Its snapshot is loaded as new into `cluster`,
/// which must be registered. Its function then gets the current world, in which whatever is meant for cluster 0
/// meanwhile goes to `cluster`; if that fails, the world and the resources are restored, which ends open loops. The
/// function cannot replace the world by a load, or restore an earlier checkpoint.
WB_API wb_status wb_level_merge(wb_app app, const char *url, uint32_t cluster);

/// What a URL takes over from the last one. `?-key` drops the options that start with `key`.
enum {
    WB_TRAVEL_ABSOLUTE = 0, ///< Nothing.
    WB_TRAVEL_PARTIAL = 1,  ///< The options.
    WB_TRAVEL_RELATIVE = 2  ///< The options, protocol, host, port, level and portal.
};

enum {
    /// Reads and checks the level's snapshot on another thread while frames go on, so the allocator must be
    /// thread-safe. It cannot lead to a remote host.
    WB_TRAVEL_SEAMLESS = 1
};

enum { WB_TRAVEL_IDLE = 0, WB_TRAVEL_REQUESTED = 1, WB_TRAVEL_LOADING = 2 };

typedef struct wb_travel_desc {
    uint32_t struct_size;
    const char *url;
    uint32_t mode;  ///< WB_TRAVEL_ABSOLUTE, WB_TRAVEL_PARTIAL or WB_TRAVEL_RELATIVE.
    uint32_t flags; ///< WB_TRAVEL_SEAMLESS.
    /// The level to play in while a seamless travel loads; the origin is parked meanwhile. Default: stay in the origin.
    const char *transition;
    /// These go along, with their children, under new ids. References among them and in app-scoped resources are
    /// rewritten, and those to entities that stay behind become null. One that has died by then is passed over.
    const wb_entity *carry;
    uint32_t carry_count;
} wb_travel_desc;

/// Requests a travel, in place of any that has not begun. A malformed URL and an unknown level are refused here. A
/// request made while a level is loading waits for that travel to end.
WB_API wb_status wb_travel(wb_app app, const wb_travel_desc *desc);

/// Requests a travel to the last remote URL.
WB_API wb_status wb_travel_reconnect(wb_app app);

/// Blocks until the level that is loading, if any, is ready. The next frame then ends the travel.
WB_API wb_status wb_travel_wait(wb_app app);

/// The id in the current world of an entity that the last travel carried, given its id in the origin; or 0.
WB_API wb_entity wb_travel_carried(wb_app app, wb_entity original);

enum {
    WB_URL_LAST = 0,        ///< Of the last travel that arrived.
    WB_URL_LAST_REMOTE = 1, ///< Of the last one that arrived at a remote host.
    WB_URL_PENDING = 2      ///< Of the travel that is requested, or else of the one that is under way.
};

/// One of the app's URLs, or NULL if there is none. Valid until the next frame or request.
WB_API const wb_url *wb_app_url(wb_app app, uint32_t which);

WB_END_DECLS

#endif
