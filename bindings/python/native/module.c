// Sets up the module, and converts the numbers and pointers that every call takes.
#include "native.h"

#include <string.h>

PyTypeObject *wbpy_add_type(PyObject *module, PyType_Spec *spec) {
    PyObject *type = PyType_FromSpec(spec);
    if (!type || PyModule_AddType(module, (PyTypeObject *)type) < 0) {
        Py_XDECREF(type);
        return NULL;
    }
    return (PyTypeObject *)type;
}

void wbpy_free_object(void *object) {
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    ((freefunc)(uintptr_t)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

/// A new reference to the int that an object stands for: NumPy's integers and bools do, and so do whole floats.
static PyObject *to_int(PyObject *object) {
    PyObject *number = PyNumber_Index(object);
    if (number || !PyErr_ExceptionMatches(PyExc_TypeError)) return number;
    PyErr_Clear();
    number = PyNumber_Check(object) ? PyNumber_Long(object) : NULL;
    if (number && PyObject_RichCompareBool(number, object, Py_EQ) == 1) return number;
    Py_XDECREF(number);
    PyErr_Clear();
    return wbpy_raise(WBPY_WRONG_TYPE, "expected an integer, not %.80R", object);
}

int wbpy_to_unsigned(PyObject *object, uint64_t max, uint64_t *number) {
    PyObject *exact = PyLong_CheckExact(object) ? Py_NewRef(object) : to_int(object);
    if (!exact) return -1;
    // The signed conversion is the quicker one, and covers every id.
    int overflow = 0;
    long long narrow = PyLong_AsLongLongAndOverflow(exact, &overflow);
    *number = overflow > 0 ? PyLong_AsUnsignedLongLong(exact) : (uint64_t)narrow;
    Py_DECREF(exact);
    if ((overflow > 0 ? !PyErr_Occurred() : narrow >= 0) && *number <= max) return 0;
    PyErr_Clear();
    wbpy_raise(WB_ERROR_RANGE, "%.80R is not between 0 and %llu", object, (unsigned long long)max);
    return -1;
}

int wbpy_to_signed(PyObject *object, int64_t max, int64_t *number) {
    PyObject *exact = PyLong_CheckExact(object) ? Py_NewRef(object) : to_int(object);
    if (!exact) return -1;
    int overflow = 0;
    *number = PyLong_AsLongLongAndOverflow(exact, &overflow);
    Py_DECREF(exact);
    if (!overflow && *number <= max && *number >= -max - 1) return 0;
    wbpy_raise(WB_ERROR_RANGE, "%.80R is not between %lld and %lld", object, (long long)(-max - 1), (long long)max);
    return -1;
}

static int text_address(PyObject *text, void **address) {
    Py_ssize_t length = 0;
    const char *utf8 = PyUnicode_AsUTF8AndSize(text, &length);
    if (utf8 && strlen(utf8) == (size_t)length) {
        *address = (void *)utf8;
        return 0;
    }
    PyErr_Clear();
    wbpy_raise(WB_ERROR_ARGUMENT, "%.80R holds a zero character or a lone surrogate", text);
    return -1;
}

int wbpy_to_address(PyObject *object, void **address) {
    *address = NULL;
    if (object == Py_None) return 0;
    if (PyUnicode_Check(object)) return text_address(object, address);
    if (PyLong_Check(object)) {
        *address = PyLong_AsVoidPtr(object);
        return !*address && PyErr_Occurred() ? -1 : 0;
    }
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) < 0) return -1;
    *address = view.buf;
    PyBuffer_Release(&view);
    return 0;
}

int wbpy_to_text(PyObject *object, void **address) {
    Py_ssize_t size = PyBytes_Check(object) ? PyBytes_Size(object) : 0;
    int is_terminated = size && !PyBytes_AsString(object)[size - 1];
    if (object == Py_None || PyUnicode_Check(object) || is_terminated) return wbpy_to_address(object, address);
    wbpy_raise(WBPY_WRONG_TYPE, "expected a str, not %.80R", object);
    return -1;
}

static PyObject *address_of(PyObject *module, PyObject *object) {
    (void)module;
    void *address = NULL;
    return wbpy_to_address(object, &address) < 0 ? NULL : PyLong_FromVoidPtr(address);
}

static PyObject *memory_at(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *pointer = NULL;
    Py_ssize_t size = 0;
    void *address = NULL;
    if (!PyArg_ParseTuple(args, "On", &pointer, &size) || wbpy_to_address(pointer, &address) < 0) return NULL;
    static char nothing;
    return PyMemoryView_FromMemory(address ? address : &nothing, address ? size : 0, PyBUF_WRITE);
}

static PyObject *text_at(PyObject *module, PyObject *pointer) {
    (void)module;
    void *address = NULL;
    if (wbpy_to_address(pointer, &address) < 0) return NULL;
    return PyUnicode_FromFormat("%s", address ? (const char *)address : "");
}

static PyMethodDef functions[] = {
    {"address_of", address_of, METH_O, "The address of a buffer, or of a str as UTF-8."},
    {"memory_at", memory_at, METH_VARARGS, "An unchecked view of `size` bytes at an address."},
    {"text_at", text_at, METH_O, "The UTF-8 text at an address, up to its zero byte."},
    {NULL, NULL, 0, NULL},
};

int wbpy_init(PyObject *module) {
    if (wb_abi_version() != WB_ABI_VERSION) {
        PyErr_Format(
            PyExc_ImportError,
            "this worldbit package needs a library with ABI version %d, but the libworldbit that was loaded "
            "(%s) has ABI version %u: install the package again, or take the other library off the search path",
            WB_ABI_VERSION, wb_version(), wb_abi_version());
        return -1;
    }
    int failed = PyModule_AddFunctions(module, functions) < 0 || wbpy_init_errors(module) < 0 ||
                 wbpy_init_world(module) < 0 || wbpy_init_codec(module) < 0 || wbpy_init_ref(module) < 0 ||
                 wbpy_init_loop(module) < 0 || wbpy_init_pin(module) < 0 || wbpy_init_callbacks(module) < 0 ||
                 wbpy_init_files(module) < 0 || wbpy_init_apps(module) < 0;
    return failed ? -1 : 0;
}
