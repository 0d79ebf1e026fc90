// Turns statuses into exceptions, and carries a callback's exception across the library to the outer call.
#include "native.h"

#include <stdarg.h>

static PyObject *make_error; // worldbit._errors.make_error(status, message)

static _Thread_local PyObject *pending;
static _Thread_local int pending_is_interrupt; // It can be read without the GIL.
// How many threads have a pending exception. It spares a successful call the thread-local look-up.
static int pending_count;

PyObject *wbpy_raise(wb_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PyObject *message = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    PyObject *error = message ? PyObject_CallFunction(make_error, "iO", (int)status, message) : NULL;
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(message);
    return NULL;
}

static PyObject *take_pending(void) {
    if (!pending_count || !pending) return NULL;
    PyObject *error = pending;
    pending = NULL;
    pending_count--;
    return error;
}

int wbpy_is_interrupted(void) {
    return pending && pending_is_interrupt;
}

void wbpy_drop_pending(void) {
    Py_XDECREF(take_pending());
}

int wbpy_check(wb_status status) {
    PyObject *error = take_pending();
    if (error) {
        PyErr_Restore(Py_NewRef((PyObject *)Py_TYPE(error)), error, PyException_GetTraceback(error));
        return -1;
    }
    if (status == WB_OK) return 0;
    wbpy_raise(status, "%s", wb_last_error());
    return -1;
}

int wbpy_check_arity(const char *name, Py_ssize_t given, Py_ssize_t least, Py_ssize_t most) {
    if (given >= least && given <= most) return 0;
    if (least == most) {
        wbpy_raise(WBPY_WRONG_TYPE, "%s() takes %zd positional arguments, not %zd", name, least, given);
    } else {
        wbpy_raise(WBPY_WRONG_TYPE, "%s() takes %zd to %zd positional arguments, not %zd", name, least, most, given);
    }
    return -1;
}

PyObject *wbpy_callback_begin(void) {
    // The callback's own calls into the world must not raise what an earlier callback of the same outer call raised.
    return take_pending();
}

static PyObject *take_raised(void) {
    PyObject *type = NULL;
    PyObject *error = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    if (!type) return NULL;
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return error;
}

wb_status wbpy_callback_end(PyObject *earlier) {
    PyObject *raised = take_raised();
    int failed = raised != NULL;
    // The first exception wins, except that Ctrl-C and sys.exit are never lost.
    PyObject *kept = earlier;
    if (!earlier || (raised && !PyErr_GivenExceptionMatches(raised, PyExc_Exception))) kept = raised;
    Py_XDECREF(kept == earlier ? raised : earlier);
    wbpy_drop_pending();
    if (kept) {
        pending = kept;
        pending_is_interrupt = PyErr_GivenExceptionMatches(kept, PyExc_KeyboardInterrupt);
        pending_count++;
    }
    return failed ? wb_fail(WB_ERROR_CALLBACK, "a Python callback raised an exception") : WB_OK;
}

static PyObject *check(PyObject *module, PyObject *status) {
    (void)module;
    int64_t number = 0;
    if (wbpy_to_signed(status, INT32_MAX, &number) < 0) return NULL;
    int result = wbpy_check((wb_status)number);
    wbpy_drop_released();
    return result < 0 ? NULL : Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"check", check, METH_O, "Raises a callback's exception, or the error for a status other than WB_OK."},
    {NULL, NULL, 0, NULL},
};

int wbpy_init_errors(PyObject *module) {
    PyObject *errors = PyImport_ImportModule("worldbit._errors");
    if (!errors) return -1;
    make_error = PyObject_GetAttrString(errors, "make_error");
    Py_DECREF(errors);
    return make_error ? PyModule_AddFunctions(module, functions) : -1;
}
