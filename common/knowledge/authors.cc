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

MutableAuthors::~MutableAuthors() { authors_.entries_.Clear(memory_); }

void MutableAuthors::Add(const Statement& statement) {
  const rdf::Quad whole_graph = {.graph = statement.quad.graph};
  const Statement* first = authors_.Find(whole_graph);
  if (first == nullptr) {
    authors_.entries_.Insert({whole_graph, statement.author}, memory_);
  } else if (first->author != statement.author) {
    authors_.entries_.Insert(statement, memory_);
  }
}

void MutableAuthors::Remove(const rdf::Quad& quad) {
  if (const Statement* entry = authors_.Find(quad)) {
    authors_.entries_.Erase({quad, entry->author}, memory_);
  }
}

Authors MutableAuthors::Snapshot() {
  Authors snapshot = authors_;
  snapshot.pin_ = memory_.Pin();
  return snapshot;
}

}  // namespace owlpost::knowledge
