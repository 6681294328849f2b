#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"

namespace owlpost::cli {
namespace {

struct InboxFlags {
  std::vector<std::string> names;
  std::string prefix;
  std::string output = "json";
  ServerFlag server;
};

absl::Status RunListInboxes(const InboxFlags& flags) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  Listing listing(flags.output, {"name", "backlog", "last_sequence", "consumers", "uid"});
  RETURN_IF_ERROR(client.ListInboxes(flags.prefix, [&](const client::Inbox& inbox) {
    return listing.Add(
        {inbox.name, inbox.backlog(), inbox.last_sequence, uint64_t{inbox.consumers}, inbox.uid});
  }));
  return listing.Flush();
}

absl::Status RunDeleteInboxes(const InboxFlags& flags) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  for (const std::string& name : flags.names) {
    RETURN_IF_ERROR(client.DeleteInbox(name));
    PrintMessage(Cat("deleted the inbox '", name, "'"));
  }
  return absl::OkStatus();
}

}  // namespace

Command InboxesCommand() {
  auto flags = std::make_shared<InboxFlags>();
  Command list{.name = "list",
               .summary = "List the inboxes, with their backlogs",
               .example = "owlpost inboxes list --output table",
               .options = flags->server.After({{.name = "--prefix",
                                                .target = &flags->prefix,
                                                .help = "Only those whose names start so",
                                                .value_name = "TEXT"},
                                               OutputOption(flags->output)}),
               .run = [flags] { return RunListInboxes(*flags); }};
  Command remove{
      .name = "delete",
      .summary = "Delete inboxes, with all that they hold",
      .example = "owlpost inboxes delete alarms",
      .options = flags->server.After(
          {{.name = "NAME", .target = &flags->names, .help = "Their names", .required = true}}),
      .run = [flags] { return RunDeleteInboxes(*flags); }};
  return {.name = "inboxes",
          .summary = "List or delete inboxes",
          .example = list.example,
          .subcommands = {list, std::move(remove)}};
}

}  // namespace owlpost::cli
