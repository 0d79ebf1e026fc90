// The baked formats are frozen: released files keep playing, and damaged ones are refused.
#include "particles/studio.hpp"

#include <cstring>

namespace wbtest {
namespace {

const fs::path golden = fs::path(WB_TEST_DIR) / "particles/golden",
               examples = fs::path(WB_TEST_DIR) / "../../examples/effects";

struct Golden {
    const char *name;
    uint32_t count; // After a second, with seed 1.
    Vec last;
};

class Format : public Studio, public testing::WithParamInterface<Golden> {
  protected:
    const std::string bytes = read_file(golden / GetParam().name);

    wb_status add(const std::string &data) {
        return wb_particle_stage_add(stage, GetParam().name, data.data(), data.size());
    }
};
INSTANTIATE_TEST_SUITE_P(Version1, Format,
                         testing::Values(Golden{"fireworks.wbspk", 143, {-0.6313f, 2.1434f, 0.2878f}},
                                         Golden{"portal.wbefk", 124, {1.0342f, 1.7212f, 0}}));

TEST_P(Format, AReleasedFilePlaysAsItDid) {
    ASSERT_OK(add(bytes));
    const System fx(stage, GetParam().name);
    EXPECT_EQ(fx.step(60).count(), GetParam().count);
    EXPECT_TRUE(is_near(fx.positions().back(), GetParam().last, 1e-3f));
}

TEST_P(Format, TheBakerWritesItByteForByteOnEveryPlatform) {
    const Report report = bake_folder(examples, baked, WB_PARTICLE_BAKE_STRICT);
    ASSERT_OK(report.status);
    EXPECT_EQ(read_file(baked / GetParam().name), bytes);
}

TEST_P(Format, EveryCutAndEveryChangedByteIsRefused) {
    for (size_t at = 0; at < bytes.size(); at++) {
        std::string changed = bytes;
        changed[at] ^= 4;
        ASSERT_EQ(add(changed), WB_ERROR_CORRUPT) << at;
        ASSERT_EQ(add(bytes.substr(0, at)), WB_ERROR_CORRUPT) << at;
    }
}

TEST_P(Format, BoundsMustBeThereFiniteAndTheRightWayOut) {
    const size_t row = bytes.find("bounds") + 6, radius = bytes.find("radius") + 7;
    const auto with_radius = [&](const char *number) { return sealed(std::string(bytes).replace(radius, 2, number)); };
    EXPECT_FAILS(add(with_radius("\x7F\xC0")), WB_ERROR_CORRUPT, "`radius` of its bounds");
    EXPECT_FAILS(add(with_radius("\xBF\x80")), WB_ERROR_CORRUPT, "inside out");
    EXPECT_FAILS(add(sealed(std::string(bytes).replace(row, radius + 4 - row, "\x90"))), WB_ERROR_CORRUPT, "no bounds");
}

TEST_P(Format, ATableThatDeclaresMoreRowsThanItHasIsRefusedBeforeRoomIsMadeForThem) {
    EXPECT_FAILS(add(sealed(replaced(bytes, "bounds\x91", "bounds\xDD\xFF\xFF\xFF\xFF"))), WB_ERROR_CORRUPT,
                 "MessagePack");
}

TEST_P(Format, ANewerVersionOrTheOtherFormatIsNamed) {
    EXPECT_FAILS(add(sealed(replaced(bytes, "version\x01", "version\x02"))), WB_ERROR_VERSION, "format version 2");
    EXPECT_FAILS(add(sealed(replaced(bytes, "\xA5wb", "\xA5xx"))), WB_ERROR_CORRUPT, "is not a wb");
}

TEST_P(Format, WhateverPassesTheChecksPlaysAndDrawsSafely) {
    int played = 0;
    for (size_t at = 0; at < bytes.size(); at++) {
        const char flip = "\x01\x42\x80"[at % 3];
        std::string changed = bytes;
        changed[at] = static_cast<char>(changed[at] ^ flip);
        if (add(sealed(changed)) != WB_OK) continue;
        const System fx(stage, GetParam().name, 1, 24);
        ASSERT_OK(wb_particle_system_update(fx, 0.7f));
        const wb_particle_mesh mesh = fx.mesh();
        ASSERT_TRUE(!mesh.index_count || mesh.indices[mesh.index_count - 1] < mesh.vertex_count);
        ASSERT_LE(fx.points().count, 24u);
        ASSERT_OK(wb_particle_system_destroy(fx));
        played++;
    }
    EXPECT_GT(played, 100);
}

} // namespace
} // namespace wbtest
