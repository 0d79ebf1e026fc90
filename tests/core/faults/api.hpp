// The public headers as data: each function that takes arguments, and each struct.
#pragma once

#include <worldbit/worldbit.h>

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace faults {

// The bytes of any argument or result, from the lowest on.
using Word = uint64_t;

template <class T> Word word(T value) {
    Word bytes = 0;
    std::memcpy(&bytes, static_cast<const void *>(&value), sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    return bytes;
}

template <class T> T as(Word bytes) {
    T value;
    std::memcpy(static_cast<void *>(&value), &bytes, sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    return value;
}

// A parameter or a member. The first without a name ends its array.
struct Declaration {
    const char *type, *name;
    size_t offset;
};

struct Function {
    const char *name, *result;
    Word (*call)(const Word *arguments);
    Declaration parameters[12];
};

struct Struct {
    const char *name;
    size_t size;
    Declaration members[32];
};

std::vector<const Function *> functions();
std::vector<std::string> handle_types();

// Null if there is none.
const Function *find_function(const std::string &name);
const Struct *find_struct(const std::string &name);

// The function that ends the life of such a handle.
const Function &destroyer_of(const std::string &handle_type);

bool is_handle(const std::string &type);
bool is_callback(const std::string &type);
bool is_pointer(const std::string &type);
bool is_const(const std::string &type);

// "wb_type" for "const wb_type *", and "const char *" for "const char *const *".
std::string pointee_of(const std::string &type);
size_t size_of(const std::string &type);

} // namespace faults
