#include <algorithm>

#include "absl/strings/str_join.h"
#include "cli/offline/batch_expander.h"
#include "cli/offline/commands.h"
#include "common/rdf/formats/writer.h"

namespace owlpost::cli {
namespace {

struct ExpandFlags {
  std::string event;
  KnowledgeFlags knowledge;
};

std::string SortedNTriples(const rdf::EventGraph& expanded, const rdf::TermScope& terms) {
  std::vector<std::string> lines;
  expanded.Find({}, [&](uint32_t at) {
    rdf::AppendStatement(terms, rdf::Quad{expanded[at]}, lines.emplace_back());
    return true;
  });
  std::ranges::sort(lines);
  return absl::StrJoin(lines, "");
}

absl::Status RunExpand(const ExpandFlags& flags) {
  ASSIGN_OR_RETURN(OfflineKnowledge knowledge, OfflineKnowledge::Load(flags.knowledge));
  BatchExpander expander(knowledge);
  size_t failed_events = 0;
  RETURN_IF_ERROR(knowledge.files.ReadEvents(flags.event, [&](const rdf::EventBatch& batch) {
    std::string out;
    const EventProblems problems =
        expander.ForEachWorld(batch, [&](const auto&, const rdf::World& world) {
          out += SortedNTriples(world.event(), expander.terms());
        });
    std::ranges::for_each(problems.messages, PrintMessage);
    failed_events += problems.failed_events;
    return PrintResults(out);
  }));
  RETURN_IF_ERROR(knowledge.files.BadEventsStatus());
  return FailedEventsStatus(failed_events);
}

}  // namespace

Command ExpandCommand() {
  auto flags = std::make_shared<ExpandFlags>();
  return {.name = "expand",
          .summary = "Print an event with all that follows from it, as N-Triples",
          .example = "owlpost expand --knowledge building.ttl reading.ttl",
          .options = flags->knowledge.After({{.name = "EVENT",
                                              .target = &flags->event,
                                              .help = "The event's file, or - for standard input",
                                              .required = true}}),
          .run = [flags] { return RunExpand(*flags); }};
}

}  // namespace owlpost::cli
