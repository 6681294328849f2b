#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/storage/storage.h"
#include "services/matcher/core/matcher.h"
#include "services/matcher/live/limits.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::standalone {

struct Options {
  // The folder of the embedded store, which is made if need be.
  std::string data;

  // If set, it is used in place of `data`, and must outlive the server.
  storage::Store* storage = nullptr;

  std::string listen = "127.0.0.1:7400";

  // Allows an address that other machines can reach, though no client is authenticated.
  bool insecure = false;

  uint32_t shards = 1;
  reasoner::Mode reasoning = reasoner::Mode::kOwl;
  matcher::Limits limits;
  live::Limits live_limits;
};

// Every service in one process. They call each other over in-process channels, and share one
// dictionary and one copy of the closure.
class Server {
 public:
  // Returns once it has recovered what is stored, and is serving.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const Options& options);

  // Stops serving. Calls under way end with UNAVAILABLE; all that was acknowledged is stored.
  ~Server();

  // HOST:PORT, with the port that it got.
  const std::string& address() const;

 private:
  struct State;
  explicit Server(const Options& options);

  std::unique_ptr<State> state_;
};

}  // namespace owlpost::standalone
