// Keeps the refs to parts of values true while views edit those values. A ref follows its item as a list shifts, and
// keeps a copy of a part that is overwritten or removed. Else `a[0], a[1] = a[1], a[0]` would lose an item.
#include "native.h"

enum { CHAIN_BITS = 12 };

/// The refs into one value share a chain. The GIL guards them.
static wbpy_ref *chains[1 << CHAIN_BITS];

static wbpy_ref **chain_of(const wbpy_ref *part) {
    while (part->parent) part = part->parent;
    uint64_t key = (uint64_t)(uintptr_t)part->world + part->entity + ((uint64_t)part->codec->type << 24);
    return &chains[key * 0x9E3779B97F4A7C15u >> (64 - CHAIN_BITS)];
}

void wbpy_part_follow(wbpy_ref *part) {
    part->link = chain_of(part);
    part->next = *part->link;
    if (part->next) part->next->link = &part->next;
    *part->link = part;
}

void wbpy_part_forget(wbpy_ref *part) {
    if (!part->link) return;
    *part->link = part->next;
    if (part->next) part->next->link = part->link;
    part->link = NULL;
}

int wbpy_same_place(const wbpy_ref *a, const wbpy_ref *b) {
    for (; a->parent && b->parent; a = a->parent, b = b->parent) {
        if (a->index != b->index || a->kept || b->kept) return 0;
    }
    return !a->parent && !b->parent && a->world == b->world && a->entity == b->entity &&
           a->codec->type == b->codec->type;
}

int wbpy_parts_are_held(const wbpy_ref *whole, uint32_t index, uint32_t count) {
    for (const wbpy_ref *part = *chain_of(whole); part; part = part->next) {
        if (part->index - index < count && wbpy_same_place(part->parent, whole)) return 1;
    }
    return 0;
}

void wbpy_parts_replace(const wbpy_ref *whole, uint32_t index, uint32_t removed, uint32_t added, PyObject *copies) {
    for (wbpy_ref *part = *chain_of(whole), *next; part; part = next) {
        next = part->next;
        if (part->index < index || !wbpy_same_place(part->parent, whole)) continue;
        if (part->index - index >= removed) {
            part->index += added - removed;
        } else if (copies) {
            part->kept = Py_NewRef(PyTuple_GetItem(copies, part->index - index));
            wbpy_part_forget(part);
        }
    }
}

int wbpy_part_has_left(const wbpy_ref *part) {
    while (part && !part->kept) part = part->parent;
    return part != NULL;
}

PyObject *wbpy_kept_value(const wbpy_ref *part) {
    return part->kept ? Py_NewRef(part->kept) : wbpy_kept_part(part->parent, part->index);
}

PyObject *wbpy_kept_part(const wbpy_ref *whole, Py_ssize_t index) {
    PyObject *value = wbpy_kept_value(whole);
    if (!value) return NULL;
    PyObject *part = NULL;
    if (whole->codec->form == WBPY_STRUCT) {
        PyObject *name = PyTuple_GetItem(whole->codec->names, index);
        part = name ? PyObject_GetAttr(value, name) : NULL;
    } else if (index < 0 || index >= PyObject_Length(value)) {
        wbpy_raise(WB_ERROR_RANGE, "index %zd is out of range for %zd items", index, PyObject_Length(value));
    } else {
        part = PySequence_GetItem(value, index);
    }
    Py_DECREF(value);
    return part;
}
