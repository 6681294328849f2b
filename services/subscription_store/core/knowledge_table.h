#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "common/rdf/jsonld/context_resolver.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/subscription_store/core/feed.h"
#include "services/subscription_store/core/journal.h"
#include "services/subscription_store/core/load_draft.h"

namespace owlpost::store {

// The stated graphs and the JSON-LD contexts. Each change is whole or not at all, takes the next
// revision, and returns once that is in force. The statements stay in storage: memory holds only
// where each graph's are.
//
// Thread-safe.
class KnowledgeTable {
 public:
  using Part = cluster::v1::FollowKnowledgeResponse;
  using Follower = Feed<Part>::Follower;
  using Contexts = rdf::jsonld::FixedContexts::Documents;

  static absl::StatusOr<std::unique_ptr<KnowledgeTable>> Open(storage::Store& storage,
                                                              Rollout& rollout);
  KnowledgeTable(Journal journal, Rollout& rollout);

  absl::StatusOr<v1::LoadResponse> Load(LoadDraft& draft);

  absl::Status PutContext(const v1::Context& context);
  absl::Status DeleteContext(const std::string& url);
  absl::StatusOr<v1::Context> GetContext(const std::string& url) const;
  std::vector<std::string> ListContexts() const;

  // The contexts as they are now.
  std::shared_ptr<const rdf::jsonld::ContextResolver> ContextResolver() const;

  absl::StatusOr<std::unique_ptr<Follower>> Follow();

  // Passes a follower's report on to whoever made the revision. Call it before Applied().
  void Report(uint64_t revision, const v1::ReasoningReport& report);

 private:
  absl::Status ReadDirectory();
  absl::Status StageClearing(const Shelf& shelf, storage::WriteBatch& batch,
                             PartCutter<Part>& parts) const;

  // Makes the next revision, calling `landed` if it does. Unlocks `writing` to wait for it.
  absl::StatusOr<v1::ReasoningReport> Commit(std::unique_lock<std::mutex> writing,
                                             storage::WriteBatch batch, PartCutter<Part> parts,
                                             absl::FunctionRef<void()> landed);

  Rollout& rollout_;
  Feed<Part> feed_;

  std::mutex writing_;
  Journal journal_;
  absl::flat_hash_map<Shelf, std::vector<std::string>> segment_keys_;

  mutable std::mutex mutex_;  // Held only briefly.
  Contexts contexts_;
  absl::flat_hash_map<uint64_t, v1::ReasoningReport> awaited_reports_;
};

}  // namespace owlpost::store
