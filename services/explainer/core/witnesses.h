#pragma once

#include <vector>

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// Gathers the triples that a solution rests on. Where there is a choice of UNION branch, EXISTS
// witness, route or solution of a subquery, it takes one that uses news.
//
// Each Add() takes a part of the query, the graph that it stands in, and a row that it holds of.
class Witnesses {
 public:
  explicit Witnesses(Inquiry& inquiry) : inquiry_(inquiry), prober_(inquiry.prober) {}

  void Add(const sparql::Pattern& pattern, sparql::Operand graph, const Row& row);
  void Add(const sparql::TriplePattern& pattern, sparql::Operand graph, const Row& row);
  void Add(const sparql::PathPattern& pattern, sparql::Operand graph, const Row& row);
  void Add(const sparql::Expression& expression, sparql::Operand graph, const Row& row);

  // The optional side of a LeftJoin, if the row took it.
  void AddOption(const sparql::Pattern& left_join, sparql::Operand graph, const Row& row);

  // A solution of the pattern, as an EXISTS would find it.
  void AddExample(const sparql::Pattern& pattern, sparql::Operand graph, const Row& row);

  const std::vector<Sighting>& found() const { return found_; }

 private:
  void AddBranch(const sparql::Pattern& alternatives, sparql::Operand graph, const Row& row);
  void AddSubquery(const sparql::Pattern& subquery, sparql::Operand graph, const Row& row);
  void AddSome(const sparql::Pattern& pattern, sparql::Operand graph, const Row& outer,
               const Solutions& solutions, size_t most);

  Inquiry& inquiry_;
  Prober& prober_;
  std::vector<Sighting> found_;
};

// `row` with what `more` binds besides.
Row Merged(Row row, const Row& more);

// What a subquery sees of an outer row.
Row SeenBy(const sparql::Pattern& subquery, sparql::Operand graph, const Row& row);

}  // namespace owlpost::explainer
