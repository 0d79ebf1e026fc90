// Python values into the library's memory layout.
#include "native.h"

#include <math.h>
#include <string.h>

void wbpy_release_tokens(wbpy_world *world, const wbpy_codec *codec, void *bytes, size_t count) {
    if (!codec->holds_token) return;
    for (char *at = bytes; count; count--, at += codec->size) {
        if (codec->form == WBPY_STRUCT) {
            for (uint32_t i = 0; i < codec->count; i++) {
                wbpy_release_tokens(world, wbpy_part(codec, i), at + codec->offsets[i], 1);
            }
        } else if (codec->form == WBPY_ARRAY) {
            wbpy_release_tokens(world, wbpy_part(codec, 0), at, codec->count);
        } else {
            uint64_t token = 0;
            memcpy(&token, at, sizeof(token));
            memset(at, 0, sizeof(token));
            if (token && codec->form == WB_STRING) wb_string_assign(world->handle, &token, "", 0);
            if (token && codec->form == WBPY_LIST) wb_list_assign(world->handle, &token, codec->item, NULL, 0);
        }
    }
}

static int wrong_type(const char *wanted, PyObject *object) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError) && !PyErr_ExceptionMatches(PyExc_ValueError) &&
        !PyErr_ExceptionMatches(PyExc_OverflowError)) {
        return -1;
    }
    wb_status status =
        PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_OverflowError) ? WB_ERROR_RANGE : WBPY_WRONG_TYPE;
    PyErr_Clear();
    wbpy_raise(status, "expected %s, not %.80R", wanted, object);
    return -1;
}

static int encode_integer(const wbpy_codec *codec, PyObject *object, void *bytes) {
    uint32_t form = codec->form;
    uint64_t max = UINT64_MAX >> (64 - 8 * codec->size);
    uint64_t number = 0;
    if (form == WB_I8 || form == WB_I16 || form == WB_I32 || form == WB_I64) {
        int64_t with_sign = 0;
        if (wbpy_to_signed(object, (int64_t)(max >> 1), &with_sign) < 0) return -1;
        number = (uint64_t)with_sign;
    } else if (form == WB_BOOL && !PyLong_Check(object)) {
        // NumPy's bool is no index.
        int truth = PyNumber_Check(object) ? PyObject_IsTrue(object) : -1;
        if (truth < 0) return wrong_type("a bool", object);
        number = (uint64_t)truth;
    } else if (!(form == WB_ENTITY && object == Py_None)) {
        if (wbpy_to_unsigned(object, form == WB_BOOL ? 1 : max, &number) < 0) return -1;
    }
    memcpy(bytes, &number, codec->size); // Every supported processor is little-endian.
    return 0;
}

static int encode_enum_name(const wbpy_codec *codec, PyObject *name, void *bytes) {
    PyObject *member = PyObject_CallFunctionObjArgs(codec->convert, name, NULL);
    if (!member) return -1;
    int result = encode_integer(codec, member, bytes);
    Py_DECREF(member);
    return result;
}

static int encode_float(const wbpy_codec *codec, PyObject *object, void *bytes) {
    double wide = PyLong_CheckExact(object) ? PyLong_AsDouble(object) : PyFloat_AsDouble(object);
    if (wide == -1.0 && PyErr_Occurred()) return wrong_type("a number that a float can hold", object);
    if (codec->form == WB_F64) {
        memcpy(bytes, &wide, sizeof(wide));
        return 0;
    }
    float narrow = (float)wide;
    if (isinf(narrow) && !isinf(wide)) {
        wbpy_raise(WB_ERROR_RANGE, "%.80R is too large for an f32", object);
        return -1;
    }
    memcpy(bytes, &narrow, sizeof(narrow));
    return 0;
}

static int encode_string(wbpy_world *world, PyObject *object, void *bytes) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_Check(object) ? PyUnicode_AsUTF8AndSize(object, &length) : NULL;
    if (!text) return wrong_type("a str that UTF-8 can encode", object);
    if ((size_t)length > WB_MAX_VALUE_BYTES) {
        wbpy_raise(WB_ERROR_RANGE, "a string holds at most %u bytes, not %zd", WB_MAX_VALUE_BYTES, length);
        return -1;
    }
    wb_string token = 0;
    if (length && wbpy_check(wb_string_assign(world->handle, &token, text, (uint32_t)length)) < 0) return -1;
    memcpy(bytes, &token, sizeof(token));
    return 0;
}

void *wbpy_encode_items(wbpy_world *world, const wbpy_codec *item, PyObject *iterable, uint32_t *count) {
    PyObject *items = PyUnicode_Check(iterable) ? NULL : PySequence_Tuple(iterable);
    if (!items) {
        wrong_type("a list", iterable);
        return NULL;
    }
    size_t length = (size_t)PyTuple_Size(items);
    char *bytes = length <= UINT32_MAX ? PyMem_Calloc(length, item->size) : NULL;
    if (!bytes) PyErr_NoMemory();
    for (size_t i = 0; bytes && i < length; i++) {
        if (wbpy_encode(world, item, PyTuple_GetItem(items, (Py_ssize_t)i), bytes + i * item->size) == 0) continue;
        wbpy_release_tokens(world, item, bytes, i + 1);
        PyMem_Free(bytes);
        bytes = NULL;
    }
    Py_DECREF(items);
    *count = (uint32_t)length;
    return bytes;
}

static int encode_sequence(wbpy_world *world, const wbpy_codec *codec, PyObject *object, void *bytes) {
    const wbpy_codec *item = wbpy_part(codec, 0);
    uint32_t count = 0;
    void *items = wbpy_encode_items(world, item, object, &count);
    if (!items) return -1;
    int result = 0;
    if (codec->form == WBPY_LIST) {
        wb_list token = 0;
        if (count) result = wbpy_check(wb_list_assign(world->handle, &token, codec->item, items, count));
        memcpy(bytes, &token, sizeof(token));
    } else if (count == codec->count) {
        memcpy(bytes, items, codec->size);
        count = 0; // The tokens have moved.
    } else {
        wbpy_raise(WB_ERROR_RANGE, "expected exactly %u items, not %u", codec->count, count);
        result = -1;
    }
    wbpy_release_tokens(world, item, items, count);
    PyMem_Free(items);
    return result;
}

/// Lets Layout.blame put the field's name into the exception that is being raised.
static void blame(const wbpy_codec *codec, uint32_t field) {
    PyObject *type = NULL;
    PyObject *error = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    Py_XDECREF(PyObject_CallMethod((PyObject *)codec, "blame", "OI", error, field));
    PyErr_Restore(type, error, traceback);
}

static int encode_struct(wbpy_world *world, const wbpy_codec *codec, PyObject *object, char *bytes) {
    PyObject *instance = PyObject_TypeCheck(object, (PyTypeObject *)codec->plain)
                             ? Py_NewRef(object)
                             : PyObject_CallFunctionObjArgs(codec->convert, object, NULL);
    if (!instance) return -1;
    int result = 0;
    for (uint32_t i = 0; i < codec->count && result == 0; i++) {
        PyObject *field = PyObject_GetAttr(instance, PyTuple_GetItem(codec->names, i));
        result = field ? wbpy_encode(world, wbpy_part(codec, i), field, bytes + codec->offsets[i]) : -1;
        if (field && result < 0) blame(codec, i);
        Py_XDECREF(field);
    }
    Py_DECREF(instance);
    return result;
}

int wbpy_encode(wbpy_world *world, const wbpy_codec *codec, PyObject *object, void *bytes) {
    switch (codec->form) {
    case WB_F32:
    case WB_F64:
        return encode_float(codec, object, bytes);
    case WB_STRING:
        return encode_string(world, object, bytes);
    case WBPY_STRUCT:
        return encode_struct(world, codec, object, bytes);
    case WBPY_ARRAY:
    case WBPY_LIST:
        return encode_sequence(world, codec, object, bytes);
    default:
        if (codec->convert != Py_None && PyUnicode_Check(object)) return encode_enum_name(codec, object, bytes);
        return encode_integer(codec, object, bytes);
    }
}

int wbpy_value_open(wbpy_world *world, const wbpy_codec *codec, PyObject *object, wbpy_value *value) {
    memset(value->small, 0, sizeof(value->small));
    value->bytes = codec->size <= sizeof(value->small) ? value->small : PyMem_Calloc(1, codec->size);
    if (!value->bytes) {
        PyErr_NoMemory();
        return -1;
    }
    if (wbpy_encode(world, codec, object, value->bytes) == 0) return 0;
    wbpy_value_close(world, codec, value);
    return -1;
}

void wbpy_value_close(wbpy_world *world, const wbpy_codec *codec, wbpy_value *value) {
    if (!value->bytes) return;
    wbpy_release_tokens(world, codec, value->bytes, 1);
    if (value->bytes != value->small) PyMem_Free(value->bytes);
    value->bytes = NULL;
}
