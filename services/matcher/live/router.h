#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "common/knowledge/transaction.h"
#include "common/rdf/dictionary.h"
#include "common/sparql/algebra/algebra.h"
#include "services/matcher/live/seeds.h"

namespace owlpost::live {

// Small, so that it can index an array.
using QueryId = uint32_t;

// Finds the live queries that a transaction may change, and where, without visiting the others.
//
// It files the chains of their skeletons in the matcher's index, and takes the changed triples
// through it as the matcher does an event's: those removed on the old revision, and those added on
// the new. Not thread-safe.
class Router {
 public:
  using Touched = absl::flat_hash_map<QueryId, Seeds>;

  // `dictionary` must outlive it.
  explicit Router(const rdf::Dictionary& dictionary);
  ~Router();

  void Add(QueryId id, const sparql::Plan& plan, std::span<const rdf::TermId> constants);
  void Remove(QueryId id);

  Touched Route(const knowledge::Transaction& transaction);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace owlpost::live
