#include "services/matcher/core/matcher.h"

#include <gmock/gmock.h>

#include <map>

#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "common/base/status.h"
#include "common/sparql/parse/parser.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::matcher {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;

// A matcher with stored facts and no reasoning.
class MatcherTest : public ::testing::Test {
 protected:
  SubscriptionId Subscribe(std::string_view query) {
    absl::StatusOr<sparql::Query> parsed = sparql::ParseSubscription(Cat(test::kPrefixes, query));
    EXPECT_EQ(parsed.status(), absl::OkStatus()) << query;
    return matcher_.Add(*std::move(parsed));
  }

  void Store(std::string_view turtle) {
    for (const rdf::Triple& triple : test::Triples(turtle, dictionary_)) facts_.Insert(triple);
    knowledge_.closure.triples = facts_.Snapshot();
    while (!matcher_.PrepareFor(knowledge_)) continue;
  }

  // By subscription: its sorted rows of local names, and a note if it was cut.
  std::map<SubscriptionId, std::string> Publish(std::string_view turtle, Limits limits = {}) {
    rdf::TermScope terms(dictionary_);
    rdf::EventGraph event;
    for (const rdf::Triple& triple : test::Triples(turtle, terms)) {
      if (event.Add(triple) && knowledge_.closure.Contains(triple))
        event.MarkStored(event.size() - 1);
    }
    std::map<SubscriptionId, std::string> matches;
    MatchWorker(limits).Run(
        matcher_, rdf::World(knowledge_, event, terms), terms, absl::UnixEpoch(),
        [&](const Match& match) {
          std::string text = Show(match.answer.table, terms);
          if (match.cut != Match::Cut::kNo)
            text += match.cut == Match::Cut::kAtRowLimit ? " (rows)" : " (work)";
          EXPECT_TRUE(matches.emplace(match.subscription, text).second) << "reported twice";
        });
    return matches;
  }

  static std::string Show(const sparql::Table& table, const rdf::TermScope& terms) {
    std::vector<std::string> rows(table.rows);
    for (size_t n = 0; n < table.cells.size(); ++n) {
      const std::string_view text =
          table.cells[n] == rdf::kNoTerm ? "-" : terms[table.cells[n]].text();
      Append(rows[n / table.width], n % table.width == 0 ? "" : " ",
             text.substr(text.rfind('/') + 1));
    }
    std::ranges::sort(rows);
    return absl::StrJoin(rows, ", ");
  }

  static std::string Repeat(int count, const char* pattern) {
    std::string text;
    for (int n = 0; n < count; ++n) absl::SubstituteAndAppend(&text, pattern, n);
    return text;
  }

  rdf::Dictionary dictionary_;
  rdf::MutableGraph facts_;
  rdf::Knowledge knowledge_;
  Matcher matcher_{dictionary_};
};

TEST_F(MatcherTest, FindsTheNewsWhereverASolutionUsesIt) {
  Store(":t a :Truck ; :at :depot ; :fuel 9 . :u a :Truck . :depot :in :north . :d :drives :t .");
  const struct {
    const char *query, *event, *rows;
  } kCases[] = {
      {"SELECT ?v { ?v a :Truck ; :at ?p }", ":u :at :port", "u"},
      {"SELECT ?v { ?v a :Truck ; :at ?p }", ":t a :Truck", nullptr},
      {"SELECT ?v { ?v a :Truck }", ":t a :Truck", "t"},
      {"SELECT ?v ?f { ?v a :Truck OPTIONAL { ?v :fuel ?f } }", ":t :fuel 5", "t 5"},
      {"SELECT ?v ?f { ?v a :Truck OPTIONAL { ?v :fuel ?f } }", ":w a :Truck ; :fuel 1", "w 1"},
      {"SELECT ?d { ?d :drives ?v FILTER EXISTS { ?v :at ?p . ?p :in ?r } }", ":depot :in :east",
       "d"},
      {"SELECT ?d { ?d :drives ?v FILTER NOT EXISTS { ?v :fuel 0 } }", ":t :fuel 5", nullptr},
      {"SELECT ?v { ?v :at/:in+ :country }", ":north :in :country", "t"},
      {"SELECT ?x { { ?x :fuel ?f } UNION { ?x :at ?p } }", ":u :fuel 1 ; :at :port", "u, u"},
      {"SELECT ?n { { SELECT ?v (COUNT(*) AS ?n) { ?v :fuel ?f } GROUP BY ?v } }", ":t :fuel 5",
       "2"},
      {"SELECT ?v { GRAPH <urn:owlpost:event> { ?v :fuel ?f } ?v :at ?p }", ":t :fuel 5", "t"},
      {"SELECT ?v { GRAPH <urn:owlpost:knowledge> { ?v :fuel ?f } }", ":t :fuel 9", nullptr},
      {"SELECT ?x { ?x a owl:Thing }", ":t :tows :trailer", "t, trailer"},
      {"SELECT ?p { :t ?p ?o }", ":t :tows :trailer", "tows"},
  };
  for (const auto& [query, event, rows] : kCases) {
    SCOPED_TRACE(Cat(query, " on ", event));
    const SubscriptionId id = Subscribe(query);
    EXPECT_THAT(matcher_.Warnings(id), IsEmpty());
    const auto matches = Publish(Cat(event, " ."));
    if (rows == nullptr) {
      EXPECT_THAT(matches, IsEmpty());
    } else {
      EXPECT_THAT(matches, ElementsAre(Pair(id, rows)));
    }
    matcher_.Remove(id);
  }
  EXPECT_EQ(matcher_.plan_count(), 0);
}

TEST_F(MatcherTest, PicksOneOfThousandsByEachKindOfKey) {
  Store(Repeat(1000, ":s$0 :in :room$0 . :room$0 :feeds :hall$0 ."));
  const struct {
    const char *query, *event;
  } kCases[] = {
      {"ASK { ?o :by :s$0 }", ":o :by :s617"},
      {"ASK { ?o :by ?s . ?s :in :room$0 OPTIONAL { ?o :note ?n } }", ":o :by :s617"},
      {"ASK { ?o :by ?s . ?s :in/:feeds* :hall$0 }", ":o :by :s617"},
      {"ASK { VALUES ?r { :room$0 :nowhere } ?o :by ?s . ?s :in ?r }", ":o :by :s617"},
      {"ASK { BIND(:s$0 AS ?s) ?o :by ?s }", ":o :by :s617"},
      {"ASK { ?o :by ?s FILTER EXISTS { ?s :in :room$0 } }", ":o :by :s617"},
      {"ASK { ?o :by ?s GRAPH <urn:owlpost:knowledge> { ?s :in :room$0 } }", ":o :by :s617"},
      {"ASK { ?o :t ?v FILTER(LCASE(?v) = 'n$0.') }", ":o :t 'N617.'"},
      {"ASK { ?o :n ?v FILTER(?v = $0) }", ":o :n 6.17e2"},
      {"ASK { ?o :n ?v FILTER(?v IN ($0, -1)) }", ":o :n '0617'^^xsd:short"},
      {"ASK { ?o :n ?v FILTER($0.1 <= ?v && ?v < $0.2) }", ":o :n '617.1'^^xsd:float"},
      {"ASK { ?o :t ?v FILTER(STRSTARTS(?v, 'n$0-')) }", ":o :t 'n617-x'@en"},
      {"ASK { ?o :t ?v FILTER(STR(?v) = 'urn:$0') }", ":o :t <urn:617>"},
      {"ASK { ?o :t ?v FILTER(REGEX(?v, 'fault $0$$', 'i')) }", ":o :t 'A FAULT 617'"},
      {"ASK { ?o :t ?v FILTER(REGEX(?v, '^(leak|fire) $0:|#$0$$')) }", ":o :t 'fire 617: hall'"},
      {"ASK { ?o :x ?x ; :y ?y FILTER(?x > 0 && ?x < 9$0 && ?y > $0 && ?y < $0.9) }",
       ":o :x 5 ; :y 617.5"},
      {"ASK { ?o :t ?v FILTER(CONTAINS(LCASE(?v), 'é $0 k')) }", ":o :t 'É 617 K'"},
  };
  for (const auto& [query, event] : kCases) {
    SCOPED_TRACE(query);
    std::vector<SubscriptionId> ids(1000);
    for (size_t n = 0; n < ids.size(); ++n) ids[n] = Subscribe(absl::Substitute(query, n));
    while (!matcher_.OrderChains()) continue;
    EXPECT_EQ(matcher_.plan_count(), 1);
    EXPECT_THAT(Publish(Cat(event, " .")), ElementsAre(Pair(ids[617], "")));
    // With no work allowed, every candidate says that it was cut: so this counts them.
    EXPECT_LT(Publish(Cat(event, " ."), {.steps = 0}).size(), 20);
    matcher_.Remove(ids[617]);
    EXPECT_THAT(Publish(Cat(event, " .")), IsEmpty());
    for (const SubscriptionId id : ids) {
      if (id != ids[617]) matcher_.Remove(id);
    }
  }
}

TEST_F(MatcherTest, KnowsThatLowerCaseMakesAnAsciiLetterOfTheKelvinSign) {
  for (int n = 0; n < 100; ++n)
    Subscribe(absl::Substitute("ASK { ?o :t ?v FILTER(CONTAINS(LCASE(?v), ' $0 k')) }", n));
  EXPECT_THAT(Publish(":o :t 'at 77 \\u212A' ."), ElementsAre(Pair(77, "")));
}

TEST_F(MatcherTest, KnowsThatARegexWithNoCaseTakesALongSForAnS) {
  for (int n = 0; n < 100; ++n)
    Subscribe(absl::Substitute("ASK { ?o :t ?v FILTER(REGEX(?v, ' $0 s', 'i')) }", n));
  EXPECT_THAT(Publish(":o :t 'at 77 \\u017F' ."), ElementsAre(Pair(77, "")));
}

TEST_F(MatcherTest, RemovesOneOfManyTwins) {
  std::vector<SubscriptionId> ids(500);
  for (SubscriptionId& id : ids) id = Subscribe("ASK { ?o :t ?v FILTER(REGEX(?v, 'a.c')) }");
  for (size_t n = 0; n < ids.size(); n += 2) matcher_.Remove(ids[n]);
  const auto matches = Publish(":o :t 'abc' .");
  EXPECT_THAT(matches, SizeIs(250));
  for (size_t n = 1; n < ids.size(); n += 2) EXPECT_TRUE(matches.contains(ids[n]));
}

TEST_F(MatcherTest, LinksChainsAgainWhenAPredicateGetsItsFirstStoredFact) {
  for (int n = 0; n < 2000; ++n)
    Subscribe(absl::Substitute("SELECT ?v { ?o :by :s$0 ; :value ?v }", n));
  EXPECT_THAT(Publish(":o :value 3 ."), IsEmpty());
  Store(":o :by :s1999 .");
  EXPECT_THAT(Publish(":o :value 3 ."), ElementsAre(Pair(1999, "3")));
  Store(":p :value 4 .");
  EXPECT_THAT(Publish(":p :by :s7 ."), ElementsAre(Pair(7, "4")));
}

TEST_F(MatcherTest, RejectsACycleThatSaturationAccepts) {
  const SubscriptionId id =
      Subscribe("SELECT ?a { ?e :has ?a . ?a :to ?b . ?b :to ?c . ?c :to ?a }");
  Store(":x :to :y .");
  const std::string hexagons =
      Repeat(30,
             ":a$0 :to :b$0 . :b$0 :to :c$0 . :c$0 :to :d$0 . :d$0 :to :e$0 . "
             ":e$0 :to :f$0 . :f$0 :to :hub . :hub :to :a$0 . ");
  EXPECT_THAT(Publish(hexagons + ":e :has :hub ."), IsEmpty());
  EXPECT_THAT(Publish(hexagons + ":e :has :hub . :b9 :to :hub ."), ElementsAre(Pair(id, "hub")));
}

TEST_F(MatcherTest, SaturationSparesAJoinItsDeadEnds) {
  Subscribe("ASK { :e :start ?a . ?a :to ?b . ?b :to ?c . ?c :to ?d . ?d :to ?e . ?e :end ?x }");
  std::string dense = ":z :end 1 . ";
  for (int n = 0; n < 20; ++n) dense += Repeat(20, Cat(":n", n, " :to :n$0 . ").c_str());
  Store(dense);
  EXPECT_THAT(Publish(":e :start :n0 .", {.steps = 10'000}), IsEmpty());
}

TEST_F(MatcherTest, GoesAroundAStoredHub) {
  Store(Repeat(5000, ":t$0 :kind :common ; :serial $0 ."));
  const SubscriptionId id = Subscribe("SELECT ?t { ?o :about ?k . ?t :kind ?k ; :serial 4321 }");
  EXPECT_THAT(Publish(":o :about :common .", {.steps = 2000}), ElementsAre(Pair(id, "t4321")));
}

TEST_F(MatcherTest, CutsOnlyTheCostlySubscriptionAndSaysSo) {
  const SubscriptionId rows = Subscribe("SELECT ?s { ?s :n ?v }");
  const SubscriptionId work =
      Subscribe("ASK { ?a :n ?x . ?b :n ?y . ?c :n ?z FILTER(?x + ?y + ?z < 0) }");
  const SubscriptionId cheap = Subscribe("SELECT (SUM(?v) AS ?sum) { ?s :n ?v }");
  auto matches = Publish(Repeat(100, ":s :n $0 ."), {.steps = 10'000, .rows = 3});
  EXPECT_EQ(matches[rows], "s, s, s (rows)");
  EXPECT_EQ(matches[work], " (work)");
  EXPECT_EQ(matches[cheap], "4950");
}

TEST_F(MatcherTest, CountsWhatExpressionsCost) {
  Store(Repeat(100, ":s :n $0 ."));
  for (const std::string& query :
       {Cat("ASK { ?o :text ?t . :s :n ?n FILTER(MD5(?t) = STR(?n)) }"),
        Cat("ASK { ?o :text ?t . :s :n ?n FILTER(?n IN (", Repeat(1000, "-1$0, "), "-1)) }"),
        Cat("ASK { ?o :text ?t { :s :n ?n } UNION {} FILTER(!(MD5(?t) != STR(?n))) }"),
        Cat("SELECT ?n { ?o :text ?t . :s :n ?n } ORDER BY MD5(?t)")}) {
    const SubscriptionId id = Subscribe(query);
    EXPECT_THAT(Publish(Cat(":o :text '", std::string(20'000, 'x'), "' ."), {.steps = 10'000}),
                ElementsAre(Pair(id, ::testing::EndsWith("(work)"))))
        << query;
    matcher_.Remove(id);
  }
}

TEST_F(MatcherTest, BoundsTheBytesOfAResultAndOfTheWorkBehindIt) {
  Store(Repeat(100, ":s :n $0 ."));
  const SubscriptionId rows = Subscribe("SELECT ?t { ?o :text ?t . :s :n ?n }");
  const SubscriptionId work =
      Subscribe("SELECT (GROUP_CONCAT(?t) AS ?all) { ?o :text ?t . :s :n ?n }");
  auto matches = Publish(Cat(":o :text '", std::string(999, 'x'), "' ."),
                         {.result_bytes = 20'500, .working_bytes = 50'000});
  EXPECT_EQ(std::ranges::count(matches[rows], 'x'), 20 * 999);
  EXPECT_THAT(matches[rows], ::testing::EndsWith("(rows)"));
  EXPECT_EQ(matches[work], " (work)");
}

TEST_F(MatcherTest, EvaluatesASubqueryOrValuesOnceForAllOfAnEvent) {
  Store(Repeat(1000, ":s$0 :n $0 ."));
  Subscribe("SELECT (COUNT(*) AS ?c) { ?o :by ?s { SELECT (MAX(?n) AS ?most) { ?x :n ?n } } }");
  Subscribe(Cat("SELECT (COUNT(*) AS ?c) { VALUES ?s { ", Repeat(1000, ":s$0 "), "} ?o :by ?s }"));
  EXPECT_THAT(Publish(Repeat(100, ":o$0 :by :s$0 ."), {.steps = 10'000}),
              ElementsAre(Pair(0, "100"), Pair(1, "100")));
}

TEST_F(MatcherTest, LooksUpEvenOneLongList) {
  const SubscriptionId names =
      Subscribe(Cat("ASK { ?o :by ?s FILTER(?s IN (", Repeat(1000, ":s$0, "), ":t)) }"));
  const SubscriptionId numbers =
      Subscribe(Cat("ASK { ?o :n ?v FILTER(?v IN (", Repeat(1000, "$0, "), "-1)) }"));
  EXPECT_THAT(Publish(":o :by :u ; :n 5.5 .", {.steps = 0}), IsEmpty());
  EXPECT_THAT(Publish(":o :by :s999 ; :n 5.0 ."), ElementsAre(Pair(names, ""), Pair(numbers, "")));
  matcher_.Remove(names);
  EXPECT_THAT(Publish(":o :by :s999 ; :n 5 ."), ElementsAre(Pair(numbers, "")));
}

TEST_F(MatcherTest, SaysHowASubscriptionIsIndexed) {
  Store(":s a :Sensor .");
  EXPECT_EQ(
      matcher_.DescribeIndexing(Subscribe("ASK { ?o :by ?s . ?s a :Sensor }")),
      "indexed by <http://example.org/by> to a <http://example.org/Sensor>; answered by its chain");
  EXPECT_THAT(matcher_.Warnings(Subscribe("ASK { ?s ?p ?o }")),
              ElementsAre(HasSubstr("slow lane")));
  const SubscriptionId huge = Subscribe(Cat("SELECT ?o { ", Repeat(300, "?o :p$0 ?v . "), "}"));
  EXPECT_THAT(matcher_.Warnings(huge), ElementsAre(HasSubstr("slow lane")));
  EXPECT_EQ(Publish(Repeat(300, ":o :p$0 1 ."))[huge], "o");
}

}  // namespace
}  // namespace owlpost::matcher
