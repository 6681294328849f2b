#pragma once

#include <string>
#include <vector>

#include "services/explainer/core/inquiry.h"

namespace owlpost::explainer {

// Looks into expressions that were false, or an error, on some rows.
class FilterDoctor {
 public:
  // `printer` knows the aggregates that the expressions name. The arguments must outlive it.
  FilterDoctor(Inquiry& inquiry, const sparql::Printer& printer, sparql::Operand graph)
      : inquiry_(inquiry), printer_(printer), graph_(graph) {}

  // Adds likely causes. Returns what the expression was given on the first few different rows, as
  // in "?v = 20, ?limit = 30".
  std::vector<std::string> Diagnose(const sparql::Expression& expression,
                                    absl::Span<const Row> rows);

 private:
  void List(const sparql::Expression& expression, bool top, const Row& row,
            std::vector<std::string>& values);
  void Inspect(const sparql::Expression& expression, const Row& row);
  void InspectComparison(const sparql::Expression& left, const sparql::Expression& right,
                         bool equality, const Row& row);
  void InspectCall(const sparql::Expression& call, const Row& row);
  void InspectNumber(const sparql::Expression& operand, const Row& row);
  rdf::Term ValueOf(const sparql::Expression& expression, const Row& row);
  std::string Quote(const sparql::Expression& expression, rdf::Term value) const;

  Inquiry& inquiry_;
  const sparql::Printer& printer_;
  const sparql::Operand graph_;
};

}  // namespace owlpost::explainer
