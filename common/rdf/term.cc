#include "common/rdf/term.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "common/base/strings.h"

namespace owlpost::rdf {
namespace {

struct TaggedDatatype {
  TermTag tag;
  std::string_view iri;
};

constexpr TaggedDatatype kTaggedDatatypes[] = {
    {TermTag::kInteger, "http://www.w3.org/2001/XMLSchema#integer"},
    {TermTag::kDecimal, "http://www.w3.org/2001/XMLSchema#decimal"},
    {TermTag::kDateTime, "http://www.w3.org/2001/XMLSchema#dateTime"},
    {TermTag::kDouble, "http://www.w3.org/2001/XMLSchema#double"},
    {TermTag::kString, "http://www.w3.org/2001/XMLSchema#string"},
    {TermTag::kBoolean, "http://www.w3.org/2001/XMLSchema#boolean"},
    {TermTag::kFloat, "http://www.w3.org/2001/XMLSchema#float"},
    {TermTag::kDate, "http://www.w3.org/2001/XMLSchema#date"},
};

std::optional<TermTag> TagOfDatatype(std::string_view datatype) {
  for (const auto& [tag, iri] : kTaggedDatatypes) {
    if (iri == datatype) return tag;
  }
  return std::nullopt;
}

void AppendUnicodeEscape(unsigned char byte, std::string& out) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  out += "\\u00";
  out += kHex[byte >> 4];
  out += kHex[byte & 15];
}

void AppendIri(std::string_view iri, std::string& out) {
  static constexpr auto kForbidden = [] {
    std::array<bool, 256> table{};
    std::fill_n(table.begin(), ' ' + 1, true);
    for (const char c : std::string_view("<>\"{}|^`\\")) table[c] = true;
    return table;
  }();
  out += '<';
  size_t done = 0;
  for (size_t at = 0; at < iri.size(); ++at) {
    if (!kForbidden[static_cast<unsigned char>(iri[at])]) continue;
    out += iri.substr(done, at - done);
    AppendUnicodeEscape(iri[at], out);
    done = at + 1;
  }
  out += iri.substr(done);
  out += '>';
}

void AppendQuoted(std::string_view text, std::string& out) {
  out += '"';
  for (const char c : text) {
    switch (c) {
      case '"':
        out += "\\\"";
        break;
      case '\\':
        out += "\\\\";
        break;
      case '\n':
        out += "\\n";
        break;
      case '\r':
        out += "\\r";
        break;
      case '\t':
        out += "\\t";
        break;
      default:
        if (absl::ascii_iscntrl(c)) {
          AppendUnicodeEscape(c, out);
        } else {
          out += c;
        }
    }
  }
  out += '"';
}

}  // namespace

bool Term::IsWellFormed(std::string_view bytes) {
  if (bytes.empty()) return false;
  const Term term(bytes);
  if (term.tag() != TermTag::kLangString && term.tag() != TermTag::kTyped) {
    return !term.is_literal() || !term.datatype().empty();
  }
  if (bytes.find('\0') == std::string_view::npos || term.qualifier().empty()) return false;
  return term.tag() == TermTag::kTyped
             ? !TagOfDatatype(term.qualifier())
             : std::ranges::none_of(term.qualifier(), absl::ascii_isupper);
}

std::string_view Term::datatype() const {
  if (tag() == TermTag::kTyped) return qualifier();
  if (tag() == TermTag::kLangString) return "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";
  for (const auto& [known, iri] : kTaggedDatatypes) {
    if (known == tag()) return iri;
  }
  return {};
}

OwnedTerm OwnedTerm::Tagged(TermTag tag, std::string_view text) {
  OwnedTerm owned;
  owned.Set(tag, text);
  return owned;
}

OwnedTerm OwnedTerm::LangString(std::string_view text, std::string_view language) {
  OwnedTerm owned;
  owned.SetLangString(text, language);
  return owned;
}

OwnedTerm OwnedTerm::Typed(std::string_view text, std::string_view datatype) {
  OwnedTerm owned;
  owned.SetTyped(text, datatype);
  return owned;
}

Term OwnedTerm::SetLangString(std::string_view text, std::string_view language) {
  bytes_.assign(1, static_cast<char>(TermTag::kLangString));
  for (const char c : language) bytes_ += absl::ascii_tolower(c);
  bytes_ += '\0';
  bytes_.append(text);
  return term();
}

Term OwnedTerm::SetTyped(std::string_view text, std::string_view datatype) {
  if (const std::optional<TermTag> tag = TagOfDatatype(datatype)) return Set(*tag, text);
  Set(TermTag::kTyped, datatype);
  bytes_ += '\0';
  bytes_.append(text);
  return term();
}

uint32_t Hash(Term term) { return absl::Hash<absl::string_view>()(ToAbsl(term.bytes())); }

void AppendNTriples(Term term, std::string& out) {
  if (term.is_iri()) return AppendIri(term.text(), out);
  if (term.is_blank()) return Append(out, "_:", term.text());
  AppendQuoted(term.text(), out);
  if (term.tag() == TermTag::kLangString) {
    Append(out, "@", term.language());
  } else if (term.tag() != TermTag::kString) {
    out += "^^";
    AppendIri(term.datatype(), out);
  }
}

std::string ToNTriples(Term term) {
  std::string out;
  AppendNTriples(term, out);
  return out;
}

}  // namespace owlpost::rdf
