// Clusters, chunks, and who may issue which ids.
#include "allocator.hpp"
#include "observer.hpp"

#include <set>

using namespace wbtest;

namespace {

wb_chunk_info chunk_info(wb_world world, uint32_t chunk) {
    auto info = sized<wb_chunk_info>();
    EXPECT_OK(wb_chunk_describe(world, chunk, &info));
    return info;
}

uint32_t cluster_of(wb_world world, wb_entity entity) {
    auto info = sized<wb_entity_info>();
    EXPECT_OK(wb_entity_describe(world, entity, &info));
    return info.cluster;
}

uint32_t free_chunk(wb_world world, uint32_t flags = 0) {
    uint32_t chunk = UINT32_MAX;
    EXPECT_OK(wb_chunk_find_free(world, flags, &chunk));
    return chunk;
}

Indexes chunks_of(wb_world world, uint32_t cluster) {
    return listed<uint32_t>(wb_cluster_chunks, world, cluster);
}

wb_status try_spawn(wb_world world, const wb_place &place, uint32_t count = 1) {
    if (count == 1) return wb_spawn(world, &place, nullptr, nullptr, 0, nullptr);
    return wb_spawn_many(world, &place, nullptr, nullptr, nullptr, 0, nullptr, count);
}

} // namespace

TEST(Cluster, RegistersBeforeOrAfterInitializeFromZeroTo65535) {
    const World world(World::REGISTERED);
    EXPECT_OK(wb_cluster_register(world, WB_MAX_CLUSTER));
    ASSERT_OK(wb_world_initialize(world, 0));
    EXPECT_OK(wb_cluster_register(world, 1));
    EXPECT_EQ(listed<uint32_t>(wb_cluster_list, world), (Indexes{0, 1, WB_MAX_CLUSTER}));
    EXPECT_EQ(wb_cluster_state(world, 1), WB_CLUSTER_ACTIVE);
    EXPECT_EQ(wb_cluster_state(world, 2), WB_CLUSTER_UNREGISTERED);
    EXPECT_EQ(cluster_of(world, world.spawn({}, in_cluster(WB_MAX_CLUSTER))), uint32_t{WB_MAX_CLUSTER});
    EXPECT_FAILS(wb_cluster_register(world, 1), WB_ERROR_EXISTS, "1");
    EXPECT_FAILS(wb_cluster_register(world, 0), WB_ERROR_EXISTS, "0");
    EXPECT_FAILS(wb_cluster_register(world, WB_MAX_CLUSTER + 1), WB_ERROR_RANGE, "65536");
}

TEST(Cluster, AnUnregisteredOneIsAStatus) {
    const World world;
    uint32_t count = 0;
    EXPECT_FAILS(wb_cluster_free(world, 42), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_cluster_clear(world, 42), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_cluster_unload(world, 42), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_cluster_set_active(world, 42, 0), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_cluster_chunks(world, 42, nullptr, 0, &count), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_chunk_register(world, 0, 42, WB_OWNER_SELF), WB_ERROR_MISSING, "42");
}

TEST(Cluster, AnInactiveOneIsSkippedByQueriesOnly) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const wb_entity here = world.spawn({POSITION});
    const wb_entity away = world.spawn({POSITION}, in_cluster(1));
    const wb_query all = query(world, {WB_READ(POSITION)});
    EXPECT_EQ(visit(all), (Ids{here, away}));
    EXPECT_OK(wb_cluster_set_active(world, 1, 0));
    EXPECT_EQ(wb_cluster_state(world, 1), WB_CLUSTER_INACTIVE);
    EXPECT_EQ(visit(all), Ids{here});
    EXPECT_EQ(visit(query(world, {}, WB_QUERY_INACTIVE)), (Ids{here, away}));
    EXPECT_EQ(visit(query(world, {}, 0, {1})), Ids{away});
    EXPECT_EQ(visit(query(world, {}, 0, {}, {1})), Ids{away});

    Ids seen;
    observe(world, WB_ON_SET, POSITION, collect(seen));
    world.set(away, POSITION);
    EXPECT_EQ(seen, Ids{away});
    EXPECT_OK(wb_cluster_set_active(world, 1, 1));
    EXPECT_EQ(visit(all), (Ids{here, away}));
}

TEST(Cluster, UnloadsAndClearsWhileInactive) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    EXPECT_OK(wb_cluster_register(world, 1));
    const wb_entity here = world.spawn();
    const Ids zone = world.spawn_many(5000, {POSITION, WB_DISABLED}, in_cluster(1));
    EXPECT_OK(wb_cluster_set_active(world, 1, 0));
    const int64_t before = allocator.live_bytes();
    EXPECT_OK(wb_cluster_unload(world, 1));
    EXPECT_LE(allocator.live_bytes(), before - static_cast<int64_t>(5000 * sizeof(Position)));
    EXPECT_EQ(wb_entity_status(world, zone[4999]), WB_ENTITY_UNLOADED);
    EXPECT_EQ(slot_of(world.spawn({POSITION}, in_cluster(1))), slot_of(zone[4999]) + 1);
    EXPECT_EQ(chunks_of(world, 1), (Indexes{1, 2}));
    EXPECT_EQ(listed<uint32_t>(wb_cluster_loaded_chunks, world, 1), Indexes{2});

    EXPECT_OK(wb_cluster_clear(world, 1));
    EXPECT_EQ(world.info().entity_count, 1U);
    EXPECT_TRUE(world.alive(here));
    EXPECT_EQ(chunks_of(world, 1), (Indexes{1, 2}));
}

TEST(Cluster, FreeingDestroysUnloadedEntitiesTooAndGivesUpItsChunks) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const Ids zone = world.spawn_many(2, {}, in_cluster(1));
    EXPECT_OK(wb_unload(world, zone[1]));
    EXPECT_OK(wb_cluster_set_active(world, 1, 0));
    EXPECT_OK(wb_cluster_free(world, 1));
    EXPECT_EQ(wb_cluster_state(world, 1), WB_CLUSTER_UNREGISTERED);
    EXPECT_EQ(world.spawn(), entity_at(0, 2));
    EXPECT_EQ(wb_entity_status(world, zone[1]), WB_ENTITY_DEAD);
    EXPECT_EQ(world.info().entity_count, 1U);
    EXPECT_OK(wb_cluster_register(world, 1));
    EXPECT_EQ(wb_cluster_state(world, 1), WB_CLUSTER_ACTIVE);
    EXPECT_OK(wb_cluster_free(world, 0));
    EXPECT_EQ(wb_cluster_state(world, 0), WB_CLUSTER_ACTIVE);
}

TEST(Cluster, FreeingSurvivesAnObserverThatSpawnsIntoIt) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    world.spawn({ENEMY}, in_cluster(1));
    wb_entity loot = 0;
    observe(world, WB_ON_REMOVE, ENEMY, [&](const wb_notice &) { loot = world.spawn({POSITION}, in_cluster(1)); });
    EXPECT_GE(wb_cluster_free(world, 1), WB_OK);
    EXPECT_NE(loot, 0U);
    EXPECT_EQ(world.alive(loot), wb_cluster_state(world, 1) != WB_CLUSTER_UNREGISTERED);
}

TEST(Chunk, IsFoundRegisteredAndDescribed) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    world.spawn();
    EXPECT_EQ(free_chunk(world), 1U);
    EXPECT_EQ(chunk_info(world, 1).registered, 0U);
    EXPECT_EQ(chunk_info(world, 1).first_slot, 4096U);
    EXPECT_OK(wb_chunk_register(world, 1, 1, WB_OWNER_SELF));
    EXPECT_FAILS(wb_chunk_register(world, 1, 0, WB_OWNER_SELF), WB_ERROR_EXISTS, "1");
    EXPECT_EQ(free_chunk(world), 2U);

    const Ids entities = world.spawn_many(3, {}, in_chunk(1));
    EXPECT_OK(wb_unload(world, entities[0]));
    const wb_chunk_info info = chunk_info(world, 1);
    EXPECT_EQ(entities[0], entity_at(4096, 1));
    EXPECT_EQ(info.registered, 1U);
    EXPECT_EQ(info.cluster, 1U);
    EXPECT_EQ(info.owner, WB_OWNER_SELF);
    EXPECT_EQ(info.entity_count, 3U);
    EXPECT_EQ(info.loaded_count, 2U);
}

TEST(Chunk, TheLastOneWorksLikeAnyOther) {
    const World world;
    EXPECT_OK(wb_chunk_register(world, WB_MAX_CHUNK, 0, WB_OWNER_SELF));
    const Ids entities = world.spawn_many(WB_CHUNK_SLOTS, {POSITION}, in_chunk(WB_MAX_CHUNK));
    EXPECT_EQ(entities.back(), entity_at(UINT32_MAX, 1));
    world.link(entities.back(), WB_CHILD_OF, entities[0]);
    EXPECT_TRUE(visit(query(world, {WB_READ(POSITION)})) == entities);
    world.destroy(entities[0]);
    EXPECT_FALSE(world.alive(entities.back()));
    EXPECT_FAILS(wb_chunk_register(world, WB_MAX_CHUNK + 1, 0, WB_OWNER_SELF), WB_ERROR_RANGE, "1048576");
}

TEST(Chunk, BadArgumentsAreAStatus) {
    const World world;
    EXPECT_FAILS(wb_chunk_free(world, 42), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_chunk_clear(world, 42), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_chunk_unload(world, 42), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_chunk_set_cluster(world, 42, 0), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_chunk_set_owner(world, 42, WB_OWNER_SELF), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(try_spawn(world, in_chunk(42)), WB_ERROR_MISSING, "42");
    EXPECT_FAILS(wb_chunk_register(world, 0, 0, 7), WB_ERROR_ARGUMENT, "WB_OWNER_SELF");
}

TEST(Chunk, SpawningInAFullOneIsAStatusAndAllOrNone) {
    const World world;
    EXPECT_OK(wb_chunk_register(world, 5, 0, WB_OWNER_SELF));
    EXPECT_FAILS(try_spawn(world, in_chunk(5), WB_CHUNK_SLOTS + 1), WB_ERROR_FULL, "5");
    EXPECT_EQ(world.info().entity_count, 0U);
    EXPECT_EQ(slot_of(world.spawn_many(WB_CHUNK_SLOTS, {}, in_chunk(5, UNIT))[0]), 5U * WB_CHUNK_SLOTS);
    EXPECT_FAILS(try_spawn(world, in_chunk(5, UNIT)), WB_ERROR_FULL, "5");
}

TEST(Chunk, MovingItKeepsIdsLinksAndPointers) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const Ids pair = world.spawn_many(2, {POSITION});
    world.link(pair[0], TARGETS, pair[1]);
    const void *address = wb_get(world, pair[0], POSITION);
    const wb_query in_zone = query(world, {}, 0, {1});
    EXPECT_EQ(visit(in_zone), Ids{});

    EXPECT_OK(wb_chunk_set_cluster(world, 0, 1));
    EXPECT_EQ(cluster_of(world, pair[0]), 1U);
    EXPECT_EQ(wb_target(world, pair[0], TARGETS), pair[1]);
    EXPECT_EQ(wb_get(world, pair[0], POSITION), address);
    EXPECT_EQ(visit(in_zone), pair);
    EXPECT_EQ(slot_of(world.spawn({}, in_cluster(1))), 2U);
    EXPECT_EQ(slot_of(world.spawn()), 4096U);
}

TEST(Chunk, UnloadsClearsAndFrees) {
    const World world;
    const Ids entities = world.spawn_many(WB_CHUNK_SLOTS + 1, {POSITION});
    EXPECT_OK(wb_chunk_unload(world, 0));
    EXPECT_EQ(wb_entity_status(world, entities[0]), WB_ENTITY_UNLOADED);
    EXPECT_EQ(world.info().loaded_count, 1U);
    EXPECT_OK(wb_chunk_clear(world, 0));
    EXPECT_EQ(world.info().entity_count, 1U);
    EXPECT_EQ(chunk_info(world, 0).registered, 1U);
    EXPECT_OK(wb_chunk_free(world, 0));
    EXPECT_EQ(chunks_of(world, 0), Indexes{1});
    EXPECT_EQ(free_chunk(world), 0U);
    EXPECT_EQ(free_chunk(world, WB_FIND_UNUSED), 2U);
}

TEST(Ownership, SpawningNeverUsesAnotherWorldsChunk) {
    const World world;
    world.spawn();
    EXPECT_OK(wb_chunk_set_owner(world, 0, WB_OWNER_OTHER));
    EXPECT_EQ(chunk_info(world, 0).owner, WB_OWNER_OTHER);
    EXPECT_EQ(slot_of(world.spawn()), 4096U);
    EXPECT_FAILS(try_spawn(world, in_chunk(0)), WB_ERROR_OWNER, "0");
    EXPECT_OK(wb_chunk_set_owner(world, 0, WB_OWNER_SELF));
    EXPECT_EQ(slot_of(world.spawn()), 1U);
}

TEST(Ownership, ADependentWorldUsesOnlyWhatItWasGiven) {
    const World world(config(WB_WORLD_DEPENDENT));
    uint32_t chunk = 0;
    EXPECT_FAILS(try_spawn(world, in_cluster(0)), WB_ERROR_FULL, "dependent");
    EXPECT_FAILS(wb_chunk_find_free(world, 0, &chunk), WB_ERROR_FULL, "dependent");
    EXPECT_EQ(chunk_info(world, 3).owner, WB_OWNER_OTHER);
    EXPECT_OK(wb_chunk_register(world, 3, 0, WB_OWNER_SELF));
    EXPECT_FAILS(try_spawn(world, in_cluster(0), WB_CHUNK_SLOTS + 1), WB_ERROR_FULL, "");
    EXPECT_EQ(world.spawn(), entity_at(3 * WB_CHUNK_SLOTS, 1));
    EXPECT_OK(wb_chunk_free(world, 3));
    EXPECT_EQ(free_chunk(world), 3U);
}

TEST(Ownership, AGivenIdRegistersItsChunkAndClusterAndRunsTheKindsHook) {
    const World world(config(WB_WORLD_DEPENDENT));
    Ids created;
    hook(world, UNIT, collect(created));
    const wb_entity given = entity_at(7 * WB_CHUNK_SLOTS + 100, 12);
    EXPECT_EQ(world.spawn({Position{1, 2}}, at_id(given, 4, UNIT)), given);
    EXPECT_EQ(created, Ids{given});
    EXPECT_EQ(chunk_info(world, 7).owner, WB_OWNER_OTHER);
    EXPECT_EQ(cluster_of(world, given), 4U);
}

TEST(Ownership, AGivenIdNeverTakesOverASlotOrRevivesAnId) {
    const World world;
    const wb_entity given = world.spawn({Health{1}}, at_id(entity_at(9, 5)));
    EXPECT_FAILS(try_spawn(world, at_id(given)), WB_ERROR_EXISTS, "");
    EXPECT_FAILS(try_spawn(world, at_id(entity_at(9, 6))), WB_ERROR_EXISTS, "");
    EXPECT_EQ(world.get<Health>(given).points, 1);
    EXPECT_OK(wb_unload(world, given));
    EXPECT_FAILS(try_spawn(world, at_id(entity_at(9, 6))), WB_ERROR_EXISTS, "");
    world.destroy(given);
    EXPECT_FAILS(try_spawn(world, at_id(given)), WB_ERROR_DEAD, "");
    EXPECT_FAILS(try_spawn(world, at_id(entity_at(9, 4))), WB_ERROR_DEAD, "");
    EXPECT_OK(try_spawn(world, at_id(entity_at(9, 6))));
}

TEST(Ownership, AGivenIdMustSuitItsChunkAndBlock) {
    const World world;
    world.spawn();
    world.spawn({}, at_id(entity_at(4096, 1), 0, UNIT));
    EXPECT_FAILS(try_spawn(world, at_id(entity_at(1, 1))), WB_ERROR_OWNER, "");
    EXPECT_LT(try_spawn(world, at_id(entity_at(4097, 1), 0, BULLET)), 0);
    EXPECT_LT(try_spawn(world, at_id(entity_at(9000, 0), 3)), 0);
    EXPECT_LT(try_spawn(world, at_id(entity_at(9000, 1U << 21), 3)), 0);
    EXPECT_LT(try_spawn(world, at_id(entity_at(9000, 1), 3), 2), 0);
    EXPECT_EQ(world.info().entity_count, 2U);
    EXPECT_EQ(wb_cluster_state(world, 3), WB_CLUSTER_UNREGISTERED);
    EXPECT_EQ(chunks_of(world, 0), (Indexes{0, 1}));
}

TEST(Ownership, AServerAndItsClientNeverIssueTheSameId) {
    const World server;
    const World client(config(WB_WORLD_DEPENDENT));
    server.spawn_many(10);
    const uint32_t lent = free_chunk(server, WB_FIND_UNUSED);
    ASSERT_OK(wb_chunk_register(server, lent, 0, WB_OWNER_OTHER));
    ASSERT_OK(wb_chunk_register(client, lent, 0, WB_OWNER_SELF));

    // Each side creates its own entities and mirrors the other's.
    std::set<wb_entity> issued;
    for (const wb_entity unit : server.spawn_many(10000, {}, of_kind(UNIT))) {
        issued.insert(client.spawn({}, at_id(unit, 0, UNIT)));
    }
    for (const wb_entity effect : client.spawn_many(WB_CHUNK_SLOTS, {}, of_kind(BULLET))) {
        issued.insert(server.spawn({}, at_id(effect, 0, BULLET)));
    }
    EXPECT_EQ(issued.size(), 10000U + WB_CHUNK_SLOTS);
    EXPECT_FAILS(try_spawn(client, of_kind(BULLET)), WB_ERROR_FULL, "");
}
