#include "common/rdf/graph/versioned_memory.h"

#include <deque>
#include <mutex>
#include <utility>

namespace owlpost::rdf {

// The snapshots from the oldest live one on, each with the nodes that no later one can reach.
class VersionedMemory::Pins {
 public:
  struct Snapshot {
    bool live = true;
    std::vector<void*> last_used_here;
  };

  ~Pins() { Free(kept_); }

  void FreeAtTheEnd(std::vector<void*> nodes) { kept_ = std::move(nodes); }

  Snapshot* Add() {
    const std::scoped_lock lock(mutex_);
    return &snapshots_.emplace_back();
  }

  void Release(Snapshot* snapshot) {
    std::vector<Snapshot> gone;
    {
      const std::scoped_lock lock(mutex_);
      snapshot->live = false;
      for (; !snapshots_.empty() && !snapshots_.front().live; snapshots_.pop_front()) {
        gone.push_back(std::move(snapshots_.front()));
      }
    }
    for (const Snapshot& old : gone) Free(old.last_used_here);
  }

  // Takes the nodes that were retired since the newest snapshot.
  void Bury(std::vector<void*> nodes) {
    {
      const std::scoped_lock lock(mutex_);
      if (!snapshots_.empty()) snapshots_.back().last_used_here.swap(nodes);
    }
    Free(nodes);
  }

 private:
  static void Free(const std::vector<void*>& nodes) {
    for (void* node : nodes) ::operator delete(node);
  }

  std::mutex mutex_;
  std::deque<Snapshot> snapshots_;
  std::vector<void*> kept_;
};

VersionedMemory::VersionedMemory() : pins_(std::make_shared<Pins>()) {}

VersionedMemory::~VersionedMemory() {
  pins_->Bury(std::move(retired_));
  pins_->FreeAtTheEnd(std::move(kept_));
}

std::shared_ptr<const void> VersionedMemory::Keep() {
  first_unkept_ = ++generation_;
  return pins_;
}

std::shared_ptr<const void> VersionedMemory::Pin() {
  pins_->Bury(std::exchange(retired_, {}));
  ++generation_;
  return std::shared_ptr<Pins::Snapshot>(
      pins_->Add(), [pins = pins_](Pins::Snapshot* snapshot) { pins->Release(snapshot); });
}

}  // namespace owlpost::rdf
