#include <gtest/gtest.h>

#include <algorithm>

#include "common/rdf/graph/world.h"
#include "tests/conformance/owl/known_failures.h"
#include "tests/support/paths.h"
#include "tests/support/rdf/suite.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

using rdf::TermId;
using rdf::Triple;

// Whether the world has `goals`, for some choice of the blank nodes in them.
class Entailment {
 public:
  explicit Entailment(test::Workbench& bench)
      : terms_(bench.terms()),
        snapshot_(bench.snapshot()),
        world_(snapshot_->knowledge, no_event_, terms_) {}

  bool Holds(std::vector<Triple> goals) const {
    if (goals.empty()) return true;
    std::ranges::sort(goals, std::greater(),
                      [&](const Triple& t) { return IsOpen(t.s) + IsOpen(t.o); });
    const Triple goal = goals.back();
    goals.pop_back();
    const Triple pattern = {IsOpen(goal.s) ? rdf::kNoTerm : goal.s, goal.p,
                            IsOpen(goal.o) ? rdf::kNoTerm : goal.o};
    const auto fails_with = [&](const Triple& found, rdf::Use) {
      if (goal.s == goal.o && found.s != found.o) return true;
      std::vector<Triple> rest = goals;
      for (Triple& triple : rest) {
        for (TermId* term : {&triple.s, &triple.o}) {
          *term = *term == goal.s ? found.s : *term == goal.o ? found.o : *term;
        }
      }
      return !Holds(rest);
    };
    return !world_.Find(rdf::kNoTerm, pattern, fails_with);
  }

 private:
  bool IsOpen(TermId id) const { return rdf::TermScope::IsLocal(id) && terms_[id].is_blank(); }

  const rdf::TermScope& terms_;
  const std::shared_ptr<const Snapshot> snapshot_;
  const rdf::EventGraph no_event_;
  const rdf::World world_;
};

testing::AssertionResult ReasonsAsExpected(const test::SuiteCase& one) {
  test::Workbench bench;
  const Report report = bench.Add(one["premise"]);
  const std::vector<Triple> conclusion = bench.Parse(one["conclusion"]);
  const bool consistent = report.contradictions.empty();
  const std::string& kind = one["kind"];
  const bool passes = kind == "inconsistent" ? !consistent
                      : kind == "consistent" ? consistent
                                             : consistent && Entailment(bench).Holds(conclusion) ==
                                                                 (kind == "entailment");
  if (passes) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "premise: " << bench.Show(bench.Stated()) << "\nmissing: "
         << bench.ShowMissing({conclusion.begin(), conclusion.end()}, bench.Closure())
         << (consistent ? "" : "\ncontradiction: " + report.contradictions[0].message);
}

TEST(OwlSuitesTest, Owl2) {
  SKIP_WITHOUT_SHARED();
  const std::vector<test::SuiteCase> cases = test::ReadSuite("owl2");
  test::RunSuite(cases, KnownFailures(cases), 0.87, ReasonsAsExpected);
}

TEST(OwlSuitesTest, Owl2RlRules) {
  SKIP_WITHOUT_SHARED();
  const std::vector<test::SuiteCase> cases = test::ReadSuite("owl2-rl-rules");
  // Most of this suite is about individuals that are the same as literals.
  test::RunSuite(cases, KnownFailures(cases), 0.13, ReasonsAsExpected);
}

}  // namespace
}  // namespace owlpost::reasoner
