#include "common/sparql/results/readable.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"
#include "common/rdf/xsd/value.h"

namespace owlpost::sparql {
namespace {

// One long cell does not widen its whole column past this.
constexpr size_t kMaxColumnWidth = 80;

constexpr std::pair<std::string_view, std::string_view> kWellKnownPrefixes[] = {
    {"rdf", rdf::kRdfNamespace},
    {"rdfs", rdf::kRdfsNamespace},
    {"owl", rdf::kOwlNamespace},
    {"xsd", rdf::kXsdNamespace},
};

bool SteersTerminal(UChar32 code) {
  const int8_t category = u_charType(code);
  return category == U_CONTROL_CHAR || category == U_LINE_SEPARATOR ||
         category == U_PARAGRAPH_SEPARATOR || u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL);
}

// In the cells of a terminal. `text` is printable.
size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const auto [code, length] = rdf::FirstCodePoint(text);
    text.remove_prefix(length);
    const auto character = static_cast<UChar32>(code);
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

void AppendReadableIri(std::string_view iri, PrefixList prefixes, std::string& out) {
  std::string_view best_prefix, best_space;
  const auto consider = [&](std::string_view prefix, std::string_view space) {
    if (space.size() <= best_space.size() || !iri.starts_with(space)) return;
    const std::string_view local = iri.substr(space.size());
    if (!local.empty() && !rdf::IsBlankLabel(local)) return;  // Such labels are local names too.
    best_prefix = prefix;
    best_space = space;
  };
  for (const auto& [prefix, space] : prefixes) consider(prefix, space);
  for (const auto& [prefix, space] : kWellKnownPrefixes) {
    const auto is_taken = [name = prefix](const auto& own) { return own.first == name; };
    if (std::ranges::none_of(prefixes, is_taken)) consider(prefix, space);
  }
  AppendPrintable(best_space.empty() ? Cat("<", iri, ">")
                                     : Cat(best_prefix, ":", iri.substr(best_space.size())),
                  out);
}

void AppendAligned(absl::Span<const std::string> cells, const std::vector<size_t>& widths,
                   std::string& out) {
  size_t padding = 0;  // Written only if something follows it.
  for (size_t column = 0; column < cells.size(); ++column) {
    if (!cells[column].empty()) out.append(std::exchange(padding, 0), ' ').append(cells[column]);
    padding += widths[column] - std::min(widths[column], DisplayWidth(cells[column])) + 2;
  }
  out += '\n';
}

}  // namespace

void AppendPrintable(std::string_view text, std::string& out) {
  while (!text.empty()) {
    const auto [code, length] = rdf::FirstCodePoint(text);
    if (length == 0) {
      out += "\\uFFFD";
    } else if (SteersTerminal(static_cast<UChar32>(code))) {
      absl::StrAppendFormat(&out, "\\u%04X", code);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
}

bool HasShortForm(rdf::Term term) {
  const std::string_view text = term.text();
  const auto is_number_with = [&](std::string_view marks) {
    return xsd::Value::Of(term).is_number() && absl::ascii_isdigit(text.back()) &&
           text.find_first_of(marks) != std::string_view::npos;
  };
  switch (term.tag()) {
    case rdf::TermTag::kBoolean:
      return text == "true" || text == "false";
    case rdf::TermTag::kInteger:
      return is_number_with("0123456789");
    case rdf::TermTag::kDecimal:
      return is_number_with(".");
    case rdf::TermTag::kDouble:
      return is_number_with("eE");
    default:
      return false;
  }
}

void AppendReadableTerm(rdf::Term term, PrefixList prefixes, std::string& out) {
  if (term.empty()) return;
  if (term.is_iri()) return AppendReadableIri(term.text(), prefixes, out);
  if (HasShortForm(term)) return Append(out, term.text());
  if (term.is_blank() || term.tag() == rdf::TermTag::kString || !term.language().empty()) {
    return AppendPrintable(rdf::ToNTriples(term), out);
  }
  AppendPrintable(rdf::ToNTriples(rdf::OwnedTerm::String(term.text())), out);
  out += "^^";
  AppendReadableIri(term.datatype(), prefixes, out);
}

void AppendReadableTable(const ResultRows& rows, PrefixList prefixes, std::string& out) {
  const size_t columns = rows.names.size();
  std::vector<std::string> cells(2 * columns);  // The heading and the rule come first.
  for (size_t column = 0; column < columns; ++column) {
    AppendPrintable(rows.names[column], cells[column]);
  }
  for (const rdf::Term term : rows.cells) AppendReadableTerm(term, prefixes, cells.emplace_back());

  std::vector<size_t> widths(columns);
  for (size_t i = 0; i < cells.size(); ++i) {
    size_t& width = widths[i % columns];
    width = std::clamp(DisplayWidth(cells[i]), width, kMaxColumnWidth);
  }
  for (size_t column = 0; column < columns; ++column) {
    cells[columns + column].assign(widths[column], '-');
  }
  for (size_t line = 0; line < rows.count + 2; ++line) {
    AppendAligned({cells.data() + line * columns, columns}, widths, out);
  }
}

}  // namespace owlpost::sparql
