#pragma once

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "common/rpc/wire/decode.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/reasoner/state/version.h"

namespace owlpost::reasoner {

// Turns the store's feed into versions of the knowledge. Not thread-safe.
class VersionBuilder {
 public:
  // `dictionary` must outlive it and its versions.
  VersionBuilder(rdf::Dictionary& dictionary, Mode mode);

  absl::Status Add(const cluster::v1::FollowKnowledgeResponse& part);

  // Applies the parts added since the last call. Only the statements that differ reach the
  // reasoner, so loading a graph again with one change costs little.
  std::shared_ptr<const Version> Finish(uint64_t revision, v1::ReasoningReport& report);

 private:
  absl::Status AddSegment(const cluster::v1::GraphSegment& segment);
  rdf::TermId InternGraph(std::string_view name);
  rdf::Change TakeNetChange();

  rdf::Dictionary& dictionary_;
  Reasoner reasoner_;
  wire::TermList terms_;
  std::vector<rdf::TermId> cleared_;
  std::vector<rdf::Quad> added_;
  rdf::jsonld::FixedContexts::Documents documents_;
  std::shared_ptr<rdf::jsonld::ContextCache> contexts_;  // Null if `documents_` has changed.
};

void Encode(const Contradiction& contradiction, v1::Contradiction& out);

}  // namespace owlpost::reasoner
