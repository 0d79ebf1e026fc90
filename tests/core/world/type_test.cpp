// Registering types, reflecting them, and reaching fields by name.
#include "observer.hpp"

#include <cmath>

using namespace wbtest;

namespace {

const wb_field_desc xy[] = {field("x", 0, WB_F32), field("y", 4, WB_F32)};

wb_status register_one(wb_world world, const wb_type_desc &desc, wb_type *id = nullptr) {
    return wb_register_all(world, &desc, 1, id);
}

std::vector<wb_type> types_of(wb_world world) {
    return listed<wb_type>(wb_type_list, world);
}

// Registers a good type together with `bad`, and checks that neither arrives.
void expect_refused(const wb_type_desc &bad, wb_status status, const char *culprit) {
    SCOPED_TRACE(culprit);
    const World world(World::REGISTERED);
    const std::vector<wb_type> before = types_of(world);
    const wb_type_desc table[] = {named_type("Good", WB_CATEGORY_TAG), bad};
    EXPECT_FAILS(wb_register_all(world, table, 2, nullptr), status, culprit);
    EXPECT_EQ(types_of(world), before);
    EXPECT_EQ(wb_type_find(world, "Good"), 0U);
}

void expect_field_refused(const wb_field_desc &bad, wb_status status, const char *culprit) {
    const wb_field_desc fields[] = {field("first_one", 0, WB_F32), bad};
    expect_refused(data_type("Broken", WB_CATEGORY_COMPONENT, 16, fields), status, culprit);
}

wb_field_info find(wb_world world, wb_type type, const char *path) {
    auto info = sized<wb_field_info>();
    EXPECT_OK(wb_field_find(world, type, path, &info));
    return info;
}

} // namespace

TEST(Register, GivesConsecutiveIdsAcrossTables) {
    const World world(World::EMPTY);
    const wb_type_desc core[] = {data_type("Point", WB_CATEGORY_COMPONENT, 8, xy), named_type("Boss", WB_CATEGORY_TAG)};
    wb_type ids[3] = {};
    EXPECT_OK(wb_register_all(world, core, 2, ids));
    EXPECT_OK(register_one(world, named_type("boss", WB_CATEGORY_KIND), &ids[2]));
    for (wb_type i = 0; i < 3; i++) EXPECT_EQ(ids[i], WB_FIRST_USER_TYPE + i);
    EXPECT_EQ(wb_type_find(world, "Boss"), ids[1]);
    EXPECT_EQ(wb_type_find(world, "boss"), ids[2]);
}

TEST(Register, BuiltInTypesAreAlwaysThere) {
    const World world(World::EMPTY);
    EXPECT_EQ(wb_type_find(world, "Default"), WB_DEFAULT_KIND);
    EXPECT_EQ(wb_type_find(world, "Disabled"), WB_DISABLED);
    EXPECT_EQ(wb_type_find(world, "Abstract"), WB_ABSTRACT);
    EXPECT_EQ(wb_type_find(world, "ChildOf"), WB_CHILD_OF);
    EXPECT_EQ(types_of(world).size(), size_t{WB_CHILD_OF});
    EXPECT_EQ(wb_type_describe(world, WB_F64)->size, 8U);
    EXPECT_EQ(wb_type_describe(world, WB_F64)->category, WB_CATEGORY_SCALAR);
    EXPECT_GETTER_FAILS(wb_type_describe(world, WB_FIRST_USER_TYPE - 1), WB_ERROR_TYPE, "31");
}

TEST(Register, AnIdenticalTypeAgainIsANoOpEvenAfterInitialize) {
    const World world;
    const std::vector<wb_type> before = types_of(world);
    EXPECT_OK(register_samples(world));
    const wb_field_desc spelled_in_csharp[] = {field("X", 0, WB_F32), field("_y", 4, WB_F32)};
    wb_type id = 0;
    EXPECT_OK(register_one(world, data_type("Position", WB_CATEGORY_COMPONENT, 8, spelled_in_csharp), &id));
    EXPECT_EQ(id, POSITION);
    EXPECT_EQ(types_of(world), before);
}

TEST(Register, ADifferentTypeUnderATakenNameIsRefused) {
    const wb_field_desc whole[] = {field("x", 0, WB_I32), field("y", 4, WB_I32)};
    const Position elsewhere{1, 1};
    expect_refused(data_type("Position", WB_CATEGORY_COMPONENT, 8, whole), WB_ERROR_EXISTS, "Position");
    expect_refused(data_type("Position", WB_CATEGORY_EVENT, 8, xy), WB_ERROR_EXISTS, "Position");
    expect_refused(data_type("Position", WB_CATEGORY_COMPONENT, 8, xy, WB_TYPE_TRACKED), WB_ERROR_EXISTS, "Position");
    expect_refused(data_type("Position", WB_CATEGORY_COMPONENT, 8, xy, 0, &elsewhere), WB_ERROR_EXISTS, "Position");
    expect_refused(named_type("Good", WB_CATEGORY_KIND), WB_ERROR_EXISTS, "Good");
    expect_refused(named_type("ChildOf", WB_CATEGORY_TAG), WB_ERROR_EXISTS, "ChildOf");
}

TEST(Register, ATypeListedTwiceRegistersOnce) {
    const World world(World::EMPTY);
    const wb_type_desc twice[] = {named_type("Boss", WB_CATEGORY_TAG), named_type("Boss", WB_CATEGORY_TAG)};
    wb_type ids[2] = {};
    EXPECT_OK(wb_register_all(world, twice, 2, ids));
    EXPECT_EQ(ids[0], ids[1]);
}

TEST(Register, AfterInitializeOnlyEventsAndTheirPartsAreNew) {
    const World world;
    EXPECT_FAILS(register_one(world, named_type("Late", WB_CATEGORY_TAG)), WB_ERROR_STATE, "Late");
    EXPECT_FAILS(register_one(world, named_type("Late", WB_CATEGORY_KIND)), WB_ERROR_STATE, "Late");
    EXPECT_OK(register_one(world, data_type("Spot", WB_CATEGORY_STRUCT, 8, xy)));
    wb_type jumped = 0;
    EXPECT_OK(register_one(world, named_type("Jumped", WB_CATEGORY_EVENT), &jumped));
    EXPECT_OK(wb_trigger(world, world.spawn(), jumped, nullptr));
}

TEST(Register, OpenTypesAllowsAnyTypeAtAnyTimeEvenMidLoop) {
    const World world(config(WB_WORLD_OPEN_TYPES));
    const wb_entity entity = world.spawn({Position{1, 2}});
    const wb_type_desc *position = wb_type_describe(world, POSITION);
    const Loop loop(query(world, {WB_WRITE(POSITION)}), WB_LOOP_PACKED);
    ASSERT_NE(loop.next(), nullptr);
    for (int i = 0; i < 500; i++) {
        const std::string name = "Late" + std::to_string(i);
        wb_type id = 0;
        ASSERT_OK(register_one(world, data_type(name.c_str(), WB_CATEGORY_COMPONENT, 8, xy), &id));
        world.add(entity, id);
    }
    EXPECT_EQ(listed<wb_type>(wb_entity_types, world, entity).size(), 501U);
    EXPECT_STREQ(position->name, "Position");
}

TEST(Register, CopiesWhatItKeepsAndStepsByTheCallersStructSize) {
    struct Newer {
        wb_type_desc known;
        uint64_t unknown;
    };
    const World world(World::EMPTY);
    std::string name = "First";
    Newer table[] = {{named_type(name.c_str(), WB_CATEGORY_TAG), 0}, {named_type("Second", WB_CATEGORY_TAG), 0}};
    table[0].known.struct_size = table[1].known.struct_size = sizeof(Newer);
    ASSERT_OK(wb_register_all(world, &table[0].known, 2, nullptr));
    name[0] = '?';
    EXPECT_STREQ(wb_type_describe(world, WB_FIRST_USER_TYPE)->name, "First");
    EXPECT_STREQ(wb_type_describe(world, WB_FIRST_USER_TYPE + 1)->name, "Second");
}

TEST(Register, RefusesBadFieldsAndNamesThem) {
    expect_field_refused(field("overlap", 0, WB_I32), WB_ERROR_DESCRIPTOR, "overlap");
    expect_field_refused(field("overrun", 16, WB_F32), WB_ERROR_DESCRIPTOR, "overrun");
    expect_field_refused(field("long_array", 4, WB_F32, 4), WB_ERROR_DESCRIPTOR, "long_array");
    expect_field_refused(field("wrapping_count", 4, WB_F32, 0x40000001), WB_ERROR_DESCRIPTOR, "wrapping_count");
    expect_field_refused(field("wrapping_offset", 0xFFFFFFFC, WB_F32), WB_ERROR_DESCRIPTOR, "wrapping_offset");
    expect_field_refused(field("FirstOne", 4, WB_F32), WB_ERROR_DESCRIPTOR, "FirstOne");
    expect_field_refused(field("a.b", 4, WB_F32), WB_ERROR_DESCRIPTOR, "a.b");
    expect_field_refused(field(nullptr, 4, WB_F32), WB_ERROR_DESCRIPTOR, "Broken");
    expect_field_refused(field("flagged", 4, WB_F32, 0, 64), WB_ERROR_DESCRIPTOR, "flagged");
    expect_field_refused(field("unknown", 4, 999), WB_ERROR_TYPE, "unknown");
    expect_field_refused(field("a_tag", 4, ENEMY), WB_ERROR_TYPE, "a_tag");
    expect_field_refused(nested_field("inner", 8, "Nowhere"), WB_ERROR_TYPE, "Nowhere");
    expect_field_refused(nested_field("itself", 0, "Broken"), WB_ERROR_DESCRIPTOR, "Broken");
}

TEST(Register, RefusesAFieldWhoseMemberIsWiderThanItsType) {
    struct Wide {
        double x;
        int16_t pair[2];
    };
    const World world;
    const auto add = [&](wb_type scalar, size_t offset) {
        const wb_field_desc field{sizeof field, "x", static_cast<uint32_t>(offset), scalar};
        auto desc = sized<wb_type_desc>();
        desc.name = "Wide";
        desc.category = WB_CATEGORY_EVENT;
        desc.size = sizeof(Wide);
        desc.fields = &field;
        desc.field_count = 1;
        return wb_register_all(world, &desc, 1, nullptr);
    };
    EXPECT_FAILS(add(WB_FITTED(WB_F32, sizeof(Wide::x)), 0), WB_ERROR_DESCRIPTOR, "x is wider");
    EXPECT_FAILS(add(WB_FITTED(WB_I16, sizeof(Wide::pair)), offsetof(Wide, pair)), WB_ERROR_DESCRIPTOR, "ARRAY");
    for (wb_type scalar = WB_I8; scalar <= WB_F32; scalar++) {
        const uint32_t size = wb_type_describe(world, scalar)->size;
        EXPECT_EQ(WB_FITTED(scalar, size), scalar);
        EXPECT_EQ(WB_FITTED(scalar, 2 * size), WB_TOO_NARROW);
    }
    EXPECT_OK(add(WB_FITTED(WB_F64, sizeof(Wide::x)), 0));
}

TEST(Register, RefusesBadTypesAndNamesThem) {
    const std::string long_name(WB_MAX_NAME + 1, 'n');
    expect_refused(named_type(nullptr, WB_CATEGORY_TAG), WB_ERROR_DESCRIPTOR, "name");
    expect_refused(named_type("", WB_CATEGORY_TAG), WB_ERROR_DESCRIPTOR, "name");
    expect_refused(named_type("\xFF", WB_CATEGORY_TAG), WB_ERROR_DESCRIPTOR, "name");
    expect_refused(named_type(long_name.c_str(), WB_CATEGORY_TAG), WB_ERROR_DESCRIPTOR, "name");
    expect_refused(named_type("Odd", 77), WB_ERROR_DESCRIPTOR, "Odd");
    expect_refused(named_type("Scalar", WB_CATEGORY_SCALAR), WB_ERROR_DESCRIPTOR, "Scalar");
    expect_refused(named_type("Flagged", WB_CATEGORY_TAG, WB_TYPE_MANY_TARGETS), WB_ERROR_DESCRIPTOR, "Flagged");
    expect_refused(data_type("FatTag", WB_CATEGORY_TAG, 8, xy), WB_ERROR_DESCRIPTOR, "FatTag");
    expect_refused(data_type("NoList", WB_CATEGORY_LIST, 8, xy), WB_ERROR_DESCRIPTOR, "NoList");
    expect_refused(data_type("Huge", WB_CATEGORY_COMPONENT, WB_MAX_TYPE_SIZE + 4, xy), WB_ERROR_DESCRIPTOR, "Huge");
    wb_type_desc no_fields = data_type("NoFields", WB_CATEGORY_COMPONENT, 8, xy);
    no_fields.fields = nullptr;
    expect_refused(no_fields, WB_ERROR_DESCRIPTOR, "NoFields");
}

TEST(Register, RefusesBadEnums) {
    const wb_enumerator_desc large[] = {{sizeof(wb_enumerator_desc), "Large", 256}};
    wb_type_desc size = named_type("Size", WB_CATEGORY_ENUM);
    size.enumerators = large;
    size.enumerator_count = 1;
    size.underlying = WB_U8;
    expect_refused(size, WB_ERROR_DESCRIPTOR, "Large");
    size.underlying = WB_F32;
    expect_refused(size, WB_ERROR_DESCRIPTOR, "Size");
}

TEST(Register, NestsUpToTheLimit) {
    const World world(World::EMPTY);
    wb_type inner = WB_STRING;
    wb_status status = WB_OK;
    int levels = 0;
    for (; status == WB_OK && levels < 100; levels++) {
        const wb_field_desc fields[] = {field("inner", 0, inner)};
        const std::string name = "Level" + std::to_string(levels);
        status = register_one(world, data_type(name.c_str(), WB_CATEGORY_STRUCT, 8, fields), &inner);
    }
    EXPECT_FAILS(status, WB_ERROR_DESCRIPTOR, "Level" + std::to_string(WB_MAX_NESTING));
}

TEST(Register, StopsAtTheLimitOfTypes) {
    const World world(World::EMPTY);
    std::vector<std::string> names(WB_MAX_TYPES - WB_FIRST_USER_TYPE);
    std::vector<wb_type_desc> tags;
    for (std::string &name : names) {
        name = "T" + std::to_string(tags.size());
        tags.push_back(named_type(name.c_str(), WB_CATEGORY_TAG));
    }
    ASSERT_OK(wb_register_all(world, tags.data(), tags.size(), nullptr));
    const wb_type_desc more[] = {named_type("One", WB_CATEGORY_TAG), named_type("Two", WB_CATEGORY_TAG)};
    EXPECT_FAILS(wb_register_all(world, more, 2, nullptr), WB_ERROR_FULL, "WB_MAX_TYPES");
    ASSERT_OK(wb_world_initialize(world, 0));
    const wb_type last = wb_type_find(world, names.back().c_str());
    const wb_entity entity = world.spawn({last});
    EXPECT_EQ(visit(query(world, {WB_WITH(last)})), Ids{entity});
}

TEST(Reflection, ReturnsTheDescriptorWithItsDefaultsFilledIn) {
    const World world;
    const wb_type_desc *bag = wb_type_describe(world, BAG);
    ASSERT_EQ(bag->field_count, 4U);
    EXPECT_EQ(bag->size, sizeof(Bag));
    EXPECT_EQ(bag->fields[1].offset, offsetof(Bag, items));
    EXPECT_EQ(bag->fields[1].type, ITEM);
    EXPECT_STREQ(bag->fields[1].type_name, "Item");
    EXPECT_EQ(bag->fields[1].flags, WB_FIELD_LIST);
    EXPECT_NE(bag->fields[2].type_name, nullptr);
    EXPECT_EQ(static_cast<const Bag *>(bag->default_value)->best.count, 1);
    EXPECT_STREQ(wb_type_describe(world, ITEM)->fields[0].default_text, "stick");
    EXPECT_EQ(wb_type_describe(world, DAMAGED)->event_capacity, 131072U);
    EXPECT_EQ(wb_type_describe(world, MOOD)->size, 1U);
    EXPECT_EQ(wb_type_describe(world, MOOD)->enumerators[2].value, AFRAID);
}

TEST(Reflection, KeepsVersionsAndFormerNames) {
    const World world(World::EMPTY);
    const char *const was[] = {"hp", "life"};
    wb_field_desc fields[] = {field("points", 0, WB_F32)};
    fields[0].former_names = was;
    fields[0].former_name_count = 1;
    wb_type_desc health = data_type("Health", WB_CATEGORY_COMPONENT, 4, fields, WB_TYPE_TRANSIENT);
    health.version = 3;
    health.former_names = was + 1;
    health.former_name_count = 1;
    ASSERT_OK(register_one(world, health));
    const wb_type_desc *back = wb_type_describe(world, WB_FIRST_USER_TYPE);
    EXPECT_EQ(back->version, 3U);
    EXPECT_EQ(back->flags, WB_TYPE_TRANSIENT);
    EXPECT_STREQ(back->former_names[0], "life");
    EXPECT_STREQ(back->fields[0].former_names[0], "hp");
}

TEST(Reflection, DescriptorsRegisterInAnotherWorldWhereIdsDiffer) {
    const World source;
    const World other(World::EMPTY);
    std::vector<wb_type_desc> table;
    for (wb_type id = FIRST_FREE_TYPE - 1; id >= WB_FIRST_USER_TYPE; id--) {
        table.push_back(*wb_type_describe(source, id));
    }
    ASSERT_OK(wb_register_all(other, table.data(), table.size(), nullptr));
    EXPECT_OK(register_samples(other));
    EXPECT_EQ(find(other, wb_type_find(other, "Bag"), "best").type, wb_type_find(other, "Item"));
}

TEST(Reflection, ResolvesPaths) {
    const World world;
    EXPECT_EQ(find(world, BAG, "Best.CO_UNT").offset, offsetof(Bag, best) + offsetof(Item, count));
    EXPECT_EQ(find(world, BAG, "items").flags, WB_FIELD_LIST);
    EXPECT_EQ(find(world, TERRAIN, "heights").size, sizeof(Terrain));
    EXPECT_EQ(find(world, TERRAIN, "heights").count, 1024U);
    EXPECT_EQ(find(world, TERRAIN, "heights[3]").offset, 12U);
    EXPECT_EQ(find(world, TERRAIN, "heights[3]").count, 0U);

    auto info = sized<wb_field_info>();
    EXPECT_FAILS(wb_field_find(world, BAG, "best.weight", &info), WB_ERROR_MISSING, "weight");
    EXPECT_FAILS(wb_field_find(world, TERRAIN, "heights[1024]", &info), WB_ERROR_RANGE, "heights");
    for (const char *path : {"", ".", "heights[", "heights[]", "heights[-1]", "heights[1]x", "heights[1][1]",
                             "heights.", "heights[4294967297]", "heights[18446744073709551617]"}) {
        EXPECT_LT(wb_field_find(world, TERRAIN, path, &info), 0) << path;
    }
    EXPECT_LT(wb_field_find(world, BAG, "items.count", &info), 0);
}

TEST(FieldByName, ConvertsNumbersThatFit) {
    const World world;
    const wb_entity entity = world.spawn({BAG, Position{1.5F, 0}});
    const double seven = 7;
    EXPECT_OK(wb_field_set(world, entity, BAG, "best.count", WB_F64, &seven));
    EXPECT_OK(wb_field_set(world, entity, BAG, "mood", WB_F64, &seven));
    EXPECT_EQ(world.get<Bag>(entity).mood, AFRAID);
    uint8_t count = 0;
    double x = 0;
    EXPECT_OK(wb_field_get(world, entity, BAG, "best.count", WB_U8, &count));
    EXPECT_OK(wb_field_get(world, entity, POSITION, "x", WB_F64, &x));
    EXPECT_EQ(count, 7);
    EXPECT_EQ(x, 1.5);
}

TEST(FieldByName, RefusesWhatDoesNotFitAndChangesNothing) {
    const World world;
    const wb_entity entity = world.spawn({BAG});
    for (const double unfit : {0.5, 2147483648.0, -1e300, std::nan("")}) {
        EXPECT_FAILS(wb_field_set(world, entity, BAG, "best.count", WB_F64, &unfit), WB_ERROR_RANGE, "count");
    }
    const uint64_t huge = UINT64_MAX;
    EXPECT_FAILS(wb_field_set(world, entity, BAG, "best.count", WB_U64, &huge), WB_ERROR_RANGE, "count");
    EXPECT_FAILS(wb_field_set(world, entity, BAG, "best.label", WB_U64, &huge), WB_ERROR_TYPE, "label");
    EXPECT_FAILS(wb_field_set(world, entity, BAG, "items", WB_U64, &huge), WB_ERROR_TYPE, "items");
    EXPECT_FAILS(wb_field_set(world, entity, POSITION, "x", WB_U64, &huge), WB_ERROR_MISSING, "Position");
    EXPECT_EQ(world.get<Bag>(entity).best.count, 1);
    EXPECT_FALSE(world.has(entity, POSITION));
}

TEST(FieldByName, SetsStringsAndFiresTheSetEvent) {
    const World world;
    const wb_entity entity = world.spawn({BAG});
    std::string change;
    observe(world, WB_ON_SET, BAG, [&](const wb_notice &notice) {
        change = world.text(static_cast<const Bag *>(notice.previous)->best.label) + " to " +
                 world.text(static_cast<const Bag *>(notice.value)->best.label);
    });
    wb_string sword = world.string("sword");
    EXPECT_OK(wb_field_set(world, entity, BAG, "best.label", WB_STRING, &sword));
    EXPECT_OK(wb_string_assign(world, &sword, nullptr, 0));
    EXPECT_EQ(change, "stick to sword");
    EXPECT_OK(wb_field_get(world, entity, BAG, "best.label", WB_STRING, &sword));
    EXPECT_EQ(world.text(sword), "sword");
}

TEST(FieldByName, TwoWritesFromAnObserverBothStand) {
    const World world;
    observe(world, WB_ON_ADD, POSITION, [&](const wb_notice &notice) {
        const float five = 5;
        EXPECT_OK(wb_field_set(world, notice.entity, POSITION, "x", WB_F32, &five));
        EXPECT_OK(wb_field_set(world, notice.entity, POSITION, "y", WB_F32, &five));
    });
    const auto position = world.get<Position>(world.spawn({POSITION}));
    EXPECT_EQ(position.x, 5);
    EXPECT_EQ(position.y, 5);
}

TEST(FieldByName, WorksInPackedStructs) {
    const World world(World::EMPTY);
    const wb_field_desc fields[] = {field("flag", 0, WB_BOOL), field("weight", 1, WB_F64), field("id", 9, WB_U16)};
    wb_type packed = 0;
    ASSERT_OK(register_one(world, data_type("Packed", WB_CATEGORY_COMPONENT, 11, fields), &packed));
    ASSERT_OK(wb_world_initialize(world, 0));
    const wb_entity entity = world.spawn_many(2, {packed})[1];
    double weight = 2.5;
    EXPECT_OK(wb_field_set(world, entity, packed, "weight", WB_F64, &weight));
    weight = 0;
    EXPECT_OK(wb_field_get(world, entity, packed, "weight", WB_F64, &weight));
    EXPECT_EQ(weight, 2.5);
}
