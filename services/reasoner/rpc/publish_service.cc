#include "services/reasoner/rpc/publish_service.h"

#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/blocking_queue.h"
#include "common/base/status.h"
#include "common/rpc/status.h"

namespace owlpost::reasoner {

// Carries one publisher's matches to the notifier, in order, on a stream that it opens when the
// first event matches. Deliver() and AwaitSync() may each have a thread.
class PublishService::Courier {
 public:
  explicit Courier(PublishService& service) : service_(service) {}

  ~Courier() {
    if (stream_ == nullptr || finished_) return;
    Cancel();
    stream_->Finish();
  }

  // The second stage. Calls `sent` after each message, for which AwaitSync() must then be called.
  // Gives the receipt if the batch ends a publication.
  absl::StatusOr<std::optional<v1::Receipt>> Deliver(FlightPtr flight,
                                                     absl::FunctionRef<absl::Status()> sent) {
    Batch& batch = flight->batch;
    RETURN_IF_ERROR(flight->calls.Finish());
    if (!batch.events.empty()) {
      const auto ask_again = [&](uint32_t shard, uint32_t first_event) {
        return flight->calls.AskAgain(shard, first_event);
      };
      const auto send = [&](std::string& matches) {
        Send(batch.publisher_id, matches);
        return sent();
      };
      ASSIGN_OR_RETURN(const uint64_t count, service_.mergers_.Borrow()->Merge(
                                                 batch, flight->calls.answers(), ask_again, send));
      notifications_ += count;
    }
    if (batch.receipt) batch.receipt->set_notifications(std::exchange(notifications_, 0));
    return std::move(batch.receipt);
  }

  // Waits for the answer to the oldest message that has none.
  absl::Status AwaitSync() {
    cluster::v1::DeliverResponse synced;
    if (stream_->Read(&synced)) return absl::OkStatus();
    const std::lock_guard lock(writing_);
    finished_ = true;
    const grpc::Status failure = stream_->Finish();
    if (failure.error_code() == grpc::RESOURCE_EXHAUSTED) return rpc::FromGrpc(failure);
    return absl::UnavailableError(Cat("delivery failed: ", failure.error_message()));
  }

  // Ends the waits of both threads.
  void Cancel() { call_.TryCancel(); }

 private:
  // If the write fails, so does the read that follows it, which learns why.
  void Send(const std::string& publisher_id, std::string& matches) {
    const std::lock_guard lock(writing_);
    if (finished_) return;
    if (stream_ == nullptr) stream_ = service_.peers_.notifier->Deliver(&call_);
    request_.set_publisher_id(publisher_id);
    request_.mutable_matches()->swap(matches);
    stream_->Write(request_);
    request_.mutable_matches()->swap(matches);
  }

  PublishService& service_;
  grpc::ClientContext call_;
  std::mutex writing_;  // Finish() must not overlap a write.
  std::unique_ptr<
      grpc::ClientReaderWriter<cluster::v1::DeliverRequest, cluster::v1::DeliverResponse>>
      stream_;
  bool finished_ = false;
  cluster::v1::DeliverRequest request_;
  uint64_t notifications_ = 0;
};

// One call of PublishStream.
class PublishService::Pipeline {
 public:
  Pipeline(PublishService& service, grpc::ServerContext& call, Stream& stream)
      : service_(service), call_(call), stream_(stream), courier_(service) {}

  absl::Status Run() {
    std::jthread delivering([this] {
      Break(Deliver());
      steps_.Close();
    });
    std::jthread acknowledging([this] { Break(Acknowledge()); });
    // If a publication is refused, those before it still get their receipts.
    const absl::Status expanded = Expand();
    flights_.Close();
    delivering.join();
    acknowledging.join();
    return failure_.ok() ? expanded : failure_;
  }

 private:
  static absl::Status Ended() { return absl::CancelledError("the stream has ended"); }

  absl::Status Expand() {
    for (v1::PublishStreamRequest request; stream_.Read(&request);) {
      RETURN_IF_ERROR(service_.Expand(request.publication(), [&](FlightPtr flight) {
        return flights_.Push(std::move(flight)) ? absl::OkStatus() : Ended();
      }));
    }
    return absl::OkStatus();
  }

  absl::Status Deliver() {
    const auto sent = [&] { return steps_.Push(std::nullopt) ? absl::OkStatus() : Ended(); };
    while (std::optional<FlightPtr> flight = flights_.Pop()) {
      ASSIGN_OR_RETURN(std::optional<v1::Receipt> receipt,
                       courier_.Deliver(*std::move(flight), sent));
      if (receipt && !steps_.Push(std::move(receipt))) return Ended();
    }
    return absl::OkStatus();
  }

  absl::Status Acknowledge() {
    v1::PublishStreamResponse response;
    while (std::optional<Step> step = steps_.Pop()) {
      if (!step->has_value()) {
        RETURN_IF_ERROR(courier_.AwaitSync());
        continue;
      }
      *response.mutable_receipt() = std::move(**step);
      if (!stream_.Write(response)) return Ended();
    }
    return absl::OkStatus();
  }

  // Unless `status` is OK, ends the call and the waits of all three threads.
  void Break(const absl::Status& status) {
    if (status.ok()) return;
    std::call_once(broken_, [&] {
      failure_ = status;
      rpc::Abort(call_, status);
      flights_.Close();
      steps_.Close();
      courier_.Cancel();
    });
  }

  // A receipt to send, or else a sync to wait for.
  using Step = std::optional<v1::Receipt>;

  PublishService& service_;
  grpc::ServerContext& call_;
  Stream& stream_;
  Courier courier_;
  BlockingQueue<FlightPtr> flights_{4};
  BlockingQueue<Step> steps_{256};
  std::once_flag broken_;
  absl::Status failure_;
};

PublishService::PublishService(const rdf::Dictionary& dictionary, const Pins& pins,
                               const Peers& peers)
    : pins_(pins),
      peers_(peers),
      makers_([] { return std::make_unique<BatchMaker>(); }),
      mergers_([] { return std::make_unique<MatchMerger>(); }),
      flights_([&dictionary] { return std::make_unique<Flight>(dictionary); }) {}

grpc::Status PublishService::Publish(grpc::ServerContext* call, const v1::PublishRequest* request,
                                     v1::PublishResponse* response) {
  Courier courier(*this);
  return rpc::ToGrpc(Expand(request->publication(), [&](FlightPtr flight) {
    ASSIGN_OR_RETURN(std::optional<v1::Receipt> receipt,
                     courier.Deliver(std::move(flight), [&] { return courier.AwaitSync(); }));
    if (!receipt) return call->IsCancelled() ? absl::CancelledError() : absl::OkStatus();
    *response->mutable_receipt() = *std::move(receipt);
    return absl::OkStatus();
  }));
}

grpc::Status PublishService::PublishStream(grpc::ServerContext* call, Stream* stream) {
  return rpc::ToGrpc(Pipeline(*this, *call, *stream).Run());
}

absl::Status PublishService::Expand(const v1::Publication& publication,
                                    absl::FunctionRef<absl::Status(FlightPtr)> take) {
  ASSIGN_OR_RETURN(std::shared_ptr<const Pin> pin, pins_.Current());
  const Pool<BatchMaker>::Loan maker = makers_.Borrow();
  RETURN_IF_ERROR(maker->Start(publication, std::move(pin), absl::Now()));
  absl::Status status;
  for (bool last = false; !last && status.ok();) {
    FlightPtr flight(flights_.Borrow().release(), {{&flights_}});
    maker->Fill(flight->batch);
    last = flight->batch.receipt.has_value();
    if (!flight->batch.events.empty()) flight->calls.Start(peers_.shards, flight->batch.request);
    status = take(std::move(flight));
  }
  maker->Abandon();
  return status;
}

}  // namespace owlpost::reasoner
