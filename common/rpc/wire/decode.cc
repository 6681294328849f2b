#include "common/rpc/wire/decode.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/validate.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/term_scope.h"

namespace owlpost::wire {
namespace {

using rdf::Term;
using rdf::TermTag;

// Whether `term` has T for a datatype with a tag of its own, or capitals in its language tag.
bool IsSpelledOtherwise(Term term) {
  return !term.empty() && (term.tag() == TermTag::kTyped || term.tag() == TermTag::kLangString) &&
         term.bytes().find('\0') != std::string_view::npos && !Term::IsWellFormed(term.bytes());
}

rdf::OwnedTerm Respell(Term term) {
  return term.tag() == TermTag::kTyped ? rdf::OwnedTerm::Typed(term.text(), term.datatype())
                                       : rdf::OwnedTerm::LangString(term.text(), term.language());
}

}  // namespace

absl::Status TermList::Split(const v1::Terms& terms) {
  terms_.resize(1);
  wrong_.clear();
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
  for (uint32_t number = 1; number < terms_.size(); ++number) {
    Term& term = terms_[number];
    if (IsSpelledOtherwise(term)) {
      term = Term::FromBytes(respelled_.Copy(Respell(term).term().bytes()));
    }
    if (!rdf::ValidateTerm(term).ok()) [[unlikely]] {
      wrong_.resize(terms_.size());
      wrong_[number] = std::exchange(term, Term());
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
  if (terms_[number].empty()) return At(place, rdf::ValidateTerm(wrong_[number]));
  return InvalidArgument(place, ", ", rdf::Excerpt(rdf::ToNTriples(terms_[number])),
                         ", which cannot be a ", position);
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

absl::StatusOr<rdf::QuadBatch> Decode(const v1::QuadBatch& batch) {
  if (batch.quads_size() % 4 != 0) {
    return InvalidArgument("each statement needs 4 term numbers, but the batch has ",
                           batch.quads_size());
  }
  TermList terms;
  RETURN_IF_ERROR(terms.ReadUntrusted(batch.terms()));
  rdf::QuadBatch decoded;
  std::vector<rdf::TermId> ids = {rdf::kNoTerm};
  for (uint32_t number = 1; number <= terms.size(); ++number) {
    ids.push_back(terms[number].empty() ? rdf::kNoTerm : decoded.terms.Intern(terms[number]));
  }
  for (int at = 0; at < batch.quads_size(); at += 4) {
    const rdf::Quad quad = {TripleAt(batch.quads(), at), batch.quads(at + 3)};
    absl::Status checked = terms.CheckTriple(quad.triple);
    checked.Update(terms.CheckGraph(quad.graph));
    if (!checked.ok()) return At(Cat("statement ", at / 4 + 1), checked);
    decoded.quads.push_back({rdf::Renumber(quad.triple, ids), ids[quad.graph]});
  }
  return decoded;
}

absl::StatusOr<rdf::ReadOptions> ReadOptionsFor(const v1::Document& document) {
  constexpr std::pair<v1::Format, rdf::Format> kFormats[] = {
      {v1::FORMAT_TURTLE, rdf::Format::kTurtle},  {v1::FORMAT_NTRIPLES, rdf::Format::kNTriples},
      {v1::FORMAT_NQUADS, rdf::Format::kNQuads},  {v1::FORMAT_TRIG, rdf::Format::kTriG},
      {v1::FORMAT_RDF_XML, rdf::Format::kRdfXml}, {v1::FORMAT_JSON_LD, rdf::Format::kJsonLd},
  };
  for (const auto& [sent, format] : kFormats) {
    if (sent != document.format()) continue;
    if (!document.base().empty()) RETURN_IF_ERROR(At("its base", rdf::CheckIri(document.base())));
    rdf::ReadOptions options = {.format = format, .base = document.base()};
    if (!document.context_url().empty()) options.contexts = {document.context_url()};
    return options;
  }
  return InvalidArgument("its format is missing or unknown; give one such as FORMAT_TURTLE");
}

}  // namespace owlpost::wire
