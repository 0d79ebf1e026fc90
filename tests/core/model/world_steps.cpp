// Random steps over entities, links, clusters, queries, loops and commands.
#include "lockstep.hpp"

namespace wbtest {
namespace {

using Types = std::vector<wb_type>;

wb_type pick_component(Lockstep &t) {
    return t.one_in(3) ? HEALTH : t.pick(components);
}

wb_type pick_part(Lockstep &t) {
    return t.one_in(3) ? t.pick(tags) : pick_component(t);
}

int pick_number(Lockstep &t) {
    return static_cast<int>(t.below(1000));
}

uint32_t pick_cluster(Lockstep &t) {
    return t.pick(Indexes{0, 0, 1, 2, WB_MAX_CLUSTER});
}

Change random_spawn(Lockstep &t, uint32_t count) {
    Change spawn{Change::SPAWN, Ids(count), t.pick(Types{WB_DEFAULT_KIND, UNIT, BULLET}), pick_number(t)};
    spawn.cluster = pick_cluster(t);
    for (uint32_t left = t.below(5); left > 0; left--) {
        const wb_type type = pick_part(t);
        if (!is_among(type, spawn.parts)) spawn.parts.push_back(type);
    }
    return spawn;
}

// A change that has a single form, a bulk form and a command.
Change random_change(Lockstep &t, const Ids &entities) {
    const uint32_t dice = t.below(12);
    if (dice < 2) return {Change::ADD, entities, pick_part(t), pick_number(t)};
    if (dice < 5) return {Change::SET, entities, pick_component(t), pick_number(t)};
    if (dice < 7) return {Change::REMOVE, entities, t.one_in(5) ? t.pick(relations) : pick_part(t)};
    if (dice < 11) return {Change::LINK, entities, t.pick(relations), 0, t.pick_entity()};
    return {Change::DESTROY, entities};
}

Change random_single_change(Lockstep &t) {
    const Ids one = {t.pick_entity()};
    const uint32_t dice = t.below(12);
    if (dice < 2) return random_spawn(t, 1);
    if (dice == 2) return {Change::ENABLE, one, t.one_in(4) ? ENEMY : pick_component(t), pick_number(t)};
    if (dice == 3) return {Change::UNLINK, one, t.pick(relations), 0, t.one_in(3) ? 0 : t.pick_entity()};
    if (dice == 4) return {Change::TRIGGER, one, DAMAGED};
    return random_change(t, one);
}

void change_many(Lockstep &t) {
    Ids entities(2 + t.below(6));
    for (wb_entity &entity : entities) entity = t.pick_entity();
    t.both(t.one_in(12) ? Change{Change::UNLOAD, entities} : random_change(t, entities));
}

void write_through_pointer(Lockstep &t) {
    const wb_entity entity = t.pick_entity();
    const wb_type type = pick_component(t);
    void *value = wb_mut(t.world, entity, type);
    ASSERT_EQ(value != nullptr, t.model.entities.count(entity) && t.model.entities[entity].parts.count(type));
    if (!value) return;
    write_value(t.world, type, value, t.model.entities[entity].parts[type].number = pick_number(t));
    t.model.mark(WB_TERM_CHANGED, type, entity);
}

void apply_commands(Lockstep &t) {
    wb_commands commands = 0;
    ASSERT_OK(wb_commands_create(t.world, &commands));
    Ids spawned;
    wb_status expected = WB_OK;
    const auto resolve = [&](wb_entity id) { return id && id <= spawned.size() ? spawned[id - 1] : id; };
    for (uint32_t left = t.below(8); left > 0; left--) {
        Change change = random_single_change(t);
        const wb_entity provisional = spawned.empty() || t.one_in(2) ? 0 : 1 + t.below(spawned.size());
        if (change.op != Change::SPAWN && resolve(provisional)) {
            (change.target && t.one_in(2) ? change.target : change.entities[0]) = provisional;
        }
        ASSERT_OK(record(t.world, commands, change));
        change.entities[0] = resolve(change.entities[0]);
        change.target = resolve(change.target);
        const wb_status status = t.model.perform(change);
        const bool takes = change.op == Change::DESTROY || change.op == Change::REMOVE || change.op == Change::UNLINK;
        if (status != WB_OK && !(takes && status == WB_ERROR_DEAD)) expected = WB_PARTIAL_COMMANDS;
        if (change.op == Change::SPAWN) spawned.push_back(change.entities[0]);
    }
    EXPECT_EQ(wb_commands_apply(commands), expected);
    EXPECT_EQ(listed<wb_entity>(wb_commands_spawned, commands), spawned);
    EXPECT_OK(wb_commands_destroy(commands));
}

// Does `op` to the naive world's entities in `chunks`.
void sweep(Lockstep &t, Change::Op op, const Indexes &chunks) {
    Change change{op};
    for (const auto &[entity, unused] : t.model.entities) {
        if (is_among(slot_of(entity) / WB_CHUNK_SLOTS, chunks)) change.entities.push_back(entity);
    }
    EXPECT_EQ(t.model.perform(change), WB_OK);
}

void change_cluster(Lockstep &t) {
    NaiveIds &ids = t.model.ids;
    const uint32_t cluster = pick_cluster(t);
    const Indexes chunks = ids.chunks_of(cluster);
    const uint32_t dice = t.below(10);
    if (ids.clusters.emplace(cluster, true).second) {
        EXPECT_OK(wb_cluster_register(t.world, cluster));
    } else if (dice < 7) {
        EXPECT_OK(wb_cluster_set_active(t.world, cluster, ids.clusters[cluster] = dice < 5));
    } else if (dice == 7) {
        EXPECT_OK(wb_cluster_unload(t.world, cluster));
        sweep(t, Change::UNLOAD, chunks);
    } else if (dice == 8 || cluster == 0) {
        EXPECT_OK(wb_cluster_clear(t.world, cluster));
        sweep(t, Change::DESTROY, chunks);
    } else {
        EXPECT_OK(wb_cluster_free(t.world, cluster));
        sweep(t, Change::DESTROY, chunks);
        for (const uint32_t chunk : chunks) ids.chunks.erase(chunk);
        ids.clusters.erase(cluster);
    }
}

void change_chunk(Lockstep &t) {
    NaiveIds &ids = t.model.ids;
    const uint32_t chunk = t.below(6);
    const uint32_t cluster = std::next(ids.clusters.begin(), t.below(ids.clusters.size()))->first;
    const uint32_t dice = t.below(8);
    if (!ids.chunks.count(chunk)) {
        EXPECT_OK(wb_chunk_register(t.world, chunk, ids.chunks[chunk].cluster = cluster, WB_OWNER_SELF));
    } else if (dice < 3) {
        EXPECT_OK(wb_chunk_set_cluster(t.world, chunk, ids.chunks[chunk].cluster = cluster));
    } else if (dice < 6) {
        EXPECT_OK(wb_chunk_set_owner(t.world, chunk, ids.chunks[chunk].owner = t.below(2)));
    } else if (dice == 6) {
        EXPECT_OK(wb_chunk_unload(t.world, chunk));
        sweep(t, Change::UNLOAD, {chunk});
    } else {
        EXPECT_OK(wb_chunk_free(t.world, chunk));
        sweep(t, Change::DESTROY, {chunk});
        ids.chunks.erase(chunk);
    }
    uint32_t found = 0;
    EXPECT_OK(wb_chunk_find_free(t.world, 0, &found));
    EXPECT_EQ(found, ids.free_chunk());
}

wb_term random_filter(Lockstep &t) {
    const uint32_t op = t.pick(Indexes{WB_TERM_WITH, WB_TERM_WITHOUT, WB_TERM_WITHOUT, WB_TERM_ANY, WB_TERM_ANY});
    const uint32_t group = op == WB_TERM_ANY ? t.below(2) : 0;
    if (t.one_in(5)) return term(t.pick(Types{UNIT, WB_DEFAULT_KIND}), op, 0, 0, group);
    if (t.one_in(4)) {
        const wb_entity target = t.pick_entity();
        return term(t.pick(relations), op, 0, t.one_in(2) && t.model.entities.count(target) ? target : 0, group);
    }
    const uint32_t flags = t.pick(Indexes{0, 0, 0, 0, WB_TERM_WITH_DISABLED, WB_TERM_ONLY_DISABLED});
    return term(t.one_in(3) ? ENEMY : pick_component(t), op, flags, 0, group);
}

void replace_query(Lockstep &t) {
    QuerySpec spec{{}, t.pick(Indexes{0, 0, WB_QUERY_DISABLED, WB_QUERY_INACTIVE})};
    for (const wb_type type : components) {
        if (t.one_in(4)) spec.terms.push_back(term(type, t.below(2), t.one_in(3) ? WB_TERM_OPTIONAL : 0));
    }
    for (uint32_t left = t.below(3); left > 0; left--) spec.terms.push_back(random_filter(t));
    if (t.one_in(2)) {
        const uint32_t op = WB_TERM_ADDED + t.below(4);
        spec.terms.push_back(term(op == WB_TERM_CREATED ? 0 : t.pick(Types{HEALTH, HEALTH, STUNNED}), op));
    }
    if (t.one_in(6)) spec.clusters = {pick_cluster(t), pick_cluster(t)};
    t.set_query(t.below(t.queries.size()), spec);
}

void change_all_matches(Lockstep &t) {
    const size_t index = t.below(t.queries.size());
    const wb_query real = t.queries[index];
    const Change::Op op = t.pick<Change::Op>({Change::ADD, Change::REMOVE, Change::DESTROY});
    Change change{op, t.model.matches(t.model.queries[index]), op == Change::ADD ? t.pick(tags) : pick_part(t)};
    for (const wb_entity entity : change.entities) t.model.queries[index].unreported.erase(entity);
    EXPECT_EQ(t.model.perform(change), WB_OK);
    EXPECT_OK(op == Change::ADD      ? wb_query_add(real, change.type, nullptr)
              : op == Change::REMOVE ? wb_query_remove(real, change.type)
                                     : wb_query_destroy_entities(real));
}

// Compares item `i` of a batch with the naive world, and writes new values to its writable terms.
void work_on_item(Lockstep &t, NaiveWorld::Query &query, const wb_batch *batch, uint32_t i) {
    const wb_entity entity = batch->entities[i];
    const Terms &terms = query.spec.terms;
    for (uint32_t column = 0; column < terms.size() && terms[column].op <= WB_TERM_WRITE; column++) {
        const wb_type type = terms[column].type;
        const bool present = !batch->present[column] || batch->present[column][i];
        ASSERT_EQ(present, t.model.has_enabled(entity, type));
        if (!present) continue;
        const size_t row = batch->rows ? batch->rows[i] : i;
        void *value = static_cast<char *>(batch->columns[column]) + row * wb_type_describe(t.world, type)->size;
        int &number = t.model.entities[entity].parts[type].number;
        ASSERT_EQ(read_value(t.world, type, value), number) << "entity " << entity << " type " << type;
        if (terms[column].op == WB_TERM_READ) continue;
        write_value(t.world, type, value, number = pick_number(t));
        t.model.mark(WB_TERM_CHANGED, type, entity);
    }
    query.unreported.erase(entity);
}

// Where a batch ends is the library's choice, so an entity may be skipped if it failed to match at any hand-out.
void loop_and_change(Lockstep &t) {
    const size_t index = t.below(t.queries.size());
    NaiveWorld::Query &query = t.model.queries[index];
    const Ids planned = t.model.matches(query);
    const Loop loop(t.queries[index], t.below(4));
    std::set<wb_entity> lapsed;
    auto next = planned.begin();
    for (uint32_t changes = 0; const wb_batch *batch = loop.next();) {
        for (uint32_t i = 0; i < batch->count; i++, next++) {
            while (next != planned.end() && *next != batch->entities[i] && lapsed.count(*next)) next++;
            ASSERT_EQ(batch->entities[i], next != planned.end() ? *next : 0);
            ASSERT_TRUE(t.model.fits(query.spec, *next));
            ASSERT_NO_FATAL_FAILURE(work_on_item(t, query, batch, i));
        }
        if (t.one_in(60)) return;
        if (changes > 6 || t.one_in(2)) continue;
        for (uint32_t left = 1 + t.below(3); left > 0; left--, changes++) t.take_a_step(true);
        // A step may use this very query, and so take the change marks that the loop was to report.
        std::copy_if(next, planned.end(), std::inserter(lapsed, lapsed.end()), [&](wb_entity entity) {
            return !t.model.fits(query.spec, entity) || !NaiveWorld::is_due(query, entity);
        });
        for (uint32_t i = 0; i < batch->count; i++) {
            const bool fits = t.model.fits(query.spec, batch->entities[i]);
            ASSERT_EQ(*batch->version == batch->version_seen || wb_loop_matches(loop, batch->entities[i]), fits);
        }
    }
    for (; next != planned.end(); next++) ASSERT_TRUE(lapsed.count(*next)) << "not visited: " << *next;
}

} // namespace

std::vector<Lockstep::Step> world_steps() {
    return {
        {"change one", 50, true, [](Lockstep &t) { t.both(random_single_change(t)); }},
        {"change many", 8, true, change_many},
        {"spawn many", 4, true, [](Lockstep &t) { t.both(random_spawn(t, t.below(t.largest_spawn))); }},
        {"clone", 3, true, [](Lockstep &t) { t.both({Change::CLONE, {t.pick_entity()}}); }},
        {"unload", 1, true, [](Lockstep &t) { t.both({Change::UNLOAD, {t.pick_entity()}}); }},
        {"write through a pointer", 5, true, write_through_pointer},
        {"apply commands", 4, true, apply_commands},
        {"change a cluster", 3, true, change_cluster},
        {"change a chunk", 2, true, change_chunk},
        {"change all matches", 2, true, change_all_matches},
        {"replace a query", 4, false, replace_query},
        {"loop and change", 10, false, loop_and_change},
        {"trim", 1, false, [](Lockstep &t) { EXPECT_OK(wb_world_trim(t.world)); }},
    };
}

} // namespace wbtest
