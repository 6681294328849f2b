// Turtle, TriG, N-Triples and N-Quads, and the guards around serd.

#include <set>
#include <string>

#include "common/rdf/formats/writer.h"
#include "tests/common/rdf/formats/reading.h"
#include "tests/support/status.h"

namespace owlpost::test {
namespace {

using namespace std::string_literals;
using enum rdf::Format;
using testing::HasSubstr;
using testing::StartsWith;

// Turtle cannot be its own yardstick, so these compare with N-Triples as text.
TEST(TurtleTest, ReadsObjectsAsTheGrammarSays) {
  const std::string xsd = "^^<http://www.w3.org/2001/XMLSchema#";
  const std::pair<std::string, std::string> kCases[] = {
      {"8.", "\"8\"" + xsd + "integer>"},
      {"-007.# A comment", "\"-007\"" + xsd + "integer>"},
      {"8.50.", "\"8.50\"" + xsd + "decimal>"},
      {".5.", "\".5\"" + xsd + "decimal>"},
      {"8.E-3.", "\"8.E-3\"" + xsd + "double>"},
      {"true.", "\"true\"" + xsd + "boolean>"},
      {":a.b.", "<http://example.org/a.b>"},
      {":a\\..", "<http://example.org/a.>"},
      {"'x'@pt-BR.", "\"x\"@pt-br"},
      {"'x' @en .", "\"x\"@en"},
      {"'1' ^^ xsd:byte.", "\"1\"" + xsd + "byte>"},
      {"'a\0b' ."s, R"("a\u0000b")"},
      {"'a' . # A comment with a \0 in it"s, "\"a\""},
      {"'''a\r\n[b'' ''' .", R"("a\r\n[b'' ")"},
      {"<a/../b> .", "<http://example.org/dir/b>"},
      {"<?q> .", "<http://example.org/dir/file?q>"},
  };
  for (const auto& [object, expected] : kCases) {
    const auto read =
        rdf::ReadQuads(Cat(kPrefixes, ":s :p ", object), {kTurtle, "http://example.org/dir/file"});
    ASSERT_OK(read) << object;
    EXPECT_EQ(rdf::WriteNQuads(*read),
              Cat("<http://example.org/s> <http://example.org/p> ", expected, " .\n"));
  }
}

TEST(TurtleTest, KeepsBlankNodesApartWhateverTheirLabels) {
  for (const char* labels :
       {"_:B1, _:b1, _:BB1, _:_1, _:__1, [], []", "[], _:b1, _:B1, [], _:_2, _:BB1, _:b2"}) {
    const auto read = rdf::ReadQuads(Cat("<s:s> <s:p> ", labels, " ."), {kTurtle});
    ASSERT_OK(read);
    std::set<rdf::TermId> objects;
    for (const rdf::Quad& quad : read->quads) objects.insert(quad.triple.o);
    EXPECT_EQ(objects.size(), 7) << labels;
  }
}

TEST(TurtleTest, ReadsALineTheSameWithOrWithoutEscapes) {
  EXPECT_TRUE(ReadsAs(
      "_:b1 <s:p> \"é\"@EN _:g.\n"
      "_:b1\t<s:\\u0070>\t\"\\u00E9!\"@en\t_:g . # A comment\r\n"
      "_:B1 <s:p> _:b1.\n"
      "<s:s><s:p>\"1\"^^<http://www.w3.org/2001/XMLSchema#integer><s:g>.",
      {kNQuads}, "_:g { _:x <s:p> 'é'@en, 'é!'@en } _:y <s:p> _:x . <s:g> { <s:s> <s:p> 1 }"));
}

TEST(TurtleTest, AnEmptyDocumentHasNoStatements) {
  for (const rdf::Format format : {kTurtle, kTriG, kNTriples, kNQuads}) {
    for (const char* text : {"", "\n \r\n", "# Nothing", "\xEF\xBB\xBF"}) {
      EXPECT_TRUE(ReadsAs(text, {format}, "")) << NameOf(format) << " '" << text << "'";
    }
  }
}

TEST(TurtleTest, SaysWhereAndWhyItRefusesADocument) {
  const struct {
    rdf::Format format;
    std::string text;
    const char* error;
  } kCases[] = {
      {kTurtle, "<s:é> ex:p 1 .", "line 1, column 7: unknown prefix 'ex:'"},
      {kTurtle, "<s:s> <s:p> 1\n<s:s> <s:p> 2 .", "line 2, column 1: expected ';' or '.'"},
      {kTurtle, "\n<s:s> <s:p> 1\n\n", "line 2, column 14: the statement is not complete"},
      {kTurtle, "<s:s> <s:p> 'a .\n", "line 1, column 13: the string has no closing quote"},
      {kTurtle, "<s:s> <s:p> '''a\nb", "line 2, column 2: the text ends inside a long string"},
      {kTurtle, "<s:s> <s:p> <s:a b> .", "line 1, column 17: a space in an IRI"},
      {kTurtle, "<s:s> <s:p> <s:5%> .", "line 1, column 14: invalid IRI <s:5%>: '%' must be"},
      {kTurtle, "<s:s> <s:p> <o> .", "line 1, column 14: the IRI <o> is relative, and no base"},
      {kTurtle, "<s:s> <s:p> 1 .\0 junk"s, "line 1, column 16: unexpected NUL byte"},
      {kTurtle, "<s:s> <s:p> '\xC0\xAF' .", "line 1, column 14: the string is not valid UTF-8"},
      {kTurtle, "<s:s> <s:p> '\\uD800' .", "line 1, column 21: the string is not valid UTF-8"},
      {kTurtle, "<< <s:s> <s:p> 1 >> <s:q> 2 .", "line 1, column 1: '<<' is RDF-star"},
      {kTurtle, "<?xml version='1.0'?>", "line 1, column 1: this is XML"},
      {kTurtle, "\xFF\xFE<\0"s, "line 1, column 1: the text is UTF-16"},
      {kNTriples, "<\0s\0"s, "line 1, column 1: the text is UTF-16"},
      {kNTriples, "<s:s> <s:p> \"caf\xE9\" .", "line 1, column 18: the text is not valid UTF-8"},
      {kNTriples, "<s:s> <s:p> 5 .", "line 1, column 13: expected an IRI, a blank node or a"},
      {kTriG, "<s:g> { <s:s> <s:p> 1 .", "line 1, column 24: the text ends inside a graph"},
      {kNTriples, "\n<s:s> <s:p> <s:o> <s:g> .", "line 2, column 20: this format has no graph"},
      {kNTriples, "<s:s> <s:p> \"\xED\xA0\x80\" .", "line 1, column 14: the string is not valid"},
      {kNTriples, "<s:s> <s:p> [] .", "line 1, column 13: brackets are Turtle"},
      {kNQuads, "<s:s> <s:p> <s:o> .\n<s:s> <s:p> <s:o>", "line 2, column 18: the statement is"},
  };
  for (const auto& [format, text, error] : kCases) {
    EXPECT_THAT(RefusalOf(text, {format}), StartsWith(error)) << text;
  }
}

TEST(TurtleTest, CountsLinesFarIntoADocument) {
  const std::string lines = Repeat("<s:s> <s:p> \"a few words\" .\r\n\n", 20'000);
  for (const rdf::Format format : {kTurtle, kNTriples}) {
    EXPECT_THAT(RefusalOf(lines + "<s:s> <s:p> <s:a b> .", {format}),
                StartsWith("line 40001, column 17:"));
  }
}

TEST(TurtleTest, RefusesNestingBeforeItOverflowsTheStack) {
  for (const auto& [open, close] : {std::pair{"[ <s:p> ", "]"}, std::pair{"(", ")"}}) {
    const auto nested = [open = open, close = close](int depth) {
      return Cat("<s:s> <s:p> ", Repeat(open, depth), "1 ", Repeat(close, depth), " .");
    };
    EXPECT_OK(rdf::ReadQuads(nested(256), {kTurtle}));
    EXPECT_THAT(RefusalOf(nested(100'000), {kTurtle}), HasSubstr("nested over 256 deep"));
  }
}

TEST(TurtleTest, RefusesPrefixesThatExpandOutOfAllProportion) {
  std::string text = Cat("@prefix p: <s:", std::string(65'000, 'x'), "> . <s:s> <s:p> p:0");
  for (int n = 1; n < 10'000; ++n) Append(text, ",p:", n);
  EXPECT_THAT(RefusalOf(text + " .", {kTurtle}), HasSubstr("expands to over 200 times its size"));
}

TEST(TurtleTest, PrefixesEndWithTheirDocument) {
  EXPECT_TRUE(ReadsAs("@prefix p: <s:> . p:s p:p 1 . @prefix p: <t:> . p:s p:p 1 .", {kTurtle},
                      "<s:s> <s:p> 1 . <t:s> <t:p> 1 ."));
  EXPECT_THAT(RefusalOf("p:s p:p 1 .", {kTurtle}), HasSubstr("unknown prefix 'p:'"));
}

TEST(TurtleTest, EachPartOfALargeDocumentStandsAlone) {
  std::string text;
  for (int n = 0; n < 20'000; ++n) Append(text, "<s:s> <s:p> \"", n, "\" <s:g> .\n");
  std::string written;
  int parts = 0;
  ASSERT_OK(rdf::ReadQuadParts(text, {kNQuads}, [&](const rdf::QuadBatch& part) {
    ++parts;
    written += rdf::WriteNQuads(part);
    return absl::OkStatus();
  }));
  EXPECT_GT(parts, 1);
  EXPECT_TRUE(written == text);
}

}  // namespace
}  // namespace owlpost::test
