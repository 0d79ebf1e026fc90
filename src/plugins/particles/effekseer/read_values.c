// Reads an Effekseer project's numbers, ranges and easings.
#include "plugins/particles/effekseer/project.h"

#include <stdio.h>

const wbi_xml *wbi_efk_either(const wbi_xml *element, const char *path, const char *older_path) {
    const wbi_xml *found = wbi_xml_find(element, path);
    return found ? found : wbi_xml_find(element, older_path);
}

const wbi_xml *wbi_efk_joined(const wbi_xml *element, const char *stem, const char *suffix) {
    char name[96];
    snprintf(name, sizeof name, "%s%s", stem, suffix);
    return wbi_xml_find(element, name);
}

static void complain(wbi_efk_project *project, const wbi_xml *element, const char *why) {
    wbi_source_fail(project->source, element->line, "%s/%s is \"%.60s\", and %s", element->parent->name, element->name,
                    element->text, why);
}

void wbi_efk_refuse(wbi_efk_project *project, const wbi_xml *element, const char *feature) {
    wbi_source_fail(project->source, element->line, "%s (%s/%s%s%.60s) is not supported: turn it off in the editor",
                    feature, element->parent->name, element->name, element->text[0] ? " " : "", element->text);
}

void wbi_efk_expect(wbi_efk_project *project, const wbi_xml *element, const char *names) {
    for (const wbi_xml *child = element ? element->first : NULL; child; child = child->next) {
        if (wbi_xml_among(child->name, names)) continue;
        wbi_source_warn(project->source, child->line, "%s/%s is unknown, and has no effect", element->name,
                        child->name);
    }
}

static double read_number(wbi_efk_project *project, const wbi_xml *element, double fallback) {
    if (!element) return fallback;
    const char *text = element->text;
    double number;
    if (wbi_xml_number(&text, &number) && !*text) return number;
    complain(project, element, "must be a finite number such as 0.5");
    return fallback;
}

float wbi_efk_number(wbi_efk_project *project, const wbi_xml *element, const char *path, float fallback) {
    return (float)read_number(project, wbi_xml_find(element, path), fallback);
}

int32_t wbi_efk_whole(wbi_efk_project *project, const wbi_xml *element, const char *path, int32_t fallback, int32_t low,
                      int32_t high) {
    element = wbi_xml_find(element, path);
    double number = read_number(project, element, fallback);
    if (!element || (number >= low && number <= high && number == floor(number))) return (int32_t)number;
    char why[96];
    snprintf(why, sizeof why, "only the whole numbers from %d to %d are supported", low, high);
    complain(project, element, why);
    return fallback;
}

bool wbi_efk_truth(wbi_efk_project *project, const wbi_xml *element, const char *path, bool fallback) {
    element = wbi_xml_find(element, path);
    if (element && !wbi_xml_truth(element->text, &fallback)) complain(project, element, "must be True or False");
    return fallback;
}

void wbi_efk_range(wbi_efk_project *project, const wbi_xml *element, float fallback, float *out) {
    if (element && !element->first && element->text[0]) fallback = wbi_efk_number(project, element, "", fallback);
    wbi_efk_number(project, element, "Center", 0); // Only checked: the editor derives it.
    float low = wbi_efk_number(project, element, "Min", fallback),
          high = wbi_efk_number(project, element, "Max", fallback);
    out[0] = fminf(low, high);
    out[1] = fmaxf(low, high);
}

void wbi_efk_slopes(wbi_efk_project *project, const wbi_xml *element, float *out) {
    for (int i = 0; i < 2; i++) {
        int32_t degrees = 45 + wbi_efk_whole(project, element, i ? "EndSpeed" : "StartSpeed", 0, -45, 44);
        wbi_phasor slope = wbi_phasor_of((float)degrees * WBI_DEGREE);
        out[i] = slope.sine / slope.cosine;
    }
}

static void read_term(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity, bool is_rate,
                      wbi_efk_value *value, int term) {
    for (int32_t i = 0; i < value->channels; i++) {
        float range[2], unit = quantity->unit[i] != 0 ? quantity->unit[i] : 1;
        const wbi_xml *channel = wbi_xml_find(element, (char[2]){quantity->channels[i], 0});
        wbi_efk_range(project, channel, is_rate ? 0 : quantity->fallback[i], range);
        value->low[term][i] = range[0] * unit;
        value->high[term][i] = range[1] * unit;
    }
    if (value->channels == 4 && term < 2) value->hsv[term] = wbi_efk_whole(project, element, "ColorSpace", 0, 0, 1);
}

wbi_efk_value wbi_efk_constant(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity) {
    wbi_efk_value value = {.channels = (int32_t)WBI_MAX(strlen(quantity->channels), 1), .draws = {0, 1, 2, 3}};
    for (int i = 0; i < 4; i++) value.curves[i] = WBI_NO_ROW;
    read_term(project, element, quantity, false, &value, 0);
    return value;
}

wbi_efk_value wbi_efk_pva(wbi_efk_project *project, const wbi_xml *element, const char *start, const char *velocity,
                          const wbi_efk_quantity *quantity) {
    wbi_efk_value value = wbi_efk_constant(project, wbi_xml_find(element, start), quantity);
    value.kind = WBI_EFK_PVA;
    read_term(project, wbi_xml_find(element, velocity), quantity, true, &value, 1);
    read_term(project, wbi_xml_find(element, "Acceleration"), quantity, true, &value, 2);
    return value;
}

static int32_t read_ease(wbi_efk_project *project, const wbi_xml *element, int32_t fallback) {
    int32_t ease = wbi_efk_whole(project, element, "", fallback, 0, WBI_EFK_MAX_EASE);
    if (element && ease > 1 && (ease < 10 || ease % 10 > 2)) wbi_efk_refuse(project, element, "this easing");
    return ease;
}

wbi_efk_value wbi_efk_easing(wbi_efk_project *project, const wbi_xml *element, const wbi_efk_quantity *quantity) {
    wbi_efk_value value = wbi_efk_constant(project, wbi_xml_find(element, "Start"), quantity);
    value.kind = WBI_EFK_EASING;
    read_term(project, wbi_xml_find(element, "End"), quantity, false, &value, 1);
    value.has_middle = wbi_efk_truth(project, element, "IsMiddleEnabled", false);
    if (value.has_middle) read_term(project, wbi_xml_find(element, "Middle"), quantity, false, &value, 2);
    wbi_efk_slopes(project, element, value.slopes);
    bool apart = wbi_efk_truth(project, element, "IsIndividualTypeEnabled", false) && value.channels == 3;
    bool grouped = wbi_efk_truth(project, element, "IsRandomGroupEnabled", false) && value.channels == 3;
    int32_t groups[4];
    for (int32_t i = 0; i < value.channels; i++) {
        const char name[2] = {quantity->channels[i], 0};
        value.ease[i] = read_ease(project, wbi_efk_joined(element, "Type", apart ? name : ""), apart);
        if (!grouped) continue;
        groups[i] = wbi_efk_whole(project, wbi_efk_joined(element, "RandomGroup", name), "", i, INT32_MIN, INT32_MAX);
        for (value.draws[i] = 0; groups[value.draws[i]] != groups[i];) value.draws[i]++;
    }
    return value;
}

int32_t wbi_efk_keep(wbi_efk_project *project, wbi_efk_value value) {
    return wbi_source_add(project->source, WBI_EFK_VALUES, &value);
}
