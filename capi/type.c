// type.h: registration and reflection.
#include "boundary.h"

#include "reflect/path.h"

wb_status wb_register_all(wb_world world, const wb_type_desc *types, uint32_t count, wb_type *ids) {
    WBI_WORLD(w, world);
    if (count) WBI_REQUIRE(types);
    return wbi_world_register(w, types, count, ids, false);
}

wb_type wb_type_find(wb_world world, const char *name) {
    WBI_WORLD_OR_0(w, world);
    const wbi_type *type = name ? wbi_registry_resolve(&w->registry, name) : NULL;
    if (type) return type->id;
    if (name) {
        wbi_error_format(WB_ERROR_TYPE,
                         "%.255s is not registered in this world: register it before wb_world_initialize", name);
    } else {
        wbi_error_format(WB_ERROR_ARGUMENT, "wb_type_find: `name` is null");
    }
    return 0;
}

wb_status wb_type_list(wb_world world, wb_type *out, uint32_t capacity, uint32_t *count) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    for (wb_type id = 1; id < w->registry.types.count; id++) {
        if (w->registry.types.items[id]) wbi_listing_add(out, capacity, count, id);
    }
    return WB_OK;
}

const wb_type_desc *wb_type_describe(wb_world world, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    const wbi_type *found = wbi_registry_get(&w->registry, type, UINT32_MAX);
    return found ? &found->desc : NULL;
}

wb_status wb_field_find(wb_world world, wb_type type, const char *path, wb_field_info *info) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(path);
    const wbi_type *owner = wbi_registry_get(&w->registry, type, UINT32_MAX);
    if (!owner) return WB_ERROR_TYPE;
    wbi_field field;
    WBI_TRY(wbi_path_resolve(owner, path, &field));
    wb_field_info own = {sizeof own,
                         field.offset,
                         field.count * field.stride,
                         field.type->id,
                         field.is_array ? field.count : 0,
                         field.is_list ? WB_FIELD_LIST : 0};
    return wbi_descriptor_write(wb_field_info, info, &own);
}
