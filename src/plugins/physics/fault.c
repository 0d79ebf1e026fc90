// The module's errors. They all go through wb_fail, because the last error lives in the library.
#include "plugins/physics/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <worldbit/worldbit.h>

// Stands in for the library's own, which the shared sources call and which is not exported.
void wbi_error_format(wb_status status, const char *format, ...) {
    char message[WBI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wb_fail(status, message);
}

wb_status wbi_refuse(wb_entity entity, const char *format, ...) {
    char cause[WBI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!entity) return wb_fail(WB_ERROR_RANGE, cause);
    return wbi_fail(WB_ERROR_RANGE, "entity %" PRIu64 ": %s", entity, cause);
}

wb_status wbi_refuse_number(wb_entity entity, const char *type, const wbi_bounds *bounds, uint32_t index,
                            double number) {
    char subscript[16] = "";
    if (bounds->count > 1) (void)snprintf(subscript, sizeof subscript, "[%u]", index);
    return wbi_refuse(entity, "%s.%s%s is %g: give a number from %g to %g", type, bounds->field, subscript, number,
                      bounds->least, bounds->most);
}

wb_status wbi_argument_check(const char *name, double number, double least) {
    if (number >= least && number <= WBI_LARGEST) return WB_OK;
    return wbi_fail(WB_ERROR_ARGUMENT, "`%s` is %g: give a number from %g to %g", name, number, least, WBI_LARGEST);
}

void wbi_faults_add(wbi_error *faults) {
    static const char more[] = "; and more";
    const char *message = wb_last_error();
    size_t used = faults->status == WB_OK ? 0 : strlen(faults->message);
    if (used && (strstr(faults->message, message) || strstr(faults->message, more))) return;
    // Half is left for the callers, who put their names in front.
    bool fits = !used || used + strlen(message) < sizeof faults->message / 2;
    (void)snprintf(faults->message + used, sizeof faults->message - used, "%s%s", used && fits ? "; " : "",
                   fits ? message : more);
    if (!used) faults->status = wb_last_status();
}
