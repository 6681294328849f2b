#include "services/subscription_store/core/load_draft.h"

#include <algorithm>
#include <random>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/stored_blanks.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"
#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "owlpost/cluster/v1/store.pb.h"

namespace owlpost::store {
namespace {

std::string RandomLoadId() {
  std::random_device random;
  return Cat(absl::Hex(std::uniform_int_distribution<uint64_t>()(random), absl::kZeroPad16));
}

absl::Status RefuseSpecialGraph(std::string_view iri) {
  if (iri != "urn:owlpost:event" && iri != "urn:owlpost:knowledge") return absl::OkStatus();
  return InvalidArgument("the graph <", iri, "> has a meaning of its own; load into another");
}

absl::StatusOr<Shelf> ShelfOfGraph(std::string_view iri) {
  if (iri.empty()) return Shelf();
  RETURN_IF_ERROR(At("the graph's name", rdf::CheckIri(iri)));
  RETURN_IF_ERROR(RefuseSpecialGraph(iri));
  return Shelf(rdf::OwnedTerm::Iri(iri).term().bytes());
}

// `numbers` is scratch memory: a zero for each term of the table, before and after.
std::string EncodeSegment(std::string_view graph, absl::Span<const rdf::Quad> quads,
                          const rdf::TermTable& terms, std::vector<uint32_t>& numbers) {
  cluster::v1::GraphSegment segment;
  segment.set_graph(std::string(graph));
  for (const auto& [triple, _] : quads) {
    for (const rdf::TermId id : {triple.s, triple.p, triple.o}) {
      if (numbers[id] == 0) numbers[id] = wire::AppendTerm(terms[id], *segment.mutable_terms());
      segment.add_added(numbers[id]);
    }
  }
  for (const auto& [triple, _] : quads)
    numbers[triple.s] = numbers[triple.p] = numbers[triple.o] = 0;
  return segment.SerializeAsString();
}

}  // namespace

LoadDraft::LoadDraft(std::shared_ptr<const rdf::jsonld::ContextResolver> contexts)
    : contexts_(std::move(contexts)), id_(RandomLoadId()) {}

absl::Status LoadDraft::Add(const v1::LoadRequest& part) {
  const std::string place = Cat("part ", ++parts_, " of the load");
  for (const std::string& iri : part.replace_graphs()) {
    ASSIGN_OR_RETURN(const Shelf graph, ShelfOfGraph(iri));
    Replace(graph);
  }
  ASSIGN_OR_RETURN(const Shelf default_graph, ShelfOfGraph(part.graph()));
  absl::StatusOr<rdf::QuadBatch> quads = wire::Decode(part.quads());
  RETURN_IF_ERROR(At(place, quads.status()));
  RETURN_IF_ERROR(AddQuads(*quads, Cat(id_, "s", part.blank_scope()), default_graph));
  if (!part.has_document()) return absl::OkStatus();
  const std::string& id = part.document().id();
  return At(id.empty() ? place : id, AddDocument(part.document(), default_graph));
}

absl::Status LoadDraft::AddDocument(const v1::Document& document, const Shelf& default_graph) {
  ASSIGN_OR_RETURN(rdf::ReadOptions options, wire::ReadOptionsFor(document));
  options.context_cache = &contexts_;
  options.warn = [&](std::string_view message) {
    wire::AddWarning(Cat(rdf::Excerpt(document.id()), ": ", message), *summary_.mutable_warnings());
  };
  const std::string scope = Cat(id_, "d", parts_);
  return rdf::ReadQuadParts(document.content(), options, [&](rdf::QuadBatch& batch) {
    return AddQuads(batch, scope, default_graph);
  });
}

absl::Status LoadDraft::AddQuads(rdf::QuadBatch& batch, std::string_view scope,
                                 const Shelf& default_graph) {
  rdf::LabelStoredBlanks(scope, batch);
  summary_.set_statements(summary_.statements() + batch.quads.size());
  std::ranges::stable_sort(batch.quads, {}, &rdf::Quad::graph);
  std::vector<uint32_t> numbers(batch.terms.size() + 1);
  for (auto begin = batch.quads.begin(), end = begin; begin != batch.quads.end(); begin = end) {
    end = std::ranges::upper_bound(batch.quads, begin->graph, {}, &rdf::Quad::graph);
    const rdf::Term graph = begin->graph == rdf::kNoTerm ? rdf::Term::FromBytes(default_graph)
                                                         : batch.terms[begin->graph];
    Shelf shelf(graph.bytes());
    if (!graph.empty() && graph.is_blank()) {
      shelf = kBlankGraphsShelfPrefix + default_graph;
      replaced_.insert(shelf);
    } else {
      if (!graph.empty()) RETURN_IF_ERROR(RefuseSpecialGraph(graph.text()));
      Replace(shelf);
    }
    const absl::Span<const rdf::Quad> quads(&*begin, end - begin);
    segments_.push_back({shelf, EncodeSegment(graph.bytes(), quads, batch.terms, numbers)});
  }
  return absl::OkStatus();
}

void LoadDraft::Replace(const Shelf& graph) {
  if (!replaced_.insert(graph).second) return;
  replaced_.insert(kBlankGraphsShelfPrefix + graph);
  summary_.set_graphs(summary_.graphs() + 1);
}

}  // namespace owlpost::store
