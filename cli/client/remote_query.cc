#include <optional>

#include "cli/client/commands.h"
#include "cli/client/server_flag.h"
#include "common/rdf/formats/writer.h"
#include "common/sparql/results/row_writer.h"

namespace owlpost::cli {
namespace {

using notification::Form;

struct RemoteQueryFlags {
  TimeoutFlag timeout;
  ServerFlag server;
};

// Prints each part of an answer as it comes.
class AnswerPrinter {
 public:
  explicit AnswerPrinter(const QueryJob& job) : job_(job) {}

  absl::Status Add(const client::QueryPart& part) {
    if (part.form == Form::kAsk) {
      sparql::AppendBoolean(part.rows > 0, job_.format, text_);
    } else if (part.form == Form::kSelect) {
      Begin({part.variables.begin(), part.variables.end()});
      for (size_t row = 0; row < part.rows; ++row) rows_->Add(part.Row(row));
    } else if (job_.format == sparql::ResultFormat::kTable) {
      Begin({"subject", "predicate", "object"});
      for (size_t at = 0; at < part.graph.size(); at += 3) rows_->Add(part.graph.subspan(at, 3));
    } else {
      for (size_t at = 0; at < part.graph.size(); at += 3) {
        rdf::AppendStatement(part.graph[at], part.graph[at + 1], part.graph[at + 2], {}, text_);
      }
    }
    return Flush();
  }

  absl::Status Finish() {
    if (rows_) rows_->Finish();
    return Flush();
  }

 private:
  void Begin(std::vector<std::string> names) {
    if (!rows_) rows_.emplace(std::move(names), job_.format, job_.query.prefixes, text_);
  }

  absl::Status Flush() {
    absl::Status printed = PrintResults(text_);
    text_.clear();
    return printed;
  }

  const QueryJob& job_;
  std::string text_;
  std::optional<sparql::RowWriter> rows_;
};

absl::Status RunRemoteQuery(const RemoteQueryFlags& flags, const QueryJob& job) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  AnswerPrinter printer(job);
  const auto print = [&](const client::QueryPart& part) { return printer.Add(part); };
  const client::SparqlOptions options = {job.text.base, job.no_union, flags.timeout.duration()};
  RETURN_IF_ERROR(At(job.text.place, client.knowledge().Query(job.text.text, print, options)));
  return printer.Finish();
}

}  // namespace

RemoteQuery QueryOnServer() {
  auto flags = std::make_shared<RemoteQueryFlags>();
  return {flags->server.After({flags->timeout.option()}),
          [flags](const QueryJob& job) { return RunRemoteQuery(*flags, job); }};
}

}  // namespace owlpost::cli
