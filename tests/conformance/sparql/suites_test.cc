// The W3C's SPARQL suites. All but the syntax cases go through the `owlpost query` command.

#include <gtest/gtest.h>

#include <cstdlib>
#include <regex>

#include "common/base/strings.h"
#include "common/rdf/xsd/value.h"
#include "common/sparql/parse/parser.h"
#include "simdjson.h"
#include "tests/support/paths.h"
#include "tests/support/rdf/isomorphism.h"
#include "tests/support/rdf/suite.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::sparql {
namespace {

using rdf::OwnedTerm;
using test::SuiteCase;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

struct Invocation {
  std::string data, query, update;
  std::string_view reasoning = "none";
};

absl::StatusOr<std::string> RunQueryCommand(const SuiteCase& one, const Invocation& run) {
  const test::TempDir folder;
  folder.Write("data.nq", run.data);
  folder.Write("query.rq", run.query);
  folder.Write("update.ru", run.update);
  setenv("FOLDER", folder.path().c_str(), 1);
  setenv("OWLPOST", test::BuildPath("owlpost").c_str(), 1);
  setenv("BASE", one["base"].c_str(), 1);
  const std::string command =
      Cat(R"(cd "$FOLDER" && "$OWLPOST" query --knowledge data.nq --no-union --base "$BASE")",
          " --update update.ru --reasoning ", run.reasoning, " query.rq >out 2>errors");
  if (std::system(command.c_str()) == 0) return test::ReadFile(folder.path() + "/out");
  return absl::UnknownError(test::ReadFile(folder.path() + "/errors"));
}

OwnedTerm TermOfJson(simdjson::dom::element json) {
  const std::string_view type = json["type"], text = json["value"];
  if (type == "uri") return OwnedTerm::Iri(text);
  if (type == "bnode") return OwnedTerm::Blank(text);
  std::string_view extra;
  if (json["xml:lang"].get(extra) == simdjson::SUCCESS) return OwnedTerm::LangString(text, extra);
  if (json["datatype"].get(extra) == simdjson::SUCCESS) return OwnedTerm::Typed(text, extra);
  return OwnedTerm::String(text);
}

// Results as a graph, with a node for each row, so that they compare up to blank node renaming.
rdf::QuadBatch GraphOfResults(const std::string& json, const SuiteCase& one) {
  rdf::QuadBatch graph;
  const auto add = [&](const OwnedTerm& s, std::string_view p, const OwnedTerm& o) {
    graph.quads.push_back(
        {{graph.terms.Intern(s), graph.terms.Intern(OwnedTerm::Iri(p)), graph.terms.Intern(o)}});
  };
  const OwnedTerm head = OwnedTerm::Iri("head");
  simdjson::dom::parser parser;
  const simdjson::dom::element results = parser.parse(json);
  if (bool truth = false; results["boolean"].get(truth) == simdjson::SUCCESS) {
    add(head, "boolean", OwnedTerm::String(truth ? "true" : "false"));
    return graph;
  }
  for (const std::string_view name : results["head"]["vars"]) {
    add(head, "variable", OwnedTerm::String(name));
  }
  size_t count = 0;
  for (const simdjson::dom::object bindings : results["results"]["bindings"]) {
    std::map<std::string, OwnedTerm> cells;
    std::string content;
    for (const auto [name, value] : bindings) cells.emplace(name, TermOfJson(value));
    for (auto& [name, term] : cells) {
      // A computed number has no fixed lexical form.
      const xsd::Value value = xsd::Value::Of(term);
      const std::regex computed(Cat(R"(\bAS\s+[?$])", name, R"(\b)"), std::regex::icase);
      if (Arena arena; value.is_number() && std::regex_search(one["query"], computed)) {
        term = OwnedTerm::Typed(value.ToCanonicalTerm(arena).text(), term.term().datatype());
      }
      Append(content, name, rdf::ToNTriples(term));
    }
    OwnedTerm row = OwnedTerm::Blank(Cat("row ", ++count));
    if (one["ordered"] == "true") row = OwnedTerm::Iri(Cat("row", count));
    if (one["lax_cardinality"] == "true") row = OwnedTerm::Blank(content);
    add(head, "row", row);
    for (const auto& [name, term] : cells) add(row, name, term);
  }
  return graph;
}

AssertionResult AnswersAsExpected(const SuiteCase& one, std::string_view reasoning) {
  const absl::StatusOr<std::string> out =
      RunQueryCommand(one, {.data = one["data"], .query = one["query"], .reasoning = reasoning});
  if (!out.ok()) return AssertionFailure() << out.status() << one["query"];
  return (one.Has("expected")
              ? test::Isomorphic(GraphOfResults(*out, one), GraphOfResults(one["expected"], one))
              : test::Isomorphic(test::ParseNQuads(*out), test::ParseNQuads(one["ntriples"])))
         << "for\n"
         << one["query"];
}

AssertionResult UpdatesAsExpected(const SuiteCase& one) {
  const absl::StatusOr<std::string> out =
      RunQueryCommand(one, {.data = one["before"],
                            .query = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }",
                            .update = one["update"]});
  if (!out.ok()) return AssertionFailure() << out.status() << one["update"];
  rdf::QuadBatch after;
  simdjson::dom::parser parser;
  for (const simdjson::dom::element row : parser.parse(*out)["results"]["bindings"]) {
    const auto id = [&](const char* name) {
      return row[name].error() ? rdf::kNoTerm : after.terms.Intern(TermOfJson(row[name]));
    };
    after.quads.push_back({{id("s"), id("p"), id("o")}, id("g")});
  }
  return test::Isomorphic(after, test::ParseNQuads(one["after"])) << "for\n" << one["update"];
}

AssertionResult ParsesAsExpected(const SuiteCase& one) {
  const absl::Status status = one["kind"] == "query"
                                  ? ParseQuery(one["text"], one["base"]).status()
                                  : ParseUpdate(one["text"], one["base"]).status();
  // UNIMPLEMENTED is said only of a text that is right, such as one with SERVICE.
  const bool is_right = status.ok() || absl::IsUnimplemented(status);
  if (is_right == (one["expect"] == "ok")) return AssertionSuccess();
  return AssertionFailure() << status << " for\n" << one["text"];
}

std::vector<SuiteCase> EntailmentCases(std::string_view field, std::string_view member) {
  std::vector<SuiteCase> cases = test::ReadSuite("sparql-entailment");
  std::erase_if(cases, [&](const SuiteCase& one) {
    return one[field].find(Cat("\"", member, "\"")) == std::string::npos;
  });
  return cases;
}

TEST(SparqlSuitesTest, Syntax) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(test::ReadSuite("sparql-syntax"), {}, 0.99, ParsesAsExpected);
}

TEST(SparqlSuitesTest, Evaluation) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(test::ReadSuite("sparql-eval"), {}, 0.99,
                 [](const SuiteCase& one) { return AnswersAsExpected(one, "none"); });
}

TEST(SparqlSuitesTest, Update) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(test::ReadSuite("sparql-update"), {}, 1, UpdatesAsExpected);
}

TEST(SparqlSuitesTest, RdfsEntailment) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(EntailmentCases("regimes", "RDFS"), {}, 0.99,
                 [](const SuiteCase& one) { return AnswersAsExpected(one, "rdfs"); });
}

TEST(SparqlSuitesTest, OwlRlEntailment) {
  SKIP_WITHOUT_SHARED();
  test::RunSuite(EntailmentCases("profiles", "RL"),
                 {{"sparql11/entailment/simple1",
                   "only the Direct Semantics reads a class expression in a query"}},
                 0.9, [](const SuiteCase& one) { return AnswersAsExpected(one, "owl"); });
}

}  // namespace
}  // namespace owlpost::sparql
