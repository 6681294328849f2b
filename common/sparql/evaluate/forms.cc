// The query forms: https://www.w3.org/TR/sparql11-query/#QueryForms

#include <numeric>

#include "common/sparql/evaluate/execution.h"
#include "common/sparql/evaluate/template_filler.h"

namespace owlpost::sparql {

void Execution::MakeAnswer(const Place& place, Source solutions, Answer& answer) {
  const Select& select = plan_.select;
  answer.table.Reset(select.projection.size());
  answer.graph.clear();
  if (plan_.form == QueryForm::kSelect || plan_.form == QueryForm::kAsk) {
    Modify(select, select.projection, place, kUntracked, solutions, [&](rdf::Use) {
      for (const Variable v : select.projection) answer.table.cells.push_back(place.row[v]);
      ++answer.table.rows;
      return plan_.form == QueryForm::kSelect && budget_.Spend(std::ssize(select.projection) / 8);
    });
    return;
  }

  const auto columns = memory_.cells.Borrow();
  columns->resize(width_);
  std::iota(columns->begin(), columns->end(), 0);
  const auto seen = memory_.sets.Borrow();
  if (plan_.form == QueryForm::kDescribe) {
    seen->Reset(1);
    bool has_variable = false;
    for (const Operand resource : plan_.describe) {
      has_variable |= resource.is_variable();
      if (resource.is_constant()) Describe(constants_[resource.index], *seen, answer.graph);
    }
    if (!has_variable) return;
    Modify(select, *columns, place, kUntracked, solutions, [&](rdf::Use) {
      for (const Operand resource : plan_.describe) {
        if (!Describe(TermOf(resource, place), *seen, answer.graph)) return false;
      }
      return true;
    });
    return;
  }

  seen->Reset(3);
  TemplateFiller filler(constants_, terms_);
  Modify(select, *columns, place, kUntracked, solutions, [&](rdf::Use) {
    filler.StartSolution(place.row);
    for (const TriplePattern& pattern : plan_.construct) {
      const std::optional<rdf::Triple> triple = filler.Fill(pattern);
      if (!triple) continue;
      const rdf::TermId cells[] = {triple->s, triple->p, triple->o};
      if (seen->Insert(cells).second) answer.graph.push_back(*triple);
    }
    return budget_.Spend(std::ssize(plan_.construct));
  });
}

// Adds the resource's triples, and those of each blank node that they lead to.
bool Execution::Describe(rdf::TermId resource, RowSet& described,
                         std::vector<rdf::Triple>& triples) {
  if (resource == rdf::kNoTerm) return true;
  size_t at = described.size();
  described.Insert(&resource);
  const auto add = [&](const rdf::Triple& triple, rdf::Use) {
    triples.push_back(triple);
    if (terms_[triple.o].is_blank()) described.Insert(&triple.o);
    return true;
  };
  for (; at < described.size(); ++at) {
    if (!ReaderOf(rdf::kNoTerm).Find({.s = *described[at]}, add)) return false;
  }
  return true;
}

}  // namespace owlpost::sparql
