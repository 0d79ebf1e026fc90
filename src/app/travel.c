// Travel. A hop builds a whole world beside the current one, and only then makes it current, which cannot fail.
#include "app/travel.h"

#include "app/app.h"
#include "app/carry.h"
#include "app/frame.h"
#include "app/hook.h"
#include "app/level.h"
#include "app/url.h"
#include "app/worlds.h"

struct wbi_trip {
    wbi_arena memory;
    wb_url url;
    bool seamless;
    const char *transition;
    wb_entity *carry; // Ids in the current world.
    uint32_t carry_count;
    wbi_reading reading;
    wb_world origin;    // Parked while the transition level is current.
    wbi_cargo cargo[2]; // What each hop took along.
    uint32_t hop_count;
};

static void free_trip(wbi_app *app, wbi_trip *trip) {
    if (!trip) return;
    wbi_reading_free(&trip->reading);
    for (uint32_t i = 0; i < trip->hop_count; i++) wbi_cargo_free(app, &trip->cargo[i]);
    wbi_worlds_destroy(trip->origin);
    wbi_arena_free(&trip->memory, &app->allocator);
    wbi_free(&app->allocator, trip);
}

wb_status wbi_travel_init(wbi_app *app, const char *default_level) {
    if (!default_level || !*default_level) return WB_OK;
    size_t size = strlen(default_level) + 1;
    app->travel.default_level = wbi_alloc(&app->allocator, size);
    if (!app->travel.default_level) return WB_ERROR_MEMORY;
    memcpy(app->travel.default_level, default_level, size);
    return WB_OK;
}

static void remember(wbi_app *app, wbi_trip **place, wbi_trip *trip) {
    wbi_trip *old = *place;
    *place = trip;
    if (old != app->travel.last && old != app->travel.last_remote) free_trip(app, old);
}

void wbi_travel_free(wbi_app *app) {
    free_trip(app, app->travel.requested);
    free_trip(app, app->travel.active);
    remember(app, &app->travel.last, NULL);
    remember(app, &app->travel.last_remote, NULL);
    wbi_free(&app->allocator, app->travel.default_level);
}

static wb_status check_destination(const wbi_app *app, const wbi_trip *trip) {
    const wb_url *url = &trip->url;
    if (trip->transition && !wbi_level_get(app, trip->transition)) return WB_ERROR_MISSING;
    if (!*url->host) return wbi_level_get(app, url->level) ? WB_OK : WB_ERROR_MISSING;
    if (trip->seamless) return wbi_fail(WB_ERROR_ARGUMENT, "a seamless travel cannot lead to the host '%s'", url->host);
    if (wbi_hooks_exist(app, WB_APP_CONNECT)) return WB_OK;
    return wbi_fail(WB_ERROR_MISSING,
                    "'%s' names no level of the app, and no connect hook is there to reach the host '%s': add one or "
                    "the other",
                    url->text, url->host);
}

static wb_status fill_trip(wbi_app *app, wbi_trip *trip, const wb_travel_desc *desc, const wb_url *base) {
    const wbi_url_request request = {desc->url, base, desc->mode, app->travel.default_level, wbi_level_exists, app};
    WBI_TRY(wbi_url_resolve(&request, &trip->memory, &app->allocator, &trip->url));
    trip->seamless = desc->flags & WB_TRAVEL_SEAMLESS;
    trip->transition = desc->transition ? wbi_arena_text(&trip->memory, &app->allocator, desc->transition) : NULL;
    trip->carry_count = desc->carry_count;
    trip->carry =
        wbi_arena_copy(&trip->memory, &app->allocator, desc->carry, (uint64_t)desc->carry_count * sizeof(wb_entity));
    return trip->carry && !trip->transition == !desc->transition ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status request(wbi_app *app, const wb_travel_desc *desc, const wb_url *base) {
    wbi_trip *trip = wbi_alloc_zero(&app->allocator, sizeof *trip);
    if (!trip) return WB_ERROR_MEMORY;
    wb_status status = fill_trip(app, trip, desc, base);
    if (status == WB_OK) status = check_destination(app, trip);
    free_trip(app, status == WB_OK ? app->travel.requested : trip);
    if (status == WB_OK) app->travel.requested = trip;
    return status;
}

wb_status wbi_travel_request(wbi_app *app, const wb_travel_desc *desc) {
    WBI_REQUIRE(desc->url);
    if (desc->carry_count) WBI_REQUIRE(desc->carry);
    if (desc->mode > WB_TRAVEL_RELATIVE || desc->flags > WB_TRAVEL_SEAMLESS)
        return wbi_fail(WB_ERROR_DESCRIPTOR, "a travel's mode %u or flags %u are not WB_TRAVEL_*", desc->mode,
                        desc->flags);
    if (desc->transition && !desc->flags)
        return wbi_fail(WB_ERROR_ARGUMENT, "only a seamless travel has a transition level, such as '%s'",
                        desc->transition);
    for (uint32_t i = 0; i < desc->carry_count; i++) {
        uint32_t state = wb_entity_status(app->world, desc->carry[i]);
        if (state == WB_ENTITY_LOADED) continue;
        return wbi_fail(state == WB_ENTITY_DEAD ? WB_ERROR_DEAD : WB_ERROR_UNLOADED,
                        "entity %" PRIu64 " cannot be carried: it is %s", desc->carry[i],
                        state == WB_ENTITY_DEAD ? "dead" : "unloaded");
    }
    return request(app, desc, wbi_travel_url(app, WB_URL_LAST));
}

wb_status wbi_travel_reconnect(wbi_app *app) {
    const wb_url *remote = wbi_travel_url(app, WB_URL_LAST_REMOTE);
    if (!remote) return wbi_fail(WB_ERROR_STATE, "cannot reconnect: the app has never travelled to a remote host");
    return request(app, &(wb_travel_desc){.url = "", .mode = WB_TRAVEL_RELATIVE}, remote);
}

wb_status wbi_travel_share(const wbi_app *editor, wbi_app *play) {
    if (!editor->travel.last) return WB_OK;
    play->travel.last = wbi_alloc_zero(&play->allocator, sizeof(wbi_trip));
    if (!play->travel.last) return WB_ERROR_MEMORY;
    const wb_travel_desc again = {.url = "", .mode = WB_TRAVEL_RELATIVE};
    return fill_trip(play, play->travel.last, &again, &editor->travel.last->url);
}

wbi_trip *wbi_travel_set_aside(wbi_app *app) {
    wbi_trip *aside = app->travel.requested;
    app->travel.requested = NULL;
    return aside;
}

void wbi_travel_put_back(wbi_app *app, wbi_trip *aside, bool undo) {
    bool comes_back = undo || !app->travel.requested;
    free_trip(app, comes_back ? app->travel.requested : aside);
    if (comes_back) app->travel.requested = aside;
}

static wb_status prepare_parts(wbi_app *app, wb_world next) {
    WBI_EACH_PART(part, app, NULL) {
        if (part->sort->prepare) WBI_TRY(part->sort->prepare(part, next));
    }
    return WB_OK;
}

// `level` is NULL for a remote host.
static wb_status fill_world(wbi_app *app, wbi_trip *trip, wbi_part *level, wbi_reading *reading, wb_world next) {
    WBI_TRY(wbi_worlds_mirror_types(app->resources.home, app->world));
    WBI_TRY(wbi_worlds_mirror_types(next, app->world));
    WBI_TRY(wbi_worlds_share_hooks(next, app->world));
    WBI_TRY(prepare_parts(app, next));
    if (level) WBI_TRY(wbi_level_load(level, reading, next, NULL));
    // What a host sends may replace all that the world holds, so that comes before anything is carried in.
    if (!level) WBI_TRY(wbi_hooks_call(app, (wb_app_notice){.on = WB_APP_CONNECT, .world = next, .url = &trip->url}));
    WBI_TRY(wbi_time_hand_over(app, next));
    WBI_TRY(wbi_cargo_carry(app, &trip->cargo[trip->hop_count++], trip->carry, trip->carry_count, next));
    if (level) WBI_TRY(wbi_level_build(level, next, &trip->url));
    WBI_TRY(wbi_worlds_mirror_types(next, app->world)); // A callback may have registered more.
    return wbi_worlds_idle(next) ? WB_OK : wbi_fail(WB_ERROR_BUSY, "the new world was left frozen: thaw it");
}

// Returns the world that was current, which is still alive.
static wb_world make_current(wbi_app *app, wb_world next, wbi_error *failure) {
    wb_world previous = app->world;
    app->world = next;
    wbi_app_resources_follow(app, previous);
    WBI_EACH_PART(part, app, NULL) {
        if (part->sort->follow) wbi_note_failure(failure, part->sort->follow(part), WB_PARTIAL_CALLBACK);
    }
    return previous;
}

static void announce(wbi_app *app, wb_app_notice notice, wbi_error *failure) {
    wbi_note_failure(failure, wbi_hooks_call(app, notice), WB_PARTIAL_CALLBACK);
}

static void map_carry_list(wbi_trip *trip, const wbi_cargo *cargo, bool backwards) {
    for (uint32_t i = 0; trip && i < trip->carry_count; i++)
        trip->carry[i] = backwards ? wbi_cargo_old_id(cargo, trip->carry[i]) : wbi_cargo_new_id(cargo, trip->carry[i]);
}

void wbi_travel_remap(const wbi_app *app, wbi_entity_map_fn map, void *user) {
    const wbi_trip *const trips[] = {app->travel.requested, app->travel.active};
    for (uint32_t t = 0; t < WB_COUNT(trips); t++) {
        for (uint32_t i = 0; trips[t] && i < trips[t]->carry_count; i++)
            trips[t]->carry[i] = map(user, trips[t]->carry[i]);
    }
}

// Goes to the transition level, or else to the destination.
static wb_status hop(wbi_app *app, wbi_trip *trip, bool to_transition, wbi_error *failure) {
    bool remote = *trip->url.host;
    wbi_part *level = remote ? NULL : wbi_level_get(app, to_transition ? trip->transition : trip->url.level);
    if (!level && !remote) return WB_ERROR_MISSING;
    if (remote) WBI_TRY(check_destination(app, trip));
    wb_world next;
    WBI_TRY(wbi_worlds_create(app, &app->world_config, &next));
    wbi_reading at_once = {0};
    if (level) level->running++;
    app->travel.is_filling = true;
    wb_status status = fill_world(app, trip, level, to_transition ? &at_once : &trip->reading, next);
    app->travel.is_filling = false;
    wbi_error cause;
    cause.status = WB_OK;
    if (status != WB_OK && level) wbi_note_failure(&cause, wbi_blame(status, "level '%s'", level->spec->name), status);
    wbi_note_failure(&cause, status, status);
    if (level) level->running--;
    wbi_reading_free(&at_once);
    if (status != WB_OK) {
        wbi_worlds_destroy(next);
        return wbi_error_raise(&cause);
    }
    const wbi_cargo *cargo = &trip->cargo[trip->hop_count - 1];
    wb_world previous = make_current(app, next, failure);
    map_carry_list(trip, cargo, false);
    map_carry_list(app->travel.requested, cargo, false);
    wbi_note_failure(failure, wbi_cargo_move_objects(cargo, previous, next, false), WB_PARTIAL_CALLBACK);
    if (to_transition) trip->origin = previous;
    if (!to_transition) wbi_worlds_destroy(previous);
    return WB_OK;
}

static void arrive(wbi_app *app, wbi_trip *trip, wbi_error *failure) {
    wbi_worlds_destroy(trip->origin);
    trip->origin = 0;
    wbi_reading_free(&trip->reading);
    for (uint32_t i = 0; i < trip->hop_count; i++) wbi_cargo_settle(app, &trip->cargo[i]);
    app->travel.active = NULL;
    remember(app, &app->travel.last, trip);
    if (*trip->url.host) remember(app, &app->travel.last_remote, trip);
    announce(app, (wb_app_notice){.on = WB_APP_WORLD_CHANGED, .url = &trip->url}, failure);
    announce(app, (wb_app_notice){.on = WB_APP_AFTER_TRAVEL, .url = &trip->url}, failure);
}

static void give_up(wbi_app *app, wbi_trip *trip, wb_status status, wbi_error *failure) {
    wbi_error cause;
    cause.status = WB_OK;
    wbi_note_failure(&cause, wbi_blame(status, "the travel to '%.300s' failed", trip->url.text), status);
    wbi_note_failure(failure, status, WB_PARTIAL_TRAVEL);
    app->travel.active = NULL;
    for (uint32_t i = trip->hop_count; i-- > 0;) wbi_cargo_undo(app, &trip->cargo[i]);
    if (trip->origin) {
        wbi_note_failure(failure, wbi_worlds_mirror_types(trip->origin, app->world), WB_PARTIAL_CALLBACK);
        wbi_note_failure(failure, wbi_cargo_move_objects(trip->cargo, app->world, trip->origin, true),
                         WB_PARTIAL_CALLBACK);
        wbi_worlds_destroy(make_current(app, trip->origin, failure));
        trip->origin = 0;
        map_carry_list(app->travel.requested, trip->cargo, true);
        announce(app, (wb_app_notice){.on = WB_APP_WORLD_CHANGED, .url = &trip->url}, failure);
    }
    announce(app,
             (wb_app_notice){.on = WB_APP_TRAVEL_FAILED, .url = &trip->url, .status = status, .message = cause.message},
             failure);
    free_trip(app, trip);
}

static void end_trip(wbi_app *app, wbi_trip *trip, wbi_error *failure) {
    wb_status status = hop(app, trip, false, failure);
    if (status == WB_OK) arrive(app, trip, failure);
    if (status != WB_OK) give_up(app, trip, status, failure);
}

static wb_status set_out(wbi_app *app, wbi_trip *trip, wbi_error *failure) {
    WBI_TRY(wbi_hooks_call(app, (wb_app_notice){.on = WB_APP_BEFORE_TRAVEL, .url = &trip->url}));
    if (!trip->seamless) return WB_OK;
    const wbi_part *level = wbi_level_get(app, trip->url.level);
    if (!level) return WB_ERROR_MISSING;
    wbi_reading_start(&trip->reading, level);
    if (!trip->transition) return WB_OK;
    WBI_TRY(hop(app, trip, true, failure));
    announce(app, (wb_app_notice){.on = WB_APP_WORLD_CHANGED, .url = &trip->url}, failure);
    return WB_OK;
}

void wbi_travel_advance(wbi_app *app, wbi_error *failure) {
    wbi_trip *trip = app->travel.active;
    app->travel.is_advancing = true;
    if (trip) {
        if (!wbi_reading_is_busy(&trip->reading)) end_trip(app, trip, failure);
    } else {
        trip = app->travel.active = wbi_travel_set_aside(app);
        wb_status status = set_out(app, trip, failure);
        if (status != WB_OK) {
            give_up(app, trip, status, failure);
        } else if (!trip->seamless) {
            end_trip(app, trip, failure);
        }
    }
    app->travel.is_advancing = false;
    wbi_parts_settle(app);
}

bool wbi_travel_origin_is_idle(const wbi_app *app) {
    return !app->travel.active->origin || wbi_worlds_idle(app->travel.active->origin);
}

void wbi_travel_wait(wbi_app *app) {
    if (app->travel.active) wbi_reading_wait(&app->travel.active->reading);
}

wb_entity wbi_travel_carried(const wbi_app *app, wb_entity original) {
    const wbi_trip *trip = app->travel.active && app->travel.active->hop_count ? app->travel.active : app->travel.last;
    if (!trip || !trip->hop_count) return 0;
    for (uint32_t i = 0; i < trip->hop_count; i++) original = wbi_cargo_new_id(&trip->cargo[i], original);
    return original;
}

const wb_url *wbi_travel_url(const wbi_app *app, uint32_t which) {
    const wbi_travel *travel = &app->travel;
    const wbi_trip *trip = travel->requested ? travel->requested : travel->active;
    if (which == WB_URL_LAST) trip = travel->last;
    if (which == WB_URL_LAST_REMOTE) trip = travel->last_remote;
    return trip ? &trip->url : NULL;
}
