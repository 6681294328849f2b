#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>

#include "common/rdf/graph/versioned_memory.h"

namespace owlpost::rdf {

// A sorted set of trivial values, as a copy-on-write B+ tree. A small set is one array.
//
// The object is one pointer and owns nothing: a copy made just before VersionedMemory::Pin() is a
// snapshot, and the writer calls Clear() to give the nodes back.
template <typename T>
class CowSet {
 public:
  bool empty() const { return root_ == nullptr; }

  bool Contains(const T& item) const {
    const Node* node = root_;
    if (node == nullptr) return false;
    while (node->height > 0) node = node->children()[node->ChildFor(item)];
    const size_t at = node->LowerBound(item);
    return at < node->size && node->items()[at] == item;
  }

  // Visits the items from `low` to `high`, both included, in order, until `visit` returns false.
  // Returns false if it was stopped.
  template <typename Visit>
  bool Scan(const T& low, const T& high, Visit&& visit) const {
    if (root_ == nullptr) return true;
    return root_->height == 0 ? ScanLeaf(root_, low, high, visit)
                              : ScanTree(root_, low, high, visit);
  }

  // About how many items Scan() would visit. Exact for short ranges, and zero only if there are
  // none.
  size_t Estimate(const T& low, const T& high) const {
    return root_ == nullptr ? 0 : Estimate(root_, low, high);
  }

  // Returns false if the item was there already.
  bool Insert(const T& item, VersionedMemory& memory) {
    if (root_ == nullptr) root_ = NewNode(0, 2, memory);
    Node* sibling = nullptr;
    if (!Insert(root_, item, sibling, memory)) return false;
    if (sibling != nullptr) {
      Node* root = NewNode(root_->height + 1, kFanOut, memory);
      root->Put(0, root_->items()[0], root_);
      root->Put(1, sibling->items()[0], sibling);
      root_ = root;
    }
    return true;
  }

  // Returns false if the item was not there.
  bool Erase(const T& item, VersionedMemory& memory) {
    if (!Contains(item)) return false;
    Erase(root_, item, memory);
    while (root_ != nullptr && root_->height > 0 && root_->size == 1) {
      Node* old = root_;
      root_ = old->children()[0];
      memory.Retire(old, old->born);
    }
    return true;
  }

  void Clear(VersionedMemory& memory) {
    if (root_ != nullptr) RetireTree(root_, memory);
    root_ = nullptr;
  }

 private:
  static constexpr size_t kFanOut = 64;

  // A header, then the items, then an inner node's children. Item n > 0 of an inner node is a lower
  // bound of child n.
  struct alignas(8) Node {
    T* items() { return reinterpret_cast<T*>(this + 1); }
    const T* items() const { return reinterpret_cast<const T*>(this + 1); }
    Node** children() { return reinterpret_cast<Node**>(items() + kFanOut); }
    Node* const* children() const { return reinterpret_cast<Node* const*>(items() + kFanOut); }

    // Free of unpredictable branches, which cost more here than the comparisons do.
    size_t LowerBound(const T& item, size_t from = 0) const {
      if (from == size) return from;
      const T* base = items() + from;
      for (size_t count = size - from; count > 1; count -= count / 2) {
        base += base[count / 2 - 1] < item ? count / 2 : 0;
      }
      return base - items() + (*base < item ? 1 : 0);
    }

    size_t ChildFor(const T& item) const {
      const size_t at = LowerBound(item, 1);
      return at < size && items()[at] == item ? at : at - 1;
    }

    void Put(size_t at, const T& item, Node* child) {
      std::copy_backward(items() + at, items() + size, items() + size + 1);
      items()[at] = item;
      if (height > 0) {
        std::copy_backward(children() + at, children() + size, children() + size + 1);
        children()[at] = child;
      }
      ++size;
    }

    void Drop(size_t at) {
      std::copy(items() + at + 1, items() + size, items() + at);
      if (height > 0) std::copy(children() + at + 1, children() + size, children() + at);
      --size;
    }

    uint32_t born;
    uint8_t height;
    uint8_t capacity;
    uint8_t size;
  };

  static Node* NewNode(size_t height, size_t capacity, VersionedMemory& memory) {
    const size_t bytes = sizeof(Node) + capacity * (sizeof(T) + (height > 0 ? sizeof(void*) : 0));
    return new (VersionedMemory::Allocate(bytes))
        Node{memory.generation(), static_cast<uint8_t>(height), static_cast<uint8_t>(capacity), 0};
  }

  // A new node with the entries of `node` from `from` on, and room for one more if any can fit.
  static Node* CopyTail(const Node* node, size_t from, VersionedMemory& memory) {
    const size_t size = node->size - from;
    const size_t roomy = std::min(kFanOut, (size + size / 2 + 2) & ~size_t{1});
    const size_t height = node->height;
    Node* copy = NewNode(height, height > 0 ? kFanOut : roomy, memory);
    std::copy_n(node->items() + from, size, copy->items());
    if (height > 0) std::copy_n(node->children() + from, size, copy->children());
    copy->size = size;
    return copy;
  }

  static void MakeWritable(Node*& node, bool grow, VersionedMemory& memory) {
    const bool cramped = grow && node->size == node->capacity && node->capacity < kFanOut;
    if (node->born == memory.generation() && !cramped) return;
    Node* old = node;
    node = CopyTail(old, 0, memory);
    memory.Retire(old, old->born);
  }

  static bool Insert(Node*& node, const T& item, Node*& sibling, VersionedMemory& memory) {
    if (node->height == 0) {
      const size_t at = node->LowerBound(item);
      if (at < node->size && node->items()[at] == item) return false;
      MakeWritable(node, true, memory);
      sibling = PutOrSplit(node, at, item, nullptr, memory);
      return true;
    }
    const size_t at = node->ChildFor(item);
    Node* child = node->children()[at];
    Node* split = nullptr;
    if (!Insert(child, item, split, memory)) return false;
    MakeWritable(node, false, memory);
    node->children()[at] = child;
    if (split != nullptr) sibling = PutOrSplit(node, at + 1, split->items()[0], split, memory);
    return true;
  }

  // Returns the new right sibling, if `node` was full.
  static Node* PutOrSplit(Node* node, size_t at, const T& item, Node* child,
                          VersionedMemory& memory) {
    if (node->size < kFanOut) {
      node->Put(at, item, child);
      return nullptr;
    }
    // Ids are handed out in order, so appends are common: they leave the left node nearly full.
    const size_t kept = at == kFanOut ? kFanOut - 8 : kFanOut / 2;
    Node* right = CopyTail(node, kept, memory);
    node->size = kept;
    if (at <= kept) {
      node->Put(at, item, child);
    } else {
      right->Put(at - kept, item, child);
    }
    return right;
  }

  // Nodes go when they are empty, and are never merged.
  static void Erase(Node*& node, const T& item, VersionedMemory& memory) {
    MakeWritable(node, false, memory);
    if (node->height == 0) {
      node->Drop(node->LowerBound(item));
    } else {
      const size_t at = node->ChildFor(item);
      Erase(node->children()[at], item, memory);
      if (node->children()[at] == nullptr) node->Drop(at);
    }
    if (node->size == 0) {
      memory.Retire(node, node->born);
      node = nullptr;
    }
  }

  template <typename Visit>
  static bool ScanLeaf(const Node* leaf, const T& low, const T& high, Visit& visit) {
    const T* end = leaf->items() + leaf->size;
    for (const T* item = leaf->items() + leaf->LowerBound(low); item != end && *item <= high;
         ++item) {
      if (!visit(*item)) return false;
    }
    return true;
  }

  template <typename Visit>
  [[gnu::noinline]] static bool ScanTree(const Node* node, const T& low, const T& high,
                                         Visit& visit) {
    if (node->height == 0) return ScanLeaf(node, low, high, visit);
    for (size_t at = node->ChildFor(low), last = node->ChildFor(high); at <= last; ++at) {
      if (!ScanTree(node->children()[at], low, high, visit)) return false;
    }
    return true;
  }

  static size_t Estimate(const Node* node, const T& low, const T& high) {
    if (node->height == 0) {
      const size_t last = node->LowerBound(high);
      const bool inclusive = last < node->size && node->items()[last] == high;
      return last + (inclusive ? 1 : 0) - node->LowerBound(low);
    }
    const size_t first = node->ChildFor(low);
    const size_t last = node->ChildFor(high);
    size_t count = Estimate(node->children()[first], low, high);
    if (first == last) return count;
    size_t between = last - first - 1;
    for (int level = 0; level < node->height; ++level) between *= kFanOut * 3 / 4;
    return count + between + Estimate(node->children()[last], low, high);
  }

  static void RetireTree(Node* node, VersionedMemory& memory) {
    for (size_t n = 0; node->height > 0 && n < node->size; ++n) {
      RetireTree(node->children()[n], memory);
    }
    memory.Retire(node, node->born);
  }

  Node* root_ = nullptr;
};

}  // namespace owlpost::rdf
