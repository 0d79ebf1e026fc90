/// Plugins: named parts of an app, built in, written by the host, or loaded from a side module.
#ifndef WORLDBIT_PLUGIN_H
#define WORLDBIT_PLUGIN_H

#include "app.h"

WB_BEGIN_DECLS

typedef wb_status (*wb_plugin_fn)(void *user, wb_app app);

/// One descriptor may be built into many apps, so keep each app's state in a resource that `build` inserts.
typedef struct wb_plugin_desc {
    uint32_t struct_size;
    const char *name;
    wb_plugin_fn build;   ///< Runs at once: registers types, and adds systems, resources, hooks and other plugins.
    wb_plugin_fn finish;  ///< Runs before the next frame, when the other plugins are there too. May be NULL.
    wb_plugin_fn cleanup; ///< Runs when a built plugin goes, before what it added does. May be NULL.
    const char *const *dependencies; ///< Plugins, or inserted resources, that must be there before `build`.
    uint32_t dependency_count;
    void *user;
    wb_release_fn release;
    wb_guest guest;
} wb_plugin_desc;

/// Builds all of the plugins or none, each after those that it depends on. A plugin that the app has already, with the
/// same name, `build` and `user`, is skipped. After a failure the app, its resources and its world's contents are as
/// they were; only the types that were registered stay.
WB_API wb_status wb_plugin_add(wb_app app, const wb_plugin_desc *plugins, uint32_t count);

/// Adds the plugins that come with the library.
WB_API wb_status wb_plugin_add_standard(wb_app app);

/// Runs a plugin's cleanup and removes what it added. Refused while another plugin depends on it.
WB_API wb_status wb_plugin_remove(wb_app app, const char *name);

/// Lists the plugins in the order that they were added. A name is valid while its plugin is.
WB_API wb_status wb_plugin_list(wb_app app, const char **out, uint32_t capacity, uint32_t *count);

/// Lists the types that were new to the app when a plugin's build registered them, itself or through a plugin it added.
WB_API wb_status wb_plugin_types(wb_app app, const char *name, wb_type *out, uint32_t capacity, uint32_t *count);

/// What a side module offers. It exports `const wb_module_desc *worldbit_module(void)`; WB_MODULE writes that.
typedef struct wb_module_desc {
    uint32_t struct_size;
    uint32_t abi_version;    ///< WB_ABI_VERSION.
    const char *min_version; ///< The oldest wb_version() that will do, such as "1.2". NULL: any.
    const wb_plugin_desc *plugins;
    uint32_t plugin_count;
} wb_module_desc;

/// Loads a side module, checks its versions and adds its plugins. `module` is a path; or a name without a dot or a
/// slash, such as "physics", for the file worldbit_physics.so (.dylib, .dll) beside this library. A module that passes
/// the checks stays loaded until the process ends.
WB_API wb_status wb_plugin_load(wb_app app, const char *module);

#ifndef SWIG
// clang-format off
#ifdef _WIN32
#define WB_MODULE_EXPORT __declspec(dllexport)
#else
#define WB_MODULE_EXPORT __attribute__((visibility("default")))
#endif
/// Defines a side module's entry point, from an array of plugins and a `min_version`.
#define WB_MODULE(array, oldest) \
    WB_BEGIN_DECLS \
    WB_MODULE_EXPORT const wb_module_desc *worldbit_module(void); \
    const wb_module_desc *worldbit_module(void) { \
        static const wb_module_desc desc = {sizeof desc, WB_ABI_VERSION, (oldest), (array), WB_COUNT(array)}; \
        return &desc; \
    } \
    WB_END_DECLS
// clang-format on
#endif

WB_END_DECLS

#endif
