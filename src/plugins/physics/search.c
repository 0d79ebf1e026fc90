// The methods that ask: ray casts, overlaps and an entity's contacts. None of them changes the world.
#include "plugins/physics/manifold.h"
#include "plugins/physics/physics.h"

typedef struct filter {
    uint32_t mask;
    bool sensors;
} filter;

static bool admits(filter wanted, const wbi_collider *collider) {
    return (collider->value.category & wanted.mask) && (wanted.sensors || !collider->value.sensor);
}

static wb_status answer(wb_argument *result, void *items, uint32_t count) {
    result->data = items;
    result->count = count;
    return WB_OK;
}

// A ray that starts in a shape does not hit it, so that one can be cast from the middle of a body.
static bool cast(const wbi_scene *scene, const wbi_collider *collider, cpVect from, cpVect to, double radius,
                 wbi_ray_hit *hit) {
    cpSegmentQueryInfo info;
    if (!cpShapeSegmentQuery(collider->shape, from, to, radius, &info) || !(info.alpha > 0)) return false;
    if (wbi_collider_lets_pass(collider, info.normal)) return false;
    *hit = (wbi_ray_hit){collider->entity, wbi_scene_owner(scene, collider), .fraction = (float)info.alpha};
    wbi_vector_store(hit->point, info.point);
    wbi_vector_store(hit->normal, info.normal);
    return true;
}

static int compare_hits(const void *left, const void *right) {
    const wbi_ray_hit *a = left;
    const wbi_ray_hit *b = right;
    if (a->fraction != b->fraction) return a->fraction < b->fraction ? -1 : 1;
    return (wbi_rank(a->entity) > wbi_rank(b->entity)) - (wbi_rank(a->entity) < wbi_rank(b->entity));
}

// Appends a ray's hits, in slot order.
static wb_status trace(wbi_physics *self, cpVect from, cpVect to, double radius, filter wanted) {
    WBI_TRY(wbi_scene_search(&self->scene, cpBBNewForCircle(from, radius), cpvsub(to, from), &self->found));
    WBI_TRY(wbi_array_expect(&self->scene.service.allocator, &self->hits, self->found.count + 1ULL));
    for (uint32_t i = 0; i < self->found.count; i++) {
        const wbi_collider *collider = self->found.items[i];
        if (admits(wanted, collider) &&
            cast(&self->scene, collider, from, to, radius, &self->hits.items[self->hits.count]))
            self->hits.count++;
    }
    return WB_OK;
}

wb_status wbi_physics_raycast(wbi_physics *self, double x, double y, double to_x, double to_y, double radius,
                              uint32_t mask, uint8_t sensors, wb_argument *hits) {
    WBI_TRY_VECTOR(x, y);
    WBI_TRY_VECTOR(to_x, to_y);
    WBI_TRY(wbi_argument_check("radius", radius, 0));
    WBI_TRY(wbi_scene_refresh(&self->scene));
    self->hits.count = 0;
    WBI_TRY(trace(self, cpv(x, y), cpv(to_x, to_y), radius, (filter){mask, sensors}));
    qsort(self->hits.items, self->hits.count, sizeof(wbi_ray_hit), compare_hits);
    return answer(hits, self->hits.items, self->hits.count);
}

wb_status wbi_physics_raycast_many(wbi_physics *self, const wb_argument *rays, double radius, uint32_t mask,
                                   uint8_t sensors, wb_argument *hits) {
    WBI_TRY(wbi_argument_check("radius", radius, 0));
    WBI_TRY(wbi_scene_refresh(&self->scene));
    self->hits.count = 0;
    for (uint64_t ray = 0; ray < rays->count / 4; ray++) {
        cpVect from = wbi_vector((const float *)rays->data + 4 * ray);
        cpVect to = wbi_vector((const float *)rays->data + 4 * ray + 2);
        if (!wbi_is_bounded(from) || !wbi_is_bounded(to)) {
            return wbi_fail(WB_ERROR_ARGUMENT, "`rays[%" PRIu64 "]` is %g, %g to %g, %g: give numbers within %g of 0",
                            ray, from.x, from.y, to.x, to.y, WBI_LARGEST);
        }
        WBI_TRY(trace(self, from, to, radius, (filter){mask, sensors}));
        wbi_ray_hit nearest = {.point = {(float)to.x, (float)to.y}, .fraction = 1};
        for (; self->hits.count > ray; self->hits.count--) {
            const wbi_ray_hit *hit = &self->hits.items[self->hits.count - 1];
            if (hit->fraction <= nearest.fraction) nearest = *hit;
        }
        wbi_array_push(&self->hits, nearest);
    }
    return answer(hits, self->hits.items, self->hits.count);
}

static wb_status overlap(wbi_physics *self, cpShape *probe, wbi_pose pose, filter wanted, wb_argument *entities) {
    WBI_TRY(wbi_scene_refresh(&self->scene));
    WBI_TRY(wbi_scene_search(&self->scene, cpShapeUpdate(probe, wbi_pose_matrix(pose)), cpvzero, &self->found));
    WBI_TRY(wbi_array_reserve(&self->scene.service.allocator, &self->entities, self->found.count));
    self->entities.count = 0;
    for (uint32_t i = 0; i < self->found.count; i++) {
        const wbi_collider *collider = self->found.items[i];
        wbi_manifold manifold;
        if (admits(wanted, collider) && wbi_manifold_find(collider->shape, probe, 0, &manifold))
            wbi_array_push(&self->entities, collider->entity);
    }
    return answer(entities, self->entities.items, self->entities.count);
}

wb_status wbi_physics_overlap_circle(wbi_physics *self, double x, double y, double radius, uint32_t mask,
                                     uint8_t sensors, wb_argument *entities) {
    WBI_TRY_VECTOR(x, y);
    WBI_TRY(wbi_argument_check("radius", radius, 0));
    cpCircleShape probe;
    cpCircleShapeInit(&probe, NULL, radius, cpvzero);
    return overlap(self, &probe.shape, (wbi_pose){{x, y}, {1, 0}}, (filter){mask, sensors}, entities);
}

wb_status wbi_physics_overlap_point(wbi_physics *self, double x, double y, uint32_t mask, uint8_t sensors,
                                    wb_argument *entities) {
    return wbi_physics_overlap_circle(self, x, y, 0, mask, sensors, entities);
}

wb_status wbi_physics_overlap_box(wbi_physics *self, double x, double y, double width, double height, double angle,
                                  uint32_t mask, uint8_t sensors, wb_argument *entities) {
    WBI_TRY_VECTOR(x, y);
    WBI_TRY(wbi_argument_check("width", width, 0));
    WBI_TRY(wbi_argument_check("height", height, 0));
    WBI_TRY(wbi_argument_check("angle", angle, -WBI_LARGEST));
    cpPolyShape probe; // An edge without length would have no normal.
    cpBoxShapeInit(&probe, NULL, cpfmax(width, WBI_SMALLEST), cpfmax(height, WBI_SMALLEST), 0);
    return overlap(self, &probe.shape, (wbi_pose){{x, y}, wbi_turn(angle / 2)}, (filter){mask, sensors}, entities);
}

wb_status wbi_physics_contacts(wbi_physics *self, wb_entity entity, wb_argument *contacts) {
    const wb_world world = wb_app_world(self->scene.service.app);
    WBI_TRY(wb_entity_describe(world, entity, &(wb_entity_info){.struct_size = sizeof(wb_entity_info)}));
    const wbi_physics_memory *memory = wb_resource_get(world, self->scene.ids[WBI_PHYSICS_MEMORY]);
    if (!memory) return wb_last_status();
    uint32_t count = 0;
    const wbi_contact_memory *all = wb_list_items(world, memory->contacts, self->scene.ids[WBI_CONTACT_MEMORY], &count);
    self->touches.count = 0;
    for (uint32_t i = 0; all && i < count; i++) {
        const wbi_contact *contact = &all[i].contact;
        bool is_a = contact->a == entity || contact->body_a == entity;
        if (all[i].passing || (!is_a && contact->b != entity && contact->body_b != entity)) continue;
        WBI_TRY(wbi_array_expect(&self->scene.service.allocator, &self->touches, 1));
        wbi_array_push(&self->touches, is_a ? *contact : wbi_contact_reverse(contact));
    }
    return answer(contacts, self->touches.items, self->touches.count);
}
