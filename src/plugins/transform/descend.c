// Recomputing what hangs from the changed transforms, parents first and without recursion. A walk along the links takes
// time for what it reaches, but much for each. Once that is many, a sweep over all children takes over, which takes
// little for each. Both recompute the same entities to the same bits.
#include "plugins/transform/matrix.h"
#include "plugins/transform/propagate.h"

// A slot's note has the first two flags, and above them its place among the children. A child's link has all, and above
// them its parent's place.
enum {
    CHANGED = 1, // It, or an ancestor.
    CHILD = 2,   // In a link: the parent is due, and its matrix is the child's `outer`.
    WAITING = 4, // The parent is a child too, and has yet to be asked.
    DUE = 8,     // It will be recomputed.
    FLAG_BITS = 4
};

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
            uint32_t *note = &notes[batch->entities[i] % WB_CHUNK_SLOTS];
            t->children.items[place] = (wbi_transform_child){batch->entities[i], {parents[row]}, &locals[row]};
            t->links.items[place] = *note;
            *note |= place << FLAG_BITS | CHILD;
        }
        t->children.count = place;
    }
    return wb_loop_close(loop);
}

// Links each child to its parent's place. Those whose parent is no child are decided at once.
static void link_children(wbi_transforms *t) {
    anchor outer = {0};
    for (uint32_t i = 0, count = t->children.count; i < count; i++) {
        wbi_transform_child *child = &t->children.items[i];
        uint32_t above = note_of(t, child->parent);
        uint32_t link = t->links.items[i] | (above & CHILD ? above | WAITING : above);
        if (link == CHANGED) {
            if (outer.parent != child->parent) outer = anchor_of(t, child->parent);
            child->outer = outer.matrix;
            if (!outer.is_away) link |= DUE;
            if (!outer.is_away) wbi_array_push(&t->order, i);
        }
        t->links.items[i] = link;
    }
}

// Decides the other children, and lists those that are due after their parents.
static void order_children(wbi_transforms *t) {
    uint32_t *links = t->links.items;
    uint64_t *below = t->pending.items;
    for (uint32_t i = 0, count = t->children.count; i < count; i++) {
        uint32_t depth = 0;
        for (uint32_t at = i; links[at] & WAITING; at = links[at] >> FLAG_BITS) {
            links[at] &= ~(uint32_t)WAITING;
            below[depth++] = at;
        }
        while (depth) {
            uint32_t at = (uint32_t)below[--depth];
            uint32_t parent = links[at] >> FLAG_BITS;
            if (!((links[at] | links[parent]) & CHANGED)) continue;
            if (!(links[parent] & DUE)) {
                links[at] &= ~(uint32_t)CHILD;
                t->children.items[at].outer = wb_get(t->world, t->children.items[parent].entity, t->global);
            }
            links[at] |= CHANGED | DUE;
            wbi_array_push(&t->order, at);
        }
    }
}

// Marks the world transforms that are due, and finds them. That is fastest in slot order.
static wb_status find_matrices(const wbi_transforms *t) {
    enum { AT_ONCE = 256 };
    wb_entity entities[AT_ONCE];
    uint32_t places[AT_ONCE];
    void *matrices[AT_ONCE];
    for (uint32_t i = 0; i < t->children.count;) {
        uint32_t count = 0;
        for (; i < t->children.count && count < AT_ONCE; i++) {
            if (!(t->links.items[i] & DUE)) continue;
            entities[count] = t->children.items[i].entity;
            places[count++] = i;
        }
        WBI_TRY(wb_mut_many(t->world, entities, count, t->global, matrices));
        while (count--) t->children.items[places[count]].matrix = matrices[count];
    }
    return WB_OK;
}

// In a world whose slots are in no order, every access here would wait for memory if it were not asked for ahead.
static void compute_children(const wbi_transforms *t) {
    enum { AHEAD = 8 };
    wbi_transform_child *children = t->children.items;
    const uint32_t *order = t->order.items;
    for (uint32_t i = 0, count = t->children.count; i < count; i++) {
        uint32_t link = t->links.items[i];
        if (i + 2 * AHEAD < count) WBI_PREFETCH(&children[t->links.items[i + 2 * AHEAD] >> FLAG_BITS].matrix);
        if (link & DUE && link & CHILD) children[i].outer = children[link >> FLAG_BITS].matrix;
    }
    for (uint32_t i = 0, count = t->order.count; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            const wbi_transform_child *soon = &children[order[i + AHEAD]];
            WBI_PREFETCH(&children[order[i + 2 * AHEAD]]);
            WBI_PREFETCH(&children[order[i + 2 * AHEAD]].outer);
            WBI_PREFETCH(soon->local);
            WBI_PREFETCH(&soon->local->scale[2]);
            WBI_PREFETCH(soon->matrix);
            WBI_PREFETCH(soon->outer);
        }
        const wbi_transform_child *child = &children[order[i]];
        wbi_matrix_place(child->outer, child->local, child->matrix);
    }
}

static wb_status sweep(wbi_transforms *t, uint64_t child_count) {
    if (child_count > UINT32_MAX >> FLAG_BITS)
        return wbi_fail(WB_ERROR_FULL, "more than %u transforms have a parent", UINT32_MAX >> FLAG_BITS);
    WBI_TRY(wbi_array_reserve(t->allocator, &t->children, child_count));
    WBI_TRY(wbi_array_reserve(t->allocator, &t->links, child_count));
    WBI_TRY(wbi_array_reserve(t->allocator, &t->order, child_count));
    WBI_TRY(wbi_array_reserve(t->allocator, &t->pending, child_count));
    WBI_TRY(list_children(t));
    t->order.count = 0;
    link_children(t);
    order_children(t);
    WBI_TRY(find_matrices(t));
    compute_children(t);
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
