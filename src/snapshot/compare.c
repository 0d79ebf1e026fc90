// Finding the first place where two worlds differ: clusters, then slots in order, then resources and random streams.
#include "snapshot/compare.h"

#include "base/text.h"
#include "reflect/equality.h"
#include "storage/column.h"

#include <stdio.h>

typedef struct comparison {
    const wbi_world *worlds[2];
    const wbi_scope *scope;
    wb_difference *found;
    uint32_t row; // In the chunk at hand, of the earliest difference so far; WBI_ROWS if there is none.
} comparison;

static void record(const comparison *c, uint32_t what, wb_entity entity, const char *type, const char *field,
                   const char *subject, const char *first, const char *second) {
    wb_difference *found = c->found;
    *found = (wb_difference){sizeof *found, what, entity};
    (void)snprintf(found->type_name, sizeof found->type_name, "%s", type);
    (void)snprintf(found->field, sizeof found->field, "%s", field);
    char of_entity[40] = "";
    if (entity && *type) (void)snprintf(of_entity, sizeof of_entity, " of entity %" PRIu64, entity);
    (void)snprintf(found->text, sizeof found->text,
                   "%.60s%.255s%s%.255s%s is %.150s in the first world and %.150s in the second", subject, type,
                   *field ? "." : "", field, of_entity, first, second);
    wbi_utf8_repair(found->text, strlen(found->text));
}

// A difference in something that has a number, such as "cluster 3".
static void record_numbered(const comparison *c, uint32_t what, wb_entity entity, const char *noun, uint32_t number,
                            char shown[2][160]) {
    char subject[60];
    (void)snprintf(subject, sizeof subject, "%s %u", noun, number);
    record(c, what, entity, "", "", subject, shown[0], shown[1]);
}

// A type of one side as the other side has it, if the hash covers it there; else NULL.
static const wbi_type *covered(const comparison *c, uint32_t side, const char *name) {
    const wbi_type *type = wbi_registry_find(&c->worlds[side]->registry, name);
    if (!type || wbi_type_has(type, WB_TYPE_TRANSIENT)) return NULL;
    const wbi_type *first = wbi_registry_find(&c->worlds[0]->registry, name);
    wbi_type stranger = {.desc.category = type->desc.category};
    return wbi_scope_has_type(c->scope, first ? first : &stranger) ? type : NULL;
}

static void compare_clusters(const comparison *c) {
    static const char *const states[] = {"unregistered", "active", "inactive"};
    uint32_t limit = WBI_MAX(c->worlds[0]->storage.clusters.capacity, c->worlds[1]->storage.clusters.capacity);
    for (uint32_t id = 0; id < limit && !c->found->what; id++) {
        uint32_t state[2];
        for (uint32_t side = 0; side < 2; side++) {
            const wbi_storage *storage = &c->worlds[side]->storage;
            state[side] = id < storage->clusters.capacity ? storage->clusters.items[id].state : 0;
        }
        if (state[0] == state[1] || !wbi_scope_has_cluster(c->scope, id)) continue;
        char shown[2][160];
        for (uint32_t side = 0; side < 2; side++)
            (void)snprintf(shown[side], sizeof shown[side], "%s", states[state[side]]);
        record_numbered(c, WB_DIFFERS_IN_CLUSTER, 0, "cluster", id, shown);
    }
}

static const char *kind_name(const comparison *c, uint32_t side, const wbi_chunk *chunk, uint32_t block) {
    return chunk && chunk->kinds[block] ? c->worlds[side]->registry.types.items[chunk->kinds[block]]->desc.name : "";
}

static void record_slot(comparison *c, const wbi_chunk *const chunks[2], uint32_t index, uint32_t row) {
    char shown[2][160];
    wb_entity entity = 0;
    for (uint32_t side = 2; side-- > 0;) {
        uint32_t stamp = chunks[side] ? chunks[side]->stamps[row] : 0;
        wb_entity id = stamp ? wbi_entity_at(chunks[side], row) : 0;
        if (stamp & WBI_STATE_MASK || !entity) entity = id;
        if (stamp & WBI_STATE_MASK) {
            (void)snprintf(shown[side], sizeof shown[side], "%sentity %" PRIu64 " of the kind %.80s",
                           stamp & WBI_LOADED ? "" : "unloaded ", id, kind_name(c, side, chunks[side], row / 64));
        } else {
            (void)snprintf(shown[side], sizeof shown[side], "free after %u uses", stamp >> 2);
        }
    }
    record_numbered(c, WB_DIFFERS_IN_ENTITY, entity, "slot", index * WBI_ROWS + row, shown);
    c->row = row;
}

static void compare_slots(comparison *c, const wbi_chunk *const chunks[2], uint32_t index) {
    for (uint32_t block = 0; block * 64 < c->row; block++) {
        bool same_kind = strcmp(kind_name(c, 0, chunks[0], block), kind_name(c, 1, chunks[1], block)) == 0;
        for (uint32_t row = block * 64; row < block * 64 + 64 && row < c->row; row++) {
            uint32_t stamp = chunks[0] ? chunks[0]->stamps[row] : 0;
            if (stamp != (chunks[1] ? chunks[1]->stamps[row] : 0) || (stamp & WBI_STATE_MASK && !same_kind))
                record_slot(c, chunks, index, row);
        }
    }
}

static const char *presence(const wbi_column *column, uint32_t row) {
    if (!column || !wbi_row_in(column->present.words, row)) return "absent";
    return wbi_column_is_disabled(column, row) ? "disabled" : "present";
}

// Only rows before `c->row` count, and there both sides hold the same entities.
static void compare_columns(comparison *c, const wbi_chunk *const chunks[2], const char *name) {
    const wbi_column *columns[2];
    uint32_t first = WBI_ROWS;
    for (uint32_t side = 0; side < 2; side++) {
        const wbi_type *type = covered(c, side, name);
        columns[side] = type ? wbi_column_of(chunks[side], type->id) : NULL;
        if (columns[side]) first = WBI_MIN(first, wbi_bitmap_next(&columns[side]->present, 0));
    }
    for (uint32_t row = first; row < c->row; row++) {
        const char *states[2] = {presence(columns[0], row), presence(columns[1], row)};
        wbi_mismatch mismatch;
        if (strcmp(states[0], states[1]) != 0) {
            record(c, WB_DIFFERS_IN_PRESENCE, wbi_entity_at(chunks[0], row), name, "", "", states[0], states[1]);
            c->row = row;
        } else if (columns[0] && columns[1] && wbi_row_in(columns[0]->present.words, row) &&
                   !wbi_values_equal(
                       (wbi_value){&c->worlds[0]->heap, columns[0]->store->type, wbi_column_cell(columns[0], row)},
                       (wbi_value){&c->worlds[1]->heap, columns[1]->store->type, wbi_column_cell(columns[1], row)},
                       &mismatch)) {
            record(c, WB_DIFFERS_IN_VALUE, wbi_entity_at(chunks[0], row), name, mismatch.path, "", mismatch.shown[0],
                   mismatch.shown[1]);
            c->row = row;
        }
    }
}

static void compare_layouts(const comparison *c, const wbi_chunk *const chunks[2], uint32_t index) {
    char shown[2][160] = {"unregistered", "unregistered"};
    for (uint32_t side = 0; side < 2; side++) {
        if (chunks[side] && chunks[side]->registered)
            (void)snprintf(shown[side], sizeof shown[side], "in cluster %u", chunks[side]->cluster);
    }
    if (strcmp(shown[0], shown[1]) != 0) record_numbered(c, WB_DIFFERS_IN_CHUNK, 0, "chunk", index, shown);
    for (uint32_t block = 0; block < WBI_BLOCKS && !c->found->what; block++) {
        const char *kinds[2] = {kind_name(c, 0, chunks[0], block), kind_name(c, 1, chunks[1], block)};
        if (strcmp(kinds[0], kinds[1]) == 0) continue;
        for (uint32_t side = 0; side < 2; side++) {
            (void)snprintf(shown[side], sizeof shown[side], "%s%.80s", *kinds[side] ? "kept for " : "unclaimed",
                           kinds[side]);
        }
        record_numbered(c, WB_DIFFERS_IN_CHUNK, 0, "the empty block at slot", index * WBI_ROWS + block * 64, shown);
    }
}

static void compare_chunks(comparison *c, uint32_t index) {
    const wbi_chunk *chunks[2];
    for (uint32_t side = 0; side < 2; side++) {
        chunks[side] = wbi_chunk_at(&c->worlds[side]->storage, index);
        if (!wbi_scope_has_chunk(c->scope, chunks[side])) chunks[side] = NULL;
    }
    if (!chunks[0] && !chunks[1]) return;
    c->row = WBI_ROWS;
    compare_slots(c, chunks, index);
    for (uint32_t side = 0; side < 2 && chunks[0] && chunks[1]; side++) {
        for (uint32_t i = 0; i < chunks[side]->columns.count; i++) {
            const char *name = chunks[side]->columns.items[i]->store->type->desc.name;
            const wbi_type *first = side == 1 ? wbi_registry_find(&c->worlds[0]->registry, name) : NULL;
            if (!first || !wbi_column_of(chunks[0], first->id)) compare_columns(c, chunks, name);
        }
    }
    if (!c->found->what) compare_layouts(c, chunks, index);
}

static void compare_resources(const comparison *c, const char *name) {
    wbi_value values[2] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        const wbi_type *type = covered(c, side, name);
        const wbi_resource *resource = type ? wbi_map_get(&c->worlds[side]->resources.by_type, type->id) : NULL;
        if (resource && resource->present) values[side] = (wbi_value){&c->worlds[side]->heap, type, resource->value};
    }
    wbi_mismatch mismatch;
    if (!values[0].type != !values[1].type) {
        record(c, WB_DIFFERS_IN_PRESENCE, 0, name, "", "", values[0].type ? "set" : "untouched",
               values[1].type ? "set" : "untouched");
    } else if (values[0].type && !wbi_values_equal(values[0], values[1], &mismatch)) {
        record(c, WB_DIFFERS_IN_VALUE, 0, name, mismatch.path, "", mismatch.shown[0], mismatch.shown[1]);
    }
}

static void compare_random(const comparison *c) {
    const wbi_random *sides[2] = {&c->worlds[0]->random, &c->worlds[1]->random};
    char shown[2][160];
    for (uint32_t side = 0; side < 2; side++)
        (void)snprintf(shown[side], sizeof shown[side], "%" PRIu64, sides[side]->seed);
    if (sides[0]->seed != sides[1]->seed) record(c, WB_DIFFERS_IN_RANDOM, 0, "", "", "the seed", shown[0], shown[1]);
    for (uint32_t i = 0; !c->found->what && i < WBI_MAX(sides[0]->streams.count, sides[1]->streams.count); i++) {
        wbi_stream streams[2];
        for (uint32_t side = 0; side < 2; side++)
            streams[side] =
                i < sides[side]->streams.count ? sides[side]->streams.items[i] : (wbi_stream){UINT32_MAX, 0};
        uint32_t id = WBI_MIN(streams[0].id, streams[1].id);
        for (uint32_t side = 0; side < 2; side++) {
            (void)snprintf(shown[side], sizeof shown[side], "at draw %" PRIu64,
                           streams[side].id == id ? streams[side].position : 0);
        }
        if (strcmp(shown[0], shown[1]) != 0) record_numbered(c, WB_DIFFERS_IN_RANDOM, 0, "random stream", id, shown);
    }
}

void wbi_world_compare(const wbi_world *a, const wbi_world *b, const wbi_scope *scope, wb_difference *difference) {
    comparison c = {{a, b}, scope, difference, WBI_ROWS};
    *difference = (wb_difference){.struct_size = sizeof *difference};
    compare_clusters(&c);
    for (uint32_t index = 0; !difference->what && index < WBI_MAX(a->storage.chunks.count, b->storage.chunks.count);
         index++)
        compare_chunks(&c, index);
    for (uint32_t side = 0; side < 2; side++) {
        const wbi_registry *registry = &c.worlds[side]->registry;
        for (wb_type id = WB_FIRST_USER_TYPE; !difference->what && id < registry->types.count; id++) {
            if (registry->types.items[id]->desc.category == WB_CATEGORY_RESOURCE)
                compare_resources(&c, registry->types.items[id]->desc.name);
        }
    }
    if (!difference->what && scope->random) compare_random(&c);
}
