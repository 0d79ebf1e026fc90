// Deltas: a replica follows a world, within a scope, and only from the right base.
#include "forgery.hpp"
#include "shapes.hpp"

#include <fstream>
#include <sstream>

using namespace wbtest;

namespace {

// It borrows the lists.
wb_scope part(const Indexes &clusters, const Indexes &types = {}, uint32_t flags = 0) {
    return {sizeof(wb_scope),
            flags,
            clusters.data(),
            static_cast<uint32_t>(clusters.size()),
            static_cast<uint32_t>(types.size()),
            types.data()};
}

// Brings a replica up to the world, and moves the base on.
void follow(const World &replica, const World &world, wb_checkpoint base, const wb_scope *within = nullptr) {
    ASSERT_OK(try_apply(replica, delta(world, base)));
    ASSERT_EQ(hash(replica, within), hash(world, within));
    ASSERT_OK(wb_world_validate(replica));
    ASSERT_OK(wb_checkpoint_update(base));
}

} // namespace

TEST(Delta, CarriesEverythingThatASnapshotDoesAndTakesItAwayAgain) {
    const World world;
    const World replica;
    const Bytes empty = save(world);
    const wb_checkpoint base = checkpoint(world);
    const Scene scene(world);
    world.add(scene.pet, TERRAIN);
    follow(replica, world, base);
    scene.expect_in(replica);
    EXPECT_EQ(save(replica), save(world));
    load(world, empty);
    follow(replica, world, base);
    EXPECT_EQ(save(replica), empty);
}

TEST(Delta, AReplicaFollowsChurnAndIssuesTheSameIds) {
    const World world;
    const World replica;
    const wb_checkpoint base = checkpoint(world);
    for (int round = 0; round < 40; round++) {
        churn(world, round, round % 8 ? 100 : 6000);
        const Ids live = matches(query(world, {}));
        const wb_entity one = live[round * 7 % live.size()];
        world.add(one, TERRAIN);
        world.mut<Terrain>(one)->heights[round] = round;
        ASSERT_OK(wb_set_enabled(world, one, TERRAIN, round % 2));
        ASSERT_OK(wb_unload(world, live.back()));
        ASSERT_OK(round % 5 ? WB_OK : wb_world_trim(world));
        ASSERT_NO_FATAL_FAILURE(follow(replica, world, base));
    }
    EXPECT_TRUE(save(replica) == save(world));
    EXPECT_EQ(replica.spawn_many(5000), world.spawn_many(5000));
}

TEST(Delta, IsUnder3PercentOfASnapshotAfter1PercentOfTheEntitiesChanged) {
    const World world;
    const Ids ids = world.spawn_many(100000, {POSITION, VELOCITY});
    const wb_checkpoint base = checkpoint(world);
    EXPECT_LT(delta(world, base).size(), 200u);
    for (size_t i = 0; i < ids.size(); i += 100) {
        world.set(ids[i], Position{1, 2});
        world.set(ids[i], Velocity{3, 4});
    }
    const double full = static_cast<double>(save(world).size());
    EXPECT_LT(delta(world, base).size(), 0.03 * full);
    for (size_t i = 0; i < ids.size(); i += 100) world.destroy(ids[i]);
    world.spawn_many(1000, {POSITION, VELOCITY});
    EXPECT_LT(delta(world, base).size(), 0.03 * full);
    EXPECT_LT(delta(world, base, WB_SAVE_COMPRESS).size(), delta(world, base).size());
}

TEST(Delta, IsRefusedByAnyOtherBase) {
    const World world;
    const World replica;
    const wb_checkpoint base = checkpoint(world);
    world.spawn({POSITION});
    const Bytes bytes = delta(world, base);
    ASSERT_OK(try_apply(replica, bytes));
    EXPECT_FAILS(try_apply(replica, bytes), WB_ERROR_MISMATCH, "base");
    EXPECT_EQ(hash(replica), hash(world));
    EXPECT_FAILS(try_load(replica, bytes), WB_ERROR_ARGUMENT, "this is a delta");
    EXPECT_FAILS(try_apply(replica, save(world)), WB_ERROR_ARGUMENT, "this is a snapshot");
    wb_bytes handle = 0;
    EXPECT_FAILS(wb_delta_create(replica, base, 0, &handle), WB_ERROR_MISMATCH, "another world");
    EXPECT_FAILS(wb_delta_create(world, base, 8, &handle), WB_ERROR_ARGUMENT, "flags");
}

TEST(Delta, IsRefusedByAWorldWithOtherTypes) {
    const World world;
    const wb_checkpoint base = checkpoint(world);
    world.spawn({Position{1, 2}});
    const Bytes bytes = delta(world, base);
    const Bare unknowing;
    EXPECT_FAILS(try_apply(unknowing, bytes), WB_ERROR_TYPE, "Position");
    const Shape flat("Position", 4, {field("x", 0, WB_F32)});
    const Bare other({flat});
    EXPECT_FAILS(try_apply(other, bytes), WB_ERROR_MISMATCH, "types");
    EXPECT_EQ(other.info().entity_count, 0u);
    ASSERT_OK(wb_checkpoint_update(base));
    ASSERT_OK(wb_redefine(world, &flat.desc, 1, nullptr, 0, nullptr));
    wb_bytes handle = 0;
    EXPECT_FAILS(wb_delta_create(world, base, 0, &handle), WB_ERROR_MISMATCH, "redefined");
}

TEST(Delta, OfSomeClustersLeavesAClientsOwnEntitiesAlone) {
    const World server;
    const World client(config(WB_WORLD_DEPENDENT));
    ASSERT_OK(wb_cluster_register(client, 9));
    ASSERT_OK(wb_chunk_register(client, 50, 9, WB_OWNER_SELF));
    const wb_entity own = client.spawn({Position{7, 7}}, in_cluster(9));
    const Indexes zone{1};
    const wb_scope within = part(zone);
    const wb_checkpoint base = checkpoint(server, &within);
    const wb_entity secret = server.spawn({POSITION});
    ASSERT_OK(wb_cluster_register(server, 1));
    const Ids shared = server.spawn_many(2, {POSITION}, in_cluster(1));
    server.link(shared[1], TARGETS, secret);
    follow(client, server, base, &within);
    EXPECT_FALSE(client.alive(secret));
    auto chunk = sized<wb_chunk_info>();
    ASSERT_OK(wb_chunk_describe(client, 1, &chunk));
    EXPECT_EQ(chunk.owner, WB_OWNER_OTHER);

    client.link(own, TARGETS, shared[0]);
    server.destroy(shared[0]);
    follow(client, server, base, &within);
    EXPECT_FALSE(client.has(own, TARGETS));

    ASSERT_OK(wb_chunk_set_cluster(server, 0, 1));
    follow(client, server, base, &within);
    EXPECT_TRUE(client.alive(secret));
    ASSERT_OK(wb_chunk_set_cluster(server, 0, 0));
    follow(client, server, base, &within);
    EXPECT_FALSE(client.alive(secret));

    ASSERT_OK(wb_cluster_free(server, 1));
    follow(client, server, base, &within);
    ASSERT_OK(wb_cluster_register(server, 1));
    server.spawn({POSITION}, in_cluster(1));
    follow(client, server, base, &within);
    EXPECT_EQ(client.get<Position>(own).x, 7);

    ASSERT_OK(wb_chunk_register(server, 50, 1, WB_OWNER_SELF));
    EXPECT_FAILS(try_apply(client, delta(server, base)), WB_ERROR_MISMATCH, "chunk 50");
}

TEST(Delta, OfSomeTypesLeavesOthersToTheEntitiesThatStay) {
    const World server;
    const World client;
    const Indexes types{POSITION, SCORE};
    const wb_scope within = part({}, types);
    const wb_checkpoint base = checkpoint(server, &within);
    const Ids ids = server.spawn_many(2, {POSITION, HEALTH});
    static_cast<Score *>(wb_resource_mut(server, SCORE))->value = 3;
    follow(client, server, base, &within);
    EXPECT_FALSE(client.has(ids[0], HEALTH));
    EXPECT_EQ(static_cast<const Score *>(wb_resource_get(client, SCORE))->value, 3);
    for (const wb_entity entity : ids) client.add(entity, ENEMY);
    server.destroy(ids[1]);
    const wb_entity heir = server.spawn({POSITION});
    follow(client, server, base, &within);
    EXPECT_TRUE(client.has(ids[0], ENEMY));
    EXPECT_FALSE(client.has(heir, ENEMY));
}

TEST(Delta, LeavesTransientValuesAndUnreadEventsButNoLinkToTheDead) {
    const World server;
    const World client(config(WB_WORLD_OPEN_TYPES));
    const wb_type_desc hovers = named_type("Hovers", WB_CATEGORY_RELATION, WB_TYPE_TRANSIENT);
    ASSERT_OK(wb_register_all(client, &hovers, 1, nullptr));
    const wb_checkpoint base = checkpoint(server);
    const Ids ids = server.spawn_many(3);
    follow(client, server, base);
    client.link(ids[0], FIRST_FREE_TYPE, ids[1]);
    client.link(ids[2], FIRST_FREE_TYPE, ids[0]);
    client.link(ids[1], FIRST_FREE_TYPE, ids[0]);
    wb_reader reader = 0;
    ASSERT_OK(wb_reader_create(client, DAMAGED, &reader));
    ASSERT_OK(wb_event_send(client, DAMAGED, nullptr, 1));
    server.destroy(ids[1]);
    follow(client, server, base);
    EXPECT_FALSE(client.has(ids[0], FIRST_FREE_TYPE));
    EXPECT_EQ(client.sources(FIRST_FREE_TYPE, ids[0]), Ids{ids[2]});
    EXPECT_EQ(wb_reader_pending(reader), 1u);
}

TEST(Delta, ReportsTheNetDifferenceOnRequestAndAlwaysToChangeTerms) {
    const World server;
    const World client(config(WB_WORLD_TRACK_CREATED));
    const wb_checkpoint base = checkpoint(server);
    const Ids ids = server.spawn_many(4, {HEALTH});
    Ids added;
    Ids set;
    Ids removed;
    observe(client, WB_ON_ADD, HEALTH, collect(added));
    observe(client, WB_ON_SET, HEALTH, collect(set));
    observe(client, WB_ON_REMOVE, HEALTH, collect(removed));
    const wb_query terms[] = {
        query(client, {term(HEALTH, WB_TERM_ADDED)}), query(client, {term(HEALTH, WB_TERM_CHANGED)}),
        query(client, {term(HEALTH, WB_TERM_REMOVED)}), query(client, {term(0, WB_TERM_CREATED)})};
    follow(client, server, base);
    EXPECT_EQ(added, Ids{});
    for (const wb_query one : terms) visit(one);
    server.set(ids[0], Health{1});
    server.remove(ids[1], HEALTH);
    server.destroy(ids[2]);
    const wb_entity heir = server.spawn({HEALTH});
    ASSERT_OK(try_apply(client, delta(server, base), WB_RESTORE_REPORT));
    EXPECT_EQ(added, Ids{heir});
    EXPECT_EQ(set, Ids{ids[0]});
    EXPECT_EQ(removed, (Ids{ids[2], ids[1]}));
    EXPECT_EQ((std::vector<Ids>{visit(terms[0]), visit(terms[1]), visit(terms[2]), visit(terms[3])}),
              (std::vector<Ids>{{heir}, {ids[0], heir}, {ids[1]}, {heir}}));
}

namespace {

// A change of every sort to the scene. The golden delta holds it, so it never changes.
Bytes change_scene(const World &world, const Scene &scene) {
    const wb_checkpoint base = checkpoint(world);
    world.set(scene.hero, Name{world.string("Ada")});
    world.remove(scene.pet, ENEMY);
    world.destroy(scene.sleeper);
    world.link(world.spawn({POSITION}), WB_CHILD_OF, scene.pet);
    EXPECT_OK(wb_cluster_set_active(world, 3, 0));
    EXPECT_OK(wb_resource_set(world, SCORE, nullptr));
    uint64_t number = 0;
    EXPECT_OK(wb_random(world, 1, &number, 1));
    return delta(world, base);
}

Bytes golden(const std::string &name) {
    std::ostringstream bytes;
    bytes << std::ifstream(WB_TEST_DIR "/snapshot/golden/format1-" + name + ".wb", std::ios::binary).rdbuf();
    return bytes.str();
}

} // namespace

TEST(Delta, OfFormat1WithAScopeAndLz4StillAppliesToADependentWorld) {
    const World world;
    const Scene scene(world);
    const World client(config(WB_WORLD_DEPENDENT));
    load(client, save(world));
    ASSERT_OK(wb_chunk_register(client, 5, 0, WB_OWNER_SELF));
    client.spawn();
    ASSERT_OK(wb_chunk_free(client, 5));
    const Indexes clusters{0, 3}, types{POSITION, VELOCITY, SCORE};
    const wb_scope within = part(clusters, types, WB_SCOPE_RANDOM);
    const wb_checkpoint base = checkpoint(world, &within);
    world.spawn_many(200, {Position{1, 1}, HEALTH});
    world.remove(scene.hero, POSITION);
    ASSERT_OK(wb_set_enabled(world, scene.pet, POSITION, 0));
    ASSERT_OK(wb_cluster_free(world, 3));
    const World replica(config(WB_WORLD_DEPENDENT));
    load(replica, golden("dependent"));
    EXPECT_EQ(save(replica), save(client));
    ASSERT_OK(try_apply(replica, golden("delta-scoped")));
    ASSERT_OK(try_apply(client, delta(world, base)));
    EXPECT_EQ(hash(replica, &within), hash(world, &within));
    EXPECT_EQ(save(replica), save(client));
}

TEST(Delta, OfFormat1StillApplies) {
    const World world;
    change_scene(world, Scene(world));
    const World replica;
    ASSERT_OK(wb_load_file(replica, WB_TEST_DIR "/snapshot/golden/format1-world.wb", nullptr, nullptr));
    ASSERT_OK(try_apply(replica, golden("delta")));
    EXPECT_EQ(save(replica), save(world));
}

TEST(Delta, ThatIsTruncatedFlippedOrAlteredUnderARightChecksumChangesNothing) {
    const World world;
    const Bytes bytes = change_scene(world, Scene(world));
    const World replica;
    const Scene scene(replica);
    const Bytes before = save(replica);
    for (size_t at = 0; at < bytes.size(); at++) {
        ASSERT_EQ(try_apply(replica, bytes.substr(0, at)), WB_ERROR_CORRUPT);
        for (const int bits : {0x01, 0x04, 0xFF}) {
            Bytes flipped = bytes;
            flipped[at] = static_cast<char>(flipped[at] ^ bits);
            const bool is_newer = at == 10 && bits == 0x04;
            ASSERT_EQ(try_apply(replica, flipped), is_newer ? WB_ERROR_VERSION : WB_ERROR_CORRUPT) << "byte " << at;
            // What is accepted, such as another default value in a schema, must still give the promised state.
            const bool accepted = try_apply(replica, forge::sealed(flipped.substr(0, bytes.size() - 23))) == WB_OK;
            ASSERT_TRUE(accepted ? hash(replica) == hash(world) : save(replica) == before) << "byte " << at;
            ASSERT_OK(wb_world_validate(replica));
            ASSERT_OK(accepted ? try_load(replica, before) : WB_OK);
        }
    }
}

TEST(Delta, ThatIsInconsistentWithItsBaseIsRefusedWhateverItPromises) {
    using forge::num;
    using forge::raw;
    using forge::record;
    using forge::rows;
    const World world;
    const Ids ids = world.spawn_many(3);
    world.link(ids[1], WB_CHILD_OF, ids[0]);
    const uint64_t base = hash(world);
    const Bytes number = forge::wide(0xCF, base >> 32) + num(static_cast<uint32_t>(base)).substr(1);
    const Bytes start =
        record(
            "header",
            {{"content", forge::str("delta")}, {"scope", forge::str("world")}, {"base", number}, {"random", "\xC3"}}) +
        forge::preamble().substr(forge::header().size());
    const Bytes same_ids = forge::chunk({{"rows", forge::bin("")}}, "");
    const auto apply = [&](const Bytes &records) { return try_apply(world, forge::file(start + records)); };
    EXPECT_FAILS(apply(forge::chunk({{"rows", rows({0})}}, raw({4u}))), WB_ERROR_CORRUPT, "dead target");
    EXPECT_FAILS(apply(same_ids + forge::column(forge::CHILD_OF, rows({0}), raw({ids[1]}))), WB_ERROR_CYCLE,
                 "ancestor");
    EXPECT_FAILS(apply(same_ids + forge::column(forge::NAME, rows({9}), raw({0u}))), WB_ERROR_CORRUPT, "Name");
    EXPECT_FAILS(apply(same_ids + record("column", {{"type", num(forge::NAME)}, {"removed", rows({0})}})),
                 WB_ERROR_CORRUPT, "Name");
    EXPECT_FAILS(apply(record("chunk", {{"cluster", num(0)}})), WB_ERROR_CORRUPT, "without a kind");
    EXPECT_FAILS(apply(record("chunk", {{"index", num(4)}, {"cluster", num(7)}})), WB_ERROR_CORRUPT, "cluster 7");
    EXPECT_EQ(hash(world), base);
}
