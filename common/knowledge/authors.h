#pragma once

#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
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

  // Visits where all of an author's quads are: single quads, and with the empty triple whole graphs
  // that may have other authors' too. Returns false if `visit` stopped it.
  bool ForEachHolding(rdf::TermId author, absl::FunctionRef<bool(const rdf::Quad&)> visit) const;

 private:
  friend class MutableAuthors;

  struct Holding {
    friend auto operator<=>(const Holding&, const Holding&) = default;
    rdf::TermId author;
    rdf::Quad quad;
  };

  const Statement* Find(const rdf::Quad& quad) const;

  rdf::CowSet<Statement> entries_;  // A graph's first author goes with the empty triple.
  rdf::CowSet<Holding> holdings_;   // The same, by author.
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
