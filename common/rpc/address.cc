#include "common/rpc/address.h"

#include <charconv>

#include "common/base/status.h"

namespace owlpost::rpc {

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const std::string_view port = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  Address address = {std::string(host)};
  const auto [end, error] = std::from_chars(port.begin(), port.end(), address.port);
  if (host.empty() || error != std::errc() || end != port.end() ||
      (!bracketed && host.find(':') != std::string_view::npos)) {
    return InvalidArgument("'", text, "' is not HOST:PORT, such as 127.0.0.1:7400 or [::1]:7400");
  }
  return address;
}

std::string Address::text() const {
  return host.find(':') == std::string::npos ? Cat(host, ":", port) : Cat("[", host, "]:", port);
}

}  // namespace owlpost::rpc
