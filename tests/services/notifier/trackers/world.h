#pragma once

// A store with no server around it, random trackers, and the naive reading of a tracker.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "services/notifier/trackers/compiled_tracker.h"
#include "services/reasoner/state/revision_maker.h"
#include "tests/property/generators/dice.h"

namespace owlpost::trackers {

class World {
 public:
  explicit World(reasoner::Mode mode = reasoner::Mode::kOwl, uint64_t store = 0);

  // Both texts are TriG. Removals are made first.
  void Commit(const std::string& remove, const std::string& add, const std::string& author = "");
  void CommitAtRandom(test::Dice& dice, int graphs);

  uint64_t revision() const { return revisions_.size() - 1; }

  // Every statement at that revision, stated or inferred.
  const std::vector<Statement>& At(uint64_t revision) const { return revisions_[revision]; }

  // Those that any of the trackers covers, found by testing each against each.
  std::set<rdf::Quad> Covered(const tracking::Trackers& trackers, uint64_t revision);

  // Such as ":a :p 7 :g", or ":a :p 7 inferred".
  std::string Show(const rdf::Quad& quad) const;

  rdf::Dictionary dictionary;
  knowledge::Feed feed;

 private:
  void Apply(const std::vector<rdf::Quad>& remove, const std::vector<rdf::Quad>& add,
             const std::string& author);
  void AddCovered(const tracking::Tracker& tracker, uint64_t revision, std::set<rdf::Quad>& out);

  reasoner::RevisionMaker maker_;
  const uint64_t store_;
  std::map<rdf::Quad, rdf::TermId> authors_;
  std::vector<std::vector<Statement>> revisions_ = {{}};
};

tracking::Tracker RandomTracker(test::Dice& dice);

}  // namespace owlpost::trackers
