// Applying commands, each through the call that it stands for.
#include "world/commands.h"

#include "reflect/value.h"
#include "world/component.h"
#include "world/destroy.h"
#include "world/notify.h"
#include "world/relation.h"
#include "world/spawn.h"

typedef struct resolver {
    const wbi_entities *spawned;
    uint32_t base;
    wb_entity unknown; // A provisional id that no earlier spawn explains.
} resolver;

static wb_entity resolve(void *user, wb_entity entity) {
    resolver *ids = user;
    if (!ids->spawned || entity == 0 || entity > WB_MAX_PROVISIONAL) return entity;
    uint64_t index = ids->base + entity - 1;
    if (index < ids->spawned->count && ids->spawned->items[index]) return ids->spawned->items[index];
    ids->unknown = entity;
    return entity;
}

// Replaces provisional ids in the command, and checks that its types are still the registered ones.
static wb_status prepare(wbi_world *world, wbi_command *command, const wbi_entities *spawned) {
    if (command->type && wbi_registry_peek(&world->registry, command->type->id) != command->type) {
        return wbi_fail(WB_ERROR_MISMATCH, "%s was redefined or withdrawn after the command was recorded",
                        command->type->desc.name);
    }
    resolver ids = {spawned, command->base, 0};
    command->entity = resolve(&ids, command->entity);
    command->target = resolve(&ids, command->target);
    if (spawned && command->value && command->held->holds_entities) {
        WBI_TRY(wbi_value_map_entities(&world->heap, command->held, command->value, resolve, &ids));
    }
    if (!ids.unknown) return WB_OK;
    return wbi_fail(WB_ERROR_DEAD,
                    "the provisional id %" PRIu64 " names no earlier spawn of this buffer that succeeded", ids.unknown);
}

static wb_status run_spawn(wbi_world *world, wbi_command *spawn, uint32_t count, const wbi_entities *spawned,
                           wb_entity *entity) {
    wbi_scratch *scratch = &world->scratch;
    WBI_TRY(wbi_array_reserve(&world->allocator, &scratch->types, count));
    WBI_TRY(wbi_array_reserve(&world->allocator, &scratch->values, count));
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(prepare(world, &spawn[1 + i], spawned));
        scratch->types.items[i] = spawn[1 + i].type->id;
        scratch->values.items[i] = spawn[1 + i].value;
    }
    if (spawn->op == WBI_COMMAND_FURNISH)
        return wbi_furnish(world, spawn->entity, scratch->types.items, scratch->values.items, count);
    wb_place place = {sizeof place, spawn->type->id, spawn->number, spawn->place_flags, spawn->chunk, spawn->entity};
    return wbi_spawn(world, &place, scratch->types.items, scratch->values.items, count, entity);
}

static wb_status run(wbi_world *world, const wbi_command *command) {
    const wb_entity *entity = &command->entity;
    wb_type type = command->type ? command->type->id : 0;
    switch (command->op) {
    case WB_COMMAND_DESTROY:
        return wbi_destroy(world, *entity);
    case WBI_COMMAND_UNLOAD:
        return wbi_unload_many(world, entity, 1);
    case WB_COMMAND_ADD:
        return wbi_add(world, *entity, type, command->value);
    case WB_COMMAND_SET:
        return wbi_set(world, *entity, type, command->value);
    case WBI_COMMAND_PATCH:
        return wbi_patch(world, *entity, type, command->number, command->held, command->value);
    case WB_COMMAND_REMOVE:
        return wbi_remove(world, *entity, type);
    case WB_COMMAND_SET_ENABLED:
        return wbi_set_enabled(world, *entity, type, command->number != 0);
    case WB_COMMAND_LINK:
        return wbi_link_many(world, entity, 1, type, &command->target, 1);
    case WB_COMMAND_UNLINK:
        return wbi_unlink(world, *entity, type, command->target);
    case WB_COMMAND_TRIGGER:
        return wbi_trigger(world, *entity, type, command->value);
    default:
        return wbi_event_send(world, type, command->value, 1);
    }
}

wb_status wbi_command_run(wbi_world *world, const wbi_command_list *list, uint32_t *index, wbi_entities *spawned) {
    wbi_command *command = &list->commands.items[(*index)++];
    uint32_t count = 0;
    for (; *index < list->commands.count && list->commands.items[*index].op == WB_COMMAND_WITH; ++*index) count++;
    wb_status status = prepare(world, command, spawned);
    if (command->op != WB_COMMAND_SPAWN && command->op != WBI_COMMAND_FURNISH)
        return status == WB_OK ? run(world, command) : status;
    wb_entity entity = 0;
    if (status == WB_OK) status = run_spawn(world, command, count, spawned, &entity);
    if (spawned) wbi_array_push(spawned, entity);
    return status;
}

// What these commands ask for is already so once the entity is dead.
static bool is_moot(uint32_t op, wb_status status) {
    return status == WB_ERROR_DEAD && (op == WB_COMMAND_DESTROY || op == WB_COMMAND_REMOVE || op == WB_COMMAND_UNLINK);
}

// Applies a list as wb_commands_apply does, and empties it.
static wb_status apply_list(wbi_world *world, wbi_command_list *list, wbi_entities *spawned) {
    WBI_TRY(wbi_world_check_idle(world, "apply commands"));
    WBI_TRY(wbi_array_reserve(&world->allocator, spawned, list->spawn_count));
    spawned->count = 0;
    if (list->commands.count == 0) return WB_OK;
    // Observers may record into the list meanwhile; those commands wait for the next apply.
    wbi_command_list taken = *list;
    *list = (wbi_command_list){0};
    wbi_error failure;
    failure.status = WB_OK;
    world->holds++;
    for (uint32_t index = 0; index < taken.commands.count;) {
        uint32_t at = index;
        wb_status status = wbi_command_run(world, &taken, &index, spawned);
        if (status == WB_OK || is_moot(taken.commands.items[at].op, status)) continue;
        if (status < 0)
            wbi_error_format(WB_PARTIAL_COMMANDS, "command %u was skipped and the others were applied: %s", at,
                             wbi_error_message());
        wbi_error_keep(&failure);
    }
    world->holds--;
    if (list->commands.count) {
        wbi_command_list_free(world, &taken);
    } else {
        wbi_command_list_free(world, list);
        wbi_command_list_truncate(world, &taken, 0);
        *list = taken;
    }
    return wbi_error_raise(&failure);
}

wb_status wbi_commands_apply(wbi_commands *commands) {
    WBI_TRY(wbi_world_check_idle(commands->world, "apply commands"));
    commands->applying = true;
    wb_status status = apply_list(commands->world, &commands->list, &commands->spawned);
    commands->applying = false;
    return status;
}
