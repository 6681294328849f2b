#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/rdf/term_scope.h"
#include "owlpost/cluster/v1/matcher.pb.h"
#include "owlpost/v1/publish.pb.h"
#include "services/reasoner/state/version.h"

namespace owlpost::reasoner {

// Expanded events on their way to the shards: all of a publication, or a run of a large one's.
// Events that failed are not here.
struct Batch {
  struct Event {
    uint64_t sequence;
    size_t id_end;  // Where its id and its triples end, in `ids`, `stated` and `request`.
    uint32_t stated_end;
    uint32_t expanded_end;
  };

  explicit Batch(const rdf::Dictionary& dictionary) : terms(dictionary) {}

  std::shared_ptr<const Pin> pin;
  std::string publisher_id;
  cluster::v1::MatchRequest request;

  std::vector<Event> events;
  std::string ids;
  rdf::TermScope terms;
  std::vector<rdf::Triple> stated;  // The events as published, in the ids of `terms`.

  // Set in a publication's last batch. It lacks only the count of notifications.
  std::optional<v1::Receipt> receipt;
};

}  // namespace owlpost::reasoner
