#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/rpc/channel.h"
#include "services/gateway/listen_address.h"

namespace owlpost::gateway {

// The one address that clients use. It serves the public services, gRPC health and reflection, and
// nothing else.
class Gateway {
 public:
  // `services` must outlive it.
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(const ListenAddress& address,
                                                        absl::Span<grpc::Service* const> services);
  Gateway(std::unique_ptr<grpc::Server> server, std::string address);

  // Gives calls a moment to finish, and ends the rest with UNAVAILABLE.
  ~Gateway();

  // HOST:PORT, with the port that it got.
  const std::string& address() const { return address_; }

  // Health checks say NOT_SERVING from now on.
  void AnnounceStop();

 private:
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace owlpost::gateway
