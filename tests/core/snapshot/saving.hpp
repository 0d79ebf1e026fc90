// Shorthand for saving and loading, and a scene that has one of everything.
#pragma once

#include "observer.hpp"

#include <map>

namespace wbtest {

using Bytes = std::string;
using Names = std::vector<std::string>;

inline wb_save_desc scope(uint32_t what, uint32_t flags = 0) {
    return {sizeof(wb_save_desc), what, flags};
}
inline wb_save_desc cluster_scope(uint32_t cluster) {
    return {sizeof(wb_save_desc), WB_SNAPSHOT_CLUSTER, 0, cluster};
}
inline wb_save_desc chunk_scope(uint32_t chunk) {
    return {sizeof(wb_save_desc), WB_SNAPSHOT_CHUNK, 0, 0, chunk};
}
// It borrows `entities`.
inline wb_save_desc chosen(const Ids &entities, uint32_t flags = 0) {
    return {sizeof(wb_save_desc), WB_SNAPSHOT_ENTITIES, flags, 0, 0, static_cast<uint32_t>(entities.size()),
            entities.data()};
}

inline Bytes take(wb_bytes handle) {
    uint64_t size = 0;
    const auto *data = static_cast<const char *>(wb_bytes_data(handle, &size));
    Bytes bytes = data ? Bytes(data, size) : Bytes();
    EXPECT_OK(wb_bytes_destroy(handle));
    return bytes;
}

inline Bytes save(wb_world world, const wb_save_desc &desc = scope(WB_SNAPSHOT_WORLD)) {
    wb_bytes handle = 0;
    EXPECT_OK(wb_save(world, &desc, &handle));
    return take(handle);
}

inline wb_load_desc how(uint32_t flags, uint32_t cluster = 0) {
    return {sizeof(wb_load_desc), flags, cluster};
}

inline wb_status try_load(wb_world world, const Bytes &bytes, const wb_load_desc &desc = how(0)) {
    return wb_load(world, bytes.data(), bytes.size(), &desc, nullptr);
}

// A copy of a report, which it destroys.
struct Report {
    explicit Report(wb_report handle) {
        auto info = sized<wb_report_info>();
        EXPECT_OK(wb_report_describe(handle, &info));
        loaded = info.loaded_count;
        destroyed = info.destroyed_count;
        for (uint32_t i = 0; i < info.note_count; i++) {
            const wb_note &note = info.notes[i];
            Names &names = note.what == WB_NOTE_DROPPED ? dropped : note.what == WB_NOTE_ADOPTED ? adopted : defaulted;
            names.emplace_back(note.name);
        }
        for (uint64_t i = 0; i < info.id_count; i++) {
            ids[info.old_ids[i]] = info.new_ids[i];
            EXPECT_EQ(wb_report_new_id(handle, info.old_ids[i]), info.new_ids[i]);
        }
        EXPECT_OK(wb_report_destroy(handle));
    }
    uint64_t loaded = 0, destroyed = 0;
    Names dropped, defaulted, adopted;
    std::map<wb_entity, wb_entity> ids;
};

inline Report load(wb_world world, const Bytes &bytes, const wb_load_desc &desc = how(0)) {
    wb_report handle = 0;
    EXPECT_OK(wb_load(world, bytes.data(), bytes.size(), &desc, &handle));
    return Report(handle);
}

inline uint64_t hash(wb_world world, const wb_scope *within = nullptr) {
    uint64_t result = 0;
    EXPECT_OK(wb_world_hash(world, within, &result));
    return result;
}

inline wb_checkpoint checkpoint(wb_world world, const wb_scope *within = nullptr) {
    wb_checkpoint handle = 0;
    EXPECT_OK(wb_checkpoint_create(world, within, &handle));
    return handle;
}

inline Bytes delta(wb_world world, wb_checkpoint base, uint32_t flags = 0) {
    wb_bytes handle = 0;
    EXPECT_OK(wb_delta_create(world, base, flags, &handle));
    return take(handle);
}

inline wb_status try_apply(wb_world world, const Bytes &bytes, uint32_t flags = 0) {
    return wb_delta_apply(world, bytes.data(), bytes.size(), flags);
}

// An initialized world with only the given types.
class Bare : public World {
  public:
    explicit Bare(const std::vector<wb_type_desc> &types = {}, const wb_world_config &settings = config())
        : World(settings, EMPTY) {
        EXPECT_OK(types.empty() ? WB_OK : wb_register_all(*this, types.data(), types.size(), nullptr));
        EXPECT_OK(wb_world_initialize(*this, 0));
    }
};

// Uses every category of type and every sort of field, in two clusters. The golden files hold it, so it never changes.
struct Scene {
    explicit Scene(const World &world) {
        EXPECT_OK(wb_cluster_register(world, 3));
        hero = world.spawn({Position{1, 2}, Health{75}, Name{world.string("Zoë")}}, of_kind(UNIT));
        const wb_entity gone = world.spawn({Position{9, 9}});
        sleeper = world.spawn({Position{7, 7}});
        world.destroy(gone);
        pet = world.spawn({Position{3, 4}, Velocity{5, 6}, Numbers{world.list({1, -2, 3})}, ENEMY, WB_DISABLED});
        const Item items[] = {{world.string("rope"), 2}, {0, 0}};
        Bag bag{{world.string("sword"), 1}, 0, hero, AFRAID};
        EXPECT_OK(wb_list_assign(world, &bag.items, ITEM, items, 2));
        chest = world.spawn({bag, STUNNED}, in_cluster(3));
        world.link(pet, WB_CHILD_OF, hero);
        world.link(hero, TARGETS, chest);
        world.link(chest, LIKES, hero);
        world.link(chest, LIKES, sleeper);
        EXPECT_OK(wb_set_enabled(world, pet, VELOCITY, 0));
        EXPECT_OK(wb_unload(world, sleeper));
        const Score score{42};
        EXPECT_OK(wb_resource_set(world, SCORE, &score));
        uint64_t numbers[3];
        EXPECT_OK(wb_random(world, 5, numbers, 3));
    }

    void expect_in(const World &world) const {
        EXPECT_EQ(world.get<Position>(hero).y, 2);
        EXPECT_EQ(world.get<Health>(hero).points, 75);
        EXPECT_EQ(world.text(world.get<Name>(hero).text), "Zoë");
        EXPECT_EQ(world.items(world.get<Numbers>(pet).items), (std::vector<int32_t>{1, -2, 3}));
        EXPECT_TRUE(world.has(pet, ENEMY) && world.has(pet, WB_DISABLED) && world.has(chest, STUNNED));
        EXPECT_EQ(world.get<Velocity>(pet).x, 5);
        EXPECT_FALSE(wb_is_enabled(world, pet, VELOCITY));
        const Bag bag = world.get<Bag>(chest);
        EXPECT_EQ(world.text(bag.best.label), "sword");
        EXPECT_EQ(bag.owner, hero);
        EXPECT_EQ(bag.mood, AFRAID);
        const auto items = world.items<Item>(bag.items, ITEM);
        ASSERT_EQ(items.size(), 2u);
        EXPECT_EQ(world.text(items[0].label), "rope");
        EXPECT_EQ(world.text(items[1].label), "");
        EXPECT_EQ(world.sources(WB_CHILD_OF, hero), Ids{pet});
        EXPECT_EQ(world.targets(hero, TARGETS), Ids{chest});
        auto info = sized<wb_entity_info>();
        EXPECT_OK(wb_entity_describe(world, hero, &info));
        EXPECT_EQ(info.kind, UNIT);
        EXPECT_OK(wb_entity_describe(world, chest, &info));
        EXPECT_EQ(info.cluster, 3u);
    }

    wb_entity hero, pet, chest, sleeper;
};

// Spawns, destroys and edits at random, alike for a seed.
inline void churn(const World &world, uint64_t seed, int steps) {
    const auto draw = [&seed](uint64_t limit) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        return static_cast<uint32_t>((seed >> 33) % limit);
    };
    Ids live = matches(query(world, {}));
    for (int step = 0; step < steps; step++) {
        const uint32_t action = live.size() < 10 ? 0 : draw(10);
        const auto number = static_cast<float>(draw(1000));
        if (action < 4) {
            live.push_back(world.spawn({Position{number, 1}}, of_kind(draw(3) ? wb_type{} : wb_type{BULLET})));
            continue;
        }
        const wb_entity one = live[draw(live.size())];
        const wb_entity other = live[draw(live.size())];
        if (!world.alive(one) || !world.alive(other)) continue;
        if (action < 6) world.destroy(one);
        if (action == 6) world.set(one, Health{number});
        if (action == 7) world.set(one, Name{world.string(std::to_string(step))});
        if (action == 8) world.link(one, draw(2) ? LIKES : TARGETS, other);
        if (action == 9) world.remove(one, POSITION);
    }
}

} // namespace wbtest
