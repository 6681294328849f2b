#include "cli/output/notification_printer.h"

#include "absl/time/time.h"
#include "common/base/status.h"
#include "common/sparql/results/json.h"
#include "common/sparql/results/readable.h"

namespace owlpost::cli {
namespace {

using notification::Cut;
using notification::Form;
using notification::Result;
using Prefixes = NotificationPrinter::Prefixes;
using Triples = absl::Span<const rdf::Term>;

std::string_view LimitName(Cut cut) { return cut == Cut::kAtRowLimit ? "rows" : "work"; }

std::string AcceptedTime(const notification::Event& event) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", absl::FromUnixMicros(event.accepted_micros),
                          absl::UTCTimeZone());
}

void AppendJsonGraph(Triples terms, std::string& out) {
  thread_local std::string text;
  text.clear();
  for (size_t i = 0; i < terms.size(); ++i) {
    rdf::AppendNTriples(terms[i], text);
    text += i % 3 == 2 ? " .\n" : " ";
  }
  sparql::AppendJsonString(text, out);
}

void AppendJsonRows(const Result& result, std::string& out) {
  for (size_t row = 0; row < result.rows; ++row) {
    out += row == 0 ? "{" : ", {";
    const Triples cells = result.Row(row);
    for (size_t column = 0; column < cells.size(); ++column) {
      if (cells[column].empty()) continue;
      if (out.back() != '{') out += ", ";
      sparql::AppendJsonString(result.variables[column], out);
      out += ": ";
      sparql::AppendJsonTerm(cells[column], out);
    }
    out += '}';
  }
}

// Leaves the object open.
void AppendJsonFields(std::string_view event_id, const Result& result, std::string& out) {
  out += R"({"subscription": )";
  sparql::AppendJsonString(result.subscription, out);
  out += R"(, "event": )";
  sparql::AppendJsonString(event_id, out);
  if (result.form == Form::kConstruct) {
    out += R"(, "graph": )";
    AppendJsonGraph(result.graph, out);
  } else {
    out += R"(, "bindings": [)";
    if (result.form == Form::kSelect) AppendJsonRows(result, out);
    out += ']';
  }
  if (result.cut != Cut::kNo) Append(out, R"(, "cut": ")", LimitName(result.cut), "\"");
}

void AppendReadableTriples(Triples terms, Prefixes prefixes, std::string& out) {
  for (size_t i = 0; i < terms.size(); ++i) {
    sparql::AppendReadableTerm(terms[i], prefixes, out);
    out += i % 3 == 2 ? " .\n" : " ";
  }
}

void AppendReadableResult(std::string_view event_id, const Result& result, Prefixes prefixes,
                          std::string& out) {
  sparql::AppendPrintable(result.subscription, out);
  out += " matched ";
  sparql::AppendPrintable(event_id, out);
  if (result.cut != Cut::kNo) Append(out, " (cut at the limit of ", LimitName(result.cut), ")");
  out += '\n';
  if (result.form == Form::kSelect && !result.cells.empty()) {
    const sparql::ResultRows rows{{result.variables.begin(), result.variables.end()},
                                  result.rows,
                                  {result.cells.begin(), result.cells.end()}};
    sparql::AppendReadableTable(rows, prefixes, out);
  }
  AppendReadableTriples(result.graph, prefixes, out);
}

}  // namespace

absl::StatusOr<NotificationPrinter::Style> NotificationPrinter::ParseStyle(std::string_view name) {
  if (name.empty() || name == "json") return Style::kJson;
  if (name == "table") return Style::kTable;
  return InvalidArgument("--output: expected json or table, not '", name, "'");
}

void NotificationPrinter::Append(std::string_view event_id, const Result& result, Prefixes prefixes,
                                 std::string& out) const {
  if (style_ == Style::kJson) {
    AppendJsonFields(event_id, result, out);
    out += '}';
  } else {
    AppendReadableResult(event_id, result, prefixes, out);
  }
  out += '\n';
}

void NotificationPrinter::AppendInFull(const notification::Notification& notification,
                                       std::string_view inbox, Prefixes prefixes,
                                       std::string& out) const {
  const notification::Event& event = notification.event;
  if (style_ == Style::kJson) {
    AppendJsonFields(event.id, notification.result, out);
    out += R"(, "inbox": )";
    sparql::AppendJsonString(inbox, out);
    owlpost::Append(out, R"(, "sequence": )", notification.sequence, R"(, "revision": )",
                    event.knowledge_revision, R"(, "subscription_revision": )",
                    event.subscription_revision, R"(, "accepted": ")", AcceptedTime(event),
                    R"(", "payload": )");
    AppendJsonGraph(event.payload, out);
    out += '}';
  } else {
    AppendReadableResult(event.id, notification.result, prefixes, out);
    owlpost::Append(out, "number ", notification.sequence, inbox.empty() ? "" : " in ");
    sparql::AppendPrintable(inbox, out);
    owlpost::Append(out, ", accepted at ", AcceptedTime(event), ", revision ",
                    event.knowledge_revision, event.payload.empty() ? "\n" : ", with:\n");
    AppendReadableTriples(event.payload, prefixes, out);
  }
  out += '\n';
}

}  // namespace owlpost::cli
