// Making, removing and following links.
#include "world/relation.h"

#include "storage/links.h"
#include "world/component.h"
#include "world/notify.h"

// In the place of a link's old target: the link was there already; or the source did not have the relation.
#define UNCHANGED UINT64_MAX
#define FIRST_LINK (UINT64_MAX - 1)

typedef struct pairs {
    const wb_entity *sources, *targets;
    uint32_t count;
    bool one_target;
    wb_type relation;
} pairs;

static const wb_entity *target_of(const pairs *links, uint32_t i) {
    return &links->targets[links->one_target ? 0 : i];
}

// ChildOf as it will be once the links checked so far are made.
typedef struct lineage {
    wbi_map new_parents; // From a child to its parent's place in the caller's array.
    wbi_map has_new_child;
} lineage;

static wb_entity parent_of(const wbi_world *world, const lineage *pending, wb_entity child) {
    const wb_entity *parent = wbi_map_get(&pending->new_parents, child);
    if (parent) return *parent;
    const wbi_chunk *chunk = wbi_chunk_if(&world->storage, child, WBI_LOADED);
    const wbi_column *column = chunk ? wbi_column_having(chunk, wbi_row_of(child), WB_CHILD_OF) : NULL;
    return column ? wbi_load64(wbi_column_cell(column, wbi_row_of(child))) : 0;
}

static bool would_cycle(const wbi_world *world, const lineage *pending, wb_entity child, wb_entity parent) {
    // A childless entity is no one's ancestor. Without this shortcut, building a deep chain would be quadratic.
    if (!wbi_sources_of(&world->storage, child, WB_CHILD_OF) && !wbi_map_get(&pending->has_new_child, child))
        return child == parent;
    // The bound ends the walk even if zones that were loaded apart have closed a cycle.
    for (uint64_t steps = 0; parent && steps <= world->storage.loaded_count; steps++) {
        if (parent == child) return true;
        parent = parent_of(world, pending, parent);
    }
    return false;
}

static wb_status check_families(wbi_world *world, const pairs *links, lineage *pending) {
    WBI_TRY(wbi_links_ensure(&world->storage));
    WBI_TRY(wbi_map_expect(&pending->new_parents, &world->allocator, links->count - 1));
    WBI_TRY(wbi_map_expect(&pending->has_new_child, &world->allocator,
                           links->one_target ? links->count > 1 : links->count - 1));
    for (uint32_t i = 0; i < links->count; i++) {
        wb_entity child = links->sources[i];
        const wb_entity *parent = target_of(links, i);
        if (would_cycle(world, pending, child, *parent)) {
            return wbi_fail(WB_ERROR_CYCLE,
                            "ChildOf from entity %" PRIu64 " to entity %" PRIu64
                            " would make a cycle: unlink the descendant first",
                            child, *parent);
        }
        if (i + 1 == links->count) break;
        wbi_map_put(&pending->new_parents, child, (void *)parent);
        wbi_map_put(&pending->has_new_child, *parent, (void *)parent);
    }
    return WB_OK;
}

static wb_status check_cycles(wbi_world *world, const pairs *links) {
    lineage pending = {0};
    wb_status status = links->relation == WB_CHILD_OF ? check_families(world, links, &pending) : WB_OK;
    wbi_map_free(&pending.new_parents, &world->allocator);
    wbi_map_free(&pending.has_new_child, &world->allocator);
    return status;
}

static wb_status defer_links(wbi_world *world, const pairs *links) {
    wbi_command_list *queue = wbi_cascade_queue(&world->cascade);
    uint32_t first = queue->commands.count;
    WBI_TRY(wbi_record_each(world, queue, WB_COMMAND_LINK, links->sources, links->count, links->relation, NULL, 0));
    for (uint32_t i = 0; i < links->count; i++) queue->commands.items[first + i].target = *target_of(links, i);
    return WB_OK;
}

static wbi_column *column_of(const wbi_world *world, wb_entity source, wb_type relation) {
    const wbi_chunk *chunk = wbi_chunk_if(&world->storage, source, WBI_LOADED);
    return chunk ? wbi_column_of(chunk, relation) : NULL;
}

static wb_status make_link(wbi_world *world, const pairs *links, uint32_t i, wb_entity *old_target) {
    wbi_column *column = column_of(world, links->sources[i], links->relation);
    WBI_ASSUME(column); // It was reserved, and no callback has run since.
    uint32_t row = wbi_row_of(links->sources[i]);
    uint32_t index;
    *old_target = 0;
    if (wbi_row_in(column->present.words, row)) {
        if (wbi_targets_find(&world->storage, column, row, *target_of(links, i), &index)) {
            *old_target = UNCHANGED;
            return WB_OK;
        }
        if (!(column->flags & WBI_OWNS)) *old_target = wbi_load64(wbi_column_cell(column, row));
    } else {
        *old_target = FIRST_LINK;
    }
    // Change marks could not be taken back, so they wait until every link is made.
    uint32_t watched = column->flags & WBI_WATCHED;
    column->flags &= ~watched;
    wb_status status = wbi_link_insert(&world->storage, column, row, *target_of(links, i));
    column->flags |= watched;
    return status;
}

// Only lists of targets can fail, and there a link replaces nothing.
static void unmake_link(wbi_world *world, const pairs *links, uint32_t i) {
    wbi_column *column = column_of(world, links->sources[i], links->relation);
    uint32_t watched = column->flags & WBI_WATCHED;
    column->flags &= ~watched;
    wbi_link_erase(&world->storage, column, wbi_row_of(links->sources[i]), *target_of(links, i));
    column->flags |= watched;
}

static wb_status make_links(wbi_world *world, const pairs *links, wb_entity *old_targets) {
    for (uint32_t i = 0; i < links->count; i++) {
        if (!wbi_column_ensure(&world->storage, world->storage.chunks.items[wbi_chunk_index_of(links->sources[i])],
                               links->relation))
            return WB_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < links->count; i++) {
        wb_status status = make_link(world, links, i, &old_targets[i]);
        if (status == WB_OK) continue;
        while (i-- > 0) {
            if (old_targets[i] != UNCHANGED) unmake_link(world, links, i);
        }
        return status;
    }
    wbi_change_begin(world);
    for (uint32_t i = 0; i < links->count; i++) {
        wbi_column *column = old_targets[i] == UNCHANGED ? NULL : column_of(world, links->sources[i], links->relation);
        if (!column) continue;
        uint32_t row = wbi_row_of(links->sources[i]);
        bool is_first = old_targets[i] == FIRST_LINK;
        wbi_marks_add(column, WBI_CHANGED | (is_first ? WBI_ADDED : 0), row / 64, wbi_bit(row));
        wbi_notify_link(world, column, row, is_first ? 0 : old_targets[i], *target_of(links, i), WB_REASON_CHANGE);
    }
    return wbi_change_end(world);
}

wb_status wbi_link_many(wbi_world *world, const wb_entity *sources, uint32_t count, wb_type relation,
                        const wb_entity *targets, uint32_t target_count) {
    WBI_TRY(wbi_world_check_changeable(world));
    if (!wbi_registry_get(&world->registry, relation, WBI_CATEGORY(RELATION))) return WB_ERROR_TYPE;
    if (target_count != 1 && target_count != count) {
        return wbi_fail(WB_ERROR_ARGUMENT, "%u sources need as many targets, or one, but there are %u", count,
                        target_count);
    }
    WBI_TRY(wbi_entities_check(world, sources, count, false));
    WBI_TRY(wbi_entities_check(world, targets, target_count, true));
    if (count == 0) return WB_OK;
    const pairs links = {sources, targets, count, target_count == 1, relation};
    if (wbi_world_defers(world)) return defer_links(world, &links);
    WBI_TRY(check_cycles(world, &links));
    wb_entity one;
    wb_entity *old_targets = count == 1 ? &one : wbi_alloc(&world->allocator, (uint64_t)count * sizeof one);
    wb_status status = old_targets ? make_links(world, &links, old_targets) : WB_ERROR_MEMORY;
    if (count > 1) wbi_free(&world->allocator, old_targets);
    return status;
}

wb_status wbi_unlink(wbi_world *world, wb_entity source, wb_type relation, wb_entity target) {
    WBI_TRY(wbi_world_check_changeable(world));
    if (!wbi_registry_get(&world->registry, relation, WBI_CATEGORY(RELATION))) return WB_ERROR_TYPE;
    if (target == 0) return wbi_remove_one(world, source, relation);
    const wbi_chunk *chunk = wbi_loaded_chunk(world, source);
    if (!chunk) return wbi_error_status();
    if (wbi_world_defers(world)) {
        return wbi_record(world, wbi_cascade_queue(&world->cascade),
                          (wbi_command){WB_COMMAND_UNLINK, .entity = source, .target = target}, relation, NULL);
    }
    uint32_t row = wbi_row_of(source);
    uint32_t index;
    wbi_column *column = wbi_column_having(chunk, row, relation);
    if (!column || !wbi_targets_find(&world->storage, column, row, target, &index)) return WB_OK;
    WBI_TRY(wbi_link_prepare_erase(&world->storage, column, row));
    wbi_change_begin(world);
    wbi_notify_link(world, column, row, target, 0, WB_REASON_CHANGE);
    wbi_link_erase(&world->storage, column, row, target);
    return wbi_change_end(world);
}

static uint64_t *visited_word(const wbi_world *world, wb_entity entity) {
    return &world->storage.chunks.items[wbi_chunk_index_of(entity)]->visited[wbi_row_of(entity) / 64];
}

wb_status wbi_visit(wbi_world *world, wbi_entities *visited, const wb_entity *entities, uint32_t count) {
    WBI_TRY(wbi_array_expect(&world->allocator, visited, count));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *word = visited_word(world, entities[i]);
        if (*word & wbi_bit(wbi_row_of(entities[i]))) continue;
        *word |= wbi_bit(wbi_row_of(entities[i]));
        wbi_array_push(visited, entities[i]);
    }
    return WB_OK;
}

void wbi_visits_forget(wbi_world *world, const wbi_entities *visited) {
    for (uint32_t i = 0; i < visited->count; i++) *visited_word(world, visited->items[i]) = 0;
}

wb_status wbi_family_list(wbi_world *world, const wb_entity *roots, uint32_t count, wbi_entities *family) {
    WBI_TRY(wbi_links_ensure(&world->storage));
    wbi_entities children = {0};
    wb_status status = wbi_visit(world, family, roots, count);
    for (uint32_t i = 0; i < family->count && status == WB_OK; i++) {
        const wbi_sources *set = wbi_sources_of(&world->storage, family->items[i], WB_CHILD_OF);
        if (!set) continue;
        status = wbi_array_reserve(&world->allocator, &children, set->count);
        if (status != WB_OK) break;
        wbi_sources_list(&world->storage, set, children.items, set->count);
        status = wbi_visit(world, family, children.items, set->count);
    }
    wbi_visits_forget(world, family);
    wbi_array_free(&world->allocator, &children);
    return status;
}
