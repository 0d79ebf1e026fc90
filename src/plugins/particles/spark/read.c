// Compiles a SPARK system: its groups, with their actions and renderers.
//
// A group's element is marked with its row plus 1, and so is an emitter's. An action set's is marked while it is read.
#include "plugins/particles/spark/graph.h"

enum { MAX_ACTION_VISITS = 1024 };

static void add_actions(wbi_spark_graph *graph, wbi_xml *object, wbi_slice *rows, int32_t *visits) {
    if (!wbi_source_ok(graph->source) || !wbi_spark_truth(graph, object, "active", true)) return;
    if (object->mark) {
        wbi_spark_refuse(graph, object, "actions", "has a cyclic reference: the set contains itself");
    } else if (++*visits > MAX_ACTION_VISITS || rows->count == WBI_SPARK_MAX_LIST) {
        wbi_spark_refuse(graph, object, "actions", "makes more than 256 actions for one group");
    } else if (wbi_spark_kind(object) == WBI_SPARK_SPAWN_ACTION) {
        wbi_spark_action action = {.count = {1, 1}};
        wbi_spark_whole_range(graph, object, "spawning numbers", 0, WB_PARTICLE_MAX_CAPACITY, action.count);
        wbi_spark_read_spawning(graph, object, &action.emitter, &action.target);
        wbi_source_add(graph->source, WBI_SPARK_ACTIONS, &action);
        rows->count++;
    } else {
        wbi_spark_objects *list = wbi_alloc(graph->source->allocator, sizeof *list);
        if (!wbi_source_check(graph->source, list ? WB_OK : WB_ERROR_MEMORY) || !list) return;
        wbi_spark_objects_of(graph, object, "actions", WBI_SPARK_AN_ACTION, list);
        object->mark = 1;
        for (int32_t i = 0; i < list->count; i++) add_actions(graph, list->items[i], rows, visits);
        object->mark = 0;
        wbi_free(graph->source->allocator, list);
    }
}

static wbi_slice read_actions(wbi_spark_graph *graph, const wbi_xml *group, const char *id) {
    wbi_slice rows = {wbi_document_count(&graph->source->effect, WBI_SPARK_ACTIONS), 0};
    wbi_xml *action = wbi_spark_object(graph, group, id, WBI_SPARK_AN_ACTION);
    int32_t visits = 0;
    if (action) add_actions(graph, action, &rows, &visits);
    return rows;
}

static wbi_slice read_feeds(wbi_spark_graph *graph, const wbi_xml *group, const wbi_pose *parent) {
    wbi_spark_objects list;
    wbi_spark_objects_of(graph, group, "emitters", WBI_SPARK_AN_EMITTER, &list);
    wbi_slice rows = {wbi_document_count(&graph->source->effect, WBI_SPARK_FEEDS), 0};
    for (int32_t i = 0; i < list.count; i++) {
        wbi_xml *emitter = list.items[i];
        if (!wbi_spark_truth(graph, emitter, "active", true)) continue;
        wbi_pose pose = wbi_spark_pose(graph, emitter, parent);
        if (!emitter->mark) emitter->mark = wbi_spark_read_emitter(graph, emitter, &pose) + 1;
        wbi_source_add(graph->source, WBI_SPARK_FEEDS, &(wbi_spark_feed){emitter->mark - 1});
        rows.count++;
    }
    return rows;
}

// A renderer has no blend mode of its own: the name of its shader says which. "Mul" there means ordinary blending.
static int32_t blend_of(const char *shader) {
    const char *name = shader && strrchr(shader, '/') ? strrchr(shader, '/') : shader;
    if (name && strstr(name, "Add")) return WB_PARTICLE_BLEND_ADD;
    return name && strstr(name, "Sub") ? WB_PARTICLE_BLEND_SUBTRACT : WB_PARTICLE_BLEND_ALPHA;
}

static void read_layer(wbi_spark_graph *graph, const wbi_xml *group, const wbi_xml *renderer) {
    wbi_source *source = graph->source;
    wbi_source_enter(source, "Group", wbi_xml_attribute(group, "name"));
    uint32_t line = renderer->line;
    const char *written = wbi_spark_text(renderer, "effect", &line);
    const char *shader = wbi_source_path(source, line, written, true);
    written = wbi_spark_text(renderer, "texture", &line);
    const char *texture = wbi_source_path(source, line, written, false);
    if (texture) wbi_source_depend(source, line, texture);
    if (wbi_spark_text(renderer, "draw size", &line))
        wbi_source_warn(source, line, "`draw size` has no effect: a sprite frame follows from the measured bounds");

    wbi_layer layer = {.part = group->mark - 1, .blend = blend_of(shader), .intensity = 1};
    layer.texture = wbi_source_text(source, texture);
    layer.shader = wbi_source_text(source, shader);
    layer.filter = WB_PARTICLE_FILTER_LINEAR;
    layer.wrap = WB_PARTICLE_WRAP_CLAMP;
    layer.flags = WB_PARTICLE_DEPTH_TEST;
    if (wbi_spark_truth(graph, renderer, "depth write", false)) layer.flags |= WB_PARTICLE_DEPTH_WRITE;
    float threshold = wbi_spark_number(graph, renderer, "alpha threshold", 1);
    if (wbi_spark_truth(graph, renderer, "alpha test", false)) layer.alpha_cutoff = threshold;
    if (wbi_spark_truth(graph, group, "sorting enabled", false)) layer.sort = WBI_FAR_FIRST;
    wbi_source_add(source, WBI_LAYERS, &layer);
}

static void read_quad(wbi_spark_graph *graph, const wbi_xml *renderer, float radius, wbi_spark_group *out) {
    static const char *const looks[] = {"LOOK_CAMERA_PLANE", "LOOK_CAMERA_POINT", "LOOK_AXIS", "LOOK_POINT", NULL};
    static const char *const ups[] = {"UP_CAMERA", "UP_DIRECTION", "UP_AXIS", "UP_POINT", NULL};
    static const char *const locks[] = {"LOCK_LOOK", "LOCK_UP", NULL};
    double scale[2] = {1, 1}, atlas[2] = {1, 1};
    wbi_spark_items(graph, renderer, "scale", WBI_SPARK_NUMBERS, 1, 2, scale);
    wbi_spark_whole_range(graph, renderer, "atlas dimensions", 1, WBI_SPARK_MAX_ATLAS, (int32_t[2]){0});
    wbi_spark_items(graph, renderer, "atlas dimensions", WBI_SPARK_NUMBERS, 1, 2, atlas);
    for (int i = 0; i < 2 && wbi_source_ok(graph->source); i++) {
        out->quad[i] = radius * (float)scale[i];
        out->atlas[i] = (int32_t)atlas[i];
    }
    out->look = wbi_spark_choice(graph, renderer, "look orientation", looks, WBI_SPARK_LOOK_CAMERA_PLANE);
    out->up = wbi_spark_choice(graph, renderer, "up orientation", ups, WBI_SPARK_UP_CAMERA);
    out->lock_up = wbi_spark_choice(graph, renderer, "locked axis", locks, 1);
    out->look_vector = wbi_spark_vector(graph, renderer, "locked look vector", (wbi_vec){0, 0, 1});
    out->up_vector = wbi_spark_vector(graph, renderer, "locked up vector", (wbi_vec){0, 1, 0});
}

static void read_interpolators(wbi_spark_graph *graph, const wbi_xml *group, wbi_spark_group *out) {
    static const char *const ids[] = {"color interpolator",         "scale interpolator",
                                      "mass interpolator",          "angle interpolator",
                                      "texture index interpolator", "rotation speed interpolator"};
    for (int i = 0; i < WBI_SPARK_PARAMETERS; i++) {
        bool of_color = i == WBI_SPARK_COLOR;
        const wbi_xml *object = wbi_spark_object(
            graph, group, ids[i], of_color ? WBI_SPARK_A_COLOR_INTERPOLATOR : WBI_SPARK_A_FLOAT_INTERPOLATOR);
        out->interpolators[i] = object ? wbi_spark_read_interpolator(graph, object, of_color) : WBI_NO_ROW;
    }
}

static void check_group(wbi_spark_graph *graph, const wbi_xml *object, const wbi_spark_group *group) {
    wbi_source *source = graph->source;
    if (group->life[0] <= 0) wbi_spark_refuse(graph, object, "life time", "must be above 0");
    bool feeds_itself = false;
    for (int32_t i = 0; i < group->modifiers.count && wbi_source_ok(source); i++) {
        const wbi_spark_modifier *modifier =
            wbi_spark_row(&source->effect, modifier, MODIFIERS, group->modifiers.first + i);
        feeds_itself |= modifier->kind == WBI_SPARK_ATTACHER && modifier->target == object->mark - 1;
        if (modifier->kind == WBI_SPARK_COLLIDER && group->capacity > WBI_SPARK_MAX_COLLIDING) {
            wbi_spark_refuse(graph, object, "capacity", "must be at most 20000 in a group with a Collider");
        }
    }
    for (int32_t i = 0; i < group->birth_actions.count + group->death_actions.count && wbi_source_ok(source); i++) {
        const wbi_spark_action *action =
            wbi_spark_row(&source->effect, action, ACTIONS, group->birth_actions.first + i);
        feeds_itself |= action->target == object->mark - 1;
    }
    if (feeds_itself) {
        wbi_source_enter(source, "Group", wbi_xml_attribute(object, "name"));
        wbi_source_warn(source, object->line, "it is its own `target group`; as in SPARK, those births are lost");
    }
}

static void read_group(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *parent, wbi_playback *playback) {
    wbi_spark_group group = {.life = {1, 1}, .atlas = {1, 1}};
    int32_t capacity[2] = {100, 100};
    wbi_spark_whole_range(graph, object, "capacity", 1, WB_PARTICLE_MAX_CAPACITY, capacity);
    group.capacity = capacity[1];
    wbi_spark_range(graph, object, "life time", group.life);
    group.immortal = wbi_spark_truth(graph, object, "immortal", false);
    group.still = wbi_spark_truth(graph, object, "still", false);
    double radii[2] = {1, 0};
    if (wbi_spark_items(graph, object, "radius", WBI_SPARK_NUMBERS, 1, 2, radii) == 1) radii[1] = radii[0];
    group.physical_radius = (float)fmax(radii[1], 0);

    wbi_pose pose = wbi_spark_pose(graph, object, parent);
    read_interpolators(graph, object, &group);
    group.feeds = read_feeds(graph, object, &pose);
    group.modifiers = wbi_spark_read_modifiers(graph, object, &pose);
    group.birth_actions = read_actions(graph, object, "birth action");
    group.death_actions = read_actions(graph, object, "death action");
    const wbi_xml *renderer = wbi_spark_object(graph, object, "renderer", WBI_SPARK_A_RENDERER);
    playback->draw_in_scene |= wbi_spark_truth(graph, renderer, "draw in scene", false);
    if (renderer && wbi_spark_truth(graph, renderer, "active", true)) {
        read_quad(graph, renderer, (float)fmax(radii[0], 0), &group);
        read_layer(graph, object, renderer);
    }
    check_group(graph, object, &group);
    wbi_source_add(graph->source, WBI_SPARK_GROUPS, &group);

    playback->prewarm = fmaxf(playback->prewarm, fminf(group.life[1], 60));
    playback->capacity += group.capacity;
    if (playback->capacity > WB_PARTICLE_MAX_CAPACITY) {
        wbi_spark_refuse(graph, object, "capacity", "brings the system to more than 1000000 particles");
    }
}

static void read_system(wbi_spark_graph *graph) {
    wbi_source *source = graph->source;
    source->line = graph->system->line;
    wbi_spark_objects groups;
    wbi_spark_objects_of(graph, graph->system, "groups", WBI_SPARK_A_GROUP, &groups);
    for (int32_t i = 0; i < groups.count; i++) groups.items[i]->mark = i + 1;
    wbi_pose pose = wbi_spark_pose(graph, graph->system, &WBI_POSE_IDENTITY);
    wbi_playback playback = {0};
    for (int32_t i = 0; i < groups.count && wbi_source_ok(source); i++) {
        read_group(graph, groups.items[i], &pose, &playback);
    }
    if (wbi_document_count(&source->effect, WBI_SPARK_FEEDS) == 0) {
        wbi_source_enter(source, NULL, NULL);
        wbi_source_fail(source, source->line,
                        "the system never shows a visible particle: no group has an active emitter");
    }
    wbi_source_add(source, WBI_PLAYBACK, &playback);
}

void wbi_spark_compile(wbi_source *source) {
    wbi_spark_graph graph;
    if (wbi_spark_graph_open(&graph, source)) read_system(&graph);
    wbi_spark_graph_close(&graph);
}
