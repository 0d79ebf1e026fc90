// Loaders, and the contents that they make.
#include "plugins/assets/loader.h"

#include "base/text.h"

static char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

wbi_loader *wbi_loader_create(const wb_allocator *allocator, const char *extension, wbi_yield yield) {
    size_t length = strlen(extension);
    wbi_loader *loader = wbi_alloc_zero(allocator, sizeof *loader + length + 1);
    if (!loader) return NULL;
    loader->allocator = *allocator;
    loader->yield = yield;
    loader->references = 1;
    for (size_t i = 0; i < length; i++) loader->extension[i] = lower(extension[i]);
    return loader;
}

bool wbi_loader_suits(const wbi_loader *loader, const char *path) {
    size_t length = strlen(loader->extension);
    if (strlen(path) < length) return false;
    path += strlen(path) - length;
    while (length && lower(path[length - 1]) == loader->extension[length - 1]) length--;
    return length == 0;
}

static void release_object(wbi_content *content) {
    wb_object object = content->object;
    content->object = (wb_object){0};
    content->evicted = true;
    if (object.release) object.release(object.pointer);
}

static void release_callback(wbi_loader *loader) {
    wb_release_fn release = loader->callback.release;
    loader->callback.release = NULL;
    if (release) release(loader->callback.user);
}

static uint32_t change(wbi_loader *loader, uint32_t *counter, uint32_t by) {
    wbi_spinlock_acquire(&loader->lock);
    uint32_t now = *counter += by;
    wbi_spinlock_release(&loader->lock);
    return now;
}

// Nothing of a guest may run once it is closed, so this waits for a call in the background.
static wb_status evict_loader(wbi_possession *possession) {
    wbi_loader *loader = wbi_loader_retain(WBI_CONTAINER(possession, wbi_loader, possession));
    wbi_spinlock_acquire(&loader->lock);
    loader->evicted = true;
    wbi_spinlock_release(&loader->lock);
    while (change(loader, &loader->background_calls, 0)) wbi_thread_yield();
    while (loader->unclaimed.first) {
        wbi_content *content = WBI_CONTAINER(loader->unclaimed.first, wbi_content, node);
        wbi_chain_remove(&loader->unclaimed, &content->node);
        content->maker = NULL;
        release_object(content);
    }
    if (!loader->calls) release_callback(loader);
    wbi_loader_release(loader);
    return WB_OK;
}

void wbi_loader_own(wbi_loader *loader, const wb_callback *callback) {
    loader->callback = *callback;
    wbi_guest_own(callback->guest, &loader->possession, evict_loader);
}

wbi_loader *wbi_loader_retain(wbi_loader *loader) {
    if (loader) change(loader, &loader->references, 1);
    return loader;
}

void wbi_loader_release(wbi_loader *loader) {
    if (!loader || change(loader, &loader->references, UINT32_MAX)) return;
    wb_allocator allocator = loader->allocator;
    wbi_guest_disown(&loader->possession);
    release_callback(loader);
    wbi_free(&allocator, loader);
}

bool wbi_loader_bears_threads(const wbi_loader *loader) {
    return !loader || !loader->callback.call || loader->callback.flags & WB_CALLBACK_THREAD_SAFE;
}

bool wbi_loader_is_evicted(wbi_loader *loader) {
    wbi_spinlock_acquire(&loader->lock);
    bool evicted = loader->evicted;
    wbi_spinlock_release(&loader->lock);
    return evicted;
}

wb_status wbi_content_text(const wbi_content *content, const char **text) {
    *text = (const char *)content->data;
    size_t good = wbi_utf8_prefix(*text, strlen(*text));
    if (good < content->size)
        return wbi_fail(WB_ERROR_CORRUPT, "it is not UTF-8 text, from byte %" PRIu64 " on", (uint64_t)good);
    if (strncmp(*text, "\xEF\xBB\xBF", 3) == 0) *text += 3;
    return WB_OK;
}

// The result may point into the file's bytes.
static wb_status keep_bytes(const wb_allocator *allocator, wbi_content *content, const wb_argument *result) {
    uint64_t size = result->data ? result->count : 0;
    wbi_arena memory = {0};
    uint8_t *copy = size < UINT64_MAX / 2 ? wbi_arena_alloc(&memory, allocator, size + 1) : NULL;
    if (!copy)
        return wbi_fail(WB_ERROR_MEMORY, "there is no memory for the %" PRIu64 " bytes that its loader gave", size);
    if (size) memcpy(copy, result->data, (size_t)size);
    copy[size] = 0;
    wbi_arena_free(&content->memory, allocator);
    *content = (wbi_content){memory, copy, (size_t)size};
    return WB_OK;
}

static wb_status call(wbi_loader *loader, const wb_allocator *allocator, wb_app app, const char *path,
                      wbi_content *content) {
    wb_argument data = WB_BUFFER(WB_U8, content->data, content->size);
    wb_argument bytes = WB_BUFFER(WB_U8, NULL, 0);
    wb_object object = {sizeof object};
    void *const args[] = {(void *)path, &data, loader->yield == WBI_YIELDS_OBJECT ? (void *)&object : (void *)&bytes};
    wbi_error_clear();
    wb_status status = loader->callback.call(loader->callback.user, app, NULL, args);
    if (status != WB_OK) return wbi_fail(WB_ERROR_CALLBACK, "its loader failed: %s", wbi_error_cause(status));
    if (loader->yield == WBI_YIELDS_BYTES) return keep_bytes(allocator, content, &bytes);
    wbi_arena_free(&content->memory, allocator);
    *content = (wbi_content){.size = content->size, .is_object = true, .object = object, .maker = loader};
    wbi_spinlock_acquire(&loader->lock);
    wbi_chain_append(&loader->unclaimed, &content->node);
    wbi_spinlock_release(&loader->lock);
    return WB_OK;
}

wb_status wbi_loader_run(wbi_loader *loader, const wb_allocator *allocator, wb_app app, const char *path,
                         wbi_content *content, bool in_background) {
    const char *text;
    if (!loader) return WB_OK;
    if (loader->yield == WBI_YIELDS_TEXT) return wbi_content_text(content, &text);
    uint32_t *calls = in_background ? &loader->background_calls : &loader->calls;
    change(loader, calls, 1);
    wb_status status = wbi_loader_is_evicted(loader) ? wbi_fail(WB_ERROR_STATE, "the guest of its loader was closed")
                                                     : call(loader, allocator, app, path, content);
    if (change(loader, calls, UINT32_MAX) || in_background || !wbi_loader_is_evicted(loader)) return status;
    wbi_error cause = {0};
    if (status != WB_OK) wbi_error_keep(&cause);
    release_callback(loader);
    return wbi_error_raise(&cause);
}

static void leave_maker(wbi_content *content) {
    wbi_loader *loader = content->maker;
    if (!loader) return;
    wbi_spinlock_acquire(&loader->lock);
    wbi_chain_remove(&loader->unclaimed, &content->node);
    wbi_spinlock_release(&loader->lock);
    content->maker = NULL;
}

static wb_status evict_object(wbi_possession *possession) {
    release_object(WBI_CONTAINER(possession, wbi_content, possession));
    return WB_OK;
}

wb_status wbi_content_claim(wbi_content *content) {
    leave_maker(content);
    if (content->evicted || wbi_guest_check(content->object.guest) != WB_OK)
        return wbi_fail(WB_ERROR_STATE, "the guest of its object was closed");
    wbi_guest_own(content->object.guest, &content->possession, evict_object);
    return WB_OK;
}

void wbi_content_destroy(wbi_content *content, const wb_allocator *allocator) {
    if (!content) return;
    leave_maker(content);
    wbi_guest_disown(&content->possession);
    release_object(content);
    wbi_arena_free(&content->memory, allocator);
    wbi_free(allocator, content);
}
