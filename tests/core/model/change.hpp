// What the real world and the naive one are both told and both report: changes, values and notices.
#pragma once

#include "query.hpp"

#include <array>
#include <functional>

namespace wbtest {

inline const std::vector<wb_type> components = {POSITION, HEALTH, NAME, NUMBERS, TERRAIN};
inline const std::vector<wb_type> tags = {ENEMY, STUNNED, WB_DISABLED};
inline const std::vector<wb_type> relations = {WB_CHILD_OF, TARGETS, LIKES, OWNED_BY, DEPENDS_ON};

inline bool is_among(wb_type type, const std::vector<wb_type> &types) {
    return std::find(types.begin(), types.end(), type) != types.end();
}

// A value of any component is made from one number, and 0 makes its default.
void write_value(wb_world world, wb_type type, void *value, int number);

// The number that a value was made from; 0 for NULL, and -1 if no number makes it.
int read_value(wb_world world, wb_type type, const void *value);

struct Change {
    enum Op { SPAWN, CLONE, DESTROY, UNLOAD, ADD, SET, REMOVE, ENABLE, LINK, UNLINK, TRIGGER };
    Op op;
    Ids entities{};   // More or fewer than one make a bulk call. A spawn has a 0 for each entity to create.
    wb_type type = 0; // For a spawn, the kind.
    int number = 0;   // The value; a bulk add or set counts up from it.
    wb_entity target = 0;
    uint32_t cluster = 0;
    std::vector<wb_type> parts{};
};

// Makes the change through the ABI, and fills in the ids of new entities.
wb_status perform(wb_world world, Change &change);

// Records a change to one entity, other than a clone or an unload.
wb_status record(wb_world world, wb_commands commands, const Change &change);

struct Notice {
    size_t observer;
    uint32_t on;
    wb_entity entity;
    wb_type type;
    uint32_t reason = WB_REASON_CHANGE;
    int value = 0;
    int previous = 0;
    wb_entity old_target = 0;
    wb_entity new_target = 0;

    std::string text() const;
};

struct ObserverSpec {
    uint32_t on; // 0 for all hooks of the type.
    wb_type type;
    Terms terms{};
    uint32_t flags = 0;
    std::function<Change(const Notice &)> reaction{};
};

struct QuerySpec {
    Terms terms; // At most one change term, and it comes last.
    uint32_t flags = 0;
    Indexes clusters{};
};

} // namespace wbtest
