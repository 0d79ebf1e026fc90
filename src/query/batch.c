// Turning spans into batches: pointers into columns or packed copies, row lists, ids and presence bytes.
#include "query/loop.h"

#include "base/slab.h"
#include "storage/column.h"
#include "storage/marks.h"

// A batch that spans chunks has no one version, so it always reads as changed.
static const uint64_t no_version = 0;

static wbi_storage *storage_of(const wbi_loop *loop) {
    return loop->query->queries->storage;
}

static void *scratch(wbi_loop *loop, uint64_t size) {
    return wbi_arena_alloc(&loop->memory, storage_of(loop)->allocator, size);
}

static bool is_dense(const wbi_span *span) {
    return span->end - span->begin == span->count;
}

static wbi_column *column_for(const wbi_span *span, const wbi_output *output) {
    return wbi_column_of(span->matches->chunk, output->store->id);
}

static wb_status list_entities(wbi_loop *loop, wbi_batch *batch) {
    wb_entity *next = scratch(loop, (uint64_t)batch->visible.count * sizeof *next);
    if (!next) return WB_ERROR_MEMORY;
    batch->visible.entities = next;
    for (const wbi_span *span = batch->spans, *end = span + batch->span_count; span < end; span++) {
        const wbi_chunk *chunk = span->matches->chunk;
        if (is_dense(span)) {
            for (uint32_t row = span->begin; row < span->end; row++) *next++ = wbi_entity_at(chunk, row);
            continue;
        }
        for (uint64_t blocks = wbi_span_blocks(span); blocks;) {
            uint32_t block = wbi_take_bit(&blocks);
            for (uint64_t rows = wbi_span_rows(span, block); rows;)
                *next++ = wbi_entity_at(chunk, block * 64 + wbi_take_bit(&rows));
        }
    }
    return WB_OK;
}

// Fills an optional output's presence bytes, and says whether all are 1.
static bool list_presence(const wbi_batch *batch, const wbi_output *output, uint8_t *next) {
    uint64_t missing = 0;
    for (const wbi_span *span = batch->spans, *end = span + batch->span_count; span < end; span++) {
        for (uint64_t blocks = wbi_span_blocks(span); blocks;) {
            uint32_t block = wbi_take_bit(&blocks);
            uint64_t visible = wbi_visible_rows(column_for(span, output), output->flags, block);
            uint64_t rows = wbi_span_rows(span, block);
            missing |= rows & ~visible;
            while (rows) *next++ = visible >> wbi_take_bit(&rows) & 1;
        }
    }
    return missing == 0;
}

// Lists a sparse batch's rows, counting from `first_row`. A whole chunk's list is kept while its matches stay the same.
static wb_status list_rows(wbi_loop *loop, wbi_batch *batch, uint32_t first_row) {
    const wbi_span *span = batch->spans;
    wbi_matches *matches = span->matches;
    if (loop->window == WBI_ROWS) {
        if (!matches->listed) {
            WBI_TRY(wbi_array_reserve(storage_of(loop)->allocator, &matches->list, matches->count + WBI_EXPAND_SLACK));
            loop->query->queries->kernels->expand(matches->rows.words, matches->rows.blocks, matches->list.items);
            matches->listed = true;
        }
        batch->visible.rows = matches->list.items;
        return WB_OK;
    }
    uint16_t *next = scratch(loop, span->count * sizeof *next);
    if (!next) return WB_ERROR_MEMORY;
    batch->visible.rows = next;
    for (uint32_t row = span->begin; row < span->end; row = wbi_bitmap_next(&matches->rows, row + 1))
        *next++ = (uint16_t)(row - first_row);
    return WB_OK;
}

// A row loop reaches packed copies, as calls by id do. Other views see the column, so the copies are written back
// first.
static void *view(const wbi_loop *loop, const wbi_output *output, wbi_column *column, uint32_t row, uint8_t **slab) {
    if (!column) return NULL;
    *slab = wbi_column_slab(column, row);
    if (WBI_LIKELY(!column->loans)) return wbi_column_cell(column, row);
    if (loop->mode != WB_LOOP_ROWS) {
        (output->writable ? wbi_loans_yield : wbi_loans_flush)(column);
        return wbi_column_cell(column, row);
    }
    uint8_t *item = output->writable ? wbi_loans_edit(column, row) : wbi_loans_find(column, row);
    for (const wbi_loan *loan = column->loans; item && loan; loan = loan->next) {
        if (wbi_row_in(loan->dirty, row)) *slab = loan->slab;
    }
    return item ? item : wbi_column_cell(column, row);
}

static wb_status lend(wbi_loop *loop, const wbi_span *span, const wbi_output *output, uint8_t *slab, uint8_t *data) {
    wbi_column *column = column_for(span, output);
    if (!column) return WB_OK;
    WBI_TRY(wbi_array_expect(storage_of(loop)->allocator, &loop->loans, 1));
    wbi_loan *loan = scratch(loop, sizeof *loan);
    if (!loan) return WB_ERROR_MEMORY;
    *loan = (wbi_loan){.column = column,
                       .slab = slab,
                       .data = data,
                       .writable = output->writable,
                       .rows.blocks = wbi_span_blocks(span)};
    for (uint64_t blocks = loan->rows.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        loan->rows.words[block] = wbi_span_rows(span, block);
        loan->live[block] = loan->rows.words[block] & wbi_visible_rows(column, output->flags, block);
    }
    wbi_loan_begin(storage_of(loop), loan);
    wbi_array_push(&loop->loans, loan);
    return WB_OK;
}

static wb_status pack(wbi_loop *loop, const wbi_batch *batch, const wbi_output *output, bool all_present,
                      uint8_t **slab) {
    const wb_allocator *allocator = storage_of(loop)->allocator;
    const wbi_type *type = output->store->type;
    WBI_TRY(wbi_array_expect(allocator, &loop->copies, 1));
    uint8_t *next = *slab = wbi_slab_create(allocator, (uint64_t)batch->visible.count * type->size);
    if (!next) return WB_ERROR_MEMORY;
    wbi_array_push(&loop->copies, next);
    for (size_t i = 0; !all_present && i < batch->visible.count; i++)
        wbi_copy(next + i * type->size, type->desc.default_value, type->size);
    for (const wbi_span *span = batch->spans, *end = span + batch->span_count; span < end; span++) {
        WBI_TRY(lend(loop, span, output, *slab, next));
        next += (size_t)span->count * type->size;
    }
    return WB_OK;
}

static wb_status fill_columns(wbi_loop *loop, wbi_batch *batch, uint32_t first_row, void **columns,
                              const uint8_t **present) {
    bool packed = loop->mode == WB_LOOP_PACKED || loop->mode == WB_LOOP_WHOLE;
    bool adjacent = batch->span_count == 1 && is_dense(batch->spans);
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const wbi_output *output = &loop->query->filter.outputs[i];
        bool all_present = true;
        columns[i] = batch->slabs[i] = NULL;
        present[i] = NULL;
        if (output->flags & WB_TERM_OPTIONAL) {
            uint8_t *bytes = scratch(loop, batch->visible.count);
            if (!bytes) return WB_ERROR_MEMORY;
            all_present = list_presence(batch, output, bytes);
            present[i] = bytes;
        }
        if (output->store->type->size == 0 || batch->visible.count == 0 || (loop->mode == WB_LOOP_ROWS && !all_present))
            continue;
        if (packed && !(adjacent && all_present)) {
            WBI_TRY(pack(loop, batch, output, all_present, &batch->slabs[i]));
            columns[i] = batch->slabs[i];
            batch->visible.copied = 1;
        } else {
            columns[i] = view(loop, output, column_for(batch->spans, output), first_row, &batch->slabs[i]);
        }
    }
    return WB_OK;
}

wbi_batch *wbi_batch_build(wbi_loop *loop, wbi_span *spans, uint32_t span_count) {
    uint32_t column_count = loop->query->filter.output_count;
    wbi_batch *batch = scratch(loop, sizeof *batch + 3 * sizeof(void *) * column_count);
    if (!batch) return NULL;
    void **columns = (void **)(batch + 1);
    const uint8_t **present = (const uint8_t **)(columns + column_count);
    const uint64_t *version = span_count == 1 ? &spans->matches->chunk->version : &no_version;
    *batch = (wbi_batch){{sizeof(wb_batch), 0, columns, NULL, NULL, present, version, span_count == 1 ? *version : 1},
                         (uint8_t **)(present + column_count),
                         column_count,
                         span_count,
                         spans};
    for (uint32_t i = 0; i < span_count; i++) batch->visible.count += spans[i].count;
    uint32_t first_row = span_count ? spans->begin : 0;
    if (span_count) batch->visible.first_entity = wbi_entity_at(spans->matches->chunk, first_row);
    if (loop->mode == WB_LOOP_DIRECT && !is_dense(spans)) {
        first_row -= first_row % loop->window;
        if (list_rows(loop, batch, first_row) != WB_OK) return NULL;
    }
    bool wants_entities = loop->wants_entities || (loop->wants_sparse_entities && batch->visible.rows);
    if (wants_entities && list_entities(loop, batch) != WB_OK) return NULL;
    return fill_columns(loop, batch, first_row, columns, present) == WB_OK ? batch : NULL;
}

wb_status wbi_batch_aim(wbi_loop *loop, wbi_batch *batch) {
    const wbi_span *span = batch->spans;
    const wbi_chunk *chunk = span->matches->chunk;
    const wbi_output *outputs = loop->query->filter.outputs;
    size_t first_row = is_dense(span) ? span->begin : 0;
    void **columns = (void **)(batch + 1);
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const wbi_column *column = column_for(span, &outputs[i]);
        uint8_t *slab = batch->slabs[i] = column ? column->data : NULL;
        columns[i] = slab ? slab + first_row * column->size : NULL;
    }
    batch->visible.count = span->count;
    batch->visible.rows = NULL;
    batch->visible.version = &chunk->version;
    batch->visible.version_seen = chunk->version;
    batch->visible.first_entity = wbi_entity_at(chunk, span->begin);
    return is_dense(span) ? WB_OK : list_rows(loop, batch, 0);
}

void wbi_batch_commit(const wbi_loop *loop, const wbi_batch *batch) {
    const wbi_filter *filter = &loop->query->filter;
    for (const wbi_span *span = batch->spans, *end = span + batch->span_count; span < end; span++) {
        for (const wbi_output *output = filter->outputs; output < filter->outputs + filter->output_count; output++) {
            if (!output->writable || !(output->store->flags & WBI_WATCHED)) continue;
            wbi_column *column = column_for(span, output);
            for (uint64_t blocks = column ? wbi_span_blocks(span) : 0; blocks;) {
                uint32_t block = wbi_take_bit(&blocks);
                wbi_marks_add(column, WBI_CHANGED, block,
                              wbi_span_rows(span, block) & wbi_visible_rows(column, output->flags, block));
            }
        }
        // After the marking, so that a query is not told of its own writes.
        for (uint64_t blocks = filter->has_changes ? wbi_span_blocks(span) : 0; blocks;) {
            uint32_t block = wbi_take_bit(&blocks);
            wbi_query_consume(loop->query, span->matches->chunk, block, wbi_span_rows(span, block));
        }
    }
}

static bool writes(const wbi_loop *loop, const wbi_store *store) {
    const wbi_filter *filter = &loop->query->filter;
    for (uint32_t i = 0; i < filter->output_count; i++) {
        if (filter->outputs[i].store == store) return filter->outputs[i].writable;
    }
    return false;
}

void wbi_batches_return(wbi_loop *loop) {
    wbi_storage *storage = storage_of(loop);
    while (loop->loans.count) wbi_loan_end(storage, loop->loans.items[--loop->loans.count]);
    if (WBI_LIKELY(storage->loan_count == 0) || loop->mode == WB_LOOP_ROWS || !loop->started) return;
    // What was written through a view must reach other loops' copies.
    for (wbi_node *node = loop->query->queries->open_loops.first; node; node = node->next) {
        const wbi_loop *other = WBI_CONTAINER(node, wbi_loop, node);
        for (uint32_t i = 0; i < other->loans.count; i++) {
            if (writes(loop, other->loans.items[i]->column->store)) wbi_loan_refresh(other->loans.items[i]);
        }
    }
}

void wbi_batches_free(wbi_loop *loop) {
    while (loop->copies.count) wbi_slab_release(loop->copies.items[--loop->copies.count]);
    loop->collected.count = 0;
    wbi_arena_reset(&loop->memory, storage_of(loop)->allocator);
}
