// Every variant of the matching kernels that this processor can run must agree with a bit-by-bit reference.
extern "C" {
#include "query/kernels.h"
}

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

namespace {

using Words = std::array<uint64_t, 64>;

bool has(const Words &words, uint32_t row) {
    return (words[row / 64] >> (row % 64) & 1) != 0;
}

// From empty to full, both as scattered bits and as runs.
std::vector<Words> samples() {
    std::mt19937 random(1);
    std::vector<Words> all;
    for (uint32_t run : {1, 7, 64, 100}) {
        for (uint32_t percent : {0, 1, 10, 50, 90, 99, 100}) {
            Words words{};
            bool set = false;
            for (uint32_t row = 0; row < 4096; row++) {
                if (row % run == 0) set = random() % 100 < percent;
                words[row / 64] |= static_cast<uint64_t>(set) << (row % 64);
            }
            all.push_back(words);
        }
    }
    return all;
}

std::vector<const wbi_kernels *> variants() {
    std::vector<const wbi_kernels *> all;
    while (const wbi_kernels *next = wbi_kernels_variant(static_cast<uint32_t>(all.size()))) all.push_back(next);
    return all;
}

class Kernels : public testing::TestWithParam<const wbi_kernels *> {};

TEST_P(Kernels, IntersectAndSubtractWordByWord) {
    for (const Words &left : samples()) {
        for (const Words &right : samples()) {
            Words both = left;
            Words only = left;
            GetParam()->intersect(both.data(), right.data());
            GetParam()->subtract(only.data(), right.data());
            for (size_t i = 0; i < 64; i++) {
                ASSERT_EQ(both[i], left[i] & right[i]);
                ASSERT_EQ(only[i], left[i] & ~right[i]);
            }
        }
    }
}

TEST_P(Kernels, CountAndListTheSetRows) {
    for (const Words &words : samples()) {
        std::vector<uint16_t> expected;
        uint64_t blocks = 0;
        uint32_t runs = 0;
        for (uint32_t row = 0; row < 4096; row++) {
            if (!has(words, row)) continue;
            expected.push_back(static_cast<uint16_t>(row));
            blocks |= uint64_t{1} << (row / 64);
            if (row == 0 || !has(words, row - 1)) runs++;
        }
        const wbi_survey survey = GetParam()->survey(words.data(), UINT64_MAX);
        EXPECT_EQ(survey.blocks, blocks);
        EXPECT_EQ(survey.count, expected.size());
        EXPECT_EQ(survey.runs, runs);

        const uint16_t guard = 0xFFFF;
        std::vector<uint16_t> rows(expected.size() + WBI_EXPAND_SLACK + 1, guard);
        GetParam()->expand(words.data(), blocks, rows.data());
        EXPECT_EQ(rows.back(), guard);
        rows.resize(expected.size());
        EXPECT_EQ(rows, expected);
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Kernels, testing::ValuesIn(variants()),
                         [](const auto &test) { return test.param->name; });

TEST(KernelChoice, TakesTheLastVariantThatRuns) {
    EXPECT_STREQ(variants().front()->name, "portable");
    EXPECT_EQ(wbi_kernels_best(), variants().back());
#ifdef WBI_X86_64
    EXPECT_GE(variants().size(), 2u);
#endif
}

} // namespace
