// The C functions that stand in for Python's callbacks while files are read and written: streams, migration hooks and
// a bake's progress.
#include "native.h"

#include <string.h>

typedef struct piece {
    void *data;
    uint64_t size;
    uint64_t *filled;
} piece;

/// The cell holds a function of the bytes.
static void deliver_write(wbpy_world *world, PyObject *function, const void *arguments) {
    (void)world;
    const piece *given = arguments;
    Py_XDECREF(PyObject_CallFunction(function, "y#", given->size ? given->data : "", (Py_ssize_t)given->size));
}

static wb_status on_write(void *user, const void *data, uint64_t size) {
    return wbpy_call_back(user, deliver_write, &(piece){.data = (void *)data, .size = size});
}

/// The cell holds a function that returns at most so many bytes.
static void deliver_read(wbpy_world *world, PyObject *function, const void *arguments) {
    (void)world;
    const piece *wanted = arguments;
    PyObject *bytes = PyObject_CallFunction(function, "K", (unsigned long long)wanted->size);
    if (!bytes) return;
    if (PyBytes_Check(bytes) && (uint64_t)PyBytes_Size(bytes) <= wanted->size) {
        *wanted->filled = (uint64_t)PyBytes_Size(bytes);
        memcpy(wanted->data, PyBytes_AsString(bytes), (size_t)*wanted->filled);
    } else {
        wbpy_raise(WBPY_WRONG_TYPE, "the stream must be open in binary mode, and give no more bytes than asked for");
    }
    Py_DECREF(bytes);
}

static wb_status on_read(void *user, void *data, uint64_t capacity, uint64_t *size) {
    *size = 0;
    return wbpy_call_back(user, deliver_read, &(piece){.data = data, .size = capacity, .filled = size});
}

/// The cell holds a function of the address of a struct.
static void deliver_address(wbpy_world *world, PyObject *function, const void *address) {
    (void)world;
    Py_XDECREF(PyObject_CallFunction(function, "N", PyLong_FromVoidPtr((void *)address)));
}

static wb_status on_migrate(void *user, const wb_migration *migration) {
    return wbpy_call_back(user, deliver_address, migration);
}

static wb_status on_baked(void *user, const wb_particle_bake_item *item) {
    return wbpy_call_back(user, deliver_address, item);
}

int wbpy_init_files(PyObject *module) {
    int failed = wbpy_add_address(module, "ON_WRITE", (uintptr_t)on_write) < 0 ||
                 wbpy_add_address(module, "ON_READ", (uintptr_t)on_read) < 0 ||
                 wbpy_add_address(module, "ON_BAKED", (uintptr_t)on_baked) < 0 ||
                 wbpy_add_address(module, "ON_MIGRATE", (uintptr_t)on_migrate) < 0;
    return failed ? -1 : 0;
}
