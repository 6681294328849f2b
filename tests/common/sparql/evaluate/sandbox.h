#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/algebra/constants.h"
#include "common/sparql/evaluate/evaluator.h"
#include "common/sparql/parse/parser.h"
#include "common/sparql/results/readable.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::sparql {

// Each row or triple as a line of terms in Turtle. "-" is unbound.
using Lines = std::vector<std::string>;

inline Lines Sorted(Lines lines) {
  std::ranges::sort(lines);
  return lines;
}

// Knowledge and an event with no reasoning, and one query at a time to evaluate on them.
class Sandbox {
 public:
  explicit Sandbox(std::string_view knowledge, std::string_view event = "") {
    rdf::MutableQuadSet stated;
    rdf::MutableGraph closure;
    for (const rdf::Quad& quad : test::Quads(knowledge, dictionary_)) {
      stated.Insert(quad);
      closure.Insert(quad.triple);
    }
    knowledge_ = {.stated = stated.Snapshot(), .closure = {closure.Snapshot()}};
    terms_.Reset();
    for (const rdf::Triple& triple : test::Triples(event, terms_)) {
      if (event_.Add(triple) && knowledge_.closure.Contains(triple)) {
        event_.MarkStored(event_.size() - 1);
      }
    }
  }

  // Valid until the next call. A syntax error ends the test.
  Evaluation Prepare(std::string_view text, Budget* budget = nullptr) {
    absl::StatusOr<Query> parsed = ParseQuery(Cat(test::kPrefixes, text));
    EXPECT_EQ(parsed.status(), absl::OkStatus()) << text;
    query_ = std::move(parsed).value();
    constants_ = InternAll(query_.constants, terms_);
    return {&query_.plan, constants_.data(), &world_, &terms_, absl::UnixEpoch(), budget};
  }

  Lines Run(std::string_view text, Budget* budget = nullptr) {
    Answer answer;
    evaluator.Run(Prepare(text, budget), answer);
    return Show(answer);
  }

  Lines Show(const Answer& answer) const {
    Lines lines;
    for (size_t n = 0; n < answer.table.rows; ++n) {
      lines.push_back(Show({answer.table[n], answer.table.width}));
    }
    for (const auto& [s, p, o] : answer.graph) lines.push_back(Show({s, p, o}));
    return lines;
  }

  // Blank nodes are all "[]".
  std::string Show(absl::Span<const rdf::TermId> row) const {
    std::string line;
    for (const rdf::TermId id : row) {
      if (!line.empty()) line += ' ';
      if (id == rdf::kNoTerm || terms_[id].is_blank()) {
        line += id == rdf::kNoTerm ? "-" : "[]";
      } else {
        AppendReadableTerm(terms_[id], {{"", "http://example.org/"}}, line);
      }
    }
    return line;
  }

  rdf::Dictionary& dictionary() { return dictionary_; }
  const rdf::QuadSet& stated() const { return knowledge_.stated; }

  Evaluator evaluator;

 private:
  rdf::Dictionary dictionary_;
  rdf::TermScope terms_{dictionary_};
  rdf::Knowledge knowledge_;
  rdf::EventGraph event_;
  rdf::World world_{knowledge_, event_, terms_};
  Query query_;
  std::vector<rdf::TermId> constants_;
};

}  // namespace owlpost::sparql
