#include "common/knowledge/transaction.h"

#include <algorithm>
#include <utility>

namespace owlpost::knowledge {
namespace {

using rdf::Triple;

std::vector<Triple> Subtract(const rdf::Graph& from, const rdf::Graph& other) {
  std::vector<Triple> rest;
  from.Find({}, [&](const Triple& triple) {
    if (!other.Contains(triple)) rest.push_back(triple);
    return true;
  });
  return rest;
}

Difference<Triple> CompareWhole(const rdf::Graph& before, const rdf::Graph& after) {
  return {Subtract(before, after), Subtract(after, before)};
}

std::vector<rdf::TermId> MembersOf(const rdf::Closure& closure, rdf::TermId representative) {
  std::vector<rdf::TermId> members;
  closure.aliases.ForEachSubject(rdf::vocab::kSameAs, representative, [&](rdf::TermId member) {
    members.push_back(member);
    return true;
  });
  if (members.empty()) members.push_back(representative);
  return members;
}

// What `closure` shows and `other` does not. It can only be a spelling of a stored triple that
// `other` lacks, or be about a term whose representative differs.
std::vector<Triple> ShownOnlyBy(const rdf::Closure& closure, const rdf::Closure& other,
                                const std::vector<Triple>& own_triples,
                                const Difference<Triple>& aliases) {
  if (closure.aliases.empty() && other.aliases.empty()) return own_triples;
  std::vector<Triple> shown;
  const auto consider = [&](const Triple& triple) {
    if (closure.Contains(triple) && !other.Contains(triple)) shown.push_back(triple);
    return true;
  };
  for (const Triple& stored : own_triples) {
    const std::vector<rdf::TermId> objects = MembersOf(closure, stored.o);
    for (const rdf::TermId s : MembersOf(closure, stored.s)) {
      for (const rdf::TermId o : objects) consider({s, stored.p, o});
    }
  }
  for (const std::vector<Triple>* changed : {&aliases.removed, &aliases.added}) {
    for (const Triple& alias : *changed) {
      closure.Find({.s = alias.s}, consider);
      closure.Find({.o = alias.s}, consider);
      closure.Find({.s = alias.s, .p = rdf::vocab::kInternalType}, consider);
      closure.Find({.p = rdf::vocab::kInternalType, .o = alias.s}, consider);
    }
  }
  std::ranges::sort(shown);
  shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
  return shown;
}

std::vector<Triple> TakeInternalTypes(std::vector<Triple>& triples) {
  const auto internal = std::ranges::partition(
      triples, [](const Triple& triple) { return triple.p != rdf::vocab::kInternalType; });
  std::vector<Triple> taken(internal.begin(), internal.end());
  triples.resize(triples.size() - taken.size());
  return taken;
}

}  // namespace

Transaction::Transaction(std::shared_ptr<const Revision> before,
                         std::shared_ptr<const Revision> after, Difference<Statement> stated,
                         std::optional<StoredClosureChange> closure)
    : before_(std::move(before)),
      after_(std::move(after)),
      stated_(std::move(stated)),
      stored_(std::move(closure)) {}

const Difference<Triple>& Transaction::closure() const {
  std::call_once(spelled_out_, &Transaction::SpellOut, this);
  return closure_;
}

const Difference<Triple>& Transaction::internal_types() const {
  std::call_once(spelled_out_, &Transaction::SpellOut, this);
  return internal_types_;
}

bool Transaction::MayTouchLargeGroup() const {
  constexpr size_t kLargeGroup = 64;
  const rdf::Graph &old = before_->knowledge.closure.aliases,
                   &now = after_->knowledge.closure.aliases;
  if (old.size() < kLargeGroup && now.size() < kLargeGroup) return false;
  const auto is_small = [&](rdf::TermId representative) {
    return old.Estimate({.o = representative}) < kLargeGroup &&
           now.Estimate({.o = representative}) < kLargeGroup;
  };
  const auto avoids = [&](const Triple& triple) {
    return is_small(triple.s) && is_small(triple.o);
  };
  if (!stored_) return !old.Find({}, avoids) || !now.Find({}, avoids);
  const auto all_avoid = [&](const Difference<Triple>& change) {
    return std::ranges::all_of(change.removed, avoids) && std::ranges::all_of(change.added, avoids);
  };
  return !all_avoid(stored_->triples) || !all_avoid(stored_->aliases);
}

void Transaction::SpellOut() const {
  const rdf::Closure &old = before_->knowledge.closure, &now = after_->knowledge.closure;
  StoredClosureChange compared;
  if (!stored_) {
    compared = {CompareWhole(old.triples, now.triples), CompareWhole(old.aliases, now.aliases)};
  }
  const auto& [triples, aliases] = stored_ ? *stored_ : compared;
  closure_ = {ShownOnlyBy(old, now, triples.removed, aliases),
              ShownOnlyBy(now, old, triples.added, aliases)};
  internal_types_ = {TakeInternalTypes(closure_.removed), TakeInternalTypes(closure_.added)};
}

}  // namespace owlpost::knowledge
