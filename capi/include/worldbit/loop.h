/// Loops: a query's matches handed out as batches, in slot order, on one thread or several.
///
/// The world may be changed during a loop, and changes are immediate. A loop visits the entities that matched when it
/// opened and still match when their batch is handed out. A restore, a world load or a redefinition ends it.
#ifndef WORLDBIT_LOOP_H
#define WORLDBIT_LOOP_H

#include "commands.h"
#include "query.h"

WB_BEGIN_DECLS

typedef uint64_t wb_loop;
typedef uint64_t wb_pin;

/// How a loop cuts its matches into batches.
enum {
    /// In place: dense where matches are adjacent, else sparse. The fastest.
    WB_LOOP_DIRECT = 0,
    /// Always dense: a view where matches are adjacent, else a copy that is written back when the loop advances or
    /// closes. Calls by id reach the copy. Until then, other batches that write the same type are refused.
    WB_LOOP_PACKED = 1,
    /// As packed, but one batch holds all matches. It is handed out even if it is empty.
    WB_LOOP_WHOLE = 2,
    /// One entity per batch, checked just before it is handed out.
    WB_LOOP_ROWS = 3
};

/// Added to a mode: fill the batch's `entities`.
#define WB_LOOP_ENTITIES 256
/// Added to a mode: fill them only in a sparse batch, for a caller that hands it on in pieces and checks each.
#define WB_LOOP_SPARSE_ENTITIES 512

/// Valid until its loop advances or closes. Item i of a column is at index `rows ? rows[i] : i`.
typedef struct wb_batch {
    uint32_t struct_size;
    uint32_t count;
    /// One per read or write term, in order. NULL for a tag, and in a direct loop it may be NULL for an optional term
    /// that no item has. In a packed batch, an item without an optional value shows the default.
    void *const *columns;
    const uint16_t *rows;      ///< NULL in a dense batch.
    const wb_entity *entities; ///< `count` ids, with WB_LOOP_ENTITIES.
    /// One per column: NULL unless its term is optional, else `count` bytes that are 1 where the item has the value.
    const uint8_t *const *present;
    /// While `*version == version_seen`, every item still matches. Otherwise ask wb_loop_matches.
    const uint64_t *version;
    uint64_t version_seen;
    uint32_t copied; ///< 1 if a column is a packed copy. Otherwise a later pass may well find it at the same address.
    /// The first item's id. In a dense batch of a direct loop the others are in the next slots; see wb_entity_in_slot.
    wb_entity first_entity;
} wb_batch;

/// Opens a loop with a WB_LOOP_* mode. Loops may nest and overlap, over the same query too.
WB_API wb_status wb_loop_open(wb_query query, uint32_t mode, wb_loop *loop);

/// The next batch. NULL at the end, with wb_last_status() WB_OK, or on failure, which ends the loop.
WB_API const wb_batch *wb_loop_next(wb_loop loop);

/// Writes back, and frees the loop. Returns the failure that ended it, if one did.
WB_API wb_status wb_loop_close(wb_loop loop);

/// Hands out all remaining batches at once, for the host's own jobs; see wb_world_freeze. They are valid until the loop
/// advances or closes.
WB_API wb_status wb_loop_collect(wb_loop loop, const wb_batch *const **batches, uint32_t *count);

/// 1 if an entity of the batches that are out still matches, change terms apart; else 0. The loop may have forgotten
/// the entities of its earlier batches, and gives 0 for those that it has.
WB_API uint32_t wb_loop_matches(wb_loop loop, wb_entity entity);

/// Keeps the memory behind one column of a valid batch allocated until wb_pin_release, whatever happens to the
/// world. After the batch, the memory may be stale but is safe to read and write. A NULL column gives a null pin.
WB_API wb_status wb_batch_pin(const wb_batch *batch, uint32_t column, wb_pin *pin);

/// Releases a pin, or does nothing for a null one. Any thread may call it.
WB_API wb_status wb_pin_release(wb_pin pin);

/// Works on one batch. `commands` is valid during the call.
typedef wb_status (*wb_batch_fn)(void *user, const wb_batch *batch, wb_commands commands);

enum {
    /// The callback is thread-safe: run batches on the world's threads. The world is frozen meanwhile, so it may write
    /// its own batch, read what no one writes, and record commands. Results do not depend on the thread count.
    WB_RUN_PARALLEL = 1
};

typedef struct wb_run_desc {
    uint32_t struct_size;
    wb_batch_fn callback;
    void *user;
    uint32_t mode;        ///< As for wb_loop_open.
    uint32_t flags;       ///< WB_RUN_*.
    wb_commands commands; ///< Receives the recorded commands, in slot order. Default: they are applied after the run.
} wb_run_desc;

/// Calls back once per batch. If a call fails, the commands are dropped and the status is WB_PARTIAL_CALLBACK; a serial
/// run stops there, while a parallel one runs every batch and reports the first failure in slot order.
WB_API wb_status wb_query_run(wb_query query, const wb_run_desc *desc);

WB_END_DECLS

#endif
