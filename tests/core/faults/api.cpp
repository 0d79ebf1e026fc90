// Looks things up in the tables that tools/generate_api_tables.py writes.
#include "api.hpp"

#include <cstddef>
#include <stdexcept>

namespace faults {

#include "api_tables.inc"

std::vector<const Function *> functions() {
    std::vector<const Function *> all;
    for (const Function &function : all_functions) all.push_back(&function);
    return all;
}

std::vector<std::string> handle_types() {
    std::vector<std::string> all;
    for (const char *type : opaque_types) {
        if (is_handle(type)) all.emplace_back(type);
    }
    return all;
}

const Function *find_function(const std::string &name) {
    for (const Function &function : all_functions) {
        if (std::strcmp(function.name, name.c_str()) == 0) return &function;
    }
    return nullptr;
}

const Struct *find_struct(const std::string &name) {
    for (const Struct &layout : all_structs) {
        if (std::strcmp(layout.name, name.c_str()) == 0) return &layout;
    }
    return nullptr;
}

const Function &destroyer_of(const std::string &handle_type) {
    for (const char *verb : {"_destroy", "_close", "_release", "_remove"}) {
        if (const Function *function = find_function(handle_type + verb)) return *function;
    }
    throw std::runtime_error("no function destroys a " + handle_type);
}

bool is_handle(const std::string &type) {
    for (const char *opaque : opaque_types) {
        if (std::strcmp(opaque, type.c_str()) == 0)
            return type != "wb_entity" && type != "wb_string" && type != "wb_list";
    }
    return false;
}

bool is_callback(const std::string &type) {
    for (const char *callback : callback_types) {
        if (std::strcmp(callback, type.c_str()) == 0) return true;
    }
    return false;
}

bool is_pointer(const std::string &type) {
    return type.back() == '*';
}

bool is_const(const std::string &type) {
    if (type.find('*') == type.size() - 1) return type.rfind("const ", 0) == 0;
    return type.rfind("const *") == type.size() - 7;
}

std::string pointee_of(const std::string &type) {
    if (type.find('*') != type.size() - 1) return type.substr(0, type.rfind('*', type.size() - 2) + 1);
    const size_t start = is_const(type) ? 6 : 0;
    return type.substr(start, type.size() - 2 - start);
}

size_t size_of(const std::string &type) {
    const bool is_short = type == "uint32_t" || type == "int32_t" || type == "wb_type" || type == "wb_status";
    return is_short || type == "float" ? 4 : 8;
}

} // namespace faults
