// Finding the coordinates in a component by reflection, and reading them as doubles.
#include "plugins/spatial/position.h"

#include "base/text.h"

enum { LONGEST_PATH = 1023 };

static const wb_field_desc *field_named(const wb_type_desc *type, const char *name) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const wb_field_desc *field = (const void *)((const char *)type->fields + (size_t)i * type->fields->struct_size);
        if (wbi_names_match(field->name, name, strlen(name))) return field;
    }
    return NULL;
}

static wb_status add_numbers(wbi_position *position, wb_world world, const char *name, const wb_field_info *field) {
    uint32_t count = WBI_MAX(field->count, 1);
    if (field->type < WB_I8 || field->type > WB_F64 || field->flags & WB_FIELD_LIST) {
        return wbi_fail(WB_ERROR_TYPE, "'%s' is %s%s, but a coordinate is a float or an integer", name,
                        field->flags & WB_FIELD_LIST ? "a list of " : "", wb_type_describe(world, field->type)->name);
    }
    if (position->dimensions + count > 3)
        return wbi_fail(WB_ERROR_ARGUMENT, "with '%s' there are more than three coordinates: name two or three", name);
    for (uint32_t i = 0; i < count; i++) {
        position->offsets[position->dimensions] = field->offset + i * (field->size / count);
        position->scalars[position->dimensions++] = field->type;
    }
    return WB_OK;
}

// The fields x, y and perhaps z of a struct that lies at `offset`.
static wb_status add_struct(wbi_position *position, wb_world world, wb_type type, uint32_t offset) {
    static const char *const names[] = {"x", "y", "z"};
    for (int axis = 0; axis < (field_named(wb_type_describe(world, type), "z") ? 3 : 2); axis++) {
        wb_field_info field = {.struct_size = sizeof field};
        WBI_TRY(wb_field_find(world, type, names[axis], &field));
        field.offset += offset;
        WBI_TRY(add_numbers(position, world, names[axis], &field));
    }
    return WB_OK;
}

static wb_status add_paths(wbi_position *position, wb_world world, wb_type component, const char *paths) {
    for (const char *next = paths;; next++) {
        char path[LONGEST_PATH + 1];
        next += strspn(next, " ");
        size_t length = strcspn(next, ", ");
        if (length > LONGEST_PATH) return wbi_fail(WB_ERROR_ARGUMENT, "a field's path is over %d bytes", LONGEST_PATH);
        memcpy(path, next, length);
        path[length] = '\0';
        wb_field_info field = {.struct_size = sizeof field};
        WBI_TRY(wb_field_find(world, component, path, &field));
        bool is_struct = wb_type_describe(world, field.type)->field_count && !field.count && !field.flags;
        WBI_TRY(is_struct ? add_struct(position, world, field.type, field.offset)
                          : add_numbers(position, world, path, &field));
        next += length + strspn(next + length, " ");
        if (*next == '\0') return WB_OK;
        if (*next != ',') return wbi_fail(WB_ERROR_ARGUMENT, "'%s': put commas between the fields", paths);
    }
}

wb_status wbi_position_find(wbi_position *position, wb_world world, wb_type component, const char *field) {
    const wb_type_desc *type = wb_type_describe(world, component);
    if (!type) return wb_last_status();
    if (type->category != WB_CATEGORY_COMPONENT)
        return wbi_fail(WB_ERROR_TYPE, "%s is not a component: name the one that holds the position", type->name);
    *position = (wbi_position){.size = type->size};
    if (*field) {
        WBI_TRY(add_paths(position, world, component, field));
    } else if (field_named(type, "x") && field_named(type, "y")) {
        WBI_TRY(add_struct(position, world, component, 0));
    } else if (field_named(type, "position")) {
        WBI_TRY(add_paths(position, world, component, "position"));
    } else if (strcmp(type->name, "wb.WorldTransform") == 0) {
        WBI_TRY(add_paths(position, world, component, "matrix[12], matrix[13], matrix[14]"));
    } else {
        return wbi_fail(WB_ERROR_MISSING, "%s has neither x and y nor a position: name its coordinates in `field`",
                        type->name);
    }
    if (position->dimensions >= 2) return WB_OK;
    return wbi_fail(WB_ERROR_ARGUMENT, "'%s' of %s is one coordinate: name two or three, as in \"x, y\"",
                    *field ? field : "position", type->name);
}

#define READ_AS(scalar, Number)                                                                                        \
    case scalar:                                                                                                       \
        for (uint32_t i = 0; i < count; i++) {                                                                         \
            Number number;                                                                                             \
            memcpy(&number, first + (rows ? rows[i] : i) * size, sizeof number);                                       \
            spots[i].at[axis] = (double)number;                                                                        \
        }                                                                                                              \
        break

void wbi_position_read(const wbi_position *position, const void *column, const uint16_t *rows, uint32_t count,
                       wbi_spot *spots) {
    const size_t size = position->size;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint8_t *first = (const uint8_t *)column + position->offsets[axis];
        switch (position->scalars[axis]) {
            READ_AS(WB_I8, int8_t);
            READ_AS(WB_U8, uint8_t);
            READ_AS(WB_I16, int16_t);
            READ_AS(WB_U16, uint16_t);
            READ_AS(WB_I32, int32_t);
            READ_AS(WB_U32, uint32_t);
            READ_AS(WB_I64, int64_t);
            READ_AS(WB_U64, uint64_t);
            READ_AS(WB_F32, float);
            READ_AS(WB_F64, double);
        default:
            for (uint32_t i = 0; i < count; i++) spots[i].at[axis] = 0;
        }
    }
}
