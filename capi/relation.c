// relation.h: links.
#include "boundary.h"

#include "storage/links.h"
#include "world/relation.h"

wb_status wb_link(wb_world world, wb_entity source, wb_type relation, wb_entity target) {
    return wb_link_many(world, &source, 1, relation, &target, 1);
}

wb_status wb_unlink(wb_world world, wb_entity source, wb_type relation, wb_entity target) {
    WBI_WORLD(w, world);
    return wbi_unlink(w, source, relation, target);
}

wb_status wb_link_many(wb_world world, const wb_entity *sources, uint32_t count, wb_type relation,
                       const wb_entity *targets, uint32_t target_count) {
    WBI_WORLD(w, world);
    return wbi_link_many(w, sources, count, relation, targets, target_count);
}

wb_entity wb_target(wb_world world, wb_entity source, wb_type relation) {
    wb_entity target = 0;
    uint32_t count;
    return wb_targets(world, source, relation, &target, 1, &count) == WB_OK ? wbi_answer(target) : 0;
}

wb_status wb_targets(wb_world world, wb_entity source, wb_type relation, wb_entity *out, uint32_t capacity,
                     uint32_t *count) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    if (!wbi_registry_get(&w->registry, relation, WBI_CATEGORY(RELATION))) return WB_ERROR_TYPE;
    const wbi_chunk *chunk = wbi_loaded_chunk(w, source);
    if (!chunk) return wbi_error_status();
    const wbi_column *column = wbi_column_having(chunk, wbi_row_of(source), relation);
    if (!column) return WB_OK;
    const wb_entity *targets = wbi_targets_of(&w->storage, column, wbi_row_of(source), count);
    for (uint32_t i = 0; i < WBI_MIN(*count, capacity); i++) out[i] = targets[i];
    return WB_OK;
}

wb_status wb_sources(wb_world world, wb_type relation, wb_entity target, wb_entity *out, uint32_t capacity,
                     uint32_t *count) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    if (!wbi_registry_get(&w->registry, relation, WBI_CATEGORY(RELATION))) return WB_ERROR_TYPE;
    WBI_TRY(wbi_links_ensure(&w->storage));
    const wbi_sources *sources = wbi_sources_of(&w->storage, target, relation);
    if (!sources) return WB_OK;
    wbi_sources_list(&w->storage, sources, out, capacity);
    *count = sources->count;
    return WB_OK;
}
