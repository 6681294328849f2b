#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/rdf/xsd/order_bounds.h"
#include "services/matcher/core/event_context.h"
#include "services/matcher/index/bucket.h"

namespace owlpost::matcher {

// Follows routes from a statement of the event, once for all the chains that share them.
class RouteWalker {
 public:
  // The terms at a route's end, as positions for term().
  struct Ends {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  explicit RouteWalker(EventContext& context) : context_(context) {}

  void StartEvent(const Routes& routes);
  void StartStatement(const rdf::Triple& statement);

  // Returns nullopt, for "any term", if the walk meets more than about `most` of them.
  std::optional<Ends> Follow(RouteId route, size_t most);
  rdf::TermId term(uint32_t at) const { return terms_[at]; }

  // An interval that holds every ordered value at the route's end. With none, low is above high.
  xsd::Bounds Span(RouteId route) {
    return walks_[route].span_statement == statement_ ? walks_[route].span : FindSpan(route);
  }

  // BitOf() each term at the route's end.
  uint64_t Bits(RouteId route) {
    return walks_[route].bits_statement == statement_ ? walks_[route].bits : FindBits(route);
  }

 private:
  struct Walk {
    uint64_t statement = 0;
    std::optional<Ends> ends;
    size_t most = 0;
    uint64_t span_statement = 0;
    xsd::Bounds span = {};
    uint64_t bits_statement = 0;
    uint64_t bits = 0;
  };

  std::optional<Ends> TakeStep(const Route& route, Ends from, size_t most);
  xsd::Bounds FindSpan(RouteId route);
  uint64_t FindBits(RouteId route);

  EventContext& context_;
  const Routes* routes_ = nullptr;
  uint64_t statement_ = 0;
  std::vector<Walk> walks_;  // By route.
  std::vector<rdf::TermId> terms_;
};

}  // namespace owlpost::matcher
