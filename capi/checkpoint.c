// checkpoint.h, other than deltas: hashes, comparisons, clones, checkpoints and transfers.
#include "boundary.h"

#include "snapshot/checkpoint.h"
#include "snapshot/compare.h"
#include "snapshot/hash.h"
#include "snapshot/transfer.h"

wb_status wb_world_hash(wb_world world, const wb_scope *scope, uint64_t *hash) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(hash);
    WBI_TRY(wbi_world_prepare_reading(w, "hash the world"));
    wbi_scope own;
    wb_status status = wbi_scope_read(&own, w, scope);
    if (status == WB_OK) status = wbi_world_hash(w, &own, hash);
    wbi_scope_free(&own, &w->allocator);
    return status;
}

wb_status wb_world_compare(wb_world world, wb_world other, const wb_scope *scope, wb_difference *difference) {
    WBI_WORLD(a, world);
    WBI_WORLD(b, other);
    WBI_TRY(wbi_world_prepare_reading(a, "compare worlds"));
    WBI_TRY(wbi_world_prepare_reading(b, "compare worlds"));
    wbi_scope own;
    wb_difference found;
    wb_status status = wbi_scope_read(&own, a, scope);
    if (status == WB_OK) wbi_world_compare(a, b, &own, &found);
    wbi_scope_free(&own, &a->allocator);
    return status == WB_OK ? wbi_descriptor_write(wb_difference, difference, &found) : status;
}

wb_status wb_world_clone(wb_world world, const wb_world_config *config, wb_world *clone) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(clone);
    wbi_world *created;
    WBI_TRY(wbi_world_clone(w, config, &created));
    *clone = created->handle;
    return WB_OK;
}

wb_status wb_checkpoint_create(wb_world world, const wb_scope *scope, wb_checkpoint *checkpoint) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(checkpoint);
    wbi_checkpoint *created;
    WBI_TRY(wbi_checkpoint_create(w, scope, &created));
    *checkpoint = created->handle;
    return WB_OK;
}

wb_status wb_checkpoint_update(wb_checkpoint checkpoint) {
    WBI_RESOLVE(wbi_checkpoint, c, checkpoint, CHECKPOINT, WB_ERROR_HANDLE);
    return wbi_checkpoint_update(c);
}

wb_status wb_checkpoint_destroy(wb_checkpoint checkpoint) {
    WBI_RESOLVE(wbi_checkpoint, c, checkpoint, CHECKPOINT, WB_ERROR_HANDLE);
    WBI_TRY(wbi_world_check(c->image.world, WBI_FROZEN, "destroy a checkpoint"));
    if (c->restoring) return wbi_fail(WB_ERROR_BUSY, "cannot destroy a checkpoint while it is being restored");
    wbi_checkpoint_destroy(c);
    return WB_OK;
}

wb_status wb_restore(wb_world world, wb_checkpoint checkpoint, uint32_t flags) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_world_check_idle(w, "restore the world"));
    wbi_checkpoint *c = wbi_checkpoint_get(w, checkpoint);
    if (!c) return wbi_error_status();
    c->restoring = true;
    wb_status status = wbi_image_restore(&c->image, w, flags);
    c->restoring = false;
    return status;
}

wb_status wb_transfer(wb_world world, const wb_entity *entities, uint32_t count, uint32_t cluster, wb_report *report) {
    WBI_WORLD(w, world);
    wbi_report *ids;
    WBI_TRY(wbi_report_create(&w->allocator, report != NULL, &ids));
    wb_status status = wbi_transfer(w, entities, count, cluster, ids);
    wbi_report_finish(ids, status, report);
    return status;
}
