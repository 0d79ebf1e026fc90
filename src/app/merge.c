// Adding a level to the current world. A load undoes itself; a function needs a savepoint.
#include "app/merge.h"

#include "app/app.h"
#include "app/level.h"
#include "app/savepoint.h"
#include "app/url.h"
#include "app/worlds.h"

#include <worldbit/cluster.h>

static wb_status load(const wbi_part *level, uint32_t cluster) {
    const wb_load_desc as_new = {sizeof as_new, WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER, cluster};
    wbi_reading reading = {0};
    wb_status status = wbi_level_load(level, &reading, level->app->world, &as_new);
    wbi_reading_free(&reading);
    return status;
}

static wb_status build(wbi_part *level, const wb_url *url, uint32_t cluster) {
    wb_world world = level->app->world;
    uint32_t outer = wbi_worlds_redirect(world, cluster);
    wb_status status = wbi_level_build(level, world, url);
    wbi_worlds_redirect(world, outer);
    if (wbi_worlds_frozen(world) && wb_world_thaw(world) == WB_OK && status == WB_OK)
        return wbi_fail(WB_ERROR_BUSY, "the world was left frozen: thaw it");
    return status > WB_OK ? WB_ERROR_CALLBACK : status;
}

static wb_status load_and_build(wbi_part *level, const wb_url *url, uint32_t cluster) {
    wbi_savepoint before;
    WBI_TRY(wbi_savepoint_take(level->app, &before));
    wbi_error failure = {0};
    wb_status status = load(level, cluster);
    wbi_note_failure(&failure, status, status);
    wb_status built = status < WB_OK ? WB_OK : build(level, url, cluster);
    if (built != WB_OK) {
        failure.status = WB_OK;
        wbi_note_failure(&failure, wbi_blame(built, "%s", "its function failed"), built);
        if (wbi_savepoint_restore(level->app, &before) != WB_OK) failure.status = WB_PARTIAL_CALLBACK;
    }
    wbi_savepoint_free(&before);
    return wbi_error_raise(&failure);
}

static wb_status merge(wbi_app *app, const wb_url *url, uint32_t cluster) {
    wbi_part *level = wbi_level_get(app, *url->host ? url->text : url->level);
    if (!level) return WB_ERROR_MISSING;
    const wb_level_desc *desc = level->spec->kept;
    level->running++;
    wb_status status = desc->build ? load_and_build(level, url, cluster) : load(level, cluster);
    level->running--;
    return status == WB_OK ? WB_OK : wbi_blame(status, "level '%s'", level->spec->name);
}

wb_status wbi_level_merge(wbi_app *app, const char *url, uint32_t cluster) {
    wb_world_info world = {sizeof world};
    WBI_TRY(wb_world_describe(app->world, &world));
    if (world.in_callback) return wbi_fail(WB_ERROR_BUSY, "cannot merge a level inside an observer or hook");
    if (wb_cluster_state(app->world, cluster) == WB_CLUSTER_UNREGISTERED)
        return wbi_fail(WB_ERROR_MISSING, "cluster %u is not registered: register it first", cluster);
    const wbi_url_request request = {url, NULL, WB_TRAVEL_ABSOLUTE, app->travel.default_level, wbi_level_exists, app};
    wbi_arena memory = {0};
    wb_url resolved;
    wb_status status = wbi_url_resolve(&request, &memory, &app->allocator, &resolved);
    if (status == WB_OK) status = merge(app, &resolved, cluster);
    wbi_arena_free(&memory, &app->allocator);
    return status;
}
