#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "sdk/cpp/types.h"

namespace owlpost::client {

struct Connection;

using Notifications = absl::Span<const Notification>;

// Reads durable inboxes, each in order. It reconnects by itself and then repeats nothing; but what
// is not acknowledged when it ends goes to the next consumer. Not thread-safe.
class Consumer {
 public:
  Consumer(Consumer&&) noexcept;
  Consumer& operator=(Consumer&&) noexcept;

  // Hangs up. Without Close(), the last acknowledgements may be lost.
  ~Consumer();

  // Waits for some notifications, and gives none if `timeout` passes first. They, and all that they
  // point to, last until the next call of Next() or Close().
  absl::StatusOr<Notifications> Next(absl::Duration timeout = absl::InfiniteDuration());

  // Acknowledges these and all before them in their inboxes. The server sends only so far ahead.
  void Acknowledge(Notifications notifications);
  void Acknowledge(const Notification& notification) { Acknowledge({&notification, 1}); }

  // Returns once the acknowledgements are synced. Next() then fails.
  absl::Status Close();

  // False while it is waiting for the server to come back.
  bool connected() const;

  // The name of the inbox that a notification came from.
  const std::string& InboxOf(const Notification& notification) const;

 private:
  friend class Client;
  class State;

  static absl::StatusOr<Consumer> Open(std::shared_ptr<const Connection> connection,
                                       std::vector<std::string> inboxes, ConsumeOptions options);
  explicit Consumer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// A subscription that lasts as long as this object. After a lost connection it subscribes again,
// and has then missed what was published meanwhile. Not thread-safe.
class Listener {
 public:
  Listener(Listener&&) noexcept;
  Listener& operator=(Listener&&) noexcept;
  ~Listener();

  // As Consumer::Next().
  absl::StatusOr<Notifications> Next(absl::Duration timeout = absl::InfiniteDuration());

  bool connected() const;
  const SubscriptionReport& report() const;

  // How often it has had to subscribe again. Sequences start from 1 each time.
  uint64_t gaps() const;

 private:
  friend class Client;
  class State;

  static absl::StatusOr<Listener> Open(std::shared_ptr<const Connection> connection,
                                       const Subscription& subscription);
  explicit Listener(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::client
