// Replacing types in the registry. A type is built after all that it nests, and a type that nests a new one follows.
#include "snapshot/redefine.h"

#include "base/descriptor.h"
#include "reflect/build.h"
#include "snapshot/relayout.h"

typedef enum progress { WAITING, BUILDING, BUILT } progress;

// A type of the caller's table, or a registered one that may have to follow.
typedef struct entry {
    const wb_type_desc *given; // NULL if it is not in the table.
    wb_type id;                // 0 if it is to be added.
    progress state;
} entry;

typedef struct redefinition {
    wbi_world *world;
    wbi_arena memory;
    uint32_t known;          // How many ids there were.
    const wbi_type **former; // By id.
    entry *by_id;
    entry *added;
    uint32_t added_count;
} redefinition;

static wb_status build(redefinition *r, entry *one, uint32_t depth);

static void *zeroed(redefinition *r, uint64_t size) {
    return wbi_arena_copy(&r->memory, &r->world->allocator, NULL, size);
}

static entry *entry_named(redefinition *r, const char *name) {
    for (uint32_t i = 0; i < r->known + r->added_count; i++) {
        entry *one = i < r->known ? &r->by_id[i] : &r->added[i - r->known];
        if (one->given && strcmp(one->given->name, name) == 0) return one;
    }
    const wbi_type *type = wbi_registry_find(&r->world->registry, name);
    return type && type->id < r->known ? &r->by_id[type->id] : NULL;
}

static wb_status build_nested(redefinition *r, const wb_type_desc *desc, bool by_name, uint32_t depth) {
    for (uint32_t f = 0; desc->fields && f < desc->field_count && desc->field_count <= WB_MAX_FIELDS; f++) {
        wb_field_desc field;
        WBI_TRY(wbi_descriptor_read_at(wb_field_desc, &field, desc->fields, f));
        entry *nested = field.type < r->known ? &r->by_id[field.type] : NULL;
        if (by_name && field.type_name) nested = entry_named(r, field.type_name);
        if (nested) WBI_TRY(build(r, nested, depth + 1));
    }
    return WB_OK;
}

static bool nests_replaced(const wbi_registry *registry, const wbi_type *type) {
    for (uint32_t f = 0; f < type->field_count; f++) {
        if (registry->types.items[type->fields[f].type->id] != type->fields[f].type) return true;
    }
    return false;
}

// The descriptor of a type that changes only through those that it nests. They keep their ids, whatever their names.
static wb_status derive(redefinition *r, const wbi_type *old, wb_type_desc *desc) {
    const wbi_type **nested = (const wbi_type **)zeroed(r, old->field_count * sizeof(wbi_type *));
    if (!nested) return WB_ERROR_MEMORY;
    for (uint32_t f = 0; f < old->field_count; f++) nested[f] = r->world->registry.types.items[old->fields[f].type->id];
    return wbi_type_relayout(&r->world->allocator, &r->memory, old, nested, desc);
}

static wb_status replace(redefinition *r, const wbi_type *old, const wb_type_desc *given) {
    wbi_registry *registry = &r->world->registry;
    bool follows = nests_replaced(registry, old);
    if (!given && !follows) return WB_OK;
    wb_type_desc derived;
    if (!given) WBI_TRY(derive(r, old, &derived));
    const wbi_type *type;
    WBI_TRY(wbi_type_build(registry, given ? given : &derived, old->id, &type));
    if (!follows && !wbi_type_difference(old, type) && strcmp(old->desc.name, type->desc.name) == 0) {
        wbi_type_destroy(registry->heap, type);
        return WB_OK;
    }
    r->former[old->id] = wbi_registry_swap(registry, type);
    const wbi_store *store = r->world->storage.stores.items[old->id];
    WBI_TRY(wbi_category_check(old, type));
    if (wbi_type_has(old, WB_TYPE_SEALED))
        return wbi_fail(WB_ERROR_TYPE, "%s is sealed, since compiled code relies on its layout", old->desc.name);
    for (uint32_t i = 0; store && !wbi_type_has(type, WB_TYPE_TRACKED) && i < store->watchers.count; i++) {
        if (store->watchers.items[i]->of_touched) continue;
        return wbi_fail(WB_ERROR_BUSY, "%s must stay tracked while a query has a change term for it", old->desc.name);
    }
    return WB_OK;
}

static wb_status build(redefinition *r, entry *one, uint32_t depth) {
    if (one->state == BUILT) return WB_OK;
    const wbi_type *old = one->id ? r->world->registry.types.items[one->id] : NULL;
    const wb_type_desc *desc = old && !one->given ? &old->desc : one->given;
    if (one->state == BUILDING || depth > WB_MAX_NESTING) {
        return wbi_fail(WB_ERROR_DESCRIPTOR, "%s %s", desc->name,
                        one->state ? "contains itself: refer to an entity instead"
                                   : "nests deeper than WB_MAX_NESTING");
    }
    one->state = BUILDING;
    WBI_TRY(build_nested(r, desc, one->given != NULL, depth));
    one->state = BUILT;
    return old ? replace(r, old, one->given) : wbi_world_register(r->world, desc, 1, NULL, true);
}

// The registered type that a descriptor renames: one of its former names, unless the table keeps that name.
static const wbi_type *renamed_type(const redefinition *r, const wb_type_desc *desc) {
    WBI_ASSUME(r->by_id);
    for (uint32_t i = 0; desc->former_names && i < desc->former_name_count; i++) {
        const char *name = desc->former_names[i];
        const wbi_type *type = name ? wbi_registry_find(&r->world->registry, name) : NULL;
        if (type && type->id >= WB_FIRST_USER_TYPE && !r->by_id[type->id].given) return type;
    }
    return NULL;
}

// A built-in type, or one that the table has twice, is "added" too: registering it checks that it is identical.
static wb_status read_table(redefinition *r, const wb_type_desc *types, uint32_t count) {
    wb_type_desc *descs = zeroed(r, (uint64_t)count * sizeof *descs);
    r->added = zeroed(r, (uint64_t)count * sizeof *r->added);
    if (!descs || !r->added) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_type_desc, &descs[i], types, i));
        WBI_TRY(wbi_name_check(descs[i].name, "a type"));
        descs[i].struct_size = sizeof *descs;
        const wbi_type *same = wbi_registry_find(&r->world->registry, descs[i].name);
        if (same && same->id >= WB_FIRST_USER_TYPE && !r->by_id[same->id].given) r->by_id[same->id].given = &descs[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const entry *named = entry_named(r, descs[i].name);
        if (named && named->given == &descs[i]) continue;
        const wbi_type *renamed = named ? NULL : renamed_type(r, &descs[i]);
        (renamed ? &r->by_id[renamed->id] : &r->added[r->added_count++])->given = &descs[i];
    }
    return WB_OK;
}

static wb_status build_all(redefinition *r, const wb_type_desc *types, uint32_t count) {
    wbi_registry *registry = &r->world->registry;
    r->former = (const wbi_type **)zeroed(r, r->known * sizeof(wbi_type *));
    r->by_id = zeroed(r, r->known * sizeof *r->by_id);
    if (!r->former || !r->by_id) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_expect(&r->world->allocator, &registry->replaced, r->known));
    for (wb_type id = 0; id < r->known; id++)
        r->by_id[id] = (entry){NULL, id, id < WB_FIRST_USER_TYPE ? BUILT : WAITING};
    WBI_TRY(read_table(r, types, count));
    for (wb_type id = 0; id < r->known; id++) WBI_TRY(build(r, &r->by_id[id], 0));
    for (uint32_t i = 0; i < r->added_count; i++) WBI_TRY(build(r, &r->added[i], 0));
    return WB_OK;
}

// Whichever types lose are kept, since a caller's values and a hook's may still point at them.
static void conclude(redefinition *r, bool succeeded) {
    wbi_registry *registry = &r->world->registry;
    if (!succeeded) wbi_world_unregister(r->world, r->known, true);
    for (wb_type id = 0; r->former && id < r->known; id++) {
        if (!r->former[id]) continue;
        wbi_array_push(&registry->replaced, succeeded ? r->former[id] : wbi_registry_swap(registry, r->former[id]));
    }
    wbi_arena_free(&r->memory, &r->world->allocator);
}

wb_status wbi_redefine(wbi_world *world, const wb_type_desc *types, uint32_t count, const wb_migration_desc *hooks,
                       uint32_t hook_count, wb_report *report) {
    WBI_TRY(wbi_world_check_idle(world, "redefine types"));
    if (world->queries.open_loops.first)
        return wbi_fail(WB_ERROR_BUSY, "cannot redefine types while a loop is open: close it first");
    wbi_report *notes;
    WBI_TRY(wbi_report_create(&world->allocator, report != NULL, &notes));
    redefinition r = {.world = world, .known = world->registry.types.count};
    wb_status status = build_all(&r, types, count);
    if (status == WB_OK) {
        wbi_migrator migrator;
        status = wbi_migrator_init(&migrator, world, notes, hooks, hook_count);
        if (status == WB_OK) status = wbi_revalue(&migrator, r.former, r.known);
        wbi_migrator_free(&migrator);
    }
    conclude(&r, status == WB_OK);
    world->epoch++;
    wbi_report_finish(notes, status, report);
    return status;
}
