// Codec, the base of worldbit._layout.Layout: a type's layout in one world, and the classes that stand for it.
#include "native.h"

#include <structmember.h>

static PyTypeObject *codec_type;

wbpy_codec *wbpy_part(const wbpy_codec *codec, Py_ssize_t index) {
    return (wbpy_codec *)PyTuple_GetItem(codec->parts, codec->form == WBPY_STRUCT ? index : 0);
}

wbpy_codec *wbpy_codec_of(wbpy_world *world, PyObject *key) {
    PyObject *found = PyDict_GetItemWithError(world->codecs, key);
    // Another language may have redefined the type, and then the world describes it anew.
    if (found && ((wbpy_codec *)found)->desc == wb_type_describe(world->handle, ((wbpy_codec *)found)->type)) {
        return (wbpy_codec *)Py_NewRef(found);
    }
    PyErr_Clear();
    found = PyObject_CallMethod((PyObject *)world, "_bind", "(O)", key);
    if (found && !PyObject_TypeCheck(found, codec_type)) {
        Py_CLEAR(found);
        PyErr_SetString(PyExc_SystemError, "_bind must return a codec");
    }
    return (wbpy_codec *)found;
}

static int read_parts(wbpy_codec *codec, PyObject *offsets) {
    Py_ssize_t count = PyTuple_Size(codec->parts);
    codec->offsets = PyMem_Calloc((size_t)count + 1, sizeof(uint32_t));
    if (!codec->offsets) {
        PyErr_NoMemory();
        return -1;
    }
    codec->holds_token = codec->form == WB_STRING || codec->form == WBPY_LIST;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *offset = PyTuple_GetItem(offsets, i);
        uint64_t number = 0;
        if (!offset || wbpy_to_unsigned(offset, codec->size, &number) < 0) return -1;
        codec->offsets[i] = (uint32_t)number;
        codec->holds_token |= wbpy_part(codec, i)->holds_token;
    }
    return 0;
}

static int codec_init(wbpy_codec *codec, PyObject *args, PyObject *keywords) {
    (void)keywords;
    wbpy_codec given = {0};
    PyObject *desc = NULL;
    PyObject *offsets = NULL;
    if (!PyArg_ParseTuple(args, "IIIIIOO!O!O!OOOO", &given.form, &given.size, &given.count, &given.type, &given.item,
                          &desc, &PyTuple_Type, &given.names, &PyTuple_Type, &given.parts, &PyTuple_Type, &offsets,
                          &given.plain, &given.make, &given.live, &given.convert)) {
        return -1;
    }
    given.ob_base = codec->ob_base;
    given.desc = PyLong_AsVoidPtr(desc);
    *codec = given;
    PyObject *held[] = {given.names, given.parts, given.plain, given.make, given.live, given.convert};
    for (size_t i = 0; i < sizeof(held) / sizeof(held[0]); i++) Py_INCREF(held[i]);
    return read_parts(codec, offsets);
}

static int codec_traverse(wbpy_codec *codec, visitproc visit, void *arg) {
    PyObject *held[] = {codec->parts, codec->plain,   codec->make,
                        codec->live,  codec->convert, (PyObject *)Py_TYPE((PyObject *)codec)};
    for (size_t i = 0; i < sizeof(held) / sizeof(held[0]); i++) Py_VISIT(held[i]);
    return 0;
}

static void codec_dealloc(wbpy_codec *codec) {
    PyObject_GC_UnTrack(codec);
    PyObject *held[] = {codec->names, codec->parts, codec->plain, codec->make, codec->live, codec->convert};
    for (size_t i = 0; i < sizeof(held) / sizeof(held[0]); i++) Py_XDECREF(held[i]);
    PyMem_Free(codec->offsets);
    wbpy_free_object(codec);
}

// The methods below serve the package's less frequent calls, which make them inside World._locked.

static PyObject *codec_encode(wbpy_codec *codec, PyObject *args) {
    wbpy_world *world = NULL;
    PyObject *values = NULL;
    if (!PyArg_ParseTuple(args, "O!O", wbpy_world_type, &world, &values)) return NULL;
    uint32_t count = 0;
    void *bytes = wbpy_encode_items(world, codec, values, &count);
    if (!bytes) return NULL;
    PyObject *result = PyByteArray_FromStringAndSize(bytes, (Py_ssize_t)count * (Py_ssize_t)codec->size);
    if (!result) wbpy_release_tokens(world, codec, bytes, count);
    PyMem_Free(bytes);
    return result;
}

static PyObject *codec_release(wbpy_codec *codec, PyObject *args) {
    wbpy_world *world = NULL;
    Py_buffer view;
    if (!PyArg_ParseTuple(args, "O!w*", wbpy_world_type, &world, &view)) return NULL;
    if (codec->size) wbpy_release_tokens(world, codec, view.buf, (size_t)view.len / codec->size);
    PyBuffer_Release(&view);
    Py_RETURN_NONE;
}

static PyObject *codec_decode(wbpy_codec *codec, PyObject *args) {
    wbpy_world *world = NULL;
    PyObject *pointer = NULL;
    void *bytes = NULL;
    if (!PyArg_ParseTuple(args, "O!O", wbpy_world_type, &world, &pointer)) return NULL;
    return wbpy_to_address(pointer, &bytes) < 0 ? NULL : wbpy_decode(world, codec, bytes);
}

static PyObject *codec_view(wbpy_codec *codec, PyObject *args) {
    wbpy_world *world = NULL;
    PyObject *locate = NULL;
    if (!PyArg_ParseTuple(args, "O!O", wbpy_world_type, &world, &locate)) return NULL;
    return wbpy_live(world, codec, 0, locate);
}

static PyMethodDef methods[] = {
    {"encode", WBPY_METHOD(codec_encode), METH_VARARGS, "Packs values into a bytearray, which needs `release`."},
    {"release", WBPY_METHOD(codec_release), METH_VARARGS, "Releases the strings and lists in packed values."},
    {"decode", WBPY_METHOD(codec_decode), METH_VARARGS, "A read-only copy of the value at an address."},
    {"view", WBPY_METHOD(codec_view), METH_VARARGS, "A live view of the value at `locate(writable)`."},
    {NULL, NULL, 0, NULL},
};

static PyMemberDef members[] = {
    {"form", T_UINT, offsetof(wbpy_codec, form), READONLY, NULL},
    {"size", T_UINT, offsetof(wbpy_codec, size), READONLY, NULL},
    {"count", T_UINT, offsetof(wbpy_codec, count), READONLY, NULL},
    {"id", T_UINT, offsetof(wbpy_codec, type), READONLY, NULL},
    {"holds_token", T_INT, offsetof(wbpy_codec, holds_token), READONLY, NULL},
    {NULL, 0, 0, 0, NULL},
};

static PyType_Slot slots[] = {
    WBPY_SLOT(Py_tp_init, codec_init),
    WBPY_SLOT(Py_tp_traverse, codec_traverse),
    WBPY_SLOT(Py_tp_dealloc, codec_dealloc),
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {0, NULL},
};

static PyType_Spec spec = {"worldbit._native.Codec", sizeof(wbpy_codec), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};

int wbpy_init_codec(PyObject *module) {
    codec_type = wbpy_add_type(module, &spec);
    return codec_type ? 0 : -1;
}
