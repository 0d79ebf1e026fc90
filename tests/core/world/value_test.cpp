// Strings and lists: who holds a token, and that editing never reaches another holder.
#include "allocator.hpp"
#include "observer.hpp"

#include <cstring>

using namespace wbtest;
using Ints = std::vector<int32_t>;

namespace {

bool is_stale(wb_world world, wb_string token) {
    return !wb_string_text(world, token, nullptr) && wb_last_status() == WB_ERROR_HANDLE;
}

} // namespace

TEST(String, HoldsAnyUtf8AndZeroIsEmpty) {
    const World world;
    const std::string text("\xD0\xBC\xD0\xB8\xD1\x80 \0 \xF0\x9F\x8C\x8D", 13);
    EXPECT_EQ(world.text(world.string(text)), text);
    EXPECT_EQ(world.text(0), "");
    wb_string token = 0;
    EXPECT_OK(wb_string_assign(world, &token, "hello", WB_TERMINATED));
    EXPECT_STREQ(wb_string_text(world, token, nullptr), "hello");
    EXPECT_OK(wb_string_assign(world, &token, nullptr, 0));
    EXPECT_EQ(token, 0U);
}

TEST(String, RefusesInvalidUtf8AndKeepsTheOldText) {
    const World world;
    wb_string token = world.string("old");
    for (const char *bad : {"\xFF", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\x80"}) {
        EXPECT_FAILS(wb_string_assign(world, &token, bad, WB_TERMINATED), WB_ERROR_ARGUMENT, "UTF-8");
    }
    EXPECT_FAILS(wb_string_assign(world, &token, nullptr, 3), WB_ERROR_ARGUMENT, "text");
    EXPECT_EQ(world.text(token), "old");
}

TEST(String, CanBeAssignedAPartOfItself) {
    const World world;
    wb_string token = world.string("hello world");
    EXPECT_OK(wb_string_assign(world, &token, wb_string_text(world, token, nullptr) + 6, 5));
    EXPECT_EQ(world.text(token), "world");
}

TEST(String, AComponentHoldsItsOwnReferenceUntilItGoes) {
    const std::function<void(const World &, wb_entity)> routes[] = {
        [](const World &world, wb_entity entity) { world.destroy(entity); },
        [](const World &world, wb_entity entity) { world.remove(entity, NAME); },
        [](const World &world, wb_entity entity) { world.set(entity, NAME); },
        [](const World &world, wb_entity entity) { EXPECT_OK(wb_unload(world, entity)); },
        [](const World &world, wb_entity) { EXPECT_OK(wb_query_remove(query(world, {}), NAME)); },
        [](const World &world, wb_entity) { EXPECT_OK(wb_query_set(query(world, {}), NAME, nullptr)); },
        [](const World &world, wb_entity) { EXPECT_OK(wb_chunk_free(world, 0)); }};
    for (const auto &route : routes) {
        const World world;
        Name name{world.string("Ada")};
        const wb_string token = name.text;
        const wb_entity entity = world.spawn({name});
        EXPECT_OK(wb_value_release(world, NAME, &name));
        EXPECT_EQ(name.text, 0U);
        EXPECT_EQ(world.text(token), "Ada");
        route(world, entity);
        EXPECT_TRUE(is_stale(world, token)) << "route " << &route - routes;
    }
}

TEST(String, SettingAComponentToItselfKeepsIt) {
    const World world;
    const wb_entity entity = world.spawn({NAME});
    EXPECT_OK(wb_string_assign(world, &world.mut<Name>(entity)->text, "Ada", 3));
    EXPECT_OK(wb_set(world, entity, NAME, wb_get(world, entity, NAME)));
    EXPECT_EQ(world.text(world.get<Name>(entity).text), "Ada");
}

TEST(String, TwoEntitiesCanSwapBorrowedValuesInOneBulkSet) {
    const World world;
    const Ids pair = world.spawn_many(2, {NAME});
    EXPECT_OK(wb_string_assign(world, &world.mut<Name>(pair[0])->text, "left", 4));
    EXPECT_OK(wb_string_assign(world, &world.mut<Name>(pair[1])->text, "right", 5));
    const Name swapped[] = {world.get<Name>(pair[1]), world.get<Name>(pair[0])};
    EXPECT_OK(wb_set_many(world, pair.data(), 2, NAME, swapped, sizeof(Name)));
    EXPECT_EQ(world.text(world.get<Name>(pair[0]).text), "right");
    EXPECT_EQ(world.text(world.get<Name>(pair[1]).text), "left");
}

TEST(Token, AStaleOneIsAnErrorToReadAndEmptyElsewhere) {
    const World world;
    wb_string token = world.string("gone");
    Name stale{token};
    EXPECT_OK(wb_string_assign(world, &token, nullptr, 0));
    const wb_string successor = world.string("successor");
    EXPECT_TRUE(is_stale(world, stale.text));
    world.destroy(world.spawn({stale}));
    EXPECT_OK(wb_value_release(world, NAME, &stale));
    EXPECT_EQ(world.text(successor), "successor");
}

TEST(Token, OfAnotherSortOrWorldIsRefused) {
    const World world;
    const World other;
    other.string("theirs");
    const wb_string text = world.string("ours");
    const wb_list list = world.list({1});
    uint32_t count = 0;
    EXPECT_TRUE(is_stale(other, text));
    EXPECT_TRUE(is_stale(world, list));
    EXPECT_GETTER_FAILS(wb_list_items(world, text, WB_I32, &count), WB_ERROR_HANDLE, "list");
    EXPECT_GETTER_FAILS(wb_list_items(world, list, WB_F64, &count), WB_ERROR_TYPE, "");
}

TEST(Token, RawCopiesAndGarbageInAColumnCannotCorruptTheHeap) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const Ids entities = world.spawn_many(4, {BAG});
    EXPECT_OK(wb_list_assign(world, &world.mut<Bag>(entities[0])->items, ITEM, nullptr, 3));
    *world.mut<Bag>(entities[1]) = world.get<Bag>(entities[0]);
    std::memset(world.mut<Bag>(entities[2]), 0xAB, sizeof(Bag));
    world.mut<Bag>(entities[3])->items = world.list({1, 2, 3});
    for (const wb_entity entity : entities) {
        EXPECT_OK(wb_clone(world, entity, nullptr, nullptr));
        world.destroy(entity);
    }
    EXPECT_OK(wb_world_clear(world));
    EXPECT_EQ(world.text(world.get<Bag>(world.spawn({BAG})).best.label), "stick");
    EXPECT_OK(wb_world_destroy(world));
    EXPECT_EQ(allocator.live_blocks(), 0);
}

TEST(List, InsertsRemovesAndSwapRemoves) {
    const World world;
    wb_list list = world.list({1, 2, 3});
    const int32_t more[] = {8, 9};
    EXPECT_OK(wb_list_insert(world, &list, WB_I32, 1, more, 2));
    EXPECT_OK(wb_list_insert(world, &list, WB_I32, WB_LIST_END, nullptr, 1));
    EXPECT_EQ(world.items(list), (Ints{1, 8, 9, 2, 3, 0}));
    EXPECT_OK(wb_list_remove(world, &list, 2, 2));
    EXPECT_OK(wb_list_swap_remove(world, &list, 0));
    EXPECT_EQ(world.items(list), (Ints{0, 8, 3}));
    EXPECT_OK(wb_list_remove(world, &list, 0, 3));
    uint32_t count = 9;
    EXPECT_EQ(wb_list_items(world, list, WB_I32, &count), nullptr);
    EXPECT_EQ(wb_last_status(), WB_OK);
    EXPECT_EQ(count, 0U);
}

TEST(List, RefusesBadIndexesAndSizesAndChangesNothing) {
    const World world;
    wb_list list = world.list({1, 2});
    EXPECT_FAILS(wb_list_insert(world, &list, WB_I32, 3, nullptr, 1), WB_ERROR_RANGE, "3");
    EXPECT_FAILS(wb_list_remove(world, &list, 1, 2), WB_ERROR_RANGE, "");
    EXPECT_FAILS(wb_list_remove(world, &list, 1, UINT32_MAX), WB_ERROR_RANGE, "");
    EXPECT_FAILS(wb_list_swap_remove(world, &list, 2), WB_ERROR_RANGE, "2");
    EXPECT_FAILS(wb_list_insert(world, &list, WB_F64, 0, nullptr, 1), WB_ERROR_TYPE, "");
    EXPECT_FAILS(wb_list_assign(world, &list, ENEMY, nullptr, 1), WB_ERROR_TYPE, "Enemy");
    EXPECT_FAILS(wb_list_insert(world, &list, WB_I32, 0, nullptr, UINT32_MAX), WB_ERROR_FULL, "WB_MAX_VALUE_BYTES");
    EXPECT_EQ(world.items(list), (Ints{1, 2}));
}

TEST(List, CanTakeItemsFromItself) {
    const World world;
    wb_list list = world.list({1, 2});
    uint32_t count = 0;
    for (int round = 0; round < 2; round++) {
        const void *own = wb_list_items(world, list, WB_I32, &count);
        EXPECT_OK(wb_list_insert(world, &list, WB_I32, 1, own, count));
    }
    EXPECT_EQ(world.items(list), (Ints{1, 1, 1, 2, 2, 1, 2, 2}));
    const auto *own = static_cast<const int32_t *>(wb_list_items(world, list, WB_I32, &count));
    EXPECT_OK(wb_list_insert(world, &list, WB_I32, 0, own + 3, 1));
    own = static_cast<const int32_t *>(wb_list_items(world, list, WB_I32, &count));
    EXPECT_OK(wb_list_insert(world, &list, WB_I32, 0, own + 4, 1));
    own = static_cast<const int32_t *>(wb_list_items(world, list, WB_I32, &count));
    EXPECT_OK(wb_list_assign(world, &list, WB_I32, own, 3));
    EXPECT_EQ(world.items(list), (Ints{2, 2, 1}));
}

TEST(List, GrowsWithoutAllocatingForEveryItem) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    wb_list list = 0;
    const int64_t before = allocator.requests();
    for (int32_t i = 0; i < 40000; i++) ASSERT_OK(wb_list_insert(world, &list, WB_I32, WB_LIST_END, &i, 1));
    EXPECT_LT(allocator.requests() - before, 100);
    EXPECT_EQ(world.items(list).back(), 39999);
}

TEST(List, EditingOneHolderNeverAffectsAnother) {
    const World world;
    const Ids entities = world.spawn_many(5, {Numbers{world.list({1, 2, 3})}});
    uint32_t count = 0;
    static_cast<int32_t *>(wb_list_mut(world, &world.mut<Numbers>(entities[0])->items, WB_I32, &count))[0] = 7;
    EXPECT_OK(wb_list_remove(world, &world.mut<Numbers>(entities[1])->items, 0, 1));
    EXPECT_OK(wb_list_swap_remove(world, &world.mut<Numbers>(entities[2])->items, 0));
    EXPECT_OK(wb_list_insert(world, &world.mut<Numbers>(entities[3])->items, WB_I32, 0, nullptr, 1));
    const Ints expected[] = {{7, 2, 3}, {2, 3}, {3, 2}, {0, 1, 2, 3}, {1, 2, 3}};
    for (size_t i = 0; i < 5; i++) EXPECT_EQ(world.items(world.get<Numbers>(entities[i]).items), expected[i]);
}

TEST(Value, ADefaultHasItsNestedDefaults) {
    const World world;
    Bag bag;
    std::memset(&bag, 0xFF, sizeof bag);
    ASSERT_OK(wb_value_copy(world, BAG, &bag, nullptr));
    EXPECT_EQ(world.text(bag.best.label), "stick");
    EXPECT_EQ(bag.best.count, 1);
    EXPECT_EQ(bag.items, 0U);
    EXPECT_OK(wb_list_assign(world, &bag.items, ITEM, nullptr, 2));
    EXPECT_EQ(world.text(world.items<Item>(bag.items, ITEM).at(1).label), "stick");
    EXPECT_OK(wb_value_release(world, BAG, &bag));
}

TEST(Value, ACopyOutlivesItsEntityAndFreesItsNestedStringsWhenReleased) {
    const World world;
    const wb_entity entity = world.spawn({BAG});
    Item gem{world.string("gem"), 3};
    const wb_string label = gem.label;
    EXPECT_OK(wb_list_assign(world, &world.mut<Bag>(entity)->items, ITEM, &gem, 1));
    EXPECT_OK(wb_value_release(world, ITEM, &gem));

    Bag kept{};
    EXPECT_OK(wb_value_copy(world, BAG, &kept, wb_get(world, entity, BAG)));
    world.destroy(entity);
    EXPECT_EQ(world.text(world.items<Item>(kept.items, ITEM).at(0).label), "gem");
    EXPECT_OK(wb_value_release(world, BAG, &kept));
    EXPECT_TRUE(is_stale(world, label));
}
