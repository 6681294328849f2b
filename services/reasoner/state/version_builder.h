#pragma once

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "common/rpc/wire/decode.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/reasoner/state/revision_maker.h"
#include "services/reasoner/state/version.h"

namespace owlpost::reasoner {

// Turns the store's snapshot, and then its changes, into versions of the knowledge. Not
// thread-safe.
class VersionBuilder {
 public:
  // `dictionary` and `feed` must outlive it and its versions.
  VersionBuilder(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed);

  absl::Status Add(const cluster::v1::FollowKnowledgeResponse& part);

  // Applies the parts added since the last call, and publishes the revision to the feed.
  std::shared_ptr<const Version> Finish(const cluster::v1::FollowKnowledgeResponse& last_part,
                                        v1::ReasoningReport& report);

 private:
  absl::Status AddStatements(const cluster::v1::Statements& statements);

  rdf::Dictionary& dictionary_;
  RevisionMaker revisions_;
  bool started_ = false;
  wire::TermList terms_;
  knowledge::Difference<knowledge::Statement> change_;
  rdf::jsonld::FixedContexts::Documents documents_;
  std::shared_ptr<rdf::jsonld::ContextCache> contexts_;  // Null if `documents_` has changed.
};

void Encode(const Contradiction& contradiction, v1::Contradiction& out);

}  // namespace owlpost::reasoner
