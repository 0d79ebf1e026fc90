// Whether two types are identical, which makes registering the second a no-op.
#include "reflect/build.h"

#include "base/text.h"

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_field_name(const char *a, const char *b) {
    return wbi_names_match(a, b, strlen(b));
}

static bool same_names(const char *const *a, uint32_t a_count, const char *const *b, uint32_t b_count,
                       bool (*same)(const char *, const char *)) {
    if (a_count != b_count) return false;
    for (uint32_t i = 0; i < a_count; i++) {
        if (!same(a[i], b[i])) return false;
    }
    return true;
}

static bool same_field(const wb_field_desc *a, const wb_field_desc *b) {
    return same_field_name(a->name, b->name) && a->offset == b->offset && a->type == b->type && a->count == b->count &&
           a->flags == b->flags && same_text(a->default_text, b->default_text) &&
           same_names(a->former_names, a->former_name_count, b->former_names, b->former_name_count, same_field_name);
}

const char *wbi_type_difference(const wbi_type *a, const wbi_type *b) {
    const wb_type_desc *x = &a->desc;
    const wb_type_desc *y = &b->desc;
    if (x->category != y->category) return "its category";
    if (x->field_count != y->field_count) return "its fields";
    for (uint32_t i = 0; i < x->field_count; i++) {
        if (!same_field(&x->fields[i], &y->fields[i])) return "its fields";
    }
    if (x->size != y->size || x->underlying != y->underlying) return "its layout";
    if (x->enumerator_count != y->enumerator_count) return "its enumerators";
    for (uint32_t i = 0; i < x->enumerator_count; i++) {
        const wb_enumerator_desc *one = &x->enumerators[i];
        if (one->value != y->enumerators[i].value || !same_field_name(one->name, y->enumerators[i].name))
            return "its enumerators";
    }
    if (x->flags != y->flags) return "its flags";
    if (x->version != y->version) return "its version";
    if (x->event_capacity != y->event_capacity) return "its event capacity";
    if (!same_names(x->former_names, x->former_name_count, y->former_names, y->former_name_count, same_text)) {
        return "its former names";
    }
    return memcmp(x->default_value, y->default_value, x->size) == 0 ? NULL : "its default value";
}
