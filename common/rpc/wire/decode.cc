#include "common/rpc/wire/decode.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"

namespace owlpost::wire {
namespace {

using rdf::Term;
using rdf::TermTag;

constexpr std::array<bool, 256> kForbiddenInIri = [] {
  std::array<bool, 256> forbidden = {};
  for (int c = 0; c <= ' '; ++c) forbidden[c] = true;
  for (const char c : std::string_view("<>\"{}|^`\\")) forbidden[c] = true;
  return forbidden;
}();

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

bool IsBlankLabel(std::string_view label) {
  return !label.empty() && label.back() != '.' && std::ranges::all_of(label, [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.' || c >= 0x80;
  });
}

bool IsLanguageTag(std::string_view tag) {
  auto* allowed = absl::ascii_isalpha;
  for (const absl::string_view part : absl::StrSplit(ToAbsl(tag), '-')) {
    if (part.empty() || !std::ranges::all_of(part, allowed)) return false;
    allowed = absl::ascii_isalnum;
  }
  return true;
}

// Returns why `term` is wrong, or null. It may still be spelled in another way than ours.
const char* FaultOf(Term term) {
  if (term.empty()) return "it is empty";
  if (term.is_iri()) return IsAbsoluteIri(term.text()) ? nullptr : "it is no absolute IRI";
  if (term.is_blank()) {
    return IsBlankLabel(term.text()) ? nullptr : "a label has letters, digits, '_', '-' and '.'";
  }
  if (term.tag() != TermTag::kLangString && term.tag() != TermTag::kTyped) {
    return Term::IsWellFormed(term.bytes()) ? nullptr : "its tag is unknown";
  }
  if (term.bytes().find('\0') == std::string_view::npos) return "it has no NUL before its text";
  if (term.tag() == TermTag::kLangString) {
    return IsLanguageTag(term.language()) ? nullptr : "its language tag is wrong";
  }
  return IsAbsoluteIri(term.datatype()) ? nullptr : "its datatype is no absolute IRI";
}

rdf::OwnedTerm Respell(Term term) {
  return term.tag() == TermTag::kTyped ? rdf::OwnedTerm::Typed(term.text(), term.datatype())
                                       : rdf::OwnedTerm::LangString(term.text(), term.language());
}

}  // namespace

bool IsAbsoluteIri(std::string_view iri) {
  const auto scheme_end = std::ranges::find_if_not(
      iri, [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.'; });
  if (scheme_end == iri.end() || *scheme_end != ':' || !absl::ascii_isalpha(iri[0])) return false;
  bool forbidden = false;
  for (const unsigned char c : iri) forbidden |= kForbiddenInIri[c];
  return !forbidden;
}

absl::Status TermList::Split(const v1::Terms& terms) {
  terms_.resize(1);
  faults_.clear();
  const uint64_t total = std::accumulate(terms.sizes().begin(), terms.sizes().end(), uint64_t{0});
  if (total != terms.data().size()) {
    return InvalidArgument("the terms' sizes add up to ", total, " bytes, but their data has ",
                           terms.data().size());
  }
  const char* next = terms.data().data();
  for (const uint32_t size : terms.sizes()) {
    terms_.push_back(Term::FromBytes({next, size}));
    next += size;
  }
  return absl::OkStatus();
}

absl::Status TermList::Read(const v1::Terms& terms) {
  RETURN_IF_ERROR(Split(terms));
  const auto empty = std::find(terms.sizes().begin(), terms.sizes().end(), 0);
  if (empty == terms.sizes().end()) return absl::OkStatus();
  return InvalidArgument("term ", empty - terms.sizes().begin() + 1, " is empty");
}

absl::Status TermList::ReadUntrusted(const v1::Terms& terms) {
  RETURN_IF_ERROR(Split(terms));
  respelled_.Clear();
  // A right term starts with an ASCII tag. If all do, no character can straddle two of them.
  const bool all_utf8 = IsUtf8(terms.data()) && std::ranges::all_of(terms_, [](Term term) {
                          return term.empty() || absl::ascii_isascii(term.bytes().front());
                        });
  for (size_t number = 1; number < terms_.size(); ++number) {
    Term& term = terms_[number];
    const char* fault = all_utf8 || IsUtf8(term.bytes()) ? FaultOf(term) : "it is not UTF-8";
    if (fault != nullptr) {
      faults_.resize(terms_.size());
      faults_[number] = fault;
      term = Term();
    } else if (!Term::IsWellFormed(term.bytes())) {
      term = Term::FromBytes(respelled_.Copy(Respell(term).term().bytes()));
    }
  }
  return absl::OkStatus();
}

absl::Status TermList::CheckTriple(const rdf::Triple& numbers) const {
  if (!Has(numbers.s) || terms_[numbers.s].is_literal()) return Refuse(numbers.s, "subject");
  if (!Has(numbers.p) || !terms_[numbers.p].is_iri()) return Refuse(numbers.p, "predicate");
  return Has(numbers.o) ? absl::OkStatus() : Refuse(numbers.o, "object");
}

absl::Status TermList::CheckGraph(uint32_t number) const {
  if (number == 0 || (Has(number) && !terms_[number].is_literal())) return absl::OkStatus();
  return Refuse(number, "graph");
}

absl::Status TermList::Refuse(uint32_t number, const char* position) const {
  const std::string place = Cat("the ", position, " is term ", number);
  if (number == 0 || number > size()) {
    return InvalidArgument(place, ", but terms are numbered from 1 to ", size());
  }
  if (terms_[number].empty()) return InvalidArgument(place, ", which is wrong: ", faults_[number]);
  return InvalidArgument(place, ", ", rdf::ToNTriples(terms_[number]), ", which cannot be a ",
                         position);
}

absl::Status CheckCounts(const v1::EventBatch& batch) {
  if (batch.ids_size() != batch.triple_counts_size()) {
    return InvalidArgument("the batch has ", batch.ids_size(), " ids but ",
                           batch.triple_counts_size(), " triple counts");
  }
  const uint64_t triples =
      std::accumulate(batch.triple_counts().begin(), batch.triple_counts().end(), uint64_t{0});
  if (3 * triples == static_cast<uint64_t>(batch.triples_size())) return absl::OkStatus();
  return InvalidArgument("the batch counts ", triples, " triples, which need ", 3 * triples,
                         " term numbers, but it has ", batch.triples_size());
}

}  // namespace owlpost::wire
