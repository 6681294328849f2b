#include "sdk/cpp/internal/publish_stream.h"

#include <grpcpp/channel.h>

#include <random>

#include "common/base/strings.h"
#include "common/rpc/status.h"
#include "owlpost/v1/publish.grpc.pb.h"

namespace owlpost::client {
namespace {

constexpr size_t kQueuedPublications = 64;
constexpr size_t kQueuedBytes = 16 << 20;

std::string RandomPublisherId() {
  std::random_device random;
  std::string id;
  for (int i = 0; i < 4; ++i) Append(id, absl::Hex(random(), absl::kZeroPad8));
  return id;
}

}  // namespace

struct PublishStream::Call {
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::PublishStreamRequest, v1::PublishStreamResponse>>
      stream;
  bool over = false;  // Guarded by the mutex.
};

PublishStream::PublishStream(std::shared_ptr<const Connection> connection,
                             std::function<void(const v1::Receipt&)> on_receipt)
    : connection_(std::move(connection)),
      on_receipt_(std::move(on_receipt)),
      publisher_id_(RandomPublisherId()),
      backoff_(*connection_),
      writer_(&PublishStream::Run, this) {}

PublishStream::~PublishStream() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  writable_.notify_one();
  writer_.join();
}

absl::Status PublishStream::AwaitRoom() {
  std::unique_lock lock(mutex_);
  answered_.wait(lock, [this] {
    return !failure_.ok() || (queue_.size() < kQueuedPublications && queued_bytes_ < kQueuedBytes);
  });
  return failure_;
}

void PublishStream::Send(v1::Publication publication) {
  const size_t bytes = publication.ByteSizeLong();
  const auto request = std::make_shared<v1::PublishStreamRequest>();
  v1::Publication& numbered = *request->mutable_publication() = std::move(publication);
  numbered.set_publisher_id(publisher_id_);
  {
    const std::lock_guard lock(mutex_);
    numbered.set_sequence(next_sequence_);
    next_sequence_ += numbered.events().ids_size() + numbered.documents_size();
    queue_.push_back({request, bytes});
    queued_bytes_ += bytes;
    ++sent_;
  }
  writable_.notify_one();
}

absl::Status PublishStream::Flush() {
  std::unique_lock lock(mutex_);
  answered_.wait(lock, [this, sent = sent_] { return !failure_.ok() || completed_ >= sent; });
  return failure_;
}

size_t PublishStream::unanswered() const {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

void PublishStream::Run() {
  const auto stub = v1::PublishService::NewStub(connection_->channel);
  std::unique_lock lock(mutex_);
  while (failure_.ok()) {
    writable_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    if (stopping_) return;
    lock.unlock();
    backoff_.AwaitNextTry();
    Call call;
    call.stream = stub->PublishStream(&call.context);
    std::thread reader(&PublishStream::ReadAll, this, std::ref(call));
    WriteAll(call);
    reader.join();
    absl::Status status = rpc::FromGrpc(call.stream->Finish());
    if (status.ok()) status = absl::UnavailableError("it ended the stream");
    // A call that is lost while it is idle has lost nothing, and is opened again when needed.
    lock.lock();
    if (stopping_ || queue_.empty()) continue;
    lock.unlock();
    status = backoff_.Failed(status);
    lock.lock();
    failure_ = status;
  }
  answered_.notify_all();
}

void PublishStream::WriteAll(Call& call) {
  std::unique_lock lock(mutex_);
  for (uint64_t next = sent_ - queue_.size();; ++next) {
    writable_.wait(lock, [&] { return stopping_ || call.over || next < sent_; });
    if (stopping_) call.context.TryCancel();
    if (stopping_ || call.over) return;
    const auto request = queue_[queue_.size() - (sent_ - next)].request;
    lock.unlock();
    if (!call.stream->Write(*request)) return;
    lock.lock();
  }
}

void PublishStream::ReadAll(Call& call) {
  for (v1::PublishStreamResponse response; call.stream->Read(&response);) {
    backoff_.Succeeded();
    std::unique_lock lock(mutex_);
    if (queue_.empty()) continue;
    const Queued answered = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= answered.bytes;
    lock.unlock();
    on_receipt_(response.receipt());
    lock.lock();
    ++completed_;
    lock.unlock();
    answered_.notify_all();
  }
  const std::lock_guard lock(mutex_);
  call.over = true;
  writable_.notify_one();
}

}  // namespace owlpost::client
