// What follows from replacing a world's state by an image's: the net difference for observers, and links left hanging.
#include "snapshot/image.h"

#include "reflect/equality.h"
#include "reflect/list.h"
#include "storage/links.h"
#include "world/relation.h"
#include "world/replace.h"

static void report_links(wbi_world *world, wbi_column *column, uint32_t row, const uint8_t *saved, wbi_moment moment) {
    if (!(column->flags & WBI_OWNS)) { // A retargeting is one event, after the change.
        wb_entity target = wbi_load64(wbi_column_cell(column, row));
        if (moment == WBI_ON_ADD && target != wbi_load64(saved))
            wbi_notify_link(world, column, row, wbi_load64(saved), target, WB_REASON_RESTORE);
        return;
    }
    uint32_t count;
    uint32_t saved_count;
    const wb_entity *targets = wbi_targets_of(&world->storage, column, row, &count);
    const wb_entity *others =
        wbi_list_items(&world->heap, wbi_load64(saved), wbi_builtin_type(WB_ENTITY), &saved_count);
    for (uint32_t i = 0, j = 0; i < count; i++) {
        while (j < saved_count && wbi_slot_order(others[j]) < wbi_slot_order(targets[i])) j++;
        if (j < saved_count && others[j] == targets[i]) continue;
        wbi_notify_link(world, column, row, moment == WBI_ON_ADD ? 0 : targets[i],
                        moment == WBI_ON_ADD ? targets[i] : 0, WB_REASON_RESTORE);
    }
}

// `rows` hold the same entities in the world and in the image.
static void report_values(wbi_world *world, wbi_column *column, const wbi_saved_column *saved, uint32_t block,
                          uint64_t rows, wbi_moment moment) {
    const wbi_type *type = column->store->type;
    for (rows &= column->present.words[block]; rows;) {
        uint32_t row = block * 64 + wbi_take_bit(&rows);
        if (!saved || !wbi_row_in(saved->present.words, row)) {
            wbi_notify_value(world, column, row, moment, WB_REASON_RESTORE);
        } else if (column->flags & WBI_LINKS) {
            report_links(world, column, row, wbi_saved_value(saved, row), moment);
        } else if (moment == WBI_ON_ADD && column->flags & WBI_HEARS_SET) {
            const uint8_t *previous = wbi_saved_value(saved, row);
            if (wbi_values_equal((wbi_value){&world->heap, type, previous},
                                 (wbi_value){&world->heap, type, wbi_column_read(column, row)}, NULL))
                continue;
            wbi_notify_set(world, column, row, previous, WB_REASON_RESTORE);
        }
    }
}

static void report_block(const wbi_image *image, wbi_chunk *chunk, uint32_t block, uint64_t loaded, wbi_moment moment) {
    const wbi_saved_chunk *saved = wbi_saved_chunk_at(image, chunk->index);
    uint64_t unchanged = wbi_rows_unchanged(chunk, saved, block);
    for (uint64_t rows = loaded & ~unchanged; rows;)
        wbi_notify_entity(image->world, chunk, block * 64 + wbi_take_bit(&rows), moment, WB_REASON_RESTORE);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        uint32_t listeners = moment == WBI_ON_ADD ? WBI_HEARS_ADD | WBI_HEARS_SET : WBI_HEARS_REMOVE;
        if (!(column->flags & listeners) || !wbi_scope_has_type(image->scope, column->store->type)) continue;
        report_values(image->world, column, wbi_saved_column_of(saved, column->store->id), block, unchanged, moment);
    }
}

void wbi_image_report(const wbi_image *image, const wbi_image *restored) {
    wbi_moment moment = restored ? WBI_ON_ADD : WBI_ON_REMOVE;
    const wbi_storage *storage = &image->world->storage;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        wbi_chunk *chunk = storage->chunks.items[index];
        for (uint64_t blocks = wbi_image_covers(image, chunk) ? chunk->loaded.present.blocks : 0; blocks;) {
            uint32_t block = wbi_take_bit(&blocks);
            // An entity that an observer has created meanwhile is announced by its own spawn.
            uint64_t rows = restored ? wbi_rows_unchanged(chunk, wbi_saved_chunk_at(restored, index), block)
                                     : chunk->loaded.present.words[block];
            report_block(image, chunk, block, rows, moment);
        }
    }
}

// An id that the restore takes back has not died, but it will be issued again, to a stranger.
static bool will_be_taken_back(const wbi_image *image, wb_entity target) {
    if (!wbi_image_covers(image, wbi_chunk_if_alive(&image->world->storage, target))) return false;
    const wbi_saved_chunk *saved = wbi_saved_chunk_at(image, wbi_chunk_index_of(target));
    return !saved || saved->stamps[wbi_row_of(target)] >> 2 < target >> 32;
}

static wb_status mend_row(const wbi_image *image, const wbi_column *column, uint32_t row, bool is_restored) {
    wbi_world *world = image->world;
    wb_entity source = wbi_entity_at(column->chunk, row);
    uint32_t count;
    const wb_entity *targets = wbi_targets_of(&world->storage, column, row, &count);
    for (uint32_t i = 0; i < count; i++) {
        bool is_gone =
            is_restored ? wbi_entity_has_died(&world->storage, targets[i]) : will_be_taken_back(image, targets[i]);
        if (!is_gone) continue;
        world->cascade.owes_unlinks = true;
        WBI_TRY(wbi_unlink(world, source, column->store->id, targets[i]));
        if (wbi_type_has(column->store->type, WB_TYPE_DESTROY_WITH_TARGET)) WBI_TRY(wbi_destroy(world, source));
    }
    return WB_OK;
}

void wbi_image_mend_links(const wbi_image *image, bool is_restored) {
    const wbi_storage *storage = &image->world->storage;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        for (uint32_t i = 0; chunk && chunk->flags & WBI_LINKS && i < chunk->columns.count; i++) {
            const wbi_column *column = chunk->columns.items[i];
            if (!(column->flags & WBI_LINKS)) continue;
            if (!is_restored && wbi_image_covers(image, chunk) && wbi_scope_has_type(image->scope, column->store->type))
                continue;
            WBI_EACH_ROW(row, &column->present) {
                if (mend_row(image, column, row, is_restored) == WB_OK) continue;
                wbi_error_format(WB_PARTIAL_CASCADE, "entity %" PRIu64 " could not be told that its target is gone: %s",
                                 wbi_entity_at(chunk, row), wbi_error_message());
                wbi_cascade_fail(&image->world->cascade);
            }
        }
    }
}
