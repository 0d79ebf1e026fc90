// Ref, the heart of a live view. It holds no pointer: it finds its value again on every access, so it raises once the
// value is gone.
#include "native.h"

#include <string.h>

typedef wbpy_ref ref;

static PyTypeObject *ref_type;
static PyObject *ref_attribute;

static ref *ref_new(wbpy_world *world, wbpy_codec *codec) {
    ref *made = (ref *)PyType_GenericAlloc(ref_type, 0);
    if (!made) return NULL;
    made->world = (wbpy_world *)Py_NewRef((PyObject *)world);
    made->codec = (wbpy_codec *)Py_NewRef((PyObject *)codec);
    return made;
}

/// Wraps a ref in its codec's live class, and gives up the reference to it.
static PyObject *view_of(ref *self) {
    PyObject *view = PyType_GenericAlloc((PyTypeObject *)self->codec->live, 0);
    if (view && PyObject_GenericSetAttr(view, ref_attribute, (PyObject *)self) < 0) Py_CLEAR(view);
    Py_DECREF((PyObject *)self);
    return view;
}

PyObject *wbpy_live(wbpy_world *world, wbpy_codec *codec, wb_entity entity, PyObject *locate) {
    if (codec->live == Py_None) return wbpy_raise(WB_ERROR_TYPE, "this type has no fields to write");
    ref *made = ref_new(world, codec);
    if (!made) return NULL;
    made->entity = entity;
    made->locate = Py_XNewRef(locate);
    return view_of(made);
}

static char *find_whole(const ref *self, int writable) {
    wb_world world = self->world->handle;
    const void *bytes = NULL;
    if (self->locate) {
        PyObject *address = PyObject_CallFunctionObjArgs(self->locate, writable ? Py_True : Py_False, NULL);
        if (!address) return NULL;
        bytes = PyLong_AsVoidPtr(address);
        Py_DECREF(address);
    } else {
        bytes =
            writable ? wb_mut(world, self->entity, self->codec->type) : wb_get(world, self->entity, self->codec->type);
        if (!bytes && wbpy_check(wb_last_status()) < 0) return NULL;
    }
    if (bytes && wb_type_describe(world, self->codec->type) == self->codec->desc) return (char *)bytes;
    if (!PyErr_Occurred())
        wbpy_raise(WB_ERROR_STATE, "the type was redefined after this view was made: get a new view");
    return NULL;
}

static char *find_part(const ref *self, Py_ssize_t index, int writable);

static char *find(const ref *self, int writable) {
    if (self->kept) {
        wbpy_raise(WBPY_READ_ONLY, "this is a read-only copy of a part that was overwritten or removed: get the "
                                   "part from its component again, or edit a copy.copy of this");
        return NULL;
    }
    return self->parent ? find_part(self->parent, self->index, writable) : find_whole(self, writable);
}

/// The items of an array or list, in `*items`.
static int find_items(const ref *self, int writable, char **items, uint32_t *count) {
    *items = find(self, writable);
    *count = self->codec->count;
    if (!*items) return -1;
    if (self->codec->form != WBPY_LIST) return 0;
    char *place = *items;
    wb_list token = 0;
    memcpy(&token, place, sizeof(token));
    if (!token) return 0;
    if (writable) {
        *items = wb_list_mut(self->world->handle, &token, self->codec->item, count);
        memcpy(place, &token, sizeof(token));
    } else {
        *items = (char *)wb_list_items(self->world->handle, token, self->codec->item, count);
    }
    return *items ? 0 : wbpy_check(wb_last_status());
}

static char *find_part(const ref *self, Py_ssize_t index, int writable) {
    char *items = NULL;
    uint32_t count = 0;
    if (find_items(self, writable, &items, &count) < 0) return NULL;
    if (index < 0 || (size_t)index >= count) {
        wbpy_raise(WB_ERROR_RANGE, "index %zd is out of range for %u items", index, count);
        return NULL;
    }
    if (self->codec->form == WBPY_STRUCT) return items + self->codec->offsets[index];
    return items + (size_t)index * wbpy_part(self->codec, 0)->size;
}

static PyObject *read_part(ref *self, Py_ssize_t index, PyObject *unused) {
    (void)unused;
    if (wbpy_part_has_left(self)) return wbpy_kept_part(self, index);
    const char *bytes = find_part(self, index, 0);
    if (!bytes) return NULL;
    wbpy_codec *part = wbpy_part(self->codec, index);
    if (part->live == Py_None) return wbpy_decode(self->world, part, bytes);
    ref *child = ref_new(self->world, part);
    if (!child) return NULL;
    child->parent = (ref *)Py_NewRef((PyObject *)self);
    child->index = (uint32_t)index;
    wbpy_part_follow(child);
    return view_of(child);
}

/// Copies parts that are about to go into a new tuple, if a ref to any of them is out.
static int copy_if_held(const ref *self, Py_ssize_t index, uint32_t count, PyObject **copies) {
    *copies = NULL;
    const wbpy_codec *part = wbpy_part(self->codec, index);
    if (part->live == Py_None || !wbpy_parts_are_held(self, (uint32_t)index, count)) return 0;
    *copies = find_part(self, index + count - 1, 0) ? PyTuple_New(count) : NULL;
    for (uint32_t i = 0; *copies && i < count; i++) {
        const char *bytes = find_part(self, index + i, 0);
        PyObject *copy = bytes ? wbpy_decode(self->world, part, bytes) : NULL;
        if (!copy || PyTuple_SetItem(*copies, i, copy) < 0) Py_CLEAR(*copies);
    }
    return *copies ? 0 : -1;
}

/// As in `value.items += more`, which ends by assigning the list to itself.
static int is_view_of(const ref *self, Py_ssize_t index, const wbpy_codec *part, PyObject *object) {
    if (part->live == Py_None || !PyObject_TypeCheck(object, (PyTypeObject *)part->live)) return 0;
    ref *its = (ref *)PyObject_GenericGetAttr(object, ref_attribute);
    if (!its) PyErr_Clear();
    int is_same = its && Py_TYPE((PyObject *)its) == ref_type && its->parent && !its->kept &&
                  its->index == (uint32_t)index && wbpy_same_place(its->parent, self);
    Py_XDECREF((PyObject *)its);
    return is_same;
}

static PyObject *write_part(ref *self, Py_ssize_t index, PyObject *object) {
    const wbpy_codec *part = wbpy_part(self->codec, index);
    wbpy_value value;
    if (!part) return NULL;
    if (is_view_of(self, index, part, object)) return find_part(self, index, 1) ? Py_NewRef(Py_None) : NULL;
    if (wbpy_value_open(self->world, part, object, &value) < 0) return NULL;
    PyObject *copies;
    char *bytes = copy_if_held(self, index, 1, &copies) == 0 ? find_part(self, index, 1) : NULL;
    if (bytes) {
        // The new tokens move into the place, instead of the old ones.
        wbpy_release_tokens(self->world, part, bytes, 1);
        memcpy(bytes, value.bytes, part->size);
        memset(value.bytes, 0, part->size);
        if (copies) wbpy_parts_replace(self, (uint32_t)index, 1, 1, copies);
    }
    wbpy_value_close(self->world, part, &value);
    Py_XDECREF(copies);
    return bytes ? Py_NewRef(Py_None) : NULL;
}

/// Inserts `count` items before `index` or, if `items` is NULL, erases that many, of which there may be `copies`.
static PyObject *edit_list(ref *self, Py_ssize_t index, const void *items, uint32_t count, PyObject *copies) {
    char *place = find(self, 1);
    if (!place) return NULL;
    wb_world world = self->world->handle;
    wb_list token = 0;
    memcpy(&token, place, sizeof(token));
    wb_status status = items ? wb_list_insert(world, &token, self->codec->item, (uint32_t)index, items, count)
                             : wb_list_remove(world, &token, (uint32_t)index, count);
    memcpy(place, &token, sizeof(token));
    if (status == WB_OK) wbpy_parts_replace(self, (uint32_t)index, items ? 0 : count, items ? count : 0, copies);
    return wbpy_check(status) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *insert_items(ref *self, Py_ssize_t index, PyObject *iterable) {
    const wbpy_codec *item = wbpy_part(self->codec, 0);
    uint32_t count = 0;
    void *items = wbpy_encode_items(self->world, item, iterable, &count);
    if (!items) return NULL;
    PyObject *result = edit_list(self, index, items, count, NULL);
    wbpy_release_tokens(self->world, item, items, count);
    PyMem_Free(items);
    return result;
}

static PyObject *erase_items(ref *self, Py_ssize_t index, PyObject *how_many) {
    uint64_t count = 0;
    PyObject *copies;
    if (wbpy_to_unsigned(how_many, UINT32_MAX, &count) < 0) return NULL;
    if (copy_if_held(self, index, (uint32_t)count, &copies) < 0) return NULL;
    PyObject *result = edit_list(self, index, NULL, (uint32_t)count, copies);
    Py_XDECREF(copies);
    return result;
}

static PyObject *copy_value(ref *self, Py_ssize_t index, PyObject *unused) {
    (void)index;
    (void)unused;
    if (wbpy_part_has_left(self)) return wbpy_kept_value(self);
    const char *bytes = find(self, 0);
    return bytes ? wbpy_decode(self->world, self->codec, bytes) : NULL;
}

static PyObject *count_items(ref *self, Py_ssize_t index, PyObject *unused) {
    (void)index;
    (void)unused;
    if (wbpy_part_has_left(self)) {
        PyObject *kept = wbpy_kept_value(self);
        Py_ssize_t length = kept ? PyObject_Length(kept) : -1;
        Py_XDECREF(kept);
        return length < 0 ? NULL : PyLong_FromSsize_t(length);
    }
    char *items = NULL;
    uint32_t count = 0;
    return find_items(self, 0, &items, &count) < 0 ? NULL : PyLong_FromUnsignedLong(count);
}

/// Runs an access whose arguments are the first `wanted` of an index and an object.
static PyObject *run(ref *self, PyObject *(*access)(ref *, Py_ssize_t, PyObject *), Py_ssize_t wanted,
                     PyObject *const *args, Py_ssize_t count) {
    int64_t index = 0;
    if (wbpy_check_arity("a view's access", count, wanted, wanted) < 0) return NULL;
    if (wanted && wbpy_to_signed(args[0], INT32_MAX, &index) < 0) return NULL;
    int entered = wbpy_enter(self->world);
    if (entered < 0) return NULL;
    PyObject *result = access(self, (Py_ssize_t)index, wanted == 2 ? args[1] : NULL);
    wbpy_leave(self->world, entered);
    return result;
}

static PyObject *ref_read(ref *self, PyObject *const *args, Py_ssize_t count) {
    return run(self, read_part, 1, args, count);
}

static PyObject *ref_write(ref *self, PyObject *const *args, Py_ssize_t count) {
    return run(self, write_part, 2, args, count);
}

static PyObject *ref_insert(ref *self, PyObject *const *args, Py_ssize_t count) {
    return run(self, insert_items, 2, args, count);
}

static PyObject *ref_erase(ref *self, PyObject *const *args, Py_ssize_t count) {
    return run(self, erase_items, 2, args, count);
}

static PyObject *ref_copy(ref *self, PyObject *const *args, Py_ssize_t count) {
    return run(self, copy_value, 0, args, count);
}

static PyObject *ref_length(ref *self, PyObject *const *args, Py_ssize_t count) {
    return run(self, count_items, 0, args, count);
}

static int ref_traverse(ref *self, visitproc visit, void *arg) {
    PyObject *held[] = {(PyObject *)self->world,
                        (PyObject *)self->codec,
                        (PyObject *)self->parent,
                        self->locate,
                        self->kept,
                        (PyObject *)Py_TYPE((PyObject *)self)};
    for (size_t i = 0; i < sizeof(held) / sizeof(held[0]); i++) Py_VISIT(held[i]);
    return 0;
}

static void ref_dealloc(ref *self) {
    PyObject_GC_UnTrack(self);
    wbpy_part_forget(self);
    Py_XDECREF(self->kept);
    Py_XDECREF((PyObject *)self->world);
    Py_XDECREF((PyObject *)self->codec);
    Py_XDECREF((PyObject *)self->parent);
    Py_XDECREF(self->locate);
    wbpy_free_object(self);
}

static PyMethodDef methods[] = {
    {"read", WBPY_METHOD(ref_read), METH_FASTCALL, "A field or item: a scalar, or a live view of anything else."},
    {"write", WBPY_METHOD(ref_write), METH_FASTCALL, "Replaces a field or item."},
    {"insert", WBPY_METHOD(ref_insert), METH_FASTCALL, "Inserts items into a list, before an index."},
    {"erase", WBPY_METHOD(ref_erase), METH_FASTCALL, "Removes a number of items from a list, from an index on."},
    {"copy", WBPY_METHOD(ref_copy), METH_FASTCALL, "A read-only copy of the value."},
    {"length", WBPY_METHOD(ref_length), METH_FASTCALL, "The number of items."},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot slots[] = {
    WBPY_SLOT(Py_tp_traverse, ref_traverse),
    WBPY_SLOT(Py_tp_dealloc, ref_dealloc),
    {Py_tp_methods, methods},
    {0, NULL},
};

static PyType_Spec spec = {"worldbit._native.Ref", sizeof(ref), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};

int wbpy_init_ref(PyObject *module) {
    ref_attribute = PyUnicode_InternFromString("_wb_ref");
    ref_type = ref_attribute ? wbpy_add_type(module, &spec) : NULL;
    return ref_type ? 0 : -1;
}
