// Worldbit's adapter for the workloads: the public ABI of the shared library, with every status checked.
#pragma once

#include "workloads.hpp"

#include <worldbit/worldbit.h>

#include <stdexcept>

namespace bench::worldbit {

[[noreturn, gnu::cold, gnu::noinline]] inline void fail() {
    throw std::runtime_error(wb_last_error());
}

inline void must(wb_status status) {
    if (status != WB_OK) fail();
}

/// In the order in which they are registered. The last is followed by the other numbered tags.
enum : wb_type { POSITION = WB_TIME + 1, VELOCITY, HEALTH, BURNING, ENEMY, MOVER_KIND, FIRST_TAG };

template <class T> inline constexpr wb_type TYPE_OF = 0;
template <> inline constexpr wb_type TYPE_OF<Position> = POSITION;
template <> inline constexpr wb_type TYPE_OF<Velocity> = VELOCITY;
template <> inline constexpr wb_type TYPE_OF<Health> = HEALTH;
template <> inline constexpr wb_type TYPE_OF<Burning> = BURNING;

template <class T> struct Component {
    void add(wb_entity id, const T &value) {
        must(wb_add(world, id, TYPE_OF<T>, &value));
    }
    void remove(wb_entity id) {
        must(wb_remove(world, id, TYPE_OF<T>));
    }
    void set(wb_entity id, const T &value) {
        must(wb_set(world, id, TYPE_OF<T>, &value));
    }
    const T &get(wb_entity id) const {
        const void *value = wb_get(world, id, TYPE_OF<T>);
        if (value == nullptr) fail();
        return *static_cast<const T *>(value);
    }
    wb_world world;
};

template <class System, class... T> void run_batch(const wb_batch &batch, System system, T *__restrict... columns) {
    const uint32_t count = batch.count;
    const uint16_t *rows = batch.rows;
    if (rows == nullptr) return run_dense(count, system, columns...);
    for (size_t i = 0; i < count; i++) system(columns[rows[i]]...);
}

template <class A, class B = void, class System> void run_columns(const wb_batch &batch, System system) {
    A *first = static_cast<A *>(batch.columns[0]);
    if constexpr (std::is_void_v<B>)
        run_batch(batch, system, first);
    else
        run_batch(batch, system, first, static_cast<B *>(batch.columns[1]));
}

template <class A, class B = void, class System> void each(wb_query query, System system) {
    wb_loop loop;
    must(wb_loop_open(query, WB_LOOP_DIRECT, &loop));
    while (const wb_batch *batch = wb_loop_next(loop)) run_columns<A, B>(*batch, system);
    must(wb_loop_close(loop));
}

/// Registers a type without data, or with two fields that each hold `count` four-byte scalars.
inline wb_type register_type(wb_world world, const std::string &name, uint32_t category, wb_type scalar = 0,
                             uint32_t count = 1) {
    const uint32_t length = count > 1 ? count : 0;
    const wb_field_desc fields[] = {{sizeof(wb_field_desc), "x", 0, scalar, nullptr, length},
                                    {sizeof(wb_field_desc), "y", 4 * count, scalar, nullptr, length}};
    wb_type_desc desc = {sizeof desc, name.c_str(), category};
    if (scalar != 0) {
        desc.size = 8 * count;
        desc.fields = fields;
        desc.field_count = 2;
    }
    wb_type type;
    must(wb_register_all(world, &desc, 1, &type));
    return type;
}

inline void register_types(wb_world world) {
    // An app's world starts with Time. Any other gets a stand-in, so that the ids are the same constants in both.
    if (wb_type_find(world, "Time") == 0) register_type(world, "Time", WB_CATEGORY_TAG);
    register_type(world, "Position", WB_CATEGORY_COMPONENT, WB_F32);
    register_type(world, "Velocity", WB_CATEGORY_COMPONENT, WB_F32);
    register_type(world, "Health", WB_CATEGORY_COMPONENT, WB_I32);
    register_type(world, "Burning", WB_CATEGORY_COMPONENT, WB_I32);
    register_type(world, "Enemy", WB_CATEGORY_TAG);
    register_type(world, "Mover", WB_CATEGORY_KIND);
    for (uint32_t i = 0; i < TAG_COUNT; i++) register_type(world, "Tag" + std::to_string(i), WB_CATEGORY_TAG);
}

/// An initialized world with no types of ours yet.
struct Empty {
    explicit Empty(uint32_t threads = 1, const wb_allocator *allocator = nullptr) {
        wb_world_config config = {sizeof config, WB_WORLD_OPEN_TYPES};
        config.thread_count = threads;
        config.allocator = allocator;
        must(wb_world_create(&config, &handle));
        must(wb_world_initialize(handle, 0));
    }
    Empty(const Empty &) = delete;
    ~Empty() {
        wb_world_destroy(handle);
    }
    wb_world handle = 0;
};

/// Works on a world that something else owns.
struct Adapter {
    using Id = wb_entity;

    explicit Adapter(wb_world handle) : world(handle) {
        register_types(world);
    }

    /// The values are for the first `count` of Position, Velocity, Health and Enemy.
    Id spawn_values(const wb_place *place, const void *const *values, uint32_t count) const {
        static constexpr wb_type types[] = {POSITION, VELOCITY, HEALTH, ENEMY};
        Id id;
        must(wb_spawn(world, place, types, values, count, &id));
        return id;
    }

    Id spawn(const Position &position) const {
        const void *values[] = {&position};
        return spawn_values(nullptr, values, 1);
    }

    Id spawn(const Position &position, const Velocity &velocity) const {
        const void *values[] = {&position, &velocity};
        return spawn_values(mover_place, values, 2);
    }

    Id spawn(const Position &position, const Velocity &velocity, const Health &health, bool enemy) const {
        const void *values[] = {&position, &velocity, &health, nullptr};
        return spawn_values(nullptr, values, enemy ? 4 : 3);
    }

    void spawn_many(const Position *positions, const Velocity *velocities, Id *ids, uint32_t count) const {
        static constexpr wb_type types[] = {POSITION, VELOCITY};
        const void *values[] = {positions, velocities};
        must(wb_spawn_many(world, nullptr, types, values, nullptr, 2, ids, count));
    }

    void destroy(Id id) const {
        must(wb_destroy(world, id));
    }

    void toggle(Id id, const Burning &burning) const {
        must(wb_has(world, id, BURNING) ? wb_remove(world, id, BURNING) : wb_add(world, id, BURNING, &burning));
    }

    void add_tag(Id id, uint32_t number) const {
        must(wb_add(world, id, FIRST_TAG + number, nullptr));
    }

    template <class T> Component<T> component() const {
        return {world};
    }

    void observe(uint32_t on, wb_type type, wb_notice_fn callback, void *user) const {
        wb_observer_desc desc = {sizeof desc, on, type};
        desc.callback = callback;
        desc.user = user;
        wb_observer observer;
        must(wb_observer_create(world, &desc, &observer));
    }

    void observe_set(int64_t &sum) const {
        const auto on_set = [](void *user, const wb_notice *notice) -> wb_status {
            *static_cast<int64_t *>(user) += static_cast<int64_t>(static_cast<const Position *>(notice->value)->x);
            return WB_OK;
        };
        observe(WB_ON_SET, POSITION, on_set, &sum);
    }

    wb_query query(std::initializer_list<wb_term> terms) const {
        const wb_query_desc desc = {sizeof desc, terms.begin(), static_cast<uint32_t>(terms.size())};
        wb_query created;
        must(wb_query_create(world, &desc, &created));
        return created;
    }

    Work mover() const {
        const wb_query movers = query({WB_WRITE(POSITION), WB_READ(VELOCITY)});
        return [movers] { each<Position, const Velocity>(movers, advance); };
    }

    template <class T> uint64_t checksum() const {
        uint64_t sum = 0;
        const wb_query all = query({WB_READ(TYPE_OF<T>)});
        each<const T>(all, [&](const T &value) { sum += digest(value); });
        must(wb_query_destroy(all));
        return sum;
    }

    wb_world world;
    const wb_place *mover_place = nullptr;
};

struct World : Empty, Adapter {
    explicit World(uint32_t threads = 1, const wb_allocator *allocator = nullptr)
        : Empty(threads, allocator), Adapter(handle) {}
};

} // namespace bench::worldbit
