#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "sdk/cpp/types.h"

namespace grpc {
class Channel;
}

namespace owlpost::client {

struct Connection {
  void Notify(std::string_view message) const {
    if (options.on_notice) options.on_notice(message);
  }

  ClientOptions options;
  std::shared_ptr<grpc::Channel> channel;
};

// Decides whether, and when, to try a failed call again. Not thread-safe.
class Backoff {
 public:
  explicit Backoff(const Connection& connection) : connection_(connection) {}

  // Returns OK if another try is to come, or else the error to give up with.
  absl::Status Failed(const absl::Status& failure);

  // Waits until it is due, which is within a quarter of a second. False if `deadline` comes first.
  bool AwaitNextTry(absl::Time deadline = absl::InfiniteFuture()) const;

  // For a caller that goes on trying after it was told to give up.
  void Postpone();

  void Succeeded();

 private:
  const Connection& connection_;
  std::optional<absl::Time> failing_since_;
  absl::Time next_try_ = absl::InfinitePast();
};

// Makes a call that is safe to repeat. `repeated` says that an earlier try may have taken effect.
absl::Status Retry(const Connection& connection,
                   absl::FunctionRef<absl::Status(bool repeated)> call);

}  // namespace owlpost::client
