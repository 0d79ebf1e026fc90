// Gathering the scene from the components.
#include "plugins/physics/scene.h"

#include "base/search.h"

static void drop_queries(wbi_scene *scene, wb_world world) {
    bool alive = wb_world_state(world) != WB_WORLD_NOT_CREATED;
    for (size_t i = 0; i < WBI_SCENE_QUERIES; i++) {
        if (alive && scene->queries[i]) wb_query_destroy(scene->queries[i]);
        scene->queries[i] = 0;
    }
}

static wb_term optional(wb_type type, uint32_t flags) {
    return (wb_term){sizeof(wb_term), type, WB_TERM_READ, WB_TERM_OPTIONAL | flags};
}

// The columns of the queries for bodies and for shapes.
enum { VALUE, LOCAL, PARENT, OWN_BODY };

static wb_status make_queries(wbi_scene *scene, size_t end) {
    if (scene->queries[end - 1]) return WB_OK;
    const wb_type body = scene->ids[WBI_BODY];
    const wb_type shape = scene->ids[WBI_SHAPE];
    const wb_type joint = scene->ids[WBI_JOINT];
    const wb_type local = scene->ids[WBI_LOCAL_TRANSFORM];
    const wb_term place = optional(local, WB_TERM_WITH_DISABLED);
    const wb_term terms[WBI_SCENE_QUERIES][4] = {
        [WBI_QUERY_ANYTHING] = {WB_TERM(body, WB_TERM_ANY), WB_TERM(shape, WB_TERM_ANY), WB_TERM(joint, WB_TERM_ANY)},
        [WBI_QUERY_UNPLACED] = {WB_WITH(body), {sizeof(wb_term), local, WB_TERM_WITHOUT, WB_TERM_WITH_DISABLED}},
        [WBI_QUERY_BODIES] = {WB_READ(body), place, optional(WB_CHILD_OF, 0)},
        [WBI_QUERY_SHAPES] = {WB_READ(shape), place, optional(WB_CHILD_OF, 0), optional(body, 0)},
        [WBI_QUERY_JOINTS] = {WB_READ(joint)},
        [WBI_QUERY_MEMBERS] = {WB_TERM(body, WB_TERM_ANY), WB_TERM(shape, WB_TERM_ANY)},
        [WBI_QUERY_OWNERS] = {WB_WITH(body)},
        [WBI_QUERY_RESHAPED] = {WB_TERM(shape, WB_TERM_CHANGED)},
        [WBI_QUERY_MOVED] = {{sizeof(wb_term), local, WB_TERM_CHANGED, WB_TERM_WITH_DISABLED}},
        [WBI_QUERY_DROPPED] = {WB_TERM(local, WB_TERM_REMOVED)},
        [WBI_QUERY_ADOPTED] = {WB_TERM(WB_CHILD_OF, WB_TERM_CHANGED)},
        [WBI_QUERY_ORPHANED] = {WB_TERM(WB_CHILD_OF, WB_TERM_REMOVED)},
    };
    for (size_t i = 0; i < end; i++) {
        // An ancestor places its children even while it is inactive itself.
        uint32_t flags = i > WBI_QUERY_MEMBERS ? WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE : 0;
        wb_query_desc desc = {sizeof desc, terms[i], 0, flags};
        while (desc.term_count < 4 && terms[i][desc.term_count].type) desc.term_count++;
        if (!scene->queries[i]) WBI_TRY(wb_query_create(scene->service.world, &desc, &scene->queries[i]));
    }
    return WB_OK;
}

wb_status wbi_scene_bind(wbi_scene *scene) {
    const wb_world former = scene->service.world;
    wbi_sync found = wbi_service_sync(&scene->service);
    if (found == WBI_SYNC_NEW_WORLD) drop_queries(scene, former);
    if (found != WBI_SYNC_SAME) scene->fresh = false;
    return make_queries(scene, WBI_QUERY_MEMBERS);
}

// Item `i` of a batch's column, or NULL if it has none.
WBI_INLINE const void *cell(const wb_batch *batch, size_t column, uint32_t i, size_t size) {
    if (!batch->columns[column] || (batch->present[column] && !batch->present[column][i])) return NULL;
    return (const char *)batch->columns[column] + (batch->rows ? batch->rows[i] : i) * size;
}

typedef struct gathering {
    wbi_scene *scene;
    wbi_frame frame; // Of the last entity's parent, which its siblings share.
    bool framed;
    uint32_t body;     // The last shape's. The next one's is most likely right behind it.
    uint32_t previous; // How many of the last gathering's colliders have been taken or freed.
} gathering;

// Finds the pose of a batch's item. False if it has none.
static bool locate(gathering *job, const wb_batch *batch, uint32_t i, wbi_pose *pose) {
    wbi_scene *scene = job->scene;
    const wb_entity *link = cell(batch, PARENT, i, sizeof *link);
    wb_entity parent = link ? *link : 0;
    if (!job->framed || job->frame.entity != parent)
        job->framed = wbi_passes(&scene->faults, wbi_frame_of(scene->service.world, scene->ids, parent, &job->frame));
    if (!job->framed || job->frame.unloaded) return false;
    const wb_local_transform *local = cell(batch, LOCAL, i, sizeof *local);
    return wbi_passes(&scene->faults, wbi_pose_read(&job->frame, batch->entities[i], local, pose));
}

wb_status wbi_body_check(wb_entity entity, const wbi_body *body) {
    static const wbi_bounds moving[] = {WBI_SIGNED(wbi_body, velocity, 2), WBI_SIGNED(wbi_body, angular_velocity, 1)};
    static const wbi_bounds dynamic[] = {
        WBI_BOUNDS(wbi_body, mass, 1, WBI_SMALLEST, WBI_LARGEST),
        WBI_UNSIGNED(wbi_body, moment),
        WBI_SIGNED(wbi_body, force, 2),
        WBI_SIGNED(wbi_body, torque, 1),
        WBI_UNSIGNED(wbi_body, damping),
        WBI_UNSIGNED(wbi_body, angular_damping),
        WBI_SIGNED(wbi_body, gravity_scale, 1),
    };
    if ((uint32_t)body->kind >= WBI_BODY_KINDS)
        return wbi_refuse(entity, "Body.kind is %d: give a BodyKind", body->kind);
    if (body->kind != WBI_STATIC) WBI_TRY(wbi_bounds_check(entity, "Body", body, moving, WB_COUNT(moving)));
    return body->kind == WBI_DYNAMIC ? wbi_bounds_check(entity, "Body", body, dynamic, WB_COUNT(dynamic)) : WB_OK;
}

static wb_status gather_bodies(gathering *job, const wb_batch *batch) {
    wbi_scene *scene = job->scene;
    WBI_TRY(wbi_array_expect(&scene->service.allocator, &scene->bodies, batch->count));
    for (uint32_t i = 0; i < batch->count; i++) {
        wbi_scene_body *body = &scene->bodies.items[scene->bodies.count];
        if (!locate(job, batch, i, &body->pose)) continue;
        scene->bodies.count++;
        body->entity = batch->entities[i];
        body->parent = job->frame.entity;
        body->depth = job->frame.depth;
        body->value = cell(batch, VALUE, i, sizeof *body->value);
        body->local = cell(batch, LOCAL, i, sizeof *body->local);
        bool sound = wbi_passes(&scene->faults, wbi_body_check(body->entity, body->value));
        body->kind = sound ? body->value->kind : WBI_STATIC;
        body->solid = false;
        body->area = 0;
        body->centre = cpvzero;
        body->inertia = 0.5; // That of a disc of radius 1, until it has a shape.
    }
    return WB_OK;
}

static uint64_t rank_at(const void *bodies, uint32_t index) {
    return wbi_rank(((const wbi_scene_body *)bodies)[index].entity);
}

uint32_t wbi_scene_find(const wbi_scene *scene, wb_entity entity) {
    uint32_t at = wbi_lower_bound(scene->bodies.items, scene->bodies.count, rank_at, wbi_rank(entity));
    return at < scene->bodies.count && scene->bodies.items[at].entity == entity ? at : 0;
}

// Adds a shape's share to its body's centre of mass and moment.
static void weigh(wbi_scene_body *body, const wbi_collider *collider) {
    if (body->solid && collider->value.sensor) return;
    if (!body->solid && !collider->value.sensor) body->area = 0;
    body->solid = !collider->value.sensor;
    const struct cpShapeMassInfo *part = &collider->shape->massInfo;
    cpVect centre = cpvadd(cpvsub(collider->pose.position, body->pose.position),
                           cpvrotate(part->cog, wbi_pose_rotation(collider->pose)));
    body->area += part->area;
    double share = part->area / body->area;
    body->inertia = (1 - share) * (body->inertia + share * cpvdistsq(centre, body->centre)) + share * part->i;
    body->centre = cpvlerp(body->centre, centre, share);
}

static void discard(wbi_scene *scene, wbi_collider *collider) {
    scene->trees[collider->layer].outdated = true;
    wbi_free(&scene->service.allocator, collider);
}

// The entity's collider from the last gathering, if that still serves. Those before it are no longer wanted.
static wbi_collider *reuse(gathering *job, wb_entity entity, const wbi_shape *value, uint32_t layer) {
    wbi_scene *scene = job->scene;
    while (job->previous < scene->spare.count &&
           wbi_rank(scene->spare.items[job->previous]->entity) <= wbi_rank(entity)) {
        wbi_collider *collider = scene->spare.items[job->previous++];
        if (collider->entity == entity && collider->layer == layer &&
            wbi_collider_matches(collider, scene->service.world, value))
            return collider;
        discard(scene, collider);
    }
    return NULL;
}

static wb_status add_collider(gathering *job, wb_entity entity, const wbi_shape *value, wbi_pose pose, uint32_t body,
                              const wb_local_transform *lone) {
    wbi_scene *scene = job->scene;
    uint32_t layer = scene->bodies.items[body].kind == WBI_STATIC ? WBI_STILL : WBI_MOVING;
    wbi_collider *collider = reuse(job, entity, value, layer);
    if (!collider) {
        wb_status status =
            wbi_collider_create(&scene->service.allocator, scene->service.world, entity, value, &collider);
        if (status == WB_ERROR_MEMORY) return status;
        if (!wbi_passes(&scene->faults, status)) return WB_OK;
        collider->layer = layer;
        scene->trees[layer].outdated = true;
    }
    if (memcmp((const char *)&collider->pose, (const char *)&pose, sizeof pose) != 0) {
        wbi_collider_place(collider, pose);
        scene->trees[layer].moved = true;
    }
    collider->index = scene->colliders.count;
    collider->body = body;
    collider->is_alone = lone != NULL;
    if (lone) collider->local = *lone;
    wbi_array_push(&scene->colliders, collider);
    if (body) weigh(&scene->bodies.items[body], collider);
    return WB_OK;
}

// The transform of a batch's item that has neither a parent nor a body, as most of a level's shapes; else NULL.
static const wb_local_transform *lone_transform(const wb_batch *batch, uint32_t i) {
    bool is_alone = !cell(batch, PARENT, i, sizeof(wb_entity)) && !cell(batch, OWN_BODY, i, sizeof(wbi_body));
    return is_alone ? cell(batch, LOCAL, i, sizeof(wb_local_transform)) : NULL;
}

// Takes the next of the last gathering's colliders as it is, if its shape is alone and has not changed in any bit.
static bool keep_still(gathering *job, wb_entity entity, const wbi_shape *value, const wb_local_transform *local) {
    wbi_scene *scene = job->scene;
    wbi_collider *kept = job->previous < scene->spare.count ? scene->spare.items[job->previous] : NULL;
    if (!kept || kept->entity != entity || !kept->is_alone) return false;
    if (memcmp((const char *)&kept->local, (const char *)local, sizeof *local) != 0) return false;
    if (!wbi_collider_matches(kept, scene->service.world, value)) return false;
    job->previous++;
    kept->index = scene->colliders.count;
    wbi_array_push(&scene->colliders, kept);
    return true;
}

static wb_status gather_shapes(gathering *job, const wb_batch *batch) {
    wbi_scene *scene = job->scene;
    WBI_TRY(wbi_array_expect(&scene->service.allocator, &scene->colliders, batch->count));
    for (uint32_t i = 0; i < batch->count; i++) {
        wb_entity entity = batch->entities[i];
        const wbi_shape *value = cell(batch, VALUE, i, sizeof *value);
        const wb_local_transform *lone = lone_transform(batch, i);
        if (lone && keep_still(job, entity, value, lone)) continue;
        wbi_pose pose;
        uint32_t body = job->body + 1;
        if (body < scene->bodies.count && scene->bodies.items[body].entity == entity) {
            pose = scene->bodies.items[body].pose;
        } else {
            if (!locate(job, batch, i, &pose)) continue;
            wb_entity owner = cell(batch, OWN_BODY, i, sizeof(wbi_body)) ? entity : job->frame.body;
            body = owner ? wbi_scene_find(scene, owner) : 0;
            if (owner && !body) continue; // It rests while its body does.
        }
        if (body) job->body = body;
        WBI_TRY(add_collider(job, entity, value, pose, body, lone));
    }
    return WB_OK;
}

static wb_status visit(gathering *job, size_t query, wb_status (*take)(gathering *, const wb_batch *)) {
    wb_loop loop;
    WBI_TRY(wb_loop_open(job->scene->queries[query], WB_LOOP_ENTITIES, &loop));
    wb_status status = WB_OK;
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        status = take(job, batch);
        if (status != WB_OK) break;
    }
    wb_status closed = wb_loop_close(loop);
    return status != WB_OK ? status : closed;
}

wb_status wbi_scene_gather(wbi_scene *scene) {
    const wb_allocator *allocator = &scene->service.allocator;
    scene->fresh = false;
    WBI_TRY(wbi_array_reserve(allocator, &scene->bodies, 1));
    scene->bodies.items[0] = (wbi_scene_body){.pose.spin.x = 1, .kind = WBI_STATIC};
    scene->bodies.count = 1;
    gathering job = {scene};
    WBI_TRY(visit(&job, WBI_QUERY_BODIES, gather_bodies));
    wbi_colliders emptied = scene->spare;
    scene->spare = scene->colliders;
    scene->colliders = emptied;
    wb_status status = visit(&job, WBI_QUERY_SHAPES, gather_shapes);
    while (job.previous < scene->spare.count) discard(scene, scene->spare.items[job.previous++]);
    scene->spare.count = 0;
    for (uint32_t layer = 0; status == WB_OK && layer < WBI_LAYERS; layer++)
        status = wbi_tree_update(&scene->trees[layer], allocator, &scene->colliders, layer);
    return status;
}

wb_status wbi_scene_refresh(wbi_scene *scene) {
    WBI_TRY(wbi_scene_bind(scene));
    WBI_TRY(make_queries(scene, WBI_SCENE_QUERIES));
    const wb_time *time = wb_resource_get(scene->service.world, WB_TIME);
    if (!time) return wb_last_status();
    // A write through a pointer that was kept leaves no mark. It must not stay unseen into a frame that may be
    // restored.
    bool fresh = scene->fresh && scene->frame == time->frame;
    scene->frame = time->frame;
    scene->fresh = false;
    uint64_t membership = 0;
    for (size_t query = WBI_QUERY_MEMBERS; query < WBI_SCENE_QUERIES; query++) {
        wb_loop loop;
        WBI_TRY(wb_loop_open(scene->queries[query], WB_LOOP_DIRECT, &loop));
        for (const wb_batch *batch; (batch = wb_loop_next(loop));) {
            if (query >= WBI_QUERY_RESHAPED)
                fresh = false;
            else
                membership = wbi_mix(wbi_mix(membership + (uintptr_t)batch->version) + batch->version_seen);
        }
        WBI_TRY(wb_loop_close(loop));
    }
    if (!fresh || membership != scene->membership) WBI_TRY(wbi_scene_gather(scene));
    scene->membership = membership;
    scene->fresh = true;
    return WB_OK;
}

static int compare_colliders(const void *left, const void *right) {
    uint32_t a = (*(wbi_collider *const *)left)->index;
    uint32_t b = (*(wbi_collider *const *)right)->index;
    return (a > b) - (a < b);
}

wb_status wbi_scene_search(const wbi_scene *scene, cpBB box, cpVect path, wbi_colliders *found) {
    found->count = 0;
    for (size_t layer = 0; layer < WBI_LAYERS; layer++)
        WBI_TRY(wbi_tree_search(&scene->trees[layer], &scene->service.allocator, box, path, found));
    if (found->count > 1) qsort((void *)found->items, found->count, sizeof *found->items, compare_colliders);
    return WB_OK;
}

void wbi_scene_free(wbi_scene *scene) {
    const wb_allocator *allocator = &scene->service.allocator;
    drop_queries(scene, scene->service.world);
    for (uint32_t i = 0; i < scene->colliders.count; i++) wbi_free(allocator, scene->colliders.items[i]);
    for (size_t layer = 0; layer < WBI_LAYERS; layer++) wbi_array_free(allocator, &scene->trees[layer].nodes);
    wbi_array_free(allocator, &scene->colliders);
    wbi_array_free(allocator, &scene->spare);
    wbi_array_free(allocator, &scene->bodies);
}
