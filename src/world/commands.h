// Lists of recorded changes. A user's command buffer is one, and so is the queue of changes that observers make.
#ifndef WBI_WORLD_COMMANDS_H
#define WBI_WORLD_COMMANDS_H

#include "base/chain.h"
#include "reflect/type.h"

#include <worldbit/commands.h>

typedef struct wbi_world wbi_world;

// Beyond the public WB_COMMAND_* ops.
enum {
    WBI_COMMAND_FURNISH = 64, // Like a spawn, for an entity that has its id already.
    WBI_COMMAND_UNLOAD,
    WBI_COMMAND_PATCH // Sets one field: `held` at the offset `number`.
};

typedef struct wbi_command {
    uint32_t op;
    uint32_t number;
    wb_entity entity; // For a spawn: the id to create at, or 0.
    wb_entity target;
    const wbi_type *type;
    const wbi_type *held; // The type of `value`.
    void *value;          // Owns its strings and lists. NULL is the default.
    uint32_t chunk : 24;  // These two are a spawn's, from its wb_place.
    uint32_t place_flags : 8;
    uint32_t base; // How many spawns came before provisional id 1.
} wbi_command;

// All zeros is an empty list.
typedef struct wbi_command_list {
    WBI_ARRAY(wbi_command) commands;
    uint32_t spawn_count;
    wbi_arena values;
} wbi_command_list;

// Appends a command, after checking `type` against its op and copying `value`. It touches nothing else of the world, so
// threads may each record into a list of their own.
wb_status wbi_record(wbi_world *world, wbi_command_list *list, wbi_command command, wb_type type, const void *value);

// One command per entity, all or none.
wb_status wbi_record_each(wbi_world *world, wbi_command_list *list, uint32_t op, const wb_entity *entities,
                          uint32_t count, wb_type type, const void *values, size_t stride);

// Appends a spawn with its components, all or none. `place` has been read. It is the list's spawn number `spawn_count`.
wb_status wbi_record_spawn(wbi_world *world, wbi_command_list *list, const wb_place *place, const wb_type *types,
                           const void *const *values, uint32_t count);

// Appends a caller's array, all or none.
wb_status wbi_record_array(wbi_world *world, wbi_command_list *list, const wb_command *array, uint32_t count,
                           const uint8_t *values, uint32_t values_size);

// Drops the commands from `count` on.
void wbi_command_list_truncate(wbi_world *world, wbi_command_list *list, uint32_t count);
void wbi_command_list_free(wbi_world *world, wbi_command_list *list);

// Moves all commands of `from` to the end of `to`, which has room for them.
void wbi_command_list_absorb(wbi_command_list *to, wbi_command_list *from);

// Runs the command at `*index` and steps past it, and past the components of a spawn. `spawned` holds the real ids of
// the spawns so far, and has room for all; it is NULL for a list without provisional ids.
typedef WBI_ARRAY(wb_entity) wbi_entities;
wb_status wbi_command_run(wbi_world *world, const wbi_command_list *list, uint32_t *index, wbi_entities *spawned);

// What a wb_commands handle names.
typedef struct wbi_commands {
    wbi_world *world;
    wb_commands handle;
    wbi_node node;
    wbi_command_list list;
    wbi_entities spawned;
    bool lent; // It belongs to a run or a system, so its user may only record.
    bool applying;
} wbi_commands;

wb_status wbi_commands_create(wbi_world *world, wbi_commands **created);
void wbi_commands_destroy(wbi_commands *commands);
wb_status wbi_commands_apply(wbi_commands *commands);
void wbi_command_buffers_free(wbi_world *world);

#endif
