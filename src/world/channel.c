// Event channels and their readers.
#include "world/channel.h"

#include "reflect/value.h"
#include "world/world.h"

wb_status wbi_events_reserve(wbi_events *events, const wb_allocator *allocator, uint32_t count) {
    size_t size = events->type->size;
    if (size == 0 || (uint64_t)events->head + count <= events->capacity) return WB_OK;
    // Sliding back only while half the room is spare keeps the cost per event constant.
    uint8_t *bytes = events->bytes;
    uint64_t capacity = WBI_MAX(events->capacity, WBI_MIN((uint64_t)count * 2, UINT32_MAX));
    if (capacity > events->capacity) {
        capacity = WBI_MAX(capacity, WBI_MIN((uint64_t)events->capacity * 3 / 2, UINT32_MAX));
        bytes = wbi_alloc(allocator, capacity * size);
        if (!bytes) return WB_ERROR_MEMORY;
    }
    if (events->count) memmove(bytes, wbi_events_at(events, 0), events->count * size);
    if (bytes != events->bytes) wbi_free(allocator, events->bytes);
    *events = (wbi_events){events->type, bytes, (uint32_t)capacity, 0, events->count};
    return WB_OK;
}

void wbi_events_drop(wbi_world *world, wbi_events *events, uint32_t count) {
    if (count == 0) return;
    wbi_values_release(&world->heap, events->type, wbi_events_at(events, 0), count);
    events->count -= count;
    events->head = events->count && events->bytes ? events->head + count : 0;
}

static void free_events(wbi_world *world, wbi_events *events) {
    wbi_events_drop(world, events, events->count);
    wbi_free(&world->allocator, events->bytes);
    *events = (wbi_events){.type = events->type};
}

static void drop_oldest(wbi_world *world, wbi_channel *channel, uint32_t count) {
    wbi_events_drop(world, &channel->kept, count);
    channel->first += count;
}

wb_status wbi_event_send(wbi_world *world, wb_type event, const void *values, uint32_t count) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN, "send an event"));
    const wbi_type *type = wbi_registry_get(&world->registry, event, WBI_CATEGORY(EVENT));
    if (!type) return WB_ERROR_TYPE;
    wbi_channel *channel = wbi_map_get(&world->channels.by_type, event);
    if (!channel || !channel->readers.first) return WB_OK;
    wbi_events *kept = &channel->kept;
    uint32_t added = WBI_MIN(count, type->desc.event_capacity);
    uint32_t room = type->desc.event_capacity - added;
    WBI_TRY(wbi_events_reserve(kept, &world->allocator, (uint32_t)WBI_MIN((uint64_t)kept->count + added, UINT32_MAX)));
    if (kept->count > room) drop_oldest(world, channel, kept->count - room);
    channel->first += count - added;
    const uint8_t *newest = values ? (const uint8_t *)values + (size_t)(count - added) * type->size : NULL;
    wbi_values_copy(&world->heap, type, wbi_events_at(kept, kept->count), newest, type->size, added);
    kept->count += added;
    return WB_OK;
}

void wbi_channel_shed(wbi_world *world, wbi_channel *channel) {
    uint32_t unread = 0;
    for (wbi_node *node = channel->readers.first; node; node = node->next) {
        uint32_t pending = wbi_reader_pending(WBI_CONTAINER(node, wbi_reader, node));
        unread = WBI_MAX(unread, pending);
    }
    drop_oldest(world, channel, channel->kept.count - unread);
}

static wbi_channel *ensure_channel(wbi_world *world, const wbi_type *type) {
    wbi_channel *channel = wbi_map_get(&world->channels.by_type, type->id);
    if (channel || wbi_map_expect(&world->channels.by_type, &world->allocator, 1) != WB_OK) return channel;
    channel = wbi_alloc_zero(&world->allocator, sizeof *channel);
    if (!channel) return NULL;
    channel->kept.type = type;
    wbi_map_put(&world->channels.by_type, type->id, channel);
    return channel;
}

wb_status wbi_reader_create(wbi_world *world, wb_type event, wbi_reader **created) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN, "create a reader"));
    const wbi_type *type = wbi_registry_get(&world->registry, event, WBI_CATEGORY(EVENT));
    if (!type) return WB_ERROR_TYPE;
    wbi_channel *channel = ensure_channel(world, type);
    wbi_reader *reader = channel ? wbi_alloc(&world->allocator, sizeof *reader) : NULL;
    if (!reader) return WB_ERROR_MEMORY;
    *reader = (wbi_reader){
        world, channel, 0, ++world->channels.reader_serial, channel->first + channel->kept.count, .taken.type = type};
    wbi_chain_append(&channel->readers, &reader->node);
    wb_status status = wbi_handle_create(WBI_HANDLE_READER, reader, &reader->handle);
    if (status == WB_OK) {
        *created = reader;
    } else {
        wbi_reader_destroy(reader);
    }
    return status;
}

void wbi_reader_destroy(wbi_reader *reader) {
    wbi_world *world = reader->world;
    wbi_handle_destroy(reader->handle);
    wbi_chain_remove(&reader->channel->readers, &reader->node);
    wbi_channel_shed(world, reader->channel);
    free_events(world, &reader->taken);
    wbi_free(&world->allocator, reader);
}

uint32_t wbi_reader_pending(const wbi_reader *reader) {
    const wbi_channel *channel = reader->channel;
    return (uint32_t)(channel->first + channel->kept.count - WBI_MAX(reader->cursor, channel->first));
}

wb_status wbi_reader_read(wbi_reader *reader, uint64_t *missed) {
    wbi_world *world = reader->world;
    wbi_channel *channel = reader->channel;
    const wbi_events *kept = &channel->kept;
    WBI_TRY(wbi_world_check(world, WBI_FROZEN, "read events"));
    if (reader->taken.type != kept->type) free_events(world, &reader->taken); // It was redefined.
    reader->taken.type = kept->type;
    wbi_events_drop(world, &reader->taken, reader->taken.count);
    uint32_t count = wbi_reader_pending(reader);
    WBI_TRY(wbi_events_reserve(&reader->taken, &world->allocator, count));
    wbi_values_copy(&world->heap, kept->type, reader->taken.bytes, wbi_events_at(kept, kept->count - count),
                    kept->type->size, count);
    reader->taken.count = count;
    *missed = reader->cursor < channel->first ? channel->first - reader->cursor : 0;
    reader->cursor = channel->first + kept->count;
    if (count) wbi_channel_shed(world, channel);
    return WB_OK;
}

void wbi_channels_free(wbi_world *world) {
    wbi_map *channels = &world->channels.by_type;
    for (uint32_t i = 0; i < channels->capacity; i++) {
        wbi_channel *channel = channels->entries[i].value;
        if (!channel) continue;
        while (channel->readers.last) wbi_reader_destroy(WBI_CONTAINER(channel->readers.last, wbi_reader, node));
        free_events(world, &channel->kept);
        wbi_free(&world->allocator, channel);
    }
    wbi_map_free(channels, &world->allocator);
}
