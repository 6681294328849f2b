#pragma once

#include <cstdint>
#include <list>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "services/notifier/core/block.h"

namespace owlpost::notifier {

// The most recently used blocks that fit in a budget, and always the last one. A block that it
// returns lasts until the next Add() or Remove().
class BlockCache {
 public:
  explicit BlockCache(size_t budget) : budget_(budget) {}

  const Block& Add(uint64_t id, std::string bytes) {
    bytes_ += bytes.size();
    blocks_.emplace_front(id, std::move(bytes));
    by_id_[id] = blocks_.begin();
    while (bytes_ > budget_ && blocks_.size() > 1) Remove(blocks_.back().first);
    return blocks_.front().second;
  }

  const Block* Find(uint64_t id) {
    const auto it = by_id_.find(id);
    if (it == by_id_.end()) return nullptr;
    blocks_.splice(blocks_.begin(), blocks_, it->second);
    return &it->second->second;
  }

  void Remove(uint64_t id) {
    const auto node = by_id_.extract(id);
    if (node.empty()) return;
    bytes_ -= node.mapped()->second.bytes().size();
    blocks_.erase(node.mapped());
  }

 private:
  using List = std::list<std::pair<uint64_t, Block>>;

  const size_t budget_;
  size_t bytes_ = 0;
  List blocks_;
  absl::flat_hash_map<uint64_t, List::iterator> by_id_;
};

}  // namespace owlpost::notifier
