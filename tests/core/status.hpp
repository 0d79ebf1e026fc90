// Matchers for a status and its message.
#pragma once

#include <gtest/gtest.h>
#include <worldbit/worldbit.h>

#include <string>

namespace wbtest {

inline testing::AssertionResult is_ok(wb_status status) {
    if (status == WB_OK) return testing::AssertionSuccess();
    const std::string message = wb_last_error();
    return testing::AssertionFailure() << wb_status_name(status) << ": " << message;
}

// The status is `expected`, it is this thread's last, and its message contains `culprit`.
inline testing::AssertionResult is_failure(wb_status status, wb_status expected, const std::string &culprit) {
    const std::string message = wb_last_error();
    const bool recorded = wb_last_status() == status;
    if (status == expected && recorded && !message.empty() && message.find(culprit) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "wanted " << wb_status_name(expected) << " naming \"" << culprit << "\", got "
                                       << wb_status_name(status) << (recorded ? "" : " (not the last status)") << ": "
                                       << message;
}

// The status behind a getter's result.
template <class T> wb_status status_of(T result) {
    return result ? WB_OK : wb_last_status();
}

} // namespace wbtest

#define EXPECT_OK(call) EXPECT_TRUE(::wbtest::is_ok(call))
#define ASSERT_OK(call) ASSERT_TRUE(::wbtest::is_ok(call))

// The call returns `status`, with a message that contains `culprit`.
#define EXPECT_FAILS(call, status, culprit) EXPECT_TRUE(::wbtest::is_failure(call, status, culprit))

// The getter returns 0 or NULL, and the last status and message say why.
#define EXPECT_GETTER_FAILS(call, status, culprit) EXPECT_FAILS(::wbtest::status_of(call), status, culprit)
