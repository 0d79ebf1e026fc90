// Whether a packed batch says that it is a copy.
#include "query.hpp"

namespace wbtest {
namespace {

TEST(PackedBatch, SaysWhetherItIsACopy) {
    const World world;
    const Ids entities = world.spawn_many(5, {POSITION});
    const wb_query positions = query(world, {term(POSITION, WB_TERM_READ)});
    EXPECT_EQ(Loop(positions, WB_LOOP_PACKED).next()->copied, 0U);
    world.destroy(entities[2]);
    EXPECT_EQ(Loop(positions, WB_LOOP_PACKED).next()->copied, 1U);
    EXPECT_EQ(Loop(positions, WB_LOOP_DIRECT).next()->copied, 0U);
}

} // namespace
} // namespace wbtest
