// Compiles how an Effekseer node looks: its shape, colours, texture and draw state, in the spellings of every version.
#include "plugins/particles/effekseer/project.h"

enum { PLAIN = 0, DISTORTING = 6, LIT = 7 };
enum { FIXED, RANDOM, EASED, CURVED, GRADED };

// A choice between blocks: `Type` with `Fixed` and its siblings, or in older files `Name` with `Name_Fixed` and so on.
typedef struct choice {
    const wbi_xml *selector, *parent;
    const char *stem;
} choice;

static choice flat_choice(const wbi_xml *parent, const char *stem) {
    return (choice){wbi_xml_find(parent, stem), parent, stem};
}

static choice either_choice(const wbi_xml *nested, const wbi_xml *older_parent, const char *older_stem) {
    return nested ? (choice){wbi_xml_find(nested, "Type"), nested, ""} : flat_choice(older_parent, older_stem);
}

// `suffix` starts with the underscore.
static const wbi_xml *block_of(choice from, const char *suffix) {
    return wbi_efk_joined(from.parent, from.stem, suffix + (from.stem[0] ? 0 : 1));
}

static wbi_efk_value read_choice(wbi_efk_project *project, choice from, const wbi_efk_quantity *quantity) {
    switch (wbi_efk_whole(project, from.selector, "", 0, 0, strlen(quantity->channels) == 4 ? GRADED : EASED)) {
    case FIXED:
        return wbi_efk_constant(project, block_of(from, "_Fixed"), quantity);
    case RANDOM:
        return wbi_efk_constant(project, block_of(from, "_Random"), quantity);
    case EASED:
        return wbi_efk_easing(project, block_of(from, "_Easing"), quantity);
    case CURVED:
        return wbi_efk_curves(project, block_of(from, "_FCurve/FCurve"), quantity);
    default:
        return wbi_efk_gradient(project, block_of(from, "_Gradient"));
    }
}

// The editor starts every easing from opaque white, even where the other kinds start transparent.
static int32_t read_color(wbi_efk_project *project, choice from, float alpha) {
    if (wbi_efk_number(project, from.selector, "", 0) == EASED) alpha = 255;
    return wbi_efk_keep(project, read_choice(project, from, &(wbi_efk_quantity){"RGBA", {255, 255, 255, alpha}}));
}

static void read_tints(wbi_efk_project *project, const wbi_xml *shape, const char *const *corners, wbi_efk_node *node) {
    bool tinted = wbi_efk_whole(project, shape, "Color", 0, 0, 1);
    for (int i = 0; corners[i]; i++) {
        const wbi_xml *color = tinted ? wbi_efk_joined(shape, "Color_Fixed_", corners[i]) : NULL;
        uint32_t tint = 0;
        for (const char *channel = "RGBA"; *channel; channel++) {
            tint = tint << 8 | (uint32_t)wbi_efk_whole(project, color, (char[2]){*channel, 0}, 255, 0, 255);
        }
        node->tints[i] = (int32_t)tint;
    }
}

static void read_facing(wbi_efk_project *project, const wbi_xml *shape, int32_t billboard, wbi_efk_node *node) {
    node->billboard = wbi_efk_whole(project, shape, "Billboard", billboard, 0, WBI_EFK_DIRECTED);
    node->newest_first = wbi_efk_whole(project, shape, "RenderingOrder", 0, 0, 1);
}

static void read_sprite(wbi_efk_project *project, const wbi_xml *drawing, const wbi_xml *sprite, wbi_efk_node *node) {
    static const char *const corners[] = {"LL", "LR", "UL", "UR", NULL};
    read_facing(project, sprite, WBI_EFK_BILLBOARD, node);
    node->colors[0] = read_color(project, either_choice(wbi_xml_find(drawing, "ColorAll"), sprite, "ColorAll"), 255);
    read_tints(project, sprite, corners, node);
    bool shaped = wbi_efk_whole(project, sprite, "Position", 0, 0, 1);
    for (size_t i = 0; i < 4; i++) {
        const wbi_xml *corner = shaped ? wbi_efk_joined(sprite, "Position_Fixed_", corners[i]) : NULL;
        node->outline[2 * i] = wbi_efk_number(project, corner, "X", i % 2 ? 0.5f : -0.5f);
        node->outline[2 * i + 1] = wbi_efk_number(project, corner, "Y", i / 2 ? 0.5f : -0.5f);
    }
}

static void read_strip(wbi_efk_project *project, const wbi_xml *drawing, const wbi_xml *strip, wbi_efk_node *node) {
    const wbi_xml *spline = wbi_xml_find(strip, "SplineDivision"),
                  *tiling = wbi_xml_find(drawing, "TextureUVType/Type");
    if (wbi_efk_number(project, spline, "", 1) > 1) wbi_efk_refuse(project, spline, "a strip smoothed by a spline");
    if (wbi_efk_number(project, tiling, "", 0) != 0) wbi_efk_refuse(project, tiling, "a tiled strip");
    node->strip_time = wbi_efk_whole(project, drawing, "TrailTimeSource", project->tool_version >= 170, 0, 1);
}

static void read_ribbon(wbi_efk_project *project, const wbi_xml *drawing, const wbi_xml *ribbon, wbi_efk_node *node) {
    read_strip(project, drawing, ribbon, node);
    node->billboard = wbi_efk_truth(project, ribbon, "ViewpointDependent", false) ? WBI_EFK_UPRIGHT : WBI_EFK_FIXED;
    node->colors[0] = read_color(project, flat_choice(ribbon, "ColorAll"), 255);
    read_tints(project, ribbon, (const char *const[]){"L", "R", NULL}, node);
    const wbi_xml *edges = wbi_efk_whole(project, ribbon, "Position", 0, 0, 1) ? ribbon : NULL;
    node->outline[0] = wbi_efk_number(project, edges, "Position_Fixed_L", -0.5f);
    node->outline[1] = wbi_efk_number(project, edges, "Position_Fixed_R", 0.5f);
}

static void read_track(wbi_efk_project *project, const wbi_xml *drawing, const wbi_xml *track, wbi_efk_node *node) {
    static const char *const colors[] = {"ColorCenter",       "ColorLeft",       "ColorRight",
                                         "ColorCenterMiddle", "ColorLeftMiddle", "ColorRightMiddle"};
    static const char *const widths[] = {"TrackSizeFor", "TrackSizeMiddle", "TrackSizeBack"};
    read_strip(project, drawing, track, node);
    for (int i = 0; i < 6; i++) {
        node->colors[i] =
            read_color(project, either_choice(wbi_efk_joined(drawing, "Trail", colors[i]), track, colors[i]), 255);
    }
    for (int i = 0; i < 3; i++)
        node->outline[i] = wbi_efk_number(project, wbi_efk_joined(track, widths[i], "_Fixed"), "", 1);
}

static int32_t read_rim(wbi_efk_project *project, const wbi_xml *ring, const char *name, float radius) {
    wbi_efk_quantity quantity = {"XY", {radius, 0}};
    switch (wbi_efk_whole(project, ring, name, 0, 0, 2)) {
    case 0:
        return wbi_efk_keep(project,
                            wbi_efk_constant(project, wbi_efk_joined(ring, name, "_Fixed/Location"), &quantity));
    case 1:
        return wbi_efk_keep(
            project, wbi_efk_pva(project, wbi_efk_joined(ring, name, "_PVA"), "Location", "Velocity", &quantity));
    default:
        quantity.fallback[0] = 0;
        return wbi_efk_keep(project, wbi_efk_easing(project, wbi_efk_joined(ring, name, "_Easing"), &quantity));
    }
}

// Before 1.50 an arc was one angle, spread to both sides of 270 degrees.
static void read_viewing_angle(wbi_efk_project *project, const wbi_xml *ring, wbi_efk_value *ends) {
    wbi_efk_value angle = read_choice(project, flat_choice(ring, "ViewingAngle"), &(wbi_efk_quantity){"", {360}});
    if (angle.kind == WBI_EFK_CONSTANT && angle.low[0][0] == 360 && angle.high[0][0] == 360) return;
    ends[0] = ends[1] = angle;
    for (int term = 0; term < (angle.kind == WBI_EFK_EASING ? 2 : 1); term++) {
        ends[0].low[term][0] = (270 - angle.high[term][0] / 2) * WBI_DEGREE;
        ends[0].high[term][0] = (270 - angle.low[term][0] / 2) * WBI_DEGREE;
        ends[1].low[term][0] = (270 + angle.low[term][0] / 2) * WBI_DEGREE;
        ends[1].high[term][0] = (270 + angle.high[term][0] / 2) * WBI_DEGREE;
    }
}

static void read_ring(wbi_efk_project *project, const wbi_xml *ring, wbi_efk_node *node) {
    read_facing(project, ring, WBI_EFK_FIXED, node);
    node->segments = wbi_efk_whole(project, ring, "VertexCount", 16, 1, WBI_EFK_MAX_SEGMENTS);
    node->ring[WBI_EFK_OUTER] = read_rim(project, ring, "Outer", 2);
    node->ring[WBI_EFK_INNER] = read_rim(project, ring, "Inner", 1);
    node->ring[WBI_EFK_CENTER_RATIO] =
        wbi_efk_keep(project, read_choice(project, flat_choice(ring, "CenterRatio"), &(wbi_efk_quantity){"", {0.5f}}));
    bool is_arc = wbi_efk_whole(project, ring, "RingShape/Type", 0, 0, 1);
    const wbi_xml *arc = is_arc ? wbi_xml_find(ring, "RingShape/Crescent") : NULL;
    wbi_efk_value ends[2];
    for (int i = 0; i < 2; i++) {
        wbi_efk_quantity angle = {"", {i ? 360.0f : 0.0f}, {WBI_DEGREE}};
        ends[i] = read_choice(project, flat_choice(arc, i ? "EndingAngle" : "StartingAngle"), &angle);
        node->arc_fades[i] = wbi_efk_number(project, arc, i ? "EndingFade" : "StartingFade", 0) * WBI_DEGREE;
    }
    if (!is_arc && project->tool_version < 150) read_viewing_angle(project, ring, ends);
    for (int i = 0; i < 2; i++) node->ring[WBI_EFK_ARC_START + i] = wbi_efk_keep(project, ends[i]);
    node->colors[0] = read_color(project, flat_choice(ring, "CenterColor"), 255);
    node->colors[1] = read_color(project, flat_choice(ring, "OuterColor"), 0);
    node->colors[2] = read_color(project, flat_choice(ring, "InnerColor"), 0);
}

static void read_model(wbi_efk_project *project, const wbi_xml *drawing, const wbi_xml *model, wbi_efk_node *node) {
    const wbi_xml *reference = wbi_xml_find(model, "ModelReference"), *file = wbi_xml_find(model, "Model");
    read_facing(project, model, WBI_EFK_FIXED, node);
    node->colors[0] = read_color(project, either_choice(wbi_xml_find(drawing, "ColorAll"), model, "Color"), 255);
    if (!node->drawn) return;
    if (wbi_efk_number(project, reference, "", 0) != 0)
        wbi_efk_refuse(project, reference, "a procedural or external model");
    if (!file || !file->text[0])
        wbi_source_warn(project->source, drawing->line, "it names no model, so it draws nothing");
    node->model = wbi_efk_read_model(project, file);
}

// Returns the shape's own block.
static const wbi_xml *read_shape(wbi_efk_project *project, const wbi_xml *drawing, wbi_efk_node *node) {
    static const char *const blocks[] = {"None", "None", "Sprite", "Ribbon", "Ring", "Model", "Track"};
    const wbi_xml *shape = wbi_xml_find(drawing, blocks[node->shape]);
    if (node->shape == WBI_EFK_SPRITE) {
        read_sprite(project, drawing, shape, node);
    } else if (node->shape == WBI_EFK_RIBBON) {
        shape = wbi_efk_either(drawing, "Ribbon", "Stripe");
        read_ribbon(project, drawing, shape, node);
    } else if (node->shape == WBI_EFK_RING) {
        read_ring(project, shape, node);
    } else if (node->shape == WBI_EFK_MODEL) {
        read_model(project, drawing, shape, node);
    } else if (node->shape == WBI_EFK_TRACK) {
        read_track(project, drawing, shape, node);
    }
    return shape;
}

static void read_flipbook(wbi_efk_project *project, const wbi_xml *common, const wbi_xml *book, wbi_efk_node *node) {
    const wbi_xml *blending = wbi_xml_find(common, "UVAnimation/FlipbookInterpolationType");
    if (wbi_efk_number(project, blending, "", 0) != 0) wbi_efk_refuse(project, blending, "flipbook interpolation");
    node->sheet[0] = wbi_efk_whole(project, book, "FrameCountX", 1, 1, WBI_EFK_MAX_SHEET);
    node->sheet[1] = wbi_efk_whole(project, book, "FrameCountY", 1, 1, WBI_EFK_MAX_SHEET);
    node->sheet_edge = wbi_efk_whole(project, book, "LoopType", WBI_EFK_HOLD, 0, WBI_EFK_REVERSE);
    const wbi_xml *length = wbi_efk_either(book, "FrameLength/Value", "FrameLength");
    if (!wbi_efk_truth(project, book, "FrameLength/Infinite", false)) {
        node->cell_frames = fmaxf(wbi_efk_number(project, length && length->text[0] ? length : NULL, "", 1), 1);
    }
    wbi_efk_range(project, wbi_xml_find(book, "StartSheet"), 0, node->first_cell);
}

// Rectangles are authored in pixels.
static void read_uv(wbi_efk_project *project, const wbi_xml *common, const wbi_dependency *texture,
                    wbi_efk_node *node) {
    static const char *const blocks[] = {"", "UVFixed", "UVAnimation", "UVScroll", "UVFCurve"};
    node->flip_chance = wbi_efk_number(project, common, "UVFlipHorizontalProbability", 0) / 100;
    int32_t kind = wbi_efk_whole(project, common, "UV", 0, 0, 4);
    if (kind == 0) return;
    float size[2] = {128, 128};
    if (texture->data && !wbi_efk_image_size(texture, size)) {
        wbi_source_warn(project->source, common->line,
                        "%s is no PNG, JPEG, BMP, TGA or DDS image, so its size is taken "
                        "to be 128 by 128",
                        texture->path);
    }
    wbi_efk_quantity pixels = {"XY", {0}, {1 / size[0], 1 / size[1]}};
    const wbi_xml *block = wbi_efk_either(wbi_xml_find(common, blocks[kind]), "AnimationParams", "");
    if (kind == 2) read_flipbook(project, common, block, node);
    const wbi_xml *start = wbi_xml_find(block, "Start"), *extent = wbi_xml_find(block, "Size");
    node->uv_start = wbi_efk_keep(project, kind == 4   ? wbi_efk_curves(project, start, &pixels)
                                           : kind == 3 ? wbi_efk_pva(project, block, "Start", "Speed", &pixels)
                                                       : wbi_efk_constant(project, start, &pixels));
    node->uv_size = wbi_efk_keep(project, kind == 4 ? wbi_efk_curves(project, extent, &pixels)
                                                    : wbi_efk_constant(project, extent, &pixels));
}

static void read_fade(wbi_efk_project *project, const wbi_xml *block, float *fade) {
    fade[0] = fmaxf(wbi_efk_number(project, block, "Frame", 1), 0);
    wbi_efk_slopes(project, block, fade + 1);
}

static void refuse_if_set(wbi_efk_project *project, const wbi_xml *element, float usual, const char *feature) {
    if (wbi_efk_number(project, element, "", usual) != usual) wbi_efk_refuse(project, element, feature);
}

// Each block of advanced values has a switch, or in early versions has one beside it.
static void refuse_advanced(wbi_efk_project *project, const wbi_xml *advanced) {
    for (const wbi_xml *block = advanced ? advanced->first : NULL; block; block = block->next) {
        const wbi_xml *toggle = strncmp(block->name, "Enable", 6) == 0 ? block : wbi_xml_find(block, "Enabled");
        if (wbi_efk_truth(project, toggle, "", false)) wbi_efk_refuse(project, toggle, "an advanced renderer value");
    }
    refuse_if_set(project, wbi_xml_find(advanced, "SoftParticleDistance"), 0, "a soft particle");
}

static void refuse_extras(wbi_efk_project *project, const wbi_xml *element, const wbi_xml *common) {
    refuse_advanced(project, wbi_xml_find(element, "AdvancedRendererCommonValuesValues"));
    refuse_advanced(project, wbi_xml_find(element, "AdvancedRendererCommonValues2Values"));
    refuse_if_set(project, wbi_xml_find(common, "CustomData1/CustomData"), 0, "custom data");
    refuse_if_set(project, wbi_xml_find(common, "CustomData2/CustomData"), 0, "custom data");
    const wbi_xml *depth = wbi_xml_find(element, "DepthValues"),
                  *clipping = wbi_xml_find(depth, "DepthClipping/Infinite");
    refuse_if_set(project, wbi_xml_find(depth, "DepthOffset"), 0, "a depth offset");
    refuse_if_set(project, wbi_xml_find(depth, "SuppressionOfScalingByDepth"), 1, "scaling by depth");
    if (!wbi_efk_truth(project, clipping, "", true)) wbi_efk_refuse(project, clipping, "depth clipping");
}

static void read_material(wbi_efk_project *project, const wbi_xml *common, const wbi_xml *model, bool is_model,
                          wbi_layer *layer) {
    bool old = project->tool_version < 150;
    int32_t material = old && is_model && wbi_efk_truth(project, model, "Lighting", true) ? LIT : PLAIN;
    if (old && wbi_efk_truth(project, common, "Distortion", false)) material = DISTORTING;
    material = wbi_efk_whole(project, common, "Material", material, 0, INT32_MAX);
    if (material != PLAIN && material != DISTORTING && material != LIT) {
        wbi_efk_refuse(project, wbi_xml_find(common, "Material"), "a custom material");
    }
    const wbi_xml *normals = wbi_xml_find(old && is_model ? model : common, "NormalTexture");
    if (material == LIT && normals && normals->text[0]) wbi_efk_refuse(project, normals, "a normal texture");
    layer->flags |= material == LIT ? WB_PARTICLE_LIT : material == DISTORTING ? WB_PARTICLE_DISTORTION : 0;
    layer->intensity =
        wbi_efk_number(project, common, material == DISTORTING ? "DistortionIntensity" : "EmissiveScaling", 1);
}

// The oldest files keep the texture and the blend mode in the shape's block.
static const wbi_xml *setting(const wbi_xml *common, const wbi_xml *shape, const char *name) {
    return wbi_xml_find(common ? common : shape, name);
}

static void read_layer(wbi_efk_project *project, const wbi_xml *element, const wbi_xml *shape, wbi_efk_node *node) {
    static const int32_t culls[] = {WB_PARTICLE_CULL_COUNTERCLOCKWISE, WB_PARTICLE_CULL_CLOCKWISE,
                                    WB_PARTICLE_CULL_NONE};
    wbi_source *source = project->source;
    const wbi_xml *common = wbi_xml_find(element, "RendererCommonValues"),
                  *named = setting(common, shape, "ColorTexture");
    refuse_extras(project, element, common);
    const char *path = named ? wbi_source_path(source, named->line, named->text, false) : NULL;
    wbi_dependency texture = path ? wbi_source_depend(source, named->line, path) : (wbi_dependency){0};
    read_uv(project, common, &texture, node);

    wbi_layer layer = {.part = wbi_document_count(&source->effect, WBI_EFK_NODES), .shader = WBI_NO_ROW};
    layer.texture = wbi_source_text(source, path);
    layer.blend = wbi_efk_whole(project, setting(common, shape, "AlphaBlend"), "", 1, 0, WB_PARTICLE_BLEND_MULTIPLY);
    layer.filter = wbi_efk_whole(project, common, "Filter", 1, 0, WB_PARTICLE_FILTER_LINEAR);
    layer.wrap = wbi_efk_whole(project, common, "Wrap", 0, 0, WB_PARTICLE_WRAP_MIRROR);
    if (wbi_efk_truth(project, common, "ZTest", true)) layer.flags |= WB_PARTICLE_DEPTH_TEST;
    if (wbi_efk_truth(project, common, "ZWrite", false)) layer.flags |= WB_PARTICLE_DEPTH_WRITE;
    if (node->shape == WBI_EFK_MODEL) layer.cull = culls[wbi_efk_whole(project, shape, "Culling", 0, 0, 2)];
    read_material(project, common, shape, node->shape == WBI_EFK_MODEL, &layer);
    const wbi_xml *sort = wbi_xml_find(element, "DepthValues/ZSort");
    layer.sort = wbi_efk_whole(project, sort, "", WBI_UNSORTED, 0, WBI_NEAR_FIRST);
    if (layer.sort != WBI_UNSORTED && (node->shape == WBI_EFK_RIBBON || node->shape == WBI_EFK_TRACK)) {
        wbi_efk_refuse(project, sort, "a Z-sorted strip");
    }
    wbi_source_add(source, WBI_LAYERS, &layer);
}

void wbi_efk_read_looks(wbi_efk_project *project, const wbi_xml *element, wbi_efk_node *node) {
    const wbi_xml *common = wbi_xml_find(element, "RendererCommonValues"),
                  *drawing = wbi_xml_find(element, "DrawingValues");
    wbi_efk_expect(project, common,
                   "Material MaterialFile ColorTexture Filter Wrap NormalTexture Filter2 Wrap2 AlphaBlend ZWrite ZTest "
                   "FadeInType FadeIn FadeInNone FadeOutType FadeOut FadeOutNone UV UVDefault UVFixed UVAnimation "
                   "UVScroll UVFCurve UVTextureReferenceTarget UVFlipHorizontalProbability ColorInheritType Distortion "
                   "DistortionIntensity EmissiveScaling CustomData1 CustomData2");
    wbi_efk_expect(
        project, drawing,
        "Type None Sprite Ribbon Stripe Ring Model Track ColorAll TextureUVType TrailSmoothing TrailTimeSource "
        "TrailColorLeft TrailColorLeftMiddle TrailColorCenter TrailColorCenterMiddle TrailColorRight "
        "TrailColorRightMiddle");
    node->shape = wbi_efk_whole(project, drawing, "Type", WBI_EFK_SPRITE, 0, WBI_EFK_TRACK);
    if (node->shape == 1) wbi_efk_refuse(project, wbi_xml_find(drawing, "Type"), "this shape");
    node->drawn = node->shape != WBI_EFK_NOTHING && wbi_efk_truth(project, element, "IsRendered", true);
    node->inherits_color = wbi_efk_whole(project, common, "ColorInheritType", WBI_EFK_NEVER, 0, WBI_EFK_FROM_ROOT);
    if (wbi_efk_whole(project, common, "FadeInType", 0, 0, 1))
        read_fade(project, wbi_xml_find(common, "FadeIn"), node->fade_in);
    node->fade_out_kind = wbi_efk_whole(project, common, "FadeOutType", WBI_EFK_NO_FADE, 0, WBI_EFK_FADE_AFTER_REMOVAL);
    if (node->fade_out_kind) read_fade(project, wbi_xml_find(common, "FadeOut"), node->fade_out);
    // A hidden node still has a colour for its children to inherit.
    const wbi_xml *shape = read_shape(project, drawing, node);
    if (node->drawn) read_layer(project, element, shape, node);
}
