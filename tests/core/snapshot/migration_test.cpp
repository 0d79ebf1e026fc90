// Loading values into types that have changed since they were saved.
#include "shapes.hpp"

using namespace wbtest;

namespace {

const char *const hp = "hp";
const wb_entity only = entity_at(0, 1);

template <class T> Bytes saved_as(const std::vector<wb_type_desc> &types, const T &value) {
    const Bare world(types);
    spawn_with(world, value);
    return save(world);
}

wb_type_desc enumeration(const std::vector<wb_enumerator_desc> &values, wb_type underlying) {
    wb_type_desc desc = named_type("Mood", WB_CATEGORY_ENUM);
    desc.underlying = underlying;
    desc.enumerators = values.data();
    desc.enumerator_count = values.size();
    return desc;
}

} // namespace

TEST(Migration, KeepsARenamedAndWidenedFieldAndFillsTheDefault) {
    const int32_t saved[] = {70, 3};
    const Bytes bytes = saved_as({Shape("Health", 8, {field("hp", 0, WB_I32), field("luck", 4, WB_I32)})}, saved);
    const float initial[] = {5, 100};
    const Bare world({Shape("Health", 8, {field("armor", 0, WB_F32), was(field("points", 4, WB_F32), hp)},
                            WB_CATEGORY_COMPONENT, initial)});
    const Report report = load(world, bytes);
    EXPECT_EQ(number(world, only, "points"), 70);
    EXPECT_EQ(number(world, only, "armor"), 5);
    EXPECT_EQ(report.defaulted, Names{"Health.armor"});
    EXPECT_EQ(report.dropped, Names{"Health.luck"});
}

TEST(Migration, FollowsReorderedRespelledAndNestedFieldsAndRenamedTypes) {
    const int16_t saved[] = {1, 2, 3};
    const Bytes bytes = saved_as({Shape("Unit", 6, {field("max_hp", 0, WB_I16), nested_field("at", 2, "Cell")}),
                                  Shape("Cell", 4, {field("x", 0, WB_I16), field("y", 2, WB_I16)}, WB_CATEGORY_STRUCT)},
                                 saved);
    const char *const unit = "Unit";
    const Bare world({was(Shape("Actor", 32, {nested_field("at", 0, "Point"), field("MaxHp", 24, WB_I64)}).desc, unit),
                      Shape("Point", 24, {field("z", 0, WB_F64), field("y", 8, WB_F64), field("x", 16, WB_F64)},
                            WB_CATEGORY_STRUCT)});
    EXPECT_EQ(load(world, bytes).defaulted, Names{"Point.z"});
    EXPECT_EQ(number(world, only, "MaxHp") * 100 + number(world, only, "at.x") * 10 + number(world, only, "at.y"), 123);
}

TEST(Migration, AValueThatDoesNotFitNamesTypeFieldAndEntityAndChangesNothing) {
    const Bare source({Shape("Health", 4, {field("hp", 0, WB_I32)})});
    spawn_with(source, 200);
    const wb_entity giant = spawn_with(source, 300);
    const Bare world({Shape("Health", 1, {field("hp", 0, WB_U8)})});
    spawn_with(world, uint8_t{9});
    const Bytes before = save(world);
    EXPECT_FAILS(try_load(world, save(source)), WB_ERROR_MIGRATION,
                 "entity " + std::to_string(giant) + ": Health.hp is 300, which does not fit u8");
    EXPECT_EQ(save(world), before);
    const Bare worded({Shape("Health", 8, {field("hp", 0, WB_STRING)})});
    EXPECT_FAILS(try_load(worded, save(source)), WB_ERROR_MIGRATION, "Health.hp was i32, which cannot become string");
}

TEST(Migration, ArraysChangeLengthAndTurnIntoListsAndBack) {
    const int32_t saved[] = {1, 2, 3};
    const Bytes bytes = saved_as({Shape("Row", 12, {field("cells", 0, WB_I32, 3)})}, saved);
    const Bare shorter({Shape("Row", 8, {field("cells", 0, WB_I32, 2)})});
    EXPECT_EQ(load(shorter, bytes).dropped, Names{"Row.cells"});
    EXPECT_EQ(number(shorter, only, "cells[1]"), 2);
    const Bare listed({Shape("Row", 8, {field("cells", 0, WB_I64, 0, WB_FIELD_LIST)}, WB_CATEGORY_LIST)});
    load(listed, bytes);
    EXPECT_EQ(listed.items<int64_t>(*static_cast<const wb_list *>(wb_get(listed, only, FIRST)), WB_I64),
              (std::vector<int64_t>{1, 2, 3}));
    const Bare longer({Shape("Row", 4, {field("cells", 0, WB_U8, 4)})});
    EXPECT_EQ(load(longer, bytes).defaulted, Names{"Row.cells"});
    load(longer, save(listed));
    EXPECT_EQ(number(longer, only, "cells[2]"), 3);
    EXPECT_FAILS(try_load(shorter, save(listed)), WB_ERROR_MIGRATION, "Row.cells has 3 items, and room for 2");
}

TEST(Migration, ItemsOfListsMigrateAndDroppedStringsAndListsAreSkipped) {
    const World source;
    const Scene scene(source);
    struct Stack {
        int64_t count;
        wb_string maker;
    };
    Shape stack("Item", sizeof(Stack), {field("count", 0, WB_I64), field("maker", 8, WB_STRING)}, WB_CATEGORY_STRUCT);
    stack.fields[1].default_text = "nobody";
    const Bare world({Shape("Bag", 8, {nested_field("items", 0, "Item", 0, WB_FIELD_LIST)}), stack});
    load(world, save(source), how(WB_LOAD_SKIP_UNKNOWN));
    const auto items = world.items<Stack>(*static_cast<const wb_list *>(wb_get(world, scene.chest, FIRST)), FIRST + 1);
    ASSERT_EQ(items.size(), 2u);
    EXPECT_EQ(items[0].count, 2);
    EXPECT_EQ(world.text(items[1].maker), "nobody");
}

TEST(Migration, EnumsFollowTheirNames) {
    const uint32_t size = sizeof(wb_enumerator_desc);
    const Bare source(
        {Shape("Mind", 1, {nested_field("mood", 0, "Mood")}),
         enumeration({{size, "Calm", 0}, {size, "Angry", 1}, {size, "Sad", 2}, {size, "Mad", 3}}, WB_U8)});
    const Ids minds{spawn_with(source, uint8_t{1}), spawn_with(source, uint8_t{2}), spawn_with(source, uint8_t{64})};
    const Bare world({Shape("Mind", 4, {nested_field("mood", 0, "Mood")}),
                      enumeration({{size, "CALM", 3}, {size, "ANGRY", 700}, {size, "BLUE", 2}}, WB_I32)});
    load(world, save(source));
    EXPECT_EQ(number(world, minds[0], "mood"), 700);
    EXPECT_EQ(number(world, minds[1], "mood"), 2) << "renamed";
    EXPECT_EQ(number(world, minds[2], "mood"), 64) << "never named";
    spawn_with(source, uint8_t{3});
    EXPECT_FAILS(try_load(world, save(source)), WB_ERROR_MIGRATION, "Mind.mood is Mad");
}

TEST(Migration, TagsAndComponentsTurnIntoEachOtherButNotIntoRelations) {
    const Bytes bytes = saved_as({Shape("Hot", 4, {field("degrees", 0, WB_I32)})}, 40);
    const Bare tagged({named_type("Hot", WB_CATEGORY_TAG)});
    EXPECT_EQ(load(tagged, bytes).dropped, Names{"Hot.degrees"});
    const int32_t warm = 25;
    const Bare valued({Shape("Hot", 4, {field("degrees", 0, WB_I32)}, WB_CATEGORY_COMPONENT, &warm)});
    load(valued, save(tagged));
    EXPECT_EQ(number(valued, only, "degrees"), 25);
    const Bare linked({named_type("Hot", WB_CATEGORY_RELATION)});
    EXPECT_FAILS(try_load(linked, bytes), WB_ERROR_MIGRATION, "Hot was a component and cannot become a relation");
}

TEST(Migration, ARelationGainsAndLosesItsManyTargets) {
    const Bare one({named_type("Knows", WB_CATEGORY_RELATION)});
    const Bare many({named_type("Knows", WB_CATEGORY_RELATION, WB_TYPE_MANY_TARGETS)});
    const Ids ids = one.spawn_many(3);
    one.link(ids[0], FIRST, ids[1]);
    load(many, save(one));
    load(one, save(many));
    EXPECT_EQ(one.sources(FIRST, ids[1]), Ids{ids[0]});
    many.link(ids[0], FIRST, ids[2]);
    EXPECT_FAILS(try_load(one, save(many)), WB_ERROR_MIGRATION, "Knows.target has 2 items");
}

TEST(Migration, ATypeThatBecameTransientIsDropped) {
    const Bytes bytes = saved_as({Shape("Cache", 4, {field("x", 0, WB_I32)})}, 1);
    Shape cache("Cache", 4, {field("x", 0, WB_I32)});
    cache.desc.flags = WB_TYPE_TRANSIENT;
    const Bare world({cache});
    EXPECT_EQ(load(world, bytes).dropped, Names{"Cache"});
    EXPECT_FALSE(world.has(only, FIRST));
}

TEST(Migration, ANameThatTwoTypesHadGoesToTheOneThatIsNotStored) {
    const char *const health = "Health";
    const Shape armor("Armor", 4, {field("n", 0, WB_I32)});
    const Bare source({was(armor.desc, health), Shape("Health", 4, {field("n", 0, WB_I32)})});
    const int32_t points = 2;
    EXPECT_OK(wb_set(source, spawn_with(source, 1), FIRST + 1, &points));
    const Bare world({was(armor.desc, health), was(Shape("Life", 4, {field("n", 0, WB_I32)}).desc, health)});
    load(world, save(source));
    EXPECT_EQ(number(world, only, "n") * 10 + number(world, only, "n", FIRST + 1), 12);
}

TEST(UnknownTypes, AreRefusedUnlessSkippedOrAdopted) {
    const World source;
    const Scene scene(source);
    const Bytes bytes = save(source);
    const Bare world;
    EXPECT_FAILS(try_load(world, bytes), WB_ERROR_TYPE, "Enemy");
    const Report skipped = load(world, bytes, how(WB_LOAD_SKIP_UNKNOWN));
    EXPECT_EQ(skipped.dropped, (Names{"Enemy", "Stunned", "Unit", "Health", "Likes", "Name", "Numbers", "Position",
                                      "Score", "Targets", "Velocity", "Bag"}));
    EXPECT_EQ(world.sources(WB_CHILD_OF, scene.hero), Ids{scene.pet});
    EXPECT_EQ(load(world, bytes, how(WB_LOAD_ADOPT_UNKNOWN)).adopted.size(), 14u);
    EXPECT_EQ(save(world), bytes);
    const wb_type_desc *bag = wb_type_describe(world, wb_type_find(world, "Bag"));
    ASSERT_NE(bag, nullptr);
    EXPECT_OK(wb_register_all(source, bag, 1, nullptr)) << "an adopted type is identical to the saved one";
}

TEST(UnknownTypes, AreNotAdoptedByALoadThatFails) {
    const Bare source({Shape("Health", 4, {field("hp", 0, WB_I32)}), named_type("New", WB_CATEGORY_TAG)});
    source.add(spawn_with(source, -1), FIRST + 1);
    const Bare world({Shape("Health", 4, {field("hp", 0, WB_U32)})});
    EXPECT_FAILS(try_load(world, save(source), how(WB_LOAD_ADOPT_UNKNOWN)), WB_ERROR_MIGRATION, "Health.hp");
    EXPECT_GETTER_FAILS(wb_type_find(world, "New"), WB_ERROR_TYPE, "New");
}

TEST(UnknownTypes, AreAdoptedAroundANestedTypeWhoseNameAnotherOnceHad) {
    const char *const cell = "Cell";
    const Bare source({Shape("Unit", 4, {nested_field("at", 0, "Cell")}),
                       was(Shape("Battery", 2, {field("charge", 0, WB_I16)}).desc, cell),
                       Shape("Cell", 4, {field("x", 0, WB_I32)}, WB_CATEGORY_STRUCT)});
    source.add(spawn_with(source, 7), FIRST + 1);
    const Bytes bytes = save(source);
    const Bare world;
    EXPECT_EQ(load(world, bytes, how(WB_LOAD_ADOPT_UNKNOWN)).dropped, Names{});
    EXPECT_EQ(number(world, only, "at.x", wb_type_find(world, "Unit")), 7);
    EXPECT_EQ(save(world), bytes);
}

TEST(UnknownTypes, AreAdoptedAroundANestedTypeThatWasRenamed) {
    const char *const cell = "Cell";
    const Shape inner("Cell", 4, {field("x", 0, WB_I32)}, WB_CATEGORY_STRUCT);
    const Bytes bytes = saved_as({Shape("Unit", 4, {nested_field("at", 0, "Cell")}), inner}, 7);
    const Bare world({was(Shape("Tile", 8, {field("x", 0, WB_F64)}, WB_CATEGORY_STRUCT).desc, cell)});
    EXPECT_EQ(load(world, bytes, how(WB_LOAD_ADOPT_UNKNOWN)).adopted, Names{"Unit"});
    EXPECT_EQ(number(world, only, "at.x", FIRST + 1), 7);
}

TEST(UnknownTypes, AreAdoptedAroundANestedTypeThatHasGrown) {
    const int32_t saved[] = {1, 2};
    const Bytes bytes = saved_as({Shape("Outer", 8, {nested_field("in", 0, "Inner"), field("after", 4, WB_I32)}),
                                  Shape("Inner", 4, {field("x", 0, WB_I32)}, WB_CATEGORY_STRUCT)},
                                 saved);
    const Bare world({Shape("Inner", 16, {field("y", 0, WB_F64), field("x", 8, WB_F64)}, WB_CATEGORY_STRUCT)});
    EXPECT_EQ(load(world, bytes, how(WB_LOAD_ADOPT_UNKNOWN)).adopted, Names{"Outer"});
    EXPECT_EQ(number(world, only, "in.x", FIRST + 1) * 10 + number(world, only, "after", FIRST + 1), 12);
}

TEST(MigrationHook, CoversWhatNamesCannot) {
    Shape worded("Health", 8, {field("hp", 0, WB_STRING)});
    worded.desc.version = 3;
    const Bare source({worded});
    spawn_with(source, source.string("64"));
    const Bare world({Shape("Health", 4, {field("hp", 0, WB_I32)})});
    const Hook hook(FIRST, [&](const wb_migration &migration) {
        EXPECT_EQ(migration.entity, only);
        EXPECT_EQ(migration.stored_version, 3u);
        EXPECT_STREQ(migration.problem, "Health.hp was string, which cannot become i32");
        EXPECT_EQ(wb_type_describe(migration.stored_world, migration.stored_type)->fields[0].type, WB_STRING);
        const wb_string text = *static_cast<const wb_string *>(migration.stored_value);
        *static_cast<int32_t *>(migration.value) = std::stoi(wb_string_text(migration.stored_world, text, nullptr));
        return WB_OK;
    });
    load(world, save(source), hook.loading());
    EXPECT_EQ(number(world, only, "hp"), 64);
}

TEST(MigrationHook, RunsForANewVersionOfAComponentOrResourceAndNotOtherwise) {
    for (const uint32_t category : Indexes{WB_CATEGORY_COMPONENT, WB_CATEGORY_RESOURCE}) {
        Shape length("Length", 4, {field("x", 0, WB_I32)}, category);
        const Bare source({length});
        const int32_t metres = 2;
        const bool is_resource = category == WB_CATEGORY_RESOURCE;
        ASSERT_OK(is_resource ? wb_resource_set(source, FIRST, &metres)
                              : wb_set(source, source.spawn(), FIRST, &metres));
        length.desc.version = 1;
        const Bare world({length});
        const Hook hook(FIRST, [](const wb_migration &migration) {
            EXPECT_EQ(migration.problem, nullptr);
            *static_cast<int32_t *>(migration.value) *= 100;
            return WB_OK;
        });
        load(world, save(source), hook.loading());
        load(world, save(world), hook.loading());
        EXPECT_EQ(
            *static_cast<const int32_t *>(is_resource ? wb_resource_get(world, FIRST) : wb_get(world, only, FIRST)),
            200);
    }
}

TEST(MigrationHook, MayRecordACommandForATypeThatAFailedLoadWithdraws) {
    const Bare source({Shape("Health", 4, {field("hp", 0, WB_I32)}), named_type("Extra", WB_CATEGORY_TAG)});
    source.spawn({FIRST, FIRST + 1});
    const Bare world({Shape("Health", 8, {field("hp", 0, WB_I64)})});
    const wb_entity resident = world.spawn();
    wb_commands commands = 0;
    ASSERT_OK(wb_commands_create(world, &commands));
    const Hook hook(FIRST, [&](const wb_migration &) {
        EXPECT_OK(wb_commands_add(commands, resident, wb_type_find(world, "Extra"), nullptr));
        return wb_fail(WB_ERROR_CALLBACK, "no");
    });
    wb_load_desc desc = hook.loading();
    desc.flags = WB_LOAD_ADOPT_UNKNOWN;
    EXPECT_LT(try_load(world, save(source), desc), WB_OK);
    EXPECT_FAILS(wb_commands_apply(commands), WB_PARTIAL_COMMANDS, "Extra was redefined or withdrawn");
}

TEST(MigrationHook, CannotChangeTheWorldAndItsFailureFailsTheLoad) {
    const Bytes bytes = saved_as({Shape("Health", 4, {field("hp", 0, WB_I32)})}, 1);
    const Bare world({Shape("Health", 8, {field("hp", 0, WB_I64)}), named_type("Tag", WB_CATEGORY_TAG)});
    const wb_entity resident = world.spawn({FIRST});
    const Bytes before = save(world);
    const Hook hook(FIRST, [&](const wb_migration &migration) {
        EXPECT_TRUE(world.has(resident, FIRST));
        EXPECT_EQ(wb_destroy(world, resident), WB_ERROR_BUSY);
        EXPECT_EQ(try_load(world, bytes), WB_ERROR_BUSY);
        EXPECT_EQ(wb_world_destroy(world), WB_ERROR_BUSY);
        EXPECT_EQ(wb_world_destroy(migration.stored_world), WB_ERROR_BUSY);
        EXPECT_NE(wb_world_thaw(world), WB_OK);
        return wb_fail(WB_ERROR_CALLBACK, "no idea");
    });
    EXPECT_FAILS(try_load(world, bytes, hook.loading()), WB_ERROR_CALLBACK, "no idea");
    EXPECT_EQ(save(world), before);
    EXPECT_FAILS(try_load(world, bytes, Hook(FIRST + 1, nullptr).loading()), WB_ERROR_TYPE, "Tag");
}
