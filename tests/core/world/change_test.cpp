// Change terms: per entity and per query, with no window.
#include "allocator.hpp"
#include "observer.hpp"

using namespace wbtest;

namespace {

// A query with one change term that has already seen the world as it is.
wb_query watch(wb_world world, wb_type type, uint32_t op, Terms more = {}) {
    more.push_back(term(type, op));
    const wb_query handle = query(world, more);
    visit(handle);
    return handle;
}

} // namespace

TEST(Changes, ReportExactlyTheTwoOfAThousandOnceWhicheverSystemRanFirst) {
    const World world;
    const Ids entities = world.spawn_many(1000, {HEALTH});
    const wb_query changed[] = {watch(world, HEALTH, WB_TERM_CHANGED), watch(world, HEALTH, WB_TERM_CHANGED)};
    const wb_query removed[] = {watch(world, HEALTH, WB_TERM_REMOVED), watch(world, HEALTH, WB_TERM_REMOVED)};
    EXPECT_EQ(visit(changed[0]), Ids{}); // The first reader runs before the writer, the second after it.
    EXPECT_EQ(visit(removed[0]), Ids{});
    world.set(entities[123], Health{1});
    world.remove(entities[877], HEALTH);
    for (const int reader : {1, 0}) {
        EXPECT_EQ(visit(changed[reader]), Ids{entities[123]});
        EXPECT_EQ(visit(removed[reader]), Ids{entities[877]});
        EXPECT_EQ(visit(changed[reader]), Ids{});
        EXPECT_EQ(visit(removed[reader]), Ids{});
    }
}

TEST(Changes, ANewQuerySeesEverythingAsAddedChangedAndCreated) {
    const World world(config(WB_WORLD_TRACK_CREATED));
    const Ids entities = world.spawn_many(2, {HEALTH});
    EXPECT_EQ(visit(query(world, {term(HEALTH, WB_TERM_ADDED)})), entities);
    EXPECT_EQ(visit(query(world, {term(HEALTH, WB_TERM_CHANGED)})), entities);
    EXPECT_EQ(visit(query(world, {term(0, WB_TERM_CREATED)})), entities);
    EXPECT_EQ(visit(query(world, {term(HEALTH, WB_TERM_REMOVED)})), Ids{});
}

TEST(Changes, SettingOrHandingOutWritableChangesButReadingDoesNot) {
    const World world;
    const Ids e = world.spawn_many(6, {HEALTH});
    const wb_query changed = watch(world, HEALTH, WB_TERM_CHANGED);
    const wb_query added = watch(world, HEALTH, WB_TERM_ADDED);
    world.get<Health>(e[0]);
    world.add(e[0], HEALTH);
    visit(query(world, {WB_READ(HEALTH)}));
    world.set(e[1], HEALTH);
    world.mut<Health>(e[2]);
    const float one = 1;
    EXPECT_OK(wb_field_set(world, e[3], HEALTH, "points", WB_F32, &one));
    world.add(e[4], ENEMY);
    visit(query(world, {WB_WRITE(HEALTH), WB_WITH(ENEMY)}));
    observe(world, WB_ON_TRIGGER, DAMAGED, [](const wb_notice &) {}, {WB_WRITE(HEALTH)});
    EXPECT_OK(wb_trigger(world, e[5], DAMAGED, nullptr));
    EXPECT_EQ(visit(changed), Ids(e.begin() + 1, e.end()));
    EXPECT_EQ(visit(added), Ids{});
}

TEST(Changes, AQueryIsNotWokenByItsOwnWrites) {
    for (const uint32_t mode : {WB_LOOP_DIRECT, WB_LOOP_PACKED, WB_LOOP_WHOLE, WB_LOOP_ROWS}) {
        const World world;
        const Ids entities = world.spawn_many(3, {HEALTH});
        const wb_query other = watch(world, HEALTH, WB_TERM_CHANGED);
        const wb_query clamp = query(world, {WB_WRITE(HEALTH), term(HEALTH, WB_TERM_CHANGED)});
        EXPECT_EQ(visit(clamp, mode), entities);
        EXPECT_EQ(visit(clamp, mode), Ids{});
        EXPECT_EQ(visit(other), entities);
    }
}

TEST(Changes, StayUntilThatEntityIsHandedOut) {
    const World world;
    const Ids entities = world.spawn_many(3, {HEALTH});
    const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    uint64_t count = 0;
    EXPECT_OK(wb_query_count(changed, &count));
    EXPECT_EQ(matches(changed), entities);
    EXPECT_EQ(wb_query_matches(changed, entities[0]), 1U);
    EXPECT_NE(Loop(changed, WB_LOOP_ROWS).next(), nullptr);
    EXPECT_EQ(wb_query_matches(changed, entities[0]), 0U);
    EXPECT_EQ(visit(changed), (Ids{entities[1], entities[2]}));
}

TEST(Changes, WaitForAnEntityThatDoesNotMatchYet) {
    const World world;
    const wb_entity entity = world.spawn({HEALTH});
    const wb_query changed = watch(world, HEALTH, WB_TERM_CHANGED, {WB_WITH(ENEMY)});
    for (int frame = 0; frame < 300; frame++) ASSERT_EQ(visit(changed), Ids{});
    world.add(entity, ENEMY);
    EXPECT_EQ(visit(changed), Ids{entity});
}

TEST(Changes, MadeBehindALoopAreReportedNextTime) {
    const World world;
    const Ids entities = world.spawn_many(2, {HEALTH});
    const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    {
        const Loop loop(changed);
        ASSERT_NE(loop.next(), nullptr);
        world.set(entities[0], Health{1});
        EXPECT_EQ(loop.rest(), Ids{});
    }
    EXPECT_EQ(visit(changed), Ids{entities[0]});
}

TEST(Changes, RemovingAndAddingDoNotCancelOut) {
    const World world;
    const wb_entity entity = world.spawn({STUNNED});
    const wb_query added = watch(world, STUNNED, WB_TERM_ADDED);
    const wb_query removed = watch(world, STUNNED, WB_TERM_REMOVED);
    world.remove(entity, STUNNED);
    world.add(entity, STUNNED);
    EXPECT_EQ(visit(added), Ids{entity});
    EXPECT_EQ(visit(removed), Ids{entity});
}

TEST(Changes, ASlotsNextEntityInheritsNone) {
    const World world(config(WB_WORLD_TRACK_CREATED));
    const Ids old = world.spawn_many(2, {HEALTH});
    const wb_query removed = watch(world, HEALTH, WB_TERM_REMOVED);
    const wb_query added = watch(world, HEALTH, WB_TERM_ADDED);
    const wb_query created = watch(world, 0, WB_TERM_CREATED);
    world.remove(old[0], HEALTH);
    EXPECT_OK(wb_destroy_many(world, old.data(), 2));
    const Ids young = {world.spawn(), world.spawn({HEALTH})};
    EXPECT_EQ(visit(removed), Ids{});
    EXPECT_EQ(visit(added), Ids{young[1]});
    EXPECT_EQ(visit(created), young);
    EXPECT_EQ(visit(created), Ids{});
}

TEST(Changes, SurviveATrim) {
    const World world;
    const wb_entity entity = world.spawn({HEALTH, STUNNED});
    const wb_query removed = watch(world, HEALTH, WB_TERM_REMOVED);
    const wb_query added = watch(world, STUNNED, WB_TERM_ADDED);
    world.remove(entity, HEALTH);
    EXPECT_OK(wb_world_trim(world));
    EXPECT_EQ(visit(removed), Ids{entity});
    EXPECT_EQ(visit(added), Ids{});
}

TEST(Changes, AWholeQueryCallHandsThemOutUnlessItFails) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const Ids entities = world.spawn_many(2, {HEALTH});
    const wb_query added = query(world, {term(HEALTH, WB_TERM_ADDED)});
    EXPECT_FAILS(wb_query_add(added, 999, nullptr), WB_ERROR_TYPE, "999");
    allocator.fail_after(0, true);
    EXPECT_FAILS(wb_query_add(added, POSITION, nullptr), WB_ERROR_MEMORY, "memory");
    allocator.stop_failing();
    EXPECT_EQ(matches(added), entities);
    EXPECT_OK(wb_query_add(added, POSITION, nullptr));
    EXPECT_EQ(matches(added), Ids{});
}

TEST(Changes, FollowATrackedRelation) {
    const World world(World::EMPTY);
    const wb_type_desc desc = named_type("Follows", WB_CATEGORY_RELATION, WB_TYPE_TRACKED);
    wb_type follows = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &follows));
    ASSERT_OK(wb_world_initialize(world, 0));
    const Ids e = world.spawn_many(3);
    world.link(e[0], follows, e[1]);
    const wb_query changed = watch(world, follows, WB_TERM_CHANGED);
    const wb_query removed = watch(world, follows, WB_TERM_REMOVED);
    world.link(e[0], follows, e[2]);
    EXPECT_EQ(visit(changed), Ids{e[0]});
    world.destroy(e[2]);
    EXPECT_EQ(visit(removed), Ids{e[0]});
}

TEST(Changes, ThatObserversMakeDuringAWholeQueryCallAreReportedNextTime) {
    const World world;
    const Ids entities = world.spawn_many(2, {HEALTH});
    const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    observe(world, WB_ON_ADD, ENEMY, [&](const wb_notice &) { world.set(entities[1], Health{1}); });
    EXPECT_OK(wb_query_add(changed, ENEMY, nullptr));
    EXPECT_EQ(visit(changed), Ids{entities[1]});
}

TEST(Changes, TouchedListsWhoCameWentOrWasWrittenTrackedOrNot) {
    const World world;
    const Ids entities = world.spawn_many(5000, {VELOCITY});
    const wb_query cached = query(world, {term(VELOCITY, WB_TERM_READ), term(ENEMY, WB_TERM_WITHOUT)});
    Ids found(4);
    uint32_t count = 0;
    const auto ask = [&] {
        EXPECT_OK(wb_query_touched(cached, found.data(), found.size(), &count));
        return count;
    };
    EXPECT_EQ(ask(), WB_ALL_TOUCHED);
    world.add(entities[0], POSITION);
    EXPECT_EQ(ask(), 0u);
    const wb_entity newborn = world.spawn({VELOCITY});
    world.mut<Velocity>(entities[4500]);
    world.add(entities[70], ENEMY);
    world.destroy(entities[1]);
    EXPECT_EQ(ask(), 4u);
    EXPECT_EQ(found, (Ids{entities[1], entities[70], entities[4500], newborn}));
    visit(query(world, {term(VELOCITY, WB_TERM_WRITE)}));
    EXPECT_EQ(ask(), 4999u);
    EXPECT_EQ(ask(), 0u);
    ASSERT_OK(wb_world_trim(world));
    EXPECT_EQ(ask(), WB_ALL_TOUCHED);
    EXPECT_FAILS(wb_query_touched(query(world, {term(ENEMY, WB_TERM_WITH)}), nullptr, 0, &count), WB_ERROR_ARGUMENT,
                 "a read or write term");
}
