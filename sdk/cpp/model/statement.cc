#include "sdk/cpp/model/statement.h"

#include <charconv>
#include <cmath>

#include "common/rdf/formats/writer.h"
#include "common/rdf/xsd/value.h"
#include "common/tracking/tracker.h"

namespace owlpost::client {

std::optional<double> Term::number() const {
  const xsd::Value value = xsd::Value::Of(term());
  if (value.is_exact()) return value.decimal.ToDouble();
  return value.is_real() ? std::optional(value.real) : std::nullopt;
}

std::ostream& operator<<(std::ostream& out, const Term& term) {
  return term.empty() ? out : out << rdf::ToNTriples(term);
}

Term Literal(double number) {
  char digits[32];
  std::string_view text(digits, std::to_chars(digits, std::end(digits), number).ptr);
  if (!std::isfinite(number)) text = std::isnan(number) ? "NaN" : number < 0 ? "-INF" : "INF";
  return Term::Tagged(rdf::TermTag::kDouble, text);
}

Term Literal(absl::Time time) {
  return Term::Tagged(rdf::TermTag::kDateTime,
                      absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone()));
}

std::ostream& operator<<(std::ostream& out, const Statement& statement) {
  out << statement.subject << ' ' << statement.predicate << ' ' << statement.object;
  if (!statement.graph.empty()) out << ' ' << statement.graph;
  return out << " .";
}

rdf::Term Statements::GraphOf(const rdf::Quad& quad) const {
  const bool named = quad.graph != rdf::kNoTerm && quad.graph != tracking::kInferredGraph;
  return named ? (*terms_)[quad.graph] : rdf::Term();
}

Statement Statements::operator[](size_t at) const {
  const rdf::Quad& quad = quads_[at];
  const rdf::Dictionary& terms = *terms_;
  return {Term(terms[quad.triple.s]), Term(terms[quad.triple.p]), Term(terms[quad.triple.o]),
          Term(GraphOf(quad)), quad.graph == tracking::kInferredGraph};
}

void Statements::AppendLine(size_t at, std::string& out) const {
  const auto& [s, p, o] = quads_[at].triple;
  const rdf::Dictionary& terms = *terms_;
  rdf::AppendStatement(terms[s], terms[p], terms[o], GraphOf(quads_[at]), out);
}

}  // namespace owlpost::client
