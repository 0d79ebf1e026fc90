// Event channels and their readers.
#include "allocator.hpp"
#include "observer.hpp"

using namespace wbtest;
using Amounts = std::vector<float>;

namespace {

wb_reader reader_of(wb_world world, wb_type event) {
    wb_reader reader = 0;
    EXPECT_OK(wb_reader_create(world, event, &reader));
    return reader;
}

void send(wb_world world, wb_type event, const Amounts &amounts) {
    EXPECT_OK(wb_event_send(world, event, amounts.data(), amounts.size()));
}

Amounts take(wb_reader reader, uint64_t expect_missed = 0) {
    const void *values = nullptr;
    uint32_t count = 0;
    uint64_t missed = 99;
    const uint32_t pending = wb_reader_pending(reader);
    EXPECT_OK(wb_reader_read(reader, &values, &count, &missed));
    EXPECT_EQ(count, pending);
    EXPECT_EQ(missed, expect_missed);
    return {static_cast<const float *>(values), static_cast<const float *>(values) + count};
}

} // namespace

TEST(Events, EachReaderGetsEachLaterEventOnceAtItsOwnPace) {
    const World world;
    send(world, DAMAGED, {0});
    const wb_reader early = reader_of(world, DAMAGED);
    send(world, DAMAGED, {1});
    const wb_reader late = reader_of(world, DAMAGED);
    send(world, DAMAGED, {2});
    EXPECT_EQ(take(early), (Amounts{1, 2}));
    send(world, DAMAGED, {3});
    EXPECT_EQ(take(late), (Amounts{2, 3}));
    EXPECT_EQ(take(early), Amounts{3});
    EXPECT_EQ(take(early), Amounts{});
}

TEST(Events, AReaderThatFallsBehindLosesTheOldestAndIsToldHowMany) {
    const World world;
    const wb_field_desc fields[] = {field("amount", 0, WB_F32)};
    wb_type_desc desc = data_type("Healed", WB_CATEGORY_EVENT, 4, fields);
    desc.event_capacity = 3;
    wb_type healed = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &healed));
    const wb_reader slow = reader_of(world, healed);
    const wb_reader quick = reader_of(world, healed);
    for (const float first : {1.0F, 3.0F, 5.0F}) {
        send(world, healed, {first, first + 1});
        EXPECT_EQ(take(quick), (Amounts{first, first + 1}));
    }
    EXPECT_EQ(take(slow, 3), (Amounts{4, 5, 6}));
    send(world, healed, {1, 2, 3, 4, 5});
    EXPECT_EQ(take(slow, 2), (Amounts{3, 4, 5}));
    EXPECT_EQ(take(slow), Amounts{});
}

TEST(Events, WhatWasReadStaysValidWhateverIsSentMeanwhile) {
    const World world;
    const wb_reader reader = reader_of(world, SAID);
    Said said{world.string("hello")};
    const wb_string token = said.text;
    EXPECT_OK(wb_event_send(world, SAID, &said, 1));
    EXPECT_OK(wb_value_release(world, SAID, &said));
    const void *values = nullptr;
    uint32_t count = 0;
    ASSERT_OK(wb_reader_read(reader, &values, &count, nullptr));
    EXPECT_OK(wb_event_send(world, SAID, nullptr, 200000));
    EXPECT_OK(wb_world_trim(world));
    EXPECT_EQ(world.text(static_cast<const Said *>(values)->text), "hello");
    EXPECT_OK(wb_reader_destroy(reader));
    EXPECT_EQ(wb_string_text(world, token, nullptr), nullptr);
}

TEST(Events, AreKeptOnlyWhileSomeReaderNeedsThem) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const int64_t before = allocator.live_bytes();
    EXPECT_OK(wb_event_send(world, DAMAGED, nullptr, 100000));
    const wb_reader reader = reader_of(world, DAMAGED);
    for (int frame = 0; frame < 1000; frame++) {
        send(world, DAMAGED, Amounts(100));
        take(reader);
    }
    EXPECT_LT(allocator.live_bytes() - before, 20000);
}

TEST(Events, MayHaveNoFields) {
    const World world;
    const wb_type_desc desc = named_type("Paused", WB_CATEGORY_EVENT);
    wb_type paused = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &paused));
    const wb_reader reader = reader_of(world, paused);
    EXPECT_OK(wb_event_send(world, paused, nullptr, 3));
    const void *values = nullptr;
    uint32_t count = 0;
    EXPECT_OK(wb_reader_read(reader, &values, &count, nullptr));
    EXPECT_EQ(count, 3U);
}

TEST(Events, SendingAndTriggeringAreSeparate) {
    const World world;
    const wb_reader reader = reader_of(world, DAMAGED);
    const wb_entity entity = world.spawn();
    Ids seen;
    observe(world, WB_ON_TRIGGER, DAMAGED, collect(seen));
    send(world, DAMAGED, {1});
    EXPECT_OK(wb_trigger(world, entity, DAMAGED, nullptr));
    EXPECT_EQ(seen, Ids{entity});
    EXPECT_EQ(take(reader), Amounts{1});
    EXPECT_FAILS(wb_event_send(world, POSITION, nullptr, 1), WB_ERROR_TYPE, "Position");
}
