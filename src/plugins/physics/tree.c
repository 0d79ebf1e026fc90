// Building, refitting and searching the tree of bounding boxes.
#include "plugins/physics/tree.h"

enum {
    MOST_REFITS = 30, // Then its boxes overlap so much that a new tree pays.
    UNEVEN_DEPTH = 32 // Below it leaves are split by count, which bounds the recursion.
};

typedef struct seed {
    cpVect centre;
    wbi_collider *collider;
} seed;

// Moves those before the middle of the longer side to the front, and counts them.
static uint32_t split(seed *seeds, uint32_t count) {
    cpBB span = cpBBNewForCircle(seeds[0].centre, 0);
    for (uint32_t i = 1; i < count; i++) span = cpBBExpand(span, seeds[i].centre);
    bool wide = span.r - span.l > span.t - span.b;
    cpVect middle = cpBBCenter(span);
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        seed next = seeds[i];
        if (wide ? next.centre.x >= middle.x : next.centre.y >= middle.y) continue;
        seeds[i] = seeds[front];
        seeds[front++] = next;
    }
    return front;
}

static void grow(wbi_tree *tree, seed *seeds, uint32_t count, uint32_t depth) {
    wbi_tree_node node = {.leaf = count == 1 ? seeds->collider : NULL, .end = tree->nodes.count + 2 * count - 1};
    wbi_array_push(&tree->nodes, node);
    if (count == 1) return;
    uint32_t front = count > 2 && depth < UNEVEN_DEPTH ? split(seeds, count) : 0;
    if (front == 0 || front == count) front = count / 2;
    grow(tree, seeds, front, depth + 1);
    grow(tree, seeds + front, count - front, depth + 1);
}

static wb_status rebuild(wbi_tree *tree, const wb_allocator *allocator, const wbi_colliders *all, uint32_t layer) {
    seed *seeds = wbi_alloc(allocator, (uint64_t)all->count * sizeof *seeds);
    if (!seeds) return WB_ERROR_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->items[i]->layer == layer) seeds[count++] = (seed){cpBBCenter(all->items[i]->shape->bb), all->items[i]};
    }
    wb_status status = wbi_array_reserve(allocator, &tree->nodes, 2 * (uint64_t)count);
    if (status == WB_OK) tree->nodes.count = tree->refits = 0;
    if (status == WB_OK && count) grow(tree, seeds, count, 0);
    wbi_free(allocator, seeds);
    return status;
}

wb_status wbi_tree_update(wbi_tree *tree, const wb_allocator *allocator, const wbi_colliders *all, uint32_t layer) {
    if (!tree->outdated && !tree->moved) return WB_OK;
    if (tree->outdated || ++tree->refits > MOST_REFITS) WBI_TRY(rebuild(tree, allocator, all, layer));
    wbi_tree_node *nodes = tree->nodes.items;
    for (uint32_t i = tree->nodes.count; i-- > 0;) {
        const wbi_collider *leaf = nodes[i].leaf;
        nodes[i].bounds = leaf ? leaf->shape->bb : cpBBMerge(nodes[i + 1].bounds, nodes[nodes[i + 1].end].bounds);
    }
    tree->outdated = tree->moved = false;
    return WB_OK;
}

// Boxes meet on the way if neither axis nor the path's own normal separates them.
static bool meets(cpBB bounds, cpBB swept, cpBB box, cpVect path) {
    if (!cpBBIntersects(bounds, swept)) return false;
    double width = bounds.r - bounds.l + box.r - box.l;
    double height = bounds.t - bounds.b + box.t - box.b;
    double aside = cpvcross(path, cpvsub(cpBBCenter(bounds), cpBBCenter(box)));
    return fabs(aside) <= 0.500001 * (fabs(path.x) * height + fabs(path.y) * width);
}

wb_status wbi_tree_search(const wbi_tree *tree, const wb_allocator *allocator, cpBB box, cpVect path,
                          wbi_colliders *found) {
    cpBB swept = cpBBMerge(box, cpBBOffset(box, path));
    for (uint32_t i = 0; i < tree->nodes.count;) {
        const wbi_tree_node *node = &tree->nodes.items[i];
        bool met = meets(node->bounds, swept, box, path);
        i = met ? i + 1 : node->end;
        if (!met || !node->leaf) continue;
        WBI_TRY(wbi_array_expect(allocator, found, 1));
        wbi_array_push(found, node->leaf);
    }
    return WB_OK;
}

typedef struct pairing {
    const wbi_tree_node *left, *right; // The nodes of the two trees, which may be the same.
    const wb_allocator *allocator;
    double margin;
    wbi_pairs *pairs;
} pairing;

WBI_INLINE bool are_near(const cpBB *a, const cpBB *b, double margin) {
    return cpfmax(cpfmax(a->l - b->r, b->l - a->r), cpfmax(a->b - b->t, b->b - a->t)) <= margin;
}

// The two nodes are near each other. The one with more leaves is opened.
static wb_status pair_nodes(const pairing *job, uint32_t left, uint32_t right) {
    const wbi_tree_node *a = &job->left[left];
    const wbi_tree_node *b = &job->right[right];
    if (a->leaf && b->leaf) {
        WBI_TRY(wbi_array_expect(job->allocator, job->pairs, 1));
        wbi_pair pair = {{WBI_MIN(a->leaf->index, b->leaf->index), WBI_MAX(a->leaf->index, b->leaf->index)}};
        wbi_array_push(job->pairs, pair);
    } else if (a->end - left > b->end - right) {
        if (are_near(&a[1].bounds, &b->bounds, job->margin)) WBI_TRY(pair_nodes(job, left + 1, right));
        if (are_near(&job->left[a[1].end].bounds, &b->bounds, job->margin)) return pair_nodes(job, a[1].end, right);
    } else {
        if (are_near(&a->bounds, &b[1].bounds, job->margin)) WBI_TRY(pair_nodes(job, left, right + 1));
        if (are_near(&a->bounds, &job->right[b[1].end].bounds, job->margin)) return pair_nodes(job, left, b[1].end);
    }
    return WB_OK;
}

wb_status wbi_tree_pairs(const wbi_tree *moving, const wbi_tree *still, const wb_allocator *allocator, double margin,
                         wbi_pairs *pairs) {
    const wbi_tree_node *nodes = moving->nodes.items;
    pairing job = {nodes, nodes, allocator, margin, pairs};
    for (uint32_t i = 0; i < moving->nodes.count; i++) {
        if (nodes[i].leaf || !are_near(&nodes[i + 1].bounds, &nodes[nodes[i + 1].end].bounds, margin)) continue;
        WBI_TRY(pair_nodes(&job, i + 1, nodes[i + 1].end));
    }
    job.right = still->nodes.items;
    bool both = moving->nodes.count && still->nodes.count;
    return both && are_near(&nodes->bounds, &job.right->bounds, margin) ? pair_nodes(&job, 0, 0) : WB_OK;
}
