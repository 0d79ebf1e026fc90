// Any series of calls on a world, from observers and open loops too, with allocations that fail.
#include "fuzz.hpp"

namespace fuzz::series {

using namespace wbtest;

class Run {
  public:
    explicit Run(Input &input) : input_(input) {
        entities_ = populate(world_);
        for (int step = 0; step < 200 && !input.empty(); step++) {
            const uint64_t before = hash_or_0();
            memory_.fail_after(input.below(8) == 1 ? static_cast<int>(input.below(16)) : -1);
            const wb_status status = call();
            memory_.fail_after(-1);
            const uint64_t after = status < WB_OK && before ? hash_or_0() : 0;
            require(!after || after == before, "a refused call changes nothing");
        }
        wb_world_thaw(world_);
        wb_loop_close(loop_);
        require_sound(world_);
        require_ok(wb_world_destroy(world_), "a world is destroyed");
    }

  private:
    // A frozen world has no hash while packed copies are out.
    uint64_t hash_or_0() const {
        uint64_t hash = 0;
        const wb_status status = wb_world_hash(world_, nullptr, &hash);
        require(status == WB_OK || std::strstr(wb_last_error(), "frozen"), "a world hashes");
        return status == WB_OK ? hash : 0;
    }
    wb_type type() {
        const uint32_t choice = input_.below(24);
        return choice < 4 ? WB_DEFAULT_KIND + choice : POSITION + choice - 4;
    }
    // Now and then a neighbour in slot or generation, which may never have been issued.
    wb_entity entity() {
        const wb_entity known = input_.pick(entities_);
        const uint32_t change = input_.below(32);
        return known + (change == 1) + (change == 2 ? wb_entity{1} << 32 : 0);
    }
    uint32_t cluster() {
        return input_.below(3);
    }
    uint32_t chunk() {
        return input_.below(4);
    }
    wb_place place() {
        const uint32_t how = input_.below(8);
        return {sizeof(wb_place), how == 1 ? type() : 0,  cluster(),
                how == 2,         how == 2 ? chunk() : 0, how == 3 ? entity() : 0};
    }
    wb_status remember(wb_status status, const wb_entity &born) {
        if (status >= WB_OK && entities_.size() < 64) entities_.push_back(born);
        return status;
    }

    wb_status call() {
        switch (input_.below(6)) {
        case 0:
            return change_a_region();
        case 1:
            return look();
        case 2:
            return travel_in_time();
        case 3:
            return record();
        default:
            return change_an_entity();
        }
    }

    wb_status change_an_entity() {
        const wb_entity pair[] = {entity(), entity()};
        const wb_type what = type();
        wb_entity born[70] = {};
        switch (input_.below(14)) {
        case 0: {
            const wb_place where = place();
            return remember(wb_spawn(world_, &where, &what, nullptr, input_.below(2), born), born[0]);
        }
        case 1: {
            const wb_place where = place();
            return remember(wb_spawn_many(world_, &where, &what, nullptr, nullptr, 1, born, 70), born[69]);
        }
        case 2: {
            const wb_place where = place();
            return remember(wb_clone(world_, pair[0], &where, born), born[0]);
        }
        case 3:
            return wb_destroy_many(world_, pair, 1 + input_.below(2));
        case 4:
            return wb_unload_many(world_, pair, 1 + input_.below(2));
        case 5:
            return wb_add(world_, pair[0], what, nullptr);
        case 6:
            return wb_set(world_, pair[0], what, wb_get(world_, pair[1], what));
        case 7:
            return wb_set_many(world_, pair, 2, what, nullptr, 0);
        case 8:
            return wb_remove_many(world_, pair, 1 + input_.below(2), what);
        case 9:
            return wb_set_enabled(world_, pair[0], what, input_.below(2));
        case 10:
            return wb_link(world_, pair[0], what, pair[1]);
        case 11:
            return wb_unlink(world_, pair[0], what, input_.below(2) ? pair[1] : 0);
        case 12:
            return wb_field_set(world_, pair[0], BAG, "owner", WB_ENTITY, &pair[1]);
        default:
            return wb_trigger(world_, pair[0], what, nullptr);
        }
    }

    wb_status change_a_region() {
        const uint32_t zone = cluster(), index = chunk();
        switch (input_.below(14)) {
        case 0:
            return wb_cluster_register(world_, zone);
        case 1:
            return wb_cluster_set_active(world_, zone, index % 2);
        case 2:
            return wb_cluster_clear(world_, zone);
        case 3:
            return wb_cluster_unload(world_, zone);
        case 4:
            return wb_cluster_free(world_, zone);
        case 5:
            return wb_chunk_register(world_, index, zone, input_.below(2));
        case 6:
            return wb_chunk_set_cluster(world_, index, zone);
        case 7:
            return wb_chunk_set_owner(world_, index, zone % 2);
        case 8:
            return wb_chunk_unload(world_, index);
        case 9:
            return wb_chunk_free(world_, index);
        case 10:
            return wb_world_trim(world_);
        case 11:
            return zone == 0 && depth_ == 0 ? wb_world_freeze(world_) : wb_world_thaw(world_);
        default: {
            const wb_entity mover = entity();
            return wb_transfer(world_, &mover, 1, zone, nullptr);
        }
        }
    }

    static wb_status observe(void *user, const wb_notice *) {
        auto *self = static_cast<Run *>(user);
        if (self->input_.empty()) return WB_OK;
        self->depth_++;
        const wb_status status = self->call();
        self->depth_--;
        return status < WB_OK && self->input_.below(4) == 1 ? wb_fail(WB_ERROR_CALLBACK, "on purpose") : WB_OK;
    }

    wb_status look() {
        wb_term terms[2];
        for (wb_term &term : terms) term = {sizeof term, type(), input_.below(WB_TERM_CREATED + 1), 0, 0};
        terms[0].flags = input_.below(4) == 1 ? input_.below(8) : 0;
        terms[1].target = input_.below(8) == 1 ? entity() : 0;
        const wb_query_desc query{sizeof query, terms, input_.below(3), input_.below(8)};
        switch (input_.below(12)) {
        case 0:
            return wb_query_create(world_, &query, &query_);
        case 1:
            wb_loop_close(loop_);
            return wb_loop_open(query_, input_.below(4), &loop_);
        case 2:
            return wb_query_destroy(query_);
        case 3:
            return input_.below(2) ? wb_query_remove(query_, terms[0].type)
                                   : wb_query_add(query_, terms[0].type, nullptr);
        case 4:
            return input_.below(2) ? wb_query_destroy_entities(query_) : wb_query_unload(query_);
        case 5:
        case 6: {
            const wb_observer_desc desc{
                sizeof desc, 1 + input_.below(6), terms[0].type, input_.below(2), &query, observe, this};
            return wb_observer_create(world_, &desc, &observer_);
        }
        case 7:
            return wb_observer_destroy(observer_);
        default:
            wb_loop_next(loop_);
            return WB_OK;
        }
    }

    wb_status record() {
        const wb_entity source = input_.below(4) == 1 ? provisional_ : entity();
        const wb_type what = type();
        switch (input_.below(8)) {
        case 0:
            return wb_commands_create(world_, &commands_);
        case 1:
            return wb_commands_spawn(commands_, nullptr, &what, nullptr, 1, &provisional_);
        case 2:
            return wb_commands_set(commands_, source, what, nullptr);
        case 3:
            return wb_commands_link(commands_, entity(), what, source);
        case 4:
            return wb_commands_destroy_entity(commands_, source);
        case 5:
            return wb_commands_remove(commands_, source, what);
        default:
            return wb_commands_apply(commands_);
        }
    }

    wb_status take_checkpoint() {
        const uint32_t zone = cluster(), parts = input_.below(4);
        const wb_type types[] = {type(), type()};
        const wb_scope scope{sizeof scope, 0, &zone, parts % 2, parts & 2, types};
        const wb_status status = wb_checkpoint_create(world_, &scope, &checkpoint_);
        if (status == WB_OK && (parts || wb_world_hash(world_, nullptr, &checkpoint_hash_) != WB_OK))
            checkpoint_hash_ = 0;
        return status;
    }

    wb_status restore() {
        const uint32_t flags = input_.below(2);
        const wb_status status = wb_restore(world_, checkpoint_, flags);
        memory_.fail_after(-1);
        if (status == WB_OK && !flags && checkpoint_hash_)
            require(hash_of(world_) == checkpoint_hash_, "a restore is exact");
        return status;
    }

    wb_status travel_in_time() {
        const wb_entity chosen[] = {entity(), entity()};
        wb_bytes bytes = 0;
        switch (input_.below(6)) {
        case 0:
            return take_checkpoint();
        case 1:
            return restore();
        case 2: {
            wb_save_desc desc{sizeof desc, input_.below(5), input_.below(2)};
            if (desc.scope == WB_SNAPSHOT_CLUSTER) desc.cluster = cluster();
            if (desc.scope == WB_SNAPSHOT_CHUNK) desc.chunk = chunk();
            if (desc.scope == WB_SNAPSHOT_ENTITIES) desc = {sizeof desc, desc.scope, input_.below(4), 0, 0, 2, chosen};
            const wb_status status = wb_save(world_, &desc, &bytes);
            if (status == WB_OK) snapshot_ = take_bytes(bytes);
            return status;
        }
        case 3: {
            const uint32_t flags = input_.below(2) ? input_.below(8) : 0;
            const wb_load_desc desc{sizeof desc, flags, flags & WB_LOAD_IN_CLUSTER ? cluster() : 0};
            const Bytes file = snapshot_;
            return wb_load(world_, file.data(), file.size(), &desc, nullptr);
        }
        case 4: {
            const wb_status status = wb_delta_create(world_, checkpoint_, 0, &bytes);
            if (status == WB_OK) delta_ = take_bytes(bytes);
            return status;
        }
        default: {
            const Bytes file = delta_;
            return wb_delta_apply(world_, file.data(), file.size(), input_.below(2));
        }
        }
    }

    Input &input_;
    Memory memory_;
    wb_world world_ = make_world(memory_);
    std::vector<wb_entity> entities_;
    wb_entity provisional_ = 0;
    wb_query query_ = 0;
    wb_loop loop_ = 0;
    wb_observer observer_ = 0;
    wb_commands commands_ = 0;
    wb_checkpoint checkpoint_ = 0;
    uint64_t checkpoint_hash_ = 0; // 0 for one of a part.
    Bytes snapshot_, delta_;
    int depth_ = 0;
};

} // namespace fuzz::series

const fuzz::Target fuzz::calls{"calls", [](Input &input) { const series::Run run(input); }, noise};
