// Relations: links between entities, look-up in both directions, and what a target's death does.
#include "must.h"

typedef struct Name {
    wb_string text;
} Name;

static const wb_field_desc name_fields[] = {WB_FIELD(Name, text, WB_STRING)};
static const wb_type_desc descriptors[] = {WB_COMPONENT(Name, name_fields), WB_RELATION(Targets, 0)};
enum { NAME, TARGETS, TYPE_COUNT };

static wb_world world;
static wb_type types[TYPE_COUNT];

static wb_entity spawn_named(const char *text) {
    Name name = {0};
    wb_entity entity;
    must(wb_string_assign(world, &name.text, text, WB_TERMINATED));
    must(wb_spawn(world, NULL, &types[NAME], (const void *[]){&name}, 1, &entity));
    // The entity took its own reference to the string.
    must(wb_value_release(world, types[NAME], &name));
    return entity;
}

static const char *name_of(wb_entity entity) {
    const Name *name = wb_get(world, entity, types[NAME]);
    return name ? wb_string_text(world, name->text, NULL) : "nothing";
}

static void print_sources(const char *label, wb_type relation, wb_entity target) {
    wb_entity sources[8];
    uint32_t count;
    must(wb_sources(world, relation, target, sources, WB_COUNT(sources), &count));
    printf("%s the %s:", label, name_of(target));
    for (uint32_t i = 0; i < count && i < WB_COUNT(sources); i++) printf(" %s", name_of(sources[i]));
    printf("\n");
}

int main(void) {
    must(wb_world_create(NULL, &world));
    must(wb_register_all(world, descriptors, TYPE_COUNT, types));
    must(wb_world_initialize(world, 0));

    const wb_entity ship = spawn_named("ship");
    const wb_entity turret = spawn_named("turret");
    const wb_entity engine = spawn_named("engine");
    const wb_entity missile = spawn_named("missile");
    must(wb_link(world, turret, WB_CHILD_OF, ship));
    must(wb_link(world, engine, WB_CHILD_OF, ship));
    must(wb_link(world, missile, types[TARGETS], engine));

    print_sources("children of", WB_CHILD_OF, ship);
    print_sources("aiming at", types[TARGETS], engine);
    printf("the missile targets: %s\n", name_of(wb_target(world, missile, types[TARGETS])));
    printf("the ship as its turret's child: %s\n", wb_status_name(wb_link(world, ship, WB_CHILD_OF, turret)));

    // Children die with their parent. An ordinary relation is only unlinked.
    must(wb_destroy(world, ship));
    printf("the engine is %s\n", wb_entity_status(world, engine) == WB_ENTITY_DEAD ? "dead" : "alive");
    printf("the missile targets: %s\n", name_of(wb_target(world, missile, types[TARGETS])));

    must(wb_world_destroy(world));
    return EXIT_SUCCESS;
}

// Output:
// children of the ship: turret engine
// aiming at the engine: missile
// the missile targets: engine
// the ship as its turret's child: WB_ERROR_CYCLE
// the engine is dead
// the missile targets: nothing
