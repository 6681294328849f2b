#pragma once

#include <memory>
#include <string_view>

#include "common/rdf/dictionary.h"
#include "common/rdf/graph/cow_set.h"
#include "common/rdf/triple.h"

namespace owlpost::knowledge {

// A stated quad, and who added it. An author is a name as a string literal in the Dictionary, or
// kNoTerm if the client gave none.
struct Statement {
  rdf::Quad quad;
  rdf::TermId author = rdf::kNoTerm;

  friend auto operator<=>(const Statement&, const Statement&) = default;
};

inline rdf::TermId InternAuthor(std::string_view name, rdf::Dictionary& dictionary) {
  return name.empty() ? rdf::kNoTerm : dictionary.Intern(rdf::OwnedTerm::String(name));
}

// Who added each stated quad of one revision. It never changes, and copies are cheap.
//
// Most of a graph has one author, so it holds each graph's first author and the exceptions.
class Authors {
 public:
  // `quad` must be stated at that revision.
  rdf::TermId Of(const rdf::Quad& quad) const;

 private:
  friend class MutableAuthors;

  const Statement* Find(const rdf::Quad& quad) const;

  rdf::CowSet<Statement> entries_;  // A graph's first author goes with the empty triple.
  std::shared_ptr<const void> pin_;
};

// Is to Authors what rdf::MutableGraph is to rdf::Graph.
class MutableAuthors {
 public:
  MutableAuthors() = default;
  ~MutableAuthors();

  // The quad must be new.
  void Add(const Statement& statement);
  void Remove(const rdf::Quad& quad);

  // Frees what is left of a graph whose quads have all been removed.
  void ForgetGraph(rdf::TermId graph) { Remove({.graph = graph}); }

  Authors Snapshot();

 private:
  rdf::VersionedMemory memory_;
  Authors authors_;
};

}  // namespace owlpost::knowledge
