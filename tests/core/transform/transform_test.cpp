// The standard plugin "Transform".
#include "query.hpp"

#include <array>

namespace wbtest {
namespace {

using Point = std::array<float, 3>;

class Transforms : public testing::Test {
  protected:
    Transforms() {
        EXPECT_OK(wb_app_create(nullptr, &app));
        EXPECT_OK(wb_plugin_add_standard(app));
        local = wb_type_find(world(), "LocalTransform");
        global = wb_type_find(world(), "WorldTransform");
    }
    ~Transforms() override {
        EXPECT_OK(wb_app_destroy(app));
    }

    wb_world world() const {
        return wb_app_world(app);
    }

    wb_entity spawn(float x, wb_entity parent = 0) const {
        const wb_local_transform value{{x, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        const void *values[] = {&value};
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(world(), nullptr, &local, values, 1, &entity));
        EXPECT_OK(parent ? wb_link(world(), entity, WB_CHILD_OF, parent) : WB_OK);
        return entity;
    }

    wb_local_transform &edit(wb_entity entity) const {
        return *static_cast<wb_local_transform *>(wb_mut(world(), entity, local));
    }

    wb_status ask(wb_entity entity, Point &point) const {
        wb_argument args[] = {WB_ARGUMENT(WB_ENTITY, &entity), WB_ARGUMENT(WB_F32, point.data()),
                              WB_ARGUMENT(WB_F32, &point[1]), WB_ARGUMENT(WB_F32, &point[2])};
        return wb_method_call(app, wb_type_find(world(), "Transform"), "position", args, 4);
    }

    // After one more frame.
    Point place(wb_entity entity) const {
        EXPECT_OK(wb_app_step(app, 1));
        Point point{};
        EXPECT_OK(ask(entity, point));
        return point;
    }

    wb_app app = 0;
    wb_type local = 0;
    wb_type global = 0;
};

TEST_F(Transforms, AChildIsScaledRotatedAndMovedByItsAncestors) {
    const wb_entity hand = spawn(1); // Before its parent in slot order.
    const wb_entity body = spawn(10);
    ASSERT_OK(wb_link(world(), hand, WB_CHILD_OF, spawn(2, body)));
    edit(body) = {{10, 0, 0}, {0, 0, 3, 3}, {2, 2, 2}}; // A quarter turn about z, not normalized.
    const Point point = place(hand);
    EXPECT_NEAR(point[0], 10, 1e-5);
    EXPECT_NEAR(point[1], 6, 1e-5);
    EXPECT_EQ(point[2], 0);
}

TEST_F(Transforms, OnlyWhatChangedAndWhatHangsFromItIsRecomputed) {
    const wb_entity root = spawn(1);
    const wb_entity left = spawn(1, root);
    const wb_entity leaf = spawn(1, left);
    spawn(1, root);
    spawn(1);
    const wb_query written = query(world(), {term(global, WB_TERM_CHANGED)});
    place(root);
    EXPECT_EQ(visit(written).size(), 5u);
    place(root);
    EXPECT_EQ(visit(written), Ids{});
    edit(left).position[0] = 5;
    EXPECT_EQ(place(leaf)[0], 7);
    EXPECT_EQ(visit(written), (Ids{left, leaf}));
}

TEST_F(Transforms, ANewParentOrNoneTakesEffect) {
    const wb_entity child = spawn(1, spawn(10));
    const wb_entity other = spawn(20);
    EXPECT_EQ(place(child)[0], 11);
    ASSERT_OK(wb_link(world(), child, WB_CHILD_OF, other));
    EXPECT_EQ(place(child)[0], 21);
    ASSERT_OK(wb_remove(world(), other, local));
    EXPECT_EQ(place(child)[0], 1);
    EXPECT_FALSE(wb_has(world(), other, global));
    ASSERT_OK(wb_link(world(), child, WB_CHILD_OF, spawn(30)));
    EXPECT_EQ(place(child)[0], 31);
    ASSERT_OK(wb_unlink(world(), child, WB_CHILD_OF, 0));
    EXPECT_EQ(place(child)[0], 1);
}

TEST_F(Transforms, ADeepChainNeedsNoRecursion) {
    wb_entity last = 0;
    for (int i = 0; i < 100000; i++) last = spawn(1, last);
    EXPECT_EQ(place(last)[0], 100000);
}

TEST_F(Transforms, AChangeThatWasPendingAtACheckpointIsAppliedAfterTheRestore) {
    const wb_entity root = spawn(1);
    const wb_entity child = spawn(1, root);
    place(child);
    edit(root).position[0] = 5;
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(world(), nullptr, &mark));
    EXPECT_EQ(place(child)[0], 6);
    ASSERT_OK(wb_restore(world(), mark, 0));
    EXPECT_EQ(place(child)[0], 6);
}

TEST_F(Transforms, UpdateCanBeCalledBetweenFramesAndPositionNamesWhatIsMissing) {
    const wb_entity entity = spawn(3);
    Point point{};
    EXPECT_FAILS(ask(entity, point), WB_ERROR_MISSING, "WorldTransform");
    ASSERT_OK(wb_method_call(app, wb_type_find(world(), "Transform"), "update", nullptr, 0));
    ASSERT_OK(ask(entity, point));
    EXPECT_EQ(point[0], 3);
    ASSERT_OK(wb_destroy(world(), entity));
    EXPECT_FAILS(ask(entity, point), WB_ERROR_DEAD, std::to_string(entity));
}

TEST_F(Transforms, AWorldTransformThatWasRemovedComesBackRight) {
    const wb_entity root = spawn(10);
    const wb_entity child = spawn(1, root);
    ASSERT_EQ(place(child)[0], 11);
    for (const wb_entity entity : {root, child}) {
        ASSERT_OK(wb_remove(world(), entity, global));
        EXPECT_EQ(place(entity)[0], entity == root ? 10 : 11);
    }
}

TEST_F(Transforms, ItsTypesCannotBeRedefined) {
    const wb_entity entity = spawn(1);
    const wb_field_desc fields[] = {field("x", 0, WB_F32)};
    const wb_type_desc small = data_type("wb.WorldTransform", WB_CATEGORY_COMPONENT, 4, fields, WB_TYPE_TRACKED);
    EXPECT_FAILS(wb_redefine(world(), &small, 1, nullptr, 0, nullptr), WB_ERROR_TYPE, "wb.WorldTransform is sealed");
    EXPECT_EQ(place(entity)[0], 1);
}

TEST_F(Transforms, AUsersTypeOfTheSameNameIsAnotherType) {
    const wb_entity entity = spawn(1);
    const wb_field_desc fields[] = {field("x", 0, WB_F32)};
    const wb_type_desc own = data_type("WorldTransform", WB_CATEGORY_COMPONENT, 4, fields);
    wb_type id = 0;
    ASSERT_OK(wb_register_all(world(), &own, 1, &id));
    EXPECT_EQ(wb_type_find(world(), "WorldTransform"), id);
    EXPECT_EQ(wb_type_find(world(), "wb.WorldTransform"), global);
    EXPECT_NE(id, global);
    EXPECT_EQ(place(entity)[0], 1);
}

} // namespace
} // namespace wbtest
