// A filter is a query descriptor, checked and compiled. Queries and observers both match through one.
#ifndef WBI_QUERY_FILTER_H
#define WBI_QUERY_FILTER_H

#include "query/kernels.h"
#include "reflect/registry.h"
#include "storage/storage.h"

#include <worldbit/query.h>

typedef enum wbi_sense { WBI_NEED, WBI_FORBID, WBI_EITHER } wbi_sense;

// One condition on a row. A change term is two: presence, and a mark.
typedef struct wbi_test {
    wbi_store *store;
    wb_type type;
    wbi_sense sense;
    uint32_t flags;  // WB_TERM_WITH_DISABLED or WB_TERM_ONLY_DISABLED.
    uint32_t change; // If not 0, the test is of this mark, and `watcher` is set once a query watches.
    bool of_kind;
    bool ends_group; // The tests of an any-of group are adjacent.
    wb_entity target;
    wbi_watcher *watcher;
} wbi_test;

// A read or write term.
typedef struct wbi_output {
    wbi_store *store;
    uint32_t flags; // WB_TERM_*.
    bool writable;
} wbi_output;

typedef struct wbi_filter {
    wbi_test *tests;
    uint32_t test_count;     // The tests that leave out Disabled and Abstract come last.
    uint32_t explicit_count; // Those before them.
    wbi_output *outputs;
    uint32_t output_count;
    bool has_changes, has_lists, includes_inactive;
    uint32_t *clusters, *chunks; // Sorted.
    uint32_t cluster_count, chunk_count;
    wbi_arena memory;
} wbi_filter;

// `desc` is the caller's, and may be NULL. Free the filter after a failure too.
wb_status wbi_filter_compile(wbi_filter *filter, const wbi_registry *registry, const wbi_storage *storage,
                             const wb_query_desc *desc);
void wbi_filter_free(wbi_filter *filter, const wb_allocator *allocator);

// Stops leaving out the entities with this tag, if it is Disabled or Abstract.
void wbi_filter_reveal(wbi_filter *filter, wb_type tag);

// Whether a loaded row matches; its change marks are consulted only with `marks`.
bool wbi_filter_matches(const wbi_filter *filter, const wbi_storage *storage, wbi_chunk *chunk, uint32_t row,
                        bool marks);

// All of a chunk's matching rows.
wbi_survey wbi_filter_evaluate(const wbi_filter *filter, const wbi_storage *storage, const wbi_kernels *kernels,
                               wbi_chunk *chunk, wbi_bitmap *rows);

// Of 64 chunks from `word * 64` on, those that may hold a match, going by the types that they hold.
uint64_t wbi_filter_candidates(const wbi_filter *filter, const wbi_storage *storage, uint32_t word);

// The rows of a block in which a term with these flags sees the column's type. The column may be NULL.
WBI_INLINE uint64_t wbi_visible_rows(const wbi_column *column, uint32_t flags, uint32_t block) {
    if (!column) return 0;
    uint64_t disabled = column->disabled ? column->disabled[block] : 0;
    if (flags & WB_TERM_ONLY_DISABLED) return disabled;
    return column->present.words[block] & (flags & WB_TERM_WITH_DISABLED ? UINT64_MAX : ~disabled);
}

#endif
