// The query forms: https://www.w3.org/TR/sparql11-query/#QueryForms

#include <numeric>

#include "common/sparql/evaluate/execution.h"
#include "common/sparql/evaluate/template_filler.h"

namespace owlpost::sparql {

bool Execution::ForEachRow(const Place& place, Source solutions, Evaluator::RowVisitor visit) {
  const Cells& projection = plan_.select.projection;
  const auto cells = memory_.cells.Borrow();
  cells->resize(projection.size());
  return Modify(plan_.select, projection, place, kUntracked, solutions, [&](rdf::Use) {
    for (size_t n = 0; n < projection.size(); ++n) (*cells)[n] = place.row[projection[n]];
    return visit(cells->data()) && budget_.Spend(std::ssize(projection) / 8);
  });
}

void Execution::MakeAnswer(const Place& place, Source solutions, Answer& answer) {
  const Select& select = plan_.select;
  answer.table.Reset(select.projection.size());
  answer.graph.clear();
  if (plan_.form == QueryForm::kSelect || plan_.form == QueryForm::kAsk) {
    ForEachRow(place, solutions, [&](const rdf::TermId* cells) {
      answer.table.Add(cells);
      return plan_.form == QueryForm::kSelect && budget_.Keep(BytesOfRow(answer.table.width));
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
      if (!seen->Insert(cells).second) continue;
      answer.graph.push_back(*triple);
      budget_.Keep(BytesOfRow(6));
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
    return budget_.Keep(BytesOfRow(3));
  };
  for (; at < described.size(); ++at) {
    if (!ReaderOf(rdf::kNoTerm).Find({.s = *described[at]}, add)) return false;
  }
  return true;
}

}  // namespace owlpost::sparql
