// Grouping, and the other solution modifiers.

#include <algorithm>
#include <map>
#include <string>

#include "common/rdf/xsd/arithmetic.h"
#include "common/rdf/xsd/compare.h"
#include "tests/reference/matching/naive_algebra.h"

namespace owlpost::reference {
namespace {

using sparql::Aggregate;

int CompareIds(rdf::TermId a, rdf::TermId b, const rdf::TermScope& terms) {
  const auto value = [&](rdf::TermId id) {
    return id == rdf::kNoTerm ? xsd::Value() : xsd::Value::Of(terms[id]);
  };
  return xsd::CompareForSorting(value(a), value(b));
}

rdf::TermId InternValue(const xsd::Value& value, rdf::TermScope& terms) {
  Arena arena;
  return value ? terms.Intern(value.ToTerm(arena)) : rdf::kNoTerm;
}

rdf::TermId Total(const Row& values, bool average, rdf::TermScope& terms) {
  Arena arena;
  xsd::Value sum = xsd::Value::Integer(0);
  for (const rdf::TermId id : values) sum = xsd::Add(sum, xsd::Value::Of(terms[id]), arena);
  if (average && !values.empty()) {
    sum = xsd::Divide(sum, xsd::Value::Integer(std::ssize(values)), arena);
  }
  return InternValue(sum, terms);
}

rdf::TermId Joined(const Row& values, const std::string& separator, rdf::TermScope& terms) {
  std::string text;
  for (const rdf::TermId id : values) {
    if (terms[id].is_blank()) return rdf::kNoTerm;
    text.append(separator).append(terms[id].text());
  }
  return terms.Intern(rdf::OwnedTerm::String(text.erase(0, separator.size())));
}

// SPARQL leaves ties and SAMPLE open. Like the product, this goes by the terms' bytes.
rdf::TermId Extreme(Row values, bool greatest, const rdf::TermScope& terms) {
  std::ranges::sort(values, [&](rdf::TermId a, rdf::TermId b) {
    const int order = CompareIds(a, b, terms);
    return order != 0 ? order < 0 : terms[a].bytes() < terms[b].bytes();
  });
  if (values.empty()) return rdf::kNoTerm;
  return greatest ? values.back() : values.front();
}

Solutions Distinct(const Solutions& solutions) {
  Solutions distinct;
  for (const Solution& solution : solutions) {
    const auto twin = std::ranges::find(distinct, solution.row, &Solution::row);
    if (twin == distinct.end()) {
      distinct.push_back(solution);
    } else {
      twin->evidence = Evidence::Better(twin->evidence, solution.evidence);
    }
  }
  return distinct;
}

}  // namespace

Solutions NaiveAlgebra::Modify(const sparql::Select& select,
                               const std::vector<sparql::Variable>* projection, Solutions solutions,
                               const Place& place) {
  if (select.grouped) solutions = Group(select, solutions, place);
  solutions = Filter(select.having, solutions, place.graph);
  if (select.values_after_grouping) {
    solutions = Join(solutions, Evaluate(*select.values_after_grouping, place));
  }
  for (const auto& [variable, expression] : select.assignments) {
    for (auto& [row, evidence] : solutions) row[variable] = Compute(expression, row, place.graph);
  }
  Order(select.order_by, solutions, place.graph);
  for (size_t n = 0; projection != nullptr && n < solutions.size(); ++n) {
    const Row whole = std::exchange(solutions[n].row, place.outer);
    for (const sparql::Variable kept : *projection) solutions[n].row[kept] = whole[kept];
  }
  if (select.distinct) solutions = Distinct(solutions);
  Solutions slice;
  for (size_t n = select.offset; n < solutions.size() && slice.size() != select.limit; ++n) {
    slice.push_back(solutions[n]);
  }
  return slice;
}

Solutions NaiveAlgebra::Group(const sparql::Select& select, const Solutions& solutions,
                              const Place& place) {
  std::map<Row, Solutions> groups;
  if (select.group_by.empty()) groups[place.outer] = {};
  for (Solution solution : solutions) {
    Row key = place.outer;
    for (const auto& [variable, expression] : select.group_by) {
      key[variable] = solution.row[variable] = Compute(expression, solution.row, place.graph);
    }
    groups[key].push_back(solution);
  }
  Solutions rows;
  for (const auto& [key, members] : groups) {
    Solution& grouped = rows.emplace_back(Solution{key});
    for (const Solution& member : members) grouped.evidence = grouped.evidence + member.evidence;
    for (const Aggregate& aggregate : select.aggregates) {
      grouped.row[aggregate.variable] = Fold(aggregate, members, place.graph);
    }
  }
  return rows;
}

rdf::TermId NaiveAlgebra::Fold(const Aggregate& aggregate, const Solutions& group,
                               rdf::TermId graph) {
  std::vector<Row> items;
  for (const Solution& member : group) {
    Row item = member.row;
    for (size_t n = 0; n < item.size(); ++n) {
      if (query_.plan.variable_names[n].empty()) item[n] = rdf::kNoTerm;
    }
    if (aggregate.argument) item = {Compute(*aggregate.argument, member.row, graph)};
    if (!aggregate.distinct || std::ranges::count(items, item) == 0) items.push_back(item);
  }
  if (!aggregate.argument) return InternValue(xsd::Value::Integer(std::ssize(items)), terms_);

  Row values;
  for (const Row& item : items) values.push_back(item[0]);
  const bool had_errors = std::erase(values, rdf::kNoTerm) > 0;
  if (aggregate.kind == Aggregate::kCount) {
    return InternValue(xsd::Value::Integer(std::ssize(values)), terms_);
  }
  if (had_errors && aggregate.kind != Aggregate::kSample) return rdf::kNoTerm;
  switch (aggregate.kind) {
    case Aggregate::kSum:
    case Aggregate::kAvg:
      return Total(values, aggregate.kind == Aggregate::kAvg, terms_);
    case Aggregate::kGroupConcat:
      return Joined(values, aggregate.separator, terms_);
    default:
      return Extreme(values, aggregate.kind == Aggregate::kMax, terms_);
  }
}

void NaiveAlgebra::Order(const std::vector<sparql::OrderKey>& keys, Solutions& solutions,
                         rdf::TermId graph) {
  std::ranges::stable_sort(solutions, [&](const Solution& a, const Solution& b) {
    for (const auto& [expression, descending] : keys) {
      const int order =
          CompareIds(Compute(expression, a.row, graph), Compute(expression, b.row, graph), terms_);
      if (order != 0) return descending ? order > 0 : order < 0;
    }
    return false;
  });
}

}  // namespace owlpost::reference
