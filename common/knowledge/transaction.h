#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "common/knowledge/revision.h"

namespace owlpost::knowledge {

// A net change: what is removed was there, what is added was not, and nothing is listed twice.
template <typename T>
struct Difference {
  bool empty() const { return removed.empty() && added.empty(); }

  std::vector<T> removed;
  std::vector<T> added;
};

// How the two graphs of an rdf::Closure changed.
struct StoredClosureChange {
  Difference<rdf::Triple> triples;
  Difference<rdf::Triple> aliases;
};

// The step from one revision to the next, which may change nothing. Any thread may read it.
class Transaction {
 public:
  // Without `closure`, the change is found by comparing the two closures whole.
  Transaction(std::shared_ptr<const Revision> before, std::shared_ptr<const Revision> after,
              Difference<Statement> stated, std::optional<StoredClosureChange> closure);

  const std::shared_ptr<const Revision>& before() const { return before_; }

  // Has the transaction's number, time and author.
  const std::shared_ptr<const Revision>& after() const { return after_; }

  // A removed quad comes with the author who had added it.
  const Difference<Statement>& stated() const { return stated_; }

  // The change to what rdf::Closure::Find() visits, stated triples included and owl:sameAs spelled
  // out. It is worked out on first use, so a large load costs less if nobody asks.
  const Difference<rdf::Triple>& closure() const;

  // The same for the triples of vocab::kInternalType, which only `a owl:Thing` depends on.
  const Difference<rdf::Triple>& internal_types() const;

  // Whether closure() may have to spell out a large owl:sameAs group, at up to the square of its
  // size. Asking costs no more than the transaction did.
  bool MayTouchLargeGroup() const;

 private:
  void SpellOut() const;

  std::shared_ptr<const Revision> before_;
  std::shared_ptr<const Revision> after_;
  Difference<Statement> stated_;
  std::optional<StoredClosureChange> stored_;

  mutable std::once_flag spelled_out_;
  mutable Difference<rdf::Triple> closure_;
  mutable Difference<rdf::Triple> internal_types_;
};

}  // namespace owlpost::knowledge
