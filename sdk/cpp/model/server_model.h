#pragma once

#include "sdk/cpp/model/model.h"

namespace owlpost::client {

// All of a server's knowledge, with its inferences. It holds nothing: each call asks the server.
class ServerModel final : public Model {
 public:
  explicit ServerModel(Client client) : Model(std::move(client)) {}

  absl::StatusOr<Statements> Find(const Pattern& pattern) const override;

  // What a tracker covers now.
  absl::StatusOr<Statements> FindCovered(const Tracker& tracker) const;

  // Each listener has a stream and a thread of its own, and rides out any absence of the server.
  absl::StatusOr<Listening> Listen(ChangeListener listener) override;

  // The same for only what a tracker covers.
  absl::StatusOr<Listening> Listen(const Tracker& tracker, ChangeListener listener);

 private:
  absl::StatusOr<QueryResult> RunQuery(const std::string& query,
                                       absl::Duration timeout) const override;
  void CatchUpWith(uint64_t) override {}
};

}  // namespace owlpost::client
