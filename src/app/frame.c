// A frame. Any system may restore or load the world, so time is read from the world anew at each turn.
#include "app/frame.h"

#include "app/app.h"
#include "app/hook.h"
#include "app/order.h"
#include "app/plugin.h"

#include <math.h>

// Deltas that add up to a whole step on paper may fall this share of one short of it in floating point.
#define ROUNDING_SLACK 1e-6

typedef struct frame {
    wbi_app *app;
    double delta;
    bool is_step;      // It has exactly one fixed step, and `delta` is not used.
    uint32_t required; // WB_SYSTEM_* flags that a system needs in order to run.
    wbi_error failure;
} frame;

static wb_time *time_of(wb_world world) {
    if (WBI_LIKELY(wb_type_describe(world, WB_TIME)->size == sizeof(wb_time))) return wb_resource_mut(world, WB_TIME);
    wbi_error_format(WB_ERROR_TYPE, "Time was redefined: an app needs it as it was");
    return NULL;
}

static void reset_settings(const wbi_app *app, wb_time *time) {
    time->fixed_delta = app->fixed_delta;
    time->max_steps = app->max_steps;
    time->scale = 1;
}

wb_status wbi_time_register(wbi_app *app) {
    static const wb_field_desc fields[] = {WB_FIELD(wb_time, delta, WB_F64),       WB_FIELD(wb_time, elapsed, WB_F64),
                                           WB_FIELD(wb_time, fixed_delta, WB_F64), WB_FIELD(wb_time, scale, WB_F64),
                                           WB_FIELD(wb_time, accumulator, WB_F64), WB_FIELD(wb_time, alpha, WB_F64),
                                           WB_FIELD(wb_time, frame, WB_U64),       WB_FIELD(wb_time, step, WB_U64),
                                           WB_FIELD(wb_time, max_steps, WB_U64)};
    static const wb_type_desc type = {WB_NAMED(Time, WB_CATEGORY_RESOURCE), .size = sizeof(wb_time), .fields = fields,
                                      .field_count = WB_COUNT(fields), .flags = WB_TYPE_WORLD_SCOPE};
    WBI_TRY(wb_register_all(app->world, &type, 1, NULL));
    wb_time *time = time_of(app->world);
    if (!time) return wbi_error_status();
    reset_settings(app, time);
    return WB_OK;
}

wb_status wbi_time_hand_over(const wbi_app *app, wb_world next) {
    const wb_time *from = time_of(app->world);
    wb_time *to = from ? time_of(next) : NULL;
    if (!to) return wbi_error_status();
    if (to->frame == 0)
        *to = (wb_time){.fixed_delta = from->fixed_delta, .scale = from->scale, .max_steps = from->max_steps};
    return WB_OK;
}

static void note(frame *f, wb_status status) {
    if (WBI_UNLIKELY(status != WB_OK)) wbi_note_failure(&f->failure, status, WB_PARTIAL_CALLBACK);
}

static wb_time *current_time(frame *f) {
    wb_time *time = time_of(f->app->world);
    if (!time) note(f, wbi_error_status());
    return time;
}

static void run_stage(frame *f, wbi_stage stage, uint32_t required) {
    wbi_schedules *all = &f->app->schedules;
    wbi_schedule *schedule = &all->stages[stage];
    if (schedule->systems.count || schedule->has_followers || schedule->revision != all->revision)
        wbi_schedule_run(f->app, schedule, f->required | required, &f->failure);
}

static void for_each_feed(frame *f, wb_status (*action)(wbi_feed *feed)) {
    for (wbi_node *node = f->app->resources.feeds.first; node; node = node->next)
        note(f, action(WBI_CONTAINER(node, wbi_feed, node)));
}

static wb_status check_time(const wb_time *time) {
    if (!(time->fixed_delta > 0) || !isfinite(time->fixed_delta))
        return wbi_fail(WB_ERROR_RANGE, "Time.fixed_delta is %g: set it to a number above 0", time->fixed_delta);
    if (!(time->scale >= 0) || !isfinite(time->scale))
        return wbi_fail(WB_ERROR_RANGE, "Time.scale is %g: set it to a number from 0 up", time->scale);
    if (!(time->accumulator >= 0) || !isfinite(time->accumulator))
        return wbi_fail(WB_ERROR_RANGE, "Time.accumulator is %g: set it to a number from 0 up", time->accumulator);
    return WB_OK;
}

// False if time cannot move.
static bool advance_time(frame *f) {
    wb_time *time = current_time(f);
    if (!time) return false;
    if (time->fixed_delta == 0) reset_settings(f->app, time);
    double delta = f->is_step ? time->fixed_delta : f->delta * time->scale;
    wb_status status = check_time(time);
    if (status == WB_OK && !isfinite(time->accumulator + time->elapsed + delta))
        status = wbi_fail(WB_ERROR_RANGE, "a frame of %g seconds at a scale of %g is too long", f->delta, time->scale);
    note(f, status);
    if (status != WB_OK) return false;
    f->delta = time->delta = delta;
    time->elapsed += delta;
    time->frame++;
    if (!f->is_step) time->accumulator += delta;
    return true;
}

static bool step_is_due(const wb_time *time) {
    return time->fixed_delta > 0 && time->accumulator >= time->fixed_delta * (1 - ROUNDING_SLACK);
}

static void run_step(frame *f, wb_time *time) {
    if (!f->is_step) time->accumulator = fmax(time->accumulator - time->fixed_delta, 0);
    time->delta = time->fixed_delta;
    time->step++;
    f->app->in_fixed_step = true;
    for_each_feed(f, wbi_feed_begin_step);
    run_stage(f, WBI_FIXED_PRE_UPDATE, 0);
    run_stage(f, WBI_FIXED_UPDATE, 0);
    run_stage(f, WBI_FIXED_POST_UPDATE, 0);
    for_each_feed(f, wbi_feed_end_step);
    f->app->in_fixed_step = false;
}

static void run_steps(frame *f) {
    wb_time *time = current_time(f);
    uint64_t taken = 0;
    for (; time && (f->is_step ? taken == 0 : taken < time->max_steps && step_is_due(time)); taken++) {
        run_step(f, time);
        time = current_time(f);
    }
    if (!time) return;
    if (taken) time->delta = f->delta;
    if (step_is_due(time)) time->accumulator = fmod(time->accumulator, time->fixed_delta);
    if (step_is_due(time)) time->accumulator = 0; // The rest was a whole step but for rounding.
    time->alpha = time->fixed_delta > 0 ? time->accumulator / time->fixed_delta : 0;
}

static void run_stages(frame *f, bool steps, uint32_t required) {
    run_stage(f, WBI_FIRST, required);
    if (steps) run_steps(f);
    run_stage(f, WBI_PRE_UPDATE, required);
    run_stage(f, WBI_UPDATE, required);
    run_stage(f, WBI_POST_UPDATE, required);
    run_stage(f, WBI_LAST, 0);
}

// Systems see `delta`, and then the world's own is put back, unless one of them has restored another.
static void run_standing(frame *f, double delta, uint32_t required) {
    wb_time *time = current_time(f);
    if (!time) return;
    double own = time->delta;
    time->delta = delta;
    run_stages(f, false, required);
    time = current_time(f);
    if (time && time->delta == delta) time->delta = own;
}

static uint32_t required_in(uint32_t context) {
    return context == WB_CONTEXT_EDITOR || context == WB_CONTEXT_EDITOR_PREVIEW ? WB_SYSTEM_IN_EDITOR : 0;
}

static void run_frame(frame *f) {
    wbi_app *app = f->app;
    bool paused = app->paused && !f->is_step;
    f->required = required_in(app->context);
    if (app->travel.requested || app->travel.active) wbi_travel_advance(app, &f->failure);
    app->in_frame = true;
    for_each_feed(f, wbi_feed_begin_frame);
    run_stage(f, WBI_STARTUP, 0);
    if (f->required) for_each_feed(f, wbi_feed_skip_steps);
    if (!paused && f->required) {
        run_standing(f, f->is_step ? app->fixed_delta : f->delta, 0);
    } else if (!paused && advance_time(f)) {
        run_stages(f, true, 0);
    } else {
        run_standing(f, 0, WB_SYSTEM_WHILE_PAUSED);
    }
    for_each_feed(f, wbi_feed_catch_up);
    app->in_frame = false;
}

static wb_status take_turn(wbi_app *app, double delta, bool is_step) {
    if (app->context == WB_CONTEXT_INACTIVE) return WB_OK;
    frame f;
    f.app = app;
    f.delta = delta;
    f.is_step = is_step;
    f.failure.status = WB_OK;
    wbi_app_enter(app);
    app->started = true;
    if (app->has_newcomers) {
        app->has_newcomers = false;
        wbi_plugins_finish(app, &f.failure);
        note(&f, wbi_hooks_call(app, (wb_app_notice){.on = WB_APP_INIT}));
    }
    wb_status status = wbi_order_check_names(app);
    if (status == WB_OK) run_frame(&f);
    if (f.failure.status != WB_OK) status = wbi_error_raise(&f.failure);
    return wbi_app_leave(app, status);
}

wb_status wbi_frame_check_delta(double delta) {
    if (delta >= 0 && isfinite(delta)) return WB_OK;
    return wbi_fail(WB_ERROR_ARGUMENT, "a frame cannot last %g seconds: give a delta from 0 up", delta);
}

wb_status wbi_frame_update(wbi_app *app, double delta) {
    WBI_TRY(wbi_frame_check_delta(delta));
    WBI_TRY(wbi_app_check_idle(app, "update"));
    return take_turn(app, delta, false);
}

wb_status wbi_frame_step(wbi_app *app, uint32_t count) {
    WBI_TRY(wbi_app_check_idle(app, "step"));
    for (uint32_t i = 0; i < count; i++) {
        wb_status status = take_turn(app, 0, true);
        if (status < WB_OK && i) return wbi_fail(WB_PARTIAL_CALLBACK, "after %u steps: %s", i, wbi_error_message());
        if (status != WB_OK) return status;
    }
    return WB_OK;
}

wb_status wbi_frame_run_schedule(wbi_app *app, const char *name) {
    wbi_schedule *schedule = wbi_schedule_get(app, name);
    if (!schedule) return WB_ERROR_MISSING;
    if (schedule->running) return wbi_fail(WB_ERROR_BUSY, "the schedule '%s' cannot run inside itself", name);
    WBI_TRY(wbi_order_check_names(app));
    wbi_error failure;
    failure.status = WB_OK;
    wbi_schedule_run(app, schedule, required_in(app->context), &failure);
    return wbi_error_raise(&failure);
}
