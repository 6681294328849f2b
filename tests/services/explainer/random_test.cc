// Each repeat tries new seeds, so --gtest_repeat=100 searches a hundred times as far.

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "common/base/strings.h"
#include "common/explanation/print.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/parse/parser.h"
#include "services/explainer/proof/prover.h"
#include "services/reasoner/core/schema/ids.h"
#include "tests/property/generators/random_data.h"
#include "tests/property/generators/random_ontology.h"
#include "tests/property/generators/random_query.h"
#include "tests/services/explainer/desk.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::test {
namespace {

namespace vocab = rdf::vocab;
using rdf::Triple;

// Checks a step of a proof by giving a new reasoner its premises, and nothing else.
class StepChecker {
 public:
  StepChecker(Desk& desk, const std::vector<explanation::Statement>& statements,
              rdf::TermScope& terms)
      : desk_(desk),
        snapshot_(desk.reasoner.snapshot()),
        statements_(statements),
        terms_(terms),
        declarations_(Quads(RandomOntology::Declarations(), desk.dictionary)),
        probe_(Triples(":probe :to :target .", desk.dictionary)[0]) {
    std::erase_if(declarations_, [](const rdf::Quad& quad) { return vocab::IsAxiom(quad.triple); });
  }

  // The nearest triples below a statement. Those about blank nodes have to be derived again.
  std::set<Triple> PremisesOf(const explanation::Statement& statement) {
    std::set<Triple> premises;
    for (const explanation::StatementId id : statement.premises) {
      const explanation::Statement& premise = statements_[id];
      if (premise.origin != explanation::Statement::Origin::kInferred || IsPlain(premise)) {
        premises.insert(TripleOf(premise, terms_));
      } else {
        premises.merge(PremisesOf(premise));
      }
    }
    return premises;
  }

  static bool IsPlain(const explanation::Statement& statement) {
    return !statement.triple.empty() &&
           std::ranges::none_of(statement.triple, [](rdf::Term term) { return term.is_blank(); });
  }

  bool Follows(const Triple& conclusion, const std::set<Triple>& premises) {
    rdf::Change change = {.added = declarations_};
    for (const Triple& premise : premises) change.added.push_back({premise});
    // A blank node stands for what it is made of, but for none of the axioms about it.
    absl::flat_hash_set<rdf::TermId> spelled;
    for (size_t next = declarations_.size(); next < change.added.size(); ++next) {
      const Triple triple = change.added[next].triple;
      for (const rdf::TermId term : {triple.s, triple.o}) {
        if (!terms_[term].is_blank() || !spelled.insert(term).second) continue;
        snapshot_->knowledge.stated.Find(rdf::kNoTerm, {.s = term}, [&](const Triple& part) {
          if (part.p != vocab::kSubClassOf && part.p != vocab::kHasKey)
            change.added.push_back({part});
          return true;
        });
      }
    }
    // Not every true axiom is listed, so one is tried on new individuals.
    const auto [s, p, o] = conclusion;
    Triple effect = conclusion;
    if (p == vocab::kSubClassOf || p == vocab::kDomain || p == vocab::kRange) {
      change.added.push_back({p == vocab::kSubClassOf ? Triple{probe_.s, vocab::kType, s}
                                                      : Triple{probe_.s, s, probe_.o}});
      effect = {p == vocab::kRange ? probe_.o : probe_.s, vocab::kType, o};
    }
    reasoner::Reasoner reasoner(desk_.dictionary, desk_.mode);
    const bool absurd = !reasoner.Apply(change, 1).contradictions.empty();
    const rdf::Closure& closure = reasoner.snapshot()->knowledge.closure;
    return closure.Contains(conclusion) || closure.Contains(effect) || o == vocab::kThing ||
           (p == vocab::kSameAs && s == o) ||
           (absurd && (o == vocab::kNothing || effect != conclusion));
  }

 private:
  Desk& desk_;
  const std::shared_ptr<const reasoner::Snapshot> snapshot_;
  const std::vector<explanation::Statement>& statements_;
  rdf::TermScope& terms_;
  std::vector<rdf::Quad> declarations_;  // Of the individuals.
  const Triple probe_;
};

struct ProofTally {
  int steps = 0;
  int weakened = 0;  // Steps that were tried again with a premise less.
  int broken = 0;    // Those that then no longer followed.
  std::set<std::string> rules;
};

void ProveRandomWorld(uint32_t seed, ProofTally& tally) {
  Dice dice(seed);
  RandomOntology random(dice, static_cast<RandomOntology::Language>(seed % 4));
  std::string knowledge, event;
  for (int n = 2 + dice.Below(10); n > 0; --n) Append(knowledge, random.Axiom(), "\n");
  for (int n = dice.Below(8); n > 0; --n) Append(knowledge, random.Fact(), "\n");
  for (int n = 1 + dice.Below(4); n > 0; --n) Append(event, random.Fact(), "\n");
  SCOPED_TRACE(Cat("seed ", seed, "\n", knowledge, "event\n", event));
  Desk desk(knowledge, seed % 9 == 0 ? reasoner::Mode::kRdfs : reasoner::Mode::kOwl);
  const std::vector<Triple> stated = Triples(event, desk.dictionary);
  const std::shared_ptr<const reasoner::Snapshot> snapshot = desk.reasoner.snapshot();

  rdf::TermScope terms(desk.dictionary);
  explanation::Explanation all = {.prefixes = {{"", "http://example.org/"}}, .solutions = {{}}};
  rdf::EventGraph expanded;
  explainer::Prover prover(*snapshot, terms, all.prefixes, all.statements);
  std::vector<reasoner::Contradiction> contradictions;
  ASSERT_OK(prover.Expand(stated, expanded, contradictions));
  std::vector<std::pair<Triple, rdf::Use>> world;
  rdf::World(snapshot->knowledge, expanded, terms)
      .Find(rdf::kNoTerm, {}, [&](const Triple& triple, rdf::Use use) {
        world.emplace_back(triple, use);
        return true;
      });
  for (const auto& [triple, use] : world) {
    const explanation::StatementId id =
        use == rdf::kUsesStored ? prover.TraceInKnowledge(triple) : prover.Trace(triple);
    ASSERT_EQ(TripleOf(all.statements[id], terms), triple);
  }
  ASSERT_TRUE(IsSound(all.statements, snapshot->knowledge, stated, terms));

  StepChecker checker(desk, all.statements, terms);
  for (uint32_t id = 0; id < all.statements.size(); ++id) {
    const explanation::Statement& statement = all.statements[id];
    tally.rules.insert(statement.rule);
    if (statement.rule.empty() || !StepChecker::IsPlain(statement)) continue;
    std::set<Triple> premises = checker.PremisesOf(statement);
    if (premises.empty() && statement.rule.starts_with("scm-")) continue;
    all.solutions[0].evidence = {{id}};
    ASSERT_TRUE(checker.Follows(TripleOf(statement, terms), premises)) << ToText(all);
    if (++tally.steps % 8 != 0 || premises.empty()) continue;
    premises.erase(std::next(premises.begin(), dice.Below(premises.size())));
    ++tally.weakened;
    tally.broken += checker.Follows(TripleOf(statement, terms), premises) ? 0 : 1;
  }
}

TEST(ExplainRandomTest, EveryTripleOfARandomWorldHasAProofWhoseStepsAllFollow) {
  static uint32_t seed = 0;
  ProofTally tally;
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial) ProveRandomWorld(++seed, tally);
  std::cout << tally.steps << " steps by " << tally.rules.size() - 1 << " rules; " << tally.broken
            << " of " << tally.weakened << " fail with a premise less\n";
  EXPECT_GT(tally.rules.size(), 40);
  EXPECT_GT(tally.broken, tally.weakened * 3 / 4);
}

// The subscriptions that fire, when one matcher holds them all.
std::set<size_t> FireTogether(Desk& desk, const std::vector<std::string>& queries,
                              const std::string& event) {
  const std::shared_ptr<const reasoner::Snapshot> snapshot = desk.reasoner.snapshot();
  matcher::Matcher matcher(desk.dictionary);
  while (!matcher.PrepareFor(snapshot->knowledge)) continue;
  for (const std::string& query : queries)
    matcher.Add(*sparql::ParseSubscription(Cat(kPrefixes, query)));
  rdf::TermScope terms(desk.dictionary);
  rdf::EventGraph expanded;
  std::vector<reasoner::Contradiction> contradictions;
  EXPECT_OK(reasoner::Expander().Expand(*snapshot, terms, Triples(event, terms), expanded,
                                        contradictions));
  std::set<size_t> fired;
  matcher::MatchWorker().Run(
      matcher, rdf::World(snapshot->knowledge, expanded, terms), terms, absl::UnixEpoch(),
      [&](const matcher::Match& match) { fired.insert(match.subscription); });
  return fired;
}

TEST(ExplainRandomTest, EveryRandomQueryGetsTheMatchersVerdictAndAReason) {
  static uint32_t seed = 0;
  int matches = 0, misses = 0;
  for (int trial = 0; trial < 100 && !HasFailure(); ++trial) {
    Dice dice(++seed);
    std::string knowledge, event;
    for (int n = dice.Below(4); n > 0; --n) Append(knowledge, RandomAxiom(dice), "\n");
    for (int n = dice.Below(12); n > 0; --n)
      Append(knowledge, FillIn("{graph}", dice), " { ", RandomAssertion(dice), " }\n");
    for (int n = 1 + dice.Below(8); n > 0; --n) Append(event, RandomAssertion(dice), "\n");
    std::vector<std::string> queries(20);
    for (std::string& query : queries)
      query = FillIn(RandomTemplate(dice.Seed(), dice.Below(3)), dice);
    std::erase_if(queries, [](const std::string& query) {
      return !sparql::ParseSubscription(Cat(kPrefixes, query)).ok();
    });
    Desk desk(knowledge);
    desk.solutions = explainer::kDefaultSolutions;
    const std::set<size_t> fired = FireTogether(desk, queries, event);
    for (size_t n = 0; n < queries.size() && !HasFailure(); ++n) {
      const explanation::Explanation answer = desk.Ask(queries[n], event);
      SCOPED_TRACE(
          Cat("seed ", seed, "\n", knowledge, "event\n", event, queries[n], "\n", ToText(answer)));
      ASSERT_EQ(answer.fires, fired.contains(n));
      ++(answer.fires ? matches : misses);
      if (answer.cut != notification::Cut::kNo) continue;
      if (answer.fires) {
        EXPECT_FALSE(answer.solutions.empty());
        for (const explanation::Solution& solution : answer.solutions)
          EXPECT_FALSE(solution.evidence.empty());
      } else {
        EXPECT_TRUE(std::ranges::count(answer.steps, explanation::Step::State::kFails,
                                       &explanation::Step::state) > 0 ||
                    std::ranges::count(answer.causes, "no-news", &explanation::Cause::kind) > 0);
        EXPECT_EQ(std::ranges::count(answer.causes, "chance", &explanation::Cause::kind), 0);
      }
    }
  }
  std::cout << matches << " matches and " << misses << " misses\n";
  EXPECT_GT(std::min(matches, misses), 100);
}

}  // namespace
}  // namespace owlpost::test
