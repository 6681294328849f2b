#include "common/rdf/graph/quad_set.h"

#include <algorithm>
#include <optional>

namespace owlpost::rdf {

constexpr TermId kHighestId = ~TermId{0};

struct QuadSet::Range {
  Order order;
  Key low;
  Key high;
};

QuadSet::Key QuadSet::KeyOf(Order order, const Quad& quad) {
  const auto [s, p, o] = quad.triple;
  switch (order) {
    case kGspo:
      return {MakeEdge(quad.graph, s), MakeEdge(p, o)};
    case kGpos:
      return {MakeEdge(quad.graph, p), MakeEdge(o, s)};
    case kGosp:
      return {MakeEdge(quad.graph, o), MakeEdge(s, p)};
    default:
      return {MakeEdge(s, p), MakeEdge(o, quad.graph)};
  }
}

Quad QuadSet::QuadOf(Order order, const Key& key) {
  const TermId a = FirstOf(key.high), b = SecondOf(key.high);
  const TermId c = FirstOf(key.low), d = SecondOf(key.low);
  switch (order) {
    case kGspo:
      return {{b, c, d}, a};
    case kGpos:
      return {{d, b, c}, a};
    case kGosp:
      return {{c, d, b}, a};
    default:
      return {{a, b, c}, d};
  }
}

QuadSet::Range QuadSet::RangeOf(TermId graph, const Triple& pattern) {
  const auto [s, p, o] = pattern;
  Order order = kGspo;
  if (s == kNoTerm && p != kNoTerm) order = kGpos;
  if (p == kNoTerm && o != kNoTerm) order = kGosp;
  const auto top = [](TermId id) { return id == kNoTerm ? kHighestId : id; };
  return {order, KeyOf(order, {pattern, graph}), KeyOf(order, {{top(s), top(p), top(o)}, graph})};
}

bool QuadSet::Contains(const Quad& quad) const { return keys_[kSpog].Contains(KeyOf(kSpog, quad)); }

bool QuadSet::InAnyGraph(const Triple& triple) const {
  return !ForEachGraphOf(triple, [](TermId) { return false; });
}

bool QuadSet::HasGraph(TermId graph) const {
  return !Find(graph, {}, [](const Triple&) { return false; });
}

bool QuadSet::Find(TermId graph, const Triple& pattern, TripleVisitor visit) const {
  const Range range = RangeOf(graph, pattern);
  return keys_[range.order].Scan(range.low, range.high, [&](const Key& key) {
    return visit(QuadOf(range.order, key).triple);
  });
}

size_t QuadSet::Estimate(TermId graph, const Triple& pattern) const {
  const Range range = RangeOf(graph, pattern);
  return keys_[range.order].Estimate(range.low, range.high);
}

bool QuadSet::ForEach(absl::FunctionRef<bool(const Quad&)> visit) const {
  return keys_[kSpog].Scan({0, 0}, {~Edge{0}, ~Edge{0}},
                           [&](const Key& key) { return visit(QuadOf(kSpog, key)); });
}

bool QuadSet::ForEachGraphOf(const Triple& triple, absl::FunctionRef<bool(TermId)> visit) const {
  return keys_[kSpog].Scan(KeyOf(kSpog, {triple, 0}), KeyOf(kSpog, {triple, kHighestId}),
                           [&](const Key& key) { return visit(SecondOf(key.low)); });
}

bool QuadSet::FindInAllGraphs(const Triple& pattern,
                              absl::FunctionRef<bool(const Quad&)> visit) const {
  Triple low = pattern, high = pattern;
  if (pattern.p == kNoTerm) high.p = kHighestId;
  if (pattern.p == kNoTerm || pattern.o == kNoTerm) {
    low.o = 0;
    high.o = kHighestId;
  }
  return keys_[kSpog].Scan(KeyOf(kSpog, {low, 0}), KeyOf(kSpog, {high, kHighestId}),
                           [&](const Key& key) {
                             const Quad quad = QuadOf(kSpog, key);
                             return !Matches(pattern, quad.triple) || visit(quad);
                           });
}

bool QuadSet::ForEachGraph(absl::FunctionRef<bool(TermId)> visit) const {
  for (TermId from = 0;;) {
    std::optional<TermId> next;
    keys_[kGspo].Scan({MakeEdge(from, 0), 0}, {~Edge{0}, ~Edge{0}}, [&](const Key& key) {
      next = FirstOf(key.high);
      return false;
    });
    if (!next) return true;
    if (!visit(*next)) return false;
    from = *next + 1;
  }
}

MutableQuadSet::~MutableQuadSet() {
  for (auto& keys : quads_.keys_) keys.Clear(memory_);
}

bool MutableQuadSet::Insert(const Quad& quad) {
  for (int order = 0; order < QuadSet::kOrders; ++order) {
    const QuadSet::Key key = QuadSet::KeyOf(static_cast<QuadSet::Order>(order), quad);
    if (!quads_.keys_[order].Insert(key, memory_)) return false;
  }
  ++quads_.size_;
  return true;
}

bool MutableQuadSet::Erase(const Quad& quad) {
  for (int order = 0; order < QuadSet::kOrders; ++order) {
    const QuadSet::Key key = QuadSet::KeyOf(static_cast<QuadSet::Order>(order), quad);
    if (!quads_.keys_[order].Erase(key, memory_)) return false;
  }
  --quads_.size_;
  return true;
}

// One order at a time and in that order, so that each key goes beside the last one.
template <typename Apply>
std::vector<Triple> MutableQuadSet::ApplyAll(const std::vector<Quad>& quads, Apply apply) {
  std::vector<Triple> changed;
  std::vector<QuadSet::Key> keys;
  changed.reserve(quads.size());
  keys.reserve(quads.size());
  QuadSet::Order last = QuadSet::kGspo;
  for (const Quad& quad : quads) {
    const QuadSet::Key key = QuadSet::KeyOf(last, quad);
    if (!apply(quads_.keys_[last], key)) continue;
    changed.push_back(quad.triple);
    keys.push_back(key);
  }
  for (const QuadSet::Order order : {QuadSet::kSpog, QuadSet::kGpos, QuadSet::kGosp}) {
    for (QuadSet::Key& key : keys) key = QuadSet::KeyOf(order, QuadSet::QuadOf(last, key));
    if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
    for (const QuadSet::Key& key : keys) apply(quads_.keys_[order], key);
    last = order;
  }
  return changed;
}

std::vector<Triple> MutableQuadSet::InsertAll(const std::vector<Quad>& quads) {
  std::vector<Triple> added =
      ApplyAll(quads, [&](auto& keys, const auto& key) { return keys.Insert(key, memory_); });
  quads_.size_ += added.size();
  return added;
}

std::vector<Triple> MutableQuadSet::EraseAll(const std::vector<Quad>& quads) {
  std::vector<Triple> removed =
      ApplyAll(quads, [&](auto& keys, const auto& key) { return keys.Erase(key, memory_); });
  quads_.size_ -= removed.size();
  return removed;
}

QuadSet MutableQuadSet::Snapshot() {
  QuadSet snapshot = quads_;
  snapshot.pin_ = memory_.Pin();
  return snapshot;
}

}  // namespace owlpost::rdf
