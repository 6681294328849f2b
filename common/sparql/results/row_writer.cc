#include "common/sparql/results/row_writer.h"

#include <utility>

#include "common/sparql/results/json.h"
#include "common/sparql/results/readable.h"
#include "common/sparql/results/separated.h"

namespace owlpost::sparql {

RowWriter::RowWriter(std::vector<std::string> names, ResultFormat format, PrefixList prefixes,
                     std::string& out)
    : format_(format), prefixes_(prefixes), out_(out), rows_{std::move(names)} {
  if (format == ResultFormat::kCsv) AppendCsvHeader(rows_.names, out);
  if (format == ResultFormat::kTsv) AppendTsvHeader(rows_.names, out);
  if (format != ResultFormat::kJson) return;
  out += R"({"head": {"vars": [)";
  for (size_t column = 0; column < rows_.names.size(); ++column) {
    if (column > 0) out += ", ";
    AppendJsonString(rows_.names[column], out);
  }
  out += R"(]}, "results": {"bindings": [)";
}

void RowWriter::Add(absl::Span<const rdf::Term> row) {
  ++rows_.count;
  switch (format_) {
    case ResultFormat::kJson:
      out_ += rows_.count > 1 ? ",\n  " : "\n  ";
      return AppendJsonRow(rows_.names, row, out_);
    case ResultFormat::kCsv:
      return AppendCsvRow(row, out_);
    case ResultFormat::kTsv:
      return AppendTsvRow(row, out_);
    case ResultFormat::kTable:
      for (const rdf::Term term : row) {
        rows_.cells.push_back(rdf::Term::FromBytes(held_.Copy(term.bytes())));
      }
  }
}

void RowWriter::Finish() {
  if (format_ == ResultFormat::kJson) out_ += rows_.count > 0 ? "\n]}}\n" : "]}}\n";
  if (format_ == ResultFormat::kTable) AppendReadableTable(rows_, prefixes_, out_);
}

}  // namespace owlpost::sparql
