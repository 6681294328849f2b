#pragma once

// Blocking stand-ins for the reasoner and for consumers.

#include <gtest/gtest.h>

#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/notification/codec.h"
#include "common/notification/matches.h"
#include "services/notifier/core/notifier.h"

namespace owlpost::notifier {

inline absl::Status Await(const std::function<void(Done)>& begin) {
  const auto outcome = std::make_shared<std::promise<absl::Status>>();
  begin([outcome](const absl::Status& status) { outcome->set_value(status); });
  return outcome->get_future().get();
}

struct TestEvent {
  uint64_t number;  // In its publisher's sequence. Its id is "e" and this.
  std::vector<std::string> inboxes;
  size_t payload_bytes = 0;
};

inline std::string MatchesOf(const std::vector<TestEvent>& events) {
  std::string matches;
  for (const TestEvent& event : events) {
    const std::string text = "S" + std::string(event.payload_bytes, 'x');
    const rdf::Term subject = rdf::Term::FromBytes("Iex:a");
    const rdf::Term payload[] = {subject, subject, rdf::Term::FromBytes(text)};
    std::string bytes;
    Encode(notification::Event{.id = Cat("e", event.number), .payload = payload}, bytes);
    notification::AppendMatchedEvent(event.number, bytes, matches);
    for (const std::string& inbox : event.inboxes) {
      bytes.clear();
      Encode(notification::Result{.subscription = inbox}, bytes);
      notification::AppendMatch(inbox, bytes, matches);
    }
  }
  return matches;
}

inline absl::Status Deliver(Notifier& notifier, const std::vector<TestEvent>& events,
                            const std::string& publisher = "p") {
  return Await([&](Done done) {
    notifier.NewDeliverer(std::move(done)).Deliver(publisher, MatchesOf(events));
  });
}

inline absl::StatusOr<std::vector<InboxSummary>> List(Notifier& notifier,
                                                      std::string_view prefix = "",
                                                      std::string_view after = "",
                                                      size_t limit = 1000) {
  std::vector<InboxSummary> inboxes;
  RETURN_IF_ERROR(Await([&](const Done& done) {
    notifier.ListInboxes(prefix, after, limit, [&inboxes, done](auto found) {
      if (found.ok()) inboxes = *found;
      done(found.status());
    });
  }));
  return inboxes;
}

class RecordingSink : public Sink {
 public:
  struct Got {
    uint32_t inbox;
    uint64_t sequence;
    std::string event;
    std::string subscription;
  };

  bool HasRoom() override { return has_room; }

  void Send(std::string_view batch) override {
    const std::lock_guard lock(mutex_);
    notification::BatchDecoder decoder;
    EXPECT_TRUE(decoder.Decode(batch).ok());
    for (const auto& one : decoder.notifications()) {
      got_.push_back({one.inbox, one.sequence, std::string(one.event.id),
                      std::string(one.result.subscription)});
    }
    ++batches;
  }

  void Report(absl::Span<const InboxState> states) override {
    const std::lock_guard lock(mutex_);
    states_.insert(states_.end(), states.begin(), states.end());
  }

  void Fail(absl::Status status) override {
    const std::lock_guard lock(mutex_);
    status_.Update(status);
  }

  std::vector<Got> Take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(got_, {});
  }
  std::vector<InboxState> states() {
    const std::lock_guard lock(mutex_);
    return states_;
  }
  absl::Status status() {
    const std::lock_guard lock(mutex_);
    return status_;
  }

  std::atomic<bool> has_room = true;
  std::atomic<size_t> batches = 0;

 private:
  std::mutex mutex_;
  std::vector<Got> got_;
  std::vector<InboxState> states_;
  absl::Status status_;
};

struct TestConsumer {
  TestConsumer(Notifier& owner, std::vector<Position> inboxes, Window window = {})
      : notifier(owner), consumer(owner.Consume(std::move(inboxes), window, sink)) {}
  TestConsumer(Notifier& owner, std::string* temporary_inbox)
      : notifier(owner), consumer(owner.ConsumeTemporary(sink, *temporary_inbox)) {}

  // Waits until it has been sent all that it will be. A listing takes a turn of every partition,
  // and a turn ends by sending, so two in a row with nothing sent show that nothing is left.
  std::vector<RecordingSink::Got> Settle() {
    for (size_t before = SIZE_MAX; std::exchange(before, sink->batches) != sink->batches;) {
      for (int turns = 0; turns < 2;) turns += List(notifier, "", "", 1).ok();
    }
    return sink->Take();
  }

  // As in "a#1=e7": the inbox, the sequence and the event.
  std::vector<std::string> Received() {
    std::vector<std::string> lines;
    for (const auto& got : Settle()) {
      lines.push_back(Cat(got.subscription, "#", got.sequence, "=", got.event));
    }
    return lines;
  }

  void Acknowledge(uint32_t inbox, uint64_t sequence) const {
    consumer.Acknowledge({{inbox, sequence}});
  }

  absl::Status Close() const {
    return Await([&](Done done) { consumer.Close(std::move(done)); });
  }

  Notifier& notifier;
  std::shared_ptr<RecordingSink> sink = std::make_shared<RecordingSink>();
  Consumer consumer;
};

}  // namespace owlpost::notifier
