#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "owlpost/v1/subscription.pb.h"
#include "services/matcher/core/matcher.h"

namespace owlpost::matcher {

// What a shard knows of its subscriptions that the Matcher does not: their names, where they
// deliver, and at which revisions each is visible. A replaced or deleted one is retired, and stays
// visible at earlier revisions until it is released.
//
// Const methods may run concurrently; the rest need exclusive access.
class Roster {
 public:
  struct Entry {
    std::string_view name() const { return {names.data(), name_size}; }
    std::string_view inbox() const {
      return names.size() == name_size ? name() : std::string_view(names).substr(name_size);
    }
    bool VisibleAt(uint64_t revision) const { return from <= revision && revision < until; }

    std::string names;  // The name, then the inbox's if that differs. Short ones need no heap.
    uint64_t session = 0;
    uint64_t from = 0;
    uint64_t until = std::numeric_limits<uint64_t>::max();
    uint32_t name_size = 0;
    v1::Payload payload = v1::PAYLOAD_EVENT;
  };

  Roster() : current_(0, KeyHash{this}, KeyEqual{this}) {}
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  const Entry& operator[](SubscriptionId id) const { return entries_[id]; }

  // The subscription of that name at the latest revision.
  std::optional<SubscriptionId> Find(uint64_t session, std::string_view name) const;

  // There must be none of that name. Revisions never go down from one call to the next.
  void Add(SubscriptionId id, uint64_t session, const v1::Subscription& subscription,
           uint64_t revision);

  // Does nothing if there is none of that name.
  void Retire(uint64_t session, std::string_view name, uint64_t revision);

  bool CanRelease(uint64_t oldest_in_use) const {
    return !retired_.empty() && entries_[retired_.front()].until <= oldest_in_use;
  }

  // Forgets the subscription that was retired first.
  SubscriptionId Release();

 private:
  using Key = std::pair<uint64_t, std::string_view>;
  Key KeyOf(SubscriptionId id) const { return {entries_[id].session, entries_[id].name()}; }
  static Key KeyOf(const Key& key) { return key; }

  // The set holds bare ids, and reads their keys from the entries.
  struct KeyHash {
    using is_transparent = void;
    size_t operator()(const auto& id) const { return absl::Hash<Key>()(roster->KeyOf(id)); }
    const Roster* roster;
  };
  struct KeyEqual {
    using is_transparent = void;
    bool operator()(const auto& a, const auto& b) const {
      return roster->KeyOf(a) == roster->KeyOf(b);
    }
    const Roster* roster;
  };

  std::deque<Entry> entries_;  // Growing a vector of millions would stall matching.
  absl::flat_hash_set<SubscriptionId, KeyHash, KeyEqual> current_;
  std::deque<SubscriptionId> retired_;
};

}  // namespace owlpost::matcher
