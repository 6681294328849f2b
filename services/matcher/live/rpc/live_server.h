#pragma once

#include <memory>

#include "common/knowledge/feed.h"
#include "common/rdf/dictionary.h"
#include "common/rpc/channel.h"
#include "services/matcher/live/limits.h"

namespace owlpost::live {

// Serves owlpost.cluster.v1.LiveMatcherService. No stream has a thread of its own.
class LiveServer {
 public:
  // `dictionary` and `feed` must outlive it.
  LiveServer(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits);

  // Shut down the gRPC server first.
  ~LiveServer();

  grpc::Service* service();

  // Starts to follow the feed.
  void Start();

  // Stops following the feed, and ends every stream with UNAVAILABLE.
  void Stop();

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace owlpost::live
