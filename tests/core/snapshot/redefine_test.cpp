// Redefining types in a live world.
#include "shapes.hpp"

using namespace wbtest;

namespace {

wb_status try_redefine(wb_world world, const wb_type_desc &desc) {
    return wb_redefine(world, &desc, 1, nullptr, 0, nullptr);
}

Report redefine(wb_world world, const std::vector<wb_type_desc> &types, const Hook *hook = nullptr) {
    wb_report handle = 0;
    EXPECT_OK(wb_redefine(world, types.data(), types.size(), hook ? &hook->desc : nullptr, hook ? 1 : 0, &handle));
    return Report(handle);
}

const double in_space[] = {9, 0, 0};
const Shape position3d("Position", sizeof in_space,
                       {field("z", 0, WB_F64), field("y", 8, WB_F64), field("x", 16, WB_F64)}, WB_CATEGORY_COMPONENT,
                       in_space);

} // namespace

TEST(Redefine, MigratesLiveValuesWhileIdsQueriesAndObserversStay) {
    const World world;
    const Ids ids = world.spawn_many(5000, {Position{1, 2}, Velocity{3, 4}});
    world.remove(ids[1], POSITION);
    ASSERT_OK(wb_set_enabled(world, ids[2], POSITION, 0));
    const wb_query moving = query(world, {term(POSITION, WB_TERM_READ)});
    const Ids matched = visit(moving);
    double heard = 0;
    observe(world, WB_ON_SET, POSITION,
            [&](const wb_notice &notice) { heard = static_cast<const double *>(notice.previous)[2]; });
    const void *untouched = wb_get(world, ids[0], VELOCITY);
    EXPECT_EQ(redefine(world, {position3d}).defaulted, Names{"Position.z"});
    EXPECT_EQ(number(world, ids[4999], "z", POSITION) * 10 + number(world, ids[4999], "y", POSITION), 92);
    EXPECT_EQ(visit(moving), matched);
    EXPECT_EQ(
        static_cast<const double *>(Loop(moving, WB_LOOP_PACKED).next() ? wb_get(world, ids[2], POSITION) : nullptr)[2],
        1);
    EXPECT_EQ(wb_get(world, ids[0], VELOCITY), untouched);
    world.set(ids[0], POSITION);
    EXPECT_EQ(heard, 1);
}

TEST(Redefine, TypesThatNestItFollow) {
    const World world;
    const Scene scene(world);
    struct Heavy {
        double weight;
        int64_t count;
        wb_string label;
    };
    const Heavy initial{0.5, 1, 0};
    redefine(world, {Shape("Item", sizeof(Heavy),
                           {field("weight", 0, WB_F64), field("count", 8, WB_I64), field("label", 16, WB_STRING)},
                           WB_CATEGORY_STRUCT, &initial)});
    struct HeavyBag {
        Heavy best;
        wb_list items;
        wb_entity owner;
        Mood mood;
    };
    ASSERT_EQ(wb_type_describe(world, BAG)->size, sizeof(HeavyBag));
    const auto *bag = static_cast<const HeavyBag *>(wb_get(world, scene.chest, BAG));
    EXPECT_EQ(world.text(bag->best.label), "sword");
    EXPECT_TRUE(bag->best.weight == 0.5 && bag->owner == scene.hero && bag->mood == AFRAID);
    EXPECT_EQ(world.text(world.items<Heavy>(bag->items, ITEM).at(0).label), "rope");
    EXPECT_EQ(number(world, world.spawn({BAG}), "best.weight", BAG), 0.5);
}

TEST(Redefine, ResourcesFollowWhetherChangedOrNot) {
    for (const bool changed : {false, true}) {
        const World world;
        ASSERT_NE(wb_resource_get(world, SCORE), nullptr);
        if (changed) static_cast<Score *>(wb_resource_mut(world, SCORE))->value = 42;
        const double initial[] = {1, 20};
        redefine(world, {Shape("Score", 16, {field("factor", 0, WB_F64), field("value", 8, WB_F64)},
                               WB_CATEGORY_RESOURCE, initial)});
        EXPECT_EQ(static_cast<const double *>(wb_resource_get(world, SCORE))[1], changed ? 42 : 20);
        EXPECT_EQ(save(world).find("Score") != Bytes::npos, changed);
    }
}

TEST(Redefine, RenamesByFormerNameAndAddsWhatIsNew) {
    const World world;
    const wb_entity entity = world.spawn({Velocity{3, 4}});
    const char *const velocity = "Velocity";
    redefine(world, {was(Shape("Motion", 4, {nested_field("y", 0, "Gear")}).desc, velocity),
                     named_type("Gear", WB_CATEGORY_ENUM)});
    EXPECT_EQ(wb_type_find(world, "Motion"), VELOCITY);
    EXPECT_EQ(wb_type_find(world, "Velocity"), 0u);
    EXPECT_EQ(number(world, entity, "y", VELOCITY), 4);
}

TEST(Redefine, ARenamedNestedTypeIsFollowedThoughAnotherOnceHadItsName) {
    const char *const cell = "Cell";
    const Bare world({was(Shape("Battery", 2, {field("charge", 0, WB_I16)}).desc, cell),
                      Shape("Unit", 4, {nested_field("at", 0, "Cell")}),
                      Shape("Cell", 4, {field("x", 0, WB_I32)}, WB_CATEGORY_STRUCT)});
    const wb_entity entity = spawn_with(world, 7, FIRST + 1);
    const Shape tile("Tile", 4, {field("x", 0, WB_I32)}, WB_CATEGORY_STRUCT);
    EXPECT_EQ(redefine(world, {was(tile.desc, cell)}).dropped, Names{});
    EXPECT_EQ(number(world, entity, "at.x", FIRST + 1), 7);
}

TEST(Redefine, AnIdenticalTypeChangesNothing) {
    const World world;
    const wb_entity entity = world.spawn({POSITION});
    const void *before = wb_get(world, entity, POSITION);
    redefine(world, {*wb_type_describe(world, POSITION)});
    EXPECT_EQ(wb_get(world, entity, POSITION), before);
}

TEST(Redefine, ARelationGainsManyTargetsAndAComponentOutgrowsWholeColumns) {
    const World world;
    const Scene scene(world);
    redefine(world, {named_type("Targets", WB_CATEGORY_RELATION, WB_TYPE_MANY_TARGETS),
                     Shape("Position", 8000, {field("y", 0, WB_F64, 1000)})});
    world.link(scene.hero, TARGETS, scene.pet);
    EXPECT_EQ(world.targets(scene.hero, TARGETS).size(), 2u);
    EXPECT_EQ(number(world, scene.pet, "y[0]", POSITION), 4);
}

TEST(Redefine, IsAllOrNothingAndAHookCoversTheRest) {
    const World world;
    const wb_entity entity = world.spawn({Position{1, 2}, Health{0.5F}});
    const Bytes before = save(world);
    Shape whole("Health", 4, {field("points", 0, WB_I32)});
    const std::vector<wb_type_desc> both{position3d, whole, named_type("Extra", WB_CATEGORY_TAG)};
    EXPECT_FAILS(wb_redefine(world, both.data(), 3, nullptr, 0, nullptr), WB_ERROR_MIGRATION, "Health.points is 0.5");
    EXPECT_EQ(save(world), before);
    EXPECT_EQ(wb_type_find(world, "Extra"), 0u);
    const Hook hook(HEALTH, [&](const wb_migration &migration) {
        EXPECT_EQ(number(world, entity, "z", POSITION), 9);
        *static_cast<int32_t *>(migration.value) =
            static_cast<int32_t>(*static_cast<const float *>(migration.stored_value) * 100);
        return WB_OK;
    });
    const Hook failing(HEALTH, [](const wb_migration &) { return wb_fail(WB_ERROR_CALLBACK, "no idea"); });
    EXPECT_FAILS(wb_redefine(world, both.data(), 3, &failing.desc, 1, nullptr), WB_ERROR_CALLBACK, "no idea");
    EXPECT_EQ(save(world), before);
    redefine(world, both, &hook);
    EXPECT_EQ(number(world, entity, "points", HEALTH), 50);
}

TEST(Redefine, RefusesWhatWouldBreakTheWorld) {
    const World world;
    EXPECT_FAILS(try_redefine(world, named_type("Position", WB_CATEGORY_RELATION)), WB_ERROR_MIGRATION, "Position");
    EXPECT_FAILS(try_redefine(world, named_type("ChildOf", WB_CATEGORY_RELATION)), WB_ERROR_EXISTS, "ChildOf");
    EXPECT_FAILS(try_redefine(world, Shape("Item", 64, {nested_field("bag", 0, "Bag")}, WB_CATEGORY_STRUCT)),
                 WB_ERROR_DESCRIPTOR, "contains itself");
    EXPECT_FAILS(try_redefine(world, Shape("Position", 4, {field("x", 0, WB_F64)})), WB_ERROR_DESCRIPTOR, "overruns");
    query(world, {term(HEALTH, WB_TERM_CHANGED)});
    EXPECT_FAILS(try_redefine(world, Shape("Health", 4, {field("points", 0, WB_F32)})), WB_ERROR_BUSY, "tracked");
    const Loop loop(query(world, {}));
    EXPECT_FAILS(try_redefine(world, position3d), WB_ERROR_BUSY, "loop");
}

TEST(Redefine, ChangeTermsKeepTheirPlace) {
    const World world;
    const Ids ids = world.spawn_many(2, {HEALTH});
    const wb_query added = query(world, {term(HEALTH, WB_TERM_ADDED)});
    const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    visit(added);
    visit(changed);
    const wb_entity late = world.spawn({HEALTH});
    Shape wider("Health", 8, {field("points", 0, WB_F64)});
    wider.desc.flags = WB_TYPE_TRACKED;
    redefine(world, {wider});
    EXPECT_EQ(visit(added), Ids{late});
    EXPECT_EQ(visit(changed), (Ids{ids[0], ids[1], late}));
}

TEST(Redefine, UnreadEventsAndQueuedNoticesAreMigrated) {
    const World world;
    wb_reader reader = 0;
    ASSERT_OK(wb_reader_create(world, DAMAGED, &reader));
    const Damaged hits[] = {{1}, {2}};
    ASSERT_OK(wb_event_send(world, DAMAGED, hits, 2));
    const wb_observer queue = observe(world, observer_desc(WB_ON_SET, POSITION));
    world.set(world.spawn({Position{1, 2}}), Position{3, 4});
    redefine(world, {position3d, Shape("Damaged", 8, {field("amount", 0, WB_I64)}, WB_CATEGORY_EVENT)});
    const void *events = nullptr;
    uint32_t count = 0;
    uint64_t missed = 0;
    ASSERT_OK(wb_reader_read(reader, &events, &count, &missed));
    ASSERT_EQ(count, 2u);
    EXPECT_EQ(static_cast<const int64_t *>(events)[1], 2);
    const wb_notice *notices = nullptr;
    ASSERT_OK(wb_observer_drain(queue, &notices, &count));
    ASSERT_EQ(count, 1u);
    EXPECT_EQ(static_cast<const double *>(notices->value)[2], 3);
    EXPECT_EQ(static_cast<const double *>(notices->previous)[2], 1);
}
