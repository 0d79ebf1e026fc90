// Checks a .spark file against the known types, follows its references and parses its values.
#include "plugins/particles/spark/graph.h"

#include "base/text.h"

#include <stdio.h>

typedef struct object_type {
    const char *name;
    wbi_spark_family family;
    int32_t kind;
    const char *attribs; // Besides `name`, `shared` and those of its family. Each ends with a comma.
} object_type;

#define GRAPH_ATTRIBS                                                                                                  \
    "graph keys,graph values,graph values 2,interpolation type,interpolation param,looping enabled,scale variation,"   \
    "offset variation,"
#define INTERPOLATORS(prefix, family)                                                                                  \
    {prefix "DefaultInitializer", family, WBI_SPARK_DEFAULT_INITIALIZER, "value,"},                                    \
        {prefix "RandomInitializer", family, WBI_SPARK_RANDOM_INITIALIZER, "values,"},                                 \
        {prefix "SimpleInterpolator", family, WBI_SPARK_SIMPLE, "values,"},                                            \
        {prefix "RandomInterpolator", family, WBI_SPARK_RANGES, "values,"}, {                                          \
        prefix "GraphInterpolator", family, WBI_SPARK_KEYED, GRAPH_ATTRIBS                                             \
    }

static const object_type types[] = {
    {"System", WBI_SPARK_A_SYSTEM, 0, "groups,bounds,"},
    {"Group", WBI_SPARK_A_GROUP, 0,
     "capacity,life time,immortal,still,distance computation enabled,sorting enabled,radius,color interpolator,"
     "scale interpolator,mass interpolator,angle interpolator,texture index interpolator,rotation speed interpolator,"
     "emitters,modifiers,birth action,death action,renderer,"},
    {"Point", WBI_SPARK_A_ZONE, WBI_SPARK_POINT, ""},
    {"Sphere", WBI_SPARK_A_ZONE, WBI_SPARK_SPHERE, "radius,"},
    {"Plane", WBI_SPARK_A_ZONE, WBI_SPARK_PLANE, "normal,"},
    {"Box", WBI_SPARK_A_ZONE, WBI_SPARK_BOX, "dimensions,front,up,"},
    {"Ring", WBI_SPARK_A_ZONE, WBI_SPARK_RING, "normal,radius,"},
    {"Cylinder", WBI_SPARK_A_ZONE, WBI_SPARK_CYLINDER, "height,radius,axis,"},
    {"StaticEmitter", WBI_SPARK_AN_EMITTER, WBI_SPARK_STATIC, ""},
    {"RandomEmitter", WBI_SPARK_AN_EMITTER, WBI_SPARK_RANDOM, ""},
    {"StraightEmitter", WBI_SPARK_AN_EMITTER, WBI_SPARK_STRAIGHT, "direction,"},
    {"SphericEmitter", WBI_SPARK_AN_EMITTER, WBI_SPARK_SPHERIC, "direction,angles,"},
    {"NormalEmitter", WBI_SPARK_AN_EMITTER, WBI_SPARK_NORMAL, "normal zone,inverted normals,"},
    {"Rotator", WBI_SPARK_A_MODIFIER, WBI_SPARK_ROTATOR, ""},
    {"Vortex", WBI_SPARK_A_MODIFIER, WBI_SPARK_VORTEX,
     "position,direction,rotation speed,attraction speed,angular speed enabled,linear speed enabled,eye radius,"
     "killing particles enabled,"},
    {"Gravity", WBI_SPARK_A_MODIFIER, WBI_SPARK_GRAVITY, "value,"},
    {"PointMass", WBI_SPARK_A_MODIFIER, WBI_SPARK_POINT_MASS, "position,mass,offset,"},
    {"LinearForce", WBI_SPARK_A_MODIFIER, WBI_SPARK_LINEAR_FORCE,
     "zone,zone test,value,relative value,squared speed,parameter,factor type,coefficient,"},
    {"RandomForce", WBI_SPARK_A_MODIFIER, WBI_SPARK_RANDOM_FORCE, "values,period,"},
    {"Obstacle", WBI_SPARK_A_MODIFIER, WBI_SPARK_OBSTACLE, "zone,zone test,bouncing ratio,friction,"},
    {"Destroyer", WBI_SPARK_A_MODIFIER, WBI_SPARK_DESTROYER, "zone,zone test,"},
    {"Collider", WBI_SPARK_A_MODIFIER, WBI_SPARK_COLLIDER, "elasticity,"},
    {"Friction", WBI_SPARK_A_MODIFIER, WBI_SPARK_FRICTION, "value,"},
    {"EmitterAttacher", WBI_SPARK_A_MODIFIER, WBI_SPARK_ATTACHER,
     "base emitter,target group,orientation enabled,rotation enabled,"},
    {"SpawnParticlesAction", WBI_SPARK_AN_ACTION, WBI_SPARK_SPAWN_ACTION,
     "spawning numbers,base emitter,target group,"},
    {"ActionSet", WBI_SPARK_AN_ACTION, WBI_SPARK_ACTION_SET, "actions,"},
    {"SparkQuadRenderer", WBI_SPARK_A_RENDERER, 0,
     "alpha test,depth write,alpha threshold,draw in scene,effect,texture,scale,atlas dimensions,look orientation,"
     "up orientation,locked axis,locked look vector,locked up vector,draw size,"},
    INTERPOLATORS("Float", WBI_SPARK_A_FLOAT_INTERPOLATOR),
    INTERPOLATORS("Color", WBI_SPARK_A_COLOR_INTERPOLATOR),
};

static const struct {
    const char *noun, *attribs;
} families[] = {{"a System", "transform,"},
                {"a Group", "transform,"},
                {"a zone", "transform,position,"},
                {"an emitter", "transform,active,tank,flow,force,zone,full,"},
                {"a modifier", "transform,active,local,"},
                {"an action", "active,"},
                {"a renderer", "active,"},
                {"a Float interpolator", ""},
                {"a Color interpolator", ""}};

static const object_type *type_of(const wbi_xml *object) {
    for (uint32_t i = 0; i < WBI_LENGTH(types); i++) {
        if (strcmp(types[i].name, object->name) == 0) return &types[i];
    }
    return NULL;
}

int32_t wbi_spark_kind(const wbi_xml *object) {
    const object_type *type = type_of(object);
    return type ? type->kind : 0;
}

static bool listed(const char *id, const char *list) {
    for (size_t length; *list; list += length + 1) {
        length = strcspn(list, ",");
        if (strncmp(id, list, length) == 0 && !id[length]) return true;
    }
    return false;
}

static const wbi_xml *attrib_of(const wbi_xml *object, const char *id) {
    for (const wbi_xml *attrib = object ? object->first : NULL; attrib; attrib = attrib->next) {
        const char *its = wbi_xml_attribute(attrib, "id");
        if (its && strcmp(its, id) == 0) return attrib;
    }
    return NULL;
}

// Names the object, or else the nearest one around it that has a name.
static void enter(wbi_spark_graph *graph, const wbi_xml *object) {
    const wbi_xml *named = object;
    while (named && !wbi_xml_attribute(named, "name")) named = named->parent;
    char kind[96];
    bool inside = named && named != object;
    snprintf(kind, sizeof kind, "%.40s%s%.40s", object->name, inside ? " in " : "", inside ? named->name : "");
    wbi_source_enter(graph->source, kind, wbi_xml_attribute(named, "name"));
}

void wbi_spark_refuse(wbi_spark_graph *graph, const wbi_xml *object, const char *id, const char *why) {
    const wbi_xml *attrib = attrib_of(object, id);
    const char *value = wbi_xml_attribute(attrib, "value");
    enter(graph, object);
    wbi_source_fail(graph->source, (attrib ? attrib : object)->line, "`%s`%s%.80s%s %s", id, value ? " (\"" : "",
                    value ? value : "", value ? "\")" : "", why);
}

static void check_object(wbi_spark_graph *graph, wbi_xml *object);

static void check_attrib(wbi_spark_graph *graph, const wbi_xml *object, const object_type *type, wbi_xml *attrib) {
    const char *id = wbi_xml_attribute(attrib, "id");
    if (strcmp(attrib->name, "attrib") != 0 || !id) {
        enter(graph, object);
        wbi_source_fail(graph->source, attrib->line, "<%s> stands where <attrib id=\"...\"> must", attrib->name);
    } else if (!listed(id, type->attribs) && !listed(id, families[type->family].attribs) &&
               !listed(id, "name,shared,")) {
        wbi_spark_refuse(graph, object, id, "is no attrib of this type: correct or remove it");
    } else if (attrib_of(object, id) != attrib) {
        wbi_spark_refuse(graph, object, id, "is given twice: remove one");
    } else if (attrib->text[0]) {
        wbi_spark_refuse(graph, object, id, "holds its value as text, which SPARK cannot load: write value=\"...\"");
    }
    for (wbi_xml *child = attrib->first; child && wbi_source_ok(graph->source); child = child->next) {
        if (strcmp(child->name, "Ref") != 0) check_object(graph, child);
    }
}

static void check_object(wbi_spark_graph *graph, wbi_xml *object) {
    wbi_source *source = graph->source;
    const object_type *type = type_of(object);
    const char *ref = wbi_xml_attribute(object, "ref");
    if (!type || (type->family == WBI_SPARK_A_SYSTEM && graph->system)) {
        enter(graph, object);
        wbi_source_fail(source, object->line, type ? "a file has only one %s" : "the type %s is not supported",
                        object->name);
        return;
    }
    if (type->family == WBI_SPARK_A_SYSTEM) graph->system = object;
    if (ref && wbi_map_get(&graph->targets, wbi_text_hash(ref))) {
        enter(graph, object);
        wbi_source_fail(source, object->line, "another object has ref=\"%.40s\" too", ref);
    } else if (ref && wbi_source_check(source, wbi_map_expect(&graph->targets, source->allocator, 1))) {
        wbi_map_put(&graph->targets, wbi_text_hash(ref), object);
    }
    for (wbi_xml *attrib = object->first; attrib && wbi_source_ok(source); attrib = attrib->next) {
        check_attrib(graph, object, type, attrib);
    }
}

bool wbi_spark_graph_open(wbi_spark_graph *graph, wbi_source *source) {
    *graph = (wbi_spark_graph){.source = source};
    wbi_xml *root = wbi_xml_parse(source, "SPARK");
    if (!root) return false;
    const char *version = wbi_xml_attribute(root, "version");
    if (version) {
        wbi_source_fail(source, root->line,
                        "the dialect <SPARK version=\"%.20s\"> is not supported: save the system "
                        "with ids such as \"life time\" and no version",
                        version);
    }
    for (wbi_xml *object = root->first; object && wbi_source_ok(source); object = object->next) {
        check_object(graph, object);
    }
    if (!graph->system) wbi_source_fail(source, root->line, "there is no System");
    return wbi_source_ok(source);
}

void wbi_spark_graph_close(wbi_spark_graph *graph) {
    wbi_map_free(&graph->targets, graph->source->allocator);
}

// The object that an element is or refers to.
static wbi_xml *resolve(wbi_spark_graph *graph, const wbi_xml *owner, const char *id, wbi_xml *element,
                        wbi_spark_family family) {
    wbi_xml *object = element;
    const char *ref = wbi_xml_attribute(element, "ref");
    if (!type_of(element)) object = ref ? wbi_map_get(&graph->targets, wbi_text_hash(ref)) : NULL;
    const object_type *type = object ? type_of(object) : NULL;
    if (type && type->family == family) return object;
    enter(graph, owner);
    if (type) {
        wbi_source_fail(graph->source, element->line, "`%s` wants %s, and has a %s", id, families[family].noun,
                        object->name);
    } else {
        wbi_source_fail(graph->source, element->line, "`%s` has a dangling reference: no object has ref=\"%.40s\"", id,
                        ref ? ref : "");
    }
    return NULL;
}

void wbi_spark_objects_of(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_spark_family family,
                          wbi_spark_objects *out) {
    wbi_xml *attrib = (wbi_xml *)attrib_of(object, id);
    out->count = 0;
    if (!attrib) return;
    if (wbi_xml_attribute(attrib, "value")) wbi_spark_refuse(graph, object, id, "wants an object and not a value");
    bool refers = wbi_xml_attribute(attrib, "ref") != NULL;
    for (wbi_xml *item = refers ? attrib : attrib->first; item; item = item == attrib ? attrib->first : item->next) {
        wbi_xml *found = resolve(graph, object, id, item, family);
        if (out->count == WBI_SPARK_MAX_LIST) wbi_spark_refuse(graph, object, id, "has more than 256 objects");
        if (!found || !wbi_source_ok(graph->source)) return;
        // SPARK runs an action as often as it is listed, and anything else once.
        int32_t at = family == WBI_SPARK_AN_ACTION ? out->count : 0;
        while (at < out->count && out->items[at] != found) at++;
        if (at == out->count) out->items[out->count++] = found;
    }
}

wbi_xml *wbi_spark_object(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_spark_family family) {
    wbi_spark_objects objects;
    wbi_spark_objects_of(graph, object, id, family, &objects);
    if (objects.count > 1) wbi_spark_refuse(graph, object, id, "takes one object");
    return objects.count == 1 ? objects.items[0] : NULL;
}

const char *wbi_spark_text(const wbi_xml *object, const char *id, uint32_t *line) {
    const wbi_xml *attrib = attrib_of(object, id);
    if (!attrib) return NULL;
    if (line) *line = attrib->line;
    const char *value = wbi_xml_attribute(attrib, "value");
    return value ? value : "";
}

static bool skip(const char **at, char wanted) {
    *at += strspn(*at, " ");
    if (**at != wanted) return false;
    *at += 1 + strspn(*at + 1, " ");
    return true;
}

static bool parse_color(const char **at, double *out) {
    if (**at == '0' && ((*at)[1] == 'x' || (*at)[1] == 'X')) *at += 2;
    size_t digits = strspn(*at, "0123456789abcdefABCDEF");
    *out = 0;
    for (size_t i = 0; i < digits; i++, (*at)++) *out = *out * 16 + (**at <= '9' ? **at - '0' : (**at | 32) - 'a' + 10);
    return digits >= 1 && digits <= 8;
}

static bool parse_item(const char **at, wbi_spark_item item, double *out) {
    if (item == WBI_SPARK_NUMBERS) return wbi_xml_number(at, out);
    if (item == WBI_SPARK_COLORS) return parse_color(at, out);
    return skip(at, '(') && wbi_xml_number(at, out) && skip(at, ',') && wbi_xml_number(at, out + 1) && skip(at, ',') &&
           wbi_xml_number(at, out + 2) && skip(at, ')');
}

int32_t wbi_spark_items(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_spark_item item,
                        int32_t least, int32_t most, double *out) {
    static const char *const nouns[] = {"finite number such as 0.5", "vector such as (0,1.5,0)",
                                        "colour such as 0xFF8000FF"};
    const char *at = wbi_spark_text(object, id, NULL);
    if (!at) return 0;
    size_t width = item == WBI_SPARK_VECTORS ? 3 : 1;
    int32_t count = 0;
    bool parsed = true;
    while (parsed && *at && count < most)
        parsed = parse_item(&at, item, out + (size_t)count++ * width) && (skip(&at, ';') || !*at);
    if (parsed && !*at && count >= least) return count;
    memset(out, 0, (size_t)count * width * sizeof *out); // Reading goes on after a refusal, and trusts what it gets.
    char why[128];
    if (most == 1) {
        snprintf(why, sizeof why, "must be one %s", nouns[item]);
    } else {
        snprintf(why, sizeof why, "must be %d to %d values with `;` between, each a %s", least, most, nouns[item]);
    }
    wbi_spark_refuse(graph, object, id, why);
    return 0;
}

bool wbi_spark_truth(wbi_spark_graph *graph, const wbi_xml *object, const char *id, bool fallback) {
    const char *text = wbi_spark_text(object, id, NULL);
    if (text && !wbi_xml_truth(text, &fallback)) wbi_spark_refuse(graph, object, id, "must be true or false");
    return fallback;
}

float wbi_spark_number(wbi_spark_graph *graph, const wbi_xml *object, const char *id, float fallback) {
    double number = 0;
    return wbi_spark_items(graph, object, id, WBI_SPARK_NUMBERS, 1, 1, &number) ? (float)number : fallback;
}

wbi_vec wbi_spark_vector(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_vec fallback) {
    double xyz[3] = {0};
    if (!wbi_spark_items(graph, object, id, WBI_SPARK_VECTORS, 1, 1, xyz)) return fallback;
    return (wbi_vec){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
}

int32_t wbi_spark_choice(wbi_spark_graph *graph, const wbi_xml *object, const char *id, const char *const *names,
                         int32_t fallback) {
    const char *text = wbi_spark_text(object, id, NULL);
    if (!text) return fallback;
    char why[256] = "must be one of";
    for (int32_t i = 0; names[i]; i++) {
        if (strcmp(names[i], text) == 0) return i;
        snprintf(why + strlen(why), sizeof why - strlen(why), " %s", names[i]);
    }
    wbi_spark_refuse(graph, object, id, why);
    return fallback;
}

static bool read_range(wbi_spark_graph *graph, const wbi_xml *object, const char *id, double *low, double *high) {
    double ends[2] = {0};
    int32_t count = wbi_spark_items(graph, object, id, WBI_SPARK_NUMBERS, 1, 2, ends);
    if (count == 0) return false;
    *low = WBI_MIN(ends[0], ends[count - 1]);
    *high = WBI_MAX(ends[0], ends[count - 1]);
    return true;
}

void wbi_spark_range(wbi_spark_graph *graph, const wbi_xml *object, const char *id, float *out) {
    double low, high;
    if (!read_range(graph, object, id, &low, &high)) return;
    out[0] = (float)low;
    out[1] = (float)high;
}

void wbi_spark_whole_range(wbi_spark_graph *graph, const wbi_xml *object, const char *id, int32_t low, int32_t high,
                           int32_t *out) {
    double first, last;
    if (!read_range(graph, object, id, &first, &last)) return;
    if (first < low || last > high || first != floor(first) || last != floor(last)) {
        char why[80];
        snprintf(why, sizeof why, "must be a whole number from %d to %d", low, high);
        wbi_spark_refuse(graph, object, id, why);
        return;
    }
    out[0] = (int32_t)first;
    out[1] = (int32_t)last;
}

wbi_pose wbi_spark_pose(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *parent) {
    double numbers[16] = {0};
    wbi_pose own = WBI_POSE_IDENTITY;
    if (wbi_spark_items(graph, object, "transform", WBI_SPARK_NUMBERS, 16, 16, numbers)) {
        float matrix[16];
        for (int i = 0; i < 16; i++) matrix[i] = (float)numbers[i];
        own = wbi_pose_from_matrix(matrix);
    }
    return wbi_spark_truth(graph, object, "shared", false) ? own : wbi_pose_chain(parent, &own);
}
