// An app that destroys itself, whose systems, levels, hooks and plugins are lambdas.
#pragma once

#include "allocator.hpp"
#include "query.hpp"

#include <functional>
#include <utility>

namespace apptest {

using wbtest::Allocator;
using wbtest::data_type;
using wbtest::field;
using wbtest::Ids;
using wbtest::listed;
using wbtest::sized;
using wbtest::term;
using wbtest::Terms;

using Log = std::vector<std::string>;
using Names = std::vector<const char *>;

constexpr double tick = 1.0 / 60;

enum : wb_type {
    POSITION = WB_TIME + 1,
    VELOCITY,
    FRIEND,  // A component with an entity.
    SCRATCH, // A transient component with a string.
    KEY,     // An event.
    SCORE,   // App-scoped; 10 by default.
    PROFILE, // App-scoped, with a string and an entity.
    WAVE,    // World-scoped.
    KEYS,    // Fit to show KEY events.
    MOOD,    // An enum of 0, 1 and 4.
    FIRST_FREE_TYPE
};

struct Vector {
    float x, y;
};

struct Profile {
    wb_string name;
    wb_entity hero;
};

inline wb_status register_samples(wb_world world) {
    const wb_field_desc xy[] = {field("x", 0, WB_F32), field("y", 4, WB_F32)};
    const wb_field_desc other[] = {field("other", 0, WB_ENTITY)};
    const wb_field_desc text[] = {field("text", 0, WB_STRING)};
    const wb_field_desc value[] = {field("value", 0, WB_I32)};
    const wb_field_desc profile[] = {field("name", 0, WB_STRING), field("hero", 8, WB_ENTITY)};
    const wb_field_desc events[] = {wbtest::nested_field("events", 0, "Key", 0, WB_FIELD_LIST)};
    const uint32_t size = sizeof(wb_enumerator_desc);
    const wb_enumerator_desc moods[] = {{size, "Calm", 0}, {size, "Angry", 1}, {size, "Afraid", 4}};
    wb_type_desc mood = wbtest::named_type("Mood", WB_CATEGORY_ENUM);
    mood.enumerators = moods;
    mood.enumerator_count = std::size(moods);
    const int32_t ten = 10;
    const wb_type_desc types[] = {
        data_type("Position", WB_CATEGORY_COMPONENT, sizeof(Vector), xy, WB_TYPE_TRACKED),
        data_type("Velocity", WB_CATEGORY_COMPONENT, sizeof(Vector), xy),
        data_type("Friend", WB_CATEGORY_COMPONENT, 8, other),
        data_type("Scratch", WB_CATEGORY_COMPONENT, 8, text, WB_TYPE_TRANSIENT),
        data_type("Key", WB_CATEGORY_EVENT, 4, value),
        data_type("Score", WB_CATEGORY_RESOURCE, 4, value, 0, &ten),
        data_type("Profile", WB_CATEGORY_RESOURCE, sizeof(Profile), profile),
        data_type("Wave", WB_CATEGORY_RESOURCE, 4, value, WB_TYPE_WORLD_SCOPE),
        data_type("Keys", WB_CATEGORY_RESOURCE, 8, events, WB_TYPE_WORLD_SCOPE | WB_TYPE_TRANSIENT),
        mood,
    };
    return wb_register_all(world, types, std::size(types), nullptr);
}

inline void count_release(void *counter) {
    ++*static_cast<int *>(counter);
}

template <class T> void delete_release(void *object) {
    delete static_cast<T *>(object);
}

// Gives the library a heap copy of `callbacks` as the descriptor's user pointer, and frees it if the call fails.
template <class T, class Desc, class Call> wb_status hand_over(T callbacks, Desc &desc, Call call) {
    desc.user = new T(std::move(callbacks));
    desc.release = delete_release<T>;
    const wb_status status = call();
    if (status < WB_OK) desc.release(desc.user);
    return status;
}

// Converts a lambda that returns nothing into one that returns WB_OK.
template <class... Arguments> struct Callback : std::function<wb_status(Arguments...)> {
    Callback() = default;
    template <class F, class Result = std::invoke_result_t<F, Arguments...>>
    Callback(F body)
        : std::function<wb_status(Arguments...)>([body = std::move(body)](Arguments... arguments) -> wb_status {
              if constexpr (std::is_void_v<Result>) {
                  body(arguments...);
                  return WB_OK;
              } else {
                  return body(arguments...);
              }
          }) {}
};

using Args = void *const *;

inline uint64_t handle(Args args, int index) {
    return *static_cast<const uint64_t *>(args[index]);
}

inline wb_param_desc param(uint32_t op, wb_type type = 0, const wb_query_desc *query = nullptr) {
    return {sizeof(wb_param_desc), op, type, query, 0};
}

struct System {
    const char *name;
    const char *schedule;
    Callback<Args> body;
    std::vector<wb_param_desc> params = {};
    Names before = {}, after = {}, sets = {};
    uint32_t flags = 0;
    std::function<bool()> condition = {};
    wb_guest guest = 0;
};

inline wb_status add_system(wb_app app, const System &system, decltype(wb_system_add) add = wb_system_add) {
    auto desc = sized<wb_system_desc>();
    desc.name = system.name;
    desc.schedule = system.schedule;
    desc.callback = [](void *user, Args args) { return static_cast<System *>(user)->body(args); };
    desc.params = system.params.data();
    desc.param_count = system.params.size();
    desc.before = system.before.data();
    desc.before_count = system.before.size();
    desc.after = system.after.data();
    desc.after_count = system.after.size();
    desc.sets = system.sets.data();
    desc.set_count = system.sets.size();
    desc.flags = system.flags;
    desc.guest = system.guest;
    if (system.condition) {
        desc.condition = [](void *user, wb_app, uint32_t *run) -> wb_status {
            *run = static_cast<System *>(user)->condition();
            return WB_OK;
        };
    }
    return hand_over(system, desc, [&] { return add(app, &desc); });
}

// A system that writes its name in the log.
inline System logger(Log &log, const char *name, const char *schedule = WB_UPDATE, Names before = {}, Names after = {},
                     Names sets = {}) {
    return {name,
            schedule,
            [&log, name](Args) { log.emplace_back(name); },
            {},
            std::move(before),
            std::move(after),
            std::move(sets)};
}

inline wb_status add_hook(wb_app app, uint32_t on, Callback<const wb_app_notice &> body, wb_app_hook *hook = nullptr) {
    auto desc = sized<wb_app_hook_desc>();
    desc.on = on;
    desc.callback = [](void *user, const wb_app_notice *notice) {
        return (*static_cast<decltype(body) *>(user))(*notice);
    };
    return hand_over(std::move(body), desc, [&] { return wb_app_hook_add(app, &desc, hook); });
}

inline wb_status
add_level(wb_app app, const char *name, Callback<wb_world> build = [](wb_world) {}, const std::string &snapshot = "") {
    auto desc = sized<wb_level_desc>();
    desc.name = name;
    desc.data = snapshot.empty() ? nullptr : snapshot.data();
    desc.size = snapshot.size();
    desc.build = [](void *user, wb_app, wb_world world, const wb_url *) {
        return (*static_cast<decltype(build) *>(user))(world);
    };
    return hand_over(std::move(build), desc, [&] { return wb_level_add(app, &desc); });
}

struct Plugin {
    const char *name;
    Callback<wb_app> build = [](wb_app) {};
    Names dependencies = {};
    Callback<wb_app> finish = [](wb_app) {};
    Callback<wb_app> cleanup = [](wb_app) {};
    wb_guest guest = 0;
};

inline wb_status add_plugins(wb_app app, const std::vector<Plugin> &plugins) {
    std::vector<wb_plugin_desc> descs;
    descs.reserve(plugins.size());
    for (const Plugin &plugin : plugins) {
        descs.push_back({sizeof(wb_plugin_desc), plugin.name,
                         [](void *user, wb_app to) { return static_cast<Plugin *>(user)->build(to); },
                         [](void *user, wb_app to) { return static_cast<Plugin *>(user)->finish(to); },
                         [](void *user, wb_app to) { return static_cast<Plugin *>(user)->cleanup(to); },
                         plugin.dependencies.data(), static_cast<uint32_t>(plugin.dependencies.size()),
                         new Plugin(plugin), delete_release<Plugin>, plugin.guest});
    }
    const wb_status status = wb_plugin_add(app, descs.data(), descs.size());
    for (const wb_plugin_desc &desc : descs) {
        if (status < WB_OK) desc.release(desc.user);
    }
    return status;
}

inline wb_status define(wb_app app, wb_type type, uint32_t flags, const std::vector<wb_method_desc> &methods = {}) {
    const wb_resource_desc desc{sizeof desc, type, flags, methods.data(), static_cast<uint32_t>(methods.size())};
    return wb_app_resource_define(app, &desc);
}

inline wb_status travel(wb_app app, const char *url, uint32_t mode = WB_TRAVEL_ABSOLUTE, const Ids &carry = {},
                        uint32_t flags = 0, const char *transition = nullptr) {
    const wb_travel_desc desc{
        sizeof desc, url, mode, flags, transition, carry.data(), static_cast<uint32_t>(carry.size())};
    return wb_travel(app, &desc);
}

inline wb_entity spawn(wb_world world, Vector position = {}, Vector velocity = {}) {
    const wb_type types[] = {POSITION, VELOCITY};
    const void *values[] = {&position, &velocity};
    wb_entity entity = 0;
    EXPECT_OK(wb_spawn(world, nullptr, types, values, 2, &entity));
    return entity;
}

inline uint64_t population(wb_world world) {
    auto info = sized<wb_world_info>();
    EXPECT_OK(wb_world_describe(world, &info));
    return info.loaded_count;
}

inline uint64_t hash_of(wb_world world) {
    uint64_t hash = 0;
    EXPECT_OK(wb_world_hash(world, nullptr, &hash));
    return hash;
}

inline std::string saved(wb_world world, const wb_save_desc *desc = nullptr) {
    wb_bytes bytes = 0;
    uint64_t size = 0;
    EXPECT_OK(wb_save(world, desc, &bytes));
    const auto *data = static_cast<const char *>(wb_bytes_data(bytes, &size));
    std::string copy(data, size);
    EXPECT_OK(wb_bytes_destroy(bytes));
    return copy;
}

template <class Call, class... Arguments> Log names(Call call, const Arguments &...arguments) {
    const Names found = listed<const char *>(call, arguments...);
    return {found.begin(), found.end()};
}

class App {
  public:
    // With the sample types. Its end checks that all of its memory was freed.
    explicit App(uint32_t context = WB_CONTEXT_GAME, uint32_t threads = 0, const char *default_level = nullptr) {
        const wb_world_config world = wbtest::config(0, memory.get(), threads);
        const wb_app_config config{sizeof config, context, &world, 0, 0, default_level};
        EXPECT_OK(wb_app_create(&config, &handle_));
        EXPECT_OK(register_samples(wb_app_world(handle_)));
    }
    App(const App &) = delete;
    App &operator=(const App &) = delete;

    ~App() {
        memory.stop_failing();
        if (world()) {
            EXPECT_OK(wb_world_validate(world()));
            EXPECT_OK(wb_app_destroy(handle_));
        }
        EXPECT_EQ(memory.live_blocks(), 0);
    }

    operator wb_app() const {
        return handle_;
    }
    wb_world world() const {
        return wb_app_world(handle_);
    }
    wb_app_info info() const {
        auto result = sized<wb_app_info>();
        EXPECT_OK(wb_app_describe(handle_, &result));
        return result;
    }
    template <class T = int32_t> T &resource(wb_type type) const {
        return *static_cast<T *>(wb_app_resource_mut(handle_, type));
    }
    wb_time &time() const {
        return resource<wb_time>(WB_TIME);
    }
    void add(const System &system) const {
        EXPECT_OK(add_system(handle_, system));
    }
    void update(double delta = tick) const {
        EXPECT_OK(wb_app_update(handle_, delta));
    }
    // Travels and arrives.
    void go(const char *url, uint32_t mode = WB_TRAVEL_ABSOLUTE, const Ids &carry = {}) const {
        EXPECT_OK(travel(handle_, url, mode, carry));
        update();
    }
    std::string url(uint32_t which = WB_URL_LAST) const {
        const wb_url *found = wb_app_url(handle_, which);
        return found ? found->text : "none";
    }

    Allocator memory;

  private:
    wb_app handle_ = 0;
};

} // namespace apptest
