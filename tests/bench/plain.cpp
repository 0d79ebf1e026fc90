// Plain arrays: the least that each workload can cost, with no ids to check and nothing to match.
#include "snapshots.hpp"

#include <tuple>

namespace bench {
namespace {

template <class T> struct Array {
    const T &get(uint32_t index) const {
        return values[index];
    }
    const T *values;
};

struct Copy {
    size_t size() const {
        return positions.size() * sizeof(Position) + velocities.size() * sizeof(Velocity);
    }
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
};

class Arrays {
  public:
    using Id = uint32_t;

    Id spawn(const Position &position, const Velocity &velocity) {
        positions.push_back(position);
        velocities.push_back(velocity);
        return static_cast<Id>(positions.size() - 1);
    }

    /// What does not move is kept apart.
    Id spawn(const Position &position) {
        resting.push_back(position);
        return static_cast<Id>(resting.size() - 1);
    }

    void spawn_many(const Position *new_positions, const Velocity *new_velocities, Id *, uint32_t count) {
        positions.assign(new_positions, new_positions + count);
        velocities.assign(new_velocities, new_velocities + count);
    }

    template <class T> Array<T> component() {
        return {values<T>().data()};
    }

    Work mover() {
        return [this] {
            const Velocity *speeds = velocities.data();
            run_dense(static_cast<uint32_t>(positions.size()), advance, positions.data(), speeds);
        };
    }

    template <class T> uint64_t checksum() {
        const auto add = [](uint64_t sum, const auto &value) { return sum + digest(value); };
        const uint64_t sum = std::accumulate(values<T>().begin(), values<T>().end(), uint64_t{0}, add);
        return std::is_same_v<T, Position> ? std::accumulate(resting.begin(), resting.end(), sum, add) : sum;
    }

    Copy save() const {
        return {positions, velocities};
    }

    void load(const Copy &copy) {
        positions = copy.positions;
        velocities = copy.velocities;
    }

    void checkpoint() {
        kept.positions = positions;
        kept.velocities = velocities;
    }

    void restore() {
        load(kept);
    }

  private:
    template <class T> std::vector<T> &values() {
        return std::get<std::vector<T> &>(std::tie(positions, velocities));
    }

    std::vector<Position> positions, resting;
    std::vector<Velocity> velocities;
    Copy kept;
};

/// With two more components to copy.
class FourArrays : Arrays {
  public:
    using Arrays::checksum;
    using Arrays::Id;
    using Arrays::mover;

    Id spawn(const Position &position, const Velocity &velocity) {
        healths.emplace_back();
        burnings.emplace_back();
        return Arrays::spawn(position, velocity);
    }

    void checkpoint() {
        Arrays::checkpoint();
        kept_healths = healths;
        kept_burnings = burnings;
    }

    void restore() {
        Arrays::restore();
        healths = kept_healths;
        burnings = kept_burnings;
    }

  private:
    std::vector<Health> healths, kept_healths;
    std::vector<Burning> burnings, kept_burnings;
};

} // namespace

void enter_plain(Entries &entries) {
    entries.push_back({"create-bulk", PLAIN, create_bulk<Arrays>});
    entries.push_back({"get", PLAIN, get<Arrays>});
    entries.push_back({"iterate-dense", PLAIN, iterate_dense<Arrays>});
    // The query ignores the tags, so arrays need not hold them.
    entries.push_back({"iterate-tags", PLAIN, iterate_dense<Arrays>});
    entries.push_back({"iterate-50-kind", PLAIN, iterate_scattered<Arrays, 50>});
    entries.push_back({"iterate-10-kind", PLAIN, iterate_scattered<Arrays, 10>});
    entries.push_back({"memory-entity", PLAIN, memory_entity<Arrays>});
    enter_saving<Arrays>(entries, PLAIN);
    entries.push_back({"checkpoint", PLAIN, roll_back<Arrays, false>});
    entries.push_back({"restore", PLAIN, roll_back<Arrays, true>});
    entries.push_back({"restore-small", PLAIN, roll_back<FourArrays, true>});
}

} // namespace bench
