// flecs 4 through its C API: a world without addons, cached queries, and entities created in their final table.
#include "frame.hpp"
#include "snapshots.hpp"

#define FLECS_NO_CPP
#include <flecs.h>

#include <array>
#include <typeindex>
#include <unordered_map>

namespace bench {
namespace {

struct Empty {
    Empty() = default;
    Empty(const Empty &) = delete;
    ~Empty() {
        ecs_fini(world);
    }
    ecs_world_t *world = ecs_mini();
};

template <class T> struct Component {
    void add(ecs_entity_t id, const T &value) {
        *static_cast<T *>(ecs_emplace_id(world, id, type, sizeof(T), nullptr)) = value;
    }
    void remove(ecs_entity_t id) {
        ecs_remove_id(world, id, type);
    }
    void set(ecs_entity_t id, const T &value) {
        ecs_set_id(world, id, type, sizeof(T), &value);
    }
    T &get(ecs_entity_t id) const {
        return *static_cast<T *>(ecs_get_mut_id(world, id, type));
    }
    ecs_world_t *world;
    ecs_entity_t type;
};

template <class T> T *field(const ecs_iter_t &it, int8_t index) {
    return static_cast<T *>(ecs_field_w_size(&it, sizeof(T), index));
}

template <class A, class B = void, class System> void each(const ecs_query_t *query, System system) {
    for (ecs_iter_t it = ecs_query_iter(query->world, query); ecs_query_next(&it);) {
        const auto count = static_cast<uint32_t>(it.count);
        if constexpr (std::is_void_v<B>)
            run_dense(count, system, field<A>(it, 0));
        else
            run_dense(count, system, field<A>(it, 0), field<B>(it, 1));
    }
}

class World : protected Empty {
  public:
    using Id = ecs_entity_t;

    Id spawn(const Position &position) {
        const Id id = ecs_new_w_table(world, resting);
        positions.get(id) = position;
        return id;
    }

    Id spawn(const Position &position, const Velocity &velocity) {
        return spawn_in(moving, position, velocity);
    }

    /// The ids stay in the table, where ecs_bulk_init's result points.
    void spawn_many(Position *new_positions, Velocity *new_velocities, Id *, uint32_t count) {
        void *data[] = {new_positions, new_velocities};
        ecs_bulk_desc_t desc = {};
        desc.count = static_cast<int32_t>(count);
        desc.ids[0] = positions.type;
        desc.ids[1] = velocities.type;
        desc.data = data;
        ecs_bulk_init(world, &desc);
    }

    void destroy(Id id) {
        ecs_delete(world, id);
    }

    void add_tag(Id id, uint32_t number) {
        if (tags[number] == 0) tags[number] = ecs_new_low_id(world);
        ecs_add_id(world, id, tags[number]);
    }

    template <class T> Component<T> component() {
        ecs_entity_t &type = types[typeid(T)];
        if (type == 0) {
            ecs_component_desc_t desc = {};
            desc.entity = ecs_new_low_id(world);
            desc.type.size = sizeof(T);
            desc.type.alignment = alignof(T);
            type = ecs_component_init(world, &desc);
        }
        return {world, type};
    }

    void observe_set(int64_t &sum) {
        ecs_observer_desc_t desc = {};
        desc.query.terms[0].id = positions.type;
        desc.events[0] = EcsOnSet;
        desc.ctx = &sum;
        desc.callback = [](ecs_iter_t *it) {
            const Position *values = field<Position>(*it, 0);
            for (int i = 0; i < it->count; i++) *static_cast<int64_t *>(it->ctx) += static_cast<int64_t>(values[i].x);
        };
        ecs_observer_init(world, &desc);
    }

    Work mover() {
        return [movers = query(positions.type, velocities.type)] { each<Position, const Velocity>(movers, advance); };
    }

    template <class T> uint64_t checksum() {
        uint64_t sum = 0;
        for (ecs_iter_t it = ecs_each_id(world, component<T>().type); ecs_each_next(&it);) {
            run_dense(static_cast<uint32_t>(it.count), [&](const T &value) { sum += digest(value); }, field<T>(it, 0));
        }
        return sum;
    }

  protected:
    /// Columns are in order of component id, which is the order of registration and so of these values.
    template <class... T> Id spawn_in(ecs_table_t *table, const T &...values) {
        const Id id = ecs_new_w_table(world, table);
        const int32_t row = ecs_table_count(table) - 1;
        int32_t column = 0;
        ((*static_cast<T *>(ecs_table_get_column(table, column++, row)) = values), ...);
        return id;
    }

    /// The world frees the query.
    const ecs_query_t *query(ecs_id_t first, ecs_id_t second = 0, ecs_oper_kind_t how = EcsAnd) {
        ecs_query_desc_t desc = {};
        desc.entity = ecs_new(world);
        desc.cache_kind = EcsQueryCacheAuto;
        desc.terms[0].id = first;
        desc.terms[1].id = second;
        desc.terms[1].oper = static_cast<int16_t>(how);
        return ecs_query_init(world, &desc);
    }

    std::unordered_map<std::type_index, ecs_entity_t> types;
    std::array<ecs_entity_t, TAG_COUNT> tags = {};
    Component<Position> positions = component<Position>();
    Component<Velocity> velocities = component<Velocity>();
    ecs_table_t *resting = ecs_table_add_id(world, nullptr, positions.type);
    ecs_table_t *moving = ecs_table_add_id(world, resting, velocities.type);
};

struct Json {
    size_t size() const {
        return std::strlen(text.get());
    }
    std::shared_ptr<char> text;
};

/// What flecs can save is JSON, of components that it has reflection for.
class ReflectedWorld : public World {
  public:
    ReflectedWorld() {
        ecs_import_c(world, FlecsMetaImport, "FlecsMeta");
        reflect(positions.type, "Position");
        reflect(velocities.type, "Velocity");
    }

    Json save() {
        return {{ecs_world_to_json(world, nullptr), [](char *text) { ecs_os_free(text); }}};
    }

    void load(const Json &json) {
        ecs_world_from_json(world, json.text.get(), nullptr);
    }

  private:
    void reflect(ecs_entity_t type, const char *name) {
        ecs_set_name(world, type, name);
        ecs_struct_desc_t desc = {};
        desc.entity = type;
        desc.members[0] = {"x", ecs_id(ecs_f32_t)};
        desc.members[1] = {"y", ecs_id(ecs_f32_t)};
        ecs_struct_init(world, &desc);
    }
};

class Game : public World {
  public:
    Id spawn(const Position &position, const Velocity &velocity, const Health &health, bool is_enemy) {
        return spawn_in(is_enemy ? enemy_table : friend_table, position, velocity, health);
    }

    void toggle(Id id, const Burning &burning) {
        if (ecs_owns_id(world, id, burnings.type))
            burnings.remove(id);
        else
            burnings.add(id, burning);
    }

    int64_t run_systems() {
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
    Component<Health> healths = component<Health>();
    Component<Burning> burnings = component<Burning>();
    ecs_entity_t enemy = ecs_new_low_id(world);
    ecs_table_t *friend_table = ecs_table_add_id(world, moving, healths.type);
    ecs_table_t *enemy_table = ecs_table_add_id(world, friend_table, enemy);
    const ecs_query_t *movers = query(positions.type, velocities.type);
    const ecs_query_t *placed = query(positions.type);
    const ecs_query_t *living = query(healths.type);
    const ecs_query_t *alight = query(healths.type, burnings.type);
    const ecs_query_t *enemies = query(velocities.type, enemy);
    const ecs_query_t *unharmed = query(healths.type, burnings.type, EcsNot);
};

} // namespace

void enter_flecs(Entries &entries) {
    entries.push_back({"frame", FLECS, frame<Game>});
    enter_library<World, Empty>(entries, FLECS);
    enter_saving<ReflectedWorld>(entries, FLECS, 2);
}

std::string flecs_version() {
    return FLECS_VERSION;
}

} // namespace bench
