#pragma once

#include <memory>

#include "common/knowledge/feed.h"
#include "common/rdf/dictionary.h"
#include "services/notifier/trackers/limits.h"

namespace grpc {
class Service;
}

namespace owlpost::trackers {

// Serves owlpost.v1.TrackerService. No stream has a thread of its own.
//
// To end it: Stop(), shut the gRPC server down with a deadline, and only then destroy it.
class TrackerServer {
 public:
  // `dictionary` and `feed` must outlive it.
  TrackerServer(const rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits = {});
  ~TrackerServer();

  grpc::Service* service();

  // Gives each stream a last token, and ends it with UNAVAILABLE.
  void Stop();

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace owlpost::trackers
