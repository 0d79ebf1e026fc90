// The odd arguments that are no mistake, since the headers or the methods' docs give them a meaning. Any other must be
// refused. An entry is a slot's path, its function, its `struct.member`, its last name or its type.
#pragma once

#include <set>
#include <string>

namespace faults {

// clang-format off
inline const std::set<std::string> may_be_null = {
    // Optional parts of every descriptor.
    "release", "doc", "allocator", "config", "condition", "hooks", "on_add", "on_set", "on_remove", "wb_guest",
    // Defaults.
    "place", "kind", "scope", "camera", "setup", "buffers", "schedule", "strides", "items", "object",
    "wb_add.value", "wb_set.value", "wb_trigger.value", "wb_query_add.value", "wb_query_set.value",
    "wb_commands_add.value", "wb_commands_set.value", "wb_commands_send.value", "wb_commands_trigger.value",
    "wb_resource_set.value", "wb_app_resource_set.value", "wb_app_resource_insert.value", "wb_value_copy.source",
    "wb_spawn.values", "wb_spawn_many.values", "wb_commands_spawn.values", "values[]", "wb_add_many.values",
    "wb_set_many.values", "wb_event_send.values", "wb_type_desc.default_value", "wb_override.values",
    "wb_save.desc", "wb_save_file.desc", "wb_save_stream.desc", "wb_load.desc", "wb_load_file.desc",
    "wb_load_stream.desc", "wb_load_snapshot.desc", "wb_particle_stage_play.desc", "wb_app_config.world",
    // None, or all.
    "wb_app_config.default_level", "wb_observer_desc.callback", "wb_observer_desc.query", "wb_observer_desc.type",
    "wb_override.field", "wb_group_desc.parent", "wb_group_desc.source", "wb_level_desc.build", "wb_plugin_desc.finish",
    "wb_plugin_desc.cleanup", "wb_run_desc.commands", "wb_travel_desc.transition", "wb_particle_bake_desc.progress",
    "wb_schedule_add.after", "wb_particle_stage_invalidate.path", "wb_pin_release.pin", "wb_fail.message",
    "optional.type", "optional event", "optional parent", "optional system",
    // Results that the caller does not want.
    "report", "missed", "provisional", "wb_spawn.entity", "wb_spawn_many.entities", "wb_clone.entity",
    "wb_register_all.ids", "wb_app_hook_add.hook", "wb_app_resource_object.guest", "wb_bytes_data.size",
    "wb_string_text.length", "wb_particle_bake.info", "wb_particle_stage_load.info",
};

// These belong to no world, or are meant to be of another.
inline const std::set<std::string> may_be_foreign = {
    "wb_guest", "wb_particle_buffers", "wb_particle_system", "wb_load_snapshot.snapshot", "wb_world_compare.other",
    "wb_engine_add.app",
};

inline const std::set<std::string> may_be_anything = {
    // Questions that have an answer for any number.
    "wb_world_state.world", "wb_entity_status.entity", "wb_query_matches.entity", "wb_loop_matches.entity",
    "wb_sources.target", "wb_unlink.target", "wb_mut_many.entities[]", "wb_random_by_entity.entities[]",
    "wb_report_new_id.old_id", "wb_travel_carried.original", "Particles.system_of.entity", "Spatial.rows.entities",
    "Spatial.nearest.exclude", "Timers.active.timer", "Tween.active.tween",
    // Entities in commands are checked when those are applied.
    "wb_commands_add.entity", "wb_commands_set.entity", "wb_commands_remove.entity", "wb_commands_trigger.entity",
    "wb_commands_set_enabled.entity", "wb_commands_destroy_entity.entity", "wb_commands_link.source",
    "wb_commands_link.target", "wb_commands_unlink.source", "wb_commands_unlink.target", "wb_command.entity",
    "wb_command.target",
    // An id that another world issued.
    "wb_place.entity",
    // A bad token counts as empty where it is overwritten.
    "wb_string_assign.string[]", "wb_list_assign.list[]",
    // Unused in these calls.
    "wb_param_desc.type", "wb_type_desc.underlying", "wb_app_create.config.world.guest",
    "wb_redefine.types.hooks.struct_size", "wb_redefine.types.hooks.flags", "wb_redefine.types.hooks.guest",
};

inline const std::set<std::string> may_be_of_any_category = {
    "wb_type_describe.type", "wb_value_copy.type", "wb_value_release.type", "wb_group_desc.omitted[]",
};

// Nothing is near such a point, and it maps to another.
inline const std::set<std::string> may_be_nan = {
    "point", "points", "low", "lows", "high", "highs", "Transform.to_world",
};
// clang-format on

} // namespace faults
