/// Commands: changes recorded now and applied later, in order.
#ifndef WORLDBIT_COMMANDS_H
#define WORLDBIT_COMMANDS_H

#include "base.h"
#include "entity.h"

WB_BEGIN_DECLS

typedef uint64_t wb_commands;

/// A recorded spawn yields a provisional id: 1 for the buffer's first, 2 for its second, and so on. No real id is that
/// small. It is good in the same buffer as an entity, as a link's target, and in the entity fields of values.
#define WB_MAX_PROVISIONAL 0xFFFFFFFFu

/// Creates an empty buffer, which lives until it or its world is destroyed.
WB_API wb_status wb_commands_create(wb_world world, wb_commands *commands);

/// Frees the buffer, and drops what it has not applied.
WB_API wb_status wb_commands_destroy(wb_commands commands);

// Types are checked and values copied when a command is recorded. Entities are checked when it is applied.

/// Records a wb_spawn. `provisional` may be NULL.
WB_API wb_status wb_commands_spawn(wb_commands commands, const wb_place *place, const wb_type *types,
                                   const void *const *values, uint32_t count, wb_entity *provisional);

/// Records a wb_destroy.
WB_API wb_status wb_commands_destroy_entity(wb_commands commands, wb_entity entity);

/// Records a wb_add.
WB_API wb_status wb_commands_add(wb_commands commands, wb_entity entity, wb_type type, const void *value);

/// Records a wb_set.
WB_API wb_status wb_commands_set(wb_commands commands, wb_entity entity, wb_type type, const void *value);

/// Records a wb_remove.
WB_API wb_status wb_commands_remove(wb_commands commands, wb_entity entity, wb_type type);

/// Records a wb_set_enabled.
WB_API wb_status wb_commands_set_enabled(wb_commands commands, wb_entity entity, wb_type type, uint32_t enabled);

/// Records a wb_link.
WB_API wb_status wb_commands_link(wb_commands commands, wb_entity source, wb_type relation, wb_entity target);

/// Records a wb_unlink.
WB_API wb_status wb_commands_unlink(wb_commands commands, wb_entity source, wb_type relation, wb_entity target);

/// Records a wb_trigger.
WB_API wb_status wb_commands_trigger(wb_commands commands, wb_entity entity, wb_type event, const void *value);

/// Records a wb_event_send of one event.
WB_API wb_status wb_commands_send(wb_commands commands, wb_type event, const void *value);

enum {
    WB_COMMAND_SPAWN = 1, ///< `type` is the kind, `number` the cluster.
    WB_COMMAND_WITH = 2,  ///< A component of the spawn just before it.
    WB_COMMAND_DESTROY = 3,
    WB_COMMAND_ADD = 4,
    WB_COMMAND_SET = 5,
    WB_COMMAND_REMOVE = 6,
    WB_COMMAND_SET_ENABLED = 7, ///< `number` is 0 or 1.
    WB_COMMAND_LINK = 8,
    WB_COMMAND_UNLINK = 9,
    WB_COMMAND_TRIGGER = 10,
    WB_COMMAND_SEND = 11
};

/// For `value_offset`: the type's default.
#define WB_NO_VALUE 0xFFFFFFFFu

/// One command, for hosts whose calls into C are costly.
typedef struct wb_command {
    uint32_t struct_size;
    uint32_t op; ///< WB_COMMAND_*.
    wb_entity entity;
    wb_entity target;
    wb_type type;
    uint32_t number;
    uint32_t value_offset; ///< Where the value starts in `values`. Used by WITH, ADD, SET, TRIGGER and SEND.
} wb_command;

/// Records `count` commands, all or none. Their provisional ids count from 1 within this call.
WB_API wb_status wb_commands_record(wb_commands commands, const wb_command *list, uint32_t count, const void *values,
                                    uint32_t values_size);

/// Applies the commands in order and empties the buffer. Destroying, removing from or unlinking a dead entity is
/// skipped. Any other command that fails is skipped too, and gives WB_PARTIAL_COMMANDS with the first one's message.
WB_API wb_status wb_commands_apply(wb_commands commands);

/// Lists the real ids of the last apply, in the order of their provisional ids. A spawn that failed gives 0.
WB_API wb_status wb_commands_spawned(wb_commands commands, wb_entity *out, uint32_t capacity, uint32_t *count);

/// Drops the recorded commands.
WB_API wb_status wb_commands_clear(wb_commands commands);

WB_END_DECLS

#endif
