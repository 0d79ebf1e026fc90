// Event channels and their readers. Events are numbered in the order sent, and a reader's cursor is such a number.
#ifndef WBI_WORLD_CHANNEL_H
#define WBI_WORLD_CHANNEL_H

#include "base/map.h"
#include "world/commands.h"

#include <worldbit/event.h>

// Adjacent values of one type, which own their strings and lists.
typedef struct wbi_events {
    const wbi_type *type;
    uint8_t *bytes;
    uint32_t capacity; // In events, like the two below.
    uint32_t head;     // Where the oldest lies.
    uint32_t count;
} wbi_events;

// It exists from its first reader on, for as long as the world.
typedef struct wbi_channel {
    wbi_events kept;
    uint64_t first; // The number of the oldest kept event.
    wbi_chain readers;
} wbi_channel;

typedef struct wbi_reader {
    wbi_world *world;
    wbi_channel *channel;
    wb_reader handle;
    uint64_t serial; // Never repeated in a world, so that a checkpoint can tell readers apart.
    uint64_t cursor; // The next event to read. Below the channel's `first` if it has missed some.
    wbi_events taken;
    wbi_node node;
} wbi_reader;

typedef struct wbi_channels {
    wbi_map by_type;
    uint64_t reader_serial;
} wbi_channels;

// Makes room for `count` events from `head` on.
wb_status wbi_events_reserve(wbi_events *events, const wb_allocator *allocator, uint32_t count);

// Releases the oldest `count`.
void wbi_events_drop(wbi_world *world, wbi_events *events, uint32_t count);

// NULL for a type without data.
WBI_INLINE uint8_t *wbi_events_at(const wbi_events *events, uint32_t index) {
    return events->bytes ? events->bytes + ((size_t)events->head + index) * events->type->size : NULL;
}

wb_status wbi_event_send(wbi_world *world, wb_type event, const void *values, uint32_t count);

// Drops the events that every reader has read.
void wbi_channel_shed(wbi_world *world, wbi_channel *channel);

wb_status wbi_reader_create(wbi_world *world, wb_type event, wbi_reader **created);
void wbi_reader_destroy(wbi_reader *reader);
uint32_t wbi_reader_pending(const wbi_reader *reader);

// Moves the unread events into `taken`.
wb_status wbi_reader_read(wbi_reader *reader, uint64_t *missed);

void wbi_channels_free(wbi_world *world);

#endif
