// The index is a tree with a level for each demand of a tracker, so trackers that share a subject,
// a predicate or both are still told apart by whatever else they ask. A statement follows only the
// edges that its terms fit: one hash probe for a term, one for each length of prefix in use, and a
// search of intervals for a value.

#include "services/notifier/trackers/tracker_index.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/types/span.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/interval_index.h"
#include "services/notifier/trackers/demands.h"

namespace owlpost::trackers {

using NodePointer = std::unique_ptr<TrackerIndex::Node>;

struct TrackerIndex::Node {
  // The edges that one kind of probe finds.
  struct Branch {
    Field field;
    Key::Kind kind;
    size_t length;  // Of prefixes and substrings.
    absl::flat_hash_map<size_t, NodePointer> by_text;
    xsd::IntervalIndex<NodePointer> by_range;
  };

  absl::flat_hash_set<const CompiledTracker*> trackers;
  std::vector<Branch> branches;
};

namespace {

using Branch = TrackerIndex::Node::Branch;

size_t CodeOf(std::string_view text) { return absl::HashOf(ToAbsl(text)); }

// A tracker is filed under each combination of keys, so demands that would make too many are left
// to the coverage test.
std::vector<Demand> LevelsOf(const CompiledTracker& tracker) {
  constexpr size_t kLeavesForEachKey = 8;
  std::vector<Demand> demands = DemandsOf(tracker), levels;
  size_t most = 0, leaves = 1;
  for (const Demand& demand : demands) most += kLeavesForEachKey * demand.keys.size();
  for (Demand& demand : demands) {
    if (leaves * demand.keys.size() > most) continue;
    leaves *= demand.keys.size();
    levels.push_back(std::move(demand));
  }
  // Levels that fan out come last, and those that trackers tend to share come first.
  std::ranges::stable_sort(levels, {}, [](const Demand& demand) {
    return std::tuple(demand.loosest(), demand.keys.size(), -demand.field);
  });
  return levels;
}

std::vector<Branch>::iterator BranchFor(TrackerIndex::Node& node, Field field, const Key& key) {
  const size_t length = key.kind == Key::kTerm ? 0 : key.text.size();
  const auto found = std::ranges::find_if(node.branches, [&](const Branch& branch) {
    return branch.field == field && branch.kind == key.kind && branch.length == length;
  });
  if (found != node.branches.end()) return found;
  return node.branches.insert(found, Branch{field, key.kind, length});
}

// Adds or removes the tracker at the end of each path, and leaves no empty node behind.
void File(NodePointer& node, absl::Span<const Demand> levels, const CompiledTracker& tracker,
          bool add) {
  if (node == nullptr) node = std::make_unique<TrackerIndex::Node>();
  if (!levels.empty()) {
    for (const Key& key : levels.front().keys) {
      const auto branch = BranchFor(*node, levels.front().field, key);
      const bool ranged = key.kind == Key::kRange;
      const size_t code = CodeOf(key.text);
      NodePointer& child = ranged ? branch->by_range[key.bounds] : branch->by_text[code];
      File(child, levels.subspan(1), tracker, add);
      if (child != nullptr) continue;
      ranged ? branch->by_range.Erase(key.bounds) : void(branch->by_text.erase(code));
      if (branch->by_range.size() + branch->by_text.size() == 0) node->branches.erase(branch);
    }
  } else if (add) {
    node->trackers.insert(&tracker);
  } else {
    node->trackers.erase(&tracker);
    // Visiting a set costs its capacity, which erasing alone never lowers.
    if (node->trackers.size() * 8 < node->trackers.capacity()) node->trackers.rehash(0);
  }
  if (node->trackers.empty() && node->branches.empty()) node = nullptr;
}

class Descent {
 public:
  Descent(const Statement& statement, const rdf::Dictionary& dictionary,
          TrackerIndex::Visitor visit)
      : statement_(statement), dictionary_(dictionary), visit_(visit) {}

  bool Enter(const NodePointer& node) const {
    return node == nullptr ||
           (std::ranges::all_of(node->trackers, [&](const auto* one) { return visit_(*one); }) &&
            std::ranges::all_of(node->branches, [&](const Branch& one) { return Probe(one); }));
  }

 private:
  bool Probe(const Branch& branch) const {
    const rdf::Term term = TermOf(statement_, branch.field, dictionary_);
    if (branch.kind == Key::kTerm) return Follow(branch, term.bytes());
    if (term.empty()) return true;
    if (branch.kind == Key::kSubstring && PassesForAscii(term.text())) {
      return std::ranges::all_of(branch.by_text,
                                 [&](const auto& edge) { return Enter(edge.second); });
    }
    if (term.text().size() < branch.length) return true;
    if (branch.kind == Key::kPrefix) return Follow(branch, term.text().substr(0, branch.length));
    bool going = true;
    if (branch.kind == Key::kSubstring) {
      const std::string folded = absl::AsciiStrToLower(ToAbsl(term.text()));
      absl::flat_hash_set<size_t> followed;
      for (size_t at = 0; going && at + branch.length <= folded.size(); ++at) {
        const auto edge = branch.by_text.find(CodeOf({folded.data() + at, branch.length}));
        if (edge == branch.by_text.end() || !followed.insert(edge->first).second) continue;
        going = Enter(edge->second);
      }
    } else if (const auto bounds = xsd::OrderBounds(term)) {
      branch.by_range.ForEachOverlapping(
          *bounds, [&](const NodePointer& child) { going = going && Enter(child); });
    }
    return going;
  }

  bool Follow(const Branch& branch, std::string_view text) const {
    const auto edge = branch.by_text.find(CodeOf(text));
    return edge == branch.by_text.end() || Enter(edge->second);
  }

  const Statement& statement_;
  const rdf::Dictionary& dictionary_;
  const TrackerIndex::Visitor visit_;
};

}  // namespace

TrackerIndex::TrackerIndex() = default;
TrackerIndex::~TrackerIndex() = default;

void TrackerIndex::Add(const CompiledTracker& tracker) {
  File(tracker.inferred ? inferred_too_ : stated_only_, LevelsOf(tracker), tracker, /*add=*/true);
}

void TrackerIndex::Remove(const CompiledTracker& tracker) {
  File(tracker.inferred ? inferred_too_ : stated_only_, LevelsOf(tracker), tracker, /*add=*/false);
}

bool TrackerIndex::ForEachCandidate(const Statement& statement, const rdf::Dictionary& dictionary,
                                    Visitor visit) const {
  const Descent descent(statement, dictionary, visit);
  return descent.Enter(inferred_too_) &&
         (statement.quad.graph == kInferredGraph || descent.Enter(stated_only_));
}

}  // namespace owlpost::trackers
