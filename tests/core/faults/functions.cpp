// Valid arguments for each function of the headers. Most follow from their types and names, so a new function seldom
// needs a row here. One that does fails with the key that it lacks.
#include "calls.hpp"
#include "world.hpp"

#include <fstream>

namespace faults {

static Call prepare_function(Scene &scene, const Function &function, Word **arguments = nullptr);

// Calls a function with valid arguments, and gives the handle that it made, if any.
static Word made_by(Scene &scene, const char *name) {
    const Function *function = find_function(name);
    if (!function) throw std::runtime_error(std::string("there is no function ") + name);
    Word *arguments = nullptr;
    must(prepare_function(scene, *function, &arguments).run());
    size_t last = 0;
    while (function->parameters[last + 1].name) last++;
    const std::string type = function->parameters[last].type;
    return is_pointer(type) && is_handle(pointee_of(type)) ? *as<Word *>(arguments[last]) : 0;
}

// The app, once a function has been called on it.
static wb_app after(Scene &scene, const char *name) {
    made_by(scene, name);
    return scene.app;
}

static wb_world new_world(Scene &scene, bool initialized) {
    const wb_world world = made_by(scene, "wb_world_create");
    if (initialized) must(wb_world_initialize(world, 0));
    return world;
}

static wb_world frozen_world(Scene &scene) {
    const wb_world world = new_world(scene, true);
    must(wb_world_freeze(world));
    scene.call_at_end(*find_function("wb_world_thaw"), new (scene.room(sizeof world)) wb_world{world});
    return world;
}

static wb_string new_string(Scene &scene) {
    wb_string string = 0;
    must(wb_string_assign(scene.world(), &string, "Ada", WB_TERMINATED));
    return string;
}

static wb_list new_list(Scene &scene) {
    wb_list list = 0;
    must(wb_list_assign(scene.world(), &list, WB_I32, nullptr, 3));
    return list;
}

static wb_commands recorded_commands(Scene &scene) {
    const wb_commands commands = made_by(scene, "wb_commands_create");
    const wb_type name = scene.type("Name");
    must(wb_commands_spawn(commands, nullptr, &name, nullptr, 1, nullptr));
    return commands;
}

static wb_engine engine_with_app(Scene &scene) {
    const wb_engine engine = made_by(scene, "wb_engine_create");
    must(wb_engine_add(engine, scene.app));
    return engine;
}

static wb_app arrived_app(Scene &scene, const char *url) {
    made_by(scene, "wb_level_add");
    const auto connect = [](void *, const wb_app_notice *) -> wb_status { return WB_OK; };
    const wb_app_hook_desc hook{sizeof hook, WB_APP_CONNECT, connect};
    const wb_travel_desc travel{sizeof travel, url};
    must(wb_app_hook_add(scene.app, &hook, nullptr));
    must(wb_travel(scene.app, &travel));
    must(wb_app_update(scene.app, 0));
    return scene.app;
}

// The size of the bytes that were handed out last, for the parameter that follows them.
static uint64_t byte_count;

static const char *bytes(Scene &scene, const std::string &data) {
    byte_count = data.size();
    return scene.text(data);
}

// The world is left as the delta's base.
static const char *new_delta(Scene &scene) {
    const wb_checkpoint base = made_by(scene, "wb_checkpoint_create");
    wb_bytes delta = 0;
    uint64_t size = 0;
    scene.spawn({"Name", "Velocity"}, 2);
    must(wb_destroy(scene.world(), scene.rival));
    must(wb_delta_create(scene.world(), base, 0, &delta));
    const char *data = static_cast<const char *>(wb_bytes_data(delta, &size));
    const char *copy = bytes(scene, {data, size});
    must(wb_bytes_destroy(delta));
    must(wb_restore(scene.world(), base, 0));
    return copy;
}

struct Stream {
    const char *next;
    uint64_t left, size;
};

static Stream *new_stream(Scene &scene) {
    const char *data = bytes(scene, scene.saved());
    return new (scene.room(sizeof(Stream))) Stream{data, byte_count, byte_count};
}

// A stream that outlives a failed call starts again, so it is kept here and not in `user`.
static Stream *current_stream;

static wb_status read_stream(void *, void *data, uint64_t capacity, uint64_t *size) {
    Stream &stream = *current_stream;
    *size = std::min(capacity, stream.left);
    std::memcpy(data, stream.next + (stream.size - stream.left), *size);
    stream.left -= *size;
    return WB_OK;
}

static const char *old_file(Scene &scene) {
    const char *path = scene.output_path("saved.wb");
    std::ofstream(path) << "an earlier save";
    return path;
}

static wb_particle_stage busy_stage(Scene &scene) {
    const wb_particle_stage stage = made_by(scene, "wb_particle_stage_create");
    wb_particle_system system = 0;
    must(wb_particle_stage_play(stage, input_path("baked/more/ember.wbefk").c_str(), nullptr, &system));
    must(wb_particle_stage_update(stage, 0.03F));
    return stage;
}

static wb_particle_system busy_system(Scene &scene) {
    const wb_particle_system system = made_by(scene, "wb_particle_stage_play");
    must(wb_particle_system_update(system, 0.03F));
    return system;
}

template <class... Parameters> wb_status succeed(Parameters...) {
    return WB_OK;
}

static void count_release(void *user) {
    if (user) static_cast<Scene *>(user)->releases++;
}

// A key is a slot's path, its `struct.member`, its `type name` or its type, and the first of those that has a row
// counts. Without a row a pointer leads to one valid item, a count is that of the items, and any other member is 0.
static const Choice valid_arguments[] = {
    // Handles.
    {"wb_world", IS(s.world())},
    {"wb_world_initialize.world", IS(new_world(s, false))},
    {"wb_world_destroy.world", IS(new_world(s, true))},
    {"wb_world_thaw.world", IS(frozen_world(s))},
    {"wb_world_compare.other", IS(made_by(s, "wb_world_clone"))},
    {"wb_app", IS(s.app)},
    {"wb_app_destroy.app", IS(made_by(s, "wb_app_create"))},
    {"wb_guest", IS(made_by(s, "wb_guest_create"))},
    {"wb_query", IS(made_by(s, "wb_query_create"))},
    {"wb_loop", IS(made_by(s, "wb_loop_open"))},
    {"wb_pin", IS(made_by(s, "wb_batch_pin"))},
    {"wb_observer", IS(made_by(s, "wb_observer_create"))},
    {"wb_reader", IS(made_by(s, "wb_reader_create"))},
    {"wb_commands", IS(recorded_commands(s))},
    {"wb_bytes", IS(made_by(s, "wb_save"))},
    {"wb_snapshot", IS(made_by(s, "wb_snapshot_open"))},
    {"wb_report", IS(made_by(s, "wb_load"))},
    {"wb_checkpoint", IS(made_by(s, "wb_checkpoint_create"))},
    {"wb_app_hook", IS(made_by(s, "wb_app_hook_add"))},
    {"wb_engine", IS(engine_with_app(s))},
    {"wb_engine_add.engine", IS(made_by(s, "wb_engine_create"))},
    {"wb_engine_destroy.engine", IS(made_by(s, "wb_engine_create"))},
    {"wb_particle_stage", IS(busy_stage(s))},
    {"wb_particle_system", IS(busy_system(s))},
    {"wb_particle_buffers", IS(made_by(s, "wb_particle_buffers_create"))},

    // Entities, types and values.
    {"wb_entity", IS(s.hero)},
    {"wb_entity target", IS(s.rival)},
    {"wb_entity targets", IS(s.child)},
    {"wb_type", IS(s.type("Position"))},
    {"wb_type kind", IS(s.type("Unit"))},
    {"wb_type relation", IS(s.type("Likes"))},
    {"wb_type event", IS(s.type("Said"))},
    {"wb_type resource", IS(s.type("Score"))},
    {"wb_type item", IS(WB_I32)},
    {"wb_type as", IS(WB_F64)},
    {"wb_resource_get.type", IS(s.type("Score"))},
    {"wb_resource_mut.type", IS(s.type("Score"))},
    {"wb_resource_set.type", IS(s.type("Score"))},
    {"wb_string", IS(new_string(s))},
    {"wb_list", IS(new_list(s))},
    {"const void *", IS(s.room(256))},
    {"void *", IS(s.room(256))},
    {"const char *", IS("sample")},
    {"const char *path", IS("x")},
    {"wb_type_find.name", IS("Position")},
    {"uint32_t length", IS(WB_TERMINATED)},
    {"uint32_t values_size", IS(256)},
    {"uint32_t capacity", IS(4)},
    {"uint32_t cluster", IS(1)},
    {"uint32_t clusters", IS(1)},
    {"wb_cluster_register.cluster", IS(70)},
    {"wb_chunk_register.chunk", IS(70)},
    {"wb_chunk_set_cluster.cluster", IS(2)},
    {"wb_transfer.cluster", IS(2)},
    {"uint32_t", IS(0)},
    {"uint64_t", IS(0)},
    {"float", IS(0.5F)},
    {"double", IS(0.02)},
    {"wb_status", IS(WB_OK)},
    {"wb_place.entity", IS(Word{0})},
    {"wb_group_desc.parent", IS(s.child)},
    {"wb_override.field", IS("x")},
    {"SceneManager.spawn.components.field", IS(nullptr)},
    {"wb_override.member", IS(Word{0})},
    {"wb_type omitted", IS(s.type("Enemy"))},
    {"wb_command.op", IS(WB_COMMAND_SET)},
    {"wb_command.target", IS(Word{0})},

    // Descriptors of types.
    {"wb_type_desc.size", IS(8)},
    {"wb_type_desc.underlying", IS(0)},
    {"wb_type_desc.enumerators", IS(nullptr)},
    {"wb_type_desc.enumerator_count", IS(0)},
    {"wb_field_desc.type", IS(WB_F64)},
    {"wb_field_desc.type_name", IS(nullptr)},
    {"wb_field_desc.default_text", IS(nullptr)},
    {"wb_field_desc.count", IS(0)},
    {"const char *former_names", IS("former")},
    {"wb_redefine.types.name", IS("Position")},

    // Callbacks. Each `user` is the scene.
    {"void *user", IS(&s)},
    {"void *object", IS(&s)},
    {"wb_release_fn", IS(&count_release)},
    {"wb_notice_fn", IS(wb_notice_fn{succeed})},
    {"wb_batch_fn", IS(wb_batch_fn{succeed})},
    {"wb_write_fn", IS(wb_write_fn{succeed})},
    {"wb_read_fn", IS(current_stream = new_stream(s), &read_stream)},
    {"wb_migrate_fn", IS(wb_migrate_fn{succeed})},
    {"wb_app_notice_fn", IS(wb_app_notice_fn{succeed})},
    {"wb_system_fn", IS(wb_system_fn{succeed})},
    {"wb_condition_fn", IS(wb_condition_fn{succeed})},
    {"wb_method_fn", IS(wb_method_fn{succeed})},
    {"wb_plugin_fn", IS(wb_plugin_fn{succeed})},
    {"wb_level_fn", IS(wb_level_fn{succeed})},
    {"wb_particle_bake_fn", IS(wb_particle_bake_fn{succeed})},
    {"wb_function", IS(nullptr)},
    {"wb_allocate_fn", IS(s.memory.get()->allocate)},
    {"wb_free_fn", IS(s.memory.get()->free)},
    {"wb_allocator.user", IS(s.memory.get()->user)},

    // Queries and observers.
    {"wb_term.op", IS(WB_TERM_WRITE)},
    {"wb_term.target", IS(Word{0})},
    {"wb_loop_open.mode", IS(WB_LOOP_PACKED | WB_LOOP_ENTITIES)},
    {"const wb_batch *", IS(wb_loop_next(made_by(s, "wb_loop_open")))},
    {"wb_observer_desc.on", IS(WB_ON_SET)},
    {"wb_observer_create.desc.callback", IS(nullptr)},

    // Snapshots.
    {"wb_save_desc.scope", IS(WB_SNAPSHOT_ENTITIES)},
    {"wb_save_desc.cluster", IS(0)},
    {"wb_load_desc.flags", IS(WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER)},
    {"const void *data", IS(bytes(s, s.saved()))},
    {"wb_delta_apply.data", IS(new_delta(s))},
    {"uint64_t size", IS(byte_count)},
    {"wb_save_file.path", IS(old_file(s))},
    {"wb_load_file.path", IS(s.text(input_path("level.wb")))},
    {"wb_snapshot_open_file.path", IS(s.text(input_path("level.wb")))},
    {"wb_checkpoint_create.scope.types", IS(nullptr)},
    {"wb_checkpoint_create.scope.type_count", IS(0)},
    {"wb_checkpoint_create.scope.clusters", IS(nullptr)},
    {"wb_checkpoint_create.scope.cluster_count", IS(0)},

    // Apps.
    {"wb_app_hook_desc.on", IS(WB_APP_AFTER_TRAVEL)},
    {"wb_param_desc.op", IS(WB_PARAM_QUERY)},
    {"wb_param_desc.type", IS(0)},
    {"const char *schedule", IS(WB_UPDATE)},
    {"const char *before", IS("later")},
    {"const char *after", IS("earlier")},
    {"wb_system_add.desc.before", IS(nullptr)},
    {"wb_system_add.desc.before_count", IS(0)},
    {"wb_system_add.desc.after", IS(nullptr)},
    {"wb_system_add.desc.after_count", IS(0)},
    {"const char *sets", IS("set")},
    {"wb_system_replace.app", IS(after(s, "wb_system_add"))},
    {"wb_system_remove.app", IS(after(s, "wb_system_add"))},
    {"wb_system_set_enabled.app", IS(after(s, "wb_system_add"))},
    {"wb_system_describe.app", IS(after(s, "wb_system_add"))},
    {"wb_schedule_add.after", IS(WB_UPDATE)},
    {"wb_schedule_run.name", IS(WB_UPDATE)},
    {"wb_resource_desc.type", IS(s.type("Score"))},
    {"wb_method_param_desc.type", IS(WB_F64)},
    {"wb_method_param_desc.type_name", IS(nullptr)},
    {"wb_method_param_desc.default_value", IS(nullptr)},
    {"wb_method_param_desc.default_text", IS(nullptr)},
    {"wb_method_param_desc.signature", IS(nullptr)},
    {"wb_method_call.app", IS(after(s, "wb_app_resource_define"))},
    {"wb_argument.type", IS(WB_F64)},
    {"wb_app_resource_remove.app", IS(after(s, "wb_app_resource_insert"))},
    {"wb_plugin_desc.dependencies", IS(nullptr)},
    {"wb_plugin_desc.dependency_count", IS(0)},
    {"wb_plugin_remove.app", IS(after(s, "wb_plugin_add"))},
    {"wb_plugin_types.app", IS(after(s, "wb_plugin_add"))},
    {"wb_plugin_load.app", IS(after(s, "wb_plugin_add_standard"))},
    {"wb_plugin_load.module", IS("physics")},
    {"wb_level_desc.path", IS(nullptr)},
    {"wb_level_remove.app", IS(after(s, "wb_level_add"))},
    {"wb_level_merge.app", IS(after(s, "wb_level_add"))},
    {"wb_travel.app", IS(after(s, "wb_level_add"))},
    {"wb_travel_desc.flags", IS(WB_TRAVEL_SEAMLESS)},
    {"wb_travel_reconnect.app", IS(arrived_app(s, "game://server:7/sample"))},
    {"const wb_url *", IS(wb_app_url(arrived_app(s, "sample?sample=1"), WB_URL_LAST))},

    // Particles.
    {"wb_particle_bake_desc.source", IS(s.text(input_path("sources")))},
    {"wb_particle_bake_desc.output", IS(s.output_path())},
    {"wb_particle_bake_desc.root", IS(nullptr)},
    {"wb_particle_stage_load.path", IS(s.text(input_path("baked/puff.wbspk")))},
    {"wb_particle_stage_play.path", IS(s.text(input_path("baked/puff.wbspk")))},
    {"wb_particle_stage_add.path", IS("puff.wbspk")},
    {"wb_particle_stage_add.data", IS(bytes(s, files_in(input_path("baked/")).at("puff.wbspk")))},
};

static void store(const Slot &slot, Word value) {
    std::memcpy(slot.at, &value, size_of(slot.type));
}

static bool is_count(const std::string &name) {
    return name.size() >= 5 && name.compare(name.size() - 5, 5, "count") == 0;
}

static void fill_struct(Scene &scene, const std::string &path, const Struct &layout, char *at,
                        std::vector<Slot> &slots) { // NOLINT(misc-no-recursion): descriptors nest to a limit.
    for (const Declaration *member = layout.members; member->name; member++) {
        const Slot slot{path + "." + member->name, std::string(layout.name) + "." + member->name, member->type,
                        at + member->offset};
        fill(scene, slot, slots);
        if (member == layout.members) store(slot, layout.size);
    }
}

// What the caller hands in through a pointer, as against room for a result.
static bool is_input(const std::string &type) {
    return is_const(type) || type == "wb_string *" || type == "wb_list *" || type == "wb_argument *";
}

static void *make_items(Scene &scene, const Slot &slot, std::vector<Slot> &slots) { // NOLINT(misc-no-recursion)
    const std::string item = pointee_of(slot.type);
    const Struct *layout = find_struct(item);
    char *items = static_cast<char *>(scene.room(layout ? layout->size : 64));
    if (layout && is_input(slot.type)) {
        fill_struct(scene, slot.path, *layout, items, slots);
    } else if (layout) {
        slots.push_back({slot.path + ".struct_size", item + ".struct_size", "uint32_t", items});
        store(slots.back(), layout->size);
    } else if (is_input(slot.type)) {
        fill(scene, {slot.path + "[]", slot.member + "[]", item, items}, slots);
    } else if (is_handle(item) && slot.member != "out") {
        scene.own(item, items);
    }
    return items;
}

void fill(Scene &scene, const Slot &slot, std::vector<Slot> &slots) { // NOLINT(misc-no-recursion)
    std::string name = slot.path.substr(slot.path.rfind('.') + 1);
    name = name.substr(0, name.find('['));
    const std::string declaration = slot.type + (is_pointer(slot.type) ? "" : " ") + name;
    const bool is_resource = slot.path.rfind("wb_app_resource_", 0) == 0 && slot.member == "type";
    const Choice *choice = choose(valid_arguments, {slot.path, slot.member, is_resource ? "wb_type resource" : "",
                                                    declaration, is_count(name) ? "" : slot.type});
    const bool is_member = slot.member.find('.') != std::string::npos;
    slots.push_back(slot);
    if (is_member && slot.type == "float") return;
    if (choice) return store(slot, choice->make(scene));
    if (is_pointer(slot.type)) return store(slot, word(make_items(scene, slot, slots)));
    if (is_count(name)) return store(slot, 1);
    if (!is_member) throw std::runtime_error("give a valid value for \"" + slot.path + "\" in functions.cpp");
}

Word valid_value(Scene &scene, const std::string &type) {
    Word value = 0;
    std::vector<Slot> slots;
    fill(scene, {"any." + type, type, type, &value}, slots);
    return value;
}

static Call prepare_function(Scene &scene, const Function &function, Word **arguments) {
    auto *words = static_cast<Word *>(scene.room(sizeof(Word) * std::size(function.parameters)));
    Call call;
    for (size_t i = 0; function.parameters[i].name; i++) {
        const Declaration &parameter = function.parameters[i];
        fill(scene, {std::string(function.name) + "." + parameter.name, parameter.name, parameter.type, words + i},
             call.slots);
    }
    if (arguments) *arguments = words;
    const bool reads = std::strstr(function.name, "_stream") && !std::strstr(function.name, "save");
    call.run = [&function, words, reads] {
        if (reads) current_stream->left = current_stream->size;
        // A getter that gives 0 must say why, whatever was said before.
        wb_fail(WB_ERROR_CYCLE, "");
        const Word result = function.call(words);
        return std::strcmp(function.result, "wb_status") == 0 ? as<wb_status>(result) : wbtest::status_of(result);
    };
    return call;
}

std::vector<Recipe> function_recipes() {
    std::vector<Recipe> recipes;
    for (const Function *function : functions())
        recipes.push_back({function->name, [function](Scene &scene) { return prepare_function(scene, *function); }});
    return recipes;
}

void for_each(const std::vector<Recipe> &recipes, void (*test)(const Recipe &)) {
    ASSERT_FALSE(recipes.empty());
    for (const Recipe &recipe : recipes) {
        SCOPED_TRACE(recipe.name);
        EXPECT_NO_THROW(test(recipe));
    }
}

} // namespace faults
