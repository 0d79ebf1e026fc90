// Plugins.
#include "app/plugin.h"

#include "app/app.h"
#include "app/transaction.h"
#include "app/worlds.h"
#include "base/descriptor.h"
#include "reflect/build.h"

// Its spec keeps a wb_plugin_desc.
typedef struct plugin {
    wbi_part part;
    uint64_t built_at;            // By the parts' clock. 0 before its build has ended, and once its cleanup has begun.
    wb_type first_type, end_type; // What its build registered. Ids are consecutive, and the same in every world.
    bool finished;
} plugin;

static const wb_plugin_desc *desc_of(const wbi_spec *spec) {
    return spec->kept;
}

static wb_status call(plugin *self, wb_plugin_fn function, const char *stage) {
    if (!function) return WB_OK;
    wbi_app *app = self->part.app;
    wbi_part *outer = app->parts.plugin;
    app->parts.plugin = &self->part;
    self->part.running++;
    wbi_error_clear();
    wb_status status = function(self->part.spec->user, app->handle);
    self->part.running--;
    app->parts.plugin = outer;
    if (status == WB_OK) return WB_OK;
    wbi_error_format(status < WB_OK ? status : WB_ERROR_CALLBACK, "the plugin '%s' failed in its %s: %s",
                     self->part.spec->name, stage, wbi_error_cause(status));
    return status < WB_OK ? status : WB_ERROR_CALLBACK;
}

// Its cleanup cannot be undone, so neither can this.
static void close_plugin(plugin *self, wbi_error *failure) {
    wbi_part *part = &self->part;
    bool was_built = self->built_at != 0;
    self->built_at = 0;
    if (was_built) wbi_note_failure(failure, call(self, desc_of(part->spec)->cleanup, "cleanup"), WB_PARTIAL_CALLBACK);
    part->irrevocable = true;
    wbi_part_remove(part);
    for (wbi_node *node = part->app->parts.chain.last; node; node = node->previous) {
        wbi_part *other = WBI_CONTAINER(node, wbi_part, node);
        if (other->plugin != part) continue;
        if (other->sort == &wbi_plugin_sort && !other->removed_at) close_plugin((plugin *)other, failure);
        other->irrevocable = true;
        wbi_part_remove(other);
    }
}

void wbi_plugins_close(wbi_app *app, uint64_t mark, wbi_error *failure) {
    for (;;) {
        plugin *newest = NULL;
        WBI_EACH_PART(part, app, &wbi_plugin_sort) {
            plugin *one = (plugin *)part;
            if (part->added_at > mark && one->built_at > (newest ? newest->built_at : 0)) newest = one;
        }
        if (!newest) return;
        close_plugin(newest, failure);
    }
}

static wb_status evict_plugin(wbi_possession *possession) {
    wbi_part *part = WBI_CONTAINER(possession, wbi_part, possession);
    wbi_app *app = part->app;
    wbi_error failure;
    failure.status = WB_OK;
    wbi_app_enter(app);
    close_plugin((plugin *)part, &failure);
    return wbi_app_leave(app, wbi_error_raise(&failure));
}

void wbi_plugins_finish(wbi_app *app, wbi_error *failure) {
    WBI_EACH_PART(part, app, &wbi_plugin_sort) {
        plugin *self = (plugin *)part;
        if (self->finished) continue;
        self->finished = true;
        wb_status status = call(self, desc_of(part->spec)->finish, "finish");
        wbi_note_failure(failure, status, WB_PARTIAL_CALLBACK);
        if (status != WB_OK || part->removed_at) close_plugin(self, failure);
    }
    wbi_parts_settle(app);
}

static bool depends_on(const wb_plugin_desc *desc, const char *name) {
    for (uint32_t i = 0; i < desc->dependency_count; i++) {
        if (strcmp(desc->dependencies[i], name) == 0) return true;
    }
    return false;
}

wb_status wbi_plugin_remove(wbi_app *app, const char *name) {
    wbi_part *found = wbi_part_get(app, &wbi_plugin_sort, name, "plugin");
    if (!found) return WB_ERROR_MISSING;
    if (found->running)
        return wbi_fail(WB_ERROR_BUSY, "the plugin '%s' cannot be removed inside its own callback", name);
    WBI_EACH_PART(part, app, &wbi_plugin_sort) {
        if (part->plugin == found || !depends_on(desc_of(part->spec), name)) continue;
        return wbi_fail(WB_ERROR_STATE, "the plugin '%s' depends on '%s': remove it first", part->spec->name, name);
    }
    wbi_error failure;
    failure.status = WB_OK;
    close_plugin((plugin *)found, &failure);
    return wbi_error_raise(&failure);
}

wb_status wbi_plugin_types(const wbi_app *app, const char *name, wb_type *out, uint32_t capacity, uint32_t *count) {
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    const plugin *found = (const plugin *)wbi_part_get(app, &wbi_plugin_sort, name, "plugin");
    if (!found) return WB_ERROR_MISSING;
    for (wb_type id = found->first_type; id < found->end_type; id++) wbi_listing_add(out, capacity, count, id);
    return WB_OK;
}

// The first dependency that the app lacks, or NULL.
static const char *unmet_dependency(wbi_app *app, const wb_plugin_desc *desc) {
    for (uint32_t i = 0; i < desc->dependency_count; i++) {
        const char *name = desc->dependencies[i];
        const wbi_type *type = wbi_registry_resolve(wbi_worlds_registry(app->world), name);
        const wbi_app_resources *all = &app->resources;
        const wbi_app_resource *resource =
            type && type->id < all->by_type.capacity ? all->by_type.items[type->id] : NULL;
        if (!wbi_part_find(app, &wbi_plugin_sort, name) && !(resource && resource->insertion)) return name;
    }
    return NULL;
}

static wb_status build(wbi_app *app, wbi_spec *spec) {
    const wb_plugin_desc *desc = desc_of(spec);
    const wbi_part *twin = wbi_part_find(app, &wbi_plugin_sort, spec->name);
    if (twin && desc_of(twin->spec)->build == desc->build && twin->spec->user == spec->user) return WB_OK;
    if (twin) return wbi_fail(WB_ERROR_EXISTS, "the app has another plugin named '%s': remove it first", spec->name);
    plugin *self = wbi_part_create(app, &wbi_plugin_sort, sizeof *self, spec);
    if (!self) return WB_ERROR_MEMORY;
    wbi_part_add(&self->part, NULL);
    app->has_newcomers = true;
    self->first_type = wbi_worlds_registry(app->world)->types.count;
    WBI_TRY(call(self, desc->build, "build"));
    self->end_type = wbi_worlds_registry(app->world)->types.count;
    if (self->part.removed_at)
        return wbi_fail(WB_ERROR_STATE, "the guest of the plugin '%s' was destroyed during its build", spec->name);
    self->built_at = ++app->parts.clock;
    wbi_part_own(&self->part, evict_plugin); // Its cleanup then comes before the end of what it added.
    return WB_OK;
}

static wb_status explain_unmet(wbi_app *app, wbi_spec *const *waiting, uint32_t count) {
    // Follow the unmet dependencies until one leads out of the list, or for long enough to be going in a circle.
    const wbi_spec *at = waiting[0];
    const char *needed = unmet_dependency(app, desc_of(at));
    for (uint32_t hops = 0; hops <= count; hops++) {
        uint32_t next = 0;
        while (next < count && strcmp(waiting[next]->name, needed) != 0) next++;
        if (next == count) {
            return wbi_fail(WB_ERROR_MISSING,
                            "the plugin '%s' depends on '%s', which is neither a plugin of the app nor an inserted "
                            "resource: add it first",
                            at->name, needed);
        }
        at = waiting[next];
        needed = unmet_dependency(app, desc_of(at));
    }
    return wbi_fail(WB_ERROR_CYCLE, "the plugins '%s' and '%s' depend on each other: drop a dependency", at->name,
                    needed);
}

// It leaves `specs` in the order of building.
static wb_status build_in_order(wbi_app *app, wbi_spec **specs, uint32_t count) {
    for (uint32_t built = 0; built < count; built++) {
        uint32_t ready = built;
        while (ready < count && unmet_dependency(app, desc_of(specs[ready]))) ready++;
        if (ready == count) return explain_unmet(app, specs + built, count - built);
        wbi_spec *spec = specs[ready];
        for (; ready > built; ready--) specs[ready] = specs[ready - 1];
        specs[built] = spec;
        WBI_TRY(build(app, spec));
    }
    return WB_OK;
}

static wb_status build_all_or_none(wbi_app *app, wbi_spec **specs, uint32_t count) {
    wbi_transaction transaction;
    WBI_TRY(wbi_transaction_begin(&transaction, app));
    return wbi_transaction_end(&transaction, build_in_order(app, specs, count));
}

static wb_status share_plugin(const wbi_part *part, wbi_app *play) {
    wbi_spec *spec = part->spec;
    return build_in_order(play, &spec, 1);
}

const wbi_part_sort wbi_plugin_sort = {.share = share_plugin};

static wb_status keep_plugin(const wbi_app *app, const wb_plugin_desc *descs, uint32_t index, wbi_spec **spec) {
    wb_plugin_desc desc;
    WBI_TRY(wbi_descriptor_read_at(wb_plugin_desc, &desc, descs, index));
    WBI_TRY(wbi_name_check(desc.name, "a plugin"));
    if (!desc.build) return wbi_fail(WB_ERROR_DESCRIPTOR, "the plugin '%s' has no `build`", desc.name);
    WBI_TRY(wbi_spec_create(&app->allocator, desc.name, desc.user, desc.guest, sizeof desc, spec));
    wb_plugin_desc *kept = (*spec)->kept;
    *kept = desc;
    return wbi_spec_keep_names(*spec, &kept->dependencies, kept->dependency_count, "a dependency");
}

wb_status wbi_plugins_add(wbi_app *app, const wb_plugin_desc *descs, uint32_t count) {
    if (count == 0) return WB_OK;
    WBI_REQUIRE(descs);
    wbi_spec **specs = (wbi_spec **)wbi_alloc_zero(&app->allocator, (uint64_t)count * sizeof *specs);
    if (!specs) return WB_ERROR_MEMORY;
    wb_status status = WB_OK;
    for (uint32_t i = 0; status == WB_OK && i < count; i++) status = keep_plugin(app, descs, i, &specs[i]);
    if (status == WB_OK) status = build_all_or_none(app, specs, count);
    for (uint32_t i = 0; i < count && specs[i]; i++) {
        if (status == WB_OK) specs[i]->release = desc_of(specs[i])->release;
        wbi_spec_drop(specs[i]);
    }
    wbi_free(&app->allocator, (const void *)specs);
    return status;
}
