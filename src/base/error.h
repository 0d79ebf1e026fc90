// The per-thread last error.
#ifndef WBI_BASE_ERROR_H
#define WBI_BASE_ERROR_H

#include "base/compiler.h"

#include <inttypes.h>
#include <worldbit/base.h>

#define WBI_MESSAGE_SIZE 1024

typedef struct wbi_error {
    wb_status status;
    char message[WBI_MESSAGE_SIZE];
} wbi_error;

// Returns from the calling function unless `call` gives WB_OK.
#define WBI_TRY(call)                                                                                                  \
    do {                                                                                                               \
        wb_status tried_ = (call);                                                                                     \
        if (WBI_UNLIKELY(tried_ != WB_OK)) return tried_;                                                              \
    } while (0)

// Sets the last error and yields `status`, in a way that static analysis can follow. `status` is evaluated twice.
// The arguments may point into the current message.
#define wbi_fail(status, ...) (wbi_error_format(status, __VA_ARGS__), (wb_status)(status))

// Fails with WB_ERROR_ARGUMENT if `pointer` is NULL.
#define WBI_REQUIRE(pointer)                                                                                           \
    do {                                                                                                               \
        if (WBI_UNLIKELY(!(pointer))) return wbi_fail(WB_ERROR_ARGUMENT, "%s: `%s` is null", __func__, #pointer);      \
    } while (0)

WBI_COLD void wbi_error_format(wb_status status, const char *format, ...) WBI_PRINTF(2, 3);

// The same without formatting, for failures that a hot loop may expect.
void wbi_error_join(wb_status status, const char *const *parts, uint32_t count);

// Marks a getter's 0 or NULL as an answer. Call it before a callback too, so that an old message is not blamed.
void wbi_error_clear(void);

// Returns a getter's 0 or 1, and marks a 0 as an answer. It has no branch, for answers that cannot be predicted.
uint32_t wbi_error_clear_unless(uint32_t yes);

wb_status wbi_error_status(void);
const char *wbi_error_message(void);

// The last message if a callback that returned `status` left one, else the name of the status.
const char *wbi_error_cause(wb_status status);

const char *wbi_status_name(wb_status status);

// Keeps the last error aside if `kept` holds none yet: the first failure is the one to report.
void wbi_error_keep(wbi_error *kept);

// Makes a kept error the last one again, empties it and returns its status.
wb_status wbi_error_raise(wbi_error *kept);

#endif
