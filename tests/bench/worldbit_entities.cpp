// Worldbit's trials for the rows that it shares with its peers.
#include "frame.hpp"
#include "worldbit.hpp"

namespace bench::worldbit {
namespace {

class Game : public World {
  public:
    int64_t run_systems() const {
        each<Position, const Velocity>(movers, advance);
        each<Position>(placed, wrap);
        each<Health>(living, heal);
        each<Health, Burning>(alight, burn);
        each<Velocity>(enemies, slow);
        int64_t sum = 0;
        each<const Health>(unharmed, [&](const Health &health) { sum += health.hp; });
        return sum;
    }

  private:
    wb_query movers = query({WB_WRITE(POSITION), WB_READ(VELOCITY)});
    wb_query placed = query({WB_WRITE(POSITION)});
    wb_query living = query({WB_WRITE(HEALTH)});
    wb_query alight = query({WB_WRITE(HEALTH), WB_WRITE(BURNING)});
    wb_query enemies = query({WB_WRITE(VELOCITY), WB_WITH(ENEMY)});
    wb_query unharmed = query({WB_READ(HEALTH), WB_WITHOUT(BURNING)});
};

/// Gives whatever moves an entity kind of its own.
struct KindWorld : World {
    KindWorld() {
        static constexpr wb_place place = {sizeof place, MOVER_KIND};
        mover_place = &place;
    }
};

Outcome memory_rare(uint32_t count) {
    World world;
    const wb_type kilobyte = register_type(world.world, "Kilobyte", WB_CATEGORY_COMPONENT, WB_F32, 128);
    const Ids<World> ids = populate(world, count);
    const double bytes = allocated_bytes([&] {
        for (uint32_t i = 0; i < count; i += 4096) must(wb_add(world.world, ids[i], kilobyte, nullptr));
    });
    uint64_t holders = 0;
    must(wb_query_count(world.query({WB_WITH(kilobyte)}), &holders));
    return {{bytes / static_cast<double>(holders) / 1024}, checksum(world) + holders};
}

} // namespace
} // namespace bench::worldbit

void bench::enter_worldbit_entities(Entries &entries) {
    using namespace worldbit;
    entries.push_back({"frame", WORLDBIT, frame<Game>});
    entries.push_back({"app-frame", BASELINE, frame<Game>});
    enter_library<World, Empty>(entries, WORLDBIT);
    entries.push_back({"iterate-50-kind", WORLDBIT, iterate_scattered<KindWorld, 50>});
    entries.push_back({"iterate-10-kind", WORLDBIT, iterate_scattered<KindWorld, 10>});
    entries.push_back({"memory-rare", WORLDBIT, memory_rare});
}
