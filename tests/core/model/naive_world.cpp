// The naive world's rules.
#include "naive_world.hpp"

namespace wbtest {

wb_status NaiveWorld::perform(Change &change) {
    if (const wb_status status = check(change)) return status;
    if (change.op == Change::CLONE) {
        const wb_entity original = change.entities[0];
        change.cluster = ids.cluster_of(original);
        change.type = entities.at(original).kind;
        reserve(change);
        clone(original, change.entities[0]);
    } else {
        if (change.op == Change::SPAWN) reserve(change);
        apply(change);
    }
    for (; !queued_.empty(); queued_.pop_front()) {
        if (check(queued_.front()) == WB_OK) apply(queued_.front());
    }
    return WB_OK;
}

wb_status NaiveWorld::check_entity(wb_entity entity, bool may_be_unloaded) const {
    const auto found = entities.find(entity);
    if (found == entities.end()) return WB_ERROR_DEAD;
    return found->second.loaded || may_be_unloaded ? WB_OK : WB_ERROR_UNLOADED;
}

wb_status NaiveWorld::check(const Change &change) const {
    if (change.op == Change::SPAWN) return ids.clusters.count(change.cluster) ? WB_OK : WB_ERROR_MISSING;
    for (const wb_entity entity : change.entities) {
        const bool leaving = change.op == Change::DESTROY || change.op == Change::UNLOAD;
        if (const wb_status status = check_entity(entity, leaving)) return status;
        if (change.op == Change::ENABLE && !entities.at(entity).parts.count(change.type)) return WB_ERROR_MISSING;
    }
    if (change.op != Change::LINK) return WB_OK;
    if (!entities.count(change.target)) return WB_ERROR_DEAD;
    for (Ids above{change.target}; change.type == WB_CHILD_OF && !above.empty();
         above = targets(above[0], WB_CHILD_OF)) {
        if (std::count(change.entities.begin(), change.entities.end(), above[0])) return WB_ERROR_CYCLE;
    }
    return WB_OK;
}

void NaiveWorld::reserve(Change &change) {
    for (wb_entity &entity : change.entities) {
        entity = ids.issue(change.cluster, change.type);
        entities[entity].kind = change.type;
        mark(WB_TERM_CREATED, 0, entity);
    }
}

void NaiveWorld::apply(const Change &change) {
    if (change.op == Change::SPAWN) return fill(change);
    if (change.op == Change::DESTROY) return destroy(change.entities);
    if (change.op == Change::UNLOAD) return unload(change.entities);
    int next = change.number;
    for (const wb_entity entity : change.entities) {
        const int number = is_among(change.type, components) ? next++ : 0;
        if (change.op == Change::ADD || change.op == Change::SET) {
            write(entity, change.type, number, change.op == Change::SET);
        }
        if (change.op == Change::REMOVE) remove(entity, change.type);
        if (change.op == Change::ENABLE) entities.at(entity).parts.at(change.type).enabled = change.number % 2;
        if (change.op == Change::LINK) link(entity, change.type, change.target);
        if (change.op == Change::UNLINK) unlink(entity, change.type, change.target);
        if (change.op == Change::TRIGGER) fire({0, WB_ON_TRIGGER, entity, change.type});
    }
}

void NaiveWorld::fill(const Change &change) {
    for (const wb_entity entity : change.entities) {
        auto &parts = entities.at(entity).parts;
        for (const wb_type type : change.parts) {
            parts[type].number = is_among(type, components) ? change.number : 0;
            mark(WB_TERM_ADDED, type, entity);
        }
        fire({0, WB_ON_ADD, entity, change.type});
        for (const wb_type type : change.parts) fire({0, WB_ON_ADD, entity, type, 0, parts[type].number});
    }
}

void NaiveWorld::clone(wb_entity original, wb_entity copy) {
    const Entity &made = entities[copy] = entities.at(original);
    ever_linked_.insert(copy);
    fire({0, WB_ON_ADD, copy, made.kind});
    for (wb_type type = WB_DISABLED; type <= DEPENDS_ON; type++) {
        for (const wb_entity target : targets(copy, type))
            fire({0, WB_ON_RELATION_SET, copy, type, 0, 0, 0, 0, target});
        if (!made.parts.count(type)) continue;
        mark(WB_TERM_ADDED, type, copy);
        fire({0, WB_ON_ADD, copy, type, 0, made.parts.at(type).number});
    }
}

void NaiveWorld::write(wb_entity entity, wb_type type, int number, bool is_set) {
    const auto [place, is_new] = entities.at(entity).parts.try_emplace(type);
    if (!is_new && !is_set) return;
    const int previous = std::exchange(place->second.number, number);
    mark(is_new ? WB_TERM_ADDED : WB_TERM_CHANGED, type, entity);
    if (is_new) fire({0, WB_ON_ADD, entity, type, 0, number});
    if (is_set) fire({0, WB_ON_SET, entity, type, 0, number, previous});
}

void NaiveWorld::remove(wb_entity entity, wb_type type) {
    if (is_among(type, relations)) return unlink(entity, type, 0);
    auto &parts = entities.at(entity).parts;
    if (!parts.count(type)) return;
    fire({0, WB_ON_REMOVE, entity, type, 0, parts[type].number});
    parts.erase(type);
    mark(WB_TERM_REMOVED, type, entity);
}

void NaiveWorld::link(wb_entity source, wb_type relation, wb_entity target) {
    auto &linked = entities.at(source).links[relation];
    if (linked.count(target)) return;
    const bool many = relation == LIKES || relation == DEPENDS_ON;
    const wb_entity replaced = many || linked.empty() ? 0 : *linked.begin();
    linked.erase(replaced);
    linked.insert(target);
    ever_linked_.insert(source);
    fire({0, WB_ON_RELATION_SET, source, relation, 0, 0, 0, replaced, target});
}

void NaiveWorld::unlink(wb_entity source, wb_type relation, wb_entity target) {
    auto &links = entities.at(source).links;
    for (const wb_entity linked : targets(source, relation)) {
        if (target && target != linked) continue;
        fire({0, WB_ON_RELATION_REMOVE, source, relation, 0, 0, 0, linked});
        links[relation].erase(linked);
        if (links[relation].empty()) links.erase(relation);
    }
}

void NaiveWorld::announce_leaving(wb_entity entity, uint32_t reason) {
    const Entity &leaving = entities.at(entity);
    if (!leaving.loaded || observers.empty()) return;
    fire({0, WB_ON_REMOVE, entity, leaving.kind, reason});
    for (wb_type type = WB_DISABLED; type <= DEPENDS_ON; type++) {
        if (leaving.parts.count(type)) fire({0, WB_ON_REMOVE, entity, type, reason, leaving.parts.at(type).number});
        for (const wb_entity target : targets(entity, type)) {
            fire({0, WB_ON_RELATION_REMOVE, entity, type, reason, 0, 0, target});
        }
    }
}

void NaiveWorld::destroy(const Ids &given) {
    Ids order;
    std::set<wb_entity> dying;
    const auto gather = [&](const Ids &more) {
        std::copy_if(more.begin(), more.end(), std::back_inserter(order),
                     [&](wb_entity entity) { return dying.insert(entity).second; });
    };
    gather(given);
    for (size_t next = 0; next < order.size();) gather(sources({WB_CHILD_OF, OWNED_BY, DEPENDS_ON}, order[next++]));
    for (const wb_entity entity : order) {
        announce_leaving(entity, WB_REASON_DESTROY);
        for (const wb_entity source : sources({TARGETS, LIKES}, entity)) {
            if (dying.count(source)) continue;
            unlink(source, TARGETS, entity);
            unlink(source, LIKES, entity);
        }
    }
    for (const wb_entity entity : order) {
        ids.give_back(entity);
        entities.erase(entity);
        ever_linked_.erase(entity);
    }
}

void NaiveWorld::unload(const Ids &given) {
    for (const wb_entity entity : given) {
        announce_leaving(entity, WB_REASON_UNLOAD);
        entities[entity] = {entities.at(entity).kind, false};
        ever_linked_.erase(entity);
    }
}

void NaiveWorld::fire(Notice notice) {
    for (const ObserverSpec &observer : observers) {
        if (observer.type != notice.type || (observer.on && observer.on != notice.on)) continue;
        if (notice.reason == WB_REASON_UNLOAD && !(observer.flags & WB_OBSERVE_STREAMING)) continue;
        const bool hidden = has_enabled(notice.entity, WB_DISABLED) && observer.type != WB_DISABLED;
        if (observer.on && (hidden || !satisfies(observer.terms, entities.at(notice.entity)))) continue;
        notice.observer = &observer - observers.data();
        log.push_back(notice);
        if (!observer.reaction) continue;
        queued_.push_back(observer.reaction(notice));
        if (queued_.back().op == Change::SPAWN) reserve(queued_.back());
    }
}

Ids NaiveWorld::targets(wb_entity source, wb_type relation) const {
    const auto &links = entities.at(source).links;
    const auto found = links.find(relation);
    return found == links.end() ? Ids{} : Ids(found->second.begin(), found->second.end());
}

Ids NaiveWorld::sources(const std::vector<wb_type> &types, wb_entity target) const {
    Ids found;
    for (const wb_entity source : ever_linked_) {
        for (const auto &[relation, linked] : entities.at(source).links) {
            if (!linked.count(target) || !is_among(relation, types)) continue;
            found.push_back(source);
            break;
        }
    }
    return found;
}

bool NaiveWorld::has_enabled(wb_entity entity, wb_type type) const {
    return holds(WB_WITH(type), entities.at(entity));
}

bool NaiveWorld::holds(const wb_term &term, const Entity &subject) {
    if (subject.kind == term.type) return true;
    if (subject.links.count(term.type)) return !term.target || subject.links.at(term.type).count(term.target);
    const auto part = subject.parts.find(term.type);
    if (part == subject.parts.end()) return false;
    return term.flags & WB_TERM_WITH_DISABLED || part->second.enabled != bool(term.flags & WB_TERM_ONLY_DISABLED);
}

bool NaiveWorld::satisfies(const Terms &terms, const Entity &subject) {
    std::map<uint32_t, bool> groups;
    for (const wb_term &term : terms) {
        if (term.flags & WB_TERM_OPTIONAL || term.op >= WB_TERM_REMOVED) continue;
        if (term.op == WB_TERM_ANY) {
            groups[term.group] |= holds(term, subject);
        } else if (holds(term, subject) == (term.op == WB_TERM_WITHOUT)) {
            return false;
        }
    }
    return std::all_of(groups.begin(), groups.end(), [](const auto &group) { return group.second; });
}

bool NaiveWorld::fits(const QuerySpec &spec, wb_entity entity) const {
    const auto found = entities.find(entity);
    return found != entities.end() && fits(spec, entity, found->second);
}

bool NaiveWorld::fits(const QuerySpec &spec, wb_entity entity, const Entity &subject) const {
    if (!subject.loaded || !satisfies(spec.terms, subject)) return false;
    if (!(spec.flags & WB_QUERY_DISABLED) && holds(WB_WITH(WB_DISABLED), subject)) return false;
    const uint32_t cluster = ids.cluster_of(entity);
    return spec.clusters.empty() ? ids.clusters.at(cluster) || spec.flags & WB_QUERY_INACTIVE
                                 : is_among(cluster, spec.clusters);
}

bool NaiveWorld::is_due(const Query &query, wb_entity entity) {
    const bool tracks = !query.spec.terms.empty() && query.spec.terms.back().op >= WB_TERM_ADDED;
    return !tracks || query.unreported.count(entity);
}

Ids NaiveWorld::matches(const Query &query) const {
    Ids found;
    for (const auto &[entity, subject] : entities) {
        if (is_due(query, entity) && fits(query.spec, entity, subject)) found.push_back(entity);
    }
    return found;
}

void NaiveWorld::renew(Query &query) const {
    query.unreported.clear();
    if (query.spec.terms.empty() || query.spec.terms.back().op == WB_TERM_REMOVED) return;
    for (const auto &[entity, unused] : entities) query.unreported.insert(entity);
}

void NaiveWorld::mark(uint32_t op, wb_type type, wb_entity entity) {
    if (op == WB_TERM_ADDED) mark(WB_TERM_CHANGED, type, entity);
    for (Query &query : queries) {
        const Terms &terms = query.spec.terms;
        if (!terms.empty() && terms.back().op == op && terms.back().type == type) query.unreported.insert(entity);
    }
}

} // namespace wbtest
