// Worldbit against itself: what threads gain, and what links, types, observers and bystanders cost.
#include "worldbit.hpp"

#include <cmath>

namespace bench::worldbit {
namespace {

/// Orbits the origin in many small steps, each of which depends on the last.
constexpr auto orbit = [](Position &p, Velocity &v) {
    for (int step = 0; step < 32; step++) {
        const float pull = 1 / std::sqrt(p.x * p.x + p.y * p.y + 1);
        v.x -= p.x * pull;
        v.y -= p.y * pull;
        advance(p, v);
    }
};

template <uint32_t Threads> Outcome compute(uint32_t count) {
    World world(Threads);
    populate(world, count);
    const wb_query query = world.query({WB_WRITE(POSITION), WB_WRITE(VELOCITY)});
    const auto callback = [](void *, const wb_batch *batch, wb_commands) -> wb_status {
        run_columns<Position, Velocity>(*batch, orbit);
        return WB_OK;
    };
    const wb_run_desc run = {sizeof run, callback, nullptr, WB_LOOP_DIRECT, WB_RUN_PARALLEL};
    std::vector<double> samples(PASSES / 2);
    for (double &time : samples) time = wall_ns([&] { must(wb_query_run(query, &run)); }) / count;
    return {samples, checksum(world)};
}

Outcome iterate_families(uint32_t count) {
    World world;
    const Ids<World> ids = populate(world, count);
    for (uint32_t i = 0; i < count; i++) {
        if (i % 3 != 0) must(wb_link(world.world, ids[i], WB_CHILD_OF, ids[i - 1]));
    }
    return iterate(world, count);
}

struct ManyTypes : World {
    ManyTypes() {
        for (int i = 0; i < 500; i++) register_type(world, "Extra" + std::to_string(i), WB_CATEGORY_COMPONENT, WB_F32);
    }
};

/// Its observers watch additions, sets and removals of types that the workloads leave alone.
struct ManyObservers : World {
    ManyObservers() {
        const auto refuse = [](void *, const wb_notice *) {
            return wb_fail(WB_ERROR_CALLBACK, "an unrelated observer fired");
        };
        constexpr uint32_t events[] = {WB_ON_ADD, WB_ON_SET, WB_ON_REMOVE};
        for (uint32_t i = 0; i < 1000; i++) observe(events[i % 3], i % 2 == 0 ? HEALTH : BURNING, refuse, nullptr);
    }
};

template <class Variant> Outcome set(uint32_t count) {
    Variant world;
    return {set_all(world, populate(world, count)), checksum(world)};
}

template <class Variant> void enter_changes(Entries &entries, const std::string &prefix, const char *column) {
    entries.push_back({prefix + "-create", column, create<Variant>});
    entries.push_back({prefix + "-set", column, set<Variant>});
    entries.push_back({prefix + "-destroy", column, destroy<Variant, false>});
}

/// Iterates 100 matches spread evenly over a world. A pass is too short to time alone, so a sample has many.
template <bool Changing, uint32_t Shrink> Outcome iterate_needles(uint32_t count) {
    constexpr uint32_t NEEDLES = 100;
    World world;
    Ids<World> needles;
    for (uint32_t i = 0; i < NEEDLES; i++) {
        needles.push_back(world.spawn(position_of(i), velocity_of(i)));
        const wb_type type = POSITION;
        must(wb_spawn_many(world.world, nullptr, &type, nullptr, nullptr, 1, nullptr, count / Shrink / NEEDLES - 1));
    }
    auto velocities = world.component<Velocity>();
    const Work pass = world.mover();
    Outcome outcome = {sample(PASSES, NEEDLES * NEEDLES, [&] {
        for (uint32_t i = 0; i < NEEDLES; i++) {
            if (Changing) {
                velocities.remove(needles[i]);
                velocities.add(needles[i], velocity_of(i));
            }
            pass();
        }
    })};
    for (const wb_entity id : needles) outcome.checksum += digest(world.component<Position>().get(id));
    return outcome;
}

} // namespace
} // namespace bench::worldbit

void bench::enter_worldbit_scaling(Entries &entries) {
    using namespace worldbit;
    entries.push_back({"threads", WORLDBIT, compute<2>});
    entries.push_back({"threads", BASELINE, compute<1>});
    entries.push_back({"families", WORLDBIT, iterate_families});
    entries.push_back({"families", BASELINE, iterate_dense<World>});
    enter_changes<ManyTypes>(entries, "types", WORLDBIT);
    enter_changes<World>(entries, "types", BASELINE);
    enter_changes<ManyObservers>(entries, "observers", WORLDBIT);
    enter_changes<World>(entries, "observers", BASELINE);
    entries.push_back({"needles", WORLDBIT, iterate_needles<false, 1>});
    entries.push_back({"needles", BASELINE, iterate_needles<false, 10>});
    entries.push_back({"needles-changing", WORLDBIT, iterate_needles<true, 1>});
    entries.push_back({"needles-changing", BASELINE, iterate_needles<true, 10>});
}
