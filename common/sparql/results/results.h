#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "common/rdf/term_scope.h"
#include "common/sparql/algebra/algebra.h"
#include "common/sparql/evaluate/evaluator.h"

namespace owlpost::sparql {

enum class ResultFormat : uint8_t {
  kJson,   // SPARQL JSON results.
  kCsv,    // SPARQL CSV results. Text stays text in a spreadsheet; see separated.h.
  kTsv,    // SPARQL TSV results.
  kTable,  // Aligned columns with prefixed names, for people. Control characters are escaped.
};

// "json", "csv", "tsv" or "table".
std::optional<ResultFormat> FindResultFormat(std::string_view name);

// (prefix, namespace), as in Query::prefixes.
using PrefixList = absl::Span<const std::pair<std::string, std::string>>;

// Solutions as terms, wherever they came from. It does not own the terms.
struct ResultRows {
  absl::Span<const rdf::Term> operator[](size_t row) const {
    return {cells.data() + row * names.size(), names.size()};
  }

  std::vector<std::string> names;  // Without the "?".
  size_t count = 0;
  std::vector<rdf::Term> cells;  // Row after row. An empty Term is unbound.
};

// The names of the columns of a SELECT's answer.
std::vector<std::string> ColumnNames(const Plan& plan);

ResultRows ResolveRows(const Plan& plan, const Table& table, const rdf::TermScope& terms);

// Each of these appends a whole document, which ends in a newline.
void AppendRows(const ResultRows& rows, ResultFormat format, PrefixList prefixes, std::string& out);
void AppendBoolean(bool truth, ResultFormat format, std::string& out);

// Any form of query. A graph is written as N-Triples, unless the format is kTable.
void AppendAnswer(const Query& query, const Answer& answer, const rdf::TermScope& terms,
                  ResultFormat format, std::string& out);

// [{"v": {...}}, ...] on one line, for the "bindings" of a notification. ASK gives [].
void AppendJsonBindings(const Plan& plan, const Table& table, const rdf::TermScope& terms,
                        std::string& out);

}  // namespace owlpost::sparql
