#include "services/matcher/live/rpc/live_server.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/rpc/queued_reactor.h"
#include "owlpost/cluster/v1/live_matcher.grpc.pb.h"
#include "services/matcher/live/runner.h"
#include "services/matcher/live/shape.h"

namespace owlpost::live {
namespace {

using Request = cluster::v1::RunLiveQueriesRequest;
using Response = cluster::v1::RunLiveQueriesResponse;
using Reactor = grpc::ServerBidiReactor<Request, Response>;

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

void EncodePart(const Part& part, const std::vector<std::string>& columns,
                v1::WatchResponse& encoded) {
  encoded.set_revision(part.revision);
  encoded.set_snapshot(part.snapshot);
  encoded.set_last(part.last);
  if (part.snapshot) encoded.mutable_variables()->Add(columns.begin(), columns.end());
  if (!part.added.empty()) EncodeRows(part.added, *encoded.mutable_added());
  if (!part.removed.empty()) EncodeRows(part.removed, *encoded.mutable_removed());
}

// The queries of one notifier. They take turns, a part at a time, so a large one delays no other.
class Session final : public rpc::QueuedReactor<Reactor, Response> {
 public:
  void Begin(const std::shared_ptr<Session>& self, Runner& runner) {
    self_ = self;
    runner_ = &runner;
    Read(request_);
  }

 private:
  // It waits for its outbox to wake it, or for its turn, or for the notifier to be ready.
  struct Query {
    std::shared_ptr<Outbox> outbox;
    std::vector<std::string> columns;
    bool running = false;
  };

  void OnReadDone(bool ok) override {
    if (!ok) return End(absl::OkStatus());
    if (request_.has_open()) Open(request_.open().id(), request_.open().watch());
    {
      const std::lock_guard lock(mutex_);
      turns_.insert(turns_.end(), request_.ready().begin(), request_.ready().end());
      for (const uint64_t id : request_.close()) Close(id);
      WriteIfIdle();
    }
    Read(request_);
  }

  void Open(uint64_t id, const v1::WatchRequest& watch) {
    Query query = {std::make_shared<Outbox>([weak = self_, id] {
      if (const std::shared_ptr<Session> session = weak.lock()) session->Wake(id);
    })};
    absl::StatusOr<sparql::Query> parsed = ParseLiveQuery(watch.query(), watch.base());
    query.running = parsed.ok();
    if (query.running) {
      query.columns = ColumnsOf(parsed->plan);
      runner_->Open(*std::move(parsed), ProgressInterval(watch), query.outbox);
    } else {
      query.outbox->Fail(parsed.status());
    }
    const std::lock_guard lock(mutex_);
    Close(id);  // Only a faulty notifier uses one twice.
    queries_[id] = std::move(query);
    turns_.push_back(id);
  }

  void Wake(uint64_t id) {
    const std::lock_guard lock(mutex_);
    turns_.push_back(id);
    WriteIfIdle();
  }

  void OnWritten() override {
    const std::lock_guard lock(mutex_);
    WriteIfIdle();
  }

  void OnOver() override {
    const std::lock_guard lock(mutex_);
    for (auto& [id, query] : std::exchange(queries_, {})) {
      if (query.running) runner_->Close(std::move(query.outbox));
    }
  }

  // These two need the lock.
  void Close(uint64_t id) {
    const auto closed = queries_.extract(id);
    if (closed && closed.mapped().running) runner_->Close(std::move(closed.mapped().outbox));
  }

  void WriteIfIdle() {
    if (queued() > 0) return;
    Response response;
    for (size_t bytes = 0; !turns_.empty() && bytes < Outbox::kPartBytes; turns_.pop_front()) {
      const auto query = queries_.find(turns_.front());
      if (query == queries_.end()) continue;
      const std::optional<absl::StatusOr<Part>> next = query->second.outbox->Take();
      if (!next) continue;
      Response::Item& item = *response.add_items();
      item.set_id(query->first);
      if (next->ok()) {
        EncodePart(**next, query->second.columns, *item.mutable_part());
      } else {
        item.set_error_code(next->status().raw_code());
        item.set_error_message(std::string(next->status().message()));
        Close(item.id());
      }
      bytes += item.ByteSizeLong();
    }
    if (!response.items().empty()) Write(std::move(response));
  }

  std::weak_ptr<Session> self_;
  Runner* runner_ = nullptr;
  Request request_;

  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, Query> queries_;
  std::deque<uint64_t> turns_;
};

}  // namespace

class LiveServer::Service final : public cluster::v1::LiveMatcherService::CallbackService {
 public:
  Service(rdf::Dictionary& dictionary, knowledge::Feed& feed, Limits limits)
      : runner_(dictionary, feed, limits) {}

  Reactor* RunLiveQueries(grpc::CallbackServerContext*) override {
    return rpc::BeginStream<Session>(runner_);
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
