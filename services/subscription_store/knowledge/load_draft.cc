#include "services/subscription_store/knowledge/load_draft.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/stored_blanks.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/term_scope.h"
#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "services/subscription_store/knowledge/blank_scope.h"

namespace owlpost::store {
namespace {

// `wanted` is sorted, as a search of a whole graph is.
void AppendDifference(const rdf::QuadSet& stated, rdf::TermId graph,
                      const std::vector<rdf::Triple>& wanted, rdf::Change& change) {
  auto next = wanted.begin();
  stated.Find(graph, {}, [&](const rdf::Triple& old) {
    for (; next != wanted.end() && *next < old; ++next) change.added.push_back({*next, graph});
    if (next != wanted.end() && *next == old) {
      ++next;
    } else {
      change.removed.push_back({old, graph});
    }
    return true;
  });
  for (; next != wanted.end(); ++next) change.added.push_back({*next, graph});
}

}  // namespace

LoadDraft::LoadDraft(rdf::Dictionary& dictionary,
                     std::shared_ptr<const rdf::jsonld::ContextResolver> contexts)
    : dictionary_(dictionary), contexts_(std::move(contexts)), id_(NewBlankScope()) {}

absl::Status LoadDraft::Add(const v1::LoadRequest& part) {
  const std::string place = Cat("part ", ++parts_, " of the load");
  for (const std::string& iri : part.replace_graphs()) {
    ASSIGN_OR_RETURN(const rdf::TermId graph, InternGraph(iri));
    Replace(graph);
  }
  ASSIGN_OR_RETURN(const rdf::TermId default_graph, InternGraph(part.graph()));
  absl::StatusOr<rdf::QuadBatch> quads = wire::Decode(part.quads());
  RETURN_IF_ERROR(At(place, quads.status()));
  AddQuads(*quads, Cat(id_, "s", part.blank_scope()), default_graph);
  if (part.has_document()) {
    const std::string& id = part.document().id();
    RETURN_IF_ERROR(At(id.empty() ? place : id, AddDocument(part.document(), default_graph)));
  }
  if (!part.last()) return absl::OkStatus();
  for (auto& [_, triples] : graphs_) {
    std::ranges::sort(triples);
    triples.erase(std::unique(triples.begin(), triples.end()), triples.end());
  }
  return absl::OkStatus();
}

absl::StatusOr<rdf::TermId> LoadDraft::InternGraph(std::string_view iri) {
  if (iri.empty()) return rdf::kNoTerm;
  RETURN_IF_ERROR(At("the graph's name", rdf::CheckIri(iri)));
  return dictionary_.Intern(rdf::OwnedTerm::Iri(iri));
}

absl::Status LoadDraft::AddDocument(const v1::Document& document, rdf::TermId default_graph) {
  ASSIGN_OR_RETURN(rdf::ReadOptions options, wire::ReadOptionsFor(document));
  options.context_cache = &contexts_;
  options.warn = [&](std::string_view message) {
    wire::AddWarning(Cat(rdf::Excerpt(document.id()), ": ", message), *summary_.mutable_warnings());
  };
  const std::string scope = Cat(id_, "d", parts_);
  return rdf::ReadQuadParts(document.content(), options, [&](rdf::QuadBatch& batch) {
    AddQuads(batch, scope, default_graph);
    return absl::OkStatus();
  });
}

void LoadDraft::AddQuads(rdf::QuadBatch& batch, std::string_view scope, rdf::TermId default_graph) {
  rdf::LabelStoredBlanks(scope, batch);
  summary_.set_statements(summary_.statements() + batch.quads.size());
  std::vector<rdf::TermId> ids = {default_graph};
  for (rdf::TermId id = 1; id <= batch.terms.size(); ++id)
    dictionary_.Prefetch(batch.terms.hash(id));
  for (rdf::TermId id = 1; id <= batch.terms.size(); ++id) {
    ids.push_back(dictionary_.Intern(batch.terms[id], batch.terms.hash(id)));
  }
  for (auto quad = batch.quads.begin(); quad != batch.quads.end();) {
    const rdf::TermId name = quad->graph, graph = ids[name];
    if (name == rdf::kNoTerm || !batch.terms[name].is_blank()) {
      Replace(graph);
    } else if (!graphs_.contains(graph)) {
      blank_graphs_[default_graph].push_back(graph);
    }
    std::vector<rdf::Triple>& triples = graphs_[graph];
    for (; quad != batch.quads.end() && quad->graph == name; ++quad) {
      triples.push_back(rdf::Renumber(quad->triple, ids));
    }
  }
}

void LoadDraft::Replace(rdf::TermId graph) {
  if (graphs_.try_emplace(graph).second) summary_.set_graphs(summary_.graphs() + 1);
}

Edit LoadDraft::TakeEdit(const Basis& basis) {
  Edit edit = {.blank_graphs = std::move(blank_graphs_)};
  std::vector<rdf::TermId> names;
  for (const auto& [graph, _] : graphs_) {
    names.push_back(graph);
    if (basis.blank_graphs.contains(graph)) edit.blank_graphs.try_emplace(graph);
  }
  for (const auto& [owner, _] : edit.blank_graphs) {
    const auto old = basis.blank_graphs.find(owner);
    if (old == basis.blank_graphs.end()) continue;
    names.insert(names.end(), old->second.begin(), old->second.end());
  }
  std::ranges::sort(names);
  for (const rdf::TermId graph : names) {
    AppendDifference(basis.stated, graph, std::exchange(graphs_[graph], {}), edit.change);
  }
  return edit;
}

}  // namespace owlpost::store
