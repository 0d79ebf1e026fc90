// Reflected methods: their checked descriptions, and calls to them.
#ifndef WBI_APP_METHOD_H
#define WBI_APP_METHOD_H

#include "app/part.h"
#include "reflect/call.h"
#include "reflect/registry.h"

#include <worldbit/resource.h>

// The flags of parameters that have no type.
#define WBI_ARG_OPAQUE (WB_ARG_OVERRIDES | WB_ARG_FUNCTION | WB_ARG_OBJECT)

// What a description leaves out.
typedef struct wbi_method {
    wb_function function;
    const wbi_signature *signature;
    wb_method_fn callback;
    void *user;
    const uint32_t *sizes;  // Of each parameter's type, when the method was described.
    const wb_type *scalars; // Of each parameter that is passed by value; else 0.
} wbi_method;

typedef struct wbi_method_table {
    wb_resource_desc desc;     // As wb_app_resource_describe gives it.
    const wbi_method *methods; // Parallel to `desc.methods`.
} wbi_method_table;

// Fills the table that `spec` keeps. `desc` has been through wbi_descriptor_read, and its type is registered.
wb_status wbi_method_table_build(wbi_spec *spec, const wbi_registry *registry, const wb_resource_desc *desc);

wb_status wbi_method_call(wbi_app *app, wb_type type, const char *name, wb_argument *args, uint32_t count);

#endif
