// Every struct that starts with its size works for a program built with older headers, or with newer ones.
//
// CMake lists those structs, from the public headers, in sized_structs.inc. Each needs an entry here.
#include "sample_types.hpp"
#include "status.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <vector>

// Of offering_module.c.
extern "C" void offer_module(const wb_module_desc *desc);

namespace {

namespace fs = std::filesystem;
using wbtest::sized;

// What the calls work on.
struct Scene {
    fs::path folder = fs::temp_directory_path() / ("worldbit-descriptors-" + std::to_string(std::random_device{}()));
    std::string folder_text = folder.u8string();
    wb_app app = 0;
    wb_world world = 0;
    wb_entity entity = 0;
    wb_type point = 0, tool = 0;
    wb_bytes saved = 0;
    const void *data = nullptr;
    uint64_t size = 0;
    wb_particle_stage stage = 0;

    Scene() {
        static const wb_field_desc fields[] = {wbtest::field("x", 0, WB_F32)};
        const wb_type_desc types[] = {wbtest::data_type("Point", WB_CATEGORY_COMPONENT, sizeof(float), fields),
                                      wbtest::named_type("Tool", WB_CATEGORY_RESOURCE)};
        EXPECT_OK(wb_app_create(nullptr, &app));
        world = wb_app_world(app);
        EXPECT_OK(wb_register_all(world, &types[0], 1, &point));
        EXPECT_OK(wb_register_all(world, &types[1], 1, &tool));
        EXPECT_OK(wb_spawn(world, nullptr, &point, nullptr, 1, &entity));
        EXPECT_OK(wb_save(world, nullptr, &saved));
        data = wb_bytes_data(saved, &size);
        EXPECT_OK(wb_particle_stage_create(nullptr, &stage));
    }
    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;
    ~Scene() {
        wb_particle_stage_destroy(stage);
        wb_bytes_destroy(saved);
        wb_app_destroy(app);
        fs::remove_all(folder);
    }

    std::string effect() const {
        const std::string source = WB_EFFECTS "/fireworks.spark";
        auto desc = sized<wb_particle_bake_desc>();
        desc.source = source.c_str();
        desc.output = folder_text.c_str();
        EXPECT_OK(wb_particle_bake(&desc, nullptr));
        return folder_text + "/fireworks.wbspk";
    }
    wb_status play(const wb_particle_play_desc *desc, wb_particle_system *system) const {
        return wb_particle_stage_play(stage, effect().c_str(), desc, system);
    }
    wb_particle_system system() const {
        wb_particle_system system = 0;
        EXPECT_OK(play(nullptr, &system));
        return system;
    }
    wb_status load(const wb_load_desc *desc, wb_report *report = nullptr) const {
        return wb_load(world, data, size, desc, report);
    }
    wb_status define_tool(const wb_method_desc *method) const {
        const wb_resource_desc desc{sizeof desc, tool, 0, method, 1};
        return wb_app_resource_define(app, &desc);
    }
    wb_status add_system(const wb_param_desc *param) const;
};

template <class... Arguments> wb_status succeed(Arguments... /*unused*/) {
    return WB_OK;
}

wb_status Scene::add_system(const wb_param_desc *param) const {
    const wb_system_desc desc{sizeof desc, "idle", nullptr, nullptr, succeed, param, param ? 1u : 0u};
    return wb_system_add(app, &desc);
}

// Makes an object that the scene does not own, and destroys it.
template <class Create> wb_status briefly(Create create, wb_status (*destroy)(uint64_t)) {
    uint64_t handle = 0;
    const wb_status status = create(&handle);
    return status == WB_OK ? destroy(handle) : status;
}

// A valid struct that uses no more than its first `needed` bytes, and a call that takes it.
struct Probe {
    std::vector<uint8_t> bytes;
    size_t needed;
    std::function<wb_status(Scene &, void *)> call;

    // Calls with the struct at another size. It has no byte to spare, so a sanitizer sees any access beyond it.
    wb_status call_at(size_t size, uint8_t unknown, std::vector<uint8_t> *after = nullptr) const {
        std::vector<uint8_t> resized(size, unknown);
        std::copy_n(bytes.begin(), std::min(size, bytes.size()), resized.begin());
        const auto struct_size = static_cast<uint32_t>(size);
        std::memcpy(resized.data(), &struct_size, sizeof struct_size);
        Scene scene;
        const wb_status status = call(scene, resized.data());
        if (after) *after = std::move(resized);
        return status;
    }
};

template <class Struct, class Call> Probe probe(const Struct &value, size_t needed, Call call) {
    const auto *bytes = reinterpret_cast<const uint8_t *>(&value);
    return {{bytes, bytes + sizeof value}, std::max<size_t>(needed, 8), [call](Scene &scene, void *given) {
                return call(scene, static_cast<Struct *>(given));
            }};
}

// `call` sees the scene as `s` and the struct as `it`. A struct that is read lists its members after the size, and
// `spare` is the first one that it does without.
// NOLINTBEGIN(bugprone-macro-parentheses): a type or a declared name cannot stand in parentheses.
#define CALL(Struct, call) []([[maybe_unused]] Scene &s, Struct *it) -> wb_status { return call; }
#define READS(Struct, spare, call, ...)                                                                                \
    {#Struct, probe(Struct{0, __VA_ARGS__}, offsetof(Struct, spare), CALL(Struct, call))}
#define FILLS(Struct, call) {#Struct, probe(Struct{}, 0, CALL(Struct, call))}
#define INTO(out, call) [&](uint64_t *out) { return call; }
// NOLINTEND(bugprone-macro-parentheses)

uint64_t handle;
const char *const NAME = "Novel";

wb_status register_with(Scene &s, const wb_field_desc *field, const wb_enumerator_desc *enumerator) {
    auto desc = wbtest::named_type(NAME, field ? WB_CATEGORY_COMPONENT : WB_CATEGORY_ENUM);
    desc.size = sizeof(float);
    desc.fields = field;
    desc.field_count = field ? 1 : 0;
    desc.enumerators = enumerator;
    desc.enumerator_count = enumerator ? 1 : 0;
    desc.underlying = enumerator ? WB_I32 : 0;
    return wb_register_all(s.world, &desc, 1, nullptr);
}

wb_status query_with(Scene &s, const wb_term *term, wb_query *query) {
    const wb_query_desc desc{sizeof desc, term, 1};
    return wb_query_create(s.world, &desc, query);
}

wb_status run(Scene &s, const wb_run_desc *desc) {
    const wb_term term = WB_READ(s.point);
    EXPECT_OK(query_with(s, &term, &handle));
    return wb_query_run(handle, desc);
}

wb_status record(Scene &s, const wb_command *command) {
    EXPECT_OK(wb_commands_create(s.world, &handle));
    return wb_commands_record(handle, command, 1, nullptr, 0);
}

wb_status define_method(Scene &s, const wb_method_param_desc *param) {
    const wb_method_desc method{sizeof method, "use", nullptr, succeed, param, 1};
    return s.define_tool(&method);
}

wb_status call_method(Scene &s, wb_argument *argument) {
    const wb_method_param_desc param{sizeof param, "force", WB_I32};
    EXPECT_OK(define_method(s, &param));
    return wb_method_call(s.app, s.tool, "use", argument, 1);
}

// Calls a method that takes a function, or gives an object.
wb_status call_opaque(Scene &s, uint32_t flags, void *data) {
    const wb_method_desc signature{sizeof signature};
    wb_method_param_desc param{sizeof param, "thing", 0, flags};
    param.signature = flags == WB_ARG_FUNCTION ? &signature : nullptr;
    EXPECT_OK(define_method(s, &param));
    wb_argument argument{sizeof argument, WB_OPAQUE, data};
    return wb_method_call(s.app, s.tool, "use", &argument, 1);
}

wb_status clone_with(Scene &s, const wb_override *given) {
    const wb_group_desc desc{sizeof desc, &s.entity, 1, 0, 0, 0, given, 1};
    return wb_clone_group(s.world, &desc, &handle, 1);
}

wb_status migrate(Scene &s, const wb_migration_desc *migration) {
    const wb_load_desc desc{sizeof desc, 0, 0, 1, migration};
    return s.load(&desc);
}

wb_status load_module(Scene &s, const wb_module_desc *desc) {
    offer_module(desc);
    return wb_plugin_load(s.app, WB_OFFERING_MODULE);
}

wb_status travel(Scene &s, const wb_travel_desc *desc) {
    const wb_level_desc level{sizeof level, NAME, nullptr, nullptr, 0, succeed};
    EXPECT_OK(wb_level_add(s.app, &level));
    return wb_travel(s.app, desc);
}

wb_status bake_nothing(Scene &s, wb_particle_bake_desc *desc, wb_particle_bake_info *info) {
    const std::string sources = s.folder_text + "/sources", baked = s.folder_text + "/baked";
    fs::create_directories(s.folder / "sources");
    desc->source = sources.c_str();
    desc->output = baked.c_str();
    return wb_particle_bake(desc, info);
}

wb_status bake_with_info(Scene &s, wb_particle_bake_info *info) {
    auto desc = sized<wb_particle_bake_desc>();
    return bake_nothing(s, &desc, info);
}

wb_status draw(Scene &s, const wb_particle_camera *camera) {
    auto mesh = sized<wb_particle_mesh>();
    return wb_particle_stage_draw(s.stage, camera, 0, &mesh);
}

template <class Describe> wb_status with_snapshot(Scene &s, Describe describe) {
    wb_snapshot snapshot = 0;
    EXPECT_OK(wb_snapshot_open(s.data, s.size, nullptr, &snapshot));
    const wb_status status = describe(snapshot);
    wb_snapshot_close(snapshot);
    return status;
}

wb_status describe_report(Scene &s, wb_report_info *info) {
    EXPECT_OK(s.load(nullptr, &handle));
    const wb_status status = wb_report_describe(handle, info);
    wb_report_destroy(handle);
    return status;
}

void *allocate(void * /*user*/, uint64_t size) {
    return ::operator new(size);
}

void release(void * /*user*/, void *memory) {
    ::operator delete(memory);
}

int32_t force;
wb_entity original;

std::map<std::string, Probe> descriptors() {
    const Scene any; // Every scene has the same ids.
    original = any.entity;
    return {
        READS(wb_allocator, user,
              briefly(INTO(made, wb_particle_buffers_create(it, made)), wb_particle_buffers_destroy), allocate,
              release),
        READS(wb_app_config, world, briefly(INTO(made, wb_app_create(it, made)), wb_app_destroy), 0),
        READS(wb_app_hook_desc, user, wb_app_hook_add(s.app, it, &handle), WB_APP_WORLD_CHANGED, succeed),
        READS(wb_argument, count, call_method(s, it), WB_I32, &force),
        READS(wb_callback, user, call_opaque(s, WB_ARG_FUNCTION, it), 0, succeed),
        READS(wb_command, target, record(s, it), WB_COMMAND_DESTROY, any.entity),
        READS(wb_enumerator_desc, value, register_with(s, nullptr, it), "zero"),
        READS(wb_field_desc, type_name, register_with(s, it, nullptr), "x", 0, WB_F32),
        READS(wb_group_desc, cluster, wb_clone_group(s.world, it, &handle, 1), &original, 1),
        READS(wb_hooks_desc, on_set, wb_type_set_hooks(s.world, s.point, it), 0, succeed),
        READS(wb_level_desc, user, wb_level_add(s.app, it), NAME, nullptr, nullptr, 0, succeed),
        READS(wb_load_desc, cluster, s.load(it), 0),
        READS(wb_method_desc, params, s.define_tool(it), "use", nullptr, succeed),
        READS(wb_method_param_desc, flags, define_method(s, it), "force", WB_I32),
        READS(wb_migration_desc, user, migrate(s, it), any.point, succeed),
        READS(wb_module_desc, min_version, load_module(s, it), WB_ABI_VERSION),
        READS(wb_observer_desc, user, wb_observer_create(s.world, it, &handle), WB_ON_ADD, any.point, 0, nullptr,
              succeed),
        READS(wb_override, values, clone_with(s, it), any.point),
        READS(wb_param_desc, query, s.add_system(it), WB_PARAM_RES, WB_TIME),
        READS(wb_particle_bake_desc, root, bake_nothing(s, it, nullptr), 0),
        READS(wb_particle_camera, forward, draw(s, it), {0, 0, 1}),
        READS(wb_particle_play_desc, seed, s.play(it, &handle), 0),
        READS(wb_particle_setup, offset, wb_particle_system_setup(s.system(), it), {}),
        READS(wb_particle_stage_config, max_particles,
              briefly(INTO(made, wb_particle_stage_create(it, made)), wb_particle_stage_destroy), 0),
        READS(wb_place, cluster, wb_spawn(s.world, it, nullptr, nullptr, 0, &handle), 0),
        READS(wb_plugin_desc, finish, wb_plugin_add(s.app, it, 1), NAME, succeed),
        READS(wb_query_desc, terms, wb_query_create(s.world, it, &handle), nullptr),
        READS(wb_resource_desc, flags, wb_app_resource_define(s.app, it), any.tool),
        READS(wb_run_desc, user, run(s, it), succeed),
        READS(wb_save_desc, flags, briefly(INTO(made, wb_save(s.world, it, made)), wb_bytes_destroy), 0),
        READS(wb_scope, clusters, wb_world_hash(s.world, it, &handle), 0),
        READS(wb_system_desc, params, wb_system_add(s.app, it), NAME, nullptr, nullptr, succeed),
        READS(wb_system_set_desc, before, wb_system_set_add(s.app, it), NAME),
        READS(wb_term, flags, query_with(s, it, &handle), any.point, WB_TERM_READ),
        READS(wb_travel_desc, mode, travel(s, it), NAME),
        READS(wb_type_desc, size, wb_register_all(s.world, it, 1, nullptr), NAME, WB_CATEGORY_TAG),
        READS(wb_world_config, seed, briefly(INTO(made, wb_world_create(it, made)), wb_world_destroy), 0),
    };
}

std::map<std::string, Probe> results() {
    return {
        FILLS(wb_app_info, wb_app_describe(s.app, it)),
        FILLS(wb_chunk_info, wb_chunk_describe(s.world, 0, it)),
        FILLS(wb_difference, wb_world_compare(s.world, s.world, nullptr, it)),
        FILLS(wb_entity_info, wb_entity_describe(s.world, s.entity, it)),
        FILLS(wb_field_info, wb_field_find(s.world, s.point, "x", it)),
        FILLS(wb_object, call_opaque(s, WB_ARG_OBJECT | WB_ARG_RESULT, it)),
        FILLS(wb_particle_bake_info, bake_with_info(s, it)),
        FILLS(wb_particle_bounds, wb_particle_system_live_bounds(s.system(), it)),
        FILLS(wb_particle_effect_info, wb_particle_system_effect(s.system(), it)),
        FILLS(wb_particle_sprite_frame, wb_particle_system_sprite_frame(s.system(), 1, 0, it)),
        FILLS(wb_particle_mesh, wb_particle_stage_draw(s.stage, nullptr, 0, it)),
        FILLS(wb_particle_points, wb_particle_system_points(s.system(), it)),
        FILLS(wb_particle_stage_info, wb_particle_stage_describe(s.stage, it)),
        FILLS(wb_particle_system_info, wb_particle_system_describe(s.system(), it)),
        FILLS(wb_report_info, describe_report(s, it)),
        FILLS(wb_snapshot_info, with_snapshot(s, [&](wb_snapshot open) { return wb_snapshot_describe(open, it); })),
        FILLS(wb_stored_type_info,
              with_snapshot(s, [&](wb_snapshot open) { return wb_snapshot_describe_type(open, 0, it); })),
        FILLS(wb_system_info, (s.add_system(nullptr), wb_system_describe(s.app, "idle", it))),
        FILLS(wb_world_info, wb_world_describe(s.world, it)),
    };
}

// The library makes these and a program only reads them, so no other size ever reaches it.
const char *const LENT[] = {"wb_app_notice",      "wb_batch", "wb_migration",      "wb_note",
                            "wb_notice",          "wb_url",   "wb_particle_batch", "wb_particle_bake_item",
                            "wb_particle_backend"};

class Descriptors : public testing::Test {
    void SetUp() override {
        if (!wb_particle_backend_at(1)) GTEST_SKIP() << "needs WB_SPARK and WB_EFFEKSEER";
    }
};

TEST(SizedStructs, EachInTheHeadersHasAnEntryHere) {
    const std::multiset<std::string> declared = {
#include "sized_structs.inc"
    };
    std::multiset<std::string> covered(std::begin(LENT), std::end(LENT));
    for (const auto &table : {descriptors(), results()}) {
        for (const auto &entry : table) covered.insert(entry.first);
    }
    for (const std::string &name : declared) EXPECT_EQ(covered.count(name), 1u) << name << " needs one entry";
    EXPECT_EQ(covered.size(), declared.size());
}

TEST_F(Descriptors, AnOlderShorterOneIsAccepted) {
    for (const auto &[name, probe] : descriptors()) {
        EXPECT_LT(probe.needed, probe.bytes.size()) << name;
        EXPECT_OK(probe.call_at(probe.needed, 0)) << name;
    }
}

TEST_F(Descriptors, ANewerLongerOneIsAcceptedOnlyIfWhatIsUnknownIsZero) {
    for (const auto &[name, probe] : descriptors()) {
        const size_t longer = probe.bytes.size() + 8;
        EXPECT_OK(probe.call_at(longer, 0)) << name;
        EXPECT_EQ(probe.call_at(longer, 1), WB_ERROR_VERSION) << name;
    }
}

TEST_F(Descriptors, AResultKeepsItsSizeAndWhatIsUnknownBecomesZero) {
    for (const auto &[name, probe] : results()) {
        for (const size_t size : {probe.needed, probe.bytes.size() + 8}) {
            std::vector<uint8_t> filled;
            EXPECT_OK(probe.call_at(size, 1, &filled)) << name;
            uint32_t struct_size = 0;
            std::memcpy(&struct_size, filled.data(), sizeof struct_size);
            EXPECT_EQ(struct_size, size) << name;
            for (size_t at = probe.bytes.size(); at < size; at++) EXPECT_EQ(filled[at], 0) << name;
        }
    }
}

} // namespace
