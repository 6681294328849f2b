#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/matcher/index/bucket.h"
#include "services/matcher/index/bucket_editor.h"
#include "services/matcher/index/head_filter.h"

namespace owlpost::matcher {

// The three-layer index. It files the heads of chains by predicate, then by the pair of classes at
// their ends, then by their value constraints (bucket.h), so that a statement reaches only chains
// that it could start. It may offer one that does not match; it never hides one that does.
//
// Const methods may run concurrently; the rest need exclusive access.
class PatternIndex {
 public:
  // The first layer. Its flags say what is worth working out about a statement, and stay set.
  struct Predicate {
    absl::flat_hash_map<uint64_t, Bucket> by_classes;  // The second layer.
    bool uses_subject_class = false;
    bool uses_object_class = false;
    bool signs_classes = false;
    bool signs_object = false;
  };

  explicit PatternIndex(const rdf::Dictionary& dictionary)
      : dictionary_(dictionary), editor_(dictionary, routes_) {}

  // `also_in_event` are up to two more nodes of the chain that only the event can match.
  void Add(const Subscription& subscription, TriggerId trigger,
           std::span<const Node* const> also_in_event);
  void Remove(const Subscription& subscription, TriggerId trigger);

  // Runs chain ordering on the small groups of chains that this one has joined.
  void OrderAround(const Subscription& subscription, TriggerId trigger);

  // kNoTerm gives the heads whose predicate is a variable. Returns null if there are none.
  const Predicate* Find(rdf::TermId predicate) const {
    const auto it = predicates_.find(predicate);
    return it == predicates_.end() ? nullptr : &it->second;
  }
  bool UsesClass(rdf::TermId id) const { return id < used_classes_.size() && used_classes_[id]; }
  const HeadFilter& heads() const { return heads_; }
  bool has_thing_heads() const { return thing_heads_ > 0; }
  const Routes& routes() const { return routes_; }

 private:
  Predicate& Register(const TypedStatement& statement);
  void RefillHeadFilter();
  Signature Sign(const Node& node, const Chain& chain, const rdf::TermId* constants);

  const rdf::Dictionary& dictionary_;
  absl::flat_hash_map<rdf::TermId, Predicate> predicates_;
  std::vector<bool> used_classes_;
  HeadFilter heads_;
  size_t thing_heads_ = 0;
  Routes routes_;
  BucketEditor editor_;
};

}  // namespace owlpost::matcher
