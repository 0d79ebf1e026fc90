// Reading an .efkproj file. Each reader takes an element and a path under it, and gives the default if that is absent.
#ifndef WBI_PARTICLES_EFFEKSEER_PROJECT_H
#define WBI_PARTICLES_EFFEKSEER_PROJECT_H

#include "plugins/particles/effekseer/model.h"
#include "plugins/particles/xml.h"

typedef struct wbi_efk_project {
    wbi_source *source;
    int32_t tool_version; // 143 for 1.43; 0 if the file names none.
    struct {
        const char *path;
        int32_t row;
    } models[WBI_EFK_MAX_NODES];
    int32_t model_count;
} wbi_efk_project;

// What a value is made of. A lone number is written as itself, and others as one element a channel.
typedef struct wbi_efk_quantity {
    const char *channels; // Such as "XYZ"; empty for a lone number.
    float fallback[4];
    float unit[4]; // What each channel is multiplied by; all zeros means 1.
} wbi_efk_quantity;

// The element at `path`, or else at `older_path`.
const wbi_xml *wbi_efk_either(const wbi_xml *element, const char *path, const char *older_path);

// The child whose name is `stem` and then `suffix`.
const wbi_xml *wbi_efk_joined(const wbi_xml *element, const char *stem, const char *suffix);

// Fails because of a feature that is not played.
void wbi_efk_refuse(wbi_efk_project *project, const wbi_xml *element, const char *feature);

// Warns of each child that is not among the space-separated names.
void wbi_efk_expect(wbi_efk_project *project, const wbi_xml *element, const char *names);

float wbi_efk_number(wbi_efk_project *project, const wbi_xml *element, const char *path, float fallback);
int32_t wbi_efk_whole(wbi_efk_project *project, const wbi_xml *element, const char *path, int32_t fallback, int32_t low,
                      int32_t high);
bool wbi_efk_truth(wbi_efk_project *project, const wbi_xml *element, const char *path, bool fallback);

// `Min` and `Max`, or a bare number, in ascending order.
void wbi_efk_range(wbi_efk_project *project, const wbi_xml *element, float fallback, float *out);

// From `StartSpeed` and `EndSpeed`.
void wbi_efk_slopes(wbi_efk_project *project, const wbi_xml *element, float *out);

// These read the block of a value. `start` names the first term of a PVA.
wbi_efk_value wbi_efk_constant(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity);
wbi_efk_value wbi_efk_pva(wbi_efk_project *project, const wbi_xml *element, const char *start, const char *velocity,
                          const wbi_efk_quantity *quantity);
wbi_efk_value wbi_efk_easing(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity);
wbi_efk_value wbi_efk_curves(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity);
wbi_efk_value wbi_efk_gradient(wbi_efk_project *project, const wbi_xml *element);

// Adds a value and returns its row.
int32_t wbi_efk_keep(wbi_efk_project *project, wbi_efk_value value);

// Reads how a node looks, and adds its layer if it is drawn.
void wbi_efk_read_looks(wbi_efk_project *project, const wbi_xml *element, wbi_efk_node *node);

// Reads the width and height from an image's header; false if it is of no known kind.
bool wbi_efk_image_size(const wbi_dependency *image, float *size);

// The row of the model that an element names; WBI_NO_ROW, with a warning, if the file is missing or unreadable.
int32_t wbi_efk_read_model(wbi_efk_project *project, const wbi_xml *element);

#endif
