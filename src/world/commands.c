// Recording commands, and the life of a command buffer.
#include "world/commands.h"

#include "base/descriptor.h"
#include "reflect/value.h"
#include "world/spawn.h"

static uint32_t categories_for(uint32_t op) {
    switch (op) {
    case WB_COMMAND_SPAWN:
        return WBI_CATEGORY(KIND);
    case WB_COMMAND_WITH:
    case WB_COMMAND_ADD:
    case WB_COMMAND_SET:
    case WB_COMMAND_SET_ENABLED:
    case WBI_COMMAND_PATCH:
        return WBI_ADDABLE;
    case WB_COMMAND_REMOVE:
        return WBI_STORED;
    case WB_COMMAND_LINK:
    case WB_COMMAND_UNLINK:
        return WBI_CATEGORY(RELATION);
    case WB_COMMAND_TRIGGER:
    case WB_COMMAND_SEND:
        return WBI_CATEGORY(EVENT);
    default:
        return 0;
    }
}

wb_status wbi_record(wbi_world *world, wbi_command_list *list, wbi_command command, wb_type type, const void *value) {
    uint32_t categories = categories_for(command.op);
    if (categories) {
        command.type = wbi_registry_get(&world->registry,
                                        command.op == WB_COMMAND_SPAWN && !type ? WB_DEFAULT_KIND : type, categories);
        if (!command.type) return WB_ERROR_TYPE;
    }
    WBI_TRY(wbi_array_expect(&world->allocator, &list->commands, 1));
    if (!command.held) command.held = command.type;
    if (value && command.held && command.held->size) {
        command.value = wbi_arena_alloc(&list->values, &world->allocator, command.held->size);
        if (!command.value) return WB_ERROR_MEMORY;
        wbi_values_copy(&world->heap, command.held, command.value, value, 0, 1);
    }
    list->spawn_count += command.op == WB_COMMAND_SPAWN;
    wbi_array_push(&list->commands, command);
    return WB_OK;
}

// Undoes a recording of several commands that failed midway.
static wb_status all_or_none(wbi_world *world, wbi_command_list *list, uint32_t first, wb_status status) {
    if (status != WB_OK) wbi_command_list_truncate(world, list, first);
    return status;
}

wb_status wbi_record_each(wbi_world *world, wbi_command_list *list, uint32_t op, const wb_entity *entities,
                          uint32_t count, wb_type type, const void *values, size_t stride) {
    uint32_t first = list->commands.count;
    wb_status status = WB_OK;
    for (uint32_t i = 0; i < count && status == WB_OK; i++) {
        status = wbi_record(world, list, (wbi_command){op, .entity = entities[i]}, type,
                            values ? (const uint8_t *)values + i * stride : NULL);
    }
    return all_or_none(world, list, first, status);
}

wb_status wbi_record_spawn(wbi_world *world, wbi_command_list *list, const wb_place *place, const wb_type *types,
                           const void *const *values, uint32_t count) {
    WBI_TRY(wbi_spawn_check_types(world, types, count));
    uint32_t first = list->commands.count;
    wbi_command spawn = {WB_COMMAND_SPAWN, place->cluster, place->entity, .chunk = place->chunk & WB_MAX_CHUNK,
                         .place_flags = (uint8_t)place->flags};
    wb_status status = wbi_record(world, list, spawn, place->kind, NULL);
    for (uint32_t i = 0; i < count && status == WB_OK; i++) {
        status = wbi_record(world, list, (wbi_command){.op = WB_COMMAND_WITH}, types[i], values ? values[i] : NULL);
    }
    return all_or_none(world, list, first, status);
}

static wb_status record_item(wbi_world *world, wbi_command_list *list, const wb_command *item, uint32_t previous_op,
                             uint32_t base, const uint8_t *values, uint32_t values_size) {
    uint32_t op = item->op;
    if (op < WB_COMMAND_SPAWN || op > WB_COMMAND_SEND)
        return wbi_fail(WB_ERROR_ARGUMENT, "%u is not a WB_COMMAND_* op", op);
    if (op == WB_COMMAND_WITH && previous_op != WB_COMMAND_SPAWN && previous_op != WB_COMMAND_WITH) {
        return wbi_fail(WB_ERROR_ARGUMENT, "WB_COMMAND_WITH must follow a spawn");
    }
    bool valued = op == WB_COMMAND_WITH || op == WB_COMMAND_ADD || op == WB_COMMAND_SET || op >= WB_COMMAND_TRIGGER;
    const wbi_type *type = wbi_registry_peek(&world->registry, item->type);
    const uint8_t *value = NULL;
    if (valued && type && type->size && item->value_offset != WB_NO_VALUE) {
        if (!values || (uint64_t)item->value_offset + type->size > values_size) {
            return wbi_fail(WB_ERROR_RANGE, "the %s at offset %u lies outside the %u bytes of values", type->desc.name,
                            item->value_offset, values_size);
        }
        value = values + item->value_offset;
    }
    wbi_command command = {op, item->number, op == WB_COMMAND_SPAWN ? 0 : item->entity, item->target, .base = base};
    return wbi_record(world, list, command, item->type, value);
}

wb_status wbi_record_array(wbi_world *world, wbi_command_list *list, const wb_command *array, uint32_t count,
                           const uint8_t *values, uint32_t values_size) {
    uint32_t first = list->commands.count;
    uint32_t base = list->spawn_count;
    wb_command item = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t previous_op = item.op;
        wb_status status = wbi_descriptor_read_at(wb_command, &item, array, i);
        if (status == WB_OK) status = record_item(world, list, &item, previous_op, base, values, values_size);
        if (status != WB_OK)
            return all_or_none(world, list, first, wbi_fail(status, "command %u: %s", i, wbi_error_message()));
    }
    return WB_OK;
}

void wbi_command_list_truncate(wbi_world *world, wbi_command_list *list, uint32_t count) {
    while (list->commands.count > count) {
        const wbi_command *command = &list->commands.items[--list->commands.count];
        list->spawn_count -= command->op == WB_COMMAND_SPAWN;
        if (command->value && command->held->token_count)
            wbi_values_release(&world->heap, command->held, command->value, 1);
    }
    if (count == 0) wbi_arena_reset(&list->values, &world->allocator);
}

void wbi_command_list_free(wbi_world *world, wbi_command_list *list) {
    wbi_command_list_truncate(world, list, 0);
    wbi_array_free(&world->allocator, &list->commands);
    wbi_arena_free(&list->values, &world->allocator);
}

void wbi_command_list_absorb(wbi_command_list *to, wbi_command_list *from) {
    if (from->commands.count == 0) return;
    for (uint32_t i = 0; i < from->commands.count; i++) {
        from->commands.items[i].base += to->spawn_count;
        wbi_array_push(&to->commands, from->commands.items[i]);
    }
    to->spawn_count += from->spawn_count;
    from->commands.count = from->spawn_count = 0;
    wbi_arena_absorb(&to->values, &from->values);
}

wb_status wbi_commands_create(wbi_world *world, wbi_commands **created) {
    wbi_commands *commands = wbi_alloc_zero(&world->allocator, sizeof *commands);
    if (!commands) return WB_ERROR_MEMORY;
    commands->world = world;
    wbi_chain_append(&world->command_buffers, &commands->node);
    wb_status status = wbi_handle_create(WBI_HANDLE_COMMANDS, commands, &commands->handle);
    if (status == WB_OK) {
        *created = commands;
    } else {
        wbi_commands_destroy(commands);
    }
    return status;
}

void wbi_commands_destroy(wbi_commands *commands) {
    wbi_world *world = commands->world;
    wbi_handle_destroy(commands->handle);
    wbi_chain_remove(&world->command_buffers, &commands->node);
    wbi_command_list_free(world, &commands->list);
    wbi_array_free(&world->allocator, &commands->spawned);
    wbi_free(&world->allocator, commands);
}

void wbi_command_buffers_free(wbi_world *world) {
    while (world->command_buffers.last)
        wbi_commands_destroy(WBI_CONTAINER(world->command_buffers.last, wbi_commands, node));
}
