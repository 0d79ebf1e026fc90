// Checking shapes, and making Chipmunk's from them in memory of our own.
#include "plugins/physics/collider.h"

// The least length of anything in a shape.
#define FINEST 1e-6

typedef struct outline {
    cpVect corners[WBI_MOST_CORNERS];
    int count;
} outline;

static const float *numbers_of(wb_world world, const wbi_shape *value, uint32_t *count) {
    bool used = value->kind == WBI_SEGMENT || value->kind == WBI_POLYGON;
    const float *numbers = used ? wb_list_items(world, value->points, WB_F32, count) : NULL;
    if (!numbers) *count = 0;
    return numbers;
}

static wb_status check_fields(wb_entity entity, const wbi_shape *value) {
    static const wbi_bounds bounds[] = {
        WBI_UNSIGNED(wbi_shape, radius),
        WBI_SIGNED(wbi_shape, offset, 2),
        WBI_UNSIGNED(wbi_shape, friction),
        WBI_UNSIGNED(wbi_shape, elasticity),
        WBI_SIGNED(wbi_shape, surface_velocity, 2),
        WBI_SIGNED(wbi_shape, one_way, 2),
    };
    static const wbi_bounds box = WBI_BOUNDS(wbi_shape, size, 2, FINEST, WBI_LARGEST);
    static const wbi_bounds circle = WBI_BOUNDS(wbi_shape, radius, 1, FINEST, WBI_LARGEST);
    if ((uint32_t)value->kind >= WBI_SHAPE_KINDS)
        return wbi_refuse(entity, "Shape.kind is %d: give a ShapeKind", value->kind);
    if (value->kind == WBI_BOX) WBI_TRY(wbi_bounds_check(entity, "Shape", value, &box, 1));
    if (value->kind == WBI_CIRCLE) WBI_TRY(wbi_bounds_check(entity, "Shape", value, &circle, 1));
    return wbi_bounds_check(entity, "Shape", value, bounds, WB_COUNT(bounds));
}

static wb_status outline_box(wb_entity entity, const wbi_shape *value, outline *out) {
    cpVect half = cpv(value->size[0] / 2.0 - value->radius, value->size[1] / 2.0 - value->radius);
    if (cpfmin(half.x, half.y) < FINEST / 4) {
        return wbi_refuse(entity, "Shape.radius is %g: give less than half of the box's size, or use a segment",
                          value->radius);
    }
    out->count = 4;
    for (int i = 0; i < 4; i++) out->corners[i] = cpv(i < 2 ? half.x : -half.x, i % 3 ? half.y : -half.y);
    return WB_OK;
}

// Puts the corners in anticlockwise order. They are convex if none lies outside any edge, which rules out stars too.
static wb_status check_polygon(wb_entity entity, outline *out) {
    cpVect *corners = out->corners;
    double area = 0;
    double reach = 0;
    for (int i = 1; i < out->count; i++) {
        area += cpvcross(cpvsub(corners[i - 1], corners[0]), cpvsub(corners[i], corners[0]));
        reach = cpfmax(reach, cpvdist(corners[i], corners[0]));
    }
    for (int i = 0; i < out->count; i++) {
        cpVect along = cpvnormalize(cpvsub(corners[(i + 1) % out->count], corners[i]));
        for (int other = 0; other < out->count; other++) {
            double inside = cpvcross(along, cpvsub(corners[other], corners[i])) * (area < 0 ? -1 : 1);
            if (inside >= -FINEST * reach) continue;
            return wbi_refuse(entity, "Shape.points is not convex: split it into convex shapes on child entities");
        }
    }
    if (fabs(area) <= FINEST * reach * reach)
        return wbi_refuse(entity, "Shape.points encloses no area: spread them out, or use a segment");
    for (int low = 0, high = out->count - 1; area < 0 && low < high; low++, high--) {
        cpVect kept = corners[low];
        corners[low] = corners[high];
        corners[high] = kept;
    }
    return WB_OK;
}

static wb_status outline_points(wb_entity entity, bool closed, const float *numbers, uint32_t count, outline *out) {
    if (closed ? count % 2 || count < 6 || count > 2 * WBI_MOST_CORNERS : count != 4) {
        return wbi_refuse(entity, "Shape.points has %u numbers: give an x and a y for each of %s", count,
                          closed ? "3 to 64 corners" : "the two ends");
    }
    const wbi_bounds bounds = {"points", 0, count, -WBI_LARGEST, WBI_LARGEST};
    WBI_TRY(wbi_bounds_check(entity, "Shape", numbers, &bounds, 1));
    out->count = (int)count / 2;
    for (int i = 0; i < out->count; i++) {
        out->corners[i] = wbi_vector(numbers + 2 * i);
        for (int other = 0; other < i; other++) {
            if (cpvnear(out->corners[i], out->corners[other], FINEST))
                return wbi_refuse(entity, "Shape.points has points %d and %d in one place: give each once", other, i);
        }
    }
    return closed ? check_polygon(entity, out) : WB_OK;
}

// Chipmunk would allocate a large polygon's planes itself, unchecked. So it starts as a triangle and gets ours.
static void init_polygon(cpPolyShape *polygon, const outline *out, cpVect offset, double radius) {
    cpPolyShapeInitRaw(polygon, NULL, 3, out->corners, radius);
    polygon->count = out->count;
    if (out->count > CP_POLY_SHAPE_INLINE_ALLOC) polygon->planes = (struct cpSplittingPlane *)(polygon + 1);
    cpVect from_first[WBI_MOST_CORNERS] = {{0}}; // Sums over these lose no digits, however far off the polygon lies.
    for (int i = 0; i < out->count; i++) {
        cpVect edge = cpvsub(out->corners[i], out->corners[(i ? i : out->count) - 1]);
        polygon->planes[out->count + i] =
            (struct cpSplittingPlane){cpvadd(out->corners[i], offset), cpvnormalize(cpvrperp(edge))};
        from_first[i] = cpvsub(out->corners[i], out->corners[0]);
    }
    cpVect centre = cpCentroidForPoly(out->count, from_first);
    polygon->shape.massInfo = (struct cpShapeMassInfo){
        .i = cpMomentForPoly(1, out->count, from_first, cpvneg(centre), 0) + radius * radius / 2,
        .cog = cpvadd(cpvadd(centre, out->corners[0]), offset),
        .area = cpAreaForPoly(out->count, from_first, radius),
    };
}

static void init_shape(cpShape *shape, const wbi_shape *value, const outline *out) {
    cpVect offset = wbi_vector(value->offset);
    if (out->count == 0) {
        cpCircleShapeInit((cpCircleShape *)shape, NULL, value->radius, offset);
    } else if (out->count == 2) {
        cpSegmentShape *segment = (cpSegmentShape *)shape;
        cpSegmentShapeInit(segment, NULL, out->corners[0], out->corners[1], value->radius);
        // Even the thinnest line takes a share of its body's mass.
        shape->massInfo.area = cpfmax(shape->massInfo.area, cpvdistsq(segment->a, segment->b) / 1000);
        shape->massInfo.cog = cpvadd(shape->massInfo.cog, offset);
        segment->a = cpvadd(segment->a, offset);
        segment->b = cpvadd(segment->b, offset);
    } else {
        init_polygon((cpPolyShape *)shape, out, offset, value->radius);
    }
}

static size_t shape_size(int corners) {
    if (corners <= 2) return corners ? sizeof(cpSegmentShape) : sizeof(cpCircleShape);
    return sizeof(cpPolyShape) +
           (corners > CP_POLY_SHAPE_INLINE_ALLOC ? sizeof(struct cpSplittingPlane) * 2 * corners : 0);
}

wb_status wbi_collider_create(const wb_allocator *allocator, wb_world world, wb_entity entity, const wbi_shape *value,
                              wbi_collider **collider) {
    WBI_TRY(check_fields(entity, value));
    uint32_t count;
    const float *numbers = numbers_of(world, value, &count);
    outline out = {0};
    if (value->kind == WBI_BOX) WBI_TRY(outline_box(entity, value, &out));
    if (value->kind >= WBI_SEGMENT) WBI_TRY(outline_points(entity, value->kind == WBI_POLYGON, numbers, count, &out));
    size_t size = shape_size(out.count);
    wbi_collider *made = wbi_alloc_zero(allocator, sizeof *made + size + count * sizeof *numbers);
    if (!made) return WB_ERROR_MEMORY;
    made->entity = entity;
    made->value = *value;
    made->shape = (cpShape *)(made + 1);
    made->number_count = count;
    if (count) made->numbers = memcpy((char *)made->shape + size, numbers, count * sizeof *numbers);
    init_shape(made->shape, value, &out);
    *collider = made;
    return WB_OK;
}

bool wbi_collider_matches(const wbi_collider *collider, wb_world world, const wbi_shape *value) {
    // The bits count, so that what is kept behaves just as what would be made anew.
    if (memcmp((const char *)&collider->value, (const char *)value, offsetof(wbi_shape, sensor) + 1) != 0) return false;
    if (!collider->number_count) return true;
    uint32_t count;
    const void *numbers = numbers_of(world, value, &count);
    return count == collider->number_count &&
           memcmp(numbers, (const void *)collider->numbers, count * sizeof(float)) == 0;
}

void wbi_collider_place(wbi_collider *collider, wbi_pose pose) {
    collider->pose = pose;
    cpShapeUpdate(collider->shape, wbi_pose_matrix(pose));
}

bool wbi_collider_lets_pass(const wbi_collider *collider, cpVect normal) {
    cpVect solid = wbi_vector(collider->value.one_way);
    if (cpveql(solid, cpvzero)) return false;
    return cpvdot(cpvrotate(cpvnormalize(solid), wbi_pose_rotation(collider->pose)), normal) < 0.5;
}
