#pragma once

#include <atomic>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common/knowledge/revision.h"
#include "services/notifier/trackers/compiled_tracker.h"
#include "services/notifier/trackers/term_order.h"

namespace owlpost::trackers {

// Finds what trackers cover at one revision. It narrows the search by a tracker's terms, prefixes,
// ranges of values and authors, so the cost follows what is found. Not thread-safe.
class Selection {
 public:
  // Returns false to stop the search.
  using Visitor = absl::FunctionRef<bool(const rdf::Quad&)>;

  // Searches stop once `abandoned` is set, if there is one. The arguments must outlive it.
  Selection(const knowledge::Revision& revision, TermOrder& order, CoverageTest& test,
            const std::atomic<bool>* abandoned = nullptr);

  // Visits each statement that the tracker covers, once. Returns false if it was stopped.
  bool ForEachCovered(const CompiledTracker& tracker, Visitor visit);

  // The quad with its author, if it has one.
  Statement WithAuthor(const rdf::Quad& quad) const;

  // How many statements all searches have looked at.
  size_t examined() const { return examined_; }

 private:
  // Patterns that do not overlap, and between them match all that a tracker covers.
  struct Plan {
    std::vector<rdf::Quad> patterns;
    size_t cost = 0;
  };

  Plan MakePlan(const CompiledTracker& tracker) const;
  Plan Narrow(const Plan& plan, Field field, const std::vector<rdf::TermId>& ids,
              bool inferred) const;
  size_t Estimate(const rdf::Quad& pattern, bool inferred) const;
  std::vector<rdf::TermId> AuthorsOf(const CompiledTracker& tracker) const;
  bool HoldLessThan(const std::vector<rdf::TermId>& authors, size_t cost) const;

  bool FindAuthored(rdf::TermId author, Visitor visit) const;
  bool FindStated(const rdf::Quad& pattern, Visitor visit) const;
  bool FindStatedThroughClosure(const rdf::Triple& pattern, Visitor visit) const;
  bool FindInferred(const rdf::Triple& pattern, Visitor visit) const;

  const rdf::QuadSet& stated_;
  const rdf::Closure& closure_;
  const knowledge::Authors& authors_;
  TermOrder& order_;
  CoverageTest& test_;
  const std::atomic<bool>* abandoned_;
  std::vector<rdf::TermId> graphs_;  // All of them, unless there are many.
  bool many_graphs_;
  size_t examined_ = 0;
};

}  // namespace owlpost::trackers
