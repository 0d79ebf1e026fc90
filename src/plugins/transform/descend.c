// Recomputing what hangs from the changed transforms, parents first and without recursion. A walk along the links takes
// time for what it reaches, but much for each. Once that is many, a sweep over all children takes over, which takes
// little for each. Both recompute the same entities to the same bits.
#include "plugins/transform/matrix.h"
#include "plugins/transform/propagate.h"

// A slot's note: these flags, and above them its place among the children.
enum { CHANGED = 1, WAITING = 2, CHILD = 4, FLAG_BITS = 3 };

// A step of a walk costs as much as sweeping past this many children.
enum { STEP_COST = 24 };

// Where a parent puts its children.
typedef struct anchor {
    wb_entity parent;
    const float *matrix; // NULL for the world itself.
    bool is_away;        // It is unloaded, so they stay as they are until it is back.
} anchor;

static anchor anchor_of(const wbi_transforms *t, wb_entity parent) {
    if (parent && wb_has(t->world, parent, t->local)) return (anchor){parent, wb_get(t->world, parent, t->global)};
    return (anchor){parent, NULL, parent && wb_entity_status(t->world, parent) == WB_ENTITY_UNLOADED};
}

void wbi_transforms_recompute(const wbi_transforms *t, wb_entity entity) {
    if (!wb_has(t->world, entity, t->local)) return;
    anchor outer = anchor_of(t, wb_target(t->world, entity, WB_CHILD_OF));
    float *matrix = outer.is_away ? NULL : wb_mut(t->world, entity, t->global);
    if (matrix) wbi_matrix_place(outer.matrix, wb_get(t->world, entity, t->local), matrix);
}

WBI_INLINE uint32_t *note_at(const wbi_transforms *t, wb_entity entity) {
    return &t->notes.items[(uint32_t)entity / WB_CHUNK_SLOTS][entity % WB_CHUNK_SLOTS];
}

WBI_INLINE bool has_notes(const wbi_transforms *t, wb_entity entity) {
    uint32_t chunk = (uint32_t)entity / WB_CHUNK_SLOTS;
    return chunk < t->notes.capacity && t->notes.items[chunk];
}

WBI_INLINE uint32_t note_of(const wbi_transforms *t, wb_entity entity) {
    return has_notes(t, entity) ? *note_at(t, entity) : 0;
}

static wb_status add_notes(wbi_transforms *t, wb_entity entity) {
    uint32_t chunk = (uint32_t)entity / WB_CHUNK_SLOTS;
    WBI_TRY(wbi_array_reserve(t->allocator, &t->notes, chunk + 1));
    t->notes.items[chunk] = wbi_alloc_zero(t->allocator, WB_CHUNK_SLOTS * sizeof(uint32_t));
    return t->notes.items[chunk] ? WB_OK : WB_ERROR_MEMORY;
}

// Whether the walk from a changed ancestor will reach this entity.
static bool is_covered(const wbi_transforms *t, wb_entity entity, int64_t *steps) {
    while (--*steps >= 0 && wb_has(t->world, entity, t->local)) {
        entity = wb_target(t->world, entity, WB_CHILD_OF);
        if (!entity || note_of(t, entity) & CHANGED) return entity != 0;
    }
    return false;
}

// Gives up once `steps` is negative. An entity without a local transform ends the walk, unless it starts there.
static wb_status walk(wbi_transforms *t, wb_entity top, int64_t *steps) {
    wbi_transform_ids *pending = &t->pending;
    pending->count = 0;
    for (wb_entity entity = top;; entity = pending->items[--pending->count]) {
        if (entity == top || wb_has(t->world, entity, t->local)) {
            uint32_t count;
            WBI_TRY(wb_sources(t->world, WB_CHILD_OF, entity, NULL, 0, &count));
            *steps -= count;
            if (*steps < 0) return WB_OK;
            wbi_transforms_recompute(t, entity);
            WBI_TRY(wbi_array_expect(t->allocator, pending, count));
            if (count)
                WBI_TRY(wb_sources(t->world, WB_CHILD_OF, entity, pending->items + pending->count, count, &count));
            pending->count += count;
        }
        if (pending->count == 0) return WB_OK;
    }
}

static wb_status list_children(wbi_transforms *t) {
    wb_loop loop;
    WBI_TRY(wb_loop_open(t->queries[WBI_TRANSFORM_CHILDREN], WB_LOOP_ENTITIES, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        if (!has_notes(t, batch->entities[0]) && add_notes(t, batch->entities[0]) != WB_OK) {
            wb_loop_close(loop);
            return WB_ERROR_MEMORY;
        }
        uint32_t *notes = t->notes.items[(uint32_t)batch->entities[0] / WB_CHUNK_SLOTS];
        const wb_local_transform *locals = batch->columns[0];
        const wb_entity *parents = batch->columns[1];
        uint32_t place = t->children.count;
        for (uint32_t i = 0, count = batch->count; i < count; i++, place++) {
            uint32_t row = batch->rows ? batch->rows[i] : i;
            t->children.items[place] = (wbi_transform_child){batch->entities[i], parents[row], &locals[row], NULL};
            notes[batch->entities[i] % WB_CHUNK_SLOTS] |= place << FLAG_BITS | CHILD | WAITING;
        }
        t->children.count = place;
    }
    return wb_loop_close(loop);
}

// The child's parent is not waiting. `outer` is the anchor of the one before, which is often a sibling.
WBI_INLINE void finish(const wbi_transforms *t, wbi_transform_child *child, anchor *outer) {
    uint32_t *note = note_at(t, child->entity);
    uint32_t above = note_of(t, child->parent);
    *note = (*note & ~(uint32_t)WAITING) | (above & CHANGED);
    if (!(*note & CHANGED)) return;
    if (outer->parent != child->parent) {
        const float *known = above & CHILD ? t->children.items[above >> FLAG_BITS].matrix : NULL;
        *outer = known ? (anchor){child->parent, known} : anchor_of(t, child->parent);
    }
    float *matrix = outer->is_away ? NULL : wb_mut(t->world, child->entity, t->global);
    if (matrix) wbi_matrix_place(outer->matrix, child->local, matrix);
    child->matrix = matrix;
}

static wb_status sweep(wbi_transforms *t, uint64_t child_count) {
    if (child_count > UINT32_MAX >> FLAG_BITS)
        return wbi_fail(WB_ERROR_FULL, "more than %u transforms have a parent", UINT32_MAX >> FLAG_BITS);
    WBI_TRY(wbi_array_reserve(t->allocator, &t->children, child_count));
    WBI_TRY(wbi_array_reserve(t->allocator, &t->pending, child_count));
    WBI_TRY(list_children(t));
    wbi_transform_child *children = t->children.items;
    uint64_t *below = t->pending.items;
    anchor outer = {0};
    for (uint32_t i = 0; i < t->children.count; i++) {
        if (!(*note_at(t, children[i].entity) & WAITING)) continue;
        // Ancestors in later slots go first.
        uint32_t depth = 0;
        below[depth++] = i;
        for (uint32_t at = i, above; (above = note_of(t, children[at].parent)) & WAITING; below[depth++] = at) {
            at = above >> FLAG_BITS;
            *note_at(t, children[at].entity) &= ~(uint32_t)WAITING;
            if (at == i) break; // Only a damaged file can hold a cycle.
        }
        while (depth) finish(t, &children[below[--depth]], &outer);
    }
    return WB_OK;
}

static wb_status descend(wbi_transforms *t, uint64_t child_count) {
    for (uint32_t i = 0; i < t->changed.count; i++) {
        if (!has_notes(t, t->changed.items[i])) WBI_TRY(add_notes(t, t->changed.items[i]));
        *note_at(t, t->changed.items[i]) = CHANGED;
    }
    int64_t steps = (int64_t)(child_count / STEP_COST) - t->changed.count;
    for (uint32_t i = 0; steps >= 0 && i < t->changed.count; i++) {
        if (!is_covered(t, t->changed.items[i], &steps)) WBI_TRY(walk(t, t->changed.items[i], &steps));
    }
    return steps >= 0 ? WB_OK : sweep(t, child_count);
}

wb_status wbi_transforms_descend(wbi_transforms *t, uint64_t child_count) {
    t->children.count = 0;
    wb_status status = descend(t, child_count);
    for (uint32_t i = 0; i < t->children.count; i++) *note_at(t, t->children.items[i].entity) = 0;
    for (uint32_t i = 0; i < t->changed.count && has_notes(t, t->changed.items[i]); i++)
        *note_at(t, t->changed.items[i]) = 0;
    return status;
}
