// The report's figures and verdicts, on made-up outcomes.
#include "report.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <sstream>

namespace bench {
namespace {

class Report : public testing::Test {
  protected:
    void expect_printed(const std::string &part) {
        std::ostringstream out;
        tally = {};
        print_table(out, {"Title"}, {measurement}, tally);
        EXPECT_NE(out.str().find(part), std::string::npos) << out.str();
    }

    Measurement measurement = {{"key", "work", "ns", {}, {{0.5, {ENTT, ENTT_GROUP}, "EnTT"}}}, 100'000, {}};
    Tally tally;
};

TEST_F(Report, ComparesTheBestSampleWithThePeersBestForm) {
    measurement.columns = {{WORLDBIT, {{{5, 4}, 7}, {{3}, 7}}}, {ENTT, {{{30}, 7}}}, {ENTT_GROUP, {{{12}, 7}}}};
    expect_printed("| work | 100,000 | ns | 3 | 30 | 12 | 0.25x EnTT (target 0.5, met) | 0000000000000007 |");
    EXPECT_EQ(tally.met, 1);
    EXPECT_TRUE(tally.mismatches.empty());
}

TEST_F(Report, MarksAMissedTarget) {
    measurement.columns = {{WORLDBIT, {{{3}, 7}}}, {ENTT, {{{4}, 7}}}};
    expect_printed("0.75x EnTT (target 0.5, **missed**)");
    EXPECT_EQ(tally.missed, 1);
}

TEST_F(Report, DoesNotCountATargetWhosePeerIsAbsent) {
    measurement.columns = {{WORLDBIT, {{{3}, 7}}}};
    expect_printed("no EnTT (target 0.5)");
    EXPECT_EQ(tally.met, 0);
    EXPECT_EQ(tally.unjudged, 1);
}

TEST_F(Report, AnotherChecksumInAnyRoundIsAMismatch) {
    measurement.columns = {{WORLDBIT, {{{3}, 7}, {{3}, 8}}}, {ENTT, {{{4}, 7}}}};
    expect_printed("**mismatch**");
    ASSERT_EQ(tally.mismatches.size(), 1U);
    EXPECT_EQ(tally.mismatches[0], "key at 100000: Worldbit gave 0000000000000008 and EnTT gave 0000000000000007");
}

TEST_F(Report, AWrongTotalIsAMismatchEvenIfAllAgreeOnIt) {
    measurement.row.total = 42;
    measurement.columns = {{WORLDBIT, {{{3}, 7, 41}}}, {ENTT, {{{4}, 7, 41}}}};
    expect_printed("**mismatch**");
    EXPECT_EQ(tally.mismatches.size(), 2U);
}

TEST_F(Report, GivesFramesABestWindowAMedianAndAP99) {
    std::vector<double> frames(200);
    std::iota(frames.begin(), frames.end(), 1);
    measurement.row.summary = Summary::FRAMES;
    measurement.columns = {{WORLDBIT, {{frames, 7}}}};
    expect_printed("| work | 100,000 | ns | 10.5 |");
    expect_printed("| work, median | 100,000 | ns | 100 |");
    expect_printed("| work, p99 | 100,000 | ns | 198 |");
}

} // namespace
} // namespace bench
