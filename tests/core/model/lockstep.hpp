// A real world and a naive one that get the same random steps, and the comparison of the two.
#pragma once

#include "allocator.hpp"
#include "naive_world.hpp"

#include <random>

namespace wbtest {

class Lockstep {
  public:
    // One sort of random step. To cover another feature, write a step that does it to `world` and to `model`.
    struct Step {
        const char *name;
        uint32_t weight;
        bool allowed_in_a_loop;
        void (*take)(Lockstep &);
    };

    // Both worlds at one moment.
    struct Checkpoint {
        wb_checkpoint handle = 0;
        uint64_t hash = 0;
        NaiveWorld model{};
        std::vector<wb_query> queries{};
    };

    // A part of both worlds, saved.
    struct Zone {
        std::string bytes{};
        NaiveWorld::Entities entities{};
        std::map<uint32_t, uint32_t> chunks{}; // With their clusters.
    };

    // A world that follows the real one by deltas, within a scope.
    struct Replica {
        Indexes clusters, types;
        World world{config(WB_WORLD_DEPENDENT)};
        wb_checkpoint sent = 0;

        wb_scope scope() const {
            return {sizeof(wb_scope),
                    0,
                    clusters.data(),
                    static_cast<uint32_t>(clusters.size()),
                    static_cast<uint32_t>(types.size()),
                    types.data()};
        }
    };

    Lockstep(uint32_t seed, std::vector<Step> steps, const std::vector<ObserverSpec> &observers);

    // Takes random steps, comparing as it goes, until `count` are done or the test has failed.
    void run(uint32_t count);
    void take_a_step(bool in_a_loop);

    // Makes the change in both worlds and compares the status and the new ids.
    void both(Change change);
    // Replaces query `index` in both worlds.
    void set_query(size_t index, const QuerySpec &spec);
    void compare_all();

    // The standard distributions differ between libraries; the engine does not.
    uint32_t below(size_t limit) {
        return random_() % limit;
    }
    bool one_in(uint32_t count) {
        return below(count) == 0;
    }
    template <class T> T pick(const std::vector<T> &choices) {
        return choices[below(choices.size())];
    }
    // Nearly always a loaded entity, and often one that was picked lately, so that changes meet.
    wb_entity pick_entity();

    Allocator allocator;
    World world{config(WB_WORLD_TRACK_CREATED, allocator.get())};
    NaiveWorld model;
    std::vector<wb_query> queries;
    Checkpoint checkpoint;
    Zone zone;
    std::array<Replica, 3> replicas{{{}, {{1, 2}}, {{}, {HEALTH, NAME, TERRAIN, ENEMY, LIKES, WB_CHILD_OF}}}};
    uint32_t largest_spawn = 100;
    size_t notices_compared = 0;

  private:
    void install(size_t index, const ObserverSpec &spec);
    void compare_entity(wb_entity entity, const NaiveWorld::Entity &expected) const;
    void compare_clusters() const;
    void compare_logs();

    std::mt19937 random_;
    std::vector<Step> steps_;
    std::vector<Notice> log_;
    Ids recent_ = Ids(12, entity_at(0, 1));
};

// The steps for entities, links, clusters, queries, loops and commands.
std::vector<Lockstep::Step> world_steps();

// Those, and the steps for checkpoints, snapshots and clones.
std::vector<Lockstep::Step> rollback_steps();

// Those too, and the steps for partial saves and loads, transfers and deltas.
std::vector<Lockstep::Step> streaming_steps();

} // namespace wbtest
