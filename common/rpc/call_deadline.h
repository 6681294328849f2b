#pragma once

#include <grpcpp/alarm.h>

#include <memory>
#include <mutex>
#include <utility>

#include "absl/time/time.h"
#include "common/rpc/status.h"

namespace owlpost::rpc {

// While it lives, ends a call with `failure` at `deadline`. That frees a handler that is waiting to
// write to a client that does not read.
class CallDeadline {
 public:
  CallDeadline(grpc::ServerContext& call, absl::Time deadline, absl::Status failure) {
    target_->call = &call;
    alarm_.Set(absl::ToChronoTime(deadline),
               [target = target_, failure = std::move(failure)](bool) {
                 const std::lock_guard lock(target->mutex);
                 if (target->call != nullptr) Abort(*target->call, failure);
               });
  }

  ~CallDeadline() {
    const std::lock_guard lock(target_->mutex);
    target_->call = nullptr;
  }

 private:
  // The alarm may go off while this object is being destroyed.
  struct Target {
    std::mutex mutex;
    grpc::ServerContext* call = nullptr;
  };

  const std::shared_ptr<Target> target_ = std::make_shared<Target>();
  grpc::Alarm alarm_;
};

}  // namespace owlpost::rpc
