// base.h: versions, errors and guests.
#include "boundary.h"

const char *wb_version(void) {
    return WB_VERSION_TEXT;
}

uint32_t wb_abi_version(void) {
    return WB_ABI_VERSION;
}

wb_status wb_last_status(void) {
    return wbi_error_status();
}

const char *wb_last_error(void) {
    return wbi_error_message();
}

wb_status wb_fail(wb_status status, const char *message) {
    return wbi_fail(status, "%s", message ? message : wbi_status_name(status));
}

const char *wb_status_name(wb_status status) {
    return wbi_status_name(status);
}

wb_status wb_guest_create(wb_guest *guest) {
    WBI_REQUIRE(guest);
    return wbi_guest_create(guest);
}

wb_status wb_guest_destroy(wb_guest guest) {
    return wbi_guest_destroy(guest);
}
