// Plugins: their order, their stages, their failures, and side modules.
#include "app.hpp"
#include "observer.hpp"

using namespace apptest;

namespace {

Plugin logging(Log &log, const char *name, Names dependencies = {}) {
    auto stage = [&log, name](const char *what) {
        return [&log, name, what](wb_app) { log.push_back(what + std::string(name)); };
    };
    return {name, stage("build "), std::move(dependencies), stage("finish "), stage("cleanup ")};
}

} // namespace

TEST(Plugins, TheyBuildAfterTheirDependenciesAndCleanUpInReverse) {
    Log log;
    {
        App app;
        app.add(logger(log, "startup", WB_STARTUP));
        ASSERT_OK(add_hook(app, WB_APP_INIT, [&](const wb_app_notice &) { log.emplace_back("init"); }));
        ASSERT_OK(add_hook(app, WB_APP_SHUTDOWN, [&](const wb_app_notice &) { log.emplace_back("shutdown"); }));
        ASSERT_OK(add_plugins(app, {logging(log, "b", {"a"}), logging(log, "a")}));
        app.update();
        ASSERT_OK(add_plugins(app, {logging(log, "c", {"b"})}));
        app.update();
        EXPECT_EQ(names(wb_plugin_list, app), (Log{"a", "b", "c"}));
    }
    EXPECT_EQ(log, (Log{"build a", "build b", "finish a", "finish b", "init", "startup", "build c", "finish c",
                        "shutdown", "cleanup c", "cleanup b", "cleanup a"}));
}

TEST(Plugins, AMissingDependencyOrACycleIsNamed) {
    Log log;
    App app;
    EXPECT_FAILS(add_plugins(app, {logging(log, "a", {"b"}), logging(log, "b", {"ghost"})}), WB_ERROR_MISSING,
                 "'b' depends on 'ghost'");
    EXPECT_FAILS(add_plugins(app, {logging(log, "a", {"b"}), logging(log, "b", {"a"})}), WB_ERROR_CYCLE, "each other");
    app.resource(SCORE) = 1;
    EXPECT_FAILS(add_plugins(app, {logging(log, "a", {"Score"})}), WB_ERROR_MISSING, "'Score'");
    ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, nullptr, nullptr, 0));
    ASSERT_OK(add_plugins(app, {logging(log, "a", {"Score"})}));
    EXPECT_FAILS(add_plugins(app, {logging(log, "a")}), WB_ERROR_EXISTS, "'a'");
    EXPECT_EQ(log, Log{"build a"});
}

TEST(Plugins, TheSameOneIsBuiltOnce) {
    App app;
    int builds = 0;
    wb_plugin_desc desc{sizeof desc, "once"};
    desc.user = &builds;
    desc.build = [](void *user, wb_app) -> wb_status {
        count_release(user);
        return WB_OK;
    };
    ASSERT_OK(wb_plugin_add(app, &desc, 1));
    ASSERT_OK(wb_plugin_add(app, &desc, 1));
    EXPECT_EQ(builds, 1);
}

TEST(Plugins, AFailedBuildLeavesNothingBehind) {
    Log log;
    int old_releases = 0;
    int new_releases = 0;
    App app;
    app.add(logger(log, "kept"));
    app.add(logger(log, "replaced"));
    ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, &old_releases, count_release, 0));
    const wb_entity victim = spawn(app.world());
    const uint64_t before = hash_of(app.world());
    const Plugin vandal{"vandal", [&](wb_app to) {
                            EXPECT_OK(add_plugins(to, {logging(log, "inner")}));
                            EXPECT_OK(add_system(to, logger(log, "added")));
                            EXPECT_OK(add_system(to, {"replaced", nullptr, [](Args) {}}, wb_system_replace));
                            EXPECT_OK(wb_system_remove(to, "kept"));
                            EXPECT_OK(wb_app_resource_insert(to, SCORE, nullptr, &new_releases, count_release, 0));
                            EXPECT_OK(define(to, WAVE, WB_RESOURCE_REQUIRED));
                            EXPECT_OK(add_level(to, "lair"));
                            EXPECT_OK(travel(to, "lair"));
                            EXPECT_OK(wb_destroy(app.world(), victim));
                            spawn(app.world());
                            app.resource(SCORE) = 0;
                            return wb_fail(WB_ERROR_IO, "no sound card");
                        }};
    EXPECT_FAILS(add_plugins(app, {logging(log, "first"), vandal}), WB_ERROR_IO,
                 "'vandal' failed in its build: no sound card");
    EXPECT_EQ(hash_of(app.world()), before);
    EXPECT_EQ(app.resource(SCORE), 10);
    EXPECT_EQ(wb_app_resource_object(app, SCORE, nullptr), &old_releases);
    EXPECT_EQ(old_releases, 0);
    EXPECT_EQ(new_releases, 1);
    EXPECT_NE(wb_app_resource_get(app, WAVE), nullptr);
    EXPECT_TRUE(names(wb_plugin_list, app).empty());
    EXPECT_TRUE(names(wb_level_list, app).empty());
    app.update();
    EXPECT_EQ(log, (Log{"build first", "build inner", "cleanup inner", "cleanup first", "kept", "replaced"}));
}

TEST(Plugins, OneGoesWithAllThatItAdded) {
    Log log;
    App app;
    wb_guest guest = 0;
    ASSERT_OK(wb_guest_create(&guest));
    Plugin base = logging(log, "base");
    base.guest = guest;
    base.build = [&](wb_app to) { return add_system(to, logger(log, "system")); };
    ASSERT_OK(add_plugins(app, {base, logging(log, "top", {"base"})}));
    EXPECT_FAILS(wb_plugin_remove(app, "base"), WB_ERROR_STATE, "'top' depends on 'base'");
    ASSERT_OK(wb_plugin_remove(app, "top"));
    ASSERT_OK(wb_guest_destroy(guest));
    app.update();
    EXPECT_EQ(log, (Log{"build top", "cleanup top", "cleanup base"}));
    EXPECT_FAILS(wb_plugin_remove(app, "base"), WB_ERROR_MISSING, "'base'");
}

TEST(Plugins, AFailedBuildTakesBackWhatItSetOnTheWorldItself) {
    App app;
    Ids kept;
    Ids dropped;
    wbtest::observe(app.world(), WB_ON_ADD, POSITION, wbtest::collect(kept));
    const Plugin spy{"spy", [&](wb_app to) {
                         wbtest::observe(app.world(), WB_ON_ADD, POSITION, wbtest::collect(dropped));
                         wbtest::hook(app.world(), POSITION, wbtest::collect(dropped));
                         EXPECT_OK(wb_app_set_context(to, WB_CONTEXT_INACTIVE));
                         return wb_fail(WB_ERROR_IO, "no");
                     }};
    EXPECT_FAILS(add_plugins(app, {spy}), WB_ERROR_IO, "spy");
    const wb_type type = POSITION;
    ASSERT_OK(wb_spawn(app.world(), nullptr, &type, nullptr, 1, nullptr));
    EXPECT_EQ(kept.size(), 1u);
    EXPECT_EQ(dropped, Ids{});
    EXPECT_EQ(app.info().context, WB_CONTEXT_GAME);
}

TEST(Plugins, AFailedBuildBringsBackHooksAndWhatItSwitchedOnOrOff) {
    Log log;
    Ids hooked;
    Ids observed;
    Ids dropped;
    App app;
    app.add(logger(log, "on"));
    app.add(logger(log, "off"));
    ASSERT_OK(wb_system_set_enabled(app, "off", 0));
    for (const wb_type type : {POSITION, VELOCITY}) wbtest::hook(app.world(), type, wbtest::collect(hooked));
    const wb_observer observer = wbtest::observe(app.world(), WB_ON_ADD, POSITION, wbtest::collect(observed));
    const Plugin inner{"inner", [&](wb_app) {
                           wbtest::hook(app.world(), POSITION, wbtest::collect(dropped));
                           return wb_fail(WB_ERROR_IO, "no");
                       }};
    const Plugin meddler{"meddler", [&](wb_app to) {
                             EXPECT_OK(wb_system_set_enabled(to, "on", 0));
                             EXPECT_OK(wb_system_set_enabled(to, "off", 1));
                             EXPECT_OK(wb_observer_set_enabled(observer, 0));
                             EXPECT_OK(wb_type_set_hooks(app.world(), VELOCITY, nullptr));
                             return add_plugins(to, {inner});
                         }};
    EXPECT_FAILS(add_plugins(app, {meddler}), WB_ERROR_IO, "meddler");
    const wb_entity entity = spawn(app.world());
    app.update();
    EXPECT_EQ(log, Log{"on"});
    EXPECT_EQ(hooked, (Ids{entity, entity}));
    EXPECT_EQ(observed, Ids{entity});
    EXPECT_EQ(dropped, Ids{});
}

TEST(Plugins, OneWhoseFinishFailsIsRemoved) {
    Log log;
    App app;
    Plugin plugin = logging(log, "late");
    plugin.build = [&](wb_app to) { return add_system(to, logger(log, "system")); };
    plugin.finish = [](wb_app) { return wb_fail(WB_ERROR_STATE, "not today"); };
    ASSERT_OK(add_plugins(app, {plugin}));
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "'late' failed in its finish: not today");
    app.update();
    EXPECT_EQ(log, Log{"cleanup late"});
}

TEST(Plugins, TheStandardOnesCanBeAddedTwice) {
    App app;
    ASSERT_OK(wb_plugin_add_standard(app));
    const Log once = names(wb_plugin_list, app);
    ASSERT_OK(wb_plugin_add_standard(app));
    EXPECT_EQ(names(wb_plugin_list, app), once);
    app.update();
}

TEST(SideModules, OneIsLoadedByPathOrByName) {
    for (const char *module : {WB_MODULE_CURRENT, "sample_current"}) {
        App app;
        ASSERT_OK(wb_plugin_load(app, module));
        EXPECT_EQ(names(wb_plugin_list, app), Log{"sample"});
        EXPECT_EQ(app.info().paused, 1u);
    }
}

TEST(SideModules, OneThatDoesNotFitIsRefusedByName) {
    App app;
    EXPECT_FAILS(wb_plugin_load(app, "sample_other_abi"), WB_ERROR_VERSION,
                 "sample_other_abi was built for ABI version 99");
    EXPECT_FAILS(wb_plugin_load(app, "sample_future"), WB_ERROR_VERSION, "needs Worldbit 999.1");
    EXPECT_FAILS(wb_plugin_load(app, WB_LIBRARY), WB_ERROR_MISSING, "is no Worldbit module");
    EXPECT_FAILS(wb_plugin_load(app, "absent"), WB_ERROR_IO, "worldbit_absent");
    EXPECT_FAILS(wb_plugin_load(app, WB_TEST_DIR "/app/sample_module.c"), WB_ERROR_IO, "sample_module.c");
    EXPECT_TRUE(names(wb_plugin_list, app).empty());
}
