// commands.h: command buffers.
#include "boundary.h"

#include "world/spawn.h"

#define BUFFER(name, handle) WBI_RESOLVE(wbi_commands, name, handle, COMMANDS, WB_ERROR_HANDLE)

wb_status wb_commands_create(wb_world world, wb_commands *commands) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(commands);
    WBI_TRY(wbi_world_check(w, WBI_FROZEN, "create a command buffer"));
    wbi_commands *created;
    WBI_TRY(wbi_commands_create(w, &created));
    *commands = created->handle;
    return WB_OK;
}

static wb_status check_own(const wbi_commands *buffer, const char *action) {
    if (buffer->lent)
        return wbi_fail(WB_ERROR_BUSY, "cannot %s that a run or a system lent: only record into it", action);
    if (buffer->applying) return wbi_fail(WB_ERROR_BUSY, "cannot %s while it is being applied", action);
    return wbi_world_check(buffer->world, WBI_FROZEN, action);
}

wb_status wb_commands_destroy(wb_commands commands) {
    BUFFER(buffer, commands);
    WBI_TRY(check_own(buffer, "destroy a command buffer"));
    wbi_commands_destroy(buffer);
    return WB_OK;
}

wb_status wb_commands_spawn(wb_commands commands, const wb_place *place, const wb_type *types,
                            const void *const *values, uint32_t count, wb_entity *provisional) {
    BUFFER(buffer, commands);
    wb_place own;
    WBI_TRY(wbi_place_read(&own, place));
    WBI_TRY(wbi_record_spawn(buffer->world, &buffer->list, &own, types, values, count));
    if (provisional) *provisional = buffer->list.spawn_count;
    return WB_OK;
}

static wb_status record(wb_commands commands, wbi_command command, wb_type type, const void *value) {
    BUFFER(buffer, commands);
    return wbi_record(buffer->world, &buffer->list, command, type, value);
}

wb_status wb_commands_destroy_entity(wb_commands commands, wb_entity entity) {
    return record(commands, (wbi_command){WB_COMMAND_DESTROY, .entity = entity}, 0, NULL);
}

wb_status wb_commands_add(wb_commands commands, wb_entity entity, wb_type type, const void *value) {
    return record(commands, (wbi_command){WB_COMMAND_ADD, .entity = entity}, type, value);
}

wb_status wb_commands_set(wb_commands commands, wb_entity entity, wb_type type, const void *value) {
    return record(commands, (wbi_command){WB_COMMAND_SET, .entity = entity}, type, value);
}

wb_status wb_commands_remove(wb_commands commands, wb_entity entity, wb_type type) {
    return record(commands, (wbi_command){WB_COMMAND_REMOVE, .entity = entity}, type, NULL);
}

wb_status wb_commands_set_enabled(wb_commands commands, wb_entity entity, wb_type type, uint32_t enabled) {
    return record(commands, (wbi_command){WB_COMMAND_SET_ENABLED, enabled, .entity = entity}, type, NULL);
}

wb_status wb_commands_link(wb_commands commands, wb_entity source, wb_type relation, wb_entity target) {
    return record(commands, (wbi_command){WB_COMMAND_LINK, .entity = source, .target = target}, relation, NULL);
}

wb_status wb_commands_unlink(wb_commands commands, wb_entity source, wb_type relation, wb_entity target) {
    return record(commands, (wbi_command){WB_COMMAND_UNLINK, .entity = source, .target = target}, relation, NULL);
}

wb_status wb_commands_trigger(wb_commands commands, wb_entity entity, wb_type event, const void *value) {
    return record(commands, (wbi_command){WB_COMMAND_TRIGGER, .entity = entity}, event, value);
}

wb_status wb_commands_send(wb_commands commands, wb_type event, const void *value) {
    return record(commands, (wbi_command){.op = WB_COMMAND_SEND}, event, value);
}

wb_status wb_commands_record(wb_commands commands, const wb_command *list, uint32_t count, const void *values,
                             uint32_t values_size) {
    BUFFER(buffer, commands);
    if (count) WBI_REQUIRE(list);
    return wbi_record_array(buffer->world, &buffer->list, list, count, values, values_size);
}

wb_status wb_commands_apply(wb_commands commands) {
    BUFFER(buffer, commands);
    WBI_TRY(check_own(buffer, "apply a command buffer"));
    return wbi_commands_apply(buffer);
}

wb_status wb_commands_spawned(wb_commands commands, wb_entity *out, uint32_t capacity, uint32_t *count) {
    BUFFER(buffer, commands);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    for (uint32_t i = 0; i < buffer->spawned.count; i++)
        wbi_listing_add(out, capacity, count, buffer->spawned.items[i]);
    return WB_OK;
}

wb_status wb_commands_clear(wb_commands commands) {
    BUFFER(buffer, commands);
    WBI_TRY(check_own(buffer, "clear a command buffer"));
    wbi_command_list_truncate(buffer->world, &buffer->list, 0);
    return WB_OK;
}
