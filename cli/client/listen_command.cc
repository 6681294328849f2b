#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"
#include "cli/client/subscription_flags.h"
#include "cli/client/until_idle.h"
#include "cli/output/notification_printer.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::cli {
namespace {

struct ListenFlags {
  std::vector<std::string> inboxes;
  bool all = false;
  std::string query;
  std::optional<uint64_t> max;
  std::optional<double> idle;
  std::string output = "json";
  bool full = false;
  SubscriptionFlags subscription;
  ServerFlag server;
};

// Prints notifications. A table gets its prefixes from the subscriptions' queries.
class ListenOutput {
 public:
  ListenOutput(const ListenFlags& flags, NotificationPrinter::Style style, client::Client client)
      : printer_(style), full_(flags.full), client_(std::move(client)) {}

  void LearnPrefixes(const client::Subscription& subscription) {
    known_subscriptions_.insert(subscription.name);
    const auto query = sparql::ParseSubscription(subscription.query, subscription.base);
    if (!query.ok()) return;
    for (const auto& prefix : query->prefixes) {
      if (known_prefixes_.insert(prefix.first).second) prefixes_.push_back(prefix);
    }
  }

  void Add(const client::Notification& notification, std::string_view inbox) {
    if (printer_.style() == NotificationPrinter::Style::kTable) {
      LookUp(notification.result.subscription);
    }
    if (full_) {
      printer_.AppendInFull(notification, inbox, prefixes_, text_);
    } else {
      printer_.Append(notification.event.id, notification.result, prefixes_, text_);
    }
  }

  absl::Status Flush() {
    absl::Status status = PrintResults(text_);
    text_.clear();
    return status;
  }

 private:
  void LookUp(std::string_view name) {
    constexpr size_t kMostLookUps = 1000;
    if (known_subscriptions_.size() >= kMostLookUps) return;
    if (!known_subscriptions_.emplace(name).second) return;
    // One that has been deleted since only costs its prefixes.
    const auto subscription = client_.GetSubscription(std::string(name));
    if (subscription.ok()) LearnPrefixes(*subscription);
  }

  const NotificationPrinter printer_;
  const bool full_;
  const client::Client client_;
  absl::flat_hash_set<std::string> known_subscriptions_;
  absl::flat_hash_set<std::string> known_prefixes_;
  std::vector<std::pair<std::string, std::string>> prefixes_;
  std::string text_;
};

// Hands `print` what `source` gives, until --max, --idle or a signal ends it.
template <typename Source>
absl::Status Follow(const ListenFlags& flags, Source& source,
                    absl::FunctionRef<absl::Status(client::Notifications)> print) {
  uint64_t left = flags.max.value_or(UINT64_MAX);
  const auto print_next = [&](absl::Duration timeout) -> absl::StatusOr<Turn> {
    if (left == 0) return Turn::kFinished;
    ASSIGN_OR_RETURN(client::Notifications next, source.Next(timeout));
    if (next.empty()) return Turn::kNothingCame;
    next = next.subspan(0, left);
    left -= next.size();
    RETURN_IF_ERROR(print(next));
    return Turn::kPrinted;
  };
  return RunUntilIdle(flags.idle, [&] { return source.connected(); }, print_next);
}

absl::StatusOr<std::vector<std::string>> ChosenInboxes(const ListenFlags& flags,
                                                       const client::Client& client) {
  std::vector<std::string> names = flags.inboxes;
  if (flags.all) {
    RETURN_IF_ERROR(client.ListInboxes("", [&](const client::Inbox& inbox) {
      names.push_back(inbox.name);
      return absl::OkStatus();
    }));
    if (names.empty()) return absl::NotFoundError("there are no inboxes; subscribe first");
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

absl::Status ListenToInboxes(const ListenFlags& flags, const client::Client& client,
                             ListenOutput& output) {
  constexpr uint64_t kFewNotifications = 10'000;
  client::ConsumeOptions options;
  if (flags.max && *flags.max < kFewNotifications) options.max_outstanding = *flags.max;
  ASSIGN_OR_RETURN(std::vector<std::string> inboxes, ChosenInboxes(flags, client));
  ASSIGN_OR_RETURN(client::Consumer consumer, client.Consume(std::move(inboxes), options));
  CatchInterrupts();
  absl::Status status = Follow(flags, consumer, [&](client::Notifications notifications) {
    for (const client::Notification& one : notifications) output.Add(one, consumer.InboxOf(one));
    RETURN_IF_ERROR(output.Flush());
    consumer.Acknowledge(notifications);
    return absl::OkStatus();
  });
  // Someone who interrupts while the server is away does not want to wait for it.
  if (!WasInterrupted() || consumer.connected()) status.Update(consumer.Close());
  return status;
}

absl::Status ListenToQuery(const ListenFlags& flags, const client::Client& client,
                           ListenOutput& output) {
  RETURN_IF_ERROR(flags.subscription.Check());
  ASSIGN_OR_RETURN(QueryText query, ReadQueryFile(flags.query, flags.subscription.base));
  ASSIGN_OR_RETURN(const client::Subscription subscription, flags.subscription.Make(query));
  absl::StatusOr<client::Listener> listener = client.Subscribe(subscription);
  if (!listener.ok()) {
    return Relocate(listener.status(), subscription.name, query.place).value_or(listener.status());
  }
  output.LearnPrefixes(subscription);
  CatchInterrupts();
  for (const std::string& warning : listener->report().warnings) {
    PrintMessage(Cat(query.place, ": warning: ", warning));
  }
  PrintMessage(Cat(subscription.name, " is in force: ", listener->report().indexing));
  return Follow(flags, *listener, [&](client::Notifications notifications) {
    for (const client::Notification& one : notifications) output.Add(one, "");
    return output.Flush();
  });
}

absl::Status RunListen(const ListenFlags& flags) {
  if (!flags.inboxes.empty() + flags.all + !flags.query.empty() != 1) {
    return UsageError("listen takes one of: names of inboxes, --all, --query QUERY.rq");
  }
  if (flags.query.empty() && flags.subscription != SubscriptionFlags()) {
    return UsageError("--payload and --base go with --query; for an inbox, give them to subscribe");
  }
  ASSIGN_OR_RETURN(const auto style, NotificationPrinter::ParseStyle(flags.output));
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  ListenOutput output(flags, style, client);
  return flags.query.empty() ? ListenToInboxes(flags, client, output)
                             : ListenToQuery(flags, client, output);
}

}  // namespace

Command ListenCommand() {
  auto flags = std::make_shared<ListenFlags>();
  return {.name = "listen",
          .summary = "Print notifications as they arrive, and acknowledge what has been printed",
          .example = "owlpost listen alarms --output table",
          .options = flags->server.After(flags->subscription.After(
              {{.name = "INBOX", .target = &flags->inboxes, .help = "Durable inboxes"},
               {.name = "--all", .target = &flags->all, .help = "Every inbox that exists now"},
               {.name = "--query",
                .target = &flags->query,
                .help = "Subscribe to this for as long as the command runs",
                .value_name = "QUERY.rq"},
               {.name = "--max",
                .target = &flags->max,
                .help = "End after this many notifications",
                .value_name = "N"},
               IdleOption(flags->idle),
               OutputOption(flags->output),
               {.name = "--full",
                .target = &flags->full,
                .help = "Also print the inbox, sequence, revision, time and payload"}})),
          .run = [flags] { return RunListen(*flags); }};
}

}  // namespace owlpost::cli
