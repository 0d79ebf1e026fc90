/// Reflected methods: a resource's functions, described well enough for any language to call them or to wrap them.
///
/// A method's plain C function is `wb_status f(void *self, ...)`, with one more argument per parameter. `self` is the
/// object that was inserted with the resource, or else its value. Results are parameters too.
///
/// | Parameter                | Going in              | With WB_ARG_RESULT                                 |
/// |--------------------------|-----------------------|----------------------------------------------------|
/// | bool, number, enum, id   | `T`                   | `T *`, zeroed                                      |
/// | WB_STRING                | `const char *`        | `const char **`: point it at your text             |
/// | struct                   | `const T *`           | `T *`, zeroed                                      |
/// | WB_ARG_BUFFER            | `const wb_argument *` | `wb_argument *`: set `data` and `count` to your own |
/// | WB_ARG_OVERRIDES         | `const wb_argument *` |                                                    |
/// | WB_ARG_FUNCTION          | `const wb_callback *` |                                                    |
/// | WB_ARG_OBJECT            |                       | `wb_object *`, zeroed                              |
///
/// Text and buffers that come out stay the method's, and must be valid until the resource's next call or the next
/// frame. Strings and lists inside structs belong to the app's current world, and are borrowed in both directions.
#ifndef WORLDBIT_METHOD_H
#define WORLDBIT_METHOD_H

#include "system.h"

WB_BEGIN_DECLS

enum {
    WB_ARG_RESULT = 1,
    WB_ARG_BUFFER = 2,   ///< Any number of adjacent items, not strings. With no type declared, the caller chooses it.
    WB_ARG_WRITABLE = 4, ///< A buffer going in, whose items the method changes in place.
    /// It may be left out. It is then `default_value`, `default_text`, its type's default or an empty buffer.
    WB_ARG_OPTIONAL = 8,
    WB_ARG_TYPE = 16, ///< A WB_U32 that is a wb_type, so that a binding takes and gives its own classes.
    // A parameter with one of these three has no type. Its argument's is WB_OPAQUE.
    WB_ARG_OVERRIDES = 32, ///< Values of any components: `count` of wb_override.
    WB_ARG_FUNCTION = 64,  ///< A function in the caller's language, as `signature` describes it: a wb_callback.
    WB_ARG_OBJECT = 128    ///< A result that is an object of some language: a wb_object.
};

/// The type of an argument whose `data` is the struct that its parameter's flag names.
#define WB_OPAQUE 31

struct wb_method_desc;

typedef struct wb_method_param_desc {
    uint32_t struct_size;
    const char *name;
    wb_type type;
    uint32_t flags;            ///< WB_ARG_*.
    const char *type_name;     ///< A registered type. Wins over `type`.
    uint32_t width;            ///< A buffer's items come in rows of this many, as 3 for points. Default 1.
    const void *default_value; ///< Of the parameter's type. Strings and lists in it are ignored.
    const char *default_text;
    const char *doc;
    const struct wb_method_desc *signature; ///< For WB_ARG_FUNCTION: only its `params` count. None may be a function.
} wb_method_param_desc;

/// One argument of a call, or a buffer.
typedef struct wb_argument {
    uint32_t struct_size;
    wb_type type;   ///< Of what `data` points at. 0 leaves the argument out.
    void *data;     ///< The value; for WB_STRING the text itself, terminated; for a buffer its first item.
    uint64_t count; ///< A buffer's items: its rows times its width.
    /// The items in a row, for a buffer whose parameter leaves that open; 0 if it is not known. A method may check it
    /// going in, and set it in a result.
    uint64_t width;
} wb_argument;

/// The one signature that suits every method. `args` has an item per parameter: the address of the value where the
/// plain function would get a value, and otherwise the same pointer. `user` is the method's.
typedef wb_status (*wb_method_fn)(void *user, wb_app app, void *self, void *const *args);

enum {
    WB_CALLBACK_THREAD_SAFE = 1 ///< It may be called on any thread, and uses neither the app nor its world.
};

/// A function as an argument. If the method succeeds, it has taken it over and will run `release`.
typedef struct wb_callback {
    uint32_t struct_size;
    uint32_t flags; ///< WB_CALLBACK_*.
    /// `self` is NULL, and `args` follows the signature. Text and buffers that come out must be valid until the next
    /// call on that thread, or the release.
    wb_method_fn call;
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_callback;

/// A host object as a result. With a `release`, whoever gets it owns it; without, it is borrowed.
typedef struct wb_object {
    uint32_t struct_size;
    void *pointer;
    wb_release_fn release; ///< Gets `pointer`.
    wb_guest guest;        ///< By this a binding knows its own objects.
} wb_object;

enum {
    WB_METHOD_READ_ONLY = 1 ///< It leaves the resource as it is. Any other call counts as a change.
};

typedef struct wb_method_desc {
    uint32_t struct_size;
    const char *name;                   ///< In snake_case. Matched ignoring ASCII case and underscores.
    wb_function function;               ///< Called through libffi. Give this or `callback`.
    wb_method_fn callback;              ///< Called directly.
    const wb_method_param_desc *params; ///< Results come last.
    uint32_t param_count;
    uint32_t flags; ///< WB_METHOD_*.
    const char *doc;
    void *user; ///< The resource definition's `release` frees what this holds.
} wb_method_desc;

/// Calls a method with an argument per parameter, in order. Those beyond `count` are left out, and a result that is
/// left out is dropped. Bools and numbers convert if the value fits. A result is written to its argument's `data`,
/// except that for text and buffers the argument's `type`, `data` and `count` are set. The method's own status and
/// message come back, behind its name.
WB_API wb_status wb_method_call(wb_app app, wb_type resource, const char *name, wb_argument *args, uint32_t count);

#ifndef SWIG
// Conveniences for method tables and calls. More members can follow the `doc` of WB_METHOD and the `flags` of WB_ARG.
// clang-format off
#define WB_ARG(text, of, ...) \
    {.struct_size = sizeof(wb_method_param_desc), .name = (text), .type = (of), .flags = __VA_ARGS__}
#define WB_METHOD(text, c_function, array, ...) \
    {.struct_size = sizeof(wb_method_desc), .name = (text), .function = WB_FUNCTION(c_function), .params = (array), \
     .param_count = WB_COUNT(array), .doc = __VA_ARGS__}
#define WB_ARGUMENT(type, address) {sizeof(wb_argument), (type), (void *)(address), 0, 0}
#define WB_BUFFER(type, items, count) {sizeof(wb_argument), (type), (void *)(items), (count), 0}
// clang-format on
#endif

WB_END_DECLS

#endif
