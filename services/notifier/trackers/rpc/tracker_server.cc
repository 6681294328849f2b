#include "services/notifier/trackers/rpc/tracker_server.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/rpc/queued_reactor.h"
#include "common/tracking/wire/edit_codec.h"
#include "common/tracking/wire/part_codec.h"
#include "owlpost/v1/tracker.grpc.pb.h"
#include "services/notifier/trackers/pump.h"
#include "services/notifier/trackers/tracker_stream.h"

namespace owlpost::trackers {
namespace {

using TrackReactor = grpc::ServerBidiReactor<v1::TrackRequest, v1::TrackResponse>;

// Returns false if no part is ready.
absl::StatusOr<bool> EncodeNextPart(TrackerStream& stream, const rdf::Dictionary& dictionary,
                                    v1::TrackResponse& out) {
  tracking::PartEncoder encoder(dictionary, out);
  const auto encode = [&](const rdf::Quad& quad, bool added) { return encoder.Add(quad, added); };
  ASSIGN_OR_RETURN(std::optional<Part> part, stream.Next(encode));
  if (!part) return false;
  out.set_cause(static_cast<v1::UpdateCause>(part->cause));
  out.set_revision(part->commit.position.revision);
  out.set_resume_token(std::move(part->resume_token));
  out.set_edits(part->edits);
  if (part->cause == tracking::Cause::kTransaction) {
    const rdf::TermId author = part->commit.author;
    if (author != rdf::kNoTerm) out.set_author(std::string(dictionary[author].text()));
    out.set_time_micros(absl::ToUnixMicros(part->commit.time));
  }
  return true;
}

absl::Duration ProgressInterval(const v1::TrackRequest& request) {
  const uint32_t millis = request.progress_interval_ms();
  return millis == 0 ? absl::Seconds(10) : absl::Milliseconds(std::max(millis, 10U));
}

// Requests are decoded in slow steps, as one may have many trackers.
class TrackCall final : public rpc::QueuedReactor<TrackReactor, v1::TrackResponse>,
                        public Pump::Job {
 public:
  void Begin(const std::shared_ptr<TrackCall>&, UpdateManager& manager, Pump& pump) {
    manager_ = &manager;
    pump_ = &pump;
    Read(request_);
  }

 private:
  static constexpr size_t kQueuedResponses = 2;

  void OnReadDone(bool ok) override {
    if (ok) {
      has_request_ = was_started_ = true;
      pump_->Wake(*this);
    } else if (!was_started_) {
      End(InvalidArgument("the call has no request"));
    }
  }

  void OnWritten() override { pump_->Wake(*this); }
  void OnOver() override { is_over_ = true; }

  Next QuickStep() override {
    if (has_request_) {
      if (!request_.put().empty()) return Next::kSlowStep;
      TakeAnyRequest();
    }
    if (stream_ == nullptr || queued() >= kQueuedResponses) return Next::kWait;
    if (stream_->NeedsSearch()) return Next::kSlowStep;
    v1::TrackResponse response;
    const absl::StatusOr<bool> ready = EncodeNextPart(*stream_, manager_->dictionary(), response);
    if (!ready.ok()) End(ready.status());
    if (!ready.value_or(false)) {
      if (ready.ok()) AskForProgressIfDue();
      return Next::kWait;
    }
    progress_due_ = absl::Now() + progress_interval_;
    Write(std::move(response));
    return Next::kQuickStep;
  }

  void SlowStep() override {
    TakeAnyRequest();
    if (stream_ != nullptr) stream_->Search(&is_over_);
  }

  void TakeAnyRequest() {
    if (!has_request_.exchange(false)) return;
    if (const absl::Status status = Take(request_); !status.ok()) return End(status);
    request_ = {};
    Read(request_);
  }

  absl::Status Take(const v1::TrackRequest& request) {
    ASSIGN_OR_RETURN(tracking::TrackerEdit edit, tracking::DecodeEdit(request));
    if (stream_ == nullptr) {
      for (const std::string& name : edit.remove) edit.put.erase(name);
      StreamRequest first = {std::move(edit.put), request.resume_token(), request.skip_snapshot()};
      ASSIGN_OR_RETURN(stream_, TrackerStream::Open(*manager_, std::move(first),
                                                    [this] { pump_->Wake(*this); }));
      progress_interval_ = ProgressInterval(request);
      progress_due_ = absl::Now() + progress_interval_;
    } else if (!edit.empty()) {
      RETURN_IF_ERROR(stream_->Edit(std::move(edit)));
    }
    if (request.await_revision() != 0) stream_->Await(request.await_revision());
    return absl::OkStatus();
  }

  void AskForProgressIfDue() {
    // An alarm keeps a little of a call's memory after its end, so none is set far ahead.
    constexpr absl::Duration kLongestAlarm = absl::Seconds(30);
    const absl::Time now = absl::Now();
    if (now >= progress_due_) {
      progress_due_ = now + progress_interval_;
      stream_->AskForProgress();
    }
    if (now < alarm_) return;
    alarm_ = std::min(progress_due_, now + kLongestAlarm);
    pump_->WakeAt(*this, alarm_);
  }

  UpdateManager* manager_ = nullptr;
  Pump* pump_ = nullptr;
  v1::TrackRequest request_;
  std::atomic<bool> has_request_ = false;
  std::atomic<bool> was_started_ = false;
  std::atomic<bool> is_over_ = false;

  // For the steps.
  absl::Duration progress_interval_;
  absl::Time progress_due_;
  absl::Time alarm_ = absl::InfinitePast();
  std::unique_ptr<TrackerStream> stream_;
};

}  // namespace

class TrackerServer::Service final : public v1::TrackerService::CallbackService {
 public:
  Service(const rdf::Dictionary& dictionary, knowledge::Feed& feed, const Limits& limits)
      : manager_(dictionary, feed, limits) {}

  void Stop() { manager_.Stop(); }

 private:
  TrackReactor* Track(grpc::CallbackServerContext*) override {
    return rpc::BeginStream<TrackCall>(manager_, pump_);
  }

  UpdateManager manager_;
  Pump pump_;
};

TrackerServer::TrackerServer(const rdf::Dictionary& dictionary, knowledge::Feed& feed,
                             Limits limits)
    : service_(std::make_unique<Service>(dictionary, feed, limits)) {}

TrackerServer::~TrackerServer() = default;

grpc::Service* TrackerServer::service() { return service_.get(); }
void TrackerServer::Stop() { service_->Stop(); }

}  // namespace owlpost::trackers
