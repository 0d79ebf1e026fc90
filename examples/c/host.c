// A host that links nothing: it loads Worldbit at run time and drives a world through the table of functions.
//
//     host path/to/libworldbit.so
#include <worldbit/loader.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct Position {
    float x, y;
} Position;

typedef struct Velocity {
    float x, y;
} Velocity;

static const wb_field_desc position_fields[] = {WB_FIELD(Position, x, WB_F32), WB_FIELD(Position, y, WB_F32)};
static const wb_field_desc velocity_fields[] = {WB_FIELD(Velocity, x, WB_F32), WB_FIELD(Velocity, y, WB_F32)};
static const wb_type_desc descriptors[] = {WB_COMPONENT(Position, position_fields),
                                           WB_COMPONENT(Velocity, velocity_fields)};
enum { POSITION, VELOCITY, TYPE_COUNT };
enum { SHIP_COUNT = 100000, STEP_COUNT = 60 };

static wb_library wb;
static wb_entity ships[SHIP_COUNT];

static void must(wb_status status) {
    if (status == WB_OK) return;
    fprintf(stderr, "%s: %s\n", wb.status_name(status), wb.last_error());
    exit(EXIT_FAILURE);
}

static void move(wb_query moving, float seconds) {
    wb_loop loop;
    must(wb.loop_open(moving, WB_LOOP_PACKED, &loop));
    for (const wb_batch *batch = wb.loop_next(loop); batch; batch = wb.loop_next(loop)) {
        Position *positions = batch->columns[0];
        const Velocity *velocities = batch->columns[1];
        for (uint32_t i = 0; i < batch->count; i++) {
            positions[i].x += velocities[i].x * seconds;
            positions[i].y += velocities[i].y * seconds;
        }
    }
    must(wb.loop_close(loop));
}

static void simulate(wb_world world) {
    wb_type types[TYPE_COUNT];
    must(wb.register_all(world, descriptors, TYPE_COUNT, types));
    must(wb.world_initialize(world, SHIP_COUNT));

    // A stride of 0 gives every ship the same value.
    const void *values[] = {&(Position){0, 0}, &(Velocity){1, 2}};
    const uint32_t strides[] = {0, 0};
    must(wb.spawn_many(world, NULL, types, values, strides, TYPE_COUNT, ships, SHIP_COUNT));

    // Entities never move in memory, so this pointer stays good while the world changes.
    const Position *flagship = wb.get(world, ships[0], types[POSITION]);

    const wb_term terms[] = {WB_WRITE(types[POSITION]), WB_READ(types[VELOCITY])};
    const wb_query_desc desc = {.struct_size = sizeof desc, .terms = terms, .term_count = WB_COUNT(terms)};
    wb_query moving;
    must(wb.query_create(world, &desc, &moving));
    for (uint32_t step = 1; step <= STEP_COUNT; step++) {
        move(moving, 0.25F);
        must(wb.destroy(world, ships[step]));
    }

    uint64_t left;
    must(wb.query_count(moving, &left));
    printf("After %d steps, %u of %d ships are left.\n", STEP_COUNT, (unsigned)left, SHIP_COUNT);
    printf("The flagship is at (%g, %g).\n", flagship->x, flagship->y);
    printf("Destroying a ship twice gives %s, not a crash.\n", wb.status_name(wb.destroy(world, ships[1])));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s path/to/libworldbit.so\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (wb_library_open(&wb, argv[1]) != WB_OK) {
        fprintf(stderr, "%s\n", wb.error);
        return EXIT_FAILURE;
    }
    printf("Loaded Worldbit at run time.\n");

    wb_world world;
    must(wb.world_create(NULL, &world));
    simulate(world);
    must(wb.world_destroy(world));
    wb_library_close(&wb);
    return EXIT_SUCCESS;
}

// Output:
// Loaded Worldbit at run time.
// After 60 steps, 99940 of 100000 ships are left.
// The flagship is at (15, 30).
// Destroying a ship twice gives WB_ERROR_DEAD, not a crash.
