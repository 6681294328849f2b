#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "absl/status/statusor.h"
#include "owlpost/cluster/v1/store.pb.h"
#include "services/reasoner/state/version.h"

namespace owlpost::reasoner {

// Hands out the revisions that batches are matched at, and knows which are still in use.
//
// Thread-safe. It must outlive the pins that it hands out.
class Pins {
 public:
  // Hears, in order, of each change to what is in use. It must not wait or call back.
  using Listener = std::function<void(const cluster::v1::WatchRevisionsRequest&)>;

  explicit Pins(Listener listener) : listener_(std::move(listener)) {}
  ~Pins();

  // Keeps `version` at least until a later one is pinned.
  void Add(std::shared_ptr<const Version> version);

  // Null if that version is gone, or was never added.
  std::shared_ptr<const Version> Find(uint64_t revision) const;

  // From now on Current() gives these revisions.
  absl::Status MoveTo(const cluster::v1::Revisions& revisions);

  // From now on Current() fails with this, as what it has may be out of date.
  void Fail(absl::Status failure);

  absl::StatusOr<std::shared_ptr<const Pin>> Current() const;

 private:
  void Release(const Pin* pin);
  void Tell();

  const Listener listener_;
  mutable std::mutex mutex_;
  std::map<uint64_t, std::weak_ptr<const Version>> versions_;
  std::map<uint64_t, std::shared_ptr<const Version>> upcoming_;
  std::multiset<uint64_t> subscription_revisions_;  // One for each live Pin.
  cluster::v1::WatchRevisionsRequest in_use_;
  absl::Status refusal_;
  std::shared_ptr<const Pin> current_;
};

}  // namespace owlpost::reasoner
