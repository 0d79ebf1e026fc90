// Any series of the plugins' reflected methods, between frames, restores and writes to the plugins' own components.
// It is driven by the descriptors, so a new method needs nothing here.
#include "fuzz.hpp"

#include <cmath>
#include <deque>

namespace fuzz::plugins {

const double numbers[] = {0, 1, 2, 3, 0.5, 0.02, 0.05, -1, 10, 100, -7.25, 1e-30, 1e9, 3e38, INFINITY, NAN};
const char *const texts[] = {"x", "y", "", "position", "position[0]", "points", "a", "b", "best.count", "../a"};

class Run {
  public:
    explicit Run(Input &input) : input_(input) {
        make_app();
        for (int step = 0; step < 100 && !input.empty(); step++) {
            act();
            values_.clear();
        }
        require_sound(world());
        require(wb_app_destroy(app_) >= WB_OK, "an app is destroyed");
    }

  private:
    wb_world world() const {
        return wb_app_world(app_);
    }

    void make_app() {
        auto settings = wbtest::sized<wb_world_config>();
        settings.allocator = memory_.get();
        const wb_app_config config{sizeof config, WB_CONTEXT_GAME, &settings};
        require_ok(wb_app_create(&config, &app_), "an app is made");
        require_ok(wbtest::register_samples(world()), "the sample types register");
        require_ok(wb_plugin_add_standard(app_), "the standard plugins build");
        require_ok(wb_plugin_load(app_, "physics"), "physics loads");
        for (wb_type type = WB_DISABLED; type < WB_FIRST_USER_TYPE || wb_type_describe(world(), type); type++) {
            const wb_type_desc *desc = wb_type_describe(world(), type);
            if (!desc) continue;
            types_.push_back(type);
            const wb_resource_desc *resource = wb_app_resource_describe(app_, type);
            if (resource && resource->method_count && std::strcmp(desc->name, "wb.Particles") != 0)
                resources_.push_back(type);
        }
        const wb_type parts[] = {wb_type_find(world(), "Position"), wb_type_find(world(), "LocalTransform")};
        ids_.resize(4);
        require_ok(wb_spawn_many(world(), nullptr, parts, nullptr, nullptr, 2, ids_.data(), 4), "entities spawn");
        auto level = wbtest::sized<wb_level_desc>();
        level.name = "a";
        level.build = [](void *, wb_app, wb_world in, const wb_url *) {
            wb_entity entity = 0;
            return wb_spawn(in, nullptr, nullptr, nullptr, 0, &entity);
        };
        require_ok(wb_level_add(app_, &level), "a level is added");
    }

    template <class T> static void store(char *at, T value) {
        std::memcpy(at, &value, sizeof value);
    }

    // The strings and lists that it makes are left for the world's end to free.
    void invent(wb_type type, char *at) { // NOLINT(misc-no-recursion): types nest to a limit.
        const wb_type_desc *desc = wb_type_describe(world(), type);
        if (type == WB_F32) return store(at, static_cast<float>(input_.pick(numbers)));
        if (type == WB_F64) return store(at, input_.pick(numbers));
        if (type == WB_ENTITY || type == WB_U64)
            return store(at, input_.below(8) == 1 ? input_.below(3) : input_.pick(ids_));
        if (type == WB_STRING) {
            wb_string text = 0;
            wb_string_assign(world(), &text, input_.pick(texts), WB_TERMINATED);
            return store(at, text);
        }
        if (desc->field_count == 0) {
            const int64_t number =
                static_cast<int32_t>(input_.mostly_below(desc->enumerator_count ? desc->enumerator_count + 1 : 5));
            std::memcpy(at, &number, std::min<size_t>(desc->size, sizeof number));
        }
        for (uint32_t i = 0; i < desc->field_count; i++) {
            if (input_.below(4) == 1) invent_field(desc->fields[i], at + desc->fields[i].offset);
        }
    }

    void invent_field(const wb_field_desc &field, char *at) { // NOLINT(misc-no-recursion)
        const uint32_t size =
            field.flags & WB_FIELD_LIST ? sizeof(wb_list) : wb_type_describe(world(), field.type)->size;
        at += size * input_.below(std::min(std::max(field.count, 1U), 256U));
        if (!(field.flags & WB_FIELD_LIST)) return invent(field.type, at);
        wb_list list = 0;
        const uint32_t count = input_.below(6);
        wb_list_assign(world(), &list, field.type, invent_values(field.type, count), count);
        store(at, list);
    }

    char *invent_values(wb_type type, uint32_t count, const void *model = nullptr) { // NOLINT(misc-no-recursion)
        const uint32_t size = wb_type_describe(world(), type)->size;
        char *values = reinterpret_cast<char *>(values_.emplace_back(size * count / 8 + 1).data());
        for (uint32_t i = 0; i < count; i++) {
            wb_value_copy(world(), type, values + i * size, model);
            invent(type, values + i * size);
        }
        return values;
    }

    wb_argument invent_argument(const wb_method_param_desc &param) {
        wb_argument argument{sizeof argument, param.type};
        if ((param.flags & WB_ARG_OPTIONAL && input_.below(2) == 0) || (!param.type && !(param.flags & WB_ARG_BUFFER)))
            return {sizeof argument};
        if (!argument.type) argument.type = input_.pick(types_);
        if (param.flags & WB_ARG_BUFFER) argument.count = uint64_t{input_.below(7)} * param.width;
        if (param.flags & WB_ARG_RESULT) {
            argument.data = values_.emplace_back(wb_type_describe(world(), argument.type)->size / 8 + 1).data();
        } else if (param.flags & WB_ARG_TYPE) {
            argument.data = &values_.emplace_back(1, input_.pick(types_))[0];
        } else if (param.type == WB_STRING) {
            argument.data = const_cast<char *>(input_.pick(texts));
        } else {
            argument.data = invent_values(argument.type, param.flags & WB_ARG_BUFFER ? argument.count : 1);
        }
        return argument;
    }

    void call_a_method() {
        const wb_type type = input_.pick(resources_);
        const wb_resource_desc *resource = wb_app_resource_describe(app_, type);
        const wb_method_desc &method = resource->methods[input_.below(resource->method_count)];
        std::vector<wb_argument> args(method.param_count);
        for (uint32_t i = 0; i < method.param_count; i++) args[i] = invent_argument(method.params[i]);
        const uint64_t before = hash_of(world());
        memory_.fail_after(input_.below(8) == 1 ? static_cast<int>(input_.below(16)) : -1);
        const wb_status status = wb_method_call(app_, type, method.name, args.data(), args.size());
        memory_.fail_after(-1);
        if (status < WB_OK) {
            const std::string message = wb_last_error();
            return require(hash_of(world()) == before, ("a refused method changes nothing: " + message).c_str());
        }
        for (uint32_t i = 0; i < method.param_count; i++) {
            const bool is_id = args[i].type == WB_ENTITY || args[i].type == WB_U64;
            const bool has_one = !(method.params[i].flags & WB_ARG_BUFFER) || args[i].count > 0;
            if (method.params[i].flags & WB_ARG_RESULT && is_id && has_one && ids_.size() < 64)
                ids_.push_back(*static_cast<const uint64_t *>(args[i].data));
        }
    }

    void change_the_world() {
        const wb_entity entity = input_.pick(ids_), other = input_.pick(ids_);
        const wb_type type = input_.pick(types_);
        const wb_place place{sizeof place, 0, input_.below(2)};
        wb_entity born = 0;
        switch (input_.below(12)) {
        case 0:
            wb_cluster_register(world(), 1);
            if (wb_clone(world(), entity, &place, &born) >= WB_OK && ids_.size() < 64) ids_.push_back(born);
            break;
        case 1:
            input_.below(2) ? wb_destroy(world(), entity) : wb_unload(world(), entity);
            break;
        case 2:
            input_.below(2) ? wb_remove(world(), entity, type) : wb_set_enabled(world(), entity, type, other % 2);
            break;
        case 3:
            wb_link(world(), entity, input_.below(2) ? type : wb_type{WB_CHILD_OF}, other);
            break;
        case 4:
            input_.below(2) ? wb_cluster_set_active(world(), place.cluster, other % 2)
                            : wb_transfer(world(), &entity, 1, place.cluster, nullptr);
            break;
        case 5:
            if (const void *value = wb_resource_get(world(), type))
                wb_resource_set(world(), type, invent_values(type, 1, value));
            // Otherwise a frame may take the billions of steps that it was asked for.
            if (type == WB_TIME) static_cast<wb_time *>(wb_resource_mut(world(), WB_TIME))->max_steps %= 100;
            break;
        default:
            if (wb_type_describe(world(), type)->size == 0) {
                wb_add(world(), entity, type, nullptr);
            } else {
                wb_set(world(), entity, type, invent_values(type, 1, wb_get(world(), entity, type)));
            }
        }
    }

    // Frames that are run again from a checkpoint end as they did.
    void run_twice() {
        const wb_world start = world();
        wb_checkpoint mark = 0;
        if (wb_checkpoint_create(start, nullptr, &mark) != WB_OK) return;
        uint64_t hashes[2] = {};
        for (uint64_t &hash : hashes) {
            for (int frame = 0; frame < 3; frame++) wb_app_update(app_, 0.02);
            if (world() != start) return;
            hash = hash_of(start);
            require_ok(wb_restore(start, mark, 0), "a checkpoint is restored");
        }
        require(hashes[0] == hashes[1], "a rollback is exact");
        wb_checkpoint_destroy(mark);
    }

    void act() {
        switch (input_.below(16)) {
        case 0:
            snapshot_ = saved(world());
            break;
        case 1:
            wb_load(world(), snapshot_.data(), snapshot_.size(), nullptr, nullptr);
            break;
        case 2:
            run_twice();
            break;
        case 3:
        case 4:
            memory_.fail_after(input_.below(8) == 1 ? static_cast<int>(input_.below(16)) : -1);
            wb_app_update(app_, input_.below(4) * 0.02);
            memory_.fail_after(-1);
            break;
        case 5:
        case 6:
        case 7:
        case 8:
            change_the_world();
            break;
        default:
            call_a_method();
        }
    }

    Input &input_;
    Memory memory_;
    wb_app app_ = 0;
    std::vector<wb_type> types_, resources_;
    std::vector<uint64_t> ids_; // Entities, and whatever else methods have given out.
    std::deque<std::vector<uint64_t>> values_;
    Bytes snapshot_;
};

} // namespace fuzz::plugins

const fuzz::Target fuzz::methods{"methods", [](Input &input) { const plugins::Run run(input); }, noise};
