#pragma once

#include <gtest/gtest.h>

#include "common/base/status.h"

namespace owlpost::test {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

}  // namespace owlpost::test

#define ASSERT_OK(expression) ASSERT_EQ(::owlpost::test::StatusOf(expression), absl::OkStatus())
#define EXPECT_OK(expression) EXPECT_EQ(::owlpost::test::StatusOf(expression), absl::OkStatus())
