// Turning method descriptors into a table: every check of them is here.
#include "app/method.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "reflect/build.h"

#define MALFORMED(...) wbi_fail(WB_ERROR_DESCRIPTOR, __VA_ARGS__)

static bool same_name(const char *a, const char *b) {
    return wbi_names_match(a, b, strlen(b));
}

// `*type` becomes NULL for a buffer whose caller chooses the type.
static wb_status resolve_type(const wbi_registry *registry, const wb_method_param_desc *param, const wbi_type **type) {
    *type = NULL;
    if (param->flags & WBI_ARG_OPAQUE) return WB_OK;
    if (!param->type_name && !param->type && param->flags & WB_ARG_BUFFER) return WB_OK;
    wb_type id = param->type == 0 && param->flags & WB_ARG_TYPE ? WB_U32 : param->type;
    *type = param->type_name ? wbi_registry_resolve(registry, param->type_name) : wbi_registry_peek(registry, id);
    if (!*type && param->type_name)
        return wbi_fail(WB_ERROR_TYPE, "its type %s is not registered: register it first", param->type_name);
    if (!*type) return wbi_fail(WB_ERROR_TYPE, "its type %u is not registered: set `type` or `type_name`", id);
    if (wbi_type_in(*type, WBI_NESTABLE) && (*type)->size) return WB_OK;
    return wbi_fail(WB_ERROR_TYPE, "its type %s holds no value", (*type)->desc.name);
}

static wb_status check_opaque(const wb_method_param_desc *param) {
    uint32_t flags = param->flags;
    if (param->type || param->type_name) return MALFORMED("overrides, functions and objects have no type");
    if (flags == WB_ARG_FUNCTION) return param->signature ? WB_OK : MALFORMED("WB_ARG_FUNCTION needs a `signature`");
    if (flags == (WB_ARG_OBJECT | WB_ARG_RESULT) || (flags & ~(uint32_t)WB_ARG_OPTIONAL) == WB_ARG_OVERRIDES)
        return WB_OK;
    return MALFORMED("the flags %u do not go together: overrides and functions go in, and objects come out", flags);
}

static wb_status check_flags(const wb_method_param_desc *param, const wbi_type *type) {
    uint32_t flags = param->flags;
    if (flags >= 2 * WB_ARG_OBJECT) return MALFORMED("the flags %u are not WB_ARG_*", flags);
    if (flags & WBI_ARG_OPAQUE) WBI_TRY(check_opaque(param));
    if (param->signature && flags != WB_ARG_FUNCTION) return MALFORMED("only WB_ARG_FUNCTION has a `signature`");
    if (flags & WB_ARG_WRITABLE && (flags & (WB_ARG_BUFFER | WB_ARG_RESULT)) != WB_ARG_BUFFER)
        return MALFORMED("only a buffer going in can be WB_ARG_WRITABLE");
    if (flags & WB_ARG_TYPE && (!type || type->id != WB_U32)) return MALFORMED("WB_ARG_TYPE needs the type WB_U32");
    if (flags & WB_ARG_BUFFER && type && type->id == WB_STRING)
        return MALFORMED("a buffer cannot hold strings: use a struct with a string field");
    if (param->width > 1 && !(flags & WB_ARG_BUFFER)) return MALFORMED("only a buffer has a width");
    if ((param->default_value || param->default_text) && !(flags & WB_ARG_OPTIONAL))
        return MALFORMED("it has a default but is not WB_ARG_OPTIONAL");
    return WB_OK;
}

static wb_status keep_default(wbi_spec *spec, wb_method_param_desc *param, const wbi_type *type) {
    const void *given = param->default_value;
    const char *text = param->default_text;
    param->default_value = NULL;
    param->default_text = NULL;
    if ((param->flags & (WB_ARG_OPTIONAL | WB_ARG_BUFFER | WB_ARG_RESULT)) != WB_ARG_OPTIONAL || !type) return WB_OK;
    if (type->id == WB_STRING) {
        param->default_text = text;
        return wbi_spec_keep_text(spec, &param->default_text);
    }
    uint8_t *value = wbi_spec_copy(spec, given ? given : type->desc.default_value, type->size);
    if (!value) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < type->token_count; i++) wbi_store64(value + type->tokens[i].offset, 0);
    param->default_value = value;
    return WB_OK;
}

static wb_status keep_params(wbi_spec *spec, const wbi_registry *registry, wb_method_desc *desc, wbi_method *method);

static wb_status keep_signature(wbi_spec *spec, const wbi_registry *registry, wb_method_param_desc *param) {
    wb_method_desc given;
    WBI_TRY(wbi_descriptor_read(wb_method_desc, &given, param->signature));
    for (uint32_t i = 0; given.params && i < WBI_MIN(given.param_count, WB_MAX_PARAMS); i++) {
        wb_method_param_desc inner;
        WBI_TRY(wbi_descriptor_read_at(wb_method_param_desc, &inner, given.params, i));
        if (inner.flags & (WB_ARG_FUNCTION | WB_ARG_OVERRIDES))
            return MALFORMED("a function takes no function or overrides");
    }
    wb_method_desc *kept = wbi_spec_copy(spec, NULL, sizeof *kept);
    if (!kept) return WB_ERROR_MEMORY;
    *kept = (wb_method_desc){sizeof *kept, "", .params = given.params, .param_count = given.param_count, .doc = ""};
    param->signature = kept;
    return keep_params(spec, registry, kept, &(wbi_method){0});
}

static wb_status keep_param(wbi_spec *spec, const wbi_registry *registry, wb_method_param_desc *params, uint32_t index,
                            const wbi_type **type) {
    wb_method_param_desc *param = &params[index];
    for (uint32_t i = 0; i < index; i++) {
        if (same_name(params[i].name, param->name)) return MALFORMED("another parameter has that name");
    }
    if (index && params[index - 1].flags & WB_ARG_RESULT && !(param->flags & WB_ARG_RESULT))
        return MALFORMED("it follows a result: put the results last");
    WBI_TRY(resolve_type(registry, param, type));
    WBI_TRY(check_flags(param, *type));
    WBI_TRY(keep_default(spec, param, *type));
    if (param->signature) WBI_TRY(keep_signature(spec, registry, param));
    param->struct_size = sizeof *param;
    param->type = *type ? (*type)->id : 0;
    param->type_name = *type ? (*type)->desc.name : NULL;
    param->width = WBI_MAX(param->width, 1);
    WBI_TRY(wbi_spec_keep_text(spec, &param->type_name));
    WBI_TRY(wbi_spec_keep_text(spec, &param->name));
    return wbi_spec_keep_text(spec, &param->doc);
}

static wb_status keep_params(wbi_spec *spec, const wbi_registry *registry, wb_method_desc *desc, wbi_method *method) {
    uint32_t count = desc->param_count;
    if (count > WB_MAX_PARAMS || (count && !desc->params))
        return MALFORMED("its %u parameters are null or more than WB_MAX_PARAMS", count);
    wb_method_param_desc *params = wbi_spec_copy(spec, NULL, count * sizeof *params);
    uint32_t *sizes = wbi_spec_copy(spec, NULL, count * sizeof *sizes);
    wb_type *scalars = wbi_spec_copy(spec, NULL, (count + 1) * sizeof *scalars); // `self` comes first.
    if (!params || !sizes || !scalars) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_method_param_desc, &params[i], desc->params, i));
        WBI_TRY(wbi_name_check(params[i].name, "a parameter"));
        const char *name = params[i].name;
        const wbi_type *type = NULL;
        wb_status status = keep_param(spec, registry, params, i, &type);
        if (status != WB_OK) return wbi_fail(status, "parameter '%s': %s", name, wbi_error_message());
        sizes[i] = type ? type->size : 0;
        if (type && type->id != WB_STRING && !(params[i].flags & (WB_ARG_RESULT | WB_ARG_BUFFER)))
            scalars[i + 1] = type->scalar;
    }
    desc->params = params;
    method->sizes = sizes;
    method->scalars = scalars + 1;
    if (!method->function) return WB_OK;
    method->signature = wbi_signature_create(&spec->memory, &spec->allocator, scalars, count + 1, true);
    return method->signature ? WB_OK : wbi_error_status();
}

static wb_status keep_method(wbi_spec *spec, const wbi_registry *registry, wb_method_desc *descs, uint32_t index,
                             wbi_method *method) {
    wb_method_desc *desc = &descs[index];
    for (uint32_t i = 0; i < index; i++) {
        if (same_name(descs[i].name, desc->name)) return MALFORMED("another method has that name");
    }
    if (!desc->function == !desc->callback) return MALFORMED("give either its `function` or its `callback`");
    if (desc->flags > WB_METHOD_READ_ONLY) return MALFORMED("the flags %u are not WB_METHOD_*", desc->flags);
    *method = (wbi_method){.function = desc->function, .callback = desc->callback, .user = desc->user};
    desc->struct_size = sizeof *desc;
    desc->function = NULL;
    desc->callback = NULL;
    desc->user = NULL;
    WBI_TRY(wbi_spec_keep_text(spec, &desc->name));
    WBI_TRY(wbi_spec_keep_text(spec, &desc->doc));
    return keep_params(spec, registry, desc, method);
}

wb_status wbi_method_table_build(wbi_spec *spec, const wbi_registry *registry, const wb_resource_desc *desc) {
    const char *owner = wbi_registry_peek(registry, desc->type)->desc.name;
    uint32_t count = desc->method_count;
    if (count > WB_MAX_FIELDS || (count && !desc->methods))
        return MALFORMED("%s: its %u methods are null or more than WB_MAX_FIELDS", owner, count);
    wb_method_desc *descs = wbi_spec_copy(spec, NULL, count * sizeof *descs);
    wbi_method *methods = wbi_spec_copy(spec, NULL, count * sizeof *methods);
    if (!descs || !methods) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_method_desc, &descs[i], desc->methods, i));
        WBI_TRY(wbi_name_check(descs[i].name, "a method"));
        const char *name = descs[i].name;
        wb_status status = keep_method(spec, registry, descs, i, &methods[i]);
        if (status != WB_OK) return wbi_fail(status, "%s.%s: %s", owner, name, wbi_error_message());
    }
    wbi_method_table *table = spec->kept;
    *table = (wbi_method_table){{sizeof *desc, desc->type, desc->flags, descs, count, desc->doc}, methods};
    return wbi_spec_keep_text(spec, &table->desc.doc);
}
