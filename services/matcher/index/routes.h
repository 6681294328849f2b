#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "common/rdf/triple.h"
#include "services/matcher/chains/trigger.h"

namespace owlpost::matcher {

// The first ids are those of Reach's roots: the terms of the head's statement.
using RouteId = uint32_t;

// A reach with its predicates filled in: linked nodes, which any number of chains may share.
struct Route {
  RouteId from = 0;
  bool forward = true;
  rdf::TermId predicate = rdf::kNoTerm;
  std::optional<sparql::Path> path;  // Stands in for `predicate`, and indexes `path_constants`.
  std::vector<rdf::TermId> path_constants;
};

// Numbers the routes that the index looks along.
class Routes {
 public:
  // By reach: a 64-bit name that is equal for equal routes, or 0 for one that cannot be followed.
  using Names = absl::InlinedVector<uint64_t, 16>;
  static Names NameReaches(const Trigger& trigger, const rdf::TermId* constants);

  RouteId Intern(const Trigger& trigger, size_t reach, const rdf::TermId* constants);

  const Route& operator[](RouteId id) const { return routes_[id]; }
  size_t size() const { return routes_.size(); }

 private:
  std::vector<Route> routes_ = std::vector<Route>(Reach::kRoots);
  absl::flat_hash_map<uint64_t, RouteId> by_name_;
};

}  // namespace owlpost::matcher
