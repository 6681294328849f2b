#pragma once

#include <gmock/gmock.h>
#include <grpcpp/channel.h>

#include <utility>

#include "common/rpc/status.h"
#include "tests/support/server/raw_client.h"
#include "tests/support/server/test_server.h"
#include "tests/support/status.h"

namespace owlpost::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

inline constexpr char kValues[] = "SELECT ?v { ?o :value ?v }";

// A server and a client of it.
struct Rig : RawClient {
  explicit Rig(standalone::Options options = {})
      : Rig(std::make_unique<TestServer>(std::move(options))) {}
  explicit Rig(std::unique_ptr<TestServer> started)
      : RawClient(started->address()), server(std::move(started)) {}

  // Publishes the events, and returns what "box" then holds.
  Lines Fire(const std::vector<std::string>& events) {
    EXPECT_OK(Publish(MakePublication(events)));
    return Drain();
  }

  // The old connection may take a moment to notice, so the client gets a new one.
  void Restart() {
    server->Start();
    static_cast<RawClient&>(*this) = RawClient(server->address());
  }

  std::unique_ptr<TestServer> server;
};

}  // namespace owlpost::test
