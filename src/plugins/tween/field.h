// The numeric field that a tween drives: finding it by name, and reading and writing it as a double.
#ifndef WBI_PLUGINS_TWEEN_FIELD_H
#define WBI_PLUGINS_TWEEN_FIELD_H

#include "base/map.h"
#include "plugins/timing.h"

// "wb.TweenNames". Ids and offsets differ from app to app, so they are never stored.
typedef struct wbi_tween_names {
    wb_string component;
    wb_string field;
    wb_string event;
} wbi_tween_names;

// Where a field lies in this app.
typedef struct wbi_numeric_field {
    wb_type component;
    wb_type scalar;
    uint32_t offset;
    double least, most; // Of a float: its finite range.
} wbi_numeric_field;

// Fails unless the path leads to one integer or float in a component.
wb_status wbi_numeric_field_find(wb_world world, wb_type component, const char *path, wbi_numeric_field *field);

// A 48-bit hash of the two names, by which a frame finds a tween's field without reading them. Saves hold it.
uint64_t wbi_field_key(const char *component, const char *path);

// Finds the field for a key, in the cache or else by the names, former ones included. `*field` is NULL if there is no
// such field any more.
wb_status wbi_fields_resolve(wbi_map *cache, const wbi_service *service, uint64_t key, const wbi_tween_names *names,
                             const wbi_numeric_field **field);
void wbi_fields_forget(wbi_map *cache, const wb_allocator *allocator);

// A value that is not finite reads as 0.
double wbi_numeric_field_read(const wbi_numeric_field *field, const void *component);

// Writes the nearest value that the field can hold. An integer's halves round away from zero, and NaN becomes 0.
void wbi_numeric_field_write(const wbi_numeric_field *field, void *component, double value);

// The range is the field's. Compilers clamp to a variable without a branch, but not to a constant.
WBI_INLINE void wbi_f32_write(void *place, double value, double least, double most) {
    const double capped = value < most ? value : most;
    const float narrow = (float)(capped > least ? capped : least);
    memcpy(place, &narrow, sizeof narrow);
}

#endif
