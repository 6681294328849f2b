#include "services/matcher/index/bucket_editor.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "absl/container/flat_hash_set.h"

namespace owlpost::matcher {
namespace {

// A partition costs each statement a walk and a look-up, so it must spare it this many entries.
// An entry tests a range of its own, and so needs a partition for it much later.
constexpr size_t kWorthATable = 8;
constexpr size_t kWorthAnIntervalIndex = 100;

constexpr size_t kLongList = 64;
constexpr size_t kLongestQuickScan = 128;

// A long list puts its entry in many buckets, and each split would read the whole list again.
constexpr size_t kMostConstantsToRefile = 256;

Bucket* FindChild(Partition& partition, const KeyValue& value) {
  if (partition.kind == KeyKind::kRange) return partition.by_range.Find(value.bounds);
  const auto it = partition.by_code.find(value.code);
  return it == partition.by_code.end() ? nullptr : &it->second;
}

Bucket& MakeChild(Partition& partition, const KeyValue& value) {
  if (partition.kind == KeyKind::kRange) return partition.by_range[value.bounds];
  if (partition.kind != KeyKind::kTerm) {
    const auto at = std::ranges::lower_bound(partition.lengths, LengthOf(value.code));
    if (at == partition.lengths.end() || *at != LengthOf(value.code)) {
      partition.lengths.insert(at, LengthOf(value.code));
    }
  }
  return partition.by_code[value.code];
}

void EraseChild(Partition& partition, const KeyValue& value) {
  if (partition.kind == KeyKind::kRange) return partition.by_range.Erase(value.bounds);
  partition.by_code.erase(value.code);
}

const Key* KeyFor(const Partition& partition, const Keys& keys) {
  const auto key = std::ranges::find(keys, partition.key_name, &Key::name);
  return key == keys.end() ? nullptr : key;
}

Bucket::Annex& AnnexOf(Bucket& bucket) {
  if (bucket.annex == nullptr) bucket.annex = std::make_unique<Bucket::Annex>();
  return *bucket.annex;
}

bool KeepsPositions(const Bucket& bucket) {
  return bucket.annex && !bucket.annex->positions.empty();
}

void AppendEntry(Bucket& bucket, const Entry& entry) {
  std::vector<Entry>& entries = bucket.entries;
  // Doubling would leave a third of the index's memory unused.
  if (entries.size() == entries.capacity())
    entries.reserve(entries.size() + entries.size() / 4 + 1);
  entries.push_back(entry);
  bucket.ordered = false;
  if (entries.size() <= kLongestQuickScan && !KeepsPositions(bucket)) return;
  auto& positions = AnnexOf(bucket).positions;
  for (size_t at = positions.size(); at < entries.size(); ++at)
    positions[entries[at].identity()] = at;
}

std::optional<size_t> PositionIn(const Bucket& bucket, Entry::Identity entry) {
  if (KeepsPositions(bucket)) {
    const auto it = bucket.annex->positions.find(entry);
    return it == bucket.annex->positions.end() ? std::nullopt : std::optional<size_t>(it->second);
  }
  const auto it = std::ranges::find(bucket.entries, entry, &Entry::identity);
  if (it == bucket.entries.end()) return std::nullopt;
  return it - bucket.entries.begin();
}

void EraseAt(Bucket& bucket, size_t at) {
  std::vector<Entry>& entries = bucket.entries;
  if (KeepsPositions(bucket)) {
    bucket.annex->positions[entries.back().identity()] = at;
    bucket.annex->positions.erase(entries[at].identity());
    entries[at] = entries.back();
    entries.pop_back();
  } else {
    entries.erase(entries.begin() + at);
  }
  if (entries.size() * 4 <= entries.capacity()) entries.shrink_to_fit();
  bucket.next_split = std::min<size_t>(bucket.next_split, entries.size() * 2 + Bucket().next_split);
}

// A float at or beyond `value`, on the side of `infinity`.
float RoundOutward(double value, float infinity) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return std::nextafter(static_cast<float>(std::clamp(value, -kLargest, kLargest)), infinity);
}

bool IsSigned(const Entry& entry, const Reach& reach) {
  if (reach.node == nullptr || !reach.node->p.is_constant() || !reach.node->o.is_constant())
    return false;
  const auto constants = entry.subscription->constants();
  return std::ranges::count(entry.signatures, SignatureOf(constants[reach.node->p.index],
                                                          constants[reach.node->o.index])) > 0;
}

}  // namespace

struct BucketEditor::Filed {
  Entry entry;
  Keys keys;
};

// Gives the entry the test that adds most to its signatures and to the partitions above it.
Entry BucketEditor::WithTest(Entry entry, const Keys& keys) {
  const Trigger& trigger = entry.subscription->shape().trigger(entry.trigger);
  const auto worth = [&](const Key& key) {
    const Reach& reach = trigger.reaches[key.reach];
    // Further out, the walk is shared by too few chains to pay.
    if (reach.depth > 1 || (reach.node != nullptr && reach.node->path != nullptr)) return 0;
    if (key.kind == KeyKind::kRange) return IsAbove(key) ? 1 : 3;
    return key.kind == KeyKind::kTerm && !IsAbove(key) && !IsSigned(entry, reach) ? 2 : 0;
  };
  entry.test = Entry::kNothing;
  const auto key = std::ranges::max_element(keys, {}, worth);
  if (key == keys.end() || worth(*key) == 0) return entry;
  const RouteId route = routes_.Intern(trigger, key->reach, entry.subscription->constants().data());
  if (route >= Entry::kMostRoutes) return entry;
  entry.route = route;
  if (key->kind == KeyKind::kRange) {
    entry.test = Entry::kLieInRange;
    entry.range = {RoundOutward(key->span.low, -HUGE_VALF),
                   RoundOutward(key->span.high, HUGE_VALF)};
  } else {
    entry.test = Entry::kBeAmongTerms;
    entry.term_bits = 0;
    for (const KeyValue& value : key->values) entry.term_bits |= BitOf(value.code);
  }
  return entry;
}

bool BucketEditor::IsAbove(const Key& key) const {
  return std::ranges::count(keys_above_, key.name) > 0;
}

// A key serves once on the way down, and only one list does, lest an entry's copies multiply.
bool BucketEditor::CanUse(const Key& key, const Keys& keys) const {
  const auto is_list_above = [&](const Key& k) { return k.values.size() > 1 && IsAbove(k); };
  return !IsAbove(key) && (key.values.size() == 1 || std::ranges::none_of(keys, is_list_above));
}

void BucketEditor::Insert(Bucket& bucket, const Entry& entry, const Keys& keys) {
  if (TryPartitions(bucket, entry, keys, false)) return;
  // A long list with no other key is worth a partition of its own, or every statement would be
  // compared with all of it.
  if (keys.size() == 1 && keys[0].values.size() >= kLongList && CanUse(keys[0], keys)) {
    const bool ranges = keys[0].kind == KeyKind::kRange;
    while (!TryPartitions(bucket, entry, keys, ranges)) AddPartition(bucket, entry, keys[0]);
    return;
  }
  // A table is sharper than a range, so an entry that could use one waits for the next split.
  const bool could_use_table = std::ranges::any_of(
      keys, [&](const Key& key) { return key.kind != KeyKind::kRange && CanUse(key, keys); });
  if (!could_use_table && TryPartitions(bucket, entry, keys, true)) return;
  AppendEntry(bucket, WithTest(entry, keys));
  if (bucket.entries.size() >= bucket.next_split) Split(bucket);
}

bool BucketEditor::TryPartitions(Bucket& bucket, const Entry& entry, const Keys& keys,
                                 bool ranges) {
  if (bucket.annex == nullptr) return false;
  Partition* finest = nullptr;
  for (Partition& partition : bucket.annex->partitions) {
    if ((partition.kind == KeyKind::kRange) != ranges) continue;
    const Key* key = KeyFor(partition, keys);
    if (key && CanUse(*key, keys) && (!finest || partition.size() > finest->size()))
      finest = &partition;
  }
  if (finest == nullptr) return false;
  keys_above_.push_back(finest->key_name);
  for (const KeyValue& value : KeyFor(*finest, keys)->values) {
    Insert(MakeChild(*finest, value), entry, keys);
  }
  keys_above_.pop_back();
  return true;
}

void BucketEditor::Split(Bucket& bucket) {
  std::vector<Filed> filed;
  filed.reserve(bucket.entries.size());
  for (const Entry& entry : bucket.entries) {
    const bool refile =
        keys_above_.empty() || entry.subscription->constants().size() <= kMostConstantsToRefile;
    filed.push_back(
        {entry, refile ? KeysOf(*entry.subscription, entry.trigger, dictionary_) : Keys()});
  }
  for (const bool ranges : {false, true}) {
    do {
      std::erase_if(filed,
                    [&](const Filed& f) { return TryPartitions(bucket, f.entry, f.keys, ranges); });
    } while (AddPartition(bucket, filed, ranges));
  }
  if (filed.size() < bucket.entries.size()) {
    bucket.entries = std::vector<Entry>();
    bucket.annex->positions = {};
    for (const Filed& left : filed) AppendEntry(bucket, left.entry);
  }
  bucket.next_split = std::max<size_t>(Bucket().next_split, filed.size() * 2);
}

// Adds the partition that tells the most entries apart, if one is worth having.
bool BucketEditor::AddPartition(Bucket& bucket, const std::vector<Filed>& filed, bool ranges) {
  const size_t worth = ranges ? kWorthAnIntervalIndex : kWorthATable;
  if (filed.size() < worth) return false;
  struct Use {
    uint64_t name, value;
    const Filed* user;
    const Key* key;
  };
  std::vector<Use> uses;
  for (const Filed& user : filed) {
    for (const Key& key : user.keys) {
      if ((key.kind == KeyKind::kRange) != ranges || !CanUse(key, user.keys)) continue;
      const auto [code, bounds] = key.values[0];
      uses.push_back({key.name, absl::HashOf(code, bounds.low, bounds.high), &user, &key});
    }
  }
  std::ranges::sort(uses, {}, [](const Use& use) { return std::pair(use.name, use.value); });

  const Use* best = nullptr;
  std::pair<size_t, int> best_score;  // Distinct values, then nearness to the head.
  for (size_t begin = 0, end = 0; begin < uses.size(); begin = end) {
    size_t distinct = 1;
    for (end = begin + 1; end < uses.size() && uses[end].name == uses[begin].name; ++end) {
      distinct += uses[end].value != uses[end - 1].value ? 1 : 0;
    }
    const std::pair score(distinct, -int{uses[begin].key->reach});
    if (end - begin >= worth && score > best_score)
      std::tie(best, best_score) = std::pair(&uses[begin], score);
  }
  if (best == nullptr) return false;
  AddPartition(bucket, best->user->entry, *best->key);
  return true;
}

void BucketEditor::AddPartition(Bucket& bucket, const Entry& user, const Key& key) {
  const RouteId route = routes_.Intern(user.subscription->shape().trigger(user.trigger), key.reach,
                                       user.subscription->constants().data());
  AnnexOf(bucket).partitions.push_back({key.name, route, key.kind});
}

void BucketEditor::Erase(Bucket& bucket, Entry::Identity entry, const Keys& keys) {
  if (const std::optional<size_t> at = PositionIn(bucket, entry)) return EraseAt(bucket, *at);
  if (bucket.annex == nullptr) return;
  for (Partition& partition : bucket.annex->partitions) {
    const Key* key = KeyFor(partition, keys);
    for (size_t n = 0; key != nullptr && n < key->values.size(); ++n) {
      Bucket* child = FindChild(partition, key->values[n]);
      if (child == nullptr) break;
      Erase(*child, entry, keys);
      if (child->empty()) EraseChild(partition, key->values[n]);
    }
  }
  std::erase_if(bucket.annex->partitions, [](const Partition& p) { return p.size() == 0; });
}

void BucketEditor::ForEachHolder(Bucket& bucket, Entry::Identity entry, const Keys& keys,
                                 absl::FunctionRef<void(Bucket&)> visit) {
  if (PositionIn(bucket, entry)) return visit(bucket);
  if (bucket.annex == nullptr) return;
  for (Partition& partition : bucket.annex->partitions) {
    const Key* key = KeyFor(partition, keys);
    for (size_t n = 0; key != nullptr && n < key->values.size(); ++n) {
      if (Bucket* child = FindChild(partition, key->values[n]))
        ForEachHolder(*child, entry, keys, visit);
    }
  }
}

}  // namespace owlpost::matcher
