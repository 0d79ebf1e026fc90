// Saving and loading whole worlds and id stores.
#include "saving.hpp"

#include <cmath>
#include <cstring>
#include <thread>

using namespace wbtest;

TEST(WorldSnapshot, KeepsEveryCategoryOfTypeAndField) {
    for (const uint32_t flags : Indexes{0, WB_SAVE_COMPRESS}) {
        const World world;
        const Scene scene(world);
        const World copy;
        EXPECT_EQ(load(copy, save(world, scope(WB_SNAPSHOT_WORLD, flags))).loaded, 3u);
        scene.expect_in(copy);
        EXPECT_EQ(wb_entity_status(copy, scene.sleeper), WB_ENTITY_UNLOADED);
        EXPECT_EQ(copy.targets(scene.chest, LIKES), world.targets(scene.chest, LIKES));
        EXPECT_EQ(static_cast<const Score *>(wb_resource_get(copy, SCORE))->value, 42);
        EXPECT_EQ(save(copy), save(world));
    }
}

TEST(WorldSnapshot, AChurnedWorldComesBackWithItsOrderItsNextIdsAndItsBytes) {
    const World world;
    churn(world, 1, 30000);
    const Bytes bytes = save(world);
    const World copy;
    load(copy, bytes);
    load(copy, bytes);
    EXPECT_EQ(hash(copy), hash(world));
    EXPECT_EQ(copy.info().entity_count, world.info().entity_count);
    EXPECT_EQ(visit(query(copy, {term(POSITION, WB_TERM_READ)})), visit(query(world, {term(POSITION, WB_TERM_READ)})));
    EXPECT_EQ(save(copy), bytes);
    EXPECT_EQ(copy.spawn_many(9000), world.spawn_many(9000));
    churn(world, 2, 3000);
    churn(copy, 2, 3000);
    EXPECT_EQ(save(copy), save(world));
}

TEST(WorldSnapshot, ReplacesWhateverTheWorldHeld) {
    const World empty;
    const World world;
    const Scene scene(world);
    churn(world, 3, 20000);
    load(world, save(empty));
    EXPECT_EQ(world.info().entity_count, 0u);
    EXPECT_EQ(wb_cluster_state(world, 3), WB_CLUSTER_UNREGISTERED);
    EXPECT_EQ(static_cast<const Score *>(wb_resource_get(world, SCORE))->value, 10);
    EXPECT_EQ(save(world), save(empty)) << "chunks that are allocated but unused must not count";
    EXPECT_EQ(world.spawn(), empty.spawn());
}

TEST(WorldSnapshot, RandomStreamsContinueInAWorldWithAnotherSeed) {
    wb_world_config seeded = config();
    seeded.seed = 99;
    const World world(seeded);
    uint64_t expected[2];
    uint64_t drawn[2];
    ASSERT_OK(wb_random(world, 4000000000u, expected, 2));
    const World copy;
    ASSERT_OK(wb_random(copy, 1, drawn, 2));
    load(copy, save(world));
    EXPECT_EQ(copy.info().seed, 99u);
    for (const uint32_t stream : {1u, 4000000000u}) {
        ASSERT_OK(wb_random(world, stream, expected, 2));
        ASSERT_OK(wb_random(copy, stream, drawn, 2));
        EXPECT_EQ(drawn[1], expected[1]);
    }
}

TEST(WorldSnapshot, KeepsInactiveClustersEmptyChunksOwnersAndTheGenerationsOfFreedChunks) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 65535));
    ASSERT_OK(wb_cluster_set_active(world, 65535, 0));
    ASSERT_OK(wb_chunk_register(world, 70, 65535, WB_OWNER_OTHER));
    const wb_entity dead = world.spawn();
    ASSERT_OK(wb_chunk_free(world, 0));
    const World copy;
    load(copy, save(world));
    EXPECT_EQ(wb_cluster_state(copy, 65535), WB_CLUSTER_INACTIVE);
    auto chunk = sized<wb_chunk_info>();
    ASSERT_OK(wb_chunk_describe(copy, 70, &chunk));
    EXPECT_EQ(chunk.cluster, 65535u);
    EXPECT_EQ(chunk.owner, WB_OWNER_OTHER);
    EXPECT_EQ(copy.spawn(), entity_at(slot_of(dead), 2));
}

TEST(WorldSnapshot, ADependentWorldDoesNotComeToOwnTheServersChunks) {
    const World server;
    const wb_entity theirs = server.spawn({POSITION});
    ASSERT_OK(wb_chunk_register(server, 9, 0, WB_OWNER_OTHER));
    const World client(config(WB_WORLD_DEPENDENT));
    ASSERT_OK(wb_chunk_register(client, 9, 0, WB_OWNER_SELF));
    load(client, save(server));
    EXPECT_TRUE(client.alive(theirs));
    EXPECT_EQ(slot_of(client.spawn()) / WB_CHUNK_SLOTS, 9u);
}

TEST(WorldSnapshot, ValuesLongerThanARecordAreSplitAndJoined) {
    const World world;
    const Ids tiles = world.spawn_many(700, {TERRAIN});
    world.mut<Terrain>(tiles[699])->heights[1023] = 7;
    const std::string text(3000000, 'x');
    const wb_entity big = world.spawn({Name{world.string(text)}, Numbers{world.list(std::vector<int32_t>(600000, 5))}});
    for (const uint32_t flags : Indexes{0, WB_SAVE_COMPRESS}) {
        const World copy;
        const Bytes bytes = save(world, scope(WB_SNAPSHOT_WORLD, flags));
        EXPECT_EQ(bytes.size() < 100000, flags != 0);
        load(copy, bytes);
        EXPECT_EQ(copy.get<Terrain>(tiles[699]).heights[1023], 7);
        EXPECT_TRUE(copy.text(copy.get<Name>(big).text) == text);
        EXPECT_TRUE(save(copy) == save(world));
    }
}

TEST(WorldSnapshot, TwoSmallComponentsTakeUnder21BytesAnEntityAfterChurnToo) {
    const World world;
    const Ids all = world.spawn_many(100000, {POSITION, VELOCITY});
    EXPECT_LT(save(world).size(), 16.2 * 100000);
    for (size_t i = 0; i < all.size(); i += 3) world.destroy(all[i]);
    world.spawn_many(33334, {POSITION, VELOCITY});
    EXPECT_LT(save(world).size(), 21u * 100000);
}

namespace {

struct Padded {
    uint8_t flag;
    double wide;
    float narrow[2];
};

const wb_field_desc padded_fields[] = {field("flag", offsetof(Padded, flag), WB_BOOL),
                                       field("wide", offsetof(Padded, wide), WB_F64),
                                       field("narrow", offsetof(Padded, narrow), WB_F32, 2)};
const wb_field_desc float_fields[] = {field("x", 0, WB_F32)};
const wb_type_desc padded = data_type("Padded", WB_CATEGORY_COMPONENT, sizeof(Padded), padded_fields);
const wb_type_desc single = data_type("Single", WB_CATEGORY_COMPONENT, sizeof(float), float_fields);

// `junk` goes wherever it must not matter.
Bytes save_with_junk(const World &world, uint8_t junk) {
    Padded value;
    std::memset(&value, junk, sizeof value);
    const std::string payload = std::to_string(junk);
    value.wide = std::nan(payload.c_str());
    value.narrow[0] = INFINITY;
    value.narrow[1] = junk % 2 ? std::nanf(payload.c_str()) : -std::nanf(payload.c_str());
    const Ids entities = world.spawn_many(3);
    for (const wb_entity entity : entities) {
        EXPECT_OK(wb_set(world, entity, wb_type_find(world, "Padded"), &value));
        EXPECT_OK(wb_set(world, entity, wb_type_find(world, "Single"), &value.narrow[1]));
    }
    static_cast<Padded *>(wb_mut(world, entities[1], wb_type_find(world, "Padded")))->wide = junk;
    world.destroy(entities[1]);
    return save(world);
}

} // namespace

TEST(WorldSnapshot, BytesIgnoreRegistrationOrderUnusedTypesPaddingNanPayloadsBoolBytesAndDeadSlots) {
    const Bare one({padded, single});
    const Bare other({named_type("Unused", WB_CATEGORY_TAG), single, padded});
    const Bytes bytes = save_with_junk(one, 1);
    EXPECT_EQ(bytes, save_with_junk(other, 0xAA));
    load(other, bytes);
    const auto *value = static_cast<const Padded *>(wb_get(other, entity_at(2, 1), wb_type_find(other, "Padded")));
    ASSERT_NE(value, nullptr);
    EXPECT_TRUE(value->flag == 1 && std::isnan(value->wide) && std::isinf(value->narrow[0]));
}

TEST(WorldSnapshot, TransientTypesAreNotSaved) {
    const Bare world({named_type("Hovered", WB_CATEGORY_TAG, WB_TYPE_TRANSIENT)});
    const wb_entity entity = world.spawn();
    const Bytes before = save(world);
    world.add(entity, WB_FIRST_USER_TYPE);
    EXPECT_EQ(save(world), before);
    load(world, before);
    EXPECT_FALSE(world.has(entity, WB_FIRST_USER_TYPE));
}

TEST(WorldSnapshot, AResourceIsStoredOnlyOnceItWasChanged) {
    const World world;
    ASSERT_NE(wb_resource_get(world, SCORE), nullptr);
    EXPECT_EQ(save(world).find("Score"), Bytes::npos);
    static_cast<Score *>(wb_resource_mut(world, SCORE))->value = 11;
    EXPECT_NE(save(world).find("Score"), Bytes::npos);
}

TEST(WorldSnapshot, ColumnsAndResourcesStayWhereTheyAre) {
    const World world;
    const wb_entity entity = world.spawn({Position{1, 2}});
    auto *score = static_cast<Score *>(wb_resource_mut(world, SCORE));
    const Bytes bytes = save(world);
    Position *position = world.mut<Position>(entity);
    position->x = 50;
    score->value = 50;
    load(world, bytes);
    EXPECT_EQ(position->x, 1);
    EXPECT_EQ(score->value, 10);
}

TEST(WorldSnapshot, SavesWhatAPackedBatchHoldsAndALoadEndsTheLoop) {
    const World world;
    const Ids entities = world.spawn_many(5, {POSITION});
    world.destroy(entities[2]);
    Loop loop(query(world, {term(POSITION, WB_TERM_WRITE)}), WB_LOOP_PACKED);
    item<Position>(loop.next(), 0, 3).x = 8;
    load(world, save(world));
    EXPECT_EQ(world.get<Position>(entities[4]).x, 8);
    EXPECT_EQ(loop.next(), nullptr);
    EXPECT_LT(wb_last_status(), 0);
    loop.close();
}

TEST(WorldSnapshot, ChangeTermsSeeLoadedValuesAsNew) {
    const World world;
    const wb_entity entity = world.spawn({HEALTH});
    const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    visit(changed);
    const Bytes bytes = save(world);
    world.spawn({HEALTH});
    load(world, bytes);
    EXPECT_EQ(visit(changed), Ids{entity});
}

TEST(WorldSnapshot, OnlyObserversThatAskHearOfALoad) {
    const World world;
    const wb_entity saved = world.spawn({POSITION});
    const Bytes bytes = save(world);
    const wb_entity later = world.spawn({POSITION});
    Ids unasked;
    Ids added;
    Ids removed;
    observe(world, WB_ON_ADD, POSITION, collect(unasked));
    observe(world, WB_ON_ADD, POSITION, collect(added), {}, WB_OBSERVE_STREAMING);
    observe(world, WB_ON_REMOVE, POSITION, collect(removed), {}, WB_OBSERVE_STREAMING);
    int released = 0;
    ASSERT_OK(wb_attach(world, later, 0, &released, count_release));
    load(world, bytes);
    EXPECT_EQ(unasked, Ids{});
    EXPECT_EQ(added, Ids{saved});
    EXPECT_EQ(removed, (Ids{saved, later}));
    EXPECT_EQ(released, 1);
}

TEST(WorldSnapshot, IsRefusedBeforeInitializationInsideObserversAndWhileFrozen) {
    const World world;
    const Bytes bytes = save(world);
    wb_bytes handle = 0;
    const World early(World::REGISTERED);
    EXPECT_FAILS(try_load(early, bytes), WB_ERROR_STATE, "initial");
    EXPECT_FAILS(wb_save(early, nullptr, &handle), WB_ERROR_STATE, "initial");
    std::vector<wb_status> statuses;
    observe(world, WB_ON_ADD, ENEMY,
            [&](const wb_notice &) { statuses = {try_load(world, bytes), wb_save(world, nullptr, &handle)}; });
    world.spawn({ENEMY});
    EXPECT_EQ(statuses, (std::vector<wb_status>{WB_ERROR_BUSY, WB_ERROR_BUSY}));
    ASSERT_OK(wb_world_freeze(world));
    EXPECT_FAILS(try_load(world, bytes), WB_ERROR_BUSY, "frozen");
    ASSERT_OK(wb_world_thaw(world));
}

TEST(WorldSnapshot, BadArgumentsAreNamed) {
    const World world;
    const Bytes bytes = save(world);
    wb_bytes handle = 0;
    const auto try_save = [&](const wb_save_desc &desc) { return wb_save(world, &desc, &handle); };
    EXPECT_FAILS(wb_save(world, nullptr, nullptr), WB_ERROR_ARGUMENT, "bytes");
    EXPECT_FAILS(try_save(scope(9)), WB_ERROR_ARGUMENT, "scope");
    EXPECT_FAILS(try_save(scope(WB_SNAPSHOT_WORLD, 64)), WB_ERROR_ARGUMENT, "flags");
    EXPECT_FAILS(try_save(cluster_scope(4)), WB_ERROR_MISSING, "cluster 4");
    EXPECT_FAILS(try_save(chunk_scope(4)), WB_ERROR_MISSING, "chunk 4");
    EXPECT_FAILS(try_save(chosen({77})), WB_ERROR_DEAD, "77");
    EXPECT_FAILS(wb_load(world, nullptr, 5, nullptr, nullptr), WB_ERROR_ARGUMENT, "data");
    EXPECT_FAILS(try_load(world, bytes, how(WB_LOAD_KEEP_OUTSIDERS)), WB_ERROR_ARGUMENT, "as new");
    EXPECT_FAILS(try_load(world, bytes, how(WB_LOAD_SKIP_UNKNOWN | WB_LOAD_ADOPT_UNKNOWN)), WB_ERROR_ARGUMENT, "both");
    EXPECT_FAILS(try_load(world, bytes, how(WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER, 8)), WB_ERROR_MISSING, "cluster 8");
    ASSERT_OK(wb_save(world, nullptr, &handle));
    ASSERT_OK(wb_bytes_destroy(handle));
    EXPECT_FAILS(wb_bytes_destroy(handle), WB_ERROR_HANDLE, "");
    EXPECT_GETTER_FAILS(wb_bytes_data(handle, nullptr), WB_ERROR_HANDLE, "");
}

TEST(IdStore, ReservesEveryIdSoThatZonesCanFollowInAnyOrder) {
    const World world;
    const Scene scene(world);
    const World fresh;
    load(fresh, save(world, scope(WB_SNAPSHOT_IDS)));
    EXPECT_EQ(fresh.info().loaded_count, 0u);
    EXPECT_EQ(wb_entity_status(fresh, scene.chest), WB_ENTITY_UNLOADED);
    EXPECT_EQ(fresh.spawn(), world.spawn());
    load(fresh, save(world, cluster_scope(3)));
    load(fresh, save(world, cluster_scope(0)));
    scene.expect_in(fresh);
}

TEST(OpenSnapshot, IsDecodedOnAnotherThreadAndLoadedIntoSeveralWorldsAtOnce) {
    const World world;
    const Scene scene(world);
    wb_snapshot snapshot = 0;
    std::thread([&snapshot, bytes = save(world, scope(WB_SNAPSHOT_WORLD, WB_SAVE_COMPRESS))] {
        EXPECT_OK(wb_snapshot_open(bytes.data(), bytes.size(), nullptr, &snapshot));
    }).join();
    const auto load_one = [&] {
        const World copy;
        EXPECT_OK(wb_load_snapshot(copy, snapshot, nullptr, nullptr));
        scene.expect_in(copy);
    };
    std::thread other(load_one);
    load_one();
    other.join();
    EXPECT_OK(wb_snapshot_close(snapshot));
    EXPECT_FAILS(wb_load_snapshot(world, snapshot, nullptr, nullptr), WB_ERROR_HANDLE, "snapshot");
}

TEST(OpenSnapshot, TellsItsScopeTypesCountsAndSizes) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 2));
    ASSERT_OK(wb_unload(world, world.spawn_many(100, {POSITION}, in_cluster(2))[0]));
    const Bytes bytes = save(world, cluster_scope(2));
    wb_snapshot snapshot = 0;
    ASSERT_OK(wb_snapshot_open(bytes.data(), bytes.size(), nullptr, &snapshot));
    auto info = sized<wb_snapshot_info>();
    ASSERT_OK(wb_snapshot_describe(snapshot, &info));
    EXPECT_EQ((Indexes{info.format, info.scope, info.cluster, info.chunk_count, info.type_count}),
              (Indexes{1, WB_SNAPSHOT_CLUSTER, 2, 1, 2}));
    EXPECT_EQ((Ids{info.entity_count, info.loaded_count, info.size}), (Ids{100, 99, bytes.size()}));
    auto type = sized<wb_stored_type_info>();
    ASSERT_OK(wb_snapshot_describe_type(snapshot, 1, &type));
    EXPECT_STREQ(type.desc->name, "Position");
    EXPECT_EQ((Ids{type.count, type.size}), (Ids{99, 99 * sizeof(Position)}));
    EXPECT_FAILS(wb_snapshot_describe_type(snapshot, 2, &type), WB_ERROR_RANGE, "2");
    EXPECT_OK(wb_snapshot_close(snapshot));
}
