// The library's memory into read-only Python values.
#include "native.h"

#include <string.h>

static PyObject *decode_copy(wbpy_world *world, const wbpy_codec *codec, const char *bytes);

static PyObject *decode_string(wbpy_world *world, wb_string token) {
    uint32_t length = 0;
    const char *text = token ? wb_string_text(world->handle, token, &length) : "";
    if (!text && wbpy_check(wb_last_status()) < 0) return NULL;
    return PyUnicode_DecodeUTF8(text, length, "replace");
}

static PyObject *decode_scalar(wbpy_world *world, const wbpy_codec *codec, const char *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, codec->size); // Every supported processor is little-endian.
    switch (codec->form) {
    case WB_BOOL:
        return PyBool_FromLong(bits != 0);
    case WB_I8:
    case WB_I16:
    case WB_I32:
    case WB_I64: {
        uint64_t sign = (uint64_t)1 << (8 * codec->size - 1);
        return PyLong_FromLongLong((int64_t)((bits ^ sign) - sign));
    }
    case WB_F32: {
        float narrow;
        memcpy(&narrow, bytes, sizeof(narrow));
        return PyFloat_FromDouble(narrow);
    }
    case WB_F64: {
        double wide;
        memcpy(&wide, bytes, sizeof(wide));
        return PyFloat_FromDouble(wide);
    }
    case WB_STRING:
        return decode_string(world, bits);
    default:
        return PyLong_FromUnsignedLongLong(bits);
    }
}

static PyObject *decode_items(wbpy_world *world, const wbpy_codec *item, const char *bytes, uint32_t count) {
    PyObject *items = PyTuple_New(count);
    for (uint32_t i = 0; items && i < count; i++) {
        PyObject *value = decode_copy(world, item, bytes + (size_t)i * item->size);
        if (!value || PyTuple_SetItem(items, i, value) < 0) Py_CLEAR(items);
    }
    return items;
}

static PyObject *decode_list(wbpy_world *world, const wbpy_codec *codec, const char *bytes) {
    const wbpy_codec *item = wbpy_part(codec, 0);
    wb_list token = 0;
    memcpy(&token, bytes, sizeof(token));
    uint32_t count = 0;
    const void *items = token ? wb_list_items(world->handle, token, codec->item, &count) : NULL;
    if (!items) return token && wbpy_check(wb_last_status()) < 0 ? NULL : PyTuple_New(0);
    char *copy = PyMem_Malloc((size_t)count * item->size);
    if (!copy) return PyErr_NoMemory();
    memcpy(copy, items, (size_t)count * item->size);
    PyObject *result = decode_items(world, item, copy, count);
    PyMem_Free(copy);
    return result;
}

static PyObject *decode_struct(wbpy_world *world, const wbpy_codec *codec, const char *bytes) {
    PyObject *instance = PyType_GenericAlloc((PyTypeObject *)codec->make, 0);
    for (uint32_t i = 0; instance && i < codec->count; i++) {
        PyObject *field = decode_copy(world, wbpy_part(codec, i), bytes + codec->offsets[i]);
        // The generic setter passes over the __setattr__ that makes the copy read-only.
        if (!field || PyObject_GenericSetAttr(instance, PyTuple_GetItem(codec->names, i), field) < 0)
            Py_CLEAR(instance);
        Py_XDECREF(field);
    }
    return instance;
}

static PyObject *decode_copy(wbpy_world *world, const wbpy_codec *codec, const char *bytes) {
    PyObject *raw = NULL;
    switch (codec->form) {
    case WBPY_STRUCT:
        return decode_struct(world, codec, bytes);
    case WBPY_ARRAY:
        raw = decode_items(world, wbpy_part(codec, 0), bytes, codec->count);
        break;
    case WBPY_LIST:
        raw = decode_list(world, codec, bytes);
        break;
    default:
        raw = decode_scalar(world, codec, bytes);
    }
    if (!raw || codec->make == Py_None) return raw;
    PyObject *made = PyObject_CallFunctionObjArgs(codec->make, raw, NULL);
    Py_DECREF(raw);
    return made;
}

PyObject *wbpy_decode(wbpy_world *world, const wbpy_codec *codec, const void *bytes) {
    char small[128];
    char *copy = codec->size <= sizeof(small) ? small : PyMem_Malloc(codec->size);
    if (!copy) return PyErr_NoMemory();
    if (bytes) memcpy(copy, bytes, codec->size);
    if (!bytes) memset(copy, 0, codec->size);
    PyObject *result = decode_copy(world, codec, copy);
    if (copy != small) PyMem_Free(copy);
    return result;
}
