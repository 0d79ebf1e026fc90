// The reflected methods of the resource "wb.Assets".
#include "plugins/assets/plugin.h"

#include "base/rooted.h"

// Declares `name` as the handle's asset, or returns.
#define ASSET(name, handle)                                                                                            \
    wbi_asset *name = wbi_asset_get(self, handle); /* NOLINT(bugprone-macro-parentheses) */                            \
    if (!(name)) return WB_ERROR_HANDLE

// Roots and loaders

static wb_status root_count(const wbi_assets *self, uint32_t *count) {
    *count = self->roots.count;
    return WB_OK;
}

static wb_status root(const wbi_assets *self, uint32_t index, const char **folder) {
    if (index >= self->roots.count)
        return wbi_fail(WB_ERROR_RANGE, "`index` is %u, but there are %u roots", index, self->roots.count);
    *folder = self->roots.items[index];
    return WB_OK;
}

static wb_status locate(wbi_assets *self, const char *written, const char **file) {
    char path[WBI_MAX_ROOTED_PATH + 2];
    WBI_TRY(wbi_assets_normalize(written, path));
    wbi_arena_reset(&self->result, &self->service.allocator);
    return wbi_assets_locate(self, &self->result, path, file);
}

static wb_status exists(wbi_assets *self, const char *path, uint8_t *answer) {
    const char *file;
    wb_status status = locate(self, path, &file);
    *answer = status == WB_OK;
    return status == WB_ERROR_MISSING ? WB_OK : status;
}

static wb_status add_loader(wbi_assets *self, const char *extension, const wb_callback *loader) {
    return wbi_assets_add_loader(self, extension, WBI_YIELDS_OBJECT, loader);
}

static wb_status add_bytes_loader(wbi_assets *self, const char *extension, const wb_callback *loader) {
    return wbi_assets_add_loader(self, extension, WBI_YIELDS_BYTES, loader);
}

static wb_status add_text_loader(wbi_assets *self, const char *extension) {
    return wbi_assets_add_loader(self, extension, WBI_YIELDS_TEXT, NULL);
}

// Loading

static wb_status load(wbi_assets *self, const char *path, uint64_t *asset) {
    return wbi_assets_load(self, path, false, asset);
}

static wb_status load_in_background(wbi_assets *self, const char *path, uint64_t *asset) {
    return wbi_assets_load(self, path, true, asset);
}

static wb_status find(const wbi_assets *self, const char *path, uint64_t *handle) {
    wbi_job sought = {0};
    wbi_asset *asset;
    wb_status status = wbi_asset_find(self, path, &sought, &asset);
    wbi_arena_free(&sought.texts, &self->service.allocator);
    *handle = asset && asset->references ? asset->handle : 0;
    return status == WB_ERROR_MISSING ? WB_OK : status;
}

static wb_status retain(const wbi_assets *self, uint64_t handle) {
    ASSET(asset, handle);
    asset->references++;
    return WB_OK;
}

static wb_status release(wbi_assets *self, uint64_t handle) {
    ASSET(asset, handle);
    return wbi_asset_release(self, asset);
}

static wb_status wait_for(wbi_assets *self, uint64_t handle) {
    ASSET(asset, handle);
    return wbi_asset_wait(self, asset);
}

static wb_status wait_all(wbi_assets *self) {
    return wbi_assets_deliver(self, true);
}

static wb_status reload(wbi_assets *self, uint64_t handle) {
    ASSET(asset, handle);
    return wbi_asset_reload(self, asset, false);
}

static wb_status invalidate(wbi_assets *self, const char *path) {
    uint64_t only = 0;
    if (*path) WBI_TRY(find(self, path, &only));
    if (*path) return only ? wbi_asset_reload(self, wbi_asset_get(self, only), true) : WB_OK;
    for (wbi_node *node = self->all.first; node; node = node->next) {
        wbi_asset *asset = WBI_CONTAINER(node, wbi_asset, node);
        wb_status status = asset->finishing ? WB_OK : wbi_asset_reload(self, asset, true);
        if (status == WB_OK) continue;
        if (node == self->all.first) return status;
        return wbi_fail(WB_PARTIAL_FILES, "only the assets before \"%s\" are loaded again: %s", wbi_asset_path(asset),
                        wbi_error_message());
    }
    return WB_OK;
}

static wb_status pending(const wbi_assets *self, uint32_t *count) {
    *count = self->waiting;
    return WB_OK;
}

static wb_status progress(const wbi_assets *self, double *share) {
    *share = self->waiting ? 1 - (double)self->waiting / self->asked : 1;
    return WB_OK;
}

// One asset

static wb_status status(const wbi_assets *self, uint64_t handle, int32_t *result) {
    ASSET(asset, handle);
    *result = asset->job || asset->finishing ? WBI_ASSET_LOADING : WBI_ASSET_FAILED;
    if (asset->content && !asset->content->evicted) *result = WBI_ASSET_READY;
    return WB_OK;
}

static wb_status version(const wbi_assets *self, uint64_t handle, uint64_t *result) {
    ASSET(asset, handle);
    *result = asset->version;
    return WB_OK;
}

static wb_status references(const wbi_assets *self, uint64_t handle, uint64_t *result) {
    ASSET(asset, handle);
    *result = asset->references;
    return WB_OK;
}

static wb_status path_of(const wbi_assets *self, uint64_t handle, const char **path) {
    ASSET(asset, handle);
    *path = wbi_asset_path(asset);
    return WB_OK;
}

static wb_status error_of(const wbi_assets *self, uint64_t handle, const char **message) {
    ASSET(asset, handle);
    if (asset->failure != WB_OK) *message = asset->message ? asset->message : wbi_status_name(asset->failure);
    return WB_OK;
}

static wb_status content_of(const wbi_assets *self, uint64_t handle, bool as_object, const wbi_content **content) {
    ASSET(asset, handle);
    const char *path = wbi_asset_path(asset);
    *content = asset->content;
    if (!asset->content) {
        if (!asset->job) WBI_TRY(wbi_asset_outcome(asset));
        return wbi_fail(WB_ERROR_STATE, "the asset \"%s\" is still loading: wait for it", path);
    }
    if (asset->content->evicted)
        return wbi_fail(WB_ERROR_STATE, "the object of the asset \"%s\" went with its guest: reload it", path);
    if (asset->content->is_object == as_object) return WB_OK;
    return wbi_fail(WB_ERROR_TYPE, "the asset \"%s\" is %s", path,
                    as_object ? "bytes: add a loader for its extension, and reload it" : "an object: call get_object");
}

static wb_status get_bytes(const wbi_assets *self, uint64_t handle, wb_argument *data) {
    const wbi_content *content;
    WBI_TRY(content_of(self, handle, false, &content));
    data->data = (void *)content->data;
    data->count = content->size;
    return WB_OK;
}

static wb_status get_text(const wbi_assets *self, uint64_t handle, const char **text) {
    const wbi_content *content;
    WBI_TRY(content_of(self, handle, false, &content));
    if (wbi_content_text(content, text) == WB_OK) return WB_OK;
    return wbi_fail(WB_ERROR_CORRUPT, "the asset \"%s\": %s", wbi_asset_path(wbi_asset_get(self, handle)),
                    wbi_error_message());
}

static wb_status get_object(const wbi_assets *self, uint64_t handle, wb_object *object) {
    const wbi_content *content;
    WBI_TRY(content_of(self, handle, true, &content));
    object->pointer = content->object.pointer;
    object->guest = content->object.guest;
    return WB_OK;
}

#define PATH WB_ARG("path", WB_STRING, 0, .doc = "Relative to a root, with `/` between names.")
#define FOLDER WB_ARG("folder", WB_STRING, 0)
#define EXTENSION WB_ARG("extension", WB_STRING, 0, .doc = "Such as \".png\" or \".tar.gz\", in any case.")
#define HANDLE WB_ARG("asset", WB_U64, 0)
#define RESULT(name, type) WB_ARG(name, type, WB_ARG_RESULT)
#define BYTES(name, flags) WB_ARG(name, WB_U8, WB_ARG_BUFFER | (flags))
#define OBJECT WB_ARG("value", 0, WB_ARG_OBJECT | WB_ARG_RESULT)

WBI_PARAMS(to_object, PATH, BYTES("data", 0), OBJECT);
WBI_PARAMS(to_bytes, PATH, BYTES("data", 0), BYTES("converted", WB_ARG_RESULT));
static const wb_method_desc makes_object = {sizeof makes_object, .params = to_object,
                                            .param_count = WB_COUNT(to_object)};
static const wb_method_desc makes_bytes = {sizeof makes_bytes, .params = to_bytes, .param_count = WB_COUNT(to_bytes)};

WBI_PARAMS(new_root, FOLDER,
           WB_ARG("first", WB_BOOL, WB_ARG_OPTIONAL, .doc = "Search it before the others, as for a mod."));
WBI_PARAMS(one_root, FOLDER);
WBI_PARAMS(count_result, RESULT("count", WB_U32));
WBI_PARAMS(root_result, WB_ARG("index", WB_U32, 0), RESULT("folder", WB_STRING));
WBI_PARAMS(file_result, PATH, RESULT("file", WB_STRING));
WBI_PARAMS(question, PATH, RESULT("answer", WB_BOOL));
WBI_PARAMS(object_loader, EXTENSION,
           WB_ARG("loader", 0, WB_ARG_FUNCTION, .signature = &makes_object,
                  .doc = "Gets the path and the file's bytes, and gives any object."));
WBI_PARAMS(bytes_loader, EXTENSION,
           WB_ARG("loader", 0, WB_ARG_FUNCTION, .signature = &makes_bytes,
                  .doc = "Gets the path and the file's bytes, and gives other bytes."));
WBI_PARAMS(one_extension, EXTENSION);
WBI_PARAMS(asset_result, PATH, RESULT("asset", WB_U64));
WBI_PARAMS(one_asset, HANDLE);
WBI_PARAMS(any_path, WB_ARG("path", WB_STRING, WB_ARG_OPTIONAL, .doc = "By default, every asset."));
WBI_PARAMS(share_result, RESULT("share", WB_F64));
WBI_PARAMS(status_result, HANDLE, WB_ARG("status", 0, WB_ARG_RESULT, .type_name = "wb.AssetStatus"));
WBI_PARAMS(number_result, HANDLE, RESULT("number", WB_U64));
WBI_PARAMS(text_result, HANDLE, RESULT("text", WB_STRING));
WBI_PARAMS(bytes_result, HANDLE, BYTES("data", WB_ARG_RESULT));
WBI_PARAMS(object_result, HANDLE, OBJECT);

static const wb_method_desc methods[] = {
    WB_METHOD("add_root", wbi_assets_add_root, new_root, "Adds a folder to search, after those that are there."),
    WB_METHOD("remove_root", wbi_assets_remove_root, one_root, "Stops searching a folder. What was loaded stays."),
    WBI_READER(root_count, count_result, "How many roots there are."),
    WBI_READER(root, root_result, "The absolute path of a root, counting from 0 in the order of searching."),
    WBI_READER(exists, question, "Whether a root has a file at this path."),
    WBI_READER(locate, file_result, "The absolute path of the file, for a library that opens files itself."),
    WBI_METHOD(add_loader, object_loader, "Makes objects of the files with an extension, from their next load on."),
    WBI_METHOD(add_bytes_loader, bytes_loader, "Converts the bytes of the files with an extension."),
    WBI_METHOD(add_text_loader, one_extension, "Refuses the files with an extension unless they are UTF-8."),
    WB_METHOD("remove_loader", wbi_assets_remove_loader, one_extension, "Leaves the files with an extension as bytes."),
    WBI_METHOD(load, asset_result, "Loads a file now, unless it is loaded, and takes a reference to its asset."),
    WBI_METHOD(load_in_background, asset_result,
               "Takes a reference to an asset that becomes ready when a later frame begins."),
    WBI_READER(find, asset_result, "The asset of a file, or 0. It takes no reference."),
    WBI_METHOD(retain, one_asset, "Takes another reference."),
    WBI_METHOD(release, one_asset, "Gives a reference back. With the last, the asset goes and its handle is stale."),
    WB_METHOD("wait", wait_for, one_asset, "Finishes an asset's load now, and fails if that did."),
    {sizeof(wb_method_desc), "wait_all", WB_FUNCTION(wait_all),
     .doc = "Finishes every load now, and reports the first failure."},
    WBI_METHOD(reload, one_asset, "Loads an asset again now. After a failure it keeps what it had."),
    WBI_METHOD(invalidate, any_path,
               "Says that a file has changed. Its asset, if any, is loaded again in the background."),
    WBI_READER(pending, count_result, "How many loads are under way."),
    WBI_READER(progress, share_result, "The finished share, from 0 to 1, of the loads since none was under way."),
    WBI_READER(status, status_result, "Whether an asset can be used."),
    WBI_READER(version, number_result, "How often an asset was loaded with success."),
    WBI_READER(references, number_result, "How many references an asset has."),
    WBI_READER(path_of, text_result, "The path by which an asset was first asked for."),
    WBI_READER(error_of, text_result, "Why an asset's last load failed, or an empty text."),
    WBI_READER(get_bytes, bytes_result, "An asset's bytes. In C they are valid until it is loaded again or goes."),
    WBI_READER(get_text, text_result, "An asset's bytes as UTF-8 text, without a byte order mark."),
    WBI_READER(get_object, object_result, "The object that an asset's loader made."),
};

wb_resource_desc wbi_assets_describe(wb_type resource) {
    return (wb_resource_desc){sizeof(wb_resource_desc), resource, .methods = methods, .method_count = WB_COUNT(methods),
                              .doc = "Files under root folders, loaded once and shared by counted handles."};
}
