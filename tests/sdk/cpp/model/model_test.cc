#include <cmath>

#include "tests/sdk/cpp/model/fixture.h"

namespace owlpost::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(TermTest, MakesLiteralsFromValues) {
  const auto shown = [](const Term& term) {
    return absl::StrReplaceAll((std::ostringstream() << term).str(),
                               {{"http://www.w3.org/2001/XMLSchema#", ""}});
  };
  EXPECT_EQ(shown(Literal("a\"b")), R"("a\"b")");
  EXPECT_EQ(shown(Literal("trem", "pt-BR")), R"("trem"@pt-br)");
  EXPECT_EQ(shown(Literal(-7)), R"("-7"^^<integer>)");
  EXPECT_EQ(shown(Literal(true)), R"("true"^^<boolean>)");
  EXPECT_EQ(shown(Literal(0.1)), R"("0.1"^^<double>)");
  EXPECT_EQ(shown(Literal(-HUGE_VAL)), R"("-INF"^^<double>)");
  EXPECT_EQ(shown(Literal(absl::FromUnixMillis(1500))), R"("1970-01-01T00:00:01.5Z"^^<dateTime>)");
  EXPECT_EQ(TypedLiteral("07.50", "http://www.w3.org/2001/XMLSchema#decimal").number(), 7.5);
  EXPECT_EQ(Literal("7").number(), std::nullopt);
}

TEST_F(ModelTest, BothModelsFindQueryListenAndWriteAlike) {
  const auto local = Open(Trackers{{"all", {.inferred = true}}});
  Run("INSERT DATA { :p rdfs:subPropertyOf :q }");
  for (Model* model : std::initializer_list<Model*>{&store_, local.get()}) {
    ASSERT_OK(local->WaitForRevision(Run("DELETE WHERE { ?s :p ?o }")));
    Hearer hearer;
    const Listening listening = model->Listen(hearer.listener()).value();
    const Statement named = {Ex("a"), Ex("p"), Literal(1), Ex("g")};
    const auto added = model->Add({named, {Ex("b"), Ex("p"), Literal(2)}}, {.author = "ann"});
    ASSERT_OK(added);
    EXPECT_EQ(hearer.Next(),
              "transaction by ann: +a p 1 g, +a q 1 inferred, +b p 2, +b q 2 inferred");
    EXPECT_EQ(Content(*model, {.subject = Ex("a")}), "a p 1 g, a q 1 inferred");
    EXPECT_EQ(Content(*model, {.graph = Ex("g")}), "a p 1 g");
    EXPECT_EQ(Content(*model, {.predicate = Ex("p"), .graph = Term()}), "b p 2");
    EXPECT_EQ(Content(*model, {.object = Ex("unheard")}), "");
    EXPECT_EQ(Content(*model, {.subject = Literal(1)}), "");

    const auto query = [&](const char* text) {
      return model->Query(test::WithPrefixes(text)).value();
    };
    const QueryResult rows =
        query("SELECT * { ?s :q ?n OPTIONAL { GRAPH ?g { ?s :p ?n } } } ORDER BY ?n");
    EXPECT_EQ(rows.revision, added->revision);
    ASSERT_EQ(rows.rows.size(), 2);
    EXPECT_EQ(rows.rows[0]["g"], Ex("g"));
    EXPECT_EQ(rows.rows[1]["n"].number(), 2);
    EXPECT_TRUE(rows.rows[1]["g"].empty());
    EXPECT_TRUE(query("ASK { :a :q 1 }").boolean);
    EXPECT_FALSE(query("ASK { GRAPH ?g { :a :q 1 } }").boolean);
    EXPECT_EQ(Brief(query("CONSTRUCT { ?s :r 0 } { ?s :q 2 }").graph), "b r 0");
    EXPECT_THAT(model->Query("SELECT").status().ToString(), HasSubstr("line 1, column 7"));

    EXPECT_TRUE(absl::IsInvalidArgument(model->Add({{Literal(1), Ex("p"), Ex("a")}}).status()));
    EXPECT_TRUE(absl::IsAborted(model->Remove({named}, {.expected_revision = 0}).status()));
    ASSERT_OK(model->Remove({named}));
    EXPECT_EQ(Content(*model, {.subject = Ex("a")}), "");
    EXPECT_EQ(hearer.Next(), "transaction: -a p 1 g, -a q 1 inferred");
  }
}

TEST_F(ModelTest, AStatementStaysWhileAnyTrackerCoversIt) {
  Run("INSERT DATA { :a :p 1 ; :q 2 . :b :p 3 ; :q 4 }");
  const auto model = Open({});
  ASSERT_OK(model->Track("a", {.subjects = {Ex("a")}}));
  ASSERT_OK(model->Track("p", {.predicates = {Ex("p")}}));
  ASSERT_OK(model->Untrack("a"));
  ASSERT_OK(model->Untrack("never there"));
  ASSERT_OK(model->Track("p", {.filter = "?o > 2"}));
  EXPECT_THAT(heard_.Take(), ElementsAre("trackers: +a p 1, +a q 2", "trackers: +b p 3",
                                         "trackers: -a q 2", "trackers: -a p 1 +b q 4"));
  EXPECT_EQ(model->trackers(), (Trackers{{"p", {.filter = "?o > 2"}}}));
}

TEST_F(ModelTest, AWrongTrackerChangesNothing) {
  const auto model = Open(Trackers{{"t", {.subjects = {Ex("a")}}}});
  EXPECT_THAT(model->Track("t", {.filter = "?o >"}).ToString(),
              HasSubstr("INVALID_ARGUMENT: tracker 't': the filter: line 1, column 5"));
  EXPECT_TRUE(absl::IsInvalidArgument(model->Track("t", {.subjects = {Iri("not absolute")}})));
  EXPECT_TRUE(absl::IsInvalidArgument(model->Track("t", {.authors = {"\xff"}})));
  EXPECT_TRUE(absl::IsUnimplemented(model->Track("t", {.filter = "<urn:f>(?o)"})));
  ASSERT_OK(model->Add({{Ex("a"), Ex("p"), Literal(1)}}));
  EXPECT_THAT(heard_.Take(), ElementsAre("transaction: +a p 1"));
  EXPECT_FALSE(LocalModel::Open(client_, {Trackers{{"t", {.filter = "?x"}}}}).ok());
}

TEST_F(ModelTest, HearsNothingOfAStatementDeletedAndInsertedInOneUpdate) {
  Run("INSERT DATA { :a :p 1 }", "ann");
  const auto model = Open(Trackers{{"ann", {.authors = {"ann"}}}, {"all", {.inferred = true}}});
  heard_.Take();
  const uint64_t revision = Run("DELETE DATA { :a :p 1 } ; INSERT DATA { :a :p 1 }", "bo");
  ASSERT_OK(model->WaitForRevision(revision));
  ASSERT_OK(model->Untrack("all"));
  EXPECT_THAT(heard_.Take(), IsEmpty());
  EXPECT_EQ(Content(*model), "a p 1");
  EXPECT_TRUE(
      absl::IsDeadlineExceeded(model->WaitForRevision(revision + 1, absl::Milliseconds(1))));
}

TEST_F(ModelTest, TransientStatementsStayInTheClient) {
  const auto model = Open(Trackers{{"all", {}}});
  const Statement mine = {Ex("a"), Ex("selected"), Literal(true)},
                  both = {Ex("a"), Ex("p"), Literal(1)};
  ASSERT_OK(model->AddTransient({mine, both}));
  EXPECT_EQ(Content(store_), "");
  ASSERT_OK(model->Add({both}));
  ASSERT_OK(model->RemoveTransient({both}));
  EXPECT_TRUE(model->Query(test::WithPrefixes("ASK { ?s :selected true ; :p 1 }"))->boolean);
  ASSERT_OK(model->AddTransient({both}));
  ASSERT_OK(model->Untrack("all"));
  ASSERT_OK(model->ApplyTransient({.remove = {mine, both}, .add = {mine}}));
  EXPECT_THAT(heard_.Take(),
              ElementsAre("transient: +a p 1, +a selected true", "transient: -a p 1"));
}

TEST_F(ModelTest, AListenerMayCallTheModel) {
  Run("INSERT DATA { :lab :name 'Lab' }");
  const auto model = Open(Trackers{{"rooms", {.predicates = {Ex("has")}}}});
  Listening once;
  once = *model->Listen([&](const Change& change) {
    once = {};
    const Term room = change.added[0].object;
    EXPECT_OK(model->Track("room", {.subjects = {room}}));
    EXPECT_OK(model->AddTransient({{room, Ex("seen"), Literal(true)}}));
    EXPECT_OK(model->Add({{Ex("log"), Ex("saw"), room}}));
    EXPECT_TRUE(absl::IsFailedPrecondition(model->WaitForRevision(change.revision + 1)));
  });
  Run("INSERT DATA { :floor :has :lab }");
  EXPECT_EQ(heard_.Next(), "transaction: +floor has lab");
  EXPECT_EQ(heard_.Next(), "transient: +lab seen true");
  EXPECT_EQ(heard_.Next(), "trackers: +lab name Lab");
}

TEST_F(ModelTest, TakesLargeChangesWholeAndOutlivesTheTermsOfRemovedOnes) {
  const auto readings = [](int round) {
    std::vector<Statement> all(12'000);
    for (int n = 0; n < 12'000; ++n) {
      all[n] = {Ex(Cat("s", n)), Ex("p"), Literal(Cat(round, std::string(100, '.'), n))};
    }
    return all;
  };
  const std::string file = folder_.path() + "/copy";
  std::vector<size_t> sizes;
  const auto note_size = [&](const Change& c) {
    sizes.push_back(c.added.size() + c.removed.size());
  };
  auto model = LocalModel::Open(client_, {Trackers{{"all", {}}}, file, note_size}).value();
  ASSERT_OK(model->AddTransient({{Ex("mine"), Ex("p"), Literal(1)}}));
  ASSERT_OK(model->Add(readings(0)));
  const Statements first = model->Find({.subject = Ex("s7")}).value();
  for (int round = 1; round <= 3; ++round) {
    ASSERT_OK(model->Apply({readings(round - 1), readings(round)}));
  }
  EXPECT_THAT(sizes, ElementsAre(1, 12'000, 24'000, 24'000, 24'000));
  EXPECT_EQ(first[0], readings(0)[7]);
  ASSERT_OK(model->RemoveTransient({{Ex("mine"), Ex("p"), Literal(1)}}));
  const std::string expected = Brief(readings(3));
  EXPECT_TRUE(Content(*model) == expected);
  model = nullptr;
  EXPECT_LT(test::ReadFile(file).size(), 8 << 20);
  EXPECT_TRUE(Content(*Open({}, file)) == expected);
  EXPECT_THAT(heard_.Take(), IsEmpty());
}

}  // namespace
}  // namespace owlpost::client
