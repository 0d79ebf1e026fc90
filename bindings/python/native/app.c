// The C functions that stand in for an app's Python callbacks. Each passes numbers, and Python reads the rest.
#include "native.h"

#include <stdint.h>

/// A call to one of the functions in a cell's tuple.
typedef struct message {
    Py_ssize_t function;
    uint64_t numbers[3];
    uint32_t *answer; ///< Gets the truth of the result, unless it is NULL.
} message;

static void deliver(wbpy_world *keeper, PyObject *held, const void *arguments) {
    (void)keeper;
    const message *given = arguments;
    PyObject *function = PyTuple_GetItem(held, given->function);
    if (!function) return;
    PyObject *result =
        PyObject_CallFunction(function, "KKK", (unsigned long long)given->numbers[0],
                              (unsigned long long)given->numbers[1], (unsigned long long)given->numbers[2]);
    if (result && given->answer) *given->answer = PyObject_IsTrue(result) == 1;
    Py_XDECREF(result);
}

static wb_status relay(void *cell, Py_ssize_t function, wb_app app, uint64_t subject, const void *address) {
    return wbpy_call_back(cell, deliver, &(message){function, {app, subject, (uintptr_t)address}, NULL});
}

/// Python gives each of its systems the app and the world as its first two parameters.
static wb_status on_system(void *user, void *const *args) {
    return relay(user, 0, *(const wb_app *)args[0], *(const wb_world *)args[1], (const void *)(args + 2));
}

static wb_status on_condition(void *user, wb_app app, uint32_t *run) {
    return wbpy_call_back(user, deliver, &(message){1, {app, wb_app_world(app), 0}, run});
}

static wb_status on_method(void *user, wb_app app, void *self, void *const *args) {
    (void)self;
    return relay(user, 0, app, 0, (const void *)args);
}

static wb_status on_level(void *user, wb_app app, wb_world world, const wb_url *url) {
    return relay(user, 0, app, world, url);
}

static wb_status on_app_notice(void *user, const wb_app_notice *notice) {
    return relay(user, 0, notice->app, notice->world, notice);
}

static wb_status on_build(void *user, wb_app app) {
    return relay(user, 0, app, 0, NULL);
}

static wb_status on_finish(void *user, wb_app app) {
    return relay(user, 0, app, 1, NULL);
}

static wb_status on_cleanup(void *user, wb_app app) {
    return relay(user, 0, app, 2, NULL);
}

int wbpy_init_apps(PyObject *module) {
    int failed = wbpy_add_address(module, "ON_SYSTEM", (uintptr_t)on_system) < 0 ||
                 wbpy_add_address(module, "ON_CONDITION", (uintptr_t)on_condition) < 0 ||
                 wbpy_add_address(module, "ON_METHOD", (uintptr_t)on_method) < 0 ||
                 wbpy_add_address(module, "ON_LEVEL", (uintptr_t)on_level) < 0 ||
                 wbpy_add_address(module, "ON_APP_NOTICE", (uintptr_t)on_app_notice) < 0 ||
                 wbpy_add_address(module, "ON_BUILD", (uintptr_t)on_build) < 0 ||
                 wbpy_add_address(module, "ON_FINISH", (uintptr_t)on_finish) < 0 ||
                 wbpy_add_address(module, "ON_CLEANUP", (uintptr_t)on_cleanup) < 0;
    return failed ? -1 : 0;
}
