#include "common/knowledge/authors.h"

namespace owlpost::knowledge {

const Statement* Authors::Find(const rdf::Quad& quad) const {
  const Statement* found = nullptr;
  entries_.Scan({quad, 0}, {quad, ~rdf::TermId{0}}, [&](const Statement& entry) {
    found = &entry;
    return false;
  });
  return found;
}

rdf::TermId Authors::Of(const rdf::Quad& quad) const {
  const Statement* entry = Find(quad);
  if (entry == nullptr) entry = Find({.graph = quad.graph});
  return entry == nullptr ? rdf::kNoTerm : entry->author;
}

bool Authors::ForEachHolding(rdf::TermId author,
                             absl::FunctionRef<bool(const rdf::Quad&)> visit) const {
  return holdings_.Scan({author, {}}, {author, {{.s = ~rdf::TermId{0}}}},
                        [&](const Holding& holding) { return visit(holding.quad); });
}

MutableAuthors::~MutableAuthors() {
  authors_.entries_.Clear(memory_);
  authors_.holdings_.Clear(memory_);
}

void MutableAuthors::Add(const Statement& statement) {
  const rdf::Quad whole_graph = {.graph = statement.quad.graph};
  const Statement* first = authors_.Find(whole_graph);
  if (first != nullptr && first->author == statement.author) return;
  const rdf::Quad quad = first == nullptr ? whole_graph : statement.quad;
  authors_.entries_.Insert({quad, statement.author}, memory_);
  authors_.holdings_.Insert({statement.author, quad}, memory_);
}

void MutableAuthors::Remove(const rdf::Quad& quad) {
  if (const Statement* entry = authors_.Find(quad)) {
    authors_.holdings_.Erase({entry->author, quad}, memory_);
    authors_.entries_.Erase({quad, entry->author}, memory_);
  }
}

Authors MutableAuthors::Snapshot() {
  Authors snapshot = authors_;
  snapshot.pin_ = memory_.Pin();
  return snapshot;
}

}  // namespace owlpost::knowledge
