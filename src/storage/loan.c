// Loans: gathering rows into packed copies and scattering them back.
#include "storage/loan.h"

#include "storage/column.h"

static uint8_t *item_of(const wbi_loan *loan, uint32_t row) {
    WBI_ASSUME(loan->data);
    uint32_t earlier = wbi_count_bits(loan->rows.words[row / 64] & wbi_low_bits(row % 64));
    return loan->data + (size_t)(loan->before[row / 64] + earlier) * loan->column->size;
}

// Inlined with a constant size and direction, so that each copy is one or two moves.
WBI_INLINE void move_rows(uint8_t *items, uint8_t *cells, uint64_t rows, size_t size, bool gather) {
    for (; rows; items += size) {
        uint8_t *cell = cells + wbi_take_bit(&rows) * size;
        memcpy(gather ? items : cell, gather ? cell : items, size);
    }
}

// Moves the rows in `chosen`, a subset of the block's items.
WBI_INLINE void move_block(const wbi_loan *loan, uint32_t block, uint64_t chosen, bool gather) {
    const wbi_column *column = loan->column;
    size_t size = column->size;
    if (chosen != loan->rows.words[block] || !column->data) {
        while (chosen) {
            uint32_t row = block * 64 + wbi_take_bit(&chosen);
            move_rows(item_of(loan, row), wbi_column_cell(column, row), 1, size, gather);
        }
        return;
    }
    uint8_t *items = loan->data + loan->before[block] * size;
    uint8_t *cells = column->data + (size_t)block * 64 * size;
    switch (chosen == UINT64_MAX ? 0 : size) {
    case 0:
        move_rows(items, cells, 1, 64 * size, gather);
        break;
    case 4:
        move_rows(items, cells, chosen, 4, gather);
        break;
    case 8:
        move_rows(items, cells, chosen, 8, gather);
        break;
    case 12:
        move_rows(items, cells, chosen, 12, gather);
        break;
    case 16:
        move_rows(items, cells, chosen, 16, gather);
        break;
    default:
        move_rows(items, cells, chosen, size, gather);
        break;
    }
}

static void scatter(const wbi_loan *loan) {
    for (uint64_t blocks = loan->rows.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        move_block(loan, block, loan->dirty[block], false);
    }
}

void wbi_loan_refresh(wbi_loan *loan) {
    for (uint64_t blocks = loan->rows.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        move_block(loan, block, loan->live[block] & ~loan->dirty[block], true);
    }
}

void wbi_loans_flush(wbi_column *column) {
    for (const wbi_loan *loan = column->loans; loan; loan = loan->next) scatter(loan);
}

void wbi_loans_yield(wbi_column *column) {
    for (wbi_loan *loan = column->loans; loan; loan = loan->next) {
        scatter(loan);
        if (!loan->writable) memset(loan->dirty, 0, sizeof loan->dirty);
    }
}

void wbi_storage_flush(wbi_storage *storage) {
    for (uint32_t index = 0; storage->loan_count && index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        for (uint32_t i = 0; chunk && i < chunk->columns.count; i++) wbi_loans_flush(chunk->columns.items[i]);
    }
}

void wbi_loan_begin(wbi_storage *storage, wbi_loan *loan) {
    wbi_column *column = loan->column;
    (loan->writable ? wbi_loans_yield : wbi_loans_flush)(column);
    uint32_t count = 0;
    for (uint64_t blocks = loan->rows.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        loan->before[block] = (uint16_t)count;
        count += wbi_count_bits(loan->rows.words[block]);
    }
    memset(loan->dirty, 0, sizeof loan->dirty);
    wbi_loan_refresh(loan);
    if (loan->writable) memcpy(loan->dirty, loan->live, sizeof loan->dirty);
    loan->next = column->loans;
    column->loans = loan;
    column->flags |= WBI_LENT;
    storage->loan_count++;
}

void wbi_loan_end(wbi_storage *storage, wbi_loan *loan) {
    wbi_column *column = loan->column;
    scatter(loan);
    wbi_loan **link = &column->loans;
    while (*link != loan) link = &(*link)->next;
    *link = loan->next;
    if (!column->loans) column->flags &= ~(uint32_t)WBI_LENT;
    storage->loan_count--;
    for (wbi_loan *other = column->loans; other; other = other->next) wbi_loan_refresh(other);
}

uint8_t *wbi_loans_find(const wbi_column *column, uint32_t row) {
    for (const wbi_loan *loan = column->loans; loan; loan = loan->next) {
        if (wbi_row_in(loan->dirty, row)) return item_of(loan, row);
    }
    return NULL;
}

uint8_t *wbi_loans_edit(wbi_column *column, uint32_t row) {
    uint8_t *item = wbi_loans_find(column, row);
    for (wbi_loan *loan = column->loans; loan && !item; loan = loan->next) {
        if (!wbi_row_in(loan->live, row)) continue;
        loan->dirty[row / 64] |= wbi_bit(row);
        item = memcpy(item_of(loan, row), wbi_column_cell(column, row), column->size);
    }
    return item;
}

void wbi_loans_update(wbi_column *column, uint32_t row) {
    for (const wbi_loan *loan = column->loans; loan; loan = loan->next) {
        if (wbi_row_in(loan->live, row)) memcpy(item_of(loan, row), wbi_column_cell(column, row), column->size);
    }
}

void wbi_loans_forget(wbi_column *column, uint32_t row) {
    for (wbi_loan *loan = column->loans; loan; loan = loan->next) {
        loan->live[row / 64] &= ~wbi_bit(row);
        loan->dirty[row / 64] &= ~wbi_bit(row);
    }
}
