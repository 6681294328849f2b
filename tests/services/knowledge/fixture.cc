#include "tests/services/knowledge/fixture.h"

#include <algorithm>

namespace owlpost::test {
namespace {

std::string InBrief(absl::Span<const rdf::Term> terms) {
  std::string line;
  for (const rdf::Term term : terms) {
    const std::string_view text = term.empty() ? "-" : term.text();
    Append(line, line.empty() ? "" : " ", text.substr(text.find_last_of("/#") + 1));
  }
  return line;
}

}  // namespace

client::Client KnowledgeTest::Connect(absl::Duration patience) const {
  return client::Client::Connect({.address = server_.address(),
                                  .connect_timeout = absl::Seconds(120),
                                  .reconnect_timeout = patience})
      .value();
}

void KnowledgeTest::Restart() {
  server_.Start();
  client_ = Connect();
}

absl::StatusOr<client::ChangeReport> KnowledgeTest::Update(
    const std::string& update, const client::TransactionOptions& options) const {
  return client_.knowledge().Update(Cat(kPrefixes, update), options);
}

absl::StatusOr<client::LoadReport> KnowledgeTest::Load(
    const std::string& trig, const std::string& graph,
    const client::TransactionOptions& options) const {
  return client_.Load({"file", client::Document::Format::kTriG, Cat(kPrefixes, trig)},
                      graph.empty() ? "" : "http://example.org/" + graph, options);
}

Lines KnowledgeTest::Stated(client::Selection selection) const {
  selection.with_authors = true;
  Lines lines;
  const auto add = [&](const client::ExportPart& part) {
    const rdf::TermTable& terms = part.statements.terms;
    for (size_t n = 0; n < part.statements.quads.size(); ++n) {
      const auto& [triple, graph] = part.statements.quads[n];
      lines.push_back(InBrief({terms[triple.s], terms[triple.p], terms[triple.o]}));
      if (graph != rdf::kNoTerm) Append(lines.back(), " in ", InBrief({terms[graph]}));
      if (!part.authors[n].empty()) Append(lines.back(), " by ", part.authors[n]);
    }
    return absl::OkStatus();
  };
  EXPECT_OK(client_.knowledge().Export(selection, add));
  std::ranges::sort(lines);
  return lines;
}

Lines KnowledgeTest::Query(const std::string& query, const client::SparqlOptions& options) const {
  Lines lines;
  const auto add = [&](const client::QueryPart& part) {
    for (size_t row = 0; row < part.rows; ++row) lines.push_back(InBrief(part.Row(row)));
    for (size_t at = 0; at < part.graph.size(); at += 3) {
      lines.push_back(InBrief(part.graph.subspan(at, 3)));
    }
    return absl::OkStatus();
  };
  const absl::Status status = client_.knowledge().Query(Cat(kPrefixes, query), add, options);
  std::ranges::sort(lines);
  return status.ok() ? lines : Lines{status.ToString()};
}

}  // namespace owlpost::test
