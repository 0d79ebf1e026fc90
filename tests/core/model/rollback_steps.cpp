// Random steps that record the whole world and put it back: checkpoints, snapshots and clones.
#include "lockstep.hpp"

namespace wbtest {
namespace {

uint64_t hash_of(wb_world world) {
    uint64_t hash = 0;
    EXPECT_OK(wb_world_hash(world, nullptr, &hash));
    return hash;
}

void take_checkpoint(Lockstep &t) {
    Lockstep::Checkpoint &mark = t.checkpoint;
    EXPECT_OK(mark.handle ? wb_checkpoint_update(mark.handle) : wb_checkpoint_create(t.world, nullptr, &mark.handle));
    mark = {mark.handle, hash_of(t.world), t.model, t.queries};
}

void restore(Lockstep &t) {
    const Lockstep::Checkpoint &mark = t.checkpoint;
    if (!mark.handle) return;
    ASSERT_OK(wb_restore(t.world, mark.handle, 0));
    EXPECT_EQ(hash_of(t.world), mark.hash);
    t.zone = {}; // It is of another timeline.
    const NaiveWorld later = std::exchange(t.model, mark.model);
    for (size_t i = 0; i < t.queries.size(); i++) {
        if (t.queries[i] != mark.queries[i]) t.model.renew(t.model.queries[i] = later.queries[i]);
    }
    t.compare_all();
}

// Change marks are not saved, so the queries start anew.
void save_and_load(Lockstep &t) {
    const uint64_t before = hash_of(t.world);
    wb_bytes bytes = 0;
    uint64_t size = 0;
    ASSERT_OK(wb_save(t.world, nullptr, &bytes));
    const void *data = wb_bytes_data(bytes, &size);
    EXPECT_OK(wb_load(t.world, data, size, nullptr, nullptr));
    EXPECT_OK(wb_bytes_destroy(bytes));
    EXPECT_EQ(hash_of(t.world), before);
    for (NaiveWorld::Query &query : t.model.queries) t.model.renew(query);
    t.compare_all();
}

void clone_world(Lockstep &t) {
    wb_world handle = 0;
    ASSERT_OK(wb_world_clone(t.world, nullptr, &handle));
    const World clone(handle);
    EXPECT_EQ(hash_of(clone), hash_of(t.world));
    NaiveIds ids = t.model.ids;
    EXPECT_EQ(clone.spawn({}, of_kind(UNIT)), ids.issue(0, UNIT));
}

} // namespace

std::vector<Lockstep::Step> rollback_steps() {
    std::vector<Lockstep::Step> steps = world_steps();
    steps.insert(steps.end(), {{"take a checkpoint", 3, true, take_checkpoint},
                               {"restore", 2, false, restore},
                               {"save and load", 1, false, save_and_load},
                               {"clone the world", 1, true, clone_world}});
    return steps;
}

} // namespace wbtest
