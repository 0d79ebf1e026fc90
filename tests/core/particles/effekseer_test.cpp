// Effekseer nodes are born, move and look as their values say, in old spellings and new.
#include "particles/studio.hpp"

#include <cmath>
#include <cstring>

namespace wbtest::efk {
namespace {

class Effekseer : public Studio {
  protected:
    // The first step is age 0.
    Vec place_at(int age, const std::string &text) {
        return play(text).step(age + 1).positions().at(0);
    }
    void expect_same_bytes(const std::string &older, const std::string &version, const std::string &newer) {
        EXPECT_EQ(read_file(path_of(project(node(older), version))), read_file(path_of(effect(newer))));
    }
};

const std::string hidden = shape(0);

std::string typed(const std::string &block, int type, const std::string &content) {
    return tag(block, tag("Type", std::to_string(type)) + content);
}
std::string key(int index, int frame, double value, const std::string &more = tag("InterpolationType", "1")) {
    return tag("Key" + std::to_string(index),
               tag("Frame", std::to_string(frame)) + tag("Value", std::to_string(value)) + more);
}
std::string x_curve(const std::string &channel, const std::string &more = "") {
    return typed("LocationValues", 3, tag("LocationFCurve/FCurve/Keys", more + tag("X", channel)));
}
std::string words(const std::vector<uint32_t> &numbers) {
    return {reinterpret_cast<const char *>(numbers.data()), 4 * numbers.size()};
}

TEST_F(Effekseer, BirthsFollowOffsetAndIntervalAndEndWithLife) {
    const auto timing = tag("GenerationTime", exactly(2.5)) + tag("GenerationTimeOffset", exactly(3));
    const System fx = play(effect(
        tag("CommonValues", tag("MaxGeneration/Value", "3") + tag("Life", exactly(10)) + tag("Generation", timing))));
    std::string counts;
    for (int frame = 0; frame < 21; frame++) counts += std::to_string(fx.step().count());
    EXPECT_EQ(counts, "000111223333332221100");
    EXPECT_FALSE(fx.info().playing);
}

TEST_F(Effekseer, MinAndMaxDefaultSeparately) {
    const System fx = play(effect(spawns(200, 0.0001, tag("Life/Min", "20"))));
    EXPECT_EQ(fx.step(21).count(), 200u);
    EXPECT_NEAR(fx.step(41).count(), 100, 30);
    EXPECT_EQ(fx.step(42).count(), 0u);
}

TEST_F(Effekseer, LocationFollowsPvaAndEasing) {
    const auto pva =
        tag("Location", xyz(1, 0, 0)) + tag("Velocity", xyz(0, 2, 0)) + tag("Acceleration", xyz(0, 0, 0.5));
    EXPECT_AT(place_at(10, effect(typed("LocationValues", 1, tag("PVA", pva)))), 1, 20, 25);
    const auto eased = [&](const std::string &how) {
        return place_at(25, effect(typed("LocationValues", 2, tag("Easing", tag("End", xyz(64, 0, 0)) + how))))[0];
    };
    EXPECT_NEAR(eased(""), 16, 1e-3);
    EXPECT_NEAR(eased(tag("StartSpeed", "30")), 16 + 9 * (std::tan(75 * 3.14159265 / 180) - 1), 1e-3);
    EXPECT_NEAR(eased(tag("Type", "20")), 1, 1e-3);
    EXPECT_NEAR(eased(tag("Type", "11")), 28, 1e-3);
    EXPECT_NEAR(eased(tag("Type", "61")), 64 * 121.0 / 256, 1e-3);
    EXPECT_NEAR(eased(tag("IsMiddleEnabled", "True") + tag("Middle", xyz(16, 0, 0))), 16, 1e-3);
}

TEST_F(Effekseer, CurvesRunOverFramesOrPercentAndLoop) {
    const auto ramp = key(0, 0, 0) + key(1, 20, 10), frames = tag("Timeline", "0"),
               life = tag("CommonValues/Life", exactly(200));
    EXPECT_AT(place_at(10, effect(life + x_curve(ramp, frames))), 5, 0, 0);
    EXPECT_AT(place_at(10, effect(life + x_curve(ramp))), 2.5f, 0, 0);
    EXPECT_AT(place_at(10, project(node(life + x_curve(ramp)), "1.43")), 5, 0, 0);
    EXPECT_AT(place_at(24, effect(x_curve(ramp, frames))), 10, 0, 0);
    EXPECT_AT(place_at(24, effect(x_curve(ramp + tag("EndType", "1"), frames))), 2, 0, 0);
    EXPECT_AT(place_at(24, effect(x_curve(ramp + tag("EndType", "2"), frames))), 8, 0, 0);
    const auto smooth = key(0, 0, 0, tag("RightX", "10")) + key(1, 30, 27, tag("LeftX", "20"));
    EXPECT_AT(place_at(10, effect(x_curve(smooth, frames))), 7, 0, 0);
    EXPECT_AT(place_at(5, effect(x_curve(smooth, frames))), 3.5f, 0, 0);
}

TEST_F(Effekseer, BirthplacesAreCirclesSpheresAndLines) {
    const auto born = [&](int type, const std::string &block, const std::string &more = "") {
        return play(effect(spawns(2, 1) + more + typed("GenerationLocationValues", type, block)))
            .step(3)
            .positions()
            .at(1);
    };
    const auto circle = tag("Radius", exactly(2)) + tag("Division", "4") + tag("Type", "1");
    EXPECT_AT(born(3, tag("Circle", circle)), -2, 0, 0);
    EXPECT_AT(born(3, tag("Circle", circle + tag("AxisDirection", "1"))), 0, 0, -2);
    EXPECT_AT(born(3, tag("Circle", circle) + tag("EffectsRotation", "True"), moving(0, 1, 0)), -3, 0, 0);
    EXPECT_AT(born(1, tag("Sphere",
                          tag("Radius", exactly(2)) + tag("RotationX", exactly(90)) + tag("RotationY", exactly(90)))),
              2, 0, 0);
    EXPECT_AT(born(4, tag("Line", tag("PositionEnd", xyz(0, 0, 8)) + tag("Division", "5") + tag("Type", "1"))), 0, 0,
              2);
}

TEST_F(Effekseer, AChildTakesItsParentsPoseAlwaysAtBirthOrNever) {
    const auto child = [&](const char *how) {
        const auto common = tag("LocationEffectType", how) + tag("Generation/GenerationTimeOffset", exactly(2.5));
        return place_at(10, project(node(hidden + moving(1, 0, 0), node(tag("CommonValues", common)))));
    };
    EXPECT_AT(child("2"), 10, 0, 0);
    EXPECT_AT(child("1"), 2.5f, 0, 0);
    EXPECT_AT(child("0"), 0, 0, 0);
}

TEST_F(Effekseer, AParentScalesThenTurnsAboutZThenXThenY) {
    const auto child = node(tag("LocationValues/Fixed/Location/X", "1")),
               scale = tag("ScalingValues/Fixed/Scale/X", "3");
    const auto turn = tag("RotationValues/Fixed/Rotation", tag("X", "90") + tag("Z", "90"));
    EXPECT_AT(place_at(0, project(node(hidden + scale + turn, child))), 0, 0, 3);
    const auto spin = typed("RotationValues", 3, tag("AxisPVA/Velocity", exactly(9)));
    EXPECT_AT(place_at(10, project(node(hidden + spin, child))), 0, 0, -1);
}

TEST_F(Effekseer, RemovalFollowsParentsAndChildren) {
    const auto brief = tag("CommonValues/Life", exactly(5));
    EXPECT_AT(place_at(20, project(node(hidden + brief + moving(1, 0, 0), node("")))), 6, 0, 0);
    const System bound =
        play(project(node(hidden + brief, node(tag("CommonValues/Removal/WhenParentIsRemoved", "True")))));
    EXPECT_EQ(bound.step(6).count(), 1u);
    EXPECT_EQ(bound.step().count(), 0u);
    const System waiting =
        play(project(node(tag("CommonValues/Removal/WhenAllChildrenAreRemoved", "True"), node(brief))));
    EXPECT_EQ(waiting.step(7).count(), 1u);
    EXPECT_EQ(waiting.step().count(), 0u);
}

TEST_F(Effekseer, AnOrphanIsNotAdoptedByTheNextInItsParentsPlace) {
    const auto parents = hidden + spawns(2, 10, tag("Life", exactly(5))) + moving(1, 0, 0);
    const auto places = play(project(node(parents, node("")))).step(13).positions();
    EXPECT_AT(places.at(0), 6, 0, 0);
    EXPECT_AT(places.at(1), 2, 0, 0);
}

TEST_F(Effekseer, InACrowdEachKeepsItsOwnMotionAndItsOrderAsOthersDie) {
    const auto velocity = tag("X", exactly(1)) + tag("Y", range(1, 1000));
    const System fx = play(effect(spawns(300, 0.125, tag("Life", range(2, 40))) +
                                  typed("LocationValues", 1, tag("PVA/Velocity", velocity))));
    std::vector<Vec> before;
    size_t most = 0;
    for (int frame = 0; frame < 82; frame++) {
        const std::vector<Vec> now = fx.step().positions();
        auto earlier = before.begin();
        // X is the age. Each but the newborn follows from one of the last frame's, in the same order.
        for (const Vec &at : now) {
            if (at[0] < 2) continue;
            earlier = std::find_if(earlier, before.end(), [&](const Vec &was) {
                return was[0] == at[0] - 1 && std::abs(was[1] / was[0] - at[1] / at[0]) < 1e-3;
            });
            ASSERT_NE(earlier++, before.end()) << "frame " << frame;
        }
        most = std::max(most, now.size());
        before = now;
    }
    EXPECT_GT(most, 100u);
    EXPECT_FALSE(fx.info().playing);
}

TEST_F(Effekseer, ATurnIsRightAtEveryAngleAndBetweenTwoFrames) {
    const float degree = std::acos(-1.0f) / 180;
    const auto arm = tag("LocationValues/Fixed/Location/X", "1");
    const auto spin = hidden + typed("RotationValues", 1, tag("PVA/Velocity/Z", exactly(-107)));
    const System fx = play(project(node(spin, node(arm))));
    for (int age = 0; age < 40; age++)
        EXPECT_AT(fx.step().positions().at(0), std::cos(-107 * age * degree), std::sin(-107 * age * degree), 0);
    const auto late =
        tag("CommonValues", tag("RotationEffectType", "1") + tag("Generation/GenerationTimeOffset", exactly(1.3)));
    EXPECT_AT(place_at(5, project(node(spin, node(arm + late)))), std::cos(-139.1f * degree),
              std::sin(-139.1f * degree), 0);
}

TEST_F(Effekseer, AScaleThatEffekseerWouldShrinkForEverIsRefused) {
    const auto nested = [](const char *mortal) {
        return project(node(
            hidden, node(tag("CommonValues", tag("ScaleEffectType", "1") + tag("Removal/WhenLifeIsExtinct", mortal)))));
    };
    EXPECT_HAS(try_bake(nested("False")).error, ":4: node \"Ember\": a scale inherited at birth");
    EXPECT_EQ(try_bake(nested("True")).error, "");
}

TEST_F(Effekseer, ForcesAddUpInTheWorld) {
    const auto gravity = typed("LocalForceField1", 8, tag("Gravity/Gravity/Y", "-0.1"));
    EXPECT_AT(place_at(9, effect(tag("LocationAbsValues", gravity))), 0, -5.5f, 0);
    const System fx = play(effect(tag("LocationAbsValues", typed("LocalForceField4", 9, tag("Power", "0.1")))));
    auto setup = sized<wb_particle_setup>();
    setup.target[2] = 100;
    ASSERT_OK(wb_particle_system_setup(fx, &setup));
    EXPECT_NEAR(fx.step(10).positions().at(0)[2], 5.5, 0.01);
}

TEST_F(Effekseer, OlderSpellingsBakeToTheSameBytes) {
    expect_same_bytes(tag("CommonValues", tag("MaxGeneration", "3") + tag("GenerationTime", "4") +
                                              tag("RemoveWhenParentIsRemoved", "True")),
                      "1.00", spawns(3, 4, tag("Removal/WhenParentIsRemoved", "True")));
    expect_same_bytes(shape(2, tag("Sprite", tag("ColorAll", "1") + tag("ColorAll_Random/G", range(1, 9)))), "1.62",
                      shape(2, typed("ColorAll", 1, tag("Random/G", range(1, 9)))));
    expect_same_bytes(typed("LocationAbsValues", 2, tag("AttractiveForce/Force", "3")), "1.51",
                      tag("LocationAbsValues", typed("LocalForceField4", 9, tag("Power", "3"))));
    expect_same_bytes(tag("RendererCommonValues/Distortion", "True"), "1.43",
                      tag("RendererCommonValues/Material", "6"));
    const auto material = tag("ColorTexture", "a.png") + tag("AlphaBlend", "2");
    expect_same_bytes(shape(3, tag("Stripe", material)), "",
                      tag("RendererCommonValues", material) + shape(3, tag("TrailTimeSource", "0")));
}

TEST_F(Effekseer, ColoursFadeAndPassToChildren) {
    const auto color = shape(2, tag("ColorAll/Fixed", tag("R", "84") + tag("ColorSpace", "1")));
    const auto fade = tag("RendererCommonValues", tag("FadeOutType", "1") + tag("FadeOut/Frame", "20"));
    const wb_particle_mesh mesh =
        play(project(node(color + fade, node(tag("RendererCommonValues/ColorInheritType", "2"))))).step(96).mesh();
    for (const uint8_t *rgba : {mesh.vertices[0].color, mesh.vertices[4].color}) {
        EXPECT_EQ(std::vector<int>(rgba, rgba + 4), (std::vector<int>{0, 255, 0, 64}));
    }
}

TEST_F(Effekseer, AGradientRunsOverLife) {
    const auto markers = tag("Key0", tag("Position", "0") + tag("ColorR", "0")) + tag("Key1", tag("Position", "0.5"));
    EXPECT_EQ(play(effect(shape(2, typed("ColorAll", 4, tag("Gradient/ColorMarkers", markers)))))
                  .step(11)
                  .mesh()
                  .vertices[0]
                  .color[0],
              51);
}

TEST_F(Effekseer, AFlipbookIsMeasuredInItsTexturesPixels) {
    write("sheet.png", std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\0\x40", 24));
    const auto book = tag("Size", tag("X", "64") + tag("Y", "32")) + tag("FrameCountX", "4") + tag("FrameCountY", "2") +
                      tag("FrameLength", "2");
    const System fx = play(effect(
        tag("RendererCommonValues", tag("ColorTexture", "sheet.png") + tag("UV", "2") + tag("UVAnimation", book))));
    const wb_particle_vertex upper_left = fx.step(11).mesh().vertices[2];
    EXPECT_FLOAT_EQ(upper_left.uv[0], 0.25f);
    EXPECT_FLOAT_EQ(upper_left.uv[1], 0.5f);
}

TEST_F(Effekseer, PixelsAreCountedInImagesOfEveryFormat) {
    // The header of an image of 32 by 64 pixels: its first bytes, and where its width and height have their low byte.
    const auto image = [](std::string bytes, size_t width_at, size_t height_at) {
        bytes.resize(32);
        bytes[width_at] = 32;
        bytes[height_at] = 64;
        return bytes;
    };
    const std::map<std::string, std::string> images = {
        {"a.dds", image("DDS ", 16, 12)},
        {"a.bmp", image("BM", 18, 22)},
        {"a.tga", image("", 12, 14)},
        {"a.jpg", image(std::string("\xFF\xD8\xFF\xC4\0\2\xFF\xC0", 8), 14, 12)},
    };
    const std::string corner = tag("Start", tag("X", "8") + tag("Y", "8")) + tag("Size", tag("X", "0") + tag("Y", "0"));
    for (const auto &[name, bytes] : images) {
        write(name, bytes);
        const std::string values = tag("ColorTexture", name) + tag("UV", "1") + tag("UVFixed", corner);
        const wb_particle_mesh mesh = play(efk::effect(tag("RendererCommonValues", values))).step(2).mesh();
        ASSERT_GT(mesh.vertex_count, 0U) << name;
        EXPECT_FLOAT_EQ(mesh.vertices[0].uv[0], 0.25f) << name;
        EXPECT_FLOAT_EQ(mesh.vertices[0].uv[1], 0.125f) << name;
    }
}

TEST_F(Effekseer, ARingHasThreeRimsAndCanBeAnArc) {
    const auto arc = typed("RingShape", 1, tag("Crescent/EndingAngle_Fixed", "90"));
    const wb_particle_mesh mesh = play(effect(shape(4, tag("Ring", arc + tag("VertexCount", "4"))))).step().mesh();
    ASSERT_EQ(mesh.vertex_count, 15u);
    EXPECT_AT(mesh.vertices[0].position, 0, 2, 0);
    EXPECT_AT(mesh.vertices[13].position, -1.5f, 0, 0);
    EXPECT_EQ(mesh.vertices[12].color[3], 0);
    EXPECT_EQ(mesh.vertices[13].color[3], 255);
}

TEST_F(Effekseer, ARingsEasedRimsAreOpaqueByDefault) {
    const auto eased = tag("OuterColor", "2") + tag("InnerColor", "2");
    const wb_particle_mesh mesh = play(effect(shape(4, tag("Ring", eased)))).step().mesh();
    ASSERT_GT(mesh.vertex_count, 3u);
    for (int rim = 0; rim < 3; rim++) EXPECT_EQ(mesh.vertices[rim].color[3], 255);
}

TEST_F(Effekseer, AShapeWithoutTrianglesHasNoVertices) {
    const std::string ring = read_file(path_of(effect(shape(4, tag("Ring", tag("VertexCount", "4"))))));
    const std::string flat = sealed(replaced(ring, "segments\x04", std::string("segments") + '\0'));
    ASSERT_OK(wb_particle_stage_add(stage, "flat.wbefk", flat.data(), flat.size()));
    const System system(stage, "flat.wbefk");
    EXPECT_EQ(system.step().mesh().vertex_count, 0u);
}

TEST_F(Effekseer, EachParentHasItsOwnStrip) {
    const auto trail = spawns(5, 1, tag("LocationEffectType", "1"));
    const auto mesh_of = [&](const std::string &looks) {
        return play(project(node(hidden + spawns(2, 1) + moving(0, 1, 0), node(trail + looks)))).step(10).mesh();
    };
    wb_particle_mesh mesh = mesh_of(shape(3));
    EXPECT_EQ(mesh.index_count, 2u * 4 * 6);
    EXPECT_AT(mesh.vertices[9].position, 0.5f, 4, 0);
    mesh = mesh_of(shape(6, tag("Track/TrackSizeMiddle_Fixed", "6")));
    EXPECT_EQ(mesh.index_count, 2u * 4 * 12);
    EXPECT_AT(mesh.vertices[6].position, -3, 2, 0);
}

TEST_F(Effekseer, AModelIsBakedInAndSetsTheRadius) {
    std::string model = words({5, 0, 1, 1, 3});
    for (const float x : {0.0f, 1.0f, 4.0f}) {
        std::vector<uint32_t> vertex(15, 0xFFFFFFFF);
        std::fill_n(vertex.begin(), 14, 0);
        std::memcpy(vertex.data(), &x, sizeof x);
        model += words(vertex);
    }
    write("shard.efkmodel", model + words({1, 2, 1, 0}));
    const auto text = effect(shape(5, tag("Model/Model", "shard.fbx")) + tag("ScalingValues/Fixed/Scale/X", "2"));
    const System fx = play(text);
    const wb_particle_mesh mesh = fx.step().mesh();
    EXPECT_EQ(std::vector<uint32_t>(mesh.indices, mesh.indices + mesh.index_count), (std::vector<uint32_t>{2, 1, 0}));
    EXPECT_AT(mesh.vertices[2].position, 8, 0, 0);
    EXPECT_EQ(mesh.batches[0].cull, uint32_t{WB_PARTICLE_CULL_COUNTERCLOCKWISE});
    EXPECT_FLOAT_EQ(fx.points().radii[0], 8);

    write("shard.efkmodel", model + words({1, 2, 1, 3}));
    EXPECT_HAS(try_bake(text).error, "shard.efkmodel has a bad vertex or face");
    write("shard.efkmodel", model);
    EXPECT_HAS(try_bake(text).warnings, "shard.efkmodel is no .efkmodel");
}

} // namespace
} // namespace wbtest::efk
