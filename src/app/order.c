// Ordering by a depth-first search: each system is placed, in the order of adding, right after all that must precede
// it. A set is two nodes, its opening and its closing, with its systems between them.
#include "app/order.h"

#include "app/app.h"
#include "base/map.h"
#include "base/text.h"

#include <stdio.h>

typedef struct edge {
    struct node *earlier;
    struct edge *next;
} edge;

typedef struct node {
    const char *name;
    wbi_system *system;   // NULL in a set's nodes.
    wbi_system *set;      // In a set's opening: what was said of the set, if anything.
    struct node *closing; // In a set's opening, its other node; in a system, itself.
    edge *first, *last;   // What must precede it and has not been looked at.
    struct node *caller;  // The node before it on the search's path.
    enum { UNSEEN, ON_PATH, PLACED } state;
} node;

typedef struct graph {
    const wb_allocator *allocator;
    wbi_arena memory;
    wbi_map by_name;
    WBI_ARRAY(wbi_system *) members; // The schedule's systems and all sets.
} graph;

static uint64_t key_of(const graph *g, const char *name) {
    uint64_t key = wbi_text_hash(name);
    const node *taken = wbi_map_get(&g->by_name, key);
    while (taken && strcmp(taken->name, name) != 0) taken = wbi_map_get(&g->by_name, ++key);
    return key;
}

static node *find_node(const graph *g, const char *name) {
    return wbi_map_get(&g->by_name, key_of(g, name));
}

// `system` is NULL for a set.
static node *add_node(graph *g, const char *name, wbi_system *system) {
    node *made = wbi_arena_copy(&g->memory, g->allocator, NULL, (system ? 1 : 2) * sizeof *made);
    if (!made || wbi_map_expect(&g->by_name, g->allocator, 1) != WB_OK) return NULL;
    made->closing = system ? made : made + 1;
    made->name = made->closing->name = name;
    made->system = system;
    wbi_map_put(&g->by_name, key_of(g, name), made);
    return made;
}

static wb_status add_edge(graph *g, node *earlier, node *later) {
    edge *made = wbi_arena_alloc(&g->memory, g->allocator, sizeof *made);
    if (!made) return WB_ERROR_MEMORY;
    *made = (edge){earlier, NULL};
    *(later->first ? &later->last->next : &later->first) = made;
    later->last = made;
    return WB_OK;
}

static wb_status find_set(graph *g, const char *name, node **set) {
    *set = find_node(g, name);
    if (*set && (*set)->system)
        return wbi_fail(WB_ERROR_EXISTS, "'%s' names both a system and a set: rename one of them", name);
    if (*set) return WB_OK;
    *set = add_node(g, name, NULL);
    return *set ? add_edge(g, *set, (*set)->closing) : WB_ERROR_MEMORY;
}

static wb_status add_nodes(graph *g) {
    for (uint32_t i = 0; i < g->members.count; i++) {
        wbi_system *member = g->members.items[i];
        if (member->part.sort == &wbi_system_sort && !add_node(g, member->plan->desc.name, member))
            return WB_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < g->members.count; i++) {
        wbi_system *member = g->members.items[i];
        const wb_system_desc *desc = &member->plan->desc;
        node *set;
        for (uint32_t s = 0; s < desc->set_count; s++) {
            node *system = find_node(g, desc->name);
            WBI_TRY(find_set(g, desc->sets[s], &set));
            WBI_TRY(add_edge(g, set, system));
            WBI_TRY(add_edge(g, system, set->closing));
        }
        if (member->part.sort != &wbi_set_sort) continue;
        WBI_TRY(find_set(g, desc->name, &set));
        set->set = member;
    }
    return WB_OK;
}

// A name that is not in this schedule asks for nothing.
static wb_status add_edges(graph *g) {
    for (uint32_t i = 0; i < g->members.count; i++) {
        const wb_system_desc *desc = &g->members.items[i]->plan->desc;
        node *self = find_node(g, desc->name);
        for (uint32_t k = 0; k < desc->after_count; k++) {
            node *other = find_node(g, desc->after[k]);
            if (other) WBI_TRY(add_edge(g, other->closing, self));
        }
        for (uint32_t k = 0; k < desc->before_count; k++) {
            node *other = find_node(g, desc->before[k]);
            if (other) WBI_TRY(add_edge(g, self->closing, other));
        }
    }
    return WB_OK;
}

// `start` must precede `at`, and by the search's path `at` must precede `start`.
static wb_status explain_cycle(const node *start, const node *at) {
    char path[WBI_MESSAGE_SIZE / 2];
    size_t length = (size_t)snprintf(path, sizeof path, "%s", start->name);
    for (const char *named = start->name; length < sizeof path; named = at->name, at = at->caller) {
        if (at->name != named || at == start)
            length += (size_t)snprintf(path + length, sizeof path - length, " -> %s", at->name);
        if (at == start) break;
    }
    return wbi_fail(WB_ERROR_CYCLE, "the order has a cycle, %s: drop a `before` or an `after` from it", path);
}

// `order` may be NULL.
static wb_status place(node *at, wbi_schedule *order) {
    if (at->state != UNSEEN) return WB_OK;
    at->state = ON_PATH;
    while (at) {
        if (!at->first) {
            at->state = PLACED;
            if (order && at->system) wbi_array_push(&order->systems, at->system);
            at = at->caller;
            continue;
        }
        node *earlier = at->first->earlier;
        at->first = at->first->next;
        if (earlier->state == ON_PATH) return explain_cycle(earlier, at);
        if (earlier->state == PLACED) continue;
        earlier->state = ON_PATH;
        earlier->caller = at;
        at = earlier;
    }
    return WB_OK;
}

static wb_status consider(graph *g, wbi_system *system, const char *schedule) {
    if (system->part.sort == &wbi_system_sort && strcmp(system->plan->desc.schedule, schedule) != 0) return WB_OK;
    WBI_TRY(wbi_array_expect(g->allocator, &g->members, 1));
    wbi_array_push(&g->members, system);
    return WB_OK;
}

static wb_status solve(graph *g, wbi_schedule *order) {
    WBI_TRY(add_nodes(g));
    WBI_TRY(add_edges(g));
    if (order) {
        WBI_TRY(wbi_array_reserve(g->allocator, &order->systems, g->members.count));
        order->systems.count = 0;
    }
    for (uint32_t i = 0; i < g->members.count; i++) {
        wbi_system *member = g->members.items[i];
        const wb_system_desc *desc = &member->plan->desc;
        if (member->part.sort == &wbi_system_sort) WBI_TRY(place(find_node(g, desc->name), order));
        for (uint32_t s = 0; order && s < desc->set_count; s++) member->sets[s] = find_node(g, desc->sets[s])->set;
    }
    // Sets without systems can form a cycle among themselves.
    for (uint32_t i = 0; i < g->members.count; i++)
        WBI_TRY(place(find_node(g, g->members.items[i]->plan->desc.name)->closing, NULL));
    return WB_OK;
}

static wb_status sort(wbi_app *app, const char *schedule, wbi_system *candidate, const wbi_part *replaced,
                      wbi_schedule *order) {
    graph g = {.allocator = &app->allocator};
    wb_status status = WB_OK;
    WBI_EACH_PART(part, app, NULL) {
        bool is_ordered = part != replaced && (part->sort == &wbi_system_sort || part->sort == &wbi_set_sort);
        if (is_ordered && status == WB_OK) status = consider(&g, (wbi_system *)part, schedule);
    }
    if (status == WB_OK && candidate) status = consider(&g, candidate, schedule);
    if (status == WB_OK) status = solve(&g, order);
    wbi_array_free(g.allocator, &g.members);
    wbi_map_free(&g.by_name, g.allocator);
    wbi_arena_free(&g.memory, g.allocator);
    return status;
}

wb_status wbi_order_try(wbi_app *app, wbi_system *candidate, const wbi_part *replaced) {
    if (candidate->part.sort == &wbi_system_sort)
        return sort(app, candidate->plan->desc.schedule, candidate, replaced, NULL);
    for (wbi_schedule *schedule = NULL; (schedule = wbi_schedule_next(app, schedule));)
        WBI_TRY(sort(app, schedule->name, candidate, replaced, NULL));
    return WB_OK;
}

wb_status wbi_order_refresh(wbi_app *app, wbi_schedule *schedule) {
    if (schedule->revision == app->schedules.revision || schedule->running) return WB_OK;
    WBI_TRY(sort(app, schedule->name, NULL, NULL, schedule));
    schedule->revision = app->schedules.revision;
    return WB_OK;
}

static bool name_exists(const wbi_app *app, const char *name) {
    if (wbi_part_find(app, &wbi_set_sort, name)) return true;
    WBI_EACH_PART(part, app, &wbi_system_sort) {
        const wb_system_desc *desc = &((wbi_system *)part)->plan->desc;
        if (strcmp(desc->name, name) == 0) return true;
        for (uint32_t i = 0; i < desc->set_count; i++) {
            if (strcmp(desc->sets[i], name) == 0) return true;
        }
    }
    return false;
}

static wb_status check_names(const wbi_app *app, const char *owner, const char *side, const char *const *names,
                             uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (name_exists(app, names[i])) continue;
        return wbi_fail(WB_ERROR_MISSING,
                        "'%s' is to run %s '%s', but the app has no system or set of that name: add it, or remove '%s'",
                        owner, side, names[i], owner);
    }
    return WB_OK;
}

wb_status wbi_order_check_names(wbi_app *app) {
    if (!app->schedules.unchecked) return WB_OK;
    WBI_EACH_PART(part, app, NULL) {
        if (part->sort != &wbi_system_sort && part->sort != &wbi_set_sort) continue;
        wbi_system *system = (wbi_system *)part;
        const wb_system_desc *desc = &system->plan->desc;
        if (system->checked) continue;
        WBI_TRY(check_names(app, desc->name, "before", desc->before, desc->before_count));
        WBI_TRY(check_names(app, desc->name, "after", desc->after, desc->after_count));
        system->checked = true;
    }
    app->schedules.unchecked = false;
    return WB_OK;
}
