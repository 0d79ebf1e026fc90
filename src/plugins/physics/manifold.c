// Contact points by separating axes.
//
// cpShapesCollide is not used: its search does not converge for valid shapes whose edges lie on one line, and a build
// of Chipmunk with assertions, as Debian's is, then prints or aborts.
#include "plugins/physics/manifold.h"

// A polygon or a segment, without its rounding. Plane i is that of the edge which ends at corner i.
typedef struct hull {
    const struct cpSplittingPlane *planes;
    int count;
    double radius;
    struct cpSplittingPlane sides[2];
} hull;

typedef struct edge {
    cpVect from, to, normal;
    int index;
    double radius;
    double gap; // To the other hull, along the normal.
} edge;

static void add_point(wbi_manifold *manifold, cpVect on_a, double gap, double margin, int feature) {
    if (!(gap <= margin)) return;
    manifold->points[manifold->count++] =
        (struct wbi_manifold_point){on_a, cpvadd(on_a, cpvmult(manifold->normal, gap)), gap, (uint16_t)feature};
}

static void exchange_sides(wbi_manifold *manifold) {
    manifold->normal = cpvneg(manifold->normal);
    for (int i = 0; i < manifold->count; i++) {
        cpVect kept = manifold->points[i].on_a;
        manifold->points[i].on_a = manifold->points[i].on_b;
        manifold->points[i].on_b = kept;
    }
}

static void touch_circle(const cpShape *shape, const cpCircleShape *circle, double margin, wbi_manifold *manifold) {
    cpPointQueryInfo nearest;
    shape->klass->pointQuery(shape, circle->tc, &nearest);
    manifold->normal = nearest.gradient;
    // For a centre on the line itself, Chipmunk gives a normal that has not been turned.
    const cpSegmentShape *segment = (const cpSegmentShape *)shape;
    if (shape->klass->type == CP_SEGMENT_SHAPE && cpveql(nearest.gradient, segment->n) &&
        nearest.distance + segment->r <= 2 * MAGIC_EPSILON)
        manifold->normal = segment->tn;
    cpVect on_shape = cpvsub(circle->tc, cpvmult(manifold->normal, nearest.distance));
    add_point(manifold, on_shape, nearest.distance - circle->r, margin, 0);
}

static void view_hull(const cpShape *shape, hull *view) {
    if (shape->klass->type == CP_POLY_SHAPE) {
        const cpPolyShape *polygon = (const cpPolyShape *)shape;
        view->planes = polygon->planes;
        view->count = polygon->count;
        view->radius = polygon->r;
    } else {
        const cpSegmentShape *segment = (const cpSegmentShape *)shape;
        *view = (hull){view->sides, 2, segment->r, {{segment->ta, cpvneg(segment->tn)}, {segment->tb, segment->tn}}};
    }
}

static edge edge_at(const hull *of, int index, double gap) {
    const struct cpSplittingPlane *plane = &of->planes[index];
    return (edge){of->planes[(index ? index : of->count) - 1].v0, plane->v0, plane->n, index, of->radius, gap};
}

// The edge beyond which the other hull lies farthest.
static edge separating_edge(const hull *of, const hull *other) {
    int best = 0;
    double widest = -INFINITY;
    for (int i = 0; i < of->count; i++) {
        double gap = INFINITY;
        for (int j = 0; j < other->count; j++)
            gap = cpfmin(gap, cpvdot(cpvsub(other->planes[j].v0, of->planes[i].v0), of->planes[i].n));
        best = gap > widest ? i : best;
        widest = cpfmax(gap, widest);
    }
    return edge_at(of, best, widest);
}

static edge facing_edge(const hull *of, cpVect normal) {
    int best = 0;
    for (int i = 1; i < of->count; i++) {
        if (cpvdot(of->planes[i].n, normal) < cpvdot(of->planes[best].n, normal)) best = i;
    }
    return edge_at(of, best, 0);
}

// Keeps in `nearest` the closest pair so far of a point on an edge of one hull and a corner of the other.
static void approach(const hull *edges, const hull *corners, int side, cpVect *nearest) {
    for (int i = 0; i < edges->count; i++) {
        edge line = edge_at(edges, i, 0);
        for (int j = 0; j < corners->count; j++) {
            cpVect corner = corners->planes[j].v0;
            cpVect point = cpClosetPointOnSegment(corner, line.from, line.to);
            if (cpvdistsq(point, corner) >= cpvdistsq(nearest[0], nearest[1])) continue;
            nearest[side] = point;
            nearest[!side] = corner;
        }
    }
}

// For hulls that are apart, so that only their rounding can touch, and that meet corner to corner.
static void touch_corners(const hull *a, const hull *b, double tolerance, double margin, wbi_manifold *manifold) {
    cpVect nearest[2] = {a->planes->v0, b->planes->v0};
    approach(a, b, 0, nearest);
    approach(b, a, 1, nearest);
    double distance = cpvdist(nearest[0], nearest[1]);
    if (!(distance > tolerance)) return;
    *manifold = (wbi_manifold){.normal = cpvmult(cpvsub(nearest[1], nearest[0]), 1 / distance)};
    cpVect on_a = cpvadd(nearest[0], cpvmult(manifold->normal, a->radius));
    add_point(manifold, on_a, distance - a->radius - b->radius, margin, UINT16_MAX);
}

// Cuts the other edge to the span of the face. Its two ends are the points, of which the first gets `feature`. Returns
// the gap between the edges there.
static double touch_face(const edge *face, const edge *other, double margin, int feature, wbi_manifold *manifold) {
    cpVect along = cpvperp(face->normal);
    double length = cpvdot(cpvsub(face->to, face->from), along);
    double low = cpvdot(cpvsub(other->to, face->from), along);
    double high = cpvdot(cpvsub(other->from, face->from), along);
    double least = INFINITY;
    if (high < 0 || low > length) return least;
    cpVect ends[2] = {other->to, other->from};
    if (low < 0) ends[0] = cpvlerp(other->to, other->from, -low / (high - low));
    if (high > length) ends[1] = cpvlerp(other->to, other->from, (length - low) / (high - low));
    manifold->normal = face->normal;
    for (int i = 0; i < 2; i++) {
        double height = cpvdot(cpvsub(ends[i], face->from), face->normal);
        cpVect on_face = cpvadd(ends[i], cpvmult(face->normal, face->radius - height));
        add_point(manifold, on_face, height - face->radius - other->radius, margin, feature ^ i);
        least = cpfmin(least, height);
    }
    return least;
}

static void touch_hulls(const hull *a, const hull *b, double margin, wbi_manifold *manifold) {
    double reach = a->radius + b->radius + margin;
    edge of_a = separating_edge(a, b);
    if (of_a.gap > reach) return;
    edge of_b = separating_edge(b, a);
    if (of_b.gap > reach) return;
    // Between faces that are all but parallel, rounding errors should not decide anew in every step.
    double tolerance = 1e-4 * sqrt(cpfmin(cpvdistsq(of_a.from, of_a.to), cpvdistsq(of_b.from, of_b.to)));
    bool on_b = of_b.gap > of_a.gap + tolerance;
    const edge *face = on_b ? &of_b : &of_a;
    edge other = facing_edge(on_b ? a : b, face->normal);
    int feature = on_b ? other.index << 7 | face->index << 1 | 1 : face->index << 7 | other.index << 1;
    double between = touch_face(face, &other, margin, feature, manifold);
    if (on_b) exchange_sides(manifold);
    // Two segments on one line have a gap of 0, give or take a rounding error, however far apart they are.
    double gap = cpfmax(of_a.gap, of_b.gap);
    if (gap > -tolerance / 1e4 && between > gap + tolerance) touch_corners(a, b, tolerance / 1e4, margin, manifold);
}

bool wbi_manifold_find(const cpShape *a, const cpShape *b, double margin, wbi_manifold *manifold) {
    manifold->normal = cpvzero;
    manifold->count = 0;
    if (b->klass->type == CP_CIRCLE_SHAPE) {
        touch_circle(a, (const cpCircleShape *)b, margin, manifold);
    } else if (a->klass->type == CP_CIRCLE_SHAPE) {
        touch_circle(b, (const cpCircleShape *)a, margin, manifold);
        exchange_sides(manifold);
    } else {
        hull hulls[2];
        view_hull(a, &hulls[0]);
        view_hull(b, &hulls[1]);
        touch_hulls(&hulls[0], &hulls[1], margin, manifold);
    }
    return manifold->count > 0;
}

double wbi_shape_reach(const cpShape *shape, cpVect direction) {
    const cpCircleShape *circle = (const cpCircleShape *)shape;
    if (shape->klass->type == CP_CIRCLE_SHAPE) return cpvdot(circle->tc, direction) + circle->r;
    hull view;
    view_hull(shape, &view);
    double reach = -INFINITY;
    for (int i = 0; i < view.count; i++) reach = cpfmax(reach, cpvdot(view.planes[i].v0, direction));
    return reach + view.radius;
}
