// Compiles an Effekseer project: its tree of nodes, how each is born and removed, and how it moves.
#include "plugins/particles/effekseer/project.h"

enum { MAX_BURST = 65535, MAX_CHILDREN = 256 };

static const wbi_efk_quantity place = {"XYZ"}, length = {""};
static const wbi_efk_quantity angles = {"XYZ", {0}, {WBI_DEGREE, WBI_DEGREE, WBI_DEGREE}},
                              angle = {"", {0}, {WBI_DEGREE}};

static void refuse_unless_zero(wbi_efk_project *project, const wbi_xml *element, const char *path,
                               const char *feature) {
    if (wbi_efk_number(project, element, path, 0) != 0) wbi_efk_refuse(project, wbi_xml_find(element, path), feature);
}

static void refuse_if_true(wbi_efk_project *project, const wbi_xml *element, const char *path, const char *feature) {
    if (wbi_efk_truth(project, element, path, false)) wbi_efk_refuse(project, wbi_xml_find(element, path), feature);
}

static void refuse_equations(wbi_efk_project *project, const wbi_xml *element) {
    for (const wbi_xml *child = element->first; child; child = child->next) {
        if (strncmp(child->name, "DynamicEquation", 15) == 0) {
            const wbi_xml *index = wbi_efk_either(child, "Index", "");
            if (index->text[0] && wbi_efk_number(project, index, "", -1) >= 0)
                wbi_efk_refuse(project, child, "a dynamic equation");
        } else if (strcmp(child->name, "Children") != 0) {
            refuse_equations(project, child);
        }
    }
}

static void refuse_features(wbi_efk_project *project, const wbi_xml *element) {
    static const char *const triggers[] = {"Generation/Timing",
                                           "Generation/ToStartGeneration",
                                           "Generation/ToStopGeneration",
                                           "Removal/TriggerToRemove",
                                           "TriggerParam/ToRemove",
                                           "TriggerParam/ToStartGeneration",
                                           "TriggerParam/ToStopGeneration"};
    for (const wbi_xml *child = element->first; child; child = child->next) {
        if (!wbi_xml_among(child->name,
                           "Name IsRendered Children CommonValues LocationValues LocationAbsValues RotationValues "
                           "ScalingValues GenerationLocationValues DepthValues RendererCommonValues DrawingValues "
                           "SoundValues ScriptValues KillRulesValues CollisionsValues GpuParticles "
                           "AdvancedRendererCommonValuesValues AdvancedRendererCommonValues2Values")) {
            wbi_efk_refuse(project, child, "an unknown block");
        }
    }
    const wbi_xml *common = wbi_xml_find(element, "CommonValues"),
                  *levels = wbi_xml_find(common, "LodParameter/MatchingLODs");
    for (uint32_t i = 0; i < WBI_LENGTH(triggers); i++) refuse_unless_zero(project, common, triggers[i], "a trigger");
    if (wbi_efk_number(project, levels, "", 15) != 15) wbi_efk_refuse(project, levels, "a level of detail");
    refuse_unless_zero(project, element, "SoundValues/Type", "a sound");
    refuse_unless_zero(project, element, "ScriptValues/Type", "a script");
    refuse_unless_zero(project, element, "KillRulesValues/Type", "a kill rule");
    refuse_if_true(project, element, "CollisionsValues/IsGroundCollisionEnabled", "a collision");
    refuse_if_true(project, element, "CollisionsValues/IsSceneCollisionEnabled", "a collision");
    refuse_if_true(project, element, "GpuParticles/Enabled", "a GPU particle");
    refuse_equations(project, element);
}

static bool read_removal(wbi_efk_project *project, const wbi_xml *common, const char *when, bool fallback) {
    const wbi_xml *flag = wbi_efk_joined(common, "Removal/", when);
    return wbi_efk_truth(project, flag ? flag : wbi_efk_joined(common, "Remove", when), "", fallback);
}

static void read_life(wbi_efk_project *project, const wbi_xml *common, wbi_efk_node *node) {
    static const char *const inheritances[] = {"LocationEffectType", "RotationEffectType", "ScaleEffectType"};
    wbi_efk_expect(project, common,
                   "MaxGeneration LocationEffectType RotationEffectType ScaleEffectType Life Generation Removal "
                   "GenerationTime GenerationTimeOffset RemoveWhenLifeIsExtinct RemoveWhenParentIsRemoved "
                   "RemoveWhenAllChildrenAreRemoved TriggerParam SteeringBehaviorParam LodParameter");
    const wbi_xml *most = wbi_efk_either(common, "MaxGeneration/Value", "MaxGeneration");
    node->max_count = wbi_efk_whole(project, most && most->text[0] ? most : NULL, "", 1, 0, INT32_MAX);
    if (wbi_efk_truth(project, common, "MaxGeneration/Infinite", false)) node->max_count = INT32_MAX;
    wbi_efk_range(project, wbi_xml_find(common, "Life"), 100, node->life);
    wbi_efk_range(project, wbi_efk_either(common, "Generation/GenerationTime", "GenerationTime"), 1, node->interval);
    wbi_efk_range(project, wbi_efk_either(common, "Generation/GenerationTimeOffset", "GenerationTimeOffset"), 0,
                  node->delay);
    // The editor's own lower limits.
    for (int i = 0; i < 2; i++) {
        node->life[i] = fmaxf(node->life[i], 1);
        node->interval[i] = fmaxf(node->interval[i], 0.00001f);
    }
    float first_frame = (1 + fmaxf(-node->delay[0], 0)) * 2 / (node->interval[0] + node->interval[1]);
    if (common && node->max_count > MAX_BURST && first_frame > MAX_BURST) {
        wbi_source_fail(project->source, common->line,
                        "it spawns more than %d instances in one frame: lower MaxGeneration "
                        "or raise GenerationTime",
                        MAX_BURST);
    }
    for (int i = 0; i < 3; i++) {
        node->inherits[i] = wbi_efk_whole(project, common, inheritances[i], WBI_EFK_ALWAYS, 0, WBI_EFK_FROM_ROOT);
    }
    node->dies_of_age = read_removal(project, common, "WhenLifeIsExtinct", true);
    node->dies_with_parent = read_removal(project, common, "WhenParentIsRemoved", false);
    node->dies_with_children = read_removal(project, common, "WhenAllChildrenAreRemoved", false);
}

static int32_t keep_constant(wbi_efk_project *project, const wbi_xml *element, const char *path,
                             const wbi_efk_quantity *quantity) {
    return wbi_efk_keep(project, wbi_efk_constant(project, wbi_xml_find(element, path), quantity));
}

// Types 0 to 2, which location, rotation and scale share.
static wbi_efk_value read_motion(wbi_efk_project *project, const wbi_xml *block, int32_t type, const char *name,
                                 const wbi_efk_quantity *quantity) {
    if (type == 1) return wbi_efk_pva(project, wbi_xml_find(block, "PVA"), name, "Velocity", quantity);
    if (type == 2) return wbi_efk_easing(project, wbi_xml_find(block, "Easing"), quantity);
    return wbi_efk_constant(project, wbi_efk_joined(block, "Fixed/", name), quantity);
}

static wbi_efk_value read_location(wbi_efk_project *project, const wbi_xml *block) {
    int32_t type = wbi_efk_whole(project, block, "Type", 0, 0, 5);
    if (type > 3) wbi_efk_refuse(project, wbi_xml_find(block, "Type"), type == 4 ? "a NURBS curve" : "a view offset");
    if (type == 3) return wbi_efk_curves(project, wbi_xml_find(block, "LocationFCurve/FCurve"), &place);
    return read_motion(project, block, type, "Location", &place);
}

static wbi_efk_value read_rotation(wbi_efk_project *project, const wbi_xml *block, wbi_efk_node *node) {
    int32_t type = wbi_efk_whole(project, block, "Type", 0, 0, 7);
    if (type > 5) wbi_efk_refuse(project, wbi_xml_find(block, "Type"), "turning to the viewpoint or the velocity");
    if (type == 5) return wbi_efk_curves(project, wbi_xml_find(block, "RotationFCurve/FCurve"), &angles);
    if (type != 3 && type != 4) return read_motion(project, block, type, "Rotation", &angles);
    block = wbi_xml_find(block, type == 3 ? "AxisPVA" : "AxisEasing");
    node->rotation_axis = keep_constant(project, block, "Axis", &(wbi_efk_quantity){"XYZ", {0, 1, 0}});
    if (type == 3) return wbi_efk_pva(project, block, "Rotation", "Velocity", &angle);
    return wbi_efk_easing(project, wbi_xml_find(block, "Easing"), &angle);
}

static wbi_efk_value read_scale(wbi_efk_project *project, const wbi_xml *block) {
    static const wbi_efk_quantity each = {"XYZ", {1, 1, 1}}, single = {"", {1}};
    int32_t type = wbi_efk_whole(project, block, "Type", 0, 0, 6);
    if (type == 3) return wbi_efk_pva(project, wbi_xml_find(block, "SinglePVA"), "Scale", "Velocity", &single);
    if (type == 4) return wbi_efk_easing(project, wbi_xml_find(block, "SingleEasing"), &single);
    if (type == 5) return wbi_efk_curves(project, wbi_xml_find(block, "FCurve/FCurve"), &each);
    if (type == 6)
        return wbi_efk_curves(project, wbi_efk_either(block, "SingleFCurve/FCurve", "SingleFCurve"), &single);
    return read_motion(project, block, type, "Scale", &each);
}

static void read_birthplace(wbi_efk_project *project, const wbi_xml *block, wbi_efk_node *node) {
    int32_t *values = node->birth_values;
    node->birth_turns = wbi_efk_truth(project, block, "EffectsRotation", false);
    node->birthplace = wbi_efk_whole(project, block, "Type", WBI_EFK_AT_POINT, 0, WBI_EFK_ON_LINE);
    if (node->birthplace == WBI_EFK_AT_POINT) {
        values[0] = keep_constant(project, block, "Point/Location", &place);
    } else if (node->birthplace == WBI_EFK_ON_SPHERE) {
        values[0] = keep_constant(project, block, "Sphere/Radius", &length);
        values[1] = keep_constant(project, block, "Sphere/RotationX", &angle);
        values[2] = keep_constant(project, block, "Sphere/RotationY", &angle);
    } else if (node->birthplace == WBI_EFK_ON_CIRCLE) {
        values[0] = keep_constant(project, block, "Circle/Radius", &length);
        values[1] = keep_constant(project, block, "Circle/AngleStart", &angle);
        values[2] = keep_constant(project, block, "Circle/AngleEnd", &(wbi_efk_quantity){"", {360}, {WBI_DEGREE}});
        values[3] = keep_constant(project, block, "Circle/AngleNoize", &angle);
        node->division = wbi_efk_whole(project, block, "Circle/Division", 8, 1, INT32_MAX);
        node->order = wbi_efk_whole(project, block, "Circle/Type", WBI_EFK_ANY_ORDER, 0, WBI_EFK_DESCENDING);
        node->circle_axis = wbi_efk_whole(project, block, "Circle/AxisDirection", 2, 0, 2);
    } else if (node->birthplace == WBI_EFK_ON_LINE) {
        values[0] = keep_constant(project, block, "Line/PositionStart", &place);
        values[1] = keep_constant(project, block, "Line/PositionEnd", &place);
        values[2] = keep_constant(project, block, "Line/PositionNoize", &length);
        node->division = wbi_efk_whole(project, block, "Line/Division", 8, 1, INT32_MAX);
        node->order = wbi_efk_whole(project, block, "Line/Type", WBI_EFK_ANY_ORDER, 0, WBI_EFK_ASCENDING);
    } else {
        wbi_efk_refuse(project, wbi_xml_find(block, "Type"), "spawning on a model");
    }
}

static void add_force(wbi_efk_project *project, const wbi_xml *field, bool attracts, const char *power,
                      wbi_efk_node *node) {
    wbi_efk_force force = {.attracts = attracts};
    refuse_unless_zero(project, field, "Falloff/Type", "a force field's falloff");
    if (attracts) {
        force.power = wbi_efk_number(project, field, power, 1);
        force.control = wbi_efk_number(project, field, "AttractiveForce/Control", 1);
        force.range[0] = wbi_efk_number(project, field, "AttractiveForce/MinRange", 0);
        force.range[1] = wbi_efk_number(project, field, "AttractiveForce/MaxRange", 0);
    } else {
        force.gravity = wbi_vec_at(wbi_efk_constant(project, wbi_xml_find(field, "Gravity/Gravity"), &place).low[0]);
    }
    int32_t row = wbi_source_add(project->source, WBI_EFK_FORCES, &force);
    if (node->forces.count++ == 0) node->forces.first = row;
}

static void read_forces(wbi_efk_project *project, const wbi_xml *block, wbi_efk_node *node) {
    static const char *const fields[] = {"",
                                         "a turbulence field",
                                         "a force field",
                                         "a wind field",
                                         "a vortex field",
                                         "a force field",
                                         "a force field",
                                         "a drag field"};
    for (int i = 0; i < WBI_EFK_MAX_FORCES; i++) {
        const wbi_xml *field = wbi_efk_joined(block, "LocalForceField", (char[2]){(char)('1' + i), 0});
        int32_t type = wbi_efk_whole(project, field, "Type", 0, 0, 9);
        if (type >= 8) {
            add_force(project, field, type == 9, "Power", node);
        } else if (type > 0) {
            wbi_efk_refuse(project, wbi_xml_find(field, "Type"), fields[type]);
        }
    }
    // Before 1.60 the fourth field was the block itself.
    int32_t type = wbi_xml_find(block, "LocalForceField4") ? 0 : wbi_efk_whole(project, block, "Type", 0, 0, 2);
    if (type) add_force(project, block, type == 2, "AttractiveForce/Force", node);
}

static bool has_output(wbi_efk_project *project, const wbi_xml *element) {
    if ((wbi_efk_truth(project, element, "IsRendered", true) &&
         wbi_efk_number(project, element, "DrawingValues/Type", 2) != 0) ||
        wbi_efk_number(project, element, "SoundValues/Type", 0) != 0 ||
        wbi_efk_truth(project, element, "GpuParticles/Enabled", false)) {
        return true;
    }
    const wbi_xml *children = wbi_xml_find(element, "Children");
    for (const wbi_xml *child = children ? children->first : NULL; child; child = child->next) {
        if (has_output(project, child)) return true;
    }
    return false;
}

// Layers go by drawing priority, and then by their nodes' order.
static void place_layer(wbi_efk_project *project, const int32_t *priorities) {
    if (!wbi_source_ok(project->source)) return;
    wbi_layer *layers = wbi_document_rows(&project->source->effect, wbi_layer, WBI_LAYERS);
    int32_t at = wbi_document_count(&project->source->effect, WBI_LAYERS) - 1;
    wbi_layer layer = layers[at];
    for (; at > 0 && priorities[layers[at - 1].part] > priorities[layer.part]; at--) layers[at] = layers[at - 1];
    layers[at] = layer;
}

static int32_t read_node(wbi_efk_project *project, const wbi_xml *element, int32_t parent, int32_t *priorities) {
    wbi_efk_node node = {.parent = parent, .division = 1, .sheet = {1, 1}};
    node.rotation_axis = node.model = node.uv_start = node.uv_size = WBI_NO_ROW;
    memset(node.birth_values, 0xFF, sizeof node.birth_values);
    memset(node.colors, 0xFF, sizeof node.colors);
    memset(node.ring, 0xFF, sizeof node.ring);
    refuse_features(project, element);
    read_life(project, wbi_xml_find(element, "CommonValues"), &node);
    node.location = wbi_efk_keep(project, read_location(project, wbi_xml_find(element, "LocationValues")));
    node.rotation = wbi_efk_keep(project, read_rotation(project, wbi_xml_find(element, "RotationValues"), &node));
    node.scale = wbi_efk_keep(project, read_scale(project, wbi_xml_find(element, "ScalingValues")));
    read_birthplace(project, wbi_xml_find(element, "GenerationLocationValues"), &node);
    read_forces(project, wbi_xml_find(element, "LocationAbsValues"), &node);
    wbi_efk_read_looks(project, element, &node);
    priorities[wbi_document_count(&project->source->effect, WBI_EFK_NODES)] =
        wbi_efk_whole(project, element, "DepthValues/DrawingPriority", 0, -255, 255);
    if (node.drawn) place_layer(project, priorities);
    return wbi_source_add(project->source, WBI_EFK_NODES, &node);
}

// How long an instance can hold its place in the pool.
static double longest_stay(const wbi_efk_node *nodes, int32_t row) {
    if (row == WBI_NO_ROW) return INFINITY;
    const wbi_efk_node *node = &nodes[row];
    double stay = node->dies_of_age ? node->life[1] : INFINITY;
    if (node->dies_with_parent) stay = fmin(stay, longest_stay(nodes, node->parent));
    return stay + 2 + (node->fade_out_kind == WBI_EFK_FADE_AFTER_REMOVAL ? node->fade_out[0] + 1 : 0);
}

// Effekseer takes such a scale out of a matrix and puts it back every frame, with the processor's approximate square
// root. That loses about 1% a second, and differently on each make of processor. Over a life it goes unseen.
static void refuse_endless_drift(wbi_efk_project *project, const wbi_xml *element, int32_t row) {
    if (!wbi_source_ok(project->source)) return;
    const wbi_efk_node *nodes = wbi_efk_row(&project->source->effect, node, NODES, 0), *node = &nodes[row];
    bool drifts =
        node->inherits[2] == WBI_EFK_AT_BIRTH && node->inherits[1] == WBI_EFK_ALWAYS && node->parent != WBI_NO_ROW;
    if (!drifts || node->dies_with_children || isfinite(longest_stay(nodes, row))) return;
    wbi_source_fail(project->source, wbi_xml_find(element, "CommonValues/ScaleEffectType")->line,
                    "a scale inherited at birth (CommonValues/ScaleEffectType 1) is not supported on an endless node "
                    "that always inherits "
                    "rotation, where Effekseer shrinks it without limit: inherit the scale always or never");
}

// A subtree that shows nothing is left out, as the editor leaves it out.
static void read_children(wbi_efk_project *project, const wbi_xml *element, int32_t row, int32_t *priorities) {
    wbi_source *source = project->source;
    const wbi_xml *children = wbi_xml_find(element, "Children");
    int32_t count = 0;
    for (const wbi_xml *child = children ? children->first : NULL; child && wbi_source_ok(source);
         child = child->next) {
        const wbi_xml *name = wbi_xml_find(child, "Name");
        wbi_source_enter(source, "node", name ? name->text : "Node");
        if (strcmp(child->name, "Node") != 0) wbi_efk_refuse(project, child, "an unknown block");
        if (!has_output(project, child)) continue;
        if (wbi_document_count(&source->effect, WBI_EFK_NODES) == WBI_EFK_MAX_NODES ||
            (row >= 0 && ++count > MAX_CHILDREN)) {
            wbi_source_fail(source, child->line, "there are more than %d nodes, or more than %d under one node",
                            WBI_EFK_MAX_NODES, MAX_CHILDREN);
            return;
        }
        int32_t added = read_node(project, child, row, priorities);
        refuse_endless_drift(project, child, added);
        read_children(project, child, added, priorities);
    }
}

// At most this many instances of a node exist at some time within any `frames`.
static double most_alive(const wbi_efk_node *nodes, int32_t row, double frames) {
    if (row == WBI_NO_ROW) return 1;
    const wbi_efk_node *node = &nodes[row];
    frames += longest_stay(nodes, row);
    double spawning = fmin(frames, longest_stay(nodes, node->parent)) + fmax(-node->delay[0], 0);
    double each = fmin(node->max_count, spawning / node->interval[0] + 2);
    return fmin(each * most_alive(nodes, node->parent, frames), WBI_EFK_MAX_INSTANCES);
}

// "1.43" is 143, and "0.7CTP1" is 70.
static int32_t version_of(const wbi_xml *element) {
    const char *text = element ? element->text : "";
    if (strspn(text, "0123456789") != 1 || text[1] != '.') return 0;
    size_t digits = strspn(text + 2, "0123456789");
    return (text[0] - '0') * 100 + (digits > 0 ? (text[2] - '0') * 10 : 0) + (digits > 1 ? text[3] - '0' : 0);
}

void wbi_efk_compile(wbi_source *source) {
    const wbi_xml *document = wbi_xml_parse(source, "EffekseerProject"), *root = wbi_xml_find(document, "Root");
    wbi_efk_project *project = wbi_source_scratch(source, sizeof *project);
    int32_t priorities[WBI_EFK_MAX_NODES] = {0};
    if (!root) wbi_source_fail(source, source->line, "the project has no Root");
    if (!project || !root) return;
    project->source = source;
    project->tool_version = version_of(wbi_xml_find(document, "ToolVersion"));
    wbi_efk_whole(project, document, "Version", 0, 0, 3);
    if (project->tool_version >= 190) {
        wbi_source_warn(source, wbi_xml_find(document, "ToolVersion")->line, "the project is newer than Effekseer 1.8");
    }
    read_children(project, root, WBI_NO_ROW, priorities);
    double capacity = 0;
    for (int32_t i = 0; i < wbi_document_count(&source->effect, WBI_EFK_NODES) && wbi_source_ok(source); i++) {
        capacity += floor(most_alive(wbi_efk_row(&source->effect, node, NODES, 0), i, 0));
    }
    wbi_source_add(source, WBI_PLAYBACK,
                   &(wbi_playback){(int32_t)fmin(fmax(capacity, 1), WBI_EFK_MAX_INSTANCES), true, 1});
}
