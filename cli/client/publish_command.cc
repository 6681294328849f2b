#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"
#include "cli/io/input_options.h"
#include "cli/output/report_printer.h"

namespace owlpost::cli {
namespace {

struct PublishFlags {
  std::vector<std::string> events;
  InputFlags input;
  ServerFlag server;
};

void PrintEventReport(const client::EventReport& report) {
  const std::string place = Cat("event ", report.id, ": ");
  for (const std::string& warning : report.warnings) PrintMessage(Cat(place, "warning: ", warning));
  for (const auto& [rule, message] : report.contradictions) {
    PrintMessage(place + Describe({rule, message}));
  }
  if (!report.status.ok()) PrintMessage(Cat(place, report.status.message()));
}

absl::Status RunPublish(const PublishFlags& flags) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  ASSIGN_OR_RETURN(InputFiles files, OpenInputs(flags.input, client));
  client::Publisher publisher = client.NewPublisher(PrintEventReport);
  absl::Status status = files.ReadEvents(
      flags.events, [&](const rdf::EventBatch& batch) { return publisher.Publish(batch); });

  // Even after an error, the user needs to know how much went through.
  const absl::Status flushed = publisher.Flush();
  if (!status.ok() && !flushed.ok() && status != flushed) PrintMessage(FromAbsl(flushed.message()));
  status.Update(flushed);
  const client::Publisher::Totals totals = publisher.totals();
  if (status.ok() || totals.events > 0) {
    PrintMessage(Cat("published ", Counted(totals.events, "event"), ", which made ",
                     Counted(totals.notifications, "notification")));
  }
  RETURN_IF_ERROR(status);
  if (totals.failed > 0) return InvalidArgument(Counted(totals.failed, "event"), " failed");
  return files.BadEventsStatus();
}

}  // namespace

Command PublishCommand() {
  auto flags = std::make_shared<PublishFlags>();
  return {.name = "publish",
          .summary = "Publish events, and wait until the server has acknowledged them all",
          .example = "owlpost publish readings.trig",
          .options = flags->server.After(
              WithInputOptions(flags->input, {{.name = "EVENTS",
                                               .target = &flags->events,
                                               .help = "Files of events, or - for standard input",
                                               .required = true}})),
          .run = [flags] { return RunPublish(*flags); }};
}

}  // namespace owlpost::cli
