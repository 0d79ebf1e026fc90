// The workloads that several libraries run, written once over a thin adapter per library. An adapter has:
//
//   Id                                     its entity id
//   spawn(p), spawn(p, v), spawn_many(..)  creation
//   destroy(id), add_tag(id, number)
//   component<T>()                         an object with add, remove, set and get
//   observe_set(sum)                       adds each new Position's x to `sum`
//   mover()                                a function that runs `advance` over all with Position and Velocity
//   checksum<T>()                          the sum of `digest` over all values of T
//
// An adapter needs only what the workloads that it enters use.
#pragma once

#include "components.hpp"
#include "machine.hpp"
#include "trial.hpp"

#include <memory>
#include <numeric>

namespace bench {

/// Timed passes of a trial whose work can be repeated.
constexpr int PASSES = 20;

template <class World> using Ids = std::vector<typename World::Id>;

template <class World> uint64_t checksum(World &world) {
    return world.template checksum<Position>() + 3 * world.template checksum<Velocity>();
}

template <class World> void populate(World &world, Ids<World> &ids) {
    const auto count = static_cast<uint32_t>(ids.size());
    for (uint32_t i = 0; i < count; i++) ids[i] = world.spawn(position_of(i), velocity_of(i));
}

template <class World> Ids<World> populate(World &world, uint32_t count) {
    Ids<World> ids(count);
    populate(world, ids);
    return ids;
}

/// Unlike std::shuffle, it gives the same order with every standard library.
template <class T> void shuffle(std::vector<T> &items) {
    Random random;
    for (size_t i = items.size(); i > 1; i--) std::swap(items[i - 1], items[random.next() % i]);
}

/// One sample per pass, in nanoseconds per item.
inline std::vector<double> sample(int passes, size_t items, const Work &pass) {
    std::vector<double> samples(static_cast<size_t>(passes));
    for (double &time : samples) time = cpu_ns(pass) / static_cast<double>(items);
    return samples;
}

template <class World> Outcome create(uint32_t count) {
    World world;
    Ids<World> ids(count);
    return {sample(1, count, [&] { populate(world, ids); }), checksum(world)};
}

template <class World> Outcome create_bulk(uint32_t count) {
    std::vector<Position> positions(count);
    std::vector<Velocity> velocities(count);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = position_of(i);
        velocities[i] = velocity_of(i);
    }
    World world;
    Ids<World> ids(count);
    const Work spawn = [&] { world.spawn_many(positions.data(), velocities.data(), ids.data(), count); };
    return {sample(1, count, spawn), checksum(world)};
}

template <class World, bool Shuffled> Outcome destroy(uint32_t count) {
    World world;
    Ids<World> ids = populate(world, count);
    if (Shuffled) shuffle(ids);
    const uint64_t before = checksum(world);
    const Work destroy_all = [&] {
        for (const auto id : ids) world.destroy(id);
    };
    return {sample(1, count, destroy_all), before + 5 * checksum(world)};
}

template <class World> Outcome add_remove(uint32_t count) {
    World world;
    const Ids<World> ids = populate(world, count);
    auto healths = world.template component<Health>();
    const double adding = cpu_ns([&] {
        for (uint32_t i = 0; i < count; i++) healths.add(ids[i], Health{static_cast<int32_t>(i), 100});
    });
    const uint64_t added = world.template checksum<Health>();
    const double removing = cpu_ns([&] {
        for (const auto id : ids) healths.remove(id);
    });
    return {{(adding + removing) / count}, added + 5 * world.template checksum<Health>() + checksum(world)};
}

template <class World> Outcome get(uint32_t count) {
    World world;
    Ids<World> ids = populate(world, count);
    shuffle(ids);
    auto positions = world.template component<Position>();
    uint64_t total = 0;
    const Work read_all = [&] {
        uint64_t sum = 0;
        for (const auto id : ids) sum += static_cast<uint64_t>(static_cast<int64_t>(positions.get(id).x));
        total += sum;
    };
    return {sample(5, count, read_all), total};
}

template <class World> std::vector<double> set_all(World &world, const Ids<World> &ids) {
    auto positions = world.template component<Position>();
    return sample(5, ids.size(), [&] {
        int32_t i = 0;
        for (const auto id : ids) positions.set(id, Position{static_cast<float>(i++ & 1023), 1});
    });
}

template <class World> Outcome set_observed(uint32_t count) {
    int64_t seen = 0;
    World world;
    const Ids<World> ids = populate(world, count);
    world.observe_set(seen);
    return {set_all(world, ids), checksum(world) + static_cast<uint64_t>(seen)};
}

template <class World> Outcome iterate(World &world, size_t matches) {
    return {sample(PASSES, matches, world.mover()), checksum(world)};
}

template <class World> Outcome iterate_dense(uint32_t count) {
    World world;
    populate(world, count);
    return iterate(world, count);
}

template <class World> Outcome iterate_tags(uint32_t count) {
    World world;
    Random random;
    for (const auto id : populate(world, count)) {
        const uint32_t bits = random.next();
        for (uint32_t tag = 0; tag < TAG_COUNT; tag++) {
            if (bits >> tag & 1) world.add_tag(id, tag);
        }
    }
    return iterate(world, count);
}

/// A world in which a random share of the entities has Velocity.
template <class World> struct Scattered {
    Scattered(uint32_t count, uint32_t percent) {
        for (uint32_t i = 0; i < count; i++) {
            if (random.next() % 100 < percent)
                matches.push_back(world.spawn(position_of(i), velocity_of(i)));
            else
                others.push_back(world.spawn(position_of(i)));
        }
    }

    /// Entities change sides in pairs, so that the share stays.
    void change_one_percent() {
        auto velocities = world.template component<Velocity>();
        for (uint32_t i = 0; i < (matches.size() + others.size()) / 200; i++) {
            auto &leaving = matches[random.next() % matches.size()];
            auto &joining = others[random.next() % others.size()];
            velocities.remove(leaving);
            velocities.add(joining, velocity_of(i));
            std::swap(leaving, joining);
        }
    }

    World world;
    Random random;
    Ids<World> matches, others;
};

template <class World, uint32_t Percent> Outcome iterate_scattered(uint32_t count) {
    Scattered<World> scattered(count, Percent);
    return iterate(scattered.world, scattered.matches.size());
}

/// Only the passes are timed, with whatever a library does in them to catch up with the changes.
template <class World, uint32_t Percent> Outcome iterate_changing(uint32_t count) {
    Scattered<World> scattered(count, Percent);
    const Work pass = scattered.world.mover();
    std::vector<double> samples;
    for (int i = 0; i < PASSES; i++) {
        scattered.change_one_percent();
        samples.push_back(sample(1, scattered.matches.size(), pass).front());
    }
    return {samples, checksum(scattered.world)};
}

template <class World> Outcome memory_entity(uint32_t count) {
    std::unique_ptr<World> world;
    const double bytes = resident_bytes([&] {
        world = std::make_unique<World>();
        for (uint32_t i = 0; i < count; i++) world->spawn(position_of(i), velocity_of(i));
    });
    return {{bytes / count}, checksum(*world)};
}

/// `Empty` constructs a library's world with no types of ours in it.
template <class Empty> Outcome empty_world_time(uint32_t) {
    constexpr int WORLDS = 20;
    const double time = cpu_ns([] {
        for (int i = 0; i < WORLDS; i++) {
            Empty world;
            asm volatile("" : : "r"(&world) : "memory");
        }
    });
    return {{time / WORLDS / 1000}};
}

template <class Empty> Outcome empty_world_memory(uint32_t) {
    std::vector<std::unique_ptr<Empty>> worlds(20);
    const double bytes = allocated_bytes([&] {
        for (auto &world : worlds) world = std::make_unique<Empty>();
    });
    return {{bytes / static_cast<double>(worlds.size()) / 1024}};
}

template <class World> void enter_iteration(Entries &entries, const char *column) {
    entries.push_back({"iterate-dense", column, iterate_dense<World>});
    entries.push_back({"iterate-tags", column, iterate_tags<World>});
    entries.push_back({"iterate-50", column, iterate_scattered<World, 50>});
    entries.push_back({"iterate-10", column, iterate_scattered<World, 10>});
    entries.push_back({"iterate-50-changing", column, iterate_changing<World, 50>});
    entries.push_back({"iterate-10-changing", column, iterate_changing<World, 10>});
}

/// Enters a library for every row that all of them run.
template <class World, class Empty> void enter_library(Entries &entries, const char *column) {
    entries.push_back({"create", column, create<World>});
    entries.push_back({"create-bulk", column, create_bulk<World>});
    entries.push_back({"destroy-ordered", column, destroy<World, false>});
    entries.push_back({"destroy-shuffled", column, destroy<World, true>});
    entries.push_back({"add-remove", column, add_remove<World>});
    entries.push_back({"get", column, get<World>});
    entries.push_back({"set-observed", column, set_observed<World>});
    entries.push_back({"memory-entity", column, memory_entity<World>});
    entries.push_back({"empty-world-time", column, empty_world_time<Empty>});
    entries.push_back({"empty-world-memory", column, empty_world_memory<Empty>});
    enter_iteration<World>(entries, column);
}

} // namespace bench
