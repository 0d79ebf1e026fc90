// Loaders, and the contents that they make. Both may belong to a guest, which can go before they do.
#ifndef WBI_PLUGINS_ASSETS_LOADER_H
#define WBI_PLUGINS_ASSETS_LOADER_H

#include "base/arena.h"
#include "base/guest.h"
#include "base/thread.h"

#include <worldbit/method.h>

typedef enum wbi_yield { WBI_YIELDS_TEXT, WBI_YIELDS_BYTES, WBI_YIELDS_OBJECT } wbi_yield;

// It is counted, because loads that are under way and apps that play in an editor share it.
typedef struct wbi_loader {
    wb_allocator allocator;
    wbi_possession possession;
    wbi_yield yield;
    wb_callback callback; // The built-in loader of text has no `call`.
    wbi_spinlock lock;    // For the rest.
    uint32_t references;
    uint32_t calls, background_calls;
    bool evicted;
    wbi_chain unclaimed; // Contents with objects that no guest owns yet.
    char extension[];    // In lower case, with its dot.
} wbi_loader;

typedef struct wbi_content {
    wbi_arena memory;
    const uint8_t *data; // With a zero byte after it.
    size_t size;
    bool is_object;
    bool evicted; // The object went with its guest.
    wb_object object;
    wbi_possession possession;
    wbi_loader *maker; // Set while it is in that one's `unclaimed`.
    wbi_node node;
} wbi_content;

// It has one reference. The callback is not the loader's to release until wbi_loader_own.
wbi_loader *wbi_loader_create(const wb_allocator *allocator, const char *extension, wbi_yield yield);
void wbi_loader_own(wbi_loader *loader, const wb_callback *callback);

// These three take NULL, which is the built-in loader of bytes.
wbi_loader *wbi_loader_retain(wbi_loader *loader);
void wbi_loader_release(wbi_loader *loader);
bool wbi_loader_bears_threads(const wbi_loader *loader);

bool wbi_loader_is_evicted(wbi_loader *loader);

// Whether a path, or an extension with its dot, ends in the loader's extension.
bool wbi_loader_suits(const wbi_loader *loader, const char *path);

// Turns a file's bytes into what the loader makes of them. wbi_content_claim must follow, on the app's thread.
wb_status wbi_loader_run(wbi_loader *loader, const wb_allocator *allocator, wb_app app, const char *path,
                         wbi_content *content, bool in_background);

// Hands the content's object to its guest.
wb_status wbi_content_claim(wbi_content *content);

// Fails unless the bytes are UTF-8 without a zero. `*text` is past any byte order mark.
wb_status wbi_content_text(const wbi_content *content, const char **text);

// `content` may be NULL.
void wbi_content_destroy(wbi_content *content, const wb_allocator *allocator);

#endif
