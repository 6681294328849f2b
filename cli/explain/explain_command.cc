#include "cli/explain/explain_command.h"

#include <algorithm>
#include <filesystem>

#include "absl/time/clock.h"
#include "cli/client/server_flag.h"
#include "cli/explain/choice.h"
#include "cli/offline/offline_knowledge.h"
#include "common/explanation/print.h"
#include "common/sparql/parse/parser.h"
#include "services/explainer/core/explainer.h"

namespace owlpost::cli {
namespace {

using explanation::Explanation;

struct ExplainFlags {
  bool is_offline() const { return offline || !knowledge.files.empty(); }

  std::string subscription;
  std::string events;
  std::string name;
  std::string event;
  std::string output = "text";
  uint64_t solutions = explainer::kDefaultSolutions;
  bool offline = false;
  KnowledgeFlags knowledge;
  ServerFlag server;
};

bool NamesFile(const std::string& argument) {
  std::error_code ignored;
  return argument == "-" || argument.ends_with(".rq") || argument.ends_with(".jsonl") ||
         std::filesystem::exists(argument, ignored);
}

absl::StatusOr<Explanation> ExplainOffline(const ExplainFlags& flags, const QueryText& text,
                                           sparql::Query query) {
  ASSIGN_OR_RETURN(OfflineKnowledge knowledge, OfflineKnowledge::Load(flags.knowledge));
  ASSIGN_OR_RETURN(const ChosenEvent event,
                   ChooseEvent(knowledge.files, flags.events, flags.event));
  return explainer::Explain(*knowledge.snapshot, *knowledge.dictionary,
                            {.subscription = text.name,
                             .query = std::move(query),
                             .batch = event.batch,
                             .event = event.batch.events[0],
                             .dropped = event.dropped,
                             .mode = flags.knowledge.mode(),
                             .now = absl::Now(),
                             .solutions = flags.solutions});
}

absl::StatusOr<Explanation> ExplainOnServer(const ExplainFlags& flags,
                                            const client::Subscription& subscription) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  ASSIGN_OR_RETURN(InputFiles files, OpenInputs(flags.knowledge.input, client));
  ASSIGN_OR_RETURN(const ChosenEvent event, ChooseEvent(files, flags.events, flags.event));
  return client.Explain(subscription, event.batch,
                        {static_cast<uint32_t>(flags.solutions), event.dropped});
}

absl::StatusOr<Explanation> ExplanationFor(const ExplainFlags& flags) {
  if (!flags.is_offline() && !NamesFile(flags.subscription)) {
    if (!flags.name.empty()) return UsageError("--name chooses among the subscriptions of a file");
    return ExplainOnServer(flags, {.name = flags.subscription});
  }
  ASSIGN_OR_RETURN(const QueryText text,
                   ChooseSubscription(flags.subscription, flags.name, flags.knowledge.input.base));
  absl::StatusOr<sparql::Query> query = sparql::ParseSubscription(text.text, text.base);
  RETURN_IF_ERROR(At(text.place, query.status()));
  if (flags.is_offline()) return ExplainOffline(flags, text, *std::move(query));
  return ExplainOnServer(flags, {.name = text.name, .query = text.text, .base = text.base});
}

absl::Status RunExplain(const ExplainFlags& flags) {
  if (std::ranges::count(flags.knowledge.files, "-") + (flags.subscription == "-") +
          (flags.events == "-") >
      1) {
    return UsageError("only one input can come from standard input");
  }
  if (!flags.is_offline() && flags.knowledge.mode() != reasoner::Mode::kOwl) {
    return UsageError(
        "--reasoning needs --knowledge or --offline; a server reasons as it was started");
  }
  if (flags.solutions > explainer::kMostSolutions) {
    return UsageError(Cat("--solutions can be at most ", explainer::kMostSolutions));
  }
  ASSIGN_OR_RETURN(const Explanation answer, ExplanationFor(flags));
  return PrintResults(flags.output == "json" ? ToJson(answer) : ToText(answer));
}

}  // namespace

Command ExplainCommand() {
  auto flags = std::make_shared<ExplainFlags>();
  std::vector<Option> options = {
      {.name = "SUBSCRIPTION",
       .target = &flags->subscription,
       .help = "A query's file, or the name of a subscription on the server",
       .required = true},
      {.name = "EVENTS",
       .target = &flags->events,
       .help = "The event's file, or - for standard input",
       .required = true},
      {.name = "--event",
       .target = &flags->event,
       .help = "Which event, if the file has several: its id, or its line of JSON",
       .value_name = "ID"},
      {.name = "--name",
       .target = &flags->name,
       .help = "Which subscription, if the file or folder has several",
       .value_name = "NAME"},
      {.name = "--solutions",
       .target = &flags->solutions,
       .help = Cat("How many solutions of a match to trace (default ", flags->solutions, ")"),
       .value_name = "N",
       .minimum = 1},
      {.name = "--output",
       .target = &flags->output,
       .help = "How to print the explanation",
       .value_name = "FORMAT",
       .choices = {"text", "json"}},
      {.name = "--offline",
       .target = &flags->offline,
       .help = "Use no server, as --knowledge implies"}};
  return {.name = "explain",
          .summary = "Say why a subscription fires on an event, or why it does not",
          .example = "owlpost explain --knowledge building.ttl overheating.rq reading.ttl",
          .options = flags->server.After(flags->knowledge.After(std::move(options))),
          .run = [flags] { return RunExplain(*flags); }};
}

}  // namespace owlpost::cli
