// Random steps that move parts of the world about: partial saves and loads, transfers and deltas.
#include "lockstep.hpp"

#include "snapshot/saving.hpp"

namespace wbtest {
namespace {

uint32_t pick_registered_cluster(Lockstep &t) {
    return std::next(t.model.ids.clusters.begin(), t.below(t.model.ids.clusters.size()))->first;
}

Ids pick_loaded(Lockstep &t) {
    Ids picked;
    for (uint32_t left = 1 + t.below(10); left > 0; left--) {
        const wb_entity entity = t.pick_entity();
        if (t.world.alive(entity)) picked.push_back(entity);
    }
    return picked;
}

// The naive world does not say what these steps mark as changed.
void renew_queries_and_compare(Lockstep &t) {
    for (size_t i = 0; i < t.queries.size(); i++) {
        const QuerySpec spec = t.model.queries[i].spec;
        if (!spec.terms.empty() && spec.terms.back().op >= WB_TERM_ADDED) t.set_query(i, {});
    }
    t.compare_all();
}

void save_a_part(Lockstep &t) {
    const Ids picked = pick_loaded(t);
    const uint32_t cluster = pick_registered_cluster(t);
    const Indexes chunks = t.model.ids.chunks_of(cluster);
    const bool by_place = !chunks.empty() && t.one_in(2);
    const Indexes saved_chunks = !by_place ? Indexes{} : t.one_in(2) ? chunks : Indexes{t.pick(chunks)};
    wb_save_desc desc = !by_place                ? chosen(picked)
                        : saved_chunks == chunks ? cluster_scope(cluster)
                                                 : chunk_scope(saved_chunks[0]);
    desc.flags = t.below(2) * WB_SAVE_COMPRESS;
    t.zone = {save(t.world, desc)};
    for (const uint32_t chunk : saved_chunks) t.zone.chunks[chunk] = cluster;
    Change unload{Change::UNLOAD};
    for (const auto &[entity, contents] : t.model.entities) {
        const bool is_in = by_place ? t.zone.chunks.count(slot_of(entity) / WB_CHUNK_SLOTS)
                                    : std::count(picked.begin(), picked.end(), entity);
        if (!is_in || !contents.loaded) continue;
        t.zone.entities[entity] = contents;
        unload.entities.push_back(entity);
    }
    if (t.one_in(2)) t.both(unload);
}

void load_the_part(Lockstep &t) {
    // The naive world does not register chunks and clusters again.
    for (const auto &[chunk, cluster] : t.zone.chunks) {
        if (!t.model.ids.chunks.count(chunk) || !t.model.ids.clusters.count(cluster)) return;
    }
    if (t.zone.bytes.empty()) return;
    ASSERT_EQ(try_load(t.world, t.zone.bytes), t.model.load(t.zone.entities)) << wb_last_error();
    renew_queries_and_compare(t);
}

void transfer(Lockstep &t) {
    const Ids picked = pick_loaded(t);
    const uint32_t cluster = pick_registered_cluster(t);
    wb_report handle = 0;
    ASSERT_OK(wb_transfer(t.world, picked.data(), picked.size(), cluster, &handle));
    Report report(handle);
    for (const auto &[from, to] : t.model.transfer(picked, cluster)) ASSERT_EQ(report.ids[from], to);
    renew_queries_and_compare(t);
}

void replicate(Lockstep &t) {
    const Lockstep::Replica &replica = t.replicas[t.below(t.replicas.size())];
    const Bytes changes = delta(t.world, replica.sent, t.below(2) * WB_SAVE_COMPRESS);
    ASSERT_OK(try_apply(replica.world, changes, t.below(2) * WB_RESTORE_REPORT));
    ASSERT_OK(wb_checkpoint_update(replica.sent));
    ASSERT_OK(wb_world_validate(replica.world));
    const wb_scope within = replica.scope();
    auto difference = sized<wb_difference>();
    ASSERT_OK(wb_world_compare(t.world, replica.world, &within, &difference));
    ASSERT_STREQ(difference.text, "");
    ASSERT_EQ(hash(replica.world, &within), hash(t.world, &within));
}

} // namespace

std::vector<Lockstep::Step> streaming_steps() {
    std::vector<Lockstep::Step> steps = rollback_steps();
    steps.insert(steps.end(), {{"save a part", 3, true, save_a_part},
                               {"load the part", 4, false, load_the_part},
                               {"transfer", 3, false, transfer},
                               {"replicate", 6, true, replicate}});
    return steps;
}

} // namespace wbtest
