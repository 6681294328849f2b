#include "common/sparql/results/json.h"

#include <array>

#include "absl/strings/str_format.h"

namespace owlpost::sparql {
namespace {

// Bytes that may start something to escape. DEL and the C1 controls, whose first byte is C2, are
// legal in JSON, but this text often goes straight to a terminal.
constexpr auto kNeedsCare = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 0x20; ++byte) table[byte] = true;
  table['"'] = table['\\'] = table[0x7F] = table[0xC2] = true;
  return table;
}();

void AppendJsonEscape(unsigned char code, std::string& out) {
  constexpr std::string_view kCharacters = "\"\\\n\r\t", kLetters = "\"\\nrt";
  if (const size_t at = kCharacters.find(static_cast<char>(code)); at != std::string_view::npos) {
    out += {'\\', kLetters[at]};
  } else {
    absl::StrAppendFormat(&out, "\\u%04x", code);
  }
}

}  // namespace

void AppendJsonString(std::string_view text, std::string& out) {
  out += '"';
  size_t done = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (!kNeedsCare[byte]) [[likely]] {
      continue;
    }
    if (byte == 0xC2 && (i + 1 == text.size() || (text[i + 1] & 0xE0) != 0x80)) continue;
    out += text.substr(done, i - done);
    if (byte == 0xC2) ++i;
    AppendJsonEscape(text[i], out);
    done = i + 1;
  }
  out += text.substr(done);
  out += '"';
}

void AppendJsonTerm(rdf::Term term, std::string& out) {
  using std::string_view_literals::operator""sv;
  out += term.is_iri()     ? R"({"type": "uri", "value": )"sv
         : term.is_blank() ? R"({"type": "bnode", "value": )"sv
                           : R"({"type": "literal", "value": )"sv;
  AppendJsonString(term.text(), out);
  if (term.tag() == rdf::TermTag::kLangString) {
    out += R"(, "xml:lang": )"sv;
    AppendJsonString(term.language(), out);
  } else if (term.is_literal() && term.tag() != rdf::TermTag::kString) {
    out += R"(, "datatype": )"sv;
    AppendJsonString(term.datatype(), out);
  }
  out += '}';
}

void AppendJsonBinding(std::string_view name, rdf::Term term, std::string& out) {
  if (term.empty()) return;
  if (out.back() != '{') out += ", ";
  AppendJsonString(name, out);
  out += ": ";
  AppendJsonTerm(term, out);
}

void AppendJsonRow(absl::Span<const std::string> names, absl::Span<const rdf::Term> row,
                   std::string& out) {
  out += '{';
  for (size_t i = 0; i < names.size(); ++i) AppendJsonBinding(names[i], row[i], out);
  out += '}';
}

}  // namespace owlpost::sparql
