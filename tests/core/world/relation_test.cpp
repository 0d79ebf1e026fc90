// Links, their reverse index, and what a target's death does.
#include "observer.hpp"

#include <array>

using namespace wbtest;

namespace {

// Source, old target and new target.
using Changes = std::vector<std::array<wb_entity, 3>>;

Reaction record(Changes &changes) {
    return [&changes](const wb_notice &notice) {
        changes.push_back({notice.entity, notice.old_target, notice.new_target});
    };
}

} // namespace

TEST(Relation, WithOneTargetANewLinkReplacesTheOld) {
    const World world;
    const Ids e = world.spawn_many(3);
    EXPECT_EQ(wb_target(world, e[0], TARGETS), 0U);
    EXPECT_EQ(wb_last_status(), WB_OK);
    world.link(e[0], TARGETS, e[1]);
    world.link(e[0], TARGETS, e[2]);
    EXPECT_EQ(world.targets(e[0], TARGETS), Ids{e[2]});
    EXPECT_EQ(world.sources(TARGETS, e[1]), Ids{});
    EXPECT_OK(wb_unlink(world, e[0], TARGETS, e[1]));
    EXPECT_TRUE(world.has(e[0], TARGETS));
    EXPECT_OK(wb_unlink(world, e[0], TARGETS, e[2]));
    EXPECT_FALSE(world.has(e[0], TARGETS));
}

TEST(Relation, TargetsAndSourcesComeInSlotOrderWithoutDuplicates) {
    const World world;
    world.destroy(world.spawn());
    const Ids e = world.spawn_many(4);
    for (const int i : {2, 0, 1, 0}) {
        world.link(e[3], LIKES, e[i]);
        world.link(e[i], LIKES, e[3]);
    }
    EXPECT_EQ(world.targets(e[3], LIKES), (Ids{e[0], e[1], e[2]}));
    EXPECT_EQ(world.sources(LIKES, e[3]), (Ids{e[0], e[1], e[2]}));
    EXPECT_EQ(wb_target(world, e[3], LIKES), e[0]);
    EXPECT_OK(wb_unlink(world, e[3], LIKES, e[1]));
    EXPECT_EQ(world.targets(e[3], LIKES), (Ids{e[0], e[2]}));
    EXPECT_OK(wb_unlink(world, e[3], LIKES, 0));
    world.remove(e[0], LIKES);
    EXPECT_EQ(matches(query(world, {WB_WITH(LIKES)})), (Ids{e[1], e[2]}));
}

TEST(Relation, LinksAreNeverWritableMemory) {
    const World world;
    const Ids e = world.spawn_many(2);
    world.link(e[0], TARGETS, e[1]);
    EXPECT_GETTER_FAILS(wb_mut(world, e[0], TARGETS), WB_ERROR_TYPE, "Targets");
    EXPECT_FAILS(wb_set(world, e[0], TARGETS, e.data()), WB_ERROR_TYPE, "Targets");
    EXPECT_FAILS(wb_add(world, e[1], TARGETS, e.data()), WB_ERROR_TYPE, "Targets");
    EXPECT_FAILS(wb_link(world, e[0], POSITION, e[1]), WB_ERROR_TYPE, "Position");
}

TEST(Relation, ADeadSourceLeavesNoIncomingLink) {
    for (const wb_type relation : Indexes{TARGETS, LIKES, OWNED_BY, DEPENDS_ON, WB_CHILD_OF}) {
        const World world;
        const Ids e = world.spawn_many(2);
        world.link(e[0], relation, e[1]);
        world.destroy(e[0]);
        const wb_entity successor = world.spawn();
        EXPECT_EQ(world.sources(relation, e[1]), Ids{});
        world.destroy(e[1]);
        EXPECT_TRUE(world.alive(successor));
    }
}

TEST(Relation, ATargetsDeathUnlinksOrDestroysAsTheTypeSays) {
    const World world;
    const Ids e = world.spawn_many(6);
    world.link(e[1], TARGETS, e[0]);
    world.link(e[2], LIKES, e[0]);
    world.link(e[2], LIKES, e[1]);
    world.link(e[3], OWNED_BY, e[0]);
    world.link(e[4], DEPENDS_ON, e[1]);
    world.link(e[4], DEPENDS_ON, e[3]);
    world.set(e[5], Bag{{}, 0, e[0], CALM});
    world.destroy(e[0]);
    EXPECT_EQ(matches(query(world, {})), (Ids{e[1], e[2], e[5]}));
    EXPECT_FALSE(world.has(e[1], TARGETS));
    EXPECT_EQ(world.targets(e[2], LIKES), Ids{e[1]});
    EXPECT_EQ(world.sources(TARGETS, e[0]), Ids{});
    EXPECT_EQ(world.get<Bag>(e[5]).owner, e[0]);
    EXPECT_FAILS(wb_link(world, e[1], TARGETS, e[0]), WB_ERROR_DEAD, std::to_string(e[0]));
}

TEST(Relation, DestroyingAMillionDeepChainOfChildrenFinishes) {
    const World world;
    const Ids chain = world.spawn_many(1000000);
    for (size_t i = 1; i < chain.size(); i++) ASSERT_EQ(wb_link(world, chain[i], WB_CHILD_OF, chain[i - 1]), WB_OK);
    EXPECT_FAILS(wb_link(world, chain[0], WB_CHILD_OF, chain.back()), WB_ERROR_CYCLE, "ChildOf");
    world.destroy(chain[0]);
    EXPECT_EQ(world.info().entity_count, 0U);
}

TEST(Relation, AParentOfVeryManyGainsAndLosesThemInAnyOrder) {
    const World world;
    const wb_entity parent = world.spawn();
    const Ids children = world.spawn_many(300000);
    for (size_t i = children.size(); i-- > 0;) ASSERT_EQ(wb_link(world, children[i], WB_CHILD_OF, parent), WB_OK);
    for (size_t i = 0; i < children.size(); i += 2) ASSERT_EQ(wb_destroy(world, children[i]), WB_OK);
    EXPECT_TRUE(world.sources(WB_CHILD_OF, parent) == matches(query(world, {WB_WITH(WB_CHILD_OF)})));
    world.destroy(parent);
    EXPECT_EQ(world.info().entity_count, 0U);
}

TEST(Relation, DestroyingACycleOfDestroyWithTargetFinishes) {
    const World world;
    const Ids ring = world.spawn_many(1000, {ENEMY});
    for (size_t i = 0; i < ring.size(); i++) world.link(ring[(i + 1) % ring.size()], OWNED_BY, ring[i]);
    world.link(ring[5], DEPENDS_ON, ring[5]);
    Ids order;
    observe(world, WB_ON_REMOVE, ENEMY, collect(order));
    world.destroy(ring[0]);
    EXPECT_EQ(order, ring);
}

TEST(Relation, ChildOfRefusesCyclesAndKeepsTheOldParent) {
    const World world;
    const Ids e = world.spawn_many(3);
    world.link(e[1], WB_CHILD_OF, e[0]);
    world.link(e[2], WB_CHILD_OF, e[1]);
    EXPECT_FAILS(wb_link(world, e[0], WB_CHILD_OF, e[0]), WB_ERROR_CYCLE, "ChildOf");
    EXPECT_FAILS(wb_link(world, e[1], WB_CHILD_OF, e[2]), WB_ERROR_CYCLE, "ChildOf");
    EXPECT_EQ(wb_target(world, e[1], WB_CHILD_OF), e[0]);
}

TEST(Relation, LinksManyPairwiseOrToOneAllOrNone) {
    const World world;
    const Ids e = world.spawn_many(3);
    EXPECT_OK(wb_link_many(world, e.data(), 2, TARGETS, &e[1], 2));
    EXPECT_EQ(wb_target(world, e[1], TARGETS), e[2]);
    EXPECT_OK(wb_link_many(world, e.data(), 3, LIKES, e.data(), 1));
    EXPECT_EQ(world.sources(LIKES, e[0]), e);
    EXPECT_FAILS(wb_link_many(world, e.data(), 3, TARGETS, e.data(), 2), WB_ERROR_ARGUMENT, "target");

    Ids seen;
    observe(world, WB_ON_RELATION_SET, WB_CHILD_OF, collect(seen));
    const Ids closing_a_ring = {e[1], e[2], e[0]};
    EXPECT_FAILS(wb_link_many(world, e.data(), 3, WB_CHILD_OF, closing_a_ring.data(), 3), WB_ERROR_CYCLE, "ChildOf");
    EXPECT_EQ(matches(query(world, {WB_WITH(WB_CHILD_OF)})), Ids{});
    EXPECT_EQ(seen, Ids{});
}

TEST(Relation, ALinkToAnUnloadedEntityStaysUntilThatDies) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const Ids near = world.spawn_many(2);
    const wb_entity far = world.spawn({}, in_cluster(1));
    world.link(near[0], TARGETS, far);
    world.link(far, TARGETS, near[0]);
    EXPECT_OK(wb_cluster_unload(world, 1));
    EXPECT_OK(wb_world_trim(world));
    world.link(near[1], WB_CHILD_OF, far);
    EXPECT_EQ(world.sources(TARGETS, far), Ids{near[0]});
    EXPECT_EQ(world.sources(TARGETS, near[0]), Ids{});
    EXPECT_FAILS(wb_link(world, far, TARGETS, near[0]), WB_ERROR_UNLOADED, "");
    EXPECT_OK(wb_cluster_free(world, 1));
    EXPECT_FALSE(world.has(near[0], TARGETS));
    EXPECT_FALSE(world.alive(near[1]));
}

TEST(RelationObserver, SetSeesTheNewStateAndRemoveTheOld) {
    const World world;
    const Ids e = world.spawn_many(3);
    Changes changes;
    const auto check_and_record = [&](const wb_notice &notice) {
        EXPECT_EQ(notice.type, TARGETS);
        EXPECT_EQ(wb_target(world, e[0], TARGETS), notice.new_target ? notice.new_target : notice.old_target);
        record(changes)(notice);
    };
    observe(world, WB_ON_RELATION_SET, 0, check_and_record, {WB_WITH(TARGETS)});
    observe(world, WB_ON_RELATION_REMOVE, 0, check_and_record, {WB_WITH(TARGETS)});
    world.link(e[0], TARGETS, e[1]);
    world.link(e[0], TARGETS, e[1]);
    world.link(e[0], LIKES, e[1]);
    world.link(e[0], TARGETS, e[2]);
    EXPECT_OK(wb_unlink(world, e[0], TARGETS, 0));
    EXPECT_EQ(changes, (Changes{{e[0], 0, e[1]}, {e[0], e[1], e[2]}, {e[0], e[2], 0}}));
}

TEST(RelationObserver, RemoveFiresForADyingSourceAndForSurvivorsInSlotOrder) {
    const World world;
    const Ids e = world.spawn_many(4);
    world.link(e[3], LIKES, e[0]);
    world.link(e[1], LIKES, e[0]);
    world.link(e[2], LIKES, e[0]);
    world.link(e[2], WB_CHILD_OF, e[0]);
    Changes likes, children;
    observe(world, WB_ON_RELATION_REMOVE, LIKES, record(likes));
    observe(world, WB_ON_RELATION_REMOVE, WB_CHILD_OF, record(children));
    world.destroy(e[0]);
    EXPECT_EQ(likes, (Changes{{e[1], e[0], 0}, {e[3], e[0], 0}, {e[2], e[0], 0}}));
    EXPECT_EQ(children, (Changes{{e[2], e[0], 0}}));
}

TEST(RelationObserver, SourcesGoInSlotOrderWhicheverRelationTheyUse) {
    const World world;
    const Ids e = world.spawn_many(5);
    const wb_type relations[] = {OWNED_BY, WB_CHILD_OF, LIKES, TARGETS};
    Ids order;
    for (size_t i = 0; i < 4; i++) {
        world.link(e[1 + i], relations[i], e[0]);
        observe(world, WB_ON_RELATION_REMOVE, relations[i], collect(order));
    }
    world.destroy(e[0]);
    EXPECT_EQ(order, (Ids{e[3], e[4], e[1], e[2]}));
}

TEST(RelationObserver, ACopyOfTheTargetsThatItTakesIsLeftAlone) {
    const World world;
    const Ids e = world.spawn_many(3);
    const wb_field_desc fields[] = {field("ids", 0, WB_ENTITY, 0, WB_FIELD_LIST)};
    const wb_type_desc desc = data_type("Roster", WB_CATEGORY_STRUCT, sizeof(wb_list), fields);
    wb_type roster = 0;
    wb_list copy = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &roster));
    world.link(e[0], LIKES, e[1]);
    world.link(e[0], LIKES, e[2]);
    observe(world, WB_ON_RELATION_REMOVE, LIKES,
            [&](const wb_notice &notice) { EXPECT_OK(wb_value_copy(world, roster, &copy, notice.columns[0])); },
            {WB_READ(LIKES)});
    world.destroy(e[1]);
    EXPECT_EQ(world.items<wb_entity>(copy, WB_ENTITY), (Ids{e[1], e[2]}));
    EXPECT_EQ(world.targets(e[0], LIKES), Ids{e[2]});
}

TEST(Relation, ReleasingABorrowedListOfTargetsIsReportedAndHarmsNoOtherEntity) {
    for (const wb_type relation : {LIKES, DEPENDS_ON}) {
        const World world;
        const Ids e = world.spawn_many(3);
        world.link(e[0], relation, e[1]);
        world.link(e[0], relation, e[2]);
        wb_list borrowed = item<wb_list>(Loop(query(world, {WB_READ(relation)})).next(), 0, 0);
        EXPECT_OK(wb_list_assign(world, &borrowed, WB_ENTITY, nullptr, 0));
        EXPECT_FAILS(wb_world_validate(world), WB_ERROR_CORRUPT, "relation");
        world.destroy(e[1]);
        EXPECT_OK(wb_destroy(world, e[0]));
        const wb_entity successor = world.spawn();
        world.destroy(e[2]);
        EXPECT_TRUE(world.alive(successor));
        EXPECT_OK(wb_world_destroy(world));
    }
}
