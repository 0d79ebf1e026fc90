// Side modules: plugins in shared libraries of their own.
#include "app/plugin.h"

#include "base/descriptor.h"
#include "base/module.h"

// Reads the next number of a version such as "1.4.0"; a missing one is 0.
static uint64_t next_number(const char **text) {
    uint64_t number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = WBI_MIN(number * 10 + (uint64_t)(**text - '0'), UINT32_MAX);
    if (**text == '.') ++*text;
    return number;
}

static bool is_older(const char *version, const char *other) {
    for (int place = 0; place < 3; place++) {
        uint64_t ours = next_number(&version);
        uint64_t theirs = next_number(&other);
        if (ours != theirs) return ours < theirs;
    }
    return false;
}

static wb_status read_offer(wbi_module *loaded, const char *module, wb_module_desc *desc) {
    wbi_symbol entry = wbi_module_symbol(loaded, "worldbit_module");
    const wb_module_desc *offer = entry ? ((const wb_module_desc *(*)(void))entry)() : NULL;
    if (!offer) {
        return wbi_fail(WB_ERROR_MISSING, "%s is no Worldbit module: it must export worldbit_module, as WB_MODULE does",
                        module);
    }
    // The rest of the descriptor means nothing under another ABI.
    if (offer->abi_version != WB_ABI_VERSION) {
        return wbi_fail(WB_ERROR_VERSION,
                        "the module %s was built for ABI version %u, and this library has %u: rebuild it", module,
                        offer->abi_version, (unsigned)WB_ABI_VERSION);
    }
    WBI_TRY(wbi_descriptor_read(wb_module_desc, desc, offer));
    if (!desc->min_version || !is_older(wb_version(), desc->min_version)) return WB_OK;
    return wbi_fail(WB_ERROR_VERSION, "the module %s needs Worldbit %s or newer, and this is %s", module,
                    desc->min_version, wb_version());
}

wb_status wbi_plugins_load(wbi_app *app, const char *module) {
    if (!*module) return wbi_fail(WB_ERROR_ARGUMENT, "the module's name is empty");
    wbi_module *loaded;
    WBI_TRY(wbi_module_load(module, &loaded));
    wb_module_desc desc;
    wb_status status = read_offer(loaded, module, &desc);
    // Once a plugin has run, its code may be in hooks that outlive this app, so the module is never unloaded.
    if (status == WB_OK) return wbi_plugins_add(app, desc.plugins, desc.plugin_count);
    wbi_module_unload(loaded);
    return status;
}
