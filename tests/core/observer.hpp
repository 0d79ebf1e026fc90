// Shorthand for observers that call a lambda. They die with their world.
#pragma once

#include "query.hpp"

#include <functional>

namespace wbtest {

using Reaction = std::function<void(const wb_notice &)>;

inline wb_status react(void *user, const wb_notice *notice) {
    (*static_cast<Reaction *>(user))(*notice);
    return WB_OK;
}

inline wb_observer_desc observer_desc(uint32_t on, wb_type type, wb_notice_fn callback = nullptr,
                                      void *user = nullptr) {
    return {sizeof(wb_observer_desc), on, type, 0, nullptr, callback, user};
}

inline wb_observer observe(wb_world world, const wb_observer_desc &desc) {
    wb_observer observer = 0;
    EXPECT_OK(wb_observer_create(world, &desc, &observer));
    return observer;
}

inline wb_observer observe(wb_world world, uint32_t on, wb_type type, const Reaction &reaction, const Terms &terms = {},
                           uint32_t flags = 0) {
    const wb_query_desc filter = query_desc(terms);
    wb_observer_desc desc = observer_desc(on, type, react, new Reaction(reaction));
    desc.release = [](void *user) { delete static_cast<Reaction *>(user); };
    desc.query = &filter;
    desc.flags = flags;
    return observe(world, desc);
}

// Makes `reaction` every hook that the type can have.
inline void hook(wb_world world, wb_type type, const Reaction &reaction, uint32_t flags = 0) {
    wb_hooks_desc hooks{sizeof(wb_hooks_desc), flags, react, react, react, new Reaction(reaction)};
    hooks.release = [](void *user) { delete static_cast<Reaction *>(user); };
    const wb_type_desc *desc = wb_type_describe(world, type);
    if (desc->category == WB_CATEGORY_RELATION) hooks.on_add = nullptr;
    if (desc->size == 0) hooks.on_set = nullptr;
    EXPECT_OK(wb_type_set_hooks(world, type, &hooks));
}

// A reaction that appends each notice's entity to `seen`.
inline Reaction collect(Ids &seen) {
    return [&seen](const wb_notice &notice) { seen.push_back(notice.entity); };
}

// A release function whose user pointer is an int to increment.
inline void count_release(void *user) {
    ++*static_cast<int *>(user);
}

} // namespace wbtest
