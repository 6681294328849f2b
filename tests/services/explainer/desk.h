#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "services/explainer/core/explainer.h"

namespace owlpost::test {

// Knowledge to ask questions of. Text has the prefixes of tests/support/rdf/turtle.h.
class Desk {
 public:
  explicit Desk(std::string_view knowledge = "", reasoner::Mode mode = reasoner::Mode::kOwl);

  void Load(const rdf::Change& change);

  // Fails the test unless the explanation IsSound().
  explanation::Explanation Ask(std::string_view query, std::string_view event);
  explanation::Explanation Ask(std::string_view query, const rdf::EventBatch& batch,
                               const rdf::EventBatch::Event& event, std::string_view base = "");

  rdf::Dictionary dictionary;
  reasoner::Reasoner reasoner;
  const reasoner::Mode mode;

  // For the next questions.
  std::vector<std::string> dropped;
  matcher::Limits limits;
  size_t solutions = explainer::kMostSolutions;
};

// Whether each statement is stated where it says, or else follows from earlier ones by a rule that
// has a meaning. `event` is in the ids of `terms`.
testing::AssertionResult IsSound(const std::vector<explanation::Statement>& statements,
                                 const rdf::Knowledge& knowledge,
                                 absl::Span<const rdf::Triple> event, rdf::TermScope& terms);

rdf::Triple TripleOf(const explanation::Statement& statement, rdf::TermScope& terms);

}  // namespace owlpost::test
