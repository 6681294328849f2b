#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "cli/client/commands.h"
#include "cli/client/server_flag.h"
#include "cli/client/until_idle.h"
#include "common/rdf/formats/term_reader.h"
#include "sdk/cpp/model/local_model.h"

namespace owlpost::cli {
namespace {

struct TrackFlags {
  std::vector<std::string> subjects, predicates, objects, graphs;
  bool unnamed = false;
  client::Tracker tracker;  // But for its terms.
  std::string copy;
  std::optional<double> idle;
  ServerFlag server;
};

// Prints each change as one patch: https://afs.github.io/rdf-delta/rdf-patch
class PatchPrinter {
 public:
  void Print(const client::Change& change) {
    const std::lock_guard lock(mutex_);
    Write(change);
  }

  // So that a reader knows when it has all that there is, even if that is nothing.
  void PrintEmptyIfFirst(uint64_t revision) {
    const std::lock_guard lock(mutex_);
    if (printed_ == 0) Write({.cause = client::Change::Cause::kTrackers, .revision = revision});
  }

  Turn AwaitPrinting(absl::Duration timeout) {
    std::unique_lock lock(mutex_);
    on_printed_.wait_for(lock, absl::ToChronoNanoseconds(timeout),
                         [&] { return printed_ > seen_; });
    return std::exchange(seen_, printed_) < printed_ ? Turn::kPrinted : Turn::kNothingCame;
  }

 private:
  void Write(const client::Change& change) {
    AddHeader("revision", client::Literal(change.revision));
    if (change.cause == client::Change::Cause::kTransaction) {
      if (!change.author.empty()) AddHeader("author", client::Literal(change.author));
      AddHeader("time", client::Literal(change.time));
    }
    text_ += "TX .\n";
    AddRows("D ", change.removed);
    AddRows("A ", change.added);
    text_ += "TC .\n";
    Flush();
    ++printed_;
    on_printed_.notify_one();
  }

  void AddHeader(std::string_view name, const client::Term& value) {
    Append(text_, "H ", name, " ", rdf::ToNTriples(value), " .\n");
  }

  void AddRows(std::string_view code, const client::Statements& statements) {
    constexpr size_t kBufferBytes = 1 << 16;
    for (size_t at = 0; at < statements.size(); ++at) {
      statements.AppendLine(at, text_.append(code));
      if (text_.size() >= kBufferBytes) Flush();
    }
  }

  // Were it to return after a failure, --copy would note the change as printed.
  void Flush() {
    if (const absl::Status status = PrintResults(text_); !status.ok()) {
      PrintMessage(FromAbsl(status.message()));
      std::_Exit(1);
    }
    text_.clear();
  }

  std::mutex mutex_;
  std::condition_variable on_printed_;
  std::string text_;
  uint64_t printed_ = 0;
  uint64_t seen_ = 0;
};

absl::Status ReadTerms(std::string_view flag, const std::vector<std::string>& texts,
                       std::vector<rdf::OwnedTerm>& terms) {
  for (const std::string& text : texts) {
    absl::StatusOr<rdf::OwnedTerm> term = rdf::ReadTerm(text);
    RETURN_IF_ERROR(At(flag, term.status()));
    terms.push_back(*std::move(term));
  }
  return absl::OkStatus();
}

absl::Status RunTrack(const TrackFlags& flags) {
  client::Tracker tracker = flags.tracker;
  RETURN_IF_ERROR(ReadTerms("--subject", flags.subjects, tracker.subjects));
  RETURN_IF_ERROR(ReadTerms("--predicate", flags.predicates, tracker.predicates));
  RETURN_IF_ERROR(ReadTerms("--object", flags.objects, tracker.objects));
  RETURN_IF_ERROR(ReadTerms("--graph", flags.graphs, tracker.graphs));
  if (flags.unnamed) tracker.graphs.emplace_back();

  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  PatchPrinter printer;
  client::LocalModelOptions options = {client::Trackers{{"", tracker}}, flags.copy,
                                       std::bind_front(&PatchPrinter::Print, &printer)};
  ASSIGN_OR_RETURN(const auto model, client::LocalModel::Open(client, std::move(options)));
  CatchInterrupts();
  printer.PrintEmptyIfFirst(model->revision());
  return RunUntilIdle(
      flags.idle, [&] { return model->connected(); },
      [&](absl::Duration timeout) -> absl::StatusOr<Turn> {
        RETURN_IF_ERROR(model->status());
        return printer.AwaitPrinting(timeout);
      });
}

std::vector<Option> TrackOptions(TrackFlags& flags) {
  std::vector<Option> options;
  const auto add_position = [&](const char* name, auto& terms, auto& prefixes) {
    options.push_back({.name = Cat("--", name),
                       .target = &terms,
                       .help = Cat("Only this ", name, ", in N-Triples syntax; repeat it for more"),
                       .value_name = "T"});
    options.push_back({.name = Cat("--", name, "-prefix"),
                       .target = &prefixes,
                       .help = Cat("Or any ", name, " whose IRI starts with this"),
                       .value_name = "TEXT"});
  };
  client::Tracker& tracker = flags.tracker;
  add_position("subject", flags.subjects, tracker.subject_prefixes);
  add_position("predicate", flags.predicates, tracker.predicate_prefixes);
  add_position("object", flags.objects, tracker.object_prefixes);
  add_position("graph", flags.graphs, tracker.graph_prefixes);
  options.insert(
      options.end(),
      {{.name = "--unnamed", .target = &flags.unnamed, .help = "Or the graph that has no name"},
       {.name = "--author",
        .target = &tracker.authors,
        .help = "Only statements that this client added; repeat it for more",
        .value_name = "NAME"},
       {.name = "--filter",
        .target = &tracker.filter,
        .help = "Only where this SPARQL expression over ?s, ?p, ?o and ?g holds",
        .value_name = "EXPRESSION"},
       {.name = "--inferred",
        .target = &tracker.inferred,
        .help = "Also the triples that follow from the knowledge, which have no graph"},
       {.name = "--copy",
        .target = &flags.copy,
        .help = "Keep a copy in this file, and print only what has changed since the last run",
        .value_name = "FILE"},
       IdleOption(flags.idle)});
  return options;
}

}  // namespace

Command TrackCommand() {
  auto flags = std::make_shared<TrackFlags>();
  return {.name = "track",
          .summary = "Print some stored statements as RDF Patch, and then every change to them",
          .example = "owlpost track --predicate '<http://example.org/level>' --filter '?o > 30'",
          .options = flags->server.After(TrackOptions(*flags)),
          .run = [flags] { return RunTrack(*flags); }};
}

}  // namespace owlpost::cli
