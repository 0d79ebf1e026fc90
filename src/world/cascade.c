// Settling a change, in rounds and without recursion.
#include "world/cascade.h"

#include "storage/links.h"
#include "world/destroy.h"

enum { CHANGES_PER_DIRECT_CHANGE = 8 };

static void run_releases(wbi_world *world) {
    wbi_chain *due = &world->cascade.releases;
    while (due->first) {
        wbi_release *release = WBI_CONTAINER(due->first, wbi_release, node);
        wbi_chain_remove(due, &release->node);
        if (release->run) release->run(release->user);
        wbi_free(&world->allocator, release);
    }
}

// An entity that a callback created has its id before its components. If those never come, it goes again, and no one
// has been told of it.
static void abandon(wbi_world *world, const wbi_command *command) {
    wbi_chunk *chunk =
        command->op == WBI_COMMAND_FURNISH ? wbi_chunk_if(&world->storage, command->entity, WBI_LOADED) : NULL;
    if (chunk && wbi_links_ensure(&world->storage) == WB_OK && !wbi_sources_first(&world->storage, command->entity))
        wbi_erase(world, chunk, wbi_row_of(command->entity));
}

static void run_round(wbi_world *world) {
    wbi_cascade *cascade = &world->cascade;
    for (uint32_t index = 0; index < cascade->round.commands.count;) {
        const wbi_command *command = &cascade->round.commands.items[index];
        wb_status status = wbi_command_run(world, &cascade->round, &index, NULL);
        // The entity was there when the change was queued, so losing it since is no one's mistake.
        if (status == WB_OK || status == WB_ERROR_DEAD || status == WB_ERROR_UNLOADED) continue;
        wbi_error_format(WB_PARTIAL_CASCADE, "a change made by an observer or hook failed: %s", wbi_error_message());
        wbi_cascade_fail(cascade);
        abandon(world, command);
    }
}

wb_status wbi_cascade_settle(wbi_world *world) {
    wbi_cascade *cascade = &world->cascade;
    if (cascade->settling || world->gate & (WBI_IN_CALLBACK | WBI_FROZEN)) return WB_OK;
    cascade->settling = true;
    uint64_t allowed = world->config.cascade_limit + world->storage.loaded_count +
                       (uint64_t)cascade->queue.commands.count * CHANGES_PER_DIRECT_CHANGE;
    for (uint64_t made = 0;;) {
        wbi_observers_sweep(world);
        world->gate |= WBI_IN_CALLBACK;
        run_releases(world);
        world->gate &= ~(uint32_t)WBI_IN_CALLBACK;
        if (cascade->queue.commands.count == 0) break;
        wbi_command_list emptied = cascade->round;
        cascade->round = cascade->queue;
        cascade->queue = emptied;
        made += cascade->round.commands.count;
        if (made <= allowed) {
            run_round(world);
        } else {
            wbi_error_format(WB_PARTIAL_CASCADE,
                             "observers kept setting each other off, and the cascade was stopped at %" PRIu64
                             " changes: break the cycle, or raise cascade_limit",
                             allowed);
            wbi_cascade_fail(cascade);
            for (uint32_t i = 0; i < cascade->round.commands.count; i++)
                abandon(world, &cascade->round.commands.items[i]);
        }
        wbi_command_list_truncate(world, &cascade->round, 0);
    }
    // The world must be valid even if those unlinks failed, or never ran.
    if (cascade->owes_unlinks && cascade->failure.status != WB_OK) wbi_links_cut_dead(&world->storage);
    cascade->settling = cascade->pending = cascade->owes_unlinks = false;
    return wbi_error_raise(&cascade->failure);
}

void wbi_cascade_free(wbi_world *world) {
    run_releases(world);
    wbi_command_list_free(world, &world->cascade.queue);
    wbi_command_list_free(world, &world->cascade.round);
}
