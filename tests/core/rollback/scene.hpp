// A world with some of everything, and shorthand for hashes and checkpoints.
#pragma once

#include "allocator.hpp"
#include "observer.hpp"

namespace wbtest {

// It borrows the lists.
inline wb_scope scope_of(const Indexes &clusters, const Indexes &types = {}, uint32_t flags = 0) {
    return {sizeof(wb_scope),
            flags,
            clusters.data(),
            static_cast<uint32_t>(clusters.size()),
            static_cast<uint32_t>(types.size()),
            types.data()};
}

inline uint64_t hash_of(wb_world world, const Indexes &clusters = {}, const Indexes &types = {}, uint32_t flags = 0) {
    const wb_scope scope = scope_of(clusters, types, flags);
    uint64_t hash = 0;
    EXPECT_OK(wb_world_hash(world, &scope, &hash));
    return hash;
}

inline wb_checkpoint checkpoint_of(wb_world world, const Indexes &clusters = {}, const Indexes &types = {}) {
    const wb_scope scope = scope_of(clusters, types);
    wb_checkpoint checkpoint = 0;
    EXPECT_OK(wb_checkpoint_create(world, &scope, &checkpoint));
    return checkpoint;
}

inline wb_world clone_of(wb_world world) {
    wb_world clone = 0;
    EXPECT_OK(wb_world_clone(world, nullptr, &clone));
    return clone;
}

inline uint64_t draw(wb_world world, uint32_t stream = 0) {
    uint64_t number = 0;
    EXPECT_OK(wb_random(world, stream, &number, 1));
    return number;
}

inline void rename(const World &world, wb_entity entity, const std::string &text) {
    world.add(entity, NAME);
    EXPECT_OK(wb_string_assign(world, &world.mut<Name>(entity)->text, text.c_str(), WB_TERMINATED));
}

inline std::string name_of(const World &world, wb_entity entity) {
    const char *text = wb_string_text(world, world.get<Name>(entity).text, nullptr);
    return text ? text : "(stale)";
}

// Returns its 300 ordinary entities, which are in cluster 0. Cluster 1 has a few more, some unloaded.
inline Ids populate(const World &world) {
    EXPECT_OK(wb_cluster_register(world, 1));
    Ids ids = world.spawn_many(300, {Position{1, 2}, HEALTH});
    const Ids zone = world.spawn_many(5, {Velocity{3, 4}, ENEMY}, in_cluster(1, UNIT));
    EXPECT_OK(wb_unload(world, zone[4]));
    rename(world, ids[0], "Åsa");
    world.add(ids[1], BAG);
    world.mut<Bag>(ids[1])->owner = ids[0];
    EXPECT_OK(wb_list_insert(world, &world.mut<Bag>(ids[1])->items, ITEM, 0, nullptr, 3));
    world.add(ids[2], TERRAIN);
    world.mut<Terrain>(ids[2])->heights[7] = 9;
    world.link(ids[3], WB_CHILD_OF, ids[0]);
    world.link(ids[4], LIKES, ids[0]);
    world.link(ids[4], LIKES, zone[0]);
    EXPECT_OK(wb_set_enabled(world, ids[5], POSITION, 0));
    const Score score{77};
    EXPECT_OK(wb_resource_set(world, SCORE, &score));
    draw(world, 5);
    return ids;
}

// Changes some of everything that `populate` made.
inline void disturb(const World &world, const Ids &ids) {
    rename(world, ids[6], "new");
    EXPECT_OK(wb_list_remove(world, &world.mut<Bag>(ids[1])->items, 0, 1));
    world.remove(ids[2], TERRAIN);
    world.destroy(ids[0]);
    world.spawn_many(5000, {Velocity{1, 1}}, of_kind(BULLET));
    EXPECT_OK(wb_set_enabled(world, ids[5], POSITION, 1));
    EXPECT_OK(wb_cluster_free(world, 1));
    EXPECT_OK(wb_cluster_register(world, 900));
    EXPECT_OK(wb_resource_set(world, SCORE, nullptr));
    draw(world, 5);
    draw(world, 6);
}

} // namespace wbtest
