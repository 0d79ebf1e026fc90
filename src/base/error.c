// The per-thread last error.
#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static WBI_THREAD_LOCAL wbi_error last;

void wbi_error_format(wb_status status, const char *format, ...) {
    char message[WBI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    int written = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    size_t length = written < 0 ? 0 : WBI_MIN((size_t)written, sizeof message - 1);
    wbi_utf8_repair(message, length); // A quoted argument, or the cut at the end, may have broken a character.
    memcpy(last.message, message, length);
    last.message[length] = '\0';
    last.status = status;
}

void wbi_error_join(wb_status status, const char *const *parts, uint32_t count) {
    wbi_error *error = &last;
    size_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t length = WBI_MIN(strlen(parts[i]), WBI_MESSAGE_SIZE - 1 - used);
        memcpy(error->message + used, parts[i], length);
        used += length;
    }
    error->message[used] = '\0';
    error->status = status;
}

void wbi_error_clear(void) {
    last.status = WB_OK;
}

uint32_t wbi_error_clear_unless(uint32_t yes) {
    last.status *= (wb_status)yes;
    return yes;
}

wb_status wbi_error_status(void) {
    return last.status;
}

const char *wbi_error_message(void) {
    return last.status == WB_OK ? "" : last.message;
}

const char *wbi_error_cause(wb_status status) {
    return last.status == status ? last.message : wbi_status_name(status);
}

const char *wbi_status_name(wb_status status) {
#define NAME(status)                                                                                                   \
    case status:                                                                                                       \
        return #status
    switch (status) {
        NAME(WB_OK);
        NAME(WB_PARTIAL_CALLBACK);
        NAME(WB_PARTIAL_CASCADE);
        NAME(WB_PARTIAL_COMMANDS);
        NAME(WB_PARTIAL_TRAVEL);
        NAME(WB_PARTIAL_FILES);
        NAME(WB_ERROR_ARGUMENT);
        NAME(WB_ERROR_HANDLE);
        NAME(WB_ERROR_STATE);
        NAME(WB_ERROR_BUSY);
        NAME(WB_ERROR_MEMORY);
        NAME(WB_ERROR_DEAD);
        NAME(WB_ERROR_UNLOADED);
        NAME(WB_ERROR_TYPE);
        NAME(WB_ERROR_DESCRIPTOR);
        NAME(WB_ERROR_EXISTS);
        NAME(WB_ERROR_MISSING);
        NAME(WB_ERROR_RANGE);
        NAME(WB_ERROR_FULL);
        NAME(WB_ERROR_OWNER);
        NAME(WB_ERROR_CYCLE);
        NAME(WB_ERROR_CALLBACK);
        NAME(WB_ERROR_IO);
        NAME(WB_ERROR_CORRUPT);
        NAME(WB_ERROR_VERSION);
        NAME(WB_ERROR_MIGRATION);
        NAME(WB_ERROR_MISMATCH);
    default:
        return "an unknown status";
    }
#undef NAME
}

void wbi_error_keep(wbi_error *kept) {
    if (kept->status == WB_OK) *kept = last;
}

wb_status wbi_error_raise(wbi_error *kept) {
    if (kept->status == WB_OK) return WB_OK;
    last = *kept;
    kept->status = WB_OK;
    return last.status;
}
