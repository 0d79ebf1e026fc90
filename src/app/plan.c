// Turning the descriptor of a system or a set into a plan: every check of them is here.
#include "app/system.h"

#include "app/worlds.h"
#include "base/descriptor.h"

#define MALFORMED(...) wbi_fail(WB_ERROR_DESCRIPTOR, __VA_ARGS__)

static wb_status keep_order(wbi_spec *spec, wb_system_desc *kept, const wb_system_desc *from) {
    kept->before = from->before;
    kept->before_count = from->before_count;
    kept->after = from->after;
    kept->after_count = from->after_count;
    kept->sets = from->sets;
    kept->set_count = from->set_count;
    WBI_TRY(wbi_spec_keep_names(spec, &kept->before, kept->before_count, "a system or set to run before"));
    WBI_TRY(wbi_spec_keep_names(spec, &kept->after, kept->after_count, "a system or set to run after"));
    return wbi_spec_keep_names(spec, &kept->sets, kept->set_count, "a set");
}

static wb_status keep_param(wbi_spec *spec, const wbi_registry *registry, wb_param_desc *param) {
    uint32_t categories = 0;
    switch (param->op) {
    case WB_PARAM_QUERY:
    case WB_PARAM_COLUMNS:
    case WB_PARAM_BATCH:
        if (!param->query) return MALFORMED("its `query` is null");
        if (param->op == WB_PARAM_COLUMNS) param->mode = WB_LOOP_PACKED;
        if ((param->mode & ~(uint32_t)WB_LOOP_ENTITIES) > WB_LOOP_ROWS)
            return MALFORMED("its mode %u is no WB_LOOP_*", param->mode);
        return wbi_spec_keep_query(spec, &param->query);
    case WB_PARAM_RES:
    case WB_PARAM_RES_MUT:
    case WB_PARAM_OBJECT:
        categories = WBI_CATEGORY(RESOURCE);
        break;
    case WB_PARAM_READER:
    case WB_PARAM_WRITER:
        categories = WBI_CATEGORY(EVENT);
        break;
    default:
        if (param->op < WB_PARAM_QUERY || param->op > WB_PARAM_USER) return MALFORMED("%u is no WB_PARAM_*", param->op);
    }
    param->query = NULL;
    return !categories || wbi_registry_get(registry, param->type, categories) ? WB_OK : WB_ERROR_TYPE;
}

static bool is_thread_safe(uint32_t op) {
    return op != WB_PARAM_QUERY && op != WB_PARAM_READER && op != WB_PARAM_WRITER && op != WB_PARAM_APP &&
           op != WB_PARAM_RES_MUT;
}

static wb_status note_param(wbi_system_plan *plan, const wb_param_desc *param) {
    if (plan->desc.flags & WB_SYSTEM_PARALLEL && !is_thread_safe(param->op)) {
        return MALFORMED("threads cannot share it: a parallel system may write its batch, read resources and record "
                         "commands");
    }
    plan->has_commands |= param->op == WB_PARAM_COMMANDS;
    if (param->op != WB_PARAM_COLUMNS && param->op != WB_PARAM_BATCH) return WB_OK;
    if (plan->batches) return MALFORMED("a system runs over the batches of one query: make this one a WB_PARAM_QUERY");
    plan->batches = param;
    for (uint32_t i = 0; param->op == WB_PARAM_COLUMNS && i < param->query->term_count; i++)
        plan->column_count += param->query->terms[i].op <= WB_TERM_WRITE;
    return WB_OK;
}

static wb_status keep_params(wbi_spec *spec, const wbi_registry *registry, wbi_system_plan *plan) {
    wb_system_desc *desc = &plan->desc;
    if (desc->param_count > WB_MAX_PARAMS || (desc->param_count && !desc->params))
        return MALFORMED("its %u parameters are null or more than WB_MAX_PARAMS", desc->param_count);
    wb_param_desc *params = wbi_spec_copy(spec, NULL, desc->param_count * sizeof *params);
    if (!params) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < desc->param_count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_param_desc, &params[i], desc->params, i));
        wb_status status = keep_param(spec, registry, &params[i]);
        if (status == WB_OK) status = note_param(plan, &params[i]);
        if (status != WB_OK) return wbi_fail(status, "parameter %u: %s", i + 1, wbi_error_message());
    }
    desc->params = params;
    if (desc->param_count + plan->column_count > WB_MAX_PARAMS)
        return MALFORMED("its parameters and columns are more than WB_MAX_PARAMS: use a WB_PARAM_BATCH");
    if (desc->flags & WB_SYSTEM_PARALLEL && !plan->batches)
        return MALFORMED("it is parallel but has no batches to share out: give it columns or a batch as a parameter");
    return WB_OK;
}

static wb_status keep_only_with(wbi_spec *spec, const wbi_registry *registry, wb_system_desc *desc) {
    uint32_t count = desc->only_with_count;
    if (count == 0) return WB_OK;
    if (count > WB_MAX_TERMS || !desc->only_with)
        return MALFORMED("its %u `only_with` types are null or more than WB_MAX_TERMS", count);
    for (uint32_t i = 0; i < count; i++) {
        if (!wbi_registry_get(registry, desc->only_with[i], WBI_STORED)) return WB_ERROR_TYPE;
    }
    desc->only_with = wbi_spec_copy(spec, desc->only_with, count * sizeof *desc->only_with);
    return desc->only_with ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status make_signature(wbi_spec *spec, wbi_system_plan *plan) {
    wb_type scalars[WB_MAX_PARAMS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->desc.param_count; i++) {
        uint32_t op = plan->desc.params[i].op;
        if (wbi_param_is_handle(op)) scalars[count] = WB_U64;
        if (op == WB_PARAM_COLUMNS) scalars[count] = WB_U32;
        count += 1 + (op == WB_PARAM_COLUMNS ? plan->column_count : 0);
    }
    bool returns_status = !(plan->desc.flags & WB_SYSTEM_NO_STATUS);
    plan->signature = wbi_signature_create(&spec->memory, &spec->allocator, scalars, count, returns_status);
    return plan->signature ? WB_OK : wbi_error_status();
}

wb_status wbi_plan_system(wbi_spec *spec, wb_world world, const wb_system_desc *desc,
                          const wb_system_desc *ordered_as) {
    if (!desc->function == !desc->callback) return MALFORMED("give either its `function` or its `callback`");
    if (desc->flags >= 2 * WB_SYSTEM_NO_STATUS) return MALFORMED("the flags %u are not WB_SYSTEM_*", desc->flags);
    wbi_system_plan *plan = spec->kept;
    plan->desc = *desc;
    plan->desc.name = spec->name;
    WBI_TRY(wbi_spec_keep_text(spec, &plan->desc.schedule));
    WBI_TRY(keep_order(spec, &plan->desc, ordered_as));
    WBI_TRY(keep_params(spec, wbi_worlds_registry(world), plan));
    WBI_TRY(keep_only_with(spec, wbi_worlds_registry(world), &plan->desc));
    return desc->function ? make_signature(spec, plan) : WB_OK;
}

wb_status wbi_plan_set(wbi_spec *spec, const wb_system_set_desc *desc) {
    const wb_system_desc order = {.before = desc->before,
                                  .before_count = desc->before_count,
                                  .after = desc->after,
                                  .after_count = desc->after_count};
    wbi_system_plan *plan = spec->kept;
    plan->desc = (wb_system_desc){.name = spec->name, .condition = desc->condition, .user = desc->user};
    return keep_order(spec, &plan->desc, &order);
}
