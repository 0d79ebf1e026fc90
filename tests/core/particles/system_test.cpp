// The facade behaves alike over both backends, and the stage keeps its cache, budget and mesh.
#include "allocator.hpp"
#include "particles/studio.hpp"

#include <cmath>

namespace wbtest {
namespace {

using spark::set;

std::string spark_fountain() {
    return spark::effect(tag("RandomEmitter", set("flow", "60")),
                         set("modifiers", tag("Gravity", set("value", "(0,-2,0)"))), set("draw in scene", "true"));
}
std::string effekseer_fountain() {
    const auto velocity = tag("X", efk::range(-0.02, 0.02)) + tag("Y", efk::range(0, 0.02));
    return efk::effect(efk::spawns(100000, 1, tag("Life", efk::exactly(59)) + tag("LocationEffectType", "1")) +
                       tag("LocationValues", tag("Type", "1") + tag("PVA/Velocity", velocity)));
}

class Facade : public Studio, public testing::WithParamInterface<std::string (*)()> {
  protected:
    std::string fountain() {
        return path_of(GetParam()());
    }
};
INSTANTIATE_TEST_SUITE_P(Backends, Facade, testing::Values(spark_fountain, effekseer_fountain));

TEST_P(Facade, ASeedReplaysExactlyWhateverElsePlays) {
    const std::string path = fountain();
    const System fx(stage, path, 7);
    const auto alone = fx.step(90).positions();
    const System twin(stage, path, 7), other(stage, path, 8);
    ASSERT_OK(wb_particle_system_respawn(fx, 7));
    EXPECT_EQ(fx.count(), 0u);
    for (int i = 0; i < 90; i++) ASSERT_OK(wb_particle_stage_update(stage, FRAME));
    EXPECT_EQ(fx.positions(), alone);
    EXPECT_EQ(twin.positions(), alone);
    EXPECT_NE(other.positions(), alone);
}

TEST_P(Facade, PrewarmEqualsSteppingAndDefaultsToTheEffects) {
    const std::string path = fountain();
    const System warm(stage, path), stepped(stage, path);
    ASSERT_OK(wb_particle_system_prewarm(warm, 0));
    ASSERT_OK(wb_particle_system_prewarm(warm, 0.5f));
    EXPECT_EQ(warm.positions(), stepped.step(90).positions());
    EXPECT_NEAR(warm.info().time, 1.5, 1e-5);
}

TEST_P(Facade, AnyFrameRateGivesTheSameFlow) {
    const std::string path = fountain();
    for (const int steps : {1, 15, 72}) {
        const System fx(stage, path);
        for (int i = 0; i < steps; i++) ASSERT_OK(wb_particle_system_update(fx, 0.5f / static_cast<float>(steps)));
        EXPECT_NEAR(fx.count(), 30, 1) << steps;
    }
}

TEST_P(Facade, TheSetupPlacesTheWholeEffect) {
    const std::string path = fountain();
    const System plain(stage, path), placed(stage, path);
    const wb_particle_setup setup{
        sizeof setup, {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 100, 0, 0, 1}, {0, 5, 0}, 1.5707963f, 1.5f};
    ASSERT_OK(wb_particle_system_setup(placed, &setup));
    const auto own = plain.step(40).positions(), world = placed.step(40).positions();
    ASSERT_EQ(own.size(), world.size());
    for (size_t i = 0; i < own.size(); i++)
        EXPECT_AT(world[i], 100 + 3 * own[i][2], 10 + 3 * own[i][1], -3 * own[i][0]);
    EXPECT_NEAR(placed.points().radii[0], 3 * plain.points().radii[0], 1e-4);
    const wb_particle_vertex *corners = placed.mesh().vertices;
    EXPECT_NEAR((corners[0].position[0] + corners[3].position[0]) / 2, world[0][0], 1e-3);
}

TEST_P(Facade, MovingLeavesParticlesBehindAndScalingGrowsThemAboutTheEmitter) {
    const System fx(stage, fountain());
    fx.step(5).move_to({50, 0, 0});
    const auto before = fx.step(5).positions();
    EXPECT_NEAR(before.front()[0], 0, 1);
    EXPECT_NEAR(before.back()[0], 50, 1);
    ASSERT_OK(wb_particle_system_set_scale(fx, 2));
    EXPECT_AT(fx.positions().front(), 50 + 2 * (before[0][0] - 50), 2 * before[0][1], 2 * before[0][2]);
    EXPECT_NEAR(fx.step().positions().back()[0], 50, 1);
}

TEST_P(Facade, GrowingFromNothingFarFromTheOriginKeepsItsShape) {
    const std::string path = fountain();
    const System plain(stage, path), grown(stage, path);
    wb_particle_setup setup{sizeof setup, {}, {5000, -3000, 0}};
    for (int frame = 1; frame <= 40; frame++) {
        setup.scale = std::pow(static_cast<float>(frame) / 40, 3.0f);
        ASSERT_OK(wb_particle_system_setup(grown, &setup));
        grown.step();
    }
    const auto own = plain.step(40).positions(), world = grown.positions();
    ASSERT_EQ(own.size(), world.size());
    for (size_t i = 0; i < own.size(); i++) EXPECT_AT(world[i], 5000 + own[i][0], own[i][1] - 3000, own[i][2]);
}

TEST_P(Facade, LiveBoundsAreTheBakedOnesPlacedWhileSomethingShows) {
    const System fx(stage, fountain());
    auto effect = sized<wb_particle_effect_info>();
    auto live = sized<wb_particle_bounds>();
    ASSERT_OK(wb_particle_system_effect(fx, &effect));
    EXPECT_TRUE(effect.draw_in_scene);
    ASSERT_OK(wb_particle_system_live_bounds(fx, &live));
    EXPECT_FALSE(live.visible);
    fx.move_to({10, 0, 0});
    ASSERT_OK(wb_particle_system_set_scale(fx.step(2), 2));
    ASSERT_OK(wb_particle_system_live_bounds(fx, &live));
    EXPECT_AT(live.max, 10 + 2 * effect.max[0], 2 * effect.max[1], 2 * effect.max[2]);
    EXPECT_FLOAT_EQ(live.radius, 2 * effect.radius);

    ASSERT_OK(wb_particle_system_stop(fx));
    EXPECT_EQ(fx.step(30).count(), 2u);
    EXPECT_FALSE(fx.step(40).info().playing);
    ASSERT_OK(wb_particle_system_live_bounds(fx, &live));
    EXPECT_FALSE(live.visible);
}

TEST_P(Facade, TheSpriteFrameHoldsTheMesh) {
    const System fx(stage, fountain(), 0);
    const float tilt = 0.5f, up_y = std::cos(tilt), up_z = -std::sin(tilt);
    auto frame = sized<wb_particle_sprite_frame>();
    ASSERT_OK(wb_particle_system_sprite_frame(fx, 32, tilt, &frame));
    EXPECT_FLOAT_EQ(frame.view_width * 32, static_cast<float>(frame.width));
    EXPECT_FLOAT_EQ(frame.transform[12] * 32, static_cast<float>(frame.origin_x));
    EXPECT_LT(frame.view_width, 6);
    fx.move_to({frame.transform[12], frame.transform[13], frame.transform[14]});
    const wb_particle_camera camera{sizeof camera, {}, {0, up_z, -up_y}};
    const wb_particle_mesh mesh = fx.step(120).mesh(&camera);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const float *at = mesh.vertices[i].position;
        EXPECT_NEAR(at[0], frame.view_width / 2, frame.view_width / 2);
        EXPECT_NEAR(at[1] * up_y + at[2] * up_z, frame.view_height / 2, frame.view_height / 2);
    }
}

TEST_P(Facade, BudgetsCapSystemsAndParticles) {
    const std::string path = fountain();
    ASSERT_OK(wb_particle_stage_set_budget(stage, 2, 25));
    wb_particle_system refused = 0;
    EXPECT_FAILS(wb_particle_stage_play(stage, path.c_str(), nullptr, &refused), WB_ERROR_FULL, "budget of 25");
    const System first(stage, path, 1, 10), second(stage, path, 1, 15);
    EXPECT_FAILS(wb_particle_stage_play(stage, path.c_str(), nullptr, &refused), WB_ERROR_FULL, "budget of 2 systems");
    EXPECT_EQ(first.step(50).count(), 10u);
    ASSERT_OK(wb_particle_system_destroy(second));
    auto info = sized<wb_particle_stage_info>();
    ASSERT_OK(wb_particle_stage_describe(stage, &info));
    EXPECT_EQ(std::tuple(info.system_count, info.particle_count, info.reserved_count), std::tuple(1u, 10u, 10u));
}

TEST_P(Facade, RunningOutOfMemoryLeaksNothingAndUpdatesNeedNone) {
    const std::string path = fountain();
    for (int64_t allowed = 0;; allowed++) {
        Allocator allocator;
        allocator.fail_after(allowed, true);
        const wb_particle_stage_config desc{sizeof desc, 0, 0, allocator.get()};
        wb_particle_stage own = 0;
        wb_particle_system fx = 0;
        auto mesh = sized<wb_particle_mesh>();
        wb_status status = wb_particle_stage_create(&desc, &own);
        if (status == WB_OK) status = wb_particle_stage_play(own, path.c_str(), nullptr, &fx);
        const int64_t requests = allocator.requests();
        if (status == WB_OK) status = wb_particle_system_update(fx, 2);
        ASSERT_EQ(allocator.requests(), requests);
        if (status == WB_OK) status = wb_particle_stage_draw(own, nullptr, 0, &mesh);
        wb_particle_stage_destroy(own);
        ASSERT_EQ(allocator.live_blocks(), 0);
        ASSERT_EQ(status, allocator.failures() ? WB_ERROR_MEMORY : WB_OK);
        if (status == WB_OK) break;
    }
}

class Staging : public Studio {};

TEST_F(Staging, TheCacheHoldsUntilInvalidatedAndASystemUntilItRespawns) {
    const std::string path = path_of(spark::effect(spark::burst("StaticEmitter", 3)));
    const System fx(stage, path);
    fs::rename(path_of(spark::effect(spark::burst("StaticEmitter", 5))), path);
    EXPECT_EQ(System(stage, path).step().count(), 3u);
    ASSERT_OK(wb_particle_stage_invalidate(stage, path.c_str()));
    EXPECT_EQ(fx.step().count(), 3u);
    ASSERT_OK(wb_particle_system_respawn(fx, 1));
    EXPECT_EQ(fx.step().count(), 5u);

    fs::remove(path);
    ASSERT_OK(wb_particle_stage_invalidate(stage, nullptr));
    EXPECT_FAILS(wb_particle_system_respawn(fx, 1), WB_ERROR_IO, "effect1.wbspk");
    EXPECT_EQ(fx.step().count(), 5u);
}

TEST_F(Staging, BatchesGroupByStateAcrossLayersAndSystems) {
    const auto layer = [](const char *texture, const char *blend, const std::string &more = "") {
        return efk::node(tag("RendererCommonValues", tag("ColorTexture", texture) + tag("AlphaBlend", blend) + more));
    };
    const auto state = tag("ZWrite", "True") + tag("ZTest", "False") + tag("Filter", "0") + tag("Wrap", "1") +
                       tag("Material", "6") + tag("DistortionIntensity", "3");
    const std::string path =
        path_of(efk::project(layer("a", "2") + layer("b", "2") + layer("a", "2") + layer("a", "1", state)));
    for (int i = 0; i < 5; i++) System(stage, path).step();
    auto mesh = sized<wb_particle_mesh>();
    ASSERT_OK(wb_particle_stage_draw(stage, nullptr, 0, &mesh));
    ASSERT_EQ(mesh.batch_count, 3u);
    EXPECT_EQ(mesh.batches[0].index_count, 60u);
    EXPECT_STREQ(mesh.batches[1].texture, "b");
    const wb_particle_batch &last = mesh.batches[2];
    EXPECT_EQ(std::tuple(last.first_index, last.blend, last.filter, last.wrap, last.intensity),
              std::tuple(90u, 1u, 0u, 1u, 3.0f));
    EXPECT_EQ(last.flags, uint32_t{WB_PARTICLE_DEPTH_WRITE | WB_PARTICLE_DISTORTION | WB_PARTICLE_IN_SCENE});
}

TEST_F(Staging, SortingIsByCameraDepthAndStable) {
    const auto at = [](const std::string &position) {
        return spark::burst("StaticEmitter", 1, set("zone", tag("Point", set("position", position))));
    };
    const System fx = play(
        spark::effect(at("(0,0,1)") + at("(1,0,0)") + at("(2,0,0)") + at("(3,0,-1)"), set("sorting enabled", "true")));
    const auto order = [&](float forward) {
        const wb_particle_camera camera{sizeof camera, {}, {0, 0, forward}};
        const wb_particle_mesh mesh = fx.step().mesh(&camera);
        std::string quads;
        for (uint32_t i = 0; i < mesh.index_count; i += 6) quads += std::to_string(mesh.indices[i] / 4);
        return quads;
    };
    EXPECT_EQ(order(-1), "3120");
    EXPECT_EQ(order(1), "0123");
}

TEST_F(Staging, BuffersOfOnesOwnOutlastTheStagesNextMesh) {
    const System fx = play(spark::effect(spark::burst("StraightEmitter", 1)));
    wb_particle_buffers buffers = 0;
    auto kept = sized<wb_particle_mesh>();
    ASSERT_OK(wb_particle_buffers_create(nullptr, &buffers));
    ASSERT_OK(wb_particle_system_draw(fx.step(), nullptr, buffers, &kept));
    EXPECT_LT(fx.step(30).mesh().vertices[0].position[2], -0.4);
    EXPECT_EQ(kept.vertices[0].position[2], 0);
    ASSERT_OK(wb_particle_buffers_destroy(buffers));
    EXPECT_FAILS(wb_particle_system_draw(fx, nullptr, buffers, &kept), WB_ERROR_HANDLE, "particle buffers");
}

TEST_F(Staging, AGuestTakesItsStagesAndTheirSystemsWithIt) {
    wb_particle_stage_config desc = sized<wb_particle_stage_config>();
    ASSERT_OK(wb_guest_create(&desc.guest));
    const Stage own(&desc);
    const System fx(own, path_of(spark_fountain()));
    ASSERT_OK(wb_guest_destroy(desc.guest));
    EXPECT_FAILS(wb_particle_system_update(fx, FRAME), WB_ERROR_HANDLE, "particle system");
    EXPECT_FAILS(wb_particle_stage_update(own, FRAME), WB_ERROR_HANDLE, "particle stage");
}

TEST_F(Staging, MisuseIsAnError) {
    const System fx = play(spark_fountain());
    for (const float seconds : {-1.0f, NAN, 1e9f})
        EXPECT_FAILS(wb_particle_system_update(fx, seconds), WB_ERROR_RANGE, "seconds");
    for (const float scale : {0.0f, -1.0f, 1e9f})
        EXPECT_FAILS(wb_particle_system_set_scale(fx, scale), WB_ERROR_RANGE, "scale");
    EXPECT_FAILS(wb_particle_system_set_scale(fx, NAN), WB_ERROR_ARGUMENT, "finite");
    const wb_particle_setup row_major{sizeof row_major, {1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    EXPECT_FAILS(wb_particle_system_setup(fx, &row_major), WB_ERROR_ARGUMENT, "column-major");
    EXPECT_FAILS(wb_particle_system_points(fx, nullptr), WB_ERROR_ARGUMENT, "null");
    EXPECT_FAILS(wb_particle_system_sprite_frame(fx, 0, 0, nullptr), WB_ERROR_ARGUMENT, "pixels_per_unit");
    EXPECT_FAILS(wb_particle_stage_load(stage, "fire.spark", nullptr), WB_ERROR_ARGUMENT, "is a source: bake it");
    EXPECT_FAILS(wb_particle_stage_load(stage, "fire.efk", nullptr), WB_ERROR_ARGUMENT, ".wbspk and .wbefk");
}

} // namespace
} // namespace wbtest
