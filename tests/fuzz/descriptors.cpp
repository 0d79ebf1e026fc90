// Descriptor tables: any is registered or refused whole, and what registers can be used, saved and redefined.
#include "fuzz.hpp"

#include <deque>

namespace fuzz::tables {

const char *const names[] = {"A", "B",   "C", "D",    "E",   "a",       "_b",   "x",
                             "y", "x.y", "",  "\xFF", "f32", "ChildOf", nullptr};

// Its pointers are true to its counts. All else may be anything.
class Table {
  public:
    explicit Table(Input &input) {
        for (uint32_t count = 1 + input.below(4); count > 0; count--) types.push_back(type(input));
    }

    std::vector<wb_type_desc> types;

  private:
    static const char *name(Input &input) {
        return names[input.below(8) == 7 ? input.below(std::size(names)) : input.below(5)];
    }

    static wb_field_desc field(Input &input, uint32_t offset) {
        auto desc = wbtest::sized<wb_field_desc>();
        const uint32_t options = input.any<uint8_t>();
        desc.name = name(input);
        desc.offset = options % 8 == 1 ? input.mostly_below(64) : offset;
        desc.type = options % 8 == 2 ? input.mostly_below(WB_FIRST_USER_TYPE + 4) : 1 + input.below(WB_STRING);
        if (options % 8 == 3) desc.type_name = name(input);
        if (options % 8 == 4) desc.default_text = name(input);
        if (options / 8 % 4 == 1) desc.count = input.mostly_below(4);
        if (options / 8 % 4 == 2) desc.flags = input.mostly_below(2);
        if (options / 32 == 1) {
            desc.former_names = names + input.below(std::size(names) - 1);
            desc.former_name_count = 2;
        }
        return desc;
    }

    wb_type_desc type(Input &input) {
        auto desc = wbtest::sized<wb_type_desc>();
        const uint32_t options = input.any<uint8_t>();
        desc.name = name(input);
        desc.category = options % 2 ? input.mostly_below(WB_CATEGORY_SCALAR) : uint32_t{WB_CATEGORY_COMPONENT};
        if (options / 2 % 4 == 1) desc.flags = input.mostly_below(64);
        std::vector<wb_field_desc> &fields = fields_.emplace_back();
        for (uint32_t count = input.below(4); count > 0; count--) {
            fields.push_back(field(input, desc.size));
            desc.size += 8 << input.below(3);
        }
        desc.fields = fields.data();
        desc.field_count = fields.size();
        if (options / 8 % 4 == 1) desc.size = input.mostly_below(100);
        if (options / 8 % 4 == 2) desc.default_value = values_.emplace_back(input.bytes(desc.size)).data();
        if (options / 32 == 1) {
            desc.former_names = names + input.below(std::size(names));
            desc.former_name_count = 1;
        }
        if (desc.category == WB_CATEGORY_ENUM) enumerate(input, desc);
        desc.version = options / 128;
        return desc;
    }

    void enumerate(Input &input, wb_type_desc &desc) {
        std::vector<wb_enumerator_desc> &values = enumerators_.emplace_back();
        for (uint32_t count = input.below(4); count > 0; count--)
            values.push_back({sizeof(wb_enumerator_desc), name(input), static_cast<int32_t>(input.mostly_below(4))});
        desc.underlying = input.below(WB_STRING + 1);
        desc.enumerators = values.data();
        desc.enumerator_count = values.size();
    }

    std::deque<std::vector<wb_field_desc>> fields_;
    std::deque<std::vector<wb_enumerator_desc>> enumerators_;
    std::deque<Bytes> values_;
};

uint32_t type_count(wb_world world) {
    uint32_t count = 0;
    require_ok(wb_type_list(world, nullptr, 0, &count), "types are listed");
    return count;
}

// Each call suits only some categories, and the others refuse it.
void use(wb_world world, wb_type type, Input &input) {
    const wb_type_desc *desc = wb_type_describe(world, type);
    if (!desc) return;
    require_ok(wb_register_all(world, desc, 1, nullptr), "a type's own description is identical to it");
    const wb_place place{sizeof place, desc->category == WB_CATEGORY_KIND ? type : 0};
    wb_entity entity = 0;
    wb_spawn(world, &place, nullptr, nullptr, 0, &entity);
    wb_add(world, entity, type, nullptr);
    wb_link(world, entity, type, entity);
    wb_resource_mut(world, type);
    for (uint32_t i = 0; i < desc->field_count; i++) {
        const auto number = static_cast<double>(input.any<int16_t>());
        wb_field_set(world, entity, type, desc->fields[i].name, WB_F64, &number);
    }
}

void run(Input &input) {
    const Memory memory;
    const wb_world world = make_world(memory, true);
    Bytes earlier;
    for (int round = 0; round < 6 && !input.empty(); round++) {
        const bool redefines = input.below(2);
        const Table table(input);
        const uint32_t known = type_count(world), count = table.types.size();
        const uint64_t before = hash_of(world);
        if ((redefines ? wb_redefine(world, table.types.data(), count, nullptr, 0, nullptr)
                       : wb_register_all(world, table.types.data(), count, nullptr)) < WB_OK) {
            require(type_count(world) == known && hash_of(world) == before, "a refused table changes nothing");
            continue;
        }
        if (input.below(4) == 1) wb_load(world, earlier.data(), earlier.size(), nullptr, nullptr);
        for (wb_type type = WB_FIRST_USER_TYPE; type < WB_FIRST_USER_TYPE + 8; type++) use(world, type, input);
        require_sound(world);
        earlier = saved(world);
    }
    require_ok(wb_world_destroy(world), "a world is destroyed");
}

} // namespace fuzz::tables

const fuzz::Target fuzz::descriptors{"descriptors", tables::run, noise};
