// Clusters: a zone of the map that is paused, unloaded and freed as a whole.
#include "must.h"

static const wb_type_desc tree_descriptor = WB_TAG(Tree);
enum { VILLAGE = 0, FOREST = 1 };

static void report(const char *when, wb_world world, wb_query trees, wb_entity oak) {
    static const char *const statuses[] = {
        [WB_ENTITY_DEAD] = "dead", [WB_ENTITY_LOADED] = "loaded", [WB_ENTITY_UNLOADED] = "unloaded"};
    uint64_t count;
    must(wb_query_count(trees, &count));
    printf("%s: %u trees match, and the oak is %s\n", when, (unsigned)count, statuses[wb_entity_status(world, oak)]);
}

int main(void) {
    wb_world world;
    wb_type tree;
    must(wb_world_create(NULL, &world));
    must(wb_register_all(world, &tree_descriptor, 1, &tree));
    must(wb_world_initialize(world, 0));
    must(wb_cluster_register(world, FOREST));

    const wb_place village = {.struct_size = sizeof village, .cluster = VILLAGE};
    const wb_place forest = {.struct_size = sizeof forest, .cluster = FOREST};
    wb_entity oak;
    must(wb_spawn_many(world, &village, &tree, NULL, NULL, 1, NULL, 20));
    must(wb_spawn_many(world, &forest, &tree, NULL, NULL, 1, NULL, 9999));
    must(wb_spawn(world, &forest, &tree, NULL, 1, &oak));

    const wb_term term = WB_WITH(tree);
    const wb_query_desc desc = {.struct_size = sizeof desc, .terms = &term, .term_count = 1};
    wb_query trees;
    must(wb_query_create(world, &desc, &trees));
    report("at first", world, trees, oak);

    // Queries skip an inactive cluster. Its entities can still be reached by id.
    must(wb_cluster_set_active(world, FOREST, 0));
    report("inactive", world, trees, oak);

    // Unloading frees the data and keeps the ids, so that a snapshot can bring the zone back.
    must(wb_cluster_unload(world, FOREST));
    report("unloaded", world, trees, oak);

    must(wb_cluster_free(world, FOREST));
    report("freed", world, trees, oak);

    must(wb_world_destroy(world));
    return EXIT_SUCCESS;
}

// Output:
// at first: 10020 trees match, and the oak is loaded
// inactive: 20 trees match, and the oak is loaded
// unloaded: 20 trees match, and the oak is unloaded
// freed: 20 trees match, and the oak is dead
