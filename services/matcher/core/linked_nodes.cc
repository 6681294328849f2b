#include "services/matcher/core/linked_nodes.h"

namespace owlpost::matcher {

LinkedNodes::Range LinkedNodes::Fill(const Link& link, Slot& slot) {
  if (!remember_ || solutions_.size() > kMostRemembered) return {0, kTooMany};
  Range range = {static_cast<uint32_t>(solutions_.size()), 0};
  auto keep = [&](rdf::TermId term, rdf::Use use) {
    solutions_.push_back({term, use});
    return ++range.count < kTooMany;
  };
  if (!Search(link, keep)) solutions_.resize(range.begin);
  slot = {event_, link, range};
  return range;
}

}  // namespace owlpost::matcher
