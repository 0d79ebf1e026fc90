// A world that validates and destroys itself, with shorthand for the calls that set a scene. A shorthand that fails
// fails the test; to test a failure, call the ABI, to which a World converts.
#pragma once

#include "sample_types.hpp"
#include "status.hpp"

#include <string>
#include <vector>

namespace wbtest {

using Ids = std::vector<wb_entity>;
using Indexes = std::vector<uint32_t>;

inline uint32_t slot_of(wb_entity entity) {
    return static_cast<uint32_t>(entity);
}

inline uint32_t generation_of(wb_entity entity) {
    return static_cast<uint32_t>(entity >> 32);
}

inline wb_entity entity_at(uint32_t slot, uint32_t generation) {
    return static_cast<wb_entity>(generation) << 32 | slot;
}

// The items of any call that ends in `out, capacity, count`: `listed<wb_entity>(wb_targets, world, source, LIKES)`.
template <class T, class Call, class... Arguments> std::vector<T> listed(Call call, const Arguments &...arguments) {
    uint32_t count = 0;
    EXPECT_OK(call(arguments..., nullptr, 0, &count));
    std::vector<T> items(count);
    EXPECT_OK(call(arguments..., items.data(), count, &count));
    EXPECT_EQ(count, items.size());
    return items;
}

inline wb_world_config config(uint32_t flags = 0, const wb_allocator *allocator = nullptr, uint32_t threads = 0) {
    auto result = sized<wb_world_config>();
    result.flags = flags;
    result.allocator = allocator;
    result.thread_count = threads;
    return result;
}

inline wb_place in_cluster(uint32_t cluster, wb_type kind = 0) {
    return {sizeof(wb_place), kind, cluster};
}

inline wb_place of_kind(wb_type kind) {
    return in_cluster(0, kind);
}

inline wb_place in_chunk(uint32_t chunk, wb_type kind = 0) {
    return {sizeof(wb_place), kind, 0, WB_PLACE_IN_CHUNK, chunk};
}

inline wb_place at_id(wb_entity entity, uint32_t cluster = 0, wb_type kind = 0) {
    return {sizeof(wb_place), kind, cluster, 0, 0, entity};
}

// One thing to spawn with: a value of a sample type, or a type id for a tag or a default value.
struct Part {
    Part(wb_type id) : type(id) {}
    template <class T, wb_type id = T::id> Part(const T &data) : type(id), value(&data) {}
    wb_type type;
    const void *value = nullptr;
};

class World {
  public:
    enum Stage { EMPTY, REGISTERED, INITIALIZED };

    // By default, an initialized world with the sample types.
    explicit World(const wb_world_config &settings = config(), Stage stage = INITIALIZED) {
        EXPECT_OK(wb_world_create(&settings, &handle_));
        EXPECT_OK(stage >= REGISTERED ? register_samples(handle_) : WB_OK);
        EXPECT_OK(stage == INITIALIZED ? wb_world_initialize(handle_, 0) : WB_OK);
    }
    explicit World(Stage stage) : World(config(), stage) {}
    // Takes over a world that was made some other way.
    explicit World(wb_world handle) : handle_(handle) {}
    World(const World &) = delete;
    World &operator=(const World &) = delete;

    ~World() {
        const uint32_t state = wb_world_state(handle_);
        EXPECT_OK(state == WB_WORLD_INITIALIZED ? wb_world_validate(handle_) : WB_OK);
        EXPECT_OK(state != WB_WORLD_NOT_CREATED ? wb_world_destroy(handle_) : WB_OK);
    }

    operator wb_world() const {
        return handle_;
    }

    wb_world_info info() const {
        auto result = sized<wb_world_info>();
        EXPECT_OK(wb_world_describe(handle_, &result));
        return result;
    }

    wb_entity spawn(std::initializer_list<Part> parts = {}, const wb_place &place = in_cluster(0)) const {
        const Columns columns(parts);
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(handle_, &place, columns.types.data(), columns.values.data(), parts.size(), &entity));
        return entity;
    }

    // `count` entities with the same parts.
    Ids spawn_many(uint32_t count, std::initializer_list<Part> parts = {},
                   const wb_place &place = in_cluster(0)) const {
        const Columns columns(parts);
        const Indexes strides(parts.size());
        Ids entities(count);
        EXPECT_OK(wb_spawn_many(handle_, &place, columns.types.data(), columns.values.data(), strides.data(),
                                parts.size(), entities.data(), count));
        return entities;
    }

    void add(wb_entity entity, Part part) const {
        EXPECT_OK(wb_add(handle_, entity, part.type, part.value));
    }
    void set(wb_entity entity, Part part) const {
        EXPECT_OK(wb_set(handle_, entity, part.type, part.value));
    }
    void remove(wb_entity entity, wb_type type) const {
        EXPECT_OK(wb_remove(handle_, entity, type));
    }
    void destroy(wb_entity entity) const {
        EXPECT_OK(wb_destroy(handle_, entity));
    }
    bool has(wb_entity entity, wb_type type) const {
        return wb_has(handle_, entity, type) != 0;
    }
    bool alive(wb_entity entity) const {
        return wb_entity_status(handle_, entity) == WB_ENTITY_LOADED;
    }

    // A copy of the component; zeros if the test fails here.
    template <class T> T get(wb_entity entity) const {
        const void *value = wb_get(handle_, entity, T::id);
        EXPECT_OK(status_of(value));
        return value ? *static_cast<const T *>(value) : T{};
    }

    template <class T> T *mut(wb_entity entity) const {
        return static_cast<T *>(wb_mut(handle_, entity, T::id));
    }

    void link(wb_entity source, wb_type relation, wb_entity target) const {
        EXPECT_OK(wb_link(handle_, source, relation, target));
    }
    Ids targets(wb_entity source, wb_type relation) const {
        return listed<wb_entity>(wb_targets, handle_, source, relation);
    }
    Ids sources(wb_type relation, wb_entity target) const {
        return listed<wb_entity>(wb_sources, handle_, relation, target);
    }

    // A new string and a new list of WB_I32, which the caller holds; the world's end frees them at the latest.
    wb_string string(const std::string &text) const {
        wb_string token = 0;
        EXPECT_OK(wb_string_assign(handle_, &token, text.data(), text.size()));
        return token;
    }
    wb_list list(const std::vector<int32_t> &items) const {
        wb_list token = 0;
        EXPECT_OK(wb_list_assign(handle_, &token, WB_I32, items.data(), items.size()));
        return token;
    }

    std::string text(wb_string token) const {
        uint32_t length = 0;
        const char *bytes = wb_string_text(handle_, token, &length);
        EXPECT_OK(status_of(bytes));
        return bytes ? std::string(bytes, length) : std::string();
    }
    template <class T = int32_t> std::vector<T> items(wb_list token, wb_type item = WB_I32) const {
        uint32_t count = 0;
        const auto *first = static_cast<const T *>(wb_list_items(handle_, token, item, &count));
        EXPECT_OK(status_of(first));
        return first ? std::vector<T>(first, first + count) : std::vector<T>();
    }

  private:
    struct Columns {
        explicit Columns(std::initializer_list<Part> parts) {
            for (const Part &part : parts) {
                types.push_back(part.type);
                values.push_back(part.value);
            }
        }
        std::vector<wb_type> types;
        std::vector<const void *> values;
    };

    wb_world handle_ = 0;
};

} // namespace wbtest
