#include "common/sparql/algebra/print.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/sparql/expression/functions.h"

namespace owlpost::sparql {
namespace {

bool IsPlainLocalName(std::string_view name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-';
  });
}

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// Whether the lexical form alone reads back as the same term.
bool CanGoBare(rdf::Term term) {
  std::string_view text = term.text();
  if (term.tag() == rdf::TermTag::kBoolean) return text == "true" || text == "false";
  if (text.starts_with('-')) text.remove_prefix(1);
  if (term.tag() == rdf::TermTag::kInteger) return IsDigits(text);
  const size_t point = text.find('.');
  return term.tag() == rdf::TermTag::kDecimal && point != std::string_view::npos &&
         IsDigits(text.substr(0, point)) && IsDigits(text.substr(point + 1));
}

std::string_view SymbolOf(Expression::Kind kind) {
  constexpr std::string_view kSymbols[] = {"",   "||", "&&",     "!", "=", "!=", "<", "<=", ">",
                                           ">=", "IN", "NOT IN", "+", "-", "*",  "/", "+",  "-"};
  static_assert(std::size(kSymbols) == Expression::kCall);
  return kSymbols[kind];
}

}  // namespace

template <typename Parts>
std::string Printer::Joined(const Parts& parts, std::string_view separator) const {
  std::string text;
  for (const auto& part : parts) Append(text, text.empty() ? "" : separator, Print(part));
  return text;
}

std::string Printer::Print(rdf::Term term) const {
  if (term.is_iri()) {
    for (const auto& [prefix, space] : prefixes_) {
      if (!term.text().starts_with(space)) continue;
      const std::string_view local = term.text().substr(space.size());
      if (IsPlainLocalName(local)) return Cat(prefix, ":", local);
    }
  }
  if (!term.is_literal() || term.tag() == rdf::TermTag::kString || !term.language().empty()) {
    return rdf::ToNTriples(term);
  }
  if (CanGoBare(term)) return std::string(term.text());
  return Cat(rdf::ToNTriples(rdf::OwnedTerm::String(term.text())), "^^",
             Print(rdf::OwnedTerm::Iri(term.datatype()).term()));
}

std::string Printer::Print(Operand operand) const {
  if (operand.is_constant()) return Print(constants_[operand.index].term());
  if (!operand.is_variable()) return "UNDEF";
  const std::string& name = plan_.variable_names[operand.index];
  if (!name.empty()) return Cat("?", name);
  for (const Aggregate& aggregate : select_->aggregates) {
    if (aggregate.variable == operand.index) return Print(aggregate);
  }
  return Cat("_:b", operand.index);
}

std::string Printer::Predicate(Operand predicate) const {
  const bool is_type = predicate.is_constant() &&
                       constants_[predicate.index].term().text() == Cat(rdf::kRdfNamespace, "type");
  return is_type ? "a" : Print(predicate);
}

std::string Printer::Print(const TriplePattern& triple) const {
  return Cat(Print(triple.s), " ", Predicate(triple.p), " ", Print(triple.o));
}

std::string Printer::Nested(const Path& path) const {
  return path.kind == Path::kLink ? Print(path) : Cat("(", Print(path), ")");
}

std::string Printer::Print(const Path& path) const {
  switch (path.kind) {
    case Path::kLink:
      return Predicate(Operand::Const(path.predicate));
    case Path::kInverse:
      return Cat("^", Nested(path.parts[0]));
    case Path::kAlternative:
      return Joined(path.parts, "|");
    case Path::kNegatedSet:
      return Cat("!(", Joined(path.parts, "|"), ")");
    case Path::kZeroOrOne:
      return Cat(Nested(path.parts[0]), "?");
    case Path::kZeroOrMore:
      return Cat(Nested(path.parts[0]), "*");
    case Path::kOneOrMore:
      return Cat(Nested(path.parts[0]), "+");
    case Path::kSequence:
      break;
  }
  std::string text;
  for (const Path& part : path.parts) {
    Append(text, text.empty() ? "" : "/",
           part.kind == Path::kAlternative ? Nested(part) : Print(part));
  }
  return text;
}

std::string Printer::Print(const PathPattern& pattern) const {
  return Cat(Print(pattern.s), " ", Print(pattern.path), " ", Print(pattern.o));
}

std::string Printer::Nested(const Expression& expression) const {
  const bool primary = expression.kind == Expression::kOperand ||
                       expression.kind == Expression::kCall || !expression.pattern.empty();
  return primary ? Print(expression) : Cat("(", Print(expression), ")");
}

std::string Printer::Print(const Expression& expression) const {
  const absl::Span<const Expression> arguments = expression.arguments;
  switch (expression.kind) {
    case Expression::kOperand:
      return Print(expression.operand);
    case Expression::kExists:
      return Cat("EXISTS ", Print(expression.pattern[0]));
    case Expression::kNotExists:
      return Cat("NOT EXISTS ", Print(expression.pattern[0]));
    case Expression::kCall: {
      const std::string_view name = expression.function->name;
      const bool is_iri = name.find(':') != std::string_view::npos;
      return Cat(is_iri ? Print(rdf::OwnedTerm::Iri(name).term()) : std::string(name), "(",
                 Joined(arguments, ", "), ")");
    }
    case Expression::kIn:
    case Expression::kNotIn:
      return Cat(Nested(arguments[0]), " ", SymbolOf(expression.kind), " (",
                 Joined(arguments.subspan(1), ", "), ")");
    case Expression::kNot:
      return Cat("!", Nested(arguments[0]));
    case Expression::kPlus:
    case Expression::kMinus:
      return Cat(SymbolOf(expression.kind), "(", Print(arguments[0]), ")");
    default:
      break;
  }
  std::string text = Nested(arguments[0]);
  for (const Expression& argument : arguments.subspan(1)) {
    Append(text, " ", SymbolOf(expression.kind), " ", Nested(argument));
  }
  return text;
}

std::string Printer::Print(const Aggregate& aggregate) const {
  constexpr std::string_view kNames[] = {"COUNT", "SUM",    "MIN",         "MAX",
                                         "AVG",   "SAMPLE", "GROUP_CONCAT"};
  std::string text = Cat(kNames[aggregate.kind], aggregate.distinct ? "(DISTINCT " : "(",
                         aggregate.argument ? Print(*aggregate.argument) : "*");
  if (aggregate.separator != " ") {
    Append(text, "; SEPARATOR=", Print(rdf::OwnedTerm::String(aggregate.separator).term()));
  }
  return Cat(text, ")");
}

std::string Printer::Print(const Assignment& assignment) const {
  const Operand variable = Operand::Var(assignment.variable);
  if (assignment.expression.operand == variable) return Print(variable);
  const bool named = !plan_.variable_names[assignment.variable].empty();
  return Cat("(", Print(assignment.expression), named ? Cat(" AS ", Print(variable)) : "", ")");
}

std::string Printer::Values(const Pattern& values) const {
  std::string text = "VALUES (";
  for (const Variable variable : values.variables) {
    Append(text, text.ends_with('(') ? "" : " ", Print(Operand::Var(variable)));
  }
  text += ") {";
  const size_t width = values.variables.size();
  for (size_t row = 0; row < values.row_count; ++row) {
    Append(text, " (", Joined(absl::MakeSpan(values.cells).subspan(row * width, width), " "), ")");
  }
  return Cat(text, " } ");
}

std::string Printer::Filters(const Pattern& pattern) const {
  std::string text;
  for (const Expression& filter : pattern.expressions) Append(text, "FILTER(", Print(filter), ") ");
  return text;
}

// Elements that more can follow. A filter would reach those too, so it keeps its braces.
std::string Printer::Open(const Pattern& pattern) const {
  return pattern.kind == Pattern::kFilter ? Cat(Print(pattern), " ") : Elements(pattern);
}

// What goes between the braces, with a space after it.
std::string Printer::Elements(const Pattern& pattern) const {
  const std::vector<Pattern>& children = pattern.children;
  std::string text;
  switch (pattern.kind) {
    case Pattern::kBgp:
      for (const TriplePattern& triple : pattern.triples) Append(text, Print(triple), " . ");
      for (const PathPattern& path : pattern.paths) Append(text, Print(path), " . ");
      return text;
    case Pattern::kJoin:
      for (const Pattern& child : children) {
        const bool needs_braces = !child.expressions.empty() || child.kind == Pattern::kLeftJoin ||
                                  child.kind == Pattern::kMinus;
        text += needs_braces ? Cat(Print(child), " ") : Elements(child);
      }
      return text;
    case Pattern::kLeftJoin:
      return Cat(Open(children[0]), "OPTIONAL { ", Open(children[1]), Filters(pattern), "} ");
    case Pattern::kUnion:
      return Cat(Joined(children, " UNION "), " ");
    case Pattern::kMinus:
      return Cat(Open(children[0]), "MINUS ", Print(children[1]), " ");
    case Pattern::kFilter:
      return Cat(Open(children[0]), Filters(pattern));
    case Pattern::kExtend:
      return Cat(Open(children[0]), "BIND(", Print(pattern.expressions[0]), " AS ",
                 Print(Operand::Var(pattern.variables[0])), ") ");
    case Pattern::kGraph:
      return Cat("GRAPH ", Print(pattern.graph), " ", Print(children[0]), " ");
    case Pattern::kValues:
      return Values(pattern);
    case Pattern::kSubquery:
      break;
  }
  return Cat(Print(pattern), " ");
}

std::string Printer::Print(const Pattern& pattern) const {
  if (pattern.kind == Pattern::kSubquery) return Cat("{ ", Print(pattern.select[0]), " }");
  return Cat("{ ", Elements(pattern), "}");
}

std::string Printer::Modifiers(const Select& select) const {
  std::string text;
  if (!select.group_by.empty()) Append(text, " GROUP BY ", Joined(select.group_by, " "));
  if (!select.having.empty()) Append(text, " HAVING (", Joined(select.having, ") ("), ")");
  if (!select.order_by.empty()) text += " ORDER BY";
  for (const OrderKey& key : select.order_by) {
    Append(text, key.descending ? " DESC(" : " ASC(", Print(key.expression), ")");
  }
  if (select.limit) Append(text, " LIMIT ", *select.limit);
  if (select.offset != 0) Append(text, " OFFSET ", select.offset);
  if (select.values_after_grouping) Append(text, " ", Values(*select.values_after_grouping));
  return text;
}

std::string Printer::Print(const Select& select) const {
  Printer inner = *this;
  inner.select_ = &select;
  std::string text = select.distinct ? "SELECT DISTINCT " : "SELECT ";
  for (const Variable variable : select.projection) {
    const auto assigned = std::ranges::find(select.assignments, variable, &Assignment::variable);
    const bool plain = assigned == select.assignments.end();
    Append(text, plain ? Print(Operand::Var(variable)) : inner.Print(*assigned), " ");
  }
  return Cat(text, select.projection.empty() ? "* " : "", Print(select.where),
             inner.Modifiers(select));
}

}  // namespace owlpost::sparql
