// Command buffers and their provisional ids.
#include "observer.hpp"

using namespace wbtest;

namespace {

class Commands : public testing::Test {
  protected:
    Commands() {
        EXPECT_OK(wb_commands_create(world, &commands));
    }

    wb_entity spawn(Part part, const wb_place &place = in_cluster(0)) const {
        wb_entity provisional = 0;
        EXPECT_OK(wb_commands_spawn(commands, &place, &part.type, &part.value, 1, &provisional));
        return provisional;
    }
    Ids spawned() const {
        return listed<wb_entity>(wb_commands_spawned, commands);
    }

    World world;
    wb_commands commands = 0;
};

wb_command command(uint32_t op, wb_entity entity, wb_type type, uint32_t value_offset = WB_NO_VALUE,
                   wb_entity target = 0) {
    return {sizeof(wb_command), op, entity, target, type, 0, value_offset};
}

} // namespace

TEST_F(Commands, ChangeNothingUntilAppliedAndThenApplyInOrderOnce) {
    const Ids e = world.spawn_many(3, {POSITION});
    world.link(e[1], LIKES, e[0]);
    Ids hit;
    observe(world, WB_ON_TRIGGER, DAMAGED, collect(hit));
    wb_reader reader = 0;
    EXPECT_OK(wb_reader_create(world, DAMAGED, &reader));
    Health health{1};
    EXPECT_OK(wb_commands_set(commands, e[0], HEALTH, &health));
    health.points = 2;
    EXPECT_OK(wb_commands_add(commands, e[0], HEALTH, &health));
    EXPECT_OK(wb_commands_set_enabled(commands, e[0], HEALTH, 0));
    EXPECT_OK(wb_commands_remove(commands, e[0], POSITION));
    EXPECT_OK(wb_commands_link(commands, e[0], TARGETS, e[1]));
    EXPECT_OK(wb_commands_unlink(commands, e[1], LIKES, 0));
    EXPECT_OK(wb_commands_trigger(commands, e[2], DAMAGED, nullptr));
    EXPECT_OK(wb_commands_send(commands, DAMAGED, nullptr));
    EXPECT_OK(wb_commands_destroy_entity(commands, e[2]));
    EXPECT_FALSE(world.has(e[0], HEALTH));

    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_EQ(world.get<Health>(e[0]).points, 1);
    EXPECT_EQ(matches(query(world, {WB_WITH(TARGETS), WB_WITHOUT(HEALTH), WB_WITHOUT(POSITION)})), Ids{e[0]});
    EXPECT_FALSE(world.has(e[1], LIKES) || world.alive(e[2]));
    EXPECT_EQ(hit, Ids{e[2]});
    EXPECT_EQ(wb_reader_pending(reader), 1U);
}

TEST_F(Commands, AProvisionalIdIsGoodAsAnEntityATargetAndAField) {
    const wb_entity owner = spawn(POSITION, of_kind(UNIT));
    const wb_entity bag = spawn(Bag{{}, 0, owner, CALM});
    EXPECT_EQ((Ids{owner, bag}), (Ids{1, 2}));
    EXPECT_OK(wb_commands_link(commands, bag, WB_CHILD_OF, owner));
    EXPECT_FAILS(wb_add(world, owner, ENEMY, nullptr), WB_ERROR_DEAD, "");
    EXPECT_OK(wb_commands_apply(commands));
    const Ids real = spawned();
    ASSERT_EQ(real.size(), 2U);
    EXPECT_EQ(matches(query(world, {WB_WITH(UNIT)})), Ids{real[0]});
    EXPECT_EQ(wb_target(world, real[1], WB_CHILD_OF), real[0]);
    EXPECT_EQ(world.get<Bag>(real[1]).owner, real[0]);
    EXPECT_EQ(spawn(POSITION), 1U);
}

TEST(CommandValues, AProvisionalIdInAListIsReplacedOnlyInTheBuffersCopy) {
    const World world(World::EMPTY);
    const wb_field_desc fields[] = {field("members", 0, WB_ENTITY, 0, WB_FIELD_LIST)};
    const wb_type_desc desc = data_type("Squad", WB_CATEGORY_LIST, sizeof(wb_list), fields);
    wb_type squad = 0;
    wb_commands commands = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &squad));
    ASSERT_OK(wb_world_initialize(world, 0));
    ASSERT_OK(wb_commands_create(world, &commands));
    Ids members = {world.spawn(), 0};
    wb_list list = 0;
    EXPECT_OK(wb_commands_spawn(commands, nullptr, nullptr, nullptr, 0, &members[1]));
    EXPECT_OK(wb_list_assign(world, &list, WB_ENTITY, members.data(), 2));
    EXPECT_OK(wb_commands_set(commands, members[0], squad, &list));
    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_EQ(world.items<wb_entity>(*static_cast<const wb_list *>(wb_get(world, members[0], squad)), WB_ENTITY),
              (Ids{members[0], entity_at(1, 1)}));
    EXPECT_EQ(world.items<wb_entity>(list, WB_ENTITY), members);
}

TEST_F(Commands, HoldTheirStringsUntilCleared) {
    Name name{world.string("Ada")};
    const wb_string token = name.text;
    spawn(name);
    EXPECT_OK(wb_value_release(world, NAME, &name));
    EXPECT_EQ(world.text(token), "Ada");
    EXPECT_OK(wb_commands_clear(commands));
    EXPECT_EQ(wb_string_text(world, token, nullptr), nullptr);
    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_EQ(world.info().entity_count, 0U);
}

TEST_F(Commands, TakingFromADeadEntityIsSkippedSilently) {
    const wb_entity entity = world.spawn();
    EXPECT_OK(wb_commands_destroy_entity(commands, entity));
    EXPECT_OK(wb_commands_destroy_entity(commands, entity));
    EXPECT_OK(wb_commands_remove(commands, entity, POSITION));
    EXPECT_OK(wb_commands_unlink(commands, entity, TARGETS, 0));
    EXPECT_OK(wb_commands_apply(commands));
}

TEST_F(Commands, OneThatFailsIsSkippedAndTheFirstIsReported) {
    EXPECT_FAILS(wb_commands_add(commands, 1, 999, nullptr), WB_ERROR_TYPE, "999");
    const wb_entity lost = spawn(POSITION, in_cluster(42));
    EXPECT_OK(wb_commands_add(commands, lost, ENEMY, nullptr));
    EXPECT_OK(wb_commands_add(commands, 77, ENEMY, nullptr));
    spawn(POSITION);
    EXPECT_FAILS(wb_commands_apply(commands), WB_PARTIAL_COMMANDS, "42");
    EXPECT_EQ(spawned(), (Ids{0, entity_at(0, 1)}));
    EXPECT_FALSE(world.has(entity_at(0, 1), ENEMY));
}

TEST_F(Commands, UnlinkingFromAFailedSpawnLeavesOtherLinksAlone) {
    const Ids e = world.spawn_many(2);
    world.link(e[0], LIKES, e[1]);
    EXPECT_OK(wb_commands_unlink(commands, e[0], LIKES, spawn(POSITION, in_cluster(42))));
    EXPECT_EQ(wb_commands_apply(commands), WB_PARTIAL_COMMANDS);
    EXPECT_EQ(world.targets(e[0], LIKES), Ids{e[1]});
}

TEST_F(Commands, AnArrayIsRecordedWithItsOwnProvisionalIds) {
    spawn(VELOCITY);
    const Health values[] = {{1}, {2}};
    const wb_command list[] = {command(WB_COMMAND_SPAWN, 0, UNIT), command(WB_COMMAND_WITH, 0, HEALTH, sizeof(Health)),
                               command(WB_COMMAND_SPAWN, 0, 0), command(WB_COMMAND_SET, 2, HEALTH),
                               command(WB_COMMAND_LINK, 2, TARGETS, WB_NO_VALUE, 1)};
    EXPECT_OK(wb_commands_record(commands, list, 5, values, sizeof values));
    EXPECT_OK(wb_commands_apply(commands));
    const Ids real = spawned();
    ASSERT_EQ(real.size(), 3U);
    EXPECT_EQ(world.get<Health>(real[1]).points, 2);
    EXPECT_EQ(world.get<Health>(real[2]).points, 100);
    EXPECT_EQ(wb_target(world, real[2], TARGETS), real[1]);
}

TEST_F(Commands, AnArrayWithOneBadCommandRecordsNone) {
    const Health value{1};
    const auto record = [&](const wb_command &bad) {
        const wb_command list[] = {command(WB_COMMAND_SPAWN, 0, 0), command(WB_COMMAND_ADD, 1, ENEMY), bad};
        return wb_commands_record(commands, list, 3, &value, sizeof value);
    };
    EXPECT_FAILS(record(command(99, 1, HEALTH)), WB_ERROR_ARGUMENT, "99");
    EXPECT_FAILS(record(command(WB_COMMAND_WITH, 0, HEALTH)), WB_ERROR_ARGUMENT, "WITH");
    EXPECT_FAILS(record(command(WB_COMMAND_SET, 1, HEALTH, 1)), WB_ERROR_RANGE, "value");
    EXPECT_FAILS(record(command(WB_COMMAND_SET, 1, HEALTH, 0xFFFFFFFE)), WB_ERROR_RANGE, "value");
    EXPECT_FAILS(record(command(WB_COMMAND_SEND, 0, HEALTH)), WB_ERROR_TYPE, "Health");
    EXPECT_EQ(spawn(POSITION), 1U);
    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_EQ(world.info().entity_count, 1U);
}

TEST_F(Commands, AnObserverCannotDisturbTheBufferThatIsBeingApplied) {
    observe(world, WB_ON_ADD, POSITION, [&](const wb_notice &) {
        EXPECT_FAILS(wb_commands_apply(commands), WB_ERROR_BUSY, "");
        EXPECT_FAILS(wb_commands_clear(commands), WB_ERROR_BUSY, "");
        EXPECT_FAILS(wb_commands_destroy(commands), WB_ERROR_BUSY, "");
        for (int i = 0; i < 1000; i++) wb_commands_send(commands, DAMAGED, nullptr);
    });
    spawn(POSITION);
    spawn(POSITION);
    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_EQ(world.info().entity_count, 2U);
}

TEST_F(Commands, ARunCanLeaveItsCommandsInABufferOfYours) {
    world.spawn_many(2, {POSITION});
    spawn(VELOCITY);
    const auto add_child = [](void *, const wb_batch *batch, wb_commands buffer) {
        wb_entity child = 0;
        EXPECT_OK(wb_commands_spawn(buffer, nullptr, nullptr, nullptr, 0, &child));
        return wb_commands_link(buffer, child, WB_CHILD_OF, batch->entities[0]);
    };
    const wb_run_desc run{sizeof run, add_child, nullptr, WB_LOOP_ROWS | WB_LOOP_ENTITIES, 0, commands};
    EXPECT_OK(wb_query_run(query(world, {WB_READ(POSITION)}), &run));
    EXPECT_EQ(world.info().entity_count, 2U);
    EXPECT_OK(wb_commands_apply(commands));
    EXPECT_EQ(wb_target(world, spawned().at(2), WB_CHILD_OF), entity_at(1, 1));

    const World other;
    EXPECT_LT(wb_query_run(query(other, {}), &run), 0);
}
