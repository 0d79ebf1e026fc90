// Each SPARK object does what its numbers say.
#include "particles/studio.hpp"

#include <algorithm>
#include <cmath>

namespace wbtest::spark {
namespace {

class Spark : public Studio {};

const std::string long_life = set("life time", "10");

std::string shot(const std::string &direction, const std::string &from = "(0,0,0)", const std::string &force = "1") {
    return burst("StraightEmitter", 1,
                 set("direction", direction) + set("force", force) + set("zone", tag("Point", set("position", from))));
}
std::string with(const std::string &modifier, const std::string &attribs) {
    return long_life + set("modifiers", tag(modifier, attribs));
}
std::string constant(const std::string &parameter, const std::string &value) {
    return set(parameter + " interpolator", tag("FloatDefaultInitializer", set("value", value)));
}
float length(Vec v) {
    return std::hypot(v[0], v[1], v[2]);
}

// The first group fills the second, whose emitter is `base`.
std::string feeding(const std::string &first_group, const std::string &second_group = long_life) {
    return system(first_group + "<Group ref=\"2\">" + second_group + "</Group>");
}
const std::string to_second = "<attrib id=\"target group\" ref=\"2\"/>";

TEST_F(Spark, FlowIsPerSecondAndEndsWithTheTank) {
    const System fx = play(effect(tag("StaticEmitter", set("flow", "60") + set("tank", "45")), set("life time", "2")));
    EXPECT_EQ(fx.step(30).count(), 30u);
    EXPECT_EQ(fx.step(30).count(), 45u);
    EXPECT_EQ(fx.step(120).count(), 0u);
    EXPECT_FALSE(fx.info().playing);
}

TEST_F(Spark, BirthsBeyondTheCapacityAreLost) {
    EXPECT_EQ(play(effect(burst("StaticEmitter", 50), set("capacity", "7"))).step(2).count(), 7u);
}

TEST_F(Spark, ImmortalParticlesStayAndStillOnesDoNotMove) {
    const System fx = play(effect(shot("(1,0,0)"), set("immortal", "true") + set("still", "true")));
    EXPECT_AT(fx.step(200).positions().at(0), 0, 0, 0);
}

TEST_F(Spark, SpeedIsForceOverMass) {
    EXPECT_AT(
        play(effect(shot("(2,0,0)", "(0,1,0)", "6"), long_life + constant("mass", "2"))).step(61).positions().at(0), 3,
        1, 0);
}

TEST_F(Spark, ASphericEmitterKeepsBetweenItsCones) {
    const auto emitter = burst("SphericEmitter", 100, set("direction", "(1,0,0)") + set("angles", "1;2"));
    for (const Vec at : play(effect(emitter, long_life)).step(61).positions()) {
        EXPECT_NEAR(length(at), 1, 1e-3);
        EXPECT_NEAR(std::acos(at[0]), 0.75, 0.251);
    }
}

TEST_F(Spark, NormalsPointInwardInsideASphereUnlessInverted) {
    const auto zone = set("zone", tag("Point", set("position", "(0,0.5,0)"))) + set("normal zone", tag("Sphere"));
    EXPECT_AT(play(effect(burst("NormalEmitter", 1, zone), long_life)).step(61).positions().at(0), 0, -0.5f, 0);
    const auto inverted = burst("NormalEmitter", 1, zone + set("inverted normals", "true"));
    EXPECT_AT(play(effect(inverted, long_life)).step(61).positions().at(0), 0, 1.5f, 0);
}

TEST_F(Spark, ZonesAreSampledInsideOrOnTheirSurface) {
    const auto born_in = [&](const std::string &zone, const char *full) {
        return play(effect(burst("StaticEmitter", 100, set("zone", zone) + set("full", full)))).step().positions();
    };
    for (const Vec at : born_in(tag("Sphere", set("radius", "2")), "false")) EXPECT_NEAR(length(at), 2, 1e-4);
    for (const Vec at : born_in(tag("Box", set("dimensions", "(2,4,6)") + set("front", "(1,0,0)")), "false")) {
        EXPECT_NEAR(std::max({std::abs(at[0]) / 3, std::abs(at[1]) / 2, std::abs(at[2])}), 1, 1e-4);
    }
    for (const Vec at : born_in(tag("Ring", set("normal", "(0,0,1)") + set("radius", "2;3")), "true")) {
        EXPECT_NEAR(length(at), 2.5, 0.501);
        EXPECT_NEAR(at[2], 0, 1e-5);
    }
    for (const Vec at : born_in(tag("Cylinder", set("axis", "(1,0,0)") + set("height", "4")), "false")) {
        EXPECT_NEAR(std::hypot(at[1], at[2]), 1, 1e-4);
        EXPECT_LE(std::abs(at[0]), 2);
    }
}

TEST_F(Spark, TransformsOfObjectsNest) {
    const auto turned = set("transform", "0;1;0;0;-1;0;0;0;0;0;1;0;5;0;0;1");
    EXPECT_AT(play(effect(shot("(1,0,0)", "(2,0,0)"), long_life + turned)).step(61).positions().at(0), 5, 3, 0);
}

TEST_F(Spark, ForcesRunBeforeFrictionWhateverTheFileSays) {
    const auto modifiers =
        set("modifiers", tag("Friction", set("value", "30")) + tag("Gravity", set("value", "(0,-3600,0)")));
    EXPECT_AT(play(effect(burst("StaticEmitter", 1), modifiers)).step(3).positions().at(0), 0, -0.5f, 0);
}

TEST_F(Spark, ForcesPushAsTheirFormulasSay) {
    const auto after_two_steps = [&](const std::string &modifier, const std::string &attribs) {
        return play(effect(burst("StaticEmitter", 1), with(modifier, attribs) + constant("mass", "2")))
            .step(3)
            .positions()
            .at(0);
    };
    const auto push = set("value", "(3600,0,0)"), always = set("zone test", "ZONE_TEST_ALWAYS");
    EXPECT_AT(after_two_steps("LinearForce", push), 0, 0, 0);
    EXPECT_AT(after_two_steps("LinearForce", push + always), 0.5f, 0, 0);
    EXPECT_AT(after_two_steps("LinearForce", push + always + set("parameter", "PARAM_MASS")), 1, 0, 0);
    EXPECT_AT(after_two_steps("LinearForce", push + always + set("relative value", "true") + set("coefficient", "999")),
              60, 0, 0);
    EXPECT_AT(after_two_steps("RandomForce", set("values", "(0,3600,0)")), 0, 0.5f, 0);
    EXPECT_AT(after_two_steps("PointMass", set("position", "(0,0,2)") + set("mass", "3600") + set("offset", "2")), 0, 0,
              0.25f);
    EXPECT_AT(after_two_steps("Gravity", push + set("active", "false")), 0, 0, 0);
}

TEST_F(Spark, AVortexTurnsAndDrawsIn) {
    const auto vortex =
        set("rotation speed", "1.570796") + set("angular speed enabled", "true") + set("attraction speed", "1");
    EXPECT_AT(play(effect(shot("(1,0,0)", "(3,1,0)", "0"), with("Vortex", vortex))).step(61).positions().at(0), 0, 1,
              -2);
}

TEST_F(Spark, EveryShapeOfObstacleBounces) {
    for (const auto &zone : {tag("Plane", set("position", "(0,1,0)")), tag("Ring", set("position", "(0,1,0)")),
                             tag("Sphere"), tag("Box", set("dimensions", "(2,2,2)"))}) {
        const System fx = play(
            effect(shot("(0,-1,0)", "(0,2,0)"), with("Obstacle", set("zone", zone) + set("bouncing ratio", "0.5"))));
        EXPECT_NEAR(fx.step(121).positions().at(0)[1], 1.5, 0.03) << zone;
    }
}

TEST_F(Spark, ADestroyerKillsOnEntryAndAtBirth) {
    const System fx = play(effect(shot("(0,-1,0)", "(0,0.5,0)") + shot("(0,1,0)", "(0,-1,0)"),
                                  with("Destroyer", set("zone", tag("Plane")))));
    EXPECT_EQ(fx.step().count(), 1u);
    EXPECT_EQ(fx.step(28).count(), 1u);
    EXPECT_EQ(fx.step(4).count(), 0u);
}

TEST_F(Spark, CollidingParticlesExchangeMomentum) {
    const System fx = play(effect(shot("(1,0,0)", "(-1.2,0,0)") + shot("(1,0,0)", "(0,0,0)", "0"),
                                  with("Collider", "") + set("radius", "0.1")));
    const auto at = fx.step(121).positions();
    EXPECT_NEAR(at.at(0)[0], -0.2, 0.03);
    EXPECT_NEAR(at.at(1)[0], 1, 0.03);
}

TEST_F(Spark, AnAttachedEmitterFiresAgainstTheVelocity) {
    const auto attacher =
        set("base emitter", shot("(0,0,-1)", "(0,0,0)", "2")) + to_second + set("orientation enabled", "true");
    const auto at = play(feeding(group(shot("(1,0,0)"), with("EmitterAttacher", attacher)))).step(62).positions();
    ASSERT_EQ(at.size(), 2u);
    EXPECT_AT(at[1], FRAME - 2, 0, 0);
}

TEST_F(Spark, ActionsSpawnWhereAParticleIsBornOrDies) {
    const auto spawn = tag("SpawnParticlesAction",
                           set("spawning numbers", "3") + set("base emitter", tag("StaticEmitter")) + to_second);
    const auto actions =
        set("birth action", spawn) + set("death action", tag("ActionSet", set("actions", spawn + spawn)));
    const System fx = play(feeding(group(shot("(1,0,0)"), set("life time", "0.995") + actions)));
    EXPECT_EQ(fx.step().count(), 4u);
    const auto at = fx.step(70).positions();
    ASSERT_EQ(at.size(), 9u);
    EXPECT_AT(at[8], 1, 0, 0);
}

TEST_F(Spark, ColoursFollowTheirGraph) {
    const auto graph =
        tag("ColorGraphInterpolator", set("graph keys", "1;0;0.5") + set("graph values", "0xffff;0xff0000ff;0xff00ff"));
    const System fx =
        play(effect(burst("StaticEmitter", 40), set("life time", "4") + set("color interpolator", graph)));
    for (const Vec expected : {Vec{255, 0, 0}, Vec{127, 127, 0}, Vec{0, 255, 0}, Vec{0, 127, 127}}) {
        const wb_particle_mesh mesh = fx.step().mesh();
        for (const uint8_t *color : {mesh.vertices[0].color, mesh.vertices[159].color}) {
            EXPECT_TRUE(is_near(Vec{1.0f * color[0], 1.0f * color[1], 1.0f * color[2]}, expected, 2));
        }
        fx.step(59);
    }
}

TEST_F(Spark, FloatInterpolatorsDriveTheScale) {
    const auto scale_at_a_quarter = [&](const std::string &type, const std::string &attribs) {
        const auto more = set("life time", "4") + set("scale interpolator", tag(type, attribs));
        return play(effect(burst("StaticEmitter", 1), more, set("scale", "1;0"))).step(61).points().radii[0];
    };
    const auto graph = set("graph keys", "0;0.4;0.8") + set("graph values", "0;8;0");
    EXPECT_NEAR(scale_at_a_quarter("FloatSimpleInterpolator", set("values", "2;6")), 3, 1e-3);
    EXPECT_NEAR(scale_at_a_quarter("FloatRandomInitializer", set("values", "5;6")), 5.5, 0.5);
    EXPECT_NEAR(scale_at_a_quarter("FloatRandomInterpolator", set("values", "1.9;2.1;9.9;10.1")), 4, 0.1);
    EXPECT_NEAR(scale_at_a_quarter("FloatGraphInterpolator", graph), 5, 1e-3);
    EXPECT_NEAR(scale_at_a_quarter("FloatGraphInterpolator", graph + set("graph values 2", "0.2;8.2;0.2")), 5.1, 0.1);
    const auto by_age = graph + set("interpolation type", "INTERPOLATOR_AGE");
    EXPECT_NEAR(scale_at_a_quarter("FloatGraphInterpolator", by_age), 0, 1e-3);
    EXPECT_NEAR(scale_at_a_quarter("FloatGraphInterpolator", by_age + set("looping enabled", "true")), 4, 1e-3);
}

TEST_F(Spark, AQuadHasItsSizeAngleAndAtlasCell) {
    const auto more = constant("texture index", "5") + constant("angle", "0") + constant("rotation speed", "1.570796") +
                      with("Rotator", "");
    const System fx =
        play(effect(burst("StaticEmitter", 1), more, set("scale", "2;1") + set("atlas dimensions", "4;2")));
    const wb_particle_vertex lower_left = fx.step().mesh().vertices[0];
    EXPECT_AT(lower_left.position, -2, -1, 0);
    EXPECT_FLOAT_EQ(lower_left.uv[0], 0.25f);
    EXPECT_FLOAT_EQ(lower_left.uv[1], 1);
    EXPECT_AT(fx.step(60).mesh().vertices[0].position, 1, -2, 0);
}

TEST_F(Spark, AQuadCanStandAlongItsVelocity) {
    const System fx = play(effect(shot("(1,0,0)"), "", set("up orientation", "UP_DIRECTION") + set("scale", "1;3")));
    EXPECT_AT(fx.step().mesh().vertices[3].position, 3, -1, 0);
}

TEST_F(Spark, AModifierThatIsNotLocalStaysInTheWorld) {
    const auto pit = tag("Destroyer", set("local", "false") + set("zone test", "ZONE_TEST_INSIDE") +
                                          set("zone", tag("Sphere", set("position", "(10,0,0)"))));
    const System fx = play(spark::effect(spark::burst("StaticEmitter", 3), set("modifiers", pit)));
    for (const float x : {5.0f, 10.0f}) {
        fx.move_to({x, 0, 0});
        ASSERT_OK(wb_particle_system_respawn(fx, 1));
        EXPECT_EQ(fx.step(3).count(), x == 10 ? 0u : 3u);
    }
}

} // namespace
} // namespace wbtest::spark
