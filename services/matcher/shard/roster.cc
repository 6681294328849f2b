#include "services/matcher/shard/roster.h"

namespace owlpost::matcher {

std::optional<SubscriptionId> Roster::Find(uint64_t session, std::string_view name) const {
  const auto found = current_.find(Key(session, name));
  return found == current_.end() ? std::nullopt : std::optional(*found);
}

void Roster::Add(SubscriptionId id, uint64_t session, const v1::Subscription& subscription,
                 uint64_t revision) {
  if (id >= entries_.size()) entries_.resize(id + 1);
  const std::string& name = subscription.name();
  entries_[id] = {.names = subscription.inbox() == name ? name : name + subscription.inbox(),
                  .session = session,
                  .from = revision,
                  .name_size = static_cast<uint32_t>(name.size()),
                  .payload = subscription.payload()};
  current_.insert(id);
}

void Roster::Retire(uint64_t session, std::string_view name, uint64_t revision) {
  const auto found = current_.find(Key(session, name));
  if (found == current_.end()) return;
  entries_[*found].until = revision;
  retired_.push_back(*found);
  current_.erase(found);
}

SubscriptionId Roster::Release() {
  const SubscriptionId id = retired_.front();
  retired_.pop_front();
  std::string().swap(entries_[id].names);
  return id;
}

}  // namespace owlpost::matcher
