// Reads what the baker needs from an effect's other files: the size of a texture, and the mesh of an .efkmodel.
#include "plugins/particles/effekseer/project.h"

#include <stdio.h>

static uint32_t little(const uint8_t *bytes, int size) {
    uint32_t number = 0;
    while (size-- > 0) number = number << 8 | bytes[size];
    return number;
}

static uint32_t big(const uint8_t *bytes, int size) {
    uint32_t number = 0;
    for (int i = 0; i < size; i++) number = number << 8 | bytes[i];
    return number;
}

static bool set_size(float *size, double width, double height) {
    if (width < 1 || height < 1) return false;
    size[0] = (float)width;
    size[1] = (float)height;
    return true;
}

// The size is in the first start-of-frame segment.
static bool jpeg_size(const uint8_t *data, size_t length, float *size) {
    for (size_t at = 2; at + 9 <= length && data[at] == 0xFF; at += 2 + big(data + at + 2, 2)) {
        uint8_t marker = data[at + 1];
        if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            return set_size(size, big(data + at + 7, 2), big(data + at + 5, 2));
        }
    }
    return false;
}

bool wbi_efk_image_size(const wbi_dependency *image, float *size) {
    const uint8_t *data = image->data;
    if (image->size < 18) return false;
    if (image->size >= 24 && memcmp(data, "\x89PNG", 4) == 0)
        return set_size(size, big(data + 16, 4), big(data + 20, 4));
    if (image->size >= 20 && memcmp(data, "DDS ", 4) == 0)
        return set_size(size, little(data + 16, 4), little(data + 12, 4));
    if (image->size >= 26 && memcmp(data, "BM", 2) == 0) {
        return set_size(size, little(data + 18, 4), fabs((double)(int32_t)little(data + 22, 4)));
    }
    if (data[0] == 0xFF && data[1] == 0xD8) return jpeg_size(data, image->size, size);
    return wbi_has_extension(image->path, ".tga") && set_size(size, little(data + 12, 2), little(data + 14, 2));
}

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

// The next `count` records, or NULL if the file ends first. After that it stays NULL.
static const uint8_t *take(cursor *file, uint64_t count, size_t size) {
    const uint8_t *start = file->at;
    file->at = start && count * size <= (uint64_t)(file->end - start) ? start + count * size : NULL;
    return file->at ? start : NULL;
}

static uint32_t take_number(cursor *file) {
    const uint8_t *bytes = take(file, 1, 4);
    return bytes ? little(bytes, 4) : 0;
}

static float float_at(const uint8_t *bytes) {
    uint32_t bits = little(bytes, 4);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// A vertex is a position, three directions, one pair of texture coordinates (two from version 6) and, from version 1,
// a colour. False if a number is absurd.
static bool add_vertices(wbi_source *source, const uint8_t *bytes, size_t stride, wbi_efk_model *model) {
    for (int32_t i = 0; i < model->vertices.count; i++, bytes += stride) {
        wbi_efk_vertex vertex = {{float_at(bytes), float_at(bytes + 4), float_at(bytes + 8)},
                                 {float_at(bytes + 48), float_at(bytes + 52)},
                                 (int32_t)(stride > 56 ? big(bytes + stride - 4, 4) : UINT32_MAX)};
        if (!isfinite(wbi_length(vertex.position) + vertex.uv[0] + vertex.uv[1])) return false;
        model->reach = fmaxf(model->reach, wbi_length(vertex.position));
        wbi_source_add(source, WBI_EFK_VERTICES, &vertex);
    }
    return true;
}

static int32_t parse_model(wbi_efk_project *project, const wbi_xml *element, const wbi_dependency *dependency) {
    wbi_source *source = project->source;
    cursor file = {dependency->data, dependency->data + dependency->size};
    uint32_t version = take_number(&file);
    take(&file, version == 2 || version >= 5 ? 2 : 1, 4); // A scale and a count, which Effekseer does not use.
    uint32_t frames = version >= 5 ? take_number(&file) : 1, vertex_count = take_number(&file);
    size_t stride = version >= 6 ? 68 : version >= 1 ? 60 : 56;
    const uint8_t *vertices = take(&file, vertex_count, stride);
    uint32_t face_count = take_number(&file);
    const uint8_t *corners = take(&file, face_count, 12);
    if (version > 6 || !vertices || !corners || face_count == 0) {
        wbi_source_warn(source, element->line, "%s is no .efkmodel with faces, so the node draws nothing",
                        dependency->path);
        return WBI_NO_ROW;
    }
    if (frames > 1) wbi_efk_refuse(project, element, "an animated model");
    wbi_efk_model model = {{wbi_document_count(&source->effect, WBI_EFK_VERTICES), (int32_t)vertex_count},
                           {wbi_document_count(&source->effect, WBI_EFK_CORNERS), (int32_t)face_count * 3},
                           0};
    bool sound = add_vertices(source, vertices, stride, &model);
    for (int32_t i = 0; i < model.corners.count && sound; i++) {
        uint32_t vertex = little(corners + 4 * (size_t)i, 4);
        sound = vertex < vertex_count;
        wbi_source_add(source, WBI_EFK_CORNERS, &(wbi_efk_corner){(int32_t)vertex});
    }
    if (!sound)
        wbi_source_fail(source, element->line, "%s has a bad vertex or face: export it again", dependency->path);
    return wbi_source_add(source, WBI_EFK_MODELS, &model);
}

int32_t wbi_efk_read_model(wbi_efk_project *project, const wbi_xml *element) {
    wbi_source *source = project->source;
    const char *written = element ? wbi_source_path(source, element->line, element->text, false) : NULL;
    size_t size = written ? strlen(written) + sizeof ".efkmodel" : 0;
    char *path = written ? wbi_source_scratch(source, size) : NULL;
    if (!path) return WBI_NO_ROW;
    // A project names the .fbx or .mqo, and the editor keeps the converted model beside it.
    const char *dot = strrchr(written, '.');
    snprintf(path, size, "%.*s.efkmodel", (int)(dot && !strchr(dot, '/') ? (size_t)(dot - written) : size), written);
    for (int32_t i = 0; i < project->model_count; i++) {
        if (strcmp(project->models[i].path, path) == 0) return project->models[i].row;
    }
    wbi_dependency dependency = wbi_source_depend(source, element->line, path);
    int32_t row = dependency.data ? parse_model(project, element, &dependency) : WBI_NO_ROW;
    project->models[project->model_count].path = path;
    project->models[project->model_count++].row = row;
    return row;
}
