// What a world holds, counted through its allocator: as it grows, as it ages, and once its entities have gone.
#include "allocator.hpp"
#include "query.hpp"

namespace wbtest::footprint {
namespace {

constexpr uint32_t CROWD = 16 * WB_CHUNK_SLOTS;
// A slot's generation, and its share of the chunk's tables.
constexpr int64_t BYTES_PER_SLOT = 5;

int64_t bytes_for(uint32_t count) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const int64_t empty = allocator.live_bytes();
    world.spawn_many(count, {POSITION, VELOCITY});
    return allocator.live_bytes() - empty;
}

// Half of its entities move, so that a query over them keeps a list of rows for each chunk.
class Crowd : public testing::Test {
  protected:
    Crowd() {
        const Ids entities = world.spawn_many(CROWD, {POSITION});
        for (uint32_t i = 0; i < CROWD; i += 2) movers.push_back(entities[i]);
        EXPECT_OK(wb_add_many(world, movers.data(), movers.size(), VELOCITY, nullptr, 0));
        wb_loop loop = 0;
        EXPECT_OK(wb_loop_open(moving, WB_LOOP_DIRECT, &loop));
        while (wb_loop_next(loop)) continue;
        EXPECT_OK(wb_loop_close(loop));
        EXPECT_GT(held(), CROWD * 20);
    }

    int64_t held() const {
        return allocator.live_bytes() - empty;
    }

    Allocator allocator;
    const World world{config(0, allocator.get())};
    const wb_query moving = query(world, {WB_WRITE(POSITION), WB_READ(VELOCITY)});
    const int64_t empty = allocator.live_bytes();
    Ids movers;
};

TEST(Footprint, GrowsInProportionToTheEntities) {
    const int64_t few = bytes_for(CROWD);
    EXPECT_LE(few, CROWD * 22);
    EXPECT_NEAR(bytes_for(10 * CROWD), 10 * few, 0.2 * few);
}

TEST_F(Crowd, LeavesOnlyItsGenerationsAfterADestroyAndATrim) {
    EXPECT_OK(wb_world_clear(world));
    EXPECT_OK(wb_world_trim(world));
    EXPECT_LE(held(), CROWD * BYTES_PER_SLOT);
    EXPECT_EQ(generation_of(world.spawn()), 2U);
}

TEST_F(Crowd, LeavesOnlyItsGenerationsAfterAnUnload) {
    EXPECT_OK(wb_cluster_unload(world, 0));
    EXPECT_LE(held(), CROWD * BYTES_PER_SLOT);
    const wb_entity newcomer = world.spawn({POSITION, VELOCITY});
    EXPECT_EQ(visit(moving), Ids{newcomer});
}

TEST_F(Crowd, IsStillVisitedInTheChunksThatAnUnloadLeaves) {
    EXPECT_OK(wb_chunk_unload(world, 0));
    movers.erase(movers.begin(), movers.begin() + WB_CHUNK_SLOTS / 2);
    EXPECT_EQ(visit(moving), movers);
}

TEST(Footprint, StaysTheSameUnderChurn) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const wb_query hurt = query(world, {WB_READ(NAME), term(HEALTH, WB_TERM_CHANGED)});
    Ids entities = world.spawn_many(100, {POSITION});
    const auto churn = [&](uint32_t frames) {
        for (uint32_t frame = 0; frame < frames; frame++) {
            const uint32_t i = frame * 37 % 100;
            world.destroy(entities[i]);
            wb_string name = world.string("entity " + std::to_string(i));
            entities[i] = world.spawn({Name{name}, HEALTH});
            EXPECT_OK(wb_string_assign(world, &name, "", 0));
            world.link(entities[i], LIKES, entities[(i + 1) % 100]);
            world.link(entities[(i + 7) % 100], TARGETS, entities[i]);
            EXPECT_EQ(visit(hurt), Ids{entities[i]});
        }
    };
    churn(300);
    const int64_t early = allocator.live_bytes();
    churn(3000);
    EXPECT_EQ(allocator.live_bytes(), early);
}

} // namespace
} // namespace wbtest::footprint
