#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "common/rdf/term_table.h"

namespace owlpost::rdf {

// A term that a parser expects to see again, such as the last subject. It remembers its id, so
// that it is checked once, and hashed once for each table.
class RecentTerm {
 public:
  Term term() const { return term_; }

  void Assign(Term term) {
    if (term != term_.term()) Replace() = OwnedTerm(term);
  }

  OwnedTerm& Replace() {
    table_serial_ = 0;
    return term_;
  }

 private:
  friend class StatementSink;

  OwnedTerm term_;
  TermId id_ = kNoTerm;
  uint64_t table_serial_ = 0;
};

// Which graph some bad input leaves incomplete.
enum class Blame : uint8_t { kNoKnownGraph, kLikelyThisGraph, kThisGraph };

// Where a parser puts its statements, whose terms it has checked. An error stops the parser.
class StatementSink {
 public:
  virtual ~StatementSink() = default;

  // Names the graph of the statements that follow; an empty term is the default graph. It comes
  // before the first statement, and again after Reject() or Pause(). It may repeat itself.
  virtual absl::Status SetGraph(Term graph) = 0;

  absl::Status Add(RecentTerm& subject, RecentTerm& predicate, Term object) {
    return Store({IdOf(subject), IdOf(predicate), terms_->Intern(object)});
  }

  // Reports bad input, which may leave the current graph incomplete. OK means "skip it and go on".
  virtual absl::Status Reject(const absl::Status& error, Blame /*blame*/) { return error; }

  // The parser is about to wait for input. The syntax may have shown the graph to be closed.
  virtual absl::Status Pause(bool /*graph_closed*/) { return absl::OkStatus(); }

 protected:
  virtual absl::Status Store(const Triple& triple) = 0;

  // Sets the table that terms go to. Call it again whenever that table is emptied.
  void UseTable(TermTable& terms) {
    terms_ = &terms;
    ++table_serial_;
  }

 private:
  TermId IdOf(RecentTerm& recent) {
    if (recent.table_serial_ != table_serial_) {
      recent.id_ = terms_->Intern(recent.term_);
      recent.table_serial_ = table_serial_;
    }
    return recent.id_;
  }

  TermTable* terms_ = nullptr;
  uint64_t table_serial_ = 0;
};

}  // namespace owlpost::rdf
