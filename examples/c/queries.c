// Queries: looping over batches, leaving entities out, and finding what has changed.
#include "must.h"

typedef struct Health {
    int32_t points;
} Health;

static const wb_field_desc health_fields[] = {WB_FIELD(Health, points, WB_I32)};
static const wb_type_desc descriptors[] = {
    {WB_DATA(Health, WB_CATEGORY_COMPONENT, health_fields), .flags = WB_TYPE_TRACKED},
    WB_TAG(Shielded),
};
enum { HEALTH, SHIELDED, TYPE_COUNT };

static wb_query create_query(wb_world world, const wb_term *terms, uint32_t count) {
    const wb_query_desc desc = {.struct_size = sizeof desc, .terms = terms, .term_count = count};
    wb_query query;
    must(wb_query_create(world, &desc, &query));
    return query;
}

// A direct loop works in place and is the fastest. Where its matches are scattered, a batch lists their rows.
static void damage(wb_query victims, int32_t points) {
    wb_loop loop;
    must(wb_loop_open(victims, WB_LOOP_DIRECT, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        Health *healths = batch->columns[0];
        for (uint32_t i = 0; i < batch->count; i++) healths[batch->rows ? batch->rows[i] : i].points -= points;
    }
    must(wb_loop_close(loop));
}

// A packed loop always hands out plain arrays.
static void report(const char *label, wb_query query) {
    printf("%s:", label);
    wb_loop loop;
    must(wb_loop_open(query, WB_LOOP_PACKED, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        const Health *healths = batch->columns[0];
        for (uint32_t i = 0; i < batch->count; i++) printf(" %d", healths[i].points);
    }
    must(wb_loop_close(loop));
    printf("\n");
}

int main(void) {
    wb_world world;
    wb_type types[TYPE_COUNT];
    must(wb_world_create(NULL, &world));
    must(wb_register_all(world, descriptors, TYPE_COUNT, types));
    must(wb_world_initialize(world, 0));

    const Health healths[] = {{10}, {20}, {30}, {40}};
    wb_entity knights[WB_COUNT(healths)];
    must(wb_spawn_many(world, NULL, &types[HEALTH], (const void *[]){healths}, NULL, 1, knights, WB_COUNT(knights)));
    must(wb_add(world, knights[1], types[SHIELDED], NULL));

    // Create a query once and keep it. One with a change term remembers what it has handed out.
    const wb_term exposed_terms[] = {WB_WRITE(types[HEALTH]), WB_WITHOUT(types[SHIELDED])};
    const wb_term changed_terms[] = {WB_READ(types[HEALTH]), WB_TERM(types[HEALTH], WB_TERM_CHANGED)};
    const wb_query exposed = create_query(world, exposed_terms, WB_COUNT(exposed_terms));
    const wb_query changed = create_query(world, changed_terms, WB_COUNT(changed_terms));

    report("changed at first", changed);
    report("changed since then", changed);
    damage(exposed, 5);
    report("changed by the attack", changed);

    must(wb_world_destroy(world));
    return EXIT_SUCCESS;
}

// Output:
// changed at first: 10 20 30 40
// changed since then:
// changed by the attack: 5 25 35
