// An app with the standard plugins and the sample types, whose reflected methods take C++ values.
#pragma once

#include "app/app.hpp"

namespace apptest {

// An argument that is left out.
struct Omitted {};

// Numbers convert if they fit, so entities, enums and type ids all go as the integers that they are.
template <class T> constexpr wb_type scalar_of() {
    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>, "pass a wb_argument for a struct");
    if constexpr (std::is_same_v<T, bool>) return WB_BOOL;
    if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? WB_F32 : WB_F64;
    constexpr wb_type as_signed = sizeof(T) == 1 ? WB_I8 : sizeof(T) == 2 ? WB_I16 : sizeof(T) == 4 ? WB_I32 : WB_I64;
    return as_signed + !std::is_signed_v<T>;
}

inline wb_argument argument(wb_type type, const void *data, uint64_t count = 0) {
    return {sizeof(wb_argument), type, const_cast<void *>(data), count};
}

// A value goes in, and a pointer takes a result. A `wb_argument *` takes text or a buffer.
template <class T> wb_argument argument(const T &value) {
    if constexpr (std::is_same_v<T, Omitted>) {
        return argument(0, nullptr);
    } else if constexpr (std::is_same_v<T, wb_argument>) {
        return value;
    } else if constexpr (std::is_same_v<T, wb_argument *>) {
        return argument(WB_STRING, nullptr);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return argument(WB_STRING, value.c_str());
    } else if constexpr (std::is_convertible_v<T, const char *>) {
        return argument(WB_STRING, static_cast<const char *>(value));
    } else if constexpr (std::is_pointer_v<T>) {
        return argument(scalar_of<std::remove_pointer_t<T>>(), value);
    } else {
        return argument(scalar_of<T>(), &value);
    }
}

template <class T> wb_argument argument(const std::vector<T> &items) {
    return argument(scalar_of<T>(), items.data(), items.size());
}

template <class T> std::vector<T> items_of(const wb_argument &buffer) {
    const auto *first = static_cast<const T *>(buffer.data);
    return {first, first + buffer.count};
}

// One resource of an app: `input("press", "space")` gives a status, `input.ask<bool>("down", "space")` a result.
class Methods {
  public:
    Methods(wb_app app, const char *resource) : app_(app), type_(wb_type_find(wb_app_world(app), resource)) {}

    template <class... Arguments> wb_status operator()(const char *method, const Arguments &...arguments) const {
        wb_argument args[] = {argument(arguments)..., {}};
        const wb_status status = wb_method_call(app_, type_, method, args, sizeof...(arguments));
        [[maybe_unused]] const wb_argument *next = args;
        (hand_back(arguments, *next++), ...);
        return status;
    }

    // The method's first result: a scalar, a std::string, or a wb_argument for a buffer. Missing optional arguments are
    // left out.
    template <class T, class... Arguments> T ask(const char *method, const Arguments &...arguments) const {
        constexpr bool is_scalar = std::is_arithmetic_v<T>;
        std::conditional_t<is_scalar, T, wb_argument> result{};
        std::vector<wb_argument> args{argument(arguments)...};
        args.resize(std::max(args.size(), inputs_of(method)), argument(Omitted{}));
        args.push_back(argument(&result));
        const wb_status status = wb_method_call(app_, type_, method, args.data(), args.size());
        EXPECT_OK(status);
        if constexpr (is_scalar) {
            return result;
        } else if constexpr (std::is_same_v<T, std::string>) {
            return status == WB_OK ? static_cast<const char *>(args.back().data) : "";
        } else {
            return args.back();
        }
    }

  private:
    template <class T> static void hand_back(const T &given, const wb_argument &result) {
        if constexpr (std::is_same_v<T, wb_argument *>) *given = result;
    }

    size_t inputs_of(const std::string &method) const {
        const wb_resource_desc *resource = wb_app_resource_describe(app_, type_);
        size_t inputs = 0;
        for (uint32_t m = 0; resource && m < resource->method_count; m++) {
            const wb_method_desc &one = resource->methods[m];
            for (uint32_t p = 0; one.name == method && p < one.param_count; p++)
                inputs += !(one.params[p].flags & WB_ARG_RESULT);
        }
        return inputs;
    }

    wb_app app_;
    wb_type type_;
};

class Game : public App {
  public:
    explicit Game(uint32_t context = WB_CONTEXT_GAME) : App(context) {
        EXPECT_OK(wb_plugin_add_standard(*this));
    }

    wb_type type(const char *name) const {
        const wb_type found = wb_type_find(world(), name);
        EXPECT_OK(wbtest::status_of(found));
        return found;
    }
};

} // namespace apptest
