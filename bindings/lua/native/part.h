// Parts: the nested structs, arrays, lists and items that refs lead to.
//
// All refs to one part share its node, in a tree for each component or resource, so an edit finds them without a
// search. A node lives while a ref or a child needs it. Nothing here allocates in Lua or raises an error.
#ifndef WBLUA_PART_H
#define WBLUA_PART_H

#include "native.h"

typedef struct wblua_part {
    struct wblua_part *parent; // NULL for a root, and once detached.
    wblua_step step;           // From the parent. Read its position with wblua_part_step.
    bool is_detached;
    // Once detached, it keeps a parent with a wide window, which each swap of distant items would else make anew.
    struct wblua_part *former;
    char *copy; // A detached part's last value; NULL if it had none.

    // A node without a parent is in the runtime's table, under these.
    wb_world world;
    const wb_type_desc *desc;
    uint64_t key;
    struct wblua_part *next;

    uint32_t ref_count, child_count;
    // The children by position, in a window of `width` slots from `first` on.
    uint32_t first, width, capacity;
    uint32_t shifted_from; // Children from this position on may not know theirs.
    struct wblua_part **slots, *few[2];
} wblua_part;

// The node that a ref leads to; NULL for a whole value that has no parts in use.
wblua_part *wblua_part_of(const wblua_ref *ref);
// NULL if there is none, or no parent.
wblua_part *wblua_part_child(const wblua_part *parent, uint32_t position);
const wblua_step *wblua_part_step(wblua_part *part);

// The node for one more ref to a part of `ref`. NULL if memory ran out, and the failure is recorded.
wblua_part *wblua_part_acquire(const wblua_ref *ref, const wblua_step *step);
// Safe in a finalizer.
void wblua_part_release(wblua_runtime *runtime, wblua_part *part);

// Precedes overwriting or removing the parts of `ref` from position `from` up to `to`: they become copies. `place` is
// where its value is, or NULL. After false the failure is recorded.
bool wblua_parts_detach(const wblua_ref *ref, char *place, uint32_t from, uint32_t to);

// Precedes an insertion or a swapping removal at `index` of a list, so that what follows it cannot fail.
bool wblua_parts_reserve(const wblua_ref *list, uint32_t index);
void wblua_parts_inserted(const wblua_ref *list, uint32_t index);
void wblua_parts_erased(const wblua_ref *list, uint32_t index);
void wblua_parts_moved(const wblua_ref *list, uint32_t from, uint32_t to);

#endif
