// Shorthand for types that change from one version of a game to the next.
#pragma once

#include "saving.hpp"

#include <cstring>

namespace wbtest {

// A descriptor that owns its fields.
struct Shape {
    Shape(const char *name, size_t size, std::vector<wb_field_desc> given, uint32_t category = WB_CATEGORY_COMPONENT,
          const void *initial = nullptr)
        : fields(std::move(given)), desc(named_type(name, category)) {
        desc.size = size;
        desc.fields = fields.data();
        desc.field_count = fields.size();
        desc.default_value = initial;
    }
    Shape(const Shape &) = delete;
    operator wb_type_desc() const {
        return desc;
    }
    std::vector<wb_field_desc> fields;
    wb_type_desc desc;
};

// A field or a type with a former name.
template <class Desc> Desc was(Desc desc, const char *const &name) {
    desc.former_names = &name;
    desc.former_name_count = 1;
    return desc;
}

// The id of a Bare world's first type.
constexpr wb_type FIRST = WB_FIRST_USER_TYPE;

template <class T> wb_entity spawn_with(const World &world, const T &value, wb_type type = FIRST) {
    const wb_entity entity = world.spawn();
    EXPECT_OK(wb_set(world, entity, type, &value));
    return entity;
}

inline double number(wb_world world, wb_entity entity, const char *path, wb_type type = FIRST) {
    double value = -1;
    EXPECT_OK(wb_field_get(world, entity, type, path, WB_F64, &value));
    return value;
}

// A migration hook that calls a lambda.
struct Hook {
    using Function = std::function<wb_status(const wb_migration &)>;
    Hook(wb_type type, Function given) : function(std::move(given)), desc{sizeof desc, type, call, this} {}
    Hook(const Hook &) = delete;
    static wb_status call(void *user, const wb_migration *migration) {
        return static_cast<Hook *>(user)->function(*migration);
    }
    wb_load_desc loading(uint32_t flags = 0) const {
        return {sizeof(wb_load_desc), flags, 0, 1, &desc};
    }
    Function function;
    wb_migration_desc desc;
};

} // namespace wbtest
