#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "common/rdf/graph/event_graph.h"
#include "common/rdf/term_scope.h"
#include "common/rpc/wire/decode.h"
#include "owlpost/cluster/v1/matcher.pb.h"

namespace owlpost::matcher {

// Reads the expanded events of a request in turn. It keeps its memory from one request to the next.
class RequestReader {
 public:
  // Checks `request`, which must outlive the calls that follow, and interns its terms.
  absl::Status Start(const cluster::v1::MatchRequest& request, rdf::TermScope& terms);

  bool done() const { return event_ >= request_->triple_counts_size(); }

  // The position of the next event.
  uint32_t position() const { return event_; }

  void Read(rdf::EventGraph& event);

 private:
  const cluster::v1::MatchRequest* request_ = nullptr;
  wire::TermList terms_;
  std::vector<rdf::TermId> ids_;
  int event_ = 0;
  uint32_t triple_ = 0;
  int stored_ = 0;
};

}  // namespace owlpost::matcher
