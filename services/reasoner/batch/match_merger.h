#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/rpc/wire/decode.h"
#include "services/reasoner/batch/batch.h"

namespace owlpost::reasoner {

// Merges the shards' answers into what the notifier takes: each event that matched, in order, with
// its payload and then its matches. It keeps scratch memory, so use one for each thread.
class MatchMerger {
 public:
  // Replaces the shard's answer with one that goes on from `first_event`.
  using AskAgain = absl::FunctionRef<absl::Status(uint32_t shard, uint32_t first_event)>;

  // Takes the matches of some whole events.
  using Send = absl::FunctionRef<absl::Status(std::string& matches)>;

  // Returns how many matches there were. It calls `send` only if there are any, and more than once
  // if they come to many megabytes.
  absl::StatusOr<uint64_t> Merge(const Batch& batch,
                                 absl::Span<const cluster::v1::MatchResponse> answers,
                                 AskAgain ask_again, Send send);

 private:
  // A shard's matches for the event in hand.
  struct Range {
    int begin = 0;
    int end = 0;
  };

  absl::Status AppendEvent(const Batch& batch, uint32_t position, v1::Payload payload);
  void AppendMatches(const cluster::v1::MatchResponse& answer, Range range, v1::Payload payload);

  std::vector<Range> ranges_;
  wire::TermList expanded_terms_;
  bool has_expanded_terms_ = false;
  std::vector<rdf::Term> payload_;
  std::string event_;
  std::string matches_;
};

}  // namespace owlpost::reasoner
