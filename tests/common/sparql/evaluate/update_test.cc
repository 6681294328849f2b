#include <gmock/gmock.h>

#include "common/sparql/update/apply.h"
#include "tests/common/sparql/evaluate/sandbox.h"

namespace owlpost::sparql {
namespace {

// "+ quad" and "- quad", or else the error.
Lines ChangeBy(Sandbox& sandbox, std::string_view text, UpdateOptions options = {}) {
  options.blank_scope = "7";
  const absl::StatusOr<rdf::Change> change =
      ChangeOf(ParseUpdate(Cat(test::kPrefixes, text)).value(), sandbox.stated(),
               sandbox.dictionary(), options);
  if (!change.ok()) return {change.status().ToString()};
  Lines lines;
  for (const auto& [sign, quads] : {std::pair("+", change->added), {"-", change->removed}}) {
    for (const auto& [triple, graph] : quads) {
      std::string& line = lines.emplace_back(sign);
      for (const rdf::TermId id : {triple.s, triple.p, triple.o, graph}) {
        if (id == rdf::kNoTerm) continue;
        AppendReadableTerm(sandbox.dictionary()[id], {{"", "http://example.org/"}}, line += ' ');
      }
    }
  }
  return Sorted(lines);
}

TEST(UpdateTest, GivesTheNetChange) {
  Sandbox sandbox(":a :p 1 . :g { :a :p 1 . :b :p 2 } :h { :c :q 3 }");
  const struct {
    const char* update;
    Lines change;
  } kCases[] = {
      {"INSERT DATA {:a :p 1, 5}", {"+ :a :p 5"}},
      {"DELETE DATA {GRAPH :g {:b :p 2, 9}}; INSERT DATA {GRAPH :g {:b :p 2}}", {}},
      {"INSERT DATA {:x :y 1}; DELETE WHERE {:x ?p ?o}", {}},
      {"INSERT DATA {GRAPH :new {:x :r 1}}; INSERT {?s :seen ?g} WHERE {GRAPH ?g {?s :r 1}}",
       {"+ :x :r 1 :new", "+ :x :seen :new"}},
      {"DROP GRAPH :g; INSERT {:graph :is ?g} WHERE {GRAPH ?g {}}",
       {"+ :graph :is :h", "- :a :p 1 :g", "- :b :p 2 :g"}},
      {"WITH :g DELETE {?s :p ?v} INSERT {?s :p ?w} WHERE {?s :p ?v BIND(?v + 1 AS ?w)}",
       {"+ :a :p 2 :g", "+ :b :p 3 :g", "- :a :p 1 :g", "- :b :p 2 :g"}},
      {"INSERT {?s :r ?v} USING :h WHERE {?s ?p ?v}", {"+ :c :r 3"}},
      {"INSERT {?v :r ?s . ?s :r ?none GRAPH ?v {?s :r 1}} WHERE {?s :q ?v}", {}},
      // One new node for each solution, and a triple in two graphs is one solution.
      {"INSERT {_:n :r 0} WHERE {?s :p ?v}", {"+ _:k7_0 :r 0", "+ _:k7_1 :r 0"}},
      {"INSERT {?n :r 0} WHERE {BIND(BNODE() AS ?n)}", {"+ _:k7_0 :r 0"}},
      {"DELETE DATA {:a :p 1}", {"- :a :p 1", "- :a :p 1 :g"}},
      {"CLEAR DEFAULT", {"- :a :p 1"}},
      {"MOVE :h TO DEFAULT", {"+ :c :q 3", "- :a :p 1", "- :c :q 3 :h"}},
      {"COPY SILENT :absent TO :g; DROP GRAPH :absent; CREATE GRAPH :absent", {}},
      {"COPY :absent TO :g",
       {"FAILED_PRECONDITION: the graph <http://example.org/absent> does not exist, so it cannot "
        "be copied"}},
      {"CREATE GRAPH :g",
       {"FAILED_PRECONDITION: the graph <http://example.org/g> exists already; CREATE SILENT "
        "allows that"}},
      {"ADD :g TO <urn:owlpost:event>",
       {"INVALID_ARGUMENT: <urn:owlpost:event> is reserved, and cannot be added to; name another "
        "graph"}},
  };
  for (const auto& [update, change] : kCases)
    EXPECT_EQ(ChangeBy(sandbox, update), change) << update;
  EXPECT_EQ(ChangeBy(sandbox, "DELETE WHERE {?s :p ?v}", {.union_default_graph = false}),
            Lines{"- :a :p 1"});
}

TEST(UpdateTest, LeavesTheDictionaryAloneUnlessItAdds) {
  Sandbox sandbox(":a :p 1 .");
  const rdf::TermId end = sandbox.dictionary().end();
  ChangeBy(sandbox, "DELETE DATA {:x :y 'z'}; INSERT {?s :r ?o} WHERE {?s :unknown ?o}");
  EXPECT_EQ(sandbox.dictionary().end(), end);
}

TEST(UpdateTest, CostsWhatItTouchesAndChangesNothingPastItsBudget) {
  std::string data;
  for (int n = 0; n < 1000; ++n) Append(data, ":g", n % 10, " { :s", n, " :p ", n, " }\n");
  Sandbox sandbox(data);
  Budget budget = {30};
  EXPECT_EQ(
      ChangeBy(sandbox, "DELETE {?s :p 5} INSERT {?s :p 6} WHERE {?s :p 5}", {.budget = &budget}),
      (Lines{"+ :s5 :p 6", "- :s5 :p 5 :g5"}));
  for (const char* update : {"DELETE WHERE {?s :p ?v}", "DROP ALL", "ADD :g1 TO :g2"}) {
    budget = {30};
    EXPECT_EQ(ChangeBy(sandbox, update, {.budget = &budget}),
              Lines{"RESOURCE_EXHAUSTED: the update went past its limits"});
  }
}

}  // namespace
}  // namespace owlpost::sparql
