// The naive world's rules for partial loads and transfers.
#include "naive_world.hpp"

namespace wbtest {

bool NaiveWorld::is_own_ancestor(wb_entity entity) const {
    std::set<wb_entity> met;
    for (wb_entity at = entity; entities.count(at) && met.insert(at).second;) {
        const Ids above = targets(at, WB_CHILD_OF);
        at = above.empty() ? 0 : above[0];
        if (at == entity) return true;
    }
    return false;
}

// Returns whether the source dies with one of them.
bool NaiveWorld::drop_dead_targets(wb_entity source) {
    bool doomed = false;
    for (const wb_type relation : relations) {
        for (const wb_entity target : targets(source, relation)) {
            if (entities.count(target)) continue;
            unlink(source, relation, target);
            doomed |= relation != TARGETS && relation != LIKES;
        }
    }
    return doomed;
}

wb_status NaiveWorld::load(const Entities &saved) {
    const Entities before = entities;
    Ids taken;
    for (const auto &[entity, contents] : saved) {
        if (!entities.count(entity)) continue;
        entities[entity] = contents;
        taken.push_back(entity);
    }
    if (std::any_of(taken.begin(), taken.end(), [&](wb_entity entity) { return is_own_ancestor(entity); })) {
        entities = before;
        return WB_ERROR_CYCLE;
    }
    ever_linked_.insert(taken.begin(), taken.end());
    Ids doomed;
    for (const wb_entity entity : taken) {
        if (drop_dead_targets(entity)) doomed.push_back(entity);
    }
    for (const wb_entity entity : doomed) {
        if (entities.count(entity)) destroy({entity});
    }
    return WB_OK;
}

std::map<wb_entity, wb_entity> NaiveWorld::transfer(const Ids &given, uint32_t cluster) {
    std::set<wb_entity, BySlot> family;
    for (Ids pending = given; !pending.empty();) {
        const wb_entity entity = pending.back();
        pending.pop_back();
        if (!family.insert(entity).second) continue;
        for (const wb_entity child : sources({WB_CHILD_OF}, entity)) pending.push_back(child);
    }
    std::map<wb_entity, wb_entity> moved;
    for (const wb_entity first : family) {
        if (ids.cluster_of(first) == cluster) continue;
        const wb_type kind = entities.at(first).kind;
        for (const wb_entity entity : family) {
            if (entities.at(entity).kind == kind && ids.cluster_of(entity) != cluster && !moved.count(entity))
                moved[entity] = ids.issue(cluster, kind);
        }
    }
    for (const auto &[from, to] : moved) {
        entities[to] = entities.at(from);
        entities.erase(from);
        ids.give_back(from);
        ever_linked_.erase(from);
        ever_linked_.insert(to);
    }
    for (const wb_entity source : ever_linked_) {
        for (auto &[relation, linked] : entities.at(source).links) {
            for (const auto &[from, to] : moved) {
                if (linked.erase(from)) linked.insert(to);
            }
        }
    }
    return moved;
}

} // namespace wbtest
