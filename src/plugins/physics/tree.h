// A tree of bounding boxes over colliders. Its form depends on history, so whoever searches it sorts what it finds.
#ifndef WBI_PHYSICS_TREE_H
#define WBI_PHYSICS_TREE_H

#include "plugins/physics/collider.h"

typedef WBI_ARRAY(wbi_collider *) wbi_colliders;

// The indexes of two colliders, the lower one first.
typedef struct wbi_pair {
    uint32_t index[2];
} wbi_pair;
typedef WBI_ARRAY(wbi_pair) wbi_pairs;

// A branch's first child is the next node.
typedef struct wbi_tree_node {
    cpBB bounds;
    wbi_collider *leaf;
    uint32_t end; // The node after all that hang from this one.
} wbi_tree_node;

typedef struct wbi_tree {
    WBI_ARRAY(wbi_tree_node) nodes;
    bool outdated; // A collider has come or gone.
    bool moved;
    uint32_t refits;
} wbi_tree;

// Brings the tree up to date with those of the colliders that are on `layer`.
wb_status wbi_tree_update(wbi_tree *tree, const wb_allocator *allocator, const wbi_colliders *all, uint32_t layer);

// Appends the colliders whose boxes meet `box` on its way along `path`.
wb_status wbi_tree_search(const wbi_tree *tree, const wb_allocator *allocator, cpBB box, cpVect path,
                          wbi_colliders *found);

// Appends the pairs within `moving`, and between it and `still`, whose boxes are at most `margin` apart.
wb_status wbi_tree_pairs(const wbi_tree *moving, const wbi_tree *still, const wb_allocator *allocator, double margin,
                         wbi_pairs *pairs);

#endif
