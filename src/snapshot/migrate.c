// Migrating values: by name, and then through the hooks of the caller.
#include "snapshot/migrate.h"

#include "base/descriptor.h"
#include "reflect/value.h"
#include "snapshot/stillness.h"

#include <stdio.h>

static wb_status read_hook(wbi_migrator *migrator, const wb_migration_desc *hooks, uint32_t index) {
    wb_migration_desc *hook = &migrator->hooks[index];
    WBI_TRY(wbi_descriptor_read_at(wb_migration_desc, hook, hooks, index));
    const wbi_type *type =
        wbi_registry_get(&migrator->world->registry, hook->type, WBI_VALUED | WBI_CATEGORY(RESOURCE));
    if (!type) return wbi_fail(WB_ERROR_TYPE, "a migration hook has the wrong type: %s", wbi_error_message());
    if (!hook->callback)
        return wbi_fail(WB_ERROR_ARGUMENT, "the migration hook of %s has no callback", type->desc.name);
    for (uint32_t i = 0; i < index; i++) {
        if (migrator->hooks[i].type == hook->type)
            return wbi_fail(WB_ERROR_ARGUMENT, "%s has two migration hooks: keep one", type->desc.name);
    }
    return WB_OK;
}

wb_status wbi_migrator_init(wbi_migrator *migrator, wbi_world *world, wbi_report *report,
                            const wb_migration_desc *hooks, uint32_t hook_count) {
    *migrator = (wbi_migrator){
        .world = world, .planner = {&world->allocator, report}, .replayer = {&world->allocator, &migrator->unreported}};
    if (hook_count == 0) return WB_OK;
    if (!hooks) return wbi_fail(WB_ERROR_ARGUMENT, "the array of %u migrations is null", hook_count);
    migrator->hooks =
        wbi_arena_alloc(&migrator->planner.memory, &world->allocator, (uint64_t)hook_count * sizeof *hooks);
    if (!migrator->hooks) return WB_ERROR_MEMORY;
    migrator->hook_count = hook_count;
    for (uint32_t i = 0; i < hook_count; i++) WBI_TRY(read_hook(migrator, hooks, i));
    return WB_OK;
}

void wbi_migrator_free(wbi_migrator *migrator) {
    if (migrator->stored_world) wbi_world_destroy(migrator->stored_world);
    wbi_planner_free(&migrator->planner);
    wbi_planner_free(&migrator->replayer);
}

static wb_status copy_type(wbi_world *world, const wbi_type *type) {
    if (wbi_registry_find(&world->registry, type->desc.name)) return WB_OK;
    for (uint32_t f = 0; f < type->field_count; f++) WBI_TRY(copy_type(world, type->fields[f].type));
    return wbi_world_register(world, &type->desc, 1, NULL, true);
}

static wb_status prepare_replay(wbi_migrator *migrator, const wbi_packing *from, wbi_route *route) {
    const wb_allocator *allocator = &migrator->world->allocator;
    if (!migrator->stored_world) {
        wb_world_config config = {.struct_size = sizeof config, .allocator = allocator};
        WBI_TRY(wbi_world_create(&config, &migrator->stored_world));
        WBI_TRY(wbi_world_initialize(migrator->stored_world, 0));
    }
    WBI_TRY(copy_type(migrator->stored_world, from->type));
    const wbi_type *copy = wbi_registry_find(&migrator->stored_world->registry, from->type->desc.name);
    route->replay = wbi_plan_for(&migrator->replayer, from, copy);
    route->stored_value = wbi_arena_alloc(&migrator->replayer.memory, allocator, copy->size);
    return route->replay && route->stored_value ? WB_OK : WB_ERROR_MEMORY;
}

wb_status wbi_route_find(wbi_migrator *migrator, const wbi_packing *from, const wbi_type *to, wbi_route *route) {
    WBI_TRY(wbi_category_check(from->type, to));
    *route = (wbi_route){.plan = wbi_plan_for(&migrator->planner, from, to)};
    if (!route->plan) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; route->plan->differs && i < migrator->hook_count; i++) {
        if (migrator->hooks[i].type == to->id) route->hook = &migrator->hooks[i];
    }
    return route->hook ? prepare_replay(migrator, from, route) : WB_OK;
}

static wb_status call_hook(wbi_migrator *migrator, const wbi_route *route, const wb_migration *migration) {
    wbi_stillness_begin(migrator->world);
    wbi_stillness_begin(migrator->stored_world);
    wbi_error_clear();
    wb_status status = route->hook->callback(route->hook->user, migration);
    wbi_stillness_end(migrator->stored_world);
    wbi_stillness_end(migrator->world);
    if (status == WB_OK) return WB_OK;
    return wbi_fail(WB_ERROR_CALLBACK, "the migration hook of %s failed for entity %" PRIu64 ": %s",
                    route->plan->to->desc.name, migration->entity, wbi_error_cause(status));
}

static wb_status run_hook(wbi_migrator *migrator, const wbi_route *route, const uint8_t *packed, void *value,
                          wb_entity entity, const char *problem) {
    const wbi_type *stored = route->replay->to;
    char named[WB_MAX_NAME + WBI_PROBLEM_SIZE];
    if (*problem) (void)snprintf(named, sizeof named, "%s%s", route->plan->to->desc.name, problem);
    wbi_conversion replay = {&migrator->stored_world->heap, packed};
    wbi_values_copy(replay.heap, stored, route->stored_value, NULL, 0, 1);
    wb_status status = wbi_value_convert(&replay, route->replay, route->stored_value);
    wb_migration migration = {.struct_size = sizeof migration,
                              .type = route->plan->to->id,
                              .world = migrator->world->handle,
                              .entity = entity,
                              .value = value,
                              .problem = *problem ? named : NULL,
                              .stored_world = migrator->stored_world->handle,
                              .stored_value = route->stored_value,
                              .stored_type = stored->id,
                              .stored_version = stored->desc.version};
    if (status == WB_OK) status = call_hook(migrator, route, &migration);
    wbi_values_release(replay.heap, stored, route->stored_value, 1);
    return status;
}

wb_status wbi_migrate(wbi_migrator *migrator, const wbi_route *route, const uint8_t **packed, void *value,
                      wb_entity entity) {
    const uint8_t *start = *packed;
    wbi_conversion conversion;
    conversion.heap = &migrator->world->heap;
    conversion.packed = start;
    conversion.problem[0] = 0;
    WBI_TRY(wbi_value_convert(&conversion, route->plan, value));
    *packed = conversion.packed;
    if (route->hook) return run_hook(migrator, route, start, value, entity, conversion.problem);
    if (!conversion.problem[0]) return WB_OK;
    const char *name = route->plan->to->desc.name;
    const char *advice = "change the field's type, or pass a migration hook";
    if (!entity) return wbi_fail(WB_ERROR_MIGRATION, "%s%s: %s", name, conversion.problem, advice);
    return wbi_fail(WB_ERROR_MIGRATION, "entity %" PRIu64 ": %s%s: %s", entity, name, conversion.problem, advice);
}
