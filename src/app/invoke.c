// Calling a reflected method: checking and converting the arguments, and handing the results back.
#include "app/app.h"
#include "app/method.h"
#include "app/worlds.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "reflect/scalar.h"

#define WRONG(...) wbi_fail(WB_ERROR_ARGUMENT, __VA_ARGS__)

// Room for one argument as the method takes it.
typedef union cell {
    uint64_t scalar;
    const char *text;
    wb_argument buffer;
    wb_callback callback;
    wb_object object;
} cell;

typedef struct call {
    wbi_app *app;
    const wbi_registry *registry;
    const wb_method_desc *desc;
    const wbi_method *method;
    wbi_arena scratch; // For results that are structs.
    wb_argument given[WB_MAX_PARAMS];
    cell cells[WB_MAX_PARAMS];
    void *args[WB_MAX_PARAMS];
} call;

static const wbi_type *type_of(const call *c, wb_type id) {
    return wbi_registry_peek(c->registry, id);
}

static bool is_value(const wbi_type *type) {
    return type->scalar && type->scalar != WB_STRING;
}

// An id may come as a plain integer, since not every language tells the two apart.
static wb_type as_number(wb_type scalar) {
    return scalar == WB_ENTITY ? WB_U64 : scalar;
}

static wb_status check_type(const wbi_type *declared, const wbi_type *given) {
    if (declared == given) return WB_OK;
    if (is_value(declared) && is_value(given)) {
        bool two_enums = declared->id != declared->scalar && given->id != given->scalar;
        bool has_entity = declared->id == WB_ENTITY || given->id == WB_ENTITY;
        if (!two_enums && (!has_entity || declared->id == WB_U64 || given->id == WB_U64)) return WB_OK;
    }
    return wbi_fail(WB_ERROR_TYPE, "it is %s, but the argument is %s", declared->desc.name, given->desc.name);
}

static wb_status convert(const wbi_type *to, void *to_value, const wbi_type *from, const void *from_value) {
    if (to == from && to->scalar != WB_BOOL) {
        wbi_copy(to_value, from_value, to->size);
        return WB_OK;
    }
    if (wbi_scalar_convert(as_number(to->scalar), to_value, as_number(from->scalar), from_value)) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "the value does not fit %s", to->desc.name);
}

static wb_status check_enumerator(const wbi_type *type, const void *value) {
    int64_t number = 0;
    if (!type->desc.enumerator_count || !wbi_scalar_convert(WB_I64, &number, type->scalar, value)) return WB_OK;
    // An enum may be a set of flags, so any union of its values will do.
    uint64_t covered = 0;
    for (uint32_t i = 0; i < type->desc.enumerator_count; i++) {
        uint64_t bits = (uint64_t)type->desc.enumerators[i].value;
        if ((bits & ~(uint64_t)number) == 0) covered |= bits;
    }
    if (covered == (uint64_t)number) return WB_OK;
    return wbi_fail(WB_ERROR_RANGE, "%" PRId64 " is no value of %s", number, type->desc.name);
}

static wb_status pass_buffer(call *c, uint32_t i) {
    const wb_method_param_desc *param = &c->desc->params[i];
    const wb_argument *given = &c->given[i];
    c->cells[i].buffer = (wb_argument){sizeof(wb_argument), param->type, NULL, 0};
    if (!given->type || param->flags & WB_ARG_RESULT) return WB_OK;
    const wbi_type *item = type_of(c, given->type);
    if (param->type ? given->type != param->type : item->id == WB_STRING || !wbi_type_in(item, WBI_NESTABLE)) {
        return wbi_fail(WB_ERROR_TYPE, "it is a buffer of %s, but the argument holds %s",
                        param->type ? param->type_name : "values", item->desc.name);
    }
    if (given->count && !given->data) return WRONG("the buffer of %" PRIu64 " items is null", given->count);
    if (given->count % param->width)
        return WRONG("its rows have %u items each, but the buffer has %" PRIu64, param->width, given->count);
    c->cells[i].buffer = (wb_argument){sizeof(wb_argument), given->type, given->data, given->count, given->width};
    return WB_OK;
}

static wb_status pass_opaque(call *c, uint32_t i) {
    const wb_argument *given = &c->given[i];
    uint32_t flags = c->desc->params[i].flags;
    cell *to = &c->cells[i];
    if (given->type && given->type != WB_OPAQUE)
        return wbi_fail(WB_ERROR_TYPE, "its argument's type must be WB_OPAQUE");
    bool is_empty = !given->type || (flags & WB_ARG_OVERRIDES && !given->count);
    if (!is_empty && !given->data) return WRONG("the argument's `data` is null");
    if (flags & WB_ARG_OVERRIDES) {
        to->buffer = (wb_argument){sizeof(wb_argument), WB_OPAQUE, given->data, is_empty ? 0 : given->count};
        return to->buffer.count <= UINT32_MAX ? WB_OK : WRONG("%" PRIu64 " overrides are too many", given->count);
    }
    if (flags & WB_ARG_OBJECT) {
        to->object = (wb_object){sizeof(wb_object)};
        return WB_OK;
    }
    WBI_TRY(wbi_descriptor_read(wb_callback, &to->callback, given->data));
    if (!to->callback.call) return WRONG("the callback's `call` is null");
    if (to->callback.flags > WB_CALLBACK_THREAD_SAFE)
        return WRONG("the flags %u are not WB_CALLBACK_*", to->callback.flags);
    return wbi_guest_check(to->callback.guest);
}

static wb_status pass_result(call *c, uint32_t i, const wbi_type *type) {
    c->cells[i].scalar = 0;
    if (type->scalar) return WB_OK;
    c->args[i] = wbi_arena_copy(&c->scratch, &c->app->allocator, NULL, type->size);
    return c->args[i] ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status pass_value(call *c, uint32_t i, const wbi_type *type) {
    const wb_method_param_desc *param = &c->desc->params[i];
    const wb_argument *given = &c->given[i];
    if (type->id == WB_STRING) {
        const char *text = given->type ? given->data : param->default_text;
        size_t length = strlen(text);
        c->args[i] = (void *)text;
        return wbi_utf8_prefix(text, length) == length ? WB_OK : WRONG("the text is not UTF-8");
    }
    const void *value = given->type ? given->data : param->default_value;
    if (!type->scalar) {
        c->args[i] = (void *)value;
        return WB_OK;
    }
    WBI_TRY(convert(type, &c->cells[i], given->type ? type_of(c, given->type) : type, value));
    if (!given->type) return WB_OK;
    if (param->flags & WB_ARG_TYPE) {
        wb_type named;
        memcpy(&named, &c->cells[i], sizeof named);
        bool is_none = named == 0 && param->flags & WB_ARG_OPTIONAL;
        if (!is_none && !type_of(c, named)) return wbi_fail(WB_ERROR_TYPE, "type %u is not registered", named);
    }
    return check_enumerator(type, &c->cells[i]);
}

static wb_status pass(call *c, uint32_t i) {
    const wb_method_param_desc *param = &c->desc->params[i];
    const wb_argument *given = &c->given[i];
    const wbi_type *type = type_of(c, param->type);
    bool is_result = param->flags & WB_ARG_RESULT;
    c->args[i] = &c->cells[i];
    if (param->type && (!type || type->size != c->method->sizes[i]))
        return wbi_fail(WB_ERROR_MISMATCH, "%s was redefined: define the resource's methods again", param->type_name);
    if (!given->type && !is_result && !(param->flags & WB_ARG_OPTIONAL)) return WRONG("it needs an argument");
    if (param->flags & WBI_ARG_OPAQUE) return pass_opaque(c, i);
    if (given->type && !type_of(c, given->type))
        return wbi_fail(WB_ERROR_TYPE, "the argument's type %u is not registered", given->type);
    if (param->flags & WB_ARG_BUFFER) return pass_buffer(c, i);
    if (given->type) {
        WBI_TRY(check_type(type, type_of(c, given->type)));
        if (!given->data && !(is_result && type->id == WB_STRING)) return WRONG("the argument's `data` is null");
    }
    return is_result ? pass_result(c, i, type) : pass_value(c, i, type);
}

static wb_status hand_back(const call *c, uint32_t i, wb_argument *to) {
    const wb_method_param_desc *param = &c->desc->params[i];
    const wbi_type *type = type_of(c, param->type);
    if (param->flags & WB_ARG_OBJECT) return wbi_descriptor_write(wb_object, c->given[i].data, &c->cells[i].object);
    wb_argument result = c->cells[i].buffer;
    if (param->flags & WB_ARG_BUFFER) {
        if (param->type) result.type = param->type;
        if (!result.data) result.count = 0;
        if (result.width && result.count % result.width) result.width = 0;
    } else if (type->id == WB_STRING) {
        const char *text = c->cells[i].text ? c->cells[i].text : "";
        result = (wb_argument){sizeof result, WB_STRING, (void *)text, strlen(text)};
    } else if (type->scalar) {
        return convert(type_of(c, c->given[i].type), c->given[i].data, type, &c->cells[i]);
    } else {
        memcpy(c->given[i].data, c->args[i], c->method->sizes[i]);
        return WB_OK;
    }
    return wbi_descriptor_write(wb_argument, to, &result);
}

static wb_status enter_method(call *c, void *self) {
    const wbi_method *method = c->method;
    wbi_error_clear();
    if (method->callback) return method->callback(method->user, c->app->handle, self, c->args);
    void *values[WB_MAX_PARAMS + 1];
    values[0] = (void *)&self;
    for (uint32_t i = 0; i < c->desc->param_count; i++)
        values[i + 1] = method->scalars[i] ? c->args[i] : (void *)&c->args[i];
    return wbi_call(method->signature, method->function, values);
}

static wb_status read_argument(wb_argument *to, const wb_argument *args, uint32_t i) {
    if (!args || args->struct_size != sizeof *to || args[i].struct_size != sizeof *to)
        return wbi_descriptor_read_at(wb_argument, to, args, i);
    *to = args[i];
    return WB_OK;
}

// Wrappers spell a name as its definition does, which is quicker to compare. The count stands for none.
static uint32_t find_method(const wb_resource_desc *all, const char *name) {
    for (uint32_t i = 0; i < all->method_count; i++) {
        if (*all->methods[i].name == *name && strcmp(all->methods[i].name, name) == 0) return i;
    }
    size_t length = strlen(name);
    uint32_t index = 0;
    while (index < all->method_count && !wbi_names_match(all->methods[index].name, name, length)) index++;
    return index;
}

static wb_status perform(call *c, wbi_app_resource *resource, wb_argument *args, uint32_t count) {
    const wb_method_param_desc *params = c->desc->params;
    if (count > c->desc->param_count)
        return WRONG("it has %u parameters, but got %u arguments", c->desc->param_count, count);
    if (count && !args) return WRONG("`args` is null, but `count` is %u", count);
    for (uint32_t i = 0; i < c->desc->param_count; i++) {
        WBI_TRY(read_argument(&c->given[i], i < count ? args : NULL, i));
        wb_status status = pass(c, i);
        if (status != WB_OK) return wbi_blame(status, "parameter '%s'", params[i].name);
    }
    // Handing out a world's resource writable puts it in the hash. An object's method is not given the value, and takes
    // it itself if it writes.
    void *object = wbi_app_resource_object(resource);
    bool changes = !(c->desc->flags & WB_METHOD_READ_ONLY);
    bool spares_value = object && resource->desc->flags & WB_TYPE_WORLD_SCOPE;
    void *value = wbi_app_resource_value(c->app, resource, changes && !spares_value);
    if (!value) return wbi_error_status();
    resource->changes += changes && spares_value;
    wb_status outcome = enter_method(c, object ? object : value);
    for (uint32_t i = 0; outcome >= WB_OK && i < c->desc->param_count; i++) {
        const wb_object *dropped = params[i].flags & WB_ARG_OBJECT && !c->given[i].type ? &c->cells[i].object : NULL;
        if (dropped && dropped->release) dropped->release(dropped->pointer);
        if (!(params[i].flags & WB_ARG_RESULT) || !c->given[i].type) continue;
        wb_status status = hand_back(c, i, (wb_argument *)(void *)((char *)args + (size_t)i * args->struct_size));
        if (status != WB_OK)
            return wbi_fail(WB_PARTIAL_CALLBACK, "it ran, but its result '%s': %s", params[i].name,
                            wbi_error_message());
    }
    return outcome;
}

// A compiled plugin works on the app's current world, and would take another world's entities for that one's.
static wb_status check_world_is_current(const wbi_app *app, const wb_type_desc *resource,
                                        const wb_method_desc *method) {
    if (!app->travel.is_filling || !(resource->flags & WB_TYPE_SEALED)) return WB_OK;
    bool needs_world = resource->flags & WB_TYPE_WORLD_SCOPE;
    for (uint32_t i = 0; i < method->param_count; i++) needs_world |= method->params[i].type == WB_ENTITY;
    if (!needs_world) return WB_OK;
    return wbi_fail(WB_ERROR_BUSY,
                    "%s.%s works on the current world, and a travel is still building the next: call it after the "
                    "travel, or load the level as a scene",
                    resource->name, method->name);
}

wb_status wbi_method_call(wbi_app *app, wb_type type, const char *name, wb_argument *args, uint32_t count) {
    wbi_app_resource *resource = wbi_app_resource_find(app, type);
    if (!resource) return wbi_error_status();
    const char *owner = resource->desc->name;
    const wb_resource_desc *all = wbi_app_resource_describe(resource);
    uint32_t index = find_method(all, name);
    if (index == all->method_count)
        return wbi_fail(WB_ERROR_MISSING, "the resource %s has no method '%s'", owner, name);
    WBI_TRY(check_world_is_current(app, resource->desc, &all->methods[index]));

    wbi_part *definition = &resource->definition->part;
    wbi_part *insertion = resource->insertion;
    call c; // Its arrays are large, and each item is written before it is read.
    c.app = app;
    c.registry = wbi_worlds_registry(app->world);
    c.desc = &all->methods[index];
    c.method = &((const wbi_method_table *)definition->spec->kept)->methods[index];
    c.scratch = (wbi_arena){0};
    definition->running++;
    if (insertion) insertion->running++;
    wb_status status = perform(&c, resource, args, count);
    if (insertion) insertion->running--;
    definition->running--;
    wbi_arena_free(&c.scratch, &app->allocator);
    return status == WB_OK ? WB_OK : wbi_blame(status, "%s.%s", owner, c.desc->name);
}
