// Calls whose work depends on what was set up before them: busy frames, travel, loads in the background, and bakes.
#include "calls.hpp"
#include "world.hpp"

#include <fstream>

namespace faults {

// The status of a series whose first step has changed something: the first failure, as a positive status.
static wb_status series(std::initializer_list<std::function<wb_status()>> steps) {
    for (const auto &step : steps) {
        const wb_status status = step();
        if (status == WB_OK) continue;
        const std::string message = wb_last_error();
        return wb_fail(status < WB_OK ? WB_PARTIAL_CALLBACK : status, message.c_str());
    }
    return WB_OK;
}

static std::function<wb_status()> frame(Scene &scene) {
    return [&scene] { return wb_app_update(scene.app, 0.04); };
}

// Gives each plugin something to do in the next frame.
static void keep_busy(Scene &scene) {
    add_plugins(scene, true);
    for (const char *method : {"Assets.add_root", "Input.bind", "Input.press", "Timers.interval", "Tween.sequence",
                               "Spatial.pairs", "Prefabs.define", "Prefabs.spawn", "Particles.play"})
        use(scene, method);
    use(scene, "Timers.delay", {{"duration", word(0.01)}});
    use(scene, "Tween.to", {{"duration", word(0.01)}});
    scene.add(scene.hero, {"wb.Joint", "wb.ParticleEmitter"});
    auto *emitter =
        static_cast<wb_particle_emitter *>(wb_mut(scene.world(), scene.hero, scene.type("ParticleEmitter")));
    must(
        wb_string_assign(scene.world(), &emitter->effect, input_path("baked/more/ember.wbefk").c_str(), WB_TERMINATED));
}

static Call busy_frame(Scene &scene) {
    keep_busy(scene);
    return {frame(scene)};
}

static Call busy_rollback(Scene &scene) {
    keep_busy(scene);
    must(frame(scene)());
    const wb_checkpoint mark = valid_value(scene, "wb_checkpoint");
    must(frame(scene)());
    return {[&scene, mark] {
        const wb_status status = wb_restore(scene.world(), mark, WB_RESTORE_REPORT);
        return status == WB_OK ? series({frame(scene)}) : status;
    }};
}

static Call busy_play_in_editor(Scene &scene) {
    keep_busy(scene);
    auto *play = static_cast<wb_app *>(scene.room(sizeof(wb_app)));
    scene.own("wb_app", play);
    return {[&scene, play] { return wb_app_play_in_editor(scene.app, play); }};
}

static void add_file_level(Scene &scene) {
    const wb_level_desc level{sizeof level, "cave", scene.text(input_path("level.wb"))};
    must(wb_level_add(scene.app, &level));
}

template <uint32_t flags> Call travel_to_file(Scene &scene) {
    if (flags == 0) keep_busy(scene);
    add_file_level(scene);
    const wb_travel_desc travel{sizeof travel, "cave?dark", WB_TRAVEL_ABSOLUTE, flags, nullptr, &scene.hero, 1};
    must(wb_travel(scene.app, &travel));
    if (flags == 0) return {frame(scene)};
    return {[&scene] { return series({frame(scene), [&] { return wb_travel_wait(scene.app); }, frame(scene)}); }};
}

static Call merge_file(Scene &scene) {
    add_file_level(scene);
    return {[&scene] { return wb_level_merge(scene.app, "cave", 2); }};
}

static Call parallel_run(Scene &scene) {
    auto *world = static_cast<wb_world *>(scene.room(sizeof(wb_world)));
    const wb_world_config settings = wbtest::config(0, scene.memory.get(), 3);
    scene.own("wb_world", world);
    scene.spawn({"Position"}, 2);
    must(wb_world_clone(scene.world(), &settings, world));
    const wb_term term = WB_WRITE(scene.type("Position"));
    const wb_query_desc desc{sizeof desc, &term, 1};
    wb_query query = 0;
    must(wb_query_create(*world, &desc, &query));
    const auto disable = [](void *, const wb_batch *batch, wb_commands commands) {
        return wb_commands_add(commands, batch->entities[0], WB_DISABLED, nullptr);
    };
    return {[&scene, world, query, disable] {
        const wb_run_desc run{sizeof run, disable, nullptr, WB_LOOP_PACKED | WB_LOOP_ENTITIES, WB_RUN_PARALLEL};
        const wb_status status = wb_query_run(query, &run);
        if (status == WB_OK) scene.remark = std::to_string(wb_has(*world, scene.hero, WB_DISABLED));
        return status;
    }};
}

// The asset's text becomes a part of the state.
static Call read_asset(Scene &scene, const char *how) {
    add_plugins(scene);
    std::ofstream(scene.output_path("note.txt")) << "The dog is asleep";
    use(scene, "Assets.add_root", {{"folder", word(scene.output_path())}});
    use(scene, "Assets.add_root");
    use(scene, "Assets.add_text_loader");
    return {[&scene, how] {
        const wb_type assets = scene.type("wb.Assets");
        uint64_t asset = 0;
        wb_argument load[] = {WB_ARGUMENT(WB_STRING, "note.txt"), WB_ARGUMENT(WB_U64, &asset)};
        wb_argument read[] = {WB_ARGUMENT(WB_U64, &asset), WB_ARGUMENT(WB_STRING, nullptr)};
        wb_status status = wb_method_call(scene.app, assets, how, load, 2);
        if (status != WB_OK) return status;
        status = series({[&] { return wb_method_call(scene.app, assets, "wait", read, 1); },
                         [&] { return wb_method_call(scene.app, assets, "get_text", read, 2); }});
        if (status == WB_OK) scene.remark = static_cast<const char *>(read[1].data);
        return status;
    }};
}

static Call spawn_prefab_from_file(Scene &scene) {
    add_plugins(scene);
    use(scene, "Assets.add_root");
    use(scene, "Prefabs.add_file");
    return prepare_method(scene, "Prefabs.spawn_many");
}

// A call as a callback's user pointer.
using Held = std::function<wb_status()>;

template <class Argument> wb_status run_held(void *user, Argument) {
    return (*static_cast<Held *>(user))();
}

static void release_held(void *user) {
    delete static_cast<Held *>(user);
}

static Call rebuild_scene_in_a_frame(Scene &scene) {
    add_plugins(scene);
    use(scene, "Assets.add_root");
    use(scene, "SceneManager.add_file");
    const Call reload = prepare_method(scene, "SceneManager.reload");
    auto system = wbtest::sized<wb_system_desc>();
    system.name = "request";
    system.schedule = WB_STARTUP;
    system.callback = run_held<void *const *>;
    system.release = release_held;
    system.user = new Held(reload.run);
    must(wb_system_add(scene.app, &system));
    must(frame(scene)());
    return {frame(scene)};
}

// One source is as it was, one has changed, and one is gone.
static Call bake_again(Scene &scene) {
    const std::string sources = scene.output_path("sources");
    std::filesystem::copy(input_path("sources"), sources, std::filesystem::copy_options::recursive);
    std::filesystem::copy(sources + "/puff.spark", sources + "/gone.spark");
    std::filesystem::copy(sources + "/puff.spark", sources + "/changed.spark");
    auto desc = wbtest::sized<wb_particle_bake_desc>();
    desc.source = scene.text(sources);
    desc.output = scene.output_path("baked");
    desc.allocator = scene.memory.get();
    must(wb_particle_bake(&desc, nullptr));
    std::string text = files_in(sources).at("/puff.spark");
    std::ofstream(sources + "/changed.spark") << text.replace(text.find("\"2\""), 3, "\"3\"");
    std::filesystem::remove(sources + "/gone.spark");
    return {[desc] { return wb_particle_bake(&desc, nullptr); }};
}

static Call save_through_a_link(Scene &scene) {
    std::ofstream(scene.output_path("saved.wb")) << "an earlier save";
    const char *link = scene.output_path("latest.wb");
    std::filesystem::create_symlink("saved.wb", link);
    return {[&scene, link] { return wb_save_file(scene.world(), nullptr, link); }};
}

// There a spawn gets its id at once, and all else waits in the queue.
static Call in_an_observer(Scene &scene, const char *method) {
    add_plugins(scene);
    const Call call = prepare_method(scene, method);
    const wb_type event = scene.type("Said");
    auto desc = wbtest::sized<wb_observer_desc>();
    desc.on = WB_ON_TRIGGER;
    desc.type = event;
    desc.callback = run_held<const wb_notice *>;
    desc.user = new Held(call.run);
    desc.release = release_held;
    wb_observer observer = 0;
    must(wb_observer_create(scene.world(), &desc, &observer));
    return {[&scene, event] { return wb_trigger(scene.world(), scene.hero, event, nullptr); }};
}

std::vector<Recipe> story_recipes() {
    return {
        {"a busy frame", busy_frame},
        {"a rollback of busy frames", busy_rollback},
        {"playing a busy editor", busy_play_in_editor},
        {"a busy travel to a file", travel_to_file<0>},
        {"a seamless travel to a file", travel_to_file<WB_TRAVEL_SEAMLESS>},
        {"merging a file", merge_file},
        {"a parallel run", parallel_run},
        {"reading an asset", [](Scene &scene) { return read_asset(scene, "load"); }},
        {"reading an asset in the background", [](Scene &scene) { return read_asset(scene, "load_in_background"); }},
        {"spawning a prefab from a file", spawn_prefab_from_file},
        {"rebuilding a scene in a frame", rebuild_scene_in_a_frame},
        {"a tween in an observer", [](Scene &scene) { return in_an_observer(scene, "Tween.to_many"); }},
        {"a timer in an observer", [](Scene &scene) { return in_an_observer(scene, "Timers.delay"); }},
        {"a prefab in an observer", [](Scene &scene) { return in_an_observer(scene, "Prefabs.instantiate"); }},
        {"baking again", bake_again},
        {"saving through a link", save_through_a_link},
    };
}

} // namespace faults
