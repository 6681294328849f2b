#include <grpcpp/impl/codegen/proto_utils.h>

#include "common/rpc/queued_reactor.h"
#include "services/notifier/rpc/streams.h"

namespace owlpost::notifier {
namespace {

class DeliverStream final
    : public rpc::QueuedReactor<DeliverReactor, cluster::v1::DeliverResponse> {
 public:
  void Begin(const std::shared_ptr<DeliverStream>& self, Notifier& notifier) {
    deliverer_ = notifier.NewDeliverer([self](const absl::Status& status) {
      if (status.ok()) {
        self->Write({});
      } else {
        self->End(status);
      }
    });
    Read(request_);
  }

 private:
  enum class Reading { kYes, kPaused, kOver };

  static constexpr size_t kBatchesInHand = 1024;
  static constexpr size_t kBytesInHand = 16 << 20;

  void OnReadDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    reading_ = ok ? Reading::kPaused : Reading::kOver;
    if (ok) {
      bytes_in_hand_ += in_hand_.emplace_back(request_.matches().size());
      deliverer_->Deliver(std::move(*request_.mutable_publisher_id()),
                          std::move(*request_.mutable_matches()));
    }
    Proceed();
  }

  void OnWritten() override {
    const std::lock_guard lock(mutex_);
    bytes_in_hand_ -= in_hand_.front();
    in_hand_.pop_front();
    Proceed();
  }

  void OnOver() override { deliverer_.reset(); }

  void Proceed() {
    if (reading_ == Reading::kOver && in_hand_.empty()) return End(absl::OkStatus());
    if (reading_ == Reading::kPaused && in_hand_.size() < kBatchesInHand &&
        bytes_in_hand_ < kBytesInHand) {
      reading_ = Reading::kYes;
      Read(request_);
    }
  }

  std::optional<Deliverer> deliverer_;
  cluster::v1::DeliverRequest request_;

  std::mutex mutex_;
  Reading reading_ = Reading::kYes;
  std::deque<size_t> in_hand_;  // The size of each batch whose answer is yet to be written.
  size_t bytes_in_hand_ = 0;
};

}  // namespace

DeliverReactor* BeginDeliver(Notifier& notifier) {
  return rpc::BeginStream<DeliverStream>(notifier);
}

}  // namespace owlpost::notifier
