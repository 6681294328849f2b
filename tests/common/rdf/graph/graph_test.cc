#include <gmock/gmock.h>

#include <deque>
#include <random>
#include <set>

#include "common/rdf/graph/world.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::rdf {
namespace {

using ::testing::UnorderedElementsAre;

// Ids far apart, so that they fall on different pages. A few are common, so that trees grow tall.
TermId RandomId(std::mt19937& random, int kinds) {
  return 1 + (random() % 2 == 0 ? random() % 2 : random() % kinds) * 77'777;
}

Triple RandomTriple(std::mt19937& random) {
  return {RandomId(random, 200), RandomId(random, 3) + 1, RandomId(random, 200)};
}

Triple RandomPattern(std::mt19937& random) {
  const auto [s, p, o] = RandomTriple(random);
  const auto maybe = [&](TermId id) { return random() % 2 == 0 ? id : kNoTerm; };
  return {maybe(s), maybe(p), maybe(o)};
}

std::multiset<Triple> Select(const std::set<Triple>& triples, const Triple& pattern) {
  std::multiset<Triple> selected;
  for (const Triple& triple : triples) {
    if (Matches(pattern, triple)) selected.insert(triple);
  }
  return selected;
}

auto CollectInto(std::multiset<Triple>& found) {
  return [&found](const Triple& triple) {
    found.insert(triple);
    return true;
  };
}

TEST(GraphTest, SnapshotsAgreeWithCopiesOfAPlainSet) {
  constexpr TermId kName = 9;
  struct Version {
    Graph graph;
    QuadSet quads;
    std::set<Triple> expected;
  };
  std::mt19937 random(1);
  std::deque<Version> versions;
  {
    MutableGraph graph;
    MutableQuadSet quads;
    std::set<Triple> expected;
    for (int round = 0; round < 16; ++round) {
      for (int step = 0; step < 3000; ++step) {
        Triple triple = RandomTriple(random);
        if (round < 10 && random() % 8 != 0) {
          const bool added = expected.insert(triple).second;
          ASSERT_EQ(graph.Insert(triple), added);
          ASSERT_EQ(quads.Insert({triple, kName}), added);
          continue;
        }
        if (const auto it = expected.lower_bound(triple); it != expected.end()) triple = *it;
        const bool removed = expected.erase(triple) > 0;
        ASSERT_EQ(graph.Erase(triple), removed);
        ASSERT_EQ(quads.Erase({triple, kName}), removed);
      }
      versions.push_back({graph.Snapshot(), quads.Snapshot(), expected});
      if (round % 3 == 2) versions.erase(versions.begin() + random() % versions.size());
    }
  }
  for (const auto& [graph, quads, expected] : versions) {
    EXPECT_EQ(graph.size(), expected.size());
    for (int search = 0; search < 24; ++search) {
      const Triple pattern = RandomPattern(random);
      std::multiset<Triple> in_graph, in_quads, elsewhere;
      graph.Find(pattern, CollectInto(in_graph));
      quads.Find(kName, pattern, CollectInto(in_quads));
      quads.Find(kNoTerm, pattern, CollectInto(elsewhere));
      ASSERT_TRUE(in_graph == Select(expected, pattern));
      ASSERT_TRUE(in_quads == in_graph);
      ASSERT_TRUE(elsewhere.empty());
      ASSERT_TRUE(in_graph.empty() || graph.Estimate(pattern) > 0);
      ASSERT_EQ(in_graph.empty(), quads.Estimate(kName, pattern) == 0);
    }
  }
}

TEST(GraphTest, ManyQuadsAtOnceAgreeWithOneAtATime) {
  std::mt19937 random(3);
  MutableQuadSet singly, together;
  for (int round = 0; round < 6; ++round) {
    const bool adds = round % 3 != 2;
    std::vector<Quad> quads;
    std::vector<Triple> changed;
    quads.reserve(3000);
    for (int step = 0; step < 3000; ++step) {
      quads.push_back({RandomTriple(random), static_cast<TermId>(step % 2)});
    }
    if (!adds) {
      singly.view().ForEach([&](const Quad& quad) {
        if (random() % 2 == 0) quads.insert(quads.end(), {quad, quad});
        return true;
      });
    }
    for (const Quad& quad : quads) {
      if (adds ? singly.Insert(quad) : singly.Erase(quad)) changed.push_back(quad.triple);
    }
    ASSERT_TRUE((adds ? together.InsertAll(quads) : together.EraseAll(quads)) == changed);
    ASSERT_EQ(together.view().size(), singly.view().size());
    for (const Quad& quad : quads) ASSERT_EQ(together.view().Contains(quad), adds);
    for (int search = 0; search < 24; ++search) {
      const Triple pattern = RandomPattern(random);
      std::multiset<Triple> found, expected;
      together.view().Find(1, pattern, CollectInto(found));
      singly.view().Find(1, pattern, CollectInto(expected));
      ASSERT_TRUE(found == expected);
    }
  }
}

TEST(EventGraphTest, AgreesWithAPlainSetWhileVisitorsAddToIt) {
  std::mt19937 random(2);
  EventGraph event;
  for (const int size : {5, 3000, 3, 200}) {
    event.Clear();
    std::set<Triple> expected;
    const auto add = [&] {
      const Triple triple = RandomTriple(random);
      EXPECT_EQ(event.Add(triple), expected.insert(triple).second);
    };
    for (int step = 0; step < size; ++step) {
      add();
      if (step % (size / 20 + 1) != 0) continue;
      const Triple pattern = RandomPattern(random);
      const std::multiset<Triple> before = Select(expected, pattern);
      std::multiset<Triple> found;
      event.Find(pattern, [&](uint32_t at) {
        found.insert(event[at]);
        if (found.size() < 40) add();
        return true;
      });
      ASSERT_TRUE(found == before);
    }
  }
}

class WorldTest : public ::testing::Test {
 protected:
  void Store(std::string_view turtle, MutableGraph& graph) {
    for (const Triple& triple : test::Triples(turtle, dictionary_)) graph.Insert(triple);
  }

  // Each answer as "s p o use", by local names. `_` is the wildcard.
  std::vector<std::string> Ask(std::string_view event_text, TermId graph,
                               std::array<std::string_view, 3> asked) {
    const Knowledge knowledge = {.closure = {triples_.Snapshot(), aliases_.Snapshot()}};
    TermScope terms(dictionary_);
    EventGraph event;
    for (const Triple& triple : test::Triples(event_text, terms)) {
      if (event.Add(triple) && knowledge.closure.Contains(triple))
        event.MarkStored(event.size() - 1);
    }
    const auto id = [&](std::string_view text) {
      return text == "_" ? kNoTerm : terms.Intern(test::ParseTerm(text));
    };
    const auto name = [&](TermId term) {
      const std::string_view text = terms[term].text();
      return std::string(text.substr(text.find_last_of("/#") + 1)) + " ";
    };
    std::vector<std::string> answers;
    World(knowledge, event, terms)
        .Find(graph, {id(asked[0]), id(asked[1]), id(asked[2])}, [&](const Triple& t, Use use) {
          const char* kind = use == kUsesNews        ? "news"
                             : use == kUsesKnownType ? "known"
                             : use == kUsesStored    ? "stored"
                                                     : "-";
          answers.push_back(name(t.s) + name(t.p) + name(t.o) + kind);
          return true;
        });
    return answers;
  }

  Dictionary dictionary_;
  MutableGraph triples_, aliases_;
};

TEST_F(WorldTest, ListsARestatedTripleOnceAndOnlyAKnownTypeIsNoNews) {
  Store(":a a :C ; :p :b , :c .", triples_);
  const char* event = ":a a :C , :D ; :p :b .";
  EXPECT_THAT(
      Ask(event, kNoTerm, {":a", "_", "_"}),
      UnorderedElementsAre("a type C known", "a type D news", "a p b news", "a p c stored"));
  EXPECT_THAT(Ask(event, kNoTerm, {":a", ":p", "_"}),
              UnorderedElementsAre("a p b news", "a p c stored"));
  EXPECT_THAT(Ask(event, vocab::kEventGraph, {"_", ":p", "_"}), UnorderedElementsAre("a p b news"));
  EXPECT_THAT(Ask(event, vocab::kKnowledgeGraph, {"_", ":p", "_"}),
              UnorderedElementsAre("a p b -", "a p c -"));
}

TEST_F(WorldTest, SpellsOutGroupsOfEqualIndividuals) {
  Store(":a owl:sameAs :a ; :p :x .", triples_);
  Store(":a owl:sameAs :a . :b owl:sameAs :a .", aliases_);
  EXPECT_THAT(Ask("", kNoTerm, {":b", "_", "_"}),
              UnorderedElementsAre("b sameAs a stored", "b p x stored"));
  EXPECT_THAT(Ask("", kNoTerm, {"_", ":p", ":x"}),
              UnorderedElementsAre("a p x stored", "b p x stored"));
}

TEST_F(WorldTest, FindsEverySubjectAndObjectOfAnAssertionAsAThing) {
  Store(":C rdfs:subClassOf :D . :a a :C . :b :p 1 .", triples_);
  EXPECT_THAT(
      Ask(":a :p :n .", kNoTerm, {"_", "rdf:type", "owl:Thing"}),
      UnorderedElementsAre("a type Thing known", "n type Thing news", "b type Thing stored"));
}

}  // namespace
}  // namespace owlpost::rdf
