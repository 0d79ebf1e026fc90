// The particle rows: a SPARK group under gravity and friction whose colour changes, an Effekseer node whose sprites
// accelerate, and the same as plain loops.
#include "machine.hpp"
#include "trial.hpp"

#include <worldbit/worldbit.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr int SAMPLES = 100;
constexpr float STEP = 1.0f / 60, LIFE = 3, GRAVITY = -9.8f, FRICTION = 0.2f;
constexpr uint32_t YOUNG = 0xFFC040FF, OLD = 0x80200000;

constexpr const char *SIMPLE = R"(<ColorSimpleInterpolator><attrib id="values" value="0xFFC040FF;0x80200000"/>
    </ColorSimpleInterpolator>)";
constexpr const char *GRAPH = R"(<ColorGraphInterpolator><attrib id="graph keys" value="0;0.3;1"/>
    <attrib id="graph values" value="0xFFC040FF;0xFF4000C0;0x80200000"/></ColorGraphInterpolator>)";

void check(wb_status status) {
    if (status != WB_OK) throw std::runtime_error(wb_last_error());
}

template <class Update> std::vector<double> time_updates(uint32_t count, Update update) {
    std::vector<double> samples;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const auto start = std::chrono::steady_clock::now();
        update();
        const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
        samples.push_back(took.count() / count);
    }
    return samples;
}

uint64_t bits_of(float number) {
    uint32_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}

std::string spark_source(uint32_t count, const char *colors) {
    std::ostringstream text;
    text << R"(<SPARK><System><attrib id="groups"><Group><attrib id="life time" value="3"/>)"
         << R"(<attrib id="capacity" value=")" << count << R"("/><attrib id="color interpolator">)" << colors
         << R"(</attrib><attrib id="emitters"><StraightEmitter><attrib id="flow" value="-1"/>)"
         << R"(<attrib id="tank" value=")" << count << R"("/></StraightEmitter></attrib><attrib id="modifiers">)"
         << R"x(<Gravity><attrib id="value" value="(0,-9.8,0)"/></Gravity>)x"
         << R"(<Friction><attrib id="value" value="0.2"/></Friction></attrib>)"
         << R"(<attrib id="renderer"><SparkQuadRenderer/></attrib></Group></attrib></System></SPARK>)";
    return text.str();
}

/// The first sprite is born in the first frame, and all the others in the second.
std::string effekseer_source(uint32_t count) {
    std::ostringstream text;
    text << "<EffekseerProject><Root><Children><Node><CommonValues><MaxGeneration><Value>" << count
         << "</Value></MaxGeneration><Life><Min>120</Min><Max>120</Max></Life><Generation><GenerationTime>"
         << "<Min>0.00001</Min><Max>0.00001</Max></GenerationTime></Generation></CommonValues>"
         << "<LocationValues><Type>1</Type><PVA><Velocity><Z><Min>2</Min><Max>2</Max></Z></Velocity>"
         << "<Acceleration><Y><Min>-0.5</Min><Max>-0.5</Max></Y></Acceleration></PVA></LocationValues>"
         << "</Node></Children></Root><ToolVersion>1.80</ToolVersion></EffekseerProject>";
    return text.str();
}

wb_particle_system start(wb_particle_stage stage, const std::string &source, const char *name, const char *baked) {
    const ScratchFolder home;
    std::ofstream(home.path + name) << source;
    const std::string output = home.path + "baked/";
    const wb_particle_bake_desc desc{sizeof desc, 0, home.path.c_str(), output.c_str()};
    check(wb_particle_bake(&desc, nullptr));
    wb_particle_system system = 0;
    check(wb_particle_stage_play(stage, (output + baked).c_str(), nullptr, &system));
    check(wb_particle_system_update(system, STEP));
    return system;
}

uint64_t sum_of_positions(wb_particle_system system) {
    wb_particle_points points{sizeof points};
    check(wb_particle_system_points(system, &points));
    uint64_t sum = 0;
    for (size_t i = 0; i < 3 * size_t{points.count}; i++) sum += bits_of(points.positions[i]);
    return sum;
}

// Two ways to colour cannot agree on the colours, so only the first row's checksum has them.
Outcome play(uint32_t count, const char *colors, bool sum_colors) {
    wb_particle_stage stage = 0;
    check(wb_particle_stage_create(nullptr, &stage));
    const wb_particle_system system = start(stage, spark_source(count, colors), "rain.spark", "rain.wbspk");
    Outcome outcome{time_updates(count, [&] { check(wb_particle_system_update(system, STEP)); })};
    outcome.checksum = sum_of_positions(system);
    wb_particle_mesh mesh{sizeof mesh};
    if (sum_colors) check(wb_particle_system_draw(system, nullptr, 0, &mesh));
    for (size_t i = 0; i < mesh.vertex_count; i += 4) {
        for (int channel = 0; channel < 4; channel++)
            outcome.checksum += uint64_t{mesh.vertices[i].color[channel]} << (24 - 8 * channel);
    }
    check(wb_particle_stage_destroy(stage));
    return outcome;
}

// Not inlined, so that the compiler keeps what it knows of the pointers and vectorises.
__attribute__((noinline)) void update_plain(size_t count, float *__restrict x, float *__restrict y, float *__restrict z,
                                            float *__restrict vx, float *__restrict vy, float *__restrict vz,
                                            float *__restrict age, const float *__restrict life,
                                            uint32_t *__restrict color) {
    constexpr uint32_t MASK = 0x00FF00FF;
    constexpr float KEPT = 1 - FRICTION * STEP;
    for (size_t i = 0; i < count; i++) {
        age[i] += STEP;
        x[i] += vx[i] * STEP;
        y[i] += vy[i] * STEP;
        z[i] += vz[i] * STEP;
        vx[i] *= KEPT;
        vy[i] = (vy[i] + GRAVITY * STEP) * KEPT;
        vz[i] *= KEPT;
        const auto weight = static_cast<uint32_t>(static_cast<int32_t>(age[i] / life[i] * 256));
        const uint32_t low = (YOUNG & MASK) * (256 - weight) + (OLD & MASK) * weight;
        const uint32_t high = (YOUNG >> 8 & MASK) * (256 - weight) + (OLD >> 8 & MASK) * weight;
        color[i] = (low >> 8 & MASK) | (high & ~MASK);
    }
}

Outcome play_plain(uint32_t count) {
    std::vector<float> x(count), y(count), z(count), vx(count), vy(count), vz(count, -1), age(count), life(count, LIFE);
    std::vector<uint32_t> color(count);
    Outcome outcome{time_updates(count, [&] {
        update_plain(count, x.data(), y.data(), z.data(), vx.data(), vy.data(), vz.data(), age.data(), life.data(),
                     color.data());
    })};
    for (size_t i = 0; i < count; i++) outcome.checksum += bits_of(x[i]) + bits_of(y[i]) + bits_of(z[i]) + color[i];
    return outcome;
}

Outcome play_effekseer(uint32_t count) {
    wb_particle_stage stage = 0;
    check(wb_particle_stage_create(nullptr, &stage));
    const wb_particle_system system = start(stage, effekseer_source(count), "fall.efkproj", "fall.wbefk");
    check(wb_particle_system_update(system, STEP));
    const Outcome outcome{time_updates(count, [&] { check(wb_particle_system_update(system, STEP)); }),
                          sum_of_positions(system)};
    check(wb_particle_stage_destroy(stage));
    return outcome;
}

// It works out positions alone, where an Effekseer instance has a whole pose, which it chains to its parent's.
Outcome play_plain_effekseer(uint32_t count) {
    struct Axis {
        std::vector<float> start, velocity, acceleration, now;
    };
    const std::vector<float> zeros(count);
    Axis axes[] = {{zeros, zeros, zeros, zeros},
                   {zeros, zeros, std::vector<float>(count, -0.5f), zeros},
                   {zeros, std::vector<float>(count, 2), zeros, zeros}};
    std::vector<float> ages(count);
    ages[0] = 1;
    Outcome outcome{time_updates(count, [&] {
        for (float &age : ages) age += 1;
        for (Axis &axis : axes) {
            for (size_t i = 0; i < count; i++)
                axis.now[i] = axis.start[i] + (axis.velocity[i] + axis.acceleration[i] * (ages[i] / 2)) * ages[i];
        }
    })};
    for (const Axis &axis : axes) {
        for (const float coordinate : axis.now) outcome.checksum += bits_of(coordinate);
    }
    return outcome;
}

bool has_backend(const char *name) {
    for (uint32_t i = 0; wb_particle_backend_at(i); i++) {
        if (std::strcmp(wb_particle_backend_at(i)->name, name) == 0) return true;
    }
    return false;
}

} // namespace

void enter_worldbit_particles(Entries &entries) {
    if (has_backend("Effekseer")) {
        entries.push_back({"particles-effekseer", WORLDBIT, play_effekseer});
        entries.push_back({"particles-effekseer", PLAIN, play_plain_effekseer});
    }
    if (!has_backend("SPARK")) return;
    entries.push_back({"particles", WORLDBIT, [](uint32_t count) { return play(count, SIMPLE, true); }});
    entries.push_back({"particles", PLAIN, play_plain});
    entries.push_back({"particles-graph", WORLDBIT, [](uint32_t count) { return play(count, GRAPH, false); }});
    entries.push_back({"particles-graph", BASELINE, [](uint32_t count) { return play(count, SIMPLE, false); }});
}

} // namespace bench
