#include "sdk/cpp/model/listeners.h"

#include "absl/cleanup/cleanup.h"

namespace owlpost::client {

Listening Listeners::Add(ChangeListener listener) {
  const auto entry = std::make_shared<Entry>(Entry{std::move(listener)});
  const std::lock_guard lock(turn_);
  entries_.push_back(entry);
  const auto remove = [self = shared_from_this(), entry](void*) {
    const std::lock_guard again(self->turn_);
    entry->in_force = false;
    std::erase(self->entries_, entry);
  };
  return Listening(std::shared_ptr<void>(nullptr, remove));
}

void Listeners::Announce(Change change) {
  if (change.removed.empty() && change.added.empty()) return;
  const std::lock_guard lock(turn_);
  unheard_.push_back(std::move(change));
  if (is_calling()) return;
  caller_ = std::this_thread::get_id();
  const absl::Cleanup done = [&] { caller_ = std::thread::id(); };
  while (!unheard_.empty()) {
    const Change next = std::move(unheard_.front());
    unheard_.pop_front();
    for (const std::shared_ptr<Entry>& entry : std::vector(entries_)) {
      if (entry->in_force) entry->listener(next);
    }
  }
}

}  // namespace owlpost::client
