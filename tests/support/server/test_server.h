#pragma once

#include <memory>
#include <string>

#include "services/standalone/server.h"
#include "tests/support/paths.h"

namespace owlpost::test {

// A whole server in this process, on a free loopback port. Unless `options` says otherwise, its
// data is in a folder that goes with it. It aborts if the server does not start.
class TestServer {
 public:
  explicit TestServer(standalone::Options options = {});

  // Stays the same through restarts.
  const std::string& address() const { return options_.listen; }

  // For the next Start().
  standalone::Options& options() { return options_; }

  void Stop() { server_ = nullptr; }

  // Stops it first, if it is running.
  void Start();

 private:
  TempDir folder_;
  standalone::Options options_;
  std::unique_ptr<standalone::Server> server_;
};

}  // namespace owlpost::test
