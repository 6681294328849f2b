#include "services/matcher/live/rpc/live_server.h"

#include <algorithm>
#include <utility>

#include "common/rpc/queued_reactor.h"
#include "owlpost/cluster/v1/live_matcher.grpc.pb.h"
#include "services/matcher/live/runner.h"
#include "services/matcher/live/shape.h"

namespace owlpost::live {
namespace {

using Response = cluster::v1::RunLiveQueryResponse;
using Reactor = grpc::ServerWriteReactor<Response>;

std::chrono::milliseconds ProgressInterval(const v1::WatchRequest& request) {
  const uint32_t asked = request.progress_interval_millis();
  return std::chrono::milliseconds(asked == 0 ? 10'000 : std::max<uint32_t>(asked, 10));
}

void EncodeRows(const std::vector<Row>& rows, v1::WatchResponse::Rows& encoded) {
  encoded.set_count(rows.size());
  for (std::string_view row : rows) {
    while (!row.empty()) {
      const std::string_view cell = TakeCell(row).bytes();
      encoded.add_cells(cell.data(), cell.size());
    }
  }
}

// Takes the next part from the outbox only when the last has been written.
class QueryStream final : public rpc::QueuedReactor<Reactor, Response> {
 public:
  void Begin(const std::shared_ptr<QueryStream>& self, Runner& runner,
             const v1::WatchRequest& request) {
    absl::StatusOr<sparql::Query> query = ParseLiveQuery(request.query(), request.base());
    if (!query.ok()) return End(query.status());
    columns_ = ColumnsOf(query->plan);
    runner_ = &runner;
    outbox_ = std::make_shared<Outbox>([weak = std::weak_ptr(self)] {
      if (const std::shared_ptr<QueryStream> stream = weak.lock()) stream->WriteNext();
    });
    runner.Open(*std::move(query), ProgressInterval(request), outbox_);
    WriteNext();
  }

 private:
  void WriteNext() {
    const std::optional<absl::StatusOr<Part>> next = outbox_->Take();
    if (!next) return;
    if (!next->ok()) return End(next->status());
    const Part& part = **next;
    Response response;
    v1::WatchResponse& encoded = *response.mutable_part();
    encoded.set_revision(part.revision);
    encoded.set_snapshot(part.snapshot);
    encoded.set_last(part.last);
    if (part.snapshot) encoded.mutable_variables()->Add(columns_.begin(), columns_.end());
    if (!part.added.empty()) EncodeRows(part.added, *encoded.mutable_added());
    if (!part.removed.empty()) EncodeRows(part.removed, *encoded.mutable_removed());
    Write(std::move(response));
  }

  void OnWritten() override { WriteNext(); }

  void OnOver() override {
    if (outbox_ != nullptr) runner_->Close(outbox_);
  }

  Runner* runner_ = nullptr;
  std::shared_ptr<Outbox> outbox_;
  std::vector<std::string> columns_;
};

}  // namespace

class LiveServer::Service final : public cluster::v1::LiveMatcherService::CallbackService {
 public:
  Service(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits)
      : runner_(dictionary, feed, limits) {}

  Reactor* RunLiveQuery(grpc::CallbackServerContext*,
                        const cluster::v1::RunLiveQueryRequest* request) override {
    return rpc::BeginStream<QueryStream>(runner_, request->watch());
  }

  Runner& runner() { return runner_; }

 private:
  Runner runner_;
};

LiveServer::LiveServer(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits)
    : service_(std::make_unique<Service>(dictionary, feed, limits)) {}

LiveServer::~LiveServer() = default;

grpc::Service* LiveServer::service() { return service_.get(); }

void LiveServer::Start() { service_->runner().Start(); }

void LiveServer::Stop() { service_->runner().Stop(); }

}  // namespace owlpost::live
