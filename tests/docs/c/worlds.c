// Runs the C samples of the pages on worlds and what is in them.
#include "setup.h"

#include "observers/observers.h"
#include "threads/parallel-runs.h"

static void life_of_a_world(void) {
    const wb_type_desc types[] = {WB_TAG(Enemy)};
    wb_type ids[WB_COUNT(types)];
#include "worlds/worlds.inc"
    EXPECT(ids[0] == WB_FIRST_USER_TYPE && (wb_world_state)(world) == WB_WORLD_NOT_CREATED);
}

static void worlds(void) {
    new_world();
    const wb_entity entity = spawn(), entities[] = {entity, spawn(), spawn(), spawn()};
    const Health value = {3};
#include "worlds/errors.inc"
#include "worlds/random-streams.inc"
#include "worlds/resources.inc"
    EXPECT(wb_has(world, entity, health) && score->value == 1 && numbers[0] != numbers[3]);
}

static void types(void) {
    wb_world_create(NULL, &world);
#include "types/types.inc"
    EXPECT(((const Health *)wb_type_describe(world, ids[1])->default_value)->points == 100);
}

static void values(void) {
    new_world();
    const wb_entity entity = spawn();
    const int32_t step = 7;
    wb_add(world, entity, path_type, NULL);
#include "types/reflection.inc"
#include "types/strings-and-lists.inc"
    uint32_t length;
    EXPECT(!strcmp(wb_string_text(world, ((const Name *)wb_get(world, entity, name_type))->text, NULL), "Ada"));
    EXPECT(*(const int32_t *)wb_list_items(world, path->steps, WB_I32, &length) == step && x_of(entity) == 5);
}

static void entities(void) {
    new_world();
#include "entities/entities.inc"
    EXPECT(count_with(position) == 0);

    wb_cluster_register(world, 1);
#include "entities/kinds.inc"
    EXPECT(count_with(bullet) == 1);

    const Position positions[1000] = {[999] = {9, 0}};
#include "entities/in-bulk.inc"
    EXPECT(count_with(health) == 1000 && x_of(crowd[999]) == 9);

    const wb_entity parent = spawn();
#include "entities/commands.inc"
    EXPECT(count_with(WB_CHILD_OF) == 1);
}

static void queries(void) {
    new_world();
    const wb_entity first = spawn(), foe = spawn(), last = spawn();
    wb_add(world, foe, enemy, NULL);
#include "queries/queries.inc"
    EXPECT(x_of(first) == 1 && x_of(foe) == 0 && x_of(last) == 1);
}

static void relations(void) {
    new_world();
    const wb_entity archer = spawn(), orc = spawn(), parent = spawn();
#include "relations/relations.inc"
    EXPECT(aim == orc && count == 1 && attackers[0] == archer && count_with(targets) == 0);

    wb_link(world, archer, WB_CHILD_OF, parent);
    wb_link(world, orc, WB_CHILD_OF, archer);
#include "relations/in-queries.inc"
    EXPECT(wb_query_matches(query_of(children), archer) && !wb_query_matches(query_of(children), orc));
}

static void observers(void) {
    new_world();
    const wb_entity entity = spawn();
#include "observers/observers.inc"
    wb_set(world, entity, health, &(Health){0});
    EXPECT(count_with(health) == 1);
    wb_set(world, entity, health, &(Health){0});
    EXPECT(count_with(health) == 0);

    desc.callback = NULL;
    wb_observer_create(world, &desc, &observer);
    wb_set(world, spawn(), health, &(Health){4});
#include "observers/queued-observers.inc"
    EXPECT(count == 1 && ((const Health *)notices->value)->points == 4);
}

static void events(void) {
    new_world();
#include "events/events.inc"
    EXPECT(count == 1 && missed == 0 && ((const Damaged *)events)->amount == 5);
}

static void clusters(void) {
    const wb_world client = new_world_with(WB_WORLD_DEPENDENT), server = new_world();
    const wb_entity id_from_server = spawn();
    wb_entity entity;
#include "clusters/clusters-and-chunks.inc"
    EXPECT(!wb_query_matches(query_of((wb_term)WB_WITHOUT(enemy)), entity));

#include "clusters/ownership.inc"
    world = client;
    EXPECT(wb_entity_status(client, id_from_server) == WB_ENTITY_LOADED);
    EXPECT((uint32_t)spawn() / WB_CHUNK_SLOTS == chunk);
}

static uint32_t items_in_jobs;

static void run_jobs_and_wait(const wb_batch *const *batches, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) items_in_jobs += batches[i]->count;
}

static void threads(void) {
    new_world();
    wb_set(world, spawn(), health, &(Health){1});
    wb_set(world, spawn(), health, &(Health){2});
    const wb_query living = query_of((wb_term)WB_WRITE(health)), moving = query_of((wb_term)WB_WRITE(position));
#include "threads/parallel-runs.inc"
    EXPECT(count_with(health) == 1);

    wb_loop loop;
#include "threads/your-own-threads.inc"
    EXPECT(items_in_jobs == 1);
}

static int loader(void) {
#include "c/loading-the-library-at-run-time.inc"
    return world ? 0 : 1;
}

int main(void) {
    life_of_a_world();
    worlds();
    types();
    values();
    entities();
    queries();
    relations();
    observers();
    events();
    clusters();
    threads();
    EXPECT(loader() == 0);
}
