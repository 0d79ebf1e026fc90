// Migrating the live values of redefined types: in columns, resources, event channels and queues of notices.
//
// The new values are made beside the old, and then all change places at once. Hooks run after that, so the world that
// they read agrees with its types. If one fails, everything changes places again. Whatever is left aside is freed.
#include "reflect/value.h"
#include "snapshot/redefine.h"
#include "snapshot/rows.h"
#include "storage/chunk.h"

enum { SHAPE_FLAGS = WBI_OWNS | WBI_LINKS | WBI_PIECES };

// Two pieces of memory that change places.
typedef struct exchange {
    void *live, *aside;
    size_t size;
} exchange;

// Adjacent values outside any column, and where their pointer lives.
typedef struct holding {
    void **live;
    void *aside;
    uint32_t count;
    uint32_t skipped; // Dead values in front of the old ones.
    bool is_owned;    // Otherwise the memory lies in an arena.
    bool is_hooked;
} holding;

typedef struct retyping {
    const wbi_type *from, *to;
    wbi_route route;
    wbi_store *live_store;
    wbi_store store; // The one that is aside.
    WBI_ARRAY(wbi_column *) columns;
    WBI_ARRAY(holding) holdings;
} retyping;

typedef struct revaluer {
    wbi_migrator *migrator;
    wbi_world *world;
    wbi_arena memory;
    wbi_packings packings;
    wbi_writer packed;
    WBI_ARRAY(exchange) exchanges;
    WBI_ARRAY(retyping) types; // It never moves once it is filled.
    bool exchanged;
} revaluer;

// Has `*live` take a copy of `*next` when everything changes places.
static wb_status plan_exchange(revaluer *v, void *live, const void *next, size_t size) {
    void *aside = wbi_arena_copy(&v->memory, &v->world->allocator, next, size);
    if (!aside) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_expect(&v->world->allocator, &v->exchanges, 1));
    wbi_array_push(&v->exchanges, ((exchange){live, aside, size}));
    return WB_OK;
}

static void swap_bytes(void *left, void *right, size_t size) {
    for (uint8_t *a = left, *b = right; size; size--, a++, b++) {
        uint8_t kept = *a;
        *a = *b;
        *b = kept;
    }
}
#define SWAP(a, b) swap_bytes((void *)&(a), (void *)&(b), sizeof(a))

// Migrates `old` into `value`, which is any valid value. A hook's type first goes by name alone, problems and all.
static wb_status migrate_value(revaluer *v, const retyping *t, const void *old, void *value, wb_entity entity,
                               bool is_hooked) {
    wbi_heap *heap = &v->world->heap;
    if (t->to->size == 0) return WB_OK;
    v->packed.out.size = 0;
    wbi_values_pack(&v->packed, heap, t->route.plan->from, old, 1);
    WBI_TRY(v->packed.status);
    const uint8_t *packed = v->packed.out.data;
    wbi_value_assign(heap, t->to, value, t->to->initial);
    if (!t->route.hook || is_hooked) return wbi_migrate(v->migrator, &t->route, &packed, value, entity);
    wbi_conversion conversion = {heap, packed};
    return wbi_value_convert(&conversion, t->route.plan, value);
}

static wb_status migrate_column(revaluer *v, const retyping *t, const wbi_column *old, const wbi_column *column) {
    WBI_EACH_ROW(row, &old->present) {
        WBI_TRY(migrate_value(v, t, wbi_column_cell(old, row), wbi_column_cell(column, row),
                              wbi_entity_at(old->chunk, row), v->exchanged));
    }
    return WB_OK;
}

static wb_status prepare_column(revaluer *v, retyping *t, const wbi_column *old) {
    wbi_storage *storage = &v->world->storage;
    WBI_TRY(wbi_array_expect(storage->allocator, &t->columns, 1));
    wbi_column *column = wbi_column_create(storage, old->chunk, &t->store);
    if (!column) return WB_ERROR_MEMORY;
    wbi_array_push(&t->columns, column);
    for (uint32_t block = 0; block < WBI_BLOCKS; block++)
        WBI_TRY(wbi_column_reserve_pieces(storage, column, block, old->present.words[block]));
    column->present = old->present;
    WBI_EACH_SPAN(row, length, column->present.words, t->store.piece_bits) {
        wbi_values_copy(storage->heap, t->to, wbi_column_cell(column, row), NULL, 0, length);
    }
    return migrate_column(v, t, old, column);
}

// `one.aside` has room for the new values; NULL if memory ran out. With `keeps`, the old values are migrated into it.
static wb_status prepare_holding(revaluer *v, retyping *t, holding one, bool keeps) {
    if (!one.aside) return WB_ERROR_MEMORY;
    wbi_values_copy(&v->world->heap, t->to, one.aside, NULL, 0, one.count);
    wbi_array_push(&t->holdings, one);
    for (size_t i = 0; keeps && i < one.count; i++) {
        const uint8_t *old = t->from->size ? (const uint8_t *)*one.live + (one.skipped + i) * t->from->size : NULL;
        WBI_TRY(migrate_value(v, t, old, (uint8_t *)one.aside + i * t->to->size, 0, false));
    }
    return WB_OK;
}

static wb_status prepare_resource(revaluer *v, retyping *t, wbi_resource *resource) {
    WBI_TRY(plan_exchange(v, (void *)&resource->type, (const void *)&t->to, sizeof(wbi_type *)));
    WBI_TRY(plan_exchange(v, &resource->rewrites, &(uint64_t){resource->rewrites + 1}, sizeof(uint64_t)));
    WBI_TRY(wbi_array_expect(&v->world->allocator, &t->holdings, 1));
    holding one = {&resource->value, wbi_alloc(&v->world->allocator, t->to->size), 1, 0, true, resource->present};
    return prepare_holding(v, t, one, resource->present);
}

static wb_status prepare_events(revaluer *v, retyping *t, wbi_events *events) {
    WBI_TRY(plan_exchange(v, (void *)&events->type, (const void *)&t->to, sizeof(wbi_type *)));
    WBI_TRY(plan_exchange(v, &events->capacity, &(uint32_t){t->to->size ? events->count : 0}, sizeof(uint32_t)));
    WBI_TRY(plan_exchange(v, &events->head, &(uint32_t){0}, sizeof(uint32_t)));
    WBI_TRY(wbi_array_expect(&v->world->allocator, &t->holdings, 1));
    holding one = {(void **)&events->bytes, NULL, events->count, events->head, true};
    if (t->to->size == 0) {
        wbi_array_push(&t->holdings, one);
        return WB_OK;
    }
    one.aside = wbi_alloc(&v->world->allocator, (uint64_t)events->count * t->to->size);
    return prepare_holding(v, t, one, true);
}

static wb_status prepare_notice_value(revaluer *v, retyping *t, wbi_notices *queue, const void **value) {
    if (!*value && t->from->size) return WB_OK;
    WBI_TRY(wbi_array_expect(&v->world->allocator, &t->holdings, 1));
    holding one = {(void **)value, NULL, 1};
    if (t->to->size == 0) {
        wbi_array_push(&t->holdings, one);
        return WB_OK;
    }
    one.aside = wbi_arena_alloc(&queue->values, &v->world->allocator, t->to->size);
    return prepare_holding(v, t, one, true);
}

static wb_status prepare_notices(revaluer *v, retyping *t, wbi_notices *queue) {
    for (uint32_t i = 0; i < queue->notices.count; i++) {
        if (queue->types.items[i] != t->from || wbi_type_is_relation(t->from)) continue;
        wb_notice *notice = &queue->notices.items[i];
        WBI_TRY(plan_exchange(v, (void *)&queue->types.items[i], (const void *)&t->to, sizeof(wbi_type *)));
        WBI_TRY(prepare_notice_value(v, t, queue, &notice->value));
        if (notice->previous) WBI_TRY(prepare_notice_value(v, t, queue, &notice->previous));
    }
    return WB_OK;
}

static wb_status prepare_type(revaluer *v, retyping *t) {
    wbi_world *world = v->world;
    wb_type id = t->to->id;
    const wbi_packing *packing = wbi_packing_of(&v->packings, t->from);
    if (!packing) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_route_find(v->migrator, packing, t->to, &t->route));
    t->live_store = world->storage.stores.items[id];
    if (t->live_store) {
        t->store = *t->live_store;
        wbi_store_retype(&t->store, t->to);
    }
    for (uint32_t index = 0; index < world->storage.chunks.count; index++) {
        const wbi_chunk *chunk = world->storage.chunks.items[index];
        if (chunk && wbi_column_of(chunk, id)) WBI_TRY(prepare_column(v, t, wbi_column_of(chunk, id)));
    }
    wbi_resource *resource = wbi_map_get(&world->resources.by_type, id);
    if (resource) WBI_TRY(prepare_resource(v, t, resource));
    wbi_channel *channel = wbi_map_get(&world->channels.by_type, id);
    if (channel) WBI_TRY(prepare_events(v, t, &channel->kept));
    for (wbi_node *node = world->observers.live.first; node; node = node->next)
        WBI_TRY(prepare_notices(v, t, &WBI_CONTAINER(node, wbi_observer, node)->queued));
    return WB_OK;
}

static void swap_shape_flags(uint32_t *a, uint32_t *b) {
    uint32_t different = (*a ^ *b) & SHAPE_FLAGS;
    *a ^= different;
    *b ^= different;
}

static void exchange_type(retyping *t) {
    if (t->live_store) {
        const wbi_type *type = t->live_store->type;
        wbi_store_retype(t->live_store, t->store.type);
        wbi_store_retype(&t->store, type);
    }
    for (uint32_t i = 0; i < t->columns.count; i++) {
        wbi_column *aside = t->columns.items[i];
        wbi_column *live = wbi_column_of(aside->chunk, t->to->id);
        SWAP(live->data, aside->data);
        SWAP(live->size, aside->size);
        SWAP(live->pieces, aside->pieces);
        swap_shape_flags(&live->flags, &aside->flags);
        wbi_chunk_read_flags(live->chunk);
        live->chunk->version++;
    }
    for (uint32_t i = 0; i < t->holdings.count; i++) SWAP(*t->holdings.items[i].live, t->holdings.items[i].aside);
}

static void exchange_all(revaluer *v) {
    for (uint32_t i = 0; i < v->types.count; i++) exchange_type(&v->types.items[i]);
    for (uint32_t i = 0; i < v->exchanges.count; i++)
        swap_bytes(v->exchanges.items[i].live, v->exchanges.items[i].aside, v->exchanges.items[i].size);
    v->exchanged = !v->exchanged;
}

static wb_status run_hook(revaluer *v, const retyping *t) {
    for (uint32_t i = 0; i < t->columns.count; i++) {
        const wbi_column *old = t->columns.items[i];
        WBI_TRY(migrate_column(v, t, old, wbi_column_of(old->chunk, t->to->id)));
    }
    for (uint32_t i = 0; i < t->holdings.count; i++) {
        const holding *one = &t->holdings.items[i];
        if (one->is_hooked) WBI_TRY(migrate_value(v, t, one->aside, *one->live, 0, true));
    }
    return WB_OK;
}

static void free_aside(revaluer *v, retyping *t) {
    wbi_storage *storage = &v->world->storage;
    const wbi_type *type = v->exchanged ? t->from : t->to;
    for (uint32_t i = 0; i < t->columns.count; i++) {
        wbi_column *aside = t->columns.items[i];
        WBI_EACH_SPAN(row, length, aside->present.words, t->store.piece_bits) {
            wbi_values_release(storage->heap, type, wbi_column_cell(aside, row), length);
        }
        for (uint32_t block = 0; v->exchanged && block < WBI_BLOCKS; block++)
            wbi_marks_add(wbi_column_of(aside->chunk, type->id), WBI_CHANGED, block, aside->present.words[block]);
        wbi_column_free(storage, aside);
    }
    for (uint32_t i = 0; i < t->holdings.count; i++) {
        const holding *one = &t->holdings.items[i];
        size_t skipped = v->exchanged ? one->skipped : 0;
        if (one->aside)
            wbi_values_release(storage->heap, type, (uint8_t *)one->aside + skipped * type->size, one->count);
        if (one->is_owned) wbi_free(storage->allocator, one->aside);
    }
    wbi_array_free(storage->allocator, &t->columns);
    wbi_array_free(storage->allocator, &t->holdings);
}

static wb_status revalue(revaluer *v, const wbi_type *const *former, uint32_t count) {
    for (wb_type id = 0; id < count; id++) {
        if (!former[id]) continue;
        WBI_TRY(wbi_array_expect(&v->world->allocator, &v->types, 1));
        wbi_array_push(&v->types, ((retyping){.from = former[id], .to = v->world->registry.types.items[id]}));
    }
    WBI_TRY(wbi_bytes_expect(&v->packed.out, 1));
    for (uint32_t i = 0; i < v->types.count; i++) WBI_TRY(prepare_type(v, &v->types.items[i]));
    exchange_all(v);
    wb_status status = WB_OK;
    for (uint32_t i = 0; i < v->types.count && status == WB_OK; i++) {
        if (v->types.items[i].route.hook) status = run_hook(v, &v->types.items[i]);
    }
    if (status != WB_OK) exchange_all(v);
    return status;
}

wb_status wbi_revalue(wbi_migrator *migrator, const wbi_type *const *former, uint32_t count) {
    wbi_world *world = migrator->world;
    revaluer v = {.migrator = migrator, .world = world, .packings.allocator = &world->allocator};
    wbi_writer_init(&v.packed, &world->allocator);
    wb_status status = revalue(&v, former, count);
    for (uint32_t i = 0; i < v.types.count; i++) free_aside(&v, &v.types.items[i]);
    wbi_array_free(&world->allocator, &v.types);
    wbi_array_free(&world->allocator, &v.exchanges);
    wbi_writer_free(&v.packed);
    wbi_packings_free(&v.packings);
    wbi_arena_free(&v.memory, &world->allocator);
    return status;
}
