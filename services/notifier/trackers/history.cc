#include "services/notifier/trackers/history.h"

#include <algorithm>

namespace owlpost::trackers {
namespace {

using Change = knowledge::Difference<Statement>;

// What is inferred at `here` and not at `there`. Either the closure there lacks it, or it is stated
// there.
std::vector<Statement> InferredOnlyAt(const rdf::Knowledge& here,
                                      const std::vector<rdf::Triple>& in_closure_only_here,
                                      const std::vector<Statement>& stated_only_there) {
  std::vector<Statement> found;
  const auto add_unless_stated = [&](const rdf::Triple& triple) {
    if (!here.stated.InAnyGraph(triple)) found.push_back({{triple, kInferredGraph}});
  };
  std::ranges::for_each(in_closure_only_here, add_unless_stated);
  for (const auto& [quad, author] : stated_only_there) {
    if (here.closure.Contains(quad.triple)) add_unless_stated(quad.triple);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

size_t BytesOf(const Change& change) {
  constexpr size_t kEntryBytes = 160;
  return kEntryBytes + sizeof(Statement) * (change.removed.size() + change.added.size());
}

std::vector<Statement> Joined(const std::vector<Statement>& a, const std::vector<Statement>& b) {
  std::vector<Statement> both(a.size() + b.size());
  std::ranges::copy(b, std::ranges::copy(a, both.begin()).out);
  return both;
}

}  // namespace

Change InferredChange(const knowledge::Transaction& transaction) {
  const auto& closure = transaction.closure();
  const Change& stated = transaction.stated();
  return {InferredOnlyAt(transaction.before()->knowledge, closure.removed, stated.added),
          InferredOnlyAt(transaction.after()->knowledge, closure.added, stated.removed)};
}

void History::StartAt(const knowledge::Position& position) {
  entries_.clear();
  bytes_ = 0;
  base_ = position;
}

void History::Add(const Commit& commit, const Change& stated, const Change* inferred) {
  const Change none;
  if (inferred == nullptr) {
    inferred_base_ = commit.position.revision;
    inferred = &none;
  }
  if (BytesOf(stated) + BytesOf(*inferred) - BytesOf(none) > most_bytes_) {
    return StartAt(commit.position);
  }
  entries_.push_back(std::make_shared<Entry>(Entry{
      commit, {Joined(stated.removed, inferred->removed), Joined(stated.added, inferred->added)}}));
  for (bytes_ += BytesOf(entries_.back()->change); bytes_ > most_bytes_; entries_.pop_front()) {
    bytes_ -= BytesOf(entries_.front()->change);
    base_ = entries_.front()->commit.position;
  }
}

std::optional<knowledge::Position> History::CompleteAfter(uint64_t revision,
                                                          bool with_inferred) const {
  if (revision < base_.revision || revision - base_.revision > entries_.size() ||
      (with_inferred && revision < inferred_base_)) {
    return std::nullopt;
  }
  return revision == base_.revision ? base_ : (*this)[revision]->commit.position;
}

}  // namespace owlpost::trackers
