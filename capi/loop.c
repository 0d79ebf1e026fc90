// loop.h: loops, pins and runs.
#include "boundary.h"

#include "base/slab.h"
#include "query/loop.h"
#include "world/run.h"

// A closed loop that its query keeps has a live handle that no caller was given.
static wbi_loop *open_loop(wb_loop handle) {
    wbi_loop *loop = wbi_handle_peek(handle, WBI_HANDLE_LOOP);
    if (loop && loop->is_open) return loop;
    wbi_handle_explain(handle, WBI_HANDLE_LOOP);
    return NULL;
}

// The same, if this thread may advance or close it.
static wbi_loop *movable_loop(wb_loop handle) {
    wbi_loop *loop = open_loop(handle);
    return loop && wbi_world_check_querying(wbi_world_of_query(loop->query)) == WB_OK ? loop : NULL;
}

wb_status wb_loop_open(wb_query query, uint32_t mode, wb_loop *loop) {
    WBI_RESOLVE(wbi_query, q, query, QUERY, WB_ERROR_HANDLE);
    WBI_REQUIRE(loop);
    WBI_TRY(wbi_world_check_querying(wbi_world_of_query(q)));
    wbi_loop *opened;
    WBI_TRY(wbi_loop_open(q, mode, &opened));
    *loop = opened->handle;
    return WB_OK;
}

const wb_batch *wb_loop_next(wb_loop loop) {
    wbi_loop *l = movable_loop(loop);
    return l ? wbi_loop_next(l) : NULL;
}

wb_status wb_loop_close(wb_loop loop) {
    wbi_loop *l = movable_loop(loop);
    return l ? wbi_loop_close(l) : wbi_error_status();
}

wb_status wb_loop_collect(wb_loop loop, const wb_batch *const **batches, uint32_t *count) {
    wbi_loop *l = movable_loop(loop);
    if (!l) return wbi_error_status();
    WBI_REQUIRE(batches);
    WBI_REQUIRE(count);
    WBI_TRY(wbi_loop_collect(l));
    *batches = l->collected.items;
    *count = l->collected.count;
    return WB_OK;
}

uint32_t wb_loop_matches(wb_loop loop, wb_entity entity) {
    const wbi_loop *l = open_loop(loop);
    return l ? (uint32_t)wbi_answer(wbi_loop_matches(l, entity)) : 0;
}

wb_status wb_batch_pin(const wb_batch *batch, uint32_t column, wb_pin *pin) {
    WBI_REQUIRE(batch);
    WBI_REQUIRE(pin);
    const wbi_batch *own = (const wbi_batch *)batch;
    if (batch->columns != (void *const *)(own + 1))
        return wbi_fail(WB_ERROR_ARGUMENT, "only a batch that a loop handed out can be pinned, not a copy of one");
    if (column >= own->column_count)
        return wbi_fail(WB_ERROR_RANGE, "column %u is out of range: the batch has %u", column, own->column_count);
    *pin = 0;
    if (!own->slabs[column]) return WB_OK;
    WBI_TRY(wbi_handle_create(WBI_HANDLE_PIN, own->slabs[column], pin));
    wbi_slab_retain(own->slabs[column]);
    return WB_OK;
}

wb_status wb_pin_release(wb_pin pin) {
    if (pin == 0) return WB_OK;
    uint8_t *slab = wbi_handle_take(pin, WBI_HANDLE_PIN);
    wbi_slab_release(slab);
    return slab ? WB_OK : WB_ERROR_HANDLE;
}

wb_status wb_query_run(wb_query query, const wb_run_desc *desc) {
    WBI_RESOLVE(wbi_query, q, query, QUERY, WB_ERROR_HANDLE);
    WBI_REQUIRE(desc);
    wb_run_desc own;
    WBI_TRY(wbi_descriptor_read(wb_run_desc, &own, desc));
    if (!own.callback) return wbi_fail(WB_ERROR_DESCRIPTOR, "the run has no callback");
    if (own.flags & ~(uint32_t)WB_RUN_PARALLEL)
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the run has unknown flags, 0x%x", own.flags);
    return wbi_run(q, &own);
}
