#pragma once

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/strings.h"

namespace owlpost {

template <typename... Pieces>
absl::Status InvalidArgument(const Pieces&... pieces) {
  return absl::InvalidArgumentError(Cat(pieces...));
}

// Puts the place in front of the message, as in "events.nq: line 3, column 9: ...".
inline absl::Status At(std::string_view place, const absl::Status& status) {
  return status.ok() ? status : absl::Status(status.code(), Cat(place, ": ", status.message()));
}

[[noreturn]] inline void CheckFailed(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: this is a bug in owlpost: expected %s\n", file, line, condition);
  std::abort();
}

}  // namespace owlpost

// For our own invariants only. Bad input, disks and networks give a Status.
#define CHECK_INVARIANT(condition) \
  ((condition) ? void() : ::owlpost::CheckFailed(__FILE__, __LINE__, #condition))

#define RETURN_IF_ERROR(expression)                                        \
  do {                                                                     \
    if (absl::Status failure_ = (expression); !failure_.ok()) [[unlikely]] \
      return failure_;                                                     \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define OWLPOST_JOIN_(a, b) a##b
#define OWLPOST_JOIN(a, b) OWLPOST_JOIN_(a, b)
#define OWLPOST_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                \
  if (!result.ok()) [[unlikely]]                             \
    return std::move(result).status();                       \
  target = *std::move(result)
#define ASSIGN_OR_RETURN(target, expression) \
  OWLPOST_ASSIGN_OR_RETURN(OWLPOST_JOIN(result_, __LINE__), target, expression)
// NOLINTEND(bugprone-macro-parentheses)
