#include "services/reasoner/reads/export.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/validate.h"
#include "common/rpc/wire/encode.h"

namespace owlpost::reasoner {
namespace {

constexpr size_t kExportPartBytes = size_t{1} << 20;

// A term that the dictionary lacks gets a local id, which matches nothing.
absl::StatusOr<rdf::TermId> ReadPatternTerm(std::string_view role, const std::string& bytes,
                                            rdf::TermScope& terms) {
  if (bytes.empty()) return rdf::kNoTerm;
  const rdf::Term term = rdf::Term::FromBytes(bytes);
  RETURN_IF_ERROR(At(role, rdf::ValidateTerm(term)));
  return terms.Intern(term);
}

absl::StatusOr<std::deque<knowledge::Statement>> SelectStatements(
    const v1::ExportRequest& request, const knowledge::Revision& revision, rdf::TermScope& terms) {
  rdf::Triple pattern;
  ASSIGN_OR_RETURN(pattern.s, ReadPatternTerm("the subject", request.subject(), terms));
  ASSIGN_OR_RETURN(pattern.p, ReadPatternTerm("the predicate", request.predicate(), terms));
  ASSIGN_OR_RETURN(pattern.o, ReadPatternTerm("the object", request.object(), terms));
  std::vector<rdf::TermId> graphs;
  for (const std::string& name : request.graphs()) {
    ASSIGN_OR_RETURN(graphs.emplace_back(), ReadPatternTerm("a graph", name, terms));
  }
  std::ranges::sort(graphs);
  graphs.erase(std::unique(graphs.begin(), graphs.end()), graphs.end());

  const rdf::QuadSet& stated = revision.knowledge.stated;
  std::deque<knowledge::Statement> selected;
  const auto select = [&](const rdf::Quad& quad) {
    selected.push_back({quad, request.with_authors() ? revision.authors.Of(quad) : rdf::kNoTerm});
    return true;
  };
  const auto select_from = [&](rdf::TermId graph) {
    return stated.Find(graph, pattern,
                       [&](const rdf::Triple& triple) { return select({triple, graph}); });
  };
  if (!graphs.empty()) {
    std::ranges::for_each(graphs, select_from);
  } else if (pattern.s != rdf::kNoTerm) {
    stated.FindInAllGraphs(pattern, select);
  } else {
    stated.ForEachGraph(select_from);
  }
  return selected;
}

}  // namespace

absl::Status Export(const v1::ExportRequest& request, const rdf::Dictionary& dictionary,
                    const knowledge::Feed& feed,
                    absl::FunctionRef<bool(const v1::ExportResponse&)> send) {
  std::shared_ptr<const knowledge::Revision> revision = feed.Latest();
  rdf::TermScope terms(dictionary);
  ASSIGN_OR_RETURN(auto selected, SelectStatements(request, *revision, terms));
  const uint64_t number_of_revision = std::exchange(revision, nullptr)->number();

  v1::ExportResponse part;
  wire::TermNumberer number;
  do {
    part.Clear();
    part.set_revision(number_of_revision);
    v1::QuadBatch& batch = *part.mutable_quads();
    number.Reset(terms, *batch.mutable_terms());
    const auto bytes = [&] { return batch.terms().data().size() + size_t{3} * batch.quads_size(); };
    for (; !selected.empty() && bytes() < kExportPartBytes; selected.pop_front()) {
      const auto& [quad, author] = selected.front();
      number.AppendTriple(quad.triple, *batch.mutable_quads());
      batch.add_quads(number(quad.graph));
      if (request.with_authors()) part.add_authors(number(author));
    }
    if (!send(part)) return absl::CancelledError();
  } while (!selected.empty());
  return absl::OkStatus();
}

absl::Status ListGraphs(const rdf::Dictionary& dictionary, const knowledge::Feed& feed,
                        absl::FunctionRef<bool(const v1::ListGraphsResponse&)> send) {
  std::shared_ptr<const knowledge::Revision> revision = feed.Latest();
  std::vector<std::pair<std::string_view, uint64_t>> sizes;
  revision->knowledge.stated.ForEachGraph([&](rdf::TermId graph) {
    sizes.emplace_back(graph == rdf::kNoTerm ? "" : dictionary[graph].bytes(), 0);
    return revision->knowledge.stated.Find(graph, {}, [&](const rdf::Triple&) {
      ++sizes.back().second;
      return true;
    });
  });
  v1::ListGraphsResponse part;
  part.set_revision(std::exchange(revision, nullptr)->number());
  std::ranges::sort(sizes);

  auto next = sizes.begin();
  do {
    part.clear_graphs();
    for (size_t bytes = 0; next != sizes.end() && bytes < kExportPartBytes; ++next) {
      v1::ListGraphsResponse::Graph& graph = *part.add_graphs();
      graph.set_name(std::string(next->first));
      graph.set_statements(next->second);
      bytes += graph.ByteSizeLong();
    }
    if (!send(part)) return absl::CancelledError();
  } while (next != sizes.end());
  return absl::OkStatus();
}

}  // namespace owlpost::reasoner
