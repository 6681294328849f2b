#include "sdk/cpp/model/internal/replica.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/term_scope.h"

namespace owlpost::client {
namespace {

using rdf::Quad;

// `id_of` is not asked about kNoTerm.
template <typename IdOf>
Quad Translated(const Quad& quad, IdOf id_of) {
  const auto& [s, p, o] = quad.triple;
  return {{id_of(s), id_of(p), id_of(o)},
          quad.graph == rdf::kNoTerm ? quad.graph : id_of(quad.graph)};
}

std::vector<Quad> SortedIn(rdf::Dictionary& terms, const rdf::QuadBatch& batch) {
  std::vector<Quad> quads;
  quads.reserve(batch.quads.size());
  for (const Quad& quad : batch.quads) {
    quads.push_back(
        Translated(quad, [&](rdf::TermId id) { return terms.Intern(batch.terms[id]); }));
  }
  std::ranges::sort(quads);
  return quads;
}

}  // namespace

std::vector<Quad> Replica::View::Find(const rdf::Triple& pattern,
                                      std::optional<rdf::TermId> graph) const {
  std::vector<Quad> found;
  const auto keep = [&](const rdf::Triple& triple, rdf::TermId in) {
    found.push_back({triple, in});
    return true;
  };
  if (graph) {
    knowledge.stated.Find(*graph, pattern, [&](const auto& one) { return keep(one, *graph); });
  } else {
    knowledge.closure.triples.Find(pattern, [&](const rdf::Triple& one) {
      return knowledge.stated.ForEachGraphOf(one, [&](rdf::TermId in) { return keep(one, in); });
    });
  }
  return found;
}

void Replica::Content::Apply(const rdf::Change& change) {
  for (const rdf::Triple& triple : statements.EraseAll(change.removed)) {
    if (!statements.view().InAnyGraph(triple)) triples.Erase(triple);
  }
  for (const rdf::Triple& triple : statements.InsertAll(change.added)) triples.Insert(triple);
}

Replica::Replica() { Publish({}); }

std::shared_ptr<const Replica::View> Replica::view() const {
  const std::lock_guard lock(view_mutex_);
  return view_;
}

bool Replica::ForEachTracked(absl::FunctionRef<bool(const Quad&)> visit) const {
  return content_->statements.view().ForEach([&](const Quad& quad) {
    const auto transient = content_->transient.find(quad);
    return (transient != content_->transient.end() && !transient->second) || visit(quad);
  });
}

// Returns whether readers are to see a difference.
bool Replica::SetTracked(const Quad& quad, bool tracked) {
  const auto transient = content_->transient.find(quad);
  if (transient == content_->transient.end()) {
    return tracked != content_->statements.view().Contains(quad);
  }
  transient->second = tracked;
  return false;
}

absl::StatusOr<Replica::Step> Replica::Apply(const TrackedUpdate& update) {
  ASSIGN_OR_RETURN(rdf::Change change, update.Decode(*content_->terms));
  std::ranges::sort(change.added);
  if (update.cause() == tracking::Cause::kSnapshot) {
    ForEachTracked([&](const Quad& quad) {
      if (!std::ranges::binary_search(change.added, quad)) change.removed.push_back(quad);
      return true;
    });
  }
  std::erase_if(change.removed, [&](const Quad& quad) { return !SetTracked(quad, false); });
  std::erase_if(change.added, [&](const Quad& quad) { return !SetTracked(quad, true); });
  revision_ = update.last().revision();
  return Publish(std::move(change));
}

absl::StatusOr<Replica::Step> Replica::ApplyTransient(const rdf::QuadBatch& remove,
                                                      const rdf::QuadBatch& add) {
  rdf::Change change = {SortedIn(*content_->terms, remove), SortedIn(*content_->terms, add)};
  for (const Quad& quad : change.added) {
    if (quad.graph != rdf::vocab::kKnowledgeGraph && quad.graph != rdf::vocab::kEventGraph)
      continue;
    return InvalidArgument("the name ", rdf::ToNTriples((*content_->terms)[quad.graph]),
                           " is reserved, and no graph can have it");
  }
  auto& transient = content_->transient;
  std::erase_if(change.removed, [&](const Quad& quad) {
    if (std::ranges::binary_search(change.added, quad)) return true;
    const auto entry = transient.extract(quad);
    return entry.empty() || entry.mapped();
  });
  std::erase_if(change.added, [&](const Quad& quad) {
    const auto [entry, is_new] =
        transient.try_emplace(quad, content_->statements.view().Contains(quad));
    return !is_new || entry->second;
  });
  removals_ += remove.quads.size() - change.removed.size();  // Their terms were interned too.
  return Publish(std::move(change));
}

Replica::Step Replica::Publish(rdf::Change change) {
  constexpr size_t kFewRemovals = 10'000;
  content_->Apply(change);
  Step step = {content_->terms, std::move(change)};
  removals_ += step.change.removed.size();
  if (removals_ > kFewRemovals + content_->statements.view().size()) ForgetUnusedTerms();
  std::shared_ptr<const View> view = std::make_shared<View>(View{
      content_->terms,
      {revision_, content_->statements.Snapshot(), {.triples = content_->triples.Snapshot()}}});
  const std::lock_guard lock(view_mutex_);
  view_.swap(view);
  return step;
}

// A Dictionary only grows, so a model of readings that come and go moves to a new one now and then.
void Replica::ForgetUnusedTerms() {
  const std::unique_ptr<Content> old = std::exchange(content_, std::make_unique<Content>());
  std::vector<rdf::TermId> ids(old->terms->end());
  const auto id_of = [&](rdf::TermId id) {
    if (ids[id] == rdf::kNoTerm) ids[id] = content_->terms->Intern((*old->terms)[id]);
    return ids[id];
  };
  rdf::Change all;
  old->statements.view().ForEach([&](const Quad& quad) {
    all.added.push_back(Translated(quad, id_of));
    return true;
  });
  content_->Apply(all);
  for (const auto& [quad, tracked] : old->transient) {
    content_->transient[Translated(quad, id_of)] = tracked;
  }
  removals_ = 0;
}

}  // namespace owlpost::client
