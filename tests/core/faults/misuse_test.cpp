// Spoils one argument at a time, or one member or item of it, in a call that is otherwise valid.
#include "harmless.hpp"
#include "trial.hpp"

#include <cmath>
#include <memory>
#include <optional>

namespace faults {

// A bad value. The flaw "odd" is one that some calls take, so all that is asked of it is to do no harm.
struct Flaw {
    std::string name;
    Word value;
};
using Flaws = std::vector<Flaw>;

// Handles, ids and tokens of another app.
struct Strangers {
    Scene scene;
    std::map<std::string, Word> live, stale;
    wb_entity entity = 0;
    wb_type type = 0;

    Strangers() {
        for (const std::string &sort : handle_types()) {
            Scene gone;
            stale[sort] = valid_value(gone, sort);
            live[sort] = valid_value(scene, sort);
            // A scene's app is in one engine at most.
            if (sort == "wb_engine") must(wb_engine_remove(live[sort], scene.app));
        }
        for (const char *sort : {"wb_string", "wb_list"}) live[sort] = valid_value(scene, sort);
        add_plugins(scene, true);
        use(scene, "Assets.add_root");
        live["id"] = use(scene, "Assets.load");
        must(wb_cluster_register(scene.world(), 9));
        entity = scene.spawn({}, 9) + 64;
        for (int i = 0; i < 64; i++) scene.spawn({}, 9);
        const wb_type_desc last{sizeof last, "Last", WB_CATEGORY_TAG};
        must(wb_register_all(scene.world(), &last, 1, &type));
    }
};

static std::unique_ptr<Strangers> strangers;

static Flaws handle_flaws(const Scene &scene, const Slot &slot, Word valid) {
    const std::string &sort = slot.type;
    Flaws flaws = {{"null", 0}, {"invented", UINT64_MAX}, {"invented", valid + (Word{1} << 40)}};
    for (const std::string &other : handle_types()) {
        if (other != sort) flaws.push_back({"wrong kind", strangers->live.at(other)});
    }
    flaws.push_back({"wrong kind", scene.dead});
    flaws.push_back({"stale", sort == "id" ? slot.stale : strangers->stale.at(sort)});
    return flaws;
}

static Flaws type_flaws(const Scene &scene, wb_type valid) {
    Flaws flaws = {{"null", 0}, {"foreign", strangers->type}, {"invented", 30}, {"invented", UINT32_MAX}};
    const wb_type_desc *desc = wb_type_describe(scene.world(), valid);
    const bool is_resource = desc && desc->category == WB_CATEGORY_RESOURCE;
    const bool is_plain = desc && desc->category == WB_CATEGORY_SCALAR;
    flaws.push_back({"wrong kind", scene.type(is_resource ? "Position" : is_plain ? "Unit" : "Mood")});
    for (const char *odd : {"Name", "Enemy", "Said", "Likes", "Numbers", "Unit", "Score", "Item"})
        flaws.push_back({"odd", scene.type(odd)});
    flaws.push_back({"odd", WB_STRING});
    return flaws;
}

static Flaws token_flaws(Scene &scene, const std::string &sort) {
    Word token = valid_value(scene, sort);
    const Word stale = token;
    must(sort == "wb_list" ? wb_list_assign(scene.world(), &token, WB_I32, nullptr, 0)
                           : wb_string_assign(scene.world(), &token, "", 0));
    return {{"stale", stale},
            {"foreign", strangers->live.at(sort)},
            {"wrong kind", valid_value(scene, sort == "wb_list" ? "wb_string" : "wb_list")},
            {"invented", UINT64_MAX}};
}

// No call can know that a number which says how much memory there is tells a lie.
static bool measures_memory(const std::string &path) {
    for (const char *ending : {"count", "capacity", "size", "stride", "strides[]", "length"}) {
        if (path.size() > std::strlen(ending) && path.rfind(ending) == path.size() - std::strlen(ending)) return true;
    }
    return false;
}

static Flaws flaws_of(Scene &scene, const Slot &slot, Word valid, bool is_subject) {
    const std::string &type = slot.type;
    if (slot.path.find("struct_size") != std::string::npos) return {{"unsized", 0}, {"unsized", UINT32_MAX}};
    if (slot.path.rfind(".user") == slot.path.size() - 5) return {}; // The library never looks at it.
    if (is_handle(type) || type == "id") {
        Flaws flaws = handle_flaws(scene, slot, valid);
        if (!is_subject) flaws.push_back({"foreign", strangers->live.at(type)});
        return flaws;
    }
    if (type == "wb_entity") {
        return {{"null", 0},
                {"stale", scene.dead},
                {"foreign", strangers->entity},
                {"invented", UINT64_MAX},
                {"wrong kind", scene.world()},
                {"odd", scene.unloaded}};
    }
    if (type == "wb_type") return type_flaws(scene, as<wb_type>(valid));
    if (type == "argument type") return {{"null", 0}, {"invented", 30000}, {"wrong kind", scene.type("Position")}};
    if (type == "wb_string" || type == "wb_list") return token_flaws(scene, type);
    if (type == "float") return {{"nan", word(NAN)}, {"odd", word(-INFINITY)}};
    if (type == "double") return {{"nan", word(double{NAN})}, {"odd", word(double{-INFINITY})}};
    if (type == "const char *" && valid) return {{"null", 0}, {"odd", word("")}};
    if (is_pointer(type) || is_callback(type)) return {{"null", 0}};
    const bool is_flags = slot.path.rfind("flags") == slot.path.size() - 5;
    if (type == "uint32_t" && !measures_memory(slot.path)) return {{is_flags ? "unknown" : "odd", 0x80000000}};
    return {};
}

static std::set<std::string> needed_entries;

static bool is_listed(const std::set<std::string> &list, const Slot &slot) {
    const std::string function = slot.path.substr(0, slot.path.rfind('.'));
    for (const std::string &entry :
         {slot.path, function, slot.member, slot.path.substr(function.size() + 1), slot.type}) {
        if (!list.count(entry)) continue;
        needed_entries.insert(entry);
        return true;
    }
    return false;
}

static bool is_harmless(const Slot &slot, const std::string &flaw) {
    return flaw == "odd" || is_listed(may_be_anything, slot) || (flaw == "null" && is_listed(may_be_null, slot)) ||
           (flaw == "foreign" && is_listed(may_be_foreign, slot)) || (flaw == "nan" && is_listed(may_be_nan, slot)) ||
           (flaw == "wrong kind" && is_listed(may_be_of_any_category, slot));
}

// A valid call in a scene of its own, and the flaws of one slot.
class Attempt {
  public:
    explicit Attempt(const Recipe &recipe) : call(recipe.prepare(scene)), before(scene.state()) {}

    void aim_at(size_t index) {
        slot_ = &call.slots[index];
        size_ = slot_->type == "argument type" ? sizeof(wb_type) : size_of(slot_->type);
        valid_ = 0;
        std::memcpy(&valid_, slot_->at, size_);
        flaws = flaws_of(scene, *slot_, valid_, index == 0);
    }

    // Returns whether the scene is still as it was.
    bool survives(const Flaw &flaw) {
        if (flaw.value == valid_) return true;
        std::memcpy(slot_->at, &flaw.value, size_);
        const wb_status status = call.run();
        EXPECT_TRUE(status == WB_OK || (wb_last_status() == status && *wb_last_error()))
            << slot_->path << ": no message for the flaw " << flaw.name;
        std::memcpy(slot_->at, &valid_, size_);
        if (status < WB_OK) return true;
        EXPECT_TRUE(is_harmless(*slot_, flaw.name)) << slot_->path << " was accepted with the flaw " << flaw.name;
        EXPECT_OK(wb_world_validate(scene.world()));
        may_have_used_strangers = flaw.name == "foreign" && is_handle(slot_->type) && slot_->type != "wb_guest";
        return false;
    }

    Scene scene;
    const Call call;
    const std::string before;
    Flaws flaws;
    bool may_have_used_strangers = false;

  private:
    const Slot *slot_ = nullptr;
    size_t size_ = 0;
    Word valid_ = 0;
};

static void misuse(const Recipe &recipe) {
    std::optional<Attempt> attempt(recipe);
    for (size_t slot = 0; slot < attempt->call.slots.size(); slot++) {
        attempt->aim_at(slot);
        for (size_t flaw = 0; flaw < attempt->flaws.size(); flaw++) {
            if (attempt->survives(attempt->flaws[flaw])) continue;
            const bool renews_strangers = attempt->may_have_used_strangers;
            attempt.reset();
            if (renews_strangers) strangers = std::make_unique<Strangers>();
            attempt.emplace(recipe).aim_at(slot);
        }
    }
    EXPECT_EQ(attempt->scene.state(), attempt->before) << "a refused call changed something";
    EXPECT_OK(attempt->call.run()) << "the arguments were not valid to begin with";
}

TEST(Misuse, ABadArgumentIsRefusedAndChangesNothing) {
    strangers = std::make_unique<Strangers>();
    for_each(function_recipes(), misuse);
    for_each(method_recipes(), misuse);
    strangers.reset();
    for (const auto *list : {&may_be_null, &may_be_foreign, &may_be_anything, &may_be_of_any_category, &may_be_nan}) {
        for (const std::string &entry : *list)
            EXPECT_EQ(needed_entries.count(entry), 1U) << entry << " excuses nothing";
    }
}

} // namespace faults
