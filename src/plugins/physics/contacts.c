// Finding a step's contacts in slot order, telling which began and ended, and running them as Chipmunk's arbiters.
#include "plugins/physics/contacts.h"

#include "plugins/physics/manifold.h"

// Shapes touch from this share of the slop away, so that one which is put exactly on another stays in contact.
#define MARGIN 0.25
// An overlap is pushed out at this rate: a quarter of it in a sixtieth of a second.
#define RECOVERY 20

// The last step's contacts that are still to be matched.
typedef struct history {
    const wbi_contact_memory *items;
    uint32_t count;
} history;

wbi_contact wbi_contact_reverse(const wbi_contact *contact) {
    wbi_contact reversed = *contact;
    reversed.a = contact->b;
    reversed.b = contact->a;
    reversed.body_a = contact->body_b;
    reversed.body_b = contact->body_a;
    for (int axis = 0; axis < 2; axis++) reversed.normal[axis] = -contact->normal[axis];
    return reversed;
}

static int compare_contacts(const void *left, const void *right) {
    const wbi_contact *one = left;
    const wbi_contact *other = right;
    uint64_t a = wbi_rank(one->a != other->a ? one->a : one->b);
    uint64_t b = wbi_rank(one->a != other->a ? other->a : other->b);
    return (a > b) - (a < b);
}

// A transfer or a load as new may have changed the ids, and with them the order.
static wb_status load_history(wbi_contacts *contacts, const wbi_scene *scene, wb_list list, history *past) {
    past->items = wb_list_items(scene->service.world, list, scene->ids[WBI_CONTACT_MEMORY], &past->count);
    if (!past->items) past->count = 0;
    bool sorted = true;
    for (uint32_t i = 0; i < past->count; i++) {
        const wbi_contact_memory *memory = &past->items[i];
        sorted &= wbi_rank(memory->contact.a) <= wbi_rank(memory->contact.b);
        sorted &= i == 0 || compare_contacts(memory - 1, memory) <= 0;
    }
    if (sorted) return WB_OK;
    WBI_TRY(wbi_array_reserve(&scene->service.allocator, &contacts->resorted, past->count));
    wbi_contact_memory *copies = memcpy(contacts->resorted.items, past->items, past->count * sizeof *copies);
    for (wbi_contact_memory *memory = copies; memory < copies + past->count; memory++) {
        if (wbi_rank(memory->contact.a) > wbi_rank(memory->contact.b))
            memory->contact = wbi_contact_reverse(&memory->contact);
    }
    qsort(copies, past->count, sizeof *copies, compare_contacts);
    past->items = copies;
    return WB_OK;
}

// Gives the last step's memory of a contact, or NULL. Those that come before it, or all if it is NULL, have ended.
static const wbi_contact_memory *advance(wbi_contacts *contacts, history *past, const wbi_contact *contact) {
    while (past->count) {
        int order = contact ? compare_contacts(past->items, contact) : -1;
        if (order > 0) break;
        const wbi_contact_memory *memory = past->items++;
        past->count--;
        if (order == 0) return memory;
        if (memory->passing) continue;
        wbi_contact ended = memory->contact;
        ended.phase = WBI_END;
        ended.impulse = 0;
        wbi_array_push(&contacts->events, ended);
    }
    return NULL;
}

// A counting sort by each index in turn.
static wb_status sort_pairs(wbi_contacts *contacts, const wbi_scene *scene) {
    const uint32_t count = contacts->pairs.count;
    if (count < 2) return WB_OK;
    WBI_TRY(wbi_array_reserve(&scene->service.allocator, &contacts->shuffled, count));
    WBI_TRY(wbi_array_reserve(&scene->service.allocator, &contacts->tallies, scene->colliders.count + 1ULL));
    uint32_t *starts = contacts->tallies.items;
    for (int side = 1; side >= 0; side--) {
        const wbi_pair *from = side ? contacts->pairs.items : contacts->shuffled.items;
        wbi_pair *to = side ? contacts->shuffled.items : contacts->pairs.items;
        memset(starts, 0, (scene->colliders.count + 1) * sizeof *starts);
        for (uint32_t i = 0; i < count; i++) starts[from[i].index[side] + 1]++;
        for (uint32_t i = 0; i < scene->colliders.count; i++) starts[i + 1] += starts[i];
        for (uint32_t i = 0; i < count; i++) to[starts[from[i].index[side]]++] = from[i];
    }
    return WB_OK;
}

static cpVect surface_velocity(const wbi_collider *collider) {
    return cpvrotate(wbi_vector(collider->value.surface_velocity), wbi_pose_rotation(collider->pose));
}

static void init_arbiter(cpArbiter *arbiter, wbi_scene *scene, const wbi_collider *a, const wbi_collider *b,
                         cpVect normal) {
    cpVect slip = cpvsub(surface_velocity(b), surface_velocity(a));
    arbiter->body_a = &scene->bodies.items[a->body].solver;
    arbiter->body_b = &scene->bodies.items[b->body].solver;
    arbiter->n = normal;
    arbiter->e = cpfmax(a->value.elasticity, b->value.elasticity);
    arbiter->u = sqrt((double)a->value.friction * b->value.friction);
    arbiter->surface_vr = cpvsub(slip, cpvmult(normal, cpvdot(slip, normal)));
    arbiter->state = CP_ARBITER_STATE_NORMAL;
}

// Each point starts from the forces that held it in the last step.
static void init_points(wbi_arbiter *arbiter, const wbi_manifold *manifold, const wbi_contact_memory *former,
                        double delta) {
    arbiter->base.count = manifold->count;
    for (int i = 0; i < manifold->count; i++) {
        struct cpContact *point = &arbiter->points[i];
        point->r1 = cpvsub(manifold->points[i].on_a, arbiter->base.body_a->p);
        point->r2 = cpvsub(manifold->points[i].on_b, arbiter->base.body_b->p);
        point->jnAcc = point->jtAcc = 0;
        for (int old = 0; former && old < 2; old++) {
            cpVect forces = cpv(former->normal_forces[old], former->tangent_forces[old]);
            if (former->features[old] != manifold->points[i].feature || forces.x <= 0 || !wbi_is_bounded(forces))
                continue;
            point->jnAcc = forces.x * delta;
            point->jtAcc = forces.y * delta;
        }
    }
}

static void describe(wbi_contact_memory *memory, const wbi_scene *scene, const wbi_collider *a, const wbi_collider *b,
                     const wbi_manifold *manifold) {
    memset(memory, 0, sizeof *memory);
    wbi_contact *contact = &memory->contact;
    contact->a = a->entity;
    contact->b = b->entity;
    contact->body_a = wbi_scene_owner(scene, a);
    contact->body_b = wbi_scene_owner(scene, b);
    contact->sensor = a->value.sensor || b->value.sensor;
    cpVect sum = cpvzero;
    for (int i = 0; i < manifold->count; i++) {
        sum = cpvadd(sum, cpvadd(manifold->points[i].on_a, manifold->points[i].on_b));
        memory->features[i] = manifold->points[i].feature;
    }
    wbi_vector_store(contact->point, cpvmult(sum, manifold->count == 1 ? 0.5 : 0.25));
    wbi_vector_store(contact->normal, manifold->normal);
}

static wb_status add_contact(wbi_contacts *contacts, wbi_scene *scene, history *past, const wbi_collider *a,
                             const wbi_collider *b, const wbi_manifold *manifold, double delta) {
    const wb_allocator *allocator = &scene->service.allocator;
    WBI_TRY(wbi_array_expect(allocator, &contacts->memories, 1));
    WBI_TRY(wbi_array_expect(allocator, &contacts->begun, 1));
    WBI_TRY(wbi_array_expect(allocator, &contacts->arbiters, 1));
    const uint32_t index = contacts->memories.count++;
    wbi_contact_memory *memory = &contacts->memories.items[index];
    describe(memory, scene, a, b, manifold);
    const wbi_contact_memory *former = advance(contacts, past, &memory->contact);
    // The side that it came from decides, until they part.
    memory->passing =
        former ? former->passing != 0
               : wbi_collider_lets_pass(a, manifold->normal) || wbi_collider_lets_pass(b, cpvneg(manifold->normal));
    if (!former && !memory->passing) wbi_array_push(&contacts->begun, index);
    const bool a_gives = scene->bodies.items[a->body].kind == WBI_DYNAMIC;
    const bool b_gives = scene->bodies.items[b->body].kind == WBI_DYNAMIC;
    if ((!a_gives && !b_gives) || memory->passing || memory->contact.sensor) return WB_OK;
    wbi_arbiter *arbiter = &contacts->arbiters.items[contacts->arbiters.count++];
    arbiter->memory = index;
    arbiter->mover = a_gives == b_gives ? NULL : a_gives ? a : b;
    arbiter->ground = a_gives ? b->shape : a->shape;
    arbiter->away = a_gives ? cpvneg(manifold->normal) : manifold->normal;
    init_arbiter(&arbiter->base, scene, a, b, manifold->normal);
    init_points(arbiter, manifold, former, delta);
    return WB_OK;
}

// How far the ground of one contact stands out from the plane of another.
static double protrusion(const wbi_arbiter *of, const wbi_arbiter *from) {
    return wbi_shape_reach(of->ground, from->away) - wbi_shape_reach(from->ground, from->away);
}

// Of two contacts of one mover, one is needless if its ground lies behind the other's plane.
static void level(wbi_contacts *contacts, wbi_arbiter *one, wbi_arbiter *other, double slop) {
    if (!one->base.count || !other->base.count || cpvdot(one->away, other->away) > 1 - 1e-9) return;
    double of_one = protrusion(one, other);
    double of_other = protrusion(other, one);
    if (cpfmin(of_one, of_other) > slop) return;
    wbi_arbiter *hidden = of_one < of_other ? one : other;
    cpVect away = hidden == one ? other->away : one->away;
    hidden->base.count = 0;
    wbi_vector_store(contacts->memories.items[hidden->memory].contact.normal,
                     cpveql(hidden->away, hidden->base.n) ? away : cpvneg(away));
}

// A body that slides over tiles is sunk in by the slop, and would catch on the side of each next one.
static wb_status smooth_seams(wbi_contacts *contacts, const wbi_scene *scene, double slop) {
    if (contacts->arbiters.count < 2) return WB_OK;
    WBI_TRY(wbi_array_reserve(&scene->service.allocator, &contacts->tallies, scene->colliders.count));
    uint32_t *latest = memset(contacts->tallies.items, 0, scene->colliders.count * sizeof *latest);
    wbi_arbiter *all = contacts->arbiters.items;
    for (uint32_t i = 0; i < contacts->arbiters.count; i++) {
        if (!all[i].mover) continue;
        all[i].earlier = latest[all[i].mover->index];
        latest[all[i].mover->index] = i + 1;
        for (uint32_t j = all[i].earlier; j; j = all[j - 1].earlier) level(contacts, &all[i], &all[j - 1], slop);
    }
    return WB_OK;
}

wb_status wbi_contacts_gather(wbi_contacts *contacts, wbi_scene *scene, const wbi_joints *joints, wb_list former,
                              double slop, double delta) {
    const wb_allocator *allocator = &scene->service.allocator;
    contacts->pairs.count = contacts->memories.count = contacts->arbiters.count = 0;
    contacts->begun.count = contacts->events.count = 0;
    history past;
    WBI_TRY(load_history(contacts, scene, former, &past));
    WBI_TRY(wbi_array_reserve(allocator, &contacts->events, past.count));
    WBI_TRY(wbi_tree_pairs(&scene->trees[WBI_MOVING], &scene->trees[WBI_STILL], allocator, slop * MARGIN,
                           &contacts->pairs));
    WBI_TRY(sort_pairs(contacts, scene));
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        const wbi_collider *a = scene->colliders.items[contacts->pairs.items[i].index[0]];
        const wbi_collider *b = scene->colliders.items[contacts->pairs.items[i].index[1]];
        if (a->body == b->body || !wbi_filters_agree(&a->value, &b->value)) continue;
        wbi_manifold manifold;
        if (wbi_joints_exempt(joints, a->body, b->body)) continue;
        if (wbi_manifold_find(a->shape, b->shape, slop * MARGIN, &manifold))
            WBI_TRY(add_contact(contacts, scene, &past, a, b, &manifold, delta));
    }
    advance(contacts, &past, NULL);
    WBI_TRY(smooth_seams(contacts, scene, slop));
    return wbi_array_expect(allocator, &contacts->events, contacts->begun.count);
}

void wbi_contacts_prepare(wbi_contacts *contacts, double slop, double delta) {
    for (uint32_t i = 0; i < contacts->arbiters.count; i++) {
        wbi_arbiter *arbiter = &contacts->arbiters.items[i];
        arbiter->base.contacts = arbiter->points;
        // The header names the last two parameters the wrong way round.
        cpArbiterPreStep(&arbiter->base, delta, slop, RECOVERY * delta / (1 + RECOVERY * delta));
    }
}

void wbi_contacts_warm(wbi_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->arbiters.count; i++)
        cpArbiterApplyCachedImpulse(&contacts->arbiters.items[i].base, 1);
}

void wbi_contacts_solve(wbi_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->arbiters.count; i++) cpArbiterApplyImpulse(&contacts->arbiters.items[i].base);
}

void wbi_contacts_remember(wbi_contacts *contacts, double delta) {
    const double rate = 1 / delta;
    for (uint32_t i = 0; i < contacts->arbiters.count; i++) {
        const wbi_arbiter *arbiter = &contacts->arbiters.items[i];
        wbi_contact_memory *memory = &contacts->memories.items[arbiter->memory];
        double impulse = 0;
        for (int point = 0; point < arbiter->base.count; point++) {
            impulse += arbiter->points[point].jnAcc;
            memory->normal_forces[point] = wbi_narrow(arbiter->points[point].jnAcc * rate);
            memory->tangent_forces[point] = wbi_narrow(arbiter->points[point].jtAcc * rate);
        }
        memory->contact.impulse = wbi_narrow(impulse);
    }
    for (uint32_t i = 0; i < contacts->begun.count; i++)
        wbi_array_push(&contacts->events, contacts->memories.items[contacts->begun.items[i]].contact);
}

void wbi_contacts_free(wbi_contacts *contacts, const wb_allocator *allocator) {
    wbi_array_free(allocator, &contacts->pairs);
    wbi_array_free(allocator, &contacts->shuffled);
    wbi_array_free(allocator, &contacts->tallies);
    wbi_array_free(allocator, &contacts->memories);
    wbi_array_free(allocator, &contacts->resorted);
    wbi_array_free(allocator, &contacts->arbiters);
    wbi_array_free(allocator, &contacts->begun);
    wbi_array_free(allocator, &contacts->events);
}
