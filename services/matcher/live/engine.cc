#include "services/matcher/live/engine.h"

#include <utility>

namespace owlpost::live {

Engine::Engine(rdf::Dictionary& dictionary, std::shared_ptr<const knowledge::Revision> revision,
               Limits limits, PutAside put_aside)
    : dictionary_(dictionary),
      revision_(std::move(revision)),
      limits_(limits),
      put_aside_(std::move(put_aside)),
      router_(dictionary),
      workspace_(dictionary) {}

QueryId Engine::Open(const sparql::Query& query, std::shared_ptr<Outbox> outbox) {
  if (free_ids_.empty()) {
    free_ids_.push_back(queries_.size());
    queries_.emplace_back();
  }
  const QueryId id = free_ids_.back();
  free_ids_.pop_back();

  std::vector<rdf::TermId> constants;
  constants.reserve(query.constants.size());
  for (const rdf::Term term : query.constants) constants.push_back(dictionary_.Intern(term));
  router_.Add(id, query.plan, constants);
  const std::shared_ptr<const Shape> shape = shapes_.Acquire(query.plan);
  queries_[id] = {
      std::make_shared<StandingQuery>(shape, std::move(constants), limits_, std::move(outbox)),
      shape.get()};
  Offer(id, {.after = revision_});
  return id;
}

void Engine::Close(QueryId id, absl::Status reason) {
  const Slot slot = std::exchange(queries_[id], {});
  slot.standing->End(std::move(reason));
  router_.Remove(id);
  shapes_.Release(*slot.shape);
  free_ids_.push_back(id);
}

void Engine::Apply(const knowledge::Transaction& transaction) {
  revision_ = transaction.after();
  for (auto& [id, seeds] : router_.Route(transaction)) {
    Offer(id, {transaction.before(), transaction.after(), std::move(seeds)});
  }
}

void Engine::Offer(QueryId id, Step step) {
  const std::shared_ptr<StandingQuery>& query = queries_[id].standing;
  if (query->Offer(std::move(step), workspace_)) put_aside_(query);
}

}  // namespace owlpost::live
