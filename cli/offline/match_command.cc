#include <algorithm>
#include <future>
#include <memory>
#include <thread>

#include "cli/offline/batch_matcher.h"
#include "cli/offline/commands.h"
#include "common/base/blocking_queue.h"

namespace owlpost::cli {
namespace {

constexpr uint64_t kMostThreads = 256;

struct MatchFlags {
  std::vector<std::string> events;
  std::vector<std::string> subscriptions;
  uint64_t threads = 1;
  bool count = false;
  std::string output = "json";
  KnowledgeFlags knowledge;
};

// Prints matched batches, and adds up their counts.
class MatchOutput {
 public:
  absl::Status Print(const MatchedBatch& batch) {
    std::ranges::for_each(batch.problems.messages, PrintMessage);
    failed_events_ += batch.problems.failed_events;
    totals_.events += batch.counts.events;
    totals_.notifications += batch.counts.notifications;
    totals_.rows += batch.counts.rows;
    return PrintResults(batch.text);
  }

  absl::Status PrintTotals() const {
    return PrintResults(Cat(R"({"events": )", totals_.events, R"(, "notifications": )",
                            totals_.notifications, R"(, "rows": )", totals_.rows, "}\n"));
  }

  size_t failed_events() const { return failed_events_; }

 private:
  MatchCounts totals_;
  size_t failed_events_ = 0;
};

// This thread reads, each worker takes whole batches, and one more prints them in order.
absl::Status MatchInParallel(const MatchFlags& flags, InputFiles& files,
                             const std::function<BatchMatcher()>& make_matcher,
                             MatchOutput& output) {
  constexpr size_t kPartsAhead = 4;
  using Parts = BlockingQueue<MatchedBatch>;
  struct Task {
    rdf::EventBatch batch;
    std::shared_ptr<Parts> parts;
  };
  const size_t threads = std::min(flags.threads, kMostThreads);
  BlockingQueue<Task> tasks;
  BlockingQueue<std::shared_ptr<Parts>> results(threads * 4);
  std::vector<std::jthread> workers;
  while (workers.size() < threads) {
    workers.emplace_back([&] {
      BatchMatcher matcher = make_matcher();
      while (std::optional<Task> task = tasks.Pop()) {
        const auto pass_on = [&](MatchedBatch part) {
          return task->parts->Push(std::move(part)) ? absl::OkStatus() : absl::CancelledError();
        };
        matcher.Match(task->batch, pass_on).IgnoreError();  // The printer has the cause.
        task->parts->Close();
      }
    });
  }
  std::future<absl::Status> printed = std::async(std::launch::async, [&] {
    absl::Status status;
    while (const std::optional<std::shared_ptr<Parts>> parts = results.Pop()) {
      while (auto part = status.ok() ? (*parts)->Pop() : std::nullopt) status = output.Print(*part);
      if (status.ok()) continue;
      (*parts)->Close();
      results.Close();
    }
    return status;
  });

  absl::Status read = files.ReadEvents(flags.events, [&](rdf::EventBatch& batch) {
    const auto parts = std::make_shared<Parts>(kPartsAhead);
    if (!results.Push(parts)) return absl::CancelledError();
    tasks.Push({std::move(batch), parts});
    return absl::OkStatus();
  });
  tasks.Close();
  results.Close();
  RETURN_IF_ERROR(printed.get());
  return read;
}

absl::Status RunMatch(const MatchFlags& flags) {
  std::optional<NotificationPrinter> printer;
  if (!flags.count) {
    ASSIGN_OR_RETURN(const auto style, NotificationPrinter::ParseStyle(flags.output));
    printer.emplace(style);
  }
  ASSIGN_OR_RETURN(OfflineKnowledge knowledge, OfflineKnowledge::Load(flags.knowledge));
  OfflineSubscriptions subscriptions(knowledge, {});
  RETURN_IF_ERROR(subscriptions.Load(flags.subscriptions, flags.knowledge.input.base, knowledge));

  MatchOutput output;
  const auto make_matcher = [&] { return BatchMatcher(knowledge, subscriptions, printer); };
  if (flags.threads > 1) {
    RETURN_IF_ERROR(MatchInParallel(flags, knowledge.files, make_matcher, output));
  } else {
    BatchMatcher matcher = make_matcher();
    RETURN_IF_ERROR(knowledge.files.ReadEvents(flags.events, [&](const rdf::EventBatch& batch) {
      return matcher.Match(batch, [&](const MatchedBatch& part) { return output.Print(part); });
    }));
  }
  if (flags.count) RETURN_IF_ERROR(output.PrintTotals());
  RETURN_IF_ERROR(knowledge.files.BadEventsStatus());
  return FailedEventsStatus(output.failed_events());
}

}  // namespace

Command MatchCommand() {
  auto flags = std::make_shared<MatchFlags>();
  return {.name = "match",
          .summary = "Match events against subscriptions, with no server",
          .example = "owlpost match --knowledge building.ttl --subscriptions hot.rq readings.trig",
          .options = flags->knowledge.After(
              {{.name = "EVENTS",
                .target = &flags->events,
                .help = "Files of events, or - for standard input",
                .required = true},
               {.name = "--subscriptions",
                .target = &flags->subscriptions,
                .help = "A .rq file, a folder of them, or a .jsonl file",
                .value_name = "PATH",
                .required = true},
               {.name = "--count",
                .target = &flags->count,
                .help = "Print only how many events, notifications and rows there are"},
               {.name = "--output",
                .target = &flags->output,
                .help = "How to print notifications",
                .value_name = "STYLE",
                .choices = {"json", "table"}},
               {.name = "--threads",
                .target = &flags->threads,
                .help = "Threads that reason and match (default 1)",
                .value_name = "N",
                .minimum = 1}}),
          .run = [flags] { return RunMatch(*flags); }};
}

}  // namespace owlpost::cli
