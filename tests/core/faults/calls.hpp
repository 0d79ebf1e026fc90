// Every call that the library offers, ready to be made with valid arguments.
#pragma once

#include "scene.hpp"

#include <functional>

namespace faults {

// Where one argument lies, or one member or item of it.
struct Slot {
    std::string path;   // Such as "wb_query_create.desc.terms.type".
    std::string member; // Such as "wb_term.type". For a parameter, its name.
    std::string type;
    void *at;
    Word stale = 0; // For the type "id": one of its sort that has ended.
};

struct Call {
    // For a getter it gives the status behind the result.
    std::function<wb_status()> run;
    std::vector<Slot> slots;
};

struct Recipe {
    std::string name;
    std::function<Call(Scene &)> prepare;
};

// One for each function of the headers, and one for each reflected method of the library's plugins.
std::vector<Recipe> function_recipes();
std::vector<Recipe> method_recipes();

// Calls whose work depends on what was set up before them, such as a frame in which every plugin is busy.
std::vector<Recipe> story_recipes();

// Makes the valid value of a parameter or a member, and notes the slots in it.
void fill(Scene &scene, const Slot &slot, std::vector<Slot> &slots);
Word valid_value(Scene &scene, const std::string &type);

// Adds the standard plugins, and perhaps physics, and gives them something to work on.
void add_plugins(Scene &scene, bool with_physics = false);

// Calls a method with valid arguments, but for those that are given. It returns the last result.
Word use(Scene &scene, const char *method, const std::map<std::string, Word> &given = {});
Call prepare_method(Scene &scene, const std::string &method, const std::map<std::string, Word> &given = {});

// The rows of a table of valid values: a key, and what makes the value.
struct Choice {
    const char *key;
    Word (*make)(Scene &);
};
#define IS(...) []([[maybe_unused]] Scene &s) { return word((__VA_ARGS__)); }

// The row with the first of the keys that has one; else null.
template <size_t N> const Choice *choose(const Choice (&table)[N], std::initializer_list<std::string> keys) {
    for (const std::string &key : keys) {
        for (const Choice &choice : table) {
            if (std::strcmp(choice.key, key.c_str()) == 0) return &choice;
        }
    }
    return nullptr;
}

// Runs `test` for each recipe under its name. A recipe that throws fails, and the others go on.
void for_each(const std::vector<Recipe> &recipes, void (*test)(const Recipe &));

} // namespace faults
