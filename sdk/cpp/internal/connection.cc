#include "sdk/cpp/internal/connection.h"

#include <grpcpp/channel.h>

#include <algorithm>

#include "absl/time/clock.h"
#include "common/base/strings.h"

namespace owlpost::client {

absl::Status Backoff::Failed(const absl::Status& failure) {
  // A server that is shutting down cancels the calls that are left.
  if (!absl::IsUnavailable(failure) && !absl::IsCancelled(failure)) return failure;
  const ClientOptions& options = connection_.options;
  const absl::Time now = absl::Now();
  const absl::Duration away = now - failing_since_.value_or(now);
  const std::string patience = absl::FormatDuration(options.reconnect_timeout);
  if (away >= options.reconnect_timeout) {
    return absl::UnavailableError(Cat("the server at ", options.address,
                                      " has been unavailable for ", patience, ": ",
                                      failure.message()));
  }
  if (!failing_since_) {
    failing_since_ = now;
    connection_.Notify(Cat("the server at ", options.address, " is unavailable (",
                           failure.message(), "); trying again for ", patience));
  }
  next_try_ = now + std::clamp(away, absl::Milliseconds(10), absl::Milliseconds(250));
  return absl::OkStatus();
}

bool Backoff::AwaitNextTry(absl::Time deadline) const {
  // Not a sleep: while no thread waits in gRPC, each step of reconnecting takes it five seconds.
  grpc::Channel& channel = *connection_.channel;
  for (const absl::Time end = std::min(deadline, next_try_); absl::Now() < end;) {
    channel.WaitForStateChange(channel.GetState(/*try_to_connect=*/true), absl::ToChronoTime(end));
  }
  return deadline >= next_try_;
}

void Backoff::Postpone() { next_try_ = absl::Now() + absl::Milliseconds(250); }

void Backoff::Succeeded() {
  if (!failing_since_) return;
  failing_since_.reset();
  connection_.Notify(Cat("the server at ", connection_.options.address, " is back"));
}

absl::Status Retry(const Connection& connection,
                   absl::FunctionRef<absl::Status(bool repeated)> call) {
  Backoff backoff(connection);
  for (absl::Status status = call(false); !status.ok(); status = call(true)) {
    if (status = backoff.Failed(status); !status.ok()) return status;
    backoff.AwaitNextTry();
  }
  backoff.Succeeded();
  return absl::OkStatus();
}

}  // namespace owlpost::client
