// Driving the two worlds, and comparing all that can be seen of them.
#include "lockstep.hpp"

#include "observer.hpp"

namespace wbtest {

Lockstep::Lockstep(uint32_t seed, std::vector<Step> steps, const std::vector<ObserverSpec> &observers)
    : random_(seed), steps_(std::move(steps)) {
    model.observers = observers;
    for (size_t i = 0; i < observers.size(); i++) install(i, observers[i]);
    for (size_t i = 0; i < 6; i++) set_query(i, {});
    for (Replica &replica : replicas) {
        const wb_scope scope = replica.scope();
        EXPECT_OK(wb_checkpoint_create(world, &scope, &replica.sent));
    }
}

void Lockstep::install(size_t index, const ObserverSpec &spec) {
    const Reaction report = [this, index, spec](const wb_notice &seen) {
        log_.push_back({index, seen.on, seen.entity, seen.type, seen.reason, read_value(world, seen.type, seen.value),
                        read_value(world, seen.type, seen.previous), seen.old_target, seen.new_target});
        if (!spec.reaction) return;
        Change change = spec.reaction(log_.back());
        EXPECT_OK(perform(world, change));
    };
    if (spec.on) {
        observe(world, spec.on, spec.type, report, spec.terms, spec.flags);
    } else {
        hook(world, spec.type, report, spec.flags);
    }
}

void Lockstep::run(uint32_t count) {
    for (uint32_t done = 1; done <= count && !testing::Test::HasFailure(); done++) {
        SCOPED_TRACE("step " + std::to_string(done));
        take_a_step(false);
        if (done % 40 == 0 || done == count) compare_all();
    }
}

void Lockstep::take_a_step(bool in_a_loop) {
    std::vector<const Step *> urn;
    for (const Step &step : steps_)
        urn.insert(urn.end(), in_a_loop && !step.allowed_in_a_loop ? 0 : step.weight, &step);
    const Step *step = pick(urn);
    SCOPED_TRACE(step->name);
    step->take(*this);
    compare_logs();
}

void Lockstep::both(Change change) {
    Change naive = change;
    const wb_status status = perform(world, change);
    ASSERT_STREQ(wb_status_name(status), wb_status_name(model.perform(naive))) << "op " << change.op;
    ASSERT_EQ(change.entities, naive.entities);
}

void Lockstep::set_query(size_t index, const QuerySpec &spec) {
    queries.resize(std::max(queries.size(), index + 1));
    model.queries.resize(queries.size());
    EXPECT_OK(queries[index] ? wb_query_destroy(queries[index]) : WB_OK);
    queries[index] = query(world, spec.terms, spec.flags, spec.clusters);
    model.queries[index].spec = spec;
    model.renew(model.queries[index]);
}

wb_entity Lockstep::pick_entity() {
    wb_entity &chosen = recent_[below(recent_.size())];
    const auto is_loaded = [&] { return model.entities.count(chosen) && model.entities.at(chosen).loaded; };
    if (one_in(25) || model.entities.empty() || (is_loaded() && !one_in(4))) return chosen;
    for (int tries = 0; tries < 5 && (tries == 0 || !is_loaded()); tries++) {
        chosen = std::next(model.entities.begin(), below(model.entities.size()))->first;
    }
    return chosen;
}

void Lockstep::compare_logs() {
    for (size_t i = 0; i < std::max(log_.size(), model.log.size()); i++) {
        ASSERT_EQ(i < log_.size() ? log_[i].text() : "none", i < model.log.size() ? model.log[i].text() : "none");
    }
    notices_compared += log_.size();
    log_.clear();
    model.log.clear();
}

void Lockstep::compare_entity(wb_entity entity, const NaiveWorld::Entity &expected) const {
    auto info = sized<wb_entity_info>();
    ASSERT_OK(wb_entity_describe(world, entity, &info));
    ASSERT_EQ(info.kind, expected.kind);
    ASSERT_EQ(info.cluster, model.ids.cluster_of(entity));
    ASSERT_EQ(world.alive(entity), expected.loaded);
    if (!expected.loaded) return;
    ASSERT_EQ(listed<wb_type>(wb_entity_types, world, entity).size(), expected.parts.size() + expected.links.size());
    for (const auto &[type, part] : expected.parts) {
        ASSERT_TRUE(world.has(entity, type)) << type;
        ASSERT_EQ(wb_is_enabled(world, entity, type) != 0, part.enabled) << type;
        ASSERT_EQ(read_value(world, type, wb_get(world, entity, type)), part.number) << type;
    }
    for (const auto &[relation, linked] : expected.links) {
        ASSERT_EQ(world.targets(entity, relation), model.targets(entity, relation)) << relation;
    }
}

void Lockstep::compare_clusters() const {
    ASSERT_EQ(listed<uint32_t>(wb_cluster_list, world).size(), model.ids.clusters.size());
    for (const auto &[cluster, active] : model.ids.clusters) {
        ASSERT_EQ(wb_cluster_state(world, cluster), active ? WB_CLUSTER_ACTIVE : WB_CLUSTER_INACTIVE);
        ASSERT_EQ(listed<uint32_t>(wb_cluster_chunks, world, cluster), model.ids.chunks_of(cluster));
    }
}

void Lockstep::compare_all() {
    ASSERT_OK(wb_world_validate(world));
    ASSERT_EQ(world.info().entity_count, model.entities.size());
    for (const auto &[entity, expected] : model.entities) {
        ASSERT_NO_FATAL_FAILURE(compare_entity(entity, expected)) << "entity " << entity;
    }
    for (const wb_entity target : recent_) {
        for (const wb_type relation : relations) {
            ASSERT_EQ(world.sources(relation, target), model.sources({relation}, target));
        }
    }
    for (size_t i = 0; i < queries.size(); i++) ASSERT_EQ(matches(queries[i]), model.matches(model.queries[i]));
    compare_clusters();
}

} // namespace wbtest
