#include <algorithm>
#include <utility>

#include "common/base/strings.h"
#include "common/rdf/xsd/compare.h"
#include "common/sparql/advice/advice.h"
#include "common/sparql/algebra/print.h"
#include "common/sparql/expression/functions.h"

namespace owlpost::sparql {
namespace {

using Reason = std::optional<std::string>;

// Filters are compared in pairs, so only this many of a group's are.
constexpr size_t kMostRangesCompared = 64;

// What a comparison with a constant allows of a variable.
struct Range {
  const Expression* filter;
  Variable variable;
  xsd::Value limit;
  bool below, at, above;
};

class Critic {
 public:
  explicit Critic(const Query& query) : query_(query), printer_(query) {}

  Reason OfQuery() const {
    const Plan& plan = query_.plan;
    if (Reason reason = WhyEmpty(plan.select)) return reason;
    if (!ReadsEvent(plan.select.where, true)) {
      return "none of its patterns reads the event, other than under NOT EXISTS or MINUS";
    }
    return plan.form == QueryForm::kConstruct ? WhyNothingIsConstructed() : std::nullopt;
  }

 private:
  rdf::Term TermOf(Operand operand) const {
    return operand.is_constant() ? query_.constants[operand.index].term() : rdf::Term();
  }
  bool IsLiteral(Operand operand) const {
    return operand.is_constant() && TermOf(operand).is_literal();
  }

  bool ReadsEvent(const Pattern& pattern, bool graph_has_event) const {
    if (pattern.kind == Pattern::kBgp) {
      return graph_has_event && !(pattern.triples.empty() && pattern.paths.empty());
    }
    if (pattern.kind == Pattern::kGraph) {
      graph_has_event =
          pattern.graph.is_constant() && TermOf(pattern.graph).text() == "urn:owlpost:event";
    }
    const auto reads = [&](const auto& part) { return ReadsEvent(part, graph_has_event); };
    if (pattern.kind == Pattern::kMinus) return reads(pattern.children[0]);
    return std::ranges::any_of(pattern.children, reads) ||
           std::ranges::any_of(pattern.expressions, reads) ||
           std::ranges::any_of(pattern.select, [&](const Select& select) {
             return reads(select.where) || std::ranges::any_of(select.having, reads);
           });
  }

  bool ReadsEvent(const Expression& expression, bool graph_has_event) const {
    if (expression.kind == Expression::kNot || expression.kind == Expression::kNotExists) {
      return false;
    }
    const auto reads = [&](const auto& part) { return ReadsEvent(part, graph_has_event); };
    return std::ranges::any_of(expression.pattern, reads) ||
           std::ranges::any_of(expression.arguments, reads);
  }

  Reason WhyEmpty(const Select& select) const {
    if (select.limit == 0) return "it has LIMIT 0";
    // A subquery that aggregates all its solutions gives a row even if there are none.
    const bool always_has_a_row =
        &select != &query_.plan.select && select.grouped && select.group_by.empty();
    return always_has_a_row ? std::nullopt : WhyEmpty(select.where);
  }

  Reason WhyEmpty(const Pattern& pattern) const {
    switch (pattern.kind) {
      case Pattern::kBgp:
        for (const TriplePattern& triple : pattern.triples) {
          if (!IsLiteral(triple.s)) continue;
          return Cat("a literal is never a subject, as it is in ", printer_.Print(triple));
        }
        return std::nullopt;
      case Pattern::kValues:
        return pattern.row_count == 0 ? Reason("its VALUES has no rows") : std::nullopt;
      case Pattern::kSubquery:
        return WhyEmpty(pattern.select[0]);
      case Pattern::kJoin:
        for (const Pattern& child : pattern.children) {
          if (Reason reason = WhyEmpty(child)) return reason;
        }
        return std::nullopt;
      case Pattern::kUnion: {
        Reason reason;
        for (const Pattern& branch : pattern.children) {
          reason = WhyEmpty(branch);
          if (!reason) break;
        }
        return reason;
      }
      case Pattern::kFilter:
        if (Reason reason = WhyFalse(pattern)) return reason;
        [[fallthrough]];
      default:
        return WhyEmpty(pattern.children[0]);
    }
  }

  Reason WhyFalse(const Pattern& filter) const {
    std::vector<Range> ranges;
    for (const Expression& test : filter.expressions) {
      if (const Operand unbound = FatalVariable(test, filter.scope.possible);
          unbound.is_variable()) {
        return Cat("a FILTER needs ", printer_.Print(unbound),
                   ", which nothing in its group binds");
      }
      const xsd::Value constant = xsd::Value::Of(TermOf(test.operand));
      if (constant.kind == xsd::Kind::kBoolean && !constant.boolean) return "it has FILTER(false)";
      const std::optional<Range> range = RangeOf(test);
      if (!range || ranges.size() == kMostRangesCompared) continue;
      for (const Range& other : ranges) {
        if (!AreDisjoint(other, *range)) continue;
        return Cat(printer_.Print(*other.filter), " and ", printer_.Print(test),
                   " cannot both hold");
      }
      ranges.push_back(*range);
    }
    return std::nullopt;
  }

  // A variable outside `bound` that makes the expression an error, whatever the others are.
  static Operand FatalVariable(const Expression& expression, const VariableSet& bound) {
    switch (expression.kind) {
      case Expression::kOperand:
        return bound.Has(expression.operand.index) ? Operand() : expression.operand;
      case Expression::kOr:
      case Expression::kAnd:
        return {};
      case Expression::kIn:
      case Expression::kNotIn:
        return expression.arguments.size() > 1 ? FatalVariable(expression.arguments[0], bound)
                                               : Operand();
      case Expression::kCall:
        for (const std::string_view forgiving : {"BOUND", "IF", "COALESCE"}) {
          if (expression.function->name == forgiving) return {};
        }
        break;
      default:
        break;
    }
    for (const Expression& argument : expression.arguments) {
      if (const Operand fatal = FatalVariable(argument, bound); fatal.is_variable()) return fatal;
    }
    return {};
  }

  std::optional<Range> RangeOf(const Expression& test) const {
    const Expression::Kind kind = test.kind;
    bool below = kind == Expression::kLess || kind == Expression::kLessOrEqual;
    bool above = kind == Expression::kGreater || kind == Expression::kGreaterOrEqual;
    const bool at = kind == Expression::kEqual || kind == Expression::kLessOrEqual ||
                    kind == Expression::kGreaterOrEqual;
    if (!below && !at && !above) return std::nullopt;
    Operand variable = test.arguments[0].operand, limit = test.arguments[1].operand;
    if (variable.is_constant()) {
      std::swap(variable, limit);
      std::swap(below, above);
    }
    if (!variable.is_variable() || !limit.is_constant()) return std::nullopt;
    return Range{&test, variable.index, xsd::Value::Of(TermOf(limit)), below, at, above};
  }

  static bool AreDisjoint(const Range& a, const Range& b) {
    if (a.variable != b.variable) return false;
    switch (xsd::Compare(a.limit, b.limit)) {
      case xsd::Ordering::kLess:
        return !a.above && !b.below;
      case xsd::Ordering::kGreater:
        return !a.below && !b.above;
      case xsd::Ordering::kEqual:
        return !(a.below && b.below) && !(a.at && b.at) && !(a.above && b.above);
      default:
        return !a.limit.is_literal() && !b.limit.is_literal() && a.limit.term != b.limit.term;
    }
  }

  Reason WhyNothingIsConstructed() const {
    const Select& select = query_.plan.select;
    VariableSet bound = select.where.scope.possible;
    for (const Assignment& key : select.group_by) bound.Add(key.variable);
    if (select.values_after_grouping) bound |= select.values_after_grouping->scope.possible;
    Reason reason = "its CONSTRUCT template is empty";
    for (const TriplePattern& triple : query_.plan.construct) {
      const Operand ends[] = {triple.s, triple.p, triple.o};
      const Operand* unbound = std::ranges::find_if(
          ends, [&](Operand end) { return end.is_variable() && !bound.Has(end.index); });
      if (unbound == std::end(ends)) return std::nullopt;
      reason =
          Cat("its CONSTRUCT template needs ", printer_.Print(*unbound), ", which nothing binds");
    }
    return reason;
  }

  const Query& query_;
  const Printer printer_;
};

}  // namespace

std::optional<std::string> WhyItNeverFires(const Query& query) { return Critic(query).OfQuery(); }

}  // namespace owlpost::sparql
