// Graph patterns: https://www.w3.org/TR/sparql11-query/#convertGraphPattern

#include <algorithm>

#include "common/base/strings.h"
#include "common/sparql/parse/build.h"
#include "common/sparql/parse/grammar.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::sparql {
namespace {

// Each side of an && becomes a filter of its own, which can be tested as soon as it is bound.
void AddConjuncts(Expression&& filter, std::vector<Expression>& filters) {
  if (filter.kind != Expression::kAnd) return filters.push_back(std::move(filter));
  if (filters.empty()) filters.reserve(filter.arguments.size());
  for (Expression& conjunct : filter.arguments) AddConjuncts(std::move(conjunct), filters);
}

}  // namespace

Pattern Grammar::GroupGraphPattern() {
  Group group = GroupAndFilters();
  if (!group.filters.empty()) {
    Wrap(Pattern::kFilter, group.pattern);
    group.pattern.expressions = std::move(group.filters);
  }
  return std::move(group.pattern);
}

Grammar::Group Grammar::GroupAndFilters() {
  const Nesting nesting(*this);
  if (++groups_ > kMaxGroups) Fail(token_.start, Cat("more than ", kMaxGroups, " groups in {}"));
  Select* const aggregating = std::exchange(aggregating_, nullptr);
  const uint32_t outer_block = std::exchange(block_, ++blocks_);
  Group group;
  Expect('{');
  if (At("SELECT")) {
    group.pattern = SubSelect();
  } else {
    GroupGraphPatternSub(group);
  }
  Expect('}');
  block_ = outer_block;
  aggregating_ = aggregating;
  return group;
}

void Grammar::GroupGraphPatternSub(Group& group) {
  while (true) {
    if (AtTriples()) TriplesTemplate(Block::kPattern, OpenBgp(group.pattern));
    if (At('}') || At(Token::kEnd)) return;
    if (Accept("FILTER")) {
      AddConjuncts(Constraint(), group.filters);
    } else {
      CountStep();
      GraphPatternNotTriples(group.pattern);
      block_ = ++blocks_;
    }
    Accept('.');
  }
}

void Grammar::GraphPatternNotTriples(Pattern& so_far) {
  const char* start = token_.start;
  if (At('{')) {
    JoinWith(so_far, GroupOrUnionGraphPattern());
  } else if (Accept("OPTIONAL")) {
    OptionalGraphPattern(so_far);
  } else if (Accept("MINUS")) {
    Wrap(Pattern::kMinus, so_far);
    AddChild(so_far, GroupGraphPattern());
  } else if (Accept("GRAPH")) {
    JoinWith(so_far, GraphGraphPattern());
  } else if (Accept("BIND")) {
    Bind(so_far);
  } else if (Accept("VALUES")) {
    JoinWith(so_far, DataBlock());
  } else if (Accept("SERVICE")) {
    ServiceGraphPattern(start);
  } else if (At("UNION")) {
    Fail(start, "each side of UNION needs braces, as in { ... } UNION { ... }");
  } else if (At("SELECT")) {
    Fail(start, "a subquery needs braces of its own, as in { SELECT ... }");
  } else {
    Expected("a triple pattern, a keyword such as FILTER, or '}'");
  }
}

Pattern Grammar::GroupOrUnionGraphPattern() {
  const size_t steps_before = steps_;
  Pattern pattern = GroupGraphPattern();
  if (At("UNION")) Wrap(Pattern::kUnion, pattern);
  while (Accept("UNION")) {
    const size_t longest = std::exchange(steps_, steps_before);  // Branches run one at a time.
    AddChild(pattern, GroupGraphPattern());
    steps_ = std::max(steps_, longest);
  }
  return pattern;
}

Pattern Grammar::GraphGraphPattern() {
  Pattern pattern = {.kind = Pattern::kGraph, .graph = VarOrIri()};
  AddChild(pattern, GroupGraphPattern());
  return pattern;
}

void Grammar::ServiceGraphPattern(const char* start) {
  Unsupported(start,
              "SERVICE is not supported, as nothing is fetched from the network; load the "
              "data as knowledge");
  Accept("SILENT");
  VarOrIri();
  GroupGraphPattern();
}

void Grammar::OptionalGraphPattern(Pattern& so_far) {
  Group optional = GroupAndFilters();
  Wrap(Pattern::kLeftJoin, so_far);
  AddChild(so_far, std::move(optional.pattern));
  so_far.expressions = std::move(optional.filters);
}

void Grammar::Bind(Pattern& so_far) {
  Wrap(Pattern::kExtend, so_far);
  Expect('(');
  so_far.expressions.push_back(ConditionalOrExpression());
  Expect("AS");
  const Token name = token_;
  so_far.variables.push_back(Var());
  if (so_far.children[0].scope.possible.Has(so_far.variables[0])) {
    Fail(name.start, Cat("?", name.text, " is already bound here; BIND needs a new variable"));
  }
  Expect(')');
}

Pattern Grammar::DataBlock() {
  Pattern values = {.kind = Pattern::kValues};
  const bool has_rows = Accept('(');
  if (!has_rows) values.variables.push_back(Var());
  while (has_rows && ok() && !Accept(')')) {
    const Token name = token_;
    values.variables.push_back(Var());
    if (std::ranges::count(values.variables, values.variables.back()) > 1) {
      Fail(name.start, Cat("?", name.text, " is listed twice"));
    }
  }
  Expect('{');
  while (ok() && !Accept('}')) {
    const char* start = token_.start;
    const size_t before = values.cells.size();
    if (has_rows) {
      Expect('(');
      while (ok() && !Accept(')')) values.cells.push_back(DataBlockValue());
    } else {
      values.cells.push_back(DataBlockValue());
    }
    if (values.cells.size() - before != values.variables.size()) {
      Fail(start, Cat("this row has ", values.cells.size() - before, " values for ",
                      values.variables.size(), " variables; write UNDEF for a missing one"));
      values.cells.clear();
    }
    ++values.row_count;
  }
  return values;
}

Operand Grammar::DataBlockValue() {
  if (AtIri()) return Iri();
  if (AtLiteral()) return Literal();
  if (!Accept("UNDEF")) Expected("an IRI, a literal or UNDEF");
  return {};
}

}  // namespace owlpost::sparql
