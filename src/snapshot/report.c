// What a load or a redefinition did.
#include "snapshot/report.h"

#include "base/handle.h"
#include "storage/links.h"

#include <stdio.h>

wb_status wbi_report_create(const wb_allocator *allocator, bool wants_handle, wbi_report **created) {
    wbi_report *report = wbi_alloc_zero(allocator, sizeof *report);
    if (!report) return WB_ERROR_MEMORY;
    report->allocator = *allocator;
    wb_status status = wants_handle ? wbi_handle_create(WBI_HANDLE_REPORT, report, &report->handle) : WB_OK;
    if (status == WB_OK) {
        *created = report;
    } else {
        wbi_free(allocator, report);
    }
    return status;
}

void wbi_report_finish(wbi_report *report, wb_status status, wb_report *out) {
    if (out && status >= WB_OK) {
        *out = report->handle;
        return;
    }
    wbi_handle_destroy(report->handle);
    wbi_report_destroy(report);
}

void wbi_report_destroy(wbi_report *report) {
    wb_allocator allocator = report->allocator;
    wbi_array_free(&allocator, &report->notes);
    wbi_arena_free(&report->memory, &allocator);
    wbi_free(&allocator, report);
}

wb_status wbi_report_note(wbi_report *report, uint32_t what, const char *type, const char *field) {
    if (!report->handle) return WB_OK;
    char name[2 * WB_MAX_NAME + 2];
    (void)snprintf(name, sizeof name, "%s%s%s", type, field ? "." : "", field ? field : "");
    for (uint32_t i = 0; i < report->notes.count; i++) {
        if (report->notes.items[i].what == what && strcmp(report->notes.items[i].name, name) == 0) return WB_OK;
    }
    const char *kept = wbi_arena_text(&report->memory, &report->allocator, name);
    if (!kept) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_expect(&report->allocator, &report->notes, 1));
    wbi_array_push(&report->notes, ((wb_note){sizeof(wb_note), what, kept}));
    return WB_OK;
}

wb_entity wbi_report_new_id(const wbi_report *report, wb_entity old_id) {
    uint32_t at = wbi_sorted_place(report->old_ids, (uint32_t)report->id_count, old_id);
    return at < report->id_count && report->old_ids[at] == old_id ? report->new_ids[at] : 0;
}
