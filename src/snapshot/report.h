// What a load or a redefinition did.
#ifndef WBI_SNAPSHOT_REPORT_H
#define WBI_SNAPSHOT_REPORT_H

#include "base/arena.h"

#include <worldbit/snapshot.h>

typedef struct wbi_report {
    wb_allocator allocator;
    wb_report handle; // 0 if the caller wants none.
    wbi_arena memory;
    WBI_ARRAY(wb_note) notes;
    uint64_t loaded_count, destroyed_count, id_count;
    wb_entity *old_ids, *new_ids; // In `memory`.
} wbi_report;

// The handle is made now, so that giving it out after a change cannot fail.
wb_status wbi_report_create(const wb_allocator *allocator, bool wants_handle, wbi_report **created);

// Gives the report to the caller through `out` unless that is NULL or `status` is negative. Otherwise frees it.
void wbi_report_finish(wbi_report *report, wb_status status, wb_report *out);

// It leaves the handle alone.
void wbi_report_destroy(wbi_report *report);

// Notes a type, or with `field` one of its fields, unless that is noted already.
wb_status wbi_report_note(wbi_report *report, uint32_t what, const char *type, const char *field);

wb_entity wbi_report_new_id(const wbi_report *report, wb_entity old_id);

#endif
