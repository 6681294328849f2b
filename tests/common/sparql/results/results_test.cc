#include "common/sparql/results/results.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "common/base/strings.h"
#include "common/sparql/parse/parser.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::sparql {
namespace {

class ResultsTest : public testing::Test {
 protected:
  // An empty cell is unbound.
  Answer Rows(size_t width, const std::vector<std::string>& cells) {
    Answer answer{{width, cells.size() / width}};
    for (const std::string& cell : cells) {
      answer.table.cells.push_back(cell.empty() ? rdf::kNoTerm
                                                : terms_.Intern(test::ParseTerm(cell)));
    }
    return answer;
  }

  std::string Write(std::string_view query, const Answer& answer, std::string_view format) {
    std::string out;
    AppendAnswer(*ParseQuery(Cat(test::kPrefixes, query)), answer, terms_,
                 *FindResultFormat(format), out);
    return out;
  }

  rdf::Dictionary dictionary_;
  rdf::TermScope terms_{dictionary_};
};

TEST_F(ResultsTest, WritesSolutionsInEachFormat) {
  const Answer answer = Rows(2, {":a", "07", "", R"('日本,"\n'@ja)", "'2031'^^xsd:gYear", ""});
  const char* query = "SELECT ?s ?v {}";
  EXPECT_EQ(Write(query, answer, "json"),
            R"({"head": {"vars": ["s", "v"]}, "results": {"bindings": [
  {"s": {"type": "uri", "value": "http://example.org/a"}, "v": {"type": "literal", "value": "07", "datatype": "http://www.w3.org/2001/XMLSchema#integer"}},
  {"v": {"type": "literal", "value": "日本,\"\n", "xml:lang": "ja"}},
  {"s": {"type": "literal", "value": "2031", "datatype": "http://www.w3.org/2001/XMLSchema#gYear"}}
]}}
)");
  EXPECT_EQ(Write(query, answer, "csv"),
            "s,v\r\nhttp://example.org/a,07\r\n,\"日本,\"\"\n\"\r\n2031,\r\n");
  EXPECT_EQ(Write(query, answer, "tsv"),
            "?s\t?v\n<http://example.org/a>\t07\n\t\"日本,\\\"\\n\"@ja\n"
            "\"2031\"^^<http://www.w3.org/2001/XMLSchema#gYear>\t\n");
  EXPECT_EQ(Write(query, answer, "table"), R"(s                  v
-----------------  --------------
:a                 07
                   "日本,\"\n"@ja
"2031"^^xsd:gYear
)");
}

TEST_F(ResultsTest, WritesTheOtherForms) {
  EXPECT_EQ(Write("ASK {}", {{0, 1}}, "json"), "{\"head\": {}, \"boolean\": true}\n");
  EXPECT_EQ(Write("ASK {}", {}, "table"), "false\n");
  EXPECT_EQ(Write("SELECT * {}", {{0, 1}}, "json"),
            "{\"head\": {\"vars\": []}, \"results\": {\"bindings\": [\n  {}\n]}}\n");
  const Answer graph{{}, test::Triples(":a :p 'x' .", terms_)};
  EXPECT_EQ(Write("CONSTRUCT WHERE {}", graph, "json"),
            "<http://example.org/a> <http://example.org/p> \"x\" .\n");
}

TEST_F(ResultsTest, WritesBindingsOnOneLine) {
  std::string out;
  AppendJsonBindings(ParseQuery("SELECT ?v {}")->plan, Rows(1, {"'x'", ""}).table, terms_, out);
  EXPECT_EQ(out, R"([{"v": {"type": "literal", "value": "x"}}, {}])");
}

TEST_F(ResultsTest, TextStaysTextInASpreadsheet) {
  const Answer answer = Rows(1, {"'=1+1'", "' @A1'", "-5", "'-5'", "'+A1'^^xsd:integer"});
  EXPECT_EQ(Write("SELECT ?v {}", answer, "csv"), "v\r\n'=1+1\r\n' @A1\r\n-5\r\n'-5\r\n'+A1\r\n");
  EXPECT_EQ(Write("SELECT ?v {}", answer, "tsv"), R"(?v
"\u003D1+1"
" \u0040A1"
-5
"\u002D5"
"\u002BA1"^^<http://www.w3.org/2001/XMLSchema#integer>
)");
}

TEST_F(ResultsTest, NoControlCharacterReachesATerminal) {
  const Answer answer = Rows(1, {R"('\u001B[2J\u009B\u007F°')"});
  EXPECT_NE(Write("SELECT ?v {}", answer, "json").find(R"("\u001b[2J\u009b\u007f°")"),
            std::string::npos);
  EXPECT_TRUE(Write("SELECT ?v {}", answer, "table").ends_with("\"\\u001B[2J\\u009B\\u007F°\"\n"));
  EXPECT_TRUE(Write("SELECT ?v {}", Rows(1, {R"('\u202Ea')"}), "table").ends_with("\\u202Ea\"\n"));
}

}  // namespace
}  // namespace owlpost::sparql
