// Changes and values as calls into the library.
#include "change.hpp"

namespace wbtest {
namespace {

std::string text_for(int number) {
    return number ? std::to_string(number) + std::string(number % 40, '.') : "";
}

std::vector<int32_t> items_for(int number) {
    std::vector<int32_t> items(number ? 1 + number % 9 : 0, number);
    return items;
}

// A packed array of values that count up from `number`, released when it goes.
class Values {
  public:
    Values(wb_world world, wb_type type, int number, size_t count)
        : world_(world), type_(type), size_(is_among(type, components) ? wb_type_describe(world, type)->size : 0),
          bytes_(size_ * count) {
        for (size_t at = 0; at < bytes_.size(); at += size_) write_value(world, type, &bytes_[at], number++);
    }
    Values(Values &&) = default;
    ~Values() {
        for (size_t at = 0; at < bytes_.size(); at += size_) EXPECT_OK(wb_value_release(world_, type_, &bytes_[at]));
    }
    const void *data() const {
        return bytes_.empty() ? nullptr : bytes_.data();
    }
    uint32_t stride() const {
        return size_;
    }

  private:
    wb_world world_;
    wb_type type_;
    uint32_t size_;
    std::vector<char> bytes_;
};

struct SpawnArguments {
    SpawnArguments(wb_world world, const Change &change) : place(in_cluster(change.cluster, change.type)) {
        for (const wb_type type : change.parts) {
            values.push_back(owners.emplace_back(world, type, change.number, 1).data());
        }
    }
    wb_place place;
    std::vector<Values> owners;
    std::vector<const void *> values;
};

wb_status spawn(wb_world world, Change &change) {
    const SpawnArguments with(world, change);
    const Indexes shared(change.parts.size());
    Ids &ids = change.entities;
    if (ids.size() == 1) {
        return wb_spawn(world, &with.place, change.parts.data(), with.values.data(), change.parts.size(), ids.data());
    }
    return wb_spawn_many(world, &with.place, change.parts.data(), with.values.data(), shared.data(),
                         change.parts.size(), ids.data(), ids.size());
}

wb_status perform_on_many(wb_world world, const Change &change) {
    const wb_entity *ids = change.entities.data();
    const auto count = static_cast<uint32_t>(change.entities.size());
    const Values values(world, change.type, change.number, count);
    switch (change.op) {
    case Change::DESTROY:
        return wb_destroy_many(world, ids, count);
    case Change::UNLOAD:
        return wb_unload_many(world, ids, count);
    case Change::ADD:
        return wb_add_many(world, ids, count, change.type, values.data(), values.stride());
    case Change::SET:
        return wb_set_many(world, ids, count, change.type, values.data(), values.stride());
    case Change::REMOVE:
        return wb_remove_many(world, ids, count, change.type);
    case Change::LINK:
        return wb_link_many(world, ids, count, change.type, &change.target, 1);
    default:
        return wb_fail(WB_ERROR_ARGUMENT, "this change has no bulk form");
    }
}

} // namespace

void write_value(wb_world world, wb_type type, void *value, int number) {
    const auto real = static_cast<float>(number);
    if (type == POSITION) *static_cast<Position *>(value) = {real, -real};
    if (type == HEALTH) *static_cast<Health *>(value) = {100 + real};
    if (type == TERRAIN)
        static_cast<Terrain *>(value)->heights[0] = static_cast<Terrain *>(value)->heights[1023] = number;
    if (type == NAME) {
        EXPECT_OK(wb_string_assign(world, static_cast<wb_string *>(value), text_for(number).c_str(), WB_TERMINATED));
    } else if (type == NUMBERS) {
        const std::vector<int32_t> items = items_for(number);
        EXPECT_OK(wb_list_assign(world, static_cast<wb_list *>(value), WB_I32, items.data(), items.size()));
    }
}

int read_value(wb_world world, wb_type type, const void *value) {
    if (!value || !is_among(type, components)) return 0;
    if (type == HEALTH) return static_cast<int>(static_cast<const Health *>(value)->points) - 100;
    if (type == POSITION) {
        const auto *position = static_cast<const Position *>(value);
        return position->x == -position->y ? static_cast<int>(position->x) : -1;
    }
    if (type == TERRAIN) {
        const int32_t *heights = static_cast<const Terrain *>(value)->heights;
        return heights[0] == heights[1023] ? heights[0] : -1;
    }
    const uint64_t token = *static_cast<const uint64_t *>(value);
    if (type == NAME) {
        const char *text = wb_string_text(world, token, nullptr);
        const int number = text && *text ? std::stoi(text) : 0;
        return text && text == text_for(number) ? number : -1;
    }
    uint32_t count = 0;
    const auto *items = static_cast<const int32_t *>(wb_list_items(world, token, WB_I32, &count));
    if (!items) return wb_last_status() == WB_OK ? 0 : -1;
    return std::vector<int32_t>(items, items + count) == items_for(items[0]) ? items[0] : -1;
}

wb_status perform(wb_world world, Change &change) {
    if (change.op == Change::SPAWN) return spawn(world, change);
    if (change.entities.size() != 1) return perform_on_many(world, change);
    const wb_entity entity = change.entities[0];
    const Values value(world, change.type, change.number, 1);
    switch (change.op) {
    case Change::CLONE:
        return wb_clone(world, entity, nullptr, change.entities.data());
    case Change::DESTROY:
        return wb_destroy(world, entity);
    case Change::UNLOAD:
        return wb_unload(world, entity);
    case Change::ADD:
        return wb_add(world, entity, change.type, value.data());
    case Change::SET:
        return wb_set(world, entity, change.type, value.data());
    case Change::REMOVE:
        return wb_remove(world, entity, change.type);
    case Change::ENABLE:
        return wb_set_enabled(world, entity, change.type, change.number % 2);
    case Change::LINK:
        return wb_link(world, entity, change.type, change.target);
    case Change::UNLINK:
        return wb_unlink(world, entity, change.type, change.target);
    default:
        return wb_trigger(world, entity, change.type, nullptr);
    }
}

wb_status record(wb_world world, wb_commands commands, const Change &change) {
    if (change.op == Change::SPAWN) {
        const SpawnArguments with(world, change);
        return wb_commands_spawn(commands, &with.place, change.parts.data(), with.values.data(), change.parts.size(),
                                 nullptr);
    }
    const wb_entity entity = change.entities[0];
    const Values value(world, change.type, change.number, 1);
    switch (change.op) {
    case Change::DESTROY:
        return wb_commands_destroy_entity(commands, entity);
    case Change::ADD:
        return wb_commands_add(commands, entity, change.type, value.data());
    case Change::SET:
        return wb_commands_set(commands, entity, change.type, value.data());
    case Change::REMOVE:
        return wb_commands_remove(commands, entity, change.type);
    case Change::ENABLE:
        return wb_commands_set_enabled(commands, entity, change.type, change.number % 2);
    case Change::LINK:
        return wb_commands_link(commands, entity, change.type, change.target);
    case Change::UNLINK:
        return wb_commands_unlink(commands, entity, change.type, change.target);
    default:
        return wb_commands_trigger(commands, entity, change.type, nullptr);
    }
}

std::string Notice::text() const {
    using std::to_string;
    return "observer " + to_string(observer) + " on " + to_string(on) + " entity " + to_string(entity) + " type " +
           to_string(type) + " reason " + to_string(reason) + " value " + to_string(previous) + " to " +
           to_string(value) + " target " + to_string(old_target) + " to " + to_string(new_target);
}

} // namespace wbtest
