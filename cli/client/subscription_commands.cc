#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"
#include "cli/client/subscription_flags.h"

namespace owlpost::cli {
namespace {

struct SubscribeFlags {
  std::vector<std::string> paths;
  std::string inbox;
  SubscriptionFlags subscription;
  ServerFlag server;
};

struct SubscriptionNames {
  std::vector<std::string> names;
  std::string prefix;
  std::string output = "json";
  ServerFlag server;
};

void PrintChanges(const client::SubscriptionChanges& changes) {
  constexpr size_t kMostDescribed = 10;
  constexpr size_t kMostWarned = 20;
  const uint64_t total = changes.created + changes.replaced + changes.unchanged;
  size_t warned = 0;
  for (const client::SubscriptionReport& report : changes.reports) {
    if (total <= kMostDescribed && !report.indexing.empty()) {
      PrintMessage(Cat(report.name, ": ", report.indexing));
    }
    if (report.warnings.empty() || warned == kMostWarned) continue;
    ++warned;
    for (const std::string& warning : report.warnings) {
      PrintMessage(Cat(report.name, ": warning: ", warning));
    }
  }
  if (changes.warned > warned) {
    PrintMessage(Cat("and warnings about ", changes.warned - warned,
                     " more; `owlpost subscriptions NAME` shows those of one"));
  }
  PrintMessage(Cat(Counted(total, "subscription"), " in force (", changes.created, " new, ",
                   changes.replaced, " replaced, ", changes.unchanged, " unchanged)"));
}

absl::Status RunSubscribe(const SubscribeFlags& flags) {
  RETURN_IF_ERROR(flags.subscription.Check());
  std::vector<client::Subscription> subscriptions;
  std::vector<std::string> places;
  const auto add = [&](QueryText& query) -> absl::Status {
    if (!flags.inbox.empty()) query.inbox = flags.inbox;
    ASSIGN_OR_RETURN(subscriptions.emplace_back(), flags.subscription.Make(query));
    places.push_back(std::move(query.place));
    return absl::OkStatus();
  };
  for (const std::string& path : flags.paths) {
    RETURN_IF_ERROR(ReadSubscriptions(path, flags.subscription.base, add));
  }
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  const auto changes = client.PutSubscriptions(subscriptions);
  if (changes.ok()) {
    PrintChanges(*changes);
    return absl::OkStatus();
  }
  // Backwards, as it is the later of two with one name that is at fault.
  for (size_t i = places.size(); i-- > 0;) {
    if (auto error = Relocate(changes.status(), subscriptions[i].name, places[i])) return *error;
  }
  return changes.status();
}

absl::Status RunUnsubscribe(const SubscriptionNames& flags) {
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  RETURN_IF_ERROR(client.DeleteSubscriptions(flags.names));
  PrintMessage("unsubscribed; an inbox keeps what it holds until `owlpost inboxes delete`");
  return absl::OkStatus();
}

absl::Status RunSubscriptions(const SubscriptionNames& flags) {
  if (!flags.names.empty() && !flags.prefix.empty()) {
    return UsageError("give either names or --prefix, not both");
  }
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  const bool table = flags.output == "table";
  std::vector<std::string> fields = {"name", "inbox", "payload", "query"};
  if (!table) fields.emplace_back("base");  // So that `subscribe` can take the lines back.
  Listing listing(flags.output, std::move(fields));
  const auto add = [&](const client::Subscription& one) {
    if (!table) return listing.Add({one.name, one.inbox, NameOf(one.payload), one.query, one.base});
    const std::string query = absl::StrJoin(
        absl::StrSplit(one.query, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty()), " ");
    return listing.Add({one.name, one.inbox, NameOf(one.payload), query});
  };
  if (flags.names.empty()) RETURN_IF_ERROR(client.ListSubscriptions(flags.prefix, add));
  for (const std::string& name : flags.names) {
    client::SubscriptionReport report;
    ASSIGN_OR_RETURN(const client::Subscription one, client.GetSubscription(name, &report));
    RETURN_IF_ERROR(add(one));
    PrintMessage(Cat(name, ": ", report.indexing));
    for (const std::string& warning : report.warnings) {
      PrintMessage(Cat(name, ": warning: ", warning));
    }
  }
  return listing.Flush();
}

}  // namespace

Command SubscribeCommand() {
  auto flags = std::make_shared<SubscribeFlags>();
  return {.name = "subscribe",
          .summary = "Create or replace durable subscriptions, all or none",
          .example = "owlpost subscribe hot.rq --inbox alarms",
          .options = flags->server.After(flags->subscription.After(
              {{.name = "PATH",
                .target = &flags->paths,
                .help = "A .rq file, a folder of them, or a .jsonl file",
                .required = true},
               {.name = "--inbox",
                .target = &flags->inbox,
                .help = "One inbox for them all, in place of one for each, of its name",
                .value_name = "NAME"}})),
          .run = [flags] { return RunSubscribe(*flags); }};
}

Command UnsubscribeCommand() {
  auto flags = std::make_shared<SubscriptionNames>();
  return {.name = "unsubscribe",
          .summary = "Delete durable subscriptions, all or none",
          .example = "owlpost unsubscribe hot",
          .options = flags->server.After({{.name = "NAME",
                                           .target = &flags->names,
                                           .help = "The subscriptions' names",
                                           .required = true}}),
          .run = [flags] { return RunUnsubscribe(*flags); }};
}

Command SubscriptionsCommand() {
  auto flags = std::make_shared<SubscriptionNames>();
  return {.name = "subscriptions",
          .summary = "List the durable subscriptions",
          .example = "owlpost subscriptions --output table",
          .options = flags->server.After({{.name = "NAME",
                                           .target = &flags->names,
                                           .help = "Only these, with how each is indexed"},
                                          {.name = "--prefix",
                                           .target = &flags->prefix,
                                           .help = "Only those whose names start so",
                                           .value_name = "TEXT"},
                                          OutputOption(flags->output)}),
          .run = [flags] { return RunSubscriptions(*flags); }};
}

}  // namespace owlpost::cli
