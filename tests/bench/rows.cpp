// Every row and its targets.
#include "rows.hpp"

#include "trial.hpp"

namespace bench {
namespace {

const std::vector<uint32_t> BOTH = {100'000, 1'000'000};
const std::vector<uint32_t> SMALL = {100'000};
const std::vector<uint32_t> LARGE = {1'000'000};
const std::vector<uint32_t> TEN_MILLION = {10'000'000};
constexpr const char *NS = "ns per entity";
constexpr const char *NS_PER_MATCH = "ns per match";
/// What the hp sums of the frame workload add up to.
constexpr int64_t FRAME_TOTAL = 1219697118;

Target flecs(double limit) {
    return {limit, {FLECS}, "flecs"};
}
Target entt(double limit) {
    return {limit, {ENTT, ENTT_GROUP}, "EnTT"};
}
Target entt_view(double limit) {
    return {limit, {ENTT}, "EnTT view"};
}
Target plain(double limit) {
    return {limit, {PLAIN}, "plain C"};
}
Target baseline(double limit) {
    return {limit, {BASELINE}, "baseline"};
}
Target at_most(double limit) {
    return {limit, {}, ""};
}

// clang-format off
Table frame() {
    return {"A frame", {
        {"frame", "frame", "ms", SMALL, {flecs(1.0 / 3), entt(0.25)}, 5, Summary::FRAMES, FRAME_TOTAL},
    }};
}

Table entities() {
    return {"Entities and components", {
        {"create", "create with two values", NS, BOTH, {entt(0.7)}},
        {"create-bulk", "bulk create from arrays", NS, BOTH, {flecs(0.5), entt(0.12)}},
        {"destroy-ordered", "destroy, in order", NS, BOTH, {flecs(0.5), entt(0.3)}},
        {"destroy-shuffled", "destroy, shuffled", NS, BOTH, {flecs(0.4), entt(0.25)}},
        {"add-remove", "add and remove a component", NS, BOTH, {entt(0.4)}},
        {"get", "get by id, shuffled", NS, BOTH, {flecs(0.5), entt(1.5)}, 3},
        {"set-observed", "set with one observer", NS, BOTH, {flecs(0.25), entt(3)}, 3},
    }};
}

Table iteration() {
    return {"Iteration", {
        {"iterate-dense", "dense", NS, BOTH, {plain(1.15)}, 3},
        {"iterate-tags", "ten random tags", NS, BOTH, {plain(1.15)}, 3},
        {"iterate-50", "a random 50% match", NS_PER_MATCH, BOTH, {entt_view(0.25)}, 3},
        {"iterate-10", "a random 10% match", NS_PER_MATCH, BOTH, {entt_view(0.7)}, 3},
        {"iterate-50-changing", "50%, and 1% change sides between passes", NS_PER_MATCH, BOTH, {entt_view(0.25)}, 3},
        {"iterate-10-changing", "10%, and 1% change sides between passes", NS_PER_MATCH, BOTH, {entt_view(0.7)}, 3},
        {"iterate-50-kind", "50%, matches of their own entity kind", NS_PER_MATCH, BOTH, {plain(1.25)}, 3},
        {"iterate-10-kind", "10%, matches of their own entity kind", NS_PER_MATCH, BOTH, {plain(1.25)}, 3},
    }};
}

Table snapshots() {
    return {"Snapshots", {
        {"save-memory", "save to memory", NS, BOTH, {entt(0.8)}},
        {"save-size", "size of a snapshot", "B per entity", SMALL, {at_most(21)}, 1},
        {"save-file", "memory that saving to a file needs", "MB", TEN_MILLION, {at_most(64)}, 1},
        {"load", "load", NS, BOTH, {entt(0.15)}},
        {"checkpoint", "checkpoint", NS, BOTH, {plain(2)}, 3},
        {"restore", "restore", NS, BOTH, {plain(2)}, 3},
        {"restore-small", "restore with four components", NS, {10'000}, {plain(2)}},
        {"delta-size", "a delta after 1% of the entities changed", "% of a snapshot", SMALL, {at_most(3)}, 1},
    }};
}

Table footprint() {
    return {"Footprint", {
        {"memory-entity", "resident memory, two values", "B per entity", LARGE, {at_most(24)}, 1},
        {"memory-rare", "a 1 KB component on one entity in 4096", "KB each", LARGE, {at_most(64)}, 1},
        {"empty-world-time", "create and destroy an empty world", "µs", {0}, {at_most(10)}},
        {"empty-world-memory", "an empty world", "KB", {0}, {at_most(32)}, 1},
    }};
}

Table scaling() {
    return {"Scaling", {
        {"threads", "a compute-heavy system on two threads, against one", NS, SMALL, {baseline(1 / 1.7)}, 3},
        {"families", "iterate three-level families, against a flat world", NS, {300'000}, {baseline(1.2)}, 3},
        {"types-create", "create with 500 more types, against none", NS, SMALL, {baseline(1.3)}},
        {"types-set", "set with 500 more types", NS, SMALL, {baseline(1.3)}},
        {"types-destroy", "destroy with 500 more types", NS, SMALL, {baseline(1.3)}},
        {"observers-create", "create with 1,000 unrelated observers, against none", NS, SMALL, {baseline(1.3)}},
        {"observers-set", "set with 1,000 unrelated observers", NS, SMALL, {baseline(1.3)}},
        {"observers-destroy", "destroy with 1,000 unrelated observers", NS, SMALL, {baseline(1.3)}},
        {"needles", "iterate 100 matches, against a tenth of the world", NS_PER_MATCH, TEN_MILLION, {baseline(2)}, 3},
        {"needles-changing", "the same, and one leaves and returns between passes", NS_PER_MATCH, TEN_MILLION,
         {baseline(2)}, 3},
    }};
}

Table size() {
    const Target flat = baseline(1.3);
    return {"One large world, against ten of a tenth the size", {
        {"size-create", "create with two values", NS, TEN_MILLION, {flat}, 3},
        {"size-iterate", "iterate", NS, TEN_MILLION, {flat}, 3},
        {"size-get", "get by id, at random", NS, TEN_MILLION, {flat}, 3},
        {"size-add-remove", "add and remove a component", NS, TEN_MILLION, {flat}, 3},
        {"size-destroy", "destroy", NS, TEN_MILLION, {flat}, 3},
        {"size-save", "save to memory", NS, TEN_MILLION, {flat}, 3},
        {"size-load", "load", NS, TEN_MILLION, {flat}, 3},
        {"size-memory", "resident memory", "B per entity", TEN_MILLION, {baseline(1.05)}, 1},
    }};
}

Table worlds() {
    return {"Many small worlds, against 100", {
        {"worlds-create", "create and fill the last 100", NS, {10'000}, {baseline(1.3)}, 3},
        {"worlds-few", "a frame in the last 100", NS, {10'000}, {baseline(1.3)}, 3},
        {"worlds-all", "a frame in all of them", NS, {10'000}, {}, 2},
        {"worlds-memory", "resident memory, against 1,000 worlds", "KB per world", {10'000}, {baseline(1.05)}, 1},
    }, "Worlds"};
}

Table churn() {
    return {"After long churn, against 1,000 frames", {
        {"churn-time", "a frame", "µs", {100'000}, {baseline(1.1)}, 3},
        {"churn-memory", "allocated memory", "KB", {100'000}, {baseline(1.05)}, 1},
    }, "Frames"};
}

/// A slot's generation is four bytes that must stay, and its share of the chunk's tables is under one more. The system
/// takes back whole pages only.
Table memory_left() {
    return {"Memory that is left", {
        {"left-destroy", "allocated, after destroying all and a trim", "B per entity", LARGE, {at_most(5)}, 1},
        {"left-destroy-resident", "resident, after the same", "B per entity", LARGE, {at_most(7)}, 1},
        {"left-unload", "allocated, after unloading all", "B per entity", LARGE, {at_most(5)}, 1},
        {"left-unload-resident", "resident, after the same and a trim", "B per entity", LARGE, {at_most(7)}, 1},
    }};
}

Table apps() {
    return {"Apps", {
        {"app-frame", "frame through an app, against a hand-written loop", "ms", SMALL, {baseline(1.1)}, 5,
         Summary::FRAMES, FRAME_TOTAL},
        {"app-system", "an empty native system", "ns per frame", {0}, {at_most(150)}},
        {"app-travel", "memory left behind by 1,000 travels", "B", {0}, {at_most(0)}, 1},
    }};
}

Table prefabs() {
    return {"Prefabs, against spawning the same", {
        {"prefabs-one", "instantiate a prefab with an override", "ns per instance", SMALL, {at_most(1000)}, 2},
        {"prefabs-many", "the same in bulk, against wb_spawn_many", "ns per instance", SMALL, {baseline(2)}, 2},
        {"prefabs-trees", "the same with two children each", "ns per instance", SMALL, {baseline(2)}, 2},
    }};
}

Table transforms() {
    return {"Transforms, where plain C recomputes all", {
        {"transforms-flat", "all move, and none has a parent", NS, SMALL, {plain(4)}, 2},
        {"transforms-trees", "all move, in trees of 40", NS, SMALL, {plain(4)}, 2},
        {"transforms-shuffled", "the same, their slots shuffled", NS, SMALL, {plain(4)}, 2},
        {"transforms-roots", "the trees' roots move", NS, SMALL, {plain(4)}, 2},
        {"transforms-few", "one in 999 moves", NS, SMALL, {plain(0.25)}, 2},
        {"transforms-still", "none moves", NS, SMALL, {plain(0.01)}, 2},
    }};
}

Table physics() {
    return {"Physics, where plain C is a cpSpace of Chipmunk", {
        {"physics-pile", "1,000 bodies in a pile", "µs per step", {0}, {plain(1.25)}, 3},
        {"physics-level", "100 bodies on 2,000 static tiles", "µs per step", {0}, {plain(1.5)}, 3},
        {"physics-idle", "what the unused module adds", "ns per frame", {0}, {at_most(1000)}, 3},
    }};
}

Table timing() {
    return {"Tweens and timers", {
        {"tweens", "tween a field", "ns per tween", SMALL, {plain(4)}, 3},
        {"timers", "waiting timers", "ns per timer", SMALL, {at_most(0.1)}, 3},
        {"timers-checkpoint", "the same, with a checkpoint in each frame", "ns per timer", SMALL, {at_most(0.25)}, 3},
    }};
}

Table idle_plugins() {
    Table table = {"Idle plugins", {{"idle-all", "all standard plugins", "ns per frame", {0}, {at_most(1000)}, 3}}};
    for (const std::string &name : standard_plugins())
        table.rows.push_back({"idle-" + name, name, "ns per frame", {0}, {at_most(1000)}, 3});
    return table;
}

Table particles() {
    return {"Particles", {
        {"particles", "SPARK: gravity, friction and a simple colour", "ns per particle", SMALL, {plain(1.5)}, 3},
        {"particles-graph", "with a 3-key colour graph, against that", "ns per particle", SMALL, {baseline(2)}, 3},
        {"particles-effekseer", "Effekseer: sprites that move and accelerate", "ns per particle", {10'000}, {}, 3},
    }};
}
// clang-format on

} // namespace

std::vector<Table> all_tables() {
    return {frame(),      entities(), iteration(),    snapshots(),   footprint(), scaling(),
            size(),       worlds(),   churn(),        memory_left(), apps(),      prefabs(),
            transforms(), timing(),   idle_plugins(), physics(),     particles()};
}

} // namespace bench
