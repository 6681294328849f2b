#include "services/subscription_store/rpc/peers.h"

#include <grpcpp/channel.h>

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "common/base/status.h"

namespace owlpost::store {
namespace {

constexpr size_t kReportedInFull = 100;
constexpr int kMostReports = 1000;
constexpr size_t kDescribedBytes = size_t{1} << 20;  // In one round of calls.

absl::Status Unless(const grpc::Status& status, std::string_view what) {
  if (status.ok()) return absl::OkStatus();
  return absl::UnavailableError(Cat("cannot ", what, ": ", status.error_message()));
}

// A broken ontology can give thousands of warnings, and clients take 4 MiB by default.
void AddReport(v1::SubscriptionReport& report, size_t& bytes, v1::SubscriptionChanges& changes) {
  constexpr size_t kMostReportBytes = size_t{2} << 20;
  if (!report.warnings().empty()) changes.set_warned(changes.warned() + 1);
  if (report.name().empty() || changes.reports_size() >= kMostReports ||
      bytes >= kMostReportBytes) {
    return;
  }
  bytes += report.ByteSizeLong();
  *changes.add_reports() = std::move(report);
}

}  // namespace

void Peers::Connect(const std::vector<std::shared_ptr<grpc::Channel>>& shards,
                    const std::shared_ptr<grpc::Channel>& notifier) {
  for (const auto& shard : shards) shards_.push_back(cluster::v1::MatcherService::NewStub(shard));
  notifier_ = cluster::v1::DeliveryService::NewStub(notifier);
}

absl::Status Peers::CreateInboxes(const Subscriptions& subscriptions) const {
  constexpr int kInboxesAtOnce = 50'000;
  absl::flat_hash_set<std::string_view> seen;
  for (auto next = subscriptions.begin(); next != subscriptions.end();) {
    cluster::v1::CreateInboxesRequest request;
    for (; next != subscriptions.end() && request.names_size() < kInboxesAtOnce; ++next) {
      if (seen.insert(next->inbox()).second) request.add_names(next->inbox());
    }
    grpc::ClientContext call;
    cluster::v1::CreateInboxesResponse response;
    RETURN_IF_ERROR(
        Unless(notifier_->CreateInboxes(&call, request, &response), "make the inboxes"));
  }
  return absl::OkStatus();
}

absl::Status Peers::Describe(const Subscriptions& subscriptions, Session session,
                             v1::SubscriptionChanges& changes) const {
  size_t report_bytes = 0;
  for (size_t next = 0; next < subscriptions.size();) {
    const bool in_full = next < kReportedInFull;
    const size_t end = std::min(subscriptions.size(), in_full ? kReportedInFull : SIZE_MAX);
    std::vector<cluster::v1::DescribeRequest> requests(shards_.size());
    std::vector<std::pair<uint32_t, int>> places;  // Of each subscription: its shard and position.
    for (size_t bytes = 0; next < end && bytes < kDescribedBytes; ++next) {
      const uint32_t shard = ShardOf(subscriptions[next].name(), shards_.size());
      places.emplace_back(shard, requests[shard].subscriptions_size());
      *requests[shard].add_subscriptions() = subscriptions[next];
      bytes += subscriptions[next].query().size();
    }

    std::vector<cluster::v1::DescribeResponse> responses(shards_.size());
    for (uint32_t shard = 0; shard < shards_.size(); ++shard) {
      cluster::v1::DescribeRequest& request = requests[shard];
      if (request.subscriptions().empty()) continue;
      request.set_shard(shard);
      request.set_session(session);
      request.set_in_full(in_full);
      grpc::ClientContext call;
      RETURN_IF_ERROR(Unless(shards_[shard]->Describe(&call, request, &responses[shard]),
                             "report on the subscriptions, which are in force"));
      if (responses[shard].reports_size() != request.subscriptions_size()) {
        return absl::InternalError("a shard's reports are malformed");
      }
    }
    for (const auto& [shard, at] : places) {
      AddReport(*responses[shard].mutable_reports(at), report_bytes, changes);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::SubscriptionReport> Peers::Describe(const v1::Subscription& subscription,
                                                       Session session) const {
  v1::SubscriptionChanges changes;
  RETURN_IF_ERROR(Describe(Subscriptions{subscription}, session, changes));
  return changes.reports(0);
}

}  // namespace owlpost::store
