#include "common/sparql/results/results.h"

#include "common/base/strings.h"
#include "common/rdf/formats/writer.h"
#include "common/sparql/results/json.h"
#include "common/sparql/results/readable.h"
#include "common/sparql/results/row_writer.h"

namespace owlpost::sparql {
namespace {

rdf::Term TermOrUnbound(rdf::TermId id, const rdf::TermScope& terms) {
  return id == rdf::kNoTerm ? rdf::Term() : terms[id];
}

ResultRows RowsOfGraph(const std::vector<rdf::Triple>& graph, const rdf::TermScope& terms) {
  ResultRows rows{{"subject", "predicate", "object"}, graph.size()};
  for (const auto& [s, p, o] : graph) {
    rows.cells.insert(rows.cells.end(), {terms[s], terms[p], terms[o]});
  }
  return rows;
}

}  // namespace

std::optional<ResultFormat> FindResultFormat(std::string_view name) {
  if (name == "json") return ResultFormat::kJson;
  if (name == "csv") return ResultFormat::kCsv;
  if (name == "tsv") return ResultFormat::kTsv;
  if (name == "table") return ResultFormat::kTable;
  return std::nullopt;
}

std::vector<std::string> ColumnNames(const Plan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.select.projection.size());
  for (const Variable variable : plan.select.projection) {
    names.push_back(plan.variable_names[variable]);
  }
  return names;
}

ResultRows ResolveRows(const Plan& plan, const Table& table, const rdf::TermScope& terms) {
  ResultRows rows{ColumnNames(plan), table.rows};
  rows.cells.reserve(table.cells.size());
  for (const rdf::TermId id : table.cells) rows.cells.push_back(TermOrUnbound(id, terms));
  return rows;
}

void AppendRows(const ResultRows& rows, ResultFormat format, PrefixList prefixes,
                std::string& out) {
  RowWriter writer(rows.names, format, prefixes, out);
  for (size_t row = 0; row < rows.count; ++row) writer.Add(rows[row]);
  writer.Finish();
}

void AppendBoolean(bool truth, ResultFormat format, std::string& out) {
  const std::string_view word = truth ? "true" : "false";
  if (format == ResultFormat::kJson) return Append(out, R"({"head": {}, "boolean": )", word, "}\n");
  Append(out, word, format == ResultFormat::kCsv ? "\r\n" : "\n");
}

void AppendAnswer(const Query& query, const Answer& answer, const rdf::TermScope& terms,
                  ResultFormat format, std::string& out) {
  if (query.plan.form == QueryForm::kSelect) {
    AppendRows(ResolveRows(query.plan, answer.table, terms), format, query.prefixes, out);
  } else if (query.plan.form == QueryForm::kAsk) {
    AppendBoolean(answer.table.rows > 0, format, out);
  } else if (format == ResultFormat::kTable) {
    AppendReadableTable(RowsOfGraph(answer.graph, terms), query.prefixes, out);
  } else {
    for (const rdf::Triple& triple : answer.graph) rdf::AppendStatement(terms, {triple}, out);
  }
}

void AppendJsonBindings(const Plan& plan, const Table& table, const rdf::TermScope& terms,
                        std::string& out) {
  const size_t rows = plan.form == QueryForm::kSelect ? table.rows : 0;
  out += '[';
  for (size_t row = 0; row < rows; ++row) {
    out += row > 0 ? ", {" : "{";
    for (size_t column = 0; column < table.width; ++column) {
      AppendJsonBinding(plan.variable_names[plan.select.projection[column]],
                        TermOrUnbound(table[row][column], terms), out);
    }
    out += '}';
  }
  out += ']';
}

}  // namespace owlpost::sparql
