#pragma once

#include <grpcpp/support/byte_buffer.h>

#include <atomic>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "common/notification/wire.h"
#include "common/rpc/bytes.h"
#include "common/rpc/queued_reactor.h"
#include "services/notifier/core/notifier.h"

namespace owlpost::notifier {

// A stream that carries a Consumer's notifications, in responses whose field 1 is a batch. It
// closes the consumer when the call is over.
template <typename Reactor>
class SinkReactor : public rpc::QueuedReactor<Reactor, grpc::ByteBuffer>, public Sink {
 public:
  bool HasRoom() override {
    if (this->queued() < kQueuedResponses) return true;
    wake_wanted_ = true;
    return this->queued() < kQueuedResponses;  // A write may have ended before it could see that.
  }

  void Send(std::string_view batch) override {
    std::string head;
    wire::AppendNumber(wire::BytesTag(1), head);
    wire::AppendNumber(batch.size(), head);
    this->Write(rpc::ToBuffer(head, batch));
  }

  void Fail(absl::Status status) override { this->End(status); }

 protected:
  // A consumer may be sent something, and so need waking, before the call that makes it returns.
  void WithConsumer(absl::FunctionRef<void(Consumer&)> use) {
    const std::lock_guard lock(consumer_mutex_);
    use(consumer_);
  }

  void Wake() {
    WithConsumer([](const Consumer& consumer) { consumer.Wake(); });
  }

  void OnOver() override {
    WithConsumer([](Consumer& consumer) { std::exchange(consumer, {}).Close(); });
  }

 private:
  static constexpr size_t kQueuedResponses = 2;

  void OnWritten() override {
    if (wake_wanted_.exchange(false)) Wake();
  }

  std::atomic<bool> wake_wanted_ = false;
  std::mutex consumer_mutex_;
  Consumer consumer_;
};

}  // namespace owlpost::notifier
