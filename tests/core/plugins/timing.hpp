// What the tests of Timers and Tween share: a game whose events can be read and heard, and saves of parts of it.
#pragma once

#include "game.hpp"

namespace apptest {

enum Clock : int32_t { FRAME_CLOCK, FIXED_CLOCK };

class TimedGame : public Game {
  public:
    wb_entity spawn_in(uint32_t cluster) const {
        if (!wb_cluster_state(world(), cluster)) {
            EXPECT_OK(wb_cluster_register(world(), cluster));
        }
        const wb_place place = wbtest::in_cluster(cluster);
        const wb_type position = POSITION;
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(world(), &place, &position, nullptr, 1, &entity));
        return entity;
    }

    template <class Event> std::vector<Event> shown(const char *resource, const char *event) const {
        uint32_t count = 0;
        const auto *list = static_cast<const wb_list *>(wb_app_resource_get(*this, type(resource)));
        const auto *first = static_cast<const Event *>(wb_list_items(world(), *list, type(event), &count));
        return {first, first + count};
    }

    void observe(uint32_t on, wb_type what, Callback<wb_entity> body) const {
        wb_observer_desc desc{sizeof desc, on, what};
        desc.callback = [](void *user, const wb_notice *notice) {
            return (*static_cast<decltype(body) *>(user))(notice->entity);
        };
        wb_observer observer = 0;
        EXPECT_OK(hand_over(std::move(body), desc, [&] { return wb_app_observe(*this, &desc, &observer); }));
    }

    std::string save_cluster(uint32_t cluster) const {
        return save({sizeof(wb_save_desc), WB_SNAPSHOT_CLUSTER, 0, cluster});
    }
    std::string save_tree(wb_entity root) const {
        return save({sizeof(wb_save_desc), WB_SNAPSHOT_ENTITIES, WB_SAVE_CHILDREN, 0, 0, 1, &root});
    }
    void load(const std::string &data) const {
        EXPECT_OK(wb_load(world(), data.data(), data.size(), nullptr, nullptr));
    }

    // Loads as new, with nothing Abstract, and says what `stored` became.
    wb_entity instantiate(const std::string &data, wb_entity stored) const {
        const wb_load_desc desc{sizeof desc, WB_LOAD_AS_NEW};
        wb_report report = 0;
        auto info = sized<wb_report_info>();
        EXPECT_OK(wb_load(world(), data.data(), data.size(), &desc, &report));
        EXPECT_OK(wb_report_describe(report, &info));
        EXPECT_OK(wb_remove_many(world(), info.new_ids, info.id_count, WB_ABSTRACT));
        return new_id(report, stored);
    }

    wb_entity transfer(wb_entity entity, uint32_t cluster) const {
        wb_report report = 0;
        EXPECT_OK(wb_transfer(world(), &entity, 1, cluster, &report));
        return new_id(report, entity);
    }

    // The hash after each of a series of uneven frames.
    std::vector<uint64_t> play(int frames) const {
        std::vector<uint64_t> hashes;
        for (int i = 0; i < frames; i++) {
            update(0.013 * (1 + i % 5));
            hashes.push_back(hash_of(world()));
        }
        return hashes;
    }

    // Overwrites one byte after another of a component, but not its tokens, and runs `use` each time.
    void tamper(wb_entity entity, const char *component, size_t size, const std::function<void()> &use) const {
        wb_checkpoint mark = 0;
        EXPECT_OK(wb_checkpoint_create(world(), nullptr, &mark));
        for (size_t at = 0; at + 2 <= size; at += 2) {
            for (const uint16_t bits : {0x0000, 0x7FE0, 0x7FF0, 0xFFFF}) {
                std::memcpy(static_cast<char *>(wb_mut(world(), entity, type(component))) + at, &bits, sizeof bits);
                use();
                EXPECT_OK(wb_restore(world(), mark, 0));
            }
        }
        EXPECT_OK(wb_checkpoint_destroy(mark));
    }

  private:
    static wb_entity new_id(wb_report report, wb_entity old) {
        const wb_entity entity = wb_report_new_id(report, old);
        EXPECT_OK(wb_report_destroy(report));
        return entity;
    }

    std::string save(const wb_save_desc &desc) const {
        wb_bytes bytes = 0;
        uint64_t size = 0;
        EXPECT_OK(wb_save(world(), &desc, &bytes));
        const auto *data = static_cast<const char *>(wb_bytes_data(bytes, &size));
        std::string copy(data, size);
        EXPECT_OK(wb_bytes_destroy(bytes));
        return copy;
    }
};

} // namespace apptest
