#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "common/knowledge/feed.h"
#include "common/rdf/jsonld/context_resolver.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/subscription_store/core/feed.h"
#include "services/subscription_store/knowledge/edit.h"
#include "services/subscription_store/knowledge/statement_log.h"

namespace owlpost::store {

// The stated graphs and the JSON-LD contexts. Transactions run one at a time. Each is whole or not
// at all, takes the next revision, and returns once that is in force.
//
// It has no index of the statements. It reads the copy that its process keeps anyway, by following
// this table, so that a single server holds them once. Thread-safe.
class KnowledgeTable {
 public:
  using Part = cluster::v1::FollowKnowledgeResponse;
  using Follower = Feed<Part>::Follower;
  using Contexts = rdf::jsonld::FixedContexts::Documents;

  struct Committed {
    v1::Outcome outcome;
    v1::ReasoningReport report;
  };

  // The arguments must outlive it. Some Follower must publish to `copy`, in the ids of
  // `dictionary`.
  static absl::StatusOr<std::unique_ptr<KnowledgeTable>> Open(storage::Store& storage,
                                                              Rollout& rollout,
                                                              rdf::Dictionary& dictionary,
                                                              const knowledge::Feed& copy);

  rdf::Dictionary& dictionary() const { return dictionary_; }

  // Commits what `plan` makes of the latest revision. Errors are those of v1::KnowledgeService.
  absl::StatusOr<Committed> Transact(const v1::TransactionOptions& options,
                                     absl::FunctionRef<absl::StatusOr<Edit>(const Basis&)> plan);

  absl::Status PutContext(const v1::Context& context);
  absl::Status DeleteContext(const std::string& url);
  absl::StatusOr<v1::Context> GetContext(const std::string& url) const;
  std::vector<std::string> ListContexts() const;

  // The contexts as they are now.
  std::shared_ptr<const rdf::jsonld::ContextResolver> ContextResolver() const;

  absl::StatusOr<std::unique_ptr<Follower>> Follow();

  // Passes a follower's report on to whoever made the revision. Call it before Applied().
  void Report(const v1::ReasoningReport& report);

 private:
  KnowledgeTable(StatementLog log, Rollout& rollout, rdf::Dictionary& dictionary,
                 const knowledge::Feed& copy);

  absl::Status ReadRecords();
  storage::WriteBatch RecordsOf(const Edit& edit) const;
  void Remember(const Edit& edit);

  // These need `writing_`.
  absl::StatusOr<std::shared_ptr<const knowledge::Revision>> Latest() const;
  absl::StatusOr<Committed> Commit(const v1::TransactionOptions& options, Edit edit);
  absl::Status Checkpoint(std::unique_lock<std::mutex>& writing, const std::stop_token& stop);

  Rollout& rollout_;
  rdf::Dictionary& dictionary_;
  const knowledge::Feed& copy_;
  Feed<Part> feed_;

  std::mutex writing_;
  StatementLog log_;
  BlankGraphs blank_graphs_;
  std::condition_variable_any wasteful_;

  mutable std::mutex mutex_;  // Held only briefly.
  Contexts contexts_;
  std::shared_ptr<const rdf::jsonld::ContextResolver> resolver_;
  v1::ReasoningReport report_;

  std::jthread checkpointing_;
};

}  // namespace owlpost::store
