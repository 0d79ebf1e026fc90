// The plugin Prefabs, and wb_clone_group beneath it.
#include "folder.hpp"
#include "game.hpp"

namespace prefabs_test {
using namespace apptest;

struct Slot {
    int32_t count;
    wb_entity item;
};

struct Bag {
    wb_string label;
    Slot best;
    wb_list slots;
};

using Overrides = std::vector<wb_override>;

wb_argument given(const Overrides &overrides) {
    return argument(WB_OPAQUE, overrides.data(), overrides.size());
}

wb_override with(wb_type type, const void *value, const char *field = nullptr, wb_entity member = 0) {
    return {sizeof(wb_override), type, value, 0, 0, field, member};
}

// A knight, with a sword and a shield of another kind as children, and references among all three and to an outsider.
struct Armory : Game {
    Methods prefabs{*this, "wb.Prefabs"};
    wb_type slot = 0, bag = 0, likes = 0, gear = 0;
    wb_entity king = 0, knight = 0, sword = 0, shield = 0;

    Armory() {
        const wb_field_desc slot_fields[] = {field("count", 0, WB_I32), field("item", 8, WB_ENTITY)};
        const wb_field_desc bag_fields[] = {field("label", 0, WB_STRING), wbtest::nested_field("best", 8, "Slot", 0, 0),
                                            wbtest::nested_field("slots", 24, "Slot", 0, WB_FIELD_LIST)};
        wb_type_desc types[] = {data_type("Slot", WB_CATEGORY_STRUCT, sizeof(Slot), slot_fields),
                                data_type("Bag", WB_CATEGORY_COMPONENT, sizeof(Bag), bag_fields),
                                wbtest::named_type("Likes", WB_CATEGORY_RELATION),
                                wbtest::named_type("Gear", WB_CATEGORY_KIND)};
        types[2].flags = WB_TYPE_MANY_TARGETS;
        EXPECT_OK(wb_register_all(world(), types, 4, nullptr));
        slot = type("Slot"), bag = type("Bag"), likes = type("Likes"), gear = type("Gear");
        king = spawn(world());
        knight = spawn(world(), {1, 2});
        const wb_place as_gear{sizeof as_gear, gear};
        EXPECT_OK(wb_spawn(world(), &as_gear, nullptr, nullptr, 0, &shield));
        sword = spawn(world(), {3, 4});
        for (wb_entity child : {sword, shield}) EXPECT_OK(wb_link(world(), child, WB_CHILD_OF, knight));
        for (wb_entity liked : {king, sword}) EXPECT_OK(wb_link(world(), knight, likes, liked));
        EXPECT_OK(wb_set(world(), sword, FRIEND, &knight));
        EXPECT_OK(wb_set(world(), shield, FRIEND, &king));
        EXPECT_OK(wb_set_enabled(world(), sword, VELOCITY, 0));
        Bag full{0, {1, sword}, 0};
        const Slot slots[] = {{2, shield}, {3, king}};
        EXPECT_OK(wb_string_assign(world(), &full.label, "kit", WB_TERMINATED));
        EXPECT_OK(wb_list_assign(world(), &full.slots, slot, slots, 2));
        EXPECT_OK(wb_set(world(), knight, bag, &full));
        EXPECT_OK(wb_value_release(world(), bag, &full));
    }

    template <class T> T get(wb_entity entity, wb_type of) const {
        const void *value = wb_get(world(), entity, of);
        EXPECT_OK(wbtest::status_of(value));
        return value ? *static_cast<const T *>(value) : T{};
    }
    Ids copies(wb_entity member) const {
        return items_of<wb_entity>(prefabs.ask<wb_argument>("copies_of", member));
    }
    std::string snapshot(const Ids &roots) const {
        const wb_save_desc desc{sizeof desc, WB_SNAPSHOT_ENTITIES,   WB_SAVE_CHILDREN, 0,
                                0,           uint32_t(roots.size()), roots.data()};
        return saved(world(), &desc);
    }
    wb_status add_snapshot(const char *name, const std::string &bytes) const {
        return prefabs("add_snapshot", name, argument(WB_U8, bytes.data(), bytes.size()));
    }

    // `outsider` is what references to the king have become.
    void expect_whole(wb_entity root, wb_entity its_sword, wb_entity its_shield, wb_entity outsider) const {
        for (wb_entity child : {its_sword, its_shield}) EXPECT_EQ(wb_target(world(), child, WB_CHILD_OF), root);
        for (wb_entity one : {root, its_sword, its_shield}) EXPECT_FALSE(wb_has(world(), one, WB_ABSTRACT));
        EXPECT_FALSE(wb_has(world(), root, type("wb.Prefab")));
        EXPECT_EQ(get<wb_entity>(its_sword, FRIEND), root);
        EXPECT_EQ(get<wb_entity>(its_shield, FRIEND), outsider);
        EXPECT_FALSE(wb_is_enabled(world(), its_sword, VELOCITY));
        EXPECT_EQ(listed<wb_entity>(wb_targets, world(), root, likes),
                  (outsider ? Ids{outsider, its_sword} : Ids{its_sword}));
        auto info = sized<wb_entity_info>();
        EXPECT_OK(wb_entity_describe(world(), its_shield, &info));
        EXPECT_EQ(info.kind, gear);
        const Bag its = get<Bag>(root, bag);
        uint32_t count = 0;
        const auto *slots = static_cast<const Slot *>(wb_list_items(world(), its.slots, slot, &count));
        ASSERT_EQ(count, 2U);
        EXPECT_EQ((Ids{its.best.item, slots[0].item, slots[1].item}), (Ids{its_sword, its_shield, outsider}));
        EXPECT_STREQ(wb_string_text(world(), its.label, nullptr), "kit");
    }
    void expect_last_whole(wb_entity outsider) const {
        const Ids roots = copies(knight), swords = copies(sword), shields = copies(shield);
        ASSERT_FALSE(roots.empty());
        for (size_t i = 0; i < roots.size(); i++) expect_whole(roots[i], swords[i], shields[i], outsider);
    }

    using Listener = std::function<void(const wb_notice &)>;
    void observe(uint32_t on, wb_type of, Listener listener) const {
        wb_observer_desc desc{sizeof desc, on, of};
        desc.callback = [](void *user, const wb_notice *notice) -> wb_status {
            (*static_cast<Listener *>(user))(*notice);
            return WB_OK;
        };
        wb_observer observer = 0;
        EXPECT_OK(hand_over(std::move(listener), desc, [&] { return wb_app_observe(*this, &desc, &observer); }));
    }
};

TEST(Prefabs, InnerReferencesFollowAndOuterOnesStay) {
    Armory app;
    EXPECT_OK(app.prefabs("define", app.knight, "knight"));
    EXPECT_EQ(app.prefabs.ask<wb_entity>("find", "knight"), app.knight);
    const auto one = app.prefabs.ask<wb_entity>("spawn", "knight");
    EXPECT_EQ(app.copies(app.knight), Ids{one});
    app.expect_last_whole(app.king);
    EXPECT_EQ(app.prefabs.ask<wb_argument>("instantiate_many", app.knight, 70).count, 70U);
    app.expect_last_whole(app.king);
    EXPECT_EQ(population(app.world()), 4U + 3 * 71);
    EXPECT_EQ(app.get<Bag>(app.knight, app.bag).best.item, app.sword);
}

TEST(Prefabs, ALargeTreeIsRemappedToo) {
    Armory app;
    wb_entity last = app.sword;
    for (int i = 0; i < 100; i++) {
        const wb_entity next = spawn(app.world());
        EXPECT_OK(wb_link(app.world(), next, WB_CHILD_OF, last));
        last = next;
    }
    EXPECT_OK(wb_set(app.world(), last, FRIEND, &app.shield));
    EXPECT_OK(app.prefabs("instantiate_many", app.knight, 2));
    EXPECT_EQ(app.get<wb_entity>(app.copies(last)[1], FRIEND), app.copies(app.shield)[1]);
}

TEST(Prefabs, WhateverIsUnderATemplateIsAbstract) {
    Armory app;
    const wb_world world = app.world();
    EXPECT_OK(wb_add(world, app.knight, WB_ABSTRACT, nullptr));
    const wb_entity late = spawn(world), gem = spawn(world), twin = spawn(world);
    EXPECT_OK(wb_link(world, gem, WB_CHILD_OF, late));
    EXPECT_OK(wb_link(world, late, WB_CHILD_OF, app.sword));
    const auto nested = app.prefabs.ask<wb_entity>("instantiate", twin, Omitted{}, gem);
    for (wb_entity one : {app.sword, app.shield, late, gem, nested}) EXPECT_TRUE(wb_has(world, one, WB_ABSTRACT));
    EXPECT_FALSE(wb_has(world, twin, WB_ABSTRACT));
}

TEST(Prefabs, OverridesGoInOrderOnTheRootOrAMember) {
    Armory app;
    const Vector each[] = {{10, 11}, {20, 21}}, fast{7, 8};
    Bag other{0, {9, app.king}, 0};
    const Overrides overrides = {{sizeof(wb_override), POSITION, each, sizeof(Vector), 2},
                                 with(POSITION, &fast, "y"),
                                 {sizeof(wb_override), POSITION, each, sizeof(Vector), 2, "x", app.sword},
                                 with(app.bag, &other, "best.count"),
                                 with(VELOCITY, &fast, nullptr, app.shield),
                                 with(WB_DISABLED, nullptr)};
    EXPECT_OK(app.prefabs("instantiate_many", app.knight, 2, given(overrides)));
    app.expect_last_whole(app.king);
    for (size_t i = 0; i < 2; i++) {
        const wb_entity root = app.copies(app.knight)[i];
        const auto at = app.get<Vector>(root, POSITION), held = app.get<Vector>(app.copies(app.sword)[i], POSITION);
        EXPECT_EQ((std::vector{at.x, at.y, held.x, held.y}), (std::vector<float>{each[i].x, 8, each[i].x, 4}));
        EXPECT_EQ(app.get<Bag>(root, app.bag).best.count, 9);
        EXPECT_EQ(app.get<Vector>(app.copies(app.shield)[i], VELOCITY).x, 7);
        EXPECT_TRUE(wb_has(app.world(), root, WB_DISABLED));
    }
}

TEST(Prefabs, AnInstanceGoesUnderItsParentAndIntoItsCluster) {
    Armory app;
    const auto place_of = [&](wb_entity entity) {
        auto info = sized<wb_entity_info>();
        EXPECT_OK(wb_entity_describe(app.world(), entity, &info));
        return std::pair(info.cluster, wb_target(app.world(), entity, WB_CHILD_OF));
    };
    EXPECT_OK(wb_cluster_register(app.world(), 3));
    const auto loose = app.prefabs.ask<wb_entity>("instantiate", app.sword, Omitted{}, 0ULL, 3);
    EXPECT_EQ(place_of(loose), std::pair(3U, wb_entity{0}));
    EXPECT_EQ(place_of(app.prefabs.ask<wb_entity>("instantiate", app.knight, Omitted{}, loose)), std::pair(3U, loose));
    EXPECT_EQ(place_of(app.copies(app.shield)[0]).first, 3U);
    EXPECT_EQ(place_of(app.prefabs.ask<wb_entity>("instantiate", app.knight, Omitted{}, loose, 0)),
              std::pair(0U, loose));
}

TEST(Prefabs, ObserversSeeWholeInstancesAndMayMakeMore) {
    Armory app;
    EXPECT_OK(app.prefabs("define", app.knight));
    Ids heard, inner;
    int links = 0;
    app.observe(WB_ON_RELATION_SET, WB_CHILD_OF, [&](const wb_notice &) { links++; });
    app.observe(WB_ON_ADD, app.bag, [&](const wb_notice &notice) {
        heard.push_back(notice.entity);
        if (heard.size() > 1) return;
        EXPECT_EQ(app.get<wb_entity>(static_cast<const Bag *>(notice.value)->best.item, FRIEND), notice.entity);
        inner = {app.prefabs.ask<wb_entity>("instantiate", app.knight), app.copies(app.sword)[0],
                 app.copies(app.shield)[0]};
    });
    const auto outer = app.prefabs.ask<wb_entity>("instantiate", app.knight);
    ASSERT_EQ(inner.size(), 3U);
    EXPECT_EQ(heard, (Ids{outer, inner[0]}));
    EXPECT_EQ(links, 4);
    app.expect_last_whole(app.king);
    app.expect_whole(inner[0], inner[1], inner[2], app.king);
}

TEST(Prefabs, BadArgumentsAreNamedAndChangeNothing) {
    Armory app;
    const wb_entity dead = spawn(app.world());
    EXPECT_OK(wb_destroy(app.world(), dead));
    const uint64_t before = hash_of(app.world());
    const Vector at{};
    const auto make = [&](const wb_override &one) { return app.prefabs("instantiate", app.knight, given({one})); };
    EXPECT_FAILS(app.prefabs("instantiate", dead), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(app.prefabs("define", dead, "ghost"), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(app.prefabs("instantiate", app.knight, Omitted{}, dead), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(app.prefabs("instantiate", app.knight, Omitted{}, 0ULL, 9), WB_ERROR_MISSING, "cluster 9");
    EXPECT_FAILS(app.prefabs("spawn", "dragon"), WB_ERROR_MISSING, "'dragon'");
    EXPECT_FAILS(app.prefabs("copies_of", app.knight), WB_ERROR_MISSING, "no member");
    EXPECT_FAILS(make(with(POSITION, &at, "z")), WB_ERROR_MISSING, "'z'");
    EXPECT_FAILS(make(with(POSITION, &at, "x", app.shield)), WB_ERROR_MISSING, "has no Position");
    EXPECT_FAILS(make(with(POSITION, &at, nullptr, app.king)), WB_ERROR_MISSING, "no member");
    EXPECT_FAILS(make(with(app.likes, nullptr)), WB_ERROR_TYPE, "Likes");
    EXPECT_FAILS(make({sizeof(wb_override), POSITION, &at, 8, 2}), WB_ERROR_ARGUMENT, "2 values for 1");
    EXPECT_FAILS(app.prefabs("instantiate", app.knight, argument(POSITION, &at)), WB_ERROR_TYPE, "WB_OPAQUE");
    EXPECT_FAILS(app.add_snapshot("junk", "no snapshot"), WB_ERROR_CORRUPT, "'junk'");
    EXPECT_FAILS(app.add_snapshot("void", app.snapshot({})), WB_ERROR_ARGUMENT, "no entity");
    EXPECT_FAILS(app.prefabs("add_file", "lost", "lost.wb"), WB_ERROR_MISSING, "lost.wb");
    EXPECT_FALSE(app.prefabs.ask<bool>("has", "junk"));
    const wb_entity twice[] = {app.sword, app.sword};
    wb_entity copies[2];
    const wb_group_desc group{sizeof group, twice, 2};
    EXPECT_FAILS(wb_clone_group(app.world(), &group, copies, 1), WB_ERROR_ARGUMENT, "twice");
    EXPECT_EQ(hash_of(app.world()), before);
}

TEST(Prefabs, NamesAreSavedAndRolledBack) {
    Armory app;
    EXPECT_OK(app.prefabs("define", app.knight, "hero"));
    const std::string save = saved(app.world());
    wb_checkpoint mark = 0;
    EXPECT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    EXPECT_OK(app.prefabs("spawn_many", "hero", 3));
    const uint64_t first_run = hash_of(app.world());
    EXPECT_OK(app.prefabs("define", app.king, "hero"));
    EXPECT_EQ(app.prefabs.ask<wb_entity>("find", "hero"), app.king);
    EXPECT_OK(app.prefabs("remove", "hero"));
    EXPECT_FALSE(app.prefabs.ask<bool>("has", "hero"));
    EXPECT_OK(wb_restore(app.world(), mark, WB_RESTORE_REPORT));
    EXPECT_OK(app.prefabs("spawn_many", "hero", 3));
    EXPECT_EQ(hash_of(app.world()), first_run);
    Armory other;
    EXPECT_OK(wb_load(other.world(), save.data(), save.size(), nullptr, nullptr));
    EXPECT_OK(other.prefabs("spawn_many", "hero", 3));
    EXPECT_EQ(hash_of(other.world()), first_run);
}

TEST(Prefabs, ASnapshotStaysOutOfTheWorldAndOutlivesTravel) {
    Armory app;
    const uint64_t before = hash_of(app.world());
    EXPECT_OK(app.add_snapshot("knight", app.snapshot({app.knight})));
    EXPECT_OK(app.add_snapshot("pair", app.snapshot({app.king, app.sword})));
    EXPECT_EQ(hash_of(app.world()), before);
    EXPECT_OK(app.prefabs("define", app.king, "king"));
    EXPECT_OK(add_level(app, "next"));
    app.go("next");
    EXPECT_FALSE(app.prefabs.ask<bool>("has", "king"));
    const Vector at{5, 6};
    EXPECT_OK(app.prefabs("spawn_many", "knight", 2, given({with(POSITION, &at, "x", app.sword)})));
    app.expect_last_whole(0);
    EXPECT_EQ(app.get<Vector>(app.copies(app.sword)[1], POSITION).x, 5);
    EXPECT_FAILS(app.prefabs("spawn", "knight", given({with(POSITION, &at, "x", app.king)})), WB_ERROR_MISSING,
                 "no member");
    const auto both = app.prefabs.ask<wb_entity>("spawn", "pair");
    EXPECT_EQ(listed<wb_entity>(wb_sources, app.world(), WB_CHILD_OF, both).size(), 2U);
    EXPECT_EQ(items_of<wb_entity>(app.prefabs.ask<wb_argument>("members", "pair")), (Ids{0, app.king, app.sword}));
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(app, &play));
    EXPECT_OK(Methods(play, "wb.Prefabs")("spawn", "knight"));
    EXPECT_OK(wb_app_destroy(play));
}

TEST(Prefabs, ASnapshotFollowsARedefinitionAndAFileItsReloads) {
    Armory app;
    const Folder folder;
    const Methods assets(app, "wb.Assets");
    folder.write("thing.wb", app.snapshot({app.sword}));
    EXPECT_OK(assets("add_root", folder.text()));
    EXPECT_OK(app.prefabs("add_file", "thing", "thing.wb"));
    const std::string knight = app.snapshot({app.knight});
    const wb_field_desc swapped[] = {field("y", 0, WB_F64), field("x", 8, WB_F64)};
    const wb_type_desc wide = data_type("Position", WB_CATEGORY_COMPONENT, 16, swapped);
    EXPECT_OK(wb_redefine(app.world(), &wide, 1, nullptr, 0, nullptr));
    EXPECT_EQ(app.get<double>(app.prefabs.ask<wb_entity>("spawn", "thing"), POSITION), 4);
    folder.write("thing.wb", knight);
    const auto asset = assets.ask<uint64_t>("find", "thing.wb");
    EXPECT_OK(assets("reload", asset));
    EXPECT_EQ(app.get<double>(app.prefabs.ask<wb_entity>("spawn", "thing"), POSITION), 2);
    EXPECT_OK(wb_plugin_remove(app, "Prefabs"));
    EXPECT_EQ(assets.ask<uint64_t>("find", "thing.wb"), 0U);
}

TEST(Prefabs, WithoutMemoryNothingChanges) {
    Armory app;
    const std::string bytes = app.snapshot({app.knight});
    const Vector each[70] = {};
    const Overrides overrides = {{sizeof(wb_override), POSITION, each, 8, 70, "x"}};
    const auto starve = [&](const auto &attempt) {
        const uint64_t before = hash_of(app.world());
        for (int64_t allowed = 0;; allowed++) {
            app.memory.fail_after(allowed, true);
            const wb_status status = attempt();
            app.memory.stop_failing();
            ASSERT_OK(wb_world_validate(app.world()));
            if (status == WB_OK) return;
            ASSERT_EQ(status, WB_ERROR_MEMORY) << wb_last_error();
            ASSERT_EQ(hash_of(app.world()), before);
        }
    };
    starve([&] { return app.prefabs("instantiate_many", app.knight, 70, given(overrides), app.king); });
    app.expect_last_whole(app.king);
    starve([&] { return app.add_snapshot("knight", bytes); });
    starve([&] { return app.prefabs("spawn_many", "knight", 3); });
    app.expect_last_whole(0);
}

TEST(Prefabs, AChildThatLeavesATemplateIsATemplateItself) {
    const Game app;
    const wb_entity root = spawn(app.world()), child = spawn(app.world());
    ASSERT_OK(wb_link(app.world(), child, WB_CHILD_OF, root));
    ASSERT_OK(Methods(app, "Prefabs")("define", root));
    ASSERT_OK(wb_unlink(app.world(), child, WB_CHILD_OF, root));
    EXPECT_TRUE(wb_has(app.world(), child, WB_ABSTRACT));
}

} // namespace prefabs_test
