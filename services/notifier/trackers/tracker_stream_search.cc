// The slow work of a TrackerStream. Each step notes its place in the queue and lets go of the
// manager's lock, so transactions queue up behind that place while it searches.

#include <algorithm>
#include <iterator>
#include <utility>

#include "services/notifier/trackers/tracker_stream.h"

namespace owlpost::trackers {
namespace {

absl::Status NoRoom() {
  return absl::UnavailableError("the server has too many large updates to send; try again soon");
}

std::vector<rdf::Quad> CoveredAmong(const std::vector<Statement>& statements,
                                    const TrackerSet& trackers, CoverageTest& test) {
  std::vector<rdf::Quad> covered;
  for (const Statement& statement : statements) {
    if (trackers.Covers(statement, test)) covered.push_back(statement.quad);
  }
  return covered;
}

}  // namespace

bool TrackerStream::HasSlowWork() const {
  if (!failure_.ok() || manager_.stopped_) return false;
  return is_fed_ ? pending_.has_value() && !IsFull() : queue_.empty();
}

bool TrackerStream::NeedsSearch() const {
  const Lock lock(manager_.mutex_);
  return HasSlowWork();
}

void TrackerStream::Search(const std::atomic<bool>* abandoned) {
  Lock lock(manager_.mutex_);
  if (!HasSlowWork()) return;
  if (is_fed_) return ApplyEdit(lock, abandoned);
  behind_at_ ? CatchUp(lock) : TakeSnapshot(lock, abandoned);
}

void TrackerStream::TakeSnapshot(Lock& lock, const std::atomic<bool>* abandoned) {
  const std::shared_ptr<const knowledge::Revision> revision = manager_.latest_;
  const size_t most = manager_.MakeRoom();
  is_fed_ = true;
  lock.unlock();

  CoverageTest test(manager_.dictionary_);
  Selection selection(*revision, manager_.term_order_, test, abandoned);
  Update update = {.cause = tracking::Cause::kSnapshot,
                   .commit = Commit::Of(*revision),
                   .fingerprint = trackers_.fingerprint()};
  const bool fits =
      TrackerSet().FindUncovered(trackers_.by_name(), selection, test, most, update.added);

  lock.lock();
  fits ? Enqueue(0, std::move(update)) : End(NoRoom());
}

void TrackerStream::CatchUp(Lock& lock) {
  if (!manager_.history_.CompleteAfter(*behind_at_, trackers_.wants_inferred())) {
    return End(CannotResume("the client has fallen behind the history that the server keeps"));
  }
  const uint64_t latest = manager_.latest_->number();
  std::vector<std::shared_ptr<const History::Entry>> missed;
  for (size_t bytes = 0; *behind_at_ < latest && bytes <= manager_.limits_.backlog;) {
    const auto& change = missed.emplace_back(manager_.history_[++*behind_at_])->change;
    bytes += sizeof(Update) + sizeof(rdf::Quad) * (change.removed.size() + change.added.size());
  }
  is_fed_ = *behind_at_ == latest;
  const size_t most = manager_.MakeRoom();
  lock.unlock();

  CoverageTest test(manager_.dictionary_);
  std::vector<Update> updates;
  for (const auto& entry : missed) {
    Update update = {.commit = entry->commit,
                     .removed = CoveredAmong(entry->change.removed, trackers_, test),
                     .added = CoveredAmong(entry->change.added, trackers_, test)};
    if (update.size() > 0) updates.push_back(std::move(update));
  }

  lock.lock();
  for (; !updates.empty(); updates.pop_back()) {
    if (updates.back().size() > most) return End(NoRoom());
    Enqueue(0, std::move(updates.back()));
  }
}

void TrackerStream::ApplyEdit(Lock& lock, const std::atomic<bool>* abandoned) {
  CompiledEdit edit = *std::exchange(pending_, std::nullopt);
  pending_bytes_ = 0;
  size_t bytes = trackers_.bytes();
  absl::erase_if(edit, [&](const CompiledEdit::value_type& entry) {
    const CompiledTracker *old = trackers_.Find(entry.first), *now = entry.second.get();
    if (old != nullptr) bytes -= entry.first.size() + old->bytes;
    if (now != nullptr) bytes += entry.first.size() + now->bytes;
    return old == now || (old != nullptr && now != nullptr && old->fingerprint == now->fingerprint);
  });
  if (bytes > manager_.limits_.trackers) return End(TooManyTrackers());
  for (const auto& [name, tracker] : edit) {
    if (const CompiledTracker* old = trackers_.Find(name)) manager_.index_.Remove(*old);
    if (tracker != nullptr) manager_.index_.Add(*tracker);
  }
  const std::shared_ptr<const knowledge::Revision> revision = manager_.latest_;
  const size_t most = manager_.MakeRoom(), place = queue_.size();
  Update update = {
      .cause = tracking::Cause::kTrackers, .commit = Commit::Of(*revision), .edits = edits_};
  lock.unlock();

  CoverageTest test(manager_.dictionary_);
  Selection selection(*revision, manager_.term_order_, test, abandoned);
  bool fits = trackers_.FindUncovered(edit, selection, test, most, update.added);
  trackers_.Apply(edit);
  fits = fits && trackers_.FindUncovered(edit, selection, test, most, update.removed);
  update.fingerprint = trackers_.fingerprint();

  lock.lock();
  fits ? Enqueue(place, std::move(update)) : End(NoRoom());
}

}  // namespace owlpost::trackers
