// Snapshots that are truncated, damaged, inconsistent or too new are refused, and change nothing.
#include "allocator.hpp"
#include "forgery.hpp"

using namespace wbtest;
using forge::array;
using forge::chunk;
using forge::column;
using forge::file;
using forge::num;
using forge::preamble;
using forge::raw;
using forge::record;
using forge::rows;
using forge::str;

namespace {

const wb_entity first = entity_at(0, 1);
const wb_entity second = entity_at(1, 1);
const wb_entity third = entity_at(2, 1);

// The load fails so, allocates little, and leaves a world as it was.
testing::AssertionResult refused(const Bytes &bytes, const std::string &culprit, wb_status status = WB_ERROR_CORRUPT) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    world.spawn({Position{1, 2}});
    const Bytes before = save(world);
    allocator.reset_peak();
    const int64_t resting = allocator.live_bytes();
    testing::AssertionResult result = is_failure(try_load(world, bytes), status, culprit);
    EXPECT_LT(allocator.peak_bytes() - resting, 200000);
    EXPECT_EQ(save(world), before);
    return result;
}

} // namespace

TEST(Damage, EveryTruncationAndEveryFlippedByteIsRefused) {
    const World source;
    const Scene scene(source);
    const World world;
    churn(world, 1, 50);
    const Bytes before = save(world);
    for (const uint32_t flags : Indexes{0, WB_SAVE_COMPRESS}) {
        const Bytes bytes = save(source, scope(WB_SNAPSHOT_WORLD, flags));
        for (size_t at = 0; at < bytes.size(); at++) {
            ASSERT_TRUE(is_failure(try_load(world, bytes.substr(0, at)), WB_ERROR_CORRUPT, at ? "truncated" : "empty"));
            for (const int bits : {0x01, 0x80, 0xFF}) {
                Bytes flipped = bytes;
                flipped[at] = static_cast<char>(flipped[at] ^ bits);
                ASSERT_EQ(try_load(world, flipped), WB_ERROR_CORRUPT) << "byte " << at;
            }
        }
    }
    EXPECT_EQ(save(world), before);
}

TEST(Damage, AnyByteChangedUnderARightChecksumGivesAnErrorOrAValidWorld) {
    const World source;
    const Scene scene(source);
    const Bytes bytes = save(source);
    int accepted = 0;
    for (size_t at = 11; at < bytes.size() - 23; at++) {
        for (const int bits : {0x01, 0x04, 0x80}) {
            Bytes body = bytes.substr(0, bytes.size() - 23);
            body[at] = static_cast<char>(body[at] ^ bits);
            const World world;
            const Bytes before = save(world);
            const uint32_t flags = WB_LOAD_ADOPT_UNKNOWN | (bits == 0x04 ? WB_LOAD_AS_NEW : 0);
            const wb_status status = try_load(world, forge::sealed(body), how(flags));
            accepted += status == WB_OK;
            ASSERT_TRUE(status == WB_OK || save(world) == before) << "byte " << at;
            ASSERT_OK(wb_world_validate(world)) << "byte " << at;
        }
    }
    EXPECT_GT(accepted, 0);
}

TEST(Damage, OtherFilesAreToldApart) {
    const World world;
    EXPECT_TRUE(refused("{\"entities\": []}", "not a Worldbit snapshot"));
    EXPECT_TRUE(refused("\x1F\x8B\x08 and so on", "gzip"));
    EXPECT_TRUE(refused("\xEF\xBB\xBF" + save(world), "saved as text"));
    EXPECT_TRUE(refused(save(world) + "\n", "follow its end"));
}

TEST(Forgery, ThatFollowsTheFormatPageLoads) {
    const World world;
    load(world, file(preamble() + chunk() + column(forge::CHILD_OF, rows({1}), raw({first})) +
                     column(forge::NAME, rows({2}), raw<uint32_t>({2}) + "hi")));
    EXPECT_EQ(world.sources(WB_CHILD_OF, first), Ids{second});
    EXPECT_EQ(world.text(world.get<Name>(third).text), "hi");
}

TEST(Growth, UnknownKeysAndSkippableRecordsAreIgnored) {
    const World world;
    load(world, file(preamble() + record("thumbnail", {}, "abc", 4) + record("more", {}, "def") +
                     chunk({{"colour", array({str("red")})}})));
    EXPECT_EQ(world.info().loaded_count, 3u);
}

TEST(Growth, WhatNeedsANewerLibrarySaysSo) {
    Bytes newer = file(preamble());
    newer[10] = 2;
    EXPECT_TRUE(refused(newer, "format 2", WB_ERROR_VERSION));
    EXPECT_TRUE(refused(file(preamble() + record("portal", {})), "'portal'", WB_ERROR_VERSION));
    EXPECT_TRUE(refused(file(preamble() + record("random", {}, "", 9)), "newer", WB_ERROR_VERSION));
    EXPECT_TRUE(refused(file(preamble("galaxy")), "'galaxy'", WB_ERROR_VERSION));
}

TEST(Forgery, HugeClaimsAreRefusedAtOnce) {
    const Bytes start = preamble() + chunk();
    EXPECT_TRUE(refused(file(preamble() + "\x96" + num(0xFFFFFFF0)), "over 32 MB"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"kinds", forge::wide(0xDD, 0xFFFFFFFF)}})), "what it declares"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"kinds", forge::wide(0xDF, 0x7FFFFFFF)}})), "what it declares"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"deep", Bytes(100000, '\x91') + num(0)}})), "too deeply"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"index", num(0xFFFFFFFF)}})), "`index`"));
    EXPECT_TRUE(refused(file(preamble() + record("random", {}, "abc", 3, 1 << 20)), "claims a size"));
    EXPECT_TRUE(refused(file(preamble() + record("random", {}, Bytes(9000, 'a'), 3, 2000000)), "claims a size"));
    EXPECT_TRUE(refused(file(preamble() + record("random", {}, "abc", 3, 600)), "does not decompress"));
    EXPECT_TRUE(refused(file(start + column(forge::NAME, rows({0}), raw({0xFFFFFFFFu}))), "claim more bytes"));
    EXPECT_TRUE(refused(file(start + column(forge::NUMBERS, rows({0}), raw({0x40000000u, 1u}))), "claim more bytes"));
    const Bytes field = forge::map({{"name", str("a")}, {"type", str("u8")}, {"count", num(1 << 20)}});
    const forge::Keys vast = {{"name", str("Vast")}, {"category", str("component")}, {"fields", array({field})}};
    EXPECT_TRUE(refused(file(preamble() + record("type", vast, "x")), "overruns"));
}

TEST(Forgery, ImpossibleLinksAreRefused) {
    const Bytes start = preamble() + chunk();
    const auto parents = [&](const Bytes &present, const Bytes &data) {
        return file(start + column(forge::CHILD_OF, present, data));
    };
    const auto likes = [&](uint32_t count, const Bytes &targets) {
        return file(start + column(forge::LIKES, rows({0}), raw({count}) + targets));
    };
    EXPECT_TRUE(refused(parents(rows({0}), raw({first})), "its own ancestor"));
    EXPECT_TRUE(refused(parents(rows({0, 0x8002}), raw({second, third, second})), "its own ancestor"));
    EXPECT_TRUE(refused(parents(rows({0}), raw<wb_entity>({0})), "null or dead"));
    EXPECT_TRUE(refused(parents(rows({0}), raw({UINT64_MAX})), "null or dead"));
    EXPECT_TRUE(refused(likes(0, ""), "without a target"));
    EXPECT_TRUE(refused(likes(2, raw({third, second})), "out of order"));
    EXPECT_TRUE(refused(likes(2, raw({second, second})), "out of order"));
    EXPECT_TRUE(refused(
        file(preamble() + chunk({}, raw<uint32_t>({5, 4, 5})) + column(forge::CHILD_OF, rows({0}), raw({second}))),
        "null or dead"));
}

TEST(Forgery, ImpossibleChunksAreRefused) {
    for (const uint32_t stamp : {0u, 1u, 7u, 0x800001u})
        EXPECT_TRUE(refused(file(preamble() + chunk({}, raw({stamp}))), "impossible stamp"));
    EXPECT_TRUE(refused(file(preamble() + chunk({}, raw({5u, 5u}))), "do not match its rows"));
    EXPECT_TRUE(refused(file(preamble() + chunk() + chunk()), "out of order"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"cluster", num(7)}})), "cluster 7"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"owner", num(2)}})), "`owner`"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"kinds", array({})}})), "without a kind"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"kinds", array({num(65), num(0)})}})), "do not fit"));
    EXPECT_TRUE(refused(file(preamble() + chunk({{"kinds", array({num(1), num(forge::NAME)})}})), "impossible kind"));
    for (const Bytes &bad : {rows({2, 1}), rows({0x8002}), rows({4096}), forge::bin("x"), forge::bin(Bytes(514, '\0'))})
        EXPECT_TRUE(refused(file(preamble() + chunk({{"rows", bad}})), "set of rows"));
    EXPECT_TRUE(refused(file(preamble("ids") + chunk()), "scope"));
    EXPECT_TRUE(refused(file(preamble("chunk") + chunk({{"index", num(1)}})), "scope"));
}

TEST(Forgery, ImpossibleColumnsAreRefused) {
    const Bytes start = preamble() + chunk();
    const Bytes empty = raw({0u});
    const Bytes name = column(forge::NAME, rows({0}), empty);
    EXPECT_TRUE(refused(file(preamble() + name), "before any chunk"));
    EXPECT_TRUE(refused(file(start + name + name), "out of order"));
    EXPECT_TRUE(refused(file(start + column(99, rows({0}), "")), "no entity can have"));
    EXPECT_TRUE(refused(file(start + column(forge::DEFAULT, rows({0}), "")), "no entity can have"));
    EXPECT_TRUE(refused(file(start + column(forge::NAME, rows({3}), empty)), "no entity is loaded"));
    EXPECT_TRUE(refused(file(start + column(forge::NAME, rows({0}), empty + "x")), "other bytes"));
    EXPECT_TRUE(refused(file(start + column(forge::NAME, rows({0}), raw({2u}) + "\xC0\xAF")), "UTF-8"));
    const forge::Keys stray = {{"type", num(forge::NAME)}, {"rows", rows({0})}, {"disabled", rows({1})}};
    EXPECT_TRUE(refused(file(start + record("column", stray, empty)), "disables Name"));
}

TEST(Forgery, ImpossibleStructureIsRefused) {
    EXPECT_TRUE(refused(file(""), "header"));
    EXPECT_TRUE(refused(file(forge::header()), "lacks cluster 0"));
    EXPECT_TRUE(refused(file(preamble() + forge::header()), "twice"));
    EXPECT_TRUE(refused(file(preamble() + record("cluster", {})), "out of order"));
    EXPECT_TRUE(refused(file(preamble() + record("more", {})), "continues nothing"));
    EXPECT_TRUE(refused(file(preamble() + record("random", {}, "", 5)), "said to continue"));
    EXPECT_TRUE(refused(file(preamble() + record("random", {}, raw({2u, 1u, 0u, 2u, 1u, 0u}))), "out of order"));
    EXPECT_TRUE(refused(file(preamble() + record("resource", {{"type", num(forge::NAME)}}, raw({0u}))), "resource"));
    EXPECT_TRUE(refused(file(preamble() + forge::one_field_type("Name", "component", "text", "string")), "Name twice"));
    EXPECT_TRUE(refused(file(preamble() + forge::one_field_type("Knot", "struct", "end", "Knot")), "contains itself"));
    EXPECT_TRUE(refused(file(preamble() + forge::one_field_type("\xFF", "struct", "x", "u8")), "UTF-8"));
}

TEST(Forgery, OfManyEmptyChunksIsCountedBeforeALoadAndStoppedByTheAllocator) {
    const uint32_t count = 500;
    Bytes records = preamble();
    for (uint32_t index = 0; index < count; index++)
        records += record("chunk", {{"index", num(index)}, {"cluster", num(0)}});
    const Bytes bytes = file(records);
    Allocator memory;
    wb_snapshot opened = 0;
    ASSERT_OK(wb_snapshot_open(bytes.data(), bytes.size(), memory.get(), &opened));
    EXPECT_LT(memory.live_bytes(), count * 3000);
    auto info = sized<wb_snapshot_info>();
    ASSERT_OK(wb_snapshot_describe(opened, &info));
    EXPECT_EQ(info.chunk_count, count);
    const World world(config(0, memory.get()));
    const Bytes before = save(world);
    memory.fail_after(count / 2, true);
    EXPECT_EQ(wb_load_snapshot(world, opened, nullptr, nullptr), WB_ERROR_MEMORY);
    memory.stop_failing();
    EXPECT_EQ(save(world), before);
    EXPECT_OK(wb_load_snapshot(world, opened, nullptr, nullptr));
    EXPECT_LT(memory.live_bytes(), count * 24000);
    EXPECT_OK(wb_snapshot_close(opened));
}
