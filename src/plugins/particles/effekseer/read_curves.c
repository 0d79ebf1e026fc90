// Samples F-curves and gradients into the curves that are played.
#include "plugins/particles/effekseer/project.h"

#include <stdlib.h>

enum { MAX_FRAME = 1000000, MAX_SAMPLES = 20000, MAX_MARKERS = 64 };

typedef struct key {
    double frame, value;
    double left[2], right[2]; // The handles, from the key.
    bool linear;
} key;

static int by_frame(const void *a, const void *b) {
    const key *first = a, *second = b;
    if (first->frame != second->frame) return first->frame < second->frame ? -1 : 1;
    return (first->value > second->value) - (first->value < second->value);
}

static key read_key(wbi_efk_project *project, const wbi_xml *element) {
    float frame = (float)wbi_efk_whole(project, element, "Frame", 0, -MAX_FRAME, MAX_FRAME);
    float value = wbi_efk_number(project, element, "Value", 0);
    key out = {.frame = frame, .value = value};
    out.left[0] = wbi_efk_number(project, element, "LeftX", frame) - out.frame;
    out.left[1] = wbi_efk_number(project, element, "LeftY", value) - out.value;
    out.right[0] = wbi_efk_number(project, element, "RightX", frame) - out.frame;
    out.right[1] = wbi_efk_number(project, element, "RightY", value) - out.value;
    out.linear = wbi_efk_whole(project, element, "InterpolationType", 0, 0, 1);
    return out;
}

static double bezier(double from, double leaving, double arriving, double to, double t) {
    double s = 1 - t;
    return s * s * s * from + 3 * s * s * t * (from + leaving) + 3 * s * t * t * (to + arriving) + t * t * t * to;
}

static double value_between(const key *from, const key *to, double frame) {
    double length = to->frame - from->frame, handles = fabs(from->right[0]) + fabs(to->left[0]);
    if (frame <= from->frame) return from->value;
    if (from->linear) return from->value + (to->value - from->value) * (frame - from->frame) / length;
    // Handles that overlap are shortened together, which makes the frame rise with t, so that halving finds it.
    double shrink = handles > length ? length / handles : 1, low = 0, high = 1;
    for (int i = 0; i < 40; i++) {
        double t = (low + high) / 2;
        *(bezier(from->frame, from->right[0] * shrink, to->left[0] * shrink, to->frame, t) < frame ? &low : &high) = t;
    }
    return bezier(from->value, from->right[1] * shrink, to->left[1] * shrink, to->value, high);
}

static void add_sample(wbi_efk_project *project, wbi_efk_curve *curve, double value) {
    int32_t row = wbi_source_add(project->source, WBI_EFK_SAMPLES, &(wbi_efk_sample){(float)value});
    if (curve->samples.count++ == 0) curve->samples.first = row;
}

static int32_t read_curve(wbi_efk_project *project, const wbi_xml *channel, float unit) {
    const wbi_xml *list = wbi_efk_either(channel, "Keys", "");
    size_t count = 0;
    for (const wbi_xml *at = list ? list->first : NULL; at; at = at->next) count += strncmp(at->name, "Key", 3) == 0;
    key *keys = count ? wbi_source_scratch(project->source, count * sizeof *keys) : NULL, *next = keys;
    if (!keys) return WBI_NO_ROW;
    for (const wbi_xml *at = list->first; at; at = at->next) {
        if (strncmp(at->name, "Key", 3) == 0) *next++ = read_key(project, at);
    }
    qsort(keys, count, sizeof *keys, by_frame);

    const key *last = &keys[count - 1];
    int32_t step = wbi_efk_whole(project, channel, "Sampling", project->tool_version < 150 ? 5 : 10, 1, MAX_FRAME);
    wbi_efk_curve curve = {
        .start = (float)keys->frame, .length = (float)(last->frame - keys->frame), .step = (float)step};
    curve.before = wbi_efk_whole(project, channel, "StartType", WBI_EFK_HOLD, 0, WBI_EFK_REVERSE);
    curve.after = wbi_efk_whole(project, channel, "EndType", WBI_EFK_HOLD, 0, WBI_EFK_REVERSE);
    if (curve.length / curve.step > MAX_SAMPLES) {
        wbi_source_fail(project->source, channel->line, "a curve has more than %d samples: raise Sampling",
                        MAX_SAMPLES);
    }
    const key *from = keys;
    for (int32_t frame = (int32_t)keys->frame; frame < last->frame && wbi_source_ok(project->source); frame += step) {
        while (from[1].frame <= frame) from++;
        add_sample(project, &curve, value_between(from, from + 1, frame) * unit);
    }
    // A looping curve has already wrapped at its last key.
    add_sample(project, &curve, (curve.after == WBI_EFK_LOOP ? keys : last)->value * unit);
    return wbi_source_add(project->source, WBI_EFK_CURVES, &curve);
}

wbi_efk_value wbi_efk_curves(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity) {
    wbi_efk_value value = wbi_efk_constant(project, NULL, quantity);
    value.kind = WBI_EFK_CURVE;
    value.percent = wbi_efk_whole(project, wbi_efk_either(element, "Keys/Timeline", "Timeline"), "",
                                  project->tool_version >= 150, 0, 1);
    for (int32_t i = 0; i < value.channels; i++) {
        const wbi_xml *channel =
            wbi_efk_joined(element, "Keys/", value.channels == 1 ? "S" : (char[2]){quantity->channels[i], 0});
        value.curves[i] = read_curve(project, channel, quantity->unit[i] != 0 ? quantity->unit[i] : 1);
        // Effekseer adds the offsets as they stand, without converting their unit.
        float base = value.curves[i] == WBI_NO_ROW ? value.low[0][i] : 0;
        value.low[0][i] = base + wbi_efk_number(project, channel, "OffsetMin", 0);
        value.high[0][i] = base + wbi_efk_number(project, channel, "OffsetMax", 0);
    }
    return value;
}

// One channel of a gradient, at each percent of life.
static int32_t read_ramp(wbi_efk_project *project, const wbi_xml *markers, const char *channel) {
    key keys[MAX_MARKERS];
    size_t count = 0;
    for (const wbi_xml *marker = markers ? markers->first : NULL; marker; marker = marker->next) {
        if (count == MAX_MARKERS) {
            wbi_efk_refuse(project, markers, "a gradient of more than 64 markers");
            break;
        }
        keys[count] = (key){.frame = 100.0 * wbi_efk_number(project, marker, "Position", 0), .linear = true};
        keys[count].value = 255.0 * wbi_efk_number(project, marker, channel, 1);
        keys[count++].value *= wbi_efk_number(project, marker, "Intensity", 1);
    }
    if (count == 0) return WBI_NO_ROW;
    qsort(keys, count, sizeof *keys, by_frame);
    wbi_efk_curve curve = {.length = 100, .step = 1};
    size_t at = 0;
    for (int percent = 0; percent <= 100; percent++) {
        while (at + 1 < count && keys[at + 1].frame <= percent) at++;
        double level = at + 1 < count ? value_between(&keys[at], &keys[at + 1], percent) : keys[at].value;
        add_sample(project, &curve, fmin(fmax(level, 0), 255));
    }
    return wbi_source_add(project->source, WBI_EFK_CURVES, &curve);
}

wbi_efk_value wbi_efk_gradient(wbi_efk_project *project, const wbi_xml *element) {
    static const char *const channels[] = {"ColorR", "ColorG", "ColorB", "Alpha"};
    wbi_efk_value value = {.kind = WBI_EFK_CURVE, .channels = 4, .percent = true};
    for (int i = 0; i < 4; i++) {
        value.curves[i] =
            read_ramp(project, wbi_xml_find(element, i < 3 ? "ColorMarkers" : "AlphaMarkers"), channels[i]);
        if (value.curves[i] == WBI_NO_ROW) value.low[0][i] = value.high[0][i] = 255;
    }
    return value;
}
