// When observers and hooks fire, in what order, and what they are told.
#include "observer.hpp"

using namespace wbtest;
using Log = std::vector<std::string>;

namespace {

// A reaction that logs lines such as "hook add Position".
Reaction note(Log &log, const std::string &who = "") {
    return [&log, who](const wb_notice &notice) {
        const char *const events[] = {"", "add ", "set ", "remove ", "link ", "unlink ", "trigger "};
        const char *const reasons[] = {"", " (destroy)", " (load)", " (unload)"};
        log.push_back(who + events[notice.on] + wb_type_describe(notice.world, notice.type)->name +
                      reasons[notice.reason]);
    };
}

float points(const void *health) {
    return health ? static_cast<const Health *>(health)->points : -1;
}

} // namespace

TEST(Observer, AddReadsTheValueThatWasGivenByEveryRoute) {
    const World world;
    std::vector<float> seen;
    observe(world, WB_ON_ADD, HEALTH, [&](const wb_notice &notice) {
        EXPECT_EQ(notice.world, world);
        EXPECT_EQ(world.get<Health>(notice.entity).points, points(notice.value));
        seen.push_back(points(notice.value));
    });
    const wb_entity first = world.spawn({Health{1}});
    world.add(world.spawn(), Health{2});
    world.set(world.spawn(), Health{3});
    world.spawn_many(2, {Health{4}});
    EXPECT_OK(wb_clone(world, first, nullptr, nullptr));
    world.add(first, Health{5});
    EXPECT_EQ(seen, (std::vector<float>{1, 2, 3, 4, 4, 1}));
}

TEST(Observer, SetComesAfterTheWriteWithThePreviousValue) {
    const World world;
    const wb_entity entity = world.spawn();
    std::vector<float> seen;
    observe(world, WB_ON_SET, HEALTH, [&](const wb_notice &notice) {
        seen.insert(seen.end(), {points(notice.previous), points(notice.value), world.get<Health>(entity).points});
    });
    world.set(entity, Health{1});
    world.set(entity, Health{2});
    EXPECT_EQ(seen, (std::vector<float>{-1, 1, 1, 1, 2, 2}));
}

TEST(Observer, RemoveComesWhileTheValueIsStillThere) {
    const World world;
    const Ids entities = {world.spawn({Health{1}}), world.spawn({Health{2}})};
    std::vector<float> seen;
    observe(world, WB_ON_REMOVE, HEALTH, [&](const wb_notice &notice) {
        EXPECT_TRUE(world.has(notice.entity, HEALTH));
        seen.push_back(points(notice.value));
    });
    world.remove(entities[0], HEALTH);
    world.remove(entities[0], HEALTH);
    EXPECT_OK(wb_world_clear(world));
    EXPECT_EQ(seen, (std::vector<float>{1, 2}));
}

TEST(Observer, OfPositionDoesNotFireWhenVelocityIsSetOrAPointerIsWritten) {
    const World world;
    const wb_entity entity = world.spawn({POSITION, VELOCITY});
    Log log;
    observe(world, WB_ON_SET, 0, note(log), {WB_READ(POSITION)});
    world.set(entity, Velocity{1, 1});
    world.mut<Position>(entity)->x = 1;
    visit(query(world, {WB_WRITE(POSITION)}), WB_LOOP_PACKED);
    EXPECT_EQ(log, Log{});
    world.set(entity, Position{1, 1});
    EXPECT_EQ(log, Log{"set Position"});
}

TEST(Observer, FiresForEachOfItsTermsOnceTheEntityMatches) {
    const World world;
    Log log;
    observe(world, WB_ON_ADD, 0, note(log), {WB_READ(POSITION), WB_WITH(POSITION), WB_WITH(ENEMY), WB_WITHOUT(HEALTH)});
    const wb_entity entity = world.spawn({POSITION});
    world.add(entity, ENEMY);
    world.add(entity, VELOCITY);
    world.spawn({ENEMY, POSITION, HEALTH});
    EXPECT_EQ(log, Log{"add Enemy"});
    world.spawn({ENEMY, POSITION});
    EXPECT_EQ(log, (Log{"add Enemy", "add Enemy", "add Position"}));
}

TEST(Observer, IgnoresDisabledAndAbstractEntitiesUnlessAskedWhileHooksSeeAll) {
    const World world;
    Ids plain, tool, hooked;
    observe(world, WB_ON_ADD, POSITION, collect(plain));
    observe(world, WB_ON_ADD, POSITION, collect(tool), {WB_WITH(WB_ABSTRACT)});
    hook(world, POSITION, collect(hooked));
    const Ids hidden = {world.spawn({POSITION, WB_DISABLED}), world.spawn({POSITION, WB_ABSTRACT})};
    EXPECT_EQ(plain, Ids{});
    EXPECT_EQ(tool, Ids{hidden[1]});
    EXPECT_EQ(hooked, hidden);
}

TEST(Observer, OfDisabledSeesAnEntityBeingDisabledAndEnabled) {
    const World world;
    Log log;
    observe(world, WB_ON_ADD, WB_DISABLED, note(log));
    observe(world, WB_ON_REMOVE, WB_DISABLED, note(log));
    const wb_entity entity = world.spawn({WB_DISABLED});
    world.remove(entity, WB_DISABLED);
    EXPECT_EQ(log, (Log{"add Disabled", "remove Disabled"}));
}

TEST(Observer, RunsAfterTheHookInOrderOfCreationAndAFirstSetAddsFirst) {
    const World world;
    Log log;
    const wb_observer gone = observe(world, WB_ON_SET, HEALTH, note(log, "gone "));
    observe(world, WB_ON_SET, HEALTH, note(log, "first "));
    EXPECT_OK(wb_observer_destroy(gone));
    observe(world, WB_ON_SET, 0, note(log, "second "), {WB_READ(HEALTH)});
    observe(world, WB_ON_ADD, HEALTH, note(log));
    hook(world, HEALTH, note(log, "hook "));
    world.set(world.spawn(), HEALTH);
    EXPECT_EQ(log, (Log{"hook add Health", "add Health", "hook set Health", "first set Health", "second set Health"}));
}

TEST(Observer, SpawnFiresInTheGivenOrderAndDestroyByTypeIdEachAfterTheKind) {
    const World world;
    const wb_entity parent = world.spawn();
    Log log;
    for (const wb_type type : Indexes{UNIT, POSITION, ENEMY, WB_CHILD_OF}) hook(world, type, note(log));
    const wb_entity unit = world.spawn({ENEMY, POSITION}, of_kind(UNIT));
    world.link(unit, WB_CHILD_OF, parent);
    world.destroy(unit);
    EXPECT_EQ(log, (Log{"add Unit", "add Enemy", "add Position", "link ChildOf", "remove Unit (destroy)",
                        "unlink ChildOf (destroy)", "remove Position (destroy)", "remove Enemy (destroy)"}));
}

TEST(Observer, IsToldWhyWhatItSpawnedIsStillBare) {
    const World world;
    Position read{};
    wb_entity bare = 0;
    observe(world, WB_ON_ADD, ENEMY, [&](const wb_notice &) {
        bare = world.spawn({POSITION});
        EXPECT_FAILS(wb_get_many(world, &bare, 1, POSITION, &read), WB_ERROR_MISSING, "only after it returns");
    });
    const wb_entity enemy = world.spawn({ENEMY});
    EXPECT_OK(wb_get_many(world, &bare, 1, POSITION, &read));
    EXPECT_FAILS(wb_get_many(world, &enemy, 1, POSITION, &read), WB_ERROR_MISSING,
                 "Position is missing from entity " + std::to_string(enemy) + ": add it");
}

TEST(Observer, SeesAllThatDieTogetherStillWhole) {
    const World world;
    const Ids family = world.spawn_many(3, {HEALTH});
    world.link(family[2], WB_CHILD_OF, family[1]);
    world.link(family[0], WB_CHILD_OF, family[2]);
    Ids order;
    observe(world, WB_ON_REMOVE, HEALTH, [&](const wb_notice &notice) {
        order.push_back(notice.entity);
        for (const wb_entity member : family) EXPECT_TRUE(world.has(member, HEALTH));
        EXPECT_EQ(wb_target(world, family[0], WB_CHILD_OF), family[2]);
    });
    world.destroy(family[1]);
    EXPECT_EQ(order, (Ids{family[1], family[2], family[0]}));
}

TEST(Observer, HearsOfUnloadingOnlyIfItAsks) {
    const World world;
    const wb_entity entity = world.spawn({POSITION}, of_kind(UNIT));
    Log log;
    observe(world, WB_ON_REMOVE, POSITION, note(log, "plain "));
    observe(world, WB_ON_REMOVE, POSITION, note(log, "streaming "), {}, WB_OBSERVE_STREAMING);
    hook(world, POSITION, note(log, "plain hook "));
    hook(world, UNIT, note(log, "hook "), WB_OBSERVE_STREAMING);
    EXPECT_OK(wb_unload(world, entity));
    EXPECT_EQ(log, (Log{"hook remove Unit (unload)", "streaming remove Position (unload)"}));
}

TEST(Observer, ATriggerBringsThePayloadAndTheTermsToWriteInPlace) {
    const World world;
    const wb_entity entity = world.spawn({HEALTH});
    observe(world, WB_ON_TRIGGER, DAMAGED,
            [](const wb_notice &notice) {
                EXPECT_EQ(notice.columns[0], nullptr);
                static_cast<Health *>(notice.columns[1])->points -= static_cast<const Damaged *>(notice.value)->amount;
            },
            {term(POSITION, WB_TERM_READ, WB_TERM_OPTIONAL), WB_WITHOUT(ENEMY), WB_WRITE(HEALTH)});
    const Damaged hit{30};
    EXPECT_OK(wb_trigger(world, entity, DAMAGED, &hit));
    EXPECT_OK(wb_trigger(world, entity, DAMAGED, nullptr));
    EXPECT_OK(wb_trigger(world, entity, SAID, nullptr));
    EXPECT_OK(wb_trigger(world, world.spawn(), DAMAGED, &hit));
    EXPECT_EQ(world.get<Health>(entity).points, 70);
    EXPECT_FAILS(wb_trigger(world, entity, HEALTH, nullptr), WB_ERROR_TYPE, "Health");
}

TEST(Observer, NothingIsReplayedOnCreatingOrEnabling) {
    const World world;
    world.spawn({ENEMY});
    Ids seen;
    const wb_observer observer = observe(world, WB_ON_ADD, ENEMY, collect(seen));
    EXPECT_OK(wb_observer_set_enabled(observer, 0));
    EXPECT_EQ(wb_observer_is_enabled(observer), 0U);
    world.spawn({ENEMY});
    EXPECT_OK(wb_observer_set_enabled(observer, 1));
    EXPECT_EQ(wb_observer_is_enabled(observer), 1U);
    const wb_entity last = world.spawn({ENEMY});
    EXPECT_EQ(seen, Ids{last});
}

TEST(Observer, MayDestroyItselfAndOthersAndCreateMoreWhileFiring) {
    const World world;
    Log log;
    wb_observer observers[2] = {};
    observers[0] = observe(world, WB_ON_ADD, ENEMY, [&](const wb_notice &) {
        for (const wb_observer observer : observers) EXPECT_OK(wb_observer_destroy(observer));
        for (int i = 0; i < 100; i++) observe(world, WB_ON_ADD, ENEMY, note(log, "new "), {WB_WITH(HEALTH)});
        log.emplace_back("once");
    });
    observers[1] = observe(world, WB_ON_ADD, ENEMY, note(log, "destroyed "));
    observe(world, WB_ON_ADD, ENEMY, note(log));
    world.spawn({ENEMY, HEALTH});
    world.spawn({ENEMY});
    EXPECT_EQ(log, (Log{"once", "add Enemy", "add Enemy"}));
}

TEST(Observer, AFailureNeitherUndoesTheChangeNorStopsTheOthers) {
    const World world;
    const auto fail = [](void *, const wb_notice *) { return wb_fail(WB_ERROR_CALLBACK, "no such sprite"); };
    observe(world, observer_desc(WB_ON_ADD, ENEMY, fail));
    Ids seen;
    observe(world, WB_ON_ADD, ENEMY, [&](const wb_notice &notice) {
        EXPECT_EQ(wb_get(world, notice.entity, POSITION), nullptr);
        seen.push_back(notice.entity);
    });
    const wb_entity entity = world.spawn();
    EXPECT_FAILS(wb_add(world, entity, ENEMY, nullptr), WB_PARTIAL_CALLBACK, "no such sprite");
    EXPECT_TRUE(world.has(entity, ENEMY));
    EXPECT_EQ(seen, Ids{entity});
    EXPECT_OK(wb_add(world, entity, STUNNED, nullptr));
}

TEST(Observer, RefusesADescriptorThatCouldNeverFireWithoutReleasing) {
    const World world;
    int released = 0;
    const auto create = [&](uint32_t on, wb_type type, const Terms &terms = {}) {
        const wb_query_desc filter = query_desc(terms);
        const wb_observer_desc desc{sizeof desc, on, type, 0, &filter, nullptr, &released, count_release};
        wb_observer observer = 0;
        return wb_observer_create(world, &desc, &observer);
    };
    EXPECT_FAILS(create(0, POSITION), WB_ERROR_DESCRIPTOR, "WB_ON_");
    EXPECT_FAILS(create(WB_ON_ADD, 0), WB_ERROR_DESCRIPTOR, "type");
    EXPECT_FAILS(create(WB_ON_ADD, 999), WB_ERROR_TYPE, "999");
    EXPECT_FAILS(create(WB_ON_TRIGGER, POSITION), WB_ERROR_TYPE, "Position");
    EXPECT_FAILS(create(WB_ON_RELATION_SET, POSITION), WB_ERROR_TYPE, "Position");
    EXPECT_FAILS(create(WB_ON_SET, HEALTH, {term(HEALTH, WB_TERM_CHANGED)}), WB_ERROR_DESCRIPTOR, "change");
    EXPECT_EQ(released, 0);
}

TEST(QueuedObserver, KeepsCopiesOfItsNoticesUntilTheNextDrain) {
    const World world;
    const wb_observer observer = observe(world, observer_desc(WB_ON_SET, NAME));
    const wb_entity entity = world.spawn();
    for (int i = 0; i < 200; i++) {
        Name name{world.string("name " + std::to_string(i))};
        world.set(entity, name);
        EXPECT_OK(wb_value_release(world, NAME, &name));
    }
    world.destroy(entity);
    const wb_notice *notices = nullptr;
    uint32_t count = 0;
    ASSERT_OK(wb_observer_drain(observer, &notices, &count));
    ASSERT_EQ(count, 200U);
    for (int i = 0; i < 500; i++) world.set(world.spawn(), NAME);
    EXPECT_EQ(notices[0].entity, entity);
    EXPECT_EQ(notices[0].previous, nullptr);
    const wb_string last = static_cast<const Name *>(notices[199].value)->text;
    EXPECT_EQ(world.text(last), "name 199");
    EXPECT_EQ(world.text(static_cast<const Name *>(notices[199].previous)->text), "name 198");
    EXPECT_OK(wb_observer_drain(observer, &notices, &count));
    EXPECT_EQ(count, 500U);
    EXPECT_EQ(wb_string_text(world, last, nullptr), nullptr);
}

TEST(QueuedObserver, AnObserverWithACallbackHasNothingToDrain) {
    const World world;
    const wb_notice *notices = nullptr;
    uint32_t count = 0;
    const wb_observer observer = observe(world, WB_ON_ADD, ENEMY, [](const wb_notice &) {});
    EXPECT_FAILS(wb_observer_drain(observer, &notices, &count), WB_ERROR_STATE, "callback");
}

TEST(Hooks, ComeWithTheDescriptorAndAreReleasedWhenReplaced) {
    const World world(World::EMPTY);
    int calls = 0;
    const auto count_call = [](void *user, const wb_notice *) -> wb_status {
        *static_cast<int *>(user) += 100;
        return WB_OK;
    };
    const wb_hooks_desc hooks{sizeof hooks, 0, count_call, nullptr, nullptr, &calls, count_release};
    wb_type_desc desc = named_type("Tower", WB_CATEGORY_KIND);
    desc.hooks = &hooks;
    wb_type tower = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &tower));
    ASSERT_OK(wb_world_initialize(world, 0));
    EXPECT_EQ(wb_type_describe(world, tower)->hooks, nullptr);
    world.destroy(world.spawn({}, of_kind(tower)));
    EXPECT_OK(wb_type_set_hooks(world, tower, nullptr));
    world.spawn({}, of_kind(tower));
    EXPECT_EQ(calls, 101);
}

TEST(Hooks, ThatCouldNeverRunAreRefused) {
    const World world;
    auto hooks = sized<wb_hooks_desc>();
    EXPECT_FAILS(wb_type_set_hooks(world, HEALTH, &hooks), WB_ERROR_DESCRIPTOR, "Health");
    hooks.on_add = hooks.on_set = react;
    EXPECT_FAILS(wb_type_set_hooks(world, ENEMY, &hooks), WB_ERROR_DESCRIPTOR, "on_set");
    EXPECT_FAILS(wb_type_set_hooks(world, TARGETS, &hooks), WB_ERROR_DESCRIPTOR, "on_add");
}
