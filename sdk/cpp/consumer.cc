#include "sdk/cpp/consumer.h"

#include "common/base/status.h"
#include "owlpost/v1/notifier.pb.h"
#include "sdk/cpp/internal/convert.h"
#include "sdk/cpp/internal/notification_stream.h"

namespace owlpost::client {
namespace {

absl::Status Malformed() { return absl::DataLossError("the server's response is malformed"); }

}  // namespace

class Consumer::State final : public NotificationStream {
 public:
  State(std::shared_ptr<const Connection> connection, std::vector<std::string> inboxes,
        ConsumeOptions options)
      : NotificationStream(std::move(connection), "/owlpost.v1.NotifierService/Consume"),
        options_(options) {
    for (std::string& name : inboxes) places_.push_back({std::move(name)});
  }

  using NotificationStream::Finish;

  const std::string& NameOf(uint32_t inbox) const { return places_[inbox].name; }

  void Acknowledge(Notifications notifications) {
    request_.Clear();
    // Backwards, so that only each inbox's last one is sent.
    for (size_t at = notifications.size(); at-- > 0;) {
      const Notification& one = notifications[at];
      Place& place = places_[one.inbox];
      if (one.sequence <= place.acknowledged) continue;
      place.acknowledged = one.sequence;
      v1::ConsumeRequest::Acknowledgement& added = *request_.add_acknowledgements();
      added.set_inbox(one.inbox);
      added.set_sequence(one.sequence);
    }
    // With no call, the next one starts from what is acknowledged here.
    if (call() != nullptr && request_.acknowledgements_size() > 0) {
      call()->Write(request_.SerializeAsString());
    }
  }

 private:
  struct Place {
    std::string name;
    uint64_t uid = 0;
    uint64_t handed_over = 0;
    uint64_t acknowledged = 0;
    bool reported = false;  // In this call.
  };

  void Open(ByteStream& call) override {
    v1::ConsumeRequest request;
    v1::ConsumeRequest::Start& start = *request.mutable_start();
    start.set_max_outstanding(options_.max_outstanding);
    start.set_max_outstanding_bytes(options_.max_outstanding_bytes);
    for (Place& place : places_) {
      v1::ConsumeRequest::Position& position = *start.add_inboxes();
      position.set_name(place.name);
      position.set_uid(place.uid);
      position.set_acknowledged(place.acknowledged);
      place.reported = false;
    }
    reported_ = 0;
    said_standing_by_ = false;
    call.Write(request.SerializeAsString());
  }

  absl::StatusOr<bool> TakeNews(std::string_view news) override {
    v1::ConsumeResponse::State state;
    if (!state.ParseFromArray(news.data(), news.size()) || state.inbox() >= places_.size()) {
      return Malformed();
    }
    Place& place = places_[state.inbox()];
    if (place.uid != 0 && place.uid != state.uid()) {
      return absl::NotFoundError(
          Cat("the inbox '", place.name, "' was deleted and made anew, or restored from a backup"));
    }
    place.uid = state.uid();
    if (!state.active() && !std::exchange(said_standing_by_, true)) {
      connection().Notify(Cat("the inbox '", place.name, "' has another consumer; standing by"));
    }
    if (!std::exchange(place.reported, true)) ++reported_;
    return reported_ == places_.size();
  }

  // A new call repeats what was handed over but not acknowledged.
  absl::Status Screen(std::vector<Notification>& notifications) override {
    size_t kept = 0;
    for (const Notification& notification : notifications) {
      if (notification.inbox >= places_.size()) return Malformed();
      Place& place = places_[notification.inbox];
      if (notification.sequence <= place.handed_over) continue;
      place.handed_over = notification.sequence;
      notifications[kept++] = notification;
    }
    notifications.resize(kept);
    return absl::OkStatus();
  }

  const ConsumeOptions options_;
  std::vector<Place> places_;
  size_t reported_ = 0;
  bool said_standing_by_ = false;
  v1::ConsumeRequest request_;
};

absl::StatusOr<Consumer> Consumer::Open(std::shared_ptr<const Connection> connection,
                                        std::vector<std::string> inboxes, ConsumeOptions options) {
  auto state = std::make_unique<State>(std::move(connection), std::move(inboxes), options);
  RETURN_IF_ERROR(state->Establish());
  return Consumer(std::move(state));
}

Consumer::Consumer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Consumer::Consumer(Consumer&&) noexcept = default;
Consumer& Consumer::operator=(Consumer&&) noexcept = default;
Consumer::~Consumer() = default;

absl::StatusOr<Notifications> Consumer::Next(absl::Duration timeout) {
  return state_->Next(timeout);
}
void Consumer::Acknowledge(Notifications notifications) { state_->Acknowledge(notifications); }
absl::Status Consumer::Close() { return state_->Finish(); }
bool Consumer::connected() const { return state_->established(); }

const std::string& Consumer::InboxOf(const Notification& notification) const {
  return state_->NameOf(notification.inbox);
}

class Listener::State final : public NotificationStream {
 public:
  State(std::shared_ptr<const Connection> connection, const Subscription& subscription)
      : NotificationStream(std::move(connection), "/owlpost.v1.NotifierService/Subscribe") {
    request_.set_query(subscription.query);
    request_.set_name(subscription.name);
    request_.set_payload(static_cast<v1::Payload>(subscription.payload));
    request_.set_base(subscription.base);
  }

  const SubscriptionReport& report() const { return report_; }
  uint64_t gaps() const { return times_in_force_ - 1; }

 private:
  void Open(ByteStream& call) override {
    call.Write(request_.SerializeAsString());
    call.EndWrites();
  }

  absl::StatusOr<bool> TakeNews(std::string_view news) override {
    v1::SubscriptionReport report;
    if (!report.ParseFromArray(news.data(), news.size())) return Malformed();
    report_ = FromProto(report);
    if (++times_in_force_ > 1) {
      connection().Notify("subscribed again; any event published meanwhile was missed");
    }
    return true;
  }

  v1::SubscribeRequest request_;
  SubscriptionReport report_;
  uint64_t times_in_force_ = 0;
};

absl::StatusOr<Listener> Listener::Open(std::shared_ptr<const Connection> connection,
                                        const Subscription& subscription) {
  auto state = std::make_unique<State>(std::move(connection), subscription);
  RETURN_IF_ERROR(state->Establish());
  return Listener(std::move(state));
}

Listener::Listener(std::unique_ptr<State> state) : state_(std::move(state)) {}
Listener::Listener(Listener&&) noexcept = default;
Listener& Listener::operator=(Listener&&) noexcept = default;
Listener::~Listener() = default;

absl::StatusOr<Notifications> Listener::Next(absl::Duration timeout) {
  return state_->Next(timeout);
}
bool Listener::connected() const { return state_->established(); }
const SubscriptionReport& Listener::report() const { return state_->report(); }
uint64_t Listener::gaps() const { return state_->gaps(); }

}  // namespace owlpost::client
