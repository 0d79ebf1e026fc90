// Emitters play with their app, and follow their entities.
#include "particles/studio.hpp"

#include <cmath>

namespace wbtest {
namespace {

class Plugin : public Studio {
  protected:
    wb_app app = 0;
    wb_world world = 0;
    wb_type emitter = 0, local = 0, resource = 0;
    std::string trail;

    void SetUp() override {
        Studio::SetUp();
        if (IsSkipped()) return;
        must(wb_app_create(nullptr, &app));
        must(wb_plugin_add_standard(app));
        world = wb_app_world(app);
        emitter = wb_type_find(world, "ParticleEmitter");
        local = wb_type_find(world, "LocalTransform");
        resource = wb_type_find(world, "Particles");
        trail = path_of(spark::effect(tag("StaticEmitter", spark::set("flow", "60"))));
    }
    void TearDown() override {
        if (app) wb_app_destroy(app);
        Studio::TearDown();
    }
    void place(wb_entity entity, float x, float y) const {
        const wb_local_transform transform{{x, y, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        must(wb_set(world, entity, local, &transform));
    }
    wb_entity spawn() const {
        wb_entity entity = 0;
        must(wb_spawn(world, nullptr, nullptr, nullptr, 0, &entity));
        return entity;
    }
    wb_particle_emitter &settings(wb_entity entity) const {
        return *static_cast<wb_particle_emitter *>(wb_mut(world, entity, emitter));
    }
    wb_entity emit(const std::string &path) const {
        const wb_entity entity = spawn();
        must(wb_add(world, entity, emitter, nullptr));
        must(wb_string_assign(world, &settings(entity).effect, path.c_str(), WB_TERMINATED));
        return entity;
    }
    System system_of(wb_entity entity) const {
        wb_particle_system system = 0;
        wb_argument args[] = {WB_ARGUMENT(WB_ENTITY, &entity), WB_ARGUMENT(WB_U64, &system)};
        must(wb_method_call(app, resource, "system_of", args, 2));
        return System(system);
    }
    wb_particle_stage own_stage() const {
        wb_particle_stage handle = 0;
        wb_argument args[] = {WB_ARGUMENT(WB_U64, &handle)};
        must(wb_method_call(app, resource, "stage", args, 1));
        return handle;
    }
};

TEST_F(Plugin, AnEmitterOnAChildFollowsItsParentInTheSameFrame) {
    const wb_entity body = spawn(), hand = emit(trail);
    place(body, 10, 0);
    place(hand, 0, 2);
    ASSERT_OK(wb_link(world, hand, WB_CHILD_OF, body));
    ASSERT_OK(wb_app_step(app, 3));
    place(body, 20, 0);
    ASSERT_OK(wb_app_step(app, 1));
    const auto at = system_of(hand).positions();
    ASSERT_EQ(at.size(), 4u);
    EXPECT_AT(at[2], 10, 2, 0);
    EXPECT_AT(at[3], 20, 2, 0);
}

TEST_F(Plugin, AnEmitterWithoutATransformPlaysAtItsNearestPlacedAncestor) {
    const wb_entity body = spawn(), group = spawn(), smoke = emit(trail);
    place(body, 10, 3);
    ASSERT_OK(wb_link(world, group, WB_CHILD_OF, body));
    ASSERT_OK(wb_link(world, smoke, WB_CHILD_OF, group));
    ASSERT_OK(wb_app_step(app, 1));
    EXPECT_AT(system_of(smoke).positions().at(0), 10, 3, 0);
}

TEST_F(Plugin, ScaledToNothingItEndsAndLaterStartsAgain) {
    const wb_entity entity = emit(trail);
    place(entity, 1, 0);
    const auto scale_transform = [&](float scale) {
        std::fill_n(static_cast<wb_local_transform *>(wb_mut(world, entity, local))->scale, 3, scale);
    };
    const auto expect_pause = [&](auto scale, float nothing) {
        scale(nothing);
        ASSERT_OK(wb_app_step(app, 2));
        EXPECT_EQ(system_of(entity).handle, 0u);
        scale(1);
        ASSERT_OK(wb_app_step(app, 3));
        EXPECT_EQ(system_of(entity).count(), 3u);
    };
    ASSERT_OK(wb_app_step(app, 5));
    expect_pause(scale_transform, 0);
    for (const float nothing : {0.0f, 1e-7f, -0.1f})
        expect_pause([&](float scale) { settings(entity).scale = scale; }, nothing);
}

TEST_F(Plugin, AnAbsurdScaleOrPrewarmIsReportedWithItsEntity) {
    for (const float absurd : {1e7f, std::nanf("")}) {
        for (const auto field : {&wb_particle_emitter::scale, &wb_particle_emitter::prewarm}) {
            const wb_entity entity = emit(trail);
            settings(entity).*field = absurd;
            EXPECT_GT(wb_app_step(app, 1), 0);
            EXPECT_HAS(wb_last_error(), "ParticleEmitter of entity " + std::to_string(entity));
            ASSERT_OK(wb_destroy(world, entity));
        }
    }
}

TEST_F(Plugin, ANewComponentStartsAnewAndOneThatSurvivesARestorePlaysOn) {
    const wb_entity torch = emit(trail);
    ASSERT_OK(wb_app_step(app, 5));
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(world, nullptr, &mark));
    const wb_entity blast = emit(trail);
    ASSERT_OK(wb_app_step(app, 5));
    ASSERT_OK(wb_restore(world, mark, 0));
    ASSERT_EQ(emit(trail), blast);
    ASSERT_OK(wb_app_step(app, 2));
    EXPECT_EQ(system_of(torch).count(), 12u);
    EXPECT_EQ(system_of(blast).count(), 2u);
    ASSERT_OK(wb_remove(world, torch, emitter));
    ASSERT_OK(wb_add(world, torch, emitter, nullptr));
    ASSERT_OK(wb_string_assign(world, &settings(torch).effect, trail.c_str(), WB_TERMINATED));
    ASSERT_OK(wb_app_step(app, 1));
    EXPECT_EQ(system_of(torch).count(), 1u);
    const std::string save = (home / "game.wb").u8string();
    ASSERT_OK(wb_save_file(world, nullptr, save.c_str()));
    ASSERT_OK(wb_load_file(world, save.c_str(), nullptr, nullptr));
    ASSERT_OK(wb_app_step(app, 1));
    EXPECT_EQ(system_of(blast).count(), 1u);
    EXPECT_OK(wb_checkpoint_destroy(mark));
}

TEST_F(Plugin, AttractionPullsTowardItsTarget) {
    const auto pull = tag("LocationAbsValues/LocalForceField4", tag("Type", "9") + tag("Power", "0.1"));
    const wb_entity entity = emit(path_of(efk::effect(pull)));
    settings(entity).target[2] = 100;
    ASSERT_OK(wb_app_step(app, 10));
    EXPECT_NEAR(system_of(entity).positions().at(0)[2], 5.5, 0.01);
}

TEST_F(Plugin, ItsFieldsStopRestartAndPrewarmIt) {
    const wb_entity entity = emit(trail);
    ASSERT_OK(wb_app_step(app, 5));
    settings(entity).stopped = 1;
    ASSERT_OK(wb_app_step(app, 5));
    EXPECT_EQ(system_of(entity).count(), 5u);
    settings(entity).stopped = 0;
    ASSERT_OK(wb_app_step(app, 2));
    EXPECT_EQ(system_of(entity).count(), 2u);
    settings(entity).seed = 9;
    settings(entity).prewarm = 0.5f;
    ASSERT_OK(wb_app_step(app, 1));
    EXPECT_EQ(system_of(entity).count(), 31u);
    EXPECT_EQ(system_of(entity).info().seed, 9u);
}

TEST_F(Plugin, AnEmitterOverTheBudgetWaitsUntilAnotherEntityGoes) {
    ASSERT_OK(wb_particle_stage_set_budget(own_stage(), 1, 0));
    const wb_entity first = emit(trail), second = emit(trail);
    ASSERT_OK(wb_app_step(app, 2));
    EXPECT_EQ(system_of(second).handle, 0u);
    const System gone = system_of(first);
    ASSERT_OK(wb_destroy(world, first));
    ASSERT_OK(wb_app_step(app, 2));
    EXPECT_FAILS(wb_particle_system_stop(gone), WB_ERROR_HANDLE, "particle system");
    EXPECT_EQ(system_of(second).count(), 1u);
}

TEST_F(Plugin, AMissingEffectIsReportedOnceAndPlaysWhenItAppears) {
    const wb_entity broken = emit((baked / "late.wbspk").string()), sound = emit(trail);
    EXPECT_GT(wb_app_step(app, 1), 0);
    EXPECT_HAS(wb_last_error(), "late.wbspk");
    ASSERT_OK(wb_app_step(app, 9));
    EXPECT_EQ(system_of(sound).count(), 10u);
    fs::copy(trail, baked / "late.wbspk");
    ASSERT_OK(wb_app_step(app, 64));
    EXPECT_GT(system_of(broken).count(), 0u);
}

TEST_F(Plugin, TravelEndsTheOldWorldsSystems) {
    const wb_entity entity = emit(trail);
    ASSERT_OK(wb_app_step(app, 1));
    const System old = system_of(entity);
    auto level = sized<wb_level_desc>();
    level.name = "cave";
    level.build = [](auto...) -> wb_status { return WB_OK; };
    ASSERT_OK(wb_level_add(app, &level));
    auto travel = sized<wb_travel_desc>();
    travel.url = "cave";
    ASSERT_OK(wb_travel(app, &travel));
    ASSERT_OK(wb_app_step(app, 1));
    EXPECT_FAILS(wb_particle_system_stop(old), WB_ERROR_HANDLE, "particle system");
    world = wb_app_world(app);
    const wb_entity next = emit(trail);
    ASSERT_OK(wb_app_step(app, 3));
    EXPECT_EQ(system_of(next).count(), 3u);
}

} // namespace
} // namespace wbtest
