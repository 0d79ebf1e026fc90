// Threads: a system whose batches run in parallel, with the same result for any number of threads.
#include "must.h"

typedef struct Fuse {
    uint32_t ticks;
} Fuse;

static const wb_field_desc fuse_fields[] = {WB_FIELD(Fuse, ticks, WB_U32)};
static const wb_type_desc fuse_descriptor = WB_COMPONENT(Fuse, fuse_fields);
enum { ROCKET_COUNT = 50000 };

static Fuse fuses[ROCKET_COUNT];

// A parallel callback writes its own batch, and records every other change as a command.
static wb_status burn_fuses(void *user, const wb_batch *batch, wb_commands commands) {
    (void)user;
    Fuse *column = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        if (--column[batch->rows ? batch->rows[i] : i].ticks > 0) continue;
        const wb_status status = wb_commands_destroy_entity(commands, batch->entities[i]);
        if (status != WB_OK) return status;
    }
    return WB_OK;
}

static void simulate(uint32_t threads) {
    const wb_world_config config = {.struct_size = sizeof config, .thread_count = threads};
    wb_world world;
    wb_type fuse;
    must(wb_world_create(&config, &world));
    must(wb_register_all(world, &fuse_descriptor, 1, &fuse));
    must(wb_world_initialize(world, ROCKET_COUNT));
    must(wb_spawn_many(world, NULL, &fuse, (const void *[]){fuses}, NULL, 1, NULL, ROCKET_COUNT));

    const wb_term term = WB_WRITE(fuse);
    const wb_query_desc desc = {.struct_size = sizeof desc, .terms = &term, .term_count = 1};
    wb_query rockets;
    must(wb_query_create(world, &desc, &rockets));

    const wb_run_desc run = {.struct_size = sizeof run,
                             .callback = burn_fuses,
                             .mode = WB_LOOP_DIRECT | WB_LOOP_ENTITIES,
                             .flags = WB_RUN_PARALLEL};
    printf("thread count %u, rockets left:", threads);
    for (int tick = 0; tick < 3; tick++) {
        uint64_t left;
        must(wb_query_run(rockets, &run));
        must(wb_query_count(rockets, &left));
        printf(" %u", (unsigned)left);
    }
    printf("\n");
    must(wb_world_destroy(world));
}

int main(void) {
    for (uint32_t i = 0; i < ROCKET_COUNT; i++) fuses[i].ticks = 1 + i % 10;
    simulate(1);
    simulate(4);
    return EXIT_SUCCESS;
}

// Output:
// thread count 1, rockets left: 45000 40000 35000
// thread count 4, rockets left: 45000 40000 35000
