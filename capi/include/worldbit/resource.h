/// The resources of an app: one value of each resource type, perhaps with a live object and reflected methods.
///
/// A value is app-scoped, and survives travel, unless its type has WB_TYPE_WORLD_SCOPE: then it is the current world's,
/// and is saved and rolled back with that. Objects and methods are always the app's. A registered resource type needs
/// no more than that: its value is made from its default when it is first read.
#ifndef WORLDBIT_RESOURCE_H
#define WORLDBIT_RESOURCE_H

#include "method.h"

WB_BEGIN_DECLS

enum {
    WB_RESOURCE_REQUIRED = 1, ///< Reading it is an error until it is inserted.
    /// It shows this frame's events. Its type is world-scoped and transient, and its only field is a list of an event
    /// type; wb_event_send feeds it. It is emptied when a frame begins, gets what was sent since the last one, and
    /// grows as more is sent. During a fixed step it shows instead what was sent before that step and after the start
    /// of the one before, so each fixed-step system sees each event once, however many steps a frame has.
    WB_RESOURCE_EVENTS = 2
};

typedef struct wb_resource_desc {
    uint32_t struct_size;
    wb_type type;
    uint32_t flags; ///< WB_RESOURCE_*.
    const wb_method_desc *methods;
    uint32_t method_count;
    const char *doc;
    void *user; ///< Only for `release`.
    wb_release_fn release;
    wb_guest guest;
} wb_resource_desc;

/// Says more of a resource type than its fields do, in place of what was said before.
WB_API wb_status wb_app_resource_define(wb_app app, const wb_resource_desc *desc);

/// A resource's definition, with every `doc` set, each parameter's `type`, `type_name` and `width` set, and no
/// functions. One that was never defined has no methods. Valid until the definition is replaced or goes. Step through
/// its arrays by their `struct_size`.
WB_API const wb_resource_desc *wb_app_resource_describe(wb_app app, wb_type type);

/// Inserts a resource, in place of an earlier insertion. `value` is copied, and NULL leaves the value as it is.
/// `object` may be NULL; `release` gets it when the resource is replaced or removed, or its owner goes.
WB_API wb_status wb_app_resource_insert(wb_app app, wb_type type, const void *value, void *object,
                                        wb_release_fn release, wb_guest guest);

/// Undoes an insertion, and resets the value to its default.
WB_API wb_status wb_app_resource_remove(wb_app app, wb_type type);

/// 1 if the resource was inserted; else 0. A value that was made from the default does not count.
WB_API uint32_t wb_app_resource_is_inserted(wb_app app, wb_type type);

/// The live value. The pointer is valid until its type is redefined, or the world of wb_app_resource_world goes.
WB_API const void *wb_app_resource_get(wb_app app, wb_type type);

/// The same, writable. It counts as a change.
WB_API void *wb_app_resource_mut(wb_app app, wb_type type);

/// Replaces the value by a copy of `value`, or by the default if that is NULL. It counts as a change.
WB_API wb_status wb_app_resource_set(wb_app app, wb_type type, const void *value);

/// The object that was inserted with the resource, or NULL. `guest`, which may be NULL, gets the one that inserted it,
/// by which a binding knows its own objects.
WB_API void *wb_app_resource_object(wb_app app, wb_type type, wb_guest *guest);

/// A number that grows when the app sets the resource or hands it out writable, and when a load, a restore, a delta, a
/// transfer, a redefinition or a travel rewrites it. Compare it with an earlier answer.
WB_API uint64_t wb_app_resource_changes(wb_app app, wb_type type);

/// The world that the strings and lists in the resource's values belong to, for the calls of value.h: the current one,
/// or for an app-scoped resource one that lives as long as the app and has the same type ids.
WB_API wb_world wb_app_resource_world(wb_app app, wb_type type);

WB_END_DECLS

#endif
