// RDF/XML, and the guards around Raptor.

#include <future>
#include <string>
#include <vector>

#include "tests/common/rdf/formats/reading.h"
#include "tests/support/paths.h"

namespace owlpost::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const rdf::ReadOptions kXml = {rdf::Format::kRdfXml, "http://example.org/"};

// `body` starts on line 2.
std::string Xml(std::string_view body, std::string_view declarations = "") {
  return Cat("<!DOCTYPE rdf:RDF [", declarations, "]><rdf:RDF xmlns:rdf='", rdf::kRdfNamespace,
             "' xmlns:e='http://example.org/'>\n", body, "</rdf:RDF>");
}

TEST(RdfXmlTest, ReadsLiteralsAsTheyWereWritten) {
  const std::pair<const char*, const char*> kCases[] = {
      {"<e:A rdf:about='s' xml:lang='pt-BR' e:p='trem'><e:p xml:lang=''>trem</e:p></e:A>",
       ":s a :A ; :p 'trem'@pt-br, 'trem' ."},
      {"<e:A rdf:about='s' e:p='x'/><e:A rdf:about='t' xml:lang='en' e:p='x'/>",
       ":s a :A ; :p 'x' . :t a :A ; :p 'x'@en ."},
      {"<e:A rdf:about='s' xml:lang='en'>\n<e:p\ne:q='x'\n/></e:A>",
       ":s a :A ; :p [ :q 'x'@en ] ."},
      {"<e:A rdf:about='s' e:p=' a  b&#10;&amp; '/>", ":s a :A ; :p ' a  b\\n& ' ."},
      {"<e:A rdf:about='s'><e:p>a<!-- b --><![CDATA[<c>]]></e:p></e:A>", ":s a :A ; :p 'a<c>' ."},
      {"<e:A rdf:about='s'><e:p rdf:parseType='Literal'>a <b>c</b></e:p></e:A>",
       ":s a :A ; :p 'a <b>c</b>'^^rdf:XMLLiteral ."},
      {"<e:A rdf:nodeID='a.'><e:p rdf:nodeID='a'/><e:p rdf:parseType='Collection'/></e:A>",
       "[] a :A ; :p [], () ."},
  };
  for (const auto& [body, turtle] : kCases) EXPECT_TRUE(ReadsAs(Xml(body), kXml, turtle)) << body;
}

TEST(RdfXmlTest, ExpandsInternalEntities) {
  EXPECT_TRUE(ReadsAs(
      Xml("<e:A rdf:about='&e;s'><e:p>&e;</e:p></e:A>", "<!ENTITY e 'http://example.org/'>"), kXml,
      ":s a :A ; :p 'http://example.org/' ."));
}

TEST(RdfXmlTest, HonoursTheDeclaredEncoding) {
  EXPECT_TRUE(ReadsAs("<?xml version='1.0' encoding='ISO-8859-1'?>" + Xml("<e:A e:p='caf\xE9'/>"),
                      kXml, "[] a :A ; :p 'café' ."));
}

TEST(RdfXmlTest, RefusesWhatRaptorWouldLeaveOut) {
  const std::pair<const char*, const char*> kCases[] = {
      {"<e:A>\n<e:p></e:q></e:A>", "line 3, column 12: Opening and ending tag mismatch"},
      {"<e:A>words</e:A>", "line 2, column 11: text stands where an element belongs"},
      {"<e:A><e:p>see <e:B/></e:p></e:A>", "line 2, column 19: text stands beside an element"},
      {"<e:A rdf:aboutEach='s'/>", "line 2, column 24: element 'A' has aboutEach"},
      {"<e:A colour='red'/>", "line 2, column 19: Using an attribute 'colour' without a namespace"},
      {"<e:A>\n<e:p><e:B/><e:C/></e:p></e:A>",
       "line 3, column 17: property element 'p' has multiple object"},
      {"<e:A rdf:about='a b'/>",
       "line 2, column 22: invalid IRI <http://example.org/a b>: it holds a space"},
      {"<e:A xml:lang='en_GB' e:p='x'/>", "line 2, column 31: invalid language tag 'en_gb'"},
  };
  for (const auto& [body, error] : kCases) {
    EXPECT_THAT(RefusalOf(Xml(body), kXml), StartsWith(error));
  }
  EXPECT_EQ(RefusalOf("", kXml), "line 1, column 1: the document is empty");
  EXPECT_THAT(RefusalOf(Xml("<e:A rdf:about='s'/>"), {rdf::Format::kRdfXml}),
              StartsWith("line 2, column 20: the IRI <s> is relative"));
}

TEST(RdfXmlTest, NeverReadsAnotherFile) {
  const TempDir folder;
  const std::string text = folder.Write("text.txt", "private");
  const std::string declarations = folder.Write("more.dtd", "<!ENTITY e 'private'>");
  for (const std::string& entity : {Cat("<!ENTITY e SYSTEM 'file://", text, "'>"),
                                    Cat("<!ENTITY % d SYSTEM 'file://", declarations, "'> %d;")}) {
    EXPECT_THAT(RefusalOf(Xml("<e:A><e:p>&e;</e:p></e:A>", entity), kXml),
                HasSubstr("external XML entities are never read"));
  }
}

TEST(RdfXmlTest, RefusesEntitiesThatExpandOutOfAllProportion) {
  const std::string text = Xml(Cat("<e:A><e:p>", Repeat("&e;", 10'000), "</e:p></e:A>"),
                               Cat("<!ENTITY e '", std::string(35'000, 'x'), "'>"));
  EXPECT_THAT(RefusalOf(text, kXml), HasSubstr("expands to over 200 times its size"));
}

TEST(RdfXmlTest, RefusesDeepNesting) {
  EXPECT_THAT(RefusalOf(Xml(Repeat("<e:A><e:p>", 200) + Repeat("</e:p></e:A>", 200)), kXml),
              HasSubstr("elements are nested over 256 deep"));
}

TEST(RdfXmlTest, RefusesALanguageTagThatRaptorCannotHold) {
  const std::string tag = "en" + Repeat("-abcdefgh", 100);
  EXPECT_THAT(RefusalOf(Xml(Cat("<e:A><e:p xml:lang='", tag, "'>x</e:p></e:A>")), kXml),
              HasSubstr("the language tag is over 255 characters"));
}

TEST(RdfXmlTest, ThreadsAndBadDocumentsDoNotDisturbEachOther) {
  std::vector<std::future<void>> threads;
  threads.reserve(3);
  for (int thread = 0; thread < 3; ++thread) {
    threads.push_back(std::async(std::launch::async, [thread] {
      for (int n = thread * 10; n < thread * 10 + 4; ++n) {
        EXPECT_TRUE(ReadsAs(Xml(Cat("<e:A rdf:ID='s' e:p='", n, "'/>")), kXml,
                            Cat("<#s> a :A ; :p '", n, "' .")));
        if (n % 2 == 1) {
          EXPECT_THAT(RefusalOf(Xml("<e:A>"), kXml), StartsWith("line 2"));
        }
      }
    }));
  }
}

}  // namespace
}  // namespace owlpost::test
