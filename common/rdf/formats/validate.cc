#include "common/rdf/formats/validate.h"

#include "common/base/status.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

bool InTable(const TermTable& terms, TermId id) { return id != kNoTerm && id <= terms.size(); }

absl::Status ValidateTerms(const TermTable& terms) {
  for (TermId id = 1; id <= terms.size(); ++id) {
    const absl::Status status = ValidateTerm(terms[id]);
    if (!status.ok()) return At(Cat("term ", id), status);
  }
  return absl::OkStatus();
}

absl::Status ValidateEvent(const EventBatch& batch, const EventBatch::Event& event) {
  if (!IsUtf8(event.id)) return InvalidArgument("its id is not valid UTF-8");
  if (event.begin > event.end || event.end > batch.triples.size()) {
    return InvalidArgument("its triples are not in the batch");
  }
  for (const Triple& triple : batch.TriplesOf(event)) {
    RETURN_IF_ERROR(ValidateTriple(batch.terms, triple));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateTerm(Term term) {
  if (!Term::IsWellFormed(term.bytes())) {
    return InvalidArgument("'", Excerpt(term.bytes()), "' is not the encoding of a term");
  }
  if (term.is_iri()) return CheckIri(term.text());
  if (term.is_blank()) {
    if (IsBlankLabel(term.text())) return absl::OkStatus();
    return InvalidArgument("invalid blank node label '_:", Excerpt(term.text()), "'");
  }
  if (!IsUtf8(term.text())) {
    return InvalidArgument("the literal \"", Excerpt(term.text()), "\" is not valid UTF-8");
  }
  if (term.tag() == TermTag::kLangString && !IsLanguageTag(term.language())) {
    return InvalidArgument("invalid language tag '", Excerpt(term.language()), "'");
  }
  return term.tag() == TermTag::kTyped ? CheckIri(term.datatype()) : absl::OkStatus();
}

absl::Status ValidateTriple(const TermTable& terms, const Triple& triple) {
  for (const TermId id : {triple.s, triple.p, triple.o}) {
    if (!InTable(terms, id)) return InvalidArgument("term ", id, " is not in the table");
  }
  if (terms[triple.s].is_literal()) {
    return InvalidArgument("the subject ", Excerpt(ToNTriples(terms[triple.s])), " is a literal");
  }
  if (!terms[triple.p].is_iri()) {
    return InvalidArgument("the predicate ", Excerpt(ToNTriples(terms[triple.p])),
                           " is not an IRI");
  }
  return absl::OkStatus();
}

absl::Status Validate(const QuadBatch& batch) {
  RETURN_IF_ERROR(ValidateTerms(batch.terms));
  for (const auto& [triple, graph] : batch.quads) {
    RETURN_IF_ERROR(ValidateTriple(batch.terms, triple));
    if (graph != kNoTerm && (!InTable(batch.terms, graph) || batch.terms[graph].is_literal())) {
      return InvalidArgument("term ", graph, " cannot name a graph");
    }
  }
  return absl::OkStatus();
}

absl::Status Validate(const EventBatch& batch) {
  RETURN_IF_ERROR(ValidateTerms(batch.terms));
  for (const EventBatch::Event& event : batch.events) {
    const absl::Status status = ValidateEvent(batch, event);
    if (!status.ok()) return At(Cat("event '", Excerpt(event.id), "'"), status);
  }
  return absl::OkStatus();
}

}  // namespace owlpost::rdf
