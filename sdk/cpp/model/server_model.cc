#include "sdk/cpp/model/server_model.h"

#include <thread>

#include "common/base/status.h"
#include "common/tracking/wire/edit_codec.h"
#include "sdk/cpp/model/conversions.h"
#include "sdk/cpp/model/internal/tracking_call.h"

namespace owlpost::client {
namespace {

absl::StatusOr<TrackedUpdate> FirstUpdate(TrackingCall& call) {
  while (true) {
    ASSIGN_OR_RETURN(std::optional<TrackedUpdate> update, call.Next());
    if (update) return *std::move(update);
  }
}

absl::Status PassOnNextUpdate(TrackingCall& call, const ChangeListener& listener) {
  ASSIGN_OR_RETURN(std::optional<TrackedUpdate> update, call.Next());
  if (!update) return absl::OkStatus();
  if (update->follows_gap) {
    listener({.cause = Change::Cause::kGap, .revision = update->last().revision()});
  } else if (update->cause() == tracking::Cause::kTransaction) {
    const auto terms = std::make_shared<rdf::Dictionary>();
    ASSIGN_OR_RETURN(rdf::Change statements, update->Decode(*terms));
    listener(ToChange(*update, terms, std::move(statements)));
  }
  return absl::OkStatus();
}

// Stops a thread, and waits for it unless this is that thread.
struct ListenerThread {
  ~ListenerThread() {
    thread.request_stop();
    if (thread.get_id() == std::this_thread::get_id()) thread.detach();
  }

  std::jthread thread;
};

}  // namespace

absl::StatusOr<Statements> ServerModel::Find(const Pattern& pattern) const {
  const auto& [subject, predicate, object, graph] = pattern;
  if (subject.is_literal() || predicate.is_literal() || predicate.is_blank() ||
      (graph && graph->is_literal())) {
    return Statements();
  }
  Tracker tracker = {.inferred = !graph};
  if (!subject.empty()) tracker.subjects = {subject};
  if (!predicate.empty()) tracker.predicates = {predicate};
  if (!object.empty()) tracker.objects = {object};
  if (graph) tracker.graphs = {*graph};
  return FindCovered(tracker);
}

absl::StatusOr<Statements> ServerModel::FindCovered(const Tracker& tracker) const {
  const Trackers trackers = {{"", tracker}};
  RETURN_IF_ERROR(tracking::CheckEncodable({trackers}));
  TrackingCall call(client(), {trackers});
  ASSIGN_OR_RETURN(const TrackedUpdate snapshot, FirstUpdate(call));
  const auto terms = std::make_shared<rdf::Dictionary>();
  ASSIGN_OR_RETURN(rdf::Change found, snapshot.Decode(*terms));
  return Statements(terms, std::move(found.added));
}

absl::StatusOr<Listening> ServerModel::Listen(ChangeListener listener) {
  return Listen({.inferred = true}, std::move(listener));
}

absl::StatusOr<Listening> ServerModel::Listen(const Tracker& tracker, ChangeListener listener) {
  const Trackers trackers = {{"", tracker}};
  RETURN_IF_ERROR(tracking::CheckEncodable({trackers}));
  auto call = std::make_unique<TrackingCall>(client(), Bookmark{trackers}, /*skip_snapshot=*/true);
  RETURN_IF_ERROR(FirstUpdate(*call).status());
  auto owner = std::make_shared<ListenerThread>();
  owner->thread = std::jthread(
      [call = std::move(call), listener = std::move(listener)](const std::stop_token& stop) {
        const std::stop_callback interrupt(stop, [&] { call->Interrupt(); });
        while (!stop.stop_requested()) {
          const absl::Status status = PassOnNextUpdate(*call, listener);
          if (!status.ok()) call->Recover(status);
        }
      });
  return Listening(std::move(owner));
}

absl::StatusOr<QueryResult> ServerModel::RunQuery(const std::string& query,
                                                  absl::Duration timeout) const {
  QueryResult result;
  const auto add = [&](const QueryPart& part) {
    result.revision = part.revision;
    AddToResult(part, result);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(client().knowledge().Query(query, add, {.timeout = timeout}));
  return result;
}

}  // namespace owlpost::client
