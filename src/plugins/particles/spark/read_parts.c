// Compiles SPARK's zones, emitters, interpolators and modifiers.
#include "plugins/particles/spark/graph.h"

static const wbi_vec origin = {0, 0, 0}, upward = {0, 1, 0};

static void set_axes(wbi_pose *pose, wbi_vec up, wbi_vec front) {
    pose->axis[2] = wbi_unit(front, (wbi_vec){0, 0, 1});
    pose->axis[0] = wbi_unit(wbi_cross(up, pose->axis[2]), wbi_across(pose->axis[2]));
    pose->axis[1] = wbi_cross(pose->axis[2], pose->axis[0]);
}

static float positive_or(float number, float fallback) {
    return number > 0 ? number : fallback;
}

int32_t wbi_spark_read_zone(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *parent) {
    wbi_spark_zone zone = {.kind = object ? wbi_spark_kind(object) : WBI_SPARK_POINT, .pose = WBI_POSE_IDENTITY};
    zone.pose.origin = wbi_spark_vector(graph, object, "position", origin);
    if (zone.kind == WBI_SPARK_BOX) {
        wbi_vec size = wbi_spark_vector(graph, object, "dimensions", (wbi_vec){1, 1, 1});
        wbi_vec_store(zone.size, (wbi_vec){fabsf(size.x) / 2, fabsf(size.y) / 2, fabsf(size.z) / 2});
        wbi_vec up = wbi_spark_vector(graph, object, "up", upward);
        set_axes(&zone.pose, up, wbi_spark_vector(graph, object, "front", (wbi_vec){0, 0, 1}));
    } else {
        const char *id = zone.kind == WBI_SPARK_CYLINDER ? "axis" : "normal";
        wbi_vec normal = wbi_unit(wbi_spark_vector(graph, object, id, upward), upward);
        set_axes(&zone.pose, normal, wbi_across(normal));
    }
    if (zone.kind == WBI_SPARK_SPHERE) {
        zone.size[0] = positive_or(wbi_spark_number(graph, object, "radius", 1), 0);
    } else if (zone.kind == WBI_SPARK_RING) {
        zone.size[1] = 1;
        wbi_spark_range(graph, object, "radius", zone.size);
        if (zone.size[0] < 0) wbi_spark_refuse(graph, object, "radius", "must not be negative");
    } else if (zone.kind == WBI_SPARK_CYLINDER) {
        zone.size[0] = positive_or(wbi_spark_number(graph, object, "radius", 1), 1);
        zone.size[1] = positive_or(wbi_spark_number(graph, object, "height", 1), 1) / 2;
    }
    wbi_pose place = wbi_spark_pose(graph, object, parent);
    place = wbi_pose_chain(&place, &zone.pose);
    zone.pose = wbi_pose_unscaled(&place);
    return wbi_source_add(graph->source, WBI_SPARK_ZONES, &zone);
}

int32_t wbi_spark_read_emitter(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *pose) {
    wbi_spark_emitter emitter = {.kind = wbi_spark_kind(object), .tank = {-1, -1}, .force = {1, 1}};
    emitter.zone = wbi_spark_read_zone(graph, wbi_spark_object(graph, object, "zone", WBI_SPARK_A_ZONE), pose);
    const wbi_xml *normal_zone = wbi_spark_object(graph, object, "normal zone", WBI_SPARK_A_ZONE);
    emitter.normal_zone = normal_zone ? wbi_spark_read_zone(graph, normal_zone, pose) : emitter.zone;
    emitter.full = wbi_spark_truth(graph, object, "full", true);
    emitter.flow = wbi_spark_number(graph, object, "flow", 1);
    wbi_spark_whole_range(graph, object, "tank", -WBI_SPARK_MAX_TANK, WBI_SPARK_MAX_TANK, emitter.tank);
    if (emitter.tank[0] < 0) emitter.tank[0] = emitter.tank[1] = -1;
    if (emitter.flow < 0 && emitter.tank[0] < 0) {
        wbi_spark_refuse(graph, object, "flow", "empties the tank at once, and the tank is endless: give it a size");
    }
    wbi_spark_range(graph, object, "force", emitter.force);
    if (wbi_spark_truth(graph, object, "inverted normals", false)) {
        for (int i = 0; i < 2; i++) emitter.force[i] = -emitter.force[i];
    }
    wbi_vec direction = wbi_spark_vector(graph, object, "direction", (wbi_vec){0, 0, -1});
    emitter.direction = wbi_unit(wbi_pose_direction(pose, direction), origin);
    float angles[2] = {0, 0};
    wbi_spark_range(graph, object, "angles", angles);
    for (int i = 0; i < 2; i++) emitter.cosines[i] = wbi_phasor_of(wbi_within(angles[i], 0, WBI_TURN) / 2).cosine;
    return wbi_source_add(graph->source, WBI_SPARK_EMITTERS, &emitter);
}

int32_t wbi_spark_read_parameter(wbi_spark_graph *graph, const wbi_xml *object, const char *id) {
    static const char *const names[] = {"PARAM_SCALE",         "PARAM_MASS",           "PARAM_ANGLE",
                                        "PARAM_TEXTURE_INDEX", "PARAM_ROTATION_SPEED", NULL};
    return WBI_SPARK_SCALE + wbi_spark_choice(graph, object, id, names, 0);
}

static void add_key(wbi_spark_graph *graph, wbi_spark_interpolator *interpolator, bool of_color, double at, double low,
                    double high) {
    wbi_spark_key key = {.at = (float)at};
    if (of_color) {
        key.color[0] = (int32_t)(uint32_t)low;
        key.color[1] = (int32_t)(uint32_t)high;
    } else {
        key.value[0] = (float)low;
        key.value[1] = (float)high;
    }
    wbi_source_add(graph->source, WBI_SPARK_KEYS, &key);
    interpolator->keys.count++;
    interpolator->ranged |= low != high;
}

static void read_graph(wbi_spark_graph *graph, const wbi_xml *object, bool of_color, wbi_spark_interpolator *out) {
    static const char *const overs[] = {"INTERPOLATOR_LIFETIME", "INTERPOLATOR_AGE", "INTERPOLATOR_PARAM",
                                        "INTERPOLATOR_VELOCITY", NULL};
    wbi_spark_item item = of_color ? WBI_SPARK_COLORS : WBI_SPARK_NUMBERS;
    double at[WBI_SPARK_MAX_LIST] = {0}, low[WBI_SPARK_MAX_LIST] = {0}, high[WBI_SPARK_MAX_LIST] = {0};
    int32_t count = wbi_spark_items(graph, object, "graph keys", WBI_SPARK_NUMBERS, 1, WBI_SPARK_MAX_LIST, at);
    if (count == 0) wbi_spark_refuse(graph, object, "graph keys", "is missing");
    if (!wbi_spark_items(graph, object, "graph values", item, count, count, low)) {
        wbi_spark_refuse(graph, object, "graph values", "is missing");
    }
    if (!wbi_spark_items(graph, object, "graph values 2", item, count, count, high)) memcpy(high, low, sizeof low);
    // In ascending order; of equal keys the first stands.
    for (int32_t previous = -1, next = 0; next >= 0; previous = next) {
        next = -1;
        for (int32_t i = 0; i < count; i++) {
            if ((previous < 0 || (float)at[i] > (float)at[previous]) && (next < 0 || at[i] < at[next])) next = i;
        }
        if (next >= 0) add_key(graph, out, of_color, at[next], low[next], high[next]);
    }
    out->kind = WBI_SPARK_GRAPH;
    out->over = wbi_spark_choice(graph, object, "interpolation type", overs, WBI_SPARK_OVER_LIFE);
    out->loop = wbi_spark_truth(graph, object, "looping enabled", false);
    out->offset_variation = wbi_spark_number(graph, object, "offset variation", 0);
    out->scale_variation = wbi_spark_number(graph, object, "scale variation", 0);
}

int32_t wbi_spark_read_interpolator(wbi_spark_graph *graph, const wbi_xml *object, bool of_color) {
    wbi_spark_interpolator out = {.keys = {wbi_document_count(&graph->source->effect, WBI_SPARK_KEYS), 0}};
    out.parameter = wbi_spark_read_parameter(graph, object, "interpolation param");
    int32_t kind = wbi_spark_kind(object);
    if (kind == WBI_SPARK_KEYED) {
        read_graph(graph, object, of_color, &out);
        return wbi_source_add(graph->source, WBI_SPARK_INTERPOLATORS, &out);
    }
    size_t keys = kind == WBI_SPARK_SIMPLE || kind == WBI_SPARK_RANGES ? 2 : 1;
    size_t ends = kind == WBI_SPARK_RANDOM_INITIALIZER || kind == WBI_SPARK_RANGES ? 2 : 1;
    double values[4];
    for (int i = 0; i < 4; i++) values[i] = of_color ? UINT32_MAX : 0;
    int32_t count = (int32_t)(keys * ends);
    if (wbi_spark_items(graph, object, count == 1 ? "value" : "values", of_color ? WBI_SPARK_COLORS : WBI_SPARK_NUMBERS,
                        keys == 1 ? 1 : count, count, values) == 1) {
        values[1] = values[0];
    }
    for (size_t i = 0; i < keys; i++) {
        add_key(graph, &out, of_color, (double)i, values[i * ends], values[i * ends + ends - 1]);
    }
    out.kind = keys == 1 ? WBI_SPARK_INITIALIZER : WBI_SPARK_BLEND;
    return wbi_source_add(graph->source, WBI_SPARK_INTERPOLATORS, &out);
}

void wbi_spark_read_spawning(wbi_spark_graph *graph, const wbi_xml *object, int32_t *emitter, int32_t *target) {
    const wbi_xml *base = wbi_spark_object(graph, object, "base emitter", WBI_SPARK_AN_EMITTER);
    const wbi_xml *group = wbi_spark_object(graph, object, "target group", WBI_SPARK_A_GROUP);
    if (!base) {
        wbi_spark_refuse(graph, object, "base emitter", "is missing");
    } else if (!group || group->mark == 0) {
        wbi_spark_refuse(graph, object, "target group", "must be one of the System's groups");
    } else {
        *emitter = wbi_spark_read_emitter(graph, base, &WBI_POSE_IDENTITY);
        *target = group->mark - 1;
    }
}

static void read_zone_test(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *pose,
                           wbi_spark_modifier *out) {
    static const char *const tests[] = {"ZONE_TEST_INSIDE",
                                        "ZONE_TEST_OUTSIDE",
                                        "ZONE_TEST_INTERSECT",
                                        "ZONE_TEST_ENTER",
                                        "ZONE_TEST_LEAVE",
                                        "ZONE_TEST_ALWAYS",
                                        NULL};
    const wbi_xml *zone = wbi_spark_object(graph, object, "zone", WBI_SPARK_A_ZONE);
    out->zone = wbi_spark_read_zone(graph, zone, pose);
    out->test = wbi_spark_choice(graph, object, "zone test", tests,
                                 out->kind == WBI_SPARK_OBSTACLE ? WBI_SPARK_INTERSECT : WBI_SPARK_INSIDE);
    bool crossing = out->test >= WBI_SPARK_INTERSECT && out->test <= WBI_SPARK_LEAVE;
    if (out->kind == WBI_SPARK_LINEAR_FORCE ? crossing : out->test == WBI_SPARK_ALWAYS) {
        wbi_spark_refuse(graph, object, "zone test", "is not supported by this modifier");
    } else if (crossing && zone && wbi_spark_kind(zone) == WBI_SPARK_CYLINDER) {
        wbi_spark_refuse(graph, object, "zone test", "is not supported on a Cylinder, which has only an inside");
    }
}

static void read_linear_force(wbi_spark_graph *graph, const wbi_xml *object, wbi_spark_modifier *out) {
    static const char *const powers[] = {"FACTOR_CONSTANT", "FACTOR_LINEAR", "FACTOR_QUADRATIC", "FACTOR_CUBIC", NULL};
    out->vector = wbi_spark_vector(graph, object, "value", origin);
    out->amount = wbi_spark_number(graph, object, "coefficient", 1);
    out->relative = wbi_spark_truth(graph, object, "relative value", false);
    out->squared = wbi_spark_truth(graph, object, "squared speed", false) && out->relative;
    out->parameter = wbi_spark_read_parameter(graph, object, "parameter");
    if (wbi_spark_text(object, "parameter", NULL))
        out->power = wbi_spark_choice(graph, object, "factor type", powers, 1);
}

static void read_random_force(wbi_spark_graph *graph, const wbi_xml *object, wbi_spark_modifier *out) {
    double ends[6] = {0};
    const double *last = ends + (wbi_spark_items(graph, object, "values", WBI_SPARK_VECTORS, 1, 2, ends) == 2 ? 3 : 0);
    out->vector = (wbi_vec){(float)ends[0], (float)ends[1], (float)ends[2]};
    out->vector_max = (wbi_vec){(float)last[0], (float)last[1], (float)last[2]};
    out->period[0] = out->period[1] = 1;
    wbi_spark_range(graph, object, "period", out->period);
    if (out->period[0] <= 0) wbi_spark_refuse(graph, object, "period", "must be above 0");
}

static void read_vortex(wbi_spark_graph *graph, const wbi_xml *object, wbi_spark_modifier *out) {
    out->vector = wbi_spark_vector(graph, object, "direction", upward);
    out->amount = wbi_spark_number(graph, object, "rotation speed", 1);
    out->second = wbi_spark_number(graph, object, "attraction speed", 0);
    out->eye_radius = fabsf(wbi_spark_number(graph, object, "eye radius", 0));
    out->angular = wbi_spark_truth(graph, object, "angular speed enabled", false);
    out->linear = wbi_spark_truth(graph, object, "linear speed enabled", false);
    out->kills = wbi_spark_truth(graph, object, "killing particles enabled", false);
}

static void read_settings(wbi_spark_graph *graph, const wbi_xml *object, wbi_spark_modifier *out) {
    switch (out->kind) {
    case WBI_SPARK_VORTEX:
        read_vortex(graph, object, out);
        break;
    case WBI_SPARK_GRAVITY:
        out->vector = wbi_spark_vector(graph, object, "value", origin);
        break;
    case WBI_SPARK_POINT_MASS:
        out->amount = wbi_spark_number(graph, object, "mass", 1);
        out->second = positive_or(wbi_spark_number(graph, object, "offset", 0), 0.01f);
        break;
    case WBI_SPARK_LINEAR_FORCE:
        read_linear_force(graph, object, out);
        break;
    case WBI_SPARK_RANDOM_FORCE:
        read_random_force(graph, object, out);
        break;
    case WBI_SPARK_OBSTACLE:
        out->amount = wbi_spark_number(graph, object, "bouncing ratio", 1);
        out->second = wbi_spark_number(graph, object, "friction", 1);
        break;
    case WBI_SPARK_COLLIDER:
        out->amount = wbi_spark_number(graph, object, "elasticity", 1);
        if (out->amount < 0) out->amount = 1;
        break;
    case WBI_SPARK_FRICTION:
        out->amount = wbi_spark_number(graph, object, "value", 0);
        break;
    case WBI_SPARK_ATTACHER:
        wbi_spark_read_spawning(graph, object, &out->emitter, &out->target);
        out->oriented = wbi_spark_truth(graph, object, "orientation enabled", false);
        out->rotated = wbi_spark_truth(graph, object, "rotation enabled", false) && out->oriented;
        break;
    default:
        break;
    }
}

static void read_modifier(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *parent) {
    wbi_spark_modifier out = {.kind = wbi_spark_kind(object), .parameter = WBI_SPARK_SCALE};
    out.local = wbi_spark_truth(graph, object, "local", true) && !wbi_spark_truth(graph, object, "shared", false);
    wbi_pose pose = wbi_spark_pose(graph, object, out.local ? parent : &WBI_POSE_IDENTITY);
    read_settings(graph, object, &out);
    if (out.kind == WBI_SPARK_LINEAR_FORCE || out.kind == WBI_SPARK_OBSTACLE || out.kind == WBI_SPARK_DESTROYER) {
        read_zone_test(graph, object, &pose, &out);
    }
    out.position = wbi_pose_point(&pose, wbi_spark_vector(graph, object, "position", origin));
    out.vector = wbi_pose_direction(&pose, out.vector);
    out.vector_max = wbi_pose_direction(&pose, out.vector_max);
    wbi_source_add(graph->source, WBI_SPARK_MODIFIERS, &out);
}

wbi_slice wbi_spark_read_modifiers(wbi_spark_graph *graph, const wbi_xml *group, const wbi_pose *parent) {
    // The first kind of each stage: positions, forces, collisions, friction, attachers. Within one, file order holds.
    static const int32_t stages[] = {WBI_SPARK_ROTATOR,  WBI_SPARK_GRAVITY,  WBI_SPARK_OBSTACLE,
                                     WBI_SPARK_FRICTION, WBI_SPARK_ATTACHER, WBI_SPARK_ATTACHER + 1};
    wbi_spark_objects list;
    wbi_spark_objects_of(graph, group, "modifiers", WBI_SPARK_A_MODIFIER, &list);
    wbi_slice rows = {wbi_document_count(&graph->source->effect, WBI_SPARK_MODIFIERS), 0};
    for (uint32_t stage = 0; stage + 1 < WBI_LENGTH(stages); stage++) {
        for (int32_t i = 0; i < list.count; i++) {
            int32_t kind = wbi_spark_kind(list.items[i]);
            if (kind < stages[stage] || kind >= stages[stage + 1]) continue;
            if (!wbi_spark_truth(graph, list.items[i], "active", true)) continue;
            read_modifier(graph, list.items[i], parent);
            rows.count++;
        }
    }
    return rows;
}
