#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/notifier/trackers/tracker_set.h"
#include "services/notifier/trackers/update_manager.h"

namespace owlpost::trackers {

struct StreamRequest {
  tracking::Trackers trackers;
  std::string resume_token;    // Goes on from that update, in place of a snapshot.
  bool skip_snapshot = false;  // With no token: starts from the latest revision.
};

// Says what some statements were a part of.
struct Part {
  tracking::Cause cause = tracking::Cause::kProgress;
  Commit commit;
  uint64_t edits = 0;        // How many calls of Edit() are in force.
  std::string resume_token;  // Only on an update's last part.
};

// One client's updates: what its trackers cover, and then every change to that. The errors, and
// what a client does about them, are those of proto/owlpost/v1/tracker.proto.
//
// It is read by pulling. One thread at a time may call Next() and Search(); any may call the rest.
class TrackerStream {
 public:
  // Takes a statement, which is in kInferredGraph if it is inferred. Returns whether the part has
  // room for another.
  using Taker = absl::FunctionRef<bool(const rdf::Quad&, bool added)>;

  // `wake` says that there may be something new to read. It must be quick, and call nothing here.
  static absl::StatusOr<std::unique_ptr<TrackerStream>> Open(UpdateManager& manager,
                                                             StreamRequest request,
                                                             std::function<void()> wake);
  ~TrackerStream();

  // Changes the trackers, by an update of their own at a revision to come.
  absl::Status Edit(tracking::TrackerEdit edit);

  // Asks for an update at `revision` or later, even if no tracker is touched.
  void Await(uint64_t revision);

  // Asks for an update at the latest revision.
  void AskForProgress();

  // Hands the next part's statements to `take`, removals first. Gives nothing if no part is ready.
  // An error is the end of the stream.
  absl::StatusOr<std::optional<Part>> Next(Taker take);

  // Whether the stream has slow work to do, in the knowledge or the history, and one step of it.
  // If another thread sets `abandoned` meanwhile, the step may end early, and the stream with it.
  bool NeedsSearch() const;
  void Search(const std::atomic<bool>* abandoned = nullptr);

 private:
  friend class UpdateManager;

  struct Update {
    size_t size() const { return removed.size() + added.size(); }
    size_t bytes() const { return sizeof(Update) + size() * sizeof(rdf::Quad); }

    tracking::Cause cause = tracking::Cause::kTransaction;
    Commit commit;
    std::vector<rdf::Quad> removed;
    std::vector<rdf::Quad> added;
    uint64_t fingerprint = 0;  // Of the trackers from then on; for kTrackers and kSnapshot.
    uint64_t edits = 0;        // Likewise.
  };
  using Lock = std::unique_lock<std::mutex>;

  TrackerStream(UpdateManager& manager, std::function<void()> wake);

  absl::Status Compile(tracking::TrackerEdit edit, CompiledEdit& compiled);
  absl::Status Begin(CompiledEdit trackers, const StreamRequest& request);
  absl::Status TooManyTrackers() const;
  static absl::Status CannotResume(std::string_view cause);
  void TakeSnapshot(Lock& lock, const std::atomic<bool>* abandoned);
  void CatchUp(Lock& lock);
  void ApplyEdit(Lock& lock, const std::atomic<bool>* abandoned);

  // The rest need the manager's lock.
  bool HasSlowWork() const;
  bool IsFull() const;
  void Enqueue(size_t place, Update update);
  void End(absl::Status failure);
  void WantProgress();
  void EndIfStalled(absl::Time now);

  // For the transaction that the manager is applying.
  bool Lacks(uint64_t statement) const { return is_fed_ && last_heard_ != statement; }
  void Hear(uint64_t statement, const rdf::Quad& quad, bool added);
  void EndTransaction();

  UpdateManager& manager_;
  const std::function<void()> wake_;

  // The reader's own.
  TrackerSet trackers_;
  size_t taken_ = 0;  // Statements of the first update in the queue.
  uint64_t sent_fingerprint_ = 0;
  uint64_t sent_edits_ = 0;

  // Guarded by the manager's lock. While the stream is fed, its queue leads up to the latest
  // revision. Otherwise it leads up to `behind_at_`; with none, the snapshot is yet to be taken.
  bool is_fed_ = false;
  std::optional<uint64_t> behind_at_;
  uint64_t last_heard_ = 0;
  Update hearing_;
  std::list<std::shared_ptr<const Update>> queue_;
  size_t queued_bytes_ = 0;
  absl::Time waiting_since_;  // For the client to read the next part.
  std::optional<CompiledEdit> pending_;
  size_t pending_bytes_ = 0;
  uint64_t edits_ = 0;
  uint64_t awaited_ = 0;
  bool progress_wanted_ = false;
  absl::Status failure_;
};

}  // namespace owlpost::trackers
