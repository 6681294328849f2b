#include <set>

#include "tests/services/knowledge/fixture.h"

namespace owlpost::test {
namespace {

std::string Numbers(int count) {
  std::string turtle = ":s :p 0";
  for (int n = 1; n < count; ++n) Append(turtle, ", ", n);
  return turtle + " .";
}

TEST_F(KnowledgeTest, AnswersEachFormOfQuery) {
  ASSERT_OK(Load(":Cat rdfs:subClassOf :Pet . :tom a :Cat ; :age 3 . :far { :kit a :Cat }", ""));
  const std::pair<const char*, Lines> cases[] = {
      {"SELECT ?s ?n { ?s a :Pet OPTIONAL { ?s :age ?n } }", {"kit -", "tom 3"}},
      {"SELECT ?s { ?s a :Dog }", {}},
      {"SELECT ?g ?t { GRAPH ?g { :kit a ?t } }", {"far Cat"}},
      {"SELECT ?s FROM :far { ?s a :Cat }", {"kit"}},
      {"SELECT (SUM(?n) + 1 AS ?sum) { ?s :age ?n }", {"4"}},
      {"ASK { :kit a :Pet }", {""}},
      {"ASK { :kit a :Dog }", {}},
      {"CONSTRUCT { ?s :is :fed } { ?s a :Pet }", {"kit is fed", "tom is fed"}},
      {"DESCRIBE :kit", {"kit type Cat", "kit type Pet"}},
  };
  for (const auto& [query, expected] : cases) EXPECT_EQ(Query(query), expected) << query;
  EXPECT_THAT(Query("SELECT ?s { ?s a :Pet }", {.no_union = true}), ElementsAre("tom"));
  EXPECT_THAT(Query("ASK { <tom> a :Pet }", {.base = "http://example.org/"}), ElementsAre(""));
  EXPECT_THAT(Query("ASK {\n ?s ?p }"), ElementsAre(HasSubstr("INVALID_ARGUMENT: line 2")));
}

TEST_F(KnowledgeTest, ALongAnswerComesInPartsFromOneRevision) {
  ASSERT_OK(Load(Numbers(1000), "g"));
  std::set<uint64_t> revisions;
  size_t rows = 0, parts = 0;
  ASSERT_OK(
      client_.knowledge().Query("SELECT * { ?s ?p ?a, ?b }", [&](const client::QueryPart& part) {
        revisions.insert(part.revision);
        rows += part.rows;
        return ++parts == 1 ? Update("DROP ALL").status() : absl::OkStatus();
      }));
  EXPECT_GT(parts, 1);
  EXPECT_EQ(rows, 1'000'000);
  EXPECT_THAT(revisions, ElementsAre(1));
}

TEST_F(KnowledgeTest, AQueryEndsAtItsDeadlineOrWhenItsReaderDoes) {
  ASSERT_OK(Load(Numbers(1000), "g"));
  EXPECT_THAT(Query("ASK { :s :p ?a, ?b, ?c, ?d FILTER(?a + ?b + ?c + ?d < 0) }",
                    {.timeout = absl::Milliseconds(20)}),
              ElementsAre(HasSubstr("DEADLINE_EXCEEDED: it took over 0.02 s")));
  const auto give_up = [](const client::QueryPart&) { return absl::AbortedError("enough"); };
  EXPECT_EQ(client_.knowledge().Query("SELECT * { ?s ?p ?a, ?b, ?c, ?d }", give_up),
            absl::AbortedError("enough"));
}

TEST_F(KnowledgeTest, ListsGraphsAndExportsWhatIsSelected) {
  EXPECT_THAT(client_.knowledge().ListGraphs()->graphs, IsEmpty());
  ASSERT_OK(Load(":a :p 1 . :z { :a :p 1, 2 . :b :q 2 } :g { :b :p 1 }", ""));
  const client::GraphList list = client_.knowledge().ListGraphs().value();
  Lines graphs;
  for (const auto& [name, size] : list.graphs)
    graphs.push_back(Cat(name.term().bytes(), " ", size));
  EXPECT_THAT(graphs, ElementsAre(" 1", "Ihttp://example.org/g 1", "Ihttp://example.org/z 3"));
  EXPECT_EQ(list.revision, 1);

  const rdf::OwnedTerm z = ParseTerm(":z");
  EXPECT_THAT(Stated({.subject = ParseTerm(":b")}), ElementsAre("b p 1 in g", "b q 2 in z"));
  EXPECT_THAT(Stated({.object = ParseTerm("1"), .graphs = {z, {}, z}}),
              ElementsAre("a p 1", "a p 1 in z"));
  EXPECT_THAT(Stated({.predicate = ParseTerm(":unheardOf")}), IsEmpty());
  EXPECT_THAT(Stated({.graphs = {ParseTerm(":unheardOf")}}), IsEmpty());
  const auto ignore = [](const client::ExportPart&) { return absl::OkStatus(); };
  EXPECT_THAT(client_.knowledge().Export({rdf::OwnedTerm::Iri("a b")}, ignore).ToString(),
              HasSubstr("INVALID_ARGUMENT: the subject"));
}

}  // namespace
}  // namespace owlpost::test
