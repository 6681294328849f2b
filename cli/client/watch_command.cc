#include "cli/client/commands.h"
#include "cli/client/server_flag.h"
#include "cli/client/until_idle.h"
#include "cli/io/query_files.h"
#include "common/sparql/results/json.h"

namespace owlpost::cli {
namespace {

struct WatchFlags {
  std::string query;
  std::string base;
  std::optional<double> idle;
  ServerFlag server;
};

// Prints `text` as it grows, since the line of a large change can be very long.
absl::Status PrintWatchedRows(const std::vector<std::string>& variables,
                              const std::vector<client::LiveQuery::Row>& rows, std::string& text) {
  constexpr size_t kPrintAt = size_t{1} << 16;
  std::vector<rdf::Term> terms;
  for (const client::LiveQuery::Row& row : rows) {
    if (&row != rows.data()) text += ", ";
    terms.assign(row.begin(), row.end());
    sparql::AppendJsonRow(variables, terms, text);
    if (text.size() < kPrintAt) continue;
    RETURN_IF_ERROR(PrintResults(text));
    text.clear();
  }
  return absl::OkStatus();
}

absl::Status PrintWatchedChange(const std::vector<std::string>& variables,
                                const client::LiveQuery::Change& change) {
  std::string text = Cat(R"({"revision": )", change.revision, R"(, "added": [)");
  RETURN_IF_ERROR(PrintWatchedRows(variables, change.added, text));
  text += R"(], "removed": [)";
  RETURN_IF_ERROR(PrintWatchedRows(variables, change.removed, text));
  return PrintResults(text + "]}\n");
}

absl::Status RunWatch(const WatchFlags& flags) {
  ASSIGN_OR_RETURN(const QueryText query, ReadQueryFile(flags.query, flags.base));
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  absl::StatusOr<client::LiveQuery> live = client.Watch(query.text, {.base = query.base});
  if (!live.ok()) return At(query.place, live.status());
  CatchInterrupts();
  const auto print_next = [&](absl::Duration timeout) -> absl::StatusOr<Turn> {
    const auto change = live->Next(timeout);
    if (!change.ok()) return At(query.place, change.status());
    if (!change->has_value()) return Turn::kNothingCame;
    RETURN_IF_ERROR(PrintWatchedChange(live->variables(), **change));
    return Turn::kPrinted;
  };
  return RunUntilIdle(flags.idle, [&] { return live->connected(); }, print_next);
}

}  // namespace

Command WatchCommand() {
  auto flags = std::make_shared<WatchFlags>();
  return {.name = "watch",
          .summary = "Print the rows of a SELECT over the knowledge, and then how they change",
          .example = "owlpost watch faulty-sensors.rq",
          .options = flags->server.After({{.name = "QUERY.rq",
                                           .target = &flags->query,
                                           .help = "A SELECT query, or - for standard input",
                                           .required = true},
                                          {.name = "--base",
                                           .target = &flags->base,
                                           .help = "What relative IRIs resolve against",
                                           .value_name = "IRI"},
                                          IdleOption(flags->idle)}),
          .run = [flags] { return RunWatch(*flags); }};
}

}  // namespace owlpost::cli
