// Host objects attached to entities.
#include "world/objects.h"

#include "world/world.h"

typedef struct table {
    wbi_world *world;
    wb_guest guest;
    wbi_map by_entity; // To a wbi_release, whose user pointer is the object.
    wbi_node node;
    wbi_possession possession;
} table;

static table *table_at(wbi_node *node) {
    return WBI_CONTAINER(node, table, node);
}

static table *table_of(const wbi_world *world, wb_guest guest) {
    for (wbi_node *node = world->objects.tables.first; node; node = node->next) {
        if (table_at(node)->guest == guest) return table_at(node);
    }
    return NULL;
}

static void retire(table *objects, wb_entity entity) {
    wbi_release *release = wbi_map_take(&objects->by_entity, entity);
    if (!release) return;
    objects->world->objects.count--;
    wbi_cascade_release(&objects->world->cascade, release);
}

static void retire_all(table *objects, bool keep_loaded) {
    for (uint32_t i = 0; i < objects->by_entity.capacity; i++) {
        const wbi_map_entry *entry = &objects->by_entity.entries[i]; // Taking one may move another into its place.
        while (entry->value && !(keep_loaded && wbi_chunk_if(&objects->world->storage, entry->key, WBI_LOADED)))
            retire(objects, entry->key);
    }
}

static void destroy_table(table *objects) {
    wbi_world *world = objects->world;
    retire_all(objects, false);
    wbi_guest_disown(&objects->possession);
    wbi_chain_remove(&world->objects.tables, &objects->node);
    wbi_map_free(&objects->by_entity, &world->allocator);
    wbi_free(&world->allocator, objects);
}

static wb_status evict(wbi_possession *possession) {
    table *objects = WBI_CONTAINER(possession, table, possession);
    wbi_world *world = objects->world;
    destroy_table(objects);
    wbi_cascade_settle(world);
    return WB_OK;
}

static table *ensure_table(wbi_world *world, wb_guest guest) {
    table *objects = table_of(world, guest);
    if (objects) return objects;
    objects = wbi_alloc(&world->allocator, sizeof *objects);
    if (!objects) return NULL;
    *objects = (table){.world = world, .guest = guest};
    wbi_chain_append(&world->objects.tables, &objects->node);
    wbi_guest_own(guest, &objects->possession, evict);
    return objects;
}

wb_status wbi_attach(wbi_world *world, wb_entity entity, wb_guest guest, void *object, wb_release_fn release) {
    WBI_TRY(wbi_world_check_changeable(world));
    WBI_TRY(wbi_entities_check(world, &entity, 1, false));
    WBI_TRY(wbi_guest_check(guest));
    table *objects = ensure_table(world, guest);
    if (!objects) return WB_ERROR_MEMORY;
    wbi_release *attachment = NULL;
    if (object) {
        WBI_TRY(wbi_map_expect(&objects->by_entity, &world->allocator, 1));
        attachment = wbi_release_create(&world->allocator, release, object);
        if (!attachment) return WB_ERROR_MEMORY;
    }
    retire(objects, entity);
    if (attachment) {
        wbi_map_put(&objects->by_entity, entity, attachment);
        world->objects.count++;
    }
    return wbi_cascade_settle(world);
}

void *wbi_attached(const wbi_world *world, wb_entity entity, wb_guest guest) {
    const table *objects = table_of(world, guest);
    const wbi_release *attachment = objects ? wbi_map_get(&objects->by_entity, entity) : NULL;
    return attachment ? attachment->user : NULL;
}

void wbi_objects_move(wbi_world *world, wb_entity from, wb_entity to) {
    for (wbi_node *node = world->objects.tables.first; node; node = node->next) {
        wbi_release *attachment = wbi_map_take(&table_at(node)->by_entity, from);
        if (attachment) wbi_map_put(&table_at(node)->by_entity, to, attachment);
    }
}

wb_status wbi_objects_hand_over(wbi_world *from, wb_entity source, wbi_world *to, wb_entity target) {
    for (wbi_node *node = from->objects.tables.first; node; node = node->next) {
        table *objects = table_at(node);
        wbi_release *attachment = wbi_map_get(&objects->by_entity, source);
        if (!attachment || wbi_attached(to, target, objects->guest)) continue;
        WBI_TRY(wbi_attach(to, target, objects->guest, attachment->user, attachment->run));
        attachment->run = NULL;
        retire(objects, source);
    }
    return wbi_cascade_settle(from);
}

void wbi_objects_retire(wbi_world *world, wb_entity entity) {
    for (wbi_node *node = world->objects.tables.first; node; node = node->next) retire(table_at(node), entity);
}

void wbi_objects_retire_all(wbi_world *world, bool keep_loaded) {
    for (wbi_node *node = world->objects.tables.first; node; node = node->next) retire_all(table_at(node), keep_loaded);
}

void wbi_objects_free(wbi_world *world) {
    while (world->objects.tables.first) destroy_table(table_at(world->objects.tables.first));
}
