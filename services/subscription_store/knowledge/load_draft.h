#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/rdf/batch.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/jsonld/context_cache.h"
#include "owlpost/v1/knowledge.pb.h"
#include "services/subscription_store/knowledge/edit.h"

namespace owlpost::store {

// The parts of one load, checked and numbered as they arrive, while other writers go on.
class LoadDraft {
 public:
  // `dictionary` must outlive it.
  LoadDraft(rdf::Dictionary& dictionary,
            std::shared_ptr<const rdf::jsonld::ContextResolver> contexts);

  // After an error the draft is of no more use.
  absl::Status Add(const v1::LoadRequest& part);

  // Has the counts and the warnings.
  const v1::LoadResponse& summary() const { return summary_; }

  // Once the part marked `last` has been added. Only the statements that differ are in the result,
  // so loading a graph again with one change costs the followers little.
  Edit TakeEdit(const Basis& basis);

 private:
  absl::StatusOr<rdf::TermId> InternGraph(std::string_view iri);
  absl::Status AddDocument(const v1::Document& document, rdf::TermId default_graph);
  void AddQuads(rdf::QuadBatch& batch, std::string_view scope, rdf::TermId default_graph);
  void Replace(rdf::TermId graph);

  rdf::Dictionary& dictionary_;
  rdf::jsonld::ContextCache contexts_;
  const std::string id_;  // Sets this load's blank nodes apart from all others.
  uint64_t parts_ = 0;
  absl::flat_hash_map<rdf::TermId, std::vector<rdf::Triple>> graphs_;  // All that it replaces.
  BlankGraphs blank_graphs_;
  v1::LoadResponse summary_;
};

}  // namespace owlpost::store
