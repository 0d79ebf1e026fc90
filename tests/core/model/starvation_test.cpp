// Fails the Nth allocation, for every N, through a scenario that touches every part of the core.
#include "allocator.hpp"
#include "observer.hpp"

#include <sstream>

using namespace wbtest;

namespace {

constexpr wb_type follows = FIRST_FREE_TYPE + 1;

void print_value(std::ostream &out, wb_world world, wb_type type, const void *value) {
    const wb_type_desc *desc = wb_type_describe(world, type);
    if (type == WB_STRING) {
        const char *text = wb_string_text(world, *static_cast<const wb_string *>(value), nullptr);
        out << (text ? text : "stale");
    } else if (desc->field_count == 0) {
        out.write(static_cast<const char *>(value), desc->size);
    }
    for (uint32_t f = 0; f < desc->field_count; f++) {
        const wb_field_desc &part = desc->fields[f];
        const void *first = static_cast<const char *>(value) + part.offset;
        uint32_t count = 1;
        if (part.flags & WB_FIELD_LIST)
            first = wb_list_items(world, *static_cast<const wb_list *>(first), part.type, &count);
        for (size_t i = 0; first && i < count; i++) {
            print_value(out, world, part.type,
                        static_cast<const char *>(first) + i * wb_type_describe(world, part.type)->size);
        }
    }
}

// Takes each step of the scenario. One that is refused for lack of memory must have changed nothing, and is taken
// again.
class Scenario {
  public:
    Scenario(int64_t failing, bool stay_empty) {
        allocator_.fail_after(failing, stay_empty);
    }

    // Returns what the world ends up as, or nothing if a change stood but what followed it failed.
    std::string play() {
        const wb_world_config settings = config(WB_WORLD_TRACK_CREATED | WB_WORLD_OPEN_TYPES, allocator_.get(), 1);
        step("create", [&] { return wb_world_create(&settings, &world_); });
        for (const auto part : {&Scenario::set_up, &Scenario::values, &Scenario::entities, &Scenario::links,
                                &Scenario::loops, &Scenario::commands, &Scenario::observers, &Scenario::tear_down}) {
            (this->*part)();
        }
        const std::string outcome = partial_ ? "" : state();
        EXPECT_OK(wb_world_destroy(world_));
        EXPECT_EQ(allocator_.live_blocks(), 0);
        EXPECT_EQ(released_, accepted_);
        return outcome;
    }

    const Allocator &allocator() const {
        return allocator_;
    }

    // The state before each step, taken from a run in which nothing fails.
    std::vector<std::string> states;

  private:
    void step(const char *name, const std::function<wb_status()> &call) {
        if (partial_ || testing::Test::HasFailure()) return;
        SCOPED_TRACE(name);
        if (states.size() == steps_++) states.push_back(state());
        const wb_status status = call();
        if (status == WB_OK) return;
        ASSERT_GT(allocator_.failures(), 0) << wb_last_error();
        EXPECT_FAILS(status, status < 0 ? WB_ERROR_MEMORY : status, "memory");
        allocator_.stop_failing();
        ASSERT_OK(wb_world_state(world_) == WB_WORLD_INITIALIZED ? wb_world_validate(world_) : WB_OK);
        partial_ = status > 0;
        if (partial_) return;
        ASSERT_TRUE(state() == states[steps_ - 1]) << "a refused call changed the world";
        ASSERT_OK(call());
    }

    // All that can be seen of the world without allocating.
    std::string state() const {
        if (wb_world_state(world_) == WB_WORLD_NOT_CREATED) return "";
        std::ostringstream out;
        out << wb_world_state(world_) << listed<wb_type>(wb_type_list, world_).size() << notices_ << released_;
        if (wb_world_state(world_) == WB_WORLD_CREATED) return out.str();
        auto info = sized<wb_world_info>();
        EXPECT_OK(wb_world_describe(world_, &info));
        out << info.entity_count << ' ' << info.loaded_count << ' ' << wb_reader_pending(reader_);
        for (const uint32_t cluster : listed<uint32_t>(wb_cluster_list, world_)) {
            for (const uint32_t chunk : listed<uint32_t>(wb_cluster_chunks, world_, cluster)) out << ' ' << chunk;
            out << " in " << cluster;
        }
        for (const Ids *group : {&few_, &crowd_}) {
            for (size_t i = 0; i < group->size(); i += 1 + group->size() / 20) print_entity(out, (*group)[i]);
        }
        if (list_) print_value(out, world_, NUMBERS, &list_);
        if (name_) print_value(out, world_, NAME, &name_);
        return out.str();
    }

    void print_entity(std::ostream &out, wb_entity entity) const {
        if (wb_entity_status(world_, entity) == WB_ENTITY_DEAD) return;
        out << '\n' << entity;
        if (wb_entity_status(world_, entity) == WB_ENTITY_UNLOADED) return;
        out << (wb_attached(world_, entity, 0) != nullptr) << wb_query_matches(changed_, entity)
            << wb_query_matches(unfollowed_, entity);
        for (const wb_type type : listed<wb_type>(wb_entity_types, world_, entity)) {
            out << ' ' << type << ':';
            if (wb_type_describe(world_, type)->category == WB_CATEGORY_RELATION) {
                for (const wb_entity target : listed<wb_entity>(wb_targets, world_, entity, type)) out << target;
            } else if (out << wb_is_enabled(world_, entity, type); wb_type_describe(world_, type)->size) {
                print_value(out, world_, type, wb_get(world_, entity, type));
            }
        }
    }

    wb_status open_query(const Terms &terms, wb_query *handle) const {
        const wb_query_desc desc = query_desc(terms);
        return wb_query_create(world_, &desc, handle);
    }

    // Counts a call that took a release function.
    wb_status accepted(wb_status status) {
        accepted_ += status >= 0;
        return status;
    }

    void set_up();
    void values();
    void entities();
    void links();
    void loops();
    void commands();
    void observers();
    void tear_down();

    Allocator allocator_;
    size_t steps_ = 0;
    bool partial_ = false;
    int accepted_ = 0, released_ = 0, notices_ = 0;
    wb_world world_ = 0;
    wb_query changed_ = 0, unfollowed_ = 0, writer_ = 0;
    wb_reader reader_ = 0;
    wb_string name_ = 0;
    wb_list list_ = 0;
    Ids few_ = Ids(6), crowd_ = Ids(4200);
};

#define STEP(call) step(#call, [&] { return call; })

void Scenario::set_up() {
    const auto ignore = [](void *, const wb_notice *) -> wb_status { return WB_OK; };
    const wb_hooks_desc hooks{sizeof hooks, 0, ignore, nullptr, nullptr, &released_, count_release};
    wb_type_desc late[] = {named_type("Late", WB_CATEGORY_TAG),
                           named_type("Follows", WB_CATEGORY_RELATION, WB_TYPE_MANY_TARGETS | WB_TYPE_TRACKED)};
    late[0].hooks = &hooks;
    STEP(register_samples(world_));
    STEP(wb_cluster_register(world_, 1));
    STEP(wb_world_initialize(world_, 100));
    STEP(accepted(wb_register_all(world_, late, 2, nullptr)));
    STEP(wb_cluster_register(world_, 300));
    STEP(wb_chunk_register(world_, 70, 300, WB_OWNER_SELF));
    STEP(open_query({term(HEALTH, WB_TERM_CHANGED)}, &changed_));
    STEP(open_query({term(follows, WB_TERM_REMOVED)}, &unfollowed_));
    STEP(wb_reader_create(world_, SAID, &reader_));
}

void Scenario::values() {
    const void *events = nullptr;
    uint32_t count = 0;
    uint64_t number = 0;
    Numbers shared{};
    STEP(wb_string_assign(world_, &name_, "Ada", WB_TERMINATED));
    STEP(wb_list_assign(world_, &list_, WB_I32, nullptr, 3));
    STEP(wb_list_insert(world_, &list_, WB_I32, 1, nullptr, 100));
    STEP(wb_value_copy(world_, NUMBERS, &shared, &list_));
    STEP(wb_list_remove(world_, &list_, 0, 90));
    STEP(status_of(wb_resource_mut(world_, SCORE)));
    STEP(wb_random(world_, 5, &number, 1));
    STEP(wb_event_send(world_, SAID, &name_, 1));
    STEP(wb_event_send(world_, SAID, nullptr, 300));
    STEP(wb_reader_read(reader_, &events, &count, nullptr));
}

void Scenario::entities() {
    const wb_type types[] = {NAME, NUMBERS, HEALTH, BAG, ENEMY, TERRAIN};
    const void *values[] = {&name_, &list_, nullptr, nullptr, nullptr, nullptr};
    const wb_place zone = in_cluster(1, UNIT), chunk = in_chunk(70), given = at_id(entity_at(900000, 3), 9);
    STEP(wb_spawn(world_, nullptr, types, values, 6, few_.data()));
    STEP(wb_spawn_many(world_, &zone, types + 2, nullptr, nullptr, 1, crowd_.data(), crowd_.size()));
    STEP(wb_spawn(world_, &chunk, types, values, 3, &few_[1]));
    STEP(wb_spawn(world_, &given, types, values, 3, &few_[2]));
    STEP(wb_spawn(world_, nullptr, nullptr, nullptr, 0, &few_[3]));
    STEP(wb_add(world_, few_[1], VELOCITY, nullptr));
    STEP(wb_set(world_, few_[2], BAG, nullptr));
    STEP(wb_set_enabled(world_, few_[0], ENEMY, 0));
    STEP(wb_field_set(world_, few_[0], BAG, "best.label", WB_STRING, &name_));
    STEP(wb_add_many(world_, crowd_.data(), crowd_.size(), POSITION, nullptr, 0));
    STEP(wb_set_many(world_, few_.data(), 4, TERRAIN, nullptr, 0));
    STEP(accepted(wb_attach(world_, few_[0], 0, &released_, count_release)));
    STEP(wb_chunk_set_cluster(world_, 70, 1));
    STEP(wb_chunk_set_owner(world_, 900000 / WB_CHUNK_SLOTS, WB_OWNER_SELF));
}

void Scenario::links() {
    const wb_place zone = in_cluster(300);
    STEP(wb_link(world_, few_[0], TARGETS, few_[1]));
    STEP(wb_link(world_, few_[0], TARGETS, few_[2]));
    STEP(wb_link(world_, few_[0], LIKES, few_[1]));
    STEP(wb_link(world_, few_[0], LIKES, few_[2]));
    STEP(wb_link_many(world_, few_.data(), 4, follows, few_.data(), 1));
    STEP(wb_link_many(world_, few_.data(), 4, LIKES, &crowd_.back(), 1));
    STEP(wb_link_many(world_, &crowd_[4080], 30, WB_CHILD_OF, &few_[3], 1));
    STEP(wb_link_many(world_, &few_[1], 2, WB_CHILD_OF, &few_[2], 2));
    STEP(wb_clone(world_, few_[0], &zone, &few_[4]));
    STEP(wb_unlink(world_, few_[4], LIKES, few_[1]));
}

void Scenario::loops() {
    wb_query everything = 0, removed = 0;
    STEP(open_query({WB_WRITE(NAME), term(BAG, WB_TERM_WRITE, WB_TERM_OPTIONAL)}, &writer_));
    STEP(open_query({term(0, WB_TERM_CREATED), WB_WITHOUT(UNIT)}, &everything));
    STEP(open_query({term(HEALTH, WB_TERM_REMOVED)}, &removed));
    const auto pin_and_collect = [&](uint32_t mode) {
        wb_loop loop = 0;
        wb_pin pin = 0;
        const wb_batch *const *batches = nullptr;
        uint32_t count = 0;
        wb_status status = wb_loop_open(writer_, mode | WB_LOOP_ENTITIES, &loop);
        if (status != WB_OK) return status;
        const wb_batch *batch = wb_loop_next(loop);
        status = batch ? wb_batch_pin(batch, 0, &pin) : wb_last_status();
        if (status == WB_OK) status = wb_loop_collect(loop, &batches, &count);
        const std::string message = wb_last_error();
        EXPECT_OK(pin ? wb_pin_release(pin) : WB_OK);
        EXPECT_LE(wb_loop_close(loop), WB_OK);
        return wb_fail(status, message.c_str());
    };
    for (const uint32_t mode : {WB_LOOP_DIRECT, WB_LOOP_PACKED, WB_LOOP_WHOLE, WB_LOOP_ROWS}) {
        STEP(pin_and_collect(mode));
    }
    STEP(wb_query_add(changed_, ENEMY, nullptr));
    STEP(wb_query_set(everything, VELOCITY, nullptr));
    STEP(wb_remove_many(world_, &crowd_[4000], 200, HEALTH));
    STEP(wb_query_remove(removed, POSITION));
}

void Scenario::commands() {
    const wb_type name = NAME;
    const void *value = &name_;
    const wb_command list[] = {{sizeof(wb_command), WB_COMMAND_SPAWN},
                               {sizeof(wb_command), WB_COMMAND_SET, 1, 0, NAME}};
    const Bag bag{{}, 0, 1, CALM};
    wb_commands buffer = 0;
    STEP(wb_commands_create(world_, &buffer));
    STEP(wb_commands_spawn(buffer, nullptr, &name, &value, 1, nullptr));
    STEP(wb_commands_set(buffer, few_[1], BAG, &bag));
    STEP(wb_commands_record(buffer, list, 2, &name_, sizeof name_));
    for (int i = 0; i < 40; i++) STEP(wb_commands_link(buffer, crowd_[i], DEPENDS_ON, 2));
    STEP(wb_commands_apply(buffer));
    const auto stun = [](void *, const wb_batch *batch, wb_commands own) {
        return wb_commands_add(own, batch->entities[0], STUNNED, nullptr);
    };
    for (const uint32_t flags : {0U, uint32_t{WB_RUN_PARALLEL}}) {
        const wb_run_desc run{sizeof run, stun, nullptr, WB_LOOP_PACKED | WB_LOOP_ENTITIES, flags};
        STEP(wb_set(world_, few_[0], HEALTH, nullptr));
        STEP(wb_query_run(changed_, &run));
        STEP(wb_query_run(writer_, &run));
    }
}

void Scenario::observers() {
    const auto react = [](void *user, const wb_notice *notice) {
        ++*static_cast<int *>(user);
        const wb_type types[] = {BAG, STUNNED};
        wb_entity child = 0;
        const wb_status status = wb_spawn(notice->world, nullptr, types, nullptr, 2, &child);
        return status ? status : wb_link(notice->world, child, OWNED_BY, notice->entity);
    };
    const Terms terms = {WB_WRITE(NAME)};
    const wb_query_desc filter = query_desc(terms);
    const wb_observer_desc reacting{sizeof reacting, WB_ON_SET, 0, 0, &filter, react, &notices_};
    const wb_observer_desc queued{sizeof queued, WB_ON_REMOVE, NAME, 0, nullptr, nullptr, &released_, count_release};
    const wb_hooks_desc hooks{sizeof hooks, 0, nullptr, react, nullptr, &notices_};
    wb_observer observer = 0;
    const wb_notice *notices = nullptr;
    uint32_t count = 0;
    STEP(wb_observer_create(world_, &reacting, &observer));
    STEP(accepted(wb_observer_create(world_, &queued, &observer)));
    STEP(wb_type_set_hooks(world_, TERRAIN, &hooks));
    STEP(wb_set_many(world_, few_.data(), 4, NAME, nullptr, 0));
    STEP(wb_set(world_, few_[0], TERRAIN, nullptr));
    STEP(wb_remove(world_, few_[4], NAME));
    STEP(wb_observer_drain(observer, &notices, &count));
}

void Scenario::tear_down() {
    STEP(wb_destroy(world_, crowd_.back()));
    STEP(wb_unload(world_, few_[4]));
    STEP(wb_destroy(world_, few_[3]));
    STEP(wb_cluster_unload(world_, 1));
    STEP(wb_cluster_free(world_, 1));
    STEP(wb_world_trim(world_));
    STEP(wb_query_destroy_entities(writer_));
    STEP(wb_spawn_many(world_, nullptr, nullptr, nullptr, nullptr, 0, few_.data(), few_.size()));
    STEP(wb_unload_many(world_, few_.data(), few_.size()));
    STEP(wb_world_clear(world_));
}

void fail_every_allocation(bool stay_empty) {
    Scenario unhindered(INT32_MAX, false);
    const std::string expected = unhindered.play();
    ASSERT_GT(unhindered.allocator().requests(), 100);
    for (int64_t n = 0; n < unhindered.allocator().requests() && !testing::Test::HasFailure(); n++) {
        SCOPED_TRACE("allocation " + std::to_string(n));
        Scenario starved(n, stay_empty);
        starved.states = unhindered.states;
        const std::string outcome = starved.play();
        EXPECT_GT(starved.allocator().failures(), 0);
        EXPECT_TRUE(outcome.empty() || outcome == expected) << "a refused call changed what came later";
    }
}

} // namespace

TEST(Starvation, AnyOneAllocationMayFail) {
    fail_every_allocation(false);
}

TEST(Starvation, MemoryMayRunOutAtAnyPointAndStayOutForTheRestOfTheCall) {
    fail_every_allocation(true);
}
