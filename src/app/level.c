// Levels.
#include "app/level.h"

#include "app/app.h"
#include "reflect/build.h"

static wb_status install(wbi_app *app, wbi_spec *spec) {
    wbi_part *made = wbi_part_create(app, &wbi_level_sort, sizeof *made, spec);
    if (!made) return WB_ERROR_MEMORY;
    wbi_part_add(made, wbi_part_find(app, &wbi_level_sort, spec->name));
    return WB_OK;
}

static wb_status share_level(const wbi_part *part, wbi_app *play) {
    return install(play, part->spec);
}

const wbi_part_sort wbi_level_sort = {.share = share_level};

static wb_status keep_level(wbi_spec *spec, const wb_level_desc *desc) {
    wb_level_desc *kept = spec->kept;
    *kept = *desc;
    if (desc->path) return wbi_spec_keep_text(spec, &kept->path);
    if (!desc->data) return WB_OK;
    kept->data = wbi_spec_copy(spec, desc->data, desc->size);
    return kept->data ? WB_OK : WB_ERROR_MEMORY;
}

wb_status wbi_level_add(wbi_app *app, const wb_level_desc *desc) {
    WBI_TRY(wbi_name_check(desc->name, "a level"));
    if (strpbrk(desc->name, "?#"))
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the level '%s' has a '?' or '#' in its name, so no URL could name it",
                        desc->name);
    if (desc->path && desc->data)
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the level '%s' has both a `path` and `data`: give one", desc->name);
    if (desc->size && !desc->data)
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the level '%s' has a `size` but its `data` is null", desc->name);
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, desc->name, desc->user, desc->guest, sizeof *desc, &spec));
    wb_status status = keep_level(spec, desc);
    if (status == WB_OK) status = install(app, spec);
    if (status == WB_OK) spec->release = desc->release;
    wbi_spec_drop(spec);
    return status;
}

wbi_part *wbi_level_get(const wbi_app *app, const char *name) {
    return wbi_part_get(app, &wbi_level_sort, name, "level");
}

bool wbi_level_exists(const void *app, const char *name) {
    return wbi_part_find(app, &wbi_level_sort, name) != NULL;
}

static bool has_snapshot(const wbi_spec *level) {
    const wb_level_desc *desc = level->kept;
    return desc->path || desc->data;
}

static void read_snapshot(void *user) {
    wbi_reading *reading = user;
    const wb_level_desc *desc = reading->level->kept;
    const wb_allocator *allocator = &reading->level->allocator;
    wb_status status = desc->path ? wb_snapshot_open_file(desc->path, allocator, &reading->snapshot)
                                  : wb_snapshot_open(desc->data, desc->size, allocator, &reading->snapshot);
    wbi_note_failure(&reading->failure, status, status);
    wbi_atomic_store32(&reading->done, 1);
}

void wbi_reading_start(wbi_reading *reading, const wbi_part *level) {
    if (!has_snapshot(level->spec)) return;
    reading->level = wbi_spec_borrow(level->spec);
    reading->process = wbi_process_id();
    reading->thread = wbi_thread_start(&level->spec->allocator, read_snapshot, reading);
}

static bool has_thread(const wbi_reading *reading) {
    return reading->thread && reading->process == wbi_process_id();
}

bool wbi_reading_is_busy(const wbi_reading *reading) {
    return has_thread(reading) && !wbi_atomic_load32(&reading->done);
}

void wbi_reading_wait(wbi_reading *reading) {
    if (has_thread(reading)) {
        wbi_thread_join(reading->thread, &reading->level->allocator);
    } else if (reading->thread) { // A forked child has no such thread, and reads the level again if it was not done.
        wbi_free(&reading->level->allocator, reading->thread);
    }
    reading->thread = NULL;
}

void wbi_reading_free(wbi_reading *reading) {
    if (!reading->level) return;
    wbi_reading_wait(reading);
    if (reading->done && reading->snapshot) wb_snapshot_close(reading->snapshot);
    wbi_spec_return(reading->level);
    memset(reading, 0, sizeof *reading);
}

wb_status wbi_level_load(const wbi_part *level, wbi_reading *reading, wb_world world, const wb_load_desc *how) {
    if (!has_snapshot(level->spec)) return WB_OK;
    wbi_reading_wait(reading);
    if (reading->level != level->spec || !reading->done) {
        wbi_reading_free(reading);
        reading->level = wbi_spec_borrow(level->spec);
        read_snapshot(reading);
    }
    WBI_TRY(wbi_error_raise(&reading->failure));
    if (how) return wb_load_snapshot(world, reading->snapshot, how, NULL);
    wb_snapshot_info info = {sizeof info};
    WBI_TRY(wb_snapshot_describe(reading->snapshot, &info));
    // The ids in a part of a world mean nothing in a new one.
    const wb_load_desc as_new = {sizeof as_new, WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER};
    return wb_load_snapshot(world, reading->snapshot, info.scope > WB_SNAPSHOT_IDS ? &as_new : NULL, NULL);
}

wb_status wbi_level_build(wbi_part *level, wb_world world, const wb_url *url) {
    const wb_level_desc *desc = level->spec->kept;
    if (!desc->build || level->removed_at) return WB_OK;
    wbi_error_clear();
    return desc->build(desc->user, level->app->handle, world, url);
}
