// Where two placed shapes touch.
#ifndef WBI_PHYSICS_MANIFOLD_H
#define WBI_PHYSICS_MANIFOLD_H

#include "plugins/physics/pose.h"

typedef struct wbi_manifold {
    cpVect normal; // From the first shape towards the second.
    int count;
    struct wbi_manifold_point {
        cpVect on_a, on_b;
        double gap;       // Negative where they overlap.
        uint16_t feature; // Names the edges that make the point, so that it is known again in the next step.
    } points[2];
} wbi_manifold;

// Finds the points at which the shapes are at most `margin` apart, and says whether there are any.
bool wbi_manifold_find(const cpShape *a, const cpShape *b, double margin, wbi_manifold *manifold);

// How far a shape extends along a unit vector.
double wbi_shape_reach(const cpShape *shape, cpVect direction);

#endif
