// The life of an app's parts.
#include "app/app.h"

#include "base/descriptor.h"

#include <stdio.h>

static wbi_part *part_of(const wbi_node *node) {
    return node ? WBI_CONTAINER(node, wbi_part, node) : NULL;
}

void *wbi_part_create(wbi_app *app, const wbi_part_sort *sort, size_t size, wbi_spec *spec) {
    wbi_part *part = wbi_alloc_zero(&app->allocator, size);
    if (part) *part = (wbi_part){.sort = sort, .app = app, .spec = wbi_spec_hold(spec)};
    return part;
}

static void close_part(wbi_part *part) {
    wbi_spec *spec = part->spec;
    part->running++;
    wbi_guest_disown(&part->possession);
    if (part->sort->close) part->sort->close(part);
    part->spec = NULL;
    wbi_spec_drop(spec);
    part->running--;
}

void wbi_part_discard(wbi_part *part) {
    wbi_error cause;
    cause.status = WB_OK;
    wbi_error_keep(&cause);
    close_part(part);
    wbi_free(&part->app->allocator, part);
    wbi_error_raise(&cause);
}

static wb_status evict_part(wbi_possession *possession) {
    wbi_part *part = WBI_CONTAINER(possession, wbi_part, possession);
    wbi_app *app = part->app;
    wbi_app_enter(app);
    part->irrevocable = true;
    wbi_part_remove(part);
    return wbi_app_leave(app, WB_OK);
}

void wbi_part_own(wbi_part *part, wb_status (*evict)(wbi_possession *possession)) {
    wbi_guest_disown(&part->possession);
    wbi_guest_own(part->spec->guest, &part->possession, evict);
}

void wbi_part_add(wbi_part *part, wbi_part *replaced) {
    wbi_parts *parts = &part->app->parts;
    if (replaced) wbi_part_remove(replaced);
    wbi_chain_insert(&parts->chain, replaced ? &replaced->node : parts->chain.last, &part->node);
    part->plugin = parts->plugin;
    part->added_at = ++parts->clock;
    wbi_part_own(part, evict_part);
    if (part->sort->show) part->sort->show(part, true);
}

void wbi_part_remove(wbi_part *part) {
    if (part->removed_at) return;
    part->removed_at = ++part->app->parts.clock;
    part->app->parts.untidy = true;
    if (part->sort->show) part->sort->show(part, false);
}

wbi_part *wbi_part_next(const wbi_app *app, const wbi_part_sort *sort, const wbi_part *part) {
    wbi_part *next = part_of(part ? part->node.next : app->parts.chain.first);
    while (next && (next->removed_at || (sort && next->sort != sort))) next = part_of(next->node.next);
    return next;
}

wbi_part *wbi_part_find(const wbi_app *app, const wbi_part_sort *sort, const char *name) {
    WBI_EACH_PART(part, app, sort) {
        if (strcmp(part->spec->name, name) == 0) return part;
    }
    return NULL;
}

wbi_part *wbi_part_get(const wbi_app *app, const wbi_part_sort *sort, const char *name, const char *noun) {
    wbi_part *found = wbi_part_find(app, sort, name);
    if (found) return found;
    char known[WBI_MESSAGE_SIZE / 2] = "none";
    size_t length = 0;
    WBI_EACH_PART(part, app, sort) {
        bool fits = length + strlen(part->spec->name) + sizeof ", , ..." <= sizeof known;
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "",
                                   fits ? part->spec->name : "...");
        if (!fits) break;
    }
    wbi_error_format(WB_ERROR_MISSING, "the app has no %s named '%s': add it first (it has %s)", noun, name, known);
    return NULL;
}

wb_status wbi_part_list(const wbi_app *app, const wbi_part_sort *sort, const char **out, uint32_t capacity,
                        uint32_t *count) {
    WBI_TRY(wbi_listing_begin((const void *)out, capacity, count));
    WBI_EACH_PART(part, app, sort) wbi_listing_add(out, capacity, count, part->spec->name);
    return WB_OK;
}

void wbi_parts_settle(wbi_app *app) {
    wbi_parts *parts = &app->parts;
    // A release function may remove further parts.
    for (uint64_t seen = 0; parts->untidy && seen != parts->clock;) {
        seen = parts->clock;
        for (wbi_part *part = part_of(parts->chain.last); part; part = part_of(part->node.previous)) {
            bool is_final = part->removed_at && (part->irrevocable || !parts->transactions);
            if (is_final && part->spec && !part->running) close_part(part);
        }
    }
}

void wbi_app_enter(wbi_app *app) {
    app->parts.depth++;
}

wb_status wbi_app_leave(wbi_app *app, wb_status status) {
    wbi_parts *parts = &app->parts;
    if (parts->untidy) {
        wbi_error outcome;
        outcome.status = WB_OK;
        if (status != WB_OK) wbi_error_keep(&outcome);
        wbi_parts_settle(app);
        wbi_error_raise(&outcome);
    }
    if (--parts->depth || !parts->untidy) return status;
    for (wbi_part *part = part_of(parts->chain.first), *next; part; part = next) {
        next = part_of(part->node.next);
        if (part->spec) continue;
        wbi_chain_remove(&parts->chain, &part->node);
        wbi_free(&app->allocator, part);
    }
    parts->untidy = false;
    return status;
}

void wbi_parts_roll_back(wbi_app *app, uint64_t mark) {
    for (wbi_part *part = part_of(app->parts.chain.last); part; part = part_of(part->node.previous)) {
        if (part->added_at <= mark) continue;
        part->irrevocable = true;
        wbi_part_remove(part);
    }
    for (wbi_part *part = part_of(app->parts.chain.first); part; part = part_of(part->node.next)) {
        if (part->removed_at <= mark || part->irrevocable) continue;
        part->removed_at = 0;
        if (part->sort->show) part->sort->show(part, true);
    }
}

void wbi_parts_clear(wbi_app *app) {
    while (app->parts.chain.first) {
        wbi_app_enter(app);
        wbi_parts_roll_back(app, 0);
        wbi_app_leave(app, WB_OK);
    }
}
