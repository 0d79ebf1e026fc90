// The trees of parts, which keep refs with their items through shifts, and give them copies of what is overwritten.
#include "part.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 64 };

static bool out_of_memory(void) {
    return wblua_refuse(WB_ERROR_MEMORY, "out of memory");
}

static wblua_part **bucket_of(const wblua_parts *parts, const wb_type_desc *desc, uint64_t key) {
    uint64_t mixed = (uint64_t)(uintptr_t)desc * 0x9E3779B97F4A7C15u;
    return &parts->buckets[((mixed >> 32) + key + (key >> 32)) & (parts->bucket_count - 1)];
}

static void chain(wblua_parts *parts, wblua_part *part) {
    wblua_part **bucket = bucket_of(parts, part->desc, part->key);
    part->next = *bucket;
    *bucket = part;
}

// Makes room in the table for one more node.
static bool reserve_bucket(wblua_parts *parts) {
    if (parts->count < parts->bucket_count) return true;
    wblua_part **old = parts->buckets;
    size_t old_count = parts->bucket_count, count = old_count ? 2 * old_count : FIRST_BUCKETS;
    wblua_part **buckets = (wblua_part **)calloc(count, sizeof *buckets);
    if (!buckets) return out_of_memory();
    parts->buckets = buckets;
    parts->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (wblua_part *part = old[i], *next; part; part = next) {
            next = part->next;
            chain(parts, part);
        }
    }
    free((void *)old);
    return true;
}

static void enlist(wblua_parts *parts, wblua_part *part, wb_world world, const wb_type_desc *desc, uint64_t key) {
    part->world = world;
    part->desc = desc;
    part->key = key;
    chain(parts, part);
    parts->count++;
}

static void delist(wblua_parts *parts, const wblua_part *part) {
    wblua_part **link = bucket_of(parts, part->desc, part->key);
    while (*link != part) link = &(*link)->next;
    *link = part->next;
    parts->count--;
}

// An app and its world reach the same resource.
static uint64_t key_of(const wblua_ref *ref) {
    return ref->source == WBLUA_COMPONENT ? ref->holder : 0;
}

wblua_part *wblua_part_of(const wblua_ref *ref) {
    const wblua_parts *parts = &ref->port.runtime->parts;
    if (ref->part || !parts->count) return ref->part;
    uint64_t key = key_of(ref);
    for (wblua_part *part = *bucket_of(parts, ref->root_desc, key); part; part = part->next) {
        if (part->key == key && part->desc == ref->root_desc && part->world == ref->port.world && !part->is_detached)
            return part;
    }
    return NULL;
}

wblua_part *wblua_part_child(const wblua_part *parent, uint32_t position) {
    return parent && position - parent->first < parent->width ? parent->slots[position - parent->first] : NULL;
}

// A shift only moves slots. A child that asks looks beside its old one, or else all learn their positions.
const wblua_step *wblua_part_step(wblua_part *part) {
    wblua_part *parent = part->parent;
    if (wblua_part_child(parent, part->step.position) == part) return &part->step;
    part->step.position += wblua_part_child(parent, part->step.position + 1) == part ? 1 : UINT32_MAX;
    if (wblua_part_child(parent, part->step.position) == part) return &part->step;
    uint32_t from = parent->shifted_from > parent->first ? parent->shifted_from - parent->first : 0;
    for (uint32_t i = from; i < parent->width; i++) {
        if (parent->slots[i]) parent->slots[i]->step.position = parent->first + i;
    }
    parent->shifted_from = UINT32_MAX;
    return &part->step;
}

static void free_slots(wblua_part *part) {
    if (part->slots != part->few) free((void *)part->slots);
}

// Widens the window to hold `position`.
static bool cover(wblua_parts *parts, wblua_part *part, uint32_t position) {
    if (!part->width) part->first = position;
    if (position - part->first < part->width) return true;
    uint32_t before = 0, width = position - part->first + 1;
    if (position < part->first) {
        // Twice as wide at least, so that a walk from the end of a list is linear.
        before = part->width < part->first ? part->width : part->first;
        if (before < part->first - position) before = part->first - position;
        width = part->width + before;
    }
    if (width > part->capacity) {
        wblua_part **slots = (wblua_part **)calloc(2 * (size_t)width, sizeof *slots);
        if (!slots) return out_of_memory();
        memcpy((void *)slots, (void *)part->slots, part->width * sizeof *slots);
        free_slots(part);
        part->slots = slots;
        part->capacity = 2 * width;
        parts->debt += part->capacity * sizeof *slots;
    }
    if (before) memmove((void *)(part->slots + before), (void *)part->slots, part->width * sizeof *part->slots);
    memset((void *)(part->slots + (before ? 0 : part->width)), 0, (width - part->width) * sizeof *part->slots);
    part->first -= before;
    part->width = width;
    return true;
}

static wblua_part *create(wblua_parts *parts, wblua_step step) {
    wblua_part *part = malloc(sizeof *part);
    if (!part) {
        out_of_memory();
        return NULL;
    }
    *part = (wblua_part){.step = step, .capacity = WB_COUNT(part->few), .shifted_from = UINT32_MAX, .slots = part->few};
    parts->debt += sizeof *part;
    return part;
}

static void leave_parent(wblua_part *part) {
    wblua_part *parent = part->parent;
    parent->slots[wblua_part_step(part)->position - parent->first] = NULL;
    parent->child_count--;
    part->parent = NULL;
}

// Frees a node that nothing needs, and then likewise its parent. Releasing a copy calls the library, so it waits.
static void prune(wblua_parts *parts, wblua_part *part) {
    while (part && !part->ref_count && !part->child_count) {
        wblua_part *parent = part->parent;
        if (parent) {
            leave_parent(part);
        } else {
            delist(parts, part);
            parent = part->former;
            if (parent) parent->ref_count--;
        }
        free_slots(part);
        if (part->copy) {
            part->next = parts->spent;
            parts->spent = part;
        } else {
            free(part);
        }
        part = parent;
    }
}

wblua_part *wblua_part_acquire(const wblua_ref *ref, const wblua_step *step) {
    wblua_parts *parts = &ref->port.runtime->parts;
    wblua_part *parent = wblua_part_of(ref);
    if (!parent) {
        parent = reserve_bucket(parts) ? create(parts, (wblua_step){ref->shape, 0, 0}) : NULL;
        if (!parent) return NULL;
        enlist(parts, parent, ref->port.world, ref->root_desc, key_of(ref));
    }
    wblua_part *part = wblua_part_child(parent, step->position);
    if (!part) {
        part = cover(parts, parent, step->position) ? create(parts, *step) : NULL;
        if (!part) {
            prune(parts, parent);
            return NULL;
        }
        part->parent = parent;
        parent->slots[step->position - parent->first] = part;
        parent->child_count++;
    }
    part->step.position = step->position;
    part->ref_count++;
    return part;
}

void wblua_part_release(wblua_runtime *runtime, wblua_part *part) {
    if (runtime->closed) return;
    part->ref_count--;
    prune(&runtime->parts, part);
}

// The bytes of the strings and lists that a value keeps alive.
static size_t weigh(wb_world world, wblua_shape shape, const char *value) {
    if (!shape.is_list && shape.type < WB_STRING) return 0;
    wblua_shape one = {shape.type, 0, shape.count && shape.is_list};
    uint32_t count = shape.count;
    uint64_t token;
    size_t weight = 0;
    if (!count && (shape.is_list || shape.type == WB_STRING)) {
        memcpy(&token, value, sizeof token);
        if (!shape.is_list) return wb_string_text(world, token, &count) ? count : 0;
        value = wb_list_items(world, token, shape.type, &count);
        if (!value) return 0;
        weight = (size_t)count * wblua_element_size(world, one);
    } else if (!count) {
        const wb_type_desc *desc = wb_type_describe(world, shape.type);
        for (uint32_t i = 0; desc && i < desc->field_count; i++)
            weight += weigh(world, wblua_field_shape(wblua_field_at(desc, i)), value + wblua_field_at(desc, i)->offset);
    }
    size_t size = wblua_element_size(world, one);
    for (uint32_t i = 0; i < count; i++) weight += weigh(world, one, value + i * size);
    return weight;
}

static bool detach(const wblua_ref *ref, wblua_part *part, char *holder) {
    wblua_parts *parts = &ref->port.runtime->parts;
    wb_world world = ref->port.world;
    wblua_shape shape = part->step.shape;
    if (!reserve_bucket(parts)) return false;
    const char *value = holder ? wblua_follow(ref, ref->shape, wblua_part_step(part), holder, false) : NULL;
    if (value) {
        size_t size = wblua_shape_size(world, shape);
        char *copy = malloc(size ? size : 1);
        if (!copy) return out_of_memory();
        if (!wblua_shape_copy(world, shape, copy, value)) {
            wblua_shape_release(world, shape, copy);
            free(copy);
            return out_of_memory();
        }
        part->copy = copy;
        parts->debt += size + weigh(world, shape, copy);
    }
    if (part->parent->slots != part->parent->few) {
        part->former = part->parent;
        part->former->ref_count++;
    }
    leave_parent(part);
    part->is_detached = true;
    enlist(parts, part, world, wb_type_describe(world, shape.type), (uintptr_t)part / sizeof *part);
    return true;
}

bool wblua_parts_detach(const wblua_ref *ref, char *place, uint32_t from, uint32_t to) {
    wblua_part *parent = wblua_part_of(ref);
    if (!parent) return true;
    bool done = true;
    for (uint32_t at = from > parent->first ? from : parent->first; done && at < to; at++) {
        if (!parent->child_count || at - parent->first >= parent->width) break;
        wblua_part *part = wblua_part_child(parent, at);
        if (!part) continue;
        part->step.position = at;
        done = detach(ref, part, place);
    }
    if (done && to == UINT32_MAX) parent->width = 0;
    prune(&ref->port.runtime->parts, parent);
    return done;
}

// The list's node, if it has children from `index` on.
static wblua_part *affected(const wblua_ref *list, uint32_t index) {
    wblua_part *part = wblua_part_of(list);
    return part && part->width && index < part->first + part->width ? part : NULL;
}

bool wblua_parts_reserve(const wblua_ref *list, uint32_t index) {
    wblua_parts *parts = &list->port.runtime->parts;
    wblua_part *part = affected(list, index);
    return !part || (cover(parts, part, index) &&
                     (!part->slots[part->width - 1] || cover(parts, part, part->first + part->width)));
}

void wblua_parts_inserted(const wblua_ref *list, uint32_t index) {
    wblua_part *part = affected(list, index);
    if (!part) return;
    wblua_part **slot = part->slots + (index - part->first);
    memmove((void *)(slot + 1), (void *)slot, (part->first + part->width - index - 1) * sizeof *slot);
    *slot = NULL;
    if (index < part->shifted_from) part->shifted_from = index;
}

void wblua_parts_erased(const wblua_ref *list, uint32_t index) {
    wblua_part *part = affected(list, index);
    if (!part) return;
    if (index < part->first) {
        part->first--;
    } else {
        wblua_part **slot = part->slots + (index - part->first);
        part->width--;
        memmove((void *)slot, (void *)(slot + 1), (part->first + part->width - index) * sizeof *slot);
    }
    if (index < part->shifted_from) part->shifted_from = index;
}

void wblua_parts_moved(const wblua_ref *list, uint32_t from, uint32_t to) {
    wblua_part *parent = wblua_part_of(list), *part = wblua_part_child(parent, from);
    if (part) {
        parent->slots[from - parent->first] = NULL;
        parent->slots[to - parent->first] = part;
        part->step.position = to;
    }
    while (parent && parent->width && parent->first + parent->width > from && !parent->slots[parent->width - 1])
        parent->width--;
}

// A copy's strings and lists stay with the world if its type was redefined, since nothing knows its layout any more.
static bool release_copy(wblua_part *part) {
    if (wb_type_describe(part->world, part->step.shape.type) == part->desc && wb_world_state(part->world)) {
        wblua_shape_release(part->world, part->step.shape, part->copy);
        if (wb_last_status() != WB_OK) return false;
    }
    free(part->copy);
    free(part);
    return true;
}

// What a frozen world refuses just now stays in the queue.
void wblua_parts_sweep(wblua_runtime *runtime) {
    for (wblua_part **link = &runtime->parts.spent; *link;) {
        wblua_part *part = *link, *next = part->next;
        if (release_copy(part)) {
            *link = next;
        } else {
            link = &part->next;
        }
    }
}

static void destroy_tree(wblua_part *part) {
    for (uint32_t i = 0; i < part->width; i++) {
        if (part->slots[i]) destroy_tree(part->slots[i]);
    }
    free_slots(part);
    if (part->copy && release_copy(part)) return;
    free(part->copy);
    free(part);
}

void wblua_parts_destroy(wblua_runtime *runtime) {
    wblua_parts *parts = &runtime->parts;
    for (size_t i = 0; i < parts->bucket_count; i++) {
        for (wblua_part *part = parts->buckets[i], *next; part; part = next) {
            next = part->next;
            destroy_tree(part);
        }
    }
    for (wblua_part *part = parts->spent, *next; part; part = next) {
        next = part->next;
        free(part->copy);
        free(part);
    }
    free((void *)parts->buckets);
    *parts = (wblua_parts){0};
}
