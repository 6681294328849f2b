#pragma once

// Terms and statements as plain values, for the users of a Model.

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "common/rdf/dictionary.h"
#include "common/rdf/term.h"

namespace owlpost::client {

// An IRI, a blank node or a literal. The empty one stands for "any", "unbound" or "no graph".
class Term : public rdf::OwnedTerm {
 public:
  Term() = default;
  Term(rdf::OwnedTerm term) : OwnedTerm(std::move(term)) {}
  explicit Term(rdf::Term term) : OwnedTerm(term) {}

  bool empty() const { return term().empty(); }
  bool is_iri() const { return !empty() && term().is_iri(); }
  bool is_blank() const { return !empty() && term().is_blank(); }
  bool is_literal() const { return !empty() && term().is_literal(); }

  // The IRI, the blank node's label, or the literal's lexical form.
  std::string_view text() const { return empty() ? "" : term().text(); }
  std::string_view language() const { return empty() ? "" : term().language(); }
  std::string_view datatype() const { return empty() ? "" : term().datatype(); }

  // The nearest double, for a literal of any numeric type.
  std::optional<double> number() const;

  // In N-Triples syntax.
  friend std::ostream& operator<<(std::ostream& out, const Term& term);
};

inline Term Iri(std::string_view iri) { return Term::Iri(iri); }
inline Term Blank(std::string_view label) { return Term::Blank(label); }
inline Term Literal(std::string_view text) { return Term::String(text); }
inline Term Literal(std::string_view text, std::string_view language) {
  return Term::LangString(text, language);
}
inline Term TypedLiteral(std::string_view text, std::string_view datatype) {
  return Term::Typed(text, datatype);
}
Term Literal(double number);    // An xsd:double.
Term Literal(absl::Time time);  // An xsd:dateTime, in UTC.

// An xsd:integer, or an xsd:boolean.
template <std::integral Number>
Term Literal(Number number) {
  if constexpr (std::same_as<Number, bool>) {
    return Term::Tagged(rdf::TermTag::kBoolean, number ? "true" : "false");
  } else {
    return Term::Tagged(rdf::TermTag::kInteger, std::to_string(number));
  }
}

// Makes IRIs: after `const Namespace ex{"http://example.org/"}`, write `ex("floor3")`.
struct Namespace {
  Term operator()(std::string_view name) const { return Iri(std::string(iri).append(name)); }

  std::string iri;
};

struct Statement {
  friend auto operator<=>(const Statement&, const Statement&) = default;

  // In N-Quads syntax, with no line feed.
  friend std::ostream& operator<<(std::ostream& out, const Statement& statement);

  Term subject;
  Term predicate;
  Term object;
  Term graph;             // Empty for the unnamed graph, and if it is inferred.
  bool inferred = false;  // It follows from the knowledge, and no graph states it.
};

// Some statements, in no order, held compactly. Iterating makes each Statement as it is reached.
class Statements {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Statement;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Statement;

    Statement operator*() const { return (*all)[at]; }
    Iterator& operator++() { return ++at, *this; }
    Iterator operator++(int) { return {all, at++}; }
    bool operator==(const Iterator&) const = default;

    const Statements* all = nullptr;
    size_t at = 0;
  };
  using value_type = Statement;
  using const_iterator = Iterator;

  Statements() = default;

  // An inferred quad has the graph tracking::kInferredGraph.
  Statements(std::shared_ptr<const rdf::Dictionary> terms, std::vector<rdf::Quad> quads)
      : terms_(std::move(terms)), quads_(std::move(quads)) {}

  size_t size() const { return quads_.size(); }
  bool empty() const { return quads_.empty(); }
  Statement operator[](size_t at) const;
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  operator std::vector<Statement>() const { return {begin(), end()}; }

  // Appends one statement as a line of N-Quads, without making it.
  void AppendLine(size_t at, std::string& out) const;

 private:
  rdf::Term GraphOf(const rdf::Quad& quad) const;

  std::shared_ptr<const rdf::Dictionary> terms_;
  std::vector<rdf::Quad> quads_;
};

}  // namespace owlpost::client
