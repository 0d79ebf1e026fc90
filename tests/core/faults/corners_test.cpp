// Behaviour that only an unusual type, size or order of events reaches.
#include "observer.hpp"
#include "trial.hpp"

namespace faults {

using wbtest::data_type;
using wbtest::field;
using wbtest::Ids;
using wbtest::sized;
using wbtest::World;

static wb_type registered(wb_world world, const wb_type_desc &desc) {
    wb_type type = 0;
    must(wb_register_all(world, &desc, 1, &type));
    return type;
}

static std::string difference_between(wb_world world, wb_world other) {
    auto difference = sized<wb_difference>();
    must(wb_world_compare(world, other, nullptr, &difference));
    return difference.text;
}

static void add_empty_level(const Scene &scene, const char *name, wb_status outcome) {
    auto level = sized<wb_level_desc>();
    level.name = name;
    level.user = as<void *>(word(outcome));
    level.build = [](void *user, wb_app, wb_world, const wb_url *) { return as<wb_status>(word(user)); };
    must(wb_level_add(scene.app, &level));
}

TEST(Corners, AMemberThatOnlyANewerLibraryKnowsMustBeZero) {
    struct {
        wb_world_config known = sized<wb_world_config>();
        uint64_t added = 0;
    } newer;
    newer.known.struct_size = sizeof newer;
    wb_world world = 0;
    ASSERT_OK(wb_world_create(&newer.known, &world));
    EXPECT_OK(wb_world_destroy(world));
    newer.added = 1;
    EXPECT_FAILS(wb_world_create(&newer.known, &world), WB_ERROR_VERSION, "newer");
}

TEST(Corners, PackedBatchesGatherAndWriteBackValuesOfEverySize) {
    for (uint32_t floats = 1; floats <= 6; floats++) {
        const World world(wbtest::config(WB_WORLD_OPEN_TYPES));
        const wb_field_desc fields[] = {field("parts", 0, WB_F32, floats)};
        const wb_type type = registered(world, data_type("Wide", WB_CATEGORY_COMPONENT, 4 * floats, fields));
        const Ids all = world.spawn_many(9);
        for (size_t i = 0; i < all.size(); i += 2) {
            const std::vector<float> value(floats, static_cast<float>(i));
            ASSERT_OK(wb_add(world, all[i], type, value.data()));
        }
        wbtest::Loop loop(wbtest::query(world, {WB_WRITE(type)}), WB_LOOP_WHOLE);
        const wb_batch *batch = loop.next();
        ASSERT_TRUE(batch && batch->copied && batch->count == 5);
        for (size_t i = 0; i < size_t{5} * floats; i++) static_cast<float *>(batch->columns[0])[i] += 100;
        ASSERT_OK(loop.close());
        for (size_t i = 0; i < all.size(); i += 2) {
            const auto *value = static_cast<const float *>(wb_get(world, all[i], type));
            EXPECT_EQ(std::vector<float>(value, value + floats), std::vector<float>(floats, 100.0F + i));
        }
    }
}

TEST(Corners, AShortListingOfSourcesHasTheLowestSlots) {
    const World world;
    const wb_entity idol = world.spawn();
    const Ids fans = world.spawn_many(300);
    for (size_t i = fans.size(); i-- > 0;) world.link(fans[i], wbtest::LIKES, idol);
    Ids first(5);
    uint32_t count = 0;
    ASSERT_OK(wb_sources(world, wbtest::LIKES, idol, first.data(), first.size(), &count));
    EXPECT_EQ(count, 300U);
    EXPECT_EQ(first, Ids(fans.begin(), fans.begin() + 5));
}

TEST(Corners, AComparisonNamesListLengthsResourcesAndStreams) {
    const auto differ = [](void (*change)(const World &, wb_entity)) {
        const World world, other;
        world.spawn({wbtest::NUMBERS});
        change(other, other.spawn({wbtest::NUMBERS}));
        return difference_between(world, other);
    };
    const auto lengthen = [](const World &world, wb_entity entity) {
        world.set(entity, wbtest::Numbers{world.list({1, 2})});
    };
    const auto score = [](const World &world, wb_entity) { must(wb_resource_set(world, wbtest::SCORE, nullptr)); };
    const auto draw = [](const World &world, wb_entity) {
        uint64_t numbers[3];
        must(wb_random(world, 7, numbers, 3));
    };
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "2 items", differ(lengthen));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "untouched", differ(score));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "random stream 7", differ(draw));
}

TEST(Corners, ADeltaCarriesAStreamThatHasMovedOn) {
    const World server, client;
    uint64_t number = 0, size = 0;
    for (const wb_world world : {wb_world{server}, wb_world{client}}) must(wb_random(world, 7, &number, 1));
    wb_checkpoint base = 0;
    wb_bytes delta = 0;
    ASSERT_OK(wb_checkpoint_create(server, nullptr, &base));
    ASSERT_OK(wb_random(server, 7, &number, 1));
    ASSERT_OK(wb_delta_create(server, base, 0, &delta));
    const void *data = wb_bytes_data(delta, &size);
    EXPECT_NE(difference_between(server, client), "");
    EXPECT_OK(wb_delta_apply(client, data, size, 0));
    EXPECT_EQ(difference_between(server, client), "");
    EXPECT_OK(wb_bytes_destroy(delta));
}

TEST(Corners, ASnapshotKeepsFormerNames) {
    Scene scene;
    const char *const old_type[] = {"Mana"}, *const old_field[] = {"amount"};
    wb_field_desc fields[] = {field("points", 0, WB_F32)};
    fields[0].former_names = old_field;
    fields[0].former_name_count = 1;
    wb_type_desc desc = data_type("Magic", WB_CATEGORY_COMPONENT, 4, fields);
    desc.former_names = old_type;
    desc.former_name_count = 1;
    registered(scene.world(), desc);
    scene.add(scene.hero, {"Magic"});
    const std::string bytes = scene.saved();

    const World other(wbtest::config(WB_WORLD_OPEN_TYPES));
    const wb_load_desc adopt{sizeof adopt, WB_LOAD_ADOPT_UNKNOWN};
    ASSERT_OK(wb_load(other, bytes.data(), bytes.size(), &adopt, nullptr));
    EXPECT_OK(wb_register_all(other, &desc, 1, nullptr)) << "the adopted type is not identical";
    const wb_type_desc *adopted = wb_type_describe(other, wb_type_find(other, "Magic"));
    ASSERT_EQ(adopted->former_name_count + adopted->fields[0].former_name_count, 2U);
    EXPECT_STREQ(adopted->former_names[0], "Mana");
    EXPECT_STREQ(adopted->fields[0].former_names[0], "amount");
}

TEST(Corners, ALoadAsNewTellsStreamingObserversTheNewIds) {
    const Scene scene;
    const std::string bytes = scene.saved(WB_SNAPSHOT_ENTITIES);
    Ids seen;
    wbtest::observe(scene.world(), WB_ON_ADD, scene.type("Health"), wbtest::collect(seen), {}, WB_OBSERVE_STREAMING);
    const wb_load_desc as_new{sizeof as_new, WB_LOAD_AS_NEW};
    wb_report report = 0;
    ASSERT_OK(wb_load(scene.world(), bytes.data(), bytes.size(), &as_new, &report));
    EXPECT_EQ(seen, Ids{wb_report_new_id(report, scene.hero)});
    EXPECT_OK(wb_report_destroy(report));
}

TEST(Corners, AnOuterDefaultSurvivesTheRedefinitionOfWhatItNests) {
    const World world(wbtest::config(WB_WORLD_OPEN_TYPES));
    const wbtest::Item quiver{0, 20};
    const wb_field_desc outer[] = {wbtest::nested_field("arrows", 0, "Item")};
    const wb_type type =
        registered(world, data_type("Quiver", WB_CATEGORY_COMPONENT, sizeof quiver, outer, 0, &quiver));
    const wb_field_desc wider[] = {field("count", 0, WB_F64), field("label", 8, WB_STRING)};
    const wb_type_desc item = data_type("Item", WB_CATEGORY_STRUCT, 16, wider);
    ASSERT_OK(wb_redefine(world, &item, 1, nullptr, 0, nullptr));
    double count = 0;
    ASSERT_OK(wb_field_get(world, world.spawn({type}), type, "arrows.count", WB_F64, &count));
    EXPECT_EQ(count, 20);
}

TEST(Corners, UnreadEventsOutliveTheLossOfAllTheirFields) {
    const World world;
    wb_reader reader = 0;
    ASSERT_OK(wb_reader_create(world, wbtest::SAID, &reader));
    const wbtest::Said said[] = {{world.string("Hail")}, {world.string("Farewell")}};
    ASSERT_OK(wb_event_send(world, wbtest::SAID, said, 2));
    const wb_type_desc bare = wbtest::named_type("Said", WB_CATEGORY_EVENT);
    ASSERT_OK(wb_redefine(world, &bare, 1, nullptr, 0, nullptr));
    ASSERT_OK(wb_event_send(world, wbtest::SAID, nullptr, 1));
    EXPECT_EQ(wb_reader_pending(reader), 3U);
}

TEST(Corners, TransientLinksAmongTravellersGoAlong) {
    const Scene scene;
    const uint32_t flags = WB_TYPE_TRANSIENT | WB_TYPE_MANY_TARGETS;
    const wb_type sees = registered(scene.world(), wbtest::named_type("Sees", WB_CATEGORY_RELATION, flags));
    must(wb_link(scene.world(), scene.hero, sees, scene.child));
    must(wb_link(scene.world(), scene.hero, sees, scene.rival));
    must(wb_link(scene.world(), scene.rival, sees, scene.child));
    add_empty_level(scene, "cave", WB_OK);
    const wb_travel_desc travel{sizeof travel, "cave", WB_TRAVEL_ABSOLUTE, 0, nullptr, &scene.hero, 1};
    must(wb_travel(scene.app, &travel));
    ASSERT_OK(wb_app_update(scene.app, 0));
    const wb_entity hero = wb_travel_carried(scene.app, scene.hero), child = wb_travel_carried(scene.app, scene.child);
    EXPECT_EQ(wbtest::listed<wb_entity>(wb_targets, scene.world(), hero, sees), Ids{child});
    EXPECT_EQ(wbtest::listed<wb_entity>(wb_sources, scene.world(), sees, child), Ids{hero});
}

TEST(Corners, ATravelThatFailsBehindATransitionGivesNestedReferencesBack) {
    const Scene scene;
    const wb_field_desc inner[] = {field("who", 0, WB_ENTITY)}, outer[] = {wbtest::nested_field("seats", 0, "Seat", 2)};
    registered(scene.world(), data_type("Seat", WB_CATEGORY_STRUCT, 8, inner));
    const wb_type party = registered(scene.world(), data_type("Party", WB_CATEGORY_RESOURCE, 16, outer));
    const Ids seats = {scene.hero, scene.rival};
    must(wb_app_resource_set(scene.app, party, seats.data()));
    add_empty_level(scene, "tunnel", WB_OK);
    add_empty_level(scene, "cave", WB_ERROR_CALLBACK);
    const wb_world origin = scene.world();
    const wb_travel_desc travel{sizeof travel, "cave", 0, WB_TRAVEL_SEAMLESS, "tunnel", &scene.hero, 1};
    must(wb_travel(scene.app, &travel));
    ASSERT_OK(wb_app_update(scene.app, 0));
    ASSERT_NE(scene.world(), origin);
    must(wb_travel_wait(scene.app));
    EXPECT_EQ(wb_app_update(scene.app, 0), WB_PARTIAL_TRAVEL);
    EXPECT_EQ(scene.world(), origin);
    const auto *after = static_cast<const wb_entity *>(wb_app_resource_get(scene.app, party));
    EXPECT_EQ(Ids(after, after + 2), seats);
}

TEST(Corners, ABytesLoaderReplacesTheFilesBytes) {
    Scene scene;
    add_plugins(scene);
    use(scene, "Assets.add_root");
    const wb_method_fn last_word = [](void *, wb_app, void *, void *const *args) -> wb_status {
        const auto &file = *static_cast<const wb_argument *>(args[1]);
        *static_cast<wb_argument *>(args[2]) = WB_BUFFER(WB_U8, static_cast<char *>(file.data) + file.count - 3, 3);
        return WB_OK;
    };
    use(scene, "Assets.add_bytes_loader", {{"loader", word(last_word)}});
    uint64_t asset = use(scene, "Assets.load");
    wb_argument args[] = {WB_ARGUMENT(WB_U64, &asset), WB_ARGUMENT(WB_STRING, nullptr)};
    ASSERT_OK(wb_method_call(scene.app, scene.type("Assets"), "get_text", args, 2));
    EXPECT_STREQ(static_cast<const char *>(args[1].data), "dog");
}

TEST(Corners, RemovingAPrefabFromAFileLetsItsAssetGo) {
    Scene scene;
    add_plugins(scene);
    use(scene, "Assets.add_root");
    use(scene, "Prefabs.add_file");
    EXPECT_NE(use(scene, "Assets.find", {{"path", word(+"knight.wb")}}), 0U);
    use(scene, "Prefabs.remove");
    EXPECT_EQ(use(scene, "Prefabs.has"), 0U);
    EXPECT_EQ(use(scene, "Assets.find", {{"path", word(+"knight.wb")}}), 0U);
}

TEST(Corners, PositionsOfEveryIntegerTypeAreIndexed) {
    for (wb_type scalar = WB_I8; scalar <= WB_U64; scalar++) {
        Scene scene;
        add_plugins(scene);
        const wb_field_desc fields[] = {field("x", 0, scalar), field("y", 8, scalar)};
        const wb_type cell = registered(scene.world(), data_type("Cell", WB_CATEGORY_COMPONENT, 16, fields));
        const bool is_signed = (scalar - WB_I8) % 2 == 0;
        double place[] = {is_signed ? -100.0 : 200.0, 0}, radius = 0.5, found_x = 0;
        scene.add(scene.hero, {"Cell"});
        scene.add(scene.rival, {"Cell"});
        ASSERT_OK(wb_field_set(scene.world(), scene.rival, cell, "x", WB_F64, place));
        ASSERT_OK(wb_field_get(scene.world(), scene.rival, cell, "x", WB_F64, &found_x));
        EXPECT_EQ(found_x, place[0]);
        use(scene, "Spatial.add_index", {{"component", cell}});
        wb_argument args[] = {WB_ARGUMENT(WB_STRING, "sample"), WB_BUFFER(WB_F64, place, 2),
                              WB_ARGUMENT(WB_F64, &radius), WB_ARGUMENT(WB_ENTITY, nullptr)};
        ASSERT_OK(wb_method_call(scene.app, scene.type("Spatial"), "radius", args, 4));
        const auto *found = static_cast<const wb_entity *>(args[3].data);
        EXPECT_EQ(Ids(found, found + args[3].count), Ids{scene.rival}) << "type " << scalar;
    }
}

} // namespace faults
