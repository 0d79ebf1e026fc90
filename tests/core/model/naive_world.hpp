// A world made of maps and linear scans. It is a plain value: a copy of it is the model of a checkpoint.
#pragma once

#include "change.hpp"
#include "naive_ids.hpp"

#include <deque>
#include <utility>

namespace wbtest {

struct BySlot {
    bool operator()(wb_entity a, wb_entity b) const {
        return (a << 32 | a >> 32) < (b << 32 | b >> 32); // The slot is the lower half of an id.
    }
};

class NaiveWorld {
  public:
    struct Component {
        int number = 0;
        bool enabled = true;
    };
    struct Entity {
        wb_type kind = WB_DEFAULT_KIND;
        bool loaded = true;
        std::map<wb_type, Component> parts{};
        std::map<wb_type, std::set<wb_entity, BySlot>> links{};
    };
    using Entities = std::map<wb_entity, Entity, BySlot>;
    struct Query {
        QuerySpec spec;
        std::set<wb_entity> unreported{}; // For its change term.
    };

    NaiveIds ids;
    Entities entities;
    std::vector<Query> queries;
    std::vector<ObserverSpec> observers; // Hooks come first.
    std::vector<Notice> log;

    // Like the function of the same name in change.hpp.
    wb_status perform(Change &change);

    // A partial load in place, and a transfer of loaded entities, which returns the new ids. Neither marks changes.
    wb_status load(const Entities &saved);
    std::map<wb_entity, wb_entity> transfer(const Ids &given, uint32_t cluster);

    // Starts a query anew, as if it had just been created.
    void renew(Query &query) const;
    // Whether the entity matches, change terms apart.
    bool fits(const QuerySpec &spec, wb_entity entity) const;
    // Whether the query's change term, if it has one, has yet to report the entity.
    static bool is_due(const Query &query, wb_entity entity);
    Ids matches(const Query &query) const;
    bool has_enabled(wb_entity entity, wb_type type) const;
    // Tells the queries whose change term is `op` of `type`.
    void mark(uint32_t op, wb_type type, wb_entity entity);

    Ids targets(wb_entity source, wb_type relation) const;
    Ids sources(const std::vector<wb_type> &types, wb_entity target) const;

  private:
    wb_status check(const Change &change) const;
    wb_status check_entity(wb_entity entity, bool may_be_unloaded) const;
    void reserve(Change &change);
    void apply(const Change &change);
    void fill(const Change &change);
    void clone(wb_entity original, wb_entity copy);
    void write(wb_entity entity, wb_type type, int number, bool is_set);
    void remove(wb_entity entity, wb_type type);
    void link(wb_entity source, wb_type relation, wb_entity target);
    void unlink(wb_entity source, wb_type relation, wb_entity target);
    void announce_leaving(wb_entity entity, uint32_t reason);
    void destroy(const Ids &given);
    void unload(const Ids &given);
    bool is_own_ancestor(wb_entity entity) const;
    bool drop_dead_targets(wb_entity source);
    void fire(Notice notice);
    bool fits(const QuerySpec &spec, wb_entity entity, const Entity &subject) const;
    static bool satisfies(const Terms &terms, const Entity &subject);
    static bool holds(const wb_term &term, const Entity &subject);

    std::deque<Change> queued_;
    std::set<wb_entity, BySlot> ever_linked_; // Spares `sources` a scan of every entity.
};

} // namespace wbtest
