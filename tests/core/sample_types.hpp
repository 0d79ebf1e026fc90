// The types that most tests use, one of each sort, and shorthand for writing descriptors in C++17.
#pragma once

#include <worldbit/worldbit.h>

#include <cstddef>
#include <iterator>

namespace wbtest {

// A zeroed descriptor or info struct with its size set.
template <class T> T sized() {
    T value{};
    value.struct_size = sizeof(T);
    return value;
}

inline wb_field_desc field(const char *name, size_t offset, wb_type type, uint32_t count = 0, uint32_t flags = 0) {
    return {sizeof(wb_field_desc), name, static_cast<uint32_t>(offset), type, nullptr, count, flags};
}

inline wb_field_desc nested_field(const char *name, size_t offset, const char *type_name, uint32_t count = 0,
                                  uint32_t flags = 0) {
    return {sizeof(wb_field_desc), name, static_cast<uint32_t>(offset), 0, type_name, count, flags};
}

// A type without fields.
inline wb_type_desc named_type(const char *name, uint32_t category, uint32_t flags = 0) {
    return {sizeof(wb_type_desc), name, category, 0, nullptr, 0, flags};
}

template <size_t N>
wb_type_desc data_type(const char *name, uint32_t category, size_t size, const wb_field_desc (&fields)[N],
                       uint32_t flags = 0, const void *default_value = nullptr) {
    return {sizeof(wb_type_desc), name, category, static_cast<uint32_t>(size), fields, N, flags, 0, default_value};
}

// Ids are consecutive, so they are known as long as the sample types register first.
enum : wb_type {
    POSITION = WB_FIRST_USER_TYPE,
    VELOCITY,
    HEALTH, // Tracked; 100 points by default.
    NAME,
    NUMBERS, // A list component of WB_I32.
    TERRAIN, // So large that its columns come in pieces.
    BAG,     // A nested struct, a list of structs, an enum and an entity.
    ENEMY,   // A tag.
    STUNNED, // A tracked tag.
    BULLET,  // Entity kinds.
    UNIT,
    TARGETS,    // One target; its death unlinks.
    LIKES,      // Many targets; a death unlinks.
    OWNED_BY,   // One target; its death destroys.
    DEPENDS_ON, // Many targets; a death destroys.
    DAMAGED,    // Events.
    SAID,
    SCORE, // A resource.
    ITEM,  // A struct.
    MOOD,  // An enum.
    FIRST_FREE_TYPE
};

struct Position {
    static constexpr wb_type id = POSITION;
    float x, y;
};

struct Velocity {
    static constexpr wb_type id = VELOCITY;
    float x, y;
};

struct Health {
    static constexpr wb_type id = HEALTH;
    float points;
};

struct Name {
    static constexpr wb_type id = NAME;
    wb_string text;
};

struct Numbers {
    static constexpr wb_type id = NUMBERS;
    wb_list items;
};

struct Terrain {
    static constexpr wb_type id = TERRAIN;
    int32_t heights[1024];
};

struct Item {
    static constexpr wb_type id = ITEM;
    wb_string label; // "stick" by default.
    int32_t count;   // 1 by default.
};

enum Mood : uint8_t { CALM = 0, ANGRY = 1, AFRAID = 7 };

struct Bag {
    static constexpr wb_type id = BAG;
    Item best;
    wb_list items; // Of Item.
    wb_entity owner;
    Mood mood;
};

struct Damaged {
    static constexpr wb_type id = DAMAGED;
    float amount;
};

struct Said {
    static constexpr wb_type id = SAID;
    wb_string text;
};

struct Score {
    static constexpr wb_type id = SCORE;
    int64_t value; // 10 by default.
};

inline wb_status register_samples(wb_world world) {
    const wb_field_desc xy[] = {field("x", 0, WB_F32), field("y", 4, WB_F32)};
    const wb_field_desc points[] = {field("points", 0, WB_F32)};
    const wb_field_desc text[] = {field("text", 0, WB_STRING)};
    const wb_field_desc numbers[] = {field("items", 0, WB_I32, 0, WB_FIELD_LIST)};
    const wb_field_desc heights[] = {field("heights", 0, WB_I32, 1024)};
    const wb_field_desc amount[] = {field("amount", 0, WB_F32)};
    const wb_field_desc score[] = {field("value", 0, WB_I64)};
    const wb_field_desc bag[] = {nested_field("best", offsetof(Bag, best), "Item"),
                                 nested_field("items", offsetof(Bag, items), "Item", 0, WB_FIELD_LIST),
                                 field("owner", offsetof(Bag, owner), WB_ENTITY),
                                 nested_field("mood", offsetof(Bag, mood), "Mood")};
    wb_field_desc item[] = {field("label", 0, WB_STRING), field("count", offsetof(Item, count), WB_I32)};
    item[0].default_text = "stick";

    const uint32_t size = sizeof(wb_enumerator_desc);
    const wb_enumerator_desc moods[] = {{size, "Calm", CALM}, {size, "Angry", ANGRY}, {size, "Afraid", AFRAID}};
    wb_type_desc mood = named_type("Mood", WB_CATEGORY_ENUM);
    mood.underlying = WB_U8;
    mood.enumerators = moods;
    mood.enumerator_count = std::size(moods);

    const Health full{100};
    const Score ten{10};
    const Item one{0, 1};
    const wb_type_desc types[] = {
        data_type("Position", WB_CATEGORY_COMPONENT, sizeof(Position), xy),
        data_type("Velocity", WB_CATEGORY_COMPONENT, sizeof(Velocity), xy),
        data_type("Health", WB_CATEGORY_COMPONENT, sizeof(Health), points, WB_TYPE_TRACKED, &full),
        data_type("Name", WB_CATEGORY_COMPONENT, sizeof(Name), text),
        data_type("Numbers", WB_CATEGORY_LIST, sizeof(Numbers), numbers),
        data_type("Terrain", WB_CATEGORY_COMPONENT, sizeof(Terrain), heights),
        data_type("Bag", WB_CATEGORY_COMPONENT, sizeof(Bag), bag),
        named_type("Enemy", WB_CATEGORY_TAG),
        named_type("Stunned", WB_CATEGORY_TAG, WB_TYPE_TRACKED),
        named_type("Bullet", WB_CATEGORY_KIND),
        named_type("Unit", WB_CATEGORY_KIND),
        named_type("Targets", WB_CATEGORY_RELATION),
        named_type("Likes", WB_CATEGORY_RELATION, WB_TYPE_MANY_TARGETS),
        named_type("OwnedBy", WB_CATEGORY_RELATION, WB_TYPE_DESTROY_WITH_TARGET),
        named_type("DependsOn", WB_CATEGORY_RELATION, WB_TYPE_MANY_TARGETS | WB_TYPE_DESTROY_WITH_TARGET),
        data_type("Damaged", WB_CATEGORY_EVENT, sizeof(Damaged), amount),
        data_type("Said", WB_CATEGORY_EVENT, sizeof(Said), text),
        data_type("Score", WB_CATEGORY_RESOURCE, sizeof(Score), score, WB_TYPE_WORLD_SCOPE, &ten),
        data_type("Item", WB_CATEGORY_STRUCT, sizeof(Item), item, 0, &one),
        mood,
    };
    return wb_register_all(world, types, std::size(types), nullptr);
}

} // namespace wbtest
