#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace owlpost::rpc {

struct Address {
  // Takes HOST:PORT, with an IPv6 host in brackets. It looks nothing up.
  static absl::StatusOr<Address> Parse(std::string_view text);

  std::string text() const;

  std::string host;  // With no brackets.
  uint16_t port = 0;
};

}  // namespace owlpost::rpc
