#include "common/base/status.h"
#include "owlpost/v1/notifier.pb.h"
#include "services/notifier/rpc/sink_reactor.h"
#include "services/notifier/rpc/streams.h"

namespace owlpost::notifier {
namespace {

Window WindowOf(const v1::ConsumeRequest::Start& start) {
  Window window;
  if (start.max_outstanding() > 0) window.notifications = start.max_outstanding();
  if (start.max_outstanding_bytes() > 0) window.bytes = start.max_outstanding_bytes();
  return window;
}

class ConsumeStream final : public SinkReactor<ConsumeReactor> {
 public:
  void Begin(const std::shared_ptr<ConsumeStream>& self, Notifier& notifier) {
    self_ = self;
    notifier_ = &notifier;
    Read(buffer_);
  }

  void Report(absl::Span<const InboxState> states) override {
    constexpr size_t kStatesInAResponse = 50'000;
    for (size_t first = 0; first < states.size(); first += kStatesInAResponse) {
      v1::ConsumeResponse response;
      for (const InboxState& state : states.subspan(first, kStatesInAResponse)) {
        v1::ConsumeResponse::State& added = *response.add_states();
        added.set_inbox(state.inbox);
        added.set_uid(state.uid);
        added.set_active(state.active);
      }
      Write(rpc::ToBuffer(response.SerializeAsString()));
    }
  }

 private:
  void OnReadDone(bool ok) override {
    WithConsumer([&](Consumer& consumer) {
      if (!ok) {
        std::exchange(consumer, {}).Close([self = self_.lock()](const absl::Status& status) {
          self->End(status);
        });
      } else if (const absl::Status status = Handle(consumer); status.ok()) {
        Read(buffer_);
      } else {
        End(status);
      }
    });
  }

  absl::Status Handle(Consumer& consumer) {
    v1::ConsumeRequest request;
    if (!rpc::Parse(buffer_, request)) return InvalidArgument("the request is malformed");
    if (request.has_start() == std::exchange(started_, true)) {
      return InvalidArgument("the first request must have `start`, and no other may");
    }
    if (request.has_start()) {
      std::vector<Position> inboxes;
      for (const auto& inbox : request.start().inboxes()) {
        inboxes.push_back({inbox.name(), inbox.uid(), inbox.acknowledged()});
      }
      consumer = notifier_->Consume(std::move(inboxes), WindowOf(request.start()), self_.lock());
    }
    std::vector<Acknowledgement> acknowledgements;
    for (const auto& acknowledgement : request.acknowledgements()) {
      acknowledgements.push_back({acknowledgement.inbox(), acknowledgement.sequence()});
    }
    consumer.Acknowledge(acknowledgements);
    return absl::OkStatus();
  }

  std::weak_ptr<ConsumeStream> self_;
  Notifier* notifier_ = nullptr;
  grpc::ByteBuffer buffer_;
  bool started_ = false;
};

}  // namespace

ConsumeReactor* BeginConsume(Notifier& notifier) {
  return rpc::BeginStream<ConsumeStream>(notifier);
}

}  // namespace owlpost::notifier
