// Sets the scene, and the files that it reads.
#include "scene.hpp"

#include "plugins/folder.hpp"
#include "world.hpp"

#include <fstream>
#include <sstream>

namespace faults {

namespace fs = std::filesystem;

void must(wb_status status) {
    if (status != WB_OK) throw std::runtime_error(wb_last_error());
}

static const apptest::Folder &home() {
    static const apptest::Folder folder;
    return folder;
}

static void write_inputs() {
    const Scene scene;
    home().write("level.wb", scene.saved());
    home().write("knight.wb", scene.saved(WB_SNAPSHOT_ENTITIES));
    home().write("note.txt", "Beware of the dog");
    home().write("sources/glow.png", "pixels");
    home().write("sources/puff.spark", R"(<SPARK><System><attrib id="groups"><Group>
        <attrib id="capacity" value="4"/><attrib id="life time" value="0.1;0.1"/>
        <attrib id="emitters"><RandomEmitter>
          <attrib id="tank" value="2"/><attrib id="flow" value="-1"/></RandomEmitter></attrib>
        <attrib id="renderer"><SparkQuadRenderer><attrib id="texture" value="glow.png"/></SparkQuadRenderer></attrib>
        </Group></attrib></System></SPARK>)");
    home().write("sources/more/ember.efkproj", R"(<EffekseerProject><Root><Children><Node>
        <CommonValues><Life><Min>4</Min><Max>4</Max></Life></CommonValues>
        <RendererCommonValues><ColorTexture>../glow.png</ColorTexture></RendererCommonValues>
        </Node></Children></Root><ToolVersion>1.80</ToolVersion></EffekseerProject>)");
    const std::string sources = home().text("sources"), baked = home().text("baked");
    const wb_particle_bake_desc desc{sizeof desc, WB_PARTICLE_BAKE_STRICT, sources.c_str(), baked.c_str()};
    must(wb_particle_bake(&desc, nullptr));
}

std::string input_path(const std::string &name) {
    [[maybe_unused]] static const bool written = (write_inputs(), true);
    return home().text(name);
}

Files files_in(const std::string &folder) {
    Files files;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_directory() || entry.path().filename() == ".worldbit-bake") continue;
        std::ostringstream bytes;
        bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
        files[entry.path().string().substr(folder.size())] = bytes.str();
    }
    return files;
}

Scene::Scene() {
    const wb_world_config settings = wbtest::config(WB_WORLD_TRACK_CREATED, memory.get());
    const wb_app_config config{sizeof config, WB_CONTEXT_GAME, &settings};
    must(wb_app_create(&config, &app));
    must(wbtest::register_samples(world()));
    must(wb_cluster_register(world(), 1));
    must(wb_cluster_register(world(), 2));
    hero = spawn({"Position", "Health", "Name", "Bag", "Enemy"});
    rival = spawn({"Position"});
    child = spawn({"Position"}, 0);
    unloaded = spawn({});
    dead = spawn({});
    must(wb_link(world(), child, WB_CHILD_OF, hero));
    must(wb_link(world(), hero, type("Likes"), rival));
    must(wb_unload(world(), unloaded));
    must(wb_destroy(world(), dead));
}

Scene::~Scene() {
    end();
}

void Scene::end() {
    if (!app) return;
    memory.stop_failing();
    wb_world_thaw(world());
    // Some have gone with what owned them, and some were never made.
    for (size_t i = owned_.size(); i-- > 0;) owned_[i].first->call(static_cast<const Word *>(owned_[i].second));
    wb_app_destroy(app);
    app = 0;
    EXPECT_EQ(memory.live_blocks(), 0) << "memory has leaked";
}

wb_type Scene::type(const char *name) const {
    const wb_type found = wb_type_find(world(), name);
    must(wbtest::status_of(found));
    return found;
}

wb_entity Scene::spawn(std::initializer_list<const char *> types, uint32_t cluster) const {
    const wb_place place = wbtest::in_cluster(cluster);
    wb_entity entity = 0;
    must(wb_spawn(world(), &place, nullptr, nullptr, 0, &entity));
    add(entity, types);
    return entity;
}

void Scene::add(wb_entity entity, std::initializer_list<const char *> types) const {
    for (const char *name : types) must(wb_add(world(), entity, type(name), nullptr));
}

std::string Scene::saved(uint32_t scope) const {
    auto desc = wbtest::sized<wb_save_desc>();
    if (scope == WB_SNAPSHOT_ENTITIES) desc = {sizeof desc, scope, WB_SAVE_CHILDREN, 0, 0, 1, &hero};
    std::string bytes;
    const auto append = [](void *user, const void *data, uint64_t size) -> wb_status {
        static_cast<std::string *>(user)->append(static_cast<const char *>(data), size);
        return WB_OK;
    };
    must(wb_save_stream(world(), &desc, append, &bytes));
    return bytes;
}

void *Scene::room(size_t size) {
    return rooms_.emplace_back(size / sizeof(Word) + 1).data();
}

const char *Scene::text(const std::string &bytes) {
    return static_cast<const char *>(std::memcpy(room(bytes.size()), bytes.data(), bytes.size()));
}

const char *Scene::output_path(const std::string &name) {
    if (output_.empty()) {
        output_ = input_path("output/");
        fs::remove_all(output_);
        fs::create_directory(output_);
    }
    return text(output_ + name);
}

Files Scene::output_files() const {
    return output_.empty() ? Files() : files_in(output_);
}

void Scene::own(const std::string &type, const void *handle) {
    call_at_end(destroyer_of(type), handle);
}

void Scene::call_at_end(const Function &function, const void *handle) {
    owned_.emplace_back(&function, handle);
}

std::string Scene::state() const {
    if (!world()) return "no app";
    uint64_t hash = 0;
    uint32_t systems = 0, plugins = 0, levels = 0;
    auto info = wbtest::sized<wb_app_info>();
    must(wb_world_validate(world()));
    must(wb_world_hash(world(), nullptr, &hash));
    must(wb_system_list(app, nullptr, nullptr, 0, &systems));
    must(wb_plugin_list(app, nullptr, 0, &plugins));
    must(wb_level_list(app, nullptr, 0, &levels));
    must(wb_app_describe(app, &info));
    std::ostringstream out;
    out << "hash " << hash << ", " << systems << " systems, " << plugins << " plugins, " << levels << " levels, travel "
        << info.travel << ", " << releases << " releases " << remark;
    return out.str();
}

} // namespace faults
