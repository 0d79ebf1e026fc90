// Scratch folders to bake in, stages and systems that clean up after themselves, and sources in a few words.
#pragma once

#include "status.hpp"

#include <xxhash.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace wbtest {

namespace fs = std::filesystem;
using Vec = std::array<float, 3>;
constexpr float FRAME = 1.0f / 60;

inline void must(wb_status status) {
    if (status != WB_OK) throw std::runtime_error(wb_last_error());
}

inline std::string read_file(const fs::path &path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

inline std::string replaced(std::string text, const std::string &from, const std::string &to) {
    if (text.find(from) == std::string::npos) throw std::runtime_error("nothing to replace: " + from);
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

// An edited baked file with its checksum made right again.
inline std::string sealed(std::string bytes) {
    const size_t size = bytes.size() - sizeof(XXH64_canonical_t);
    XXH64_canonicalFromHash(reinterpret_cast<XXH64_canonical_t *>(&bytes[size]), XXH3_64bits(bytes.data(), size));
    return bytes;
}

// A struct for the library to fill, or a descriptor with every default.
template <class Struct> Struct sized() {
    Struct value{};
    value.struct_size = sizeof value;
    return value;
}

struct Outcome {
    uint32_t outcome;
    std::string output, error, warnings;
};

struct Report {
    wb_status status;
    wb_particle_bake_info info;
    std::map<std::string, Outcome> files;

    std::vector<std::string> named(uint32_t outcome) const {
        std::vector<std::string> names;
        for (const auto &[name, file] : files) {
            if (file.outcome == outcome) names.push_back(name);
        }
        return names;
    }
};

inline Report bake_folder(const fs::path &source, const fs::path &output, uint32_t flags = 0,
                          const wb_allocator *allocator = nullptr) {
    Report report{WB_OK, sized<wb_particle_bake_info>(), {}};
    const std::string from = source.u8string(), to = output.u8string();
    auto desc = sized<wb_particle_bake_desc>();
    desc.flags = flags;
    desc.source = from.c_str();
    desc.output = to.c_str();
    desc.allocator = allocator;
    desc.user = &report;
    desc.progress = [](void *user, const wb_particle_bake_item *item) -> wb_status {
        static_cast<Report *>(user)->files[item->source] = {item->outcome, item->output, item->error, item->warnings};
        return WB_OK;
    };
    report.status = wb_particle_bake(&desc, &report.info);
    return report;
}

class Stage {
  public:
    explicit Stage(const wb_particle_stage_config *desc = nullptr) {
        must(wb_particle_stage_create(desc, &handle_));
    }
    Stage(const Stage &) = delete;
    Stage &operator=(const Stage &) = delete;
    ~Stage() {
        wb_particle_stage_destroy(handle_);
    }
    operator wb_particle_stage() const {
        return handle_;
    }

  private:
    wb_particle_stage handle_ = 0;
};

// Its stage destroys it.
struct System {
    wb_particle_system handle = 0;

    System(wb_particle_stage stage, const std::string &path, uint64_t seed = 1, uint32_t max_particles = 0) {
        const wb_particle_play_desc desc{sizeof desc, max_particles, seed, nullptr};
        must(wb_particle_stage_play(stage, path.c_str(), &desc, &handle));
    }
    explicit System(wb_particle_system playing) : handle(playing) {}
    operator wb_particle_system() const {
        return handle;
    }
    const System &step(int frames = 1) const {
        for (int i = 0; i < frames; i++) must(wb_particle_system_update(handle, FRAME));
        return *this;
    }
    wb_particle_system_info info() const {
        auto info = sized<wb_particle_system_info>();
        must(wb_particle_system_describe(handle, &info));
        return info;
    }
    uint32_t count() const {
        return info().count;
    }
    wb_particle_points points() const {
        auto points = sized<wb_particle_points>();
        must(wb_particle_system_points(handle, &points));
        return points;
    }
    std::vector<Vec> positions() const {
        const wb_particle_points all = points();
        std::vector<Vec> list;
        for (const float *at = all.positions; list.size() < all.count; at += 3) list.push_back({at[0], at[1], at[2]});
        return list;
    }
    wb_particle_mesh mesh(const wb_particle_camera *camera = nullptr) const {
        auto mesh = sized<wb_particle_mesh>();
        must(wb_particle_system_draw(handle, camera, 0, &mesh));
        return mesh;
    }
    void move_to(Vec offset) const {
        auto setup = sized<wb_particle_setup>();
        std::copy(offset.begin(), offset.end(), setup.offset);
        must(wb_particle_system_setup(handle, &setup));
    }
};

inline bool has_backend(const std::string &name) {
    for (uint32_t i = 0; wb_particle_backend_at(i); i++) {
        if (name == wb_particle_backend_at(i)->name) return true;
    }
    return false;
}

class Studio : public testing::Test {
  protected:
    const fs::path home = fs::temp_directory_path() / ("worldbit-particles-" + std::to_string(std::random_device{}()));
    const fs::path sources = home / "sources", baked = home / "baked";
    Stage stage;

    void SetUp() override {
        if (!has_backend("SPARK") || !has_backend("Effekseer")) GTEST_SKIP() << "needs WB_SPARK and WB_EFFEKSEER";
    }
    void TearDown() override {
        fs::remove_all(home);
    }
    void write(const std::string &name, const std::string &text) const {
        fs::create_directories((sources / fs::u8path(name)).parent_path());
        std::ofstream(sources / fs::u8path(name), std::ios::binary) << text;
    }
    Report bake(uint32_t flags = 0) const {
        return bake_folder(sources, baked, flags);
    }

    // Bakes one source under a name of its own, whose extension follows from the text.
    Outcome try_bake(const std::string &text) {
        const bool spark = replaced(text + '\0', std::string(1, '\0'), "").find("<SPARK") != std::string::npos;
        const std::string name = "effect" + std::to_string(++effects_) + (spark ? ".spark" : ".efkproj");
        write(name, text);
        return bake_folder(sources / name, baked).files.at(name);
    }
    std::string path_of(const std::string &text) {
        const Outcome file = try_bake(text);
        if (file.outcome == WB_PARTICLE_FAILED) throw std::runtime_error(file.error);
        return (baked / file.output).u8string();
    }
    System play(const std::string &text, uint64_t seed = 1) {
        return {stage, path_of(text), seed};
    }

  private:
    int effects_ = 0;
};

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

inline testing::AssertionResult is_near(const float *actual, Vec expected, float tolerance) {
    for (size_t i = 0; i < 3; i++) {
        if (std::abs(actual[i] - expected[i]) <= tolerance) continue;
        return testing::AssertionFailure() << "it is at " << actual[0] << ", " << actual[1] << ", " << actual[2];
    }
    return testing::AssertionSuccess();
}
inline testing::AssertionResult is_near(Vec actual, Vec expected, float tolerance) {
    return is_near(actual.data(), expected, tolerance);
}
#define EXPECT_AT(actual, x, y, z) EXPECT_TRUE(::wbtest::is_near(actual, {x, y, z}, 2e-3f))

// tag("A/B", "1") is <A><B>1</B></A>.
inline std::string tag(const std::string &path, const std::string &content = "") {
    const size_t slash = path.find('/');
    const std::string name = path.substr(0, slash);
    return "<" + name + ">" + (slash == std::string::npos ? content : tag(path.substr(slash + 1), content)) + "</" +
           name + ">";
}

namespace spark {

// An attrib with a value, or with objects.
inline std::string set(const std::string &id, const std::string &value) {
    if (!value.empty() && value[0] == '<') return "<attrib id=\"" + id + "\">" + value + "</attrib>\n";
    return "<attrib id=\"" + id + "\" value=\"" + value + "\"/>\n";
}
inline std::string burst(const std::string &type, int count, const std::string &more = "") {
    return tag(type, set("tank", std::to_string(count)) + set("flow", "-1") + more);
}
inline std::string system(const std::string &groups) {
    return tag("SPARK/System", "\n" + set("groups", groups));
}
inline std::string group(const std::string &emitters, const std::string &more = "", const std::string &renderer = "") {
    return tag("Group", set("emitters", emitters) + more + set("renderer", tag("SparkQuadRenderer", renderer)));
}
inline std::string effect(const std::string &emitters, const std::string &more = "", const std::string &renderer = "") {
    return system(group(emitters, more, renderer));
}
inline std::string textured(const std::string &path) {
    return effect(burst("RandomEmitter", 5), "", set("texture", path));
}

} // namespace spark

namespace efk {

inline std::string range(double low, double high) {
    std::ostringstream text;
    text << "<Min>" << low << "</Min><Max>" << high << "</Max>";
    return text.str();
}
inline std::string exactly(double value) {
    return range(value, value);
}
inline std::string xyz(double x, double y, double z) {
    return tag("X", exactly(x)) + tag("Y", exactly(y)) + tag("Z", exactly(z));
}
inline std::string moving(double x, double y, double z) {
    return tag("LocationValues", tag("Type", "1") + tag("PVA/Velocity", xyz(x, y, z)));
}
inline std::string spawns(int count, double interval, const std::string &more = "") {
    return tag("CommonValues", tag("MaxGeneration/Value", std::to_string(count)) +
                                   tag("Generation/GenerationTime", exactly(interval)) + more);
}
inline std::string shape(int type, const std::string &more = "") {
    return tag("DrawingValues", tag("Type", std::to_string(type)) + more);
}
inline std::string node(const std::string &values, const std::string &children = "") {
    return tag("Node", tag("Name", "Ember") + "\n" + values + tag("Children", children));
}
inline std::string project(const std::string &nodes, const std::string &version = "1.80") {
    return tag("EffekseerProject", "\n" + tag("Root/Children", nodes) + tag("ToolVersion", version));
}
inline std::string effect(const std::string &values) {
    return project(node(values));
}
inline std::string textured(const std::string &path) {
    return effect(tag("RendererCommonValues/ColorTexture", path));
}

} // namespace efk

} // namespace wbtest
