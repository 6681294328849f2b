#include "cli/client/load_classifier.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "common/knowledge/classification.h"
#include "common/rdf/graph/schema_triples.h"

namespace owlpost::cli {

LoadClassifier::LoadClassifier(const ClassifyFlags& flags, client::KnowledgeClient server)
    : flags_(flags), server_(std::move(server)) {
  Replace(std::string(knowledge::kClassificationGraph));
}

void LoadClassifier::Replace(const std::string& graph) {
  replaced_.insert(graph.empty() ? rdf::kNoTerm : dictionary_.Intern(rdf::OwnedTerm::Iri(graph)));
}

void LoadClassifier::Add(const rdf::QuadBatch& part, const std::string& graph) {
  const auto names_no_graph = [](const rdf::Quad& quad) { return quad.graph == rdf::kNoTerm; };
  if (std::ranges::any_of(part.quads, names_no_graph)) Replace(graph);
  KeepSchemaOf(part, false, loaded_);
}

void LoadClassifier::KeepSchemaOf(const rdf::QuadBatch& part, bool of_server,
                                  std::vector<rdf::Quad>& schema) {
  const auto intern = [&](rdf::TermId id) { return dictionary_.Intern(part.terms[id]); };
  for (const auto& [triple, name] : part.quads) {
    const rdf::TermId graph = name == rdf::kNoTerm ? rdf::kNoTerm : intern(name);
    if (!of_server && graph != rdf::kNoTerm) replaced_.insert(graph);
    // Which of the graphs that blank nodes name a load replaces, only the server knows.
    if (of_server &&
        (replaced_.contains(graph) || (graph != rdf::kNoTerm && dictionary_[graph].is_blank())))
      continue;
    const rdf::Triple kind = {.p = intern(triple.p), .o = dictionary_.Find(part.terms[triple.o])};
    if (rdf::IsSchemaTriple(kind) || rdf::IsListLink(kind.p)) {
      schema.push_back({{intern(triple.s), kind.p, intern(triple.o)}});
    }
  }
}

absl::StatusOr<std::vector<rdf::Quad>> LoadClassifier::FetchOtherGraphs() {
  std::vector<rdf::Quad> schema;
  for (rdf::TermId id = rdf::vocab::kFirst; id < rdf::vocab::kEnd; ++id) {
    client::Selection selection = {.predicate = rdf::OwnedTerm(dictionary_[id])};
    if (rdf::IsSchemaTriple({.p = rdf::vocab::kType, .o = id})) {
      selection.object =
          std::exchange(selection.predicate, rdf::OwnedTerm(dictionary_[rdf::vocab::kType]));
    } else if (!rdf::IsSchemaTriple({.p = id}) && !rdf::IsListLink(id)) {
      continue;
    }
    RETURN_IF_ERROR(server_.Export(selection, [&](const client::ExportPart& part) {
      KeepSchemaOf(part.statements, true, schema);
      return absl::OkStatus();
    }));
  }
  std::ranges::sort(schema);
  return schema;
}

absl::Status LoadClassifier::AddHierarchyTo(client::Loader& loader) {
  ASSIGN_OR_RETURN(others_, FetchOtherGraphs());
  std::vector<rdf::Quad> statements = std::move(loaded_);
  statements.insert(statements.end(), others_.begin(), others_.end());
  const size_t given = statements.size();
  RETURN_IF_ERROR(flags_.AddHierarchy(dictionary_, statements));

  // The note is new each time, which tells the server that the hierarchy is new too.
  const std::string graph(knowledge::kClassificationGraph);
  const std::string note =
      Cat("Found by Konclude at ", absl::FormatTime(absl::Now(), absl::UTCTimeZone()));
  statements.push_back({{dictionary_.Intern(rdf::OwnedTerm::Iri(graph)), rdf::vocab::kComment,
                         dictionary_.Intern(rdf::OwnedTerm::String(note))}});
  rdf::QuadBatch batch;
  const auto copy = [&](rdf::TermId id) { return batch.terms.Intern(dictionary_[id]); };
  for (const auto& [triple, _] : absl::MakeSpan(statements).subspan(given)) {
    batch.quads.push_back({{copy(triple.s), copy(triple.p), copy(triple.o)}});
  }
  return loader.Add(batch, graph);
}

absl::Status LoadClassifier::Confirm() {
  ASSIGN_OR_RETURN(std::vector<rdf::Quad> now, FetchOtherGraphs());
  // Declarations and lists of facts may come and go.
  const auto is_harmless = [](const rdf::Quad& quad) { return !rdf::IsAxiomPart(quad.triple); };
  std::erase_if(now, is_harmless);
  std::erase_if(others_, is_harmless);
  if (now == others_) return absl::OkStatus();
  RETURN_IF_ERROR(
      server_.Update(Cat("DROP SILENT GRAPH <", knowledge::kClassificationGraph, ">")).status());
  return absl::AbortedError(
      "the files are loaded, but someone changed the schema while Konclude ran, so its class "
      "hierarchy was dropped; repeat the command");
}

}  // namespace owlpost::cli
