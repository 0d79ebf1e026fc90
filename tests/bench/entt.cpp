// EnTT, with views and with owning groups. It goes through storages that it looked up once, which is its fastest form.
#include "frame.hpp"
#include "snapshots.hpp"

#include <entt/config/version.h>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

namespace bench {
namespace {

template <class T> using Storage = entt::storage_for_t<T>;

template <class T> struct Component {
    void add(entt::entity id, const T &value) {
        storage.emplace(id, value);
    }
    void remove(entt::entity id) {
        storage.erase(id);
    }
    void set(entt::entity id, const T &value) {
        storage.patch(id, [&](T &current) { current = value; });
    }
    const T &get(entt::entity id) const {
        return storage.get(id);
    }
    Storage<T> &storage;
};

/// Raw values, into a buffer that is large enough from the start. A typed store is twice as fast as memcpy here.
struct Archive {
    template <class T> void operator()(const T &value) {
        new (end) T(value);
        end += sizeof value;
    }
    size_t size() const {
        return static_cast<size_t>(end - bytes.get());
    }
    std::unique_ptr<char[]> bytes;
    char *end = bytes.get();
};

/// Destroying visits every storage, so a world has only those that its workload uses.
template <bool Grouped> class World {
  public:
    using Id = entt::entity;

    Id spawn(const Position &position) {
        const Id id = registry.create();
        positions.emplace(id, position);
        return id;
    }

    Id spawn(const Position &position, const Velocity &velocity) {
        const Id id = spawn(position);
        velocities.emplace(id, velocity);
        return id;
    }

    void spawn_many(const Position *new_positions, const Velocity *new_velocities, Id *ids, uint32_t count) {
        registry.storage<Id>().reserve(count);
        positions.reserve(count);
        velocities.reserve(count);
        registry.create(ids, ids + count);
        positions.insert(ids, ids + count, new_positions);
        velocities.insert(ids, ids + count, new_velocities);
    }

    void destroy(Id id) {
        registry.destroy(id);
    }

    void add_tag(Id id, uint32_t number) {
        struct Tag {};
        registry.storage<Tag>(number).emplace(id);
    }

    template <class T> Component<T> component() {
        return {registry.storage<T>()};
    }

    void observe_set(int64_t &sum) {
        seen = &sum;
        positions.on_update().template connect<&World::on_set>(*this);
    }

    Work mover() {
        if constexpr (Grouped)
            return [group = registry.group<Position, Velocity>()] { group.each(advance); };
        else
            return [view = registry.view<Position, const Velocity>()] { view.each(advance); };
    }

    template <class T> uint64_t checksum() {
        uint64_t sum = 0;
        for (const T &value : registry.storage<T>()) sum += digest(value);
        return sum;
    }

    Archive save() {
        constexpr size_t PER_ENTITY = 3 * sizeof(Id) + sizeof(Position) + sizeof(Velocity), COUNTS = 4 * sizeof(Id);
        Archive archive = {std::unique_ptr<char[]>(new char[registry.storage<Id>().size() * PER_ENTITY + COUNTS])};
        entt::snapshot{registry}.get<Id>(archive).get<Position>(archive).get<Velocity>(archive);
        return archive;
    }

    void load(const Archive &archive) {
        auto read = [next = archive.bytes.get()](auto &value) mutable {
            std::memcpy(&value, next, sizeof value);
            next += sizeof value;
        };
        entt::snapshot_loader loader{registry};
        loader.get<Id>(read);
        loader.get<Position>(read);
        loader.get<Velocity>(read);
    }

  protected:
    entt::registry registry;
    Storage<Position> &positions = registry.storage<Position>();
    Storage<Velocity> &velocities = registry.storage<Velocity>();

  private:
    void on_set(entt::registry &, Id id) {
        *seen += static_cast<int64_t>(positions.get(id).x);
    }

    int64_t *seen = nullptr;
};

template <bool Grouped> class Game : public World<false> {
  public:
    Id spawn(const Position &position, const Velocity &velocity, const Health &health, bool enemy) {
        const Id id = World::spawn(position, velocity);
        healths.emplace(id, health);
        if (enemy) enemies.emplace(id);
        return id;
    }

    void toggle(Id id, const Burning &burning) {
        if (!burnings.remove(id)) burnings.emplace(id, burning);
    }

    /// A storage can be owned by one group only. Of the ways to share them out, this one makes the fastest frame.
    int64_t run_systems() {
        if constexpr (Grouped) {
            return run(registry.group<Position, Velocity>(), registry.group<Enemy>(entt::get<Velocity>),
                       registry.group<Health>(entt::get<>, entt::exclude<Burning>));
        } else {
            return run(registry.view<Position, const Velocity>(), registry.view<Velocity, Enemy>(),
                       registry.view<const Health>(entt::exclude<Burning>));
        }
    }

  private:
    template <class A, class B, class C> int64_t run(const A &movers, const B &slowed, const C &unharmed) {
        movers.each(advance);
        registry.view<Position>().each(wrap);
        registry.view<Health>().each(heal);
        registry.view<Health, Burning>().each(burn);
        slowed.each(slow);
        int64_t sum = 0;
        unharmed.each([&](const Health &health) { sum += health.hp; });
        return sum;
    }

    Storage<Health> &healths = registry.storage<Health>();
    Storage<Burning> &burnings = registry.storage<Burning>();
    Storage<Enemy> &enemies = registry.storage<Enemy>();
};

} // namespace

void enter_entt(Entries &entries) {
    entries.push_back({"frame", ENTT, frame<Game<false>>});
    entries.push_back({"frame", ENTT_GROUP, frame<Game<true>>});
    enter_library<World<false>, entt::registry>(entries, ENTT);
    enter_saving<World<false>>(entries, ENTT);
    enter_iteration<World<true>>(entries, ENTT_GROUP);
}

std::string entt_version() {
    return ENTT_VERSION;
}

} // namespace bench
