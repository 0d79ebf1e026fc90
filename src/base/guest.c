// Guests, and the things that they own.
#include "base/guest.h"

#include "base/thread.h"

typedef struct wbi_guest {
    wbi_spinlock lock;
    wbi_chain possessions;
} wbi_guest;

wb_status wbi_guest_create(wb_guest *handle) {
    wbi_guest *guest = wbi_alloc_zero(wbi_default_allocator(), sizeof *guest);
    if (!guest) return WB_ERROR_MEMORY;
    wb_status status = wbi_handle_create(WBI_HANDLE_GUEST, guest, handle);
    if (status != WB_OK) wbi_free(wbi_default_allocator(), guest);
    return status;
}

wb_status wbi_guest_destroy(wb_guest handle) {
    // The handle goes first, so that no release function can give the guest something new.
    wbi_guest *guest = wbi_handle_take(handle, WBI_HANDLE_GUEST);
    if (!guest) return WB_ERROR_HANDLE;
    wbi_error failure;
    failure.status = WB_OK;
    while (guest->possessions.last) {
        wbi_possession *possession = WBI_CONTAINER(guest->possessions.last, wbi_possession, node);
        wbi_chain_remove(&guest->possessions, &possession->node);
        possession->guest = NULL;
        if (possession->evict(possession) == WB_OK) continue;
        wbi_error_format(WB_PARTIAL_CALLBACK, "the guest is destroyed, but: %s", wbi_error_message());
        wbi_error_keep(&failure);
    }
    wbi_free(wbi_default_allocator(), guest);
    return wbi_error_raise(&failure);
}

wb_status wbi_guest_check(wb_guest handle) {
    return handle == 0 || wbi_handle_get(handle, WBI_HANDLE_GUEST) ? WB_OK : WB_ERROR_HANDLE;
}

void wbi_guest_own(wb_guest handle, wbi_possession *possession, wb_status (*evict)(wbi_possession *possession)) {
    wbi_guest *guest = wbi_handle_peek(handle, WBI_HANDLE_GUEST);
    possession->guest = guest;
    possession->evict = evict;
    if (!guest) return;
    wbi_spinlock_acquire(&guest->lock);
    wbi_chain_append(&guest->possessions, &possession->node);
    wbi_spinlock_release(&guest->lock);
}

void wbi_guest_disown(wbi_possession *possession) {
    wbi_guest *guest = possession->guest;
    if (!guest) return;
    wbi_spinlock_acquire(&guest->lock);
    wbi_chain_remove(&guest->possessions, &possession->node);
    wbi_spinlock_release(&guest->lock);
    possession->guest = NULL;
}
