#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace owlpost::rdf {

inline constexpr std::string_view kRdfNamespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
inline constexpr std::string_view kRdfsNamespace = "http://www.w3.org/2000/01/rdf-schema#";
inline constexpr std::string_view kOwlNamespace = "http://www.w3.org/2002/07/owl#";
inline constexpr std::string_view kXsdNamespace = "http://www.w3.org/2001/XMLSchema#";

// The first byte of an encoded term. The values are stored and sent, so they never change.
enum class TermTag : char {
  kIri = 'I',
  kBlank = 'B',
  kString = 'S',
  kLangString = 'L',  // The language tag in lower case, a NUL, then the text.
  kTyped = 'T',       // A datatype IRI that has no tag of its own, a NUL, then the text.
  kBoolean = 'b',
  kInteger = 'i',
  kDecimal = 'd',
  kDouble = 'e',
  kFloat = 'f',
  kDateTime = 't',
  kDate = 'y',
};

// A view of an RDF term in its one encoding: a tag, then the text. Two terms are the same term
// exactly if their bytes are equal. The default value is no term, and has no tag or text.
class Term {
 public:
  Term() = default;

  // `bytes` must come from bytes(), or have passed IsWellFormed().
  static Term FromBytes(std::string_view bytes) { return Term(bytes); }

  // Whether `bytes` has a known tag, and the canonical layout for it. It does not check the text.
  static bool IsWellFormed(std::string_view bytes);

  std::string_view bytes() const { return bytes_; }
  bool empty() const { return bytes_.empty(); }
  TermTag tag() const { return static_cast<TermTag>(bytes_.front()); }
  bool is_iri() const { return tag() == TermTag::kIri; }
  bool is_blank() const { return tag() == TermTag::kBlank; }
  bool is_literal() const { return !is_iri() && !is_blank(); }

  // The IRI, the blank node's label, or the literal's lexical form.
  std::string_view text() const {
    const bool qualified = tag() == TermTag::kLangString || tag() == TermTag::kTyped;
    return bytes_.substr(qualified ? bytes_.find('\0') + 1 : 1);
  }

  // Empty unless the term is a literal with a language tag.
  std::string_view language() const { return tag() == TermTag::kLangString ? qualifier() : ""; }

  // The datatype's IRI. Empty unless the term is a literal.
  std::string_view datatype() const;

  friend bool operator==(Term, Term) = default;

 private:
  explicit Term(std::string_view bytes) : bytes_(bytes) {}
  std::string_view qualifier() const { return bytes_.substr(1, bytes_.find('\0') - 1); }

  std::string_view bytes_;
};

// Owns a term's bytes. The setters reuse its memory, so a parser can keep one as a scratch buffer;
// their arguments must not point into it.
class OwnedTerm {
 public:
  OwnedTerm() = default;
  explicit OwnedTerm(Term term) : bytes_(term.bytes()) {}

  static OwnedTerm Iri(std::string_view iri) { return Tagged(TermTag::kIri, iri); }
  static OwnedTerm Blank(std::string_view label) { return Tagged(TermTag::kBlank, label); }
  static OwnedTerm String(std::string_view text) { return Tagged(TermTag::kString, text); }
  static OwnedTerm Tagged(TermTag tag, std::string_view text);
  static OwnedTerm LangString(std::string_view text, std::string_view language);
  static OwnedTerm Typed(std::string_view text, std::string_view datatype);

  // For any tag but kLangString and kTyped.
  Term Set(TermTag tag, std::string_view text) {
    bytes_.assign(1, static_cast<char>(tag));
    bytes_.append(text);
    return term();
  }
  Term SetLangString(std::string_view text, std::string_view language);
  Term SetTyped(std::string_view text, std::string_view datatype);

  Term term() const { return Term::FromBytes(bytes_); }
  operator Term() const { return term(); }

  friend bool operator==(const OwnedTerm&, const OwnedTerm&) = default;
  friend auto operator<=>(const OwnedTerm&, const OwnedTerm&) = default;

 private:
  std::string bytes_;
};

// Seeded per process, so it is never stored or sent.
uint32_t Hash(Term term);

// The term in N-Triples syntax.
void AppendNTriples(Term term, std::string& out);
std::string ToNTriples(Term term);

}  // namespace owlpost::rdf
