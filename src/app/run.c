// Running one system: its conditions, its arguments, the call, and its commands.
#include "app/app.h"
#include "app/system.h"

// What one run's calls share. Parallel calls only read it.
typedef struct run {
    const wbi_system_plan *plan;
    void *args[WB_MAX_PARAMS];
    wbi_part *objects[WB_MAX_PARAMS]; // The insertions that must outlast the run.
    uint32_t object_count;
} run;

static wb_status call_function(const wbi_system_plan *plan, void **args) {
    void *values[WB_MAX_PARAMS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->desc.param_count; i++) {
        uint32_t op = plan->desc.params[i].op;
        if (op == WB_PARAM_COLUMNS) {
            const wb_batch *batch = args[i];
            values[count++] = (void *)&batch->count;
            for (uint32_t column = 0; column < plan->column_count; column++)
                values[count++] = (void *)&batch->columns[column];
        } else {
            values[count++] = wbi_param_is_handle(op) ? args[i] : (void *)&args[i];
        }
    }
    return wbi_call(plan->signature, plan->desc.function, values);
}

static wb_status call(const wbi_system_plan *plan, void **args) {
    wbi_error_clear();
    return plan->desc.callback ? plan->desc.callback(plan->desc.user, args) : call_function(plan, args);
}

static wb_status call_on_batch(void *user, const wb_batch *batch, wb_commands commands) {
    const run *shared = user;
    const wbi_system_plan *plan = shared->plan;
    void *args[WB_MAX_PARAMS];
    for (uint32_t i = 0; i < plan->desc.param_count; i++) {
        const wb_param_desc *param = &plan->desc.params[i];
        args[i] = shared->args[i];
        if (param == plan->batches) args[i] = (void *)batch;
        if (param->op == WB_PARAM_COMMANDS) args[i] = &commands;
    }
    return call(plan, args);
}

static wb_status fetch_resource(wbi_app *app, const wb_param_desc *param, run *r, void **arg) {
    wbi_app_resource *resource = wbi_app_resource_find(app, param->type);
    if (!resource) return wbi_error_status();
    if (param->op != WB_PARAM_OBJECT) {
        *arg = wbi_app_resource_value(app, resource, param->op == WB_PARAM_RES_MUT);
        return *arg ? WB_OK : wbi_error_status();
    }
    *arg = wbi_app_resource_object(resource);
    if (!*arg) {
        return wbi_fail(WB_ERROR_MISSING, "the resource %s has no object: insert one, or add its plugin",
                        resource->desc->name);
    }
    resource->insertion->running++;
    r->objects[r->object_count++] = resource->insertion;
    return WB_OK;
}

static wb_status fetch_args(wbi_system *system, run *r) {
    wbi_app *app = system->part.app;
    const wb_system_desc *desc = &system->plan->desc;
    for (uint32_t i = 0; i < desc->param_count; i++) {
        switch (desc->params[i].op) {
        case WB_PARAM_RES:
        case WB_PARAM_RES_MUT:
        case WB_PARAM_OBJECT:
            WBI_TRY(fetch_resource(app, &desc->params[i], r, &r->args[i]));
            break;
        case WB_PARAM_WRITER:
        case WB_PARAM_WORLD:
            r->args[i] = &system->current.world;
            break;
        case WB_PARAM_COMMANDS:
            r->args[i] = &system->current.commands;
            break;
        case WB_PARAM_APP:
            r->args[i] = &app->handle;
            break;
        case WB_PARAM_USER:
            r->args[i] = desc->user;
            break;
        default:
            r->args[i] = &system->current.handles[i];
        }
    }
    return WB_OK;
}

static wb_status call_all(const wbi_system *system, run *r) {
    const wbi_system_plan *plan = system->plan;
    if (!plan->batches) return call(plan, r->args);
    const wb_run_desc desc = {sizeof desc,
                              call_on_batch,
                              r,
                              plan->batches->mode,
                              plan->desc.flags & WB_SYSTEM_PARALLEL ? WB_RUN_PARALLEL : 0,
                              system->current.commands};
    return wb_query_run(system->current.handles[plan->batches - plan->desc.params], &desc);
}

static wb_status perform(wbi_system *system) {
    if (WBI_UNLIKELY(system->current.world != system->part.app->world)) WBI_TRY(wbi_system_bind(system));
    run r; // Its arrays are large, and each item is written before it is read.
    r.plan = system->plan;
    r.object_count = 0;
    wb_status status = fetch_args(system, &r);
    if (status == WB_OK) status = call_all(system, &r);
    while (r.object_count) r.objects[--r.object_count]->running--;
    wb_commands commands = system->current.commands;
    if (!commands) return status;
    if (status == WB_OK) status = wb_commands_apply(commands);
    if (status == WB_OK) return WB_OK;
    wbi_error cause;
    cause.status = WB_OK;
    wbi_note_failure(&cause, status, status);
    wb_commands_clear(commands);
    return wbi_error_raise(&cause);
}

static wb_status ask(wbi_system *asked, uint32_t *allowed) {
    if (!asked || asked->part.removed_at || !asked->plan->desc.condition || !*allowed) return WB_OK;
    const wb_system_desc *desc = &asked->plan->desc;
    asked->part.running++;
    wbi_error_clear();
    wb_status status = desc->condition(desc->user, asked->part.app->handle, allowed);
    asked->part.running--;
    return status == WB_OK ? WB_OK : wbi_blame(status, "the condition of '%s'", desc->name);
}

wb_status wbi_system_run(wbi_system *system, bool *ran) {
    const wb_system_desc *desc = &system->plan->desc;
    uint32_t allowed = 1;
    wb_status status = WB_OK;
    system->part.running++;
    for (uint32_t i = 0; status == WB_OK && i < desc->set_count; i++) status = ask(system->sets[i], &allowed);
    if (status == WB_OK && desc->condition) status = ask(system, &allowed);
    *ran = status == WB_OK && allowed && !system->part.removed_at;
    if (*ran) status = perform(system);
    system->part.running--;
    if (WBI_LIKELY(status == WB_OK)) return WB_OK;
    system->failures++;
    return wbi_blame(status, "system '%s' in %s failed", desc->name, desc->schedule);
}
