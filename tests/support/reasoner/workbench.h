#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "services/reasoner/core/reasoner.h"

namespace owlpost::test {

using TripleSet = std::set<rdf::Triple>;

// With each group of equal individuals spelled out.
TripleSet Listed(const rdf::Closure& closure);

// A reasoner that is driven in Turtle, with the prefixes of tests/support/rdf/turtle.h.
class Workbench {
 public:
  struct Expansion {
    absl::Status status;
    TripleSet triples;  // X
    TripleSet stored;   // Those of them that are marked so.
    std::vector<reasoner::Contradiction> contradictions;
  };

  explicit Workbench(reasoner::Mode mode = reasoner::Mode::kOwl) : reasoner_(dictionary_, mode) {}

  // The same text always gives the same blank nodes, so that it can be removed again.
  const std::vector<rdf::Quad>& QuadsOf(const std::string& trig);

  reasoner::Report Apply(const rdf::Change& change, reasoner::ClosureChange* net = nullptr);
  reasoner::Report Add(const std::string& trig) { return Apply({.added = QuadsOf(trig)}); }
  reasoner::Report Remove(const std::string& trig) { return Apply({.removed = QuadsOf(trig)}); }

  // In the ids of terms(), which last until the next change.
  std::vector<rdf::Triple> Parse(std::string_view turtle);
  Expansion Expand(const std::vector<rdf::Triple>& event);
  Expansion Expand(std::string_view turtle) { return Expand(Parse(turtle)); }

  TripleSet Closure() const { return Listed(reasoner_.snapshot()->knowledge.closure); }
  TripleSet Stated() const;

  // In Turtle. Each is empty if there is nothing to show.
  std::string Show(const TripleSet& triples) const;
  std::string ShowMissing(const TripleSet& wanted, const TripleSet& from) const;
  std::string ShowDifference(const TripleSet& actual, const TripleSet& expected) const;

  rdf::Dictionary& dictionary() { return dictionary_; }
  rdf::TermScope& terms() { return terms_; }
  std::shared_ptr<const reasoner::Snapshot> snapshot() const { return reasoner_.snapshot(); }

 private:
  rdf::Dictionary dictionary_;
  rdf::TermScope terms_{dictionary_};
  reasoner::Reasoner reasoner_;
  reasoner::Expander expander_;
  rdf::EventGraph expanded_;
  std::map<std::string, std::vector<rdf::Quad>> parsed_;
  uint64_t revision_ = 0;
};

}  // namespace owlpost::test
