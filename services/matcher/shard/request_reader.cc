#include "services/matcher/shard/request_reader.h"

#include <algorithm>
#include <numeric>

#include "common/base/status.h"

namespace owlpost::matcher {

absl::Status RequestReader::Start(const cluster::v1::MatchRequest& request, rdf::TermScope& terms) {
  RETURN_IF_ERROR(terms_.Read(request.terms()));
  const auto& counts = request.triple_counts();
  bool in_range = true;
  for (const uint32_t number : request.triples()) in_range &= number - 1 < terms_.size();
  if (!in_range || request.first_event() > static_cast<uint32_t>(counts.size()) ||
      3 * std::accumulate(counts.begin(), counts.end(), int64_t{0}) != request.triples_size()) {
    return InvalidArgument("a batch of expanded events is malformed");
  }

  request_ = &request;
  event_ = request.first_event();
  triple_ = std::accumulate(counts.begin(), counts.begin() + event_, uint32_t{0});
  stored_ = std::ranges::lower_bound(request.stored(), triple_) - request.stored().begin();
  ids_.resize(terms_.size() + 1);
  for (uint32_t number = 1; number < ids_.size(); ++number) {
    ids_[number] = terms.Intern(terms_[number]);
  }
  return absl::OkStatus();
}

void RequestReader::Read(rdf::EventGraph& event) {
  event.Clear();
  for (const uint32_t end = triple_ + request_->triple_counts(event_++); triple_ < end; ++triple_) {
    event.Add(rdf::Renumber(wire::TripleAt(request_->triples(), size_t{3} * triple_), ids_));
    if (stored_ < request_->stored_size() && request_->stored(stored_) == triple_) {
      event.MarkStored(event.size() - 1);
      ++stored_;
    }
  }
}

}  // namespace owlpost::matcher
