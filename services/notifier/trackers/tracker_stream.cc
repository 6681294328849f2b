#include "services/notifier/trackers/tracker_stream.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/storage/keys.h"

namespace owlpost::trackers {
namespace {

using tracking::Cause;

// A token is the trackers' fingerprint, and then the position.
std::string MakeToken(uint64_t fingerprint, const knowledge::Position& position) {
  std::string token;
  storage::AppendOrdered(fingerprint, token);
  return token + position.ToToken();
}

}  // namespace

TrackerStream::TrackerStream(UpdateManager& manager, std::function<void()> wake)
    : manager_(manager), wake_(std::move(wake)) {}

absl::StatusOr<std::unique_ptr<TrackerStream>> TrackerStream::Open(UpdateManager& manager,
                                                                   StreamRequest request,
                                                                   std::function<void()> wake) {
  std::unique_ptr<TrackerStream> stream(new TrackerStream(manager, std::move(wake)));
  CompiledEdit trackers;
  RETURN_IF_ERROR(stream->Compile({.put = std::move(request.trackers)}, trackers));
  RETURN_IF_ERROR(stream->Begin(std::move(trackers), request));
  return stream;
}

absl::Status TrackerStream::Compile(tracking::TrackerEdit edit, CompiledEdit& compiled) {
  size_t bytes = 0;
  for (auto& [name, tracker] : edit.put) {
    auto made = CompiledTracker::Make(std::move(tracker));
    RETURN_IF_ERROR(tracking::InTracker(name, made.status()));
    bytes += name.size() + (*made)->bytes;
    if (bytes > manager_.limits_.trackers) return TooManyTrackers();
    (*made)->stream = this;
    compiled[name] = *std::move(made);
  }
  for (const std::string& name : edit.remove) compiled[name] = nullptr;
  return absl::OkStatus();
}

absl::Status TrackerStream::CannotResume(std::string_view cause) {
  return absl::OutOfRangeError(Cat(cause, "; start again with no resume token"));
}

absl::Status TrackerStream::TooManyTrackers() const {
  return absl::ResourceExhaustedError(Cat("the trackers of one stream are over the limit of ",
                                          manager_.limits_.trackers, " bytes"));
}

absl::Status TrackerStream::Begin(CompiledEdit trackers, const StreamRequest& request) {
  trackers_.Apply(trackers);
  sent_fingerprint_ = trackers_.fingerprint();
  std::optional<knowledge::Position> position;
  if (!request.resume_token.empty()) {
    const std::string_view token = request.resume_token;
    position = knowledge::Position::FromToken(
        token.substr(std::min(token.size(), storage::kOrderedNumberSize)));
    if (!position) return InvalidArgument("the resume token is not one that a server gave out");
    if (token != MakeToken(trackers_.fingerprint(), *position)) {
      return CannotResume("the resume token is for other trackers");
    }
  }
  const Lock lock(manager_.mutex_);
  if (position) {
    if (manager_.history_.CompleteAfter(position->revision, trackers_.wants_inferred()) !=
        position) {
      return CannotResume("the resume token is not in the history that the server keeps");
    }
    behind_at_ = position->revision;
  } else if (request.skip_snapshot) {
    is_fed_ = true;
    Enqueue(queue_.size(), {Cause::kProgress, Commit::Of(*manager_.latest_)});
  }
  progress_wanted_ = position.has_value();
  manager_.streams_.insert(this);
  for (const auto& [name, tracker] : trackers_.by_name()) manager_.index_.Add(*tracker);
  return absl::OkStatus();
}

TrackerStream::~TrackerStream() {
  const Lock lock(manager_.mutex_);
  if (manager_.streams_.erase(this) == 0) return;
  for (const auto& [name, tracker] : trackers_.by_name()) manager_.index_.Remove(*tracker);
  manager_.awaited_.erase({awaited_, this});
  manager_.queued_bytes_ -= queued_bytes_;
}

absl::Status TrackerStream::Edit(tracking::TrackerEdit edit) {
  CompiledEdit compiled;
  RETURN_IF_ERROR(Compile(std::move(edit), compiled));
  const auto bytes_of = [](const CompiledEdit::value_type& entry) {
    return sizeof entry + entry.first.size() + (entry.second ? entry.second->bytes : 0);
  };
  const Lock lock(manager_.mutex_);
  if (pending_bytes_ > manager_.limits_.trackers) return TooManyTrackers();
  if (!pending_) pending_.emplace();
  for (auto& entry : compiled) {
    const auto [held, is_new] = pending_->try_emplace(entry.first);
    pending_bytes_ += bytes_of(entry) - (is_new ? 0 : bytes_of(*held));
    held->second = std::move(entry.second);
  }
  ++edits_;
  wake_();
  return absl::OkStatus();
}

void TrackerStream::Await(uint64_t revision) {
  const Lock lock(manager_.mutex_);
  manager_.awaited_.erase({std::exchange(awaited_, revision), this});
  if (revision <= manager_.latest_->number()) return WantProgress();
  manager_.awaited_.emplace(revision, this);
}

void TrackerStream::AskForProgress() {
  const Lock lock(manager_.mutex_);
  WantProgress();
}

void TrackerStream::WantProgress() {
  progress_wanted_ = true;
  wake_();
}

absl::StatusOr<std::optional<Part>> TrackerStream::Next(Taker take) {
  Lock lock(manager_.mutex_);
  if (queue_.empty() && is_fed_ && std::exchange(progress_wanted_, false)) {
    Enqueue(queue_.size(), {Cause::kProgress, Commit::Of(*manager_.latest_)});
  }
  if (queue_.empty()) {
    if (manager_.stopped_) End(absl::UnavailableError("the server is stopping"));
    if (!failure_.ok()) return failure_;
    return std::nullopt;
  }
  const std::shared_ptr<const Update> update = queue_.front();
  lock.unlock();

  for (bool room = true; room && taken_ < update->size(); ++taken_) {
    const size_t removals = update->removed.size();
    room = taken_ < removals ? take(update->removed[taken_], /*added=*/false)
                             : take(update->added[taken_ - removals], /*added=*/true);
  }
  const bool whole = taken_ == update->size();
  if (whole && (update->cause == Cause::kSnapshot || update->cause == Cause::kTrackers)) {
    sent_fingerprint_ = update->fingerprint;
    sent_edits_ = update->edits;
  }
  Part part = {update->cause, update->commit, sent_edits_};
  if (whole) part.resume_token = MakeToken(sent_fingerprint_, update->commit.position);

  lock.lock();
  waiting_since_ = absl::Now();
  if (whole && !queue_.empty()) {
    taken_ = 0;
    queue_.pop_front();
    queued_bytes_ -= update->bytes();
    manager_.queued_bytes_ -= update->bytes();
  }
  return part;
}

bool TrackerStream::IsFull() const {
  return !queue_.empty() && queued_bytes_ - queue_.front()->bytes() >= manager_.limits_.backlog;
}

void TrackerStream::Enqueue(size_t place, Update update) {
  if (!failure_.ok()) return;
  if (queue_.empty()) waiting_since_ = absl::Now();
  queued_bytes_ += update.bytes();
  manager_.queued_bytes_ += update.bytes();
  const auto at = place == queue_.size() ? queue_.end() : std::next(queue_.begin(), place);
  queue_.insert(at, std::make_shared<Update>(std::move(update)));
}

void TrackerStream::End(absl::Status failure) {
  failure_.Update(std::move(failure));
  is_fed_ = false;
  queue_.clear();
  manager_.queued_bytes_ -= std::exchange(queued_bytes_, 0);
  wake_();
}

void TrackerStream::EndIfStalled(absl::Time now) {
  const Limits& limits = manager_.limits_;
  if (queued_bytes_ <= 2 * limits.backlog || now - waiting_since_ < limits.stall) return;
  End(absl::UnavailableError("the client stopped reading, and the server needed the memory"));
}

void TrackerStream::Hear(uint64_t statement, const rdf::Quad& quad, bool added) {
  last_heard_ = statement;
  if (hearing_.size() == 0) manager_.touched_.push_back(this);
  (added ? hearing_.added : hearing_.removed).push_back(quad);
  manager_.queued_bytes_ += sizeof quad;
  const bool is_large = hearing_.size() * sizeof quad > manager_.limits_.backlog;
  if (!IsFull() && !(is_large && hearing_.size() > manager_.MakeRoom())) return;
  is_fed_ = false;
  behind_at_ = manager_.latest_->number() - 1;
}

void TrackerStream::EndTransaction() {
  Update update = std::exchange(hearing_, {});
  manager_.queued_bytes_ -= update.size() * sizeof(rdf::Quad);
  update.commit = Commit::Of(*manager_.latest_);
  if (is_fed_) Enqueue(queue_.size(), std::move(update));
  wake_();
}

}  // namespace owlpost::trackers
