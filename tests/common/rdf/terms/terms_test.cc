#include <gtest/gtest.h>

#include <thread>

#include "common/base/strings.h"
#include "common/rdf/term_scope.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::rdf {
namespace {

using namespace std::string_view_literals;

OwnedTerm Numbered(int n) { return OwnedTerm::Iri(Cat("http://example.org/", n)); }

TEST(TermTest, HasOneEncodingForEachTerm) {
  EXPECT_EQ(OwnedTerm::Typed("a", Cat(kXsdNamespace, "string")), OwnedTerm::String("a"));
  EXPECT_EQ(OwnedTerm::LangString("trem", "pt-BR"), OwnedTerm::LangString("trem", "pt-br"));
  EXPECT_NE(OwnedTerm::Iri("urn:a"), OwnedTerm::String("urn:a"));
  EXPECT_FALSE(Term::IsWellFormed(""));
  EXPECT_FALSE(Term::IsWellFormed("?text"));
  EXPECT_FALSE(Term::IsWellFormed("LEN\0text"sv));
  EXPECT_FALSE(Term::IsWellFormed("Thttp://www.w3.org/2001/XMLSchema#integer\0001"sv));
  EXPECT_TRUE(Term::IsWellFormed("Turn:type\0a\0b"sv));
}

TEST(TermTest, WritesNTriples) {
  const struct {
    OwnedTerm term;
    const char* text;
  } kCases[] = {
      {OwnedTerm::Iri("urn:a>b"), R"(<urn:a\u003Eb>)"},
      {OwnedTerm::Blank("b1"), "_:b1"},
      {OwnedTerm::String("a\"\n\\\0z"sv), R"("a\"\n\\\u0000z")"},
      {OwnedTerm::LangString("chat", "FR"), R"("chat"@fr)"},
      {OwnedTerm::Typed("a\0b"sv, "urn:type"), R"("a\u0000b"^^<urn:type>)"},
      {OwnedTerm::Tagged(TermTag::kInteger, "007"),
       R"("007"^^<http://www.w3.org/2001/XMLSchema#integer>)"},
  };
  for (const auto& [term, text] : kCases) EXPECT_EQ(ToNTriples(term), text);
}

TEST(TermTableTest, KeepsTermsInPlaceAsItGrows) {
  TermTable table;
  for (int round = 0; round < 3; ++round) {
    const Term first = table[table.Intern(Numbered(0))];
    const int count = round == 1 ? 5 : 20'000;
    for (int n = 0; n < count; ++n) ASSERT_EQ(table.Intern(Numbered(n)), n + 1);
    EXPECT_EQ(first, Numbered(0).term());
    EXPECT_EQ(table.Find(Numbered(count)), kNoTerm);
    table.Clear();
    EXPECT_EQ(table.Find(Numbered(0)), kNoTerm);
  }
}

TEST(DictionaryTest, CanBeReadWhileItGrows) {
  constexpr int kTerms = 150'000;
  Dictionary dictionary;
  EXPECT_EQ(dictionary.Find(OwnedTerm::Iri(Cat(kOwlNamespace, "sameAs"))), vocab::kSameAs);
  const std::jthread writer([&] {
    for (int n = 0; n < kTerms; ++n) dictionary.Intern(Numbered(n));
  });
  for (TermId last = 0; last + 1 < vocab::kEnd + kTerms;) {
    last = dictionary.end() - 1;
    ASSERT_EQ(dictionary.Find(dictionary[last]), last);
  }
}

TEST(TermScopeTest, KeepsOneIdForATermThatTheDictionaryLearnsMeanwhile) {
  Dictionary dictionary;
  TermScope scope(dictionary);
  const TermId local = scope.Intern(Numbered(1));
  const TermId stored = dictionary.Intern(Numbered(1));
  EXPECT_TRUE(TermScope::IsLocal(local));
  EXPECT_EQ(scope.Intern(Numbered(1)), local);
  scope.Reset();
  EXPECT_EQ(scope.Intern(Numbered(1)), stored);
}

TEST(TermScopeTest, KeepsAPublishersBlankNodesApartFromStoredOnes) {
  Dictionary dictionary;
  const TermId stored = dictionary.Intern(OwnedTerm::Blank("k1"));
  TermTable table;
  table.Intern(OwnedTerm::Blank("k1"));
  TermScope scope(dictionary);
  std::vector<TermId> ids;
  scope.AddEventTerms(table, ids);
  EXPECT_NE(ids[1], stored);
  scope.AddTerms(table, ids);
  EXPECT_EQ(ids[1], stored);
}

}  // namespace
}  // namespace owlpost::rdf
