// Loop, the iterator over a query's rows or batches. Dropping it writes back and closes, as `break` and `raise` do.
#include "native.h"

typedef struct loop {
    PyObject ob_base;
    wbpy_pass pass;
    wb_loop handle; ///< 0 once closed.
    int by_row;
    int advancing;
} loop;

static PyObject *close_function;

static wb_status close_handle(loop *self) {
    wb_loop handle = self->handle;
    self->handle = 0;
    return wb_loop_close(handle);
}

static PyObject *advance(loop *self) {
    const wb_batch *batch = wb_loop_next(self->handle);
    if (batch) return self->by_row ? wbpy_batch_row(&self->pass, batch) : wbpy_batch_views(&self->pass, batch);
    if (wbpy_check(wb_last_status()) < 0) {
        close_handle(self);
    } else {
        wbpy_check(close_handle(self));
    }
    return NULL;
}

static int enter_loop(loop *self) {
    if (!self->advancing) return wbpy_enter(self->pass.world);
    wbpy_raise(WB_ERROR_BUSY, "this loop is in the middle of a step: give each thread a loop of its own");
    return -1;
}

static PyObject *step(loop *self, PyObject *(*take)(loop *)) {
    int entered = enter_loop(self);
    if (entered < 0) return NULL;
    self->advancing = 1;
    PyObject *taken = take(self);
    self->advancing = 0;
    wbpy_leave(self->pass.world, entered);
    return taken;
}

static PyObject *loop_next(loop *self) {
    return self->handle ? step(self, advance) : NULL;
}

static PyObject *collect(loop *self) {
    const wb_batch *const *batches = NULL;
    uint32_t count = 0;
    PyObject *all = wbpy_check(wb_loop_collect(self->handle, &batches, &count)) < 0 ? NULL : PyList_New(count);
    for (uint32_t i = 0; all && i < count; i++) {
        PyObject *views = wbpy_batch_views(&self->pass, batches[i]);
        if (!views || PyList_SetItem(all, i, views) < 0) Py_CLEAR(all);
    }
    return all;
}

static PyObject *loop_collect(loop *self, PyObject *unused) {
    (void)unused;
    return step(self, collect);
}

static PyObject *loop_close(loop *self, PyObject *unused) {
    (void)unused;
    if (!self->handle) Py_RETURN_NONE;
    int entered = enter_loop(self);
    if (entered < 0) return NULL;
    wb_status status = close_handle(self);
    // Closing the world or the query has closed the loop already.
    int result = wbpy_check(status == WB_ERROR_HANDLE ? WB_OK : status);
    wbpy_leave(self->pass.world, entered);
    return result < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *loop_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    wbpy_world *world = NULL;
    PyObject *query = NULL;
    PyObject *plan = NULL;
    unsigned long long handle = 0;
    unsigned mode = 0;
    if (!PyArg_ParseTuple(args, "O!OKIO!", wbpy_world_type, &world, &query, &handle, &mode, &PyTuple_Type, &plan)) {
        return NULL;
    }
    loop *self = (loop *)PyType_GenericAlloc(type, 0);
    if (!self) return NULL;
    self->pass.world = (wbpy_world *)Py_NewRef((PyObject *)world);
    self->pass.query = Py_NewRef(query);
    self->pass.plan = Py_NewRef(plan);
    self->by_row = (mode & ~(unsigned)WB_LOOP_ENTITIES) == WB_LOOP_ROWS;
    int entered = wbpy_enter(world);
    int failed = entered < 0 || wbpy_check(wb_loop_open(handle, mode, &self->handle)) < 0;
    if (entered >= 0) wbpy_leave(world, entered);
    if (failed) Py_CLEAR(self);
    return (PyObject *)self;
}

static int loop_traverse(loop *self, visitproc visit, void *arg) {
    PyObject *held[] = {(PyObject *)self->pass.world, self->pass.query, self->pass.plan,
                        (PyObject *)Py_TYPE((PyObject *)self)};
    for (size_t i = 0; i < sizeof(held) / sizeof(held[0]); i++) Py_VISIT(held[i]);
    return 0;
}

static void loop_dealloc(loop *self) {
    PyObject_GC_UnTrack(self);
    wbpy_world *world = self->pass.world;
    // A loop must not wait for the outer call to return if it is dropped inside a callback, whose next line may open
    // another over the same type. Closing runs no callback, so it is safe wherever this thread may use the world.
    if (self->handle && !wbpy_is_taken(world)) {
        if (wb_loop_close(self->handle) != WB_ERROR_BUSY) self->handle = 0;
    }
    if (self->handle) wbpy_release_later(world, close_function, self->handle);
    Py_DECREF(self->pass.query);
    Py_DECREF(self->pass.plan);
    Py_DECREF((PyObject *)world);
    wbpy_free_object(self);
}

static PyObject *views_at(PyObject *module, PyObject *args) {
    (void)module;
    wbpy_pass pass = {0};
    PyObject *pointer = NULL;
    void *batch = NULL;
    if (!PyArg_ParseTuple(args, "O!OO!O", wbpy_world_type, &pass.world, &pass.query, &PyTuple_Type, &pass.plan,
                          &pointer)) {
        return NULL;
    }
    return wbpy_to_address(pointer, &batch) < 0 ? NULL : wbpy_batch_views(&pass, batch);
}

static PyMethodDef functions[] = {
    {"views_at", views_at, METH_VARARGS, "The views of a batch that a callback was given."},
    {NULL, NULL, 0, NULL},
};

static PyMethodDef methods[] = {
    {"collect", WBPY_METHOD(loop_collect), METH_NOARGS, "All remaining batches at once."},
    {"close", WBPY_METHOD(loop_close), METH_NOARGS, "Writes back and ends the loop."},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot slots[] = {
    WBPY_SLOT(Py_tp_new, loop_new),
    WBPY_SLOT(Py_tp_iter, PyObject_SelfIter),
    WBPY_SLOT(Py_tp_iternext, loop_next),
    WBPY_SLOT(Py_tp_traverse, loop_traverse),
    WBPY_SLOT(Py_tp_dealloc, loop_dealloc),
    {Py_tp_methods, methods},
    {0, NULL},
};

static PyType_Spec spec = {"worldbit._native.Loop", sizeof(loop), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, slots};

int wbpy_init_loop(PyObject *module) {
    close_function = PyObject_GetAttrString(module, "wb_loop_close");
    return close_function && wbpy_add_type(module, &spec) ? PyModule_AddFunctions(module, functions) : -1;
}
