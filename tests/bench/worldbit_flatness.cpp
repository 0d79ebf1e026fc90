// Whether the cost of an entity stays flat as a world grows, as worlds multiply and as time passes, and whether memory
// comes back.
#include "allocator.hpp"
#include "worldbit.hpp"

namespace bench::worldbit {
namespace {

using Worlds = std::vector<std::unique_ptr<World>>;

Worlds make_worlds(uint32_t count, const wb_allocator *allocator = nullptr) {
    Worlds worlds(count);
    for (auto &world : worlds) world = std::make_unique<World>(1, allocator);
    return worlds;
}

/// The same entities in one world or in several. Either way they need as much memory, so the caches favour neither.
struct Crowd {
    Crowd(uint32_t count, uint32_t world_count, const wb_allocator *allocator = nullptr)
        : worlds(make_worlds(world_count, allocator)), ids(count / 10 * 10) {}

    /// Calls `visit(world, index)` for each entity.
    template <class Visit> void each_entity(Visit visit) const {
        uint32_t i = 0;
        for (const auto &world : worlds) {
            for (const size_t end = i + ids.size() / worlds.size(); i < end; i++) visit(*world, i);
        }
    }

    void fill() {
        each_entity([&](const World &world, uint32_t i) { ids[i] = world.spawn(position_of(i), velocity_of(i)); });
    }

    Outcome time(int passes, const Work &work) const {
        return {sample(passes, ids.size(), work), sum(worlds)};
    }

    static uint64_t sum(const Worlds &some) {
        uint64_t total = 0;
        for (const auto &world : some) total += checksum(*world);
        return total;
    }

    Worlds worlds;
    Ids<World> ids;
};

Outcome crowd_create(Crowd &crowd) {
    return crowd.time(1, [&] { crowd.fill(); });
}

Outcome crowd_iterate(Crowd &crowd) {
    crowd.fill();
    std::vector<Work> passes;
    for (const auto &world : crowd.worlds) passes.push_back(world->mover());
    return crowd.time(5, [&] {
        for (const Work &pass : passes) pass();
    });
}

Outcome crowd_get(Crowd &crowd) {
    crowd.fill();
    Random random;
    std::vector<std::pair<wb_world, wb_entity>> wanted(crowd.ids.size() / 10);
    for (auto &one : wanted) {
        const size_t i = random.next() % crowd.ids.size();
        one = {crowd.worlds[i * crowd.worlds.size() / crowd.ids.size()]->world, crowd.ids[i]};
    }
    uint64_t total = 0;
    const Work read_all = [&] {
        uint64_t sum = 0;
        for (const auto &[world, id] : wanted) sum += digest(Component<Position>{world}.get(id));
        total += sum;
    };
    return {sample(2, wanted.size(), read_all), total};
}

Outcome crowd_add_remove(Crowd &crowd) {
    crowd.fill();
    return crowd.time(1, [&] {
        crowd.each_entity([&](const World &world, uint32_t i) { world.component<Health>().add(crowd.ids[i], {}); });
        crowd.each_entity([&](const World &world, uint32_t i) { world.component<Health>().remove(crowd.ids[i]); });
    });
}

Outcome crowd_destroy(Crowd &crowd) {
    crowd.fill();
    return crowd.time(1,
                      [&] { crowd.each_entity([&](const World &world, uint32_t i) { world.destroy(crowd.ids[i]); }); });
}

template <bool Loads> Outcome crowd_save(Crowd &crowd) {
    crowd.fill();
    const Worlds copies = make_worlds(static_cast<uint32_t>(crowd.worlds.size()));
    std::vector<wb_bytes> saved(copies.size());
    const double saving = cpu_ns([&] {
        for (size_t i = 0; i < saved.size(); i++) must(wb_save(crowd.worlds[i]->world, nullptr, &saved[i]));
    });
    const double loading = cpu_ns([&] {
        for (size_t i = 0; i < saved.size(); i++) {
            uint64_t size = 0;
            const void *data = wb_bytes_data(saved[i], &size);
            must(wb_load(copies[i]->world, data, size, nullptr, nullptr));
        }
    });
    for (const wb_bytes bytes : saved) must(wb_bytes_destroy(bytes));
    return {{(Loads ? loading : saving) / static_cast<double>(crowd.ids.size())}, Crowd::sum(copies)};
}

Outcome crowd_memory(Crowd &crowd) {
    return {{resident_bytes([&] { crowd.fill(); }) / static_cast<double>(crowd.ids.size())}, Crowd::sum(crowd.worlds)};
}

constexpr uint32_t FEW_WORLDS = 100, SMALL_WORLD = 100;

Worlds small_worlds(uint32_t count) {
    Worlds worlds = make_worlds(count);
    for (const auto &world : worlds) populate(*world, SMALL_WORLD);
    return worlds;
}

/// Makes and fills the last hundred of so many worlds.
Outcome worlds_create(uint32_t count) {
    const Worlds others = small_worlds(count - FEW_WORLDS);
    Worlds worlds;
    std::vector<double> samples;
    for (int i = 0; i < 5; i++) {
        worlds.clear();
        samples.push_back(cpu_ns([&] { worlds = small_worlds(FEW_WORLDS); }) / FEW_WORLDS / SMALL_WORLD);
    }
    return {samples, Crowd::sum(worlds)};
}

/// In each of the last `playing` worlds, toggles a component on every entity by id, and then iterates.
Outcome worlds_play(uint32_t count, uint32_t playing) {
    const Worlds others = small_worlds(count - playing), worlds = make_worlds(playing);
    std::vector<Work> frames;
    for (const auto &world : worlds) {
        frames.emplace_back([&own = *world, ids = populate(*world, SMALL_WORLD), pass = world->mover()] {
            for (const wb_entity id : ids) own.toggle(id, Burning{});
            pass();
        });
    }
    const Work frame = [&] {
        for (const Work &one : frames) one();
    };
    return {sample(PASSES / 2, size_t{playing} * SMALL_WORLD, frame), checksum(*worlds.back())};
}

Outcome worlds_memory(uint32_t count) {
    Worlds worlds;
    return {{resident_bytes([&] { worlds = small_worlds(count); }) / count / 1024}, checksum(*worlds.back())};
}

/// Each frame destroys 2% of the entities, spawns as many into whichever slots are free, toggles a component on 10%,
/// and runs two systems.
class Churn {
  public:
    explicit Churn(const wb_allocator *allocator) : world(1, allocator) {}

    void run(uint32_t frames) {
        for (uint32_t frame = 0; frame < frames; frame++) {
            for (uint32_t n = 0; n < RESPAWNS; n++) {
                std::swap(ids[n], ids[n + random.next() % (ENTITIES - n)]);
                world.destroy(ids[n]);
            }
            for (uint32_t n = 0; n < RESPAWNS; n++) spawn(n);
            for (uint32_t n = 0; n < TOGGLES; n++) world.toggle(ids[random.next() % ENTITIES], Burning{2, 0});
            mover();
            each<Health, Burning>(alight, burn);
        }
    }

    /// Gives the entities and the random numbers their first values again, in a world that keeps its past. The same
    /// frames then have the same checksum at any age.
    void start_over() {
        random = {};
        for (uint32_t i = 0; i < ENTITIES; i++) {
            if (ids[i] != 0) world.destroy(ids[i]);
            spawn(i);
        }
    }

    uint64_t sum() const {
        return checksum(world) + world.checksum<Health>();
    }

  private:
    static constexpr uint32_t ENTITIES = 5000, RESPAWNS = ENTITIES / 50, TOGGLES = ENTITIES / 10;

    void spawn(uint32_t i) {
        ids[i] = world.spawn(position_of(i), velocity_of(i), Health{100, 100}, false);
    }

    World world;
    Random random;
    Ids<World> ids = Ids<World>(ENTITIES);
    Work mover = world.mover();
    wb_query alight = world.query({WB_WRITE(HEALTH), WB_WRITE(BURNING)});
};

/// What frames cost, or what the world holds, once it has run so many.
template <bool Memory> Outcome churn_after(uint32_t frames) {
    constexpr uint32_t FRAMES_PER_SAMPLE = 20;
    wbtest::Allocator allocator;
    Churn churn(allocator.get());
    churn.start_over();
    churn.run(frames);
    churn.start_over();
    const std::vector<double> times = sample(PASSES, FRAMES_PER_SAMPLE * 1000, [&] { churn.run(FRAMES_PER_SAMPLE); });
    return {Memory ? std::vector{static_cast<double>(allocator.live_bytes()) / 1024} : times, churn.sum()};
}

void destroy_and_trim(wb_world world) {
    must(wb_world_clear(world));
    must(wb_world_trim(world));
}

void unload(wb_world world) {
    must(wb_cluster_unload(world, 0));
}

void unload_and_trim(wb_world world) {
    unload(world);
    must(wb_world_trim(world));
}

/// What stays of entities that have been iterated and then let go.
template <void (*let_go)(wb_world), bool Resident> Outcome memory_left(uint32_t count) {
    wbtest::Allocator allocator;
    Crowd crowd(count, 1, Resident ? nullptr : allocator.get());
    const int64_t before = allocator.live_bytes();
    const double resident = kept_resident_bytes([&] {
        crowd.fill();
        crowd.worlds[0]->mover()();
        let_go(crowd.worlds[0]->world);
    });
    if (Crowd::sum(crowd.worlds) != 0) throw std::runtime_error("an entity that was let go is still there");
    return {{(Resident ? resident : static_cast<double>(allocator.live_bytes() - before)) / count}};
}

} // namespace
} // namespace bench::worldbit

void bench::enter_worldbit_flatness(Entries &entries) {
    using namespace worldbit;
    const std::pair<const char *, Outcome (*)(Crowd &)> crowds[] = {
        {"size-create", crowd_create},         {"size-iterate", crowd_iterate}, {"size-get", crowd_get},
        {"size-add-remove", crowd_add_remove}, {"size-destroy", crowd_destroy}, {"size-save", crowd_save<false>},
        {"size-load", crowd_save<true>},       {"size-memory", crowd_memory}};
    for (const auto &[row, work] : crowds) {
        for (const uint32_t worlds : {1U, 10U}) {
            entries.push_back({row, worlds == 1 ? WORLDBIT : BASELINE, [work = work, worlds](uint32_t count) {
                                   Crowd crowd(count, worlds);
                                   return work(crowd);
                               }});
        }
    }
    // The baseline is the same trial at a small size.
    const auto enter_against = [&](const char *row, Outcome (*trial)(uint32_t), uint32_t small) {
        entries.push_back({row, WORLDBIT, trial});
        entries.push_back({row, BASELINE, [trial, small](uint32_t) { return trial(small); }});
    };
    enter_against("worlds-create", worlds_create, FEW_WORLDS);
    enter_against("worlds-few", [](uint32_t count) { return worlds_play(count, FEW_WORLDS); }, FEW_WORLDS);
    enter_against("worlds-all", [](uint32_t count) { return worlds_play(count, count); }, FEW_WORLDS);
    enter_against("worlds-memory", worlds_memory, 1000); // Fewer would fit in the holes of the heap.
    enter_against("churn-time", churn_after<false>, 1000);
    enter_against("churn-memory", churn_after<true>, 1000);
    entries.push_back({"left-destroy", WORLDBIT, memory_left<destroy_and_trim, false>});
    entries.push_back({"left-destroy-resident", WORLDBIT, memory_left<destroy_and_trim, true>});
    entries.push_back({"left-unload", WORLDBIT, memory_left<unload, false>});
    entries.push_back({"left-unload-resident", WORLDBIT, memory_left<unload_and_trim, true>});
}
