// A trial is one library doing one row's work once. Each source file enters its library's trials here.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Outcome {
    std::vector<double> samples; ///< In the row's unit.
    uint64_t checksum = 0;       ///< Over all final values. Every trial of a row must agree on it.
    int64_t total = 0;           ///< A figure that the row knows in advance, if it has one.
};

using Trial = std::function<Outcome(uint32_t entities)>;

struct Entry {
    std::string row;
    std::string column;
    Trial trial;
    int most_rounds = 0; ///< If not 0: for a trial that takes seconds, and that no target refers to.
};
using Entries = std::vector<Entry>;

inline constexpr const char *WORLDBIT = "Worldbit";
inline constexpr const char *FLECS = "flecs";
inline constexpr const char *ENTT = "EnTT";
inline constexpr const char *ENTT_GROUP = "EnTT group";
inline constexpr const char *PLAIN = "Plain C";
/// What the row's title compares Worldbit with, when that is Worldbit itself.
inline constexpr const char *BASELINE = "Baseline";

void enter_worldbit_entities(Entries &entries);
void enter_worldbit_scaling(Entries &entries);
void enter_worldbit_flatness(Entries &entries);
void enter_worldbit_snapshots(Entries &entries);
void enter_worldbit_apps(Entries &entries);
void enter_worldbit_transforms(Entries &entries);
void enter_worldbit_prefabs(Entries &entries);
void enter_worldbit_particles(Entries &entries);
void enter_physics(Entries &entries);
void enter_worldbit_timing(Entries &entries);
void enter_plain(Entries &entries);
void enter_entt(Entries &entries);
void enter_flecs(Entries &entries);

std::vector<std::string> standard_plugins();
std::string entt_version();
std::string flecs_version();

} // namespace bench
