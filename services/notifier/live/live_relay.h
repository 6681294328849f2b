#pragma once

#include <memory>

#include "common/rpc/channel.h"

namespace owlpost::notifier {

// Serves owlpost.v1.LiveQueryService: holds each client's stream, and has a matcher run its query.
// It asks for a part from the matcher only when the client has taken the last, so it holds one part
// for each client at most. No stream has a thread of its own.
class LiveRelay {
 public:
  explicit LiveRelay(const std::shared_ptr<grpc::Channel>& matcher);

  // Shut down the gRPC server first.
  ~LiveRelay();

  grpc::Service* service();

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace owlpost::notifier
