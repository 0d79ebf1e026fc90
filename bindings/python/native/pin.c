// Pin, the buffer behind a batch's NumPy arrays. The memory stays allocated for as long as an array refers to it.
#include "native.h"

static PyTypeObject *pin_type;

PyObject *wbpy_pin_column(const wb_batch *batch, uint32_t column, void *bytes, Py_ssize_t size, int writable) {
    wbpy_pin *pin = (wbpy_pin *)PyType_GenericAlloc(pin_type, 0);
    if (!pin) return NULL;
    pin->bytes = bytes;
    pin->size = size;
    pin->writable = writable;
    if (wbpy_check(wb_batch_pin(batch, column, &pin->handle)) < 0) Py_CLEAR(pin);
    return (PyObject *)pin;
}

static int pin_get_buffer(wbpy_pin *pin, Py_buffer *view, int flags) {
    return PyBuffer_FillInfo(view, (PyObject *)pin, pin->bytes, pin->size, !pin->writable, flags);
}

static void pin_dealloc(wbpy_pin *pin) {
    if (pin->handle) wb_pin_release(pin->handle);
    wbpy_free_object(pin);
}

static PyType_Slot slots[] = {
    WBPY_SLOT(Py_bf_getbuffer, pin_get_buffer),
    WBPY_SLOT(Py_tp_dealloc, pin_dealloc),
    {0, NULL},
};

static PyType_Spec spec = {"worldbit._native.Pin", sizeof(wbpy_pin), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};

int wbpy_init_pin(PyObject *module) {
    pin_type = wbpy_add_type(module, &spec);
    return pin_type ? 0 : -1;
}
