// Schedules.
#include "app/app.h"

#include "app/order.h"
#include "app/worlds.h"
#include "base/clock.h"
#include "base/descriptor.h"
#include "reflect/build.h"

// A part. Its spec keeps the name of the schedule that it runs behind, or an empty one.
typedef struct own_schedule {
    wbi_part part;
    wbi_schedule schedule;
} own_schedule;

static const char *leader_of(const wbi_part *part) {
    return *(const char *const *)part->spec->kept;
}

static wb_status share_schedule(const wbi_part *part, wbi_app *play) {
    return wbi_schedule_add(play, part->spec->name, *leader_of(part) ? leader_of(part) : NULL);
}

static void close_schedule(wbi_part *part) {
    wbi_array_free(&part->app->allocator, &((own_schedule *)part)->schedule.systems);
}

static const wbi_part_sort schedule_sort = {.share = share_schedule, .close = close_schedule};

void wbi_schedules_init(wbi_app *app) {
    static const char *const names[WBI_STAGE_COUNT] = {
        WB_STARTUP,    WB_FIRST,  WB_FIXED_PRE_UPDATE, WB_FIXED_UPDATE, WB_FIXED_POST_UPDATE,
        WB_PRE_UPDATE, WB_UPDATE, WB_POST_UPDATE,      WB_LAST};
    for (int stage = 0; stage < WBI_STAGE_COUNT; stage++) app->schedules.stages[stage].name = names[stage];
}

void wbi_schedules_free(wbi_app *app) {
    for (int stage = 0; stage < WBI_STAGE_COUNT; stage++)
        wbi_array_free(&app->allocator, &app->schedules.stages[stage].systems);
}

wbi_schedule *wbi_schedule_next(wbi_app *app, const wbi_schedule *schedule) {
    wbi_schedule *stages = app->schedules.stages;
    if (!schedule) return stages;
    if (!schedule->part && schedule != &stages[WBI_LAST]) return &stages[schedule - stages + 1];
    wbi_part *next = wbi_part_next(app, &schedule_sort, schedule->part);
    return next ? &((own_schedule *)next)->schedule : NULL;
}

static wbi_schedule *find_schedule(wbi_app *app, const char *name) {
    wbi_schedule *schedule = wbi_schedule_next(app, NULL);
    while (schedule && strcmp(schedule->name, name) != 0) schedule = wbi_schedule_next(app, schedule);
    return schedule;
}

wbi_schedule *wbi_schedule_get(wbi_app *app, const char *name) {
    wbi_schedule *schedule = find_schedule(app, name);
    if (!schedule) wbi_error_format(WB_ERROR_MISSING, "the app has no schedule named '%s': add it first", name);
    return schedule;
}

wb_status wbi_schedule_add(wbi_app *app, const char *name, const char *after) {
    WBI_TRY(wbi_name_check(name, "a schedule"));
    wbi_schedule *leader = after ? wbi_schedule_get(app, after) : NULL;
    if (after && !leader) return WB_ERROR_MISSING;
    if (leader == &app->schedules.stages[WBI_STARTUP])
        return wbi_fail(WB_ERROR_ARGUMENT, "'%s' cannot run behind Startup: use a set of Startup systems", name);
    const wbi_schedule *twin = find_schedule(app, name);
    if (twin && twin->part && strcmp(leader_of(twin->part), after ? after : "") == 0) return WB_OK;
    if (twin) return wbi_fail(WB_ERROR_EXISTS, "the app has another schedule named '%s': choose another name", name);

    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, name, NULL, 0, sizeof after, &spec));
    *(const char **)spec->kept = after;
    own_schedule *made = NULL;
    if (wbi_spec_keep_text(spec, (const char **)spec->kept) == WB_OK)
        made = wbi_part_create(app, &schedule_sort, sizeof *made, spec);
    wbi_spec_drop(spec);
    if (!made) return WB_ERROR_MEMORY;
    // Followers may be left from an earlier schedule of this name.
    made->schedule = (wbi_schedule){.name = made->part.spec->name, .part = &made->part, .has_followers = true};
    if (leader) leader->has_followers = true;
    wbi_part_add(&made->part, NULL);
    return WB_OK;
}

static void run_systems(wbi_app *app, const wbi_schedule *schedule, uint32_t required, wbi_error *failure) {
    bool once = schedule == &app->schedules.stages[WBI_STARTUP];
    uint64_t began = 0; // One system's end is the next one's start, which halves the cost of the clock.
    for (uint32_t i = 0; i < schedule->systems.count; i++) {
        wbi_system *system = schedule->systems.items[i];
        if (system->part.removed_at || system->disabled || (once && system->runs)) continue;
        const wb_system_desc *desc = &system->plan->desc;
        if ((desc->flags & required) != required) continue;
        if (desc->only_with_count && !wbi_worlds_hold_any(app->world, desc->only_with, desc->only_with_count)) continue;
        if (!began) began = wbi_clock_now();
        uint64_t removals = app->parts.clock;
        bool ran;
        wb_status status = wbi_system_run(system, &ran);
        uint64_t ended = wbi_clock_now();
        if (ran) {
            system->runs++;
            system->last_nanoseconds = ended - began;
            system->total_nanoseconds += ended - began;
        }
        began = ended;
        if (WBI_UNLIKELY(status != WB_OK)) wbi_note_failure(failure, status, WB_PARTIAL_CALLBACK);
        if (WBI_UNLIKELY(removals != app->parts.clock)) wbi_parts_settle(app);
    }
}

void wbi_schedule_run(wbi_app *app, wbi_schedule *schedule, uint32_t required, wbi_error *failure) {
    if (schedule->running) return;
    if (WBI_UNLIKELY(schedule->revision != app->schedules.revision)) {
        wb_status status = wbi_order_refresh(app, schedule);
        wbi_note_failure(failure, status, WB_PARTIAL_CALLBACK);
        if (status != WB_OK) return;
    }
    schedule->running = true;
    if (schedule->part) schedule->part->running++;
    run_systems(app, schedule, required, failure);
    wbi_part *part = schedule->has_followers ? wbi_part_next(app, &schedule_sort, NULL) : NULL;
    for (; part; part = wbi_part_next(app, &schedule_sort, part)) {
        if (strcmp(leader_of(part), schedule->name) == 0)
            wbi_schedule_run(app, &((own_schedule *)part)->schedule, required, failure);
    }
    if (schedule->part) schedule->part->running--;
    schedule->running = false;
}

static wb_status list_one(wbi_app *app, wbi_schedule *schedule, const char **out, uint32_t capacity, uint32_t *count) {
    WBI_TRY(wbi_order_refresh(app, schedule));
    for (uint32_t i = 0; i < schedule->systems.count; i++) {
        const wbi_part *part = &schedule->systems.items[i]->part;
        if (!part->removed_at) wbi_listing_add(out, capacity, count, part->spec->name);
    }
    return WB_OK;
}

// The schedules behind the one named `leader`, each with those behind itself.
static wb_status list_followers(wbi_app *app, const char *leader, const char **out, uint32_t capacity,
                                uint32_t *count) {
    WBI_EACH_PART(part, app, &schedule_sort) {
        if (strcmp(leader_of(part), leader) != 0) continue;
        WBI_TRY(list_one(app, &((own_schedule *)part)->schedule, out, capacity, count));
        WBI_TRY(list_followers(app, part->spec->name, out, capacity, count));
    }
    return WB_OK;
}

wb_status wbi_schedule_list_systems(wbi_app *app, const char *name, const char **out, uint32_t capacity,
                                    uint32_t *count) {
    WBI_TRY(wbi_listing_begin((const void *)out, capacity, count));
    if (name) {
        wbi_schedule *schedule = wbi_schedule_get(app, name);
        return schedule ? list_one(app, schedule, out, capacity, count) : WB_ERROR_MISSING;
    }
    for (int stage = 0; stage < WBI_STAGE_COUNT; stage++) {
        WBI_TRY(list_one(app, &app->schedules.stages[stage], out, capacity, count));
        WBI_TRY(list_followers(app, app->schedules.stages[stage].name, out, capacity, count));
    }
    return list_followers(app, "", out, capacity, count);
}
