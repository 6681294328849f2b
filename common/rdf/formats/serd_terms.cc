#include "common/rdf/formats/serd_terms.h"

#include "absl/strings/ascii.h"
#include "common/base/strings.h"
#include "common/rdf/formats/validate.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::rdf {

bool SerdTerms::SetBase(const SerdNode& iri) {
  if (!Expand(iri)) return false;
  base_ = iri_;
  return true;
}

bool SerdTerms::SetPrefix(const SerdNode& name, const SerdNode& iri) {
  // A prefix is half an IRI, so it is checked where it is used.
  std::string& space = prefixes_[ToAbsl(TextOf(name))];
  space = ResolveIri(base_, TextOf(iri));
  return Spend(space.size());
}

bool SerdTerms::ToResource(const SerdNode& node, OwnedTerm& term) {
  if (node.type != SERD_BLANK) {
    if (!Expand(node)) return false;
    term.Set(TermTag::kIri, iri_);
    return true;
  }
  ToBlank(TextOf(node), term);
  const absl::Status status = ValidateTerm(term);
  return status.ok() || Fail(FromAbsl(status.message()), TextOf(node));
}

// Gives labels back their spelling. Ours start with one '_', so a user's that does gets another.
void SerdTerms::ToBlank(std::string_view label, OwnedTerm& term) {
  const bool numbered = label.size() > 1 && absl::ascii_isdigit(label[1]);
  iri_ = label;
  if (!line_based_ && !label.empty()) {
    if (label[0] == '_') iri_.insert(0, "_");
    if (label[0] == 'b' && numbered) iri_[0] = '_';
    if (label[0] == 'B' && numbered) iri_[0] = 'b';
    if (label.starts_with("BB")) iri_.erase(0, 1);
  }
  term.Set(TermTag::kBlank, iri_);
}

bool SerdTerms::ToLiteral(const SerdNode& node, const SerdNode* datatype, const SerdNode* language,
                          OwnedTerm& term) {
  const std::string_view text = TextOf(node);
  if (!IsUtf8(text)) return Fail("the string is not valid UTF-8, or escapes a surrogate", text);
  if (IsPresent(language)) {
    const std::string_view tag = TextOf(*language);
    if (!IsLanguageTag(tag)) return Fail(Cat("invalid language tag '", Excerpt(tag), "'"), tag);
    term.SetLangString(text, tag);
  } else if (IsPresent(datatype)) {
    if (!Expand(*datatype)) return false;
    term.SetTyped(text, iri_);
  } else {
    term.Set(TermTag::kString, text);
  }
  return true;
}

// Puts the node's IRI in iri_.
bool SerdTerms::Expand(const SerdNode& node) {
  const std::string_view text = TextOf(node);
  if (node.type == SERD_CURIE) {
    const size_t colon = text.find(':');
    if (line_based_ || colon == text.npos) {
      return Fail(Cat("expected an IRI in <>, not '", Excerpt(text), "'"), text);
    }
    const auto it = prefixes_.find(ToAbsl(text.substr(0, colon)));
    if (it == prefixes_.end()) {
      return Fail(
          Cat("unknown prefix '", Excerpt(text.substr(0, colon + 1)), "'; declare it with @prefix"),
          text);
    }
    iri_.assign(it->second).append(text.substr(colon + 1));
  } else if (HasScheme(text)) {
    iri_ = text;
  } else {
    iri_ = ResolveIri(base_, text);
    if (!Spend(base_.size())) return false;
  }
  if (!IsValidIri(iri_)) return Fail(FromAbsl(CheckIri(iri_).message()), text);
  return Spend(iri_.size());
}

bool SerdTerms::Fail(std::string_view cause, std::string_view culprit) {
  cause_ = cause;
  culprit_ = culprit;
  return false;
}

}  // namespace owlpost::rdf
