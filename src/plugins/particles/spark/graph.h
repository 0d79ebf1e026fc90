// A .spark file as a graph of objects: references, and the typed values of attribs.
#ifndef WBI_PARTICLES_SPARK_GRAPH_H
#define WBI_PARTICLES_SPARK_GRAPH_H

#include "base/map.h"
#include "plugins/particles/spark/model.h"
#include "plugins/particles/xml.h"

typedef enum wbi_spark_family {
    WBI_SPARK_A_SYSTEM,
    WBI_SPARK_A_GROUP,
    WBI_SPARK_A_ZONE,
    WBI_SPARK_AN_EMITTER,
    WBI_SPARK_A_MODIFIER,
    WBI_SPARK_AN_ACTION,
    WBI_SPARK_A_RENDERER,
    WBI_SPARK_A_FLOAT_INTERPOLATOR,
    WBI_SPARK_A_COLOR_INTERPOLATOR
} wbi_spark_family;

enum {
    WBI_SPARK_DEFAULT_INITIALIZER,
    WBI_SPARK_RANDOM_INITIALIZER,
    WBI_SPARK_SIMPLE,
    WBI_SPARK_RANGES,
    WBI_SPARK_KEYED
};
enum { WBI_SPARK_SPAWN_ACTION, WBI_SPARK_ACTION_SET };

typedef struct wbi_spark_graph {
    wbi_source *source;
    wbi_map targets; // Objects by the hash of their `ref`.
    wbi_xml *system;
} wbi_spark_graph;

typedef struct wbi_spark_objects {
    wbi_xml *items[WBI_SPARK_MAX_LIST];
    int32_t count;
} wbi_spark_objects;

// Parses the source and checks that every type, attrib and reference is known. False on failure.
bool wbi_spark_graph_open(wbi_spark_graph *graph, wbi_source *source);
void wbi_spark_graph_close(wbi_spark_graph *graph);

// Which of its family an object is, such as WBI_SPARK_SPHERE.
int32_t wbi_spark_kind(const wbi_xml *object);

// Fails at the line of an attrib, or of the object if it lacks that one.
void wbi_spark_refuse(wbi_spark_graph *graph, const wbi_xml *object, const char *id, const char *why);

// Each of these reads one attrib of an object. Where it is absent, the fallback stands or `out` is left alone.
void wbi_spark_objects_of(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_spark_family family,
                          wbi_spark_objects *out);
wbi_xml *wbi_spark_object(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_spark_family family);
const char *wbi_spark_text(const wbi_xml *object, const char *id, uint32_t *line);
bool wbi_spark_truth(wbi_spark_graph *graph, const wbi_xml *object, const char *id, bool fallback);
float wbi_spark_number(wbi_spark_graph *graph, const wbi_xml *object, const char *id, float fallback);
wbi_vec wbi_spark_vector(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_vec fallback);

// The index of its value in `names`, which ends with NULL.
int32_t wbi_spark_choice(wbi_spark_graph *graph, const wbi_xml *object, const char *id, const char *const *names,
                         int32_t fallback);

// One number or two, ascending.
void wbi_spark_range(wbi_spark_graph *graph, const wbi_xml *object, const char *id, float *out);
void wbi_spark_whole_range(wbi_spark_graph *graph, const wbi_xml *object, const char *id, int32_t low, int32_t high,
                           int32_t *out);

typedef enum wbi_spark_item { WBI_SPARK_NUMBERS, WBI_SPARK_VECTORS, WBI_SPARK_COLORS } wbi_spark_item;

// From `least` to `most` items, a vector being three of `out`. Returns how many; 0 if it is absent.
int32_t wbi_spark_items(wbi_spark_graph *graph, const wbi_xml *object, const char *id, wbi_spark_item item,
                        int32_t least, int32_t most, double *out);

// The object's own transform after its parent's, which a shared object does not take.
wbi_pose wbi_spark_pose(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *parent);

// These add an object to its table and return the row.
int32_t wbi_spark_read_zone(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *parent);
int32_t wbi_spark_read_emitter(wbi_spark_graph *graph, const wbi_xml *object, const wbi_pose *pose);
int32_t wbi_spark_read_interpolator(wbi_spark_graph *graph, const wbi_xml *object, bool of_color);

// A parameter that an attrib names, such as PARAM_MASS.
int32_t wbi_spark_read_parameter(wbi_spark_graph *graph, const wbi_xml *object, const char *id);

// The `base emitter` and `target group` of an attacher or action.
void wbi_spark_read_spawning(wbi_spark_graph *graph, const wbi_xml *object, int32_t *emitter, int32_t *target);

// Adds a group's active modifiers, in the order in which they run.
wbi_slice wbi_spark_read_modifiers(wbi_spark_graph *graph, const wbi_xml *group, const wbi_pose *parent);

#endif
