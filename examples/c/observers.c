// Observers: code that runs when a component is added, set or removed, or when an event is triggered.
#include "must.h"

typedef struct Health {
    int32_t points;
} Health;

typedef struct Damaged {
    int32_t amount;
} Damaged;

static const wb_field_desc health_fields[] = {WB_FIELD(Health, points, WB_I32)};
static const wb_field_desc damaged_fields[] = {WB_FIELD(Damaged, amount, WB_I32)};
static const wb_type_desc descriptors[] = {WB_COMPONENT(Health, health_fields), WB_EVENT(Damaged, damaged_fields)};
enum { HEALTH, DAMAGED, TYPE_COUNT };

static wb_status print_health(void *user, const wb_notice *notice) {
    const Health *value = notice->value;
    const Health *previous = notice->previous;
    printf("%s: %d", (const char *)user, value->points);
    if (previous) printf(", was %d", previous->points);
    printf("\n");
    return WB_OK;
}

// An observer may write its writable terms in place. Its other changes take effect before the outer call returns.
static wb_status take_damage(void *user, const wb_notice *notice) {
    (void)user;
    const Damaged *damaged = notice->value;
    Health *health = notice->columns[0];
    health->points -= damaged->amount;
    printf("damaged by %d\n", damaged->amount);
    return health->points > 0 ? WB_OK : wb_destroy(notice->world, notice->entity);
}

static void observe(wb_world world, wb_observer_desc desc) {
    wb_observer observer;
    desc.struct_size = sizeof desc;
    must(wb_observer_create(world, &desc, &observer));
}

int main(void) {
    wb_world world;
    wb_type types[TYPE_COUNT];
    must(wb_world_create(NULL, &world));
    must(wb_register_all(world, descriptors, TYPE_COUNT, types));
    must(wb_world_initialize(world, 0));

    static char added[] = "added", set[] = "set", removed[] = "removed";
    const wb_type health = types[HEALTH];
    observe(world, (wb_observer_desc){.on = WB_ON_ADD, .type = health, .callback = print_health, .user = added});
    observe(world, (wb_observer_desc){.on = WB_ON_SET, .type = health, .callback = print_health, .user = set});
    observe(world, (wb_observer_desc){.on = WB_ON_REMOVE, .type = health, .callback = print_health, .user = removed});

    const wb_term terms[] = {WB_WRITE(health)};
    const wb_query_desc living = {.struct_size = sizeof living, .terms = terms, .term_count = WB_COUNT(terms)};
    observe(world,
            (wb_observer_desc){.on = WB_ON_TRIGGER, .type = types[DAMAGED], .query = &living, .callback = take_damage});

    wb_entity troll;
    must(wb_spawn(world, NULL, NULL, NULL, 0, &troll));
    must(wb_add(world, troll, health, &(Health){10}));
    must(wb_set(world, troll, health, &(Health){12}));
    while (wb_entity_status(world, troll) == WB_ENTITY_LOADED) {
        must(wb_trigger(world, troll, types[DAMAGED], &(Damaged){7}));
    }

    must(wb_world_destroy(world));
    return EXIT_SUCCESS;
}

// Output:
// added: 10
// set: 12, was 10
// damaged by 7
// damaged by 7
// removed: -2
