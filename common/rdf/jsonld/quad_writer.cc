#include "common/rdf/jsonld/quad_writer.h"

#include <charconv>
#include <cmath>

#include "common/base/strings.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::rdf::jsonld {
namespace {

// These keep their memory from one document to the next.
thread_local OwnedTerm scratch_term;
thread_local std::string scratch_iri;

}  // namespace

TermId QuadWriter::NewBlank() {
  char label[24] = "b";
  const char* end = std::to_chars(label + 1, std::end(label), output_.blank_count++).ptr;
  return output_.terms.Intern(scratch_term.Set(TermTag::kBlank, {label, end}));
}

TermId QuadWriter::Rdf(std::string_view local_name) {
  scratch_iri.assign(kRdfNamespace).append(local_name);
  return output_.terms.Intern(scratch_term.Set(TermTag::kIri, scratch_iri));
}

TermId QuadWriter::Resource(const Context& context, std::string_view value,
                            RelativeTo relative_to) {
  const std::string_view iri =
      ExpandIri(context, value, relative_to, options_.base, scratch_iri).value_or(value);
  Spend(iri.size());
  if (IsBlankNode(iri)) {
    TermId& blank = blanks_[ToAbsl(iri)];
    return blank == kNoTerm ? blank = NewBlank() : blank;
  }
  if (IsValidIri(iri)) return output_.terms.Intern(scratch_term.Set(TermTag::kIri, iri));
  Warn(Cat("statements about \"", Excerpt(value), "\" are dropped: ", CheckIri(iri).message()));
  return kDropped;
}

TermId QuadWriter::Literal(Json value, std::string_view datatype, std::string_view language) {
  if (value.is_bool()) {
    return Typed(value.get_bool().value_unsafe() ? "true" : "false", TermTag::kBoolean, datatype);
  }
  return value.is_string() ? String(StringOf(value), datatype, language) : Number(value, datatype);
}

TermId QuadWriter::String(std::string_view text, std::string_view datatype,
                          std::string_view language) {
  if (language.empty() || !datatype.empty()) return Typed(text, TermTag::kString, datatype);
  Spend(language.size());
  if (IsLanguageTag(language)) {
    return output_.terms.Intern(scratch_term.SetLangString(text, language));
  }
  Warn(Cat("text in the language \"", Excerpt(language), "\" is dropped: that is no language tag"));
  return kDropped;
}

TermId QuadWriter::JsonLiteral(Json value) {
  return Typed(CanonicalJson(value), TermTag::kTyped, Cat(kRdfNamespace, "JSON"));
}

// https://www.w3.org/TR/json-ld11-api/#data-round-tripping
TermId QuadWriter::Number(Json value, std::string_view datatype) {
  const double number = value.get_double().value_unsafe();
  if (number != std::trunc(number) || std::abs(number) >= 1e21 ||
      datatype == "http://www.w3.org/2001/XMLSchema#double") {
    return Typed(CanonicalDouble(number), TermTag::kDouble, datatype);
  }
  char digits[24];
  const char* end = nullptr;
  if (value.is_int64()) {
    end = std::to_chars(digits, std::end(digits), value.get_int64().value_unsafe()).ptr;
  } else if (value.is_uint64()) {
    end = std::to_chars(digits, std::end(digits), value.get_uint64().value_unsafe()).ptr;
  } else if (const std::string_view wide = parser_.DigitsOf(number); !wide.empty()) {
    return Typed(wide, TermTag::kInteger, datatype);
  } else {
    // Adding zero turns -0 into 0.
    end = std::to_chars(digits, std::end(digits), number + 0.0, std::chars_format::fixed).ptr;
  }
  return Typed({digits, end}, TermTag::kInteger, datatype);
}

TermId QuadWriter::Typed(std::string_view text, TermTag natural, std::string_view datatype) {
  if (datatype.empty()) return output_.terms.Intern(scratch_term.Set(natural, text));
  Spend(datatype.size());
  return output_.terms.Intern(scratch_term.SetTyped(text, datatype));
}

void QuadWriter::Warn(std::string_view message) {
  if (first_warning_.empty()) first_warning_ = message;
  if (options_.warn) options_.warn(message);
}

}  // namespace owlpost::rdf::jsonld
