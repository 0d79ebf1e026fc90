// The checks of a snapshot that span records, so that whatever passes them is a state that a world could have.
// What depends on the base of a delta is checked when it is applied.
#include "snapshot/snapshot.h"
#include "storage/links.h"

static wb_status verify_place(const wbi_snapshot *snapshot, const wbi_stored_chunk *chunk) {
    const wb_snapshot_info *info = &snapshot->info;
    if (chunk->registered && !wbi_stored_cluster_find(snapshot, chunk->cluster))
        return WBI_INCONSISTENT("chunk %u lies in cluster %u, which it does not tell of", chunk->index, chunk->cluster);
    bool outside = (!chunk->registered && !wbi_scope_is_whole(info->scope)) ||
                   (info->scope == WB_SNAPSHOT_CLUSTER && chunk->cluster != info->cluster) ||
                   (info->scope == WB_SNAPSHOT_CHUNK && chunk->index != info->chunk) ||
                   (info->scope == WB_SNAPSHOT_IDS && chunk->loaded.count);
    return outside ? WBI_INCONSISTENT("chunk %u does not fit its scope", chunk->index) : WB_OK;
}

// A target may lie outside the snapshot, or be newer than it. It may not be an id that the snapshot knows to be dead.
static bool is_possible_target(const wbi_snapshot *snapshot, wb_entity target) {
    uint64_t generation = target >> 32;
    if (generation - 1 >= WBI_LAST_GENERATION) return false;
    const wbi_stored_chunk *home = wbi_stored_chunk_find(snapshot, wbi_chunk_index_of(target));
    return !home || !wbi_stamp_outlives(wbi_stored_stamp(home, wbi_row_of(target)), target);
}

static wb_status verify_links(const wbi_snapshot *snapshot, const wbi_stored_column *column, const wbi_type *relation) {
    const uint8_t *at = column->data;
    for (uint32_t i = 0; i < column->rows.count; i++) {
        uint32_t count = wbi_type_has(relation, WB_TYPE_MANY_TARGETS) ? wbi_packed_length(&at) : 1;
        if (count == 0) return WBI_INCONSISTENT("an entity has %s without a target", relation->desc.name);
        for (uint64_t order = 0; count; count--, at += sizeof(wb_entity)) {
            wb_entity target = wbi_load64(at);
            if (!is_possible_target(snapshot, target))
                return WBI_INCONSISTENT("%s has the null or dead target %" PRIu64, relation->desc.name, target);
            if (wbi_slot_order(target) <= order)
                return WBI_INCONSISTENT("the targets of %s are out of order", relation->desc.name);
            order = wbi_slot_order(target);
        }
    }
    return WB_OK;
}

static wb_status verify_column(const wbi_snapshot *snapshot, const wbi_stored_chunk *chunk,
                               const wbi_stored_column *column) {
    const wbi_type *type = snapshot->types.items[column->type].type;
    const uint64_t *rows = column->rows.bits.words;
    uint64_t strays = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) strays |= rows[block] & ~chunk->loaded.bits.words[block];
    if (snapshot->delta) strays = 0;
    if (strays) return WBI_INCONSISTENT("chunk %u has %s where no entity is loaded", chunk->index, type->desc.name);
    for (uint32_t block = 0; column->disabled && block < WBI_BLOCKS; block++)
        strays |= column->disabled[block] & (wbi_type_is_relation(type) ? UINT64_MAX : ~rows[block]);
    if (strays) return WBI_INCONSISTENT("chunk %u disables %s where it cannot be", chunk->index, type->desc.name);
    return wbi_type_is_relation(type) ? verify_links(snapshot, column, type) : WB_OK;
}

static wb_entity stored_parent(const void *snapshot, wb_entity child) {
    const wbi_stored_chunk *home = wbi_stored_home(snapshot, child);
    return home ? wbi_stored_parent(home, wbi_row_of(child)) : 0;
}

wb_status wbi_snapshot_verify(wbi_snapshot *snapshot) {
    const wb_snapshot_info *info = &snapshot->info;
    uint32_t needed = info->scope == WB_SNAPSHOT_CLUSTER ? info->cluster : 0;
    if (!snapshot->delta && info->scope <= WB_SNAPSHOT_CLUSTER && !wbi_stored_cluster_find(snapshot, needed))
        return WBI_INCONSISTENT("it lacks cluster %u", needed);
    for (uint32_t c = 0; c < snapshot->chunks.count; c++) {
        const wbi_stored_chunk *chunk = snapshot->chunks.items[c];
        if (!snapshot->delta) WBI_TRY(verify_place(snapshot, chunk));
        for (uint32_t i = 0; i < chunk->column_count; i++)
            WBI_TRY(verify_column(snapshot, chunk, snapshot->columns.items[chunk->first_column + i]));
    }
    wb_entity found;
    WBI_TRY(wbi_snapshot_find_cycle(snapshot, &snapshot->allocator, stored_parent, snapshot, &found));
    return found ? WBI_INCONSISTENT("entity %" PRIu64 " is its own ancestor by ChildOf", found) : WB_OK;
}
