// Sources as people save them bake alike, and bad ones are refused by file, line and name.
#include "particles/studio.hpp"

#include <clocale>
#include <iostream>

namespace wbtest {
namespace {

using spark::set;

class Input : public Studio {
  protected:
    const std::vector<std::string> samples{
        spark::effect(spark::burst("RandomEmitter", 9, set("force", "0.5;1.25e0")), "", set("texture", "art/a.png")),
        efk::effect(efk::moving(0.5, 1.25, 0) + tag("RendererCommonValues/ColorTexture", "art/a.png"))};

    void expect_refusal(const std::string &text, const std::string &culprit) {
        const Outcome file = try_bake(text);
        EXPECT_HAS(file.error, culprit);
        EXPECT_FALSE(fs::exists(baked / file.output)) << culprit;
    }
};

std::string utf16(const std::string &ascii, bool big) {
    std::string wide = big ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : ascii) wide += big ? std::string{'\0', c} : std::string{c, '\0'};
    return wide;
}

std::string repeated(const std::string &text, int count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

TEST_F(Input, EncodingsLineEndsCommentsAndBackslashesChangeNothing) {
    const std::string declaration = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";
    for (const std::string &text : samples) {
        const std::string expected = read_file(path_of(text)), declared = declaration + text;
        for (const std::string &variant :
             {"\xEF\xBB\xBF" + declared, "\n  " + declared, replaced(text, "\n", "\r\n"), utf16(declared, false),
              utf16(text, true), replaced(declared, "utf-8", "utf-16"), replaced(text, "\n", "<!-- a <note> -->\n"),
              replaced(text, "art/", ".\\art\\"), replaced(text, "art/", "&#97;rt//"),
              replaced(text, "0.5", " +.50 ")}) {
            EXPECT_EQ(read_file(path_of(variant)), expected) << variant;
        }
    }
}

TEST_F(Input, ADecimalCommaLocaleChangesNothing) {
    const std::vector<std::string> expected{read_file(path_of(samples[0])), read_file(path_of(samples[1]))};
    if (!std::setlocale(LC_NUMERIC, "de_DE.UTF-8") && !std::setlocale(LC_NUMERIC, "German_Germany")) {
        std::cout << "the locale de_DE.UTF-8 is not installed, so baking under it is not tried\n";
        GTEST_SKIP();
    }
    EXPECT_STREQ(std::localeconv()->decimal_point, ",");
    for (size_t i = 0; i < samples.size(); i++) EXPECT_EQ(read_file(path_of(samples[i])), expected[i]);
    std::setlocale(LC_NUMERIC, "C");
}

TEST_F(Input, PathsStayRelativeCleanAndInside) {
    for (const auto &source : {spark::textured, efk::textured}) {
        for (const char *path : {"/art/a.png", "C:\\art\\a.png", "\\\\host\\a.png"})
            expect_refusal(source(path), "is absolute");
        for (const char *path : {"a&#9;b.png", "a&#10;b.png", "a&#127;.png"})
            expect_refusal(source(path), "control character");
        for (const char *path : {"../a.png", "art\\..\\..\\a.png"})
            expect_refusal(source(path), "leaves the source root");
    }
    expect_refusal(spark::effect(spark::burst("StaticEmitter", 1), "", set("effect", "../a.fofx")),
                   "leaves the source root");
}

TEST_F(Input, BrokenXmlIsRefusedWithItsLine) {
    expect_refusal("<SPARK>\n\n<System></SPARK>", "effect1.spark:3: broken XML");
    expect_refusal("", "effect2.efkproj:1: broken XML");
    expect_refusal("<Project/>", "must be <EffekseerProject>");
    expect_refusal("\n<!DOCTYPE a [<!ENTITY e \"&e;&e;\">]><SPARK>&e;</SPARK>",
                   ":2: a DOCTYPE that can declare an entity");
    expect_refusal("<SPARK>" + repeated("<a>", 100000), "more than 128 deep");
}

TEST_F(Input, NumbersMustBeFinite) {
    for (const std::string &text : samples) {
        for (const char *number : {"NaN", "inf", "1e39", "0,5", "half"})
            expect_refusal(replaced(text, "0.5", number), "finite number");
    }
    const auto weightless = set("mass interpolator", tag("FloatDefaultInitializer", set("value", "0")));
    expect_refusal(spark::effect(spark::burst("RandomEmitter", 1), weightless), "infinity");
}

TEST_F(Input, AColourOfTooManyDigitsIsRefused) {
    const std::string values = set("values", "0xFF;0x123456789ABCDEF");
    for (const std::string &colours :
         {tag("ColorSimpleInterpolator", values),
          tag("ColorGraphInterpolator", set("graph keys", "0") + set("graph values", "0x123456789ABCDEF"))})
        expect_refusal(spark::effect(spark::burst("StaticEmitter", 1), set("color interpolator", colours)),
                       "colour such as");
}

TEST_F(Input, AnOlderRenderersDrawSizeIsAWarning) {
    const Outcome file = try_bake(spark::effect(spark::burst("StaticEmitter", 1), "", set("draw size", "64;48")));
    EXPECT_EQ(file.outcome, WB_PARTICLE_BAKED);
    EXPECT_HAS(file.warnings, "`draw size` has no effect");
}

TEST_F(Input, SparkFaultsAreNamed) {
    const std::string one = spark::burst("StaticEmitter", 1);
    const auto with = [&](const std::string &more) { return spark::effect(one, more); };
    expect_refusal(replaced(with(set("modifiers", "<Tornado/>")), "<Group>", "<Group name=\"Dust\">"),
                   "effect1.spark:5: Tornado in Group \"Dust\": the type Tornado is not supported");
    expect_refusal(with(set("lifetime", "2")), "`lifetime` (\"2\") is no attrib");
    expect_refusal(with("<attrib id=\"capacity\">5</attrib>"), "holds its value as text");
    expect_refusal(with(set("modifiers", "<Ref ref=\"9\"/>")), "dangling reference: no object has ref=\"9\"");
    expect_refusal(with(set("modifiers", "<Point/>")), "wants a modifier, and has a Point");
    expect_refusal(with(set("modifiers", "<Rotator ref=\"1\"/><Rotator ref=\"1\"/>")), "another object has ref=\"1\"");
    expect_refusal(
        with(set("death action", "<ActionSet ref=\"1\">" + set("actions", "<Ref ref=\"1\"/>") + "</ActionSet>")),
        "cyclic reference");
    expect_refusal(with(set("capacity", "4000000000")), "from 1 to 1000000");
    expect_refusal(with(set("life time", "0")), "must be above 0");
    expect_refusal(with(set("color interpolator", tag("ColorDefaultInitializer", set("value", "0xffffff00")))),
                   "never shows a visible particle");
    expect_refusal(spark::effect(spark::burst("StaticEmitter", 0)), "never shows a visible particle");
    expect_refusal(spark::effect(spark::burst("StaticEmitter", -1)), "the tank is endless");
    expect_refusal(replaced(with(""), "<SPARK>", "<SPARK version=\"2\">"), "dialect");
    expect_refusal("<SPARK><System/><System/></SPARK>", "only one System");
}

TEST_F(Input, UnsupportedEffekseerFeaturesAreNamed) {
    expect_refusal(efk::effect(tag("SoundValues/Type", "1")),
                   "effect1.efkproj:3: node \"Ember\": a sound (SoundValues/Type 1) is not supported");
    const std::vector<std::array<const char *, 3>> cases = {
        {"GpuParticles/Enabled", "True", "GPU particle"},
        {"LocationValues/Type", "4", "NURBS"},
        {"LocationValues/Type", "5", "view offset"},
        {"RotationValues/Type", "7", "velocity"},
        {"ScalingValues/Type", "9", "ScalingValues/Type is \"9\""},
        {"GenerationLocationValues/Type", "2", "spawning on a model"},
        {"LocationAbsValues/LocalForceField2/Type", "1", "turbulence"},
        {"CommonValues/Generation/Timing", "1", "trigger"},
        {"CommonValues/Life/DynamicEquationMax", "0", "dynamic equation"},
        {"KillRulesValues/Type", "1", "kill rule"},
        {"CollisionsValues/IsGroundCollisionEnabled", "True", "collision"},
        {"RendererCommonValues/Material", "128", "custom material"},
        {"RendererCommonValues/CustomData1/CustomData", "20", "custom data"},
        {"AdvancedRendererCommonValuesValues/SoftParticleParams/Enabled", "True", "SoftParticleParams"},
        {"DepthValues/DepthOffset", "2", "depth offset"},
        {"DrawingValues/Type", "7", "DrawingValues/Type"},
        {"Wobble", "", "Node/Wobble"},
    };
    for (const auto &[path, value, culprit] : cases) expect_refusal(efk::effect(tag(path, value)), culprit);
    expect_refusal(efk::effect(efk::shape(3, tag("Ribbon/SplineDivision", "4"))), "spline");
    expect_refusal(efk::effect(efk::shape(6) + tag("DepthValues/ZSort", "1")), "Z-sorted strip");
    EXPECT_HAS(try_bake(efk::effect(tag("CommonValues/Lfie", "3"))).warnings, "CommonValues/Lfie is unknown");
}

TEST_F(Input, AbsurdEffekseerCountsAreRefused) {
    expect_refusal(efk::effect(efk::spawns(2000000000, 0)), "instances in one frame");
    expect_refusal(efk::effect(efk::shape(4, tag("Ring/VertexCount", "99999999"))), "from 1 to 1024");
    expect_refusal(efk::project(repeated(efk::node(""), 1025)), "more than 1024 nodes");
}

} // namespace
} // namespace wbtest
