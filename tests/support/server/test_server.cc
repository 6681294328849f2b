#include "tests/support/server/test_server.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace owlpost::test {

TestServer::TestServer(standalone::Options options) : options_(std::move(options)) {
  if (options_.data.empty()) options_.data = folder_.path();
  options_.listen = "127.0.0.1:0";
  Start();
}

void TestServer::Start() {
  Stop();
  auto started = standalone::Server::Start(options_);
  if (!started.ok()) {
    std::fprintf(stderr, "the server did not start: %s\n", started.status().ToString().c_str());
    std::abort();
  }
  server_ = *std::move(started);
  options_.listen = server_->address();
}

}  // namespace owlpost::test
