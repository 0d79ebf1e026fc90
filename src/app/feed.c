// Event resources.
#include "app/feed.h"

#include "app/app.h"
#include "app/worlds.h"
#include "world/world.h"

// The event type of a resource that can be fed; or 0, with the last error set.
static wb_type event_of(wb_world world, wb_type resource) {
    const wbi_type *type = wbi_registry_peek(wbi_worlds_registry(world), resource);
    if (wbi_type_has(type, WB_TYPE_WORLD_SCOPE) && wbi_type_has(type, WB_TYPE_TRANSIENT) && type->field_count == 1 &&
        type->size == sizeof(wb_list) && type->fields[0].is_list &&
        wbi_type_in(type->fields[0].type, WBI_CATEGORY(EVENT))) {
        return type->fields[0].type->id;
    }
    wbi_error_format(
        WB_ERROR_TYPE,
        "%s cannot show events: it must be world-scoped and transient, with a list of an event type as its "
        "only field",
        type->desc.name);
    return 0;
}

// The resource's one field. A redefinition may have changed it since the last time.
static wb_list *shown_events(wbi_feed *feed) {
    if (!event_of(feed->app->world, feed->resource)) return NULL;
    feed->fit = wbi_registry_peek(wbi_worlds_registry(feed->app->world), feed->resource);
    return wb_resource_mut(feed->app->world, feed->resource);
}

// Nothing is shown and nothing is unread, as in most frames, so there is nothing to do.
static bool is_quiet(const wbi_feed *feed) {
    const wbi_reader *reader = wbi_handle_peek(feed->current.step, WBI_HANDLE_READER);
    if (!reader || reader->world->handle != feed->app->world || reader->channel->kept.count) return false;
    const wbi_resource *resource = wbi_map_get(&reader->world->resources.by_type, feed->resource);
    return resource && resource->type == feed->fit && !wbi_load64(resource->value);
}

static void close_readers(wbi_feed_readers *readers) {
    if (wbi_handle_peek(readers->frame, WBI_HANDLE_READER)) wb_reader_destroy(readers->frame);
    if (wbi_handle_peek(readers->step, WBI_HANDLE_READER)) wb_reader_destroy(readers->step);
    *readers = (wbi_feed_readers){0};
}

wb_status wbi_feed_prepare(wbi_feed *feed, wb_world next) {
    close_readers(&feed->next);
    WBI_TRY(wb_reader_create(next, feed->event, &feed->next.frame));
    WBI_TRY(wb_reader_create(next, feed->event, &feed->next.step));
    feed->next.world = next;
    return WB_OK;
}

// What the frame reader has not read is the tail of what the step reader has not.
static wb_status forward_unread(const wbi_feed_readers *from, const wbi_feed_readers *to, wb_type event) {
    const wbi_type *type = wbi_registry_peek(wbi_worlds_registry(to->world), event);
    if (type->holds_entities || !wbi_handle_peek(from->step, WBI_HANDLE_READER)) return WB_OK;
    uint32_t unshown = wb_reader_pending(from->frame);
    uint32_t unstepped = wb_reader_pending(from->step);
    const void *events;
    uint32_t count;
    WBI_TRY(wb_reader_read(unstepped >= unshown ? from->step : from->frame, &events, &count, NULL));
    uint32_t shown = count - WBI_MIN(count, unshown);
    WBI_TRY(wbi_worlds_forward_events(to->world, from->world, event, events, 0, shown));
    if (shown) {
        const void *skipped;
        uint32_t skipped_count;
        WBI_TRY(wb_reader_read(to->frame, &skipped, &skipped_count, NULL));
    }
    return wbi_worlds_forward_events(to->world, from->world, event, events, shown, count);
}

wb_status wbi_feed_follow(wbi_feed *feed) {
    wb_world world = feed->app->world;
    if (feed->current.world == world) return WB_OK;
    if (feed->next.world != world) WBI_TRY(wbi_feed_prepare(feed, world));
    wbi_feed_readers old = feed->current;
    feed->current = feed->next;
    feed->fit = NULL;
    feed->next = (wbi_feed_readers){0};
    wb_status status = forward_unread(&old, &feed->current, feed->event);
    close_readers(&old);
    return status;
}

wb_status wbi_feed_open(wbi_feed *feed, wbi_app *app, wb_type resource) {
    wb_type event = event_of(app->world, resource);
    if (!event) return WB_ERROR_TYPE;
    *feed = (wbi_feed){.app = app, .resource = resource, .event = event};
    return wbi_feed_follow(feed);
}

void wbi_feed_close(wbi_feed *feed) {
    wbi_feed_end_step(feed);
    close_readers(&feed->current);
    close_readers(&feed->next);
}

static wb_status show_unread(wbi_feed *feed, wb_reader reader) {
    uint32_t count = wb_reader_pending(reader);
    if (count == 0) return WB_OK;
    wb_list *shown = shown_events(feed);
    if (!shown) return wbi_error_status();
    const void *events;
    WBI_TRY(wb_reader_read(reader, &events, &count, NULL));
    return wb_list_insert(feed->app->world, shown, feed->event, WB_LIST_END, events, count);
}

wb_status wbi_feed_catch_up(wbi_feed *feed) {
    return feed->app->in_frame && !feed->in_step ? show_unread(feed, feed->current.frame) : WB_OK;
}

wb_status wbi_feed_begin_frame(wbi_feed *feed) {
    if (is_quiet(feed)) return WB_OK;
    WBI_TRY(wbi_feed_follow(feed));
    WBI_TRY(wb_resource_set(feed->app->world, feed->resource, NULL));
    return show_unread(feed, feed->current.frame);
}

wb_status wbi_feed_begin_step(wbi_feed *feed) {
    feed->frame_events = 0;
    feed->in_step = is_quiet(feed);
    if (feed->in_step) return WB_OK;
    wb_list *shown = shown_events(feed);
    if (!shown) return wbi_error_status();
    feed->frame_events = *shown;
    feed->in_step = true;
    *shown = 0;
    return show_unread(feed, feed->current.step);
}

wb_status wbi_feed_end_step(wbi_feed *feed) {
    if (!feed->in_step) return WB_OK;
    feed->in_step = false;
    if (!feed->frame_events && is_quiet(feed)) return WB_OK;
    wb_list *shown = shown_events(feed);
    wb_list spent = shown ? *shown : feed->frame_events;
    if (shown) *shown = feed->frame_events;
    return spent ? wb_list_assign(feed->app->world, &spent, feed->event, NULL, 0) : WB_OK;
}

wb_status wbi_feed_skip_steps(wbi_feed *feed) {
    const void *events;
    uint32_t count;
    return wb_reader_read(feed->current.step, &events, &count, NULL);
}
