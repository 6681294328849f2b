#include "services/matcher/core/route_walker.h"

#include <algorithm>
#include <cmath>

namespace owlpost::matcher {

constexpr size_t kMostValues = 16;  // That a summary of a route's ends is worth making of.

void RouteWalker::StartEvent(const Routes& routes) {
  routes_ = &routes;
  if (walks_.size() < routes.size()) walks_.resize(routes.size());
}

void RouteWalker::StartStatement(const rdf::Triple& statement) {
  ++statement_;
  terms_.resize(Reach::kRoots);
  terms_[Reach::kSubject] = statement.s;
  terms_[Reach::kPredicate] = statement.p;
  terms_[Reach::kObject] = statement.o;
}

std::optional<RouteWalker::Ends> RouteWalker::Follow(RouteId id, size_t most) {
  if (id < Reach::kRoots) return Ends{id, id + 1};
  Walk& walk = walks_[id];
  if (walk.statement == statement_ && (walk.ends || walk.most >= most)) return walk.ends;
  const Route& route = (*routes_)[id];
  const std::optional<Ends> from = Follow(route.from, most);
  walk.statement = statement_;
  walk.most = most;
  return walk.ends = from ? TakeStep(route, *from, most) : std::nullopt;
}

std::optional<RouteWalker::Ends> RouteWalker::TakeStep(const Route& route, Ends from, size_t most) {
  const uint32_t begin = terms_.size();
  const auto keep = [&](rdf::TermId term, rdf::Use = rdf::kUsesNothing) {
    terms_.push_back(term);
    return terms_.size() - begin <= most;
  };
  static const sparql::Plan kNoPlan;
  constexpr int64_t kStepsForEachTerm = 16;
  sparql::Budget budget = {static_cast<int64_t>(most) * kStepsForEachTerm};
  for (uint32_t at = from.begin; at < from.end; ++at) {
    const bool complete =
        route.path ? context_.evaluator.Walk(
                         context_.EvaluationOf(kNoPlan, route.path_constants.data(), budget),
                         *route.path, terms_[at], route.forward, keep)
                   : context_.nodes.ForEach({terms_[at], route.predicate, route.forward}, keep);
    if (!complete || budget.exhausted()) {
      terms_.resize(begin);
      return std::nullopt;
    }
  }
  if (from.end - from.begin > 1 || route.path) {
    std::sort(terms_.begin() + begin, terms_.end());
    terms_.erase(std::unique(terms_.begin() + begin, terms_.end()), terms_.end());
  }
  return Ends{begin, static_cast<uint32_t>(terms_.size())};
}

xsd::Bounds RouteWalker::FindSpan(RouteId route) {
  xsd::Bounds span = {-HUGE_VAL, HUGE_VAL};
  if (const std::optional<Ends> ends = Follow(route, kMostValues)) {
    std::swap(span.low, span.high);
    for (uint32_t at = ends->begin; at < ends->end; ++at) {
      if (const auto bounds = xsd::OrderBounds((*context_.terms)[terms_[at]])) {
        span = {std::min(span.low, bounds->low), std::max(span.high, bounds->high)};
      }
    }
  }
  walks_[route].span_statement = statement_;
  return walks_[route].span = span;
}

uint64_t RouteWalker::FindBits(RouteId route) {
  const std::optional<Ends> ends = Follow(route, kMostValues);
  uint64_t bits = ends ? 0 : ~uint64_t{0};
  for (uint32_t at = ends ? ends->begin : 0; ends && at < ends->end; ++at)
    bits |= BitOf(terms_[at]);
  walks_[route].bits_statement = statement_;
  return walks_[route].bits = bits;
}

}  // namespace owlpost::matcher
