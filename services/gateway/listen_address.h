#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/rpc/address.h"

namespace owlpost::gateway {

// Where a server is to listen.
class ListenAddress {
 public:
  // Takes HOST:PORT, with an IPv6 host in brackets, and resolves the host. Port 0 means any.
  static absl::StatusOr<ListenAddress> Parse(std::string_view text);

  // Refuses an address that other machines can reach, unless `insecure`.
  absl::Status CheckExposure(bool insecure) const;

  // Fails, saying why, if the address cannot be bound now. gRPC would only log the cause.
  absl::Status CheckFree() const;

  std::string text() const { return given_.text(); }
  std::string WithPort(uint16_t port) const { return rpc::Address{given_.host, port}.text(); }

 private:
  rpc::Address given_;
  std::vector<sockaddr_storage> resolved_;
};

}  // namespace owlpost::gateway
