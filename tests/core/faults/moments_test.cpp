// Makes every call, with valid arguments, at moments when it may not be allowed.
#include "trial.hpp"
#include "world.hpp"

#include <set>
#include <utility>

namespace faults {

static void expect_explained(wb_status status) {
    EXPECT_TRUE(status == WB_OK || (wb_last_status() == status && *wb_last_error())) << wb_status_name(status);
}

static void for_every_call(void (*test)(const Recipe &)) {
    for_each(function_recipes(), test);
    for_each(method_recipes(), test);
}

// A call from inside a callback, which is made once.
struct Intrusion {
    Scene &scene;
    const Call &call;
    bool is_made = false;

    static wb_status make(void *user) {
        auto &self = *static_cast<Intrusion *>(user);
        if (!std::exchange(self.is_made, true)) expect_explained(self.call.run());
        return WB_OK;
    }

    void expect_survival() const {
        EXPECT_TRUE(is_made);
        EXPECT_OK(wb_world_validate(scene.world()));
        scene.end();
    }
};

TEST(Moments, AnyCallMayBeMadeInAnObserverOfADestroy) {
    for_every_call([](const Recipe &recipe) {
        Scene scene;
        const Call call = recipe.prepare(scene);
        Intrusion intrusion{scene, call};
        const wb_entity victim = wb_entity_status(scene.world(), scene.hero) ? scene.hero : scene.spawn({"Health"}, 0);
        auto desc = wbtest::sized<wb_observer_desc>();
        desc.on = WB_ON_REMOVE;
        desc.type = scene.type("Health");
        desc.callback = [](void *user, const wb_notice *) { return Intrusion::make(user); };
        desc.user = &intrusion;
        wb_observer observer = 0;
        must(wb_observer_create(scene.world(), &desc, &observer));
        EXPECT_GE(wb_destroy(scene.world(), victim), WB_OK);
        intrusion.expect_survival();
    });
}

TEST(Moments, AnyCallMayBeMadeInASystemsBatch) {
    for_every_call([](const Recipe &recipe) {
        Scene scene;
        const Call call = recipe.prepare(scene);
        Intrusion intrusion{scene, call};
        scene.spawn({"Health"}, 0);
        const wb_term term = WB_WRITE(scene.type("Health"));
        const wb_query_desc query{sizeof query, &term, 1};
        const wb_param_desc columns{sizeof columns, WB_PARAM_BATCH, 0, &query, WB_LOOP_WHOLE};
        wb_system_desc desc{sizeof desc, "intruder", WB_FIRST, nullptr, nullptr, &columns, 1};
        desc.callback = [](void *user, void *const *) { return Intrusion::make(user); };
        desc.user = &intrusion;
        must(wb_system_add(scene.app, &desc));
        EXPECT_GE(wb_app_update(scene.app, 0.02), WB_OK);
        intrusion.expect_survival();
    });
}

TEST(Moments, NoCallChangesAFrozenWorld) {
    for_every_call([](const Recipe &recipe) {
        Scene scene;
        const Call call = recipe.prepare(scene);
        uint64_t before = 0, after = 0;
        must(wb_world_hash(scene.world(), nullptr, &before));
        must(wb_world_freeze(scene.world()));
        expect_explained(call.run());
        must(wb_world_thaw(scene.world()));
        must(wb_world_hash(scene.world(), nullptr, &after));
        EXPECT_EQ(after, before);
        EXPECT_OK(wb_world_validate(scene.world()));
    });
}

TEST(Moments, WhatWasMadeFromAWorldIsStaleOnceThatIsGone) {
    for_each(function_recipes(), [](const Recipe &recipe) {
        static const std::set<std::string> dependents = {"wb_query",    "wb_loop",       "wb_observer", "wb_reader",
                                                         "wb_commands", "wb_checkpoint", "wb_app_hook"};
        Scene scene;
        const Call call = recipe.prepare(scene);
        if (!dependents.count(call.slots[0].type)) return;
        must(wb_app_destroy(scene.app));
        EXPECT_FAILS(call.run(), WB_ERROR_HANDLE, "stale");
    });
}

} // namespace faults
