// Packed batches, which behave alike whether they are views or copies, and pins.
#include "allocator.hpp"
#include "observer.hpp"

#include <cstring>
#include <thread>

using namespace wbtest;

namespace {

// Three enemies with 1, 2 and 3 points: adjacent, which gives a view, or apart, which gives a copy.
class ViewOrCopy : public testing::TestWithParam<bool> {
  protected:
    ViewOrCopy() {
        for (const float points : {1.0F, 2.0F, 3.0F}) {
            enemies.push_back(world.spawn({Health{points}, ENEMY, NAME}));
            if (GetParam()) world.spawn({Health{-1}});
        }
        writer = query(world, {WB_WRITE(HEALTH), WB_WITH(ENEMY)});
    }

    static Health *column(const Loop &loop) {
        const wb_batch *batch = loop.next();
        EXPECT_EQ(batch->count, 3U);
        EXPECT_EQ(batch->rows, nullptr);
        return static_cast<Health *>(batch->columns[0]);
    }
    float points(size_t enemy) const {
        return world.get<Health>(enemies[enemy]).points;
    }

    Allocator allocator;
    World world{config(0, allocator.get())};
    Ids enemies;
    wb_query writer = 0;
};

} // namespace

INSTANTIATE_TEST_SUITE_P(Packed, ViewOrCopy, testing::Bool(),
                         [](const testing::TestParamInfo<bool> &apart) { return apart.param ? "Copy" : "View"; });

TEST_P(ViewOrCopy, IsWrittenBackOnAdvanceAndOnClose) {
    const void *home = wb_get(world, enemies[0], HEALTH);
    Loop first(writer, WB_LOOP_PACKED);
    Health *health = column(first);
    EXPECT_EQ(health != home, GetParam());
    health[1].points = 20;
    EXPECT_EQ(first.next(), nullptr);
    EXPECT_EQ(points(1), 20);
    Loop second(writer, WB_LOOP_WHOLE);
    column(second)[2].points = 30;
    EXPECT_OK(second.close());
    EXPECT_EQ(points(2), 30);
    EXPECT_EQ(wb_get(world, enemies[0], HEALTH), home);
}

TEST_P(ViewOrCopy, CallsByIdReachIt) {
    Loop loop(writer, WB_LOOP_PACKED);
    Health *health = column(loop);
    health[0].points = 10;
    float by_name = 0;
    Health in_bulk{};
    wb_entity copy = 0;
    EXPECT_OK(wb_field_get(world, enemies[0], HEALTH, "points", WB_F32, &by_name));
    EXPECT_OK(wb_get_many(world, enemies.data(), 1, HEALTH, &in_bulk));
    EXPECT_OK(wb_clone(world, enemies[0], nullptr, &copy));
    EXPECT_EQ(points(0) + by_name + in_bulk.points + world.get<Health>(copy).points, 40);
    world.set(enemies[1], Health{20});
    world.mut<Health>(enemies[2])->points = 30;
    EXPECT_EQ(health[1].points + health[2].points, 50);
    EXPECT_OK(loop.close());
    EXPECT_EQ(points(0) + points(1) + points(2), 60);
}

TEST_P(ViewOrCopy, BulkWritesReachIt) {
    Loop loop(writer, WB_LOOP_PACKED);
    const Health *health = column(loop);
    const Health seven{7};
    EXPECT_OK(wb_query_set(query(world, {WB_WITH(ENEMY)}), HEALTH, &seven));
    EXPECT_OK(wb_set_many(world, enemies.data(), 1, HEALTH, nullptr, 0));
    EXPECT_EQ(health[0].points + health[1].points, 107);
    EXPECT_OK(loop.close());
    EXPECT_EQ(points(0) + points(1), 107);
}

TEST_P(ViewOrCopy, AReadOnlyBatchSeesWhatIsSetMeanwhile) {
    const Loop loop(query(world, {WB_READ(HEALTH), WB_WITH(ENEMY)}), WB_LOOP_PACKED);
    const Health *health = column(loop);
    world.set(enemies[1], Health{20});
    EXPECT_EQ(health[1].points, 20);
    world.mut<Health>(enemies[2])->points = 30;
    EXPECT_EQ(loop.next(), nullptr);
    EXPECT_EQ(points(1) + points(2), 50);
}

TEST_P(ViewOrCopy, APointerIntoAReadOnlyBatchStaysWritableWhileOthersRead) {
    const wb_query reader = query(world, {WB_READ(HEALTH), WB_WITH(ENEMY)});
    Loop loop(reader, WB_LOOP_PACKED);
    column(loop);
    auto *health = world.mut<Health>(enemies[0]);
    visit(reader, WB_LOOP_DIRECT);
    visit(reader, WB_LOOP_PACKED);
    health->points = 10;
    EXPECT_EQ(points(0), 10);
    item<Health>(Loop(writer).next(), 0, 0).points++;
    EXPECT_OK(loop.close());
    EXPECT_EQ(points(0), 11);
}

TEST_P(ViewOrCopy, OtherLoopsAndObserversSeeItsWrites) {
    const Loop loop(writer, WB_LOOP_PACKED);
    Health *health = column(loop);
    for (const uint32_t mode : {WB_LOOP_DIRECT, WB_LOOP_PACKED, WB_LOOP_WHOLE, WB_LOOP_ROWS}) {
        health[0].points++;
        const Loop reader(query(world, {WB_READ(HEALTH), WB_WITH(ENEMY)}), mode);
        EXPECT_EQ(item<Health>(reader.next(), 0, 0).points, health[0].points);
    }
    health[1].points = 20;
    observe(world, WB_ON_TRIGGER, DAMAGED,
            [](const wb_notice &notice) { static_cast<Health *>(notice.columns[0])->points -= 1; }, {WB_WRITE(HEALTH)});
    EXPECT_OK(wb_trigger(world, enemies[1], DAMAGED, nullptr));
    EXPECT_EQ(health[1].points, 19);
}

TEST_P(ViewOrCopy, ASecondBatchWriterOfTheTypeIsRefused) {
    Loop opened_earlier(writer);
    Loop loop(writer, WB_LOOP_PACKED);
    column(loop);
    for (const uint32_t mode : {WB_LOOP_DIRECT, WB_LOOP_PACKED, WB_LOOP_WHOLE}) {
        wb_loop second = 0;
        EXPECT_FAILS(wb_loop_open(writer, mode, &second), WB_ERROR_BUSY, "Health");
    }
    EXPECT_GETTER_FAILS(opened_earlier.next(), WB_ERROR_BUSY, "Health");
    EXPECT_FAILS(opened_earlier.close(), WB_ERROR_BUSY, "packed");
    EXPECT_EQ(visit(query(world, {WB_WRITE(NAME)}), WB_LOOP_PACKED), enemies);
    EXPECT_OK(loop.close());
    EXPECT_EQ(visit(writer, WB_LOOP_PACKED), enemies);
}

TEST_P(ViewOrCopy, ANewbornInTheSlotOfARowThatWentKeepsItsOwnValue) {
    Loop loop(writer, WB_LOOP_PACKED);
    Health *health = column(loop);
    health[0].points = health[1].points = health[2].points = 50;
    world.destroy(enemies[0]);
    const wb_entity newborn = world.spawn({Health{7}, ENEMY});
    world.remove(enemies[1], HEALTH);
    world.add(enemies[1], Health{8});
    world.remove(enemies[2], ENEMY);
    EXPECT_OK(loop.close());
    EXPECT_EQ(slot_of(newborn), slot_of(enemies[0]));
    EXPECT_EQ(world.get<Health>(newborn).points, 7);
    EXPECT_EQ(points(1), 8);
    EXPECT_EQ(points(2), 50);
}

TEST_P(ViewOrCopy, StringsEditedInItAreOwnedOnce) {
    Loop loop(query(world, {WB_WRITE(NAME)}), WB_LOOP_PACKED);
    auto *names = static_cast<Name *>(loop.next()->columns[0]);
    EXPECT_OK(wb_string_assign(world, &names[0].text, "doomed", WB_TERMINATED));
    EXPECT_OK(wb_string_assign(world, &names[1].text, "kept", WB_TERMINATED));
    const wb_string doomed = names[0].text;
    world.destroy(enemies[0]);
    EXPECT_OK(loop.close());
    EXPECT_EQ(wb_string_text(world, doomed, nullptr), nullptr);
    EXPECT_EQ(world.text(world.get<Name>(enemies[1]).text), "kept");
}

TEST_P(ViewOrCopy, APinKeepsItsMemoryPastTheWorldsEnd) {
    Loop loop(writer, WB_LOOP_PACKED);
    const wb_batch *batch = loop.next();
    void *health = batch->columns[0];
    wb_pin pins[2] = {};
    EXPECT_OK(wb_batch_pin(batch, 0, &pins[0]));
    EXPECT_OK(wb_batch_pin(batch, 0, &pins[1]));
    EXPECT_OK(loop.close());
    EXPECT_OK(wb_cluster_unload(world, 0));
    EXPECT_OK(wb_world_trim(world));
    EXPECT_OK(wb_world_destroy(world));
    EXPECT_OK(wb_pin_release(pins[0]));
    EXPECT_GT(allocator.live_blocks(), 0);
    std::memset(health, 0, 3 * sizeof(Health));
    std::thread([&] { EXPECT_OK(wb_pin_release(pins[1])); }).join();
    EXPECT_EQ(allocator.live_blocks(), 0);
    EXPECT_FAILS(wb_pin_release(pins[1]), WB_ERROR_HANDLE, "pin");
}

TEST(Packed, APinnedCopyIsNotReusedForALaterBatch) {
    const World world;
    const Ids entities = {world.spawn({Health{1}}), world.spawn(), world.spawn({Health{2}})};
    const wb_query writer = query(world, {WB_WRITE(HEALTH)});
    Loop first(writer, WB_LOOP_PACKED);
    const wb_batch *batch = first.next();
    auto *kept = static_cast<Health *>(batch->columns[0]);
    wb_pin pin = 0;
    EXPECT_OK(wb_batch_pin(batch, 0, &pin));
    EXPECT_OK(first.close());
    Loop second(writer, WB_LOOP_PACKED);
    ASSERT_NE(second.next(), nullptr);
    kept[1].points = 99;
    EXPECT_OK(second.close());
    EXPECT_EQ(world.get<Health>(entities[2]).points, 2);
    EXPECT_OK(wb_pin_release(pin));
}

TEST(Packed, PinningNeedsAColumnOfACurrentBatch) {
    const World world;
    world.spawn({ENEMY});
    const Loop loop(query(world, {WB_READ(ENEMY)}));
    wb_pin pin = 1;
    EXPECT_FAILS(wb_batch_pin(nullptr, 0, &pin), WB_ERROR_ARGUMENT, "batch");
    const wb_batch *batch = loop.next();
    EXPECT_FAILS(wb_batch_pin(batch, 0, nullptr), WB_ERROR_ARGUMENT, "pin");
    EXPECT_FAILS(wb_batch_pin(batch, 1, &pin), WB_ERROR_RANGE, "column");
    EXPECT_OK(wb_batch_pin(batch, 0, &pin));
    EXPECT_EQ(pin, 0U);
}

TEST(Packed, AMissingOptionalValueShowsTheDefaultAndIsNotWrittenBack) {
    const World world;
    const Ids entities = world.spawn_many(3, {Health{1}});
    world.remove(entities[1], HEALTH);
    EXPECT_OK(wb_set_enabled(world, entities[2], HEALTH, 0));
    Loop loop(query(world, {term(HEALTH, WB_TERM_WRITE, WB_TERM_OPTIONAL)}), WB_LOOP_PACKED);
    auto *health = static_cast<Health *>(loop.next()->columns[0]);
    EXPECT_EQ(health[1].points + health[2].points, 200);
    health[0].points = health[1].points = health[2].points = 5;
    EXPECT_OK(loop.close());
    EXPECT_EQ(world.get<Health>(entities[0]).points, 5);
    EXPECT_FALSE(world.has(entities[1], HEALTH));
    EXPECT_EQ(world.get<Health>(entities[2]).points, 1);
}

TEST(Packed, AWholeLoopGivesOneBatchEvenAcrossChunksOrWithNoMatch) {
    const World world;
    const wb_query positions = query(world, {WB_WRITE(POSITION)});
    for (const uint32_t count : {0U, 10000U}) {
        world.spawn_many(count, {POSITION});
        const Loop loop(positions, WB_LOOP_WHOLE);
        const wb_batch *batch = loop.next();
        ASSERT_NE(batch, nullptr);
        EXPECT_EQ(batch->count, count);
        EXPECT_EQ(loop.next(), nullptr);
    }
}
