// Commands: changes recorded now and applied later, with provisional ids for what is yet to be spawned.
#include "must.h"

static const wb_type_desc descriptors[] = {WB_TAG(Cart), WB_TAG(Wheel)};
enum { CART, WHEEL, TYPE_COUNT };

static unsigned entity_count(wb_world world) {
    wb_world_info info = {.struct_size = sizeof info};
    must(wb_world_describe(world, &info));
    return (unsigned)info.entity_count;
}

int main(void) {
    wb_world world;
    wb_type types[TYPE_COUNT];
    must(wb_world_create(NULL, &world));
    must(wb_register_all(world, descriptors, TYPE_COUNT, types));
    must(wb_world_initialize(world, 0));

    wb_commands commands;
    must(wb_commands_create(world, &commands));

    // A provisional id is good in its own buffer: as an entity, as a link's target, and in a value's entity fields.
    wb_entity provisional_cart;
    must(wb_commands_spawn(commands, NULL, &types[CART], NULL, 1, &provisional_cart));
    for (int i = 0; i < 4; i++) {
        wb_entity wheel;
        must(wb_commands_spawn(commands, NULL, &types[WHEEL], NULL, 1, &wheel));
        must(wb_commands_link(commands, wheel, WB_CHILD_OF, provisional_cart));
    }
    printf("recorded: %u entities\n", entity_count(world));

    must(wb_commands_apply(commands));
    printf("applied: %u entities\n", entity_count(world));

    // The real ids come in the order of the spawns.
    wb_entity cart;
    uint32_t count;
    must(wb_commands_spawned(commands, &cart, 1, &count));
    must(wb_sources(world, WB_CHILD_OF, cart, NULL, 0, &count));
    printf("the cart has %u wheels\n", count);

    must(wb_world_destroy(world));
    return EXIT_SUCCESS;
}

// Output:
// recorded: 0 entities
// applied: 5 entities
// the cart has 4 wheels
