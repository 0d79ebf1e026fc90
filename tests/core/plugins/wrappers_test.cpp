// What generated wrappers are made from, and the C wrappers of the standard plugins.
#include "plugins/game.hpp"

#include <worldbit/plugins/input.h>
#include <worldbit/plugins/timers.h>
#include <worldbit/plugins/transform.h>
#include <worldbit/plugins/tween.h>

namespace apptest::wrappers {

TEST(Wrappers, DocsAreKeptButNotCompared) {
    App app;
    std::string words = "How far.";
    wb_field_desc field = {sizeof field, "x", 0, WB_F32};
    const wb_enumerator_desc close = {sizeof close, "close", 0, words.c_str()};
    wb_type_desc types[] = {{sizeof(wb_type_desc), "Reach", WB_CATEGORY_STRUCT, 4, &field, 1},
                            {sizeof(wb_type_desc), "Range", WB_CATEGORY_ENUM}};
    types[0].doc = field.doc = words.c_str();
    types[1].enumerators = &close;
    types[1].enumerator_count = 1;
    wb_type ids[2];
    ASSERT_OK(wb_register_all(app.world(), types, 2, ids));
    words[0] = 'N';
    ASSERT_OK(wb_register_all(app.world(), types, 2, nullptr));
    const wb_type_desc *reach = wb_type_describe(app.world(), ids[0]);
    const wb_type_desc *range = wb_type_describe(app.world(), ids[1]);
    EXPECT_EQ((Log{reach->doc, reach->fields->doc, range->enumerators->doc}), Log(3, "How far."));
    EXPECT_EQ((Log{range->doc, wb_type_describe(app.world(), WB_F32)->doc}), Log(2));
}

TEST(Wrappers, APluginListsTheTypesThatItBrought) {
    const Game game;
    auto tag = [](const char *name) { return wb_type_desc{sizeof(wb_type_desc), name, WB_CATEGORY_TAG}; };
    const wb_type_desc tags[] = {tag("Early"), tag("Red"), tag("Blue"), tag("Late")};
    auto build = [&](wb_app) { EXPECT_OK(wb_register_all(game.world(), tags, 3, nullptr)); };
    ASSERT_OK(wb_register_all(game.world(), tags, 1, nullptr));
    ASSERT_OK(add_plugins(game, {{"paint", build}}));
    ASSERT_OK(wb_register_all(game.world(), tags, 4, nullptr));
    std::vector<wb_type> ids(3);
    uint32_t count = 0;
    ASSERT_OK(wb_plugin_types(game, "paint", ids.data(), 3, &count));
    ids.resize(count);
    EXPECT_EQ(ids, (std::vector{game.type("Red"), game.type("Blue")}));
    EXPECT_FAILS(wb_plugin_types(game, "Twin", nullptr, 0, &count), WB_ERROR_MISSING, "Twin");
    EXPECT_FAILS(wb_plugin_types(game, nullptr, nullptr, 0, &count), WB_ERROR_ARGUMENT, "name");
}

TEST(Wrappers, OnlyItsPluginCanExchangeASealedResource) {
    const Game game;
    const wb_type type = game.type("Transform");
    const wb_resource_desc bare = {sizeof bare, type};
    int other = 0;
    EXPECT_FAILS(wb_app_resource_insert(game, type, nullptr, &other, nullptr, 0), WB_ERROR_STATE, "plugin 'Transform'");
    EXPECT_FAILS(wb_app_resource_remove(game, type), WB_ERROR_STATE, "plugin 'Transform'");
    EXPECT_FAILS(wb_app_resource_define(game, &bare), WB_ERROR_STATE, "plugin 'Transform'");
    EXPECT_OK(wb_transform_update(game));
}

TEST(Wrappers, TheStandardPluginsAreCalledThroughTheirHeaders) {
    const Game game;
    const wb_type local = game.type("wb.LocalTransform");
    wb_entity coin = 0;
    ASSERT_OK(wb_spawn(game.world(), nullptr, &local, nullptr, 1, &coin));
    const wb_tween_by_options eased = {WB_EASING_OUT_QUAD};
    uint64_t timer = 0;
    ASSERT_OK(wb_tween_by(game, coin, local, "position[1]", 4, 1, &eased, nullptr));
    ASSERT_OK(wb_timers_delay(game, 2, nullptr, &timer));
    ASSERT_OK(wb_input_press(game, "space"));
    ASSERT_OK(wb_app_update(game, 0.5));

    float y = 0;
    double left = 0;
    bool pressed = false;
    ASSERT_OK(wb_transform_position(game, coin, nullptr, &y, nullptr));
    ASSERT_OK(wb_timers_remaining(game, timer, &left));
    ASSERT_OK(wb_input_pressed(game, "space", &pressed));
    EXPECT_EQ(std::tuple(y, left, pressed), std::tuple(3.0f, 1.5, true));
    EXPECT_FAILS(wb_timers_delay(game, -1, nullptr, &timer), WB_ERROR_ARGUMENT, "duration");
}

} // namespace apptest::wrappers
