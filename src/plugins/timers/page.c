// Adding, finding and removing timers.
#include "plugins/timers/page.h"

#include "base/search.h"

// An id is its page's slot, under 21 bits that are the timer's serial plus a multiple of the page's generation. The
// multiplier is odd, and near 2^21 over the golden ratio, which keeps the ids of a slot's successive pages far apart.
enum { SERIAL_MASK = (1 << 21) - 1, GENERATION_STRIDE = 1296111 };

// A firing costs a pass over its page, and a frame or a checkpoint costs a little for each page.
enum { PAGE_TIMERS = 256, LAST_SERIAL = 1 << 19 };

typedef struct unborn_page {
    wbi_timer_page value;
    uint32_t cluster;
    uint32_t clock;
} unborn_page;

static void drop_unborn(wbi_timers *self, bool world_is_same) {
    for (uint32_t i = 0; i < self->unborn.capacity; i++) {
        unborn_page *page = self->unborn.entries[i].value;
        if (page && world_is_same) wb_value_release(self->service.world, self->types[WBI_TIMERS_PAGE], &page->value);
        wbi_free(&self->service.allocator, page);
    }
    wbi_map_free(&self->unborn, &self->service.allocator);
}

void wbi_timers_sync(wbi_timers *self) {
    if (wbi_service_sync(&self->service) == WBI_SYNC_NEW_WORLD) {
        drop_unborn(self, false);
        wbi_queries_drop(self->queries, WBI_PAGE_QUERY_COUNT);
    }
    // Outside observers, a page that is still unborn was lost with its cascade.
    if (self->unborn.count && !wbi_is_queueing(self->service.world)) drop_unborn(self, true);
}

void wbi_timers_close(void *object) {
    wbi_timers *self = object;
    drop_unborn(self, false);
    wbi_queries_drop(self->queries, WBI_PAGE_QUERY_COUNT);
    wbi_array_free(&self->service.allocator, &self->firings);
    wbi_array_free(&self->service.allocator, &self->touched);
    wbi_array_free(&self->service.allocator, &self->listed);
}

wb_status wbi_pages_query(wbi_timers *self, uint32_t which, wb_query *query) {
    if (!self->queries[which]) {
        bool is_fixed = which % WBI_CLOCK_COUNT == WBI_CLOCK_FIXED;
        const wb_term terms[] = {WB_WRITE(self->types[WBI_TIMERS_PAGE]),
                                 WB_TERM(self->on_fixed_clock, is_fixed ? WB_TERM_WITH : WB_TERM_WITHOUT),
                                 WB_WITHOUT(WB_CHILD_OF)};
        wb_query_desc desc = {sizeof desc, terms, 2};
        if (which >= WBI_PAGES_SHARED) desc = (wb_query_desc){sizeof desc, terms, 3, WB_QUERY_INACTIVE};
        if (which == WBI_PAGES_ALL)
            desc = (wb_query_desc){sizeof desc, terms, 1, WB_QUERY_INACTIVE | WB_QUERY_DISABLED | WB_QUERY_ABSTRACT};
        WBI_TRY(wb_query_create(self->service.world, &desc, &self->queries[which]));
    }
    *query = self->queries[which];
    return WB_OK;
}

wb_status wbi_page_born(void *user, const wb_notice *notice) {
    (void)user;
    wbi_timers *self =
        wb_app_resource_object(wb_world_app(notice->world), wb_type_find(notice->world, "wb.Timers"), NULL);
    if (!self || !self->unborn.count) return WB_OK;
    wbi_timers_sync(self);
    unborn_page *page = notice->world == self->service.world ? wbi_map_take(&self->unborn, notice->entity) : NULL;
    if (!page) return WB_OK;
    wb_value_release(notice->world, notice->type, notice->columns[0]);
    *(wbi_timer_page *)notice->columns[0] = page->value;
    wbi_free(&self->service.allocator, page);
    return WB_OK;
}

uint64_t wbi_timer_id(wb_entity page, uint32_t serial) {
    return (((page >> 32) * GENERATION_STRIDE + serial) & SERIAL_MASK) << 32 | (uint32_t)page;
}

bool wbi_timer_is_orphan(wb_world world, const wbi_timer *timer) {
    return timer->tied && wb_entity_status(world, timer->entity) == WB_ENTITY_DEAD;
}

// Its entity is gone if the cascade that was to furnish it was stopped.
static unborn_page *unborn_of(const wbi_timers *self, wb_entity entity) {
    unborn_page *page = wbi_map_get(&self->unborn, entity);
    return page && wb_entity_status(self->service.world, entity) == WB_ENTITY_LOADED ? page : NULL;
}

static wbi_timer_page *page_of(const wbi_timers *self, wb_entity entity) {
    unborn_page *unborn = unborn_of(self, entity);
    if (unborn) return &unborn->value;
    wb_type type = self->types[WBI_TIMERS_PAGE];
    return entity && wb_has(self->service.world, entity, type) ? wb_mut(self->service.world, entity, type) : NULL;
}

// No timer has the id 0.
static bool has_room(wb_entity entity, const wbi_timer_page *page) {
    return page->room && page->next_serial < LAST_SERIAL && wbi_timer_id(entity, page->next_serial);
}

static wb_entity first_with_room(wb_world world, const wb_batch *batch, uint32_t cluster) {
    const wbi_timer_page *pages = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!has_room(batch->entities[i], &pages[batch->rows ? batch->rows[i] : i])) continue;
        wb_entity_info info = {.struct_size = sizeof info}; // A batch lies in one chunk, and so in one cluster.
        wb_entity_describe(world, batch->entities[i], &info);
        return info.cluster == cluster ? batch->entities[i] : 0;
    }
    return 0;
}

// `*found` stays 0 if there is none.
static wb_status find_room(wbi_timers *self, uint32_t cluster, uint32_t clock, wb_entity *found) {
    const unborn_page *newest = unborn_of(self, self->newest_unborn);
    if (newest && newest->cluster == cluster && newest->clock == clock &&
        has_room(self->newest_unborn, &newest->value)) {
        *found = self->newest_unborn;
        return WB_OK;
    }
    wb_query query;
    wb_loop loop;
    WBI_TRY(wbi_pages_query(self, WBI_PAGES_SHARED + clock, &query));
    WBI_TRY(wb_loop_open(query, WB_LOOP_ENTITIES, &loop));
    for (const wb_batch *batch; !*found && (batch = wb_loop_next(loop)) != NULL;)
        *found = first_with_room(self->service.world, batch, cluster);
    return wb_loop_close(loop);
}

static wb_status append(const wbi_timers *self, wbi_timer_page *page, wbi_timer *timer) {
    timer->start = page->now;
    timer->serial = page->next_serial;
    WBI_TRY(wb_list_insert(self->service.world, &page->timers, self->types[WBI_TIMERS_TIMER], WB_LIST_END, timer, 1));
    page->next_due = WBI_MIN(page->next_due, wbi_timer_due(timer, 0));
    page->next_serial++;
    page->room--;
    return WB_OK;
}

static wb_status spawn_page(const wbi_timers *self, const unborn_page *page, const wbi_owner *parent,
                            wb_entity *entity) {
    wb_world world = self->service.world;
    wb_type types[3] = {self->types[WBI_TIMERS_PAGE]};
    const void *values[3] = {&page->value};
    uint32_t count = 1;
    if (page->clock == WBI_CLOCK_FIXED) types[count++] = self->on_fixed_clock;
    if (parent && parent->is_abstract) types[count++] = WB_ABSTRACT;
    const wb_place place = {sizeof place, self->types[WBI_TIMERS_KIND], page->cluster, WB_PLACE_IN_CLUSTER};
    wb_status status = wb_spawn(world, &place, types, values, count, entity);
    return status < WB_OK || !parent ? status : wbi_adopt(world, entity, 1, &parent->entity, status);
}

static wb_status open_page(wbi_timers *self, wbi_timer *timer, const wbi_owner *owner, uint32_t clock, bool follows,
                           wb_entity *entity) {
    wb_world world = self->service.world;
    WBI_TRY(wbi_map_expect(&self->unborn, &self->service.allocator, 1));
    unborn_page *page = wbi_alloc(&self->service.allocator, sizeof *page);
    if (!page) return WB_ERROR_MEMORY;
    *page = (unborn_page){{.next_due = timer->interval, .room = follows ? 1 : PAGE_TIMERS}, owner->cluster, clock};
    wb_status status = append(self, &page->value, timer);
    if (status == WB_OK) status = spawn_page(self, page, follows ? owner : NULL, entity);
    if (status == WB_OK && wbi_is_unborn(world, *entity, self->types[WBI_TIMERS_PAGE]) &&
        wbi_map_expect(&self->unborn, &self->service.allocator, 1) == WB_OK) {
        wbi_map_put(&self->unborn, *entity, page);
        if (!follows) self->newest_unborn = *entity;
        return WB_OK;
    }
    wb_value_release(world, self->types[WBI_TIMERS_PAGE], &page->value);
    wbi_free(&self->service.allocator, page);
    return status;
}

wb_status wbi_timer_add(wbi_timers *self, wbi_timer timer, const wbi_owner *owner, uint32_t clock, bool follows,
                        uint64_t *id) {
    wb_entity entity = 0;
    if (!follows) WBI_TRY(find_room(self, owner->cluster, clock, &entity));
    wbi_timer_page *page = page_of(self, entity);
    wb_status status = page ? append(self, page, &timer) : open_page(self, &timer, owner, clock, follows, &entity);
    if (status >= WB_OK) *id = wbi_timer_id(entity, timer.serial);
    return status;
}

static uint64_t serial_at(const void *items, uint32_t index) {
    return ((const wbi_timer *)items)[index].serial;
}

bool wbi_timer_find(wbi_timers *self, uint64_t id, wbi_timer_place *place) {
    wb_world world = self->service.world;
    wb_entity entity = wb_entity_in_slot(world, (uint32_t)id);
    wbi_timer_page *page = page_of(self, entity);
    if (!page || id >> 32 > SERIAL_MASK) return false;
    uint32_t serial = (uint32_t)((id >> 32) - (entity >> 32) * GENERATION_STRIDE) & SERIAL_MASK;
    uint32_t count = 0;
    const wbi_timer *timers = wb_list_items(world, page->timers, self->types[WBI_TIMERS_TIMER], &count);
    if (!timers) return false;
    uint32_t low = wbi_lower_bound(timers, count, serial_at, serial);
    if (low == count || timers[low].serial != serial) return false;
    *place = (wbi_timer_place){page, &timers[low], low};
    return !wbi_timer_is_orphan(world, place->timer);
}

wb_status wbi_timer_replace(const wbi_timers *self, const wbi_timer_place *place, const wbi_timer *edited) {
    wbi_timer_page *page = place->page;
    uint32_t count;
    wbi_timer *timers = wb_list_mut(self->service.world, &page->timers, self->types[WBI_TIMERS_TIMER], &count);
    if (!timers) return wb_last_status();
    timers[place->index] = *edited;
    if (!edited->paused) page->next_due = WBI_MIN(page->next_due, wbi_timer_due(edited, edited->fired));
    return WB_OK;
}

wb_status wbi_timer_erase(const wbi_timers *self, wbi_timer_page *page, uint32_t index) {
    WBI_TRY(wb_list_remove(self->service.world, &page->timers, index, 1));
    page->room++;
    return WB_OK;
}

static wb_status list_page(wbi_timers *self, wb_entity holder, const wbi_timer_page *page, wb_entity entity) {
    uint32_t count = 0;
    const wbi_timer *timers = wb_list_items(self->service.world, page->timers, self->types[WBI_TIMERS_TIMER], &count);
    for (uint32_t i = 0; timers && i < count; i++) {
        if (timers[i].entity != entity) continue;
        WBI_TRY(wbi_array_expect(&self->service.allocator, &self->listed, 1));
        wbi_array_push(&self->listed, wbi_timer_id(holder, timers[i].serial));
    }
    return WB_OK;
}

wb_status wbi_timers_list(wbi_timers *self, wb_entity entity) {
    self->listed.count = 0;
    wb_query query;
    wb_loop loop;
    WBI_TRY(wbi_pages_query(self, WBI_PAGES_ALL, &query));
    WBI_TRY(wb_loop_open(query, WB_LOOP_ENTITIES, &loop));
    wb_status status = WB_OK;
    for (const wb_batch *batch; status == WB_OK && (batch = wb_loop_next(loop)) != NULL;) {
        const wbi_timer_page *pages = batch->columns[0];
        for (uint32_t i = 0; status == WB_OK && i < batch->count; i++)
            status = list_page(self, batch->entities[i], &pages[batch->rows ? batch->rows[i] : i], entity);
    }
    wb_status closed = wb_loop_close(loop);
    for (uint32_t i = 0; status == WB_OK && i < self->unborn.capacity; i++) {
        const wbi_map_entry *entry = &self->unborn.entries[i];
        const unborn_page *page = entry->value ? unborn_of(self, entry->key) : NULL;
        if (page) status = list_page(self, entry->key, &page->value, entity);
    }
    return status == WB_OK ? closed : status;
}
