// Loans: rows of a column gathered into a packed copy, and kept in step with it so that a copy acts like a view.
//
// A row is dirty in at most one loan, and that copy is then its current value. Any other row's current value is in the
// column. Code that reads columns directly calls wbi_loans_flush, or wbi_storage_flush, first.
#ifndef WBI_STORAGE_LOAN_H
#define WBI_STORAGE_LOAN_H

#include "storage/storage.h"

typedef struct wbi_loan {
    struct wbi_loan *next; // Of the same column.
    wbi_column *column;
    uint8_t *slab, *data; // The items start at `data`, which lies in `slab`.
    bool writable;
    wbi_bitmap rows;             // One item each, in order.
    uint16_t before[WBI_BLOCKS]; // Items in earlier blocks.
    uint64_t live[WBI_BLOCKS];   // The rows that had the value when they were gathered, and have kept it.
    uint64_t dirty[WBI_BLOCKS];  // A subset of those; all of them in a writable loan.
} wbi_loan;

// Gathers a loan whose `column`, `data`, `writable`, `rows` and `live` are filled. Items that are not live are left
// alone.
void wbi_loan_begin(wbi_storage *storage, wbi_loan *loan);

// Ends a loan, and writes its dirty rows back.
void wbi_loan_end(wbi_storage *storage, wbi_loan *loan);

// Writes the dirty rows of a column's loans back, without ending them.
void wbi_loans_flush(wbi_column *column);

// The same before another batch writes the column: the rows of read-only loans stop being dirty.
void wbi_loans_yield(wbi_column *column);

// Flushes every column.
void wbi_storage_flush(wbi_storage *storage);

// Gathers a loan's clean rows again, after the column was written.
void wbi_loan_refresh(wbi_loan *loan);

// The row's dirty copy, or NULL.
uint8_t *wbi_loans_find(const wbi_column *column, uint32_t row);

// The same, after making one of its copies dirty if none is.
uint8_t *wbi_loans_edit(wbi_column *column, uint32_t row);

// Passes the value that was just written in the column on to the row's copies.
void wbi_loans_update(wbi_column *column, uint32_t row);

// The row has lost its value, so no copy of it may be written back.
void wbi_loans_forget(wbi_column *column, uint32_t row);

#endif
