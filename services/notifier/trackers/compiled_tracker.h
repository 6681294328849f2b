#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/knowledge/authors.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/expression/expression_evaluator.h"
#include "common/tracking/tracker.h"

namespace owlpost::trackers {

using knowledge::Statement;
using tracking::kInferredGraph;
class TrackerStream;

// What a tracker can test, the most telling first.
enum Field : uint8_t { kSubject, kObject, kGraph, kAuthor, kPredicate, kFields };

// kNoTerm for the unnamed graph, no graph, and no author.
rdf::TermId IdOf(const Statement& statement, Field field);

// The empty term for those.
inline rdf::Term TermOf(const Statement& statement, Field field, const rdf::Dictionary& terms) {
  const rdf::TermId id = IdOf(statement, field);
  return id == rdf::kNoTerm ? rdf::Term() : terms[id];
}

// The terms and IRI prefixes that one field may have.
struct Choice {
  bool passes_all() const { return terms.empty() && prefixes.empty(); }
  bool Passes(rdf::Term term) const;

  std::vector<rdf::OwnedTerm> terms;  // Sorted.
  std::vector<std::string> prefixes;  // Sorted, and none starts with another.
};

struct Filter {
  sparql::Expression expression;
  std::vector<rdf::OwnedTerm> constants;
  std::vector<Field> fields;  // By sparql::Variable.
  std::string base;
};

// A tracker that has been checked. It keeps its terms as text: in the Dictionary they would outlive
// the client that asked for them.
struct CompiledTracker {
  // Fails with INVALID_ARGUMENT, or as sparql::ParseFilter() does.
  static absl::StatusOr<std::unique_ptr<CompiledTracker>> Make(tracking::Tracker tracker);

  std::array<Choice, kFields> choices;
  std::unique_ptr<const Filter> filter;  // May be null.
  bool inferred = false;

  uint64_t fingerprint = 0;  // Equal for equal trackers, in every process.
  size_t bytes = 0;          // No less than it takes in a request.
  TrackerStream* stream = nullptr;
};

// Has the last word on what a tracker covers. It keeps scratch memory, so keep one for each thread.
class CoverageTest {
 public:
  explicit CoverageTest(const rdf::Dictionary& dictionary) : scope_(dictionary) {}

  bool Covers(const CompiledTracker& tracker, const Statement& statement);

  const rdf::Dictionary& dictionary() const { return scope_.dictionary(); }

 private:
  bool Holds(const CompiledTracker& tracker, const Statement& statement);

  rdf::TermScope scope_;
  sparql::ExpressionEvaluator evaluator_;

  // The ids of the last filter's constants, which are good until the dictionary grows.
  std::vector<rdf::TermId> constants_;
  uint64_t fingerprint_ = 0;
  rdf::TermId dictionary_end_ = 0;
  int tests_left_ = 0;
};

}  // namespace owlpost::trackers
