#include "common/rdf/graph/event_graph.h"

namespace owlpost::rdf {

constexpr int kSmallestTableBits = 8;

EventGraph::EventGraph() { Resize(kSmallestTableBits); }

void EventGraph::Clear() {
  // After a huge event, go back to tables that fit the cache.
  const bool oversized = mask_ > 4096 && mask_ > entries_.size() * 64;
  entries_.clear();
  indexed_ = {};
  if (++epoch_ == 0 || oversized) Resize(kSmallestTableBits);
}

void EventGraph::Resize(int bits) {
  mask_ = (size_t{1} << bits) - 1;
  shift_ = 64 - bits;
  epoch_ = 1;
  indexed_ = {};
  for (auto& slots : slots_) slots = std::vector<Slot>(mask_ + 1);
}

void EventGraph::Grow() {
  // A search in progress goes on safely: relinking gives each entry the same older neighbour.
  Resize(64 - shift_ + 1);
  for (uint32_t at = 0; at < size(); ++at) SlotFor(kSpo, entries_[at].triple) = {epoch_, at};
}

template <EventGraph::Index kIndex>
void EventGraph::LinkNewEntries() const {
  for (uint32_t at = indexed_[kIndex], end = size(); at < end; ++at) {
    Slot& slot = SlotFor(kIndex, entries_[at].triple);
    entries_[at].older[kIndex] = slot.epoch == epoch_ ? slot.newest : kAbsent;
    slot = {epoch_, at};
  }
  indexed_[kIndex] = size();
}

void EventGraph::CatchUp(Index index) const {
  switch (index) {
    case kSp:
      return LinkNewEntries<kSp>();
    case kPo:
      return LinkNewEntries<kPo>();
    case kP:
      return LinkNewEntries<kP>();
    case kS:
      return LinkNewEntries<kS>();
    default:
      return LinkNewEntries<kO>();
  }
}

}  // namespace owlpost::rdf
