// The workloads that save and roll back. They ask more of an adapter than workloads.hpp does:
//
//   save()                   the world as an object that owns its bytes and has a size()
//   load(saved)              into an empty world
//   checkpoint(), restore()  with one copy, whose memory each checkpoint reuses
#pragma once

#include "workloads.hpp"

namespace bench {

template <class World, class Saved> uint64_t checksum_when_loaded(const Saved &saved) {
    World world;
    world.load(saved);
    return checksum(world);
}

template <class World> Outcome save(uint32_t count) {
    World world;
    populate(world, count);
    decltype(world.save()) saved;
    return {sample(1, count, [&] { saved = world.save(); }), checksum_when_loaded<World>(saved)};
}

template <class World> Outcome save_size(uint32_t count) {
    World world;
    populate(world, count);
    const auto saved = world.save();
    return {{static_cast<double>(saved.size()) / count}, checksum_when_loaded<World>(saved)};
}

template <class World> Outcome load(uint32_t count) {
    World original, world;
    populate(original, count);
    const auto saved = original.save();
    return {sample(1, count, [&] { world.load(saved); }), checksum(world)};
}

/// Steps, takes a checkpoint, steps again and restores, over and over. It times either the checkpoints or the restores.
template <class World, bool Restores> Outcome roll_back(uint32_t count) {
    World world;
    populate(world, count);
    const Work step = world.mover();
    std::vector<double> samples;
    for (int i = 0; i < PASSES; i++) {
        step();
        const double taking = cpu_ns([&] { world.checkpoint(); });
        step();
        const double restoring = cpu_ns([&] { world.restore(); });
        samples.push_back((Restores ? restoring : taking) / count);
    }
    return {samples, checksum(world)};
}

template <class World> void enter_saving(Entries &entries, const char *column, int most_rounds = 0) {
    entries.push_back({"save-memory", column, save<World>, most_rounds});
    entries.push_back({"save-size", column, save_size<World>});
    entries.push_back({"load", column, load<World>, most_rounds});
}

} // namespace bench
