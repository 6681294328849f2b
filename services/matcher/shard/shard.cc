#include "services/matcher/shard/shard.h"

#include <algorithm>
#include <chrono>
#include <shared_mutex>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "common/notification/codec.h"
#include "common/notification/matches.h"
#include "common/sparql/advice/advice.h"
#include "common/sparql/parse/parser.h"
#include "services/matcher/core/result_view.h"
#include "services/matcher/shard/request_reader.h"

namespace owlpost::matcher {
namespace {

using Clock = std::chrono::steady_clock;

// How long either side keeps the Matcher while the other may be waiting.
constexpr auto kTurn = std::chrono::microseconds(500);

constexpr size_t kResponseBytes = size_t{8} << 20;

// Calls `step` until it returns false, with `lock` held, and lets events through between turns.
void InTurns(TurnLock& lock, absl::FunctionRef<bool()> step) {
  for (bool more = true; more;) {
    const std::lock_guard turn(lock);
    const Clock::time_point end = Clock::now() + kTurn;
    do {
      more = step();
    } while (more && Clock::now() < end);
  }
}

absl::Status Lacks(std::string_view topic, uint64_t revision) {
  return absl::UnavailableError(Cat("a matcher lacks revision ", revision, " of the ", topic));
}

}  // namespace

struct Shard::Worker {
  Worker(const rdf::Dictionary& dictionary, Limits limits) : terms(dictionary), matching(limits) {}

  // Encodes the match in the form in which it reaches the consumer.
  void Append(uint32_t position, const matcher::Match& match, const Roster::Entry& subscription,
              cluster::v1::MatchResponse& response) {
    encoded.clear();
    notification::Encode(view.Of(subscription.name(), match, terms), encoded);
    notification::AppendMatch(subscription.inbox(), encoded, *response.mutable_records());
    response.add_events(position);
    response.add_payloads(subscription.payload);
    response.add_ends(response.records().size());
  }

  rdf::TermScope terms;
  RequestReader reader;
  rdf::EventGraph event;
  MatchWorker matching;
  ResultView view;
  std::string encoded;
};

Shard::Shard(rdf::Dictionary& dictionary, const KnowledgeSource& knowledge, Limits limits)
    : knowledge_(knowledge),
      dictionary_(dictionary),
      workers_([&dictionary, limits] { return std::make_unique<Worker>(dictionary, limits); }),
      matcher_(dictionary),
      advisor_(std::make_unique<sparql::Advisor>(rdf::Knowledge(), dictionary)) {}

Shard::~Shard() = default;

void Shard::Apply(const cluster::v1::FollowSubscriptionsResponse& part) {
  if (!part.has_revision()) return Release(part.oldest_in_use());
  Put(part);
  Delete(part);
  if (!part.last()) return;
  if (end_revision_ == 0) first_revision_ = part.revision();
  end_revision_ = part.revision() + 1;
}

void Shard::Put(const cluster::v1::FollowSubscriptionsResponse& part) {
  constexpr int kParsedAtOnce = 128;  // Parsing needs no lock.
  std::vector<absl::StatusOr<sparql::Query>> queries;
  for (int next = 0; next < part.put_size();) {
    queries.clear();
    for (int at = next; at < std::min(next + kParsedAtOnce, part.put_size()); ++at) {
      queries.push_back(sparql::ParseSubscription(part.put(at).query(), part.put(at).base()));
    }
    auto query = queries.begin();
    InTurns(lock_, [&] {
      const v1::Subscription& subscription = part.put(next++);
      roster_.Retire(part.session(), subscription.name(), part.revision());
      if (query->ok()) {
        const SubscriptionId id = matcher_.Add(*std::move(*query));
        roster_.Add(id, part.session(), subscription, part.revision());
      }
      return ++query != queries.end();
    });
  }
}

void Shard::Delete(const cluster::v1::FollowSubscriptionsResponse& part) {
  if (part.deleted().empty()) return;
  auto name = part.deleted().begin();
  InTurns(lock_, [&] {
    roster_.Retire(part.session(), *name, part.revision());
    return ++name != part.deleted().end();
  });
}

void Shard::Release(uint64_t oldest_in_use) {
  first_revision_ = std::max<uint64_t>(first_revision_, oldest_in_use);
  // Only this thread changes the roster, so it may read it with no lock.
  if (!roster_.CanRelease(oldest_in_use)) return;
  InTurns(lock_, [&] {
    matcher_.Remove(roster_.Release());
    return roster_.CanRelease(oldest_in_use);
  });
}

absl::Status Shard::Match(const cluster::v1::MatchRequest& request,
                          cluster::v1::MatchResponse& response) {
  const uint64_t revision = request.revisions().subscriptions();
  const auto knowledge = knowledge_.At(request.revisions().knowledge());
  if (knowledge == nullptr) return Lacks("knowledge", request.revisions().knowledge());
  if (revision >= end_revision_) return Lacks("subscriptions", revision);

  // The scope does not see the terms of subscriptions added from here on, but those are not visible
  // at `revision`, so what they match does not matter.
  const Pool<Worker>::Loan worker = workers_.Borrow();
  worker->terms.Reset();
  RETURN_IF_ERROR(worker->reader.Start(request, worker->terms));
  const absl::Time accepted = absl::FromUnixMicros(request.accepted_micros());
  const auto more = [&] {
    return !worker->reader.done() && response.records().size() < kResponseBytes;
  };
  while (more()) {
    const std::shared_lock turn(lock_);
    const Clock::time_point end = Clock::now() + kTurn;
    do {
      const uint32_t position = worker->reader.position();
      worker->reader.Read(worker->event);
      const rdf::World world(*knowledge, worker->event, worker->terms);
      const auto emit = [&](const matcher::Match& match) {
        const Roster::Entry& subscription = roster_[match.subscription];
        if (subscription.VisibleAt(revision))
          worker->Append(position, match, subscription, response);
      };
      worker->matching.Run(matcher_, world, worker->terms, accepted, emit);
    } while (more() && !(lock_.writer_waits() && Clock::now() >= end));
  }
  response.set_end_event(worker->reader.position());
  ++requests_;
  // Checked last, so that it also catches a release between two turns.
  return revision < first_revision_ ? Lacks("subscriptions", revision) : absl::OkStatus();
}

absl::Status Shard::Prepare(uint64_t knowledge_revision) {
  const auto knowledge = knowledge_.At(knowledge_revision);
  if (knowledge == nullptr) return Lacks("knowledge", knowledge_revision);
  InTurns(lock_, [&] { return !matcher_.PrepareFor(*knowledge); });
  const std::lock_guard lock(advising_);
  advisor_ = std::make_unique<sparql::Advisor>(*knowledge, dictionary_);
  return absl::OkStatus();
}

void Shard::Describe(const cluster::v1::DescribeRequest& request,
                     cluster::v1::DescribeResponse& response) {
  for (const v1::Subscription& subscription : request.subscriptions()) {
    v1::SubscriptionReport& report = *response.add_reports();
    const auto query = sparql::ParseSubscription(subscription.query(), subscription.base());
    std::vector<std::string> warnings;
    if (query.ok()) {
      const std::lock_guard lock(advising_);
      warnings = advisor_->Warnings(*query);
    } else {
      warnings = {Cat("it is not matched, as it does not parse: ", query.status().message())};
    }
    const std::shared_lock turn(lock_);
    const std::optional<SubscriptionId> id = roster_.Find(request.session(), subscription.name());
    if (id) std::ranges::move(matcher_.Warnings(*id), std::back_inserter(warnings));
    if (!request.in_full() && warnings.empty()) continue;
    report.set_name(subscription.name());
    if (id) report.set_indexing(matcher_.DescribeIndexing(*id));
    for (std::string& warning : warnings) report.add_warnings(std::move(warning));
  }
}

bool Shard::OrderChains() {
  const std::lock_guard turn(lock_);
  const Clock::time_point end = Clock::now() + kTurn;
  while (!matcher_.OrderChains()) {
    if (Clock::now() >= end) return false;
  }
  return true;
}

size_t Shard::subscriptions() {
  const std::shared_lock turn(lock_);
  return matcher_.size();
}

}  // namespace owlpost::matcher
