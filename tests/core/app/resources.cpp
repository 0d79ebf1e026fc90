// Resources: scopes, defaults, live objects, and event resources.
#include "app.hpp"
#include <utility>

using namespace apptest;

namespace {

using Keys = std::vector<int32_t>;

Keys keys_in(wb_world world, const void *resource) {
    uint32_t count = 0;
    const auto *first =
        static_cast<const int32_t *>(wb_list_items(world, *static_cast<const wb_list *>(resource), KEY, &count));
    return first ? Keys(first, first + count) : Keys();
}

void press(const App &app, int32_t key) {
    EXPECT_OK(wb_event_send(app.world(), KEY, &key, 1));
}

void watch_keys(const App &app, const char *schedule, std::vector<Keys> &seen) {
    app.add({schedule,
             schedule,
             [&](Args args) { seen.push_back(keys_in(app.world(), args[0])); },
             {param(WB_PARAM_RES, KEYS)}});
}

} // namespace

TEST(Resources, EachAppMakesItsOwnFromTheDefault) {
    App first;
    App second;
    first.resource(SCORE) += 5;
    EXPECT_EQ(first.resource(SCORE), 15);
    EXPECT_EQ(second.resource(SCORE), 10);
    EXPECT_GETTER_FAILS(wb_resource_get(first.world(), SCORE), WB_ERROR_STATE, "Score is app-scoped");
    EXPECT_FAILS(wb_resource_set(first.world(), SCORE, nullptr), WB_ERROR_STATE, "ask the app");
    EXPECT_EQ(wb_app_resource_is_inserted(first, SCORE), 0u);
    EXPECT_GETTER_FAILS(wb_app_resource_get(first, POSITION), WB_ERROR_TYPE, "Position is a component");
}

TEST(Resources, OnlyWorldScopedOnesAreRolledBackAndOnlyAppScopedOnesTravel) {
    App app;
    ASSERT_OK(add_level(app, "next"));
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    const wb_world home = wb_app_resource_world(app, PROFILE);
    Profile &profile = app.resource<Profile>(PROFILE);
    ASSERT_OK(wb_string_assign(home, &profile.name, "Ada", WB_TERMINATED));
    app.resource(WAVE) = 3;
    ASSERT_OK(wb_restore(app.world(), mark, 0));
    EXPECT_EQ(app.resource(WAVE), 0);
    app.resource(WAVE) = 3;
    app.go("next");
    EXPECT_EQ(app.resource(WAVE), 0);
    EXPECT_EQ(&app.resource<Profile>(PROFILE), &profile);
    EXPECT_STREQ(wb_string_text(home, profile.name, nullptr), "Ada");
    EXPECT_EQ(wb_app_resource_world(app, WAVE), app.world());
}

TEST(Resources, WritableAccessCountsAsAChange) {
    App app;
    app.add({"read", WB_UPDATE, [](Args) {}, {param(WB_PARAM_RES, SCORE)}});
    app.update();
    EXPECT_EQ(wb_app_resource_changes(app, SCORE), 0u);
    app.add({"write", WB_UPDATE, [](Args) {}, {param(WB_PARAM_RES_MUT, SCORE)}});
    app.update();
    ASSERT_OK(wb_app_resource_set(app, SCORE, nullptr));
    EXPECT_EQ(wb_app_resource_changes(app, SCORE), 2u);
}

TEST(Resources, OneWithoutADefaultIsMissingUntilItIsInserted) {
    App app;
    ASSERT_OK(define(app, SCORE, WB_RESOURCE_REQUIRED));
    app.add({"needy", WB_UPDATE, [](Args) {}, {param(WB_PARAM_RES, SCORE)}});
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "'needy' in Update failed: the resource Score");
    const int32_t seven = 7;
    ASSERT_OK(wb_app_resource_insert(app, SCORE, &seven, nullptr, nullptr, 0));
    app.update();
    EXPECT_EQ(app.resource(SCORE), 7);
    ASSERT_OK(wb_app_resource_remove(app, SCORE));
    EXPECT_GETTER_FAILS(wb_app_resource_get(app, SCORE), WB_ERROR_MISSING, "Score");
    EXPECT_FAILS(wb_app_resource_remove(app, SCORE), WB_ERROR_MISSING, "Score");
}

TEST(Resources, AnObjectIsReleasedOnceByEachRoute) {
    int releases = 0;
    {
        App app;
        wb_guest guest = 0;
        wb_guest owner = 0;
        ASSERT_OK(wb_guest_create(&guest));
        ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, &releases, count_release, 0));
        ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, &releases, count_release, guest));
        EXPECT_EQ(releases, 1);
        EXPECT_EQ(wb_app_resource_object(app, SCORE, &owner), &releases);
        EXPECT_EQ(owner, guest);
        ASSERT_OK(wb_guest_destroy(guest));
        EXPECT_EQ(releases, 2);
        EXPECT_FAILS(wb_app_resource_insert(app, SCORE, nullptr, &releases, count_release, guest), WB_ERROR_HANDLE,
                     "guest");
        ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, &releases, count_release, 0));
        app.add({"user",
                 WB_UPDATE,
                 [&](Args) {
                     EXPECT_OK(wb_app_resource_remove(app, SCORE));
                     EXPECT_EQ(releases, 2);
                 },
                 {param(WB_PARAM_OBJECT, SCORE)}});
        app.update();
        EXPECT_EQ(releases, 3);
        EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "Score has no object");
        ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, &releases, count_release, 0));
    }
    EXPECT_EQ(releases, 4);
}

TEST(Resources, AnAppScopedValueFollowsARedefinition) {
    App app;
    app.resource(SCORE) = 42;
    const wb_field_desc fields[] = {field("best", 0, WB_I64), field("value", 8, WB_I64)};
    const wb_type_desc wider = data_type("Score", WB_CATEGORY_RESOURCE, 16, fields);
    ASSERT_OK(wb_redefine(app.world(), &wider, 1, nullptr, 0, nullptr));
    EXPECT_EQ(static_cast<const int64_t *>(wb_app_resource_get(app, SCORE))[1], 42);
}

TEST(Resources, AnAppScopedValueThatDoesNotFitRefusesARedefinitionOrGoesToItsHook) {
    App app;
    app.resource(SCORE) = 300;
    ASSERT_OK(wb_string_assign(wb_app_resource_world(app, PROFILE), &app.resource<Profile>(PROFILE).name, "Ada", 3));
    const uint64_t hash = hash_of(app.world());
    const wb_field_desc value[] = {field("value", 0, WB_U8)}, name[] = {field("name", 0, WB_STRING)};
    const wb_type_desc smaller[] = {data_type("Score", WB_CATEGORY_RESOURCE, 1, value),
                                    data_type("Profile", WB_CATEGORY_RESOURCE, 8, name)};
    EXPECT_FAILS(wb_redefine(app.world(), smaller, 2, nullptr, 0, nullptr), WB_ERROR_MIGRATION, "Score.value is 300");
    EXPECT_EQ(app.resource(SCORE), 300);
    const wb_migration_desc tenth{sizeof tenth, SCORE, [](void *, const wb_migration *one) -> wb_status {
                                      *static_cast<uint8_t *>(one->value) =
                                          *static_cast<const int32_t *>(one->stored_value) / 10;
                                      return WB_OK;
                                  }};
    ASSERT_OK(wb_redefine(app.world(), smaller, 2, &tenth, 1, nullptr));
    EXPECT_EQ(hash_of(app.world()), hash);
    ASSERT_OK(add_level(app, "next"));
    app.go("next");
    EXPECT_EQ(app.resource<uint8_t>(SCORE), 30);
    EXPECT_STREQ(wb_string_text(wb_app_resource_world(app, PROFILE), app.resource<wb_string>(PROFILE), nullptr), "Ada");
}

TEST(Resources, ARedefinitionWithoutMemoryKeepsAnAppScopedValue) {
    const wb_field_desc name[] = {field("name", 0, WB_STRING)};
    const wb_type_desc smaller = data_type("Profile", WB_CATEGORY_RESOURCE, 8, name);
    for (int64_t allowed = 0, failures = 1; failures; allowed++) {
        App app;
        const wb_world home = wb_app_resource_world(app, PROFILE);
        ASSERT_OK(wb_string_assign(home, &app.resource<Profile>(PROFILE).name, "Ada", 3));
        const uint64_t hash = hash_of(app.world());
        app.memory.fail_after(allowed, true);
        const wb_status status = wb_redefine(app.world(), &smaller, 1, nullptr, 0, nullptr);
        app.memory.stop_failing();
        failures = app.memory.failures();
        ASSERT_EQ(wb_type_describe(app.world(), PROFILE)->size, status < WB_OK ? sizeof(Profile) : 8);
        ASSERT_EQ(hash_of(app.world()), hash);
        ASSERT_STREQ(wb_string_text(home, app.resource<wb_string>(PROFILE), nullptr), "Ada") << allowed;
    }
}

TEST(Resources, WhateverReplacesAValueCountsAsAChange) {
    App app;
    uint64_t seen = 0;
    const auto has_changed = [&] {
        const uint64_t before = std::exchange(seen, wb_app_resource_changes(app, WAVE));
        return seen > before;
    };
    app.resource(WAVE) = 1;
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    const std::string file = saved(app.world());
    EXPECT_TRUE(has_changed());
    ASSERT_OK(wb_restore(app.world(), mark, 0));
    EXPECT_FALSE(has_changed());
    app.resource(WAVE) = 2;
    EXPECT_TRUE(has_changed());
    ASSERT_OK(wb_restore(app.world(), mark, 0));
    EXPECT_TRUE(has_changed());
    ASSERT_OK(wb_load(app.world(), file.data(), file.size(), nullptr, nullptr));
    EXPECT_TRUE(has_changed());
    const uint64_t score_changes = wb_app_resource_changes(app, SCORE);
    ASSERT_OK(add_level(app, "next"));
    app.go("next");
    EXPECT_TRUE(has_changed());
    EXPECT_EQ(wb_app_resource_changes(app, SCORE), score_changes);
}

TEST(EventResources, TheyShowThisFramesEvents) {
    App app;
    ASSERT_OK(define(app, KEYS, WB_RESOURCE_EVENTS));
    std::vector<Keys> early;
    std::vector<Keys> late;
    watch_keys(app, WB_FIRST, early);
    watch_keys(app, WB_LAST, late);
    app.add({"send", WB_UPDATE, [&](Args) { press(app, 9); }});
    press(app, 1);
    app.update();
    press(app, 2);
    EXPECT_EQ(keys_in(app.world(), wb_app_resource_get(app, KEYS)), (Keys{1, 9}));
    app.update();
    app.update();
    EXPECT_EQ(early, (std::vector<Keys>{{1}, {2}, {}}));
    EXPECT_EQ(late, (std::vector<Keys>{{1, 9}, {2, 9}, {9}}));
    EXPECT_FAILS(define(app, WAVE, WB_RESOURCE_EVENTS), WB_ERROR_TYPE, "Wave cannot show events");
}

TEST(EventResources, FixedStepsSeeEachEventOnceHoweverManyAFrameHas) {
    App app;
    ASSERT_OK(define(app, KEYS, WB_RESOURCE_EVENTS));
    std::vector<Keys> first;
    std::vector<Keys> second;
    std::vector<Keys> frames;
    watch_keys(app, WB_FIXED_PRE_UPDATE, first);
    watch_keys(app, WB_FIXED_POST_UPDATE, second);
    watch_keys(app, WB_UPDATE, frames);
    press(app, 1);
    app.update(0);
    press(app, 2);
    app.update(3 * tick);
    press(app, 3);
    app.update(tick);
    EXPECT_EQ(first, (std::vector<Keys>{{1, 2}, {}, {}, {3}}));
    EXPECT_EQ(second, first);
    EXPECT_EQ(frames, (std::vector<Keys>{{1}, {2}, {3}}));
}

TEST(EventResources, UnseenEventsSurviveARollbackAndATravel) {
    App app;
    ASSERT_OK(define(app, KEYS, WB_RESOURCE_EVENTS));
    ASSERT_OK(add_level(app, "next"));
    std::vector<Keys> steps;
    std::vector<Keys> frames;
    watch_keys(app, WB_FIXED_UPDATE, steps);
    watch_keys(app, WB_UPDATE, frames);
    press(app, 1);
    app.update(0);
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    app.update();
    ASSERT_OK(wb_restore(app.world(), mark, 0));
    press(app, 2);
    app.go("next");
    EXPECT_EQ(steps, (std::vector<Keys>{{1}, {1, 2}}));
    EXPECT_EQ(frames, (std::vector<Keys>{{1}, {}, {2}}));
}
