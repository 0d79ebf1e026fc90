// Clocks, owners and stored type names, for Timers and Tween.
#include "plugins/timing.h"

#include <math.h>
#include <stdio.h>

wb_status wbi_clocks_register(wb_world world, wb_type *on_fixed_clock) {
    static const wb_enumerator_desc clocks[] = {
        {sizeof(wb_enumerator_desc), "frame", WBI_CLOCK_FRAME, "Moves once in each frame, by the frame's delta."},
        {sizeof(wb_enumerator_desc), "fixed", WBI_CLOCK_FIXED, "Moves once in each fixed step."},
    };
    static const wb_type_desc types[] = {
        {WBI_TYPE(Clock, ENUM, 0), .enumerators = clocks, .enumerator_count = WB_COUNT(clocks),
         .doc = "What moves a timer or a tween on."},
        {WBI_TYPE(OnFixedClock, TAG, 0)},
    };
    wb_type ids[WB_COUNT(types)];
    WBI_TRY(wb_register_all(world, types, WB_COUNT(types), ids));
    *on_fixed_clock = ids[1];
    return WB_OK;
}

wb_status wbi_clocks_attach(const wbi_service *service, const char *plugin, const wb_system_fn *ticks,
                            const wb_type *needs) {
    static const char *const systems[WBI_CLOCK_COUNT] = {"update", "fixed_update"};
    static const char *const schedules[WBI_CLOCK_COUNT] = {WB_FIRST, WB_FIXED_PRE_UPDATE};
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, service->resource);
    for (size_t clock = 0; clock < WBI_CLOCK_COUNT; clock++) {
        char name[WB_MAX_NAME + 1];
        (void)snprintf(name, sizeof name, "%s.%s", plugin, systems[clock]);
        const wb_system_desc system = {sizeof system,
                                       name,
                                       schedules[clock],
                                       .callback = ticks[clock],
                                       .params = &object,
                                       .param_count = 1,
                                       .only_with = &needs[clock],
                                       .only_with_count = 1};
        WBI_TRY(wb_system_add(service->app, &system));
    }
    return WB_OK;
}

double wbi_clock_delta(wb_world world) {
    const wb_time *time = wb_resource_get(world, WB_TIME);
    if (!time || wb_type_describe(world, WB_TIME)->size != sizeof *time) return 0;
    return isfinite(time->delta) && time->delta > 0 ? time->delta : 0;
}

void wbi_queries_drop(wb_query *queries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (queries[i]) wb_query_destroy(queries[i]); // It may have gone with its world.
        queries[i] = 0;
    }
}

wb_status wbi_owner_find(wb_world world, wb_entity entity, wbi_owner *owner) {
    wb_entity_info info = {.struct_size = sizeof info};
    WBI_TRY(wb_entity_describe(world, entity, &info));
    *owner = (wbi_owner){entity, info.cluster, wb_has(world, entity, WB_ABSTRACT)};
    return owner->is_abstract ? WB_OK : wb_last_status();
}

wb_status wbi_abandon(wb_world world, const wb_entity *entities, uint32_t count) {
    if (count) wbi_error_format(WB_PARTIAL_CASCADE, "it ended as soon as it began: %s", wbi_error_message());
    wbi_error cause = {WB_OK};
    wbi_error_keep(&cause);
    for (uint32_t i = 0; i < count; i++) wb_destroy(world, entities[i]);
    return wbi_error_raise(&cause);
}

wb_status wbi_adopt(wb_world world, const wb_entity *children, uint32_t count, const wb_entity *parents,
                    wb_status spawned) {
    wb_status status = wb_link_many(world, children, count, WB_CHILD_OF, parents, count);
    if (status < WB_OK) return wbi_abandon(world, children, count);
    return status == WB_OK ? spawned : status;
}

bool wbi_is_queueing(wb_world world) {
    wb_world_info info = {.struct_size = sizeof info};
    return wb_world_describe(world, &info) == WB_OK && info.in_callback;
}

bool wbi_is_unborn(wb_world world, wb_entity entity, wb_type component) {
    return wb_entity_status(world, entity) == WB_ENTITY_LOADED && !wb_has(world, entity, component);
}

wb_status wbi_event_name_store(wb_world world, wb_type event, wb_string *name) {
    if (!event) return WB_OK;
    const wb_type_desc *desc = wb_type_describe(world, event);
    if (!desc) return wb_last_status();
    if (desc->category != WB_CATEGORY_EVENT)
        return wbi_fail(WB_ERROR_TYPE, "`event` is %s, which is no event type: declare it as one", desc->name);
    return wb_string_assign(world, name, desc->name, WB_TERMINATED);
}

static wb_type type_formerly_named(wb_world world, const char *name) {
    for (wb_type type = WB_FIRST_USER_TYPE;; type++) {
        const wb_type_desc *desc = wb_type_describe(world, type);
        if (!desc) return 0;
        for (uint32_t i = 0; i < desc->former_name_count; i++) {
            if (strcmp(desc->former_names[i], name) == 0) return type;
        }
    }
}

wb_type wbi_type_by_stored_name(wb_world world, wb_string name, uint32_t category) {
    const char *text = name ? wb_string_text(world, name, NULL) : NULL;
    if (!text) return 0;
    wb_type type = wb_type_find(world, text);
    if (!type || strcmp(wb_type_describe(world, type)->name, text) != 0) type = type_formerly_named(world, text);
    return type && wb_type_describe(world, type)->category == category ? type : 0;
}

void wbi_series_note(wbi_error *first, wb_status status) {
    if (status == WB_OK || first->status != WB_OK) return;
    wbi_error_keep(first);
    first->status = WB_PARTIAL_CALLBACK;
}
