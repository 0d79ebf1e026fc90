// Particle sources and baked effects: each is refused with a reason, or plays and draws.
#include "fuzz.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace fuzz::effects {

namespace fs = std::filesystem;

Bytes read_file(const fs::path &path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

// Whether it loads.
bool play(const char *name, const Bytes &bytes) {
    const Memory memory;
    auto desc = wbtest::sized<wb_particle_stage_config>();
    desc.allocator = memory.get();
    wb_particle_stage stage = 0;
    require_ok(wb_particle_stage_create(&desc, &stage), "a stage is made");
    const bool loads = wb_particle_stage_add(stage, name, bytes.data(), bytes.size()) == WB_OK;
    auto settings = wbtest::sized<wb_particle_play_desc>();
    settings.max_particles = 100;
    wb_particle_system system = 0;
    for (int round = 0;
         round < 4 && loads && (system || wb_particle_stage_play(stage, name, &settings, &system) == WB_OK); round++) {
        auto points = wbtest::sized<wb_particle_points>();
        auto mesh = wbtest::sized<wb_particle_mesh>();
        require_ok(round == 3 ? wb_particle_system_stop(system) : WB_OK, "a system stops");
        require_ok(wb_particle_system_update(system, 0.2f), "a system updates");
        wb_particle_system_points(system, &points);
        if (wb_particle_system_draw(system, nullptr, 0, &mesh) != WB_OK) continue;
        for (uint32_t i = 0; i < mesh.index_count; i++)
            require(mesh.indices[i] < mesh.vertex_count, "an index names a vertex");
    }
    require_ok(wb_particle_stage_destroy(stage), "a stage is destroyed");
    return loads;
}

struct Folder {
    Folder() {
        fs::create_directories(path / "sources");
    }
    Folder(const Folder &) = delete;
    Folder &operator=(const Folder &) = delete;
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
    fs::path path = fs::temp_directory_path() / ("worldbit-fuzz-" + std::to_string(std::random_device()()));
};

void bake(Input &input, const char *source_name, const char *baked_name) {
    const Folder folder;
    const Memory memory;
    const std::string source = (folder.path / "sources" / source_name).string(),
                      output = (folder.path / "baked").string();
    std::ofstream(source, std::ios::binary) << input.rest();
    const wb_particle_bake_desc desc{sizeof desc, 0,       source.c_str(), output.c_str(),
                                     nullptr,     nullptr, nullptr,        memory.get()};
    if (wb_particle_bake(&desc, nullptr) == WB_OK) {
        require(play(baked_name, read_file(fs::path(output) / baked_name)), "what was baked loads");
    } else {
        require(std::strstr(wb_last_error(), source_name) != nullptr, "a refusal names the file");
    }
}

// Puts an extreme in place of a number, which leaves the XML well-formed.
void edit_number(Bytes &text, uint32_t seed) {
    static const char *const extremes[] = {"0",          "1",    "2",    "3",     "4",     "-1",
                                           "255",        "1e-3", "1e-9", "1e-40", "65536", "2147483647",
                                           "4294967296", "1e19", "3e38", "-3e38"};
    std::mt19937 random(seed);
    std::vector<size_t> starts;
    for (size_t at = 1; at < text.size(); at++) {
        if (std::strchr("\">;,(", text[at - 1]) && std::strchr("-0123456789", text[at])) starts.push_back(at);
    }
    if (starts.empty()) return;
    const size_t at = starts[random() % starts.size()];
    text.replace(at, text.find_first_of("\"<;,)", at) - at, extremes[random() % std::size(extremes)]);
}

Seeds files_in(const fs::path &folder, const char *extension) {
    Seeds seeds;
    for (const fs::path &file : fs::directory_iterator(fs::path(WB_PROJECT_DIR) / folder)) {
        if (file.extension() == extension) seeds.push_back(read_file(file));
    }
    return seeds;
}

// The checksum is the last eight bytes, and is made right.
void load(Input &input) {
    Bytes bytes = input.rest();
    if (bytes.size() < 16) return;
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(bytes.data(), bytes.size() - sizeof checksum));
    std::memcpy(&bytes[bytes.size() - sizeof checksum], &checksum, sizeof checksum);
    play(bytes.find("wbefk") < 16 ? "fx.wbefk" : "fx.wbspk", bytes);
}

Seeds baked_files() {
    Seeds seeds = files_in("tests/core/particles/golden", ".wbspk");
    for (const Bytes &seed : files_in("tests/core/particles/golden", ".wbefk")) seeds.push_back(seed);
    return seeds;
}

} // namespace fuzz::effects

const fuzz::Target fuzz::spark{"spark", [](Input &input) { effects::bake(input, "fx.spark", "fx.wbspk"); },
                               [] { return effects::files_in("examples/effects", ".spark"); }, effects::edit_number};
const fuzz::Target fuzz::efkproj{"efkproj", [](Input &input) { effects::bake(input, "fx.efkproj", "fx.wbefk"); },
                                 [] { return effects::files_in("examples/effects", ".efkproj"); },
                                 effects::edit_number};
const fuzz::Target fuzz::baked{"baked", effects::load, effects::baked_files};
