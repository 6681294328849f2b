#include "common/sparql/results/separated.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/strings.h"
#include "common/rdf/xsd/value.h"
#include "common/sparql/results/readable.h"

namespace owlpost::sparql {
namespace {

bool LooksLikeFormula(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos &&
         std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

void AppendCsvCell(rdf::Term term, std::string& out) {
  const std::string_view text = term.text();
  // Some locales split cells at semicolons or tabs, so those are quoted too.
  const bool quoted = std::ranges::any_of(text, [](char c) {
    return c == '"' || c == ',' || c == ';' || c == '\t' || c == '\r' || c == '\n';
  });
  if (quoted) out += '"';
  if (term.is_blank()) out += "_:";
  if (LooksLikeFormula(text) && !xsd::Value::Of(term).is_number()) out += '\'';
  if (!quoted) return Append(out, text);
  Append(out, absl::StrReplaceAll(ToAbsl(text), {{"\"", "\"\""}}), "\"");
}

void AppendTsvCell(rdf::Term term, std::string& out) {
  if (HasShortForm(term)) return Append(out, term.text());
  const size_t start = out.size();
  rdf::AppendNTriples(term, out);
  if (!term.is_literal() || !LooksLikeFormula(term.text())) return;
  // A spreadsheet strips the quotes. To a reader of TSV results, the escape is the same character.
  if (const size_t sign = out.find_first_not_of(' ', start + 1); out[sign] != '\\') {
    out.replace(sign, 1, absl::StrFormat("\\u%04X", out[sign]));
  }
}

void AppendLine(absl::Span<const rdf::Term> row, void (*append_cell)(rdf::Term, std::string&),
                char separator, std::string_view line_end, std::string& out) {
  for (size_t column = 0; column < row.size(); ++column) {
    if (column > 0) out += separator;
    if (!row[column].empty()) append_cell(row[column], out);
  }
  out += line_end;
}

}  // namespace

void AppendCsvHeader(absl::Span<const std::string> names, std::string& out) {
  Append(out, absl::StrJoin(names, ","), "\r\n");
}

void AppendCsvRow(absl::Span<const rdf::Term> row, std::string& out) {
  AppendLine(row, AppendCsvCell, ',', "\r\n", out);
}

void AppendTsvHeader(absl::Span<const std::string> names, std::string& out) {
  Append(out, names.empty() ? "" : "?", absl::StrJoin(names, "\t?"), "\n");
}

void AppendTsvRow(absl::Span<const rdf::Term> row, std::string& out) {
  AppendLine(row, AppendTsvCell, '\t', "\n", out);
}

}  // namespace owlpost::sparql
