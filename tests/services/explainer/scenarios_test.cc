// Explains every subscription of every scenario on every event.

#include <gtest/gtest.h>
#include <simdjson.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "absl/strings/str_split.h"
#include "cli/io/input_files.h"
#include "cli/io/query_files.h"
#include "common/explanation/print.h"
#include "common/rdf/xsd/compare.h"
#include "tests/services/explainer/desk.h"
#include "tests/support/paths.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::test {
namespace {

using Cells = std::vector<rdf::OwnedTerm>;

rdf::OwnedTerm TermOfJson(simdjson::dom::element json) {
  const std::string_view type = json["type"], value = json["value"];
  std::string_view more;
  if (type == "uri") return rdf::OwnedTerm::Iri(value);
  if (type == "bnode") return rdf::OwnedTerm::Blank(value);
  if (json["xml:lang"].get(more) == simdjson::SUCCESS)
    return rdf::OwnedTerm::LangString(value, more);
  if (json["datatype"].get(more) == simdjson::SUCCESS) return rdf::OwnedTerm::Typed(value, more);
  return rdf::OwnedTerm::String(value);
}

std::vector<Cells> ExpectedRows(const std::string& line,
                                const std::vector<std::string>& variables) {
  simdjson::dom::parser parser;
  const simdjson::dom::element json = parser.parse(line);
  std::vector<Cells> rows;
  if (std::string_view graph; json["graph"].get(graph) == simdjson::SUCCESS) {
    const rdf::QuadBatch batch = ParseNQuads(graph);
    for (const auto& [triple, name] : batch.quads) {
      Cells& cells = rows.emplace_back();
      for (const rdf::TermId id : {triple.s, triple.p, triple.o})
        cells.emplace_back(batch.terms[id]);
    }
    return rows;
  }
  for (const simdjson::dom::element row : simdjson::dom::array(json["bindings"])) {
    Cells& cells = rows.emplace_back();
    for (const std::string& name : variables) {
      cells.push_back(row[name].error() == simdjson::SUCCESS ? TermOfJson(row[name])
                                                             : rdf::OwnedTerm());
    }
  }
  return rows;
}

// Labels of blank nodes are arbitrary, and so are the spelling and last digits of a computed
// number.
bool AreAlike(rdf::Term a, rdf::Term b) {
  if (a.empty() || b.empty() || a == b) return a == b;
  const xsd::Value first = xsd::Value::Of(a), second = xsd::Value::Of(b);
  return (a.is_blank() && b.is_blank()) ||
         (first.is_number() && a.datatype() == b.datatype() &&
          std::abs(first.ToDouble() - second.ToDouble()) <= 1e-12 * std::abs(first.ToDouble()));
}

void CheckAnswer(const explanation::Explanation& answer, const std::string* expected) {
  SCOPED_TRACE(ToText(answer));
  ASSERT_EQ(answer.fires, expected != nullptr);
  if (!answer.fires) {
    EXPECT_TRUE(!answer.causes.empty() ||
                std::ranges::count(answer.steps, explanation::Step::State::kFails,
                                   &explanation::Step::state) > 0);
    return;
  }
  EXPECT_TRUE(std::ranges::is_permutation(
      answer.rows, ExpectedRows(*expected, answer.variables),
      [](const Cells& a, const Cells& b) { return std::ranges::equal(a, b, AreAlike); }))
      << *expected;
  for (uint32_t row = 0; answer.form == notification::Form::kSelect && row < answer.rows.size();
       ++row) {
    EXPECT_GT(std::ranges::count(answer.solutions, std::optional(row), &explanation::Solution::row),
              0)
        << row;
  }
  ASSERT_FALSE(answer.solutions.empty());
  for (const explanation::Solution& solution : answer.solutions)
    EXPECT_FALSE(solution.evidence.empty());
}

struct Coverage {
  int pairs = 0;
  int matches = 0;
  size_t inferred = 0;
};

void CheckScenario(const std::string& folder, Coverage& coverage) {
  SCOPED_TRACE(folder);
  simdjson::dom::parser parser;
  std::map<std::pair<std::string, std::string>, std::string> expected;
  for (const absl::string_view line :
       absl::StrSplit(ReadFile(folder + "/expected.jsonl"), '\n', absl::SkipEmpty())) {
    const simdjson::dom::element json = parser.parse(std::string(line));
    expected[{std::string(json["subscription"]), std::string(json["event"])}] = std::string(line);
  }
  const simdjson::dom::element about = parser.parse(ReadFile(folder + "/case.json"));
  const auto paths = [&](const char* key) {
    std::vector<std::string> found;
    if (about[key].error() != simdjson::SUCCESS) return found;
    for (const std::string_view name : simdjson::dom::array(about[key]))
      found.push_back(Cat(folder, "/", name));
    return found;
  };
  const std::string_view mode = about["reasoning"];
  Desk desk("", mode == "owl"    ? reasoner::Mode::kOwl
                : mode == "rdfs" ? reasoner::Mode::kRdfs
                                 : reasoner::Mode::kNone);
  cli::InputFiles files = *cli::InputFiles::Create({});
  rdf::Change change;
  for (const std::string& path : paths("knowledge")) {
    ASSERT_OK(files.ReadKnowledge(path, [&](const rdf::QuadBatch& part) {
      std::ranges::copy(Intern(part, desk.dictionary), std::back_inserter(change.added));
      return absl::OkStatus();
    }));
  }
  desk.Load(change);
  size_t matches = 0;
  ASSERT_OK(files.ReadEvents(paths("events"), [&](const rdf::EventBatch& batch) {
    return cli::ReadSubscriptions(
        folder + "/subscriptions.jsonl", "", [&](const cli::QueryText& query) {
          for (const rdf::EventBatch::Event& event : batch.events) {
            const std::string id =
                event.id.starts_with(folder) ? event.id.substr(folder.size() + 1) : event.id;
            SCOPED_TRACE(Cat(query.name, " on ", id));
            const explanation::Explanation answer = desk.Ask(query.text, batch, event, query.base);
            const auto line = expected.find({query.name, id});
            CheckAnswer(answer, line == expected.end() ? nullptr : &line->second);
            ++coverage.pairs;
            matches += answer.fires ? 1 : 0;
            coverage.inferred +=
                std::ranges::count(answer.statements, explanation::Statement::Origin::kInferred,
                                   &explanation::Statement::origin);
          }
          return absl::OkStatus();
        });
  }));
  EXPECT_EQ(matches, expected.size());
  coverage.matches += static_cast<int>(matches);
}

TEST(ExplainScenariosTest, AgreesWithTheExpectedNotificationsAndProvesAllItInfers) {
  SKIP_WITHOUT_SHARED();
  Coverage coverage;
  for (const auto& entry : std::filesystem::directory_iterator(SharedPath("scenarios"))) {
    if (entry.is_directory()) CheckScenario(entry.path().string(), coverage);
  }
  std::cout << coverage.pairs << " pairs, " << coverage.matches << " matches, " << coverage.inferred
            << " inferred statements\n";
  EXPECT_GT(coverage.inferred, 0);
}

}  // namespace
}  // namespace owlpost::test
