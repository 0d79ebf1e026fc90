// Calling back once per batch, on one thread or on the world's pool.
//
// In a parallel run each batch records into a list of its own, whichever thread takes it, and the lists are joined in
// slot order. That is why the result does not depend on the thread count.
#include "world/run.h"

#include "query/loop.h"

typedef struct worker {
    wbi_commands *commands;
    uint32_t failed_batch;
    wbi_error failure; // A worker takes batches in rising order, so its first failure is its lowest.
} worker;

typedef struct run {
    wbi_world *world;
    const wb_run_desc *desc;
    wbi_loop *loop;
    wbi_command_list *lists; // One per batch; a serial run has one in all.
    uint32_t list_count;
    worker *workers;
    uint32_t worker_count;
} run;

static void call(const run *work, worker *self, const wb_batch *batch, uint32_t number, wbi_command_list *list) {
    self->commands->list = *list;
    wbi_error_clear();
    wb_status status = work->desc->callback(work->desc->user, batch, self->commands->handle);
    *list = self->commands->list;
    self->commands->list = (wbi_command_list){0};
    if (status == WB_OK || self->failure.status != WB_OK) return;
    wbi_error_format(WB_PARTIAL_CALLBACK, "the callback failed on batch %u, so the run's commands were dropped: %s",
                     number, wbi_error_cause(status));
    wbi_error_keep(&self->failure);
    self->failed_batch = number;
}

static wb_status equip(run *work, uint32_t worker_count, uint32_t list_count) {
    const wb_allocator *allocator = &work->world->allocator;
    work->lists = wbi_alloc_zero(allocator, (uint64_t)list_count * sizeof *work->lists);
    work->workers = work->lists ? wbi_alloc(allocator, worker_count * sizeof *work->workers) : NULL;
    if (!work->workers) return WB_ERROR_MEMORY;
    work->list_count = list_count;
    for (; work->worker_count < worker_count; work->worker_count++) {
        worker *next = &work->workers[work->worker_count];
        next->failure.status = WB_OK;
        WBI_TRY(wbi_commands_create(work->world, &next->commands));
        next->commands->lent = true;
    }
    return WB_OK;
}

static wb_status run_serially(run *work) {
    WBI_TRY(equip(work, 1, 1));
    for (uint32_t number = 0; work->workers->failure.status == WB_OK; number++) {
        const wb_batch *batch = wbi_loop_next(work->loop);
        if (batch) {
            call(work, work->workers, batch, number, work->lists);
        } else if (number == 0 || wbi_error_status() == WB_OK) {
            return wbi_error_status();
        } else {
            return wbi_fail(WB_PARTIAL_CALLBACK, "the run stopped after %u batches and its commands were dropped: %s",
                            number, wbi_error_message());
        }
    }
    return wbi_error_raise(&work->workers->failure);
}

static void run_batch(void *user, uint32_t number, uint32_t worker_number) {
    const run *work = user;
    call(work, &work->workers[worker_number], work->loop->collected.items[number], number, &work->lists[number]);
}

static wb_status run_in_parallel(run *work) {
    wbi_world *world = work->world;
    WBI_TRY(wbi_world_check_idle(world, "start a parallel run"));
    WBI_TRY(wbi_workers_start(&world->workers));
    WBI_TRY(wbi_loop_gather(work->loop));
    WBI_TRY(equip(work, world->workers.thread_count, work->loop->collected.count));
    WBI_TRY(wbi_world_freeze(world));
    wbi_loop_hand_out(work->loop);
    world->freezer = 0;
    wbi_workers_run(&world->workers, work->list_count, run_batch, work);
    world->gate &= ~(uint32_t)WBI_FROZEN;
    worker *first = NULL;
    for (worker *one = work->workers; one < work->workers + work->worker_count; one++) {
        if (one->failure.status != WB_OK && (!first || one->failed_batch < first->failed_batch)) first = one;
    }
    return first ? wbi_error_raise(&first->failure) : WB_OK;
}

static wb_status find_receiver(const wbi_world *world, wb_commands handle, wbi_commands **receiver) {
    *receiver = wbi_handle_get(handle, WBI_HANDLE_COMMANDS);
    if (!*receiver) return WB_ERROR_HANDLE;
    return (*receiver)->world == world
               ? WB_OK
               : wbi_fail(WB_ERROR_HANDLE, "the command buffer belongs to another world than the query");
}

static wb_status deliver(const run *work) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < work->list_count; i++) count += work->lists[i].commands.count;
    if (count == 0) return WB_OK;
    wbi_commands *receiver = work->workers->commands;
    if (work->desc->commands) WBI_TRY(find_receiver(work->world, work->desc->commands, &receiver));
    WBI_TRY(wbi_array_expect(&work->world->allocator, &receiver->list.commands, count));
    for (uint32_t i = 0; i < work->list_count; i++) wbi_command_list_absorb(&receiver->list, &work->lists[i]);
    return work->desc->commands ? WB_OK : wbi_commands_apply(receiver);
}

wb_status wbi_run(wbi_query *query, const wb_run_desc *desc) {
    wbi_world *world = wbi_world_of_query(query);
    wbi_commands *receiver;
    WBI_TRY(wbi_world_check_querying(world));
    if (desc->commands) WBI_TRY(find_receiver(world, desc->commands, &receiver));
    wbi_loop *loop;
    WBI_TRY(wbi_loop_open(query, desc->mode, &loop));
    run work = {.world = world, .desc = desc, .loop = loop};
    world->holds++;
    query->runs++;
    wb_status status = desc->flags & WB_RUN_PARALLEL ? run_in_parallel(&work) : run_serially(&work);
    wbi_loop_discard(work.loop);
    query->runs--;
    if (status == WB_OK) {
        status = deliver(&work);
        if (status < 0)
            status = wbi_fail(WB_PARTIAL_COMMANDS, "the run is done, but its commands were dropped: %s",
                              wbi_error_message());
    }
    for (uint32_t i = 0; i < work.list_count; i++) wbi_command_list_free(world, &work.lists[i]);
    for (uint32_t i = 0; i < work.worker_count; i++) wbi_commands_destroy(work.workers[i].commands);
    wbi_free(&world->allocator, work.lists);
    wbi_free(&world->allocator, work.workers);
    if (status == WB_OK) status = wbi_cascade_settle(world); // A guest may have gone while the world was frozen.
    world->holds--;
    return status;
}
