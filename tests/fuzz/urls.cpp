// Travel URLs, a line each after a byte for the mode. The text of a resolved URL resolves to itself.
#include "fuzz.hpp"

#include <sstream>

namespace fuzz::urls {

wb_status request(wb_app app, const Bytes &text, uint32_t mode) {
    const wb_travel_desc desc{sizeof desc, text.c_str(), mode};
    return wb_travel(app, &desc);
}

Bytes parts_of(const wb_url *url) {
    Bytes parts = Bytes(url->protocol) + '\n' + url->host + '\n' + std::to_string(url->port) + '\n' + url->level +
                  '\n' + url->portal;
    for (uint32_t i = 0; i < url->option_count; i++) {
        require(wb_url_find(url, url->options[i].key) == url->options[i].value, "a key finds its own option");
        parts += Bytes("\n") + url->options[i].key + '\n' + url->options[i].value;
    }
    return parts;
}

// The hook stands for a connection, so nothing leaves the process.
wb_app make_app(const Memory &memory) {
    auto world = wbtest::sized<wb_world_config>();
    world.allocator = memory.get();
    const wb_app_config config{sizeof config, WB_CONTEXT_GAME, &world, 0, 0, "menu"};
    wb_app app = 0;
    require_ok(wb_app_create(&config, &app), "an app is made");
    for (const char *name : {"menu", "arena", "maps/é"}) {
        auto level = wbtest::sized<wb_level_desc>();
        level.name = name;
        level.build = [](void *, wb_app, wb_world, const wb_url *) -> wb_status { return WB_OK; };
        require_ok(wb_level_add(app, &level), "a level is added");
    }
    const wb_app_hook_desc hook{sizeof hook, WB_APP_CONNECT,
                                [](void *, const wb_app_notice *) -> wb_status { return WB_OK; }};
    require_ok(wb_app_hook_add(app, &hook, nullptr), "a hook is added");
    return app;
}

void run(Input &input) {
    const Memory memory;
    const wb_app app = make_app(memory);
    std::istringstream lines(input.rest());
    for (Bytes line; std::getline(lines, line);) {
        if (line.empty() || request(app, line.substr(1), line[0] & 3) != WB_OK) continue;
        const wb_url *pending = wb_app_url(app, WB_URL_PENDING);
        const Bytes parts = parts_of(pending);
        require_ok(request(app, pending->text, WB_TRAVEL_ABSOLUTE), "a resolved URL is a URL");
        require(parts_of(wb_app_url(app, WB_URL_PENDING)) == parts, "a resolved URL resolves to itself");
        require_ok(wb_app_update(app, 0), "an accepted travel arrives");
    }
    require_ok(wb_app_destroy(app), "an app is destroyed");
}

Seeds seeds() {
    return {"0arena?mode=ctf?fast#north\n1menu?-mo?Fast=2\n2#south", "0game://host.example:7777/arena?a=b\n2?c\n0",
            "0maps/é?x=1?x=2#a#b\n2[::1]:80/menu"};
}

} // namespace fuzz::urls

const fuzz::Target fuzz::url{"url", urls::run, urls::seeds};
