// Adding, replacing and removing systems and sets, and a system's things in each world.
#include "app/system.h"

#include "app/app.h"
#include "app/order.h"
#include "reflect/build.h"

static void unbind(const wbi_system *system, wbi_binding *binding) {
    // What lay in a world that is gone has gone with it.
    for (uint32_t i = 0; i < system->plan->desc.param_count; i++) {
        if (wbi_handle_peek(binding->handles[i], WBI_HANDLE_QUERY)) wb_query_destroy(binding->handles[i]);
        if (wbi_handle_peek(binding->handles[i], WBI_HANDLE_READER)) wb_reader_destroy(binding->handles[i]);
        binding->handles[i] = 0;
    }
    if (wbi_handle_peek(binding->commands, WBI_HANDLE_COMMANDS)) wb_commands_destroy(binding->commands);
    binding->commands = 0;
    binding->world = 0;
}

static wb_status bind_next(wbi_system *system, wb_world world) {
    wbi_binding *binding = &system->next;
    unbind(system, binding);
    for (uint32_t i = 0; i < system->plan->desc.param_count; i++) {
        const wb_param_desc *param = &system->plan->desc.params[i];
        if (param->query) WBI_TRY(wb_query_create(world, param->query, &binding->handles[i]));
        if (param->op == WB_PARAM_READER) WBI_TRY(wb_reader_create(world, param->type, &binding->handles[i]));
    }
    if (system->plan->has_commands) WBI_TRY(wb_commands_create(world, &binding->commands));
    binding->world = world;
    return WB_OK;
}

wb_status wbi_system_bind(wbi_system *system) {
    wb_world world = system->part.app->world;
    if (system->current.world == world) return WB_OK;
    if (system->next.world != world) WBI_TRY(bind_next(system, world));
    wbi_binding old = system->current;
    system->current = system->next;
    system->next = old;
    unbind(system, &system->next);
    return WB_OK;
}

static wb_status prepare_system(wbi_part *part, wb_world next) {
    wb_status status = bind_next((wbi_system *)part, next);
    return status == WB_OK ? WB_OK : wbi_blame(status, "system '%s'", part->spec->name);
}

static wb_status move_system(wbi_part *part) {
    wb_status status = wbi_system_bind((wbi_system *)part);
    return status == WB_OK ? WB_OK : wbi_blame(status, "system '%s'", part->spec->name);
}

static void close_system(wbi_part *part) {
    wbi_system *system = (wbi_system *)part;
    unbind(system, &system->current);
    unbind(system, &system->next);
}

static void show_system(wbi_part *part, bool shown) {
    part->app->schedules.revision++;
    part->app->schedules.unchecked |= shown;
}

static wb_status share_system(const wbi_part *part, wbi_app *play);

const wbi_part_sort wbi_system_sort = {share_system, show_system, prepare_system, move_system, close_system};
const wbi_part_sort wbi_set_sort = {.share = share_system, .show = show_system};

static wbi_system *create_system(wbi_app *app, const wbi_part_sort *sort, wbi_spec *spec) {
    const wbi_system_plan *plan = spec->kept;
    size_t handles = plan->desc.param_count;
    size_t size = sizeof(wbi_system) + 2 * handles * sizeof(uint64_t) + plan->desc.set_count * sizeof(wbi_system *);
    wbi_system *system = wbi_part_create(app, sort, size, spec);
    if (!system) return NULL;
    system->plan = plan;
    system->current.handles = (uint64_t *)(system + 1);
    system->next.handles = system->current.handles + handles;
    system->sets = (wbi_system **)(system->next.handles + handles);
    return system;
}

static wb_status install(wbi_app *app, const wbi_part_sort *sort, wbi_spec *spec, wbi_part *replaced) {
    wbi_system *system = create_system(app, sort, spec);
    if (!system) return WB_ERROR_MEMORY;
    wb_status status = sort == &wbi_system_sort ? wbi_system_bind(system) : WB_OK;
    if (status == WB_OK) status = wbi_order_try(app, system, replaced);
    if (status == WB_OK) wbi_part_add(&system->part, replaced);
    if (status != WB_OK) wbi_part_discard(&system->part);
    return status;
}

static wb_status share_system(const wbi_part *part, wbi_app *play) {
    WBI_TRY(install(play, part->sort, part->spec, wbi_part_find(play, part->sort, part->spec->name)));
    ((wbi_system *)wbi_part_find(play, part->sort, part->spec->name))->checked = ((const wbi_system *)part)->checked;
    return WB_OK;
}

static wb_status check_name_is_free(const wbi_app *app, const char *name) {
    if (!wbi_part_find(app, &wbi_system_sort, name) && !wbi_part_find(app, &wbi_set_sort, name)) return WB_OK;
    return wbi_fail(WB_ERROR_EXISTS, "the app has a system or set named '%s': replace it, or choose another name",
                    name);
}

wbi_system *wbi_system_get(const wbi_app *app, const char *name) {
    return (wbi_system *)wbi_part_get(app, &wbi_system_sort, name, "system");
}

wb_status wbi_system_add(wbi_app *app, const wb_system_desc *desc, bool replace) {
    WBI_TRY(wbi_name_check(desc->name, "a system"));
    wbi_system *old = replace ? wbi_system_get(app, desc->name) : NULL;
    if (replace && !old) return WB_ERROR_MISSING;
    if (!replace) WBI_TRY(check_name_is_free(app, desc->name));
    wb_system_desc placed = *desc;
    if (!placed.schedule) placed.schedule = old ? old->plan->desc.schedule : WB_UPDATE;
    bool keeps_order = old && !desc->before_count && !desc->after_count && !desc->set_count;
    bool was_checked = keeps_order && old->checked;

    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, desc->name, desc->user, desc->guest, sizeof(wbi_system_plan), &spec));
    wb_status status = wbi_schedule_get(app, placed.schedule) ? WB_OK : WB_ERROR_MISSING;
    if (status == WB_OK) status = wbi_plan_system(spec, app->world, &placed, keeps_order ? &old->plan->desc : desc);
    if (status == WB_OK) status = install(app, &wbi_system_sort, spec, old ? &old->part : NULL);
    if (status == WB_OK) spec->release = desc->release;
    if (status == WB_OK && was_checked) wbi_system_get(app, desc->name)->checked = true;
    wbi_spec_drop(spec);
    return status == WB_OK ? WB_OK : wbi_blame(status, "system '%s'", desc->name);
}

wb_status wbi_set_add(wbi_app *app, const wb_system_set_desc *desc) {
    WBI_TRY(wbi_name_check(desc->name, "a set"));
    WBI_TRY(check_name_is_free(app, desc->name));
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, desc->name, desc->user, desc->guest, sizeof(wbi_system_plan), &spec));
    wb_status status = wbi_plan_set(spec, desc);
    if (status == WB_OK) status = install(app, &wbi_set_sort, spec, NULL);
    if (status == WB_OK) spec->release = desc->release;
    wbi_spec_drop(spec);
    return status == WB_OK ? WB_OK : wbi_blame(status, "set '%s'", desc->name);
}

static wbi_part *find_system_or_set(const wbi_app *app, const char *name) {
    wbi_part *system = wbi_part_find(app, &wbi_system_sort, name);
    return system ? system : wbi_part_find(app, &wbi_set_sort, name);
}

// A veto stands where a plugin's system was removed, because a play-in-editor app builds that plugin anew.
static wb_status share_veto(const wbi_part *part, wbi_app *play) {
    return find_system_or_set(play, part->spec->name) ? wbi_system_remove(play, part->spec->name) : WB_OK;
}

static const wbi_part_sort veto_sort = {.share = share_veto};

wb_status wbi_system_remove(wbi_app *app, const char *name) {
    wbi_part *part = find_system_or_set(app, name);
    if (!part) {
        wbi_system_get(app, name);
        return WB_ERROR_MISSING;
    }
    if (!part->plugin) {
        wbi_part_remove(part);
        return WB_OK;
    }
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, name, NULL, 0, 0, &spec));
    wbi_part *veto = wbi_part_create(app, &veto_sort, sizeof *veto, spec);
    wbi_spec_drop(spec);
    if (!veto) return WB_ERROR_MEMORY;
    wbi_part_add(veto, part);
    return WB_OK;
}
