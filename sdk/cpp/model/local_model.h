#pragma once

#include <cstddef>
#include <memory>

#include "sdk/cpp/model/model.h"

namespace owlpost::client {

struct LocalModelOptions {
  // What to track from the start. With none, it is what the file has, if anything.
  std::optional<Trackers> trackers;

  // Keeps the trackers and what they cover in this file, so that the next run fetches only what has
  // changed. A crash at any moment leaves it usable. One model at a time may have it open.
  std::string file;

  // Hears of every change, from the first: the difference from the file, or else from nothing.
  ChangeListener listener;
};

// A copy of the part of the knowledge that its trackers cover, which a thread of its own keeps
// current. It always holds exactly what they cover at one revision, with its transient statements.
// Reads are answered from memory, never wait, and work while the server is away. It reconnects by
// itself for as long as it lives.
//
//   ASSIGN_OR_RETURN(auto model, LocalModel::Open(client));
//   RETURN_IF_ERROR(model->Track("floor", {.graphs = {ex("floor3")}}));
//   ASSIGN_OR_RETURN(Statements readings, model->Find({.predicate = ex("temperature")}));
//
// The model stands still while a listener runs. So in a listener, calls do not wait for it to move:
// Track() and writes take effect afterwards, and an error in a tracker goes to the client's
// `on_notice`. A listener must not destroy the model.
class LocalModel final : public Model {
 public:
  // Returns once it is current. Fails as Track() does, or if the file cannot be used.
  static absl::StatusOr<std::unique_ptr<LocalModel>> Open(Client client,
                                                          LocalModelOptions options = {});
  ~LocalModel() override;

  absl::StatusOr<Statements> Find(const Pattern& pattern) const override;
  absl::StatusOr<Listening> Listen(ChangeListener listener) override;

  // Adds a tracker, or replaces the one of that name, and returns once the model has what it covers
  // and the listeners have heard. After an error nothing has changed: INVALID_ARGUMENT for a wrong
  // tracker, or as status() if the server stays away.
  absl::Status Track(const std::string& name, Tracker tracker);

  // Likewise removes a tracker, if there is one, and the statements that no other covers.
  absl::Status Untrack(const std::string& name);

  // Likewise puts and removes any number, in one change.
  absl::Status EditTrackers(tracking::TrackerEdit edit);

  Trackers trackers() const;

  // Transient statements are found and queried like the rest, but never reach the server or the
  // file. One that is also tracked stays until it is neither. Listeners hear on the calling thread.
  absl::Status AddTransient(std::vector<Statement> statements);
  absl::Status RemoveTransient(std::vector<Statement> statements);
  absl::Status ApplyTransient(const Patch& patch);

  // Returns once the model is at `revision` or later, and the listeners have heard. It fails with
  // DEADLINE_EXCEEDED, as status() does, or in a listener with FAILED_PRECONDITION.
  absl::Status WaitForRevision(uint64_t revision,
                               absl::Duration timeout = absl::InfiniteDuration()) const;

  // It lags by up to 10 seconds behind transactions that touch no tracker.
  uint64_t revision() const;

  // In statements.
  size_t size() const;

  // Whether it has a stream from the server, and has caught up with it.
  bool connected() const;

  // OK, unless the server has been away for the client's `reconnect_timeout` or refuses the stream,
  // or the file cannot be written. It keeps trying, and is OK again once that works.
  absl::Status status() const;

 private:
  class State;

  explicit LocalModel(Client client);

  absl::StatusOr<QueryResult> RunQuery(const std::string& query,
                                       absl::Duration timeout) const override;
  void CatchUpWith(uint64_t revision) override;

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::client
