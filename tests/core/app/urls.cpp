// Travel URLs: their parts, what they inherit, and remote hosts.
#include "app.hpp"

using namespace apptest;

namespace {

struct Urls : testing::Test {
    void SetUp() override {
        for (const char *level : {"menu", "arena", "maps/cave.v2"}) ASSERT_OK(add_level(app, level));
        ASSERT_OK(add_hook(
            app, WB_APP_CONNECT,
            [this](const wb_app_notice &notice) {
                connections.emplace_back(notice.url->text);
                spawn(notice.world);
                return reachable ? WB_OK : wb_fail(WB_ERROR_IO, "no route");
            },
            &connect));
    }
    std::string resolved(const char *url, uint32_t mode = WB_TRAVEL_ABSOLUTE) const {
        EXPECT_OK(travel(app, url, mode));
        return app.url(WB_URL_PENDING);
    }

    App app{WB_CONTEXT_GAME, 0, "menu"};
    Log connections;
    bool reachable = true;
    wb_app_hook connect = 0;
};

} // namespace

TEST_F(Urls, EveryPartIsRead) {
    ASSERT_OK(travel(app, "game://play.example:7777/arena?Mode=ctf?listen?name=a&b=c d#north"));
    const wb_url *url = wb_app_url(app, WB_URL_PENDING);
    EXPECT_STREQ(url->protocol, "game");
    EXPECT_STREQ(url->host, "play.example");
    EXPECT_EQ(url->port, 7777u);
    EXPECT_STREQ(url->level, "arena");
    EXPECT_STREQ(url->portal, "north");
    EXPECT_EQ(url->option_count, 3u);
    EXPECT_STREQ(wb_url_find(url, "MODE"), "ctf");
    EXPECT_STREQ(wb_url_find(url, "listen"), "");
    EXPECT_STREQ(wb_url_find(url, "name"), "a&b=c d");
    EXPECT_EQ(wb_url_find(url, "mod"), nullptr);
}

TEST_F(Urls, LaterPartsWinAndAKnownLevelIsNoHost) {
    EXPECT_EQ(resolved("arena#a?x=1?y=2?X=3#b"), "arena?X=3?y=2#b");
    EXPECT_EQ(resolved("?fast"), "menu?fast");
    EXPECT_EQ(resolved("[::1]:80"), "[::1]:80");
    EXPECT_EQ(resolved("server/?x"), "server/?x");
    EXPECT_EQ(resolved("maps/cave.v2"), "maps/cave.v2");
    EXPECT_STREQ(wb_app_url(app, WB_URL_PENDING)->host, "");
}

TEST_F(Urls, EachModeInheritsItsOwnShare) {
    app.go("arena?name=Ada?team=red?teamsize=4#north");
    EXPECT_EQ(resolved("menu"), "menu");
    EXPECT_EQ(resolved("menu?team=blue", WB_TRAVEL_PARTIAL), "menu?name=Ada?team=blue?teamsize=4");
    EXPECT_EQ(resolved("?-TEAM", WB_TRAVEL_PARTIAL), "menu?name=Ada");
    EXPECT_EQ(resolved("?-team?x", WB_TRAVEL_RELATIVE), "arena?name=Ada?x#north");
    app.go("game://play.example:7777/lobby?a");
    EXPECT_EQ(resolved("arena", WB_TRAVEL_RELATIVE), "game://play.example:7777/arena?a");
    EXPECT_EQ(resolved("arena", WB_TRAVEL_PARTIAL), "arena?a");
}

TEST_F(Urls, AnInheritedHostAndANewLevelReadAsOneUrl) {
    for (const char *level : {"a//b", "play.example/arena"}) ASSERT_OK(add_level(app, level));
    app.go("play.example/lobby");
    EXPECT_EQ(resolved("/menu", WB_TRAVEL_RELATIVE), "play.example/menu");
    EXPECT_FAILS(travel(app, "a//b", WB_TRAVEL_RELATIVE), WB_ERROR_ARGUMENT, "doubled slash");
    EXPECT_FAILS(travel(app, "arena", WB_TRAVEL_RELATIVE), WB_ERROR_ARGUMENT, "also the name of a level");
}

TEST_F(Urls, AMalformedOneIsRefusedAndLeavesTheRequest) {
    ASSERT_OK(travel(app, "arena"));
    for (const char *url :
         {"arena?", "arena??x", "arena?=1", "a//b", "://host/x", "game://", "game:///x", "a.example:0/x",
          "a.example:65536", "a.example:http/x", "a.example:/x", "a b.example/x", "[::1/x", "arena\n"}) {
        EXPECT_FAILS(travel(app, url), WB_ERROR_ARGUMENT, std::string("'") + url + "' is malformed");
    }
    EXPECT_FAILS(travel(app, "\xC3"), WB_ERROR_ARGUMENT, "not UTF-8");
    EXPECT_FAILS(travel(app, std::string(70000, 'a').c_str()), WB_ERROR_ARGUMENT, "WB_MAX_URL");
    EXPECT_FAILS(travel(app, "arenna"), WB_ERROR_MISSING, "no level named 'arenna'");
    EXPECT_EQ(app.url(WB_URL_PENDING), "arena");
    App bare;
    EXPECT_FAILS(travel(bare, "?x"), WB_ERROR_ARGUMENT, "no default level");
}

TEST_F(Urls, ARemoteHostGoesToTheHookAndCanBeReachedAgain) {
    EXPECT_FAILS(wb_travel_reconnect(app), WB_ERROR_STATE, "never");
    app.go("play.example:7777?name=Ada");
    EXPECT_EQ(population(app.world()), 1u);
    app.go("menu");
    reachable = false;
    ASSERT_OK(travel(app, "other.example"));
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_TRAVEL, "no route");
    EXPECT_EQ(app.url(), "menu");
    EXPECT_EQ(app.url(WB_URL_LAST_REMOTE), "play.example:7777?name=Ada");
    reachable = true;
    ASSERT_OK(wb_travel_reconnect(app));
    app.update();
    EXPECT_EQ(connections, (Log{"play.example:7777?name=Ada", "other.example", "play.example:7777?name=Ada"}));

    EXPECT_FAILS(travel(app, "play.example", WB_TRAVEL_ABSOLUTE, {}, WB_TRAVEL_SEAMLESS), WB_ERROR_ARGUMENT,
                 "seamless");
    ASSERT_OK(wb_app_hook_remove(connect));
    EXPECT_FAILS(travel(app, "arena.wb"), WB_ERROR_MISSING, "'arena.wb' names no level");
}
