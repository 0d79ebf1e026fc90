// The baker redoes just what changed, and one bad file does not stop it.
#include "allocator.hpp"
#include "particles/studio.hpp"

namespace wbtest {
namespace {

using Names = std::vector<std::string>;

class Bake : public Studio {
  protected:
    void SetUp() override {
        Studio::SetUp();
        write("fire.spark", spark::textured("art/flame.png"));
        write("magic/aura.efkproj", efk::textured("../art/flame.png"));
        write("magic/rune.EFKPROJ", efk::textured("rune.png"));
        write("art/flame.png", "flame");
        write("magic/rune.png", "rune");
    }
    const Names all{"fire.spark", "magic/aura.efkproj", "magic/rune.EFKPROJ"}, flames{all[0], all[1]};
};

TEST_F(Bake, OutputsRepeatTheLayoutAndTheSameBytes) {
    const Report report = bake();
    EXPECT_OK(report.status);
    EXPECT_EQ(report.named(WB_PARTICLE_BAKED), all);
    EXPECT_OK(bake_folder(sources, home / "deep/er").status);
    for (const char *name : {"fire.wbspk", "magic/aura.wbefk", "magic/rune.wbefk"}) {
        EXPECT_FALSE(read_file(baked / name).empty());
        EXPECT_EQ(read_file(baked / name), read_file(home / "deep/er" / name));
    }
    EXPECT_STREQ(System(stage, (baked / "magic/aura.wbefk").string()).step().mesh().batches[0].texture,
                 "art/flame.png");
}

TEST_F(Bake, OnlyWhatUsesAChangedDeletedOrRenamedFileIsRebaked) {
    bake();
    EXPECT_EQ(bake().named(WB_PARTICLE_UNCHANGED), all);
    write("art/flame.png", "FLAME");
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), flames);
    fs::rename(sources / "art/flame.png", sources / "art/blaze.png");
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), flames);
    EXPECT_HAS(bake().files.at("fire.spark").warnings, "art/flame.png is missing");
    fs::rename(sources / "art/blaze.png", sources / "art/flame.png");
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), flames);
    fs::remove(sources / "magic/rune.png");
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), Names{all[2]});
    write("fire.spark", spark::textured("art/blaze.png"));
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), Names{all[0]});
    EXPECT_EQ(bake(WB_PARTICLE_BAKE_FORCE).named(WB_PARTICLE_BAKED), all);
}

TEST_F(Bake, ALostOrChangedOutputOrLedgerIsMadeAgain) {
    bake();
    fs::remove(baked / "fire.wbspk");
    std::ofstream(baked / "magic/aura.wbefk") << "edited";
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), flames);
    fs::resize_file(baked / ".worldbit-bake", 40);
    EXPECT_EQ(bake().named(WB_PARTICLE_BAKED), all);
}

TEST_F(Bake, AnotherBakersOutputsAreAllRebaked) {
    bake();
    std::string ledger = read_file(baked / ".worldbit-bake");
    for (size_t at = 0; (at = ledger.find("baker", at)) != std::string::npos; at++) ledger[at + 8] ^= 1;
    std::ofstream(baked / ".worldbit-bake", std::ios::binary) << sealed(ledger);
    fs::remove(sources / "fire.spark");
    const Report report = bake();
    EXPECT_EQ(report.info.baked, 2u);
    EXPECT_EQ(report.info.removed, 1u) << "the ledger itself must still have been readable";
}

TEST_F(Bake, OnlyTheOutputsOfDeletedSourcesAreDeleted) {
    bake();
    fs::create_directories(home / "other");
    fs::rename(sources / "fire.spark", home / "other/torch.spark");
    EXPECT_OK(bake_folder(home / "other", baked).status);
    EXPECT_TRUE(fs::exists(baked / "fire.wbspk"));
    EXPECT_EQ(bake().named(WB_PARTICLE_REMOVED), Names{"fire.spark"});
    EXPECT_FALSE(fs::exists(baked / "fire.wbspk"));
    EXPECT_TRUE(fs::exists(baked / "torch.wbspk"));
}

TEST_F(Bake, SourcesThatMovedStillOwnTheirOutputs) {
    bake();
    fs::rename(sources, home / "moved");
    EXPECT_EQ(bake_folder(home / "moved", baked).named(WB_PARTICLE_UNCHANGED), all);
    fs::remove(home / "moved/fire.spark");
    EXPECT_EQ(bake_folder(home / "moved", baked).named(WB_PARTICLE_REMOVED), Names{"fire.spark"});
    EXPECT_FALSE(fs::exists(baked / "fire.wbspk"));
}

TEST_F(Bake, OneFileWhoseTextureIsAboveItIsToldToNameItsRoot) {
    EXPECT_HAS(bake_folder(sources / all[1], baked).files.at("aura.efkproj").error, "--root");
}

TEST_F(Bake, ABadFileStopsNoOtherAndKeepsItsLastOutput) {
    bake();
    const std::string good = read_file(baked / "fire.wbspk");
    write("fire.spark", "<SPARK>\n<System>");
    write("zap.spark", spark::textured("art/flame.png"));
    Report report;
    EXPECT_FAILS((report = bake()).status, WB_PARTIAL_FILES, "fire.spark:2: broken XML");
    EXPECT_EQ(report.named(WB_PARTICLE_BAKED), Names{"zap.spark"});
    EXPECT_EQ(read_file(baked / "fire.wbspk"), good);
    EXPECT_EQ(bake().info.failed, 1u);
}

TEST_F(Bake, BakedFilesAreNoSources) {
    for (const char *name : {"a.wbspk", "a.wbefk", "a.spk", "a.efk", "a.efkefc"}) write(name, "x");
    const Report report = bake();
    EXPECT_EQ(report.info.failed, 5u);
    EXPECT_HAS(report.files.at("a.efk").error, "is baked or packed");
    EXPECT_FAILS(bake_folder(sources, sources).status, WB_ERROR_ARGUMENT, "another folder");
}

TEST_F(Bake, StrictnessTurnsWarningsIntoFailuresEvenWhenUpToDate) {
    fs::remove(sources / "magic/rune.png");
    EXPECT_FAILS(bake(WB_PARTICLE_BAKE_STRICT).status, WB_PARTIAL_FILES, "magic/rune.png is missing");
    EXPECT_FALSE(fs::exists(baked / "magic/rune.wbefk"));
    EXPECT_OK(bake().status);
    EXPECT_EQ(bake(WB_PARTICLE_BAKE_STRICT).named(WB_PARTICLE_FAILED), Names{all[2]});
}

TEST_F(Bake, TheSearchPassesOverItsOutputHiddenFilesAndLoops) {
    write("._fire.spark", "resource fork");
#ifndef _WIN32 // There, making a link takes a privilege.
    fs::create_directory_symlink(sources, sources / "magic/again");
#endif
    EXPECT_EQ(bake_folder(sources, sources / "out").info.baked, 3u);
    EXPECT_EQ(bake_folder(sources, sources / "out").files.size(), 3u);
}

#ifndef _WIN32
TEST_F(Bake, ALinkMayNotLeadADependencyOutOfTheRoot) {
    fs::rename(sources / "magic/rune.png", home / "rune.png");
    fs::create_symlink(home / "rune.png", sources / "magic/rune.png");
    EXPECT_FAILS(bake().status, WB_PARTIAL_FILES, "leaves the source root through a link");
}
#endif

TEST_F(Bake, AFailingCallbackStopsItAndKeepsWhatWasDone) {
    const std::string from = sources.string(), to = baked.string();
    const wb_particle_bake_desc desc{
        sizeof desc,  0,
        from.c_str(), to.c_str(),
        nullptr,      [](void *, const wb_particle_bake_item *) { return wb_fail(WB_ERROR_CALLBACK, "enough"); }};
    EXPECT_FAILS(wb_particle_bake(&desc, nullptr), WB_PARTIAL_CALLBACK, "enough");
    EXPECT_EQ(bake().named(WB_PARTICLE_UNCHANGED), Names{all[0]});
}

TEST_F(Bake, MisuseIsAnError) {
    EXPECT_FAILS(wb_particle_bake(nullptr, nullptr), WB_ERROR_ARGUMENT, "desc");
    EXPECT_FAILS(bake_folder(home / "nowhere", baked).status, WB_ERROR_IO, "nowhere");
    EXPECT_FAILS(bake_folder(sources / "art/flame.png", baked).status, WB_ERROR_ARGUMENT, "no source");
    EXPECT_FAILS(bake_folder(sources, sources / "fire.spark").status, WB_ERROR_IO, "fire.spark");
}

TEST_F(Bake, RunningOutOfMemoryAnywhereIsAnErrorAndLeaksNothing) {
    for (int64_t allowed = 0;; allowed++) {
        Allocator allocator;
        allocator.fail_after(allowed, true);
        const Report report = bake_folder(sources, baked, WB_PARTICLE_BAKE_FORCE, allocator.get());
        ASSERT_EQ(allocator.live_blocks(), 0);
        ASSERT_EQ(report.status == WB_OK, allocator.failures() == 0) << allowed;
        if (report.status == WB_OK) break;
    }
}

} // namespace
} // namespace wbtest
