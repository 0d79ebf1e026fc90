// An app without plugins that destroys itself.
#pragma once

#include "worldbit.hpp"

namespace bench::worldbit {

struct App {
    explicit App(const wb_allocator *allocator = nullptr) {
        wb_world_config world = {sizeof world};
        world.allocator = allocator;
        const wb_app_config config = {sizeof config, 0, &world};
        must(wb_app_create(&config, &app));
    }
    App(const App &) = delete;
    ~App() {
        wb_app_destroy(app);
    }

    void add_system(const std::string &name, wb_function function, std::initializer_list<wb_param_desc> params,
                    void *user = nullptr) const {
        wb_system_desc desc = {sizeof desc, name.c_str(), WB_UPDATE, function};
        desc.params = params.begin();
        desc.param_count = static_cast<uint32_t>(params.size());
        desc.user = user;
        must(wb_system_add(app, &desc));
    }

    void update() const {
        must(wb_app_update(app, 1.0 / 60));
    }

    wb_app app = 0;
};

} // namespace bench::worldbit
