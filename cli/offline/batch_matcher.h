#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/offline/batch_expander.h"
#include "cli/output/notification_printer.h"
#include "services/matcher/core/matcher.h"
#include "services/matcher/core/result_view.h"

namespace owlpost::cli {

// The subscriptions of one `match` command, in the order of their files.
struct OfflineSubscriptions {
  using Prefixes = std::vector<std::pair<std::string, std::string>>;

  OfflineSubscriptions(const OfflineKnowledge& knowledge, matcher::Methods methods)
      : matcher(*knowledge.dictionary, methods) {}

  // Prints their warnings.
  absl::Status Load(const std::vector<std::string>& paths, const std::string& base,
                    const OfflineKnowledge& knowledge);

  matcher::Matcher matcher;
  std::vector<std::string> names;  // By SubscriptionId.
  Prefixes prefixes;               // The first meaning that any of them gave to each prefix.
};

struct MatchCounts {
  size_t events = 0;
  size_t notifications = 0;
  size_t rows = 0;
};

struct MatchedBatch {
  std::string text;
  MatchCounts counts;
  EventProblems problems;
};

// Expands and matches batches of events. Keep one for each thread.
class BatchMatcher {
 public:
  // With no printer it only counts, and no result is cut at the row limit.
  BatchMatcher(const OfflineKnowledge& knowledge, const OfflineSubscriptions& subscriptions,
               std::optional<NotificationPrinter> printer);

  // Gives `take` the results in order, in several parts if they are large. An error of `take` ends
  // the matching, and is returned.
  absl::Status Match(const rdf::EventBatch& batch,
                     absl::FunctionRef<absl::Status(MatchedBatch)> take);

 private:
  // One notification's place in `unordered_`.
  struct Piece {
    matcher::SubscriptionId subscription;
    size_t begin, end;
  };

  void Record(const rdf::EventBatch::Event& event, const matcher::Match& match, MatchedBatch& out);

  const OfflineSubscriptions& subscriptions_;
  const std::optional<NotificationPrinter> printer_;
  BatchExpander expander_;
  matcher::MatchWorker worker_;
  matcher::ResultView view_;
  std::string unordered_;
  std::vector<Piece> pieces_;
};

}  // namespace owlpost::cli
