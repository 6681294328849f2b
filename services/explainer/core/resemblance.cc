#include "services/explainer/core/resemblance.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/compare.h"
#include "common/sparql/advice/ontology_names.h"

namespace owlpost::explainer {
namespace {

bool EqualButForCase(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(ToAbsl(a), ToAbsl(b));
}

std::string_view Trimmed(std::string_view text) {
  return FromAbsl(absl::StripAsciiWhitespace(ToAbsl(text)));
}

std::optional<Resemblance> OfIris(std::string_view a, std::string_view b) {
  constexpr std::string_view kKind = "near-iri";
  if (a.size() > b.size()) std::swap(a, b);
  if (a.starts_with("http:") && b.starts_with("https:") && a.substr(4) == b.substr(5)) {
    return {{kKind, "one has http and the other https"}};
  }
  if (EqualButForCase(a, b)) return {{kKind, "they differ only in letter case"}};
  if (b.starts_with(a) && (b.substr(a.size()) == "/" || b.substr(a.size()) == "#")) {
    return {{kKind, "they differ only in their last character"}};
  }
  const std::string_view a_name = LocalName(a), b_name = LocalName(b);
  const std::string_view a_space = a.substr(0, a.size() - a_name.size());
  if (a_space == b.substr(0, b.size() - b_name.size())) {
    if (!sparql::IsSlipFor(a_name, b_name)) return std::nullopt;
    return {{kKind, "they are spelled nearly alike"}};
  }
  if (std::ranges::any_of(a_name, absl::ascii_isalpha) && EqualButForCase(a_name, b_name)) {
    if (a.starts_with("file:") == b.starts_with("file:"))
      return {{kKind, "they are in different namespaces"}};
    return {{kKind, "one is a relative IRI, which was resolved against its file's name"}};
  }
  // A namespace that lacks its final '#' or '/' runs into the name.
  if (b.size() == a.size() + 1 && !b_name.empty() && a.ends_with(b_name) &&
      b.starts_with(a.substr(0, a.size() - b_name.size()))) {
    return {{kKind, "one namespace lacks its final '/' or '#'"}};
  }
  return std::nullopt;
}

std::optional<Resemblance> OfLiterals(rdf::Term a, rdf::Term b) {
  const xsd::Value first = xsd::Value::Of(a), second = xsd::Value::Of(b);
  if (xsd::SameValue(a, b)) {
    return {{"lexical-form",
             "they have one value, but a pattern matches terms as they are written; compare them "
             "in a FILTER"}};
  }
  const auto spells = [](rdf::Term text, const xsd::Value& number) {
    return number.is_number() && IsNumberAsText(text) &&
           xsd::Value::Parse(xsd::Kind::kDouble, Trimmed(text.text())).real == number.ToDouble();
  };
  if (spells(a, second) || spells(b, first))
    return {{"text-for-number", "one is text and the other a number"}};
  const bool texts = first.is_text() && second.is_text();
  if (a.text() == b.text()) {
    if (texts) return {{"language", "their language tags differ; compare their STR()"}};
    return {{"datatype", "their datatypes differ"}};
  }
  if (texts && EqualButForCase(Trimmed(a.text()), Trimmed(b.text()))) {
    return {{"near-text", "they differ only in letter case, or in spaces at their ends"}};
  }
  return std::nullopt;
}

}  // namespace

std::string_view LocalName(std::string_view iri) { return iri.substr(iri.find_last_of("#/:") + 1); }

bool IsNumberAsText(rdf::Term term) {
  return term.tag() == rdf::TermTag::kString &&
         xsd::Value::Parse(xsd::Kind::kDouble, Trimmed(term.text())).is_number();
}

std::optional<Resemblance> FindResemblance(rdf::Term a, rdf::Term b) {
  if (a == b || a.is_blank() || b.is_blank()) return std::nullopt;
  if (a.is_iri() && b.is_iri()) return OfIris(a.text(), b.text());
  if (a.is_literal() && b.is_literal()) return OfLiterals(a, b);
  if (b.is_iri()) std::swap(a, b);
  if (b.text().empty() || (a.text() != b.text() && LocalName(a.text()) != LocalName(b.text()))) {
    return std::nullopt;
  }
  return {{"text-for-iri",
           R"(one is an IRI and the other text; a JSON key needs "@type": "@id" to give IRIs)"}};
}

}  // namespace owlpost::explainer
