#include "cli/offline/batch_matcher.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/time/clock.h"
#include "cli/io/query_files.h"
#include "common/sparql/advice/advice.h"
#include "common/sparql/parse/parser.h"

namespace owlpost::cli {
namespace {

constexpr size_t kMostWarnings = 20;
constexpr size_t kTextInAPart = size_t{1} << 20;

matcher::Limits LimitsFor(bool printing) {
  matcher::Limits limits;
  if (printing) return limits;
  limits.rows = std::numeric_limits<uint32_t>::max();
  limits.result_bytes = std::numeric_limits<size_t>::max();
  return limits;
}

}  // namespace

absl::Status OfflineSubscriptions::Load(const std::vector<std::string>& paths,
                                        const std::string& base,
                                        const OfflineKnowledge& knowledge) {
  while (!matcher.PrepareFor(knowledge.snapshot->knowledge)) continue;
  absl::flat_hash_set<std::string> known_prefixes, known_names;
  sparql::Advisor advisor(knowledge.snapshot->knowledge, *knowledge.dictionary);
  size_t warnings = 0;
  const auto add = [&](QueryText& text) -> absl::Status {
    // A name that one path repeats is refused by its reader.
    if (paths.size() > 1 && !known_names.insert(text.name).second) {
      return InvalidArgument(text.place, ": there is already a subscription named '", text.name,
                             "'");
    }
    absl::StatusOr<sparql::Query> query = sparql::ParseSubscription(text.text, text.base);
    RETURN_IF_ERROR(At(text.place, query.status()));
    for (const auto& prefix : query->prefixes) {
      if (known_prefixes.insert(prefix.first).second) prefixes.push_back(prefix);
    }
    std::vector<std::string> advice = advisor.Warnings(*query);
    for (std::string& warning : matcher.Warnings(matcher.Add(*std::move(query))))
      advice.push_back(std::move(warning));
    for (const std::string& warning : advice) {
      if (++warnings <= kMostWarnings) PrintMessage(Cat(text.place, ": warning: ", warning));
    }
    names.push_back(std::move(text.name));
    return absl::OkStatus();
  };
  for (const std::string& path : paths) RETURN_IF_ERROR(ReadSubscriptions(path, base, add));
  if (warnings > kMostWarnings)
    PrintMessage(Cat("and ", warnings - kMostWarnings, " more warnings"));
  while (!matcher.OrderChains()) continue;
  return absl::OkStatus();
}

BatchMatcher::BatchMatcher(const OfflineKnowledge& knowledge,
                           const OfflineSubscriptions& subscriptions,
                           std::optional<NotificationPrinter> printer)
    : subscriptions_(subscriptions),
      printer_(printer),
      expander_(knowledge),
      worker_(LimitsFor(printer.has_value())) {}

absl::Status BatchMatcher::Match(const rdf::EventBatch& batch,
                                 absl::FunctionRef<absl::Status(MatchedBatch)> take) {
  absl::Status status;
  MatchedBatch out;
  const absl::Time now = absl::Now();
  EventProblems problems = expander_.ForEachWorld(
      batch, [&](const rdf::EventBatch::Event& event, const rdf::World& world) {
        if (!status.ok()) return;
        ++out.counts.events;
        worker_.Run(subscriptions_.matcher, world, expander_.terms(), now,
                    [&](const matcher::Match& match) { Record(event, match, out); });
        // In the subscriptions' order, so that the output does not depend on the index's layout.
        std::ranges::sort(pieces_, {}, &Piece::subscription);
        for (const Piece& piece : pieces_)
          out.text.append(unordered_, piece.begin, piece.end - piece.begin);
        pieces_.clear();
        unordered_.clear();
        if (out.text.size() >= kTextInAPart) status = take(std::exchange(out, {}));
      });
  out.problems.failed_events = problems.failed_events;
  std::ranges::move(problems.messages, std::back_inserter(out.problems.messages));
  return status.ok() ? take(std::move(out)) : status;
}

void BatchMatcher::Record(const rdf::EventBatch::Event& event, const matcher::Match& match,
                          MatchedBatch& out) {
  ++out.counts.notifications;
  if (match.plan.form == sparql::QueryForm::kSelect) out.counts.rows += match.answer.table.rows;
  const std::string& name = subscriptions_.names[match.subscription];
  if (printer_) {
    const size_t begin = unordered_.size();
    printer_->Append(event.id, view_.Of(name, match, expander_.terms()), subscriptions_.prefixes,
                     unordered_);
    pieces_.push_back({match.subscription, begin, unordered_.size()});
  } else if (match.cut != matcher::Match::Cut::kNo) {
    out.problems.messages.push_back(Cat("event ", event.id, ": subscription ", name,
                                        " reached its work limit, so the counts may be too low"));
  }
}

}  // namespace owlpost::cli
