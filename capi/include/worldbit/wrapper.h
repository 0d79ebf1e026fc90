/// What the headers of worldbit/plugins, and those that `worldbit wrap` writes, are built on.
///
/// Such a header has a struct or an enum per type, and a function per method. The function takes the app, the required
/// parameters, a struct of the optional ones, and a pointer per result. The struct and the results may be NULL. Zero
/// in the struct means the default; where that is not zero, the member is a pointer. Text and buffers that come out
/// stay the method's: see method.h.
///
/// A host that links nothing says first where the library's functions are: `#define WB_VIA(name) my_library.name`.
#ifndef WORLDBIT_WRAPPER_H
#define WORLDBIT_WRAPPER_H

#include "worldbit.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifndef WB_VIA
#define WB_VIA(name) wb_##name
#endif

/// One call. Once `status` is an error, the other steps do nothing.
typedef struct wb_wrapper {
    wb_app app;
    wb_status status;
} wb_wrapper;

/// The id of a plugin's type, which must still have the `size` that the header gives it, unless that is 0.
static inline wb_type wb_wrapper_type(wb_wrapper *call, const char *name, uint32_t size) {
    if (call->status != WB_OK) return 0;
    wb_world world = WB_VIA(app_world)(call->app);
    if (!world) {
        call->status = WB_VIA(last_status)();
        return 0;
    }
    wb_type type = WB_VIA(type_find)(world, name);
    if (type && (!size || WB_VIA(type_describe)(world, type)->size == size)) return type;
    char message[WB_MAX_NAME + 100];
    snprintf(message, sizeof message, "%s %s", name,
             type ? "has changed since its header was written: run `worldbit wrap` again"
                  : "is not registered in this app: add or load the plugin that has it");
    call->status = WB_VIA(fail)(type ? WB_ERROR_MISMATCH : WB_ERROR_TYPE, message);
    return 0;
}

/// `count` items of a type. It is also what to give to a parameter whose items may be of any type.
static inline wb_argument wb_wrapper_buffer(wb_type type, const void *items, uint64_t count) {
    wb_argument argument;
    memset(&argument, 0, sizeof argument);
    argument.struct_size = sizeof argument;
    argument.type = type;
    memcpy((void *)&argument.data, (const void *)&items, sizeof items);
    argument.count = count;
    return argument;
}

/// A value, or the place for a result. NULL leaves it out.
static inline wb_argument wb_wrapper_value(wb_type type, const void *value) {
    return wb_wrapper_buffer(value ? type : 0, value, 0);
}

/// Items of any type, as the caller has described them. All zeros leaves them out.
static inline wb_argument wb_wrapper_any(wb_argument given) {
    given.struct_size = sizeof given;
    return given;
}

/// Asks for a result that is text or a buffer.
static inline wb_argument wb_wrapper_result(wb_type type) {
    return wb_wrapper_buffer(type, NULL, 0);
}

static inline wb_status wb_wrapper_call(wb_wrapper *call, const char *resource, const char *method, wb_argument *args,
                                        uint32_t count) {
    wb_type type = wb_wrapper_type(call, resource, 0);
    if (type) call->status = WB_VIA(method_call)(call->app, type, method, args, count);
    return call->status;
}

#endif
