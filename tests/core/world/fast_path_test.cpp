// The usual cases take shorter ways through the library. Each must end where the general way does.
#include "observer.hpp"

#include <cstring>
#include <memory>
#include <numeric>

namespace wbtest::fast_path {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes counting(size_t size, uint8_t first) {
    Bytes bytes(size);
    std::iota(bytes.begin(), bytes.end(), first);
    return bytes;
}

Bytes bytes_at(const void *value, size_t size) {
    const auto *first = static_cast<const uint8_t *>(value);
    return first ? Bytes(first, first + size) : Bytes();
}

TEST(FastPath, CopiesValuesOfEverySmallSizeAndLeavesTheirNeighbours) {
    const World world(config(WB_WORLD_OPEN_TYPES));
    for (uint32_t size = 1; size <= 65; size++) {
        SCOPED_TRACE(size);
        const std::string name = "Bytes" + std::to_string(size);
        const Bytes initial = counting(size, 1), given = counting(size, 100), later = counting(size, 180);
        const wb_field_desc fields[] = {field("bytes", 0, WB_U8, size)};
        const wb_type_desc desc = data_type(name.c_str(), WB_CATEGORY_COMPONENT, size, fields, 0, initial.data());
        wb_type type = 0;
        ASSERT_OK(wb_register_all(world, &desc, 1, &type));
        const auto value_of = [&](wb_entity entity) { return bytes_at(wb_get(world, entity, type), size); };
        const Ids row = world.spawn_many(5, {type});
        const void *value = given.data();
        wb_entity spawned = 0;
        world.destroy(row[1]);
        EXPECT_OK(wb_spawn(world, nullptr, &type, &value, 1, &spawned));
        world.remove(row[3], type);
        EXPECT_OK(wb_add(world, row[3], type, value));
        EXPECT_EQ(value_of(spawned), given);
        EXPECT_EQ(value_of(row[3]), given);
        EXPECT_OK(wb_set(world, row[3], type, later.data()));
        std::vector<Bytes> heard;
        observe(world, WB_ON_SET, type, [&](const wb_notice &notice) {
            heard = {bytes_at(notice.previous, size), bytes_at(notice.value, size)};
        });
        EXPECT_OK(wb_set(world, row[3], type, value));
        EXPECT_EQ(heard, (std::vector<Bytes>{later, given}));
        for (const wb_entity neighbour : {row[0], row[2], row[4]}) EXPECT_EQ(value_of(neighbour), initial);
    }
}

TEST(FastPath, ASpawnThatIsRefusedHalfwayLeavesNothingInItsSlot) {
    const World world;
    world.destroy(world.spawn({POSITION, VELOCITY}));
    const wb_type types[] = {POSITION, VELOCITY, POSITION};
    EXPECT_FAILS(wb_spawn(world, nullptr, types, nullptr, 3, nullptr), WB_ERROR_ARGUMENT, "twice");
    EXPECT_OK(wb_world_validate(world));
    EXPECT_EQ(listed<wb_type>(wb_entity_types, world, world.spawn()), std::vector<wb_type>{});
}

TEST(FastPath, ABulkSpawnFillsHolesAndWholeBlocksInOrder) {
    const World world;
    const Ids earlier = world.spawn_many(400);
    for (const size_t hole : {3, 70, 300}) world.destroy(earlier[hole]);
    EXPECT_OK(wb_destroy_many(world, &earlier[128], 128));
    std::vector<Position> positions(WB_CHUNK_SLOTS + 100);
    for (size_t i = 0; i < positions.size(); i++) positions[i].x = static_cast<float>(i);
    const wb_type types[] = {POSITION, ENEMY};
    const void *values[] = {positions.data(), nullptr};
    Ids ids(positions.size());
    EXPECT_OK(wb_spawn_many(world, nullptr, types, values, nullptr, 2, ids.data(), ids.size()));
    EXPECT_EQ(visit(query(world, {WB_WITH(ENEMY)})), ids);
    for (size_t i = 0; i < ids.size(); i++) ASSERT_EQ(world.get<Position>(ids[i]).x, positions[i].x);
}

TEST(FastPath, WorldsThatShareAShortcutStayApartAndGoStale) {
    std::vector<std::unique_ptr<World>> worlds(600);
    for (size_t i = 0; i < worlds.size(); i++) {
        wb_world_config settings = config();
        settings.seed = i + 1;
        worlds[i] = std::make_unique<World>(settings, World::EMPTY);
    }
    for (size_t i = 0; i < worlds.size(); i++) {
        const wb_world handle = *worlds[i];
        EXPECT_EQ(worlds[i]->info().seed, i + 1);
        worlds[i].reset();
        EXPECT_EQ(wb_world_state(handle), WB_WORLD_NOT_CREATED);
    }
    for (wb_world small = 0; small < 512; small++) EXPECT_EQ(wb_world_state(small), WB_WORLD_NOT_CREATED);
}

TEST(FastPath, AYesLeavesTheLastErrorAndANoClearsIt) {
    const World world;
    const wb_entity moving = world.spawn({VELOCITY}), resting = world.spawn();
    wb_fail(WB_ERROR_CALLBACK, "earlier");
    EXPECT_TRUE(world.has(moving, VELOCITY));
    EXPECT_EQ(wb_last_status(), WB_ERROR_CALLBACK);
    EXPECT_FALSE(world.has(resting, VELOCITY));
    EXPECT_EQ(wb_last_status(), WB_OK);
}

// A loop that lists no ids uses one batch over and over. Its chunks are dense, sparse, in two runs and partly filled.
class BareLoop : public testing::Test {
  protected:
    BareLoop() {
        for (uint32_t i = WB_CHUNK_SLOTS; i < 2 * WB_CHUNK_SLOTS; i += 3) world.remove(ids[i], ENEMY);
        world.remove(ids[2 * WB_CHUNK_SLOTS + 1000], ENEMY);
        EXPECT_OK(wb_loop_open(enemies, WB_LOOP_DIRECT, &bare));
    }

    const World world;
    const Ids ids = world.spawn_many(3 * WB_CHUNK_SLOTS + 10, {POSITION, HEALTH, ENEMY});
    const wb_query enemies = query(world, {WB_READ(POSITION), WB_WRITE(HEALTH), WB_READ(ENEMY)});
    wb_loop bare = 0;
};

TEST_F(BareLoop, HandsOutWhatALoopWithIdsDoes) {
    const Loop general(enemies);
    uint32_t batches = 0;
    while (const wb_batch *expected = general.next()) {
        const wb_batch *batch = wb_loop_next(bare);
        ASSERT_NE(batch, nullptr);
        ASSERT_EQ(batch->count, expected->count);
        EXPECT_EQ(bytes_at(batch->columns, 3 * sizeof(void *)), bytes_at(expected->columns, 3 * sizeof(void *)));
        EXPECT_EQ(bytes_at(batch->rows, 2 * batch->count), bytes_at(expected->rows, 2 * batch->count));
        EXPECT_EQ(batch->first_entity, expected->entities[0]);
        EXPECT_EQ(batch->version, expected->version);
        EXPECT_EQ(batch->version_seen, expected->version_seen);
        if (++batches == 1) world.destroy(ids[3 * WB_CHUNK_SLOTS]);
    }
    EXPECT_EQ(batches, 5U);
    EXPECT_EQ(wb_loop_next(bare), nullptr);
    EXPECT_EQ(wb_loop_next(bare), nullptr);
    EXPECT_OK(wb_loop_close(bare));
}

TEST_F(BareLoop, MarksAllThatItHandsOutWritable) {
    const wb_query hurt = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    visit(hurt);
    while (wb_loop_next(bare)) continue;
    EXPECT_EQ(visit(hurt), matches(enemies));
}

TEST_F(BareLoop, EndsWhenAPackedLoopHasBegunToWriteItsType) {
    ASSERT_NE(wb_loop_next(bare), nullptr);
    const Loop packed(enemies, WB_LOOP_PACKED);
    ASSERT_NE(packed.next(), nullptr);
    EXPECT_GETTER_FAILS(wb_loop_next(bare), WB_ERROR_BUSY, "Health");
    EXPECT_FAILS(wb_loop_close(bare), WB_ERROR_BUSY, "ended early");
}

} // namespace
} // namespace wbtest::fast_path
