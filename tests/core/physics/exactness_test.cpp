// A run that follows a restore, a load or a clone equals the one that was never interrupted.
#include "physics/lab.hpp"
#include "plugins/golden.hpp"

namespace apptest::physics::exactness {

constexpr int steps = 120;

// Every kind of shape, tumbling into a bin, and every kind of joint.
Ids build_pile(const Lab &lab, int count = 40) {
    lab.floor();
    for (const float side : {-4.0F, 4.0F}) lab.figure(at(side, 0), no_body, 0.1F, {0, 0, 0, 20});
    lab.body(lab.box(at(0, 1), kinematic_body, 2, 0.2F)).angular_velocity = 2;
    Ids pile;
    for (int i = 0; i < count; i++) {
        const int column = i % 5, row = i / 5;
        const Local where = at(1.3F * static_cast<float>(column) - 2.5F, 1.1F * static_cast<float>(row) + 1, i);
        if (i % 4 == 0) pile.push_back(lab.box(where));
        if (i % 4 == 1) pile.push_back(lab.ball(where));
        if (i % 4 == 2) pile.push_back(lab.figure(where, dynamic_body, 0.2F, {-0.4F, 0, 0.4F, 0}));
        if (i % 4 == 3) pile.push_back(lab.figure(where, dynamic_body, 0, {-0.5F, 0, 0.5F, 0, 0, 0.7F}));
        if (i % 7 == 0) lab.adopt(pile.back(), lab.figure(at(0.5F, 0), no_body, 0.2F));
        lab.shape(pile.back()).elasticity = i % 3 ? 0 : 0.5F;
    }
    for (int kind = 0; kind < joint_kinds && 2 * kind + 1 < count; kind++) {
        Joint &joint = lab.joint(lab.tie(kind, pile[2 * kind], pile[2 * kind + 1]));
        joint.anchor_a[0] = joint.groove_end[0] = joint.max = joint.stiffness = joint.damping = 1;
        joint.rate = joint.pitch = 1;
        joint.max_force = 100;
    }
    return pile;
}

// One step: the world's hash, and the events.
std::string step(wb_app app) {
    EXPECT_OK(wb_app_step(app, 1));
    std::string trace = std::to_string(hash_of(wb_app_world(app)));
    for (const Contact &contact : events_of(app))
        trace.append(reinterpret_cast<const char *>(&contact), offsetof(Contact, sensor));
    return trace;
}

struct Exactness : testing::Test, Lab {
    Log record(int count) const {
        Log traces;
        while (count--) traces.push_back(step(*this));
        return traces;
    }
    Ids pile = build_pile(*this);
};

TEST_F(Exactness, ARestoreToAnyFrameContinuesTheSameRun) {
    std::vector<wb_checkpoint> marks(steps);
    Log traces;
    size_t events = 0;
    for (wb_checkpoint &mark : marks) {
        ASSERT_OK(wb_checkpoint_create(world(), nullptr, &mark));
        traces.push_back(step(*this));
        events += events_of(*this).size();
    }
    EXPECT_GT(events, 200U);
    for (int frame = steps - 1; frame >= 0; frame--) {
        ASSERT_OK(wb_destroy(world(), pile[20 + frame % 20])); // Another future, of which nothing may remain.
        ball(at(0, 1));
        run(1);
        ASSERT_OK(wb_restore(world(), marks[frame], 0));
        ASSERT_TRUE(step(*this) == traces[frame]) << frame;
    }
    EXPECT_TRUE(record(steps - 1) == Log(traces.begin() + 1, traces.end()));
}

TEST_F(Exactness, AnotherAppContinuesFromASaveOrAClone) {
    run(50);
    const std::string file = saved(world());
    const Lab other;
    ASSERT_OK(add_level(other, "saved", [](wb_world) {}, file));
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(*this, &play));
    const Log traces = record(steps);
    other.box(at(0, 0));
    other.run(1);
    ASSERT_OK(wb_load(other.world(), file.data(), file.size(), nullptr, nullptr));
    for (const std::string &trace : traces) {
        ASSERT_TRUE(step(other) == trace);
        ASSERT_TRUE(step(play) == trace);
    }
    ASSERT_OK(wb_app_destroy(play));
    ASSERT_OK(travel(other, "saved"));
    for (int i = 0; i < 10; i++) ASSERT_TRUE(step(other) == traces[i]) << i;
}

TEST_F(Exactness, AReplicaContinuesFromDeltas) {
    const Lab replica;
    wb_checkpoint sent = 0;
    const std::string start = saved(world());
    ASSERT_OK(wb_load(replica.world(), start.data(), start.size(), nullptr, nullptr));
    ASSERT_OK(wb_checkpoint_create(world(), nullptr, &sent));
    for (int round = 0; round < 6; round++) {
        run(10);
        ASSERT_OK(wb_destroy(world(), pile[20 + round]));
        ball(at(0, 9));
        wb_bytes delta = 0;
        uint64_t size = 0;
        ASSERT_OK(wb_delta_create(world(), sent, 0, &delta));
        const void *data = wb_bytes_data(delta, &size);
        ASSERT_OK(wb_delta_apply(replica.world(), data, size, 0));
        ASSERT_OK(wb_bytes_destroy(delta));
        for (int i = 0; i < 5; i++) ASSERT_TRUE(step(replica) == step(*this)) << round;
        ASSERT_OK(wb_checkpoint_update(sent));
    }
}

TEST_F(Exactness, AScopedRestoreContinuesTheSameRunOnlyWithTheMemory) {
    const uint32_t cluster = 0;
    const wb_type types[] = {LOCAL, BODY, SHAPE, JOINT, WB_CHILD_OF, type("PhysicsMemory")};
    const wb_scope simulated{sizeof simulated, 0, nullptr, 0, WB_COUNT(types), types};
    const auto replay = [&] {
        Log traces;
        for (int i = 0; i < 15; i++) {
            uint64_t hash = 0;
            traces.push_back(std::to_string(run(1).size()));
            EXPECT_OK(wb_world_hash(world(), &simulated, &hash));
            traces.push_back(std::to_string(hash));
        }
        return traces;
    };
    const std::pair<wb_scope, bool> cases[] = {{simulated, true},
                                               {{sizeof(wb_scope), WB_SCOPE_RESOURCES, &cluster, 1}, true},
                                               {{sizeof(wb_scope), 0, &cluster, 1}, false}};
    run(30);
    for (const auto &[scope, is_exact] : cases) {
        wb_checkpoint mark = 0;
        ASSERT_OK(wb_checkpoint_create(world(), &scope, &mark));
        const Log traces = replay();
        ball(at(0, 1));
        run(1);
        ASSERT_OK(wb_restore(world(), mark, 0));
        EXPECT_EQ(replay() == traces, is_exact);
    }
}

TEST(Save, BetweenStepsLosesContactEventsButNotContacts) {
    const Lab lab;
    lab.floor();
    const wb_entity crate = lab.box(at(0, 0.49F));
    size_t heard = 0;
    lab.add({"listen", WB_FIXED_UPDATE, [&](Args) { heard += events_of(lab).size(); }});
    ASSERT_EQ(lab.run(1).size(), 1U);
    const std::string file = saved(lab.world());
    lab.run(1);
    EXPECT_EQ(heard, 1U);
    ASSERT_OK(wb_load(lab.world(), file.data(), file.size(), nullptr, nullptr));
    EXPECT_EQ(lab.list<Contact>("contacts", crate).size(), 1U);
    lab.run(1);
    EXPECT_EQ(heard, 1U);
}

// The file holds this scene after 60 steps. Joints may differ in their last digits between C libraries.
TEST(GoldenFile, OfPhysicsStillLoadsAndPlaysOn) {
    const Lab fresh;
    fresh.floor();
    const Ids bodies{fresh.box(at(0, 0.5F)), fresh.ball(at(3, 0.5F)), fresh.ball(at(-5, 5)),
                     fresh.figure(at(6, 0), dynamic_body, 0, {-0.5F, 0, 0.5F, 0, 0, 0.7F})};
    fresh.joint(fresh.tie(WB_JOINT_KIND_PIN, bodies[2])).anchor_b[1] = 9;
    fresh.settings().gravity[1] = -5;
    fresh.run(60);
    const Lab loaded;
    load_golden(loaded.world(), WB_TEST_DIR "/physics/golden/format1-physics.wb",
                {"wb.Body", "wb.Shape", "wb.Joint", "wb.Physics", "wb.PhysicsMemory"});
    EXPECT_EQ(loaded.list<Contact>("contacts", bodies[0]).size(), 1U);
    EXPECT_EQ(loaded.run(30).size(), 0U) << "no contact begins anew";
    fresh.run(30);
    for (const wb_entity body : bodies) {
        EXPECT_NEAR(loaded.x(body), fresh.x(body), 1e-3);
        EXPECT_NEAR(loaded.y(body), fresh.y(body), 1e-3);
    }
}

TEST_F(Exactness, SearchesHaveNoEffectOnTheRun) {
    wb_checkpoint start = 0;
    ASSERT_OK(wb_checkpoint_create(world(), nullptr, &start));
    const Log traces = record(30);
    ASSERT_OK(wb_restore(world(), start, 0));
    for (const std::string &trace : traces) {
        EXPECT_FALSE(list<Hit>("raycast", 0, 30, 0, -5).empty());
        ASSERT_TRUE(step(*this) == trace);
    }
}

TEST(Transfer, KeepsContactsUnderTheirNewIds) {
    const Lab lab;
    lab.floor();
    const wb_entity low = lab.box(at(0, 0.5F));
    lab.joint(lab.tie(WB_JOINT_KIND_GEAR, lab.box(at(0, 1.5F)), low)).collide = 1;
    lab.joint(lab.tie(WB_JOINT_KIND_SLIDE, low)).max = 9;
    lab.run(60);
    ASSERT_OK(wb_cluster_register(lab.world(), 1));
    ASSERT_OK(wb_transfer(lab.world(), &low, 1, 1, nullptr));
    EXPECT_EQ(lab.run(3).size(), 0U);
}

TEST(Starvation, AStepOrSearchWithoutMemoryChangesNothing) {
    const auto scene_hash = [](const Lab &lab) {
        const wb_type types[] = {lab.LOCAL, lab.BODY, lab.JOINT, lab.type("PhysicsMemory")};
        const wb_scope scope{sizeof scope, 0, nullptr, 0, WB_COUNT(types), types};
        uint64_t hash = 0;
        EXPECT_OK(wb_world_hash(lab.world(), &scope, &hash));
        return hash;
    };
    const Lab fed;
    build_pile(fed, 8);
    const uint64_t before = scene_hash(fed);
    fed.run(1);
    for (int64_t allowed = 0;; allowed++) {
        Lab lab;
        build_pile(lab, 8);
        wb_argument hits{};
        lab.memory.fail_after(allowed);
        const wb_status asked = lab.physics("raycast", 0, 30, 0, -5, Omitted{}, Omitted{}, Omitted{}, &hits);
        EXPECT_TRUE(asked == WB_ERROR_MEMORY || (asked == WB_OK && hits.count > 0));
        wb_app_step(lab, 1);
        lab.memory.stop_failing();
        if (scene_hash(lab) == before) lab.run(1);
        ASSERT_EQ(scene_hash(lab), scene_hash(fed)) << allowed;
        if (!lab.memory.failures()) break;
    }
}

} // namespace apptest::physics::exactness
