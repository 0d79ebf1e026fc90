// Migration by name: a plan says how the packed values of a stored type become values of a registered one.
#ifndef WBI_SNAPSHOT_PLAN_H
#define WBI_SNAPSHOT_PLAN_H

#include "snapshot/packing.h"
#include "snapshot/report.h"

// What becomes of one stored field.
typedef struct wbi_step {
    const wbi_field *to;         // NULL if it is dropped.
    const struct wbi_plan *plan; // For its elements or items; NULL if they cannot become those of `to`.
} wbi_step;

// What becomes of one value of a stored enum.
typedef struct wbi_renumbering {
    int64_t from, to;
    const char *lost; // Its name, if the enum has it no more.
} wbi_renumbering;

typedef struct wbi_plan {
    const wbi_packing *from;
    const wbi_type *to;
    wbi_step *steps; // Parallel to the stored fields.
    wbi_renumbering *renumberings;
    uint32_t renumbering_count;
    bool differs;  // In version or fields, at any depth.
    bool is_exact; // Both lie alike in memory, and hold no string or list: unpacking is all that it takes.
} wbi_plan;

// Plans by pair of types. Set `allocator` and `report`, and leave the rest zero.
typedef struct wbi_planner {
    const wb_allocator *allocator;
    wbi_report *report; // Gets a note for each field that is dropped or defaulted.
    wbi_arena memory;
    wbi_map known;
} wbi_planner;

// Both types are scalars that convert, or neither is a scalar. NULL if memory ran out.
const wbi_plan *wbi_plan_for(wbi_planner *planner, const wbi_packing *from, const wbi_type *to);
void wbi_planner_free(wbi_planner *planner);

// The field of `to` that takes the values of a field of `from`, by its name or a former one; or NULL.
const wbi_field *wbi_field_successor(const wbi_type *from, const wbi_field *field, const wbi_type *to);

// WB_ERROR_MIGRATION unless the category of `to` can take the values of `from`.
wb_status wbi_category_check(const wbi_type *from, const wbi_type *to);

enum { WBI_PROBLEM_SIZE = 512 };

typedef struct wbi_conversion {
    wbi_heap *heap;
    const uint8_t *packed;          // The next value, which has been checked.
    char problem[WBI_PROBLEM_SIZE]; // Empty; or the path of the first field that kept its default, and why it did.
} wbi_conversion;

// Converts the next packed value into `value`, which holds the default. That stays a valid value even if this fails.
wb_status wbi_value_convert(wbi_conversion *conversion, const wbi_plan *plan, void *value);

#endif
