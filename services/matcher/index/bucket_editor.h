#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "services/matcher/index/bucket.h"

namespace owlpost::matcher {

// Files entries in a tree of buckets, splitting them as they grow, and finds them again.
class BucketEditor {
 public:
  BucketEditor(const rdf::Dictionary& dictionary, Routes& routes)
      : dictionary_(dictionary), routes_(routes) {}

  // `keys` are the entry's own.
  void Insert(Bucket& bucket, const Entry& entry, const Keys& keys);
  static void Erase(Bucket& bucket, Entry::Identity entry, const Keys& keys);

  // Visits each bucket that holds the entry.
  static void ForEachHolder(Bucket& bucket, Entry::Identity entry, const Keys& keys,
                            absl::FunctionRef<void(Bucket&)> visit);

 private:
  struct Filed;

  Entry WithTest(Entry entry, const Keys& keys);
  bool IsAbove(const Key& key) const;
  bool CanUse(const Key& key, const Keys& keys) const;
  bool TryPartitions(Bucket& bucket, const Entry& entry, const Keys& keys, bool ranges);
  void Split(Bucket& bucket);
  void AddPartition(Bucket& bucket, const Entry& user, const Key& key);
  bool AddPartition(Bucket& bucket, const std::vector<Filed>& filed, bool ranges);

  const rdf::Dictionary& dictionary_;
  Routes& routes_;
  std::vector<uint64_t> keys_above_;  // Of the partitions on the way to the bucket in hand.
};

}  // namespace owlpost::matcher
